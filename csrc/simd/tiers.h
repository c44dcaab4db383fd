/* The builds of the kernels, and which of them this processor runs. */
#pragma once

#include "runtime/compiler.h"

typedef struct {
    const char *name;
    int lanes; /* of float32 */
    bool (*runs_here)(void);
    const struct ShadingKernels *f32, *f64;
    const struct RasterKernels *raster;
} Tier;

/* The tiers that run here, fastest first, then NULL. */
const Tier *tier_at(size_t index);

/* The tier in use: the fastest, until another is chosen. A call reads it once. */
const Tier *tier_current(void);
void tier_choose(const Tier *tier);

/* Decides whether the last frame's fragments are also this one's. */
#pragma once

#include "raster/kernels.h"

/* Sets what the frame replays, records and keeps, and drops what no longer holds. Uniforms must be
 * prepared. Stops the job if memory runs out. */
void visibility_consult(Frame *frame);

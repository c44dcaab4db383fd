/* Decides whether the last frame's fragments are also this one's. */
#pragma once

#include "raster/kernels.h"

/* Whether the frame's visibility holds for it. If not, that is emptied and made ready to record.
 * Uniforms must be prepared. Stops the job if memory runs out. */
bool visibility_holds(Frame *frame, const void *tier);

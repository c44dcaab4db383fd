/* The sRGB transfer curve (IEC 61966-2-1). */
#pragma once

#include "shading/dialect.h"

/* The nearest of 256 levels is this, rounded down. The upper curve is a polynomial in the fourth
 * root, within 0.0005 of a level. NaN is black. */
INLINE real srgb_level(real light) {
    static const double fit[] = {-15.2334479 + 0.5, 36.1993571,  345.416025, -210.446404,
                                 158.355582,        -75.0331475, 15.7422484};
    real linear = confine(light, 0, 1), upper = horner(sqrt(sqrt(linear)), fit, COUNT_OF(fit));
    return select(linear <= real(0.0031308), linear * real(12.92 * 255) + 0.5f, upper);
}

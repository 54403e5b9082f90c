/* The 16-bit floats of RGBA16F images. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

/* For values from 0 to 65504. Those below the smallest normal half become 0. */
static inline uint16_t half_from_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return value < 0x1p-14f ? 0 : (uint16_t)((bits - ((127u - 15) << 23) + (1u << 12)) >> 13);
}

static inline float half_to_float(uint16_t half) {
    int exponent = half >> 10 & 31, fraction = half & 1023;
    float magnitude = exponent == 0    ? ldexpf((float)fraction, -24)
                      : exponent == 31 ? (fraction ? NAN : INFINITY)
                                       : ldexpf((float)(1024 + fraction), exponent - 25);
    return half >> 15 ? -magnitude : magnitude;
}

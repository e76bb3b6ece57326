// IEEE 754's 16-bit floats, one at a time.
#ifndef FRUSTA_BASE_HALF_H
#define FRUSTA_BASE_HALF_H

#include <stdint.h>
#include <string.h>

#define FR_LARGEST_HALF 65504.0F

static inline float fr_half_value(uint16_t half) {
    const uint32_t magnitude = half & 0x7fffU;
    const uint32_t bits = (magnitude << 13) + (magnitude < 0x7c00 ? 112U << 23 : 224U << 23);
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    value = magnitude < 0x400 ? (float)magnitude * 0x1p-24F : value;
    return half & 0x8000 ? -value : value;
}

#endif

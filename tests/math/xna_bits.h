// Floats as their bits. The tests of XNA's arithmetic are also built with fast-math, so they compare nothing else.
#ifndef FRUSTA_TESTS_MATH_XNA_BITS_H
#define FRUSTA_TESTS_MATH_XNA_BITS_H

#include "frusta/math/xna.h"
#include "support/test.h"

#if defined(RECKLESS_CALLER) && !defined(__FAST_MATH__)
#error "The reckless caller's flags did not take effect"
#endif

static inline float float_of(uint32_t bits) {
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t bits_of(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// `floats` is a float, or a struct of nothing else.
static inline void assert_bits(const char *name, const void *floats, const uint32_t *expected, size_t size) {
    for (size_t i = 0; i < size / sizeof(float); i++) {
        uint32_t bits = 0;
        memcpy(&bits, (const char *)floats + i * sizeof bits, sizeof bits);
        if (bits != expected[i]) {
            fail_msg("number %zu of %s is %08X, not %08X", i, name, bits, expected[i]);
        }
    }
}

#endif

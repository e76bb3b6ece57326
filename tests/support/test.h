// What every cmocka test includes.
#ifndef FRUSTA_TESTS_SUPPORT_TEST_H
#define FRUSTA_TESTS_SUPPORT_TEST_H

#include "frusta/base.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

// `call` passes `&error`, which these declare.
#define assert_ok(call)                                                                                                \
    do {                                                                                                               \
        fr_error error = {0};                                                                                          \
        if ((call) != FR_OK) {                                                                                         \
            fail_msg("%s: %s", #call, error.message);                                                                  \
            __builtin_trap();                                                                                          \
        }                                                                                                              \
    } while (0)

#define assert_fails(call, expected_status, expected_words)                                                            \
    do {                                                                                                               \
        fr_error error = {0};                                                                                          \
        assert_int_equal(call, expected_status);                                                                       \
        assert_int_equal(error.status, expected_status);                                                               \
        assert_contains(error.message, expected_words);                                                                \
    } while (0)

#define assert_contains(text, words)                                                                                   \
    do {                                                                                                               \
        if (!strstr(text, words)) {                                                                                    \
            fail_msg("\"%s\" lacks \"%s\"", text, words);                                                              \
        }                                                                                                              \
    } while (0)

// Fails on NaN, unlike cmocka's own comparison.
#define assert_near(actual, expected, tolerance)                                                                       \
    do {                                                                                                               \
        const double near_actual = (actual);                                                                           \
        const double near_expected = (expected);                                                                       \
        if (!(fabs(near_actual - near_expected) <= (tolerance))) {                                                     \
            fail_msg("%s is %.9g, not %.9g", #actual, near_actual, near_expected);                                     \
        }                                                                                                              \
    } while (0)

// SplitMix64: the same numbers from a seed on every machine. The order in which C evaluates arguments and initializers
// is unspecified, so draw each number in a statement of its own wherever a result is pinned.
static inline uint64_t random_bits(uint64_t *seed) {
    uint64_t bits = *seed += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static inline double random_between(uint64_t *seed, double low, double high) {
    return low + (high - low) * (double)(random_bits(seed) >> 11) * 0x1p-53;
}

#endif

// The vector operations where processors disagree, and where ordinary pictures would not show it.
#include "base/simd.h"
#include "support/test.h"

static const float hard[] = {NAN,  -INFINITY, -3e9F, -0x1p31F,       -2.5F,   -0.5F, -0.0F,   0,
                             0.5F, 1.5F,      2.5F,  0x1.fffffep30F, 0x1p31F, 3e9F,  INFINITY};

#define HARD_COUNT (sizeof hard / sizeof hard[0])

// Not a constant, which the compiler would work out by its own rules.
static vfloat all_of(float value) {
    volatile float hidden = value;
    return vf_splat(hidden);
}

static void assert_all_are(vfloat actual, float expected) {
    for (int lane = 0; lane < FR_LANES; lane++) {
        assert_true(isnan(expected) ? isnan(actual[lane])
                                    : actual[lane] == expected && !signbit(actual[lane]) == !signbit(expected));
    }
}

TEST(the_least_and_greatest_are_the_second_unless_the_first_wins) {
    for (size_t i = 0; i < HARD_COUNT * HARD_COUNT; i++) {
        const float a = hard[i / HARD_COUNT];
        const float b = hard[i % HARD_COUNT];
        assert_all_are(vf_min(all_of(a), all_of(b)), a < b ? a : b);
        assert_all_are(vf_max(all_of(a), all_of(b)), a > b ? a : b);
    }
}

TEST(a_tie_rounds_to_even_and_what_does_not_fit_is_the_least_integer) {
    static const int32_t expected[HARD_COUNT] = {INT32_MIN, INT32_MIN,  INT32_MIN, INT32_MIN, -2,       0, 0, 0, 0, 2,
                                                 2,         0x7fffff80, INT32_MIN, INT32_MIN, INT32_MIN};
    for (size_t i = 0; i < HARD_COUNT; i++) {
        assert_int_equal(vf_to_int(all_of(hard[i]))[i % FR_LANES], expected[i]);
        assert_all_are(vf_round(all_of(hard[i])), rintf(hard[i]));
        assert_all_are(vf_floor(all_of(hard[i])), floorf(hard[i]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_least_and_greatest_are_the_second_unless_the_first_wins),
        cmocka_unit_test(a_tie_rounds_to_even_and_what_does_not_fit_is_the_least_integer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

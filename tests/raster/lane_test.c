// The arithmetic that shaders use in place of the C library's, against that library in double.
#include "frusta/raster.h"
#include "support/test.h"

TEST(the_inverse_root_has_six_digits_and_is_finite_at_zero) {
    uint64_t seed = 1;
    for (int i = 0; i < 100000; i++) {
        const float x = (float)exp2(random_between(&seed, -120, 120));
        assert_near(fr_lane_inverse_sqrt(x) * sqrt((double)x), 1, 1e-6);
    }
    assert_near(0 * fr_lane_inverse_sqrt(0), 0, 0);
}

TEST(the_power_is_within_its_bound) {
    uint64_t seed = 2;
    for (int i = 0; i < 100000; i++) {
        const double small = exp2(random_between(&seed, -24, 0));
        const float base = (float)(i % 2 ? small : 1 - small);
        const float exponent = (float)exp2(random_between(&seed, -4, 12));
        assert_near(fr_lane_power(base, exponent), pow((double)base, (double)exponent), 1e-5);
    }
    const float exponents[] = {0, 0.01F, 0.1F, 1, 1e30F};
    for (size_t i = 0; i < sizeof exponents / sizeof *exponents; i++) {
        assert_near(fr_lane_power(0, exponents[i]), i == 0, 1e-5);
        assert_near(fr_lane_power(-3, exponents[i]), i == 0, 1e-5);
        assert_near(fr_lane_power(3, exponents[i]), 1, 0);
    }
}

TEST(choices_treat_nan_as_documented) {
    assert_near(fr_lane_select(true, 2, NAN), 2, 0);
    assert_near(fr_lane_select(false, NAN, -3), -3, 0);
    assert_near(fr_lane_min(-1, 2), -1, 0);
    assert_near(fr_lane_max(-1, 2), 2, 0);
    assert_near(fr_lane_min(NAN, 2), 2, 0);
    assert_near(fr_lane_max(NAN, 2), 2, 0);
    assert_near(fr_lane_saturate(NAN), 0, 0);
    assert_near(fr_lane_saturate(0.25F), 0.25, 0);
    assert_near(fr_lane_saturate(INFINITY), 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_inverse_root_has_six_digits_and_is_finite_at_zero),
        cmocka_unit_test(the_power_is_within_its_bound),
        cmocka_unit_test(choices_treat_nan_as_documented),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Our transcendental functions against libm's in long double.
#include "math/scalar.h"
#include "support/test.h"

#include <float.h>

#define TRIALS 40000

typedef struct function {
    const char *name;
    double (*ours)(double);
    long double (*exact)(long double);
    double allowed_ulps;
} function;

static long double decode_srgb(long double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92L : powl((encoded + 0.055L) / 1.055L, 2.4L);
}

#ifdef __MINGW32__ // whose own are the x87's instructions, which know only 66 bits of pi
#define DEFINE_EXACT(name)                                                                                             \
    __extension__ __float128 name##q(__float128);                                                                      \
    static long double exact_##name(long double x) {                                                                   \
        return (long double)name##q(x);                                                                                \
    }
DEFINE_EXACT(sin)
DEFINE_EXACT(cos)
DEFINE_EXACT(tan)
static const function trigonometry[] = {
    {"sin", fr_sin, exact_sin, 1}, {"cos", fr_cos, exact_cos, 1}, {"tan", fr_tan, exact_tan, 1}};
#else
static const function trigonometry[] = {{"sin", fr_sin, sinl, 1}, {"cos", fr_cos, cosl, 1}, {"tan", fr_tan, tanl, 1}};
#endif
static const function logarithm = {"log2", fr_log2, log2l, 1};
static const function power = {"exp2", fr_exp2, exp2l, 1};
static const function srgb = {"srgb_to_linear", fr_srgb_to_linear, decode_srgb, 3};

static void assert_accurate(function f, double x) {
    const long double exact = f.exact(x);
    const double rounded = fabs((double)exact);
    const long double ulps = fabsl(f.ours(x) - exact) / (nextafter(rounded, INFINITY) - rounded);
    // Where long double is only a double, the reference has an error of its own.
    if (!(ulps <= f.allowed_ulps * (LDBL_MANT_DIG > DBL_MANT_DIG ? 1 : 2))) {
        fail_msg("%s(%a) is %a, which is off by %Lg ulps", f.name, x, f.ours(x), ulps);
    }
}

static void assert_accurate_between(function f, double low, double high) {
    uint64_t seed = 1;
    for (int i = 0; i < TRIALS; i++) {
        assert_accurate(f, random_between(&seed, low, high));
    }
}

TEST(angles_of_every_size) {
    for (size_t i = 0; i < 3; i++) {
        for (int exponent = -30; exponent <= 40; exponent += 10) {
            assert_accurate_between(trigonometry[i], -ldexp(1, exponent), ldexp(1, exponent));
        }
    }
}

// Here nearly all the bits of the angle cancel.
TEST(angles_next_to_quarter_turns) {
    for (int i = 0; i < 3 * TRIALS; i++) {
        const int quarter_turns = i / 3;
        assert_accurate(trigonometry[i % 3], quarter_turns * (FR_PI / 2));
    }
}

TEST(vast_angles_stay_on_the_circle) {
    for (int exponent = 41; exponent < 1023; exponent++) {
        const double angle = ldexp(1.2345, exponent);
        assert_near(hypot(fr_sin(angle), fr_cos(angle)), 1, 1e-15);
        assert_near(fr_sin(angle), sin(angle), ldexp(1, exponent - 53));
    }
}

TEST(logarithms_and_powers) {
    assert_accurate_between(logarithm, 0.5, 2);
    assert_accurate_between(logarithm, 1 - 1e-9, 1 + 1e-9);
    assert_accurate_between(logarithm, 0, 1e290);
    assert_accurate_between(logarithm, 0, 1e-310);
    assert_accurate_between(power, -1, 1);
    assert_accurate_between(power, -1080, 1023.9);
    for (int exponent = -1074; exponent < 1024; exponent++) {
        assert_true(fr_exp2(exponent) == ldexp(1, exponent));
        assert_true(fr_log2(ldexp(1, exponent)) == exponent);
    }
}

TEST(srgb_decoding) {
    assert_accurate_between(srgb, 0, 1);
    assert_true(fr_srgb_to_linear(0) == 0);
    assert_true(fr_srgb_to_linear(1) == 1);
}

TEST(special_values_go_as_in_libm) {
    const function functions[] = {trigonometry[0], trigonometry[1], trigonometry[2], logarithm, power};
    const double values[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, -DBL_MIN};
    for (size_t i = 0; i < sizeof functions / sizeof functions[0]; i++) {
        for (size_t j = 0; j < sizeof values / sizeof values[0]; j++) {
            const double ours = functions[i].ours(values[j]);
            const double exact = (double)functions[i].exact(values[j]);
            assert_true(isnan(exact) ? isnan(ours) : ours == exact && !signbit(ours) == !signbit(exact));
        }
    }
    assert_true(fr_exp2(1024) == INFINITY && fr_exp2(1e300) == INFINITY && fr_exp2(-1e300) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(angles_of_every_size),
        cmocka_unit_test(angles_next_to_quarter_turns),
        cmocka_unit_test(vast_angles_stay_on_the_circle),
        cmocka_unit_test(logarithms_and_powers),
        cmocka_unit_test(srgb_decoding),
        cmocka_unit_test(special_values_go_as_in_libm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

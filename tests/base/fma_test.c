// The portable kernels' multiply-add, beside the C library's.
#define FR_LANES 4

#include "base/simd.h"
#include "support/test.h"

enum {
    ROUNDS = 200000
};

static float random_float(uint64_t *seed) {
    const uint32_t bits = (uint32_t)random_bits(seed);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// In one lane, so that no other can send it down the slow path. Returns whether arithmetic in double gets it wrong.
static bool assert_is_fused(float a, float b, float c, int lane) {
    vfloat factor = vf_splat(0);
    vfloat addend = vf_splat(1);
    factor[lane] = a;
    addend[lane] = c;
    const float actual = vf_fma(factor, vf_splat(b), addend)[lane];
    const float expected = fmaf(a, b, c);
    if (isnan(expected) ? !isnan(actual) : actual != expected || !signbit(actual) != !signbit(expected)) {
        fail_msg("%a * %a + %a is %a, not %a", a, b, c, actual, expected);
    }
    return (float)((double)a * b + c) != expected;
}

TEST(any_numbers_are_rounded_once) {
    static const float hard[] = {0, -0.0F, 0x1p-149F, -0x1p-126F, 0x1p-75F, 0.5F, -1, 0x1.fffffep127F, INFINITY, NAN};
    for (int i = 0; i < 1000; i++) {
        (void)assert_is_fused(hard[i % 10], hard[i / 10 % 10], hard[i / 100], i % FR_LANES);
    }
    uint64_t seed = 1;
    for (int i = 0; i < ROUNDS; i++) {
        const float a = random_float(&seed);
        const float b = random_float(&seed);
        (void)assert_is_fused(a, b, i % 2 ? random_float(&seed) : -a * b, i / 2 % FR_LANES);
    }
}

// The product falls short of half a unit in the sum's last place, by less than a double can see.
TEST(a_sum_that_is_nearly_halfway_is_rounded_once) {
    uint64_t seed = 2;
    int traps[2] = {0};
    for (int i = 0; i < ROUNDS; i++) {
        const float c = random_float(&seed);
        const int exponent = isnormal(c) ? ilogbf(c) - 24 : -150;
        const float a = ldexpf(1 + 0x1p-23F, exponent / 2);
        const float b = ldexpf(1 - 0x1p-23F, exponent - exponent / 2);
        traps[isnormal(c) != 0] += assert_is_fused(i % 2 ? a : -a, b, c, i / 2 % FR_LANES) && !isnan(c);
    }
    assert_true(traps[0] > 100 && traps[1] > ROUNDS / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_numbers_are_rounded_once),
        cmocka_unit_test(a_sum_that_is_nearly_halfway_is_rounded_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

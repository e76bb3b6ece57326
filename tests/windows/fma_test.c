// The multiply-add for processors without the instruction, beside the instruction.
#include "base/os/windows/fma.h"
#include "support/test.h"

enum {
    ROUNDS = 500000
};

// A third of the sums nearly cancel, and a third land near halfway between two numbers.
#define DEFINE_TEST(name, type, soft, instruction, digits)                                                             \
    __attribute__((target("fma"))) static void name(void **state) {                                                    \
        (void)state;                                                                                                   \
        uint64_t seed = 1;                                                                                             \
        int traps = 0;                                                                                                 \
        for (int i = 0; i < ROUNDS; i++) {                                                                             \
            type n[3];                                                                                                 \
            memcpy(n, (uint64_t[]){random_bits(&seed), random_bits(&seed), random_bits(&seed)}, sizeof n);             \
            if (i % 3 == 1) {                                                                                          \
                n[2] = -n[0] * n[1];                                                                                   \
            } else if (i % 3 == 2 && isnormal(n[2])) {                                                                 \
                n[0] = (type)ldexp(1 + ldexp(1, 1 - (digits)), ilogb((double)n[2]) - (digits));                        \
                n[1] = (type)(1 - ldexp(1, 1 - (digits))) * (i % 2 ? 1 : -1);                                          \
            }                                                                                                          \
            const type expected = instruction(n[0], n[1], n[2]);                                                       \
            const type actual = soft(n[0], n[1], n[2]);                                                                \
            assert_true(isnan(expected) ? isnan(actual)                                                                \
                                        : actual == expected && !signbit(actual) == !signbit(expected));               \
            traps += i % 3 == 2 && n[0] * n[1] + n[2] != expected;                                                     \
        }                                                                                                              \
        assert_true(traps > ROUNDS / 10);                                                                              \
    }

DEFINE_TEST(floats_are_rounded_once, float, fr_soft_fmaf, __builtin_fmaf, 24)
DEFINE_TEST(doubles_are_rounded_once, double, fr_soft_fma, __builtin_fma, 53)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_are_rounded_once),
        cmocka_unit_test(doubles_are_rounded_once),
    };
    return __builtin_cpu_supports("fma") ? cmocka_run_group_tests(tests, NULL, NULL) : 77;
}

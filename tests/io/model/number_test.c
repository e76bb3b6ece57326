// The number parser, against the C library's.
#include "io/text/number.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>

static void assert_parses_as_strtod(const char *text) {
    char padded[2048] = {0};
    (void)snprintf(padded, sizeof padded - 64, "%s", text);
    char *expected_end = NULL;
    const double expected = strtod(padded, &expected_end);
    double actual = 0;
    const char *end = fr_parse_number(padded, &actual);
    if (end != expected_end || actual != expected || signbit(actual) != signbit(expected)) {
        fail_msg("%s is %a, not %a", text, actual, expected);
    }
}

TEST(odd_and_extreme_forms_are_rounded_correctly) {
    // clang-format off
    const char *const texts[] = {
        "0", "-0", "-0.0", "+1.", ".5", "-.5e1", "1E-003", "1e+2 7", "1e", "1e+", "007", "12345678", "123456789",
        "0.12345678", "0.123456789", "9007199254740993", "9007199254740993.0000000000000000001", "18446744073709551616",
        "1e22", "1e23", "1.7976931348623157e308", "1.8e308", "4.9e-324", "2.4703282292062327e-324",
        "2.4703282292062328e-324", "2.2250738585072011e-308", "1e99999999999999999999", "1e-99999999999999999999",
        "0e999", "0.000000000000000000000000000000000001234567890123456789", "0.00000000000000000000000", "inf",
        "-Infinity", "4503599627370496.5", "4503599627370497.5", "4503599627370496.501",
    };
    // clang-format on
    for (size_t i = 0; i < sizeof texts / sizeof texts[0]; i++) {
        assert_parses_as_strtod(texts[i]);
    }
}

TEST(a_digit_far_past_a_tie_breaks_it) {
    char text[1200];
    (void)snprintf(text, sizeof text, "9007199254740993.%01000d", 1);
    assert_parses_as_strtod(text);
    (void)snprintf(text, sizeof text, "9007199254740993.%01000d", 0);
    assert_parses_as_strtod(text);
}

TEST(random_numbers_are_rounded_correctly) {
    uint64_t seed = 1;
    for (int i = 0; i < 200000; i++) {
        const double fraction = random_between(&seed, -1, 1);
        const double value = ldexp(fraction, (int)(random_bits(&seed) % 120) - 70);
        char text[128];
        (void)snprintf(text, sizeof text, i % 2 ? "%.*e" : "%.*f", (int)(random_bits(&seed) % 24), value);
        assert_parses_as_strtod(text);
    }
}

TEST(non_numbers_are_told_from_numbers) {
    const char not_numbers[][32] = {"", "-", "+", ".", "-.", "e5", "x", "info", "--1"};
    const char nans[][32] = {"nan", "-NaN", "-nan(ind)", "1.#QNAN0", "-1.#IND00"};
    double value = 0;
    for (size_t i = 0; i < sizeof not_numbers / sizeof not_numbers[0]; i++) {
        assert_null(fr_parse_number(not_numbers[i], &value));
    }
    for (size_t i = 0; i < sizeof nans / sizeof nans[0]; i++) {
        assert_ptr_equal(fr_parse_number(nans[i], &value), nans[i] + strlen(nans[i]));
        assert_true(isnan(value));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(odd_and_extreme_forms_are_rounded_correctly),
        cmocka_unit_test(a_digit_far_past_a_tie_breaks_it),
        cmocka_unit_test(random_numbers_are_rounded_correctly),
        cmocka_unit_test(non_numbers_are_told_from_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

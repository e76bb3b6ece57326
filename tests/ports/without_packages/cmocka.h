// As much of cmocka as the tests use, for a cross build: Debian has cmocka only as a package of the other architecture.
// The first failure ends the program.
#ifndef FRUSTA_TESTS_PORTS_CMOCKA_H
#define FRUSTA_TESTS_PORTS_CMOCKA_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef int test_fixture(void **state);

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
    test_fixture *start, *stop;
};

#define cmocka_unit_test(test)                                                                                         \
    { #test, test, NULL, NULL }
#define cmocka_unit_test_setup_teardown(test, start, stop)                                                             \
    { #test, test, start, stop }
#define cmocka_run_group_tests(tests, start, stop) run_tests(tests, sizeof(tests) / sizeof(tests)[0], start, stop)

int run_tests(const struct CMUnitTest *tests, size_t count, test_fixture *start, test_fixture *stop);
void skip(void);
void fail_at(const char *file, int line, const char *format, ...) __attribute__((format(printf, 3, 4)));

#define print_message(...) (void)printf(__VA_ARGS__)
#define print_error(...) (void)fprintf(stderr, __VA_ARGS__)
#define fail_msg(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)
#define test_calloc calloc
#define test_free free

static inline bool is_in_range(uintmax_t value, uintmax_t least, uintmax_t most) {
    return value >= least && value <= most;
}

#define assert_true(condition) ((condition) ? (void)0 : fail_msg("not true: %s", #condition))
#define assert_false(condition) assert_true(!(condition))
#define assert_null(pointer) assert_ptr_equal(pointer, NULL)
#define assert_non_null(pointer) assert_int_not_equal(pointer, NULL)
#define assert_ptr_equal(a, b) assert_int_equal(a, b)
#define assert_int_equal(a, b) assert_true((uintmax_t)(a) == (uintmax_t)(b))
#define assert_int_not_equal(a, b) assert_false(is_in_range((uintmax_t)(a) - (uintmax_t)(b), 0, 0))
#define assert_in_range(value, least, most)                                                                            \
    assert_true(is_in_range((uintmax_t)(value), (uintmax_t)(least), (uintmax_t)(most)))
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)

#endif

#include "cmocka.h"

#include <setjmp.h>
#include <stdarg.h>

static jmp_buf after_test;

void skip(void) {
    longjmp(after_test, 1);
}

void fail_at(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_error("%s:%d: ", file, line);
    (void)vfprintf(stderr, format, arguments);
    print_error("\n");
    va_end(arguments);
    exit(EXIT_FAILURE);
}

static void run_test(const struct CMUnitTest *test, void **state) {
    print_error("%s\n", test->name);
    assert_true(!test->start || test->start(state) == 0);
    if (setjmp(after_test) == 0) {
        test->run(state);
    } else {
        print_error("  skipped\n");
    }
    assert_true(!test->stop || test->stop(state) == 0);
}

int run_tests(const struct CMUnitTest *tests, size_t count, test_fixture *start, test_fixture *stop) {
    void *group_state = NULL;
    assert_true(!start || start(&group_state) == 0);
    for (size_t i = 0; i < count; i++) {
        void *state = group_state;
        run_test(&tests[i], &state);
    }
    assert_true(!stop || stop(&group_state) == 0);
    return EXIT_SUCCESS;
}

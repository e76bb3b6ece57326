#include "api.h"

#include "drivers/drivers.h"

#include <stdio.h>
#include <stdlib.h>

int run_with_drivers(const struct CMUnitTest *tests, size_t count) {
    const char *missing = open_drivers();
    if (missing) {
        const char *ci = getenv("CI");
        (void)fprintf(stderr, "%s will not start\n", missing);
        return ci && strcmp(ci, "true") == 0 ? EXIT_FAILURE : 77;
    }
    return _cmocka_run_group_tests("conformance", tests, count, NULL, NULL) ? EXIT_FAILURE : EXIT_SUCCESS;
}

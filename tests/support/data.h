// The public models and recorded answers, which users do not have.
#ifndef FRUSTA_TESTS_SUPPORT_DATA_H
#define FRUSTA_TESTS_SUPPORT_DATA_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define EXIT_SKIPPED 77

static inline const char *data_folder(void) {
    const char *named = getenv("FRUSTA_TEST_DATA");
    return named ? named : "../shared/data";
}

// Never in CI, where the tests go on and fail.
static inline bool skips_without_data(void) {
    if (access(data_folder(), F_OK) == 0 || getenv("CI")) {
        return false;
    }
    printf("Skipped: there is no %s\n", data_folder());
    return true;
}

#endif

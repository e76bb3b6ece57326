// Reporting failures.
#ifndef FRUSTA_BASE_ERROR_H
#define FRUSTA_BASE_ERROR_H

#include "base/export.h"
#include "frusta/base.h"

#include <stdarg.h>

#define FR_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

// Control characters become '?', so that a name taken from a file cannot break the line or drive the terminal.
FR_FOR_IO void fr_error_set(fr_error *error, fr_status status, const char *format, ...) FR_PRINTF(3);
void fr_format_line(fr_error *line, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));

// Fills in `error` and has the value `status`. A macro, so that compilers and analysers see that it is not FR_OK.
#define FR_FAIL(error, status, ...) (fr_error_set(error, status, __VA_ARGS__), (fr_status)(status))
#define FR_OUT_OF_MEMORY(error) FR_FAIL(error, FR_ERROR_MEMORY, "out of memory")
#define FR_CANCELLED(error) FR_FAIL(error, FR_ERROR_CANCELLED, "cancelled")

// Returns a failure to the caller. Only where there is nothing to clean up.
#define FR_TRY(call)                                                                                                   \
    do {                                                                                                               \
        const fr_status tried = (call);                                                                                \
        if (tried != FR_OK) {                                                                                          \
            return tried;                                                                                              \
        }                                                                                                              \
    } while (0)

// Returns a failure that names a pointer argument if it is NULL.
#define FR_REQUIRE(error, argument)                                                                                    \
    do {                                                                                                               \
        if (!(argument)) {                                                                                             \
            return FR_FAIL(error, FR_ERROR_ARGUMENT, #argument " is NULL");                                            \
        }                                                                                                              \
    } while (0)

// Tells the context's callback. Not from inside a parallel job: warnings come on the caller's thread, in a fixed order.
FR_FOR_IO void fr_warn(const fr_context *context, const char *format, ...) FR_PRINTF(2);

#endif

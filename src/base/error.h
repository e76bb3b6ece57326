// Reporting failures.
#ifndef FRUSTA_BASE_ERROR_H
#define FRUSTA_BASE_ERROR_H

#include "base/export.h"
#include "frusta/base.h"

#ifdef __clang__
#define FR_PRINTF_STYLE printf
#else
#define FR_PRINTF_STYLE gnu_printf // to MinGW's GCC, plain printf is Microsoft's, which has no %zu
#endif
#define FR_PRINTF(format_index) __attribute__((format(FR_PRINTF_STYLE, format_index, (format_index) + 1)))

// These take a NULL `error`. Control characters become '?', so that a name taken from a file cannot break the line or
// drive the terminal.
FR_FOR_IO void fr_error_set(fr_error *error, fr_status status, const char *format, ...) FR_PRINTF(3);
FR_FOR_IO void fr_error_append(fr_error *error, const char *format, ...) FR_PRINTF(2);
// Appends `words`, which speak of `field`, a string constant. The first that is named becomes the error's own.
FR_FOR_IO void fr_error_append_field(fr_error *error, const char *field, const char *words);
// Copies `cause`, which may be `error` itself, with text before its message. Its status and its field are kept.
FR_FOR_IO void fr_error_wrap(fr_error *error, const fr_error *cause, const char *format, ...) FR_PRINTF(3);
// Returns `status`. If that is FR_ERROR_ARGUMENT and has no field yet, it gets `field`, with which its message starts.
FR_FOR_IO fr_status fr_blame(const char *field, fr_status status, fr_error *error);

// Makes a failure that was kept aside the caller's, and returns its status.
static inline fr_status fr_forward(fr_error *error, const fr_error *cause) {
    if (error) {
        *error = *cause;
    }
    return cause->status;
}

// Fills in `error` and has the value `status`. A macro, so that compilers and analysers see that it is not FR_OK.
#define FR_FAIL(error, status, ...) (fr_error_set(error, status, __VA_ARGS__), (fr_status)(status))
#define FR_WRAP(error, cause, ...) (fr_error_wrap(error, cause, __VA_ARGS__), (cause)->status)
// A bad argument. `field` is a string literal, and the message goes on from it.
#define FR_INVALID(error, field, ...)                                                                                  \
    (fr_blame(field, FR_FAIL(error, FR_ERROR_ARGUMENT, field __VA_ARGS__), error), (fr_status)FR_ERROR_ARGUMENT)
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
            return FR_INVALID(error, #argument, " is NULL");                                                           \
        }                                                                                                              \
    } while (0)

// These tell the context's callbacks. Not from inside a parallel job: warnings come on the caller's thread, in a fixed
// order.
FR_FOR_IO void fr_report(const fr_context *context, fr_warning code, const fr_error *report);
FR_FOR_IO void fr_warn_of(const fr_context *context, fr_warning code, const char *field, const char *format, ...)
    FR_PRINTF(4);
// FR_WARNING_FLAWED_INPUT, with no field.
FR_FOR_IO void fr_warn(const fr_context *context, const char *format, ...) FR_PRINTF(2);
// FR_WARNING_UNREAD_FILE: the cause, and then "going on without" `what`.
FR_FOR_IO void fr_warn_unread(const fr_context *context, const fr_error *cause, const char *what);

#endif

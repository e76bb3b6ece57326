#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(FR_PRINTF_STYLE, 2, 0))) static void append(fr_error *error, const char *format,
                                                                  va_list arguments) {
    const size_t length = strlen(error->message);
    (void)vsnprintf(error->message + length, sizeof error->message - length, format, arguments);
    for (char *c = error->message; *c != '\0'; c++) {
        if ((unsigned char)*c < ' ' || *c == '\x7f') {
            *c = '?';
        } else if (c[0] == '\xc2' && ((unsigned char)c[1] & 0xe0) == 0x80) { // U+0080 to U+009F, such as CSI
            c[0] = c[1] = '?';
        }
    }
}

// The arguments that follow `format` in the calling function.
#define APPEND_ARGUMENTS(error, format)                                                                                \
    do {                                                                                                               \
        va_list arguments;                                                                                             \
        va_start(arguments, format);                                                                                   \
        append(error, format, arguments);                                                                              \
        va_end(arguments);                                                                                             \
    } while (0)

// Words that were cut off at the end of the message get no span.
static void add_span(fr_error *error, const char *field, size_t begin, size_t end) {
    error->field = error->field ? error->field : field;
    for (size_t i = 0; i < FR_MAX_FIELD_SPANS && end <= strlen(error->message); i++) {
        if (!error->spans[i].field) {
            error->spans[i] = (fr_field_span){field, (uint16_t)begin, (uint16_t)end};
            return;
        }
    }
}

void fr_error_set(fr_error *error, fr_status status, const char *format, ...) {
    if (error) {
        fr_error made = {.status = status}; // aside, because the old message may be one of the arguments
        APPEND_ARGUMENTS(&made, format);
        *error = made;
    }
}

void fr_error_append(fr_error *error, const char *format, ...) {
    if (error) {
        APPEND_ARGUMENTS(error, format);
    }
}

void fr_error_append_field(fr_error *error, const char *field, const char *words) {
    if (error) {
        const size_t begin = strlen(error->message);
        fr_error_append(error, "%s", words);
        add_span(error, field, begin, begin + strlen(words));
    }
}

void fr_error_wrap(fr_error *error, const fr_error *cause, const char *format, ...) {
    if (!error) {
        return;
    }
    fr_error made = {.status = cause->status, .field = cause->field};
    APPEND_ARGUMENTS(&made, format);
    const size_t shift = strlen(made.message);
    fr_error_append(&made, "%s", cause->message);
    for (const fr_field_span *span = cause->spans; span < cause->spans + FR_MAX_FIELD_SPANS && span->field; span++) {
        add_span(&made, span->field, span->begin + shift, span->end + shift);
    }
    *error = made;
}

fr_status fr_blame(const char *field, fr_status status, fr_error *error) {
    if (status == FR_ERROR_ARGUMENT && error && !error->field) {
        add_span(error, field, 0, strlen(field));
    }
    return status;
}

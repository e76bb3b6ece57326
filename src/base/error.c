#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void fr_format_line(fr_error *line, const char *format, va_list arguments) {
    (void)vsnprintf(line->message, sizeof line->message, format, arguments);
    for (char *c = line->message; *c != '\0'; c++) {
        if ((unsigned char)*c < ' ' || *c == '\x7f') {
            *c = '?';
        } else if (c[0] == '\xc2' && ((unsigned char)c[1] & 0xe0) == 0x80) { // U+0080 to U+009F, such as CSI
            c[0] = c[1] = '?';
        }
    }
}

void fr_error_set(fr_error *error, fr_status status, const char *format, ...) {
    if (!error) {
        return;
    }
    // Built aside, because the old message may be one of the arguments.
    fr_error line = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    fr_format_line(&line, format, arguments);
    va_end(arguments);
    *error = line;
}

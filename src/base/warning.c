// How warnings reach the context's callbacks.
#include "base/cancel.h"
#include "base/context.h"
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void fr_report(const fr_context *context, fr_warning code, const fr_error *report) {
    if (fr_is_cancelled_now(context)) { // what a cancelled call leaves out is no news
        return;
    }
    if (context->on_warning) {
        context->on_warning(context->warning_user, report->message);
    }
    if (context->on_report) {
        context->on_report(context->warning_user, code, report);
    }
}

__attribute__((format(FR_PRINTF_STYLE, 4, 0))) static void
warn(const fr_context *context, fr_warning code, const char *field, const char *format, va_list arguments) {
    fr_error report = {.field = field};
    char text[sizeof report.message];
    (void)vsnprintf(text, sizeof text, format, arguments);
    fr_error_append(&report, "%s", text);
    fr_report(context, code, &report);
}

void fr_warn_of(const fr_context *context, fr_warning code, const char *field, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    warn(context, code, field, format, arguments);
    va_end(arguments);
}

void fr_warn(const fr_context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    warn(context, FR_WARNING_FLAWED_INPUT, NULL, format, arguments);
    va_end(arguments);
}

void fr_warn_unread(const fr_context *context, const fr_error *cause, const char *what) {
    fr_error report = *cause;
    fr_error_append(&report, "; going on without %s", what);
    fr_report(context, FR_WARNING_UNREAD_FILE, &report);
}

#include "console.h"

#include "text.h"

#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define LONG_WORK_SECONDS 0.5
#define PROGRESS_INTERVAL_SECONDS 0.1
#define ERASE_LINE "\r\x1b[K"

static double progress_shown_at; // 0 while the line is not on the terminal
static cli_listener *current_listener;
static void *listener_user;

void cli_console_open(void) {
    // Text is UTF-8 whatever the environment says, and numbers keep their decimal point. For this thread alone: in a
    // process whose locale is UTF-8, Xlib encodes a window's title in a way that tools such as xdotool cannot search.
    (void)uselocale(newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0));
    // A closed pipe or a file size limit is then a failed write, which is reported and cleaned up after.
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

void cli_listen(cli_listener *listener, void *user) {
    current_listener = listener;
    listener_user = user;
}

void cli_say(const char *format, ...) {
    char line[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    char *text = cli_text(line, CLI_FOR_TERMINAL);
    cli_progress_clear();
    (void)fprintf(stderr, "frusta: %s\n", text ? text : "out of memory");
    if (current_listener && text) {
        current_listener(listener_user, text);
    }
    free(text);
}

cli_exit cli_check(fr_status status, const fr_error *error) {
    if (status == FR_OK) {
        return CLI_OK;
    }
    return CLI_FAIL(status == FR_ERROR_ARGUMENT ? CLI_BAD_USAGE : CLI_FAILED, "%s", error->message);
}

cli_exit cli_flush_output(void) {
    if (fflush(stdout) != 0 || ferror(stdout)) {
        return CLI_FAIL(CLI_FAILED, "standard output: cannot write: %s", strerror(errno));
    }
    return CLI_OK;
}

double cli_seconds(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void cli_progress(const char *unit, uint32_t done, uint32_t total, double start_seconds) {
    const double now = cli_seconds();
    const double elapsed = now - start_seconds;
    if (done == 0 || elapsed < LONG_WORK_SECONDS || now - progress_shown_at < PROGRESS_INTERVAL_SECONDS ||
        !isatty(STDERR_FILENO)) {
        return;
    }
    (void)fprintf(stderr, ERASE_LINE "%s %u of %u, %.0f s left", unit, done + 1, total,
                  ceil(elapsed * (total - done) / done));
    progress_shown_at = now;
}

void cli_progress_clear(void) {
    if (progress_shown_at != 0) {
        (void)fputs(ERASE_LINE, stderr);
        progress_shown_at = 0;
    }
}

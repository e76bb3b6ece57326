#include "console.h"

#include "field_flags.h"
#include "text.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LONG_WORK_SECONDS 0.5
#define PROGRESS_INTERVAL_SECONDS 0.1
#define FULL_BAR "===================="
#define WARNING "warning: "
#define ERASE_LINE "\r\x1b[K"

static _Thread_local cli_transcript *own_transcript;

static double progress_shown_at; // 0 while the line is not on the terminal
static cli_listener *current_listener;
static void *listener_user;

void cli_listen(cli_listener *listener, void *user) {
    current_listener = listener;
    listener_user = user;
}

cli_transcript *cli_transcribe(cli_transcript *transcript) {
    cli_transcript *earlier = own_transcript;
    own_transcript = transcript;
    return earlier;
}

cli_transcript *cli_current_transcript(void) {
    return own_transcript;
}

void cli_attribute(uint32_t input) {
    if (own_transcript) {
        own_transcript->input = input;
    }
}

cli_line cli_transcript_line(const cli_transcript *transcript, size_t index) {
    const json_t *line = json_array_get(transcript->lines, index);
    return (cli_line){(uint32_t)json_integer_value(json_array_get(line, 0)), json_is_true(json_array_get(line, 1)),
                      json_string_value(json_array_get(line, 2))};
}

static bool is_silent(void) {
    return own_transcript && own_transcript->silent;
}

static void erase_progress(void) {
    if (progress_shown_at != 0) {
        (void)fputs(ERASE_LINE, stderr);
        (void)fflush(stderr);
        progress_shown_at = 0;
    }
}

void cli_tell(bool is_warning, const char *format, ...) {
    char line[2 * CLI_PATH_BYTES] = WARNING;
    const size_t start = is_warning ? strlen(WARNING) : 0;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line + start, sizeof line - start, format, arguments);
    va_end(arguments);
    char *text = cli_text(line, CLI_FOR_TERMINAL);
    cli_os_lock(CLI_CONSOLE_LOCK);
    // A frame that is being drawn and one that is being saved may both fail for one cause.
    const bool is_repeat = !is_warning && own_transcript && own_transcript->has_failed;
    if (own_transcript && !is_repeat) {
        own_transcript->has_failed |= !is_warning;
        (void)json_array_append_new(own_transcript->lines, json_pack("[Ibo]", (json_int_t)own_transcript->input,
                                                                     is_warning, cli_json_text(line + start)));
    }
    if (!is_silent() && !is_repeat) {
        erase_progress();
        (void)fprintf(stderr, "frusta: %s\n", text ? text : "out of memory");
        (void)fflush(stderr);
    }
    cli_os_unlock(CLI_CONSOLE_LOCK);
    if (current_listener && text) {
        current_listener(listener_user, text);
    }
    free(text);
}

void cli_say_error(const fr_error *error) {
    cli_os_lock(CLI_CONSOLE_LOCK);
    if (own_transcript && !own_transcript->has_failed) {
        own_transcript->cause = error->status;
    }
    cli_os_unlock(CLI_CONSOLE_LOCK);
    fr_error renamed = *error;
    cli_say("%s", cli_error_text(&renamed));
}

cli_exit cli_check(fr_status status, const fr_error *error) {
    return status == FR_OK ? CLI_OK : CLI_FAIL_WITH(status == FR_ERROR_ARGUMENT ? CLI_BAD_USAGE : CLI_FAILED, error);
}

cli_exit cli_print_json(json_t *root, size_t flags) {
    const bool printed = json_dumpf(root, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII | flags) == 0;
    json_decref(root);
    if (!printed && !ferror(stdout)) {
        return CLI_OUT_OF_MEMORY;
    }
    (void)putchar('\n');
    return cli_flush_output();
}

cli_exit cli_flush_output(void) {
    if (!cli_os_flush(stdout)) {
        return CLI_FAIL(CLI_FAILED, "standard output: cannot write: %s", strerror(errno));
    }
    return CLI_OK;
}

static void print_progress(const cli_work *work, double seconds_left) {
    const int width = (int)strlen(FULL_BAR);
    const int filled = (int)((double)width * work->done / work->total);
    const bool in_minutes = seconds_left > 120;
    (void)fprintf(stderr, ERASE_LINE "[%-*.*s] %s %u of %u, %.0f %s left", width, filled, FULL_BAR, work->unit,
                  work->done + 1, work->total, ceil(seconds_left / (in_minutes ? 60 : 1)), in_minutes ? "min" : "s");
    (void)fflush(stderr);
}

void cli_progress(const cli_work *work) {
    const double now = cli_seconds();
    const double elapsed = now - work->start_seconds;
    if (work->done == 0 || work->done == work->total || elapsed < LONG_WORK_SECONDS || is_silent()) {
        return;
    }
    cli_os_lock(CLI_CONSOLE_LOCK);
    if (now - progress_shown_at >= PROGRESS_INTERVAL_SECONDS && cli_os_is_terminal(stderr)) {
        const uint32_t timed = work->done > work->skipped ? work->done - work->skipped : work->done;
        print_progress(work, elapsed * (work->total - work->done) / timed);
        progress_shown_at = now;
    }
    cli_os_unlock(CLI_CONSOLE_LOCK);
}

void cli_progress_clear(void) {
    if (!is_silent()) {
        cli_os_lock(CLI_CONSOLE_LOCK);
        erase_progress();
        cli_os_unlock(CLI_CONSOLE_LOCK);
    }
}

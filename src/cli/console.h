// What the program tells its user: errors, progress and its exit status.
#ifndef FRUSTA_CLI_CONSOLE_H
#define FRUSTA_CLI_CONSOLE_H

#include "frusta/base.h"
#include "os.h"

#include <jansson.h>

#ifdef __clang__
#define CLI_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else // to MinGW's GCC, plain printf is Microsoft's, which has no %zu
#define CLI_PRINTF(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#endif

typedef enum cli_exit {
    CLI_OK = 0,
    CLI_FAILED = 1, // a bad input file or a failed write
    CLI_BAD_USAGE = 2,
} cli_exit;

// Returns a failure, which has been reported already, to the caller. Only where there is nothing to clean up.
#define CLI_TRY(call)                                                                                                  \
    do {                                                                                                               \
        const cli_exit tried = (call);                                                                                 \
        if (tried != CLI_OK) {                                                                                         \
            return tried;                                                                                              \
        }                                                                                                              \
    } while (0)

// Hears every line that cli_say prints from here on, for a user who is not looking at the terminal. NULL for none.
typedef void cli_listener(void *user, const char *line);
void cli_listen(cli_listener *listener, void *user);

#define CLI_EVERY_INPUT UINT32_MAX

// What was said during one job.
typedef struct cli_transcript {
    bool silent;    // neither its lines nor its progress reach the terminal
    uint32_t input; // the index of the one that the next lines are about, or CLI_EVERY_INPUT
    json_t *lines;
    bool has_failed;           // only the first error is said
    fr_status cause;           // of that error, if it was the library's
    struct cli_models *models; // whose warnings and clock the library's callbacks are for; NULL for the context's owner
} cli_transcript;

typedef struct cli_line {
    uint32_t input;
    bool is_warning;
    const char *text; // NULL past the last line
} cli_line;

cli_line cli_transcript_line(const cli_transcript *transcript, size_t index);

// From here on, what this thread says goes in the transcript, unless that is NULL. A task starts with this, and ends by
// putting back the one that it returns.
cli_transcript *cli_transcribe(cli_transcript *transcript);
cli_transcript *cli_current_transcript(void);
void cli_attribute(uint32_t input);

// One line on standard error, whatever bytes the arguments hold.
void cli_tell(bool is_warning, const char *format, ...) CLI_PRINTF(2);
#define cli_say(...) cli_tell(false, __VA_ARGS__)
// A failure of the library's, in the terms of the flags.
void cli_say_error(const fr_error *error);

// These report a failure and have the value `status`. Macros, so that analysers see that it is not CLI_OK.
#define CLI_FAIL(status, ...) (cli_say(__VA_ARGS__), (cli_exit)(status))
#define CLI_FAIL_WITH(status, error) (cli_say_error(error), (cli_exit)(status))
#define CLI_OUT_OF_MEMORY CLI_FAIL(CLI_FAILED, "out of memory")

// Reports a library call's failure, if it failed. Its arguments come from flags, so a bad one is bad usage.
cli_exit cli_check(fr_status status, const fr_error *error);
// Makes such a call, with an error as its last argument, and checks it.
#define CLI_CALL(function, ...)                                                                                        \
    __extension__({                                                                                                    \
        fr_error call_error;                                                                                           \
        cli_check(function(__VA_ARGS__, &call_error), &call_error);                                                    \
    })

// On standard output. Takes `root` over, and NULL is a lack of memory. `flags` are for json_dumps.
cli_exit cli_print_json(json_t *root, size_t flags);

// Fails if anything printed on standard output did not arrive.
cli_exit cli_flush_output(void);

typedef struct cli_work {
    const char *unit;
    uint32_t done, total;
    uint32_t skipped; // of those done; they say nothing of the time left
    double start_seconds;
} cli_work;

// Shows a bar and a line such as "frame 3 of 360, 9 s left" on a terminal, once the work has proved to be long.
void cli_progress(const cli_work *work);
void cli_progress_clear(void);

#endif

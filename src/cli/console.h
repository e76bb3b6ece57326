// What the program tells its user: errors, progress and its exit status.
#ifndef FRUSTA_CLI_CONSOLE_H
#define FRUSTA_CLI_CONSOLE_H

#include "frusta/base.h"

#define CLI_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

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

// Comes first in a program.
void cli_console_open(void);

// Hears every line that cli_say prints from here on, for a user who is not looking at the terminal. NULL for none.
typedef void cli_listener(void *user, const char *line);
void cli_listen(cli_listener *listener, void *user);

// One line on standard error, whatever bytes the arguments hold.
void cli_say(const char *format, ...) CLI_PRINTF(1);

// Reports a failure and has the value `status`. A macro, so that analysers see that it is not CLI_OK.
#define CLI_FAIL(status, ...) (cli_say(__VA_ARGS__), (cli_exit)(status))

// Reports a library call's failure, if it failed. Its arguments come from flags, so a bad one is bad usage.
cli_exit cli_check(fr_status status, const fr_error *error);

// Fails if anything printed on standard output did not arrive.
cli_exit cli_flush_output(void);

double cli_seconds(void); // monotonic

// Shows a line such as "frame 3 of 360" on a terminal, once the work begun at `start_seconds` has proved to be long.
void cli_progress(const char *unit, uint32_t done, uint32_t total, double start_seconds);
void cli_progress_clear(void);

#endif

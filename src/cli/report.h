// --report: a line of JSON for each input.
#ifndef FRUSTA_CLI_REPORT_H
#define FRUSTA_CLI_REPORT_H

#include "job.h"

#include <stdio.h>

typedef struct cli_report {
    const char *name; // NULL if there is no report
    FILE *file;
    // A file that is in the way and is no report may be one that a model names. So the lines wait here until every
    // model has been read.
    json_t *held;
    bool is_an_input;
} cli_report;

// Takes a zeroed struct, which a NULL path leaves as it is.
cli_exit cli_report_open(cli_report *report, const char *path, bool make_folders);
// Unless they are held, the lines are in the file when this returns.
cli_exit cli_report_add(cli_report *report, const cli_outcome *outcome, const cli_arguments *inputs);
cli_exit cli_report_close(cli_report *report, cli_guard *guard);

#endif

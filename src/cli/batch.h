// --each: a job for every file.
#ifndef FRUSTA_CLI_BATCH_H
#define FRUSTA_CLI_BATCH_H

#include "report.h"

// `lane` is open, and ends with the totals of the whole batch.
cli_exit cli_render_batch(cli_run *run, cli_lane *lane, const cli_render_settings *settings, cli_report *report);

#endif

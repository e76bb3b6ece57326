// --each: a job for every file, on every core.
#ifndef FRUSTA_CLI_EACH_H
#define FRUSTA_CLI_EACH_H

#include "report.h"

// `station` is open with all the threads, and ends with the totals of the whole batch.
cli_exit cli_render_each(cli_run *run, cli_station *station, const cli_render_settings *settings, cli_report *report);

#endif

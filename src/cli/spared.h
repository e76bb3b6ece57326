// Under --each, one job's output may be a file that another job's model names, though that has not been read yet.
#ifndef FRUSTA_CLI_SPARED_H
#define FRUSTA_CLI_SPARED_H

#include "models.h"
#include "render_settings.h"

// The files that any model of the run names. Finding them takes a look at every model, so that waits until a file is
// about to be replaced. Any thread may use it.
typedef struct cli_spared {
    const cli_render_settings *settings;
    fr_context *context; // whose limit on memory it keeps to
    cli_monitor lock;
    bool is_listed;
    cli_mentions mentions;
} cli_spared;

void cli_spared_open(cli_spared *spared, const cli_render_settings *settings, fr_context *context);
void cli_spared_close(cli_spared *spared);

// For a model that can be read only once, and so is not looked at beforehand.
void cli_spared_add(cli_spared *spared, const cli_mentions *mentions);
// As cli_mentions_spare.
cli_exit cli_spared_check(cli_spared *spared, const char *flag, const char *path);

#endif

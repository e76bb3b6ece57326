// Where `frusta render` writes, and in which formats.
#ifndef FRUSTA_CLI_OUTPUTS_H
#define FRUSTA_CLI_OUTPUTS_H

#include "frusta/io.h"
#include "options.h"

#include <limits.h>

typedef enum cli_channel {
    CLI_COLOR,
    CLI_DEPTH,
    CLI_CHANNEL_COUNT,
} cli_channel;

typedef struct cli_outputs {
    const char *patterns[CLI_CHANNEL_COUNT]; // paths that may hold {frame}; NULL for those not asked for
    uint32_t format;                         // the fr_image_file that --format names
    const char *other_input;                 // beside the models, to be spared too; or NULL

    fr_image_file files[CLI_CHANNEL_COUNT];
    char default_pattern[PATH_MAX];
} cli_outputs;

extern const cli_word cli_file_formats[];

// Chooses the default path and each format, and refuses outputs that would overwrite an input or each other.
cli_exit cli_outputs_settle(cli_outputs *outputs, const cli_arguments *inputs, uint32_t frame_count);

cli_exit cli_output_path(const cli_outputs *outputs, cli_channel channel, uint32_t frame, char path[PATH_MAX]);
fr_format cli_output_pixel_format(const cli_outputs *outputs, cli_channel channel);
// Whether it is one that takes frame after frame, and in which nothing is left half done: standard output or /dev/null.
bool cli_output_is_stream(const char *pattern);

#endif

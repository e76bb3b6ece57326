// Where `frusta render` writes, and in which formats.
#ifndef FRUSTA_CLI_OUTPUTS_H
#define FRUSTA_CLI_OUTPUTS_H

#include "frusta/io.h"
#include "options.h"

#include <limits.h>

typedef enum cli_channel {
    CLI_COLOR,
    CLI_DEPTH,
    CLI_NORMALS,
    CLI_IDS,
    CLI_FACE_IDS,
    CLI_AO,
    CLI_COORDS,
    CLI_BARYCENTRICS,
    CLI_CAMERAS, // one file of every frame's, unless its path numbers them
    CLI_CHANNEL_COUNT,
} cli_channel;

#define CLI_IMAGE_COUNT CLI_CAMERAS // the channels before it are images

#define CLI_NAME_MARK "{name}"
#define CLI_PATH_MARK "{path}"
#define CLI_INDEX_MARK "{index}"
#define CLI_FRAME_MARK "{frame}"

typedef struct cli_outputs {
    const char *patterns[CLI_CHANNEL_COUNT]; // paths that may hold marks; NULL for those not asked for
    uint32_t format;                         // the fr_image_file that --format names
    const char *report;                      // a plain path, or NULL
    const char *model;                       // the path of the file that gives {name} and {path}
    uint32_t index;                          // of that file in the list

    bool is_default; // none was asked for, so the picture's path is of our choosing
    bool is_movie;   // the pictures are the frames of one file
    fr_image_file files[CLI_CHANNEL_COUNT];
} cli_outputs;

extern const cli_word cli_file_formats[];

// Chooses the default path and each format, and refuses a path that lacks a mark. A job is one scene's frames.
cli_exit cli_outputs_settle(cli_outputs *outputs, uint32_t job_count, uint32_t frame_count);

cli_exit cli_output_path(const cli_outputs *outputs, cli_channel channel, uint32_t frame, char path[CLI_PATH_BYTES]);
const char *cli_output_flag(cli_channel channel);
fr_format cli_output_pixel_format(const cli_outputs *outputs, cli_channel channel);

bool cli_has_outputs(const cli_outputs *outputs);
// False if only --camera-out is asked for.
bool cli_has_images(const cli_outputs *outputs);

bool cli_output_is_standard(const char *pattern);
// Whether it is one that takes frame after frame, and in which nothing is left half done: standard output or /dev/null.
bool cli_output_is_stream(const char *pattern);

// Whether it has a mark that differs from one model to the next.
bool cli_output_names_model(const char *pattern);
// Whether the channel gets a file of its own at this frame. A movie, or one file of all the cameras, goes with the
// first.
bool cli_frame_has_output(const cli_outputs *outputs, cli_channel channel, uint32_t frame);

// Makes the missing folders on the way to a file. A failure shows when the file is written.
void cli_make_folders(const char *path);

#endif

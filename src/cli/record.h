// What each output was made from, so that --skip-existing leaves out only what it would make again.
//
// An output's stamp is a digest of its recipe (the flags, and the version of each input) and of its own version. Every
// run leaves that on the file, where it adds nothing to the folder. Not every file system can hold it, so a run with
// --skip-existing also lists its stamps in a file beside the outputs.
#ifndef FRUSTA_CLI_RECORD_H
#define FRUSTA_CLI_RECORD_H

#include "mentions.h"
#include "render_settings.h"

// Once it is open, any thread may use it.
typedef struct cli_record {
    uint64_t command;          // the part of a recipe that all jobs share
    char path[CLI_PATH_BYTES]; // empty without --skip-existing
    uint64_t *stamps;          // that it held at the start, in order
    size_t count;
} cli_record;

// Takes a zeroed struct. Close it even on failure.
cli_exit cli_record_open(cli_record *record, const cli_render_settings *settings);
void cli_record_close(cli_record *record);

// Of one job's outputs.
typedef struct cli_recipe {
    const cli_record *record;
    uint64_t inputs;   // the command and the models; 0 if one is a pipe, of which nothing says that it is the same
    uint64_t mentions; // the digest of the files that they name
} cli_recipe;

// Before the models are read, so that one that changes meanwhile is drawn again next time.
cli_recipe cli_recipe_for(const cli_record *record, const cli_arguments *models);

// All of the frame's files. With no recipe, whether they are there, whoever made them.
bool cli_recipe_has_made(const cli_recipe *recipe, const cli_outputs *outputs, uint32_t frame);
// Once the frame's files have their names. A stamp that cannot be kept costs only the time to draw it again.
void cli_recipe_stamp(const cli_recipe *recipe, const cli_outputs *outputs, uint32_t frame);

#endif

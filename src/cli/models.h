// What every command starts with: a context, a scene made of its files, and the warnings so far.
#ifndef FRUSTA_CLI_MODELS_H
#define FRUSTA_CLI_MODELS_H

#include "console.h"
#include "frusta/scene.h"
#include "options.h"

#include <jansson.h>

typedef struct cli_models {
    uint32_t thread_count; // 0 for the default
    bool strict;
    bool has_pose_flag;   // so a repair to the pose can be named by its flag
    const char *panorama; // the environment's path, or NULL
    const char *confine;  // the folder that holds all that the models may name, or NULL
    fr_limits limits;
    size_t load_budget; // the bytes that reading the files may allocate, with one thread; 0 for any number

    fr_context *context;
    fr_scene *scene;
    fr_environment *environment;
    json_t *warnings;    // an ordered set, as the keys of an object
    json_t *references;  // the same, of the paths of the files that the models name
    const char *subject; // what a warning is about, if the scene does not say enough; or NULL
    bool warned;
    bool muted; // warnings are dropped
    size_t budget_left;
    bool over_budget; // the last files were refused for that
} cli_models;

// Takes a struct that is zeroed but for its first fields, and that must stay where it is. Close it even on
// failure.
cli_exit cli_models_open(cli_models *models, const cli_arguments *arguments);
// The same, with no scene yet.
cli_exit cli_models_start(cli_models *models);
// Puts a scene of these files in place of the last, which stays if they fail. Their warnings start afresh.
cli_exit cli_models_replace(cli_models *models, const cli_arguments *arguments);
void cli_models_close(cli_models *models);

// Refuses an empty path, and standard input twice. `others` are further inputs, of which any may be NULL.
cli_exit cli_check_input_paths(const cli_arguments *arguments, const char *const *others, size_t other_count);

// Fails if there has been a warning under --strict. The warning was the report.
cli_exit cli_models_check_warnings(const cli_models *models);

#endif

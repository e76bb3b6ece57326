// Refusing, before anything is written, an output that would overwrite an input or another output.
#ifndef FRUSTA_CLI_COLLISIONS_H
#define FRUSTA_CLI_COLLISIONS_H

#include "models.h"
#include "outputs.h"

typedef struct cli_file_plan {
    const cli_outputs *outputs;
    const cli_arguments *models;
    const char *const *other_inputs; // any may be NULL
    uint32_t other_input_count;
    uint32_t job_count; // job i is named after model i
    uint32_t frame_count;
    const cli_models *clock; // if a model has chosen that count, and so the time that this takes; or NULL
} cli_file_plan;

cli_exit cli_check_collisions(const cli_file_plan *plan);

#endif

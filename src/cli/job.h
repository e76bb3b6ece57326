// A job reads one scene and writes its frames.
#ifndef FRUSTA_CLI_JOB_H
#define FRUSTA_CLI_JOB_H

#include "picture.h"
#include "record.h"
#include "spared.h"

typedef struct cli_totals {
    uint64_t frames;
    double read_seconds, framing_seconds, write_seconds;
    fr_render_stats drawing;
} cli_totals;

#define CLI_IMAGE_SETS 3 // one is drawn while the last is read back, and the one before that is saved

// What all the jobs of a run share.
typedef struct cli_run {
    cli_record record;
    cli_spared spared;
} cli_run;

// Runs one job at a time, and keeps what the next can use again.
typedef struct cli_station {
    cli_models models;
    fr_renderer *renderer;
    bool keeps_renderer; // a device is slow to open, and to compile its pipelines
    cli_images images[CLI_IMAGE_SETS];
    cli_size image_sizes[CLI_IMAGE_SETS]; // zero until they are made
    cli_totals totals;
} cli_station;

typedef struct cli_outcome {
    cli_exit status;
    bool skipped;              // its files were all made already
    bool reads_report;         // a model names the file of --report
    cli_transcript transcript; // silent under --each
    json_t *bounds;            // NULL if the scene was not read
    cli_outputs outputs;
    uint32_t frames_in_place;
} cli_outcome;

// The station must stay where it is. Close it even on failure; a zeroed one may be closed too. The last two arguments
// are as in cli_models.
cli_exit cli_station_open(cli_station *station, const cli_render_settings *settings, size_t load_budget,
                          fr_context *parent);
// Frees the last job's scene, and what the CPU made from it.
void cli_station_clear(cli_station *station);
void cli_station_close(cli_station *station);

void cli_totals_add(cli_totals *sum, const cli_totals *part);

// The settings' outputs must be settled.
void cli_job_run(cli_run *run, cli_station *station, const cli_render_settings *settings, cli_outcome *outcome);
void cli_outcome_release(cli_outcome *outcome);

#endif

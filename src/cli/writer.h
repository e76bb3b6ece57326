// Saving one job's frames in order, each while the next is drawn.
#ifndef FRUSTA_CLI_WRITER_H
#define FRUSTA_CLI_WRITER_H

#include "picture.h"
#include "record.h"

typedef struct cli_writer {
    const cli_render_settings *settings;
    const cli_recipe *recipe;
    // If it overlaps the drawing it has a context of its own, since a context's threads serve one caller at a time.
    bool overlaps;
    fr_context *context;
    fr_save_group *files;
    bool holds_interrupts;
    const fr_scene *scene;
    fr_shot_list shots; // of every frame, for --camera-out

    // The frame being saved.
    const cli_images *images;
    uint32_t frame;
    cli_transcript *transcript;
    cli_thread thread;
    bool running;

    cli_exit status;
    uint32_t frames_in_place;
    double seconds;
} cli_writer;

// Finish it even on failure.
cli_exit cli_writer_start(cli_writer *writer, const cli_render_settings *settings, cli_models *models,
                          const cli_recipe *recipe, fr_shot_list shots);
// If the writer overlaps, the images are in use until the next call, which also returns this frame's failure.
cli_exit cli_writer_save(cli_writer *writer, const cli_images *images, uint32_t frame);
// Takes the job's status so far, and returns its last. A failed job's waiting files are deleted.
cli_exit cli_writer_finish(cli_writer *writer, cli_exit status);

#endif

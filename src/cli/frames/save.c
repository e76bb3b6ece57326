#include "save.h"

#include "../field_flags.h"
#include "../interrupt.h"
#include "../render_flags.h"

#include <string.h>

static bool is_bare(fr_image_file file) {
    return file == FR_IMAGE_FILE_RAW || file == FR_IMAGE_FILE_NPY;
}

// Whether an output is written only when its frame's turn comes. Bare pixels would gain nothing by waiting in memory.
static bool is_written_in_turn(const pipeline *self, cli_channel channel) {
    const cli_outputs *outputs = &self->settings->outputs;
    return channel == CLI_CAMERAS || (cli_output_is_standard(outputs->patterns[channel]) &&
                                      (self->window == 1 || is_bare(outputs->files[channel])));
}

static fr_status save_output(const pipeline *self, slot *from, cli_channel channel) {
    const char *pattern = self->settings->outputs.patterns[channel];
    const bool waits_in_memory = cli_output_is_standard(pattern) && !is_written_in_turn(self, channel);
    fr_save_group **group = waits_in_memory ? &from->stream : &from->files;
    const fr_status status = *group ? FR_OK : fr_save_group_create(self->models->context, group, &from->error);
    cli_frame_files what = {self->models, *group, from->canvas ? &from->canvas->images : NULL, self->sequence->shots,
                            waits_in_memory};
    if (channel == CLI_CAMERAS && strstr(pattern, CLI_FRAME_MARK)) {
        what.shots.shots += from->frame;
        what.shots.count = 1;
    }
    char path[CLI_PATH_BYTES];
    (void)cli_output_path(&self->settings->outputs, channel, from->frame, path); // the job has checked them all
    return status == FR_OK ? cli_save_output(self->settings, &what, channel, path, &from->error) : status;
}

// The cameras come before an image on standard output, because a stream cannot be taken back.
static void save_outputs(const pipeline *self, slot *from, bool in_turn) {
    for (int i = 0; i < CLI_CHANNEL_COUNT && from->encoded == FR_OK && !cli_interrupt_pending(); i++) {
        const cli_channel channel = (cli_channel)((CLI_CAMERAS + i) % CLI_CHANNEL_COUNT);
        if (channel == CLI_COLOR && self->movie) {
            from->encoded = in_turn ? fr_movie_append(self->movie, from->movie_frame, &from->error)
                                    : fr_movie_encode(self->movie, from->frame, &from->canvas->images.channels[channel],
                                                      &from->movie_frame, &from->error);
        } else if (cli_frame_has_output(&self->settings->outputs, channel, from->frame) &&
                   is_written_in_turn(self, channel) == in_turn) {
            from->encoded = save_output(self, from, channel);
        }
    }
}

// For as long as a slot may have temporary files.
void cli_frame_hold_interrupts(slot *from, bool holds) {
    if (holds != from->holds_interrupts) {
        from->holds_interrupts = holds;
        (holds ? cli_interrupt_hold : cli_interrupt_release)();
    }
}

void cli_frame_encode(const pipeline *self, slot *from) {
    const double start = cli_seconds();
    bool needs_canvas = false;
    for (cli_channel channel = 0; channel < CLI_CHANNEL_COUNT; channel++) {
        const char *pattern = self->settings->outputs.patterns[channel];
        needs_canvas |= pattern && channel != CLI_CAMERAS && is_written_in_turn(self, channel);
        if (pattern && !cli_output_is_stream(pattern)) {
            cli_frame_hold_interrupts(from, true);
        }
    }
    save_outputs(self, from, false);
    if (!needs_canvas) {
        give_back_canvas(from);
    }
    from->spent.write_seconds = cli_seconds() - start;
}

cli_exit cli_frames_commit(fr_save_group *group) {
    if (cli_interrupt_pending()) {
        return CLI_FAILED;
    }
    return group ? CLI_CALL(fr_save_group_commit, group) : CLI_OK;
}

void cli_frames_stamp(const pipeline *self, uint32_t first, uint32_t end) {
    for (uint32_t frame = first; frame < end; frame++) {
        cli_recipe_stamp(&self->sequence->recipe, &self->settings->outputs, frame);
    }
    self->sequence->frames_in_place = end;
}

// A frame's files appear together.
cli_exit cli_frame_put_in_place(pipeline *self, slot *from) {
    const double start = cli_seconds();
    save_outputs(self, from, true);
    give_back_canvas(from);
    fr_movie_frame_destroy(from->movie_frame);
    from->movie_frame = NULL;
    CLI_TRY(cli_check(from->encoded, &from->error));
    CLI_TRY(cli_frames_commit(from->stream));
    if (!self->files_wait) {
        CLI_TRY(cli_frames_commit(from->files));
        cli_frames_stamp(self, from->frame, from->frame + 1);
        cli_frame_hold_interrupts(from, false);
    }
    from->spent.write_seconds += cli_seconds() - start;
    cli_totals_add(&self->spent, &from->spent);
    return CLI_OK;
}

// It waits in the first slot's group, with the other files.
cli_exit cli_frames_open_movie(pipeline *self) {
    const cli_render_settings *settings = self->settings;
    const char *pattern = settings->outputs.patterns[CLI_COLOR];
    char path[CLI_PATH_BYTES];
    CLI_TRY(cli_output_path(&settings->outputs, CLI_COLOR, 0, path));
    if (cli_output_names_model(pattern)) {
        cli_make_folders(path);
    }
    cli_frame_hold_interrupts(self->slots, !cli_output_is_stream(pattern));
    CLI_TRY(CLI_CALL(fr_save_group_create, self->models->context, &self->slots->files));
    const fr_movie_desc desc = {
        .frame_count = self->work.total,
        .frame_rate = settings->frame_rate.given ? settings->frame_rate.value : settings->fps.value,
        .file = settings->outputs.files[CLI_COLOR],
        .group = self->slots->files,
    };
    fr_error error;
    if (fr_movie_create(self->models->context, cli_output_is_standard(pattern) ? "-" : path, &desc, &self->movie,
                        &error) != FR_OK) {
        cli_replace_field(&error, "frame_rate", settings->frame_rate.given ? "--frame-rate" : "--fps");
        return CLI_FAIL_WITH(error.status == FR_ERROR_ARGUMENT ? CLI_BAD_USAGE : CLI_FAILED, &error);
    }
    return CLI_OK;
}

#include "writer.h"

#include "interrupt.h"

#include <string.h>

#define MEMORY_A_PIXEL 176 // four times what all the outputs can take together

static cli_exit save_outputs(cli_writer *self, bool streams) {
    const cli_outputs *outputs = &self->settings->outputs;
    for (cli_channel channel = 0; channel < CLI_CHANNEL_COUNT; channel++) {
        const char *pattern = outputs->patterns[channel];
        if (!cli_frame_has_output(outputs, channel, self->frame) || cli_output_is_stream(pattern) != streams) {
            continue;
        }
        cli_frame_files what = {self->context, self->files, self->images, self->scene, self->shots};
        if (channel == CLI_CAMERAS && strstr(pattern, CLI_FRAME_MARK)) {
            what.shots.shots += self->frame;
            what.shots.count = 1;
        }
        if (!streams && !self->holds_interrupts) {
            cli_interrupt_hold();
            self->holds_interrupts = true;
        }
        if (cli_interrupt_pending()) {
            return CLI_FAILED;
        }
        char path[PATH_MAX];
        CLI_TRY(cli_output_path(outputs, channel, self->frame, path));
        if (cli_output_names_model(pattern)) {
            cli_make_folders(path);
        }
        CLI_TRY(cli_save_output(self->settings, &what, channel, path));
    }
    return CLI_OK;
}

static void release_interrupts(cli_writer *self) {
    if (self->holds_interrupts) {
        self->holds_interrupts = false;
        cli_interrupt_release();
    }
}

// Of the frames from `first` to just before `frame_count`.
static cli_exit commit(cli_writer *self, uint32_t first, uint32_t frame_count) {
    if (cli_interrupt_pending()) {
        return CLI_FAILED;
    }
    fr_error error;
    CLI_TRY(cli_check(fr_save_group_commit(self->files, &error), &error));
    for (uint32_t frame = first; frame < frame_count; frame++) {
        cli_recipe_stamp(self->recipe, &self->settings->outputs, frame);
    }
    self->frames_in_place = frame_count;
    release_interrupts(self);
    return CLI_OK;
}

// A frame's files appear together. Under --strict they wait for the last frame, since any may yet warn.
static cli_exit save_frame(cli_writer *self) {
    CLI_TRY(save_outputs(self, false));
    CLI_TRY(save_outputs(self, true)); // last, because a stream cannot be taken back
    return self->settings->strict ? CLI_OK : commit(self, self->frame, self->frame + 1);
}

static void *save_and_time(void *argument) {
    cli_writer *self = argument;
    cli_transcribe(self->transcript);
    const double start = cli_seconds();
    self->status = save_frame(self);
    self->seconds += cli_seconds() - start;
    return NULL;
}

static cli_exit wait_for_frame(cli_writer *self) {
    if (self->running) {
        cli_thread_join(self->thread);
        self->running = false;
    }
    return self->status;
}

// Bare pixels go out fastest from the cache that they were drawn in.
static bool needs_encoding(const cli_outputs *outputs) {
    bool any = false;
    for (cli_channel channel = 0; channel < CLI_IMAGE_COUNT; channel++) {
        const fr_image_file file = outputs->files[channel];
        any |= outputs->patterns[channel] && file != FR_IMAGE_FILE_RAW && file != FR_IMAGE_FILE_NPY;
    }
    return any;
}

// Overlapping takes a second set of images, which must not be what makes a job run out of memory.
static bool has_memory_to_spare(const cli_render_settings *settings, const fr_context *context) {
    uint64_t pixels = (uint64_t)settings->size.width * settings->size.height;
    for (uint32_t i = 0; i < settings->shots.count; i++) {
        const uint64_t own = (uint64_t)settings->shots.shots[i].width * settings->shots.shots[i].height;
        pixels = own > pixels ? own : pixels;
    }
    return pixels * MEMORY_A_PIXEL <= fr_context_limits(context).memory;
}

cli_exit cli_writer_start(cli_writer *writer, const cli_render_settings *settings, cli_models *models,
                          const cli_recipe *recipe, fr_shot_list shots) {
    fr_context *context = models->context;
    fr_context_desc desc = cli_models_context_desc(models);
    desc.parent = context;
    *writer = (cli_writer){
        .settings = settings,
        .recipe = recipe,
        .overlaps = fr_context_thread_count(context) > 1 && cli_frame_count(settings) > 1 &&
                    needs_encoding(&settings->outputs) && has_memory_to_spare(settings, context),
        .context = context,
        .scene = models->scene,
        .shots = shots,
        .transcript = cli_current_transcript(),
    };
    fr_error error;
    CLI_TRY(writer->overlaps ? cli_check(fr_context_create(&desc, &writer->context, &error), &error) : CLI_OK);
    return cli_check(fr_save_group_create(writer->context, &writer->files, &error), &error);
}

cli_exit cli_writer_save(cli_writer *writer, const cli_images *images, uint32_t frame) {
    CLI_TRY(wait_for_frame(writer));
    writer->images = images;
    writer->frame = frame;
    writer->running = writer->overlaps && cli_thread_start(&writer->thread, save_and_time, writer);
    if (writer->running) {
        return CLI_OK;
    }
    (void)save_and_time(writer);
    return writer->status;
}

cli_exit cli_writer_finish(cli_writer *writer, cli_exit status) {
    const cli_exit saved = wait_for_frame(writer);
    const uint32_t frame_count = cli_frame_count(writer->settings);
    if (status == CLI_OK) {
        status = saved == CLI_OK ? commit(writer, writer->settings->strict ? 0 : frame_count, frame_count) : saved;
    }
    fr_save_group_destroy(writer->files);
    if (writer->overlaps) {
        fr_context_destroy(writer->context);
    }
    release_interrupts(writer);
    return status;
}

// A task is a few frames, which it encodes and which are then put in place in order. Where it can, it draws them too,
// beside the other tasks. Otherwise they are drawn in turn, as the tasks start.
#include "sequence.h"

#include "field_flags.h"
#include "interrupt.h"
#include "picture.h"
#include "render_flags.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define TASK_PIXELS (256 << 10) // which take long beside handing out a task
#define MOST_TASK_FRAMES 16
// What may be unfinished, so that a slow task, or a thread that the system has set aside, holds up no other.
#define LEAST_TASKS_A_THREAD 3
#define MOST_TASKS_A_THREAD 16
#define PIXELS_A_THREAD (4 << 20)
#define MOST_RING_PIXELS (64 << 20)
#define MOST_RING_FRAMES 2048
#define MEMORY_A_PIXEL 192 // four times what all the outputs can take together

// A frame's images, which it holds for no longer than it must, so that a thread draws where it has just drawn.
typedef struct canvas {
    atomic_bool is_taken;
    cli_size size; // zero until they are made
    cli_images images;
} canvas;

typedef struct slot {
    enum {
        UNDRAWN = 0,
        SKIPPED,
        DRAWN,
    } state;
    uint32_t frame;
    canvas *canvas;
    cli_totals spent;
    bool holds_interrupts;
    fr_save_group *files, *stream; // what has been encoded, and waits for its turn
    fr_movie_frame *movie_frame;   // likewise
    fr_status encoded;
    fr_error error;
} slot;

typedef struct pipeline {
    cli_sequence *sequence;
    const cli_render_settings *settings;
    cli_models *models;
    cli_transcript *transcript;
    bool files_wait; // for the last frame: under --strict any may yet warn, and a movie is whole only then
    fr_movie *movie;

    uint32_t task_length;
    uint32_t window, lane_count; // as in fr_tasks_desc
    uint32_t run_length;         // frames that one call draws in turn
    uint32_t in_flight;          // frames that a device draws while an earlier one is read back
    uint32_t slot_count;
    slot *slots; // frame n has slot n % slot_count
    canvas *canvases;
    fr_render_desc *views; // of one run
    uint32_t *numbers;     // the frames of that run, or those that are begun

    // The group of tasks that is running.
    uint32_t first, end;
    bool side_by_side;
    uint32_t next, begun_count; // of drawing in turn

    cli_work work; // its `done` counts the frames that are in place or skipped
    cli_totals spent;
    cli_exit draw_status, save_status;
    fr_error draw_error; // which waits to be said, since an earlier frame may yet fail to be saved
} pipeline;

static slot *slot_of(const pipeline *self, uint32_t frame) {
    return &self->slots[frame % self->slot_count];
}

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static uint32_t start_of_task(const pipeline *self, size_t task) {
    return (uint32_t)least(self->first + task * self->task_length, self->end);
}

// ---- Drawing --------------------------------------------------------------------------------------------------------

// False if the frame has nothing to draw.
static bool open_slot(const pipeline *self, uint32_t frame) {
    slot *into = slot_of(self, frame);
    into->frame = frame;
    into->spent = (cli_totals){.frames = 1};
    into->state = cli_sequence_skips(self->sequence, frame)  ? SKIPPED
                  : cli_has_images(&self->settings->outputs) ? UNDRAWN
                                                             : DRAWN;
    return into->state == UNDRAWN;
}

// There are as many as slots, so one is free.
static canvas *take_canvas(const pipeline *self, uint32_t lane) {
    size_t index = (size_t)lane * self->slot_count / self->lane_count;
    while (self->canvases[index].is_taken || atomic_exchange(&self->canvases[index].is_taken, true)) {
        index = (index + 1) % self->slot_count;
    }
    return &self->canvases[index];
}

static void give_back_canvas(slot *from) {
    if (from->canvas) {
        from->canvas->is_taken = false;
        from->canvas = NULL;
    }
}

// The scene must be posed for the frame.
static fr_status describe_frame(const pipeline *self, uint32_t frame, uint32_t lane, fr_render_desc *view,
                                fr_error *error) {
    slot *into = slot_of(self, frame);
    canvas *own = into->canvas = take_canvas(self, lane);
    const fr_shot shot = cli_sequence_shot(self->sequence, frame);
    fr_status status = FR_OK;
    if (own->size.width != shot.width || own->size.height != shot.height) {
        const cli_size size = {shot.width, shot.height};
        cli_images_destroy(&own->images, self->models->context);
        status = cli_images_create(&own->images, self->models->context, &self->settings->outputs, size, error);
        own->size = status == FR_OK ? size : (cli_size){0};
    }
    *view = cli_describe_picture(self->settings, self->models, shot.camera, &own->images);
    view->stats = &into->spent.drawing;
    view->if_empty = frame == 0 ? FR_IF_EMPTY_REPAIR : FR_IF_EMPTY_WARN; // a misread pose shows in the first
    return status;
}

static bool prepare_side_by_side(pipeline *self) {
    const double start = cli_seconds();
    fr_render_desc view;
    const bool can = describe_frame(self, self->work.done, 0, &view, NULL) == FR_OK &&
                     fr_render_prepare(self->sequence->lane->renderer, self->models->scene, &view);
    give_back_canvas(slot_of(self, self->work.done));
    self->spent.drawing.prepare_seconds += cli_seconds() - start;
    return can;
}

static void try_frame(const pipeline *self, uint32_t frame, uint32_t lane) {
    fr_render_desc view;
    if (!cli_interrupt_pending() && open_slot(self, frame) && describe_frame(self, frame, lane, &view, NULL) == FR_OK &&
        fr_render_try(self->sequence->lane->renderer, lane, self->models->scene, &view)) {
        slot_of(self, frame)->state = DRAWN;
    }
}

// ---- Drawing in turn ------------------------------------------------------------------------------------------------

// Takes the status of a call that drew the first `models->view` of `numbers`. Under --strict, one that warned is not
// among them.
static cli_exit count_drawn(pipeline *self, fr_status status) {
    cli_models *models = self->models;
    const cli_exit warnings = cli_models_check_warnings(models);
    for (size_t i = 0; i < (warnings == CLI_OK ? models->view : models->first_warned_view); i++) {
        slot_of(self, self->numbers[i])->state = DRAWN;
    }
    models->view = 0;
    self->draw_error.status = warnings == CLI_OK ? status : FR_OK;
    return status == FR_OK ? warnings : CLI_FAILED;
}

static cli_exit draw_together(pipeline *self) {
    uint32_t count = 0;
    for (const uint64_t end = least(self->next + self->run_length, self->end); self->next < end; self->next++) {
        if (open_slot(self, self->next)) {
            fr_error error;
            CLI_TRY(cli_check(describe_frame(self, self->next, 0, &self->views[count], &error), &error));
            self->numbers[count++] = self->next;
        }
    }
    cli_models *models = self->models;
    return count_drawn(self, fr_render_views(self->sequence->lane->renderer, models->scene, self->views, count,
                                             &models->view, &self->draw_error));
}

static cli_exit begin_frame(pipeline *self, uint32_t frame) {
    CLI_TRY(cli_sequence_pose(self->sequence, frame));
    fr_error error;
    CLI_TRY(cli_check(describe_frame(self, frame, 0, self->views, &error), &error));
    if (fr_render_begin(self->sequence->lane->renderer, self->models->scene, self->views, &self->draw_error) != FR_OK) {
        return CLI_FAILED;
    }
    self->numbers[self->begun_count++] = frame;
    return CLI_OK;
}

static cli_exit finish_frame(pipeline *self) {
    const fr_status status = fr_render_finish(self->sequence->lane->renderer, &self->draw_error);
    self->models->view = status == FR_OK;
    const cli_exit counted = count_drawn(self, status);
    self->numbers[0] = self->numbers[--self->begun_count];
    return counted;
}

// The frames before `end`, and perhaps a few more. A device's frame in flight carries over to the next task.
static cli_exit draw_up_to(pipeline *self, uint32_t end) {
    while (self->next < end || (self->begun_count > 0 && self->numbers[0] < end)) {
        if (self->run_length > 1) {
            CLI_TRY(draw_together(self));
        } else if (self->begun_count <= self->in_flight && self->next < least(end + self->in_flight, self->end)) {
            const uint32_t frame = self->next++;
            CLI_TRY(open_slot(self, frame) ? begin_frame(self, frame) : CLI_OK);
        } else {
            CLI_TRY(finish_frame(self));
        }
    }
    return CLI_OK;
}

static void start_task(void *user, size_t task) {
    pipeline *self = user;
    cli_transcript *outer = cli_transcribe(self->transcript);
    if (self->draw_status == CLI_OK && !cli_interrupt_pending()) {
        self->draw_status = draw_up_to(self, start_of_task(self, task + 1));
    }
    (void)cli_transcribe(outer);
}

// ---- Saving ---------------------------------------------------------------------------------------------------------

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
static void hold_interrupts(slot *from, bool holds) {
    if (holds != from->holds_interrupts) {
        from->holds_interrupts = holds;
        (holds ? cli_interrupt_hold : cli_interrupt_release)();
    }
}

static void encode_frame(const pipeline *self, slot *from) {
    const double start = cli_seconds();
    bool needs_canvas = false;
    for (cli_channel channel = 0; channel < CLI_CHANNEL_COUNT; channel++) {
        const char *pattern = self->settings->outputs.patterns[channel];
        needs_canvas |= pattern && channel != CLI_CAMERAS && is_written_in_turn(self, channel);
        if (pattern && !cli_output_is_stream(pattern)) {
            hold_interrupts(from, true);
        }
    }
    save_outputs(self, from, false);
    if (!needs_canvas) {
        give_back_canvas(from);
    }
    from->spent.write_seconds = cli_seconds() - start;
}

static void run_task(void *user, size_t task, uint32_t lane) {
    const pipeline *self = user;
    cli_transcript *outer = cli_transcribe(self->transcript);
    for (uint32_t frame = start_of_task(self, task); frame < start_of_task(self, task + 1); frame++) {
        slot *each = slot_of(self, frame);
        if (self->side_by_side) {
            try_frame(self, frame, lane);
        }
        if (each->state == DRAWN) {
            encode_frame(self, each);
        }
        if (self->side_by_side && each->encoded == FR_ERROR_MEMORY) { // perhaps only for the others' scratch
            each->state = UNDRAWN;
        }
        if (each->state == UNDRAWN) {
            break;
        }
    }
    (void)cli_transcribe(outer);
}

static cli_exit commit(fr_save_group *group) {
    if (cli_interrupt_pending()) {
        return CLI_FAILED;
    }
    return group ? CLI_CALL(fr_save_group_commit, group) : CLI_OK;
}

static void stamp_frames(const pipeline *self, uint32_t first, uint32_t end) {
    for (uint32_t frame = first; frame < end; frame++) {
        cli_recipe_stamp(&self->sequence->recipe, &self->settings->outputs, frame);
    }
    self->sequence->frames_in_place = end;
}

// A frame's files appear together.
static cli_exit put_in_place(pipeline *self, slot *from) {
    const double start = cli_seconds();
    save_outputs(self, from, true);
    give_back_canvas(from);
    fr_movie_frame_destroy(from->movie_frame);
    from->movie_frame = NULL;
    CLI_TRY(cli_check(from->encoded, &from->error));
    CLI_TRY(commit(from->stream));
    if (!self->files_wait) {
        CLI_TRY(commit(from->files));
        stamp_frames(self, from->frame, from->frame + 1);
        hold_interrupts(from, false);
    }
    from->spent.write_seconds += cli_seconds() - start;
    cli_totals_add(&self->spent, &from->spent);
    return CLI_OK;
}

// Stops the group at a frame that was not drawn or saved.
static bool finish_task(void *user, size_t task) {
    pipeline *self = user;
    cli_transcript *outer = cli_transcribe(self->transcript);
    const uint32_t end = start_of_task(self, task + 1);
    for (; self->work.done < end && self->save_status == CLI_OK; self->work.done++) {
        slot *each = slot_of(self, self->work.done);
        if (each->state == UNDRAWN) {
            break;
        }
        self->work.skipped += each->state == SKIPPED;
        self->save_status = each->state == DRAWN ? put_in_place(self, each) : CLI_OK;
        each->state = UNDRAWN;
    }
    cli_progress(&self->work);
    (void)cli_transcribe(outer);
    return self->work.done == end && self->save_status == CLI_OK;
}

// ---- Groups of tasks ------------------------------------------------------------------------------------------------

static void empty_slot(slot *self, bool keeps_files) {
    give_back_canvas(self);
    fr_movie_frame_destroy(self->movie_frame);
    fr_save_group_destroy(self->stream);
    fr_save_group_destroy(keeps_files ? NULL : self->files);
    *self = (slot){.holds_interrupts = self->holds_interrupts, .files = keeps_files ? self->files : NULL};
    hold_interrupts(self, self->holds_interrupts && keeps_files);
}

static bool has_more(const pipeline *self) {
    return self->work.done < self->work.total && self->draw_status == CLI_OK && self->save_status == CLI_OK &&
           !cli_interrupt_pending();
}

static void run_group(pipeline *self, bool side_by_side, uint32_t most_frames) {
    if (!has_more(self)) {
        return;
    }
    self->first = self->next = self->work.done;
    self->end = (uint32_t)least((uint64_t)self->first + most_frames, self->work.total);
    self->side_by_side = side_by_side;
    const fr_tasks_desc tasks = {
        .count = (self->end - self->first + self->task_length - 1) / self->task_length,
        .start = side_by_side ? NULL : start_task,
        .run = run_task,
        .finish = finish_task,
        .user = self,
        .lane_count = self->lane_count,
        .window = self->window,
    };
    (void)fr_context_run_tasks(self->models->context, &tasks);
    // What was made past a frame that must be drawn in turn is made again. If files wait, its own are then there
    // twice.
    for (uint32_t i = 0; side_by_side && i < self->slot_count; i++) {
        empty_slot(&self->slots[i], self->files_wait);
    }
}

// A frame that fails or warns is drawn in turn, and so are a ring's worth after it, which may well be like it.
static cli_exit run_pipeline(pipeline *self) {
    const bool may_share = self->lane_count > 1 && self->sequence->clip.frame_count == 1 &&
                           !cli_uses_device(self->settings) && cli_has_images(&self->settings->outputs);
    if (self->movie) { // whose first frame is encoded before any other
        run_group(self, false, 1);
    }
    while (may_share && has_more(self) && prepare_side_by_side(self)) {
        run_group(self, true, self->work.total);
        run_group(self, false, self->slot_count);
    }
    run_group(self, false, self->work.total);
    cli_progress_clear();
    CLI_TRY(cli_interrupt_pending() ? CLI_FAILED : self->save_status);
    CLI_TRY(cli_check_camera(self->settings, self->draw_error.status, &self->draw_error));
    CLI_TRY(self->draw_status);
    for (uint32_t i = 0; i < self->slot_count; i++) {
        CLI_TRY(commit(self->slots[i].files));
    }
    stamp_frames(self, self->files_wait ? 0 : self->work.total, self->work.total);
    return CLI_OK;
}

// It waits in the first slot's group, with the other files.
static cli_exit open_movie(pipeline *self) {
    const cli_render_settings *settings = self->settings;
    const char *pattern = settings->outputs.patterns[CLI_COLOR];
    char path[CLI_PATH_BYTES];
    CLI_TRY(cli_output_path(&settings->outputs, CLI_COLOR, 0, path));
    if (cli_output_names_model(pattern)) {
        cli_make_folders(path);
    }
    hold_interrupts(self->slots, !cli_output_is_stream(pattern));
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

static uint32_t from_one_to(uint64_t wanted, uint64_t most) {
    return wanted && most ? (uint32_t)least(wanted, most) : 1;
}

static uint64_t largest_frame_pixels(const cli_render_settings *settings) {
    uint64_t pixels = settings->camera_file ? 1 : (uint64_t)settings->size.width * settings->size.height;
    for (uint32_t i = 0; i < settings->shots.count; i++) {
        const uint64_t own = (uint64_t)settings->shots.shots[i].width * settings->shots.shots[i].height;
        pixels = own > pixels ? own : pixels;
    }
    return pixels;
}

// The ring has enough frames to keep the threads busy, but their images must not be what makes a job run out of memory.
static void size_ring(pipeline *self) {
    const bool uses_device = cli_uses_device(self->settings);
    const uint32_t threads = self->sequence->lane->thread_share;
    const uint64_t pixels = largest_frame_pixels(self->settings);
    const uint64_t spare_frames = fr_context_limits(self->models->context).memory / MEMORY_A_PIXEL / pixels;
    const uint64_t most = least(least(MOST_RING_PIXELS / pixels, MOST_RING_FRAMES), spare_frames / 2);
    const uint32_t small_frames = from_one_to(TASK_PIXELS / pixels, MOST_TASK_FRAMES);

    const bool has_runs = small_frames > 1 && self->sequence->clip.frame_count == 1 && (threads > 1 || uses_device);
    self->run_length = has_runs ? from_one_to((uint64_t)small_frames * (uses_device ? 8 : threads), most / 4) : 1;
    self->in_flight = uses_device && self->run_length == 1;
    const uint32_t ahead = self->run_length - 1 + self->in_flight;

    const uint64_t room = most > ahead + 2 ? most - ahead : 1 + (spare_frames > 0);
    const uint64_t fewest = (uint64_t)threads * LEAST_TASKS_A_THREAD;
    const uint64_t ample = threads * least(PIXELS_A_THREAD / (pixels * small_frames), MOST_TASKS_A_THREAD);
    const uint64_t tasks = ample > fewest ? ample : fewest;
    self->task_length = threads > 1 ? from_one_to(small_frames, least(room, self->work.total / 8) / fewest) : 1;
    self->window = threads > 1 ? from_one_to(tasks, least(room / self->task_length, self->work.total)) : 1;
    self->lane_count = from_one_to(threads, self->window);
    self->slot_count = from_one_to(self->window * self->task_length + ahead, self->work.total);
}

cli_exit cli_render_frames(cli_sequence *sequence) {
    cli_lane *lane = sequence->lane;
    pipeline self = {sequence,
                     &sequence->settings,
                     &lane->models,
                     cli_current_transcript(),
                     .files_wait = sequence->settings.strict || sequence->settings.outputs.is_movie,
                     .work = {"frame", .total = cli_frame_count(&sequence->settings), .start_seconds = cli_seconds()}};
    size_ring(&self);
    self.slots = calloc(self.slot_count, sizeof *self.slots);
    self.canvases = calloc(self.slot_count, sizeof *self.canvases);
    self.views = calloc(self.run_length, sizeof *self.views);
    self.numbers = calloc(self.run_length + self.in_flight, sizeof *self.numbers);
    lane->models.frame_numbers = sequence->settings.camera_file ? self.numbers : NULL;
    const bool has_ring = self.slots && self.canvases && self.views && self.numbers;
    cli_exit status = !has_ring ? CLI_OUT_OF_MEMORY : sequence->settings.outputs.is_movie ? open_movie(&self) : CLI_OK;
    status = status == CLI_OK ? run_pipeline(&self) : status;
    fr_movie_destroy(self.movie);
    lane->models.frame_numbers = NULL;
    lane->models.muted = true;
    for (; self.begun_count > 0; self.begun_count--) { // by a failure
        (void)fr_render_finish(lane->renderer, NULL);
    }
    lane->models.muted = false;
    for (uint32_t i = 0; has_ring && i < self.slot_count; i++) {
        empty_slot(&self.slots[i], false);
        cli_images_destroy(&self.canvases[i].images, lane->models.context);
    }
    free(self.slots);
    free(self.canvases);
    free(self.views);
    free(self.numbers);
    cli_totals_add(&lane->totals, &self.spent);
    return status;
}

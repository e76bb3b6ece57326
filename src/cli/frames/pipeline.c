// A task is a few frames, which it encodes and which are then put in place in order. Where it can, it draws them too,
// beside the other tasks. Otherwise they are drawn in turn, as the tasks start.
#include "../field_flags.h"
#include "../interrupt.h"
#include "../render_flags.h"
#include "draw.h"
#include "save.h"

#include <stdlib.h>

static void run_task(void *user, size_t task, uint32_t lane) {
    const pipeline *self = user;
    cli_transcript *outer = cli_transcribe(self->transcript);
    for (uint32_t frame = start_of_task(self, task); frame < start_of_task(self, task + 1); frame++) {
        slot *each = slot_of(self, frame);
        if (self->side_by_side) {
            cli_frame_try(self, frame, lane);
        }
        if (each->state == DRAWN) {
            cli_frame_encode(self, each);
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
        self->save_status = each->state == DRAWN ? cli_frame_put_in_place(self, each) : CLI_OK;
        each->state = UNDRAWN;
    }
    cli_progress(&self->work);
    (void)cli_transcribe(outer);
    return self->work.done == end && self->save_status == CLI_OK;
}

static void empty_slot(slot *self, bool keeps_files) {
    give_back_canvas(self);
    fr_movie_frame_destroy(self->movie_frame);
    fr_save_group_destroy(self->stream);
    fr_save_group_destroy(keeps_files ? NULL : self->files);
    *self = (slot){.holds_interrupts = self->holds_interrupts, .files = keeps_files ? self->files : NULL};
    cli_frame_hold_interrupts(self, self->holds_interrupts && keeps_files);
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
        .start = side_by_side ? NULL : cli_frames_draw_task,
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
    while (may_share && has_more(self) && cli_frames_prepare(self)) {
        run_group(self, true, self->work.total);
        run_group(self, false, self->slot_count);
    }
    run_group(self, false, self->work.total);
    cli_progress_clear();
    CLI_TRY(cli_interrupt_pending() ? CLI_FAILED : self->save_status);
    CLI_TRY(cli_check_camera(self->settings, self->draw_error.status, &self->draw_error));
    CLI_TRY(self->draw_status);
    for (uint32_t i = 0; i < self->slot_count; i++) {
        CLI_TRY(cli_frames_commit(self->slots[i].files));
    }
    cli_frames_stamp(self, self->files_wait ? 0 : self->work.total, self->work.total);
    return CLI_OK;
}

cli_exit cli_render_frames(cli_sequence *sequence) {
    cli_lane *lane = sequence->lane;
    pipeline self = {sequence,
                     &sequence->settings,
                     &lane->models,
                     cli_current_transcript(),
                     .files_wait = sequence->settings.strict || sequence->settings.outputs.is_movie,
                     .work = {"frame", .total = cli_frame_count(&sequence->settings), .start_seconds = cli_seconds()}};
    cli_ring_size(&self);
    self.slots = calloc(self.slot_count, sizeof *self.slots);
    self.canvases = calloc(self.slot_count, sizeof *self.canvases);
    self.views = calloc(self.run_length, sizeof *self.views);
    self.numbers = calloc(self.run_length + self.in_flight, sizeof *self.numbers);
    lane->models.frame_numbers = sequence->settings.camera_file ? self.numbers : NULL;
    const bool has_ring = self.slots && self.canvases && self.views && self.numbers;
    cli_exit status = !has_ring                             ? CLI_OUT_OF_MEMORY
                      : sequence->settings.outputs.is_movie ? cli_frames_open_movie(&self)
                                                            : CLI_OK;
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

#include "draw.h"

#include "../interrupt.h"
#include "../render_flags.h"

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

bool cli_frames_prepare(pipeline *self) {
    const double start = cli_seconds();
    fr_render_desc view;
    const bool can = describe_frame(self, self->work.done, 0, &view, NULL) == FR_OK &&
                     fr_render_prepare(self->sequence->lane->renderer, self->models->scene, &view);
    give_back_canvas(slot_of(self, self->work.done));
    self->spent.drawing.prepare_seconds += cli_seconds() - start;
    return can;
}

void cli_frame_try(const pipeline *self, uint32_t frame, uint32_t lane) {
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

void cli_frames_draw_task(void *user, size_t task) {
    pipeline *self = user;
    cli_transcript *outer = cli_transcribe(self->transcript);
    if (self->draw_status == CLI_OK && !cli_interrupt_pending()) {
        self->draw_status = draw_up_to(self, start_of_task(self, task + 1));
    }
    (void)cli_transcribe(outer);
}

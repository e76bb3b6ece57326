// The frames of a sequence that are under way, in a ring of slots.
#ifndef FRUSTA_CLI_FRAMES_RING_H
#define FRUSTA_CLI_FRAMES_RING_H

#include "../picture.h"
#include "../sequence.h"

#include <stdatomic.h>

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

static inline slot *slot_of(const pipeline *self, uint32_t frame) {
    return &self->slots[frame % self->slot_count];
}

static inline uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint32_t start_of_task(const pipeline *self, size_t task) {
    return (uint32_t)least(self->first + task * self->task_length, self->end);
}

static inline void give_back_canvas(slot *from) {
    if (from->canvas) {
        from->canvas->is_taken = false;
        from->canvas = NULL;
    }
}

// Sets the counts and lengths from `task_length` to `slot_count`.
void cli_ring_size(pipeline *self);

#endif

#ifndef FRUSTA_RENDER_RENDERER_H
#define FRUSTA_RENDER_RENDERER_H

#include "frame/backend.h"
#include "frusta/render.h"

// A frame between its two halves.
typedef struct fr_begun_frame {
    fr_frame frame;
    fr_render_desc desc; // of whose pointers only `stats` is sure to last
    fr_render_stats stats;
} fr_begun_frame;

typedef struct fr_submission fr_submission;

struct fr_renderer {
    fr_context *context;
    fr_backend *backend;
    fr_begun_frame slots[FR_FRAME_SLOTS];
    uint32_t oldest, begun_count;
    fr_submission *submissions;  // one for each slot, once a device has been given views
    FR_ARRAY(uint32_t) mask_ids; // the pictures that amodal masks are drawn in
    fr_frame *worker_frames[];   // for views that are drawn side by side; each is made at its first use
};

// The workers' scratch is kept for the next call, unless it might be what makes something else run out of memory.
void fr_trim_workers(fr_renderer *renderer);

// Plans a frame, and starts its stats.
fr_status fr_plan_view(fr_frame *frame, const fr_scene *scene, const fr_render_desc *desc, fr_render_stats *stats,
                       fr_error *error);
// Draws all of a planned frame's rounds but the last, which it leaves planned. That is in the free `slot`, if `worker`
// is FR_NO_WORKER.
fr_status fr_draw_early_rounds(fr_backend *backend, uint32_t slot, uint32_t worker, fr_frame *frame,
                               const fr_render_desc *desc, fr_render_stats *sum, fr_error *error);
// Gives the caller a drawn frame's stats, and returns their `hit`, which is false for a fully transparent frame.
bool fr_give_stats(const fr_frame *frame, const fr_render_desc *desc, fr_render_stats stats);
// Does that, and warns if the frame showed nothing. Its slot must be free.
void fr_report_view(fr_renderer *renderer, uint32_t slot, const fr_frame *frame, const fr_render_desc *desc,
                    fr_render_stats stats);
// Whether the renderer can draw that scene, with at most `most_begun` frames begun already.
fr_status fr_check_renderer(const fr_renderer *renderer, const fr_scene *scene, uint32_t most_begun, fr_error *error);

// fr_render_views on a device, with its arguments checked.
fr_status fr_submit_views(fr_renderer *renderer, const fr_scene *scene, const fr_render_desc *views, size_t count,
                          size_t *drawn, fr_error *error);
void fr_release_submissions(fr_renderer *renderer);

// `device` is as in fr_renderer_desc.
fr_status fr_backend_create(fr_context *context, const char *device, fr_backend **backend, fr_error *error);

// Warns that the frame showed nothing. If its camera has a pose, this may draw the usual misreadings of it in the back
// end's free `slot`, and name those that show the scene.
void fr_warn_of_empty_frame(const fr_frame *frame, const fr_render_desc *desc, fr_backend *backend, uint32_t slot);

#endif

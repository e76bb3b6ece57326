// What draws frames on some device.
#ifndef FRUSTA_FRAME_BACKEND_H
#define FRUSTA_FRAME_BACKEND_H

#include "frame/frame.h"

#define FR_FRAME_SLOTS 2 // submissions that may be begun at once
#define FR_MOST_FRAMES_A_SLOT 32
#define FR_NO_WORKER UINT32_MAX

// Whatever takes `stats` adds to their times and counts.
typedef struct fr_backend {
    // Takes all that it needs from some frames of one scene, and from that scene. There is a `stats` for each, and only
    // a device is given more than one. Nothing else is begun in that slot until it is finished.
    fr_status (*begin)(struct fr_backend *backend, uint32_t slot, const fr_frame *frames, uint32_t count,
                       fr_render_stats *stats, fr_error *error);
    // NULL if `begin` leaves nothing to do.
    fr_status (*finish)(struct fr_backend *backend, uint32_t slot, fr_render_stats *stats, fr_error *error);
    void (*destroy)(struct fr_backend *backend);
    // The key of the ground's shadow that it holds, or 0. `worker` is FR_NO_WORKER for what `begin` draws.
    uint64_t (*kept_ground)(const struct fr_backend *backend, uint32_t worker);

    // These are NULL, unless it can draw frames side by side.

    // Makes the meshes, textures and shadow maps that the frame needs. False if it cannot.
    bool (*prepare)(struct fr_backend *backend, const fr_frame *frame);
    // Whether it has the frame's meshes and textures.
    bool (*is_prepared)(const struct fr_backend *backend, const fr_frame *frame);
    // Draws a prepared frame in one worker's scratch, changing nothing that other workers read. It fails
    // rather than draw a large shadow map.
    fr_status (*draw_on_worker)(struct fr_backend *backend, uint32_t worker, const fr_frame *frame,
                                fr_render_stats *stats);
    void (*release_workers)(struct fr_backend *backend); // their scratch
} fr_backend;

// Begins one frame in a free slot, and waits for it.
static inline fr_status fr_backend_draw(fr_backend *backend, uint32_t slot, const fr_frame *frame,
                                        fr_render_stats *stats, fr_error *error) {
    const fr_status status = backend->begin(backend, slot, frame, 1, stats, error);
    return status == FR_OK && backend->finish ? backend->finish(backend, slot, stats, error) : status;
}

#endif

// What is not a colour: ids, distances and shadow maps.
#include "cpu/shaders/stages.h"

// It is w, unless the camera is orthographic.
static void write_axial_distance(const fr_frame_view *view, fr_pixel_batch *batch) {
    const vfloat range = vf_splat((float)(view->far_distance - view->near_distance));
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        vf_store(batch->color[0] + lane,
                 view->orthographic ? vf_fma(vf_load(batch->depth + lane), range, vf_splat((float)view->near_distance))
                                    : vf_load(batch->w + lane));
    }
}

static void write_cube_distance(const fr_frame_shadow *shadow, fr_pixel_batch *batch) {
    const vfloat texel = vf_splat(shadow->texel);
    const vfloat first = vf_splat(shadow->texel / 2 - 1);
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        const vvec3 ray = {vf_fma(vf_load(batch->x + lane), texel, first),
                           vf_fma(vf_load(batch->y + lane), texel, first), vf_splat(1)};
        vf_store(batch->color[0] + lane, vf_sqrt(v3_dot(ray, ray)) * vf_load(batch->w + lane) * (1 / shadow->range));
    }
}

void fr_measure_pixel(const void *uniforms, fr_pixel_batch *batch) {
    const fr_surface *surface = uniforms;
    if (surface->least_alpha > 0) {
        fr_read_maps(surface, batch, NULL);
    }
    if (surface->measure == FR_MEASURE_AXIAL_DISTANCE) {
        write_axial_distance(&surface->stage->frame->view, batch);
    } else if (surface->measure == FR_MEASURE_CUBE_DISTANCE) {
        write_cube_distance(surface->shadow, batch);
    } else if (surface->measure == FR_MEASURE_ID) {
        for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
            vf_store(batch->color[0] + lane, (vfloat)vi_splat((int32_t)surface->items[batch->instance].id));
        }
    }
}

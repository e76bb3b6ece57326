// The sky, the ground, and what is drawn over the colour.
#include "shading/scenery.h"

#include "cpu/shaders/stages.h"
#include "shading/edges.h"
#include "shading/studio.h"

void fr_square_vertex(const void *uniforms, fr_vertex_batch *batch) {
    (void)uniforms;
    memcpy(batch->varyings, batch->attributes, 2 * sizeof(fr_lanes));
}

// ---- The sky --------------------------------------------------------------------------------------------------------

void fr_sky_pixel(const void *uniforms, fr_pixel_batch *batch) {
    const fr_stage *stage = uniforms;
    const fr_frame *frame = stage->frame;
    const fr_vec3 *axes = frame->lighting.environment_axes;
    const fr_frame_rays *rays = &frame->sky_rays;
    alignas(64) fr_lanes place[3][3]; // and its derivatives
    if (stage->lens) {
        fr_lens_read(stage->lens, batch->count, batch->x, batch->y, &batch->rays);
    }
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        const sight_line sight =
            stage->lens ? fr_lens_sight(&batch->rays, lane, (fr_vec2){1, 1})
                        : pinhole_sight(*rays, pixel_to_eye(*rays, vf_load(batch->x + lane), vf_load(batch->y + lane)));
        vvec3 ray = v3_scale(sight.to_eye, vf_splat(-1));
        if (stage->lens) {
            ray = v3_add_scaled(ray, sight.per_column, vf_splat(frame->lens.shift.x));
            ray = v3_add_scaled(ray, sight.per_row, vf_splat(frame->lens.shift.y));
        }
        if (stage->sky) {
            v3_store(place[0], lane, v3_along(ray, axes));
            v3_store(place[1], lane, v3_along(sight.per_column, axes));
            v3_store(place[2], lane, v3_along(sight.per_row, axes));
        } else {
            v3_store(batch->color, lane, studio_backdrop(ray));
        }
    }
    if (stage->sky) {
        fr_texture_sample(stage->sky, NULL, batch->count, place[0][0], place[1][0], place[2][0], batch->color[0]);
    }
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        vf_store(batch->color[3] + lane, vf_splat(1));
    }
    fr_apply_tone_map(frame, batch);
    for (uint32_t lane = 0; stage->lens && lane < batch->count; lane += FR_LANES) {
        const vvec3 ray = v3_load(batch->rays.direction, lane);
        const vmask has_ray = vf_less(vf_splat(0), v3_dot(ray, ray));
        const fr_vec4 none = frame->background;
        v3_store(batch->color, lane,
                 v3_select(has_ray, v3_load(batch->color, lane), v3_splat((fr_vec3){none.x, none.y, none.z})));
        vf_store(batch->color[3] + lane, vf_select(has_ray, vf_splat(1), vf_splat(none.w)));
    }
}

// ---- The ground -----------------------------------------------------------------------------------------------------

FR_INLINE vvec3 on_square(const void *arrays, size_t lane) {
    const float *x = (const float *)arrays + lane;
    return v3_make(vf_load(x), vf_load(x + FR_BATCH), vf_splat(0));
}

static void find_ground_light(const fr_stage *stage, const fr_pixel_batch *batch, fr_lanes lit) {
    const fr_frame_grid *grid = &stage->frame->grid;
    alignas(64) fr_lanes positions[3];
    alignas(64) fr_lanes normals[3];
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        v3_store(positions, lane, v3_transform_point(grid->square_to_view, on_square(batch->varyings, lane)));
        v3_store(normals, lane, v3_splat(grid->normal));
    }
    fr_filter_shadow(stage, 0, batch->count, positions, normals, lit);
}

void fr_grid_pixel(const void *uniforms, fr_pixel_batch *batch) {
    const fr_stage *stage = uniforms;
    const fr_frame_grid grid = stage->frame->grid;
    const bool shadowed = stage->frame->lighting.shadow_count > 0;
    alignas(64) fr_lanes lit;
    if (shadowed) {
        find_ground_light(stage, batch, lit);
    }
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        rgba_store(batch->color, lane,
                   grid_color(grid, on_square(batch->varyings, lane), on_square(batch->ddx, lane),
                              on_square(batch->ddy, lane), shadowed ? vf_load(lit + lane) : vf_splat(1)));
    }
}

void fr_ground_pixel(const void *uniforms, fr_pixel_batch *batch) {
    const fr_stage *stage = uniforms;
    const fr_frame_grid ground = stage->frame->ground;
    const fr_planes shadow = *fr_stage_image(stage, FR_TARGET_GROUND);
    const float texel = stage->frame->filters.ground_texel;
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        rgba_store(batch->color, lane, ground_color(ground, &shadow, texel, on_square(batch->varyings, lane)));
    }
}

// ---- Behind and over the colour -------------------------------------------------------------------------------------

static void copy_texels(const fr_texture *texture, fr_pixel_batch *batch) {
    alignas(64) int32_t places[2][FR_BATCH];
    for (uint32_t lane = 0; lane < FR_BATCH; lane += FR_LANES) {
        vi_store(places[0] + lane, vf_to_int(vf_load(batch->x + lane)));
        vi_store(places[1] + lane, vf_to_int(vf_load(batch->y + lane)));
    }
    fr_texture_fetch(texture, batch->count, places[0], places[1], NULL, batch->color[0]);
}

void fr_mean_pixel(const void *uniforms, fr_pixel_batch *batch) {
    copy_texels(((const fr_stage *)uniforms)->mean, batch);
}

void fr_photo_pixel(const void *uniforms, fr_pixel_batch *batch) {
    copy_texels(((const fr_stage *)uniforms)->photo, batch);
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        vf_store(batch->color[3] + lane, vf_splat(1));
    }
}

void fr_edges_pixel(const void *uniforms, fr_pixel_batch *batch) {
    const fr_stage *stage = uniforms;
    const fr_planes edges = *fr_stage_image(stage, FR_TARGET_EDGES);
    const fr_frame_depths depths = stage->frame->filters.edges;
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        rgba_store(batch->color, lane, edge_color(&edges, depths, vf_load(batch->x + lane), vf_load(batch->y + lane)));
    }
}

void fr_overlay_pixel(const void *uniforms, fr_pixel_batch *batch) {
    const fr_stage *stage = uniforms;
    const fr_frame_mark *mark = &stage->frame->overlay.items[batch->instance];
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        const vfloat x = vf_load(batch->x + lane) + 0.5F - mark->center.x;
        const vfloat y = vf_load(batch->y + lane) + 0.5F - mark->center.y;
        const vfloat coverage = mark_coverage(x, y, mark->axis, mark->half_size, mark->round);
        v3_store(batch->color, lane,
                 v3_scale(v3_splat((fr_vec3){mark->color.x, mark->color.y, mark->color.z}), coverage));
        vf_store(batch->color[3] + lane, coverage * mark->color.w);
    }
}

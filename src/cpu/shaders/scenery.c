// The sky, the ground grid and the overlay.
#include "cpu/shaders/studio.h"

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
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        const vvec3 ray = v3_scale(fr_against_ray(rays, batch, lane), vf_splat(-1));
        if (stage->sky) {
            v3_store(place[0], lane, v3_along(ray, axes));
            v3_store(place[1], lane, v3_along(v3_splat((fr_vec3){rays->per_column, 0, 0}), axes));
            v3_store(place[2], lane, v3_along(v3_splat((fr_vec3){rays->per_row.x, rays->per_row.y, 0}), axes));
        } else {
            v3_store(batch->color, lane,
                     v3_grey(fr_studio_walls(v3_normalize(ray), vf_splat(FR_STUDIO_BACKDROP_BLUR))));
        }
    }
    if (stage->sky) {
        fr_texture_sample(stage->sky, NULL, batch->count, place[0][0], place[1][0], place[2][0], batch->color[0]);
    }
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        vf_store(batch->color[3] + lane, vf_splat(1));
    }
}

// ---- The grid -------------------------------------------------------------------------------------------------------

// The share of a pixel that lines one pixel wide cover, at whole numbers of `place`. They fade before they crowd.
FR_INLINE vfloat line_coverage(vfloat place, vfloat per_pixel) {
    const vfloat nearness = vf_saturate(1 - vf_abs(place - vf_round(place)) / per_pixel);
    return nearness * vf_smoothstep(vf_fma(per_pixel, vf_splat(-4), vf_splat(1.25F)));
}

static void find_ground_light(const fr_stage *stage, const fr_pixel_batch *batch, fr_lanes lit) {
    const fr_frame_grid *grid = &stage->frame->grid;
    alignas(64) fr_lanes positions[3];
    alignas(64) fr_lanes normals[3];
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        const vvec3 on_square = {vf_load(batch->varyings[0] + lane), vf_load(batch->varyings[1] + lane), {0}};
        v3_store(positions, lane, v3_transform_point(&grid->square_to_view, on_square));
        v3_store(normals, lane, v3_splat(grid->normal));
    }
    fr_find_light_share(stage, &stage->frame->lighting.shadows[0], batch->count, positions, normals, lit);
}

void fr_grid_pixel(const void *uniforms, fr_pixel_batch *batch) {
    const fr_stage *stage = uniforms;
    const fr_frame_grid *grid = &stage->frame->grid;
    const bool shadowed = stage->frame->lighting.shadow_count > 0;
    alignas(64) fr_lanes lit;
    if (shadowed) {
        find_ground_light(stage, batch, lit);
    }
    const float per_bold = 1 / grid->cells_between_bold;
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        vfloat lines = {0};
        vfloat distance_squared = {0};
        FR_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            const vfloat on_square = vf_load(batch->varyings[axis] + lane);
            const vfloat ddx = vf_load(batch->ddx[axis] + lane);
            const vfloat ddy = vf_load(batch->ddy[axis] + lane);
            const vfloat place =
                vf_fma(on_square, vf_splat(grid->cells), vf_splat(axis ? grid->middle.y : grid->middle.x));
            const vfloat per_pixel = vf_sqrt(vf_fma(ddx, ddx, ddy * ddy)) * grid->cells;
            lines = vf_max(lines, line_coverage(place, per_pixel) * grid->fine_alpha);
            lines = vf_max(lines, line_coverage(place * per_bold, per_pixel * per_bold) * grid->bold_alpha);
            distance_squared = vf_fma(on_square, on_square, distance_squared);
        }
        const vfloat presence = vf_smoothstep(1.25F - 1.25F * vf_sqrt(distance_squared));
        const vfloat shade =
            shadowed ? vf_saturate(1 - vf_load(lit + lane)) * grid->shadow_alpha * presence : vf_splat(0);
        lines *= presence * presence;
        v3_store(batch->color, lane, v3_scale(v3_splat(grid->color), lines * (1 - shade)));
        vf_store(batch->color[3] + lane, vf_mix(lines, vf_splat(1), shade));
    }
}

// ---- The overlay ----------------------------------------------------------------------------------------------------

// The share of a pixel, `offset` from the middle of a band, that the band covers.
FR_INLINE vfloat band_coverage(vfloat offset, float half_width) {
    return vf_min(vf_saturate(half_width + 0.5F - vf_abs(offset)), vf_splat(2 * half_width));
}

void fr_overlay_pixel(const void *uniforms, fr_pixel_batch *batch) {
    const fr_stage *stage = uniforms;
    const fr_frame_mark *mark = &stage->frame->overlay.items[batch->instance];
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        const vfloat x = vf_load(batch->x + lane) + 0.5F - mark->center.x;
        const vfloat y = vf_load(batch->y + lane) + 0.5F - mark->center.y;
        const vfloat coverage = mark->round ? band_coverage(vf_sqrt(x * x + y * y), mark->half_size.x)
                                            : band_coverage(x * mark->axis.x + y * mark->axis.y, mark->half_size.x) *
                                                  band_coverage(y * mark->axis.x - x * mark->axis.y, mark->half_size.y);
        v3_store(batch->color, lane,
                 v3_scale(v3_splat((fr_vec3){mark->color.x, mark->color.y, mark->color.z}), coverage));
        vf_store(batch->color[3] + lane, coverage * mark->color.w);
    }
}

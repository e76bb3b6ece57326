// The arithmetic that the effects share, for one lane. It has no loops or calls, so a loop around it vectorizes.
#ifndef XNA_EFFECTS_LANE_H
#define XNA_EFFECTS_LANE_H

#include "xna_effects.h"

static inline fr_vec3 load3(fr_lanes *rows, size_t lane) {
    return fr_vec3_make(rows[0][lane], rows[1][lane], rows[2][lane]);
}

static inline void store3(fr_lanes *rows, size_t lane, fr_vec3 v) {
    rows[0][lane] = v.x;
    rows[1][lane] = v.y;
    rows[2][lane] = v.z;
}

static inline fr_vec3 unit(fr_vec3 v) {
    return fr_vec3_scale(v, fr_lane_inverse_sqrt(fr_vec3_dot(v, v)));
}

// Shader Model 2 does this to every colour that leaves a vertex shader.
static inline fr_vec3 saturate3(fr_vec3 v) {
    return fr_vec3_make(fr_lane_saturate(v.x), fr_lane_saturate(v.y), fr_lane_saturate(v.z));
}

static inline fr_vec3 add_scaled(fr_vec3 sum, fr_vec3 v, float scale) {
    return fr_vec3_add(sum, fr_vec3_scale(v, scale));
}

// One of the four coordinates of a transformed point.
static inline float transformed(const fr_mat4 *matrix, int axis, fr_vec3 point) {
    const float *m = matrix->m + axis;
    return point.x * m[0] + point.y * m[4] + point.z * m[8] + m[12];
}

static inline fr_vec3 way_to_eye(const xna_common *common, fr_vec3 position) {
    const fr_mat4 *m = &common->model_to_world;
    return fr_vec3_sub(common->eye, fr_vec3_make(transformed(m, 0, position), transformed(m, 1, position),
                                                 transformed(m, 2, position)));
}

static inline fr_vec3 world_normal(const xna_common *common, fr_vec3 normal) {
    return unit(fr_mat3_transform(common->normal_to_world, normal));
}

// Both lighting functions take unit vectors in world space.

static inline fr_vec3 diffuse_light(const xna_common *common, fr_vec3 normal) {
    const struct xna_lamp *lamps = common->lamps;
    fr_vec3 sum = add_scaled(common->glow, lamps[0].diffuse, fr_lane_max(fr_vec3_dot(normal, lamps[0].to_light), 0));
    sum = add_scaled(sum, lamps[1].diffuse, fr_lane_max(fr_vec3_dot(normal, lamps[1].to_light), 0));
    return add_scaled(sum, lamps[2].diffuse, fr_lane_max(fr_vec3_dot(normal, lamps[2].to_light), 0));
}

static inline fr_vec3 highlight_of(const struct xna_lamp *lamp, float power, fr_vec3 normal, fr_vec3 to_eye) {
    const float n_dot_h = fr_vec3_dot(normal, unit(fr_vec3_add(to_eye, lamp->to_light)));
    const bool faces_lamp = fr_vec3_dot(normal, lamp->to_light) >= 0;
    return fr_vec3_scale(lamp->specular, fr_lane_select(faces_lamp, fr_lane_power(n_dot_h, power), 0));
}

static inline fr_vec3 highlights(const xna_common *common, fr_vec3 normal, fr_vec3 to_eye) {
    const float power = common->specular_power;
    fr_vec3 sum = highlight_of(&common->lamps[0], power, normal, to_eye);
    sum = fr_vec3_add(sum, highlight_of(&common->lamps[1], power, normal, to_eye));
    return fr_vec3_add(sum, highlight_of(&common->lamps[2], power, normal, to_eye));
}

static inline float fog_at(const xna_common *common, fr_vec3 position) {
    const fr_vec4 plane = common->fog_plane;
    return fr_lane_saturate(position.x * plane.x + position.y * plane.y + position.z * plane.z + plane.w);
}

// Applies the fog, and writes the pixel.
static inline void finish(const xna_common *common, fr_pixel_batch *batch, size_t lane, fr_vec3 color, float alpha,
                          float fog) {
    store3(batch->color, lane, add_scaled(fr_vec3_scale(color, 1 - fog), common->fog_color, fog * alpha));
    batch->color[3][lane] = alpha;
}

// For the whole batch, at the varyings from `place` on.
static inline void sample(const xna_common *common, const fr_texture *texture, fr_pixel_batch *batch, int place,
                          fr_lanes rgba[4]) {
    fr_texture_sample(texture, common->sampler, batch->count, batch->varyings[place], batch->ddx[place],
                      batch->ddy[place], rgba[0]);
}

#endif

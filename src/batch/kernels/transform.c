// Points and directions through a matrix, one in each lane.
#include "batch/kernels.h"
#include "batch/records.h"

#include <float.h>

// Each kernel works from its own copy of the matrix, which no store can alias, so that it stays in registers.

FR_INLINE vfloat linear_part(const float m[16], const vfloat v[3], int axis) {
    return vf_fma(v[2], vf_splat(m[8 + axis]), vf_fma(v[1], vf_splat(m[4 + axis]), v[0] * m[axis]));
}

FR_INLINE vfloat clip_coordinate(const float m[16], const vfloat point[3], int axis) {
    vfloat sum = vf_splat(m[12 + axis]);
    FR_UNROLL
    for (int k = 0; k < 3; k++) {
        sum = vf_fma(point[k], vf_splat(m[4 * k + axis]), sum);
    }
    return sum;
}

FR_INLINE void point_group(const float m[16], const fr_vec3 *points, fr_group group, fr_vec3 *results) {
    vfloat point[3];
    fr_load_group(points, 3, group, point);
    const vfloat result[3] = {clip_coordinate(m, point, 0), clip_coordinate(m, point, 1), clip_coordinate(m, point, 2)};
    fr_store_group(results, 3, group, result);
}

FR_INLINE void direction_group(const float m[16], const fr_vec3 *directions, fr_group group, fr_vec3 *results) {
    vfloat direction[3];
    fr_load_group(directions, 3, group, direction);
    const vfloat result[3] = {linear_part(m, direction, 0), linear_part(m, direction, 1), linear_part(m, direction, 2)};
    fr_store_group(results, 3, group, result);
}

FR_INLINE void clip_group(const float m[16], const fr_vec3 *points, fr_group group, fr_vec4 *results) {
    vfloat point[3];
    vfloat clip[4];
    fr_load_group(points, 3, group, point);
    FR_UNROLL
    for (int axis = 0; axis < 4; axis++) {
        clip[axis] = clip_coordinate(m, point, axis);
    }
    fr_store_group(results, 4, group, clip);
}

// The matrix includes the viewport's scale. Returns which points have a place.
FR_INLINE vmask window_group(const float m[16], const float offset[3], const fr_vec3 *points, fr_group group,
                             fr_vec3 *results) {
    vfloat point[3];
    vfloat window[3];
    fr_load_group(points, 3, group, point);
    const vfloat w = clip_coordinate(m, point, 3);
    const vfloat inverse_w = 1 / w;
    FR_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        window[axis] = vf_fma(clip_coordinate(m, point, axis), inverse_w, vf_splat(offset[axis]));
    }
    const vmask ahead = vm_and_less_equal(vf_less_equal(vf_splat(FLT_MIN), w), w, vf_splat(FLT_MAX));
    const vmask placed = vm_and_less_equal(ahead, vf_abs(window[0] + window[1] + window[2]), vf_splat(FLT_MAX));
    FR_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        window[axis] = vf_select(placed, window[axis], vf_splat(0));
    }
    fr_store_group(results, 3, group, window);
    return placed;
}

static void transform_points(const fr_mat4 *matrix, const fr_vec3 *points, size_t count, fr_vec3 *results) {
    const fr_mat4 own = *matrix;
    FR_FOR_EACH_GROUP(group, count, point_group(own.m, points, group, results));
}

static void transform_directions(const fr_mat4 *matrix, const fr_vec3 *directions, size_t count, fr_vec3 *results) {
    const fr_mat4 own = *matrix;
    FR_FOR_EACH_GROUP(group, count, direction_group(own.m, directions, group, results));
}

static void transform_to_clip(const fr_mat4 *to_clip, const fr_vec3 *points, size_t count, fr_vec4 *clip) {
    const fr_mat4 own = *to_clip;
    FR_FOR_EACH_GROUP(group, count, clip_group(own.m, points, group, clip));
}

static size_t transform_to_window(const fr_mat4 *to_clip, fr_window_map map, const fr_vec3 *points, size_t count,
                                  fr_vec3 *window, bool *placed) {
    fr_mat4 own = *to_clip;
    FR_UNROLL
    for (int i = 0; i < 16; i++) {
        own.m[i] *= i % 4 < 3 ? map.scale[i % 4] : 1;
    }
    size_t placed_count = 0;
    FR_FOR_EACH_GROUP(group, count,
                      placed_count +=
                      fr_store_truths(placed, group, window_group(own.m, map.offset, points, group, window)));
    return placed_count;
}

const fr_transform_kernels FR_PER_ISA(fr_transform_kernels) = {
    .points = transform_points,
    .directions = transform_directions,
    .to_clip = transform_to_clip,
    .to_window = transform_to_window,
};

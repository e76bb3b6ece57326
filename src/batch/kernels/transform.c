// Points and directions through a matrix.
#include "batch/kernels.h"
#include "batch/records.h"

#include <float.h>

// ---- Three floats to three ------------------------------------------------------------------------------------------

// A lane is one coordinate, and stays where the array has it, which takes half the shuffles of a point in each lane. A
// group fills three vectors, and these are what each lane of one of them needs from the matrix.
typedef struct lane_weights {
    vfloat translation;
    vfloat of_turned[3]; // of the lane's own coordinate, the next round, and the one after
} lane_weights;

FR_INLINE lane_weights weights_of_vector(const float m[16], bool translate, int vector) {
    static const int32_t axes[] = {0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1};
    const int32_t *own_axes = axes + vector * FR_LANES % 3;
    lane_weights weights = {.translation = translate ? vf_lookup16(m, 12 + vi_load(own_axes)) : vf_splat(0)};
    FR_UNROLL
    for (int turn = 0; turn < 3; turn++) {
        weights.of_turned[turn] = vf_lookup16(m, 4 * vi_load(own_axes + turn) + vi_load(own_axes));
    }
    return weights;
}

FR_INLINE void affine_group(const lane_weights weights[3], const fr_vec3 *points, fr_group group, fr_vec3 *results) {
    fr_padding padding;
    vfloat turned[3][3];
    vfloat sums[3];
    vf_load3_turned(fr_group_floats(points, 3, group, &padding), turned);
    FR_UNROLL
    for (int vector = 0; vector < 3; vector++) {
        sums[vector] = weights[vector].translation;
        FR_UNROLL
        for (int turn = 0; turn < 3; turn++) {
            sums[vector] = vf_fma(turned[vector][turn], weights[vector].of_turned[turn], sums[vector]);
        }
    }
    fr_store_packed(results, 3, group, sums);
}

static void transform_affine(const fr_mat4 *matrix, bool translate, const fr_vec3 *points, size_t count,
                             fr_vec3 *results) {
    const float *m = matrix->m;
    const lane_weights weights[3] = {weights_of_vector(m, translate, 0), weights_of_vector(m, translate, 1),
                                     weights_of_vector(m, translate, 2)};
    FR_FOR_EACH_GROUP(group, count, affine_group(weights, points, group, results));
}

// ---- With w: a point in each lane -----------------------------------------------------------------------------------

// Each kernel works from its own copy of the matrix, which no store can alias, so that it stays in registers.

FR_INLINE vfloat clip_coordinate(const float m[16], const vfloat point[3], int axis) {
    vfloat sum = vf_splat(m[12 + axis]);
    FR_UNROLL
    for (int k = 0; k < 3; k++) {
        sum = vf_fma(point[k], vf_splat(m[4 * k + axis]), sum);
    }
    return sum;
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

FR_INLINE vmask is_finite(vfloat v) {
    return vf_less_equal(vf_abs(v), vf_splat(FLT_MAX));
}

// The matrix includes the viewport's scale. Returns which points have a place.
FR_INLINE vmask window_group(const float m[16], const float offset[3], const fr_vec3 *points, fr_group group,
                             fr_vec3 *results) {
    vfloat point[3];
    vfloat window[3];
    fr_load_group(points, 3, group, point);
    const vfloat w = clip_coordinate(m, point, 3);
    const vfloat inverse_w = 1 / w;
    vmask placed = vm_and_less_equal(vf_less_equal(vf_splat(FLT_MIN), w), w, vf_splat(FLT_MAX));
    FR_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        window[axis] =
            vf_select(placed, vf_fma(clip_coordinate(m, point, axis), inverse_w, vf_splat(offset[axis])), vf_splat(0));
    }
    // Overflow is rare, so a branch keeps the stores from waiting for its test.
    if (__builtin_expect(vm_to_bits(is_finite(window[0] + window[1] + window[2])) != fr_first_lanes(FR_LANES), 0)) {
        placed = vm_and(vm_and(placed, is_finite(window[0])), vm_and(is_finite(window[1]), is_finite(window[2])));
        FR_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            window[axis] = vf_select(placed, window[axis], vf_splat(0));
        }
    }
    fr_store_group(results, 3, group, window);
    return placed;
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
    .affine = transform_affine,
    .to_clip = transform_to_clip,
    .to_window = transform_to_window,
};

// Products of matrices. A lane is one entry, so a vector holds the images of one, two or all four axes.
#include "batch/kernels.h"
#include "batch/records.h"

FR_INLINE void load_axes(const fr_mat4 *matrix, vfloat axes[4]) {
    FR_UNROLL
    for (int axis = 0; axis < 4; axis++) {
        axes[axis] = vf_repeat4(matrix->m + 4 * axis);
    }
}

// Sends the image of each axis under `first` on through `second`.
FR_INLINE void multiply(const fr_mat4 *first, const vfloat second[4], fr_mat4 *result) {
    FR_UNROLL
    for (int entry = 0; entry < 16; entry += FR_LANES) {
        vfloat image[4];
        vf_spread4(vf_load(first->m + entry), image);
        vf_store(result->m + entry, vf_fma(image[3], second[3], vf_dot3(image, second)));
    }
}

static void multiply_by_one(const fr_mat4 *firsts, const fr_mat4 *second, size_t count, fr_mat4 *results) {
    vfloat axes[4];
    load_axes(second, axes);
    for (size_t i = 0; i < count; i++) {
        multiply(&firsts[i], axes, &results[i]);
    }
}

static void multiply_pairs(const fr_mat4 *firsts, const fr_mat4 *seconds, size_t count, fr_mat4 *results) {
    for (size_t i = 0; i < count; i++) {
        vfloat axes[4];
        load_axes(&seconds[i], axes);
        multiply(&firsts[i], axes, &results[i]);
    }
}

const fr_multiply_kernels FR_PER_ISA(fr_multiply_kernels) = {.by_one = multiply_by_one, .pairs = multiply_pairs};

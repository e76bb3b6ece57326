// From a matrix back to a translation, a rotation and a scale.
#include "base/error.h"
#include "frusta/math/transform.h"
#include "math/double.h"

// How far from square two axes may be, as a cosine, and still count as square.
#define SHEAR_TOLERANCE 1e-5
// Below this sine two axes of floats are too near parallel to span a plane.
#define PARALLEL_SINE 1e-6

static fr_quat from_axes(const fr_dvec3 axes[3]) {
    const fr_vec3 x = fr_vec3_from(axes[0]);
    const fr_vec3 y = fr_vec3_from(axes[1]);
    const fr_vec3 z = fr_vec3_from(axes[2]);
    return fr_quat_from_mat3((fr_mat3){{x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z}});
}

// Each axis is of unit length or zero. The first pair that spans a plane settles the rotation.
static fr_quat rotation_of(const fr_dvec3 axes[3]) {
    for (int i = 0; i < 3; i++) {
        const fr_dvec3 normal = fr_dvec3_cross(axes[i], axes[(i + 1) % 3]);
        const double sine = fr_dvec3_length(normal);
        if (sine > PARALLEL_SINE) {
            fr_dvec3 square[3];
            square[i] = axes[i];
            square[(i + 2) % 3] = fr_dvec3_scale(normal, 1 / sine);
            square[(i + 1) % 3] = fr_dvec3_cross(square[(i + 2) % 3], axes[i]);
            return from_axes(square);
        }
    }
    static const fr_vec3 unturned[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < 3; i++) {
        if (!fr_dvec3_is_zero(axes[i])) {
            return fr_quat_between(unturned[i], fr_vec3_from(axes[i]));
        }
    }
    return fr_quat_identity();
}

static bool is_square(const fr_dvec3 axes[3]) {
    return fabs(fr_dvec3_dot(axes[0], axes[1])) <= SHEAR_TOLERANCE &&
           fabs(fr_dvec3_dot(axes[1], axes[2])) <= SHEAR_TOLERANCE &&
           fabs(fr_dvec3_dot(axes[2], axes[0])) <= SHEAR_TOLERANCE;
}

// An inverse worked out in floats may miss 1 by a rounding or two.
static bool is_affine(const float m[16]) {
    return m[3] == 0 && m[7] == 0 && m[11] == 0 && fabsf(m[15] - 1) <= 1e-6F;
}

static bool is_finite(const float m[16]) {
    int faults = 0;
    for (int i = 0; i < 16; i++) {
        faults |= !isfinite(m[i]);
    }
    return !faults;
}

fr_decomposition fr_detail_mat4_decompose(fr_mat4 matrix, fr_error *error) {
#if defined(FR_DETAIL_VECTORS)
    fr_decomposition parts = {.translation = fr_mat4_origin(matrix), .complete = true};
    if (fr_detail_decompose_usual(fr_detail_axes(matrix), &parts.rotation, &parts.scale)) {
        return parts;
    }
#endif
    const float *m = matrix.m;
    fr_dvec3 axes[3];
    double lengths[3];
    for (int i = 0; i < 3; i++) {
        const fr_dvec3 axis = {m[4 * i], m[4 * i + 1], m[4 * i + 2]};
        lengths[i] = fr_dvec3_length(axis);
        axes[i] = lengths[i] > 0 ? fr_dvec3_scale(axis, 1 / lengths[i]) : axis;
    }
    fr_vec3 scale = {(float)lengths[0], (float)lengths[1], (float)lengths[2]};
    if (!is_finite(m) || !fr_dvec3_is_finite(fr_dvec3_from(scale))) {
        fr_error_set(error, FR_ERROR_ARGUMENT, "matrix, or the length of one of its axes, is not finite");
        return (fr_decomposition){.rotation = fr_quat_identity(), .scale = {1, 1, 1}};
    }
    if (fr_dvec3_dot(fr_dvec3_cross(axes[0], axes[1]), axes[2]) < -FR_PARALLEL_SINE) {
        axes[0] = fr_dvec3_scale(axes[0], -1);
        scale.x = -scale.x;
    }
    return (fr_decomposition){
        .translation = {m[12], m[13], m[14]},
        .rotation = rotation_of(axes),
        .scale = scale,
        .complete = is_square(axes) && is_affine(m),
    };
}

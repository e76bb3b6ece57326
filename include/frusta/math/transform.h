// Matrices that place a model in the world. Angles turn as in quaternion.h.
#ifndef FRUSTA_MATH_TRANSFORM_H
#define FRUSTA_MATH_TRANSFORM_H

#include "frusta/math/convention.h"
#include "frusta/math/detail_decompose.h"
#include "frusta/math/matrix.h"
#include "frusta/math/quaternion.h"
#include "frusta/math/shapes.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- Single steps ---------------------------------------------------------------------------------------------------

static inline fr_mat4 fr_mat4_translation(fr_vec3 offset) {
    const fr_mat4 translation = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, offset.x, offset.y, offset.z, 1}};
    return translation;
}

static inline fr_mat4 fr_mat4_scaling(fr_vec3 factors) {
    const fr_mat4 scaling = {{factors.x, 0, 0, 0, 0, factors.y, 0, 0, 0, 0, factors.z, 0, 0, 0, 0, 1}};
    return scaling;
}

FR_API FR_DETAIL_RARE fr_mat4 fr_detail_mat4_rotation(fr_vec3 axis, float angle);

// The axis may have any length. A zero one gives the identity.
FR_DETAIL_INLINE fr_mat4 fr_mat4_rotation(fr_vec3 axis, float angle) {
    const float squared_length = fr_vec3_dot(axis, axis);
    if (!fr_detail_is_moderate(squared_length) || !(fabsf(angle) < FR_DETAIL_SMALL_ANGLE)) {
        return fr_mat4_from_mat3(fr_mat3_from_mat4(fr_detail_mat4_rotation(axis, angle)));
    }
    // Rodrigues' formula, with the axis's length folded into the coefficients.
    const fr_detail_phasor turn = fr_detail_phasor_of(angle);
    const float c = turn.cosine;
    const fr_vec3 s = fr_vec3_scale(axis, turn.sine / sqrtf(squared_length));
    const fr_vec3 along = fr_vec3_scale(axis, (1 - c) / squared_length);
    const fr_mat4 rotation = {{
        along.x * axis.x + c, along.y * axis.x + s.z, along.z * axis.x - s.y, 0, //
        along.x * axis.y - s.z, along.y * axis.y + c, along.z * axis.y + s.x, 0, //
        along.x * axis.z + s.y, along.y * axis.z - s.x, along.z * axis.z + c, 0, //
        0, 0, 0, 1,                                                              //
    }};
    return rotation;
}

FR_API fr_mat4 fr_mat4_rotation_x(float angle);
FR_API fr_mat4 fr_mat4_rotation_y(float angle);
FR_API fr_mat4 fr_mat4_rotation_z(float angle);

// The plane's normal may have any length. A zero one gives the identity.
FR_API fr_mat4 fr_mat4_reflection(fr_plane mirror);

// ---- Translation, rotation and scale --------------------------------------------------------------------------------

// Scales, then rotates, then translates.
static inline fr_mat4 fr_mat4_compose(fr_vec3 translation, fr_quat rotation, fr_vec3 scale) {
    const fr_mat3 r = fr_quat_to_mat3(rotation);
    const fr_mat4 composed = {{
        r.m[0] * scale.x, r.m[1] * scale.x, r.m[2] * scale.x, 0, //
        r.m[3] * scale.y, r.m[4] * scale.y, r.m[5] * scale.y, 0, //
        r.m[6] * scale.z, r.m[7] * scale.z, r.m[8] * scale.z, 0, //
        translation.x, translation.y, translation.z, 1,          //
    }};
    return composed;
}

typedef struct fr_decomposition {
    fr_vec3 translation;
    fr_quat rotation; // always of unit length
    fr_vec3 scale;    // the lengths of the matrix's axes
    bool complete;    // composing these gives the matrix back: it had no shear (above 1e-5) and no projection
} fr_decomposition;

FR_API fr_decomposition fr_detail_mat4_decompose(fr_mat4 matrix, fr_error *error);

// Takes any finite matrix. Another fills in `error` and gives the parts of the identity, marked incomplete.
// The result has the same bits under any flags.
// - A mirror has a negative scale.x, whichever axis was flipped.
// - With one zero scale the other two axes settle the rotation. With two it is the least that aims the remaining axis,
//   and with three it is the identity.
// - Of a shear, the rotation keeps the direction of X and the plane of X and Y.
FR_DETAIL_INLINE fr_decomposition fr_mat4_decompose(fr_mat4 matrix, fr_error *error) {
#if defined(FR_DETAIL_STEADY)
    const fr_detail_float4x4 axes = fr_detail_axes(matrix);
    fr_quat rotation;
    fr_vec3 scale;
    if (fr_detail_decompose_usual(axes, &rotation, &scale)) {
        const fr_decomposition parts = {{axes.w[0], axes.w[1], axes.w[2]}, rotation, scale, true};
        return parts;
    }
    return fr_detail_mat4_decompose(fr_detail_matrix(axes), error);
#else
    return fr_detail_mat4_decompose(matrix, error);
#endif
}

// ---- Facing a direction ---------------------------------------------------------------------------------------------

// These take a model's own axes to be those of the convention's view space: X is its right, and its forward and up are
// the camera's. Directions may have any length. An invalid convention, or an argument that is not finite, fills in
// `error` and gives the zero matrix.

// Model to world: the inverse of fr_look_at from `position` along `forward`, and so a mirror where that is one (the
// textbook preset). It has the same answers for a zero `up`, a zero `forward`, and a `forward` along `up`.
FR_API fr_mat4 fr_mat4_world(fr_convention convention, fr_vec3 position, fr_vec3 forward, fr_vec3 up, fr_error *error);

// Turns a model's XY plane square to the eye, with X on the viewer's right: fr_mat4_world with forward leading away
// from the eye. XNA's billboards point forward at the eye instead, which is half a turn about Y from these.
FR_API fr_mat4 fr_mat4_billboard(fr_convention convention, fr_vec3 position, fr_vec3 eye, fr_vec3 up, fr_error *error);
// The same, but turning only about `axis` (+Y if zero), which stays the model's up. An eye on the axis gives what a
// zero `forward` gives fr_mat4_world.
FR_API fr_mat4 fr_mat4_axial_billboard(fr_convention convention, fr_vec3 position, fr_vec3 eye, fr_vec3 axis,
                                       fr_error *error);

#ifdef __cplusplus
}
#endif

#endif

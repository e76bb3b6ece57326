// Rotations as quaternions. A positive angle about Z turns X toward Y, about X turns Y toward Z, and about Y turns Z
// toward X, under every convention: counter-clockwise in a right-handed world, clockwise in a left-handed one.
//
// A rotation is a quaternion of unit length, and q and -q are the same one. Finite arguments give no NaN, unless
// they are so large that a float overflows on the way.
#ifndef FRUSTA_MATH_QUATERNION_H
#define FRUSTA_MATH_QUATERNION_H

#include "frusta/math/types.h"

#include <math.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Algebra --------------------------------------------------------------------------------------------------------

static inline fr_quat fr_quat_identity(void) {
    const fr_quat identity = {0, 0, 0, 1};
    return identity;
}

static inline float fr_quat_dot(fr_quat a, fr_quat b) {
    return (a.x * b.x + a.z * b.z) + (a.y * b.y + a.w * b.w);
}

// Hamilton's product, in which i j = k. As a rotation it does `b` first.
static inline fr_quat fr_quat_multiply(fr_quat a, fr_quat b) {
    const fr_quat product = {
        (a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y),
        (a.w * b.y - a.x * b.z) + (a.y * b.w + a.z * b.x),
        (a.w * b.z + a.x * b.y) - (a.y * b.x - a.z * b.w),
        (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z),
    };
    return product;
}

// The rotation that does `first`, then `second`, as with fr_mat4_then. XNA calls it Concatenate.
static inline fr_quat fr_quat_then(fr_quat first, fr_quat second) {
    return fr_quat_multiply(second, first);
}

// The opposite rotation.
static inline fr_quat fr_quat_conjugate(fr_quat q) {
    const fr_quat conjugate = {-q.x, -q.y, -q.z, q.w};
    return conjugate;
}

// For any length; at unit length it is the conjugate. Zero gives the identity.
FR_API fr_quat fr_quat_inverse(fr_quat q);

// For any length, however small or large. Zero gives the identity.
static inline fr_quat fr_quat_normalize(fr_quat q) {
    float squared_length = fr_quat_dot(q, q);
    if (!(squared_length > 1e-30F && squared_length < 1e30F)) {
        // The squares may have left the range of a float.
        const float largest = fmaxf(fmaxf(fabsf(q.x), fabsf(q.y)), fmaxf(fabsf(q.z), fabsf(q.w)));
        if (largest == 0) {
            return fr_quat_identity();
        }
        const fr_quat scaled = {q.x / largest, q.y / largest, q.z / largest, q.w / largest};
        q = scaled;
        squared_length = fr_quat_dot(q, q);
    }
    const float length = sqrtf(squared_length);
    const fr_quat unit = {q.x / length, q.y / length, q.z / length, q.w / length};
    return unit;
}

// q v q*, by two cross products.
static inline fr_vec3 fr_quat_rotate(fr_quat q, fr_vec3 v) {
    const fr_vec3 t = {2 * (q.y * v.z - q.z * v.y), 2 * (q.z * v.x - q.x * v.z), 2 * (q.x * v.y - q.y * v.x)};
    const fr_vec3 rotated = {
        (v.x + q.w * t.x) + (q.y * t.z - q.z * t.y),
        (v.y + q.w * t.y) + (q.z * t.x - q.x * t.z),
        (v.z + q.w * t.z) + (q.x * t.y - q.y * t.x),
    };
    return rotated;
}

// ---- Axes and directions --------------------------------------------------------------------------------------------

typedef struct fr_axis_angle {
    fr_vec3 axis;
    float angle;
} fr_axis_angle;

// The axis may have any length. A zero one gives the identity.
FR_API fr_quat fr_quat_from_axis_angle(fr_vec3 axis, float angle);
// A unit axis and an angle in 0..pi, for `q` of any length. The identity, and zero, give no turn about +X.
FR_API fr_axis_angle fr_quat_to_axis_angle(fr_quat q);

// The least rotation that turns one direction to another. They may have any length, and a zero one gives the identity.
// Exact opposites give a half turn about `from` crossed with the first of X, Y and Z on which `from` is shortest.
FR_API fr_quat fr_quat_between(fr_vec3 from, fr_vec3 to);

// ---- Euler angles ---------------------------------------------------------------------------------------------------

// Three turns, named in the order in which they happen. Extrinsic ones are about the world's fixed axes, intrinsic ones
// about the body's own, which move with it. So extrinsic XYZ is intrinsic ZYX with its angles listed backward.
typedef enum fr_euler_order {
    FR_EULER_EXTRINSIC_XYZ = 1,
    FR_EULER_EXTRINSIC_XZY,
    FR_EULER_EXTRINSIC_YXZ,
    FR_EULER_EXTRINSIC_YZX,
    FR_EULER_EXTRINSIC_ZXY,
    FR_EULER_EXTRINSIC_ZYX,
    FR_EULER_EXTRINSIC_XYX,
    FR_EULER_EXTRINSIC_XZX,
    FR_EULER_EXTRINSIC_YXY,
    FR_EULER_EXTRINSIC_YZY,
    FR_EULER_EXTRINSIC_ZXZ,
    FR_EULER_EXTRINSIC_ZYZ,
    FR_EULER_INTRINSIC_XYZ,
    FR_EULER_INTRINSIC_XZY,
    FR_EULER_INTRINSIC_YXZ,
    FR_EULER_INTRINSIC_YZX,
    FR_EULER_INTRINSIC_ZXY,
    FR_EULER_INTRINSIC_ZYX,
    FR_EULER_INTRINSIC_XYX,
    FR_EULER_INTRINSIC_XZX,
    FR_EULER_INTRINSIC_YXY,
    FR_EULER_INTRINSIC_YZY,
    FR_EULER_INTRINSIC_ZXZ,
    FR_EULER_INTRINSIC_ZYZ,
} fr_euler_order;

// In the order of the letters in an fr_euler_order.
typedef struct fr_euler_angles {
    float first, second, third;
} fr_euler_angles;

// An unknown order fills in `error` and gives the identity.
FR_API fr_quat fr_quat_from_euler(fr_euler_order order, fr_euler_angles angles, fr_error *error);
// For `q` of any length. The first and third angles are in -pi..pi. The second is in -pi/2..pi/2, or in 0..pi if the
// order repeats an axis. At either end of that range (gimbal lock) the other two turn about one line: the first then
// takes the whole turn and the third is 0. Zero gives zeros, and so does an unknown order, which fills in `error`.
FR_API fr_euler_angles fr_quat_to_euler(fr_euler_order order, fr_quat q, fr_error *error);

// XNA's: roll about Z, then pitch about X, then yaw about Y. It is FR_EULER_INTRINSIC_YXZ, which also converts it back.
FR_API fr_quat fr_quat_from_yaw_pitch_roll(float yaw, float pitch, float roll);

// ---- Matrices -------------------------------------------------------------------------------------------------------

static inline fr_mat3 fr_quat_to_mat3(fr_quat q) {
    const float x2 = q.x + q.x;
    const float y2 = q.y + q.y;
    const float z2 = q.z + q.z;
    const fr_mat3 rotation = {{
        1 - (q.y * y2 + q.z * z2), q.x * y2 + q.w * z2, q.x * z2 - q.w * y2, //
        q.x * y2 - q.w * z2, 1 - (q.x * x2 + q.z * z2), q.y * z2 + q.w * x2, //
        q.x * z2 + q.w * y2, q.y * z2 - q.w * x2, 1 - (q.x * x2 + q.y * y2), //
    }};
    return rotation;
}

static inline fr_mat4 fr_quat_to_mat4(fr_quat q) {
    const fr_mat3 r = fr_quat_to_mat3(q);
    const fr_mat4 rotation = {
        {r.m[0], r.m[1], r.m[2], 0, r.m[3], r.m[4], r.m[5], 0, r.m[6], r.m[7], r.m[8], 0, 0, 0, 0, 1}};
    return rotation;
}

// The matrix must be a rotation: fr_mat4_decompose takes any other. As accurate at a half turn as anywhere, because it
// solves for a component of at least 1/2. That one comes out positive, so w may not.
static inline fr_quat fr_quat_from_mat3(fr_mat3 rotation) {
    const float *m = rotation.m;
    fr_quat q; // times four times the component solved for
    float pivot;
    if (m[8] < 0 && m[0] > m[4]) {
        q.x = pivot = (1 - m[8]) + (m[0] - m[4]);
        q.y = m[1] + m[3];
        q.z = m[6] + m[2];
        q.w = m[5] - m[7];
    } else if (m[8] < 0) {
        q.x = m[1] + m[3];
        q.y = pivot = (1 - m[8]) - (m[0] - m[4]);
        q.z = m[5] + m[7];
        q.w = m[6] - m[2];
    } else if (m[0] + m[4] < 0) {
        q.x = m[6] + m[2];
        q.y = m[5] + m[7];
        q.z = pivot = (1 + m[8]) - (m[0] + m[4]);
        q.w = m[1] - m[3];
    } else {
        q.x = m[5] - m[7];
        q.y = m[6] - m[2];
        q.z = m[1] - m[3];
        q.w = pivot = (1 + m[8]) + (m[0] + m[4]);
    }
    const float factor = 0.5F / sqrtf(pivot);
    const fr_quat unit = {q.x * factor, q.y * factor, q.z * factor, q.w * factor};
    return unit;
}

// The same, of the upper left.
static inline fr_quat fr_quat_from_mat4(fr_mat4 rotation) {
    const float *m = rotation.m;
    const fr_mat3 upper_left = {{m[0], m[1], m[2], m[4], m[5], m[6], m[8], m[9], m[10]}};
    return fr_quat_from_mat3(upper_left);
}

// ---- Interpolation --------------------------------------------------------------------------------------------------

// Both go the shorter way round, so at t = 1 they may give -to, and between q and -q they stay at q. Neither clamps t.

// Mixes the components and normalizes. It follows slerp's path, but is faster in the middle than at the ends.
static inline fr_quat fr_quat_lerp(fr_quat from, fr_quat to, float t) {
    const float sign = fr_quat_dot(from, to) < 0 ? -1.0F : 1.0F;
    const fr_quat mixed = {
        from.x + t * (sign * to.x - from.x),
        from.y + t * (sign * to.y - from.y),
        from.z + t * (sign * to.z - from.z),
        from.w + t * (sign * to.w - from.w),
    };
    return fr_quat_normalize(mixed);
}

// Turns at a constant speed, however near to each other the two are.
FR_API fr_quat fr_quat_slerp(fr_quat from, fr_quat to, float t);

#ifdef __cplusplus
}
#endif

#endif

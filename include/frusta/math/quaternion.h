// Rotations as quaternions. A positive angle about Z turns X toward Y, about X turns Y toward Z, and about Y turns Z
// toward X, under every convention: counter-clockwise in a right-handed world, clockwise in a left-handed one.
//
// A rotation is a quaternion of unit length, and q and -q are the same one. Finite arguments give no NaN, unless
// they are so large that a float overflows on the way.
#ifndef FRUSTA_MATH_QUATERNION_H
#define FRUSTA_MATH_QUATERNION_H

#include "frusta/math/vector.h"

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
static inline fr_quat fr_quat_inverse(fr_quat q) {
    const float squared_length = fr_quat_dot(q, q);
    if (fr_detail_is_moderate(squared_length)) {
        const fr_quat inverse = {q.x / -squared_length, q.y / -squared_length, q.z / -squared_length,
                                 q.w / squared_length};
        return inverse;
    }
    const double length = fr_detail_length(q.x, q.y, q.z, q.w);
    if (length == 0) {
        return fr_quat_identity();
    }
    const double factor = 1 / (length * length);
    const fr_quat inverse = {(float)(q.x * -factor), (float)(q.y * -factor), (float)(q.z * -factor),
                             (float)(q.w * factor)};
    return inverse;
}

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
    const fr_vec3 axis = fr_vec3_make(q.x, q.y, q.z);
    const fr_vec3 once = fr_vec3_cross(axis, v);
    const fr_vec3 twice = fr_vec3_cross(axis, once);
    return fr_vec3_add(v, fr_vec3_scale(fr_vec3_add(fr_vec3_scale(once, q.w), twice), 2));
}

// ---- Axes and directions --------------------------------------------------------------------------------------------

typedef struct fr_axis_angle {
    fr_vec3 axis;
    float angle;
} fr_axis_angle;

FR_API FR_DETAIL_RARE fr_quat fr_detail_quat_from_axis_angle(fr_vec3 axis, float angle);

// The axis may have any length. A zero one gives the identity.
static inline fr_quat fr_quat_from_axis_angle(fr_vec3 axis, float angle) {
    const float squared_length = fr_vec3_dot(axis, axis);
    if (!fr_detail_is_moderate(squared_length) || !(fabsf(angle) < FR_DETAIL_SMALL_ANGLE)) {
        return fr_detail_quat_from_axis_angle(axis, angle);
    }
    const fr_detail_phasor half =
        fabsf(angle) <= 3.14159274F ? fr_detail_phasor_of_acute(angle / 2) : fr_detail_phasor_of(angle / 2);
    const float factor = half.sine / sqrtf(squared_length);
    const fr_quat rotation = {axis.x * factor, axis.y * factor, axis.z * factor, half.cosine};
    return rotation;
}

// A unit axis and an angle in 0..pi, for `q` of any length. The identity, and zero, give no turn about +X.
FR_API fr_axis_angle fr_quat_to_axis_angle(fr_quat q);

FR_API FR_DETAIL_RARE fr_quat fr_detail_quat_between(fr_vec3 from, fr_vec3 to);

// The least rotation that turns one direction to another. They may have any length, and a zero one gives the identity.
// Exact opposites give a half turn about `from` crossed with the first of X, Y and Z on which `from` is shortest.
static inline fr_quat fr_quat_between(fr_vec3 from, fr_vec3 to) {
    const float from_squared = fr_vec3_dot(from, from);
    const float to_squared = fr_vec3_dot(to, to);
    const float lengths = sqrtf(from_squared * to_squared);
    // Adding the identity halves the angle. Near a half turn that sum cancels.
    const float w = lengths + fr_vec3_dot(from, to);
    if (!(w > 0.125F * lengths && from_squared > 1e-15F && to_squared > 1e-15F && lengths < 1e15F)) {
        return fr_detail_quat_between(from, to);
    }
    const fr_vec3 axis = fr_vec3_cross(from, to);
    const float length = sqrtf(fr_vec3_dot(axis, axis) + w * w);
    const fr_quat rotation = {axis.x / length, axis.y / length, axis.z / length, w / length};
    return rotation;
}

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

FR_DETAIL_IN_ORDER_BEGIN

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

FR_DETAIL_IN_ORDER_END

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
#if defined(FR_DETAIL_VECTORS)
    const fr_detail_float4 a = fr_detail_load(&from);
    const fr_detail_float4 b = fr_detail_load(&to);
    const fr_detail_float4 mix = a + t * ((fr_detail_dot(a, b)[0] < 0 ? -b : b) - a);
    const float squared_length = fr_detail_dot(mix, mix)[0];
    if (fr_detail_is_moderate(squared_length)) {
        const fr_detail_float4 unit = mix / sqrtf(squared_length);
        const fr_quat result = {unit[0], unit[1], unit[2], unit[3]};
        return result;
    }
    const fr_quat mixed = {mix[0], mix[1], mix[2], mix[3]};
#else
    const float sign = fr_quat_dot(from, to) < 0 ? -1.0F : 1.0F;
    const fr_quat mixed = {
        from.x + t * (sign * to.x - from.x),
        from.y + t * (sign * to.y - from.y),
        from.z + t * (sign * to.z - from.z),
        from.w + t * (sign * to.w - from.w),
    };
#endif
    return fr_quat_normalize(mixed);
}

FR_API FR_DETAIL_RARE fr_quat fr_detail_quat_slerp(fr_quat from, fr_quat to, float t);

// sin(s a) / (s sin a), where y = (1 - cos a) / 2, for s in 0..2 and a in 0..pi/4. It is Gauss's hypergeometric series
// F(1 - s, 1 + s; 3/2; y), as in Eberly, "A Fast and Accurate Algorithm for Computing SLERP", 2011.
static inline float fr_detail_sine_ratio(float s, float y) {
    const float u = s * s * y;
    // The ratio of term i to the one before is (i^2 - s^2) y / (i (i + 1/2)).
    const float r1 = (y - u) * (1 / 1.5F);
    const float r2 = (4 * y - u) * (1 / 5.0F);
    const float r3 = (9 * y - u) * (1 / 10.5F);
    const float r4 = (16 * y - u) * (1 / 18.0F);
    const float r5 = (25 * y - u) * (1 / 27.5F);
    const float r6 = (36 * y - u) * (1 / 39.0F);
    const float r7 = (49 * y - u) * (1.135F / 52.5F); // enlarged to stand for all the terms after it
    return 1 + r1 * (1 + r2 * (1 + r3 * (1 + r4 * (1 + r5 * (1 + r6 * (1 + r7))))));
}

// Turns at a constant speed, however near to each other the two are.
static inline fr_quat fr_quat_slerp(fr_quat from, fr_quat to, float t) {
    const float dot = fr_quat_dot(from, to);
    if (!(t >= 0 && t <= 1 && fabsf(dot) < 1 && dot != 0)) {
        return fr_detail_quat_slerp(from, to, t);
    }
    // Shoemake's weights, sin(t a) / sin a, by way of half the angle.
    const float half_cosine = sqrtf(0.5F + 0.5F * fabsf(dot));
    const float y = 0.5F - 0.5F * half_cosine;
    const float a = (1 - t) / half_cosine * fr_detail_sine_ratio(2 - 2 * t, y);
    const float b = copysignf(t, dot) / half_cosine * fr_detail_sine_ratio(2 * t, y);
    const fr_quat mixed = {from.x * a + to.x * b, from.y * a + to.y * b, from.z * a + to.z * b, from.w * a + to.w * b};
    return mixed;
}

#ifdef __cplusplus
}
#endif

#endif

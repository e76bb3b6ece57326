// Vectors of two, three and four floats.
//
// - `mul`, `min` and `max` work on each component. `lerp` gives exactly `a` at 0 and `b` at 1.
// - `length` and `normalize` are right for every finite vector, however long or short, and zero normalizes to zero.
//
// Inline calls, here and in the other headers, round as the caller's flags allow: a compiler that fuses a multiply and
// an add changes the last bits. With -ffp-contract=off they give the same bits everywhere, but for a few that take a
// more precise path if the compiler has no vector types.
#ifndef FRUSTA_MATH_VECTOR_H
#define FRUSTA_MATH_VECTOR_H

#include "frusta/math/convention.h"
#include "frusta/math/detail.h"

#ifdef __cplusplus
extern "C" {
#endif

static inline float fr_radians(float degrees) {
    return (float)(degrees * 0.017453292519943295);
}

static inline float fr_degrees(float radians) {
    return (float)(radians * 57.29577951308232);
}

// ---- Two components -------------------------------------------------------------------------------------------------

static inline fr_vec2 fr_vec2_make(float x, float y) {
    const fr_vec2 result = {x, y};
    return result;
}

static inline fr_vec2 fr_vec2_add(fr_vec2 a, fr_vec2 b) {
    return fr_vec2_make(a.x + b.x, a.y + b.y);
}

static inline fr_vec2 fr_vec2_sub(fr_vec2 a, fr_vec2 b) {
    return fr_vec2_make(a.x - b.x, a.y - b.y);
}

static inline fr_vec2 fr_vec2_mul(fr_vec2 a, fr_vec2 b) {
    return fr_vec2_make(a.x * b.x, a.y * b.y);
}

static inline fr_vec2 fr_vec2_scale(fr_vec2 v, float factor) {
    return fr_vec2_make(v.x * factor, v.y * factor);
}

static inline fr_vec2 fr_vec2_negate(fr_vec2 v) {
    return fr_vec2_make(-v.x, -v.y);
}

static inline fr_vec2 fr_vec2_min(fr_vec2 a, fr_vec2 b) {
    return fr_vec2_make(b.x < a.x ? b.x : a.x, b.y < a.y ? b.y : a.y);
}

static inline fr_vec2 fr_vec2_max(fr_vec2 a, fr_vec2 b) {
    return fr_vec2_make(b.x > a.x ? b.x : a.x, b.y > a.y ? b.y : a.y);
}

static inline fr_vec2 fr_vec2_lerp(fr_vec2 a, fr_vec2 b, float t) {
    return fr_vec2_add(fr_vec2_scale(a, 1 - t), fr_vec2_scale(b, t));
}

static inline float fr_vec2_dot(fr_vec2 a, fr_vec2 b) {
    return a.x * b.x + a.y * b.y;
}

// The z of the cross product: positive if `b` lies on the side of `a` that +Y lies of +X.
static inline float fr_vec2_cross(fr_vec2 a, fr_vec2 b) {
    return a.x * b.y - a.y * b.x;
}

static inline float fr_vec2_length(fr_vec2 v) {
    const float squared = fr_vec2_dot(v, v);
    return fr_detail_is_moderate(squared) ? sqrtf(squared) : (float)fr_detail_length(v.x, v.y, 0, 0);
}

static inline float fr_vec2_distance(fr_vec2 a, fr_vec2 b) {
    return fr_vec2_length(fr_vec2_sub(a, b));
}

static inline fr_vec2 fr_vec2_normalize(fr_vec2 v) {
    const float squared = fr_vec2_dot(v, v);
    if (fr_detail_is_moderate(squared)) {
        return fr_vec2_scale(v, 1 / sqrtf(squared));
    }
    const double factor = fr_detail_inverse_length(v.x, v.y, 0, 0);
    return fr_vec2_make((float)(v.x * factor), (float)(v.y * factor));
}

// ---- Three components -----------------------------------------------------------------------------------------------

static inline fr_vec3 fr_vec3_make(float x, float y, float z) {
    const fr_vec3 result = {x, y, z};
    return result;
}

static inline fr_vec3 fr_vec3_add(fr_vec3 a, fr_vec3 b) {
    return fr_vec3_make(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline fr_vec3 fr_vec3_sub(fr_vec3 a, fr_vec3 b) {
    return fr_vec3_make(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline fr_vec3 fr_vec3_mul(fr_vec3 a, fr_vec3 b) {
    return fr_vec3_make(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline fr_vec3 fr_vec3_scale(fr_vec3 v, float factor) {
    return fr_vec3_make(v.x * factor, v.y * factor, v.z * factor);
}

static inline fr_vec3 fr_vec3_negate(fr_vec3 v) {
    return fr_vec3_make(-v.x, -v.y, -v.z);
}

static inline fr_vec3 fr_vec3_min(fr_vec3 a, fr_vec3 b) {
    return fr_vec3_make(b.x < a.x ? b.x : a.x, b.y < a.y ? b.y : a.y, b.z < a.z ? b.z : a.z);
}

static inline fr_vec3 fr_vec3_max(fr_vec3 a, fr_vec3 b) {
    return fr_vec3_make(b.x > a.x ? b.x : a.x, b.y > a.y ? b.y : a.y, b.z > a.z ? b.z : a.z);
}

static inline fr_vec3 fr_vec3_lerp(fr_vec3 a, fr_vec3 b, float t) {
    return fr_vec3_add(fr_vec3_scale(a, 1 - t), fr_vec3_scale(b, t));
}

static inline float fr_vec3_dot(fr_vec3 a, fr_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// X cross Y is Z, in a world of either hand.
static inline fr_vec3 fr_vec3_cross(fr_vec3 a, fr_vec3 b) {
    return fr_vec3_make(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline float fr_vec3_length(fr_vec3 v) {
    const float squared = fr_vec3_dot(v, v);
    return fr_detail_is_moderate(squared) ? sqrtf(squared) : (float)fr_detail_length(v.x, v.y, v.z, 0);
}

static inline float fr_vec3_distance(fr_vec3 a, fr_vec3 b) {
    return fr_vec3_length(fr_vec3_sub(a, b));
}

static inline fr_vec3 fr_vec3_normalize(fr_vec3 v) {
    const float squared = fr_vec3_dot(v, v);
    if (fr_detail_is_moderate(squared)) {
        return fr_vec3_scale(v, 1 / sqrtf(squared));
    }
    const double factor = fr_detail_inverse_length(v.x, v.y, v.z, 0);
    return fr_vec3_make((float)(v.x * factor), (float)(v.y * factor), (float)(v.z * factor));
}

// ---- Four components ------------------------------------------------------------------------------------------------

static inline fr_vec4 fr_vec4_make(float x, float y, float z, float w) {
    const fr_vec4 result = {x, y, z, w};
    return result;
}

static inline fr_vec4 fr_vec4_add(fr_vec4 a, fr_vec4 b) {
    return fr_vec4_make(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}

static inline fr_vec4 fr_vec4_sub(fr_vec4 a, fr_vec4 b) {
    return fr_vec4_make(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w);
}

static inline fr_vec4 fr_vec4_mul(fr_vec4 a, fr_vec4 b) {
    return fr_vec4_make(a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w);
}

static inline fr_vec4 fr_vec4_scale(fr_vec4 v, float factor) {
    return fr_vec4_make(v.x * factor, v.y * factor, v.z * factor, v.w * factor);
}

static inline fr_vec4 fr_vec4_negate(fr_vec4 v) {
    return fr_vec4_make(-v.x, -v.y, -v.z, -v.w);
}

static inline fr_vec4 fr_vec4_min(fr_vec4 a, fr_vec4 b) {
    return fr_vec4_make(b.x < a.x ? b.x : a.x, b.y < a.y ? b.y : a.y, b.z < a.z ? b.z : a.z, b.w < a.w ? b.w : a.w);
}

static inline fr_vec4 fr_vec4_max(fr_vec4 a, fr_vec4 b) {
    return fr_vec4_make(b.x > a.x ? b.x : a.x, b.y > a.y ? b.y : a.y, b.z > a.z ? b.z : a.z, b.w > a.w ? b.w : a.w);
}

static inline fr_vec4 fr_vec4_lerp(fr_vec4 a, fr_vec4 b, float t) {
    return fr_vec4_add(fr_vec4_scale(a, 1 - t), fr_vec4_scale(b, t));
}

static inline float fr_vec4_dot(fr_vec4 a, fr_vec4 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline float fr_vec4_length(fr_vec4 v) {
    const float squared = fr_vec4_dot(v, v);
    return fr_detail_is_moderate(squared) ? sqrtf(squared) : (float)fr_detail_length(v.x, v.y, v.z, v.w);
}

static inline float fr_vec4_distance(fr_vec4 a, fr_vec4 b) {
    return fr_vec4_length(fr_vec4_sub(a, b));
}

static inline fr_vec4 fr_vec4_normalize(fr_vec4 v) {
    const float squared = fr_vec4_dot(v, v);
    if (fr_detail_is_moderate(squared)) {
        return fr_vec4_scale(v, 1 / sqrtf(squared));
    }
    const double factor = fr_detail_inverse_length(v.x, v.y, v.z, v.w);
    return fr_vec4_make((float)(v.x * factor), (float)(v.y * factor), (float)(v.z * factor), (float)(v.w * factor));
}

// ---- Directions -----------------------------------------------------------------------------------------------------

typedef enum fr_direction {
    FR_DIRECTION_RIGHT = 1,
    FR_DIRECTION_LEFT,
    FR_DIRECTION_UP,
    FR_DIRECTION_DOWN,
    FR_DIRECTION_FORWARD,
    FR_DIRECTION_BACKWARD,
} fr_direction;

// The unit vector that has this name for the convention's unturned camera: under `xna`, forward is -Z. An unknown
// direction gives zero.
static inline fr_vec3 fr_vec3_direction(fr_convention convention, fr_direction direction) {
    const int right = (direction == FR_DIRECTION_RIGHT) - (direction == FR_DIRECTION_LEFT);
    const int up = (direction == FR_DIRECTION_UP) - (direction == FR_DIRECTION_DOWN);
    const int forward = (direction == FR_DIRECTION_FORWARD) - (direction == FR_DIRECTION_BACKWARD);
    return fr_vec3_make((float)right, (float)(convention.view_axes == FR_VIEW_AXES_PLUS_Z_Y_DOWN ? -up : up),
                        (float)(convention.view_axes == FR_VIEW_AXES_MINUS_Z_Y_UP ? -forward : forward));
}

#ifdef __cplusplus
}
#endif

#endif

// What the inline views and projections are made of. Not part of the API.
#ifndef FRUSTA_MATH_DETAIL_CAMERA_H
#define FRUSTA_MATH_DETAIL_CAMERA_H

#include "frusta/math/convention.h"
#include "frusta/math/detail.h"

#ifdef __cplusplus
extern "C" {
#endif

// The library's builders take any arguments, and word the failures. The inline ones do the same arithmetic for
// ordinary arguments, because copying a matrix that a call has just written stalls for longer than making it takes.
FR_API FR_DETAIL_RARE fr_mat4 fr_detail_look_at(fr_convention convention, fr_vec3 eye, fr_vec3 target, fr_vec3 up,
                                                fr_error *error);
FR_API FR_DETAIL_RARE fr_mat4 fr_detail_perspective(fr_convention convention, float fov_y, float aspect,
                                                    float near_distance, float far_distance, fr_error *error);
FR_API FR_DETAIL_RARE fr_mat4 fr_detail_orthographic(fr_convention convention, float width, float height,
                                                     float near_distance, float far_distance, fr_error *error);

static inline bool fr_detail_is_valid(fr_convention convention) {
    static const uint8_t greatest[8] = {
        FR_LEFT_HANDED, FR_VIEW_PLUS_Z_Y_DOWN, FR_CLIP_MINUS_W_TO_W, FR_Y_DOWN, FR_Y_DOWN,
        FR_Y_DOWN,      FR_CLOCKWISE,          FR_PIXEL_CENTER_ENDS};
    const uint64_t ones = 0x0101010101010101U;
    uint64_t choices;
    uint64_t limits;
    memcpy(&choices, &convention, sizeof choices);
    memcpy(&limits, greatest, sizeof limits);
    // Eight fields at once: one that is out of range makes a subtraction borrow, which sets the top bit of its byte.
    const uint64_t borrows = ((choices - ones) | (limits - choices)) & ones << 7;
    return !borrows && convention.vectors - 1U < FR_ROW_VECTORS && convention.provoking_vertex - 1U < FR_PROVOKING_LAST;
}

// From 2^-50 to 2^50, so that the quotient of two such numbers is far inside the range of floats.
static inline bool fr_detail_is_ordinary(float positive) {
    uint32_t bits;
    memcpy(&bits, &positive, sizeof bits);
    return bits - (77U << 23) < (100U << 23);
}

// A convention's choices as numbers.
typedef struct fr_detail_signs {
    double forward, upward; // of view-space z ahead of the camera, and of y above its axis
    double top;             // NDC y at the top of the picture
    double near_z, far_z;   // in NDC
} fr_detail_signs;

static inline fr_detail_signs fr_detail_signs_of(fr_convention convention) {
    const double least_z = convention.clip_depth == FR_CLIP_MINUS_W_TO_W ? -1 : 0;
    const fr_detail_signs signs = {
        convention.view_axes == FR_VIEW_MINUS_Z_Y_UP ? -1.0 : 1.0,
        convention.view_axes == FR_VIEW_PLUS_Z_Y_DOWN ? -1.0 : 1.0,
        convention.ndc_y == FR_Y_UP ? 1.0 : -1.0,
        convention.reversed_depth ? 1 : least_z,
        convention.reversed_depth ? least_z : 1,
    };
    return signs;
}

// For 0 < angle < pi / 2. Eight terms of Lambert's continued fraction give the tangent of up to pi / 4 to a few units
// in a double's last place, and its reciprocal for nothing more.
static inline double fr_detail_cotangent(double angle) {
    const double half_pi = 1.5707963267948966;
    const double half_pi_lost = 6.123233995736766e-17;
    const bool steep = angle > half_pi / 2;
    const double x = steep ? (half_pi - angle) + half_pi_lost : angle;
    const double x2 = x * x;
    const double x4 = x2 * x2;
    const double rise = x * ((2027025 - 270270 * x2) + x4 * (6930 - 36 * x2));
    const double run = (2027025 - 945945 * x2) + x4 * (51975 - 630 * x2 + x4);
    return steep ? rise / run : run / rise;
}

static inline fr_dvec3 fr_detail_cross(fr_dvec3 a, fr_dvec3 b) {
    const fr_dvec3 cross = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return cross;
}

static inline double fr_detail_wide_dot(fr_dvec3 a, fr_dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// A row of a view matrix: the coordinate along `axis` times `factor`, measured from the eye. Adding 0 turns -0 into 0.
static inline fr_vec4 fr_detail_view_row(fr_dvec3 axis, double factor, fr_dvec3 eye) {
    const fr_dvec3 unit = {axis.x * factor + 0.0, axis.y * factor + 0.0, axis.z * factor + 0.0};
    const fr_vec4 row = {(float)unit.x, (float)unit.y, (float)unit.z, 0.0F - (float)fr_detail_wide_dot(eye, unit)};
    return row;
}

#ifdef __cplusplus
}
#endif

#endif

// What the inline views and projections are made of. Not part of the API.
#ifndef FRUSTA_MATH_DETAIL_CAMERA_H
#define FRUSTA_MATH_DETAIL_CAMERA_H

#include "frusta/math/convention.h"
#include "frusta/math/detail.h"

#ifdef __cplusplus
extern "C" {
#endif

// The library's builders take any arguments, and word the failures. Ordinary arguments are worked inline, because
// copying a matrix that a call has just written stalls for longer than making it takes.
FR_API FR_DETAIL_RARE fr_mat4 fr_detail_look_at(fr_convention convention, fr_vec3 eye, fr_vec3 target, fr_vec3 up,
                                                fr_error *error);
FR_API FR_DETAIL_RARE fr_mat4 fr_detail_perspective(fr_convention convention, float fov_y, float aspect,
                                                    float near_distance, float far_distance, fr_error *error);
FR_API FR_DETAIL_RARE fr_mat4 fr_detail_orthographic(fr_convention convention, float width, float height,
                                                     float near_distance, float far_distance, fr_error *error);

// As fr_convention_check. The choices count from 1, and all but two are between two values.
FR_DETAIL_INLINE bool fr_detail_is_valid(fr_convention c) {
    const unsigned of_two = (c.world - 1U) | (c.clip_depth - 1U) | (c.ndc_y - 1U) | (c.window_y - 1U) |
                            (c.viewport_y - 1U) | (c.front_face - 1U) | (c.vectors - 1U) | (c.provoking_vertex - 1U);
    return FR_DETAIL_LIKELY(of_two < 2 && c.view_axes - 1U < 3 && c.pixel_center - 1U < 3);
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
        convention.view_axes == FR_VIEW_AXES_MINUS_Z_Y_UP ? -1.0 : 1.0,
        convention.view_axes == FR_VIEW_AXES_PLUS_Z_Y_DOWN ? -1.0 : 1.0,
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

#ifdef __cplusplus
}
#endif

#endif

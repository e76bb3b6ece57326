// Views, projections and viewports under any convention.
#ifndef FRUSTA_MATH_CAMERA_H
#define FRUSTA_MATH_CAMERA_H

#include "frusta/math/convention.h"

#ifdef __cplusplus
extern "C" {
#endif

// A builder given impossible arguments fills in `error` and returns the zero matrix.

// World to view. A zero `up` means +Y. Looking along `up` puts +X on the right (+Y, if `up` lies along X), and so does
// an eye at the target, which looks level.
FR_API fr_mat4 fr_look_at(fr_convention convention, fr_vec3 eye, fr_vec3 target, fr_vec3 up, fr_error *error);
// View to clip. `aspect` is width over height, the planes are distances ahead, and `far_distance` may be INFINITY.
FR_API fr_mat4 fr_perspective(fr_convention convention, float fov_y, float aspect, float near_distance,
                              float far_distance, fr_error *error);
// Centred on the camera's axis. The planes are finite, and may be behind the eye.
FR_API fr_mat4 fr_orthographic(fr_convention convention, float width, float height, float near_distance,
                               float far_distance, fr_error *error);

// In the convention's own window coordinates. The height may be negative.
typedef struct fr_viewport {
    float x, y, width, height;
    float min_depth, max_depth;
} fr_viewport;

// The viewport that fills a target the right way up, with depths 0..1.
FR_API fr_viewport fr_viewport_full(fr_convention convention, uint32_t width, uint32_t height);

#ifdef __cplusplus
}
#endif

#endif

// Views and projections under any convention.
#ifndef FRUSTA_MATH_CAMERA_H
#define FRUSTA_MATH_CAMERA_H

#include "frusta/math/convention.h"

#ifdef __cplusplus
extern "C" {
#endif

// A builder given impossible arguments fills in `error` and returns the zero matrix.

// ---- World to view --------------------------------------------------------------------------------------------------

// A zero `up` means +Y. Looking along `up` puts +X on the right (+Y, if `up` lies along X), and so does an eye at the
// target, which looks level.
FR_API fr_mat4 fr_look_at(fr_convention convention, fr_vec3 eye, fr_vec3 target, fr_vec3 up, fr_error *error);

// The view of a 2D scene in the plane z = 0 with +X to the right and +Y down, from `distance` away and turned clockwise
// by `angle`. It is a rotation, not a mirror: in a right-handed world the camera stands behind the plane and looks
// along +Z, so it sees the backs of faces made for a camera with +Y up.
FR_API fr_mat4 fr_view_2d(fr_convention convention, fr_vec2 center, float angle, float distance, fr_error *error);

// ---- View to clip ---------------------------------------------------------------------------------------------------

// The planes are distances ahead, with near before far; `convention.reversed_depth` gives near the greatest depth.
// Left, right, bottom and top are view-space coordinates of the picture's edges, so where view +Y is down the top is
// less than the bottom. Exchanging a pair mirrors the picture.

// In a perspective `near_distance` is above 0, and `far_distance` may be INFINITY. `aspect` is width over height.
FR_API fr_mat4 fr_perspective(fr_convention convention, float fov_y, float aspect, float near_distance,
                              float far_distance, fr_error *error);
// The size and the edges are measured on the near plane.
FR_API fr_mat4 fr_perspective_sized(fr_convention convention, float width, float height, float near_distance,
                                    float far_distance, fr_error *error);
FR_API fr_mat4 fr_perspective_off_center(fr_convention convention, float left, float right, float bottom, float top,
                                         float near_distance, float far_distance, fr_error *error);

// OpenCV's camera matrix K = [fx skew cx; 0 fy cy; 0 0 1] and the size of its image, in pixels. The middle of the top
// left pixel is (0, 0).
typedef struct fr_intrinsics {
    float fx, fy, cx, cy, skew;
    uint32_t width, height;
} fr_intrinsics;

// With fr_viewport_full, a point lands on the column and row that K gives it, whatever the convention's pixel centres.
FR_API fr_mat4 fr_perspective_from_intrinsics(fr_convention convention, fr_intrinsics intrinsics, float near_distance,
                                              float far_distance, fr_error *error);

// In an orthographic projection the planes are finite, and may be behind the eye.
FR_API fr_mat4 fr_orthographic(fr_convention convention, float width, float height, float near_distance,
                               float far_distance, fr_error *error);
FR_API fr_mat4 fr_orthographic_off_center(fr_convention convention, float left, float right, float bottom, float top,
                                          float near_distance, float far_distance, fr_error *error);

#ifdef __cplusplus
}
#endif

#endif

// Views and projections under any convention.
#ifndef FRUSTA_MATH_CAMERA_H
#define FRUSTA_MATH_CAMERA_H

#include "frusta/math/detail_camera.h"
#include "frusta/math/dvec3.h"

#ifdef __cplusplus
extern "C" {
#endif

// A builder given impossible arguments fills in `error` and returns the zero matrix.

// ---- World to view --------------------------------------------------------------------------------------------------

// A zero `up` means +Y. Looking along `up` puts +X on the right (+Y, if `up` lies along X), and so does an eye at the
// target, which looks level.
FR_DETAIL_INLINE fr_mat4 fr_look_at(fr_convention convention, fr_vec3 eye, fr_vec3 target, fr_vec3 up,
                                    fr_error *error) {
#if defined(FR_DETAIL_VECTORS)
    // No product of six floats leaves the range of a double, so nothing needs scaling first.
    const fr_dvec3 from = fr_dvec3_from(eye);
    const fr_dvec3 upward = fr_dvec3_from(up);
    const fr_dvec3 back = fr_dvec3_sub(from, fr_dvec3_from(target));
    const fr_dvec3 side = fr_dvec3_cross(upward, back);
    const fr_dvec3 above = fr_dvec3_cross(back, side);
    const double back_squared = fr_dvec3_dot(back, back);
    const double side_squared = fr_dvec3_dot(side, side);
    // At a sine of 1e-6 between `up` and the line of sight, the axes are still square to better than a float can tell.
    if (!FR_DETAIL_LIKELY(fr_detail_is_valid(convention) &&
                          side_squared > 1e-12 * back_squared * fr_dvec3_dot(upward, upward))) {
        return fr_detail_look_at(convention, eye, target, up, error);
    }
    const fr_detail_signs signs = fr_detail_signs_of(convention);
    const double back_length = sqrt(back_squared);
    const double side_length = sqrt(side_squared);
    const double factor = 1 / (back_length * side_length); // `above` has that length
    // The lanes are the view's X, Y and Z. Adding 0 turns -0 into 0.
    typedef double double4 __attribute__((vector_size(32)));
    const double4 lengths = {convention.world == FR_LEFT_HANDED ? -back_length : back_length, signs.upward,
                             -signs.forward * side_length, 0};
    const double4 scales = lengths * factor;
    const double4 x = {side.x, above.x, back.x, 0};
    const double4 y = {side.y, above.y, back.y, 0};
    const double4 z = {side.z, above.z, back.z, 0};
    const double4 w = {0, 0, 0, 1};
    const fr_detail_float4x4 view = {
        __builtin_convertvector(x * scales + 0.0, fr_detail_float4),
        __builtin_convertvector(y * scales + 0.0, fr_detail_float4),
        __builtin_convertvector(z * scales + 0.0, fr_detail_float4),
        __builtin_convertvector(w - (x * from.x + y * from.y + z * from.z) * scales, fr_detail_float4),
    };
    if (FR_DETAIL_LIKELY(fr_detail_all(fr_detail_abs(view.w) <= FLT_MAX))) {
        return fr_detail_matrix(view);
    }
#endif
    return fr_detail_look_at(convention, eye, target, up, error);
}

// The view of a 2D scene in the plane z = 0 with +X to the right and +Y down, from `distance` away and turned clockwise
// by `angle`. It is a rotation, not a mirror: in a right-handed world the camera stands behind the plane and looks
// along +Z, so it sees the backs of faces made for a camera with +Y up.
FR_API fr_mat4 fr_view_2d(fr_convention convention, fr_vec2 center, float angle, float distance, fr_error *error);

// ---- View to clip ---------------------------------------------------------------------------------------------------

// The planes are distances ahead, with near before far; `convention.reversed_depth` gives near the greatest depth.
// Left, right, bottom and top are view-space coordinates of the picture's edges, so where view +Y is down the top is
// less than the bottom. Exchanging a pair mirrors the picture.

// In a perspective `near_distance` is above 0, and `far_distance` may be INFINITY. `aspect` is width over height.
FR_DETAIL_INLINE fr_mat4 fr_perspective(fr_convention convention, float fov_y, float aspect, float near_distance,
                                        float far_distance, fr_error *error) {
    if (!(fr_detail_is_valid(convention) && fr_detail_is_ordinary(fov_y) && fov_y < 3.14F &&
          fr_detail_is_ordinary(aspect) && fr_detail_is_ordinary(near_distance) && far_distance > near_distance)) {
        return fr_detail_perspective(convention, fov_y, aspect, near_distance, far_distance, error);
    }
    const fr_detail_signs signs = fr_detail_signs_of(convention);
    const double focal_length = fr_detail_cotangent(fov_y / 2.0);
    // Written in this ratio, an infinite far plane is no special case.
    const double ratio = near_distance / ((double)far_distance - near_distance);
    const double span = signs.far_z - signs.near_z;
    const float x = (float)(focal_length / aspect);
    const float y = (float)(focal_length * (signs.upward * signs.top));
    const float z = (float)((signs.far_z + span * ratio) * signs.forward) + 0.0F;
    const float z_offset = (float)(-span * near_distance * (1 + ratio));
    const fr_mat4 projection = {{x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, (float)signs.forward, 0, 0, z_offset, 0}};
    return projection;
}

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
FR_DETAIL_INLINE fr_mat4 fr_orthographic(fr_convention convention, float width, float height, float near_distance,
                                         float far_distance, fr_error *error) {
    if (!(fr_detail_is_valid(convention) && fr_detail_is_ordinary(width) && fr_detail_is_ordinary(height) &&
          fr_detail_is_ordinary(far_distance - near_distance))) {
        return fr_detail_orthographic(convention, width, height, near_distance, far_distance, error);
    }
    const fr_detail_signs signs = fr_detail_signs_of(convention);
    const double depth = (double)far_distance - near_distance;
    const float y = (float)(2 * signs.upward * signs.top) / height;
    const float z = (float)((signs.far_z - signs.near_z) * signs.forward / depth);
    const float z_offset = (float)((signs.near_z * far_distance - signs.far_z * near_distance) / depth) + 0.0F;
    const fr_mat4 projection = {{2 / width, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, 0, 0, z_offset, 1}};
    return projection;
}

FR_API fr_mat4 fr_orthographic_off_center(fr_convention convention, float left, float right, float bottom, float top,
                                          float near_distance, float far_distance, fr_error *error);

#ifdef __cplusplus
}
#endif

#endif

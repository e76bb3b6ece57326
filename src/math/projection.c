// From view space to clip space.
#include "math/builder.h"
#include "math/scalar.h"
#include "math/window.h"

// slope * t + offset.
typedef struct linear {
    double slope, offset;
} linear;

// NDC x and y, with y upward, from view-space x and y: on the plane one unit ahead, if in perspective.
typedef struct lens {
    linear x, y;
    double x_per_y;
} lens;

// Clip z and w, from the distance ahead.
typedef struct depth_terms {
    linear z, w;
} depth_terms;

static inline fr_mat4 view_to_clip(fr_convention convention, lens across, depth_terms depth, const char *arguments,
                                   fr_error *error) {
    const double magnitude = fabs(across.x.slope) + fabs(across.x.offset) + fabs(across.y.slope) +
                             fabs(across.y.offset) + fabs(across.x_per_y) + fabs(depth.z.slope) + fabs(depth.z.offset);
    if (fr_check_fits(magnitude, arguments, error) != FR_OK) {
        return (fr_mat4){0};
    }
    const double top = fr_ndc_top(convention);
    const double forward = fr_forward_sign(convention);
    const double w_per_z = depth.w.slope * forward;
    // The lens's offsets are times w, so that they survive the divide.
    return (fr_mat4){{
        [0] = fr_entry(across.x.slope),
        [4] = fr_entry(across.x_per_y),
        [5] = fr_entry(across.y.slope * top),
        [8] = fr_entry(across.x.offset * w_per_z),
        [9] = fr_entry(across.y.offset * top * w_per_z),
        [10] = fr_entry(depth.z.slope * forward),
        [11] = fr_entry(w_per_z),
        [12] = fr_entry(across.x.offset * depth.w.offset),
        [13] = fr_entry(across.y.offset * top * depth.w.offset),
        [14] = fr_entry(depth.z.offset),
        [15] = fr_entry(depth.w.offset),
    }};
}

static inline lens centered_lens(fr_convention convention, double x_scale, double y_scale) {
    return (lens){.x.slope = x_scale, .y.slope = y_scale * fr_upward_sign(convention)};
}

// Takes low..high, measured `distance` ahead, onto -1..1.
static inline linear spanning(double low, double high, double distance) {
    return (linear){2 * distance / (high - low), (low + high) / (low - high)};
}

// ---- Checks ---------------------------------------------------------------------------------------------------------

static inline fr_status check_positive(float value, const char *name, fr_error *error) {
    if (!(value > 0 && value <= FLT_MAX)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "%s is %g, but must be finite and above 0", name, value);
    }
    return FR_OK;
}

static inline fr_status check_size(float width, float height, fr_error *error) {
    FR_TRY(check_positive(width, "width", error));
    return check_positive(height, "height", error);
}

static inline fr_status check_edges(double low, double high, const char *names, fr_error *error) {
    if (low == high || !isfinite(high - low)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "%s are %g and %g, but must be finite and differ", names, low, high);
    }
    return FR_OK;
}

static inline fr_status check_rectangle(float left, float right, float bottom, float top, fr_error *error) {
    FR_TRY(check_edges(left, right, "left and right", error));
    return check_edges(bottom, top, "bottom and top", error);
}

static inline fr_status check_plane_order(float near_distance, float far_distance, fr_error *error) {
    if (!(far_distance > near_distance)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "far_distance is %g, but must be beyond near_distance, %g",
                       far_distance, near_distance);
    }
    return FR_OK;
}

// ---- Perspective ----------------------------------------------------------------------------------------------------

static inline fr_status check_perspective(fr_convention convention, float near_distance, float far_distance,
                                          fr_error *error) {
    FR_TRY(fr_convention_check_quickly(convention, error));
    FR_TRY(check_positive(near_distance, "near_distance", error));
    return check_plane_order(near_distance, far_distance, error);
}

static inline fr_status check_field_of_view(float fov_y, float aspect, fr_error *error) {
    if (!(fov_y > 0 && fov_y < FR_PI)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "fov_y is %g, but must be between 0 and pi radians", fov_y);
    }
    return check_positive(aspect, "aspect", error);
}

static inline depth_terms perspective_depth(fr_convention convention, double near_distance, double far_distance) {
    // Written in this ratio, an infinite far plane is no special case.
    const double ratio = near_distance / (far_distance - near_distance);
    const double span = fr_ndc_far_z(convention) - fr_ndc_near_z(convention);
    return (depth_terms){
        .z = {fr_ndc_far_z(convention) + span * ratio, -span * near_distance * (1 + ratio)},
        .w = {1, 0},
    };
}

fr_mat4 fr_detail_perspective(fr_convention convention, float fov_y, float aspect, float near_distance,
                              float far_distance, fr_error *error) {
    if (check_perspective(convention, near_distance, far_distance, error) != FR_OK ||
        check_field_of_view(fov_y, aspect, error) != FR_OK) {
        return (fr_mat4){0};
    }
    const double focal_length = fr_detail_cotangent(fov_y / 2.0);
    return view_to_clip(convention, centered_lens(convention, focal_length / aspect, focal_length),
                        perspective_depth(convention, near_distance, far_distance), "fov_y, aspect and the planes",
                        error);
}

fr_mat4 fr_perspective_sized(fr_convention convention, float width, float height, float near_distance,
                             float far_distance, fr_error *error) {
    if (check_perspective(convention, near_distance, far_distance, error) != FR_OK ||
        check_size(width, height, error) != FR_OK) {
        return (fr_mat4){0};
    }
    const lens across = centered_lens(convention, 2.0 * near_distance / width, 2.0 * near_distance / height);
    return view_to_clip(convention, across, perspective_depth(convention, near_distance, far_distance),
                        "width, height and the planes", error);
}

fr_mat4 fr_perspective_off_center(fr_convention convention, float left, float right, float bottom, float top,
                                  float near_distance, float far_distance, fr_error *error) {
    if (check_perspective(convention, near_distance, far_distance, error) != FR_OK ||
        check_rectangle(left, right, bottom, top, error) != FR_OK) {
        return (fr_mat4){0};
    }
    const lens across = {.x = spanning(left, right, near_distance), .y = spanning(bottom, top, near_distance)};
    return view_to_clip(convention, across, perspective_depth(convention, near_distance, far_distance),
                        "the edges and the planes", error);
}

static fr_status check_intrinsics(fr_convention convention, fr_intrinsics k, fr_error *error) {
    FR_TRY(check_positive(k.fx, "intrinsics.fx", error));
    FR_TRY(check_positive(k.fy, "intrinsics.fy", error));
    FR_TRY(fr_check_finite(k.cx, "intrinsics.cx", error));
    FR_TRY(fr_check_finite(k.cy, "intrinsics.cy", error));
    FR_TRY(fr_check_finite(k.skew, "intrinsics.skew", error));
    const uint32_t least = convention.pixel_center == FR_PIXEL_CENTER_ENDS ? 2 : 1;
    if (k.width < least || k.height < least) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "intrinsics.width and height must be at least %u", least);
    }
    return FR_OK;
}

// K gives a column and a row, and the lens undoes what the viewport will do on the way to them.
static lens lens_of_intrinsics(fr_convention convention, fr_intrinsics k) {
    const fr_window_map map = fr_window_map_of(convention, fr_viewport_full(convention, k.width, k.height));
    const double sampled_at = convention.pixel_center == FR_PIXEL_CENTER_HALF ? 0.5 : 0;
    const double middle_column = map.offset[0] - sampled_at;
    const double middle_y = map.offset[1] - sampled_at;
    const double middle_row = convention.window_y == FR_Y_DOWN ? middle_y : k.height - 1 - middle_y;
    const double half_width = map.scale[0];
    const double half_height = fabsf(map.scale[1]);
    const double upward = fr_upward_sign(convention);
    return (lens){
        .x = {k.fx / half_width, (k.cx - middle_column) / half_width},
        .y = {upward * k.fy / half_height, (middle_row - k.cy) / half_height},
        .x_per_y = -upward * k.skew / half_width,
    };
}

fr_mat4 fr_perspective_from_intrinsics(fr_convention convention, fr_intrinsics intrinsics, float near_distance,
                                       float far_distance, fr_error *error) {
    if (check_perspective(convention, near_distance, far_distance, error) != FR_OK ||
        check_intrinsics(convention, intrinsics, error) != FR_OK) {
        return (fr_mat4){0};
    }
    return view_to_clip(convention, lens_of_intrinsics(convention, intrinsics),
                        perspective_depth(convention, near_distance, far_distance), "the intrinsics and the planes",
                        error);
}

// ---- Orthographic ---------------------------------------------------------------------------------------------------

static inline fr_status check_orthographic(fr_convention convention, float near_distance, float far_distance,
                                           fr_error *error) {
    FR_TRY(fr_convention_check_quickly(convention, error));
    if (!isfinite(near_distance) || !isfinite(far_distance)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "%s must be finite in an orthographic projection",
                       isfinite(near_distance) ? "far_distance" : "near_distance");
    }
    return check_plane_order(near_distance, far_distance, error);
}

static inline depth_terms orthographic_depth(fr_convention convention, double near_distance, double far_distance) {
    const double near_z = fr_ndc_near_z(convention);
    const double far_z = fr_ndc_far_z(convention);
    const double depth = far_distance - near_distance;
    return (depth_terms){
        .z = {(far_z - near_z) / depth, (near_z * far_distance - far_z * near_distance) / depth},
        .w = {0, 1},
    };
}

fr_mat4 fr_detail_orthographic(fr_convention convention, float width, float height, float near_distance,
                               float far_distance, fr_error *error) {
    if (check_orthographic(convention, near_distance, far_distance, error) != FR_OK ||
        check_size(width, height, error) != FR_OK) {
        return (fr_mat4){0};
    }
    return view_to_clip(convention, centered_lens(convention, 2.0 / width, 2.0 / height),
                        orthographic_depth(convention, near_distance, far_distance), "width, height and the planes",
                        error);
}

fr_mat4 fr_orthographic_off_center(fr_convention convention, float left, float right, float bottom, float top,
                                   float near_distance, float far_distance, fr_error *error) {
    if (check_orthographic(convention, near_distance, far_distance, error) != FR_OK ||
        check_rectangle(left, right, bottom, top, error) != FR_OK) {
        return (fr_mat4){0};
    }
    const lens across = {.x = spanning(left, right, 1), .y = spanning(bottom, top, 1)};
    return view_to_clip(convention, across, orthographic_depth(convention, near_distance, far_distance),
                        "the edges and the planes", error);
}

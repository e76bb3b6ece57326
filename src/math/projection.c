// From view space to clip space.
#include "math/builder.h"
#include "math/scalar.h"

// A clip coordinate as a function of the distance ahead of the camera.
typedef struct linear {
    double slope, offset;
} linear;

// Where the two planes land after the divide.
typedef struct ndc_depths {
    double near_z, far_z;
} ndc_depths;

static ndc_depths ndc_depths_of(fr_convention convention) {
    const double least = convention.clip_depth == FR_CLIP_MINUS_W_TO_W ? -1 : 0;
    return convention.reversed_depth ? (ndc_depths){1, least} : (ndc_depths){least, 1};
}

// Takes a projection stated in rightward, upward and ahead, and gives it the convention's signs.
static fr_dmat4 view_to_clip(fr_convention convention, double x_scale, double y_scale, linear z, linear w) {
    const double forward = fr_forward_sign(convention);
    const double y_sign = fr_upward_sign(convention) * (convention.ndc_y == FR_Y_UP ? 1 : -1);
    return (fr_dmat4){{
        [0] = x_scale,
        [5] = y_scale * y_sign,
        [10] = z.slope * forward,
        [11] = w.slope * forward,
        [14] = z.offset,
        [15] = w.offset,
    }};
}

static fr_status check_positive(double value, const char *name, fr_error *error) {
    if (!(value > 0) || isinf(value)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "%s is %g, but must be finite and above 0", name, value);
    }
    return FR_OK;
}

static fr_status check_plane_order(double near_distance, double far_distance, fr_error *error) {
    if (!(far_distance > near_distance)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "far_distance is %g, but must be beyond near_distance, %g",
                       far_distance, near_distance);
    }
    return FR_OK;
}

// ---- Perspective ----------------------------------------------------------------------------------------------------

static fr_status check_perspective(double fov_y, double aspect, double near_distance, double far_distance,
                                   fr_error *error) {
    if (!(fov_y > 0 && fov_y < FR_PI)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "fov_y is %g, but must be between 0 and pi radians", fov_y);
    }
    FR_TRY(check_positive(aspect, "aspect", error));
    FR_TRY(check_positive(near_distance, "near_distance", error));
    return check_plane_order(near_distance, far_distance, error);
}

static linear perspective_depth(ndc_depths ndc, double near_distance, double far_distance) {
    // Written in near / far, an infinite far plane is no special case.
    const double ratio = near_distance / far_distance;
    return (linear){
        .slope = (ndc.far_z - ndc.near_z * ratio) / (1 - ratio),
        .offset = (ndc.near_z - ndc.far_z) * near_distance / (1 - ratio),
    };
}

fr_mat4 fr_perspective(fr_convention convention, float fov_y, float aspect, float near_distance, float far_distance,
                       fr_error *error) {
    if (fr_convention_check(convention, error) != FR_OK ||
        check_perspective(fov_y, aspect, near_distance, far_distance, error) != FR_OK) {
        return (fr_mat4){0};
    }
    const double focal_length = 1 / fr_tan(fov_y / 2.0);
    const linear z = perspective_depth(ndc_depths_of(convention), near_distance, far_distance);
    const fr_dmat4 exact = view_to_clip(convention, focal_length / aspect, focal_length, z, (linear){.slope = 1});
    return fr_builder_finish(exact, "fov_y, aspect and the planes", error);
}

// ---- Orthographic ---------------------------------------------------------------------------------------------------

static fr_status check_orthographic(double width, double height, double near_distance, double far_distance,
                                    fr_error *error) {
    FR_TRY(check_positive(width, "width", error));
    FR_TRY(check_positive(height, "height", error));
    if (!isfinite(near_distance) || !isfinite(far_distance)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "%s must be finite in an orthographic projection",
                       isfinite(near_distance) ? "far_distance" : "near_distance");
    }
    return check_plane_order(near_distance, far_distance, error);
}

static linear orthographic_depth(ndc_depths ndc, double near_distance, double far_distance) {
    const double depth = far_distance - near_distance;
    return (linear){
        .slope = (ndc.far_z - ndc.near_z) / depth,
        .offset = (ndc.near_z * far_distance - ndc.far_z * near_distance) / depth,
    };
}

fr_mat4 fr_orthographic(fr_convention convention, float width, float height, float near_distance, float far_distance,
                        fr_error *error) {
    if (fr_convention_check(convention, error) != FR_OK ||
        check_orthographic(width, height, near_distance, far_distance, error) != FR_OK) {
        return (fr_mat4){0};
    }
    const linear z = orthographic_depth(ndc_depths_of(convention), near_distance, far_distance);
    const fr_dmat4 exact = view_to_clip(convention, 2.0 / width, 2.0 / height, z, (linear){.offset = 1});
    return fr_builder_finish(exact, "width, height and the planes", error);
}

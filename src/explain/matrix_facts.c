// fr_explain_matrix: what kind of matrix some numbers make, and what a projection was built from.
#include "base/error.h"
#include "explain/projection.h"
#include "frusta/explain.h"

static fr_depth_reading read_depth(const fr_projection_params *params, double lowest_z) {
    const fr_depth_planes planes = fr_projection_planes(params, lowest_z);
    bool fits = params->slope != 0;
    if (fits && params->perspective) {
        // Infinity may fall a little short of the far end, as is done on purpose to keep it from being clipped.
        const double shortfall = planes.reversed ? params->base - lowest_z : 1 - params->base;
        fits = planes.near > 0 && isfinite(planes.near) && shortfall < 1e-3;
    }
    return (fr_depth_reading){fits, planes.reversed, planes.near, planes.far};
}

static fr_matrix_kind kind_of(const fr_dmat4 *matrix, const fr_projection_params *params) {
    if (!fr_dmat4_fits_float(matrix)) {
        return FR_MATRIX_NON_FINITE;
    }
    if (params->known && params->perspective) {
        return fabs(params->w_scale - 1) <= FLT_EPSILON ? FR_MATRIX_PERSPECTIVE : FR_MATRIX_OTHER;
    }
    if (fr_dmat4_is_affine(matrix)) {
        return params->known ? FR_MATRIX_AXIS_ALIGNED : FR_MATRIX_AFFINE;
    }
    const fr_dmat4 transposed = fr_dmat4_transposed(*matrix);
    return fr_dmat4_is_camera(matrix) && !fr_dmat4_is_affine(&transposed) ? FR_MATRIX_COMBINED : FR_MATRIX_OTHER;
}

fr_status fr_explain_matrix(const fr_mat4 *matrix, fr_matrix_facts *facts, fr_error *error) {
    FR_REQUIRE(error, matrix);
    FR_REQUIRE(error, facts);
    const fr_dmat4 wide = fr_dmat4_from(*matrix);
    // An orthographic projection is taken to look toward the middle of its volume. That is at NDC z 0 or 0.5, by the
    // API, so 0.25 stands for both. If the eye is at the middle, it looks the way that depth grows.
    const double middle_z = (0.25 - ENTRY(wide, Z, W)) * ENTRY(wide, Z, Z);
    const bool straddles = ENTRY(wide, Z, W) == 0 || ENTRY(wide, Z, W) == 0.5;
    const fr_projection_params params =
        fr_decompose_projection(&wide, (straddles ? ENTRY(wide, Z, Z) : middle_z) > 0 ? 1 : -1);
    *facts = (fr_matrix_facts){.kind = kind_of(&wide, &params)};
    if (facts->kind == FR_MATRIX_PERSPECTIVE || facts->kind == FR_MATRIX_AXIS_ALIGNED) {
        facts->looks_along_plus_z = params.forward > 0;
        facts->negates_x = params.scale[X] < 0;
        facts->negates_y = params.scale[Y] < 0;
        facts->width = 2 / fabs(params.scale[X]);
        facts->height = 2 / fabs(params.scale[Y]);
        facts->center[X] = params.center[X] + 0.0;
        facts->center[Y] = params.center[Y] + 0.0;
        facts->zero_to_w = read_depth(&params, 0);
        facts->minus_w_to_w = read_depth(&params, -1);
    }
    return FR_OK;
}

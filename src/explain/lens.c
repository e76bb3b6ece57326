#include "explain/lens.h"

#include "base/error.h"
#include "frusta/explain.h"
#include "math/scalar.h"

#include <float.h>

// Bit 4 * from + to is set for each entry that may be other than zero. Both allow a skew.
#define BIT(to, from) (1U << (4 * (from) + (to)))
#define COMMON_ENTRIES (BIT(X, X) | BIT(X, Y) | BIT(Y, Y) | BIT(Z, Z) | BIT(Z, W))
#define PERSPECTIVE_ENTRIES (COMMON_ENTRIES | BIT(X, Z) | BIT(Y, Z) | BIT(W, Z))
#define ORTHOGRAPHIC_ENTRIES ((COMMON_ENTRIES | BIT(X, W) | BIT(Y, W) | BIT(W, W)) & ~BIT(X, Y))

static bool has_only(const fr_dmat4 *matrix, unsigned entries) {
    for (int i = 0; i < 16; i++) {
        if (!(entries >> i & 1) && matrix->m[i] != 0) {
            return false;
        }
    }
    return ENTRY(*matrix, X, X) != 0 && ENTRY(*matrix, Y, Y) != 0;
}

fr_lens fr_lens_of(const fr_dmat4 *projection, double forward) {
    const fr_dmat4 p = *projection;
    if (!fr_dmat4_fits_float(&p)) {
        return (fr_lens){0};
    }
    // A skew larger than the x scale means that a rolled view is multiplied in.
    if (has_only(&p, PERSPECTIVE_ENTRIES) && ENTRY(p, W, Z) != 0 && fabs(ENTRY(p, X, Y)) < fabs(ENTRY(p, X, X))) {
        const double wz = ENTRY(p, W, Z);
        return (fr_lens){
            .known = true,
            .perspective = true,
            .w_scale = fabs(wz),
            .forward = copysign(1, wz),
            .scale = {ENTRY(p, X, X) / fabs(wz), ENTRY(p, Y, Y) / fabs(wz)},
            .center = {ENTRY(p, X, Z) / wz, ENTRY(p, Y, Z) / wz},
            .base = ENTRY(p, Z, Z) / wz,
            .slope = ENTRY(p, Z, W) / fabs(wz),
        };
    }
    if (has_only(&p, ORTHOGRAPHIC_ENTRIES) && ENTRY(p, W, W) == 1) {
        return (fr_lens){
            .known = true,
            .w_scale = 1,
            .forward = forward,
            .scale = {ENTRY(p, X, X), ENTRY(p, Y, Y)},
            .center = {ENTRY(p, X, W), ENTRY(p, Y, W)},
            .base = ENTRY(p, Z, W),
            .slope = ENTRY(p, Z, Z) * forward,
        };
    }
    return (fr_lens){0};
}

static double reach_at(const fr_lens *lens, double ndc_z) {
    return ((ndc_z - lens->base) / lens->slope) + 0.0;
}

fr_planes fr_lens_planes(const fr_lens *lens, double lowest_z) {
    if (lens->slope == 0) {
        return (fr_planes){0, INFINITY, false};
    }
    const bool reversed = fr_lens_is_reversed(lens);
    const fr_planes ndc = fr_ndc_planes(lowest_z, reversed);
    const double near = reach_at(lens, ndc.near);
    const double far = reach_at(lens, ndc.far);
    if (lens->perspective) {
        return (fr_planes){near != 0 ? 1 / near : INFINITY, far > 0 ? 1 / far : INFINITY, reversed};
    }
    return (fr_planes){near, far, reversed};
}

void fr_lens_set_planes(const fr_lens *lens, double lowest_z, fr_planes planes, fr_dmat4 *projection) {
    const double near = lens->perspective ? 1 / planes.near : planes.near;
    const double far = lens->perspective ? 1 / planes.far : planes.far;
    const fr_planes ndc = fr_ndc_planes(lowest_z, planes.reversed);
    const double slope = (ndc.far - ndc.near) / (far - near);
    const double base = ndc.far - (slope * far);
    ENTRY(*projection, Z, Z) = (lens->perspective ? base : slope) * lens->forward * lens->w_scale;
    ENTRY(*projection, Z, W) = (lens->perspective ? slope : base) * lens->w_scale;
}

double fr_lens_fov_degrees(const fr_lens *lens) {
    return 360 / FR_PI * atan(1 / fabs(lens->scale[Y]));
}

// ---- The public view of a matrix ------------------------------------------------------------------------------------

static fr_depth_reading read_depth(const fr_lens *lens, double lowest_z) {
    const fr_planes planes = fr_lens_planes(lens, lowest_z);
    bool fits = lens->slope != 0;
    if (fits && lens->perspective) {
        // Infinity may fall a little short of the far end, as is done on purpose to keep it from being clipped.
        const double shortfall = planes.reversed ? lens->base - lowest_z : 1 - lens->base;
        fits = planes.near > 0 && isfinite(planes.near) && shortfall < 1e-3;
    }
    return (fr_depth_reading){fits, planes.reversed, planes.near, planes.far};
}

static fr_matrix_kind kind_of(const fr_dmat4 *matrix, const fr_lens *lens) {
    if (!fr_dmat4_fits_float(matrix)) {
        return FR_MATRIX_NON_FINITE;
    }
    if (lens->known && lens->perspective) {
        return fabs(lens->w_scale - 1) <= FLT_EPSILON ? FR_MATRIX_PERSPECTIVE : FR_MATRIX_OTHER;
    }
    if (fr_dmat4_is_affine(matrix)) {
        return lens->known ? FR_MATRIX_AXIS_ALIGNED : FR_MATRIX_AFFINE;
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
    const fr_lens lens = fr_lens_of(&wide, (straddles ? ENTRY(wide, Z, Z) : middle_z) > 0 ? 1 : -1);
    *facts = (fr_matrix_facts){.kind = kind_of(&wide, &lens)};
    if (facts->kind == FR_MATRIX_PERSPECTIVE || facts->kind == FR_MATRIX_AXIS_ALIGNED) {
        facts->looks_along_plus_z = lens.forward > 0;
        facts->negates_x = lens.scale[X] < 0;
        facts->negates_y = lens.scale[Y] < 0;
        facts->width = 2 / fabs(lens.scale[X]);
        facts->height = 2 / fabs(lens.scale[Y]);
        facts->center[X] = lens.center[X] + 0.0;
        facts->center[Y] = lens.center[Y] + 0.0;
        facts->zero_to_w = read_depth(&lens, 0);
        facts->minus_w_to_w = read_depth(&lens, -1);
    }
    return FR_OK;
}

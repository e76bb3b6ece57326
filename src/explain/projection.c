#include "explain/projection.h"

#include "math/scalar.h"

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

fr_projection_params fr_decompose_projection(const fr_dmat4 *projection, double forward) {
    const fr_dmat4 p = *projection;
    if (!fr_dmat4_fits_float(&p)) {
        return (fr_projection_params){0};
    }
    // A skew larger than the x scale means that a rolled view is multiplied in.
    if (has_only(&p, PERSPECTIVE_ENTRIES) && ENTRY(p, W, Z) != 0 && fabs(ENTRY(p, X, Y)) < fabs(ENTRY(p, X, X))) {
        const double wz = ENTRY(p, W, Z);
        return (fr_projection_params){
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
        return (fr_projection_params){
            .known = true,
            .w_scale = 1,
            .forward = forward,
            .scale = {ENTRY(p, X, X), ENTRY(p, Y, Y)},
            .center = {ENTRY(p, X, W), ENTRY(p, Y, W)},
            .base = ENTRY(p, Z, W),
            .slope = ENTRY(p, Z, Z) * forward,
        };
    }
    return (fr_projection_params){0};
}

static double reach_at(const fr_projection_params *params, double ndc_z) {
    return ((ndc_z - params->base) / params->slope) + 0.0;
}

fr_depth_planes fr_projection_planes(const fr_projection_params *params, double lowest_z) {
    if (params->slope == 0) {
        return (fr_depth_planes){0, INFINITY, false};
    }
    const bool reversed = fr_projection_is_reversed(params);
    const fr_depth_planes ndc = fr_ndc_planes(lowest_z, reversed);
    const double near = reach_at(params, ndc.near);
    const double far = reach_at(params, ndc.far);
    if (params->perspective) {
        return (fr_depth_planes){near != 0 ? 1 / near : INFINITY, far > 0 ? 1 / far : INFINITY, reversed};
    }
    return (fr_depth_planes){near, far, reversed};
}

void fr_projection_set_planes(const fr_projection_params *params, double lowest_z, fr_depth_planes planes,
                              fr_dmat4 *projection) {
    const double near = params->perspective ? 1 / planes.near : planes.near;
    const double far = params->perspective ? 1 / planes.far : planes.far;
    const fr_depth_planes ndc = fr_ndc_planes(lowest_z, planes.reversed);
    const double slope = (ndc.far - ndc.near) / (far - near);
    const double base = ndc.far - (slope * far);
    ENTRY(*projection, Z, Z) = (params->perspective ? base : slope) * params->forward * params->w_scale;
    ENTRY(*projection, Z, W) = (params->perspective ? slope : base) * params->w_scale;
}

double fr_projection_fov_degrees(const fr_projection_params *params) {
    return 360 / FR_PI * atan(1 / fabs(params->scale[Y]));
}

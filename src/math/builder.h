// A convention's choices as numbers, and the checks that the builders of views and projections share.
#ifndef FRUSTA_MATH_BUILDER_H
#define FRUSTA_MATH_BUILDER_H

#include "base/error.h"
#include "math/double.h"

#include <float.h>
#include <string.h>

// The sign that makes world z right-handed.
static inline double fr_world_sign(fr_convention convention) {
    return convention.world == FR_LEFT_HANDED ? -1 : 1;
}

// The sign of view-space z ahead of the camera.
static inline double fr_forward_sign(fr_convention convention) {
    return fr_detail_signs_of(convention).forward;
}

// The sign of view-space y above the camera's axis.
static inline double fr_upward_sign(fr_convention convention) {
    return fr_detail_signs_of(convention).upward;
}

// NDC y at the top of the picture.
static inline double fr_ndc_top(fr_convention convention) {
    return fr_detail_signs_of(convention).top;
}

static inline double fr_ndc_least_z(fr_convention convention) {
    return convention.clip_depth == FR_CLIP_MINUS_W_TO_W ? -1 : 0;
}

// The NDC z of a depth in 0..1.
static inline double fr_ndc_z_of_depth(fr_convention convention, double depth) {
    return convention.clip_depth == FR_CLIP_MINUS_W_TO_W ? 2 * depth - 1 : depth;
}

static inline double fr_ndc_near_z(fr_convention convention) {
    return fr_detail_signs_of(convention).near_z;
}

static inline double fr_ndc_far_z(fr_convention convention) {
    return fr_detail_signs_of(convention).far_z;
}

// As fr_convention_check, which would take longer than a builder's own work and so is left to word the failures.
static inline fr_status fr_convention_check_quickly(fr_convention convention, fr_error *error) {
    return fr_detail_is_valid(convention) ? FR_OK : fr_convention_check(convention, error);
}

// A builder's one rounding. Adding 0 turns -0 into 0, so that equal matrices print and compare alike.
static inline float fr_entry(double exact) {
    return (float)exact + 0.0F;
}

// `magnitude` bounds a matrix's entries, and `arguments` names what to blame if it is too large for floats.
static inline fr_status fr_check_fits(double magnitude, const char *arguments, fr_error *error) {
    if (!(magnitude <= FLT_MAX)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "%s give a matrix too large for floats", arguments);
    }
    return FR_OK;
}

static inline fr_status fr_check_finite(double value, const char *name, fr_error *error) {
    return isfinite(value) ? FR_OK : FR_FAIL(error, FR_ERROR_ARGUMENT, "%s is not finite", name);
}

#endif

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
    return convention.view_axes == FR_VIEW_MINUS_Z_Y_UP ? -1 : 1;
}

// The sign of view-space y above the camera's axis.
static inline double fr_upward_sign(fr_convention convention) {
    return convention.view_axes == FR_VIEW_PLUS_Z_Y_DOWN ? -1 : 1;
}

// NDC y at the top of the picture.
static inline double fr_ndc_top(fr_convention convention) {
    return convention.ndc_y == FR_Y_UP ? 1 : -1;
}

static inline double fr_ndc_least_z(fr_convention convention) {
    return convention.clip_depth == FR_CLIP_MINUS_W_TO_W ? -1 : 0;
}

// The NDC z of a depth in 0..1.
static inline double fr_ndc_z_of_depth(fr_convention convention, double depth) {
    return convention.clip_depth == FR_CLIP_MINUS_W_TO_W ? 2 * depth - 1 : depth;
}

static inline double fr_ndc_near_z(fr_convention convention) {
    return convention.reversed_depth ? 1 : fr_ndc_least_z(convention);
}

static inline double fr_ndc_far_z(fr_convention convention) {
    return convention.reversed_depth ? fr_ndc_least_z(convention) : 1;
}

// As fr_convention_check, which would take longer than a builder's own work and so is left to word the failures.
static inline fr_status fr_convention_check_quickly(fr_convention convention, fr_error *error) {
    static const uint8_t greatest[8] = {
        FR_LEFT_HANDED, FR_VIEW_PLUS_Z_Y_DOWN, FR_CLIP_MINUS_W_TO_W, FR_Y_DOWN, FR_Y_DOWN,
        FR_Y_DOWN,      FR_CLOCKWISE,          FR_PIXEL_CENTER_ENDS};
    const uint64_t ones = 0x0101010101010101U;
    uint64_t choices;
    uint64_t limits;
    memcpy(&choices, &convention, sizeof choices);
    memcpy(&limits, greatest, sizeof limits);
    // Eight fields at once: one that is out of range makes a subtraction borrow, which sets the top bit of its byte.
    const uint64_t borrows = ((choices - ones) | (limits - choices)) & ones << 7;
    const bool valid =
        !borrows && convention.vectors - 1U < FR_ROW_VECTORS && convention.provoking_vertex - 1U < FR_PROVOKING_LAST;
    return valid ? FR_OK : fr_convention_check(convention, error);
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

// What the builders of view and projection matrices share.
#ifndef FRUSTA_MATH_BUILDER_H
#define FRUSTA_MATH_BUILDER_H

#include "base/error.h"
#include "math/double.h"

// The sign of view-space z ahead of the camera.
static inline double fr_forward_sign(fr_convention convention) {
    return convention.view_axes == FR_VIEW_MINUS_Z_Y_UP ? -1 : 1;
}

// The sign of view-space y above the camera's axis.
static inline double fr_upward_sign(fr_convention convention) {
    return convention.view_axes == FR_VIEW_PLUS_Z_Y_DOWN ? -1 : 1;
}

// A builder's one rounding. `arguments` names what to blame if the matrix is too large for floats.
static inline fr_mat4 fr_builder_finish(fr_dmat4 exact, const char *arguments, fr_error *error) {
    fr_mat4 rounded = fr_mat4_from(exact);
    for (int i = 0; i < 16; i++) {
        if (!isfinite(rounded.m[i])) {
            fr_error_set(error, FR_ERROR_ARGUMENT, "%s give a matrix too large for floats", arguments);
            return (fr_mat4){0};
        }
        rounded.m[i] += 0.0F; // turns -0 into 0, so that equal matrices print and compare alike
    }
    return rounded;
}

#endif

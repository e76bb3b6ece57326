// The signs that a draw is wrong. A draw that has none gets no finding, and a repair works if it leaves none.
#ifndef FRUSTA_EXPLAIN_SYMPTOMS_H
#define FRUSTA_EXPLAIN_SYMPTOMS_H

#include "explain/trial.h"

typedef enum fr_symptom {
    // Severe: with one of these, the other symptoms cannot be trusted.
    FR_BROKEN_NUMBERS = 1 << 0,
    FR_MODEL_TRANSPOSED = 1 << 1,
    FR_VIEW_TRANSPOSED = 1 << 2,
    FR_PROJECTION_TRANSPOSED = 1 << 3,
    FR_ANY_TRANSPOSED = 7 << 1,
    FR_OUT_OF_ORDER = 1 << 4,
    FR_SEVERE_SYMPTOMS = (1 << 5) - 1,

    FR_LOOKS_BACKWARDS = 1 << 5,
    FR_VIEW_MIRRORS = 1 << 6,
    FR_X_NEGATED = 1 << 7,
    FR_UPSIDE_DOWN = 1 << 8,
    FR_STRETCHED = 1 << 9,
    FR_NO_NEAR_PLANE = 1 << 10,
    FR_DEPTH_BACKWARDS = 1 << 11,
    FR_CLEAR_BLOCKS = 1 << 12,
    FR_BAD_DEPTH_RANGE = 1 << 13,
    FR_BAD_VIEWPORT = 1 << 14,
    FR_BAD_SCISSOR = 1 << 15,

    // The draw differs from the intent. Round numbers can show which planes were meant, too.
    FR_WRONG_PLANES = 1 << 16,
    FR_WRONG_FOV = 1 << 17,
    FR_WRONG_CAMERA = 1 << 18,

    // These need the geometry.
    FR_INVISIBLE = 1 << 19,
    FR_INSIDE_OUT = 1 << 20,
    FR_HIDDEN_SHOWS = 1 << 21,
    FR_CLEAR_CUTS = 1 << 22,
    FR_NO_PRECISION = 1 << 23,
    FR_PINHOLE = 1 << 24,
} fr_symptom;

// Those that the matrices and state show without drawing, which cost next to nothing to find.
uint32_t fr_symptoms_in_numbers(const fr_subject *subject, const fr_setup *setup);
uint32_t fr_symptoms_drawn(fr_trial *trial, const fr_setup *setup, const fr_survey *survey);

// Not finite, or flattening everything so far that no triangle has an area.
bool fr_matrix_is_broken(const fr_setup *setup, fr_role role);
bool fr_matrix_looks_transposed(const fr_setup *setup, fr_role role);
bool fr_view_mirrors(const fr_setup *setup);
// Whether a positive number is round: within `tolerance` of itself from one of so many steps between powers of ten.
bool fr_has_few_digits(double value, double steps_a_decade, double tolerance);
// The projection's aspect over the viewport's.
double fr_stretch_of(const fr_setup *setup, const fr_projection_params *params);

#endif

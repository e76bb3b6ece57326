// What a pasted matrix was taken to be, and saying so.
#ifndef FRUSTA_CLI_EXPLAIN_MATRIX_REPORT_H
#define FRUSTA_CLI_EXPLAIN_MATRIX_REPORT_H

#include "../console.h"
#include "../values.h"
#include "frusta/explain.h"

#include <math.h>

typedef enum cli_layout {
    CLI_BY_ROWS = 1,
    CLI_BY_COLUMNS,
} cli_layout;

// The words for a cli_layout and for an fr_vector_side.
extern const cli_word cli_layouts[], cli_vector_sides[];

// Where 16 numbers in that order have their translation.
static inline fr_layout cli_storage_of(cli_layout layout, fr_vector_side vectors) {
    return (layout == CLI_BY_ROWS) == (vectors == FR_ROW_VECTORS) ? FR_LAYOUT_TRANSLATION_AT_12
                                                                  : FR_LAYOUT_TRANSLATION_AT_3;
}

typedef enum cli_matrix_use {
    CLI_AS_MODEL = 1,
    CLI_AS_VIEW,
    CLI_AS_POSE,
    CLI_AS_PROJECTION,
} cli_matrix_use;

// Zero or NULL for a flag that is not given.
typedef struct cli_pasted {
    const char *text;
    const char *from, *to; // presets
    uint32_t layout;       // cli_layout
    uint32_t vectors;      // fr_vector_side
    uint32_t use;          // cli_matrix_use
} cli_pasted;

typedef struct cli_reading {
    cli_layout layout;
    fr_vector_side vectors;
    fr_mat4 matrix;
    fr_matrix_facts facts;
    bool guessed; // the layout was not given
} cli_reading;

typedef struct cli_conversion {
    const char *from, *to;
    cli_matrix_use use;
    float numbers[16]; // in the order of the pasted ones
} cli_conversion;

// It shrinks depth, and by another factor than the rest.
static inline bool cli_looks_orthographic(const cli_reading *read) {
    const float *m = read->matrix.m;
    return read->facts.kind == FR_MATRIX_AXIS_ALIGNED && m[10] != 0 &&
           ((fabsf(m[10]) < 1 && fabsf(m[10]) < fabsf(m[0])) || fabsf(m[0]) < 0.05F) && m[10] != m[0];
}

static inline bool cli_has_lens(const cli_reading *read) {
    return read->facts.kind == FR_MATRIX_PERSPECTIVE ||
           (read->facts.kind == FR_MATRIX_AXIS_ALIGNED && read->matrix.m[10] != 0);
}

static inline bool cli_is_affine(const cli_reading *read) {
    return read->facts.kind == FR_MATRIX_AFFINE || read->facts.kind == FR_MATRIX_AXIS_ALIGNED;
}

// Whether the preset's builders make a projection that points these ways.
static inline bool cli_points_as(const fr_matrix_facts *facts, fr_convention preset) {
    const bool negates_y = (preset.ndc_y == FR_Y_DOWN) != (preset.view_axes == FR_VIEW_AXES_PLUS_Z_Y_DOWN);
    return facts->looks_along_plus_z == (preset.view_axes != FR_VIEW_AXES_MINUS_Z_Y_UP) &&
           facts->negates_y == negates_y;
}

void cli_print_matrix_text(const cli_pasted *pasted, const cli_reading *read, const cli_conversion *done);
cli_exit cli_print_matrix_json(const cli_reading *read, const cli_conversion *done);

#endif

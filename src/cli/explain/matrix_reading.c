#include "matrix_reading.h"

#include <math.h>

const cli_word cli_layouts[] = {{"rows", FR_BY_ROWS}, {"columns", FR_BY_COLUMNS}, {0}};
const cli_word cli_vector_sides[] = {{"column", FR_COLUMN_VECTORS}, {"row", FR_ROW_VECTORS}, {0}};

cli_matrix_reading cli_read_matrix_as(const fr_pasted_matrix *pasted, fr_matrix_layout layout, fr_vector_side vectors) {
    cli_matrix_reading read = {.layout = layout, .vectors = vectors};
    read.matrix = fr_explain_settle_matrix(pasted, layout, vectors == FR_ROW_VECTORS);
    (void)fr_explain_matrix(&read.matrix, &read.facts, NULL);
    return read;
}

// An orthographic projection shrinks depth, and by a different factor from x.
bool cli_looks_orthographic(const cli_matrix_reading *read) {
    const float *m = read->matrix.m;
    return read->facts.kind == FR_MATRIX_AXIS_ALIGNED && m[10] != 0 &&
           ((fabsf(m[10]) < 1 && fabsf(m[10]) < fabsf(m[0])) || fabsf(m[0]) < 0.05F) && m[10] != m[0];
}

bool cli_is_affine(const cli_matrix_reading *read) {
    return read->facts.kind == FR_MATRIX_AFFINE || read->facts.kind == FR_MATRIX_AXIS_ALIGNED;
}

bool cli_points_as(const fr_matrix_facts *facts, fr_convention preset) {
    const bool negates_y = (preset.ndc_y == FR_Y_DOWN) != (preset.view_axes == FR_VIEW_AXES_PLUS_Z_Y_DOWN);
    return facts->looks_along_plus_z == (preset.view_axes != FR_VIEW_AXES_MINUS_Z_Y_UP) &&
           facts->negates_y == negates_y;
}

int cli_sense_of(const cli_matrix_reading *read) {
    return read->facts.kind == FR_MATRIX_OTHER ? 0 : read->facts.kind == FR_MATRIX_COMBINED ? 1 : 2;
}

// Sixteen numbers, read in one layout and for vectors on one side.
#ifndef FRUSTA_CLI_EXPLAIN_MATRIX_READING_H
#define FRUSTA_CLI_EXPLAIN_MATRIX_READING_H

#include "../values.h"
#include "frusta/explain.h"

// The words for an fr_matrix_layout and for an fr_vector_side.
extern const cli_word cli_layouts[], cli_vector_sides[];

typedef enum cli_matrix_use {
    CLI_AS_MODEL = 1,
    CLI_AS_VIEW,
    CLI_AS_POSE,
    CLI_AS_PROJECTION,
} cli_matrix_use;

typedef struct cli_matrix_reading {
    fr_matrix_layout layout;
    fr_vector_side vectors;
    fr_mat4 matrix;
    fr_matrix_facts facts;
    bool guessed; // the layout was not given
} cli_matrix_reading;

cli_matrix_reading cli_read_matrix_as(const fr_pasted_matrix *pasted, fr_matrix_layout layout, fr_vector_side vectors);
// How much sense a reading makes: 2 for one transform or projection, 1 for their product, and 0 for anything else.
int cli_sense_of(const cli_matrix_reading *read);
bool cli_is_affine(const cli_matrix_reading *read);
bool cli_looks_orthographic(const cli_matrix_reading *read);
// Whether the preset's builders make a projection that looks along the same z, with the same sign of y.
bool cli_points_as(const fr_matrix_facts *facts, fr_convention preset);

#endif

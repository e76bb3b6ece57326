// frusta explain --matrix
#ifndef FRUSTA_CLI_EXPLAIN_MATRIX_H
#define FRUSTA_CLI_EXPLAIN_MATRIX_H

#include "../console.h"
#include "matrix_reading.h"

// Zero or NULL for a flag that is not given.
typedef struct cli_pasted {
    const char *text;
    const char *from, *to; // presets
    uint32_t layout;       // fr_matrix_layout
    uint32_t vectors;      // fr_vector_side
    uint32_t use;          // cli_matrix_use
} cli_pasted;

cli_exit cli_explain_matrix(const cli_pasted *pasted, bool json);

#endif

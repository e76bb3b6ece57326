// What a matrix is, on standard output.
#ifndef FRUSTA_CLI_EXPLAIN_MATRIX_REPORT_H
#define FRUSTA_CLI_EXPLAIN_MATRIX_REPORT_H

#include "../console.h"
#include "matrix_reading.h"

typedef struct cli_conversion {
    const char *from, *to; // presets; `to` is NULL if no conversion was asked for
    cli_matrix_use use;
    bool is_from_given, is_use_given; // by a flag, and not guessed
    float numbers[16];                // in the order of the pasted ones
} cli_conversion;

void cli_print_matrix(const cli_matrix_reading *read, const cli_conversion *done);
cli_exit cli_print_matrix_json(const cli_matrix_reading *read, const cli_conversion *done);

#endif

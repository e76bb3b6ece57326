// frusta explain --matrix
#ifndef FRUSTA_CLI_EXPLAIN_MATRIX_H
#define FRUSTA_CLI_EXPLAIN_MATRIX_H

#include "matrix_report.h"

cli_exit cli_explain_matrix(const cli_pasted *pasted, bool json);

#endif

// An explanation on standard output.
#ifndef FRUSTA_CLI_EXPLAIN_REPORT_H
#define FRUSTA_CLI_EXPLAIN_REPORT_H

#include "../console.h"
#include "frusta/explain.h"

// Both need the descriptor's traces.
void cli_print_explanation(const fr_explain_desc *desc, const fr_explanation *explanation);
cli_exit cli_print_explanation_json(const fr_explain_desc *desc, const fr_explanation *explanation);

#endif

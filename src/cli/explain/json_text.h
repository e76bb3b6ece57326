// JSON as programs write it when their numbers have gone wrong.
#ifndef FRUSTA_CLI_EXPLAIN_JSON_TEXT_H
#define FRUSTA_CLI_EXPLAIN_JSON_TEXT_H

#include "../console.h"
#include "../text.h"

#define CLI_JSON_FLOATS JSON_REAL_PRECISION(8) // the matrices are floats, so further digits would be noise

// Every number is a real. JSON has none that is not finite, so NaN, inf, 1e999 and their like become strings.
cli_exit cli_json_load(const char *path, json_t **root);

// Reads a number, or one of those strings, or null, which is how JavaScript writes NaN.
bool cli_json_number(const json_t *value, double *number);

// A number that is not finite is null.
json_t *cli_json_real(double number);
json_t *cli_json_reals(const double *numbers, size_t count);

#endif

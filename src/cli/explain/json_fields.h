// Reading the fields of a JSON file that a person wrote. Each refusal names the file's `path`, and says what is
// allowed.
#ifndef FRUSTA_CLI_EXPLAIN_JSON_FIELDS_H
#define FRUSTA_CLI_EXPLAIN_JSON_FIELDS_H

#include "../console.h"
#include "../values.h"

#define CLI_REFUSE_FILE(path, format, ...) CLI_FAIL(CLI_FAILED, "%s: " format, path, __VA_ARGS__)

// NULL if the field is missing or null.
json_t *cli_json_field(const json_t *object, const char *name);
// Refuses a field that is not in `known`, which ends with NULL, and suggests the nearest. `owner` goes before its name.
cli_exit cli_json_check_fields(const char *path, json_t *object, const char *owner, const char *const *known);
// Leaves `chosen` alone if `value` is NULL.
cli_exit cli_json_read_word(const char *path, const char *name, const json_t *value, const cli_word *words,
                            uint32_t *chosen);
// Reads a list of exactly `count` numbers. `meaning` tells the user what they are.
cli_exit cli_json_read_numbers(const char *path, const char *name, const json_t *list, size_t count,
                               const char *meaning, double *numbers);

#endif

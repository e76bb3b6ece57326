// Names come from files and from the command line as any bytes at all.
#ifndef FRUSTA_CLI_TEXT_H
#define FRUSTA_CLI_TEXT_H

#include <jansson.h>
#include <stdbool.h>

typedef enum cli_text_use {
    CLI_FOR_TERMINAL, // control characters are replaced too, so that they cannot break the line or drive the terminal
    CLI_FOR_JSON,
} cli_text_use;

// A copy to free, with U+FFFD for each byte that is not UTF-8. NULL when there is no memory.
char *cli_text(const char *bytes, cli_text_use use);
json_t *cli_json_text(const char *bytes);
// These take both over. NULL, as for any failure in Jansson, if either is.
json_t *cli_json_appended(json_t *array, json_t *item);
json_t *cli_json_updated(json_t *object, json_t *members);

bool cli_starts_with(const char *text, const char *start);
// Of the folder that the first `length` bytes of a path lead to a name in, with its last slash.
size_t cli_folder_length(const char *path, size_t length);
// What follows the last slash, if there is one.
const char *cli_base_name(const char *path);

#endif

// JSON within the context's limits. Jansson allocates from the C library, so the text is weighed before it is parsed.
#ifndef FRUSTA_IO_JSON_H
#define FRUSTA_IO_JSON_H

#include "io/model/text.h"

#include <jansson.h>

// Checks the nesting, and reserves the memory that the text's tree will take. Give that back once the tree is freed.
fr_status fr_json_admit(const fr_context *context, fr_span text, const char *name, uint64_t *reserved, fr_error *error);

// Where an allocation fails, the parser mostly gives up without a word.
static inline bool fr_json_ran_out_of_memory(const json_error_t *fault) {
    return fault->text[0] == '\0' || json_error_code(fault) == json_error_out_of_memory;
}

#endif

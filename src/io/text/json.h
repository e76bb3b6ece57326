// JSON within the context's limits. Jansson allocates from the C library, so the text is weighed before it is parsed.
#ifndef FRUSTA_IO_TEXT_JSON_H
#define FRUSTA_IO_TEXT_JSON_H

#include "io/text/text.h"

#include <jansson.h>

typedef struct fr_json_document {
    json_t *root;
    uint64_t reserved_bytes;
} fr_json_document;

// Whether an object comes first, after any blanks and comments. JSON has no comments, but its reader can say so.
bool fr_json_starts_with_object(fr_span text);

// `text` is all of the file's text, or a part of a binary file. Every number is read as a real. Release the document
// even after a failure.
fr_status fr_json_parse(const fr_context *context, const fr_input_file *file, fr_span text, size_t jansson_flags,
                        fr_json_document *document, fr_error *error);
void fr_json_release(const fr_context *context, fr_json_document *document);

#endif

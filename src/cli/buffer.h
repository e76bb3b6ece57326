// Text that grows, which starts zeroed. Look at `has_failed` once, at the end, and free `text`.
#ifndef FRUSTA_CLI_BUFFER_H
#define FRUSTA_CLI_BUFFER_H

#include "console.h"

typedef struct cli_buffer {
    char *text; // with a zero after it
    size_t size, capacity;
    bool has_failed; // for lack of memory
} cli_buffer;

void cli_buffer_add(cli_buffer *buffer, const char *bytes, size_t size);
void cli_buffer_print(cli_buffer *buffer, const char *format, ...) CLI_PRINTF(2);
// Adds all of a file, or of standard input for "-". With `is_text` it stops soon after a zero, since a device may have
// no end. False on failure, with the cause in errno.
bool cli_buffer_read(cli_buffer *buffer, const char *path, bool is_text);

#endif

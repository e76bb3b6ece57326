// A whole file in memory.
//
// It is a copy, not a mapping. Another program may save the file again at any moment: a mapping would then raise
// SIGBUS, or show a reader's second pass other bytes than its first had counted.
#ifndef FRUSTA_IO_INPUT_FILE_H
#define FRUSTA_IO_INPUT_FILE_H

#include "frusta/io.h"

// So many zero bytes follow the content. A scanner stops at them, and so needs no other test for the end.
#define FR_INPUT_PADDING 64

typedef struct fr_input_file {
    const char *bytes;
    size_t size;
    const char *name; // for messages: the caller's `path`, not a copy, or "standard input"
    void *memory;     // what to release
} fr_input_file;

// For a path that the user named, which may be a pipe, or "-" for standard input.
fr_status fr_input_file_open(fr_context *context, const char *path, fr_input_file *file, fr_error *error);
// For a path that a file named. Takes over what opening it returned, even -1, and refuses all but a regular file.
fr_status fr_input_file_adopt(fr_context *context, int descriptor, const char *path, fr_input_file *file,
                              fr_error *error);
// For bytes that the caller holds, which have no padding.
fr_status fr_input_file_copy(fr_context *context, const fr_memory_file *given, fr_input_file *file, fr_error *error);
// A zeroed or closed file is left as it is. The name stays.
void fr_input_file_close(fr_context *context, fr_input_file *file);

#endif

// Writing a file so that it appears whole or not at all.
#ifndef FRUSTA_IO_OUTPUT_FILE_H
#define FRUSTA_IO_OUTPUT_FILE_H

#include "base/memory.h"

// A file written under a temporary name beside the one that it is to have. Zeroed, it is nothing.
typedef struct fr_staged_file {
    char *temporary_path;
    char *path;
} fr_staged_file;

typedef FR_ARRAY(char) fr_held_bytes;

typedef struct fr_output_file {
    const fr_context *context;
    const char *name; // for messages
    int descriptor;
    bool borrowed;         // standard output stays open
    bool unnamed;          // until it is whole, so that not even a kill leaves a part behind
    fr_staged_file staged; // zeroed for a device or a pipe, which is written in place
    fr_held_bytes *held;   // if given, it takes the bytes instead
} fr_output_file;

// The path "-" is standard output, which costs no allocation. `only_over_own` is as in fr_save_desc.
fr_status fr_output_file_open(fr_context *context, const char *path, bool only_over_own, fr_output_file *file,
                              fr_error *error);
fr_status fr_output_file_write(fr_output_file *file, const void *bytes, size_t size, fr_error *error);
// Takes the writing's status, and returns the file's. Leaves `staged` to commit or discard, also when it fails.
fr_status fr_output_file_close(fr_context *context, fr_output_file *file, fr_status written, fr_error *error);

// Both leave `file` zeroed, and no temporary file.
fr_status fr_staged_file_commit(const fr_context *context, fr_staged_file *file, fr_error *error);
void fr_staged_file_discard(const fr_context *context, fr_staged_file *file);

#endif

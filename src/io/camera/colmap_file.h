// One file of a COLMAP model. Text and binary files have the same records with the same fields, and these read either.
#ifndef FRUSTA_IO_CAMERA_COLMAP_FILE_H
#define FRUSTA_IO_CAMERA_COLMAP_FILE_H

#include "io/text/text.h"

#include <limits.h>

typedef struct fr_colmap_model {
    fr_span folder;        // empty, or with a slash at its end
    const char *extension; // ".txt" or ".bin"
} fr_colmap_model;

// The model that a file is part of, going by its name. The extension is NULL if there is none.
fr_colmap_model fr_colmap_model_of_file(const char *path);
// A folder with no model counts as text, and so is told which text file it lacks.
fr_colmap_model fr_colmap_model_in(fr_span folder);

// `stem` is a file's name without its extension.
bool fr_colmap_has_file(fr_colmap_model model, const char *stem);

typedef struct fr_colmap_file {
    char path[FR_PATH_BYTES];
    fr_input_file input;
    bool is_binary;
    const char *at, *end;
    const char *record;    // where the current one starts, or NULL before the first
    uint64_t records_left; // in a binary file
    fr_fault fault;
} fr_colmap_file;

// `file` starts zeroed. Close its `input`, also on failure. It may open with a fault.
fr_status fr_colmap_open(fr_context *context, fr_colmap_model model, const char *stem, fr_colmap_file *file,
                         fr_error *error);

// False after the last, or after a fault.
bool fr_colmap_next_record(fr_colmap_file *file);
// Whether a line of text has no more fields.
bool fr_colmap_ends_line(const fr_colmap_file *file);

// The first fault is kept, so a reader may take a whole record and test once. `what` names the field in its message,
// and `bytes` is its size in a binary file.
double fr_colmap_read_whole(fr_colmap_file *file, size_t bytes, const char *what);
// Of the items that follow it, which in a binary file take at least `item_bytes` each. 0 after a fault.
uint64_t fr_colmap_read_count(fr_colmap_file *file, size_t bytes, size_t item_bytes, const char *what);
void fr_colmap_read_finite(fr_colmap_file *file, double *numbers, size_t count);
// A value that is a word in text. Gives an empty word and its number, or its word and -1.
double fr_colmap_read_enum(fr_colmap_file *file, const char *what, fr_span *word);
// What ends a picture's record: its name, and its points, which are skipped.
fr_span fr_colmap_read_name_and_points(fr_colmap_file *file);

#endif

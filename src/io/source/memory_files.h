// The files that a caller holds in memory, found by the names that a model gives them.
#ifndef FRUSTA_IO_SOURCE_MEMORY_FILES_H
#define FRUSTA_IO_SOURCE_MEMORY_FILES_H

#include "io/source/confinement.h"
#include "io/text/names.h"

// Zeroed, it is empty.
typedef struct fr_memory_files {
    fr_names keys;                           // each file's path in its plainest form, and again in lower case
    FR_ARRAY(const fr_memory_file *) owners; // of each key
} fr_memory_files;

// Release them even on failure.
fr_status fr_memory_files_index(const fr_context *context, const fr_load_desc *desc, fr_memory_files *files,
                                fr_error *error);
void fr_memory_files_release(const fr_context *context, fr_memory_files *files);

// Takes a name as loosely as fr_find_file does, and counts its steps alike. NULL if there is no such file.
const fr_memory_file *fr_memory_files_find(const fr_memory_files *files, fr_confinement *steps, fr_span folder,
                                           fr_span name);

#endif

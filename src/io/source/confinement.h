// Which files on disk a model may name, and how long the search for them may take.
#ifndef FRUSTA_IO_SOURCE_CONFINEMENT_H
#define FRUSTA_IO_SOURCE_CONFINEMENT_H

#include "base/os.h"
#include "io/input_file.h"

typedef struct fr_path {
    char text[FR_PATH_BYTES];
} fr_path;

typedef struct fr_confinement {
    fr_context *context;
    const char *model;  // its path
    const char *folder; // as the caller gave it, or NULL
    fr_path root;       // that or the model's own folder, resolved; empty if there is neither
    bool led_outside;   // in the search that is going on
    uint64_t steps;     // that searches have taken besides the first
    uint64_t entries;   // of folders, that they have read
} fr_confinement;

// Sets `root`. Only a model that `is_on_disk` can have a folder of its own.
fr_status fr_confinement_settle(fr_confinement *self, bool is_on_disk, fr_error *error);

// Counts a look at a path that may lead nowhere. False once there have been too many.
bool fr_confinement_step(fr_confinement *self, size_t path_length);
bool fr_confinement_is_exhausted(const fr_confinement *self);

// Whether an absolute path that a model names may even be looked at.
bool fr_confinement_may_look(fr_confinement *self, const char *path);
// A search asks about each path that it tries.
bool fr_confinement_allow(fr_confinement *self, const fr_path *path);
// Whether a search may read a folder's entries. Its path is empty, or ends in a slash.
bool fr_confinement_may_list(fr_confinement *self, const fr_path *folder);

// Reads a path that a search found. Only a regular file, and it never waits for a writer.
fr_status fr_confinement_read(const fr_confinement *self, const char *path, fr_input_file *file, fr_error *error);

#endif

// The one way in for the files that a model names, which keeps them inside fr_load_desc's confinement.
#ifndef FRUSTA_IO_SOURCE_SOURCE_H
#define FRUSTA_IO_SOURCE_SOURCE_H

#include "frusta/io.h"
#include "io/text/names.h"

#include <limits.h>

typedef struct fr_path {
    char text[PATH_MAX];
} fr_path;

typedef struct fr_references {
    fr_context *context;
    const char *model; // its path
    fr_load_desc desc;
    bool only_listing;            // the reader stops once it has mentioned every name
    fr_path root;                 // `desc.confine` or the model's folder, resolved; empty if the model has no folder
    bool led_outside;             // in the search that is going on
    fr_error refusal;             // the first, which fails the load
    fr_names files;               // their resolved paths
    FR_ARRAY(fr_input_file) kept; // numbered alike; zeroed until one is read
    uint64_t steps;               // that searches have taken besides the first
    uint64_t entries;             // of folders, that they have read
    // Searches for `desc.on_mention` alone, so that names which are not used cannot fail the load. Or NULL.
    struct fr_references *scout;
} fr_references;

// `desc` may be NULL. Release them even on failure.
fr_status fr_references_start(fr_references *references, fr_context *context, const char *model,
                              const fr_load_desc *desc, fr_error *error);

void fr_references_release(fr_references *references);

// Numbers a path that a search found. Every way of spelling one file's gets the same. FR_NO_INDEX when there is no
// memory.
uint32_t fr_references_number(fr_references *references, const char *path, bool *is_new);

// Counts a look at a path that may lead nowhere. False once there have been too many, which fails the load.
bool fr_references_step(fr_references *references, const fr_path *path);
// Whether a search may read a folder's entries. Its path is empty, or ends in a slash.
bool fr_references_may_list(fr_references *references, const fr_path *folder);

// A search asks about each path that it tries, and ends with one of the other two calls.
bool fr_references_allow(fr_references *references, const fr_path *path);
void fr_references_found(fr_references *references, const fr_path *path);
// Says why the `kind` of file with that name was not found. True if that fails the load, and false if it is missing.
bool fr_references_give_up(fr_references *references, const char *referrer, const char *kind, fr_span name,
                           fr_error *cause);

// Opens a path that a search found, from any thread. Only a regular file, and it never waits for a writer.
fr_status fr_references_open(const fr_references *references, const char *path, fr_input_file *file, fr_error *error);
// The same, by its number too, for a file that may be named many times. It is read once, and kept until the release.
fr_status fr_references_borrow(fr_references *references, const char *path, uint32_t number, fr_input_file *file,
                               fr_error *error);

#endif

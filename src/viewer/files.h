// A list of model files, and whether they have changed on disk.
#ifndef FRUSTA_VIEWER_FILES_H
#define FRUSTA_VIEWER_FILES_H

#include "cli/mentions.h"

typedef struct file_list {
    char **paths; // its own copies
    uint32_t count;
    uint64_t stamp_read, stamp_seen; // of the files' states when last read, and when last looked at
} file_list;

cli_exit files_add(file_list *files, const char *path);
void files_clear(file_list *files);

// Not if one is standard input or a pipe.
bool files_can_be_read_again(const file_list *files);
// Call it before reading them, so that a change during the reading counts as a change.
void files_mark_read(file_list *files);
// Whether they have changed since they were read, but not since the last call: a writer seems to have finished.
// The files that they name count too.
bool files_changed_and_settled(file_list *files, const cli_mentions *named);

#endif

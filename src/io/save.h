// Saving any file, alone or in a group.
#ifndef FRUSTA_IO_SAVE_H
#define FRUSTA_IO_SAVE_H

#include "frusta/io.h"
#include "io/output_file.h"

typedef fr_status fr_file_writer(fr_context *context, const void *content, fr_output_file *file, fr_error *error);

// The last three are as in fr_save_desc.
typedef struct fr_destination {
    const char *path;
    fr_save_group *group;
    bool only_over_own, hold_standard_output;
} fr_destination;

fr_status fr_save_file(fr_context *context, fr_destination to, fr_file_writer *write, const void *content,
                       fr_error *error);

#endif

// Saving a file so that it appears whole or not at all, alone or with its group.
#ifndef FRUSTA_IO_SAVE_H
#define FRUSTA_IO_SAVE_H

#include "base/memory.h"
#include "base/os.h"
#include "frusta/io.h"

// Frusta's mark on the PNG pictures that it saves. Depth, ids and normals are data, and have none. It is a whole chunk,
// which follows the header. By its type's capitals, decoders skip it, and an editor that changes the pixels must drop
// it.
#define FR_MARK_CHUNK "\0\0\0\6frUSFrusta\xcf\x7e\xc8\xdf"
#define FR_MARK_BYTES (sizeof FR_MARK_CHUNK - 1)
#define FR_PNG_SIGNATURE "\x89PNG\r\n\x1a\n"

typedef FR_ARRAY(char) fr_held_bytes;

typedef struct fr_output_file {
    fr_context *context;
    const char *name; // for messages
    int descriptor;
    bool is_temporary;   // and not a device or a pipe, which is written in place
    fr_held_bytes *held; // if given, it takes the bytes instead
} fr_output_file;

fr_status fr_output_file_write(fr_output_file *file, const void *bytes, size_t size, fr_error *error);

// Of a temporary file, so that its start can be written again.
fr_status fr_output_file_rewind(fr_output_file *file, fr_error *error);

#define FR_TEMPORARY_PATH_BYTES (FR_PATH_BYTES + 64) // a folder, ".frusta-", two numbers and ".tmp"

// A file that is being written, and has not yet taken its place.
typedef struct fr_pending_file {
    fr_output_file file;
    fr_save_group *group;
    bool is_standard_output;
    size_t held_before; // by the group, of standard output
    fr_os_target target;
    char temporary_path[FR_TEMPORARY_PATH_BYTES]; // empty while it has no name
} fr_pending_file;

// `path` must last until it is closed, which it must be unless this fails.
fr_status fr_pending_file_open(fr_pending_file *pending, fr_context *context, const char *path,
                               const fr_save_desc *desc, fr_error *error);
// Puts it in place, or in its group, if `status` is FR_OK, and otherwise leaves nothing of it.
fr_status fr_pending_file_close(fr_pending_file *pending, fr_status status, fr_error *error);

typedef fr_status fr_file_writer(fr_context *context, const void *content, fr_output_file *file, fr_error *error);

// The path "-" is standard output, which costs no allocation. What `desc` says of the content is left to `write`.
fr_status fr_save_file(fr_context *context, const char *path, const fr_save_desc *desc, fr_file_writer *write,
                       const void *content, fr_error *error);

#endif

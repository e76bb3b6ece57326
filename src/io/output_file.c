#include "io/output_file.h"

#include "base/cancel.h"
#include "base/context.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/os.h"
#include "frusta/io.h"
#include "io/text/scan.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define TEMPORARY_NAME_BYTES 64 // ".frusta-", two numbers and ".tmp"

static fr_status fail_with_errno(const char *name, fr_error *error) {
    return FR_FAIL(error, FR_ERROR_FILE, "%s: cannot write: %s", name, strerror(errno));
}

static void forget(const fr_context *context, fr_staged_file *file) {
    fr_free(context, file->temporary_path);
    fr_free(context, file->path);
    *file = (fr_staged_file){0};
}

static const char *choose_temporary_path(fr_context *context, fr_staged_file *file) {
    const int length = (int)fr_span_size(fr_folder_of(file->path));
    (void)snprintf(file->temporary_path, length + TEMPORARY_NAME_BYTES, "%.*s.frusta-%" PRId64 "-%" PRIu64 ".tmp",
                   length, file->path, fr_os_process_id(), fr_context_next_serial(context));
    return file->temporary_path;
}

static fr_status open_temporary(fr_context *context, const fr_os_target *target, fr_output_file *file,
                                fr_error *error) {
    fr_staged_file staged = {fr_alloc(context, fr_span_size(fr_folder_of(target->path)) + TEMPORARY_NAME_BYTES, 1),
                             fr_alloc_copy(context, target->path, strlen(target->path) + 1, 1)};
    if (!staged.temporary_path || !staged.path) {
        forget(context, &staged);
        return FR_OUT_OF_MEMORY(error);
    }
    file->descriptor = fr_os_create_unnamed(target);
    file->unnamed = file->descriptor >= 0;
    while (file->descriptor < 0) {
        file->descriptor = fr_os_create(choose_temporary_path(context, &staged), target);
        if (file->descriptor < 0 && errno != EEXIST) {
            const fr_status status = fail_with_errno(file->name, error);
            forget(context, &staged);
            return status;
        }
    }
    file->staged = staged;
    return FR_OK;
}

fr_status fr_output_file_open(fr_context *context, const char *path, bool only_over_own, fr_output_file *file,
                              fr_error *error) {
    if (strcmp(path, "-") == 0) {
        *file =
            (fr_output_file){context, .name = "standard output", .descriptor = FR_OS_STANDARD_OUTPUT, .borrowed = true};
        return FR_OK;
    }
    *file = (fr_output_file){context, .name = path};
    fr_os_target target;
    FR_TRY(only_over_own ? fr_image_may_replace(path, error) : FR_OK);
    if (!fr_os_find_target(path, &target)) {
        return fail_with_errno(path, error);
    }
    if (only_over_own) { // a rename onto the name itself follows no link, even one that was put there just now
        (void)snprintf(target.path, sizeof target.path, "%s", path);
    }
    if (only_over_own || target.kind == FR_OS_NOTHING || target.kind == FR_OS_REGULAR) {
        return open_temporary(context, &target, file, error);
    }
    while ((file->descriptor = fr_os_open_in_place(&target, FR_CANCEL_POLL_SECONDS)) < 0 && errno == EAGAIN) {
        FR_TRY(fr_is_cancelled(context) ? FR_CANCELLED(error) : FR_OK);
    }
    return file->descriptor < 0 ? fail_with_errno(path, error) : FR_OK;
}

fr_status fr_output_file_write(fr_output_file *file, const void *bytes, size_t size, fr_error *error) {
    fr_held_bytes *held = file->held;
    if (held && size > 0) {
        if (!FR_RESERVE(file->context, *held, held->count + size)) {
            return FR_OUT_OF_MEMORY(error);
        }
        memcpy(held->items + held->count, bytes, size);
        held->count += size;
        return FR_OK;
    }
    for (size_t done = 0; done < size;) {
        const ptrdiff_t written =
            fr_os_write(file->descriptor, (const char *)bytes + done, size - done, FR_CANCEL_POLL_SECONDS);
        if (written < 0) {
            return fail_with_errno(file->name, error);
        }
        done += (size_t)written;
        // A stream that is flowing gets whole frames.
        FR_TRY((written == 0 || file->staged.path) && fr_is_cancelled(file->context) ? FR_CANCELLED(error) : FR_OK);
    }
    return FR_OK;
}

static fr_status give_name(fr_context *context, fr_output_file *file, fr_error *error) {
    while (!fr_os_name(file->descriptor, choose_temporary_path(context, &file->staged))) {
        if (errno != EEXIST) {
            return fail_with_errno(file->name, error);
        }
    }
    file->unnamed = false;
    return FR_OK;
}

fr_status fr_output_file_close(fr_context *context, fr_output_file *file, fr_status written, fr_error *error) {
    fr_status status = written == FR_OK && file->unnamed ? give_name(context, file, error) : written;
    if (file->unnamed) {
        forget(context, &file->staged);
    }
    // A network file system may report a full disk only now.
    if (!file->borrowed && !fr_os_close(file->descriptor) && status == FR_OK) {
        status = fail_with_errno(file->name, error);
    }
    return status;
}

fr_status fr_staged_file_commit(const fr_context *context, fr_staged_file *file, fr_error *error) {
    if (file->path && !fr_os_replace(file->path, file->temporary_path)) {
        const fr_status status = fail_with_errno(file->path, error);
        fr_staged_file_discard(context, file);
        return status;
    }
    forget(context, file);
    return FR_OK;
}

void fr_staged_file_discard(const fr_context *context, fr_staged_file *file) {
    if (file->path) {
        (void)remove(file->temporary_path);
    }
    forget(context, file);
}

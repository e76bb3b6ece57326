#include "io/save.h"

#include "base/cancel.h"
#include "base/context.h"
#include "base/limits.h"
#include "io/text/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#define MARK_OFFSET 33 // past the signature and the header's chunk

// A file written under a temporary name beside the one that it is to have.
typedef struct staged_file {
    char *temporary_path, *path;
} staged_file;

struct fr_save_group {
    fr_context *context;
    FR_ARRAY(staged_file) waiting;
    fr_held_bytes standard_output;
};

static fr_status fail_with_errno(const char *name, fr_error *error) {
    return FR_FAIL(error, FR_ERROR_FILE, "%s: cannot write: %s", name, strerror(errno));
}

static fr_output_file standard_output(fr_context *context) {
    return (fr_output_file){context, "standard output", FR_OS_STANDARD_OUTPUT};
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
        FR_TRY((written == 0 || file->is_temporary) && fr_is_cancelled(file->context) ? FR_CANCELLED(error) : FR_OK);
    }
    return FR_OK;
}

fr_status fr_output_file_rewind(fr_output_file *file, fr_error *error) {
    return fr_os_rewind(file->descriptor) ? FR_OK : fail_with_errno(file->name, error);
}

// A network file system may report a full disk only now.
static fr_status close_file(const fr_output_file *file, fr_status status, fr_error *error) {
    return !fr_os_close(file->descriptor) && status == FR_OK ? fail_with_errno(file->name, error) : status;
}

static fr_status commit(staged_file file, fr_error *error) {
    return fr_os_replace(file.path, file.temporary_path) ? FR_OK : fail_with_errno(file.path, error);
}

// ---- Groups ---------------------------------------------------------------------------------------------------------

fr_status fr_save_group_create(fr_context *context, fr_save_group **group, fr_error *error) {
    FR_REQUIRE(error, context);
    FR_REQUIRE(error, group);
    *group = fr_alloc_copy(context, &(fr_save_group){.context = context}, 1, sizeof **group);
    return *group ? FR_OK : FR_OUT_OF_MEMORY_IN(context, error);
}

static fr_status keep_waiting(fr_save_group *group, staged_file file, fr_error *error) {
    const staged_file kept = {fr_span_copy(group->context, fr_span_of(file.temporary_path)),
                              fr_span_copy(group->context, fr_span_of(file.path))};
    if (!kept.temporary_path || !kept.path || !FR_PUSH(group->context, group->waiting, kept)) {
        fr_free(group->context, kept.temporary_path);
        fr_free(group->context, kept.path);
        return FR_OUT_OF_MEMORY(error);
    }
    return FR_OK;
}

// Commits the files for as long as `status` stays FR_OK, and removes the rest.
static fr_status empty_group(fr_save_group *group, fr_status status, fr_error *error) {
    for (size_t i = 0; i < group->waiting.count; i++) {
        const staged_file file = group->waiting.items[i];
        status = status == FR_OK ? commit(file, error) : status;
        if (status != FR_OK) {
            fr_os_remove(file.temporary_path);
        }
        fr_free(group->context, file.temporary_path);
        fr_free(group->context, file.path);
    }
    group->waiting.count = group->standard_output.count = 0;
    return status;
}

fr_status fr_save_group_commit(fr_save_group *group, fr_error *error) {
    FR_REQUIRE(error, group);
    fr_output_file output = standard_output(group->context);
    const fr_held_bytes *held = &group->standard_output;
    return empty_group(group, fr_output_file_write(&output, held->items, held->count, error), error);
}

void fr_save_group_destroy(fr_save_group *group) {
    if (group) {
        (void)empty_group(group, FR_ERROR_CANCELLED, NULL);
        fr_free(group->context, group->waiting.items);
        fr_free(group->context, group->standard_output.items);
        fr_free(group->context, group);
    }
}

// ---- Files ----------------------------------------------------------------------------------------------------------

static bool bears_mark(const char *path) {
    char start[MARK_OFFSET + FR_MARK_BYTES];
    const int descriptor = fr_os_open(path);
    if (descriptor < 0) {
        return false;
    }
    const bool is_whole = fr_os_read_at(descriptor, 0, start, sizeof start) == sizeof start;
    (void)fr_os_close(descriptor);
    return is_whole && memcmp(start, FR_PNG_SIGNATURE, strlen(FR_PNG_SIGNATURE)) == 0 &&
           memcmp(start + MARK_OFFSET, FR_MARK_CHUNK, FR_MARK_BYTES) == 0;
}

fr_status fr_image_may_replace(const char *path, fr_error *error) {
    FR_REQUIRE(error, path);
    if (fr_os_is_link(path)) {
        return FR_FAIL(error, FR_ERROR_FILE, "%s: is a symbolic link, so it is left alone", path);
    }
    const fr_os_kind kind = fr_os_kind_at(path);
    if (kind != FR_OS_NOTHING && (kind != FR_OS_REGULAR || !bears_mark(path))) {
        return FR_FAIL(error, FR_ERROR_FILE, "%s: is not a picture that Frusta made, so it is left alone", path);
    }
    return FR_OK;
}

static const char *choose_temporary_path(fr_pending_file *self) {
    const char *path = self->target.path;
    (void)snprintf(self->temporary_path, sizeof self->temporary_path, "%.*s.frusta-%" PRId64 "-%" PRIu64 ".tmp",
                   (int)fr_span_size(fr_folder_of(path)), path, fr_os_process_id(),
                   fr_context_next_serial(self->file.context));
    return self->temporary_path;
}

// Where it can, the file has no name until it is whole, so that not even a kill leaves a part behind.
static fr_status open_temporary(fr_pending_file *self, fr_error *error) {
    fr_output_file *file = &self->file;
    file->is_temporary = true;
    file->descriptor = fr_os_create_unnamed(&self->target);
    while (file->descriptor < 0) {
        file->descriptor = fr_os_create(choose_temporary_path(self), &self->target);
        FR_TRY(file->descriptor >= 0 || errno == EEXIST ? FR_OK : fail_with_errno(file->name, error));
    }
    return FR_OK;
}

static fr_status close_temporary(fr_pending_file *self, fr_status status, fr_error *error) {
    const staged_file staged = {self->temporary_path, self->target.path};
    bool is_named = *self->temporary_path != '\0';
    while (status == FR_OK && !is_named) {
        is_named = fr_os_name(self->file.descriptor, choose_temporary_path(self));
        status = is_named || errno == EEXIST ? FR_OK : fail_with_errno(self->file.name, error);
    }
    status = close_file(&self->file, status, error);
    if (status == FR_OK) {
        status = self->group ? keep_waiting(self->group, staged, error) : commit(staged, error);
    }
    if (status != FR_OK && is_named) {
        fr_os_remove(staged.temporary_path);
    }
    return status;
}

static fr_status open_path(fr_pending_file *self, const char *path, bool only_over_own, fr_error *error) {
    fr_output_file *file = &self->file;
    fr_os_target *target = &self->target;
    FR_TRY(only_over_own ? fr_image_may_replace(path, error) : FR_OK);
    if (!fr_os_find_target(path, target)) {
        return fail_with_errno(path, error);
    }
    if (only_over_own) { // a rename onto the name itself follows no link, even one that was put there just now
        (void)snprintf(target->path, sizeof target->path, "%s", path);
    }
    if (only_over_own || target->kind == FR_OS_NOTHING || target->kind == FR_OS_REGULAR) {
        return open_temporary(self, error);
    }
    while ((file->descriptor = fr_os_open_in_place(target, FR_CANCEL_POLL_SECONDS)) < 0) {
        FR_TRY(errno != EAGAIN                  ? fail_with_errno(path, error)
               : fr_is_cancelled(file->context) ? FR_CANCELLED(error)
                                                : FR_OK);
    }
    return FR_OK;
}

fr_status fr_pending_file_open(fr_pending_file *pending, fr_context *context, const char *path,
                               const fr_save_desc *desc, fr_error *error) {
    if (*path == '\0') {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "path is empty");
    }
    if (desc->group && desc->group->context != context) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "desc.group belongs to another context");
    }
    *pending = (fr_pending_file){{context, path}, desc->group, .is_standard_output = strcmp(path, "-") == 0};
    if (!pending->is_standard_output) {
        return open_path(pending, path, desc->only_over_own, error);
    }
    pending->file = standard_output(context);
    if (desc->group && desc->hold_standard_output) {
        pending->file.held = &desc->group->standard_output;
        pending->held_before = pending->file.held->count;
    }
    return FR_OK;
}

fr_status fr_pending_file_close(fr_pending_file *pending, fr_status status, fr_error *error) {
    if (!pending->is_standard_output) {
        return pending->file.is_temporary ? close_temporary(pending, status, error)
                                          : close_file(&pending->file, status, error);
    }
    if (pending->file.held && status != FR_OK) {
        pending->file.held->count = pending->held_before;
    }
    return status;
}

fr_status fr_save_file(fr_context *context, const char *path, const fr_save_desc *desc, fr_file_writer *write,
                       const void *content, fr_error *error) {
    fr_pending_file pending;
    fr_status status = fr_pending_file_open(&pending, context, path, desc, error);
    if (status == FR_OK) {
        status = fr_pending_file_close(&pending, write(context, content, &pending.file, error), error);
    }
    return fr_conclude(context, status, error);
}

#include "io/save.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"

struct fr_save_group {
    fr_context *context;
    FR_ARRAY(fr_staged_file) waiting;
    fr_held_bytes standard_output;
};

static fr_status write_staged(fr_context *context, fr_destination to, fr_file_writer *write, const void *content,
                              fr_staged_file *staged, fr_error *error) {
    fr_output_file output;
    FR_TRY(fr_output_file_open(context, to.path, to.only_over_own, &output, error));
    output.held = to.group && to.hold_standard_output && output.borrowed ? &to.group->standard_output : NULL;
    const size_t held_before = output.held ? output.held->count : 0;
    const fr_status written = write(context, content, &output, error);
    if (output.held && written != FR_OK) {
        output.held->count = held_before;
    }
    const fr_status status = fr_output_file_close(context, &output, written, error);
    *staged = output.staged;
    return status;
}

static fr_status keep_waiting(fr_save_group *group, fr_staged_file *staged, fr_error *error) {
    if (staged->path && !FR_PUSH(group->context, group->waiting, *staged)) {
        return FR_OUT_OF_MEMORY(error);
    }
    *staged = (fr_staged_file){0};
    return FR_OK;
}

fr_status fr_save_file(fr_context *context, fr_destination to, fr_file_writer *write, const void *content,
                       fr_error *error) {
    fr_save_group *group = to.group;
    if (*to.path == '\0') {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "path is empty");
    }
    if (group && group->context != context) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "desc.group belongs to another context");
    }
    fr_staged_file staged = {0};
    fr_status status = write_staged(context, to, write, content, &staged, error);
    if (status == FR_OK) {
        status = group ? keep_waiting(group, &staged, error) : fr_staged_file_commit(context, &staged, error);
    }
    fr_staged_file_discard(context, &staged);
    return fr_conclude(context, status, error);
}

fr_status fr_save_group_create(fr_context *context, fr_save_group **group, fr_error *error) {
    FR_REQUIRE(error, context);
    FR_REQUIRE(error, group);
    *group = fr_alloc_copy(context, &(fr_save_group){.context = context}, 1, sizeof **group);
    return *group ? FR_OK : FR_OUT_OF_MEMORY_IN(context, error);
}

static void discard_waiting(fr_save_group *group) {
    for (size_t i = 0; i < group->waiting.count; i++) {
        fr_staged_file_discard(group->context, &group->waiting.items[i]);
    }
    group->waiting.count = group->standard_output.count = 0;
}

static fr_status send_held_bytes(fr_save_group *group, fr_error *error) {
    fr_output_file output;
    FR_TRY(fr_output_file_open(group->context, "-", false, &output, error));
    return fr_output_file_write(&output, group->standard_output.items, group->standard_output.count, error);
}

fr_status fr_save_group_commit(fr_save_group *group, fr_error *error) {
    FR_REQUIRE(error, group);
    fr_status status = send_held_bytes(group, error);
    for (size_t i = 0; i < group->waiting.count && status == FR_OK; i++) {
        status = fr_staged_file_commit(group->context, &group->waiting.items[i], error);
    }
    discard_waiting(group);
    return status;
}

void fr_save_group_destroy(fr_save_group *group) {
    if (group) {
        discard_waiting(group);
        fr_free(group->context, group->waiting.items);
        fr_free(group->context, group->standard_output.items);
        fr_free(group->context, group);
    }
}

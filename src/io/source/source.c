#include "io/source/source.h"

#include "base/cancel.h"
#include "base/os.h"

#include <stdio.h>

static fr_status index_memory_files(fr_source *source, fr_error *error) {
    const fr_load_desc *desc = &source->desc;
    if (desc->file_count > 0 && !desc->files) {
        return FR_INVALID(error, "desc.files", " is NULL");
    }
    for (int is_folded = 0; is_folded < 2; is_folded++) {
        for (uint32_t i = 0; i < desc->file_count; i++) {
            const fr_memory_file *file = &desc->files[i];
            if (!file->name || strlen(file->name) + 2 > sizeof(fr_path)) {
                return FR_INVALID(error, "desc.files", "[%u].name is %s", i, file->name ? "too long" : "NULL");
            }
            if (!file->bytes && file->size > 0) {
                return FR_INVALID(error, "desc.files", "[%u].bytes is NULL", i);
            }
            if (!fr_file_index_add(source->context, &source->memory_files, file->name, is_folded, i)) {
                return FR_OUT_OF_MEMORY(error);
            }
        }
    }
    return FR_OK;
}

fr_status fr_source_open(fr_source *source, fr_context *context, const fr_memory_file *model, bool is_in_memory,
                         const fr_load_desc *desc, fr_error *error) {
    *source = (fr_source){.context = context, .desc = desc ? *desc : (fr_load_desc){0}, .model.name = model->name};
    const char *folder = source->desc.confine;
    source->confinement = (fr_confinement){.context = context, .model = model->name, .folder = folder};
    FR_TRY(fr_confinement_settle(&source->confinement, !is_in_memory, error));
    if (is_in_memory && folder && fr_span_size(fr_folder_of(model->name)) == 0) {
        (void)snprintf(source->place.text, sizeof source->place.text, "%s/", folder);
        source->confinement.model = source->place.text;
    }
    source->scout = source->confinement;
    FR_TRY(index_memory_files(source, error));
    if (fr_is_cancelled_now(context)) {
        return FR_CANCELLED(error);
    }
    FR_TRY(is_in_memory ? fr_input_file_copy(context, model, &source->model, error)
                        : fr_input_file_open(context, model->name, &source->model, error));
    source->bytes_read = source->model.size;
    return FR_OK;
}

void fr_source_close(fr_source *source) {
    for (size_t i = 0; i < source->files.count; i++) {
        fr_input_file_close(source->context, &source->files.items[i].kept);
        fr_free(source->context, source->files.items[i].path);
    }
    fr_free(source->context, source->files.items);
    fr_names_release(source->context, &source->identities);
    fr_file_index_release(source->context, &source->memory_files);
    fr_archive_close(&source->archive);
    for (size_t i = 0; i < source->inner_names.count; i++) {
        fr_free(source->context, source->inner_names.items[i]);
    }
    fr_free(source->context, (void *)source->inner_names.items);
    fr_input_file_close(source->context, &source->model);
}

// ---- Finding --------------------------------------------------------------------------------------------------------

const char *fr_source_name(const fr_source *source, uint32_t number) {
    return number == FR_THE_MODEL ? source->model.name : source->files.items[number].path;
}

// False if it can be no file's.
static bool unquote(fr_span *name) {
    if (fr_span_size(*name) >= 2 && name->begin[0] == '"' && name->end[-1] == '"') {
        *name = (fr_span){name->begin + 1, name->end - 1};
    }
    const size_t size = fr_span_size(*name);
    return size > 0 && size < FR_PATH_BYTES && !memchr(name->begin, '\0', size);
}

// Where on disk a name may start from: the referrer's folder if it has one there, and then the model's if that is
// another. Returns their count, which is 0 for a model in an archive.
static size_t list_folders(const fr_source *source, uint32_t referrer, fr_span folders[2]) {
    if (source->member) {
        return 0;
    }
    const bool has_folder = referrer != FR_THE_MODEL && !source->files.items[referrer].in_memory;
    folders[1] = fr_folder_of(source->confinement.model);
    folders[0] = has_folder ? fr_folder_of(fr_source_name(source, referrer)) : folders[1];
    const size_t size = fr_span_size(folders[0]);
    return size == fr_span_size(folders[1]) && memcmp(folders[0].begin, folders[1].begin, size) == 0 ? 1 : 2;
}

static uint32_t note_found(fr_source *source, const char *path, const fr_memory_file *in_memory, uint32_t member) {
    const fr_load_desc *desc = &source->desc;
    source->confinement.led_outside = false;
    if (desc->on_mention && !in_memory && member == FR_NO_INDEX) {
        desc->on_mention(desc->reference_user, path);
    }
    if (desc->on_reference && member == FR_NO_INDEX) {
        desc->on_reference(desc->reference_user, path);
    }
    fr_path identity;
    if (in_memory) {
        (void)snprintf(identity.text, sizeof identity.text, "%td", in_memory - desc->files);
    } else if (member != FR_NO_INDEX) {
        (void)snprintf(identity.text, sizeof identity.text, "member %u", member);
    } else if (!fr_os_resolve(path, identity.text)) {
        (void)snprintf(identity.text, sizeof identity.text, "%s", path);
    }
    const uint32_t number = fr_names_add(source->context, &source->identities, fr_span_of(identity.text));
    if (number < source->files.count) {
        return number;
    }
    const fr_named_file file = {fr_span_copy(source->context, fr_span_of(path)), in_memory, member};
    if (number == FR_NO_INDEX || !file.path || !FR_PUSH(source->context, source->files, file)) {
        fr_free(source->context, file.path);
        (void)FR_OUT_OF_MEMORY(&source->refusal);
        return FR_NO_INDEX;
    }
    return number;
}

static uint32_t find_member(fr_source *source, uint32_t referrer, fr_span name) {
    const uint32_t beside = referrer == FR_THE_MODEL ? FR_NO_INDEX : source->files.items[referrer].member;
    const char *path = beside == FR_NO_INDEX ? source->member : source->archive.members.items[beside].path;
    return fr_archive_find(&source->archive, &source->confinement, path, name);
}

uint32_t fr_source_find(fr_source *source, uint32_t referrer, fr_span name) {
    if (!unquote(&name) || source->refusal.status != FR_OK) {
        return FR_NO_INDEX;
    }
    fr_confinement *confinement = &source->confinement;
    const uint32_t member = source->member ? find_member(source, referrer, name) : FR_NO_INDEX;
    if (member != FR_NO_INDEX) {
        return note_found(source, source->archive.members.items[member].name, NULL, member);
    }
    // The caller's files may be named from the model's own folder, and not from where its name starts.
    const char *const besides[] = {fr_source_name(source, referrer), source->model.name, ""};
    for (size_t i = referrer == FR_THE_MODEL; i < FR_COUNT_OF(besides); i++) {
        const uint32_t file = fr_file_index_find(&source->memory_files, confinement, fr_folder_of(besides[i]), name);
        if (file != FR_NO_INDEX) {
            return note_found(source, source->desc.files[file].name, &source->desc.files[file], FR_NO_INDEX);
        }
    }
    fr_span folders[2];
    const size_t count = list_folders(source, referrer, folders);
    const bool has_folder = *confinement->root.text != '\0';
    confinement->led_outside |= count > 0 && !has_folder && source->desc.file_count == 0;
    for (size_t i = 0; i < count && has_folder; i++) {
        fr_path path;
        if (fr_find_file(confinement, folders[i], name, &path)) {
            return note_found(source, path.text, NULL, FR_NO_INDEX);
        }
    }
    if (fr_confinement_is_exhausted(confinement)) {
        (void)FR_FAIL(&source->refusal, FR_ERROR_LIMIT,
                      "%s: names more files, or by longer paths, than there is time to look for", source->model.name);
    }
    return FR_NO_INDEX;
}

bool fr_source_give_up(fr_source *source, uint32_t referrer, const char *kind, fr_span name, fr_error *cause) {
    const bool led_outside = source->confinement.led_outside;
    source->confinement.led_outside = false;
    if (!led_outside) {
        fr_error_set(cause, FR_ERROR_FILE, "cannot find the %s \"%.*s\"", kind, FR_SHOW(name));
    } else {
        fr_error_set(cause, FR_ERROR_FILE, "the %s \"%.*s\" is %s (", kind, FR_SHOW(name),
                     *source->confinement.root.text ? "outside the model's folder"
                                                    : "not read for a model with no folder");
        fr_error_append_field(cause, "confine", "confine=DIR");
        fr_error_append(cause, " allows it)");
    }
    if (led_outside && source->desc.confine && source->refusal.status == FR_OK) {
        (void)FR_FAIL(&source->refusal, FR_ERROR_FILE, "%s: \"%.*s\" is outside %s, to which reading is confined",
                      fr_source_name(source, referrer), FR_SHOW(name), source->desc.confine);
        source->refusal.field = "confine";
    }
    return source->refusal.status != FR_OK;
}

void fr_source_mention(fr_source *source, uint32_t referrer, fr_span name) {
    fr_span folders[2];
    const size_t count = source->desc.on_mention && unquote(&name) ? list_folders(source, referrer, folders) : 0;
    for (size_t i = 0; i < count; i++) {
        fr_mention_paths(&source->scout, folders[i], name, &source->desc);
    }
}

// ---- Reading --------------------------------------------------------------------------------------------------------

fr_status fr_source_read(fr_source *source, uint32_t number, fr_input_file *file, fr_error *error) {
    fr_named_file *named = &source->files.items[number];
    if (named->member != FR_NO_INDEX) { // whose packed bytes were counted with the archive's
        return fr_archive_read(&source->archive, named->member, file, error);
    }
    FR_TRY(named->in_memory ? fr_input_file_copy(source->context, named->in_memory, file, error)
                            : fr_confinement_read(&source->confinement, named->path, file, error));
    source->bytes_read += named->is_counted ? 0 : file->size;
    named->is_counted = true;
    return FR_OK;
}

fr_status fr_source_borrow(fr_source *source, uint32_t number, fr_input_file *file, fr_error *error) {
    fr_input_file *kept = &source->files.items[number].kept;
    FR_TRY(kept->bytes ? FR_OK : fr_source_read(source, number, kept, error));
    *file = (fr_input_file){.bytes = kept->bytes, .size = kept->size, .name = kept->name};
    return FR_OK;
}

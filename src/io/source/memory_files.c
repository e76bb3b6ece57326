#include "io/source/memory_files.h"

#include "io/source/find_file.h"

// Appends each step of a path and a slash, with "." and ".." worked out. False if that does not fit.
static bool append_steps(fr_path *key, fr_span path, bool in_lower_case) {
    char *end = key->text + strlen(key->text);
    for (fr_span step; path.begin < path.end; path.begin = step.end + 1) {
        step = (fr_span){path.begin, fr_find_slash(path)};
        if (fr_span_is(step, "..")) {
            while (end > key->text && --end > key->text && end[-1] != '/') {
            }
        } else if (fr_span_size(step) + 2 > (size_t)(key->text + sizeof key->text - end)) {
            return false;
        } else if (fr_span_size(step) > 0 && !fr_span_is(step, ".")) {
            for (const char *c = step.begin; c < step.end; c++) {
                *end++ = (char)(in_lower_case ? fr_lower(*c) : *c);
            }
            *end++ = '/';
        }
    }
    *end = '\0';
    return true;
}

static bool make_key(fr_span folder, fr_span name, bool in_lower_case, fr_path *key) {
    key->text[0] = '\0';
    return append_steps(key, folder, in_lower_case) && append_steps(key, name, in_lower_case);
}

// Of the files with one key the first keeps it, and every name as it stands comes before any in lower case.
fr_status fr_memory_files_index(const fr_context *context, const fr_load_desc *desc, fr_memory_files *files,
                                fr_error *error) {
    if (desc->file_count > 0 && !desc->files) {
        return FR_INVALID(error, "desc.files", " is NULL");
    }
    for (size_t i = 0; i < 2 * (size_t)desc->file_count; i++) {
        const fr_memory_file *file = &desc->files[i % desc->file_count];
        fr_path key;
        if (!file->name || !make_key(fr_span_of(""), fr_span_of(file->name), i >= desc->file_count, &key)) {
            return FR_INVALID(error, "desc.files", "[%zu].name is %s", i, file->name ? "too long" : "NULL");
        }
        if (!file->bytes && file->size > 0) {
            return FR_INVALID(error, "desc.files", "[%zu].bytes is NULL", i);
        }
        const uint32_t number = fr_names_add(context, &files->keys, fr_span_of(key.text));
        if (number == FR_NO_INDEX || (number == files->owners.count && !FR_PUSH(context, files->owners, file))) {
            return FR_OUT_OF_MEMORY(error);
        }
    }
    return FR_OK;
}

void fr_memory_files_release(const fr_context *context, fr_memory_files *files) {
    fr_names_release(context, &files->keys);
    fr_free(context, (void *)files->owners.items);
}

const fr_memory_file *fr_memory_files_find(const fr_memory_files *files, fr_confinement *steps, fr_span folder,
                                           fr_span name) {
    for (; files->owners.count > 0 && name.begin < name.end; name.begin = fr_find_slash(name) + 1) {
        for (int in_lower_case = 0; in_lower_case < 2; in_lower_case++) {
            fr_path key;
            if (!make_key(folder, name, in_lower_case, &key)) {
                return NULL;
            }
            const uint32_t number = fr_names_find(&files->keys, fr_span_of(key.text));
            if (number != FR_NO_INDEX) {
                return files->owners.items[number];
            }
            if (!fr_confinement_step(steps, fr_span_size(folder) + fr_span_size(name))) {
                return NULL;
            }
        }
    }
    return NULL;
}

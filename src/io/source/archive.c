#include "io/source/archive.h"

#include "io/source/fold.h"

#include <stdio.h>

// Listing a member takes memory for its name, its keys and its record. A ZIP in a ZIP can list very many very cheaply.
#define COPIES_OF_A_NAME 4
#define BYTES_A_MEMBER 512

// ---- Base names -----------------------------------------------------------------------------------------------------

static fr_span base_name_of(fr_span path) {
    const char *begin = path.end;
    while (begin > path.begin && begin[-1] != '/' && begin[-1] != '\\') {
        begin--;
    }
    return (fr_span){begin, path.end};
}

// Model sites convert textures and tidy their names, but leave the model as it was. So "old wood.tga" has the same key
// as "old_wood.png" and "old_wood.tga.png".
static fr_span key_of_base_name(fr_span path, fr_path *key) {
    (void)fr_fold_name(base_name_of(path), key);
    bool is_image = false;
    for (char *dot; (dot = strrchr(key->text, '.')) && FR_SPAN_IS_ANY(fr_span_of(dot + 1), "png", "jpg", "jpeg", "webp",
                                                                      "tga", "bmp", "tif", "tiff", "dds", "psd");) {
        *dot = '\0';
        is_image = true;
    }
    for (char *blank = key->text; (blank = strchr(blank, ' '));) {
        *blank = '_';
    }
    const size_t size = strlen(key->text);
    key->text[size] = '/'; // which no other base name has
    return (fr_span){key->text, key->text + size + is_image};
}

static bool index_base_name(fr_archive *self, uint32_t number) {
    fr_member *member = &self->members.items[number];
    fr_path key;
    uint32_t *last = fr_file_index_claim(self->context, &self->base_names,
                                         key_of_base_name(fr_span_of(member->path), &key), FR_NO_INDEX);
    if (last) {
        member->namesake = *last;
        *last = number;
    }
    return last != NULL;
}

// ---- Mounting -------------------------------------------------------------------------------------------------------

// macOS keeps each file's attributes in another with nearly its name.
static bool is_litter(const char *path) {
    return strstr(path, "__MACOSX/") || fr_starts_with(base_name_of(fr_span_of(path)).begin, "._");
}

// To the latest ZIP.
static fr_status add_member(fr_archive *self, uint32_t index, const char *stored, bool is_alias, fr_error *error) {
    const fr_mounted_zip *mounted = &self->zips.items[self->zips.count - 1];
    fr_path name;
    const size_t size = (size_t)snprintf(name.text, sizeof name.text, "%s/%s", mounted->file.name, stored);
    if (size >= sizeof name.text) {
        return FR_OK;
    }
    const size_t path_start = strlen(self->zips.items[0].file.name) + 1;
    for (char *slash = name.text + path_start; (slash = strchr(slash, '\\'));) {
        *slash = '/';
    }
    if (is_litter(name.text + path_start)) {
        return FR_OK;
    }
    fr_error cause;
    if (fr_budget_unpack(self->budget, FR_FOR_ARCHIVES, COPIES_OF_A_NAME * size + BYTES_A_MEMBER, &cause) != FR_OK) {
        return FR_WRAP(error, &cause, "%s: ", mounted->file.name);
    }
    char *copy = fr_span_copy(self->context, fr_span_of(name.text));
    if (!copy ||
        !FR_PUSH(self->context, self->members, (fr_member){copy, copy + path_start, mounted->zip, index, is_alias})) {
        fr_free(self->context, copy);
        return FR_OUT_OF_MEMORY(error);
    }
    return FR_OK;
}

static bool has_legacy_name(fr_zip_member member) {
    return strcmp(member.name, member.raw_name) != 0;
}

static fr_status add_aliases_in(fr_archive *self, const fr_zip *zip, uint32_t code_page, fr_error *error) {
    fr_os_code_page *page = fr_os_code_page_open(code_page);
    if (!page) {
        return FR_OK;
    }
    fr_status status = FR_OK;
    for (uint32_t i = 0; i < fr_zip_count(zip) && status == FR_OK; i++) {
        const fr_zip_member member = fr_zip_member_at(zip, i);
        fr_path alias;
        if (has_legacy_name(member) && fr_os_code_page_decode(page, member.raw_name, alias.text)) {
            status = add_member(self, i, alias.text, true, error);
        }
    }
    fr_os_code_page_close(page);
    return status;
}

// Windows stores names in its own code page and does not say which, while the model may have them in that or in UTF-8.
static fr_status add_members(fr_archive *self, const fr_zip *zip, fr_error *error) {
    static const uint32_t code_pages[] = {850, 852, 866, 932, 936, 949, 950};
    bool has_legacy_names = false;
    for (uint32_t i = 0; i < fr_zip_count(zip); i++) {
        const fr_zip_member member = fr_zip_member_at(zip, i);
        FR_TRY(add_member(self, i, member.name, false, error));
        if (has_legacy_name(member)) {
            has_legacy_names = true;
            FR_TRY(add_member(self, i, member.raw_name, true, error));
        }
    }
    for (size_t i = 0; has_legacy_names && i < FR_COUNT_OF(code_pages); i++) {
        FR_TRY(add_aliases_in(self, zip, code_pages[i], error));
    }
    return FR_OK;
}

fr_status fr_archive_mount(fr_archive *self, fr_input_file *file, fr_error *error) {
    if (!FR_PUSH(self->context, self->zips, (fr_mounted_zip){*file})) {
        fr_input_file_close(self->context, file);
        return FR_OUT_OF_MEMORY(error);
    }
    *file = (fr_input_file){.name = file->name};
    fr_mounted_zip *mounted = &self->zips.items[self->zips.count - 1];
    FR_TRY(fr_zip_open(self->context, &mounted->file, self->budget, &mounted->zip, error));
    const uint32_t first = (uint32_t)self->members.count;
    FR_TRY(add_members(self, mounted->zip, error));
    for (int is_folded = 0; is_folded < 2; is_folded++) {
        for (uint32_t i = first; i < self->members.count; i++) {
            if (!fr_file_index_add(self->context, &self->paths, self->members.items[i].path, is_folded, i) ||
                (is_folded && !index_base_name(self, i))) {
                return FR_OUT_OF_MEMORY(error);
            }
        }
    }
    return FR_OK;
}

void fr_archive_close(fr_archive *self) {
    for (size_t i = 0; i < self->zips.count; i++) {
        fr_zip_close(self->zips.items[i].zip);
        fr_input_file_close(self->context, &self->zips.items[i].file);
    }
    for (size_t i = 0; i < self->members.count; i++) {
        fr_free(self->context, self->members.items[i].name);
    }
    fr_free(self->context, self->zips.items);
    fr_free(self->context, self->members.items);
    fr_file_index_release(self->context, &self->paths);
    fr_file_index_release(self->context, &self->base_names);
}

// ---- Finding --------------------------------------------------------------------------------------------------------

static size_t count_folders_in_common(const char *a, const char *b) {
    size_t count = 0;
    for (; *a && *a == *b; a++, b++) {
        count += *a == '/';
    }
    return count;
}

// The one whose path ends most like the name, then the nearest to the referrer, and then the first.
static uint32_t choose_namesake(const fr_archive *self, fr_confinement *steps, const char *referrer, fr_span name) {
    fr_path key;
    uint32_t best = FR_NO_INDEX;
    size_t best_score = 0;
    for (uint32_t i = fr_file_index_owner(&self->base_names, key_of_base_name(name, &key)); i != FR_NO_INDEX;
         i = self->members.items[i].namesake) {
        const char *path = self->members.items[i].path;
        if (!fr_confinement_step(steps, strlen(path) + fr_span_size(name))) {
            return FR_NO_INDEX;
        }
        const size_t score =
            fr_count_last_steps_alike(fr_span_of(path), name) * FR_PATH_BYTES + count_folders_in_common(path, referrer);
        best = score >= best_score ? i : best;
        best_score = FR_MAX(score, best_score);
    }
    return best;
}

uint32_t fr_archive_find(const fr_archive *self, fr_confinement *steps, const char *referrer, fr_span name) {
    const uint32_t member = fr_file_index_find(&self->paths, steps, fr_folder_of(referrer), name);
    return member != FR_NO_INDEX ? member : choose_namesake(self, steps, referrer, name);
}

fr_status fr_archive_read(const fr_archive *self, uint32_t member, fr_input_file *file, fr_error *error) {
    const fr_member *wanted = &self->members.items[member];
    const fr_status status = fr_zip_read(wanted->zip, wanted->index, file, error);
    file->name = wanted->name;
    return status;
}

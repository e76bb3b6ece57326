#include "io/source/find_file.h"

#include "base/os.h"
#include "io/source/fold.h"

// A load that has read so many entries of folders no longer looks for a name in other cases.
#define MOST_ENTRIES 4000000
#define ENTRIES_A_FOLDER 32 // what opening one counts for

// The first of either kind, or the end.
static const char *find_slash(fr_span path) {
    while (path.begin < path.end && *path.begin != '/' && *path.begin != '\\') {
        path.begin++;
    }
    return path.begin;
}

// ---- On disk --------------------------------------------------------------------------------------------------------

static bool is_usable(fr_confinement *confinement, const fr_path *path) {
    return fr_confinement_allow(confinement, path) && fr_os_kind_at(path->text) == FR_OS_REGULAR;
}

// Cuts the path to `length`, and appends `tail`. False if that does not fit.
static bool set_tail(fr_path *path, size_t length, fr_span tail) {
    if (length + fr_span_size(tail) >= sizeof path->text) {
        return false;
    }
    memcpy(path->text + length, tail.begin, fr_span_size(tail));
    path->text[length + fr_span_size(tail)] = '\0';
    return true;
}

typedef struct search {
    fr_path folded_name;
    fr_path match; // empty until there is one
    uint64_t entries;
} search;

// Of several, the first in byte order, since a folder's own order is arbitrary.
static void consider(void *user, const char *entry) {
    search *self = user;
    self->entries++;
    fr_path folded;
    if (strcmp(fr_fold_name(fr_span_of(entry), &folded).begin, self->folded_name.text) == 0 &&
        (!*self->match.text || strcmp(entry, self->match.text) < 0)) {
        (void)set_tail(&self->match, 0, fr_span_of(entry));
    }
}

// Appends to a folder's path the entry that has this name, in its own case if there is one.
static bool enter(fr_confinement *confinement, fr_path *path, fr_span name) {
    const size_t length = strlen(path->text);
    if (!set_tail(path, length, name) || !fr_confinement_step(confinement, strlen(path->text))) {
        return false;
    }
    if (fr_os_kind_at(path->text) == FR_OS_NOTHING) {
        path->text[length] = '\0';
        search in_any_case = {0};
        (void)fr_fold_name(name, &in_any_case.folded_name);
        if (confinement->entries < MOST_ENTRIES && fr_confinement_may_list(confinement, path)) {
            fr_os_list_folder(length ? path->text : ".", consider, &in_any_case);
            confinement->entries += ENTRIES_A_FOLDER + in_any_case.entries;
        }
        (void)set_tail(path, length, fr_span_of(in_any_case.match.text));
    }
    const bool exists = path->text[length] != '\0';
    if (!exists) {
        (void)fr_confinement_allow(confinement, path); // a dead end outside must end the same way as a file there
    }
    return exists;
}

static bool find_below(fr_confinement *confinement, fr_span folder, fr_span name, fr_path *path) {
    bool found = set_tail(path, 0, folder);
    const char *slash = find_slash(name);
    for (; found && slash < name.end; name.begin = slash + 1, slash = find_slash(name)) {
        if (slash > name.begin) {
            found = enter(confinement, path, (fr_span){name.begin, slash}) &&
                    set_tail(path, strlen(path->text), fr_span_of("/"));
        }
    }
    return found && enter(confinement, path, name) && is_usable(confinement, path);
}

static bool join(fr_confinement *confinement, fr_span folder, fr_span name, fr_path *path) {
    if (set_tail(path, 0, name) && fr_os_root_length(path->text) > 0) {
        return fr_confinement_may_look(confinement, path->text);
    }
    return set_tail(path, 0, folder) && set_tail(path, fr_span_size(folder), name);
}

bool fr_find_file(fr_confinement *confinement, fr_span folder, fr_span name, fr_path *found) {
    if (fr_confinement_is_exhausted(confinement)) {
        return false;
    }
    if (join(confinement, folder, name, found) && is_usable(confinement, found)) {
        return true;
    }
    for (; name.begin < name.end; name.begin = find_slash(name) + 1) {
        if (find_below(confinement, folder, name, found)) {
            return true;
        }
    }
    return false;
}

// A search passes over what is outside the confinement, so the name also counts as it stands, with either slash.
void fr_mention_paths(fr_confinement *confinement, fr_span folder, fr_span name, const fr_load_desc *desc) {
    fr_path path;
    const bool is_joined = join(confinement, folder, name, &path);
    if (is_joined) {
        desc->on_mention(desc->reference_user, path.text);
    }
    if (is_joined && memchr(name.begin, '\\', fr_span_size(name))) {
        for (char *c = path.text + strlen(path.text) - fr_span_size(name); (c = strchr(c, '\\'));) {
            *c = '/';
        }
        desc->on_mention(desc->reference_user, path.text);
    }
    if (fr_confinement_step(confinement, fr_span_size(folder) + fr_span_size(name)) &&
        fr_find_file(confinement, folder, name, &path)) {
        desc->on_mention(desc->reference_user, path.text);
    }
}

// ---- In memory, or in an archive ------------------------------------------------------------------------------------

// Appends each step of a path and a slash, with "." and ".." worked out. False if that does not fit.
static bool append_steps(fr_path *key, fr_span path, bool is_folded) {
    char *end = key->text + strlen(key->text);
    for (fr_span step; path.begin < path.end; path.begin = step.end + 1) {
        step = (fr_span){path.begin, find_slash(path)};
        fr_path folded;
        const fr_span text = is_folded ? fr_fold_name(step, &folded) : step;
        if (fr_span_is(step, "..")) {
            while (end > key->text && --end > key->text && end[-1] != '/') {
            }
        } else if (fr_span_size(text) + 2 > (size_t)(key->text + sizeof key->text - end)) {
            return false;
        } else if (fr_span_size(step) > 0 && !fr_span_is(step, ".")) {
            memcpy(end, text.begin, fr_span_size(text));
            end += fr_span_size(text);
            *end++ = '/';
        }
    }
    *end = '\0';
    return true;
}

static bool make_key(fr_span folder, fr_span name, bool is_folded, fr_path *key) {
    key->text[0] = '\0';
    return append_steps(key, folder, is_folded) && append_steps(key, name, is_folded);
}

uint32_t *fr_file_index_claim(const fr_context *context, fr_file_index *index, fr_span key, uint32_t file) {
    const uint32_t number = fr_names_add(context, &index->keys, key);
    if (number == FR_NO_INDEX || (number == index->owners.count && !FR_PUSH(context, index->owners, file))) {
        return NULL;
    }
    return &index->owners.items[number];
}

bool fr_file_index_add(const fr_context *context, fr_file_index *index, const char *path, bool is_folded,
                       uint32_t file) {
    fr_path key;
    return !make_key(fr_span_of(""), fr_span_of(path), is_folded, &key) ||
           fr_file_index_claim(context, index, fr_span_of(key.text), file);
}

uint32_t fr_file_index_owner(const fr_file_index *index, fr_span key) {
    const uint32_t number = fr_names_find(&index->keys, key);
    return number == FR_NO_INDEX ? FR_NO_INDEX : index->owners.items[number];
}

void fr_file_index_release(const fr_context *context, fr_file_index *index) {
    fr_names_release(context, &index->keys);
    fr_free(context, index->owners.items);
}

uint32_t fr_file_index_find(const fr_file_index *index, fr_confinement *steps, fr_span folder, fr_span name) {
    for (; index->owners.count > 0 && name.begin < name.end; name.begin = find_slash(name) + 1) {
        for (int is_folded = 0; is_folded < 2; is_folded++) {
            fr_path key;
            if (!make_key(folder, name, is_folded, &key)) {
                return FR_NO_INDEX;
            }
            const uint32_t file = fr_file_index_owner(index, fr_span_of(key.text));
            if (file != FR_NO_INDEX || !fr_confinement_step(steps, fr_span_size(folder) + fr_span_size(name))) {
                return file;
            }
        }
    }
    return FR_NO_INDEX;
}

size_t fr_count_last_steps_alike(fr_span a, fr_span b) {
    fr_path keys[2];
    if (!make_key(fr_span_of(""), a, true, &keys[0]) || !make_key(fr_span_of(""), b, true, &keys[1])) {
        return 0;
    }
    size_t count = 0;
    size_t i = strlen(keys[0].text);
    size_t j = strlen(keys[1].text);
    while (i > 0 && j > 0 && keys[0].text[--i] == keys[1].text[--j]) {
        count += (i == 0 || keys[0].text[i - 1] == '/') && (j == 0 || keys[1].text[j - 1] == '/');
    }
    return count;
}

#include "io/source/find_file.h"

#include "base/os.h"

// A load that has read so many entries of folders no longer looks for a name in other cases.
#define MOST_ENTRIES 4000000
#define ENTRIES_A_FOLDER 32 // what opening one counts for

static bool is_slash(char c) {
    return c == '/' || c == '\\';
}

static const char *find_slash(fr_span span) {
    while (span.begin < span.end && !is_slash(*span.begin)) {
        span.begin++;
    }
    return span.begin;
}

static bool is_usable(fr_references *references, const fr_path *path) {
    if (!fr_references_allow(references, path) || fr_os_kind_at(path->text) != FR_OS_REGULAR) {
        return false;
    }
    fr_references_found(references, path);
    return true;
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

static bool differ_only_in_case(const char *entry, fr_span name) {
    for (const char *c = name.begin; c < name.end; c++, entry++) {
        if (fr_lower(*entry) != fr_lower(*c)) {
            return false;
        }
    }
    return *entry == '\0';
}

typedef struct search {
    fr_span name;
    fr_path match; // empty until there is one
    uint64_t entries;
} search;

// Of several, the first in byte order, since a folder's own order is arbitrary.
static void consider(void *user, const char *entry) {
    search *self = user;
    self->entries++;
    if (differ_only_in_case(entry, self->name) && (!*self->match.text || strcmp(entry, self->match.text) < 0)) {
        (void)set_tail(&self->match, 0, fr_span_of(entry));
    }
}

// Appends to a folder's path the entry that has this name, in its own case if there is one.
static bool enter(fr_references *references, fr_path *path, fr_span name) {
    const size_t length = strlen(path->text);
    if (!set_tail(path, length, name) || !fr_references_step(references, path)) {
        return false;
    }
    if (fr_os_kind_at(path->text) == FR_OS_NOTHING) {
        path->text[length] = '\0';
        search in_any_case = {.name = name};
        if (references->entries < MOST_ENTRIES && fr_references_may_list(references, path)) {
            fr_os_list_folder(length ? path->text : ".", consider, &in_any_case);
            references->entries += ENTRIES_A_FOLDER + in_any_case.entries;
        }
        (void)set_tail(path, length, fr_span_of(in_any_case.match.text));
    }
    const bool exists = path->text[length] != '\0';
    if (!exists) {
        (void)fr_references_allow(references, path); // a dead end outside must end the same way as a file there
    }
    return exists;
}

static bool find_below(fr_references *references, fr_span folder, fr_span name, fr_path *path) {
    bool found = set_tail(path, 0, folder);
    const char *slash = find_slash(name);
    for (; found && slash < name.end; name.begin = slash + 1, slash = find_slash(name)) {
        if (slash > name.begin) {
            found = enter(references, path, (fr_span){name.begin, slash}) &&
                    set_tail(path, strlen(path->text), fr_span_of("/"));
        }
    }
    return found && enter(references, path, name) && is_usable(references, path);
}

static fr_span folder_of(const char *file) {
    const char *last_slash = strrchr(file, '/');
    return (fr_span){file, last_slash ? last_slash + 1 : file};
}

static fr_span unquoted(fr_span name) {
    const bool is_quoted = fr_span_size(name) >= 2 && name.begin[0] == '"' && name.end[-1] == '"';
    return is_quoted ? (fr_span){name.begin + 1, name.end - 1} : name;
}

static bool join(fr_span folder, fr_span name, fr_path *path) {
    return set_tail(path, 0, folder) && set_tail(path, *name.begin == '/' ? 0 : fr_span_size(folder), name);
}

bool fr_find_file(fr_references *references, const char *beside, fr_span name, fr_path *found) {
    name = unquoted(name);
    if (fr_span_size(name) == 0 || fr_span_size(name) >= sizeof found->text || references->refusal.status != FR_OK) {
        return false;
    }
    if (join(folder_of(beside), name, found) && is_usable(references, found)) {
        return true;
    }
    for (; name.begin < name.end; name.begin = find_slash(name) + 1) {
        if (find_below(references, folder_of(beside), name, found)) {
            return true;
        }
    }
    return false;
}

// ---- Mentions -------------------------------------------------------------------------------------------------------

// A search passes over what is outside the confinement, so the name also counts as it stands, with either slash.
static void mention_beside(fr_references *scout, const char *beside, fr_span name) {
    fr_path path;
    if (!join(folder_of(beside), name, &path)) {
        return;
    }
    fr_references_found(scout, &path);
    if (memchr(name.begin, '\\', fr_span_size(name))) {
        for (char *c = path.text + strlen(path.text) - fr_span_size(name); (c = strchr(c, '\\'));) {
            *c = '/';
        }
        fr_references_found(scout, &path);
    }
    if (fr_references_step(scout, &path)) {
        (void)fr_find_file(scout, beside, name, &path);
    }
}

void fr_mention_file(const fr_references *references, const char *referrer, fr_span name) {
    name = unquoted(name);
    const size_t size = fr_span_size(name);
    if (!references->scout || size == 0 || size >= PATH_MAX || memchr(name.begin, '\0', size)) {
        return;
    }
    mention_beside(references->scout, referrer, name);
    const fr_span folder = folder_of(referrer);
    if (fr_span_size(folder) != fr_span_size(folder_of(references->model)) ||
        memcmp(referrer, references->model, fr_span_size(folder)) != 0) {
        mention_beside(references->scout, references->model, name);
    }
}

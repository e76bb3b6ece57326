#include "io/model/references.h"

#include "base/os.h"

#include <errno.h>

#define MOST_STEPS 1000000
#define BYTES_A_STEP 32    // of a path, since a longer one takes longer
#define LOOKS_TO_RESOLVE 8 // which asks about each folder on the way

fr_status fr_references_start(fr_references *references, fr_context *context, const char *model,
                              const fr_load_desc *desc, fr_error *error) {
    *references = (fr_references){.context = context, .model = model, .desc = desc ? *desc : (fr_load_desc){0}};
    const char *folder = references->desc.confine;
    if (folder && !(fr_os_resolve(folder, references->root.text) && fr_os_kind_at(folder) == FR_OS_FOLDER)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "desc.confine: \"%s\" is not a folder", folder);
    }
    return FR_OK;
}

void fr_references_release(fr_references *references) {
    fr_names_release(references->context, &references->files);
}

uint32_t fr_references_number(fr_references *references, const char *path, bool *is_new) {
    fr_path resolved;
    const size_t known = references->files.strings.count;
    const uint32_t number = fr_names_add(references->context, &references->files,
                                         fr_span_of(fr_os_resolve(path, resolved.text) ? resolved.text : path));
    *is_new = number == known;
    return number;
}

// The rest of a resolved path, or NULL if it is outside.
static char *below_root(const fr_references *references, fr_path *resolved) {
    const char *root = references->root.text;
    const size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    char *rest = resolved->text + length;
    return strncmp(resolved->text, root, length) == 0 && (*rest == '/' || *rest == '\0') ? rest + (*rest == '/') : NULL;
}

// ---- Searching ------------------------------------------------------------------------------------------------------

static bool count_looks(fr_references *references, const fr_path *path, uint64_t looks) {
    references->steps += looks * (1 + strlen(path->text) / BYTES_A_STEP);
    if (references->steps > MOST_STEPS && references->refusal.status == FR_OK) {
        (void)FR_FAIL(&references->refusal, FR_ERROR_LIMIT,
                      "%s: names more files, or by longer paths, than there is time to look for", references->model);
    }
    return references->steps <= MOST_STEPS;
}

bool fr_references_step(fr_references *references, const fr_path *path) {
    return count_looks(references, path, 1);
}

// So that a refusal does not tell which files there are, a path that leads nowhere is judged by as much of it as
// exists, and a link that leads nowhere is taken to lead out.
static bool resolve_what_exists(fr_references *references, fr_path path, fr_path *resolved) {
    while (!fr_os_resolve(path.text, resolved->text)) {
        if (!count_looks(references, &path, LOOKS_TO_RESOLVE) || fr_os_is_link(path.text)) {
            return false;
        }
        char *slash = strrchr(path.text, '/');
        if (!slash || slash == path.text) {
            return fr_os_resolve(slash ? "/" : ".", resolved->text);
        }
        *slash = '\0';
    }
    return true;
}

static bool leads_inside(fr_references *references, const fr_path *path) {
    fr_path resolved;
    return resolve_what_exists(references, *path, &resolved) && below_root(references, &resolved);
}

// Whether "outside/../inside" leads anywhere would tell which folders there are. The way to the model is no secret.
static bool turns_back_only_inside(fr_references *references, const fr_path *path) {
    for (const char *turn = path->text; (turn = strstr(turn, "/../")); turn++) {
        const size_t length = (size_t)(turn - path->text);
        const bool is_climbing_on = length >= 2 && memcmp(turn - 2, "..", 2) == 0 && (length == 2 || turn[-3] == '/');
        if (!is_climbing_on && strncmp(path->text, references->model, length + 1) != 0) {
            fr_path folder = *path;
            folder.text[length] = '\0';
            if (!count_looks(references, &folder, LOOKS_TO_RESOLVE) || !leads_inside(references, &folder)) {
                return false;
            }
        }
    }
    return true;
}

bool fr_references_allow(fr_references *references, const fr_path *path) {
    const bool allowed =
        !references->desc.confine || (turns_back_only_inside(references, path) && leads_inside(references, path));
    references->led_outside |= !allowed;
    return allowed;
}

void fr_references_found(fr_references *references, const fr_path *path) {
    references->led_outside = false;
    if (references->desc.on_reference) {
        references->desc.on_reference(references->desc.reference_user, path->text);
    }
}

bool fr_references_give_up(fr_references *references, const char *referrer, fr_span name) {
    const bool refused = references->led_outside || references->refusal.status != FR_OK;
    references->led_outside = false;
    if (refused && references->refusal.status == FR_OK) {
        (void)FR_FAIL(&references->refusal, FR_ERROR_FILE, "%s: \"%.*s\" is outside %s, to which reading is confined",
                      referrer, FR_SHOW(name), references->desc.confine);
    }
    return refused;
}

// ---- Opening --------------------------------------------------------------------------------------------------------

// Step by step from the root and through no link, since one may have been put in the way after the path was resolved.
static int open_confined(const fr_references *references, const char *path) {
    fr_path resolved;
    if (!fr_os_resolve(path, resolved.text)) {
        return -1;
    }
    char *rest = below_root(references, &resolved);
    if (!rest) {
        errno = EACCES;
        return -1;
    }
    return fr_os_open_below(references->root.text, rest);
}

fr_status fr_references_open(const fr_references *references, const char *path, fr_input_file *file, fr_error *error) {
    const int descriptor = references->desc.confine ? open_confined(references, path) : fr_os_open_at_once(path);
    return fr_input_file_adopt(references->context, descriptor, path, file, error);
}

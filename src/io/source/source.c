#include "io/source/source.h"

#include "base/cancel.h"
#include "base/os.h"

#include <errno.h>
#include <stdio.h>

#define MOST_STEPS 1000000
#define BYTES_A_STEP 32    // of a path, since a longer one takes longer
#define LOOKS_TO_RESOLVE 8 // which asks about each folder on the way

// Standard input has no folder, and neither has a path that stands for a descriptor: /dev would open up /dev/shm.
static void find_own_folder(const char *model, fr_path *root) {
    const char *slash = strrchr(model, '/');
    fr_path folder;
    (void)snprintf(folder.text, sizeof folder.text, "%.*s.", slash ? (int)(slash + 1 - model) : 0, model);
    if (strcmp(model, "-") == 0 || !fr_os_resolve(folder.text, root->text) || fr_os_holds_descriptors(root->text)) {
        *root->text = '\0';
    }
}

fr_status fr_references_start(fr_references *references, fr_context *context, const char *model,
                              const fr_load_desc *desc, fr_error *error) {
    *references = (fr_references){.context = context, .model = model, .desc = desc ? *desc : (fr_load_desc){0}};
    const char *folder = references->desc.confine;
    if (!folder) {
        find_own_folder(model, &references->root);
    } else if (!fr_os_resolve(folder, references->root.text) || fr_os_kind_at(folder) != FR_OS_FOLDER) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "desc.confine: \"%s\" is not a folder", folder);
    }
    if (references->desc.on_mention) {
        references->scout = fr_alloc_copy(context, references, 1, sizeof *references);
        if (!references->scout) {
            return FR_OUT_OF_MEMORY(error);
        }
        references->scout->desc.on_reference = NULL;
    }
    return FR_OK;
}

void fr_references_release(fr_references *references) {
    for (size_t i = 0; i < references->kept.count; i++) {
        fr_input_file_close(references->context, &references->kept.items[i]);
    }
    fr_free(references->context, references->kept.items);
    fr_names_release(references->context, &references->files);
    fr_free(references->context, references->scout);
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
    const bool is_below = *root && strncmp(resolved->text, root, length) == 0 && (*rest == '/' || *rest == '\0');
    return is_below ? rest + (*rest == '/') : NULL;
}

// ---- Searching ------------------------------------------------------------------------------------------------------

static bool count_looks(fr_references *references, const fr_path *path, uint64_t looks) {
    references->steps += looks * (1 + strlen(path->text) / BYTES_A_STEP);
    if (references->steps > MOST_STEPS && references->refusal.status == FR_OK) {
        (void)FR_FAIL(&references->refusal, FR_ERROR_LIMIT,
                      "%s: names more files, or by longer paths, than there is time to look for", references->model);
    }
    return references->steps <= MOST_STEPS && !fr_is_cancelled(references->context);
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

static bool allows_any(const fr_references *references) {
    return references->desc.confine && strcmp(references->root.text, "/") == 0;
}

static bool is_allowed(fr_references *references, const fr_path *path) {
    return allows_any(references) || (turns_back_only_inside(references, path) && leads_inside(references, path));
}

bool fr_references_allow(fr_references *references, const fr_path *path) {
    const bool allowed = is_allowed(references, path);
    references->led_outside |= !allowed;
    return allowed;
}

// The way to a folder that the caller gave may pass through others.
bool fr_references_may_list(fr_references *references, const fr_path *folder) {
    return references->desc.confine || is_allowed(references, folder);
}

void fr_references_found(fr_references *references, const fr_path *path) {
    const fr_load_desc *desc = &references->desc;
    references->led_outside = false;
    if (desc->on_mention) {
        desc->on_mention(desc->reference_user, path->text);
    }
    if (desc->on_reference) {
        desc->on_reference(desc->reference_user, path->text);
    }
}

bool fr_references_give_up(fr_references *references, const char *referrer, const char *kind, fr_span name,
                           fr_error *cause) {
    const bool led_outside = references->led_outside;
    references->led_outside = false;
    if (!led_outside) {
        fr_error_set(cause, FR_ERROR_FILE, "cannot find the %s \"%.*s\"", kind, FR_SHOW(name));
    } else {
        fr_error_set(cause, FR_ERROR_FILE, "the %s \"%.*s\" is %s (", kind, FR_SHOW(name),
                     *references->root.text ? "outside the model's folder" : "not read for a model with no folder");
        fr_error_append_field(cause, "confine", "confine=DIR");
        fr_error_append(cause, " allows it)");
    }
    if (led_outside && references->desc.confine && references->refusal.status == FR_OK) {
        (void)FR_FAIL(&references->refusal, FR_ERROR_FILE, "%s: \"%.*s\" is outside %s, to which reading is confined",
                      referrer, FR_SHOW(name), references->desc.confine);
        references->refusal.field = "confine";
    }
    return references->refusal.status != FR_OK;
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
    const int descriptor = allows_any(references) ? fr_os_open(path) : open_confined(references, path);
    return fr_input_file_adopt(references->context, descriptor, path, file, error);
}

fr_status fr_references_borrow(fr_references *references, const char *path, uint32_t number, fr_input_file *file,
                               fr_error *error) {
    while (references->kept.count <= number) {
        if (!FR_PUSH(references->context, references->kept, (fr_input_file){0})) {
            return FR_OUT_OF_MEMORY(error);
        }
    }
    fr_input_file *kept = &references->kept.items[number];
    FR_TRY(kept->bytes ? FR_OK : fr_references_open(references, path, kept, error));
    *file = (fr_input_file){.bytes = kept->bytes, .size = kept->size, .name = path};
    return FR_OK;
}

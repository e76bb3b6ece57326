#include "io/source/confinement.h"

#include "base/cancel.h"
#include "base/error.h"
#include "base/os.h"
#include "io/text/scan.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define MOST_STEPS 1000000
#define BYTES_A_STEP 32    // of a path, since a longer one takes longer
#define LOOKS_TO_RESOLVE 8 // which asks about each folder on the way

// Standard input has no folder, and neither has a path that stands for a descriptor: /dev would open up /dev/shm.
static void find_own_folder(const char *model, fr_path *root) {
    fr_path folder;
    (void)snprintf(folder.text, sizeof folder.text, "%.*s.", (int)fr_span_size(fr_folder_of(model)), model);
    if (strcmp(model, "-") == 0 || !fr_os_resolve(folder.text, root->text) || fr_os_holds_descriptors(root->text)) {
        *root->text = '\0';
    }
}

fr_status fr_confinement_settle(fr_confinement *self, bool is_on_disk, fr_error *error) {
    if (self->folder &&
        (!fr_os_resolve(self->folder, self->root.text) || fr_os_kind_at(self->folder) != FR_OS_FOLDER)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "desc.confine: \"%s\" is not a folder", self->folder);
    }
    if (!self->folder && is_on_disk) {
        find_own_folder(self->model, &self->root);
    }
    return FR_OK;
}

// The rest of a resolved path, or NULL if it is outside.
static char *below_root(const fr_confinement *self, fr_path *resolved) {
    const char *root = self->root.text;
    const size_t length = strlen(root) - (*root && !*fr_folder_of(root).end); // a drive's root ends in a slash
    char *rest = resolved->text + length;
    const bool is_below = *root && strncmp(resolved->text, root, length) == 0 && (*rest == '/' || *rest == '\0');
    return is_below ? rest + (*rest == '/') : NULL;
}

// ---- Searching ------------------------------------------------------------------------------------------------------

bool fr_confinement_is_exhausted(const fr_confinement *self) {
    return self->steps > MOST_STEPS;
}

static bool count_looks(fr_confinement *self, size_t path_length, uint64_t looks) {
    self->steps += looks * (1 + path_length / BYTES_A_STEP);
    return !fr_confinement_is_exhausted(self) && !fr_is_cancelled(self->context);
}

bool fr_confinement_step(fr_confinement *self, size_t path_length) {
    return count_looks(self, path_length, 1);
}

// So that a refusal does not tell which files there are, a path that leads nowhere is judged by as much of it as
// exists, and a link that leads nowhere is taken to lead out.
static bool resolve_what_exists(fr_confinement *self, fr_path path, fr_path *resolved) {
    while (!fr_os_resolve(path.text, resolved->text)) {
        if (!count_looks(self, strlen(path.text), LOOKS_TO_RESOLVE) || fr_os_is_link(path.text)) {
            return false;
        }
        const size_t folder = fr_span_size(fr_folder_of(path.text));
        const size_t root = fr_os_root_length(path.text);
        if (folder <= root) {
            (void)snprintf(path.text + root, sizeof path.text - root, ".");
            return fr_os_resolve(path.text, resolved->text);
        }
        path.text[folder - 1] = '\0';
    }
    return true;
}

static bool leads_inside(fr_confinement *self, const fr_path *path) {
    fr_path resolved;
    return resolve_what_exists(self, *path, &resolved) && below_root(self, &resolved);
}

// Whether "outside/../inside" leads anywhere would tell which folders there are. The way to the model is no secret.
static bool turns_back_only_inside(fr_confinement *self, const fr_path *path) {
    for (const char *turn = path->text; (turn = strstr(turn, "/../")); turn++) {
        const size_t length = (size_t)(turn - path->text);
        const bool is_climbing_on = length >= 2 && memcmp(turn - 2, "..", 2) == 0 && (length == 2 || turn[-3] == '/');
        if (!is_climbing_on && strncmp(path->text, self->model, length + 1) != 0) {
            fr_path folder = *path;
            folder.text[length] = '\0';
            if (!count_looks(self, length, LOOKS_TO_RESOLVE) || !leads_inside(self, &folder)) {
                return false;
            }
        }
    }
    return true;
}

// On Windows "/" resolves to one drive's root, but stands for them all.
static bool allows_any(const fr_confinement *self) {
    return self->folder && (strcmp(self->folder, "/") == 0 || strcmp(self->root.text, "/") == 0);
}

bool fr_confinement_may_look(fr_confinement *self, const char *path) {
    const bool may_look = allows_any(self) || !fr_os_needs_other_host(path, self->root.text);
    self->led_outside |= !may_look;
    return may_look;
}

static bool is_allowed(fr_confinement *self, const fr_path *path) {
    return allows_any(self) || (turns_back_only_inside(self, path) && leads_inside(self, path));
}

bool fr_confinement_allow(fr_confinement *self, const fr_path *path) {
    const bool allowed = is_allowed(self, path);
    self->led_outside |= !allowed;
    return allowed;
}

// The way to a folder that the caller gave may pass through others.
bool fr_confinement_may_list(fr_confinement *self, const fr_path *folder) {
    return self->folder || is_allowed(self, folder);
}

// ---- Opening --------------------------------------------------------------------------------------------------------

// Step by step from the root and through no link, since one may have been put in the way after the path was resolved.
static int open_confined(const fr_confinement *self, const char *path) {
    fr_path resolved;
    if (!fr_os_resolve(path, resolved.text)) {
        return -1;
    }
    char *rest = below_root(self, &resolved);
    if (!rest) {
        errno = EACCES;
        return -1;
    }
    return fr_os_open_below(self->root.text, rest);
}

fr_status fr_confinement_read(const fr_confinement *self, const char *path, fr_input_file *file, fr_error *error) {
    const int descriptor = allows_any(self) ? fr_os_open(path) : open_confined(self, path);
    return fr_input_file_adopt(self->context, descriptor, path, file, error);
}

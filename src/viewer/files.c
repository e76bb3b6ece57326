// Polls rather than subscribes: that also sees through links, editors' renames and network file systems.
#include "files.h"

#include <stdlib.h>
#include <string.h>

#define MIXING_PRIME 0x100000001b3 // FNV's

cli_exit files_add(file_list *files, const char *path) {
    char *copy = strdup(path);
    char **paths = copy ? realloc(files->paths, ((size_t)files->count + 1) * sizeof *paths) : NULL;
    if (!paths) {
        free(copy);
        return CLI_FAIL(CLI_FAILED, "out of memory");
    }
    paths[files->count++] = copy;
    files->paths = paths;
    return CLI_OK;
}

void files_clear(file_list *files) {
    for (uint32_t i = 0; i < files->count; i++) {
        free(files->paths[i]);
    }
    free(files->paths);
    *files = (file_list){0};
}

bool files_can_be_read_again(const file_list *files) {
    for (uint32_t i = 0; i < files->count; i++) {
        if (strcmp(files->paths[i], "-") == 0 || cli_os_look_at(files->paths[i]).kind == CLI_PIPE) {
            return false;
        }
    }
    return true;
}

static uint64_t stamp_of(const file_list *files) {
    uint64_t stamp = 0;
    for (uint32_t i = 0; i < files->count; i++) {
        const cli_file_facts file = cli_os_look_at(files->paths[i]);
        const uint64_t facts[] = {file.number, file.size, file.changed_nanoseconds};
        for (size_t fact = 0; fact < sizeof facts / sizeof facts[0]; fact++) {
            stamp = (stamp ^ facts[fact]) * MIXING_PRIME;
        }
    }
    return stamp;
}

void files_mark_read(file_list *files) {
    files->stamp_read = files->stamp_seen = stamp_of(files);
}

bool files_changed_and_settled(file_list *files) {
    const uint64_t before = files->stamp_seen;
    files->stamp_seen = stamp_of(files);
    return files->stamp_seen == before && before != files->stamp_read;
}

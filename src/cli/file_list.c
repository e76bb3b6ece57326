#include "file_list.h"

#include "buffer.h"
#include "text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define BLANKS " \t"

// Takes off what editors, spreadsheets and file managers put around a path, unless a file has that very name.
static char *path_in_line(char *line) {
    if (cli_os_look_at(line).kind != CLI_NO_FILE) {
        return line;
    }
    line += cli_starts_with(line, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    line += strspn(line, BLANKS);
    char *end = line + strlen(line);
    while (end > line && strchr(BLANKS, end[-1])) {
        end--;
    }
    if (cli_starts_with(line, "# ")) {
        end = line;
    } else if (end - line >= 2 && strchr("\"'", *line) && end[-1] == *line) {
        line++;
        end--;
    }
    *end = '\0';
    return line;
}

// A list with zero bytes in it is from `find -print0`, and each name is exact.
static cli_exit split(cli_file_list *list, size_t size, cli_arguments *arguments) {
    const bool exact = strlen(list->text) < size;
    size_t most = (size_t)arguments->file_count + 1;
    for (char *byte = list->text; byte < list->text + size; byte++) {
        if (*byte == '\0' || (!exact && (*byte == '\n' || *byte == '\r'))) {
            *byte = '\0';
            most++;
        }
    }
    list->paths = most < UINT32_MAX ? calloc(most, sizeof *list->paths) : NULL;
    if (!list->paths) {
        return CLI_OUT_OF_MEMORY;
    }
    arguments->files = memcpy(list->paths, arguments->files, arguments->file_count * sizeof *list->paths);
    for (char *next = list->text; next < list->text + size;) {
        char *line = next;
        next += strlen(line) + 1;
        char *path = exact ? line : path_in_line(line);
        if (*path) {
            arguments->files[arguments->file_count++] = path;
        }
    }
    return CLI_OK;
}

cli_exit cli_file_list_read(cli_file_list *list, const char *path, cli_arguments *arguments) {
    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    cli_buffer content = {0};
    const bool is_read = cli_buffer_read(&content, path, false);
    list->text = content.text;
    if (!is_read) {
        return CLI_FAIL(CLI_FAILED, "%s: cannot read it: %s", name, strerror(errno));
    }
    if (cli_starts_with(list->text, "\xff\xfe") || cli_starts_with(list->text, "\xfe\xff")) {
        return CLI_FAIL(CLI_FAILED, "%s: the list is in UTF-16; save it as UTF-8", name);
    }
    CLI_TRY(split(list, content.size, arguments));
    return arguments->file_count > 0 ? CLI_OK : CLI_FAIL(CLI_FAILED, "%s: the list names no file", name);
}

void cli_file_list_release(cli_file_list *list) {
    free(list->text);
    free(list->paths);
}

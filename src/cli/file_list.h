// --files-from: paths from a list.
#ifndef FRUSTA_CLI_FILE_LIST_H
#define FRUSTA_CLI_FILE_LIST_H

#include "options.h"

typedef struct cli_file_list {
    char *text;
    char **paths;
} cli_file_list;

// Puts the list's files after those in `arguments`, which then points into the list. Takes a zeroed struct. Release it
// even on failure.
cli_exit cli_file_list_read(cli_file_list *list, const char *path, cli_arguments *arguments);
void cli_file_list_release(cli_file_list *list);

#endif

// Everything that the programs ask of the operating system. A port is a file in cli/os.
#ifndef FRUSTA_CLI_OS_H
#define FRUSTA_CLI_OS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define CLI_PATH_BYTES 4096

#ifdef _WIN32
#define CLI_SEPARATORS "/\\:" // what ends a folder's name
#else
#define CLI_SEPARATORS "/"
#endif

// ---- The process ----------------------------------------------------------------------------------------------------

// Comes first in a program. From then on its arguments and what it prints are in UTF-8, its streams pass bytes as they
// are, and a closed pipe or a file size limit is a failed write. Standard error may need flushing.
void cli_os_start(int *argc, char ***argv);

double cli_seconds(void); // monotonic

// Has the C library keep this much freed memory for each thread, and not give it back to the system.
void cli_os_keep_freed_memory(int bytes);

// Where a program of this name would be, if it were beside this one.
bool cli_os_path_beside(const char *program, char path[CLI_PATH_BYTES]);
// Runs a program in this one's place. `words` are this one's arguments, and the first takes the place of its name. It
// returns only on failure, with the cause in errno.
void cli_os_become(const char *path, char **words);

// Has Ctrl-C and its like call `handler`, which may do only what a signal's handler may.
void cli_os_catch_interrupts(void (*handler)(int number));
// As if that interrupt had not been caught, on any thread.
void cli_os_end_by(int number);

// What the tasks of a run share.
typedef enum cli_lock {
    CLI_CONSOLE_LOCK, // the terminal and the transcripts
    CLI_GUARD_LOCK,   // the files that no output may replace
} cli_lock;

void cli_os_lock(cli_lock lock);
void cli_os_unlock(cli_lock lock);

// ---- Files ----------------------------------------------------------------------------------------------------------

typedef enum cli_file_kind {
    CLI_NO_FILE, // or none that this process may see
    CLI_REGULAR_FILE,
    CLI_FOLDER,
    CLI_PIPE,
    CLI_DEVICE,
} cli_file_kind;

// Zeroed if there is no file.
typedef struct cli_file_facts {
    cli_file_kind kind;
    uint64_t size;
    uint64_t volume, number;      // together they tell it from every other file
    uint64_t written_nanoseconds; // which a program may set
    uint64_t changed_nanoseconds; // which none can, and which a rename or a new attribute moves too
} cli_file_facts;

bool cli_os_is_absolute(const char *path); // so that no folder's path can go before it
bool cli_os_is_null_device(const char *path);
bool cli_os_is_standard_output(const char *path); // by a name other than "-"
// Rewrites the path of what does not exist yet, so that all which would lead to one file are alike.
void cli_os_fold_path(char path[CLI_PATH_BYTES]);

FILE *cli_os_open(const char *path, bool for_writing); // as fopen does

cli_file_facts cli_os_look_at(const char *path);
cli_file_facts cli_os_look_at_open(FILE *file);
bool cli_os_is_link(const char *path);
bool cli_os_is_terminal(FILE *file);
// False if this or any earlier write failed, with the cause in errno.
bool cli_os_flush(FILE *file);

// A number that the file carries, unseen, in an extended attribute. 0 if it has none, as on some file systems.
uint64_t cli_os_tag_of(const char *path);

// None of these says whether it worked.
void cli_os_set_tag(const char *path, uint64_t tag);
void cli_os_append(const char *path, const char *text); // in one write, to a regular file, and through no link
void cli_os_make_folder(const char *path);
void cli_os_cut(FILE *file, uint64_t size);

#endif

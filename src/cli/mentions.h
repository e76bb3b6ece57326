// The files that models name, used or not. No output may replace one.
#ifndef FRUSTA_CLI_MENTIONS_H
#define FRUSTA_CLI_MENTIONS_H

#include "console.h"

// Zeroed, it is empty.
typedef struct cli_mentions {
    json_t *paths;        // a set, as the keys of an object
    json_t *files;        // a path of each that exists, under a key that is the same however that is spelled
    size_t missing_count; // of the paths
    uint64_t digest;      // of what each path led to, in any order; 0 if nothing was named, not even a missing file
    bool out_of_memory;
} cli_mentions;

void cli_mentions_add(cli_mentions *mentions, const char *path);
// Only for cli_mentions_spare.
void cli_mentions_add_all(cli_mentions *mentions, const cli_mentions *others);
void cli_mentions_clear(cli_mentions *mentions);

// What the digest would be if the same paths were added now.
uint64_t cli_mentions_look_again(const cli_mentions *mentions);

// Fails if the output that `flag` gives this path would replace one.
cli_exit cli_mentions_spare(const cli_mentions *mentions, const char *flag, const char *path);
// Whether a new file of this name in the current folder would be taken for one that `model` names.
bool cli_mentions_would_find(const cli_mentions *mentions, const char *model, const char *name);

#endif

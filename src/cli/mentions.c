#include "mentions.h"

#include "digest.h"

#include <inttypes.h>

typedef struct file_key {
    char text[40];
} file_key;

static file_key key_of(cli_file_facts file) {
    file_key key;
    (void)snprintf(key.text, sizeof key.text, "%" PRIx64 ":%" PRIx64, file.volume, file.number);
    return key;
}

static json_t *files_of(cli_mentions *mentions) {
    return mentions->files = mentions->files ? mentions->files : json_object();
}

// Even, so that the digest's lowest bit can say that something was named.
static uint64_t share_of_digest(cli_file_facts file) {
    return cli_digest_file(CLI_EMPTY_DIGEST, file) << 1;
}

void cli_mentions_add(cli_mentions *mentions, const char *path) {
    const cli_file_facts file = cli_os_look_at(path);
    const file_key key = key_of(file);
    if (file.kind == CLI_REGULAR_FILE && !json_object_get(mentions->files, key.text)) {
        mentions->out_of_memory |= json_object_set_new(files_of(mentions), key.text, json_string_nocheck(path)) != 0;
        mentions->digest += share_of_digest(file);
    }
    mentions->digest |= 1;
}

void cli_mentions_add_all(cli_mentions *mentions, const cli_mentions *others) {
    mentions->out_of_memory |=
        others->out_of_memory || (others->files && json_object_update_missing(files_of(mentions), others->files) != 0);
}

void cli_mentions_clear(cli_mentions *mentions) {
    json_decref(mentions->files);
    *mentions = (cli_mentions){0};
}

uint64_t cli_mentions_look_again(const cli_mentions *mentions) {
    uint64_t digest = mentions->digest & 1;
    for (void *at = json_object_iter(mentions->files); at; at = json_object_iter_next(mentions->files, at)) {
        digest += share_of_digest(cli_os_look_at(json_string_value(json_object_iter_value(at))));
    }
    return digest;
}

cli_exit cli_mentions_spare(const cli_mentions *mentions, const char *flag, const char *path) {
    if (mentions->out_of_memory) {
        return CLI_FAIL(CLI_FAILED, "out of memory");
    }
    const cli_file_facts file = strcmp(path, "-") == 0 ? cli_os_look_at_open(stdout) : cli_os_look_at(path);
    const json_t *named = json_object_get(mentions->files, key_of(file).text);
    return named ? CLI_FAIL(CLI_BAD_USAGE, "%s %s: would overwrite the input %s", flag, path, json_string_value(named))
                 : CLI_OK;
}

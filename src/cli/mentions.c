#include "mentions.h"

#include "digest.h"
#include "text.h"

#include <inttypes.h>
#include <strings.h>

#define MOST_MISSING 4096 // that are kept, since a small file can name millions

typedef struct file_key {
    char text[40];
} file_key;

static file_key key_of(cli_file_facts file) {
    file_key key;
    (void)snprintf(key.text, sizeof key.text, "%" PRIx64 ":%" PRIx64, file.volume, file.number);
    return key;
}

static json_t *made(json_t **object) {
    return *object = *object ? *object : json_object();
}

// Even, so that the digest's lowest bit can say that something was named.
static uint64_t share_of_digest(const char *path, cli_file_facts file) {
    return file.kind == CLI_REGULAR_FILE ? cli_digest_file(cli_digest_text(CLI_EMPTY_DIGEST, path), file) << 1 : 0;
}

void cli_mentions_add(cli_mentions *mentions, const char *path) {
    mentions->digest |= 1;
    if (json_object_get(mentions->paths, path)) {
        return;
    }
    const cli_file_facts file = cli_os_look_at(path);
    if (file.kind == CLI_REGULAR_FILE) {
        mentions->digest += share_of_digest(path, file);
        mentions->out_of_memory |=
            json_object_set_new(made(&mentions->files), key_of(file).text, json_string_nocheck(path)) != 0;
    } else if (mentions->missing_count++ >= MOST_MISSING) {
        return;
    }
    mentions->out_of_memory |= json_object_set_new_nocheck(made(&mentions->paths), path, json_null()) != 0;
}

void cli_mentions_add_all(cli_mentions *mentions, const cli_mentions *others) {
    mentions->out_of_memory |=
        others->out_of_memory ||
        (others->files && json_object_update_missing(made(&mentions->files), others->files) != 0);
}

void cli_mentions_clear(cli_mentions *mentions) {
    json_decref(mentions->paths);
    json_decref(mentions->files);
    *mentions = (cli_mentions){0};
}

uint64_t cli_mentions_look_again(const cli_mentions *mentions) {
    uint64_t digest = mentions->digest & 1;
    for (void *at = json_object_iter(mentions->paths); at; at = json_object_iter_next(mentions->paths, at)) {
        digest += share_of_digest(json_object_iter_key(at), cli_os_look_at(json_object_iter_key(at)));
    }
    return digest;
}

cli_exit cli_mentions_spare(const cli_mentions *mentions, const char *flag, const char *path) {
    if (mentions->out_of_memory) {
        return CLI_OUT_OF_MEMORY;
    }
    const cli_file_facts file = strcmp(path, "-") == 0 ? cli_os_look_at_open(stdout) : cli_os_look_at(path);
    const json_t *named = json_object_get(mentions->files, key_of(file).text);
    return named ? CLI_FAIL(CLI_BAD_USAGE, "%s %s: would overwrite the input %s", flag, path, json_string_value(named))
                 : CLI_OK;
}

static bool is_in_current_folder(const char *path) {
    char folder[CLI_PATH_BYTES];
    (void)snprintf(folder, sizeof folder, "%.*s.", (int)(cli_base_name(path) - path), path);
    return strcmp(key_of(cli_os_look_at(folder)).text, key_of(cli_os_look_at(".")).text) == 0;
}

// The search for a missing file ends beside the model, and takes a name in any case.
bool cli_mentions_would_find(const cli_mentions *mentions, const char *model, const char *name) {
    for (void *at = json_object_iter(mentions->paths); at; at = json_object_iter_next(mentions->paths, at)) {
        const char *path = json_object_iter_key(at);
        if (strcasecmp(cli_base_name(path), name) == 0 && cli_os_look_at(path).kind == CLI_NO_FILE &&
            (is_in_current_folder(path) || is_in_current_folder(model))) {
            return true;
        }
    }
    return false;
}

#include "json_fields.h"

#include "json_text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define NAME_SIZE 64

json_t *cli_json_field(const json_t *object, const char *name) {
    json_t *value = json_object_get(object, name);
    return json_is_null(value) ? NULL : value;
}

// Levenshtein's distance, ignoring case. `known` is shorter than NAME_SIZE.
static size_t edit_distance(const char *given, const char *known) {
    const size_t length = strlen(known);
    size_t row[NAME_SIZE];
    for (size_t j = 0; j <= length; j++) {
        row[j] = j;
    }
    for (; *given; given++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            const size_t changed = diagonal + (tolower((unsigned char)*given) != known[j - 1]);
            const size_t added = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            diagonal = row[j];
            row[j] = changed < added ? changed : added;
        }
    }
    return row[length];
}

static void join(char *list, size_t size, const char *word) {
    const size_t length = strlen(list);
    (void)snprintf(list + length, size - length, "%s%s", length ? ", " : "", word);
}

static cli_exit check_field(const char *path, const char *owner, const char *name, const char *const *known) {
    const char *nearest = NULL;
    size_t least = 3;
    char list[512] = "";
    for (; *known; known++) {
        if (strcmp(name, *known) == 0) {
            return CLI_OK;
        }
        const bool starts = strlen(name) >= 3 && strncmp(name, *known, strlen(name)) == 0;
        const size_t distance = starts ? 1 : edit_distance(name, *known);
        nearest = distance < least ? *known : nearest;
        least = distance < least ? distance : least;
        join(list, sizeof list, *known);
    }
    return nearest ? CLI_REFUSE_FILE(path, "%s%.60s: no such field; did you mean \"%s\"?", owner, name, nearest)
                   : CLI_REFUSE_FILE(path, "%s%.60s: no such field; there are %s", owner, name, list);
}

cli_exit cli_json_check_fields(const char *path, json_t *object, const char *owner, const char *const *known) {
    for (void *entry = json_object_iter(object); entry; entry = json_object_iter_next(object, entry)) {
        CLI_TRY(check_field(path, owner, json_object_iter_key(entry), known));
    }
    return CLI_OK;
}

// Each API spells "less_equal" in its own way, so case and what joins the words do not matter.
static bool is_spelling_of(const char *given, const char *word) {
    for (;; given++, word++) {
        given += strspn(given, "-_ ");
        word += strspn(word, "-_ ");
        if (tolower((unsigned char)*given) != *word || !*word) {
            return !*given && !*word;
        }
    }
}

cli_exit cli_json_read_word(const char *path, const char *name, const json_t *value, const cli_word *words,
                            uint32_t *chosen) {
    char list[256] = "";
    for (const cli_word *word = words; value && word->text; word++) {
        if (json_is_string(value) && is_spelling_of(json_string_value(value), word->text)) {
            *chosen = word->value;
            return CLI_OK;
        }
        if (word == words || word->value != word[-1].value) {
            join(list, sizeof list, word->text);
        }
    }
    if (json_is_string(value)) {
        return CLI_REFUSE_FILE(path, "%s: \"%.40s\" is not one of %s", name, json_string_value(value), list);
    }
    return value ? CLI_REFUSE_FILE(path, "%s: must be a string, one of %s", name, list) : CLI_OK;
}

cli_exit cli_json_read_numbers(const char *path, const char *name, const json_t *list, size_t count,
                               const char *meaning, double *numbers) {
    if (!json_is_array(list)) {
        return CLI_REFUSE_FILE(path, "%s: must be a list of %zu numbers: %s", name, count, meaning);
    }
    if (json_array_size(list) != count) {
        return CLI_REFUSE_FILE(path, "%s: needs %zu numbers (%s), but has %zu", name, count, meaning,
                               json_array_size(list));
    }
    for (size_t i = 0; i < count; i++) {
        if (!cli_json_number(json_array_get(list, i), &numbers[i])) {
            return CLI_REFUSE_FILE(path, "%s[%zu]: must be a number", name, i);
        }
    }
    return CLI_OK;
}

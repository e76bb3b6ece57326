#include "text.h"

#include "os.h"

#include <stdlib.h>
#include <string.h>

#define REPLACEMENT "\xef\xbf\xbd"

// The length of the UTF-8 that the bytes start with, or 0. mbrtowc would depend on which locales the system has.
static size_t decode(const unsigned char *bytes, uint32_t *character) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const size_t length = *bytes < 0x80   ? 1
                          : *bytes < 0xc0 ? 0
                          : *bytes < 0xe0 ? 2
                          : *bytes < 0xf0 ? 3
                          : *bytes < 0xf8 ? 4
                                          : 0;
    *character = length == 1 ? *bytes : *bytes & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if (bytes[i] >> 6 != 2) {
            return 0;
        }
        *character = *character << 6 | (bytes[i] & 0x3fU);
    }
    const bool is_surrogate = *character >= 0xd800 && *character <= 0xdfff;
    return *character < least[length] || *character > 0x10ffff || is_surrogate ? 0 : length;
}

// With Unicode's line breaks, and its embeddings, overrides and isolates, which can turn the rest of a line round.
static bool is_control(uint32_t character) {
    return character < ' ' || (character >= 0x7f && character <= 0x9f) ||
           (character >= 0x2028 && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
}

char *cli_text(const char *bytes, cli_text_use use) {
    char *text = malloc(strlen(bytes) * strlen(REPLACEMENT) + 1);
    if (!text) {
        return NULL;
    }
    char *next = text;
    while (*bytes) {
        uint32_t character = 0;
        const size_t length = decode((const unsigned char *)bytes, &character);
        const bool kept = length > 0 && !(use == CLI_FOR_TERMINAL && is_control(character));
        const size_t size = kept ? length : strlen(REPLACEMENT);
        next = (char *)memcpy(next, kept ? bytes : REPLACEMENT, size) + size;
        bytes += length > 0 ? length : 1;
    }
    *next = '\0';
    return text;
}

json_t *cli_json_text(const char *bytes) {
    char *text = cli_text(bytes, CLI_FOR_JSON);
    json_t *string = json_string(text);
    free(text);
    return string;
}

bool cli_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

size_t cli_folder_length(const char *path, size_t length) {
    while (length > 0 && !strchr(CLI_SEPARATORS, path[length - 1])) {
        length--;
    }
    return length;
}

const char *cli_base_name(const char *path) {
    return path + cli_folder_length(path, strlen(path));
}

json_t *cli_json_appended(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) != 0) {
        json_decref(array);
        return NULL;
    }
    return array;
}

json_t *cli_json_updated(json_t *object, json_t *members) {
    if (json_object_update_new(object, members) != 0) {
        json_decref(object);
        return NULL;
    }
    return object;
}

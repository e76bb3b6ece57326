#include "json_text.h"

#include "../buffer.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

// The length of the string, the bare word or the one character that starts here.
static size_t token_length(const char *text) {
    size_t length = 1;
    if (*text == '"') {
        while (text[length] && text[length] != '"') {
            length += text[length] == '\\' && text[length + 1] ? 2 : 1;
        }
        return length + (text[length] == '"');
    }
    for (length = 0; isalnum((unsigned char)text[length]) || (text[length] && strchr("+-.()", text[length]));) {
        length++;
    }
    return length ? length : 1;
}

static void quote_non_finite(const char *text, cli_buffer *out) {
    while (*text) {
        const size_t length = token_length(text);
        char *end = NULL;
        const bool quoted = !isspace((unsigned char)*text) && !isfinite(strtod(text, &end)) && end == text + length;
        cli_buffer_add(out, "\"", quoted);
        cli_buffer_add(out, text, length);
        cli_buffer_add(out, "\"", quoted);
        text += length;
    }
}

static cli_exit parse(const char *path, const char *text, json_t **root) {
    cli_buffer mended = {0};
    quote_non_finite(text + (strncmp(text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0), &mended);
    if (mended.has_failed) {
        free(mended.text);
        return CLI_OUT_OF_MEMORY;
    }
    json_error_t error;
    *root = json_loads(mended.text ? mended.text : "",
                       JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL | JSON_DECODE_ANY, &error);
    free(mended.text);
    return *root ? CLI_OK : CLI_FAIL(CLI_FAILED, "%s: line %d: not JSON: %s", path, error.line, error.text);
}

cli_exit cli_json_load(const char *path, json_t **root) {
    cli_buffer content = {0};
    cli_exit status;
    if (!cli_buffer_read(&content, path, true)) {
        status = CLI_FAIL(CLI_FAILED, "%s: %s", path, strerror(errno));
    } else if (content.size == 0) {
        status = CLI_FAIL(CLI_FAILED, "%s: the file is empty", path);
    } else if (strlen(content.text) < content.size) {
        status = CLI_FAIL(CLI_FAILED, "%s: not JSON in UTF-8: byte %zu is zero, as in UTF-16 or a binary file", path,
                          strlen(content.text));
    } else {
        status = parse(path, content.text, root);
    }
    free(content.text);
    return status;
}

bool cli_json_number(const json_t *value, double *number) {
    if (json_is_string(value)) {
        char *end = NULL;
        *number = strtod(json_string_value(value), &end);
        return !isfinite(*number) && *end == '\0';
    }
    *number = json_is_null(value) ? NAN : json_number_value(value);
    return json_is_null(value) || json_is_number(value);
}

json_t *cli_json_real(double number) {
    return isfinite(number) ? json_real(number + 0.0) : json_null();
}

json_t *cli_json_reals(const double *numbers, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        array = cli_json_appended(array, cli_json_real(numbers[i]));
    }
    return array;
}

#include "io/json.h"

#include "base/limits.h"

#define MOST_DEPTH 2048 // Jansson's, whose parser recurses

// What Jansson 2.14 takes from glibc, with room for its tables to double.
#define OBJECT_BYTES 224
#define ARRAY_BYTES 128
#define STRING_BYTES 32 // besides its characters
#define ITEM_BYTES 48   // a value, or an object's entry

typedef struct weight {
    uint64_t bytes;
    size_t depth;
} weight;

// The closing quote, or the text's end.
static const char *end_of_string(const char *first, const char *end) {
    for (const char *quote = first; (quote = memchr(quote, '"', (size_t)(end - quote))); quote++) {
        const char *escapes = quote;
        while (escapes > first && escapes[-1] == '\\') {
            escapes--;
        }
        if ((quote - escapes) % 2 == 0) {
            return quote;
        }
    }
    return end;
}

static weight weigh(fr_span text) {
    weight total = {0};
    size_t depth = 0;
    size_t longest = 0;
    for (const char *at = text.begin; at < text.end; at++) {
        if (*at == '"') {
            const char *end = end_of_string(at + 1, text.end);
            total.bytes += STRING_BYTES + (size_t)(end - at);
            longest = FR_MAX(longest, (size_t)(end - at));
            at = FR_MIN(end, text.end - 1);
        } else if (*at == ',' || *at == ':') {
            total.bytes += ITEM_BYTES;
        } else if (*at == '{' || *at == '[') {
            total.bytes += ITEM_BYTES + (*at == '{' ? OBJECT_BYTES : ARRAY_BYTES);
            depth++;
            total.depth = FR_MAX(total.depth, depth);
        } else if (*at == '}' || *at == ']') {
            depth -= depth > 0;
        }
    }
    total.bytes += 2 * longest; // the lexer's buffer
    return total;
}

fr_status fr_json_admit(const fr_context *context, fr_span text, const char *name, uint64_t *reserved,
                        fr_error *error) {
    *reserved = 0;
    const weight total = weigh(text);
    if (total.depth > MOST_DEPTH) {
        return FR_FAIL(error, FR_ERROR_LIMIT, "%s: the JSON has a depth of %zu, and the most that can be read is %d",
                       name, total.depth, MOST_DEPTH);
    }
    FR_TRY(fr_check_limit(context, FR_LIMIT_NESTING, total.depth, name, error));
    if (!fr_memory_reserve(context, total.bytes)) {
        return FR_FAIL(error, FR_ERROR_MEMORY, "%s: out of memory", name);
    }
    *reserved = total.bytes;
    return FR_OK;
}

#include "io/text/json.h"

#include "base/cancel.h"
#include "base/limits.h"

#define MOST_DEPTH 2048 // Jansson's, whose parser recurses

// What Jansson 2.14 takes from glibc, with room for its tables to double.
#define OBJECT_BYTES 224
#define ARRAY_BYTES 128
#define STRING_BYTES 32 // besides its characters
#define ITEM_BYTES 48   // a value, or an object's entry

// ---- Weighing -------------------------------------------------------------------------------------------------------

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

// Checks the nesting, and reserves the memory that the text's tree will take.
static fr_status admit(const fr_context *context, fr_span text, const char *name, uint64_t *reserved, fr_error *error) {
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

// ---- Comments -------------------------------------------------------------------------------------------------------

static bool starts_with(fr_span text, const char *prefix) {
    return fr_span_size(text) >= strlen(prefix) && fr_starts_with(text.begin, prefix);
}

// Past the comment that starts the text, or its start if none does.
static const char *skip_comment(fr_span text) {
    if (starts_with(text, "/*")) {
        const char *close = fr_span_search((fr_span){text.begin + 2, text.end}, "*/");
        return close ? close + 2 : text.end;
    }
    if (starts_with(text, "//") || starts_with(text, "#")) {
        while (text.begin < text.end && !fr_is_line_end(*text.begin)) {
            text.begin++;
        }
    }
    return text.begin;
}

bool fr_json_starts_with_object(fr_span text) {
    for (const char *before = NULL; text.begin != before; text.begin = skip_comment(text)) {
        text = fr_span_trim(text);
        before = text.begin;
    }
    return starts_with(text, "{");
}

// ---- Faults ---------------------------------------------------------------------------------------------------------

static bool is_in_bare_word(char c) {
    return fr_is_digit(c) || (fr_lower(c) >= 'a' && fr_lower(c) <= 'z') || c == '.' || c == '+' || c == '-';
}

// The start of the word, number or mark that ends at `end`.
static const char *start_of_token(fr_span text, const char *end) {
    const char *start = end;
    while (start > text.begin && is_in_bare_word(start[-1])) {
        start--;
    }
    return start == end && start > text.begin ? start - 1 : start;
}

// As Python, JavaScript and each C library print them.
static const char *name_non_finite_number(fr_span rest) {
    rest.begin += starts_with(rest, "-") || starts_with(rest, "+");
    if (starts_with(rest, "inf") || starts_with(rest, "1.#inf")) {
        return "a number is Infinity, which JSON does not allow";
    }
    return starts_with(rest, "nan") || starts_with(rest, "1.#") ? "a number is NaN, which JSON does not allow" : NULL;
}

// What a writer most likely did, given the text before the token that the parser stopped at and the text from it on.
static const char *name_syntax_fault(fr_span before, fr_span rest) {
    if (skip_comment(rest) != rest.begin) {
        return "has a comment, which JSON does not allow";
    }
    const fr_span trimmed = fr_span_trim(before);
    if (fr_span_size(trimmed) >= 2 && trimmed.end[-1] == ',' && rest.begin < rest.end) {
        if (*rest.begin == ']' || *rest.begin == '}') {
            return "has a trailing comma, which JSON does not allow";
        }
        if (trimmed.end == rest.begin && fr_is_digit(trimmed.end[-2]) && fr_is_digit(*rest.begin)) {
            return "a number has a decimal comma";
        }
    }
    return starts_with(rest, "'") ? "a string is in single quotes, which JSON does not allow"
                                  : name_non_finite_number(rest);
}

static const char *name_fault(const json_error_t *fault, fr_span text, const char *at) {
    if (json_error_code(fault) == json_error_premature_end_of_input) {
        return "cut short";
    }
    if (json_error_code(fault) == json_error_invalid_utf8) {
        return "the text is not UTF-8";
    }
    const char *token = start_of_token(text, at);
    const char *cause = name_syntax_fault((fr_span){text.begin, token}, (fr_span){token, text.end});
    return cause ? cause : "not valid JSON";
}

// ---- Documents ------------------------------------------------------------------------------------------------------

typedef struct feed {
    const fr_context *context;
    fr_span rest;
} feed;

// A cancelled call ends the text early.
static size_t feed_parser(void *buffer, size_t capacity, void *user) {
    feed *self = user;
    const size_t size = fr_is_cancelled(self->context) ? 0 : FR_MIN(capacity, fr_span_size(self->rest));
    memcpy(buffer, self->rest.begin, size);
    self->rest.begin += size;
    return size;
}

fr_status fr_json_parse(const fr_context *context, const fr_input_file *file, fr_span text, size_t jansson_flags,
                        fr_json_document *document, fr_error *error) {
    *document = (fr_json_document){0};
    FR_TRY(admit(context, text, file->name, &document->reserved_bytes, error));
    json_error_t fault;
    document->root =
        json_load_callback(feed_parser, &(feed){context, text}, JSON_DECODE_INT_AS_REAL | jansson_flags, &fault);
    if (document->root) {
        return FR_OK;
    }
    // Where an allocation fails, the parser mostly gives up without a word.
    if (fault.text[0] == '\0' || json_error_code(&fault) == json_error_out_of_memory) {
        return FR_FAIL(error, FR_ERROR_MEMORY, "%s: out of memory", file->name);
    }
    const char *at = text.begin + FR_MIN((size_t)fault.position, fr_span_size(text));
    const bool is_part = text.begin != fr_text_of(file).begin;
    return FR_FAIL(error, FR_ERROR_DAMAGED, "%s: %s %zu: %s: %s", file->name, is_part ? "byte" : "line",
                   is_part ? (size_t)(at - file->bytes) : fr_line_number(file, at), name_fault(&fault, text, at),
                   fault.text);
}

void fr_json_release(const fr_context *context, fr_json_document *document) {
    json_decref(document->root);
    fr_memory_give_back(context, document->reserved_bytes);
    *document = (fr_json_document){0};
}

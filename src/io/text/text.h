// Scanning the text of a model file in place. A zero byte ends a line, and the file's padding is zero, so no scan
// tests for the file's end. Lines end in LF, CRLF or CR.
#ifndef FRUSTA_IO_TEXT_TEXT_H
#define FRUSTA_IO_TEXT_TEXT_H

#include "base/error.h"
#include "base/memory.h"
#include "io/input_file.h"
#include "io/text/number.h"

// ---- Spans ----------------------------------------------------------------------------------------------------------

typedef struct fr_span {
    const char *begin, *end;
} fr_span;

// The arguments of "%.*s", cut short enough for a message.
#define FR_SHOW(span) (int)FR_MIN(fr_span_size(span), 160), (span).begin

static inline size_t fr_span_size(fr_span span) {
    return (size_t)(span.end - span.begin);
}

static inline fr_span fr_span_of(const char *string) {
    return (fr_span){string, string + strlen(string)};
}

// NULL when there is no memory.
char *fr_span_copy(const fr_context *context, fr_span span);

// Unlike tolower, the same in every locale.
static inline char fr_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

// These two ignore the case of the text. Their other argument is in lower case.
static inline bool fr_starts_with(const char *at, const char *prefix) {
    for (; *prefix != '\0'; at++, prefix++) {
        if (fr_lower(*at) != *prefix) {
            return false;
        }
    }
    return true;
}

static inline bool fr_span_is(fr_span span, const char *word) {
    return fr_span_size(span) == strlen(word) && fr_starts_with(span.begin, word);
}

// ---- Lines and words ------------------------------------------------------------------------------------------------

static inline bool fr_is_line_end(char c) {
    return c == '\n' || c == '\r' || c == '\0';
}

static inline bool fr_is_in_word(char c) {
    return (unsigned char)c > ' ';
}

static inline bool fr_is_blank(char c) {
    return !fr_is_in_word(c) && !fr_is_line_end(c);
}

static inline const char *fr_skip_blanks(const char *at) {
    for (at += *at == ' '; fr_is_blank(*at); at++) {
    }
    return at;
}

// A processor's own prefetching stops at the end of each page.
static inline void fr_read_ahead(const char *at) {
    __builtin_prefetch((const char *)((uintptr_t)at + 2048)); // NOLINT(performance-no-int-to-ptr): may be past the end
}

static inline const char *fr_find_at_most(const char *at, unsigned char limit) {
    for (;; at += FR_WINDOW) {
        const uint32_t marks = FR_MARKS(fr_window_at(at) <= limit);
        if (marks) {
            return at + __builtin_ctz(marks);
        }
    }
}

static inline const char *fr_line_end(const char *at) {
    for (at = fr_find_at_most(at, '\r'); !fr_is_line_end(*at); at = fr_find_at_most(at + 1, '\r')) {
    }
    return at;
}

// Where the line after the one that ends at `end` starts. After the last, that is one byte into the padding.
static inline const char *fr_past_line_end(const char *end) {
    return end + 1 + (end[0] == '\r' && end[1] == '\n');
}

static inline const char *fr_next_line(const char *at) {
    return fr_past_line_end(fr_line_end(at));
}

// The next word on the line, which is empty at the line's end.
static inline fr_span fr_word_at(const char *at) {
    at = fr_skip_blanks(at);
    return (fr_span){at, fr_find_at_most(at, ' ')};
}

static inline fr_span fr_span_trim(fr_span span) {
    while (span.begin < span.end && !fr_is_in_word(span.begin[0])) {
        span.begin++;
    }
    while (span.begin < span.end && !fr_is_in_word(span.end[-1])) {
        span.end--;
    }
    return span;
}

static inline fr_span fr_rest_of_line(const char *at) {
    return fr_span_trim((fr_span){at, fr_line_end(at)});
}

// One starts a file, or each of several that were joined.
static inline const char *fr_skip_byte_order_mark(const char *at) {
    return at + (memcmp(at, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
}

// The file's text, without a byte order mark before it, or the zero bytes after it and any blank lines among those.
fr_span fr_text_of(const fr_input_file *file);

// ---- Unfinished files -----------------------------------------------------------------------------------------------
// A download or a copy may be given its whole size first. What never arrives is then zero bytes.

#define FR_ZEROS_FOLLOW "cut short: zero bytes follow, as in an unfinished download"
#define FR_ZERO_RUN 1024 // bytes: more than binary geometry has in a row

// More than one zero byte after the text. ZBrush ends its files with one, as a C string ends.
bool fr_has_zero_tail(const fr_input_file *file);
// Where a text file's first hole or its zero tail starts, or NULL. It reads the whole file.
const char *fr_find_gap(const fr_input_file *file);
// Where the first FR_ZERO_RUN zero bytes in a row start, or NULL.
const char *fr_find_zero_run(fr_span bytes);
// The error for a text file with a gap at `at`.
fr_status fr_refuse_gap(const fr_input_file *file, const char *at, fr_error *error);

// ---- Chunks ---------------------------------------------------------------------------------------------------------

typedef FR_ARRAY(fr_span) fr_spans;

// Whether a chunk may start at this line, which is not the first of `text`.
typedef bool fr_chunk_rule(fr_span text, const char *line);

// Cuts the text at line starts into chunks to scan in parallel. `may_start` may be NULL. False when there is no memory.
bool fr_text_split(const fr_context *context, fr_span text, fr_chunk_rule *may_start, fr_spans *chunks);

// ---- Faults ---------------------------------------------------------------------------------------------------------

// What went wrong in a chunk. Counting lines is slow, so that waits until the file's first fault is known.
typedef struct fr_fault {
    fr_status status;
    const char *at;
    char cause[240];
} fr_fault;

void fr_fault_set(fr_fault *fault, const char *at, const char *format, ...) FR_PRINTF(3);
// Says that the word at `at` is not what was `expected`, and why if the cause is a common one.
void fr_fault_set_expected(fr_fault *fault, const char *at, const char *expected);

// These have the value false, where compilers and analysers can see it.
#define FR_FAULT(fault, at, ...) (fr_fault_set(fault, at, __VA_ARGS__), false)
#define FR_EXPECTED(fault, at, expected) (fr_fault_set_expected(fault, at, expected), false)
#define FR_FAULT_OUT_OF_MEMORY(fault) ((fault)->status = FR_ERROR_MEMORY, false)

size_t fr_line_number(const fr_input_file *file, const char *at);
// FR_OK if the fault is still zeroed.
fr_status fr_fault_report(const fr_input_file *file, const fr_fault *fault, fr_error *error);

// Reads the next word on the line as a number, and moves past it.
static inline bool fr_read_number(const char **at, double *value, fr_fault *fault) {
    const char *start = fr_skip_blanks(*at);
    const char *end = fr_parse_number(start, value);
    if (!end || (fr_is_in_word(*end) && *end != '#' && *end != '\\')) {
        return FR_EXPECTED(fault, start, "a number");
    }
    *at = end;
    return true;
}

#endif

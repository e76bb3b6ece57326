// Scanning the text of a model file in place. A zero byte ends a line, and the file's padding is zero, so no scan
// tests for the file's end. Lines end in LF, CRLF or CR.
#ifndef FRUSTA_IO_TEXT_SCAN_H
#define FRUSTA_IO_TEXT_SCAN_H

#include "base/ascii.h"
#include "base/memory.h"
#include "base/path.h"
#include "io/text/bytes.h"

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

// Where `word` first comes, or NULL.
static inline const char *fr_span_search(fr_span text, const char *word) {
    const size_t size = strlen(word);
    for (; (text.begin = memchr(text.begin, *word, fr_span_size(text))) && fr_span_size(text) >= size; text.begin++) {
        if (memcmp(text.begin, word, size) == 0) {
            return text.begin;
        }
    }
    return NULL;
}

// With its last slash; empty if there is none.
static inline fr_span fr_folder_of(const char *path) {
    return (fr_span){path, path + fr_folder_length(path)};
}

// Ignores the case of the span. `word` is in lower case.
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

#endif

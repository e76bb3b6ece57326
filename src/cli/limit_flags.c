#include "limit_flags.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

static bool parse_limit(const char *text, uint64_t thousand, uint64_t *limit) {
    static const char multiples[] = "KMGT";
    char *end = NULL;
    errno = 0;
    *limit = strtoull(text, &end, 10);
    const char *multiple = *end ? strchr(multiples, toupper((unsigned char)*end)) : NULL;
    bool fits = errno == 0;
    for (const char *step = multiples; multiple && step <= multiple; step++) {
        fits = fits && !__builtin_mul_overflow(*limit, thousand, limit);
    }
    return fits && isdigit((unsigned char)*text) && end[multiple != NULL] == '\0' && *limit > 0;
}

static bool parse_bytes(const cli_kind *kind, const char *text, void *field) {
    (void)kind;
    return parse_limit(text, 1024, field);
}

static bool parse_count(const cli_kind *kind, const char *text, void *field) {
    (void)kind;
    return parse_limit(text, 1000, field);
}

const cli_kind cli_limit_bytes = {parse_bytes, .expected = "a whole number of bytes above 0, such as 500M or 2G"};
const cli_kind cli_limit_count = {parse_count, .expected = "a whole number above 0, such as 20000 or 50M"};
const cli_kind cli_limit_seconds = {cli_parse_number, "finite seconds above 0", .low = DBL_MIN, .high = DBL_MAX};
const cli_kind cli_limit_folder = {cli_parse_path, .expected = "the path of a folder"};

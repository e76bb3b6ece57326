// A matrix as a debugger or a library prints it.
#include "base/ascii.h"
#include "base/error.h"
#include "explain/matrix.h"
#include "frusta/explain.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MINUS_SIGN "\xe2\x88\x92" // as web pages print it
#define DIGITS "0123456789"
#define MOST_NUMBERS 32 // a union may show its sixteen twice

typedef struct reader {
    const char *at;
    bool has_decimal_commas;
    bool has_synonyms; // GLM's x is also r and s, and a debugger shows all three
    bool has_named_rows;
    int wanted; // numbers to take before the next name that asks for more, or negative for all
    int count;
    float numbers[MOST_NUMBERS];
} reader;

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static size_t name_length(const char *text) {
    return strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$#" DIGITS);
}

// Steps over `word`, which is in lower case, if the text starts with it in any case.
static bool take(const char **text, const char *word) {
    const bool found = fr_starts_with(*text, word);
    *text += found ? strlen(word) : 0;
    return found;
}

// By hand, since strtod takes its decimal point from the program's locale.
static bool scan_digits(const char **text, char point, double *value) {
    const char *at = *text;
    if (!is_digit(at[*at == '.'])) {
        return false;
    }
    double digits = 0;
    double exponent = 0;
    for (bool after = false; is_digit(*at) || (!after && *at == point); at++) {
        digits = *at == point ? digits : (10 * digits) + (*at - '0');
        exponent -= after;
        after |= *at == point;
    }
    if ((*at == 'e' || *at == 'E') && is_digit(at[1 + (at[1] == '-' || at[1] == '+')])) {
        char *end = NULL;
        exponent += (double)strtol(at + 1, &end, 10);
        at = end;
    }
    *value = digits == 0 ? 0 : exponent < 0 ? digits / pow(10, -exponent) : digits * pow(10, exponent);
    *text = at + (*at == 'f' || *at == 'F');
    return true;
}

static bool scan_number(const char **text, char point, float *number) {
    const char *at = *text;
    const bool minus = take(&at, "-") || take(&at, MINUS_SIGN);
    at += !minus && *at == '+';
    double value = 0;
    if (take(&at, "1.#")) { // as Microsoft's older C library has them
        value = take(&at, "inf") ? INFINITY : NAN;
        at += name_length(at);
    } else if (take(&at, "infinity") || take(&at, "inf") || take(&at, "\xe2\x88\x9e")) {
        value = INFINITY;
    } else if (take(&at, "nan")) {
        value = NAN;
        at += *at == '(' ? 1 + name_length(at + 1) : 0;
    } else if (!scan_digits(&at, point, &value)) {
        return false;
    }
    if (name_length(at) || *at == '.') {
        return false;
    }
    const float size = value > 0x1.fffffep127 ? INFINITY : (float)value;
    *number = minus ? -size : size;
    *text = at;
    return true;
}

static void keep(reader *self, float number) {
    int length = 0;
    (void)sscanf(self->at, " <repeats %*[0-9] times>%n", &length); // as gdb shortens a run
    const long times = length ? strtol(strpbrk(self->at, DIGITS), NULL, 10) : 1;
    self->at += length;
    for (long i = 0; i < times && i <= MOST_NUMBERS && self->wanted != 0; i++, self->count++) {
        self->numbers[self->count % MOST_NUMBERS] = number;
        self->wanted -= self->wanted > 0;
    }
}

// With a template's arguments after it, and with the value too if it is a synonym.
static void pass_name(reader *self) {
    const char *name = self->at;
    const size_t length = name_length(name);
    self->at += length;
    for (int depth = 0; *self->at == '<' || (depth && *self->at); self->at++) {
        depth += (*self->at == '<') - (*self->at == '>');
    }
    const char *value = self->at + strspn(self->at, " \t=");
    float unwanted;
    if (self->has_synonyms && length == 1 && strchr("rgbastpq", *name) && scan_number(&value, '.', &unwanted)) {
        self->at = value;
    }
    // RenderDoc follows each row with its offset in bytes.
    if (self->has_named_rows && length == 4 && strncmp(name, "row", 3) == 0) {
        self->wanted = 4;
    }
}

static fr_status read_all(reader *self, fr_error *error) {
    while (*self->at) {
        int index_length = 0;
        (void)sscanf(self->at, "[%*[0-9]]%n", &index_length);
        const char *start = self->at;
        float number;
        if (index_length) {
            self->at += index_length;
        } else if (scan_number(&self->at, self->has_decimal_commas ? ',' : '.', &number)) {
            keep(self, number);
        } else if (is_digit(*start) && !fr_starts_with(start, "0x")) {
            return FR_FAIL(error, FR_ERROR_ARGUMENT, "'%.*s' is not a number", (int)strcspn(start, " ,;\t\n)]}"),
                           start);
        } else if (name_length(start)) { // or an address
            pass_name(self);
        } else {
            self->at++;
        }
    }
    for (int i = 0; self->count == MOST_NUMBERS && i < 16; i++) {
        if (self->numbers[i] != self->numbers[16 + i] && !isnan(self->numbers[i])) {
            return FR_OK;
        }
    }
    self->count = self->count == MOST_NUMBERS ? 16 : self->count;
    return FR_OK;
}

static fr_matrix_layout layout_named_in(const char *text) {
    const char *across = strstr(text, "m01");
    const char *down = strstr(text, "m10");
    if (across && down) { // Unity's fields, which a debugger lists down the columns
        return across < down ? FR_BY_ROWS : FR_BY_COLUMNS;
    }
    if (strstr(text, "row0") || strstr(text, "M12") || strstr(text, "_12")) {
        return FR_BY_ROWS;
    }
    return strstr(text, "mat4") || strstr(text, "glm::") || strstr(text, "columns") ? FR_BY_COLUMNS : FR_LAYOUT_UNKNOWN;
}

fr_status fr_explain_parse_matrix(const char *text, fr_pasted_matrix *pasted, fr_error *error) {
    FR_REQUIRE(error, text);
    FR_REQUIRE(error, pasted);
    const bool has_named_rows = strstr(text, "row0") != NULL;
    const bool has_synonyms = strstr(text, "x=") || strstr(text, "x =");
    const reader fresh = {text, false, has_synonyms, has_named_rows, has_named_rows ? 0 : -1};
    reader read = fresh;
    FR_TRY(read_all(&read, error));
    const int count = read.count;
    if (count > 16 && !strchr(text, '.')) { // as .NET prints in much of the world
        read = fresh;
        read.has_decimal_commas = true;
        FR_TRY(read_all(&read, error));
    }
    if (read.count != 16) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "needs 16 numbers, but has %d", count);
    }
    memcpy(pasted->numbers, read.numbers, sizeof pasted->numbers);
    pasted->layout = layout_named_in(text);
    return FR_OK;
}

static fr_mat4 loaded(const fr_pasted_matrix *pasted, fr_matrix_layout layout, bool row_vectors) {
    const bool at_12 = (layout == FR_BY_ROWS) == row_vectors;
    return fr_mat4_load(pasted->numbers, at_12 ? FR_LAYOUT_TRANSLATION_AT_12 : FR_LAYOUT_TRANSLATION_AT_3);
}

static bool makes_sense(fr_mat4 matrix) {
    fr_matrix_facts facts;
    return fr_explain_matrix(&matrix, &facts, NULL) == FR_OK && facts.kind != FR_MATRIX_OTHER;
}

fr_mat4 fr_explain_settle_matrix(const fr_pasted_matrix *pasted, fr_matrix_layout layout, bool row_vectors) {
    if (layout || pasted->layout) {
        return loaded(pasted, layout ? layout : pasted->layout, row_vectors);
    }
    const fr_mat4 rows = loaded(pasted, FR_BY_ROWS, row_vectors);
    const fr_mat4 columns = loaded(pasted, FR_BY_COLUMNS, row_vectors);
    return !makes_sense(rows) && makes_sense(columns) ? columns : rows;
}

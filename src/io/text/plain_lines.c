// Reading a number is a long chain of steps, of which a processor can overlap few. So a stretch of text goes through
// three short loops: one marks what is not a digit, one lines up the digits between, and one works out the values.
#include "io/text/plain_lines.h"

// Stretches start short and then double, so that little is wasted on a run of a line or two.
#define FIRST_STRETCH 128
#define LONGEST_STRETCH 2048
#define MOST_FIELDS (LONGEST_STRETCH / 2)
#define SPARE_WINDOWS 8

typedef struct stretch {
    const char *text;
    size_t size; // within which a line must end
    // A bit for each byte that is not a digit, and then only ones.
    uint16_t marks[LONGEST_STRETCH / FR_WINDOW + SPARE_WINDOWS];
} stretch;

static void mark_stretch(stretch *self, fr_span text, size_t size) {
    self->text = text.begin;
    self->size = FR_MIN(size, fr_span_size(text));
    size_t count = 0;
    for (const char *at = text.begin; at < text.begin + self->size; at += 4 * FR_WINDOW) {
        fr_read_ahead(at);
        for (size_t i = 0; i < 4; i++) {
            self->marks[count++] = (uint16_t)fr_top_bits(fr_other_than_digits(at + i * FR_WINDOW));
        }
    }
    memset(self->marks + count, 0xff, SPARE_WINDOWS * sizeof *self->marks);
}

// Those of 56 bytes, and then only ones.
static inline uint64_t marks_from(const stretch *self, size_t place) {
    return fr_eight_bytes((const char *)self->marks + place / 8) >> place % 8 | UINT64_MAX << 56;
}

// Where the next line starts, or 0 if this one goes on past `place`. Some programs end each with a space.
static inline size_t past_line(const stretch *self, size_t place) {
    if (__builtin_expect(self->text[place] == '\n', 1)) {
        return place + 1;
    }
    const char *end = self->text + place + (self->text[place] == ' ');
    return fr_is_line_end(*end) ? (size_t)(fr_past_line_end(end) - self->text) : 0;
}

// ---- Numbers --------------------------------------------------------------------------------------------------------

typedef struct decimals {
    fr_window digits[MOST_FIELDS + 1];
    double divisors[MOST_FIELDS + 1];
} decimals;

// Those that have an exponent, say, or many digits.
typedef struct odd_numbers {
    size_t count;
    uint16_t indices[MOST_FIELDS];
    double values[MOST_FIELDS];
} odd_numbers;

// These two return where the number ends, or else the stretch's size or more.
__attribute__((noinline)) static size_t take_odd_number(const stretch *self, size_t place, size_t index,
                                                        odd_numbers *odd) {
    const char *end = place < self->size ? fr_parse_any_number(self->text + place, &odd->values[odd->count]) : NULL;
    if (!end) {
        return self->size;
    }
    odd->indices[odd->count++] = (uint16_t)index;
    return (size_t)(end - self->text);
}

static inline size_t line_up_number(const stretch *self, size_t place, size_t index, decimals *usual,
                                    odd_numbers *odd) {
    const char *text = self->text + place;
    const uint64_t marks = marks_from(self, place);
    const size_t negative = marks & 1;
    const uint64_t from_point = marks - negative;
    const size_t point = fr_lowest_bit(from_point);
    const size_t end = text[point] == '.' ? fr_lowest_bit(from_point & (from_point - 1)) : point;
    const size_t whole_count = point - negative;
    if ((negative ^ (text[0] == '-')) | (whole_count - 1 >= FR_WINDOW - 1) || end - negative > FR_WINDOW ||
        fr_is_in_word(text[end])) {
        usual->digits[index] = (fr_window){0};
        usual->divisors[index] = 1;
        return take_odd_number(self, place, index, odd);
    }
    usual->digits[index] = fr_fifteen_digits(text + negative, whole_count, end - negative);
    usual->divisors[index] = fr_divisor_of(whole_count, negative);
    return place + end;
}

static inline size_t line_up_numbers(const stretch *self, size_t place, size_t first, size_t end, decimals *usual,
                                     odd_numbers *odd) {
    for (size_t index = first;; place++) {
        place = line_up_number(self, place, index, usual, odd);
        if (place >= self->size) {
            return 0;
        }
        if (++index == end) {
            return past_line(self, place);
        }
        if (self->text[place] != ' ') {
            return 0;
        }
    }
}

// Two at a time.
static void convert_numbers(decimals *usual, const odd_numbers *odd, size_t count, double *numbers) {
    usual->digits[count] = (fr_window){0};
    usual->divisors[count] = 1;
    for (size_t i = 0; i < count; i += 2) {
        const fr_four_wholes halves = fr_join_digits(usual->digits[i], usual->digits[i + 1]);
        const fr_two_doubles values =
            fr_join_halves(halves) / (fr_two_doubles){usual->divisors[i], usual->divisors[i + 1]};
        if (i + 1 == count) {
            numbers[i] = values[0];
        } else {
            memcpy(numbers + i, &values, sizeof values);
        }
    }
    for (size_t i = 0; i < odd->count && odd->indices[i] < count; i++) {
        numbers[odd->indices[i]] = odd->values[i];
    }
}

size_t fr_take_plain_numbers(fr_span *text, const char *keyword, size_t each, size_t most, double *numbers) {
    const size_t keyword_size = strlen(keyword);
    const uint64_t keyword_mask = (UINT64_C(1) << 8 * keyword_size) - 1;
    uint64_t keyword_bytes = 0;
    memcpy(&keyword_bytes, keyword, keyword_size);
    size_t taken = 0;
    for (size_t size = FIRST_STRETCH; text->begin < text->end; size = FR_MIN(2 * size, LONGEST_STRETCH)) {
        stretch self;
        decimals usual;
        odd_numbers odd;
        mark_stretch(&self, *text, FR_MIN(size + 32 * each, LONGEST_STRETCH));
        odd.count = 0;
        const size_t room = (most - taken) * each;
        size_t count = 0;
        size_t place = 0;
        for (; count < room && (fr_eight_bytes(self.text + place) & keyword_mask) == keyword_bytes; count += each) {
            const size_t next = line_up_numbers(&self, place + keyword_size, count, count + each, &usual, &odd);
            if (!next) {
                break;
            }
            place = next;
        }
        convert_numbers(&usual, &odd, count, numbers + taken * each);
        taken += count / each;
        text->begin += place;
        if (place <= self.size / 2) {
            break;
        }
    }
    return taken;
}

// ---- Triangles ------------------------------------------------------------------------------------------------------

// Leaves each index as eight digits, with zeros in front.
static inline size_t line_up_indices(const stretch *self, size_t place, uint16_t keyword, uint64_t digits[3]) {
    static const uint64_t shifts[8] = {1ULL << 56, 1ULL << 48, 1ULL << 40, 1ULL << 32, 1 << 24, 1 << 16, 1 << 8, 1};
    const char *text = self->text + place + sizeof keyword;
    const uint64_t from_first = marks_from(self, place + sizeof keyword);
    const uint64_t from_second = from_first & (from_first - 1);
    const size_t a = fr_lowest_bit(from_first);
    const size_t b = fr_lowest_bit(from_second);
    const size_t c = fr_lowest_bit(from_second & (from_second - 1));
    const size_t last_digits[3] = {a - 1, b - a - 2, c - b - 2};
    const size_t end = place + sizeof keyword + c;
    if ((last_digits[0] | last_digits[1] | last_digits[2]) >= 8 || end >= self->size ||
        memcmp(self->text + place, &keyword, sizeof keyword) != 0 || text[a] != ' ' || text[b] != ' ') {
        return 0;
    }
    digits[0] = fr_eight_bytes(text) * shifts[last_digits[0]];
    digits[1] = fr_eight_bytes(text + a + 1) * shifts[last_digits[1]];
    digits[2] = fr_eight_bytes(text + b + 1) * shifts[last_digits[2]];
    return past_line(self, end);
}

// False if any is out of range.
static bool convert_indices(const uint64_t *digits, size_t count, fr_index_range range, uint32_t *indices) {
    fr_window out_of_range = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        const char *text = (const char *)&digits[i];
        const fr_four_wholes four =
            fr_join_digits(fr_window_at(text) & 0x0f, fr_window_at(text + FR_WINDOW) & 0x0f) - range.first;
        out_of_range |= (fr_window)(four >= range.count);
        memcpy(indices + i, &four, sizeof four);
    }
    bool in_range = !fr_top_bits(out_of_range);
    for (; i < count; i++) {
        indices[i] = fr_value_of_digits((const char *)&digits[i], 8) - range.first;
        in_range &= indices[i] < range.count;
    }
    return in_range;
}

size_t fr_take_plain_triangles(fr_span *text, char keyword, fr_index_range range, size_t most, uint32_t *indices) {
    size_t taken = 0;
    for (size_t size = FIRST_STRETCH; text->begin < text->end; size = FR_MIN(2 * size, LONGEST_STRETCH)) {
        stretch self;
        mark_stretch(&self, *text, size);
        uint64_t digits[MOST_FIELDS];
        size_t count = 0;
        size_t place = 0;
        for (; taken + count < most; count++) {
            const size_t next = line_up_indices(&self, place, (uint16_t)(keyword | ' ' << 8), digits + 3 * count);
            if (!next) {
                break;
            }
            place = next;
        }
        if (!convert_indices(digits, 3 * count, range, indices + 3 * taken)) {
            break;
        }
        taken += count;
        text->begin += place;
        if (place <= self.size / 2) {
            break;
        }
    }
    return taken;
}

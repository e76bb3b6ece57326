// The fast paths for plain lines, against the C library's conversions.
#include "io/text/plain_lines.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>

#define LINES 3000

static const char *const line_ends[] = {"\n", "\r\n", " \n", " \r\n", "\r"};

// The text has just the padding that a file has, so that a sanitizer sees any read past that.
typedef struct page {
    FILE *file;
    char *bytes;
    size_t size;
} page;

static void open_page(page *self) {
    self->file = tmpfile();
    assert_non_null(self->file);
}

static fr_span close_page(page *self) {
    self->size = (size_t)ftell(self->file);
    self->bytes = calloc(self->size + FR_INPUT_PADDING, 1);
    rewind(self->file);
    assert_true(self->bytes && fread(self->bytes, 1, self->size, self->file) == self->size);
    assert_int_equal(fclose(self->file), 0);
    return (fr_span){self->bytes, self->bytes + self->size};
}

// Returns what strtod makes of it.
static double print_any_number(FILE *file, uint64_t *seed) {
    const double fraction = random_between(seed, -1, 1);
    const double value = ldexp(fraction, (int)(random_bits(seed) % 70) - 15);
    const int precision = (int)(random_bits(seed) % 18);
    const uint64_t form = random_bits(seed) % 8;
    char text[64];
    (void)snprintf(text, sizeof text,
                   form == 0   ? "%+.*e"
                   : form == 1 ? "%.*g"
                   : form == 2 ? "%#.*f"
                               : "%.*f",
                   precision, value);
    (void)fputs(text, file);
    return strtod(text, NULL);
}

TEST(numbers_of_every_length_and_form_are_rounded_correctly) {
    static double expected[LINES * 7];
    static double found[LINES * 7];
    uint64_t seed = 1;
    for (size_t each = 1; each <= 7; each++) {
        const char *keyword = each % 2 ? "vn " : "";
        page lines;
        open_page(&lines);
        for (size_t i = 0; i < LINES * each; i++) {
            (void)fputs(i % each ? " " : keyword, lines.file);
            expected[i] = print_any_number(lines.file, &seed);
            (void)fputs((i + 1) % each ? "" : line_ends[random_bits(&seed) % FR_COUNT_OF(line_ends)], lines.file);
        }
        fr_span text = close_page(&lines);
        assert_int_equal(fr_take_plain_numbers(&text, keyword, each, 1001, found), 1001);
        assert_int_equal(fr_take_plain_numbers(&text, keyword, each, LINES, found + 1001 * each), LINES - 1001);
        assert_ptr_equal(text.begin, text.end);
        assert_memory_equal(found, expected, LINES * each * sizeof *found);
        free(lines.bytes);
    }
}

TEST(the_shortest_lines_fill_a_stretch) {
    static double found[LINES];
    for (size_t odd = 0; odd < 2; odd++) {
        page lines;
        open_page(&lines);
        for (size_t i = 0; i < LINES; i++) {
            (void)fprintf(lines.file, odd ? "+%zu\n" : "%zu\n", i % 10);
        }
        fr_span text = close_page(&lines);
        assert_int_equal(fr_take_plain_numbers(&text, "", 1, LINES, found), LINES);
        for (size_t i = 0; i < LINES; i++) {
            assert_near(found[i], (double)(i % 10), 0);
        }
        free(lines.bytes);
    }
}

TEST(indices_have_from_one_to_eight_digits) {
    static uint32_t expected[3 * LINES];
    static uint32_t found[3 * LINES];
    uint64_t seed = 2;
    page lines;
    open_page(&lines);
    for (size_t i = 0; i < FR_COUNT_OF(expected); i++) {
        const uint64_t shift = random_bits(&seed) % 27;
        expected[i] = (uint32_t)(random_bits(&seed) % 99999999 >> shift);
        (void)fprintf(lines.file, "%s %u%s", i % 3 ? "" : "f", expected[i] + 1,
                      i % 3 < 2 ? "" : line_ends[random_bits(&seed) % FR_COUNT_OF(line_ends)]);
    }
    fr_span text = close_page(&lines);
    const fr_index_range range = {1, 99999999};
    assert_int_equal(fr_take_plain_triangles(&text, 'f', range, 777, found), 777);
    assert_int_equal(fr_take_plain_triangles(&text, 'f', range, LINES, found + (size_t)3 * 777), LINES - 777);
    assert_ptr_equal(text.begin, text.end);
    assert_memory_equal(found, expected, sizeof found);
    free(lines.bytes);
}

// A run may stop early, but never passes the `other` line, wherever in a stretch that is.
static void assert_stops_at(const char *plain, const char *other) {
    for (size_t before = 0; before < 700; before += 1 + before / 40) {
        page lines;
        open_page(&lines);
        for (size_t i = 0; i < before + 20; i++) {
            (void)fputs(i == before ? other : plain, lines.file);
        }
        fr_span text = close_page(&lines);
        static double numbers[3 * LINES];
        static uint32_t indices[3 * LINES];
        const size_t taken = plain[0] == 'v'
                                 ? fr_take_plain_numbers(&text, "v ", 3, LINES, numbers)
                                 : fr_take_plain_triangles(&text, 'f', (fr_index_range){1, 30}, LINES, indices);
        assert_in_range(taken, before / 3 > 20 ? before / 3 : 0, before);
        assert_ptr_equal(text.begin, lines.bytes + taken * strlen(plain));
        free(lines.bytes);
    }
}

TEST(any_other_line_is_left) {
    // clang-format off
    const char *const not_positions[] = {
        "v 1 2\n", "v 1 2 3 4\n", "v 1  2 3\n", "v 1 2 \n3\n", "v 1\t2 3\n", "v 1 2 3#\n", "v 1 2 3 \\\n", "vn 1 2 3\n",
        "v 1,5 2 3\n", "v 1.2.3 2 3\n", "v 1-2 3\n", "v - 2 3\n", "v x1 2 3\n", "v 1 2 3e\n", "v --1 2 3\n", "\n",
    };
    const char *const not_triangles[] = {
        "f 1 2\n", "f 1 2 3 4\n", "f 1  2 3\n", "f 1/2 3\n", "f 1 2/3\n", "f 1 2 3/4\n", "f -1 2 3\n", "f 0 1 2\n",
        "f 1 2 31\n", "f 1 2 100000001\n", "f 1 2 \n", "l 1 2 3\n", "f1 2 3\n", "f 1 2 3.0\n", "\n",
    };
    // clang-format on
    for (size_t i = 0; i < FR_COUNT_OF(not_positions); i++) {
        assert_stops_at("v 1.5 -2 3\n", not_positions[i]);
    }
    for (size_t i = 0; i < FR_COUNT_OF(not_triangles); i++) {
        assert_stops_at("f 1 22 30\n", not_triangles[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_of_every_length_and_form_are_rounded_correctly),
        cmocka_unit_test(the_shortest_lines_fill_a_stretch),
        cmocka_unit_test(indices_have_from_one_to_eight_digits),
        cmocka_unit_test(any_other_line_is_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

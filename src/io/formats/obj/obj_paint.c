// ZBrush's vertex colours: a block of `#MRGB` comments after the vertices, with a mask, red, green and blue for each in
// eight hexadecimal digits.
#include "io/formats/obj/obj.h"

#define DIGITS_EACH 8

fr_obj_paint fr_obj_paint_at(const char *comment, size_t positions_before) {
    const fr_span keyword = fr_word_at(comment);
    fr_obj_paint paint = {.digits = fr_skip_blanks(keyword.end), .positions_before = positions_before};
    size_t length = 0;
    for (const bool is_paint = fr_span_is(keyword, "#mrgb"); is_paint && fr_hex_value(paint.digits[length]) >= 0;) {
        length++;
    }
    paint.count = length / DIGITS_EACH;
    return paint;
}

static float byte_at(const char *digits) {
    return (float)(16 * fr_hex_value(digits[0]) + fr_hex_value(digits[1]));
}

// The colours in the lines from `first` on that have no vertex between them. Returns the line after those.
static size_t measure_block(const fr_obj_paint *lines, size_t line_count, size_t first, size_t *color_count) {
    size_t end = first;
    for (*color_count = 0; end < line_count && lines[end].positions_before == lines[first].positions_before; end++) {
        *color_count += lines[end].count;
    }
    return end;
}

// Each tool of a file has its own block, or none, so a block is for the latest vertices.
void fr_obj_apply_paint(const fr_obj_paint *lines, size_t line_count, fr_vec4 *colors, size_t position_count) {
    size_t next = 0;
    for (size_t line = 0; line < line_count;) {
        size_t color_count = 0;
        const size_t end = measure_block(lines, line_count, line, &color_count);
        next = FR_MAX(next + color_count, lines[line].positions_before) - color_count;
        for (; line < end; line++) {
            for (size_t i = 0; i < lines[line].count && next < position_count; i++) {
                const char *digits = lines[line].digits + i * DIGITS_EACH;
                colors[next++] = (fr_vec4){byte_at(digits + 2), byte_at(digits + 4), byte_at(digits + 6), 1};
            }
        }
    }
}

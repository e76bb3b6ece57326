// Nearly all of a large text file is runs of lines with single spaces and nothing unusual. These take up to `most` such
// lines off the front of `text`, and return their count. Any other line is left for the format's own reader to judge.
#ifndef FRUSTA_IO_TEXT_PLAIN_LINES_H
#define FRUSTA_IO_TEXT_PLAIN_LINES_H

#include "io/text/text.h"

// Lines of `each` numbers, after a `keyword` of up to seven bytes with its space, which may be empty.
size_t fr_take_plain_numbers(fr_span *text, const char *keyword, size_t each, size_t most, double *numbers);

typedef struct fr_index_range {
    uint32_t first, count; // the first is stored as 0
} fr_index_range;

// Lines of the `keyword` and three indices.
size_t fr_take_plain_triangles(fr_span *text, char keyword, fr_index_range range, size_t most, uint32_t *indices);

#endif

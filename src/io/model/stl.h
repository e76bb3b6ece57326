// The layout of a binary STL file, which is all that there is to know one by.
#ifndef FRUSTA_IO_MODEL_STL_H
#define FRUSTA_IO_MODEL_STL_H

#include "io/input_file.h"

#include <string.h>

#define FR_STL_HEADER_BYTES 84 // 80 of anything, and the count of facets
#define FR_STL_FACET_BYTES 50  // a normal, three corners, and two bytes with no agreed meaning
#define FR_STL_NORMAL_BYTES 12

// The size that the header implies. The file has a whole header.
static inline uint64_t fr_stl_declared_size(const fr_input_file *file) {
    uint32_t facet_count = 0;
    memcpy(&facet_count, file->bytes + FR_STL_HEADER_BYTES - sizeof facet_count, sizeof facet_count);
    return FR_STL_HEADER_BYTES + (uint64_t)facet_count * FR_STL_FACET_BYTES;
}

#endif

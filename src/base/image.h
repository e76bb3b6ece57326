#ifndef FRUSTA_BASE_IMAGE_H
#define FRUSTA_BASE_IMAGE_H

#include "frusta/base.h"

#define FR_PIXEL_BYTES 4 // in every fr_format

// `field` is what the message calls the image.
fr_status fr_image_check(const fr_image *image, const char *field, fr_error *error);
// The targets of a pass or a frame: at least one, of one size, with 1 or 4 samples (or 0, for the default).
fr_status fr_targets_check(const fr_image *color, const fr_image *depth, uint32_t samples, fr_error *error);

static inline size_t fr_image_row_bytes(const fr_image *image) {
    return image->row_bytes ? image->row_bytes : (size_t)image->width * FR_PIXEL_BYTES;
}

static inline void *fr_image_row(const fr_image *image, size_t y) {
    return (char *)image->pixels + y * fr_image_row_bytes(image);
}

#endif

#ifndef FRUSTA_BASE_IMAGE_H
#define FRUSTA_BASE_IMAGE_H

#include "base/export.h"
#include "frusta/base.h"

static inline size_t fr_pixel_bytes(fr_format format) {
    return format == FR_FORMAT_RGBA32F ? 16 : format == FR_FORMAT_RGB32F ? 12 : format == FR_FORMAT_RGBA16F ? 8 : 4;
}

static inline bool fr_format_has_bytes(fr_format format) {
    return format <= FR_FORMAT_BGRA8;
}

static inline bool fr_format_is_srgb(fr_format format) {
    return format == FR_FORMAT_RGBA8_SRGB || format == FR_FORMAT_BGRA8_SRGB;
}

// `field` is what the message calls the image.
FR_FOR_IO fr_status fr_image_check(const fr_image *image, const char *field, fr_error *error);
// The size and the format alone.
FR_FOR_IO fr_status fr_image_check_shape(const fr_image *image, const char *field, fr_error *error);

static inline size_t fr_image_row_bytes(const fr_image *image) {
    return image->row_bytes ? image->row_bytes : (size_t)image->width * fr_pixel_bytes(image->format);
}

static inline void *fr_image_row(const fr_image *image, size_t y) {
    return (char *)image->pixels + y * fr_image_row_bytes(image);
}

#endif

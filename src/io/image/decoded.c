// The images that decoders fill, which a raised limit lets be larger than any other.
#include "io/image/formats.h"

#include "base/error.h"
#include "base/image.h"
#include "base/limits.h"
#include "base/memory.h"

fr_status fr_decoded_image_create(fr_context *context, uint32_t width, uint32_t height, fr_format format,
                                  fr_image *image, fr_error *error) {
    if (width == 0 || height == 0) {
        return FR_FAIL(error, FR_ERROR_DAMAGED, "the image is %ux%u, which has no pixels", width, height);
    }
    FR_TRY(fr_check_limit(context, FR_LIMIT_TEXTURE_SIZE, FR_MAX(width, height), NULL, error));
    const size_t row_bytes = width * fr_pixel_bytes(format);
    *image = (fr_image){fr_alloc(context, height, row_bytes), width, height, format, row_bytes};
    return image->pixels ? FR_OK : FR_OUT_OF_MEMORY(error);
}

typedef struct stretch {
    size_t begin, end;
} stretch;

static stretch share_of(size_t index, size_t count, size_t whole) {
    return (stretch){index * whole / count, (index + 1) * whole / count};
}

static double mean_of(const fr_image *image, stretch columns, stretch rows, size_t channels, size_t channel) {
    double sum = 0;
    for (size_t y = rows.begin; y < rows.end; y++) {
        const void *row = fr_image_row(image, y);
        for (size_t at = columns.begin * channels + channel; at < columns.end * channels; at += channels) {
            sum += fr_format_has_bytes(image->format) ? (float)((const uint8_t *)row)[at] : ((const float *)row)[at];
        }
    }
    return sum / (double)((columns.end - columns.begin) * (rows.end - rows.begin));
}

// Bytes are averaged as they are, since what they stand for is not yet known.
fr_status fr_decoded_image_fit(fr_context *context, fr_image *image, fr_error *error) {
    const size_t factor = fr_divide_up(FR_MAX(image->width, image->height), FR_MAX_IMAGE_SIZE);
    if (factor == 1) {
        return FR_OK;
    }
    fr_image reduced;
    FR_TRY(fr_image_create(context, (uint32_t)fr_divide_up(image->width, factor),
                           (uint32_t)fr_divide_up(image->height, factor), image->format, &reduced, error));
    const size_t channels = image->format == FR_FORMAT_R32F ? 1 : 4;
    for (size_t y = 0; y < reduced.height; y++) {
        void *row = fr_image_row(&reduced, y);
        const stretch rows = share_of(y, reduced.height, image->height);
        for (size_t x = 0; x < reduced.width; x++) {
            const stretch columns = share_of(x, reduced.width, image->width);
            for (size_t channel = 0; channel < channels; channel++) {
                const double mean = mean_of(image, columns, rows, channels, channel);
                if (fr_format_has_bytes(image->format)) {
                    ((uint8_t *)row)[x * channels + channel] = (uint8_t)((unsigned)(2 * mean + 1) / 2);
                } else {
                    ((float *)row)[x * channels + channel] = (float)mean;
                }
            }
        }
    }
    fr_image_destroy(context, image);
    *image = reduced;
    return FR_OK;
}

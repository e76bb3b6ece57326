// Bare rows, written straight from the image's memory.
#include "io/image/formats.h"

#include "base/error.h"
#include "base/image.h"

fr_status fr_raw_encode(fr_context *context, const fr_image *image, fr_output_file *file, fr_error *error) {
    (void)context;
    const size_t row_bytes = (size_t)image->width * fr_pixel_bytes(image->format);
    const size_t rows_at_once = fr_image_row_bytes(image) == row_bytes ? image->height : 1;
    for (size_t y = 0; y < image->height; y += rows_at_once) {
        FR_TRY(fr_output_file_write(file, fr_image_row(image, y), rows_at_once * row_bytes, error));
    }
    return FR_OK;
}

// Writing images as arrays of numbers: bare rows, and NumPy's files.
#include "io/image/formats.h"

#include <stdio.h>
#include <string.h>

#define HEADER_BYTES 128 // the data starts at a multiple of 64
#define PREFIX_BYTES 10  // the magic string, the version, and the length of the text that follows
#define TEXT_BYTES (HEADER_BYTES - PREFIX_BYTES)

fr_status fr_raw_encode(fr_context *context, const fr_image *image, fr_output_file *file, fr_error *error) {
    (void)context;
    const size_t row_bytes = (size_t)image->width * fr_pixel_bytes(image->format);
    const size_t rows_at_once = fr_image_row_bytes(image) == row_bytes ? image->height : 1;
    for (size_t y = 0; y < image->height; y += rows_at_once) {
        FR_TRY(fr_output_file_write(file, fr_image_row(image, y), rows_at_once * row_bytes, error));
    }
    return FR_OK;
}

// Version 1.0, as numpy.lib.format describes it.
fr_status fr_npy_write_header(char type, uint32_t height, uint32_t width, uint32_t channels, fr_output_file *file,
                              fr_error *error) {
    char header[HEADER_BYTES] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, TEXT_BYTES, 0};
    char *text = header + PREFIX_BYTES;
    int length = snprintf(text, TEXT_BYTES, "{'descr': '%c%c4', 'fortran_order': False, 'shape': (%u, %u",
                          __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<', type, height, width);
    length += channels > 1 ? snprintf(text + length, TEXT_BYTES - length, ", %u", channels) : 0;
    length += snprintf(text + length, TEXT_BYTES - length, "), }");
    memset(text + length, ' ', TEXT_BYTES - length);
    text[TEXT_BYTES - 1] = '\n';
    return fr_output_file_write(file, header, sizeof header, error);
}

fr_status fr_npy_encode(fr_context *context, const fr_image *image, fr_output_file *file, fr_error *error) {
    const char type = image->format == FR_FORMAT_R32U ? 'u' : 'f';
    FR_TRY(fr_npy_write_header(type, image->height, image->width, 1, file, error));
    return fr_raw_encode(context, image, file, error);
}

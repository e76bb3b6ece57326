// NumPy's array file, version 1.0, as numpy.lib.format describes it.
#include "io/image/formats.h"

#include "base/error.h"

#include <stdio.h>
#include <string.h>

#define HEADER_BYTES 128 // the data starts at a multiple of 64
#define PREFIX_BYTES 10  // the magic string, the version, and the length of the text that follows
#define TEXT_BYTES (HEADER_BYTES - PREFIX_BYTES)

fr_status fr_npy_encode(fr_context *context, const fr_image *image, fr_output_file *file, fr_error *error) {
    char header[HEADER_BYTES] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, TEXT_BYTES, 0};
    char *text = header + PREFIX_BYTES;
    const int length = snprintf(text, TEXT_BYTES, "{'descr': '%cf4', 'fortran_order': False, 'shape': (%u, %u), }",
                                __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<', image->height, image->width);
    memset(text + length, ' ', TEXT_BYTES - length);
    text[TEXT_BYTES - 1] = '\n';
    FR_TRY(fr_output_file_write(file, header, sizeof header, error));
    return fr_raw_encode(context, image, file, error);
}

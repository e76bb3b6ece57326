// libjpeg's own error handlers print and exit. These fill in an fr_error and jump to `escape`.
#ifndef FRUSTA_IO_IMAGE_JPEG_ERRORS_H
#define FRUSTA_IO_IMAGE_JPEG_ERRORS_H

#include "base/error.h"

#include <setjmp.h>
#include <stdio.h> // jpeglib.h needs FILE

#include <jpeglib.h>

#define FR_JPEG_CUT_SHORT "the file is cut short"

typedef struct fr_jpeg_errors {
    struct jpeg_error_mgr handlers; // first, so that a codec's `err` leads here
    jmp_buf escape;
    fr_status status;
    fr_error *error;
    bool past_end; // of the file, where libjpeg supplies the marker that ends an image
} fr_jpeg_errors;

// Returns the value for a codec's `err`.
struct jpeg_error_mgr *fr_jpeg_catch_errors(fr_jpeg_errors *self, fr_error *error);
// Jumps to the codec's `escape`, with this status.
_Noreturn void fr_jpeg_give_up(j_common_ptr codec, fr_status status);

#endif

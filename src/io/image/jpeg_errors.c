#include "io/image/jpeg_errors.h"

#include <jerror.h>

_Noreturn void fr_jpeg_give_up(j_common_ptr codec, fr_status status) {
    fr_jpeg_errors *self = (fr_jpeg_errors *)codec->err;
    self->status = status;
    longjmp(self->escape, 1);
}

static _Noreturn void on_error(j_common_ptr codec) {
    fr_error *error = ((fr_jpeg_errors *)codec->err)->error;
    char message[JMSG_LENGTH_MAX];
    codec->err->format_message(codec, message);
    switch (codec->err->msg_code) {
    case JERR_OUT_OF_MEMORY:
        fr_jpeg_give_up(codec, FR_OUT_OF_MEMORY(error));
    case JERR_BAD_PRECISION:
    case JERR_CONVERSION_NOTIMPL:
    case JERR_FRACT_SAMPLE_NOTIMPL:
    case JERR_SOF_UNSUPPORTED:
        fr_jpeg_give_up(codec, FR_FAIL(error, FR_ERROR_UNSUPPORTED, "a kind of JPEG that cannot be read: %s", message));
    default:
        fr_jpeg_give_up(codec, FR_FAIL(error, FR_ERROR_DAMAGED, "damaged JPEG: %s",
                                       ((fr_jpeg_errors *)codec->err)->past_end ? FR_JPEG_CUT_SHORT : message));
    }
}

// After most warnings libjpeg would go on with pixels of its own making. These few are quirks of real encoders.
// The file's end is harmless too, since Huffman decoding warns again if it lacks a bit. Arithmetic decoding does not.
static void on_message(j_common_ptr codec, int level) {
    const int code = codec->err->msg_code;
    ((fr_jpeg_errors *)codec->err)->past_end |= code == JWRN_JPEG_EOF;
    const bool harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                          code == JWRN_NOT_SEQUENTIAL ||
                          (code == JWRN_JPEG_EOF && !((j_decompress_ptr)codec)->arith_code);
    if (level < 0 && !harmless) {
        on_error(codec);
    }
}

struct jpeg_error_mgr *fr_jpeg_catch_errors(fr_jpeg_errors *self, fr_error *error) {
    jpeg_std_error(&self->handlers);
    self->handlers.error_exit = on_error;
    self->handlers.emit_message = on_message;
    self->error = error;
    self->past_end = false;
    return &self->handlers;
}

// Reading PNG, with libpng. It leaves the rows of a flawless file of the commonest kinds to png_rows.c.
#include "io/image/formats.h"

#include "base/cancel.h"
#include "base/error.h"
#include "base/image.h"
#include "base/limits.h"
#include "base/memory.h"
#include "io/image/png_rows.h"

#include <png.h>
#include <string.h>

#define MAX_DEFLATE_RATIO 1032 // 258 bytes from two bits
#define ADAM7_PASSES 7
#define MOST_PIXELS_AT_ONCE (8192 * 8192) // a call is not cancelled while they are inflated

typedef struct reader {
    fr_context *context;
    const uint8_t *bytes;
    size_t size, offset;
    bool out_of_memory, cut_short;
    fr_error *error;
} reader;

static void *allocate(png_struct *png, png_alloc_size_t size) {
    reader *self = png_get_mem_ptr(png);
    void *memory = fr_alloc(self->context, size, 1);
    self->out_of_memory |= !memory;
    return memory;
}

static void release(png_struct *png, void *memory) {
    const reader *self = png_get_mem_ptr(png);
    fr_free(self->context, memory);
}

static void read_bytes(png_struct *png, png_byte *bytes, size_t size) {
    reader *self = png_get_io_ptr(png);
    if (size > self->size - self->offset) {
        self->offset = self->size;
        self->cut_short = true;
        png_error(png, "the file is cut short");
    }
    memcpy(bytes, self->bytes + self->offset, size);
    self->offset += size;
    // So that libpng inflates all that is there before it asks for what is not.
    png_set_compression_buffer_size(png, FR_MIN(FR_MAX(self->size - self->offset, 1), PNG_IDAT_READ_SIZE));
}

// After the last row, libpng goes on to the end of the stream. There only a wrong CRC says anything of the pixels.
static bool failed_after_pixels(const reader *self, const png_struct *png, const fr_image *image) {
    const bool has_every_row = image->pixels && (png_get_current_row_number(png) == image->height ||
                                                 png_get_current_pass_number(png) == ADAM7_PASSES);
    return has_every_row && (self->cut_short || !(png_get_io_state(png) & PNG_IO_CHUNK_CRC));
}

static void on_error(png_struct *png, const char *message) {
    const reader *self = png_get_error_ptr(png);
    fr_error_set(self->error, FR_ERROR_DAMAGED, "damaged PNG at byte %zu: %s", self->offset, message);
    png_longjmp(png, 1);
}

// libpng warns only of what leaves the pixels whole.
static void on_warning(png_struct *png, const char *message) {
    (void)png;
    (void)message;
}

static bool is_common(const png_struct *png, const png_info *info) {
    return png_get_bit_depth(png, info) == 8 && png_get_color_type(png, info) != PNG_COLOR_TYPE_PALETTE &&
           png_get_interlace_type(png, info) == PNG_INTERLACE_NONE && !png_get_valid(png, info, PNG_INFO_tRNS) &&
           (uint64_t)png_get_image_width(png, info) * png_get_image_height(png, info) <= MOST_PIXELS_AT_ONCE;
}

static fr_status read_image(const reader *self, png_struct *png, png_info *info, fr_image *image) {
    if (setjmp(png_jmpbuf(png))) {
        return self->out_of_memory                     ? FR_OUT_OF_MEMORY(self->error)
               : failed_after_pixels(self, png, image) ? FR_OK
                                                       : FR_ERROR_DAMAGED;
    }
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // the context has the limit
    // Skips text, gamma and profiles: the bytes are taken as they are, as on a GPU.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
#ifdef PNG_IGNORE_ADLER32 // which later releases of libpng leave out unless they are built with it
    (void)png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON); // the chunks' CRCs cover the same bytes
#endif
    png_read_info(png, info);
    const uint32_t height = png_get_image_height(png, info);
    if (png_get_rowbytes(png, info) / MAX_DEFLATE_RATIO > self->size / height) {
        png_error(png, "the file is too short for the size that it claims");
    }
    const uint32_t width = png_get_image_width(png, info);
    FR_TRY(fr_check_limit(self->context, FR_LIMIT_TEXTURE_SIZE, FR_MAX(width, height), NULL, self->error));
    const size_t row_bytes = (size_t)width * 4;
    *image = (fr_image){fr_alloc_to_fill(self->context, fr_png_block_bytes(width, height), 1), width, height,
                        FR_FORMAT_RGBA8_SRGB, row_bytes};
    FR_TRY(image->pixels ? FR_OK : FR_OUT_OF_MEMORY(self->error));
    if (is_common(png, info)) {
        const size_t first = self->offset - 8; // libpng has read the first IDAT chunk's length and type
        const fr_status status = fr_png_read_rows(self->context, self->bytes + first, self->size - first,
                                                  png_get_channels(png, info), image);
        if (status != FR_ERROR_DAMAGED) { // a flawed file is read again by libpng, which says what is wrong
            return status == FR_OK             ? FR_OK
                   : status == FR_ERROR_MEMORY ? FR_OUT_OF_MEMORY(self->error)
                                               : FR_CANCELLED(self->error);
        }
    }
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT8_MAX, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++) {
        for (uint32_t y = 0; y < height; y++) {
            png_read_row(png, fr_image_row(image, y), NULL);
            FR_TRY(fr_is_cancelled(self->context) ? FR_CANCELLED(self->error) : FR_OK);
        }
    }
    return FR_OK;
}

// libpng would skip an unknown chunk before the header, which the specification does not allow.
static bool starts_with_header(const uint8_t *bytes, size_t size) {
    return size >= 24 && memcmp(bytes + 12, "IHDR", 4) == 0;
}

fr_image fr_png_measure(const uint8_t *bytes, size_t size) {
    return starts_with_header(bytes, size)
               ? (fr_image){.width = png_get_uint_32(bytes + 16), .height = png_get_uint_32(bytes + 20)}
               : (fr_image){0};
}

fr_status fr_png_decode(fr_context *context, const uint8_t *bytes, size_t size, fr_image *image, fr_error *error) {
    if (size >= 24 && !starts_with_header(bytes, size)) {
        return FR_FAIL(error, FR_ERROR_DAMAGED, "damaged PNG at byte 12: the first chunk is not IHDR");
    }
    reader self = {.context = context, .bytes = bytes, .size = size, .error = error};
    png_struct *png =
        png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &self, on_error, on_warning, &self, allocate, release);
    png_info *info = png_create_info_struct(png);
    png_set_read_fn(png, &self, read_bytes);
    const fr_status status = info ? read_image(&self, png, info, image) : FR_OUT_OF_MEMORY(error);
    png_destroy_read_struct(&png, &info, NULL);
    return status;
}

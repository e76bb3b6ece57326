// Reading JPEG, by libjpeg-turbo.
#include "io/image/formats.h"

#include "base/cancel.h"
#include "io/image/jpeg_errors.h"

#include <limits.h>
#include <string.h>

#define RGBA_BYTES 4
#define MAX_SCANS 100 // encoders write about ten; each passes over the whole image, and can be a few bytes long

// Counts the markers that start one, up to the end of the image. Coded data never holds a marker.
static size_t count_scans(const uint8_t *at, const uint8_t *end) {
    size_t count = 1; // the header's
    while ((at = memchr(at, 0xff, (size_t)(end - at))) && end - at > 3 && at[1] != JPEG_EOI) {
        const bool has_length = at[1] >= 0xc0 && at[1] < 0xff && (at[1] < JPEG_RST0 || at[1] > JPEG_EOI);
        count += at[1] == 0xda;
        at += has_length ? FR_MIN(2 + (at[2] << 8 | at[3]), end - at) : 1;
    }
    return count;
}

static size_t count_blocks(const struct jpeg_decompress_struct *codec) {
    size_t blocks = 0;
    for (int i = 0; i < codec->num_components; i++) {
        blocks += (size_t)codec->comp_info[i].width_in_blocks * codec->comp_info[i].height_in_blocks;
    }
    return blocks;
}

// For a file of several scans, libjpeg holds all the coefficients.
static fr_status admit_scans(const fr_context *context, struct jpeg_decompress_struct *codec, uint64_t *reserved,
                             fr_error *error) {
    if (!jpeg_has_multiple_scans(codec)) {
        return FR_OK;
    }
    const uint8_t *rest = codec->src->next_input_byte;
    if (count_scans(rest, rest + codec->src->bytes_in_buffer) > MAX_SCANS) {
        return FR_FAIL(error, FR_ERROR_LIMIT, "the JPEG has more than the limit of %d scans", MAX_SCANS);
    }
    if (!fr_memory_reserve(context, count_blocks(codec) * sizeof(JBLOCK))) {
        return FR_OUT_OF_MEMORY(error);
    }
    *reserved = count_blocks(codec) * sizeof(JBLOCK);
    return FR_OK;
}

// Huffman coding spends at least a bit on each block.
static bool could_fit(const struct jpeg_decompress_struct *codec, size_t size) {
    return codec->arith_code || count_blocks(codec) / CHAR_BIT <= size;
}

// Adobe's files store the light that an ink leaves, and others the ink itself.
static void inks_to_rgba(uint8_t *row, uint32_t width, bool adobe) {
    const unsigned flip = adobe ? 0 : UINT8_MAX;
    for (uint8_t *pixel = row; pixel < row + width * RGBA_BYTES; pixel += RGBA_BYTES) {
        for (int channel = 0; channel < 3; channel++) {
            pixel[channel] = (uint8_t)(((pixel[channel] ^ flip) * (pixel[3] ^ flip) + UINT8_MAX / 2) / UINT8_MAX);
        }
        pixel[3] = UINT8_MAX;
    }
}

// Whether each component has had a scan, and if it is progressive, every bit of every coefficient.
static bool has_every_scan(const struct jpeg_decompress_struct *codec) {
    bool whole = true;
    for (int i = 0; i < codec->num_components; i++) {
        whole &= codec->comp_info[i].quant_table != NULL;
        for (int k = 0; codec->progressive_mode && k < DCTSIZE2; k++) {
            whole &= codec->coef_bits[i][k] == 0;
        }
    }
    return whole;
}

// Stops after the last scan that the pixels need, so that what follows it cannot matter. An encoder may leave out the
// finest scans, and then only the end marker tells that none was lost.
static fr_status read_scans(struct jpeg_decompress_struct *codec) {
    const fr_jpeg_errors *failures = (fr_jpeg_errors *)codec->err;
    int reached = 0;
    do {
        reached = jpeg_consume_input(codec);
    } while (reached != JPEG_REACHED_EOI && !(reached == JPEG_SCAN_COMPLETED && has_every_scan(codec)));
    if (reached == JPEG_REACHED_EOI && failures->past_end) {
        return FR_FAIL(failures->error, FR_ERROR_DAMAGED, "damaged JPEG: " FR_JPEG_CUT_SHORT);
    }
    jpeg_start_output(codec, codec->input_scan_number);
    return FR_OK;
}

static fr_status read_image(fr_context *context, struct jpeg_decompress_struct *codec, const uint8_t *bytes,
                            size_t size, fr_image *image, uint64_t *reserved) {
    fr_jpeg_errors *failures = (fr_jpeg_errors *)codec->err;
    if (setjmp(failures->escape)) {
        return failures->status;
    }
    jpeg_create_decompress(codec);
    jpeg_mem_src(codec, bytes, (unsigned long)FR_MIN(size, ULONG_MAX));
    jpeg_read_header(codec, TRUE);
    if (!could_fit(codec, size)) {
        return FR_FAIL(failures->error, FR_ERROR_DAMAGED,
                       "damaged JPEG: the file is too short for the size that it claims");
    }
    FR_TRY(fr_decoded_image_create(context, codec->image_width, codec->image_height, FR_FORMAT_RGBA8_SRGB, image,
                                   failures->error));
    FR_TRY(admit_scans(context, codec, reserved, failures->error));
    const bool inks = codec->out_color_space == JCS_CMYK;
    codec->out_color_space = inks ? JCS_CMYK : JCS_EXT_RGBA;
    codec->buffered_image = jpeg_has_multiple_scans(codec);
    jpeg_start_decompress(codec);
    FR_TRY(codec->buffered_image ? read_scans(codec) : FR_OK);
    while (codec->output_scanline < codec->output_height) {
        JSAMPROW row = fr_image_row(image, codec->output_scanline);
        jpeg_read_scanlines(codec, &row, 1);
        FR_TRY(fr_is_cancelled(context) ? FR_CANCELLED(failures->error) : FR_OK);
        if (inks) {
            inks_to_rgba(row, image->width, codec->saw_Adobe_marker);
        }
    }
    return FR_OK;
}

fr_status fr_jpeg_decode(fr_context *context, const uint8_t *bytes, size_t size, fr_image *image, fr_error *error) {
    fr_jpeg_errors failures;
    struct jpeg_decompress_struct codec = {.err = fr_jpeg_catch_errors(&failures, error)};
    uint64_t reserved = 0;
    const fr_status status = read_image(context, &codec, bytes, size, image, &reserved);
    jpeg_destroy_decompress(&codec);
    fr_memory_give_back(context, reserved);
    return status;
}

static fr_image read_shape(struct jpeg_decompress_struct *codec, const uint8_t *bytes, size_t size) {
    if (setjmp(((fr_jpeg_errors *)codec->err)->escape)) {
        return (fr_image){0};
    }
    jpeg_create_decompress(codec);
    jpeg_mem_src(codec, bytes, (unsigned long)FR_MIN(size, ULONG_MAX));
    jpeg_read_header(codec, TRUE);
    return (fr_image){.width = codec->image_width, .height = codec->image_height};
}

fr_image fr_jpeg_measure(const uint8_t *bytes, size_t size) {
    fr_jpeg_errors failures;
    struct jpeg_decompress_struct codec = {.err = fr_jpeg_catch_errors(&failures, NULL)};
    const fr_image shape = read_shape(&codec, bytes, size);
    jpeg_destroy_decompress(&codec);
    return shape;
}

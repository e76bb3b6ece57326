// JPEG, through libjpeg-turbo.
#include "io/image/formats.h"

#include "base/cancel.h"
#include "base/parallel.h"

#include <limits.h>
#include <setjmp.h>
#include <stdio.h> // jpeglib.h needs FILE
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

#define RGBA_BYTES 4
#define CUT_SHORT "the file is cut short"

// ---- Failures -------------------------------------------------------------------------------------------------------

// libjpeg's own handlers print and exit. These fill in `error` and jump to `escape`.
typedef struct guard {
    struct jpeg_error_mgr handlers; // first, so that a codec's `err` leads here
    jmp_buf escape;
    fr_status status;
    fr_error *error;
    bool past_end; // of the file, where libjpeg supplies the marker that ends an image
} guard;

static _Noreturn void give_up(j_common_ptr codec, fr_status status) {
    guard *self = (guard *)codec->err;
    self->status = status;
    longjmp(self->escape, 1);
}

static _Noreturn void on_error(j_common_ptr codec) {
    fr_error *error = ((guard *)codec->err)->error;
    char message[JMSG_LENGTH_MAX];
    codec->err->format_message(codec, message);
    switch (codec->err->msg_code) {
    case JERR_OUT_OF_MEMORY:
        give_up(codec, FR_OUT_OF_MEMORY(error));
    case JERR_BAD_PRECISION:
    case JERR_CONVERSION_NOTIMPL:
    case JERR_FRACT_SAMPLE_NOTIMPL:
    case JERR_SOF_UNSUPPORTED:
        give_up(codec, FR_FAIL(error, FR_ERROR_UNSUPPORTED, "a kind of JPEG that cannot be read: %s", message));
    default:
        give_up(codec, FR_FAIL(error, FR_ERROR_DAMAGED, "damaged JPEG: %s",
                               ((guard *)codec->err)->past_end ? CUT_SHORT : message));
    }
}

// After most warnings libjpeg would go on with pixels of its own making. These few are quirks of real encoders.
// The file's end is harmless too, since Huffman decoding warns again if it lacks a bit. Arithmetic decoding does not.
static void on_message(j_common_ptr codec, int level) {
    const int code = codec->err->msg_code;
    ((guard *)codec->err)->past_end |= code == JWRN_JPEG_EOF;
    const bool harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                          code == JWRN_NOT_SEQUENTIAL ||
                          (code == JWRN_JPEG_EOF && !((j_decompress_ptr)codec)->arith_code);
    if (level < 0 && !harmless) {
        on_error(codec);
    }
}

static struct jpeg_error_mgr *guard_init(guard *self, fr_error *error) {
    jpeg_std_error(&self->handlers);
    self->handlers.error_exit = on_error;
    self->handlers.emit_message = on_message;
    self->error = error;
    self->past_end = false;
    return &self->handlers;
}

// ---- Reading --------------------------------------------------------------------------------------------------------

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
    const guard *failures = (guard *)codec->err;
    int reached = 0;
    do {
        reached = jpeg_consume_input(codec);
    } while (reached != JPEG_REACHED_EOI && !(reached == JPEG_SCAN_COMPLETED && has_every_scan(codec)));
    if (reached == JPEG_REACHED_EOI && failures->past_end) {
        return FR_FAIL(failures->error, FR_ERROR_DAMAGED, "damaged JPEG: " CUT_SHORT);
    }
    jpeg_start_output(codec, codec->input_scan_number);
    return FR_OK;
}

static fr_status read_image(fr_context *context, struct jpeg_decompress_struct *codec, const uint8_t *bytes,
                            size_t size, fr_image *image, uint64_t *reserved) {
    guard *failures = (guard *)codec->err;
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
    guard failures;
    struct jpeg_decompress_struct codec = {.err = guard_init(&failures, error)};
    uint64_t reserved = 0;
    const fr_status status = read_image(context, &codec, bytes, size, image, &reserved);
    jpeg_destroy_decompress(&codec);
    fr_memory_give_back(context, reserved);
    return status;
}

static fr_image read_shape(struct jpeg_decompress_struct *codec, const uint8_t *bytes, size_t size) {
    if (setjmp(((guard *)codec->err)->escape)) {
        return (fr_image){0};
    }
    jpeg_create_decompress(codec);
    jpeg_mem_src(codec, bytes, (unsigned long)FR_MIN(size, ULONG_MAX));
    jpeg_read_header(codec, TRUE);
    return (fr_image){.width = codec->image_width, .height = codec->image_height};
}

fr_image fr_jpeg_measure(const uint8_t *bytes, size_t size) {
    guard failures;
    struct jpeg_decompress_struct codec = {.err = guard_init(&failures, NULL)};
    const fr_image shape = read_shape(&codec, bytes, size);
    jpeg_destroy_decompress(&codec);
    return shape;
}

// ---- Writing --------------------------------------------------------------------------------------------------------

// Strips of rows are compressed side by side. Each is one restart interval, which depends on no other, so a restart
// marker is all that joins them (ITU-T T.81, B.2.1 and E.1.4). The first gives the file its headers.
#define QUALITY 92
#define STRIP_PIXELS 65536
#define MARKER_BYTES 2
#define START_OF_FRAME 0xc0
#define START_OF_SCAN 0xda

typedef struct strip {
    fr_held_bytes bytes; // a whole JPEG file
    fr_status status;
} strip;

typedef struct encoder {
    fr_context *context;
    const fr_image *image;
    uint32_t strip_rows;
    strip *strips;
} encoder;

typedef struct destination {
    struct jpeg_destination_mgr handlers; // first, so that a codec's `dest` leads here
    fr_output_file *file;
    JOCTET buffer[16384];
} destination;

static void start_buffer(j_compress_ptr codec) {
    destination *self = (destination *)codec->dest;
    self->handlers.next_output_byte = self->buffer;
    self->handlers.free_in_buffer = sizeof self->buffer;
}

static void write_buffer(j_compress_ptr codec) {
    const destination *self = (destination *)codec->dest;
    const size_t size = sizeof self->buffer - self->handlers.free_in_buffer;
    const fr_status status = fr_output_file_write(self->file, self->buffer, size, ((guard *)codec->err)->error);
    if (status != FR_OK) {
        give_up((j_common_ptr)codec, status);
    }
}

static boolean write_full_buffer(j_compress_ptr codec) {
    codec->dest->free_in_buffer = 0; // libjpeg leaves it stale
    write_buffer(codec);
    start_buffer(codec);
    return TRUE;
}

static fr_status write_image(struct jpeg_compress_struct *codec, const fr_image *image, uint32_t strip_rows,
                             destination *output) {
    guard *failures = (guard *)codec->err;
    if (setjmp(failures->escape)) {
        return failures->status;
    }
    jpeg_create_compress(codec);
    codec->dest = &output->handlers;
    codec->image_width = image->width;
    codec->image_height = image->height;
    codec->input_components = RGBA_BYTES;
    codec->in_color_space = JCS_EXT_RGBA;
    jpeg_set_defaults(codec);
    jpeg_set_quality(codec, QUALITY, TRUE);
    // Colour at full resolution, because a render's edges are sharper than a photograph's.
    codec->comp_info[0].h_samp_factor = codec->comp_info[0].v_samp_factor = 1;
    codec->restart_in_rows = (int)(strip_rows / DCTSIZE);
    jpeg_start_compress(codec, TRUE);
    while (codec->next_scanline < image->height) {
        JSAMPROW row = fr_image_row(image, codec->next_scanline);
        jpeg_write_scanlines(codec, &row, 1);
    }
    jpeg_finish_compress(codec);
    return FR_OK;
}

static void compress_strip(void *user, size_t index, uint32_t worker) {
    (void)worker;
    const encoder *self = user;
    fr_image rows = *self->image;
    rows.pixels = fr_image_row(self->image, index * self->strip_rows);
    rows.height = FR_MIN(self->strip_rows, rows.height - (uint32_t)index * self->strip_rows);
    destination output = {
        .handlers = {.init_destination = start_buffer,
                     .empty_output_buffer = write_full_buffer,
                     .term_destination = write_buffer},
        .file = &(fr_output_file){self->context, .held = &self->strips[index].bytes},
    };
    guard failures;
    struct jpeg_compress_struct codec = {.err = guard_init(&failures, NULL)};
    self->strips[index].status = write_image(&codec, &rows, self->strip_rows, &output);
    jpeg_destroy_compress(&codec);
}

// Where a segment's length is, after its marker.
static uint8_t *find_segment(const strip *in, uint8_t marker) {
    uint8_t *at = (uint8_t *)in->bytes.items + 2 * MARKER_BYTES; // the start of the image has no segment
    while (at[-1] != marker) {
        at += (at[0] << 8 | at[1]) + MARKER_BYTES;
    }
    return at;
}

static fr_status write_strips(const encoder *self, size_t count, fr_output_file *file, fr_error *error) {
    for (size_t i = 0; i < count; i++) {
        FR_TRY(self->strips[i].status == FR_OK ? FR_OK : FR_OUT_OF_MEMORY(error)); // nothing else can go wrong
    }
    uint8_t *height = find_segment(self->strips, START_OF_FRAME) + 3; // after the length and the precision
    height[0] = (uint8_t)(self->image->height >> 8);
    height[1] = (uint8_t)self->image->height;
    for (size_t i = 0; i < count; i++) {
        const fr_held_bytes *bytes = &self->strips[i].bytes;
        const uint8_t *scan = find_segment(&self->strips[i], START_OF_SCAN);
        const uint8_t *start = i == 0 ? (uint8_t *)bytes->items : scan + (scan[0] << 8 | scan[1]);
        uint8_t *end = (uint8_t *)bytes->items + bytes->count;
        end[-1] = (uint8_t)(i + 1 < count ? JPEG_RST0 + i % 8 : JPEG_EOI);
        FR_TRY(fr_output_file_write(file, start, end - start, error));
    }
    return FR_OK;
}

fr_status fr_jpeg_encode(fr_context *context, const fr_image *image, fr_output_file *file, fr_error *error) {
    encoder self = {context, image, (uint32_t)fr_divide_up(STRIP_PIXELS / DCTSIZE, image->width) * DCTSIZE};
    const size_t count = fr_divide_up(image->height, self.strip_rows);
    self.strips = fr_alloc_zeroed(context, count, sizeof *self.strips);
    if (!self.strips) {
        return FR_OUT_OF_MEMORY(error);
    }
    fr_parallel_for(context, count, compress_strip, &self);
    const fr_status status = write_strips(&self, count, file, error);
    for (size_t i = 0; i < count; i++) {
        fr_free(context, self.strips[i].bytes.items);
    }
    fr_free(context, self.strips);
    return status;
}

// Writing JPEG, by libjpeg-turbo.
//
// Strips of rows are compressed side by side. Each is one restart interval, which depends on no other, so a restart
// marker is all that joins them (ITU-T T.81, B.2.1 and E.1.4). The first gives the file its headers.
#include "io/image/formats.h"

#include "base/parallel.h"
#include "io/image/jpeg_errors.h"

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
    const fr_status status =
        fr_output_file_write(self->file, self->buffer, size, ((fr_jpeg_errors *)codec->err)->error);
    if (status != FR_OK) {
        fr_jpeg_give_up((j_common_ptr)codec, status);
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
    fr_jpeg_errors *failures = (fr_jpeg_errors *)codec->err;
    if (setjmp(failures->escape)) {
        return failures->status;
    }
    jpeg_create_compress(codec);
    codec->dest = &output->handlers;
    codec->image_width = image->width;
    codec->image_height = image->height;
    codec->input_components = 4;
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
    fr_jpeg_errors failures;
    struct jpeg_compress_struct codec = {.err = fr_jpeg_catch_errors(&failures, NULL)};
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

// PNG. libpng reads it. Writing needs only one filter and three kinds of chunk, and is done in strips, in parallel.
#include "io/image/formats.h"

#include "base/context.h"
#include "base/error.h"
#include "base/image.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "io/image/deflate.h"

#include <libdeflate.h>
#include <png.h>
#include <string.h>

// ---- Reading --------------------------------------------------------------------------------------------------------

#define MAX_DEFLATE_RATIO 1032 // 258 bytes from two bits

typedef struct reader {
    fr_context *context;
    const uint8_t *bytes;
    size_t size, offset;
    bool out_of_memory;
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
        png_error(png, "the file is cut short");
    }
    memcpy(bytes, self->bytes + self->offset, size);
    self->offset += size;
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

static fr_status read_image(const reader *self, png_struct *png, png_info *info, fr_image *image) {
    if (setjmp(png_jmpbuf(png))) {
        return self->out_of_memory ? FR_OUT_OF_MEMORY(self->error) : FR_ERROR_DAMAGED;
    }
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // fr_image_create has the limit
    // Skips text, gamma and profiles: the bytes are taken as they are, as on a GPU.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    (void)png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON); // the chunks' CRCs cover the same bytes
    png_read_info(png, info);
    const uint32_t height = png_get_image_height(png, info);
    if (png_get_rowbytes(png, info) / MAX_DEFLATE_RATIO > self->size / height) {
        png_error(png, "the file is too short for the size that it claims");
    }
    FR_TRY(fr_image_create(self->context, png_get_image_width(png, info), height, FR_FORMAT_RGBA8_SRGB, image,
                           self->error));
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT8_MAX, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++) {
        for (uint32_t y = 0; y < height; y++) {
            png_read_row(png, fr_image_row(image, y), NULL);
        }
    }
    return FR_OK;
}

fr_status fr_png_decode(fr_context *context, const uint8_t *bytes, size_t size, fr_image *image, fr_error *error) {
    reader self = {.context = context, .bytes = bytes, .size = size, .error = error};
    png_struct *png =
        png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &self, on_error, on_warning, &self, allocate, release);
    png_info *info = png_create_info_struct(png);
    png_set_read_fn(png, &self, read_bytes);
    const fr_status status = info ? read_image(&self, png, info, image) : FR_OUT_OF_MEMORY(error);
    png_destroy_read_struct(&png, &info, NULL);
    return status;
}

// ---- Writing --------------------------------------------------------------------------------------------------------

#define STRIP_BYTES ((size_t)128 << 10) // of pixels: enough to repay a Huffman code, and few enough to stay in cache
#define STRIPS_PER_THREAD 4             // are compressed between writes
#define CHUNK_HEAD 8
#define CHUNK_TAIL 4
#define ADLER_MODULUS 65521U

typedef struct strip {
    size_t line_bytes, chunk_bytes;
    uint32_t adler; // of its lines alone
} strip;

typedef struct encoder {
    const fr_image *image;
    size_t row_bytes, strip_rows, strip_count;
    size_t lines_room, chunk_room;
    uint8_t *lines;            // a strip's for each worker; each line is a filter's number, then a row
    fr_deflate_match *matches; // scratch for each worker
    size_t first;              // of the strips in hand, which have these:
    strip *strips;
    uint8_t *chunks;
} encoder;

// Puts a length, a type and a CRC around the `size` bytes that follow the head. Returns the whole size.
static size_t seal_chunk(uint8_t *chunk, const char type[4], size_t size) {
    png_save_uint_32(chunk, (uint32_t)size);
    memcpy(chunk + 4, type, 4);
    png_save_uint_32(chunk + CHUNK_HEAD + size, libdeflate_crc32(0, chunk + 4, 4 + size));
    return CHUNK_HEAD + size + CHUNK_TAIL;
}

static void subtract_pixels(uint8_t *restrict difference, const uint8_t *row, const uint8_t *above, size_t size) {
    for (size_t i = 0; i < size; i++) {
        difference[i] = (uint8_t)(row[i] - above[i]);
    }
}

// On rendered pictures the Up filter compresses about as well as Paeth's, and runs at the speed of a copy.
static void filter_row(const encoder *self, size_t y, uint8_t *line) {
    if (y == 0) {
        line[0] = PNG_FILTER_VALUE_NONE;
        memcpy(line + 1, self->image->pixels, self->row_bytes);
    } else {
        line[0] = PNG_FILTER_VALUE_UP;
        subtract_pixels(line + 1, fr_image_row(self->image, y), fr_image_row(self->image, y - 1), self->row_bytes);
    }
}

static void compress_strip(void *user, size_t index, uint32_t worker) {
    const encoder *self = user;
    const size_t top = (self->first + index) * self->strip_rows;
    const size_t bottom = FR_MIN(top + self->strip_rows, self->image->height);
    uint8_t *lines = self->lines + worker * self->lines_room;
    size_t size = 0;
    for (size_t y = top; y < bottom; y++, size += 1 + self->row_bytes) {
        filter_row(self, y, lines + size);
    }
    uint8_t *chunk = self->chunks + index * self->chunk_room;
    memset(lines + size, 0, FR_DEFLATE_PADDING);
    const fr_deflate_input input = {lines, size, 1 + self->row_bytes, bottom == self->image->height,
                                    self->matches + worker * (self->lines_room / 4)};
    const size_t compressed = fr_deflate_piece(&input, chunk + CHUNK_HEAD);
    self->strips[index] = (strip){size, seal_chunk(chunk, "IDAT", compressed), libdeflate_adler32(1, lines, size)};
}

// Adler-32 is 1 plus the sum of the bytes, below the sum of those running sums.
static uint32_t extend_adler(uint32_t adler, strip next) {
    const uint64_t sum_before = (adler & 0xffff) + ADLER_MODULUS - 1;
    const uint64_t low = (next.adler & 0xffff) + sum_before;
    const uint64_t high = (adler >> 16) + (next.adler >> 16) + sum_before * next.line_bytes;
    return (uint32_t)(high % ADLER_MODULUS << 16 | low % ADLER_MODULUS);
}

static fr_status write_small_chunk(fr_output_file *file, const char type[4], const void *data, size_t size,
                                   fr_error *error) {
    uint8_t chunk[32];
    memcpy(chunk + CHUNK_HEAD, data, size);
    return fr_output_file_write(file, chunk, seal_chunk(chunk, type, size), error);
}

// The data of all the IDAT chunks together is one zlib stream.
static fr_status write_pixels(fr_context *context, encoder *self, size_t at_once, fr_output_file *file,
                              fr_error *error) {
    FR_TRY(write_small_chunk(file, "IDAT", "\x78\x01", 2, error));
    uint32_t adler = 1;
    for (; self->first < self->strip_count; self->first += at_once) {
        const size_t count = FR_MIN(at_once, self->strip_count - self->first);
        fr_parallel_for(context, count, compress_strip, self);
        for (size_t i = 0; i < count; i++) {
            adler = extend_adler(adler, self->strips[i]);
            FR_TRY(fr_output_file_write(file, self->chunks + i * self->chunk_room, self->strips[i].chunk_bytes, error));
        }
    }
    uint8_t checksum[4];
    png_save_uint_32(checksum, adler);
    return write_small_chunk(file, "IDAT", checksum, sizeof checksum, error);
}

// Always RGBA: leaving out an opaque picture's alpha saves little, and would let the frames of one run differ in shape.
static fr_status write_chunks(fr_context *context, encoder *self, size_t at_once, fr_output_file *file,
                              fr_error *error) {
    uint8_t header[13] = {[8] = 8, [9] = PNG_COLOR_TYPE_RGBA}; // 8 bits a sample, not interlaced
    png_save_uint_32(header, self->image->width);
    png_save_uint_32(header + 4, self->image->height);
    FR_TRY(fr_output_file_write(file, FR_PNG_SIGNATURE, strlen(FR_PNG_SIGNATURE), error));
    FR_TRY(write_small_chunk(file, "IHDR", header, sizeof header, error));
    FR_TRY(write_pixels(context, self, at_once, file, error));
    return write_small_chunk(file, "IEND", "", 0, error);
}

fr_status fr_png_encode(fr_context *context, const fr_image *image, fr_output_file *file, fr_error *error) {
    encoder self = {.image = image, .row_bytes = (size_t)image->width * fr_pixel_bytes(image->format)};
    self.strip_rows = FR_MIN(fr_divide_up(STRIP_BYTES, self.row_bytes), image->height);
    self.strip_count = fr_divide_up(image->height, self.strip_rows);
    self.lines_room = self.strip_rows * (1 + self.row_bytes) + FR_DEFLATE_PADDING;
    self.chunk_room = CHUNK_HEAD + fr_deflate_bound(self.lines_room) + CHUNK_TAIL;
    const size_t at_once = FR_MIN((size_t)STRIPS_PER_THREAD * context->thread_count, self.strip_count);
    self.lines = fr_alloc(context, context->thread_count, self.lines_room);
    self.matches = fr_alloc(context, context->thread_count * (self.lines_room / 4), sizeof *self.matches);
    self.strips = fr_alloc(context, at_once, sizeof *self.strips);
    self.chunks = fr_alloc(context, at_once, self.chunk_room);
    const fr_status status = self.lines && self.matches && self.strips && self.chunks
                                 ? write_chunks(context, &self, at_once, file, error)
                                 : FR_OUT_OF_MEMORY(error);
    fr_free(context, self.lines);
    fr_free(context, self.matches);
    fr_free(context, self.strips);
    fr_free(context, self.chunks);
    return status;
}

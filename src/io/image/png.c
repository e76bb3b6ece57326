// PNG. libpng reads it. Writing needs only one filter and three chunks around libdeflate, and takes a third of the
// time that libpng does at its fastest, for a smaller file.
#include "io/image/formats.h"

#include "base/error.h"
#include "base/image.h"
#include "base/memory.h"
#include "base/parallel.h"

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
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // the context has the limit
    // Skips text, gamma and profiles: the bytes are taken as they are, as on a GPU.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    (void)png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON); // the chunks' CRCs cover the same bytes
    png_read_info(png, info);
    const uint32_t height = png_get_image_height(png, info);
    if (png_get_rowbytes(png, info) / MAX_DEFLATE_RATIO > self->size / height) {
        png_error(png, "the file is too short for the size that it claims");
    }
    FR_TRY(fr_decoded_image_create(self->context, png_get_image_width(png, info), height, FR_FORMAT_RGBA8_SRGB, image,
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

// ---- Writing --------------------------------------------------------------------------------------------------------

#define COMPRESSION_LEVEL 1 // level 2 takes half as long again, to save a twentieth
#define ROWS_PER_JOB 64

typedef struct filtering {
    const fr_samples *samples;
    size_t stride;
    uint8_t *lines; // each is a filter's number, then a row
    size_t line_bytes;
} filtering;

static void subtract_pixels(uint8_t *restrict difference, const uint8_t *row, const uint8_t *above, size_t size) {
    for (size_t i = 0; i < size; i++) {
        difference[i] = (uint8_t)(row[i] - above[i]);
    }
}

// On rendered pictures the Up filter compresses about as well as Paeth's, and runs at the speed of a copy.
static void filter_rows(void *user, size_t index, uint32_t worker) {
    (void)worker;
    const filtering *job = user;
    const size_t end = FR_MIN((index + 1) * ROWS_PER_JOB, job->samples->height);
    for (size_t y = index * ROWS_PER_JOB; y < end; y++) {
        uint8_t *line = job->lines + y * job->line_bytes;
        const uint8_t *row = job->samples->bytes + y * job->stride;
        if (y == 0) {
            line[0] = PNG_FILTER_VALUE_NONE;
            memcpy(line + 1, row, job->line_bytes - 1);
        } else {
            line[0] = PNG_FILTER_VALUE_UP;
            subtract_pixels(line + 1, row, row - job->stride, job->line_bytes - 1);
        }
    }
}

// The largest image, stored without compression, still fits in one chunk.
static fr_status write_chunk(fr_output_file *file, const char type[4], const void *data, size_t size, fr_error *error) {
    uint8_t head[8];
    png_save_uint_32(head, (uint32_t)size);
    memcpy(head + 4, type, 4);
    uint8_t crc[4];
    png_save_uint_32(crc, libdeflate_crc32(libdeflate_crc32(0, type, 4), data, size));
    FR_TRY(fr_output_file_write(file, head, sizeof head, error));
    FR_TRY(fr_output_file_write(file, data, size, error));
    return fr_output_file_write(file, crc, sizeof crc, error);
}

static fr_status write_chunks(const fr_samples *samples, const void *compressed, size_t size, fr_output_file *file,
                              fr_error *error) {
    static const uint8_t types[] = {[1] = PNG_COLOR_TYPE_GRAY, [3] = PNG_COLOR_TYPE_RGB, [4] = PNG_COLOR_TYPE_RGBA};
    uint8_t header[13] = {[8] = (uint8_t)(8 * samples->bytes_each), [9] = types[samples->channels]}; // not interlaced
    png_save_uint_32(header, samples->width);
    png_save_uint_32(header + 4, samples->height);
    FR_TRY(fr_output_file_write(file, FR_PNG_SIGNATURE, strlen(FR_PNG_SIGNATURE), error));
    FR_TRY(write_chunk(file, "IHDR", header, sizeof header, error));
    FR_TRY(write_chunk(file, "IDAT", compressed, size, error));
    return write_chunk(file, "IEND", "", 0, error);
}

fr_status fr_png_write(fr_context *context, const fr_samples *samples, fr_output_file *file, fr_error *error) {
    const size_t row_bytes = (size_t)samples->width * samples->channels * samples->bytes_each;
    filtering job = {samples, samples->row_bytes ? samples->row_bytes : row_bytes, .line_bytes = 1 + row_bytes};
    const size_t filtered_size = job.line_bytes * samples->height;
    const size_t capacity = libdeflate_zlib_compress_bound(NULL, filtered_size);
    job.lines = fr_alloc(context, filtered_size + capacity, 1);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    fr_status status = job.lines && compressor ? FR_OK : FR_OUT_OF_MEMORY(error);
    if (status == FR_OK) {
        fr_parallel_for(context, fr_divide_up(samples->height, ROWS_PER_JOB), filter_rows, &job);
        uint8_t *compressed = job.lines + filtered_size;
        const size_t size = libdeflate_zlib_compress(compressor, job.lines, filtered_size, compressed, capacity);
        status = write_chunks(samples, compressed, size, file, error);
    }
    libdeflate_free_compressor(compressor);
    fr_free(context, job.lines);
    return status;
}

// Always RGBA: leaving out an opaque picture's alpha saves little, and would let the frames of one run differ in shape.
fr_status fr_png_encode(fr_context *context, const fr_image *image, fr_output_file *file, fr_error *error) {
    const fr_samples samples = {image->pixels, image->width, image->height, 4, 1, image->row_bytes};
    return fr_png_write(context, &samples, file, error);
}

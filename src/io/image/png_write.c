// Writing PNG. libpng and libdeflate compress on one thread, which takes longer than drawing the picture. Here zlib
// compresses strips of rows side by side, and ends each on a whole byte, so that together they are one stream. On a
// picture with a plain background it is also the faster of the two.
#include "io/image/formats.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"

#include <libdeflate.h>
#include <png.h>
#include <string.h>
#include <zlib.h>

#define STRIP_BYTES ((size_t)63 << 10) // past 64 KiB, zlib must slide its window and all its tables
#define MEMORY_LEVEL 7                 // whose tables stay in the cache
#define FLUSH_BYTES 16                 // that ending on a whole byte may add to zlib's bound
#define CHUNK_HEAD_BYTES 8             // its length and type
#define CHUNK_FRAME_BYTES 12           // and its CRC
#define GATHERED_BYTES 32768

typedef struct strip {
    uint8_t *chunk; // or NULL, if there was no memory
    size_t size, plain_size;
    uLong adler;
} strip;

typedef struct encoder {
    fr_context *context;
    const fr_samples *samples;
    size_t row_bytes, rows_per_strip, strip_count;
    strip *strips;
} encoder;

// Returns the size of the chunk, whose data is in place.
static size_t frame_chunk(uint8_t *chunk, const char type[4], size_t data_size) {
    png_save_uint_32(chunk, (uint32_t)data_size);
    memcpy(chunk + 4, type, 4);
    png_save_uint_32(chunk + CHUNK_HEAD_BYTES + data_size, libdeflate_crc32(0, chunk + 4, 4 + data_size));
    return CHUNK_FRAME_BYTES + data_size;
}

// ---- Strips ---------------------------------------------------------------------------------------------------------

static void subtract_pixels(uint8_t *restrict difference, const uint8_t *row, const uint8_t *above, size_t size) {
    for (size_t i = 0; i < size; i++) {
        difference[i] = (uint8_t)(row[i] - above[i]);
    }
}

// On rendered pictures the Up filter compresses about as well as Paeth's, and runs at the speed of a copy.
static void filter_rows(const encoder *self, size_t first, size_t end, uint8_t *line) {
    const size_t stride = self->samples->row_bytes ? self->samples->row_bytes : self->row_bytes;
    for (size_t y = first; y < end; y++, line += 1 + self->row_bytes) {
        const uint8_t *row = self->samples->bytes + y * stride;
        if (y == 0) {
            line[0] = PNG_FILTER_VALUE_NONE;
            memcpy(line + 1, row, self->row_bytes);
        } else {
            line[0] = PNG_FILTER_VALUE_UP;
            subtract_pixels(line + 1, row, row - stride, self->row_bytes);
        }
    }
}

static void *allocate(void *context, uInt count, uInt size) {
    return fr_alloc(context, count, size);
}

static void release(void *context, void *memory) {
    fr_free(context, memory);
}

static void compress_strip(void *user, size_t index, uint32_t worker) {
    (void)worker;
    const encoder *self = user;
    const size_t first = index * self->rows_per_strip;
    const size_t end = FR_MIN(first + self->rows_per_strip, self->samples->height);
    strip *result = &self->strips[index];
    *result = (strip){.plain_size = (end - first) * (1 + self->row_bytes)};
    z_stream stream = {.zalloc = allocate, .zfree = release, .opaque = self->context};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) {
        return;
    }
    const size_t room = deflateBound(&stream, (uLong)result->plain_size) + FLUSH_BYTES;
    uint8_t *lines = fr_alloc(self->context, result->plain_size + room + CHUNK_FRAME_BYTES, 1);
    if (lines) {
        uint8_t *chunk = lines + result->plain_size;
        filter_rows(self, first, end, lines);
        result->adler = libdeflate_adler32(1, lines, result->plain_size);
        stream.next_in = lines;
        stream.avail_in = (uInt)result->plain_size;
        stream.next_out = chunk + CHUNK_HEAD_BYTES;
        stream.avail_out = (uInt)room;
        (void)deflate(&stream, index + 1 == self->strip_count ? Z_FINISH : Z_SYNC_FLUSH); // it has room enough
        result->size = frame_chunk(chunk, "IDAT", stream.total_out);
        result->chunk = fr_alloc_copy(self->context, chunk, result->size, 1);
    }
    fr_free(self->context, lines);
    (void)deflateEnd(&stream);
}

// ---- Chunks ---------------------------------------------------------------------------------------------------------

// Each of these returns the end of what it has put.

static uint8_t *put_bytes(uint8_t *at, const void *bytes, size_t size) {
    return (uint8_t *)memcpy(at, bytes, size) + size;
}

static uint8_t *put_chunk(uint8_t *at, const char type[4], const void *data, size_t size) {
    memcpy(at + CHUNK_HEAD_BYTES, data, size);
    return at + frame_chunk(at, type, size);
}

static uint8_t *put_start(uint8_t *at, const fr_samples *samples) {
    static const uint8_t types[] = {[1] = PNG_COLOR_TYPE_GRAY, [3] = PNG_COLOR_TYPE_RGB, [4] = PNG_COLOR_TYPE_RGBA};
    static const uint8_t stream_start[] = {0x78, 0x01}; // deflate with a window of 32 KiB, at its fastest
    uint8_t header[13] = {[8] = (uint8_t)(8 * samples->bytes_each), [9] = types[samples->channels]}; // not interlaced
    png_save_uint_32(header, samples->width);
    png_save_uint_32(header + 4, samples->height);
    at = put_bytes(at, FR_PNG_SIGNATURE, strlen(FR_PNG_SIGNATURE));
    at = put_chunk(at, "IHDR", header, sizeof header);
    at = put_bytes(at, FR_MARK_CHUNK, samples->channels == 4 ? FR_MARK_BYTES : 0);
    return put_chunk(at, "IDAT", stream_start, sizeof stream_start);
}

// Small chunks are gathered, since a write to a file costs as much as copying tens of kilobytes.
static fr_status write_chunks(const encoder *self, fr_output_file *file, fr_error *error) {
    uint8_t gathered[GATHERED_BYTES + 2 * CHUNK_FRAME_BYTES + 4]; // the last two chunks always fit
    uint8_t *end = put_start(gathered, self->samples);
    uLong adler = 1;
    for (const strip *next = self->strips; next < self->strips + self->strip_count; next++) {
        if (next->size > (size_t)(gathered + GATHERED_BYTES - end)) {
            FR_TRY(fr_output_file_write(file, gathered, end - gathered, error));
            end = gathered;
        }
        if (next->size > GATHERED_BYTES) {
            FR_TRY(fr_output_file_write(file, next->chunk, next->size, error));
        } else {
            end = put_bytes(end, next->chunk, next->size);
        }
        adler = adler32_combine(adler, next->adler, (z_off_t)next->plain_size);
    }
    uint8_t stream_end[4];
    png_save_uint_32(stream_end, (uint32_t)adler);
    end = put_chunk(put_chunk(end, "IDAT", stream_end, sizeof stream_end), "IEND", "", 0);
    return fr_output_file_write(file, gathered, end - gathered, error);
}

fr_status fr_png_write(fr_context *context, const fr_samples *samples, fr_output_file *file, fr_error *error) {
    encoder self = {context, samples, .row_bytes = (size_t)samples->width * samples->channels * samples->bytes_each};
    self.rows_per_strip = FR_MAX(STRIP_BYTES / (1 + self.row_bytes), 1);
    self.strip_count = fr_divide_up(samples->height, self.rows_per_strip);
    self.strips = fr_alloc(context, self.strip_count, sizeof *self.strips);
    if (!self.strips) {
        return FR_OUT_OF_MEMORY(error);
    }
    fr_parallel_for(context, self.strip_count, compress_strip, &self);
    bool all_compressed = true;
    for (size_t i = 0; i < self.strip_count; i++) {
        all_compressed &= self.strips[i].chunk != NULL;
    }
    const fr_status status = all_compressed ? write_chunks(&self, file, error) : FR_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < self.strip_count; i++) {
        fr_free(context, self.strips[i].chunk);
    }
    fr_free(context, self.strips);
    return status;
}

// Always RGBA: leaving out an opaque picture's alpha saves little, and would let the frames of one run differ in shape.
fr_status fr_png_encode(fr_context *context, const fr_image *image, fr_output_file *file, fr_error *error) {
    const fr_samples samples = {image->pixels, image->width, image->height, 4, 1, image->row_bytes};
    return fr_png_write(context, &samples, file, error);
}

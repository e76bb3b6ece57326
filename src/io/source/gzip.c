#include "io/source/gzip.h"

#include "base/cancel.h"
#include "base/limits.h"
#include "base/memory.h"

#include <string.h>

static bool starts_member(const void *bytes, size_t size) {
    return size >= 2 && memcmp(bytes, "\x1f\x8b", 2) == 0;
}

bool fr_is_gzip(const fr_input_file *file) {
    return starts_member(file->bytes, file->size);
}

#ifdef FR_HAS_LIBDEFLATE // and so zlib

#include "io/zip.h"

#define ZLIB_CONST
#include <libdeflate.h>
#include <zlib.h>

#define PIECE_BYTES ((size_t)64 << 10)
#define ONLY_GZIP 16 // added to zlib's window bits

typedef struct unpacking {
    fr_context *context;
    fr_budget *budget;
    const fr_input_file *file;
    FR_ARRAY(char) content;
} unpacking;

static fr_status pay(const unpacking *self, fr_budget *budget, size_t more, fr_error *cause) {
    FR_TRY(fr_check_limit(self->context, FR_LIMIT_FILE_SIZE, self->content.count + more, NULL, cause));
    return fr_budget_unpack(budget, FR_FOR_ARCHIVES, more, cause);
}

// Nearly every file is one member, whose size is its last four bytes. libdeflate needs that size, and is three times
// as fast as zlib. Any other file is left with no content, for zlib to read or to find fault with.
static fr_status inflate_at_once(unpacking *self, fr_error *cause) {
    const fr_input_file *file = self->file;
    const uint8_t *end = (const uint8_t *)file->bytes + file->size;
    const size_t size = file->size < 4 ? 0 : end[-4] | end[-3] << 8 | end[-2] << 16 | (size_t)end[-1] << 24;
    fr_budget paid = *self->budget;
    if (size == 0 || size > FR_MOST_INFLATED_AT_ONCE || size / FR_MOST_DEFLATION > file->size ||
        pay(self, &paid, size, NULL) != FR_OK || fr_budget_check_memory(&paid, size, NULL) != FR_OK) {
        return FR_OK;
    }
    char *bytes = fr_alloc(self->context, size + FR_INPUT_PADDING, 1);
    struct libdeflate_decompressor *codec = libdeflate_alloc_decompressor();
    const fr_status status = bytes && codec ? FR_OK : FR_OUT_OF_MEMORY(cause);
    size_t used = 0;
    if (status == FR_OK &&
        libdeflate_gzip_decompress_ex(codec, file->bytes, file->size, bytes, size, &used, NULL) == LIBDEFLATE_SUCCESS &&
        used == file->size) {
        *self->budget = paid;
        self->content.items = bytes;
        self->content.count = size;
    } else {
        fr_free(self->context, bytes);
    }
    libdeflate_free_decompressor(codec);
    return status;
}

static fr_status refuse(const fr_input_file *file, const z_stream *stream, int code, fr_error *cause) {
    static const char zeros[16] = {0}; // more than an empty member ends in
    if (code == Z_MEM_ERROR) {
        return FR_OUT_OF_MEMORY(cause);
    }
    const bool is_unfinished =
        file->size > sizeof zeros && memcmp(file->bytes + file->size - sizeof zeros, zeros, sizeof zeros) == 0;
    return code == Z_BUF_ERROR || is_unfinished
               ? FR_FAIL(cause, FR_ERROR_DAMAGED, "cut short: the gzip data stops before its end")
               : FR_FAIL(cause, FR_ERROR_DAMAGED, "damaged gzip data: %s", stream->msg ? stream->msg : "not deflate");
}

// As the gzip program does, it ignores what follows the last member.
static fr_status inflate_members(unpacking *self, z_stream *stream, fr_error *cause) {
    const uint8_t *end = stream->next_in + self->file->size;
    while (!fr_is_cancelled(self->context)) {
        if (!FR_RESERVE(self->context, self->content, self->content.count + PIECE_BYTES + FR_INPUT_PADDING)) {
            return FR_OUT_OF_MEMORY(cause);
        }
        stream->avail_in = (uInt)FR_MIN((size_t)(end - stream->next_in), PIECE_BYTES);
        stream->next_out = (uint8_t *)self->content.items + self->content.count;
        stream->avail_out = PIECE_BYTES;
        const int code = inflate(stream, Z_NO_FLUSH);
        if (code != Z_OK && code != Z_STREAM_END) {
            return refuse(self->file, stream, code, cause);
        }
        FR_TRY(pay(self, self->budget, PIECE_BYTES - stream->avail_out, cause));
        self->content.count += PIECE_BYTES - stream->avail_out;
        if (code == Z_STREAM_END) {
            if (!starts_member(stream->next_in, (size_t)(end - stream->next_in))) {
                return FR_OK;
            }
            (void)inflateReset(stream);
        }
    }
    return FR_CANCELLED(cause);
}

static void *allocate(void *context, uInt count, uInt size) {
    return fr_alloc(context, count, size);
}

static void release(void *context, void *memory) {
    fr_free(context, memory);
}

static fr_status inflate_in_pieces(unpacking *self, fr_error *cause) {
    z_stream stream = {
        .next_in = (const uint8_t *)self->file->bytes, .zalloc = allocate, .zfree = release, .opaque = self->context};
    if (inflateInit2(&stream, MAX_WBITS + ONLY_GZIP) != Z_OK) {
        return FR_OUT_OF_MEMORY(cause);
    }
    const fr_status status = inflate_members(self, &stream, cause);
    (void)inflateEnd(&stream);
    return status;
}

fr_status fr_gzip_unpack(fr_context *context, fr_budget *budget, fr_input_file *file, fr_error *error) {
    unpacking self = {context, budget, file};
    fr_error cause;
    fr_status status = inflate_at_once(&self, &cause);
    status = status == FR_OK && !self.content.items ? inflate_in_pieces(&self, &cause) : status;
    if (status != FR_OK) {
        fr_free(context, self.content.items);
        fr_error_wrap(error, &cause, "%s: ", file->name);
        return status;
    }
    fr_input_file_close(context, file);
    memset(self.content.items + self.content.count, 0, FR_INPUT_PADDING);
    *file = (fr_input_file){self.content.items, self.content.count, file->name, self.content.items};
    return FR_OK;
}

#else

fr_status fr_gzip_unpack(fr_context *context, fr_budget *budget, fr_input_file *file, fr_error *error) {
    (void)context, (void)budget;
    return FR_FAIL(error, FR_ERROR_UNSUPPORTED, "%s: Frusta was built without zlib, so it reads no gzip", file->name);
}

#endif

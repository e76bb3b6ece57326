// TGA and BMP, by stb_image.
#include "io/image/formats.h"

#include "base/limits.h"

#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

#define TGA_HEADER_BYTES 18
#define TGA_RUN_LENGTHS 8 // a bit of the image's type
#define TGA_LONGEST_RUN 128
#define BMP_HEADER_BYTES 34 // as far as it is read here
#define BMP_OS2_INFO_BYTES 12

// ---- stb_image ------------------------------------------------------------------------------------------------------

// stb_image takes the end of a file for zeros, so only its asking for more shows that the file is cut short.
typedef struct reader {
    const uint8_t *at, *end;
    bool is_cut_short;
} reader;

static int read_bytes(void *user, char *bytes, int wanted) {
    reader *self = user;
    const size_t count = FR_MIN((size_t)wanted, (size_t)(self->end - self->at));
    memcpy(bytes, self->at, count);
    self->at += count;
    self->is_cut_short |= count == 0;
    return (int)count;
}

static void skip_bytes(void *user, int count) {
    reader *self = user;
    self->at += FR_MIN((size_t)count, (size_t)(self->end - self->at));
}

static int is_at_end(void *user) {
    const reader *self = user;
    return self->at == self->end;
}

static fr_status refuse_cut(const char *format, fr_error *error) {
    return FR_FAIL(error, FR_ERROR_DAMAGED, "damaged %s image: the file is cut short", format);
}

// Many programs write an alpha of zero throughout for an opaque image.
static void fill_unused_alpha(const fr_image *image) {
    uint8_t *bytes = image->pixels;
    const size_t size = image->row_bytes * image->height;
    for (size_t i = 3; i < size; i += 4) {
        if (bytes[i] != 0) {
            return;
        }
    }
    for (size_t i = 3; i < size; i += 4) {
        bytes[i] = UINT8_MAX;
    }
}

// `least_size` is what the header says that the file must have, so that a short one is refused at no cost.
static fr_status decode(fr_context *context, const char *format, reader file, fr_image shape, double least_size,
                        fr_image *image, fr_error *error) {
    FR_TRY(fr_check_limit(context, FR_LIMIT_TEXTURE_SIZE, FR_MAX(shape.width, shape.height), NULL, error));
    if (least_size > (double)(file.end - file.at)) {
        return refuse_cut(format, error);
    }
    FR_TRY(fr_decoded_image_create(context, shape.width, shape.height, FR_FORMAT_RGBA8_SRGB, image, error));
    const size_t size = image->row_bytes * image->height;
    if (!fr_memory_reserve(context, 2 * size)) { // in the file's channels, and then in four
        return FR_OUT_OF_MEMORY(error);
    }
    int width = 0;
    int height = 0;
    const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};
    uint8_t *pixels = stbi_load_from_callbacks(&callbacks, &file, &width, &height, &(int){0}, 4);
    const bool is_whole = pixels && (uint32_t)width == shape.width && (uint32_t)height == shape.height;
    if (is_whole) {
        memcpy(image->pixels, pixels, size);
        fill_unused_alpha(image);
    }
    stbi_image_free(pixels);
    fr_memory_give_back(context, 2 * size);
    if (is_whole || file.is_cut_short) {
        return file.is_cut_short ? refuse_cut(format, error) : FR_OK;
    }
    const char *fault = pixels ? NULL : stbi_failure_reason();
    return fault && strcmp(fault, "outofmem") == 0
               ? FR_OUT_OF_MEMORY(error)
               : FR_FAIL(error, FR_ERROR_DAMAGED, "damaged %s image: %s", format, fault ? fault : "bad header");
}

static uint32_t read_16(const uint8_t *at) {
    return at[0] | (uint32_t)at[1] << 8;
}

static uint32_t read_32(const uint8_t *at) {
    return read_16(at) | read_16(at + 2) << 16;
}

// ---- TGA ------------------------------------------------------------------------------------------------------------

static bool is_tga_depth(unsigned bits) {
    return bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

// It has no signature, but few values are allowed in its header.
fr_image fr_tga_measure(const uint8_t *bytes, size_t size) {
    if (size < TGA_HEADER_BYTES) {
        return (fr_image){0};
    }
    const unsigned type = bytes[2] & ~TGA_RUN_LENGTHS;
    const bool is_mapped = bytes[1] == 1 && type == 1 && is_tga_depth(bytes[7]);
    const bool is_direct = bytes[1] == 0 && (type == 2 || type == 3);
    const fr_image shape = {.width = read_16(bytes + 12), .height = read_16(bytes + 14)};
    return (is_mapped || is_direct) && is_tga_depth(bytes[16]) && shape.height > 0 ? shape : (fr_image){0};
}

fr_status fr_tga_decode(fr_context *context, const uint8_t *bytes, size_t size, fr_image *image, fr_error *error) {
    const fr_image shape = fr_tga_measure(bytes, size);
    const double pixel_bytes = (double)shape.width * shape.height * (double)fr_divide_up(bytes[16], 8);
    const double least = TGA_HEADER_BYTES + bytes[0] + pixel_bytes / (bytes[2] & TGA_RUN_LENGTHS ? TGA_LONGEST_RUN : 1);
    return decode(context, "TGA", (reader){bytes, bytes + size}, shape, least, image, error);
}

// ---- BMP ------------------------------------------------------------------------------------------------------------

static bool is_from_os2(const uint8_t *bytes) {
    return read_32(bytes + 14) == BMP_OS2_INFO_BYTES;
}

fr_image fr_bmp_measure(const uint8_t *bytes, size_t size) {
    if (size < BMP_HEADER_BYTES) {
        return (fr_image){0};
    }
    // A negative height puts the top row first.
    return is_from_os2(bytes)
               ? (fr_image){.width = read_16(bytes + 18), .height = read_16(bytes + 20)}
               : (fr_image){.width = read_32(bytes + 18), .height = (uint32_t)llabs((int32_t)read_32(bytes + 22))};
}

fr_status fr_bmp_decode(fr_context *context, const uint8_t *bytes, size_t size, fr_image *image, fr_error *error) {
    if (size < BMP_HEADER_BYTES) {
        return refuse_cut("BMP", error);
    }
    const uint32_t compression = is_from_os2(bytes) ? 0 : read_32(bytes + 30);
    if (compression != 0 && compression != 3) { // which is only a choice of bits for each channel
        return FR_FAIL(error, FR_ERROR_UNSUPPORTED, "a compressed BMP image, which is not read");
    }
    const fr_image shape = fr_bmp_measure(bytes, size);
    const double bits = read_16(bytes + (is_from_os2(bytes) ? 24 : 28));
    const double least = read_32(bytes + 10) + bits / 8 * shape.width * shape.height;
    return decode(context, "BMP", (reader){bytes, bytes + size}, shape, least, image, error);
}

// Reading TIFF, by libtiff, which is opened only then.
#include "io/image/formats.h"

#ifdef FR_LIBTIFF_SONAME
#include <tiffio.h>
#endif

// Before 4.5, libtiff's errors go to one handler for the whole process, which prints them.
#if defined(TIFFLIB_VERSION) && TIFFLIB_VERSION >= 20221213

#include "base/limits.h"
#include "io/optional_library.h"

#include <stdio.h>
#include <string.h>

#define CAUSE_BYTES 1024 // as libtiff requires
#define MOST_BYTES_A_PIXEL 16
#define SPARE_BYTES ((uint64_t)16 << 20) // for a tile that is larger than the image

// clang-format off
#define FUNCTIONS(X) \
    X(TIFFOpenOptionsAlloc) X(TIFFOpenOptionsFree) X(TIFFOpenOptionsSetErrorHandlerExtR) \
    X(TIFFOpenOptionsSetWarningHandlerExtR) X(TIFFOpenOptionsSetMaxSingleMemAlloc) X(TIFFClientOpenExt) X(TIFFClose) \
    X(TIFFGetField) X(TIFFSetField) X(TIFFIsTiled) X(TIFFTileSize64) X(TIFFStripSize64) X(TIFFRGBAImageOK) \
    X(TIFFReadRGBAImageOriented)
// clang-format on
FR_OPTIONAL_LIBRARY(libtiff, FR_LIBTIFF_SONAME, FUNCTIONS)

typedef struct reader {
    const uint8_t *bytes;
    uint64_t size, offset;
    libtiff lib;
    TIFF *tiff;
    char cause[CAUSE_BYTES]; // of the first error
} reader;

// ---- What libtiff calls ---------------------------------------------------------------------------------------------

static tmsize_t read_bytes(thandle_t user, void *bytes, tmsize_t wanted) {
    reader *self = user;
    const uint64_t start = FR_MIN(self->offset, self->size);
    const uint64_t count = FR_MIN((uint64_t)wanted, self->size - start);
    memcpy(bytes, self->bytes + start, count);
    self->offset += count;
    return (tmsize_t)count;
}

static tmsize_t write_nothing(thandle_t user, void *bytes, tmsize_t size) {
    (void)user, (void)bytes, (void)size;
    return -1;
}

static toff_t seek(thandle_t user, toff_t offset, int whence) {
    reader *self = user;
    return self->offset = offset + (whence == SEEK_CUR ? self->offset : whence == SEEK_END ? self->size : 0);
}

static int close_nothing(thandle_t user) {
    (void)user;
    return 0;
}

static toff_t size_of(thandle_t user) {
    return ((const reader *)user)->size;
}

// Warnings have no `user`.
__attribute__((format(FR_PRINTF_STYLE, 4, 0))) static int on_message(TIFF *tiff, void *user, const char *module,
                                                                     const char *format, va_list arguments) {
    (void)tiff, (void)module;
    reader *self = user;
    if (self && !*self->cause) {
        (void)vsnprintf(self->cause, sizeof self->cause, format, arguments);
    }
    return 1;
}

// ---- Reading --------------------------------------------------------------------------------------------------------

// Limits each of libtiff's allocations to `most_bytes`, plus an allowance that grows with the file's size.
static bool open_file(reader *self, uint64_t most_bytes) {
    const libtiff *lib = &self->lib;
    TIFFOpenOptions *options = lib->TIFFOpenOptionsAlloc();
    if (options) {
        lib->TIFFOpenOptionsSetErrorHandlerExtR(options, on_message, self);
        lib->TIFFOpenOptionsSetWarningHandlerExtR(options, on_message, NULL);
        lib->TIFFOpenOptionsSetMaxSingleMemAlloc(options, (tmsize_t)(most_bytes + 4 * self->size + SPARE_BYTES));
        self->tiff = lib->TIFFClientOpenExt("TIFF", "rm", self, read_bytes, write_nothing, seek, close_nothing, size_of,
                                            NULL, NULL, options);
        lib->TIFFOpenOptionsFree(options);
    }
    return self->tiff != NULL;
}

fr_image fr_tiff_measure(const uint8_t *bytes, size_t size) {
    reader self = {bytes, size};
    fr_image shape = {0};
    if (!open_libtiff(&self.lib) && open_file(&self, 0)) {
        (void)self.lib.TIFFGetField(self.tiff, TIFFTAG_IMAGEWIDTH, &shape.width);
        (void)self.lib.TIFFGetField(self.tiff, TIFFTAG_IMAGELENGTH, &shape.height);
        self.lib.TIFFClose(self.tiff);
    }
    return shape;
}

static fr_status refuse(const reader *self, fr_error *error) {
    return FR_FAIL(error, FR_ERROR_DAMAGED, "damaged TIFF image: %.200s", *self->cause ? self->cause : "bad header");
}

// libtiff multiplies colour by straight alpha, unless it is told that this has been done. Returns whether it has.
static bool keep_alpha_apart(const reader *self) {
    uint16_t count = 0;
    const uint16_t *kinds = NULL;
    if (!self->lib.TIFFGetField(self->tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds) || count != 1) {
        return false;
    }
    const uint16_t kind = kinds[0];
    if (kind == EXTRASAMPLE_UNASSALPHA) {
        (void)self->lib.TIFFSetField(self->tiff, TIFFTAG_EXTRASAMPLES, 1, &(uint16_t){EXTRASAMPLE_ASSOCALPHA});
    }
    return kind == EXTRASAMPLE_ASSOCALPHA;
}

static void divide_by_alpha(const fr_image *image) {
    uint8_t *pixel = image->pixels;
    for (const uint8_t *end = pixel + image->row_bytes * image->height; pixel < end; pixel += 4) {
        for (size_t i = 0; i < 3 && pixel[3] > 0; i++) {
            pixel[i] = (uint8_t)FR_MIN((pixel[i] * UINT8_MAX + pixel[3] / 2) / pixel[3], UINT8_MAX);
        }
    }
}

static fr_status read_pixels(fr_context *context, reader *self, fr_image shape, fr_image *image, fr_error *error) {
    const libtiff *lib = &self->lib;
    if (!lib->TIFFRGBAImageOK(self->tiff, self->cause)) {
        return FR_FAIL(error, FR_ERROR_UNSUPPORTED, "a kind of TIFF image that is not read: %.200s", self->cause);
    }
    FR_TRY(fr_decoded_image_create(context, shape.width, shape.height, FR_FORMAT_RGBA8_SRGB, image, error));
    const uint64_t piece = (lib->TIFFIsTiled(self->tiff) ? lib->TIFFTileSize64 : lib->TIFFStripSize64)(self->tiff);
    const uint64_t own_bytes = FR_MIN(piece, image->row_bytes * image->height + SPARE_BYTES) * 2 + self->size;
    if (!fr_memory_reserve(context, own_bytes)) {
        return FR_OUT_OF_MEMORY(error);
    }
    const bool is_premultiplied = keep_alpha_apart(self);
    *self->cause = '\0';
    const bool is_read =
        lib->TIFFReadRGBAImageOriented(self->tiff, shape.width, shape.height, image->pixels, ORIENTATION_TOPLEFT, 1);
    fr_memory_give_back(context, own_bytes);
    if (is_read && is_premultiplied) {
        divide_by_alpha(image);
    }
    return is_read ? FR_OK : refuse(self, error);
}

fr_status fr_tiff_decode(fr_context *context, const uint8_t *bytes, size_t size, fr_image *image, fr_error *error) {
    reader self = {bytes, size};
    const char *cause = open_libtiff(&self.lib);
    if (cause) {
        return FR_FAIL(error, FR_ERROR_UNSUPPORTED, "reading TIFF takes libtiff: %s", cause);
    }
    const fr_image shape = fr_tiff_measure(bytes, size);
    FR_TRY(fr_check_limit(context, FR_LIMIT_TEXTURE_SIZE, FR_MAX(shape.width, shape.height), NULL, error));
    if (!open_file(&self, FR_MIN((uint64_t)shape.width * shape.height, UINT32_MAX) * MOST_BYTES_A_PIXEL)) {
        return refuse(&self, error);
    }
    const fr_status status = read_pixels(context, &self, shape, image, error);
    self.lib.TIFFClose(self.tiff);
    return status;
}

#else

fr_image fr_tiff_measure(const uint8_t *bytes, size_t size) {
    (void)bytes, (void)size;
    return (fr_image){0};
}

fr_status fr_tiff_decode(fr_context *context, const uint8_t *bytes, size_t size, fr_image *image, fr_error *error) {
    (void)context, (void)bytes, (void)size, (void)image;
    return FR_FAIL(error, FR_ERROR_UNSUPPORTED, "Frusta was built without libtiff 4.5 or later, so it reads no TIFF");
}

#endif

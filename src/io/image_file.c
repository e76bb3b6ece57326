// Reading an image: its first bytes choose the decoder.
#include "io/image_file.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"
#include "io/image/formats.h"
#include "io/input_file.h"

#include <string.h>

// Those with no decoder are here so that the refusal can name them.
static const struct signature {
    const char *name;
    size_t offset;
    const char *bytes;
    fr_image_decoder *decode;
    fr_image_measurer *measure; // NULL for those of floats, which cannot be textures
} signatures[] = {
    {"a PNG image", 0, FR_PNG_SIGNATURE, fr_png_decode, fr_png_measure},
    {"a JPEG image", 0, "\xff\xd8\xff", fr_jpeg_decode, fr_jpeg_measure},
    {"a WebP image", 8, "WEBP", fr_webp_decode, fr_webp_measure},
    {"a Radiance image", 0, "#?R", fr_radiance_decode},
    {"an OpenEXR image", 0, FR_EXR_SIGNATURE, fr_exr_decode},
    {"a GIF image", 0, "GIF8", NULL},
    {"a BMP image", 0, "BM", NULL},
    {"a TIFF image", 0, "II*", NULL},
    {"a DDS image", 0, "DDS ", NULL},
    {"a KTX image", 1, "KTX ", NULL},
    {"a Git LFS pointer", 0, "version https://git-lfs", NULL},
};

static const struct signature *identify(const uint8_t *bytes, size_t size) {
    for (const struct signature *known = signatures; known < signatures + FR_COUNT_OF(signatures); known++) {
        const size_t length = strlen(known->bytes);
        if (size >= known->offset + length && memcmp(bytes + known->offset, known->bytes, length) == 0) {
            return known;
        }
    }
    return NULL;
}

static fr_status decode(fr_context *context, const void *bytes, size_t size, const char *name, bool floats,
                        fr_image *image, fr_error *error) {
    *image = (fr_image){0};
    const char *wanted = floats ? "a PNG, JPEG, WebP, Radiance or OpenEXR image" : "a PNG, JPEG or WebP image";
    const struct signature *format = identify(bytes, size);
    if (!format) {
        return FR_FAIL(error, FR_ERROR_UNSUPPORTED, "%s: not %s", name, wanted);
    }
    if (!format->decode || (!format->measure && !floats)) {
        return FR_FAIL(error, FR_ERROR_UNSUPPORTED, "%s: %s, not %s", name, format->name, wanted);
    }
    fr_error cause;
    if (format->decode(context, bytes, size, image, &cause) != FR_OK ||
        fr_decoded_image_fit(context, image, &cause) != FR_OK) {
        fr_image_destroy(context, image);
        return FR_WRAP(error, &cause, "%s: ", name);
    }
    return FR_OK;
}

fr_status fr_image_decode(fr_context *context, const void *bytes, size_t size, const char *name, fr_image *image,
                          fr_error *error) {
    return decode(context, bytes, size, name, false, image, error);
}

fr_image fr_image_measure(const void *bytes, size_t size) {
    const struct signature *format = identify(bytes, size);
    return format && format->measure ? format->measure(bytes, size) : (fr_image){0};
}

fr_status fr_image_load(fr_context *context, const char *path, fr_image *image, fr_error *error) {
    FR_REQUIRE(error, context);
    FR_REQUIRE(error, path);
    FR_REQUIRE(error, image);
    *image = (fr_image){0};
    fr_input_file file;
    FR_TRY(fr_conclude(context, fr_input_file_open(context, path, &file, error), error));
    const fr_status status = decode(context, file.bytes, file.size, file.name, true, image, error);
    fr_input_file_close(context, &file);
    return fr_conclude(context, status, error);
}

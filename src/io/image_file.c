// Reading an image: its first bytes choose the decoder.
#include "io/image_file.h"

#include "base/error.h"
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
    bool floats;
} signatures[] = {
    {"a PNG image", 0, FR_PNG_SIGNATURE, fr_png_decode},
    {"a JPEG image", 0, "\xff\xd8\xff", fr_jpeg_decode},
    {"a WebP image", 8, "WEBP", fr_webp_decode},
    {"a Radiance image", 0, "#?R", fr_radiance_decode, true},
    {"an OpenEXR image", 0, "v/1\x01", fr_exr_decode, true},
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
    if (!format->decode || (format->floats && !floats)) {
        return FR_FAIL(error, FR_ERROR_UNSUPPORTED, "%s: %s, not %s", name, format->name, wanted);
    }
    fr_error cause;
    if (format->decode(context, bytes, size, image, &cause) != FR_OK) {
        fr_image_destroy(context, image);
        return FR_FAIL(error, cause.status, "%s: %s", name, cause.message);
    }
    return FR_OK;
}

fr_status fr_image_decode(fr_context *context, const void *bytes, size_t size, const char *name, fr_image *image,
                          fr_error *error) {
    return decode(context, bytes, size, name, false, image, error);
}

fr_status fr_image_load(fr_context *context, const char *path, fr_image *image, fr_error *error) {
    FR_REQUIRE(error, context);
    FR_REQUIRE(error, path);
    FR_REQUIRE(error, image);
    *image = (fr_image){0};
    fr_input_file file;
    FR_TRY(fr_input_file_open(context, path, &file, error));
    const fr_status status = decode(context, file.bytes, file.size, file.name, true, image, error);
    fr_input_file_close(context, &file);
    return status;
}

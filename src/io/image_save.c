// Which files hold which images.
#include "frusta/io.h"

#include "base/error.h"
#include "base/image.h"
#include "base/memory.h"
#include "io/image/formats.h"
#include "io/save.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static fr_image_encoder *const encoders[] = {
    [FR_IMAGE_FILE_PNG] = fr_png_encode, [FR_IMAGE_FILE_JPEG] = fr_jpeg_encode, [FR_IMAGE_FILE_NPY] = fr_npy_encode,
    [FR_IMAGE_FILE_RAW] = fr_raw_encode, [FR_IMAGE_FILE_WEBP] = fr_webp_encode, [FR_IMAGE_FILE_EXR] = fr_exr_encode,
};

static fr_status choose_by_extension(const char *path, fr_image_file *file, fr_error *error) {
    static const struct {
        const char *extension;
        fr_image_file file;
    } known[] = {
        {".png", FR_IMAGE_FILE_PNG}, {".jpg", FR_IMAGE_FILE_JPEG}, {".jpeg", FR_IMAGE_FILE_JPEG},
        {".npy", FR_IMAGE_FILE_NPY}, {".raw", FR_IMAGE_FILE_RAW},  {".webp", FR_IMAGE_FILE_WEBP},
        {".exr", FR_IMAGE_FILE_EXR},
    };
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < FR_COUNT_OF(known); i++) {
        if (strcasecmp(extension, known[i].extension) == 0) {
            *file = known[i].file;
            return FR_OK;
        }
    }
    return FR_FAIL(error, FR_ERROR_ARGUMENT, "%s: the extension must be .png, .jpg, .webp, .exr, .npy or .raw", path);
}

static bool is_opaque(const fr_image *image) {
    uint8_t alpha = UINT8_MAX;
    for (size_t y = 0; y < image->height; y++) {
        const uint8_t *row = fr_image_row(image, y);
        for (size_t x = 0; x < image->width; x++) {
            alpha &= row[x * fr_pixel_bytes(image->format) + 3];
        }
    }
    return alpha == UINT8_MAX;
}

// NULL if the file can hold such pixels.
static const char *misfit_of(fr_image_file file, fr_format format) {
    switch (format) {
    case FR_FORMAT_RGBA8_SRGB:
    case FR_FORMAT_RGBA8:
        return file != FR_IMAGE_FILE_NPY && file != FR_IMAGE_FILE_EXR
                   ? NULL
                   : "a picture of bytes is saved as PNG, JPEG, WebP or raw";
    case FR_FORMAT_RGBA16F:
    case FR_FORMAT_RGBA32F:
        return file == FR_IMAGE_FILE_EXR ? NULL : "a picture of floats is saved as .exr or raw";
    case FR_FORMAT_R32F:
        return file == FR_IMAGE_FILE_NPY || file == FR_IMAGE_FILE_EXR || file == FR_IMAGE_FILE_PNG
                   ? NULL
                   : "an image of floats is saved as .exr, .npy, .png or raw";
    case FR_FORMAT_R32U:
        return file == FR_IMAGE_FILE_NPY || file == FR_IMAGE_FILE_PNG ? NULL
                                                                      : "an image of ids is saved as .npy, .png or raw";
    default:
        return "an image that is not RGBA, R32F or R32U is saved only as raw";
    }
}

static const char *misfit_of_normals(fr_image_file file, fr_format format) {
    if (format != FR_FORMAT_RGBA32F) {
        return "normals must be FR_FORMAT_RGBA32F";
    }
    return file == FR_IMAGE_FILE_JPEG || file == FR_IMAGE_FILE_WEBP ? "normals are saved as .npy, .exr, .png or raw"
                                                                    : NULL;
}

static fr_status check_file_holds(const fr_save_desc *desc, const fr_image *image, const char *path, fr_error *error) {
    const fr_image_file file = desc->file;
    if ((unsigned)file >= FR_COUNT_OF(encoders)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "desc.file is not an fr_image_file");
    }
    if (!(desc->depth_scale >= 0) || isinf(desc->depth_scale)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "desc.depth_scale must be finite and not negative");
    }
    const char *misfit = desc->normals               ? misfit_of_normals(file, image->format)
                         : file == FR_IMAGE_FILE_RAW ? NULL
                                                     : misfit_of(file, image->format);
    if (misfit) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "%s: %s", path, misfit);
    }
    if (file == FR_IMAGE_FILE_JPEG && !is_opaque(image)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "%s: the picture is partly transparent, which JPEG cannot hold", path);
    }
    return FR_OK;
}

typedef struct content {
    const fr_image *image;
    fr_save_desc desc; // with its file chosen
} content;

static fr_status encode(fr_context *context, const void *user, fr_output_file *file, fr_error *error) {
    const fr_image *image = ((const content *)user)->image;
    const fr_save_desc *desc = &((const content *)user)->desc;
    if (desc->normals) {
        return fr_normals_encode(context, image, desc->file, file, error);
    }
    if (desc->file == FR_IMAGE_FILE_PNG && !fr_format_has_bytes(image->format)) {
        return fr_png_encode_words(context, image, desc->depth_scale, file, error);
    }
    return encoders[desc->file](context, image, file, error);
}

fr_status fr_image_save(fr_context *context, const fr_image *image, const char *path, const fr_save_desc *desc,
                        fr_error *error) {
    FR_REQUIRE(error, context);
    FR_REQUIRE(error, path);
    if (*path == '\0') {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "path is empty");
    }
    FR_TRY(fr_image_check(image, "image", error));
    content what = {image, desc ? *desc : (fr_save_desc){0}};
    if (what.desc.file == FR_IMAGE_FILE_BY_EXTENSION) {
        FR_TRY(choose_by_extension(path, &what.desc.file, error));
    }
    FR_TRY(check_file_holds(&what.desc, image, path, error));
    const fr_destination to = {path, what.desc.group, what.desc.only_over_own, what.desc.hold_standard_output};
    return fr_save_file(context, to, encode, &what, error);
}

// Which files hold which images.
#include "io/image/formats.h"
#include "io/text/scan.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *extension;
    fr_image_encoder *encode;
} files[] = {
    [FR_IMAGE_FILE_PNG] = {".png", fr_png_encode},    [FR_IMAGE_FILE_JPEG] = {".jpg", fr_jpeg_encode},
    [FR_IMAGE_FILE_NPY] = {".npy", fr_npy_encode},    [FR_IMAGE_FILE_RAW] = {".raw", fr_raw_encode},
    [FR_IMAGE_FILE_WEBP] = {".webp", fr_webp_encode}, [FR_IMAGE_FILE_EXR] = {".exr", fr_exr_encode},
    [FR_IMAGE_FILE_GIF] = {".gif", fr_gif_encode},
};

fr_image_file fr_image_file_by_extension(const char *path) {
    const char *extension = strrchr(path, '.');
    extension = extension && fr_span_is(fr_span_of(extension), ".jpeg") ? ".jpg" : extension;
    for (fr_image_file file = FR_IMAGE_FILE_BY_EXTENSION + 1; extension && file < FR_COUNT_OF(files); file++) {
        if (fr_span_is(fr_span_of(extension), files[file].extension)) {
            return file;
        }
    }
    return FR_IMAGE_FILE_BY_EXTENSION;
}

static bool is_opaque(const fr_image *image) {
    uint32_t common_bits = UINT32_MAX;
    for (size_t y = 0; y < image->height; y++) {
        const uint32_t *row = fr_image_row(image, y);
        for (size_t x = 0; x < image->width; x++) {
            common_bits &= row[x];
        }
    }
    return ((const uint8_t *)&common_bits)[3] == UINT8_MAX;
}

// NULL if the file can hold such pixels.
static const char *misfit_of(fr_image_file file, fr_format format) {
    switch (format) {
    case FR_FORMAT_RGBA8_SRGB:
    case FR_FORMAT_RGBA8:
        return file != FR_IMAGE_FILE_NPY && file != FR_IMAGE_FILE_EXR
                   ? NULL
                   : "a picture of bytes is saved as PNG, JPEG, WebP, GIF or raw";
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
    return file == FR_IMAGE_FILE_JPEG || file == FR_IMAGE_FILE_WEBP || file == FR_IMAGE_FILE_GIF
               ? "normals are saved as .npy, .exr, .png or raw"
               : NULL;
}

static fr_status check_file_holds(const fr_save_desc *desc, const fr_image *image, const char *path, fr_error *error) {
    const fr_image_file file = desc->file;
    if ((unsigned)file >= FR_COUNT_OF(files)) {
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
    if (desc->normals && desc->file == FR_IMAGE_FILE_EXR) {
        return fr_exr_encode_without_alpha(context, image, file, error);
    }
    if (desc->normals || (desc->file == FR_IMAGE_FILE_PNG && !fr_format_has_bytes(image->format))) {
        return fr_measures_encode(context, image, desc, file, error);
    }
    return files[desc->file].encode(context, image, file, error);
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
    what.desc.file = what.desc.file == FR_IMAGE_FILE_BY_EXTENSION ? fr_image_file_by_extension(path) : what.desc.file;
    if (what.desc.file == FR_IMAGE_FILE_BY_EXTENSION) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT,
                       "%s: the extension must be .png, .jpg, .webp, .gif, .exr, .npy or .raw", path);
    }
    FR_TRY(check_file_holds(&what.desc, image, path, error));
    return fr_save_file(context, path, &what.desc, encode, &what, error);
}

// Saving images, alone or in groups.
#include "frusta/io.h"

#include "base/error.h"
#include "base/image.h"
#include "base/memory.h"
#include "io/image/formats.h"
#include "io/output_file.h"

#include <string.h>
#include <strings.h>

struct fr_save_group {
    fr_context *context;
    FR_ARRAY(fr_staged_file) waiting;
};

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
        return file == FR_IMAGE_FILE_NPY || file == FR_IMAGE_FILE_EXR
                   ? NULL
                   : "an image of floats is saved as .exr, .npy or raw";
    default:
        return "an image that is neither RGBA nor R32F is saved only as raw";
    }
}

static fr_status check_file_holds(fr_image_file file, const fr_image *image, const char *path, fr_error *error) {
    if ((unsigned)file >= FR_COUNT_OF(encoders)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "desc.file is not an fr_image_file");
    }
    const char *misfit = file == FR_IMAGE_FILE_RAW ? NULL : misfit_of(file, image->format);
    if (misfit) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "%s: %s", path, misfit);
    }
    if (file == FR_IMAGE_FILE_JPEG && !is_opaque(image)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "%s: the picture is partly transparent, which JPEG cannot hold", path);
    }
    return FR_OK;
}

static fr_status write_staged(fr_context *context, const fr_image *image, const char *path, fr_image_encoder *encode,
                              fr_staged_file *staged, fr_error *error) {
    fr_output_file output;
    FR_TRY(fr_output_file_open(context, path, &output, error));
    const fr_status encoded = encode(context, image, &output, error);
    const fr_status closed = fr_output_file_close(&output, encoded == FR_OK ? error : NULL);
    *staged = output.staged;
    return encoded == FR_OK ? closed : encoded;
}

static fr_status keep_waiting(fr_save_group *group, fr_staged_file *staged, fr_error *error) {
    if (staged->path && !FR_PUSH(group->context, group->waiting, *staged)) {
        return FR_OUT_OF_MEMORY(error);
    }
    *staged = (fr_staged_file){0};
    return FR_OK;
}

fr_status fr_image_save(fr_context *context, const fr_image *image, const char *path, const fr_save_desc *desc,
                        fr_error *error) {
    FR_REQUIRE(error, context);
    FR_REQUIRE(error, path);
    if (*path == '\0') {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "path is empty");
    }
    fr_save_group *group = desc ? desc->group : NULL;
    if (group && group->context != context) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "desc.group belongs to another context");
    }
    FR_TRY(fr_image_check(image, "image", error));
    fr_image_file file = desc ? desc->file : FR_IMAGE_FILE_BY_EXTENSION;
    if (file == FR_IMAGE_FILE_BY_EXTENSION) {
        FR_TRY(choose_by_extension(path, &file, error));
    }
    FR_TRY(check_file_holds(file, image, path, error));

    fr_staged_file staged = {0};
    fr_status status = write_staged(context, image, path, encoders[file], &staged, error);
    if (status == FR_OK) {
        status = group ? keep_waiting(group, &staged, error) : fr_staged_file_commit(context, &staged, error);
    }
    fr_staged_file_discard(context, &staged);
    return status;
}

fr_status fr_save_group_create(fr_context *context, fr_save_group **group, fr_error *error) {
    FR_REQUIRE(error, context);
    FR_REQUIRE(error, group);
    *group = fr_alloc_copy(context, &(fr_save_group){.context = context}, 1, sizeof **group);
    return *group ? FR_OK : FR_OUT_OF_MEMORY(error);
}

static void discard_waiting(fr_save_group *group) {
    for (size_t i = 0; i < group->waiting.count; i++) {
        fr_staged_file_discard(group->context, &group->waiting.items[i]);
    }
    group->waiting.count = 0;
}

fr_status fr_save_group_commit(fr_save_group *group, fr_error *error) {
    FR_REQUIRE(error, group);
    fr_status status = FR_OK;
    for (size_t i = 0; i < group->waiting.count && status == FR_OK; i++) {
        status = fr_staged_file_commit(group->context, &group->waiting.items[i], error);
    }
    discard_waiting(group);
    return status;
}

void fr_save_group_destroy(fr_save_group *group) {
    if (group) {
        discard_waiting(group);
        fr_free(group->context, group->waiting.items);
        fr_free(group->context, group);
    }
}

// Depths, ids and normals, in the formats that do not hold them as they lie in memory.
#include "io/image/formats.h"

#include "base/error.h"
#include "base/image.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

#define DEFAULT_DEPTH_SCALE 1000

// ---- 16-bit PNG -----------------------------------------------------------------------------------------------------

// Negative if some value is, or is not a number.
static double greatest_value(const fr_image *image) {
    uint32_t bits = 0; // floats that are not negative are in the order of their bits
    for (size_t y = 0; y < image->height; y++) {
        const uint32_t *row = fr_image_row(image, y);
        for (size_t x = 0; x < image->width; x++) {
            bits = FR_MAX(bits, image->format == FR_FORMAT_R32F && row[x] == 1U << 31 ? 0 : row[x]);
        }
    }
    float depth = 0;
    memcpy(&depth, &bits, sizeof depth);
    return image->format == FR_FORMAT_R32U ? (double)bits : isfinite(depth) ? (double)depth : -1;
}

// The greatest power of ten that holds the depth.
static double scale_that_fits(double depth) {
    double scale = 1;
    while (depth * scale > UINT16_MAX) {
        scale /= 10;
    }
    while (depth * scale * 10 <= UINT16_MAX) {
        scale *= 10;
    }
    return scale;
}

static fr_status check_fits(const fr_image *image, double scale, const char *name, fr_error *error) {
    const double greatest = greatest_value(image);
    if (image->format == FR_FORMAT_R32U) {
        return greatest <= UINT16_MAX ? FR_OK
                                      : FR_FAIL(error, FR_ERROR_LIMIT,
                                                "%s: the id %.0f is too large for a 16-bit PNG, which holds 65535; "
                                                "write .npy",
                                                name, greatest);
    }
    if (greatest < 0) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "%s: a depth is negative or not finite, which a PNG cannot hold",
                       name);
    }
    const double stored = greatest * scale;
    if (stored >= UINT16_MAX + 0.5 || (greatest > 0 && stored < 0.5)) {
        fr_error_set(error, FR_ERROR_LIMIT,
                     "%s: the greatest depth, %g, times %g is too %s for a 16-bit PNG, which holds 1 to 65535; use ",
                     name, greatest, scale, stored < 1 ? "small" : "large");
        fr_error_append_field(error, "depth_scale", "a depth_scale of");
        fr_error_append(error, " %g, or write .npy or .exr", scale_that_fits(greatest));
        return FR_ERROR_LIMIT;
    }
    return FR_OK;
}

// Only a miss is 0.
static uint32_t stored_depth(float depth, double scale) {
    const uint32_t rounded = (uint32_t)(depth * scale + 0.5);
    return rounded + (rounded == 0 && depth > 0);
}

static void pack_words(const fr_image *image, double scale, uint8_t *bytes) {
    for (size_t y = 0; y < image->height; y++) {
        const void *row = fr_image_row(image, y);
        for (size_t x = 0; x < image->width; x++, bytes += 2) {
            const uint32_t word = image->format == FR_FORMAT_R32U ? ((const uint32_t *)row)[x]
                                                                  : stored_depth(((const float *)row)[x], scale);
            bytes[0] = (uint8_t)(word >> 8);
            bytes[1] = (uint8_t)word;
        }
    }
}

fr_status fr_png_encode_words(fr_context *context, const fr_image *image, double depth_scale, fr_output_file *file,
                              fr_error *error) {
    const double scale = depth_scale > 0 ? depth_scale : DEFAULT_DEPTH_SCALE;
    FR_TRY(check_fits(image, scale, file->name, error));
    uint8_t *bytes = fr_alloc(context, (size_t)image->width * image->height, 2);
    if (!bytes) {
        return FR_OUT_OF_MEMORY(error);
    }
    pack_words(image, scale, bytes);
    const fr_samples samples = {bytes, image->width, image->height, .channels = 1, .bytes_each = 2};
    const fr_status status = fr_png_write(context, &samples, file, error);
    fr_free(context, bytes);
    return status;
}

// ---- Normals --------------------------------------------------------------------------------------------------------

// A miss is black, which no unit vector is.
static void pack_normal_bytes(const fr_image *image, uint8_t *bytes) {
    for (size_t y = 0; y < image->height; y++) {
        const float *normal = fr_image_row(image, y);
        for (size_t x = 0; x < image->width; x++, normal += 4) {
            for (int i = 0; i < 3; i++) {
                const float within = normal[i] > -1 ? normal[i] < 1 ? normal[i] : 1 : -1;
                *bytes++ = normal[3] != 0 ? (uint8_t)(within * 127.5F + 128) : 0;
            }
        }
    }
}

static void pack_normal_floats(const fr_image *image, float *floats) {
    for (size_t y = 0; y < image->height; y++) {
        const float *row = fr_image_row(image, y);
        for (size_t x = 0; x < image->width; x++, floats += 3) {
            memcpy(floats, row + 4 * x, 3 * sizeof *floats);
        }
    }
}

static fr_status write_normals(fr_context *context, const fr_samples *packed, fr_image_file kind, fr_output_file *file,
                               fr_error *error) {
    if (kind == FR_IMAGE_FILE_PNG) {
        return fr_png_write(context, packed, file, error);
    }
    FR_TRY(kind == FR_IMAGE_FILE_NPY ? fr_npy_write_header('f', packed->height, packed->width, 3, file, error) : FR_OK);
    return fr_output_file_write(file, packed->bytes, (size_t)packed->width * packed->height * 3 * sizeof(float), error);
}

fr_status fr_normals_encode(fr_context *context, const fr_image *image, fr_image_file kind, fr_output_file *file,
                            fr_error *error) {
    if (kind == FR_IMAGE_FILE_EXR) {
        return fr_exr_encode_without_alpha(context, image, file, error);
    }
    const uint32_t bytes_each = kind == FR_IMAGE_FILE_PNG ? 1 : sizeof(float);
    void *memory = fr_alloc(context, (size_t)image->width * image->height * 3, bytes_each);
    if (!memory) {
        return FR_OUT_OF_MEMORY(error);
    }
    if (kind == FR_IMAGE_FILE_PNG) {
        pack_normal_bytes(image, memory);
    } else {
        pack_normal_floats(image, memory);
    }
    const fr_samples packed = {memory, image->width, image->height, .channels = 3, .bytes_each = bytes_each};
    const fr_status status = write_normals(context, &packed, kind, file, error);
    fr_free(context, memory);
    return status;
}

// Packs depths, ids and normals as a PNG, a NumPy file or bare rows hold them.
#include "io/image/formats.h"

#include "base/parallel.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

#define DEFAULT_DEPTH_SCALE 1000
#define PIXELS_A_JOB 32768

typedef struct packer {
    const fr_image *image;
    bool normals;
    fr_samples packed;
    uint8_t *bytes;
    double scale;
    size_t rows_a_job;
    _Atomic uint32_t greatest; // of the ids or the depths' bits, which are in the depths' order unless one is negative
} packer;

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

static fr_status check_fits(const packer *self, const char *name, fr_error *error) {
    const uint32_t bits = self->greatest;
    if (self->image->format == FR_FORMAT_R32U) {
        return bits <= UINT16_MAX ? FR_OK
                                  : FR_FAIL(error, FR_ERROR_LIMIT,
                                            "%s: the id %u is too large for a 16-bit PNG, which holds 65535; "
                                            "write .npy",
                                            name, bits);
    }
    float depth = 0;
    memcpy(&depth, &bits, sizeof depth);
    const double greatest = depth;
    const double scale = self->scale;
    if (greatest < 0 || !isfinite(greatest)) {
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

static void find_greatest(void *user, size_t job, uint32_t worker) {
    (void)worker;
    packer *self = user;
    const fr_image image = *self->image;
    const uint32_t minus_zero = image.format == FR_FORMAT_R32F ? 1U << 31 : 0;
    uint32_t greatest = 0;
    for (size_t y = job * self->rows_a_job; y < FR_MIN((job + 1) * self->rows_a_job, image.height); y++) {
        const uint32_t *row = fr_image_row(&image, y);
        for (size_t x = 0; x < image.width; x++) {
            const uint32_t bits = row[x] == minus_zero ? 0 : row[x];
            greatest = FR_MAX(greatest, bits);
        }
    }
    for (uint32_t seen = 0; seen < greatest && !atomic_compare_exchange_weak(&self->greatest, &seen, greatest);) {
    }
}

static uint16_t high_byte_first(uint16_t word) {
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? word : (uint16_t)(word << 8 | word >> 8);
}

static void pack_ids(const uint32_t *ids, size_t count, uint16_t *words) {
    for (size_t x = 0; x < count; x++) {
        words[x] = high_byte_first((uint16_t)ids[x]);
    }
}

// Only a miss is 0.
static void pack_depths(const float *depths, size_t count, double scale, uint16_t *words) {
    for (size_t x = 0; x < count; x++) {
        const int32_t rounded = (int32_t)(depths[x] * scale + 0.5);
        words[x] = high_byte_first((uint16_t)(rounded + ((rounded == 0) & (depths[x] != 0))));
    }
}

// A miss is black, which no unit vector is.
static void pack_normal_bytes(const float *normal, size_t count, uint8_t *bytes) {
    for (size_t x = 0; x < count; x++, normal += 4) {
        for (int i = 0; i < 3; i++) {
            const float within = normal[i] > -1 ? normal[i] < 1 ? normal[i] : 1 : -1;
            *bytes++ = normal[3] != 0 ? (uint8_t)(within * 127.5F + 128) : 0;
        }
    }
}

static void pack_normal_floats(const float *normals, size_t count, uint8_t *bytes) {
    for (size_t x = 0; x < count; x++) {
        memcpy(bytes + x * sizeof(fr_vec3), normals + 4 * x, sizeof(fr_vec3));
    }
}

static void pack_rows(void *user, size_t job, uint32_t worker) {
    (void)worker;
    const packer *self = user;
    const fr_image *image = self->image;
    for (size_t y = job * self->rows_a_job; y < FR_MIN((job + 1) * self->rows_a_job, image->height); y++) {
        const void *row = fr_image_row(image, y);
        void *packed = self->bytes + y * self->packed.row_bytes;
        if (self->normals) {
            (self->packed.bytes_each == 1 ? pack_normal_bytes : pack_normal_floats)(row, image->width, packed);
        } else if (image->format == FR_FORMAT_R32U) {
            pack_ids(row, image->width, packed);
        } else {
            pack_depths(row, image->width, self->scale, packed);
        }
    }
}

fr_status fr_measures_encode(fr_context *context, const fr_image *image, const fr_save_desc *desc, fr_output_file *file,
                             fr_error *error) {
    const bool is_png = desc->file == FR_IMAGE_FILE_PNG;
    const uint32_t channels = desc->normals ? 3 : 1;
    const uint32_t bytes_each = !desc->normals ? 2 : is_png ? 1 : sizeof(float);
    packer self = {
        .image = image,
        .normals = desc->normals,
        .packed = {NULL, image->width, image->height, channels, bytes_each,
                   (size_t)image->width * channels * bytes_each},
        .scale = desc->depth_scale > 0 ? desc->depth_scale : DEFAULT_DEPTH_SCALE,
        .rows_a_job = fr_divide_up(PIXELS_A_JOB, image->width),
    };
    const size_t job_count = fr_divide_up(image->height, self.rows_a_job);
    if (!desc->normals) {
        fr_parallel_for(context, job_count, find_greatest, &self);
        FR_TRY(check_fits(&self, file->name, error));
    }
    self.packed.bytes = self.bytes = fr_alloc_to_fill(context, image->height, self.packed.row_bytes);
    if (!self.bytes) {
        return FR_OUT_OF_MEMORY(error);
    }
    fr_parallel_for(context, job_count, pack_rows, &self);
    fr_status status =
        desc->file == FR_IMAGE_FILE_NPY ? fr_npy_write_header('f', image->height, image->width, 3, file, error) : FR_OK;
    if (status == FR_OK) {
        status = is_png ? fr_png_write(context, &self.packed, file, error)
                        : fr_output_file_write(file, self.bytes, image->height * self.packed.row_bytes, error);
    }
    fr_free(context, self.bytes);
    return status;
}

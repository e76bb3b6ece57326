#include "raster/texture.h"

#include "base/error.h"
#include "base/image.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "raster/kernels.h"

#include <string.h>

#define TEXELS_PER_JOB 16384

typedef struct level_filler {
    const fr_texture *texture;
    const fr_image *image;
    uint32_t level;
    size_t width, height, rows_per_job;
} level_filler;

static void fill_rows(void *user, size_t job, uint32_t worker) {
    (void)worker;
    const level_filler *filler = user;
    const fr_texture *texture = filler->texture;
    const size_t end = FR_MIN((job + 1) * filler->rows_per_job, filler->height);
    for (size_t row = job * filler->rows_per_job; row < end; row++) {
        if (filler->level == 0) {
            memcpy(texture->texels + row * filler->width, fr_image_row(filler->image, row),
                   filler->width * sizeof *texture->texels);
        } else {
            texture->kernels->shrink_row(texture, filler->level, (int32_t)row);
        }
    }
}

// Returns the texels in all the levels.
static size_t lay_out_levels(fr_texture *texture, uint32_t width, uint32_t height) {
    size_t texel_count = 0;
    for (; width || height; width /= 2, height /= 2) {
        const uint32_t level = texture->level_count++;
        texture->widths[level] = (float)FR_MAX(width, 1);
        texture->heights[level] = (float)FR_MAX(height, 1);
        texture->starts[level] = (int32_t)texel_count;
        texel_count += (size_t)FR_MAX(width, 1) * FR_MAX(height, 1);
    }
    return texel_count;
}

fr_status fr_texture_create(fr_context *context, const fr_texture_desc *desc, fr_texture **texture, fr_error *error) {
    FR_REQUIRE(error, texture);
    *texture = NULL;
    FR_REQUIRE(error, context);
    FR_REQUIRE(error, desc);
    const fr_image *image = desc->image;
    FR_TRY(fr_image_check(image, "image", error));
    if (image->format != FR_FORMAT_RGBA8_SRGB && image->format != FR_FORMAT_RGBA8) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "image.format must be FR_FORMAT_RGBA8_SRGB or FR_FORMAT_RGBA8");
    }
    fr_texture *made = fr_alloc(context, 1, sizeof *made);
    if (!made) {
        return FR_OUT_OF_MEMORY(error);
    }
    *made = (fr_texture){
        .context = context,
        .kernels = fr_raster_kernels_for(context),
        .srgb = image->format == FR_FORMAT_RGBA8_SRGB,
    };
    made->texels = fr_alloc(context, lay_out_levels(made, image->width, image->height), sizeof *made->texels);
    if (!made->texels) {
        fr_texture_destroy(made);
        return FR_OUT_OF_MEMORY(error);
    }
    for (uint32_t level = 0; level < made->level_count; level++) {
        level_filler filler = {made, image, level, (size_t)made->widths[level], (size_t)made->heights[level], 0};
        filler.rows_per_job = fr_divide_up(TEXELS_PER_JOB, filler.width);
        fr_parallel_for(context, fr_divide_up(filler.height, filler.rows_per_job), fill_rows, &filler);
    }
    *texture = made;
    return FR_OK;
}

void fr_texture_destroy(fr_texture *texture) {
    if (texture) {
        fr_free(texture->context, texture->texels);
        fr_free(texture->context, texture);
    }
}

void fr_texture_sample(const fr_texture *texture, const fr_sampler *sampler, uint32_t count, const float *uv,
                       const float *ddx, const float *ddy, float *rgba) {
    texture->kernels->sample(texture, sampler, count, uv, ddx, ddy, rgba);
}

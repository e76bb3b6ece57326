// A texture's levels share one pitch, so a filter keeps half as many indices. That takes 1.5 times the largest level's
// memory instead of 1.33. Texels stay in rows: with prefetching, strips of 64 texels were measured to gain nothing.
#include "raster/texture.h"

#include "base/image.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "raster/kernels.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#define TEXELS_PER_JOB 16384
#define MOST_HALVINGS_A_JOB 3

// ---- Checking -------------------------------------------------------------------------------------------------------

static uint32_t full_level_count(const fr_image *image) {
    return 32 - (uint32_t)__builtin_clz(image->width | image->height);
}

static fr_status check_shape(const fr_texture_desc *desc, fr_error *error) {
    FR_REQUIRE(error, desc->image);
    const fr_image *first = desc->image;
    FR_TRY(fr_blame("image", fr_image_check_shape(first, "image", error), error));
    if (first->format == FR_FORMAT_RGB32F) {
        return FR_INVALID(error, "image",
                          ".format is FR_FORMAT_RGB32F, but a texture of floats has one channel or four");
    }
    if (desc->cube && first->width != first->height) {
        return FR_INVALID(error, "image", " is %ux%u, but a cube's faces are square", first->width, first->height);
    }
    const uint32_t most = first->format == FR_FORMAT_D24S8 ? 1 : full_level_count(first);
    if (desc->level_count > most) {
        return FR_INVALID(error, "level_count", " is %u, but this image has at most %u", desc->level_count, most);
    }
    if (first->format == FR_FORMAT_R32U && desc->level_count > 1 && !desc->levels_given) {
        return FR_INVALID(error, "level_count",
                          " is %u without levels_given, but FR_FORMAT_R32U has no mean to make mipmaps of",
                          desc->level_count);
    }
    if (desc->as_target && desc->levels_given) {
        return FR_INVALID(error, "as_target", " and levels_given cannot both be set");
    }
    return FR_OK;
}

static uint32_t image_count(const fr_texture *texture, const fr_texture_desc *desc) {
    return desc->as_target ? 0 : texture->face_count * (desc->levels_given ? texture->level_count : 1);
}

static fr_status check_images(const fr_texture *texture, const fr_texture_desc *desc, fr_error *error) {
    const uint32_t count = image_count(texture, desc);
    for (uint32_t i = 0; i < count; i++) {
        char field[32] = "image";
        if (count > 1) {
            (void)snprintf(field, sizeof field, "image[%u]", i);
        }
        const fr_image *image = &desc->image[i];
        FR_TRY(fr_image_check(image, field, error));
        const uint32_t width = (uint32_t)texture->widths[i / texture->face_count];
        const uint32_t height = (uint32_t)texture->heights[i / texture->face_count];
        if (image->width != width || image->height != height || image->format != texture->format) {
            return FR_FAIL(error, FR_ERROR_ARGUMENT, "%s must be %ux%u, in the format of image[0]", field, width,
                           height);
        }
    }
    return FR_OK;
}

// ---- Laying out -----------------------------------------------------------------------------------------------------

static fr_texel_kind choose_kind(const fr_texture *texture, bool opaque) {
    if (!fr_format_has_bytes(texture->format)) {
        static const fr_texel_kind kinds[] = {[FR_FORMAT_RGBA16F] = FR_TEXELS_HALVES,
                                              [FR_FORMAT_RGBA32F] = FR_TEXELS_FLOATS,
                                              [FR_FORMAT_R32F] = FR_TEXELS_RED,
                                              [FR_FORMAT_D24S8] = FR_TEXELS_DEPTH24,
                                              [FR_FORMAT_R32U] = FR_TEXELS_RED};
        return kinds[texture->format];
    }
    if (fr_format_is_srgb(texture->format)) {
        return opaque ? FR_TEXELS_ROOTS : FR_TEXELS_SRGB;
    }
    return opaque ? FR_TEXELS_OPAQUE_BYTES : FR_TEXELS_BYTES;
}

// Returns the texels in all the levels. Past INT32_MAX the starts are of no use.
static size_t lay_out_levels(fr_texture *texture, const fr_image *largest) {
    size_t smaller_levels = 0; // their width
    for (uint32_t level = 0; level < texture->level_count; level++) {
        texture->widths[level] = (float)FR_MAX(largest->width >> level, 1);
        texture->heights[level] = (float)FR_MAX(largest->height >> level, 1);
        texture->starts[level] = (int32_t)smaller_levels;
        smaller_levels += level > 0 ? (size_t)texture->widths[level] + 2 : 0;
    }
    size_t pitch = FR_MAX(largest->width + 2, smaller_levels);
    // Rows that are almost a power of two apart would all fall in the same few sets of a cache.
    pitch += (pitch + 8) % 128 < 16 ? 16 : 0;
    texture->pitch = (int32_t)pitch;
    const size_t upper_rows = ((size_t)largest->height + 2) * texture->face_count;
    const size_t lower_rows = smaller_levels ? ((size_t)texture->heights[1] + 2) * texture->face_count : 0;
    for (uint32_t level = 0; level < texture->level_count; level++) {
        texture->starts[level] =
            (int32_t)((size_t)texture->starts[level] + ((level > 0 ? upper_rows : 0) + 1) * pitch + 1);
    }
    return (upper_rows + lower_rows + FR_WINDOW) * pitch + FR_WINDOW;
}

// ---- Filling --------------------------------------------------------------------------------------------------------

// A job fills some rows of one level, and while they are in the cache, the rows that they alone make in later levels.
typedef struct level_filler {
    const fr_texture *texture;
    const fr_image *faces; // or NULL, to shrink the level before
    uint32_t level, last_level;
    size_t height, rows_per_job;
    atomic_bool lacks_alpha; // the texture does, and the faces need it
} level_filler;

static void fill_rows(void *user, size_t job, uint32_t worker) {
    (void)worker;
    level_filler *filler = user;
    const fr_texture *texture = filler->texture;
    const size_t end = FR_MIN((job + 1) * filler->rows_per_job, filler->height * texture->face_count);
    for (size_t row = job * filler->rows_per_job; row < end && !filler->lacks_alpha; row++) {
        fr_texel_address at = {filler->level, (uint32_t)(row / filler->height), 0, (int32_t)(row % filler->height)};
        if (!filler->faces) {
            texture->kernels->shrink_row(texture, at);
        } else if (!texture->kernels->copy_row(texture, at, fr_image_row(&filler->faces[at.face], (size_t)at.y))) {
            filler->lacks_alpha = true;
        }
        while (at.level < filler->last_level && at.y % 2 == 1) {
            at.level++;
            at.y /= 2;
            texture->kernels->shrink_row(texture, at);
        }
    }
}

// From `level` on, each from the given images or from the level before. False if the texture's kind cannot hold them.
static bool fill_levels(const fr_texture *texture, uint32_t level, const fr_image *images, bool levels_given) {
    while (level < texture->level_count) {
        const uint32_t height = (uint32_t)texture->heights[level];
        const uint32_t most = levels_given ? 0 : FR_MIN(texture->level_count - 1 - level, MOST_HALVINGS_A_JOB);
        const uint32_t halvings = FR_MIN((uint32_t)__builtin_ctz(height), most);
        const size_t rows_per_job = fr_divide_up(TEXELS_PER_JOB >> halvings, (size_t)texture->widths[level])
                                    << halvings;
        const fr_image *faces = level == 0 || levels_given ? images + (size_t)level * texture->face_count : NULL;
        level_filler filler = {texture, faces, level, level + halvings, height, rows_per_job};
        fr_parallel_for(texture->context, fr_divide_up((size_t)height * texture->face_count, rows_per_job), fill_rows,
                        &filler);
        if (filler.lacks_alpha) {
            return false;
        }
        for (; level <= filler.last_level; level++) {
            fr_fill_gutters(texture, level);
        }
    }
    return true;
}

fr_status fr_texture_create(fr_context *context, const fr_texture_desc *desc, fr_texture **texture, fr_error *error) {
    FR_REQUIRE(error, texture);
    *texture = NULL;
    FR_REQUIRE(error, context);
    FR_REQUIRE(error, desc);
    FR_TRY(check_shape(desc, error));
    const fr_format format = desc->image->format;
    const bool one_level = format == FR_FORMAT_D24S8 || (format == FR_FORMAT_R32U && !desc->levels_given);
    const uint32_t usual_levels = one_level ? 1 : full_level_count(desc->image);
    fr_texture made = {
        .context = context,
        .kernels = fr_raster_kernels_for(context),
        .format = format,
        .as_target = desc->as_target,
        .level_count = desc->level_count ? desc->level_count : usual_levels,
        .face_count = desc->cube ? FR_CUBE_FACES : 1,
    };
    made.shape = (uint64_t)desc->image->width << 48 | (uint64_t)desc->image->height << 32 | made.level_count << 8 |
                 made.face_count << 1 | (format == FR_FORMAT_R32U);
    const size_t word_count = lay_out_levels(&made, desc->image) * fr_pixel_bytes(format) / 4;
    if (word_count > INT32_MAX) {
        return FR_FAIL(error, FR_ERROR_LIMIT, "image makes a texture of %zu MiB, and the limit is 8192",
                       word_count >> 18);
    }
    FR_TRY(fr_blame("image", check_images(&made, desc, error), error));
    made.kind = choose_kind(&made, !desc->as_target);
    made.words = (desc->as_target ? fr_alloc_zeroed : fr_alloc_to_fill)(context, word_count, sizeof *made.words);
    *texture = made.words ? fr_alloc_copy(context, &made, 1, sizeof made) : NULL;
    if (!*texture) {
        fr_free(context, made.words);
        return FR_OUT_OF_MEMORY_IN(context, error);
    }
    // Most images are opaque, and the others mostly show it at once, so that is tested as they are copied.
    if (!desc->as_target && !fill_levels(*texture, 0, desc->image, desc->levels_given)) {
        (*texture)->kind = choose_kind(&made, false);
        (void)fill_levels(*texture, 0, desc->image, desc->levels_given);
    }
    return FR_OK;
}

void fr_texture_destroy(fr_texture *texture) {
    if (texture) {
        fr_free_filled(texture->context, texture->words);
        fr_free(texture->context, texture);
    }
}

fr_image fr_texture_target(fr_texture *texture, uint32_t face) {
    if (!texture || !texture->as_target || face >= texture->face_count) {
        return (fr_image){0};
    }
    const uint32_t width = (uint32_t)texture->widths[0];
    return (fr_image){fr_texel_at(texture, (fr_texel_address){.face = face}), width, (uint32_t)texture->heights[0],
                      texture->format, (size_t)texture->pitch * fr_pixel_bytes(texture->format)};
}

void fr_texture_update(fr_texture *texture) {
    if (texture && texture->as_target) {
        fr_fill_gutters(texture, 0);
        (void)fill_levels(texture, 1, NULL, false);
    }
}

// ---- Sampling -------------------------------------------------------------------------------------------------------

static void look_up(fr_lookup *lookup) {
    static const fr_sampler trilinear = {0};
    lookup->sampler = lookup->sampler ? lookup->sampler : &trilinear;
    lookup->count = FR_MIN(lookup->count, FR_BATCH);
    if (lookup->textures[0]->format == FR_FORMAT_R32U) {
        for (uint32_t i = 0; i < lookup->texture_count; i++) {
            memset(lookup->results[i], 0, (lookup->reference ? 1 : 4) * sizeof(fr_lanes));
        }
    } else if (lookup->count) {
        lookup->textures[0]->kernels->sample(lookup);
    }
}

// NOLINTBEGIN(readability-non-const-parameter): the results are written through the lookup
void fr_texture_sample(const fr_texture *texture, const fr_sampler *sampler, uint32_t count, const float *place,
                       const float *ddx, const float *ddy, float *rgba) {
    look_up(&(fr_lookup){&texture, &rgba, 1, sampler, count, place, .ddx = ddx, .ddy = ddy});
}

void fr_texture_sample_each(const fr_texture *const *textures, uint32_t texture_count, const fr_sampler *sampler,
                            uint32_t count, const float *place, const float *ddx, const float *ddy,
                            float *const *rgba) {
    const bool shared = !sampler || sampler->anisotropy <= 1;
    for (uint32_t first = 0, end = 1; first < texture_count; first = end++) {
        while (shared && end < texture_count && textures[end]->shape == textures[first]->shape) {
            end++;
        }
        look_up(
            &(fr_lookup){textures + first, rgba + first, end - first, sampler, count, place, .ddx = ddx, .ddy = ddy});
    }
}

void fr_texture_sample_level(const fr_texture *texture, const fr_sampler *sampler, uint32_t count, const float *place,
                             const float *level, float *rgba) {
    look_up(&(fr_lookup){&texture, &rgba, 1, sampler, count, place, .level = level});
}

void fr_texture_compare(const fr_texture *texture, const fr_sampler *sampler, uint32_t count, const float *place,
                        const float *reference, float *share) {
    fr_sampler unbiased = sampler ? *sampler : (fr_sampler){0};
    unbiased.level_bias = 0; // so that the largest level is read
    look_up(&(fr_lookup){&texture, &share, 1, &unbiased, count, place, .reference = reference});
}

void fr_texture_fetch(const fr_texture *texture, uint32_t count, const int32_t *x, const int32_t *y,
                      const int32_t *level, float *rgba) {
    texture->kernels->fetch(&(fr_fetch){texture, FR_MIN(count, FR_BATCH), x, y, level, .rgba = rgba});
}

void fr_texture_fetch_integer(const fr_texture *texture, uint32_t count, const int32_t *x, const int32_t *y,
                              const int32_t *level, uint32_t *integers) {
    texture->kernels->fetch(&(fr_fetch){texture, FR_MIN(count, FR_BATCH), x, y, level, .integers = integers});
}
// NOLINTEND(readability-non-const-parameter)

#include "vulkan/twins.h"

#include "base/half.h"
#include "base/image.h"
#include "support/shape.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>

#define PATCH 8
#define IDS_TOLD_APART 1024

static fr_image patterned(uint32_t width, uint32_t height, fr_format format) {
    const size_t row_bytes = (width + 3) * fr_pixel_bytes(format);
    return (fr_image){memset(must_allocate(NULL, height, row_bytes), 0x5a, height * row_bytes), width, height, format,
                      row_bytes};
}

shot shot_create(uint32_t width, uint32_t height, fr_format color) {
    return (shot){patterned(width, height, color), patterned(width, height, FR_FORMAT_R32F),
                  patterned(width, height, FR_FORMAT_R32U), patterned(width, height, FR_FORMAT_R32U),
                  patterned(width, height, FR_FORMAT_RGBA32F)};
}

void shot_free(shot *taken) {
    free(taken->color.pixels);
    free(taken->depth.pixels);
    free(taken->ids.pixels);
    free(taken->face_ids.pixels);
    free(taken->normals.pixels);
}

fr_render_desc shot_aim(shot *taken, fr_render_desc desc) {
    desc.color = &taken->color;
    desc.depth = &taken->depth;
    desc.ids = &taken->ids;
    desc.face_ids = &taken->face_ids;
    desc.normals = &taken->normals;
    desc.stats = &taken->stats;
    return desc;
}

static bool is_same(const fr_image *a, const fr_image *b) {
    return memcmp(a->pixels, b->pixels, a->height * a->row_bytes) == 0;
}

bool shots_are_same(const shot *a, const shot *b) {
    return is_same(&a->color, &b->color) && is_same(&a->depth, &b->depth) && is_same(&a->ids, &b->ids) &&
           is_same(&a->face_ids, &b->face_ids) && is_same(&a->normals, &b->normals) && a->stats.hit == b->stats.hit;
}

static double value_at(const fr_image *image, uint32_t y, uint32_t i) {
    const void *row = fr_image_row(image, y);
    return fr_format_has_bytes(image->format)   ? ((const uint8_t *)row)[i] / 255.0
           : image->format == FR_FORMAT_RGBA16F ? fr_half_value(((const uint16_t *)row)[i])
           : image->format == FR_FORMAT_R32U    ? (double)((const uint32_t *)row)[i]
                                                : ((const float *)row)[i];
}

// A colour that is all but transparent could be anything.
static double weighted(const fr_image *image, uint32_t y, uint32_t i) {
    return value_at(image, y, i) * (i % 4 == 3 ? 1 : value_at(image, y, i | 3));
}

typedef struct errors {
    double pixels, of_channel[4];
} errors;

// A few pixels that are all edges count as part of a larger region that is right.
static double worst_mean(const errors *regions, size_t count) {
    double worst = 0;
    for (size_t i = 0; i < 4 * count; i++) {
        const double mean = fabs(regions[i / 4].of_channel[i % 4]) / fmax(regions[i / 4].pixels, PATCH * PATCH);
        worst = mean > worst || isnan(mean) ? mean : worst;
    }
    return worst;
}

static likeness measure(const shot *a, const shot *b) {
    const double pixels = (double)a->color.width * a->color.height;
    const size_t columns = (a->color.width + PATCH - 1) / PATCH;
    const size_t patch_count = columns * ((a->color.height + PATCH - 1) / PATCH);
    errors *patches = memset(must_allocate(NULL, patch_count, sizeof(errors)), 0, patch_count * sizeof(errors));
    errors surfaces[IDS_TOLD_APART] = {0};
    double squared_error = 0;
    likeness sums = {0};
    for (uint32_t y = 0; y < a->color.height; y++) {
        for (uint32_t x = 0; x < a->color.width; x++) {
            const double id = value_at(&a->ids, y, x);
            const double depth = value_at(&a->depth, y, x);
            const bool same_depth = fabs(value_at(&b->depth, y, x) - depth) <= 1e-4 * fabs(depth);
            errors *surface = &surfaces[(uint32_t)id % IDS_TOLD_APART];
            errors *patch = &patches[y / PATCH * columns + x / PATCH];
            double chord_squared = 0;
            for (uint32_t i = 4 * x; i < 4 * x + 4; i++) {
                const double miss = same_depth ? 255 * (weighted(&b->color, y, i) - weighted(&a->color, y, i)) : 0;
                squared_error += id != 0 ? miss * miss : 0;
                surface->of_channel[i % 4] += fabs(miss);
                patch->of_channel[i % 4] += miss;
                chord_squared += pow(value_at(&a->normals, y, i) - value_at(&b->normals, y, i), 2);
            }
            surface->pixels++;
            patch->pixels++;
            sums.depth += same_depth;
            sums.ids += id == value_at(&b->ids, y, x);
            sums.face_ids += value_at(&a->face_ids, y, x) == value_at(&b->face_ids, y, x);
            sums.normals += sqrt(chord_squared) <= M_PI / 180;
            sums.covered += id != 0;
        }
    }
    const likeness found = {
        // Over three channels, so that an alpha of 1 does not flatter the figure.
        .decibels = -10 * log10(squared_error / (3 * 255 * 255 * fmax(sums.covered, 1)) + 1e-10),
        .mean_error = worst_mean(surfaces, IDS_TOLD_APART),
        .patch_bias = worst_mean(patches, patch_count),
        .depth = sums.depth / pixels,
        .ids = sums.ids / pixels,
        .face_ids = sums.face_ids / pixels,
        .normals = sums.normals / pixels,
        .covered = sums.covered / pixels,
    };
    free(patches);
    return found;
}

twins twins_create(fr_context *context) {
    twins pair;
    assert_ok(fr_renderer_create(context, NULL, &pair.cpu, &error));
    assert_ok(fr_renderer_create(context, &(fr_renderer_desc){.device = "vulkan"}, &pair.gpu, &error));
    return pair;
}

void twins_destroy(twins pair) {
    fr_renderer_destroy(pair.cpu);
    fr_renderer_destroy(pair.gpu);
}

likeness twins_compare(twins pair, const fr_scene *scene, fr_render_desc desc, uint32_t width, uint32_t height,
                       fr_format color) {
    shot shots[2];
    for (int i = 0; i < 2; i++) {
        shots[i] = shot_create(width, height, color);
        const fr_render_desc aimed = shot_aim(&shots[i], desc);
        assert_ok(fr_render(i ? pair.gpu : pair.cpu, scene, &aimed, &error));
    }
    assert_int_equal(shots[1].stats.hit, shots[0].stats.hit);
    likeness found = measure(&shots[0], &shots[1]);
    if (desc.wireframe) {
        found.face_ids = 1; // two faces share an edge, and rounding chooses between them
    }
    shot_free(&shots[0]);
    shot_free(&shots[1]);
    return found;
}

bool is_alike(likeness found, const char *name) {
    const bool alike = found.decibels >= LEAST_DECIBELS && found.mean_error <= MOST_MEAN_ERROR &&
                       found.patch_bias <= MOST_PATCH_BIAS && found.depth >= LEAST_AGREEMENT &&
                       found.ids >= LEAST_AGREEMENT && found.face_ids >= LEAST_AGREEMENT &&
                       found.normals >= LEAST_AGREEMENT;
    printf("%5.1f dB  error %5.2f  bias %5.2f  depth %7.3f%%  ids %7.3f%%  faces %7.3f%%  normals %7.3f%%  %s%s\n",
           found.decibels, found.mean_error, found.patch_bias, 100 * found.depth, 100 * found.ids, 100 * found.face_ids,
           100 * found.normals, name, alike ? "" : "  DIFFERS");
    return alike;
}

static void say_if_preferred(void *user, const fr_device_info *info) {
    (void)user;
    if (info->preferred) {
        printf("on %s, %s\n", info->device, info->name);
    }
}

int status_without_device(void) {
    fr_context *context = NULL;
    fr_error error;
    const bool found = fr_context_create(NULL, &context, &error) == FR_OK &&
                       fr_context_list_devices(context, say_if_preferred, NULL, &error) == FR_OK;
    fr_context_destroy(context);
    if (found) {
        return 0;
    }
    printf("%s\n", error.message);
    const char *ci = getenv("CI");
    return ci && strcmp(ci, "true") == 0 ? 1 : 77;
}

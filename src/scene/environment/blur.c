// The GGX blur, by multilevel summation (Skeel, Tezcan and Hardy, "Multiple grid methods for classical molecular
// dynamics", 2002). The lobe has a narrow peak and a tail that reaches the horizon. It is cut into layers, each twice
// as wide and as smooth as the last, and each is summed on a grid that just resolves it. Nothing is sampled at random,
// and no layer is negative, so a sun leaves neither noise nor rings.
#include "scene/environment/panorama.h"

#include "base/error.h"
#include "base/parallel.h"
#include "math/scalar.h"

#include <string.h>

#define LAYER_RADIUS 14     // in texels of its grid
#define TEXELS_PER_PEAK 4.8 // at least, across twice GGX's alpha, which is the peak's radius
#define BLOCK 8             // texels summed at once; it divides every grid's width

// ---- The lobe -------------------------------------------------------------------------------------------------------

// D(h) cos(l), over its value at the peak, for light whose angle from the normal has this cosine.
static double lobe(double alpha, double cosine) {
    const double spread = 1 + (1 - cosine) * (1 / (alpha * alpha) - 1) / 2;
    return cosine / (spread * spread);
}

// The lobe with its peak cut off along the tangent at the cosine `cut`. The lobe is convex, so this lies below it.
static double blunted(double alpha, double cut, double cosine) {
    if (cosine <= cut) {
        return lobe(alpha, cosine);
    }
    const double narrowness = (1 / (alpha * alpha) - 1) / 2;
    const double spread = 1 + (1 - cut) * narrowness;
    return lobe(alpha, cut) + (cosine - cut) * (spread + 2 * cut * narrowness) / (spread * spread * spread);
}

// ---- One layer ------------------------------------------------------------------------------------------------------

typedef struct layer {
    const fr_image *from, *to;
    double alpha;
    double inner_cut, outer_cut;   // it is what lies between these; an outer cut of 0 leaves nothing below
    double cosines[FR_BLUR_WIDTH]; // of each step round the grid
} layer;

static double layer_weight(const layer *self, double cosine) {
    const double below = self->outer_cut > 0 ? blunted(self->alpha, self->outer_cut, cosine) : 0;
    return blunted(self->alpha, self->inner_cut, cosine) - below;
}

// What row `from_y` gives to a texel of row `y`, by how far round it lies either way. Returns how many weights count.
static uint32_t weigh_row(const layer *self, size_t y, size_t from_y, float *weights) {
    const size_t half_turn = self->from->width / 2;
    const double between = self->cosines[y > from_y ? y - from_y : from_y - y];
    const double over_pole = self->cosines[y + from_y + 1];
    uint32_t count = 0;
    for (; count <= half_turn; count++) {
        const double cosine = (between + over_pole + (between - over_pole) * self->cosines[count]) / 2;
        if (cosine <= self->outer_cut) {
            break;
        }
        const bool met_twice = count == 0 || count == half_turn;
        weights[count] = (float)(layer_weight(self, cosine) / (met_twice ? 2 : 1));
    }
    return count;
}

static void add_blurred_row(const fr_weighted *row, size_t width, const float *weights, size_t count, fr_weighted *to) {
    fr_weighted wrapped[2 * FR_BLUR_WIDTH + 2];
    memcpy(wrapped, row + width - count, count * sizeof *row);
    memcpy(wrapped + count, row, width * sizeof *row);
    memcpy(wrapped + count + width, row, count * sizeof *row);
    for (size_t x = 0; x < width; x += BLOCK) {
        fr_weighted sums[BLOCK] = {0};
        for (size_t step = 0; step < count; step++) {
#pragma GCC unroll 8
            for (size_t i = 0; i < BLOCK; i++) {
                sums[i] += (wrapped[count + x + i - step] + wrapped[count + x + i + step]) * weights[step];
            }
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < BLOCK; i++) {
            to[x + i] += sums[i];
        }
    }
}

static void add_layer_to_row(void *user, size_t y, uint32_t worker) {
    (void)worker;
    const layer *self = user;
    for (size_t from_y = 0; from_y < self->from->height; from_y++) {
        float weights[FR_BLUR_WIDTH / 2 + 1];
        const uint32_t count = weigh_row(self, y, from_y, weights);
        if (count > 0) {
            add_blurred_row(fr_image_row(self->from, from_y), self->from->width, weights, count,
                            fr_image_row(self->to, y));
        }
    }
}

// ---- All of them ----------------------------------------------------------------------------------------------------

static double texel_angle(int grid) {
    return 2 * FR_PI / (FR_BLUR_WIDTH >> grid);
}

static double cut_outside(int grid) {
    return grid == FR_BLUR_GRIDS - 1 ? 0 : fr_cos(LAYER_RADIUS * texel_angle(grid));
}

static void add_layer(fr_context *context, layer *self) {
    for (uint32_t i = 0; i < self->from->width; i++) {
        self->cosines[i] = fr_cos(2 * FR_PI * i / self->from->width);
    }
    fr_parallel_for(context, self->from->height, add_layer_to_row, self);
}

static fr_status enlarge(fr_context *context, fr_image *image, fr_error *error) {
    fr_image smaller = *image;
    const fr_status status = fr_panorama_resize(context, &smaller, 2 * smaller.width, image, error);
    fr_image_destroy(context, &smaller);
    return status;
}

fr_status fr_panorama_blur(fr_context *context, const fr_image grids[FR_BLUR_GRIDS], double roughness, uint32_t width,
                           fr_image *to, fr_error *error) {
    const double alpha = roughness * roughness;
    int grid = FR_BLUR_GRIDS - 1;
    FR_TRY(fr_image_create(context, grids[grid].width, grids[grid].height, FR_FORMAT_RGBA32F, to, error));
    memset(to->pixels, 0, to->height * to->row_bytes);
    for (;; grid--) {
        const bool has_peak = grid == 0 || TEXELS_PER_PEAK * texel_angle(grid) <= 2 * alpha;
        add_layer(context, &(layer){&grids[grid], to, alpha, has_peak ? 1 : cut_outside(grid - 1), cut_outside(grid)});
        if (has_peak) {
            break;
        }
        FR_TRY(enlarge(context, to, error));
    }
    // Doubling rounds the corners that one long interpolation would leave.
    while (to->width < width && to->width < FR_BLUR_WIDTH) {
        FR_TRY(enlarge(context, to, error));
    }
    return FR_OK;
}

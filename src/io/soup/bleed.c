// By pull and push (Gortler et al., "The Lumigraph", 1996): average what is shown into a level of half the size, fill
// that level's holes the same way, and fill this level's from it.
//
// Unlike premultiplying, this needs no second image and no work in the shaders, and serves a mask in its own file.
#include "io/soup/bleed.h"

#include "base/image.h"
#include "base/memory.h"
#include "base/parallel.h"

#include <string.h>

typedef struct level {
    const fr_image *image;
    uint8_t *shown;  // 1 or 0 for each texel
    fr_image coarse; // whose alpha is 1 where any of a texel's four are shown, and else 0
    fr_cutout cutout;
} level;

typedef struct span {
    size_t first, end;
} span;

// The texels of a side of `to` that one of a side of `from` overlaps.
static span overlapped(size_t index, size_t from, size_t to) {
    return from == to ? (span){index, index + 1} : (span){index * to / from, fr_divide_up((index + 1) * to, from)};
}

static void find_shown(void *user, size_t y, uint32_t worker) {
    (void)worker;
    const level *self = user;
    const fr_cutout cutout = self->cutout;
    const size_t width = self->image->width;
    const size_t mask_width = cutout.mask->width;
    uint8_t *shown = self->shown + y * width;
    const span rows = overlapped(y, self->image->height, cutout.mask->height);
    for (size_t row = rows.first; row < rows.end; row++) {
        const uint8_t *values = (const uint8_t *)fr_image_row(cutout.mask, row) + cutout.channel;
        for (size_t x = 0; x < width; x++) {
            const span columns = overlapped(x, width, mask_width);
            for (size_t column = columns.first; column < columns.end; column++) {
                shown[x] |= values[4 * column] >= cutout.least_shown;
            }
        }
    }
}

// Red, green, blue and a count, in 16 bits each, so that one addition sums them all.
static uint64_t widen(const uint8_t *texel, uint64_t weight) {
    return weight * (texel[0] | (uint64_t)texel[1] << 16 | (uint64_t)texel[2] << 32 | 1ULL << 48);
}

static void store_mean(uint64_t sum, uint8_t *texel) {
    const uint32_t count = (uint32_t)(sum >> 48);
    const uint32_t reciprocal = (65536 + count / 2) / count; // exact enough for a count up to 16
    for (int i = 0; i < 3; i++) {
        texel[i] = (uint8_t)(((sum >> 16 * i & 0xffff) * reciprocal + 32768) >> 16);
    }
}

static void pull_row(void *user, size_t y, uint32_t worker) {
    (void)worker;
    const level *self = user;
    const size_t width = self->image->width;
    const size_t below = FR_MIN(2 * y + 1, self->image->height - 1);
    const uint8_t *texels[2] = {fr_image_row(self->image, 2 * y), fr_image_row(self->image, below)};
    const uint8_t *shown[2] = {self->shown + 2 * y * width, self->shown + below * width};
    uint8_t *coarse = fr_image_row(&self->coarse, y);
    for (size_t x = 0; x < width; x += 2, coarse += 4) {
        const size_t right = FR_MIN(x + 1, width - 1);
        uint64_t sum = 0;
        for (int row = 0; row < 2; row++) {
            sum += widen(texels[row] + 4 * x, shown[row][x]) + widen(texels[row] + 4 * right, shown[row][right]);
        }
        if (sum) {
            store_mean(sum, coarse);
            coarse[3] = 1;
        }
    }
}

// The coarse texel that is second nearest to a fine one. Textures repeat.
static size_t next_nearest(size_t fine, size_t coarse_size) {
    const size_t nearest = fine / 2;
    return fine % 2 ? (nearest + 1 < coarse_size ? nearest + 1 : 0) : (nearest ? nearest : coarse_size) - 1;
}

// Bilinear, among the coarse texels that hold shown colours, if any of the four does.
static void push_row(void *user, size_t y, uint32_t worker) {
    (void)worker;
    const level *self = user;
    const size_t width = self->image->width;
    const size_t coarse_width = self->coarse.width;
    const uint8_t *near = fr_image_row(&self->coarse, y / 2);
    const uint8_t *far = fr_image_row(&self->coarse, next_nearest(y, self->coarse.height));
    const uint8_t *shown = self->shown + y * width;
    uint8_t *texels = fr_image_row(self->image, y);
    for (size_t x = 0; x < width; x++) {
        if (shown[x]) {
            continue;
        }
        const size_t own = 4 * (x / 2);
        const size_t other = 4 * next_nearest(x, coarse_width);
        if (near[own + 3] | near[other + 3] | far[own + 3] | far[other + 3]) {
            store_mean(9 * widen(near + own, near[own + 3]) + 3 * widen(near + other, near[other + 3]) +
                           3 * widen(far + own, far[own + 3]) + widen(far + other, far[other + 3]),
                       texels + 4 * x);
        } else {
            memcpy(texels + 4 * x, near + own, 3);
        }
    }
}

bool fr_bleed_colors(fr_context *context, const fr_image *image, fr_cutout cutout) {
    const size_t count = (size_t)image->width * image->height;
    level self = {image, fr_alloc_zeroed(context, count, 1), *image, cutout};
    if (!self.shown) {
        return false;
    }
    fr_parallel_for(context, image->height, find_shown, &self);
    bool has_memory = true;
    if (memchr(self.shown, 0, count) && memchr(self.shown, 1, count)) {
        self.coarse.width = (image->width + 1) / 2;
        self.coarse.height = (image->height + 1) / 2;
        self.coarse.row_bytes = 4 * (size_t)self.coarse.width;
        self.coarse.pixels = fr_alloc_zeroed(context, self.coarse.height, self.coarse.row_bytes);
        has_memory = self.coarse.pixels != NULL;
        if (has_memory) {
            fr_parallel_for(context, self.coarse.height, pull_row, &self);
            has_memory = fr_bleed_colors(context, &self.coarse, (fr_cutout){&self.coarse, 3, 1});
        }
        if (has_memory) {
            fr_parallel_for(context, image->height, push_row, &self);
        }
        fr_free(context, self.coarse.pixels);
    }
    fr_free(context, self.shown);
    return has_memory;
}

#include "io/soup/height_map.h"

#include "base/error.h"
#include "base/image.h"
#include "base/memory.h"
#include "base/parallel.h"

#include <math.h>

// No format says how far white stands above black. A share of the image's longer side gives the same relief at any
// resolution, and a tiny image still gets enough to be seen.
#define DEPTH_SHARE 0.01F
#define LEAST_DEPTH_TEXELS 2

#define WHITE (3 * 255)
#define SOBEL_GAIN 8 // what the filter makes of a slope of 1

typedef struct conversion {
    const fr_image *heights, *normals;
    bool clamps;
    float slope_scale;
} conversion;

static size_t before(size_t i, size_t count, bool clamps) {
    return i > 0 ? i - 1 : clamps ? i : count - 1;
}

static size_t after(size_t i, size_t count, bool clamps) {
    return i + 1 < count ? i + 1 : clamps ? i : 0;
}

// The halves of Sobel's filter that run down a column. Its smoothing hides the steps between a byte's levels.
typedef struct column {
    int sum, fall;
} column;

static column column_at(const uint8_t *const rows[3], size_t x) {
    int heights[3];
    for (size_t i = 0; i < 3; i++) {
        heights[i] = rows[i][4 * x] + rows[i][4 * x + 1] + rows[i][4 * x + 2];
    }
    return (column){heights[0] + 2 * heights[1] + heights[2], heights[2] - heights[0]};
}

// A normal leans away from rising ground, and a normal map's green points up the image.
static void convert_row(void *user, size_t y, uint32_t worker) {
    (void)worker;
    const conversion job = *(const conversion *)user;
    const size_t width = job.heights->width;
    const size_t height = job.heights->height;
    const uint8_t *const rows[3] = {fr_image_row(job.heights, before(y, height, job.clamps)),
                                    fr_image_row(job.heights, y),
                                    fr_image_row(job.heights, after(y, height, job.clamps))};
    uint8_t *texel = fr_image_row(job.normals, y);
    column left = column_at(rows, before(0, width, job.clamps));
    column middle = column_at(rows, 0);
    for (size_t x = 0; x < width; x++, texel += 4) {
        const column right = column_at(rows, after(x, width, job.clamps));
        const float across = job.slope_scale * (float)(left.sum - right.sum);
        const float upward = job.slope_scale * (float)(left.fall + 2 * middle.fall + right.fall);
        const float to_byte = 127.5F / sqrtf(across * across + upward * upward + 1);
        texel[0] = (uint8_t)(128 + to_byte * across);
        texel[1] = (uint8_t)(128 + to_byte * upward);
        texel[2] = (uint8_t)(128 + to_byte);
        texel[3] = UINT8_MAX;
        left = middle;
        middle = right;
    }
}

fr_status fr_normals_from_heights(fr_context *context, const fr_image *heights, bool clamps, fr_image *normals,
                                  fr_error *error) {
    FR_TRY(fr_image_create(context, heights->width, heights->height, heights->format, normals, error));
    const float depth = fmaxf(DEPTH_SHARE * (float)FR_MAX(heights->width, heights->height), LEAST_DEPTH_TEXELS);
    conversion job = {heights, normals, clamps, depth / (WHITE * SOBEL_GAIN)};
    fr_parallel_for(context, heights->height, convert_row, &job);
    return FR_OK;
}

// The steps from a panorama to an environment's cubes.
//
// All the work is done on equirectangular images of FR_FORMAT_RGBA32F, where a blur is the same all along a row. Their
// texels are homogeneous: light times a weight, then the weight. Dividing last keeps a constant panorama constant.
// Before a blur the weight is the texel's solid angle, so that texels hold power, which a smaller copy keeps exactly.
#ifndef FRUSTA_SCENE_ENVIRONMENT_PANORAMA_H
#define FRUSTA_SCENE_ENVIRONMENT_PANORAMA_H

#include "base/image.h"

typedef float fr_weighted __attribute__((vector_size(16)));

// Beyond a pole lie the same rows, half a turn round.
typedef struct fr_panorama_row {
    uint32_t y, turn; // `turn` is in texels
} fr_panorama_row;

// `y` is at most the height past either pole.
static inline fr_panorama_row fr_panorama_row_at(const fr_image *panorama, int32_t y) {
    const int32_t height = (int32_t)panorama->height;
    const int32_t folded = y < 0 ? -1 - y : y >= height ? 2 * height - 1 - y : y;
    return (fr_panorama_row){folded, folded == y ? 0 : panorama->width / 2};
}

// Each of these two makes `to`, `width` wide and half as high, which the caller destroys even on failure.

// From a caller's image, of any size and colour format.
fr_status fr_panorama_import(fr_context *context, const fr_image *from, uint32_t width, fr_image *to, fr_error *error);
fr_status fr_panorama_resize(fr_context *context, const fr_image *from, uint32_t width, fr_image *to, fr_error *error);

#define FR_BLUR_GRIDS 4
#define FR_BLUR_WIDTH 384 // of the first grid; each is half as wide as the one before

// The light of `grids` as GGX reflects it head on, at least `width` wide if the first grid is. The caller destroys `to`
// even on failure.
fr_status fr_panorama_blur(fr_context *context, const fr_image grids[FR_BLUR_GRIDS], double roughness, uint32_t width,
                           fr_image *to, fr_error *error);

// Makes six faces of FR_FORMAT_RGBA16F, which the caller destroys even on failure. `size` is even.
fr_status fr_panorama_to_cube(fr_context *context, const fr_image *from, uint32_t size, fr_image faces[6],
                              fr_error *error);

#endif

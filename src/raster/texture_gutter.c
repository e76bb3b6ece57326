// The gutter around each face: the opposite edge of a flat texture, or the neighbouring faces of a cube.
#include "raster/kernels.h"
#include "raster/texture.h"

#include <stdlib.h>
#include <string.h>

static void copy_texels(const fr_texture *texture, fr_texel_address to, fr_texel_address from, int32_t count) {
    memcpy(fr_texel_at(texture, to), fr_texel_at(texture, from),
           (size_t)count * (size_t)fr_texel_words(texture->kind) * sizeof *texture->words);
}

static void wrap_around(const fr_texture *texture, uint32_t level) {
    const int32_t width = (int32_t)texture->widths[level];
    const int32_t height = (int32_t)texture->heights[level];
    for (int32_t y = 0; y < height; y++) {
        copy_texels(texture, (fr_texel_address){level, 0, -1, y}, (fr_texel_address){level, 0, width - 1, y}, 1);
        copy_texels(texture, (fr_texel_address){level, 0, width, y}, (fr_texel_address){level, 0, 0, y}, 1);
    }
    copy_texels(texture, (fr_texel_address){level, 0, -1, -1}, (fr_texel_address){level, 0, -1, height - 1}, width + 2);
    copy_texels(texture, (fr_texel_address){level, 0, -1, height}, (fr_texel_address){level, 0, -1, 0}, width + 2);
}

// The directions of each face's x, its y, and its outside.
static const int32_t face_axes[FR_CUBE_FACES][3][3] = {
    {{0, 0, -1}, {0, -1, 0}, {1, 0, 0}}, {{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}}, {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
    {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}},  {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
};

// Folds a texel of the gutter over the cube's edge. Lengths are in half texels from the cube's middle.
static fr_texel_address across_edge(fr_texel_address at, int32_t size) {
    const int32_t local[3] = {FR_MAX(-size, FR_MIN(2 * at.x + 1 - size, size)),
                              FR_MAX(-size, FR_MIN(2 * at.y + 1 - size, size)), size - 1};
    int32_t point[3] = {0};
    uint32_t face = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        for (int i = 0; i < 3; i++) {
            point[axis] += local[i] * face_axes[at.face][i][axis];
        }
        face = abs(point[axis]) == size ? 2 * axis + (point[axis] < 0) : face;
    }
    int32_t along[2] = {size - 1, size - 1};
    for (int axis = 0; axis < 3; axis++) {
        along[0] += point[axis] * face_axes[face][0][axis];
        along[1] += point[axis] * face_axes[face][1][axis];
    }
    return (fr_texel_address){at.level, face, along[0] / 2, along[1] / 2};
}

static void fill_face_gutter(const fr_texture *texture, uint32_t level, uint32_t face) {
    const int32_t size = (int32_t)texture->widths[level];
    for (int32_t i = 0; i < size; i++) {
        const fr_texel_address gutter[] = {
            {level, face, -1, i}, {level, face, size, i}, {level, face, i, -1}, {level, face, i, size}};
        for (size_t side = 0; side < FR_COUNT_OF(gutter); side++) {
            copy_texels(texture, gutter[side], across_edge(gutter[side], size), 1);
        }
    }
    // Only three texels meet at a cube's corner, so their mean stands in for the fourth.
    for (int corner = 0; corner < 4; corner++) {
        const int32_t outer[2] = {corner & 1 ? size : -1, corner & 2 ? size : -1};
        const int32_t inner[2] = {corner & 1 ? size - 1 : 0, corner & 2 ? size - 1 : 0};
        const fr_texel_address three[3] = {
            {level, face, inner[0], inner[1]}, {level, face, outer[0], inner[1]}, {level, face, inner[0], outer[1]}};
        texture->kernels->mix_corner(texture, (fr_texel_address){level, face, outer[0], outer[1]}, three);
    }
}

void fr_fill_gutters(const fr_texture *texture, uint32_t level) {
    if (texture->format == FR_FORMAT_R32U) { // only a filter reads the gutter
        return;
    }
    if (texture->face_count == 1) {
        wrap_around(texture, level);
        return;
    }
    for (uint32_t face = 0; face < FR_CUBE_FACES; face++) {
        fill_face_gutter(texture, level, face);
    }
}

// Each mipmap texel is the mean, in linear light, of the area that it covers in the level before.
#include "raster/kernels/color.h"
#include "raster/kernels/stages.h"
#include "raster/texture.h"

// Along one axis, texel i covers texels 2i onward of the larger level: two if that has an even size, parts of three if
// it has an odd one, or the only one.
FR_INLINE int footprint(vint i, float size, float larger_size, vfloat weights[3]) {
    if (larger_size == 2 * size) {
        weights[0] = weights[1] = vf_splat(0.5F);
        return 2;
    }
    weights[0] = (size - vi_to_float(i)) / larger_size;
    weights[1] = vf_splat(size / larger_size);
    weights[2] = (vi_to_float(i) + 1) / larger_size;
    return larger_size == 1 ? 1 : 3;
}

FR_INLINE void shrink_row(const fr_texture *texture, uint32_t level, int32_t row, bool srgb) {
    const int32_t width = (int32_t)texture->widths[level];
    const ptrdiff_t larger_width = (ptrdiff_t)texture->widths[level - 1];
    const int32_t *larger = texture->texels + texture->starts[level - 1] + 2 * larger_width * row;
    int32_t *result = texture->texels + texture->starts[level] + (ptrdiff_t)row * width;
    vfloat row_weights[3];
    const int rows = footprint(vi_splat(row), texture->heights[level], texture->heights[level - 1], row_weights);

    for (int32_t first = 0; first < width; first += FR_LANES) {
        const vint x = vi_min(vi_lane_numbers() + first, vi_splat(width - 1));
        vfloat weights[3];
        const int columns = footprint(x, texture->widths[level], texture->widths[level - 1], weights);
        vfloat color[4] = {0};
        for (int j = 0; j < rows; j++) {
            for (int i = 0; i < columns; i++) {
                fr_add_texels(color, vi_gather(larger + j * larger_width + i, 2 * x), row_weights[j] * weights[i],
                              srgb);
            }
        }
        const vint packed = fr_pack_color(color, srgb);
        if (first + FR_LANES <= width) {
            vi_store(result + first, packed);
        } else {
            memcpy(result + first, &packed, (size_t)(width - first) * sizeof *result);
        }
    }
}

void fr_shrink_row(const fr_texture *texture, uint32_t level, int32_t row) {
    if (texture->srgb) {
        shrink_row(texture, level, row, true);
    } else {
        shrink_row(texture, level, row, false);
    }
}

// From a tile's samples to the pixels of the pass's targets.
#include "base/image.h"
#include "raster/kernels/color.h"
#include "raster/kernels/tile.h"

#define TILE_ROW_BYTES ((size_t)FR_TILE_SIZE * FR_PIXEL_BYTES)

// Where a tile's pixels go. One that hangs over the image's edge goes by way of `overhang`.
typedef struct destination {
    char *corner;
    size_t stride;
    const fr_image *image;
    fr_box pixels; // in the tile
    alignas(64) char overhang[FR_TILE_SIZE * TILE_ROW_BYTES];
} destination;

static char *corner_in_image(const fr_tile *tile, const fr_image *image) {
    return (char *)fr_image_row(image, (size_t)tile->row * FR_TILE_SIZE) + tile->column * TILE_ROW_BYTES;
}

static void open_destination(destination *d, const fr_tile *tile, const fr_image *image) {
    d->image = image;
    d->pixels = fr_box_within_tile(tile->plan->pixels, tile->column, tile->row);
    const bool whole = d->pixels.max[0] == FR_TILE_SIZE - 1 && d->pixels.max[1] == FR_TILE_SIZE - 1;
    d->corner = whole ? corner_in_image(tile, image) : d->overhang;
    d->stride = whole ? fr_image_row_bytes(image) : TILE_ROW_BYTES;
}

static void close_destination(const destination *d, const fr_tile *tile) {
    for (int32_t y = 0; d->corner == d->overhang && y <= d->pixels.max[1]; y++) {
        memcpy(corner_in_image(tile, d->image) + y * fr_image_row_bytes(d->image), d->overhang + y * TILE_ROW_BYTES,
               (size_t)(d->pixels.max[0] + 1) * FR_PIXEL_BYTES);
    }
}

FR_INLINE void store_block(char *corner, size_t stride, size_t block, vint pixels) {
    vi_store_rows(corner + block / FR_BLOCK_COLUMNS * FR_BLOCK_HEIGHT * stride +
                      block % FR_BLOCK_COLUMNS * FR_BLOCK_WIDTH * FR_PIXEL_BYTES,
                  stride, pixels);
}

static void fill(const destination *d, vint pixels) {
    for (size_t y = 0; y < FR_TILE_SIZE; y++) {
        int32_t *row = (int32_t *)(d->corner + y * d->stride);
        for (int x = 0; x < FR_TILE_SIZE; x += FR_LANES) {
            vi_store(row + x, pixels);
        }
    }
}

// ---- Colour ---------------------------------------------------------------------------------------------------------

FR_INLINE vint encode(vfloat color[4], fr_format format, bool unpremultiply) {
    if (format == FR_FORMAT_R32F) {
        return (vint)color[0];
    }
    if (unpremultiply) {
        const vfloat scale = vf_select(vf_less(vf_splat(0), color[3]), 1 / color[3], vf_splat(0));
        FR_UNROLL
        for (int channel = 0; channel < 3; channel++) {
            color[channel] *= scale;
        }
    }
    return format == FR_FORMAT_RGBA8_SRGB ? fr_pack_color(color, true) : fr_pack_color(color, false);
}

FR_INLINE vfloat shaded_or_clear(const fr_tile *tile, const fr_cell *cells, size_t block, int sample, int channel,
                                 const vfloat clear[4]) {
    const vmask owned = vi_less_equal(vi_splat(0), cells[sample].owner);
    return vf_select(owned, tile->colors[sample][block][channel], clear[channel]);
}

// Each sample takes its colour from the first that has the same owner, where that triangle was shaded.
FR_INLINE vfloat mean_of_samples(const fr_tile *tile, const fr_cell *cells, size_t block, int channel,
                                 const vfloat clear[4]) {
    vfloat values[FR_MAX_SAMPLES];
    FR_UNROLL
    for (int sample = 0; sample < FR_MAX_SAMPLES; sample++) {
        values[sample] = shaded_or_clear(tile, cells, block, sample, channel, clear);
        FR_UNROLL
        for (int earlier = 0; earlier < sample; earlier++) {
            const vmask shared = vi_equal(cells[earlier].owner, cells[sample].owner);
            values[sample] = vf_select(shared, values[earlier], values[sample]);
        }
    }
    return ((values[0] + values[1]) + (values[2] + values[3])) * 0.25F;
}

FR_INLINE void store_shaded(const fr_tile *tile, const destination *d, const vfloat clear[4], vint cleared,
                            int samples) {
    char *const corner = d->corner;
    const size_t stride = d->stride;
    const fr_format format = d->image->format;
    const bool unpremultiply = tile->plan->desc->unpremultiply;
    for (size_t block = 0; block < (size_t)FR_BLOCKS; block++) {
        const fr_cell *cells = &tile->cells[block * samples];
        const bool undivided = fr_undivided_pixels(cells, samples) == FR_ALL_LANES;
        if (undivided && !vm_to_bits(vi_less_equal(vi_splat(0), cells[0].owner))) {
            store_block(corner, stride, block, cleared);
            continue;
        }
        vfloat color[4];
        FR_UNROLL
        for (int channel = 0; channel < 4; channel++) {
            color[channel] = undivided ? shaded_or_clear(tile, cells, block, 0, channel, clear)
                                       : mean_of_samples(tile, cells, block, channel, clear);
        }
        store_block(corner, stride, block, encode(color, format, unpremultiply));
    }
}

static void store_color(const fr_tile *tile, const destination *d, bool blank) {
    const fr_pass *pass = tile->plan->desc;
    const fr_vec4 c = pass->clear_color;
    const vfloat clear[4] = {vf_splat(c.x), vf_splat(c.y), vf_splat(c.z), vf_splat(c.w)};
    vfloat color[4] = {clear[0], clear[1], clear[2], clear[3]};
    const vint cleared = encode(color, d->image->format, pass->unpremultiply);
    if (blank) {
        fill(d, cleared);
    } else {
        FR_WITH_SAMPLES(tile, store_shaded, tile, d, clear, cleared);
    }
}

// ---- Depth ----------------------------------------------------------------------------------------------------------

static void store_depth(const fr_tile *tile, const destination *d, bool blank) {
    const float sign = tile->plan->depth_sign;
    if (blank) {
        fill(d, (vint)vf_saturate(vf_splat(sign)));
        return;
    }
    for (size_t block = 0; block < (size_t)FR_BLOCKS; block++) {
        const vfloat key = tile->cells[block * tile->plan->samples].depth;
        store_block(d->corner, d->stride, block, (vint)vf_saturate(key * sign));
    }
}

void fr_store_tile(fr_tile *tile, bool blank) {
    const fr_pass *pass = tile->plan->desc;
    destination d;
    if (pass->color) {
        open_destination(&d, tile, pass->color);
        store_color(tile, &d, blank);
        close_destination(&d, tile);
    }
    if (pass->depth) {
        open_destination(&d, tile, pass->depth);
        store_depth(tile, &d, blank);
        close_destination(&d, tile);
    }
}

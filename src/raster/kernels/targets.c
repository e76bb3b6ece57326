// Between the pixels of the pass's targets and a tile's samples.
#include "raster/kernels/format.h"
#include "raster/kernels/window.h"

#include <math.h>

#define BLOCKS ((size_t)FR_BLOCKS)
#define DEPTH_BITS 0xffffff
#define STENCIL_SHIFT 24

typedef struct color {
    vfloat channels[4];
} color;

FR_INLINE color clear_color(const fr_tile *tile) {
    const fr_vec4 c = tile->maps_at_once ? tile->plan->mapped_clear_color : tile->plan->desc->clear_color;
    return (color){{vf_splat(c.x), vf_splat(c.y), vf_splat(c.z), vf_splat(c.w)}};
}

// ---- Loading --------------------------------------------------------------------------------------------------------

static void load_color(fr_tile *tile) {
    const fr_image *image = tile->plan->desc->color;
    const fr_window window = fr_open_window(tile, image, true);
    for (size_t block = 0; block < BLOCKS; block++) {
        vint words[4] = {0};
        fr_read_block(window, block, words);
        vfloat *loaded = tile->colors[0][block];
        fr_decode_pixels(image->format, words, loaded);
        for (int channel = 0; channel < 3 && tile->plan->desc->unpremultiply; channel++) {
            loaded[channel] *= loaded[3];
        }
    }
    for (int sample = 1; sample < tile->plan->samples; sample++) {
        memcpy(tile->colors[sample], tile->colors[0], sizeof tile->colors[0]);
    }
}

static void load_depth_and_stencil(fr_tile *tile) {
    const fr_pass *pass = tile->plan->desc;
    const size_t samples = (size_t)tile->plan->samples;
    const float sign = tile->plan->key_scale < 0 ? -1 : 1;
    const fr_window window = fr_open_window(tile, pass->depth, true);
    for (size_t block = 0; block < BLOCKS; block++) {
        vint words[4] = {0};
        fr_read_block(window, block, words);
        const vfloat depth =
            pass->depth->format == FR_FORMAT_D24S8 ? vi_to_float(words[0] & DEPTH_BITS) : (vfloat)words[0];
        for (size_t i = block * samples; i < (block + 1) * samples; i++) {
            if (pass->load_depth) {
                tile->cells[i].depth = depth * sign;
            }
            if (pass->load_stencil) {
                tile->stencils[i] = (vint)((vuint)words[0] >> STENCIL_SHIFT);
            }
        }
    }
}

static void start_depth_and_stencil(fr_tile *tile) {
    const fr_pass_plan *plan = tile->plan;
    const size_t count = BLOCKS * (size_t)plan->samples;
    const fr_cell cleared = {vf_splat(plan->clear_key), vi_splat(FR_NO_OWNER)};
    for (size_t i = 0; i < count; i++) {
        tile->cells[i] = cleared;
    }
    for (size_t i = 0; plan->has_stencil && i < count; i++) {
        tile->stencils[i] = vi_splat(plan->desc->clear_stencil);
    }
    if (plan->desc->load_depth || plan->desc->load_stencil) {
        load_depth_and_stencil(tile);
    }
}

void fr_load_targets(fr_tile *tile) {
    start_depth_and_stencil(tile);
    tile->painted = tile->plan->desc->load_color;
    if (tile->painted) {
        load_color(tile);
    }
}

// ---- From owners to samples -----------------------------------------------------------------------------------------

FR_INLINE vmask has_owner(const fr_cell *cell) {
    return vi_less_equal(vi_splat(0), cell->owner);
}

// One channel of each sample of a block. An owned sample takes it from the first with the same owner, where that
// triangle was shaded.
FR_INLINE void sample_values(const fr_tile *tile, size_t block, int channel, vfloat clear,
                             vfloat values[FR_MAX_SAMPLES], int samples) {
    const fr_cell *cells = &tile->cells[block * (size_t)tile->plan->samples];
    FR_UNROLL
    for (int sample = 0; sample < samples; sample++) {
        const vfloat own = tile->colors[sample][block][channel];
        vfloat shaded = own;
        FR_UNROLL
        for (int earlier = 0; earlier < sample; earlier++) {
            shaded = vf_select(vi_equal(cells[earlier].owner, cells[sample].owner), values[earlier], shaded);
        }
        values[sample] = vf_select(has_owner(&cells[sample]), shaded, tile->painted ? own : clear);
    }
}

FR_INLINE void spread_colors(fr_tile *tile, int samples) {
    const color clear = clear_color(tile);
    for (size_t block = 0; block < BLOCKS; block++) {
        for (int channel = 0; channel < 4 && tile->plan->desc->color; channel++) {
            vfloat values[FR_MAX_SAMPLES];
            sample_values(tile, block, channel, clear.channels[channel], values, samples);
            for (int sample = 0; sample < samples; sample++) {
                tile->colors[sample][block][channel] = values[sample];
            }
        }
        for (int sample = 0; sample < samples; sample++) {
            tile->cells[block * samples + sample].owner = vi_splat(FR_NO_OWNER);
        }
    }
    tile->painted = true;
}

void fr_spread_colors(fr_tile *tile) {
    FR_WITH_SAMPLES(tile, spread_colors, tile);
}

// ---- Storing --------------------------------------------------------------------------------------------------------

// Four equal values must give that value, as they do in a block that skips the mean, and blocks differ in size between
// instruction sets. The quarters of tiny values are rounded, and the sum of huge ones overflows.
FR_INLINE vfloat mean_of_four(const vfloat v[4], bool are_saturated) {
    const vfloat sum = (v[0] + v[1]) + (v[2] + v[3]);
    if (are_saturated) {
        return sum * 0.25F;
    }
    const vfloat quarters = (v[0] * 0.25F + v[1] * 0.25F) + (v[2] * 0.25F + v[3] * 0.25F);
    return vf_select(vf_less(vf_abs(sum), vf_splat(INFINITY)), sum * 0.25F, quarters);
}

// Samples are first brought into the range of the format, as they would be if they were stored in it.
FR_INLINE color mean_color(const fr_tile *tile, size_t block, const color *clear, fr_format format, int samples) {
    color mean;
    FR_UNROLL
    for (int channel = 0; channel < 4; channel++) {
        vfloat v[FR_MAX_SAMPLES];
        sample_values(tile, block, channel, clear->channels[channel], v, samples);
        FR_UNROLL
        for (int sample = 0; sample < samples; sample++) {
            v[sample] = fr_format_has_bytes(format) ? vf_saturate(v[sample]) : v[sample];
        }
        mean.channels[channel] = samples == 1 ? v[0] : mean_of_four(v, fr_format_has_bytes(format));
    }
    return mean;
}

FR_INLINE void encode(color c, fr_format format, bool unpremultiply, vint words[4]) {
    if (unpremultiply) {
        const vfloat scale = vf_select(vf_less(vf_splat(0), c.channels[3]), 1 / c.channels[3], vf_splat(0));
        FR_UNROLL
        for (int channel = 0; channel < 3; channel++) {
            c.channels[channel] *= scale;
        }
    }
    fr_encode_pixels(format, c.channels, words);
}

FR_INLINE void store_blocks(const fr_tile *tile, fr_window window, const vint cleared[4], fr_format format,
                            int samples) {
    const color clear = clear_color(tile);
    const bool unpremultiply = tile->plan->desc->unpremultiply;
    window.words = fr_pixel_bytes(format) / 4;
    for (size_t block = 0; block < BLOCKS; block++) {
        const fr_cell *cells = &tile->cells[block * samples];
        const bool undivided = !tile->painted && fr_undivided_pixels(cells, samples) == FR_ALL_LANES;
        const uint32_t owned = vm_to_bits(has_owner(cells));
        vint words[4] = {cleared[0], cleared[1], cleared[2], cleared[3]};
        if (undivided && owned == FR_ALL_LANES && !unpremultiply) {
            fr_encode_pixels(format, tile->colors[0][block], words);
        } else if (!undivided || owned) {
            encode(undivided || samples == 1 ? mean_color(tile, block, &clear, format, 1)
                                             : mean_color(tile, block, &clear, format, samples),
                   format, unpremultiply, words);
        }
        fr_write_block(window, block, words);
    }
}

static void store_color(fr_tile *tile, bool untouched) {
    const fr_pass *pass = tile->plan->desc;
    const fr_format format = pass->color->format;
    color clear = clear_color(tile);
    for (int channel = 0; channel < 4 && fr_format_has_bytes(format); channel++) {
        clear.channels[channel] = vf_saturate(clear.channels[channel]);
    }
    vint cleared[4] = {0};
    encode(clear, format, pass->unpremultiply, cleared);
    const fr_window window = fr_open_window(tile, pass->color, false);
    // The two formats that the renderer uses get code of their own.
    if (untouched) {
        fr_fill_window(window, cleared);
    } else if (format == FR_FORMAT_RGBA8_SRGB) {
        FR_WITH_SAMPLES(tile, store_blocks, tile, window, cleared, FR_FORMAT_RGBA8_SRGB);
    } else if (format == FR_FORMAT_R32F && tile->plan->samples == 1) {
        store_blocks(tile, window, cleared, FR_FORMAT_R32F, 1);
    } else {
        FR_WITH_SAMPLES(tile, store_blocks, tile, window, cleared, format);
    }
    fr_close_window(tile, pass->color, window);
}

FR_INLINE vint encode_depth(const fr_pass_plan *plan, vfloat key, vint stencil, bool with_stencil) {
    const float scale = plan->key_scale;
    const vfloat depth = vf_clamp(key * (scale < 0 ? -1.0F : 1.0F), vf_splat(0), vf_splat(fabsf(scale)));
    return with_stencil ? vf_to_int(depth) | (vint)((vuint)stencil << STENCIL_SHIFT) : (vint)depth;
}

static void store_depth_and_stencil(fr_tile *tile, bool cleared) {
    const fr_pass_plan *plan = tile->plan;
    const fr_image *image = plan->desc->depth;
    const bool with_stencil = image->format == FR_FORMAT_D24S8;
    fr_window window = fr_open_window(tile, image, false);
    window.words = 1;
    if (cleared) {
        const vint word =
            encode_depth(plan, vf_splat(plan->clear_key), vi_splat(plan->desc->clear_stencil), with_stencil);
        fr_fill_window(window, (vint[4]){word});
    }
    for (size_t block = 0; !cleared && block < BLOCKS; block++) {
        const size_t first = block * (size_t)plan->samples;
        const vint stencil = with_stencil ? tile->stencils[first] : vi_splat(0);
        fr_write_block(window, block, (vint[4]){encode_depth(plan, tile->cells[first].depth, stencil, with_stencil)});
    }
    fr_close_window(tile, image, window);
}

void fr_store_targets(fr_tile *tile, bool untouched) {
    const fr_pass *pass = tile->plan->desc;
    if (pass->color && !(untouched && pass->load_color)) {
        store_color(tile, untouched);
    }
    if (pass->depth) {
        const bool loads = pass->load_depth || pass->load_stencil;
        if (untouched && loads) {
            start_depth_and_stencil(tile);
        }
        store_depth_and_stencil(tile, untouched && !loads);
    }
}

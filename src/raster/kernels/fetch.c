// Texel fetch: one texel in each lane, named by whole numbers and not filtered.
#include "batch/records.h"
#include "raster/kernels/stages.h"
#include "raster/kernels/texel.h"

// From 0 to below `end`.
FR_INLINE vmask is_below(vint value, vint end) {
    return vm_and(vi_less_equal(vi_splat(0), value), vi_less_equal(value, end - 1));
}

// Gives each lane its texel's number in the atlas, and returns the lanes that have one. The others get a first texel.
FR_INLINE vmask locate_texels(const fr_fetch *fetch, uint32_t lane, vint *texels) {
    const fr_texture *texture = fetch->texture;
    const vint zero = vi_splat(0);
    const vint asked = fetch->level ? vi_load(fetch->level + lane) : zero;
    const vmask has_level = is_below(asked, vi_splat((int32_t)texture->level_count));
    const vint level = vi_select(has_level, asked, zero);
    const vfloat height = vf_lookup16(texture->heights, level);
    const vint x = vi_load(fetch->x + lane);
    const vint y = vi_load(fetch->y + lane);
    const vmask exists = vm_and(vm_and(has_level, is_below(x, vf_to_int(vf_lookup16(texture->widths, level)))),
                                is_below(y, vf_to_int(height) * (int32_t)texture->face_count));
    vint row = vi_select(exists, y, zero);
    if (texture->face_count > 1) {
        row += 2 * vf_to_int(vf_floor((vi_to_float(row) + 0.5F) / height)); // the gutters of the faces above
    }
    *texels = vi_lookup16(texture->starts, level) + row * texture->pitch + vi_select(exists, x, zero);
    return exists;
}

FR_INLINE void read_color(const fr_texture *texture, vint texels, vfloat color[4], fr_texel_kind kind) {
    vint words[4] = {0};
    if (fr_texel_words(kind) == 1) {
        words[0] = vi_gather(texture->words, texels);
    } else {
        uint32_t numbers[FR_LANES];
        vi_store((int32_t *)numbers, texels);
        vfloat fields[4];
        fr_gather_records(texture->words, fr_texel_words(kind) * sizeof(int32_t), fr_texel_words(kind), numbers,
                          fields);
        memcpy(words, fields, sizeof words);
    }
    if (kind == FR_TEXELS_ROOTS || kind == FR_TEXELS_DEPTH24) {
        fr_add_texel(color, words, vf_splat(1), kind);
        fr_finish_sums(color, kind);
    }
    if (kind == FR_TEXELS_ROOTS) { // back to the image's bytes, so that how they are stored does not show
        words[0] = fr_pack_color(color, true);
    }
    if (kind != FR_TEXELS_DEPTH24) {
        fr_decode_pixels(texture->format, words, color);
    }
}

FR_INLINE void fetch_colors(const fr_fetch *fetch, fr_texel_kind kind) {
    for (uint32_t lane = 0; lane < fetch->count; lane += FR_LANES) {
        vint texels;
        const vmask exists = locate_texels(fetch, lane, &texels);
        vfloat color[4] = {0};
        if (fetch->texture->format != FR_FORMAT_R32U) {
            read_color(fetch->texture, texels, color, kind);
        }
        FR_UNROLL
        for (size_t i = 0; i < 4; i++) {
            vf_store(fetch->rgba + i * FR_BATCH + lane, vf_select(exists, color[i], vf_splat(0)));
        }
    }
}

static void fetch_integers(const fr_fetch *fetch) {
    const fr_format format = fetch->texture->format;
    for (uint32_t lane = 0; lane < fetch->count; lane += FR_LANES) {
        vint texels;
        const vmask exists = locate_texels(fetch, lane, &texels);
        vuint words = {0};
        if (format == FR_FORMAT_R32U || format == FR_FORMAT_D24S8) {
            words =
                (vuint)vi_gather(fetch->texture->words, texels) >> (format == FR_FORMAT_D24S8 ? FR_STENCIL_SHIFT : 0);
        }
        vi_store((int32_t *)fetch->integers + lane, vi_select(exists, (vint)words, vi_splat(0)));
    }
}

void fr_fetch_texels(const fr_fetch *fetch) {
    if (fetch->integers) {
        fetch_integers(fetch);
    } else {
        FR_WITH_KIND(fetch->texture->kind, fetch_colors, fetch);
    }
}

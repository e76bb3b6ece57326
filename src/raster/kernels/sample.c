// Sampling a batch in two steps: all its footprints, which do not depend on the kind of texel, and then their sums.
//
// Bytes are filtered in integers, since one instruction then weighs a channel of two texels and adds them.
//
// These shortcuts were measured, and not taken:
// - Leaving out a channel that is not needed gains nothing, and interleaving two of three maps gains only 5%.
// - Skipping the mipmap level that weighs little gains 2% at most within Vulkan's 1/16 of a level. Skipping it a third
//   of the time gains 8%, but takes some views to 38 dB from llvmpipe's.
#include "raster/kernels/footprint.h"
#include "raster/kernels/texel.h"

#define VECTORS (FR_BATCH / FR_LANES)

// A tile is shaded a strip at a time, so the next pixels lie four further down. Texels are prefetched a little
// beyond those, or rounding would often leave a window's last row out.
#define PIXELS_AHEAD 6

static size_t vector_count(const fr_lookup *lookup) {
    return fr_divide_up(lookup->count, FR_LANES);
}

// ---- Footprints -----------------------------------------------------------------------------------------------------

FR_INLINE void place_quads(const fr_texture *texture, const fr_sampler *sampler, bool cube,
                           const fr_level_shape shared[2], fr_footprint *restrict footprints, size_t count) {
    uint32_t blended = 0;
    for (size_t v = 0; v < count; v++) {
        fr_place_quad(texture, sampler, 0, cube, shared, &footprints[v]);
        blended |= footprints[v].blended;
    }
    for (size_t v = 0; blended && v < count; v++) {
        fr_place_quad(texture, sampler, 1, cube, shared ? shared + 1 : NULL, &footprints[v]);
    }
}

FR_INLINE fr_level_shape shape_of_level(const fr_texture *texture, int32_t level) {
    return (fr_level_shape){vf_splat(texture->widths[level]), vf_splat(texture->heights[level]),
                            vi_splat(texture->starts[level])};
}

FR_INLINE void find_footprints(const fr_lookup *restrict lookup, const fr_sampler *sampler, bool cube, bool stepped,
                               fr_footprint *restrict footprints) {
    const fr_texture *texture = lookup->textures[0];
    const size_t count = vector_count(lookup);
    vint in_any = vi_splat(0); // the bits of the levels
    vint in_all = vi_splat(-1);
    for (size_t v = 0, lane = 0; v < count; v++, lane += FR_LANES) {
        const fr_face_coordinates place =
            cube ? fr_cube_coordinates(lookup, lane, stepped) : fr_plane_coordinates(lookup, lane, stepped);
        const vint lod = stepped         ? fr_level_of_detail(texture, &place)
                         : lookup->level ? fr_fixed_level(vf_load(lookup->level + lane))
                                         : vi_splat(0);
        fr_choose_levels(texture, sampler, place, lod, cube, &footprints[v]);
        in_any |= footprints[v].level;
        in_all &= footprints[v].level;
    }
    const int32_t level = footprints->level[0];
    if (fr_is_zero((in_any ^ level) | (in_all ^ level))) {
        place_quads(texture, sampler, cube,
                    (fr_level_shape[]){shape_of_level(texture, level), shape_of_level(texture, level + 1)}, footprints,
                    count);
    } else {
        place_quads(texture, sampler, cube, NULL, footprints, count);
    }
}

static void find_any_footprints(const fr_lookup *lookup, fr_footprint *footprints) {
    static const fr_sampler usual = {0};
    const fr_sampler *s = lookup->sampler;
    const bool cube = lookup->textures[0]->face_count > 1;
    // The usual sampler gets code of its own: for a cube, for a material's map, and for a shadow map.
    if (s->address_u | s->address_v | s->magnify | s->minify | s->mip || s->level_bias != 0) {
        find_footprints(lookup, s, cube, lookup->ddx, footprints);
    } else if (cube) {
        find_footprints(lookup, &usual, true, lookup->ddx, footprints);
    } else if (lookup->ddx) {
        find_footprints(lookup, &usual, false, true, footprints);
    } else {
        find_footprints(lookup, &usual, false, false, footprints);
    }
}

// The weight that falls outside the texture.
static vfloat border_weight(const fr_footprint *footprint) {
    vint rest = vi_splat(FR_WHOLE_WEIGHT);
    for (const fr_quad *quad = footprint->quads; quad != footprint->quads + fr_levels_read(footprint); quad++) {
        rest -= vi_dot_halves(quad->weights[0] + quad->weights[1], vi_splat(0x10001));
    }
    return vi_to_float(rest) * (1.0F / FR_WHOLE_WEIGHT);
}

FR_INLINE vfloat weight_of(const fr_quad *quad, int row, int column) {
    return vi_to_float(row ? quad->weights[column] >> 16 : quad->weights[column] & 0xffff) * (1.0F / FR_WHOLE_WEIGHT);
}

static bool has_border(const fr_lookup *lookup) {
    return lookup->textures[0]->face_count == 1 &&
           (lookup->sampler->address_u == FR_ADDRESS_BORDER || lookup->sampler->address_v == FR_ADDRESS_BORDER);
}

// ---- Colours --------------------------------------------------------------------------------------------------------

typedef struct atlas {
    const int32_t *words;
    size_t pitch;
} atlas;

FR_INLINE bool has_window(const fr_footprint *footprint, int which) {
    return FR_HAS_WINDOWS && footprint->windows[which] >= 0;
}

// Texels of one word, as vi_gather_columns gives them.
FR_INLINE void fetch_columns(atlas from, const fr_footprint *footprint, int which, vint columns[2][2]) {
    const int32_t *texels = footprint->quads[which].texels;
#if FR_HAS_WINDOWS
    if (has_window(footprint, which)) {
        vi_lookup_columns(from.words + footprint->windows[which], from.pitch,
                          vi_load(footprint->quads[which].in_window), columns);
        return;
    }
#endif
    vi_gather_columns(from.words, from.pitch, texels, columns);
}

// Whole texels, row by row.
FR_INLINE void fetch_quad(atlas from, const fr_footprint *footprint, int which, vint texels[2][2][4],
                          fr_texel_kind kind) {
    if (fr_texel_words(kind) == 1 && has_window(footprint, which)) {
        vint columns[2][2];
        fetch_columns(from, footprint, which, columns);
        FR_UNROLL
        for (int x = 0; x < 2; x++) {
            texels[0][x][0] = vi_low_halves(columns[x][0], columns[x][1]);
            texels[1][x][0] = vi_high_halves(columns[x][0], columns[x][1]);
        }
        return;
    }
    const int32_t *numbers = footprint->quads[which].texels;
    fr_fetch_texel_pairs(from.words, numbers, texels[0], kind);
    fr_fetch_texel_pairs(from.words + from.pitch * (size_t)fr_texel_words(kind), numbers, texels[1], kind);
}

// What to add to a texel's number, in each of the two levels, for the pixels that will be shaded soon. One guess serves
// a batch.
FR_INLINE void look_ahead(const fr_lookup *lookup, const fr_footprint *first, intptr_t ahead[2]) {
    const fr_texture *texture = lookup->textures[0];
    ahead[0] = ahead[1] = 0;
    if (!lookup->ddx || texture->face_count > 1) {
        return;
    }
    const int32_t level = first->level[0];
    const int32_t across = vf_to_int(vf_load(lookup->ddy) * (PIXELS_AHEAD * texture->widths[0]))[0] >> level;
    const int32_t down = vf_to_int(vf_load(lookup->ddy + FR_BATCH) * (PIXELS_AHEAD * texture->heights[0]))[0] >> level;
    // To a window's leading edge, since a row of it may lie in two cache lines.
    const intptr_t to_edge = FR_HAS_WINDOWS && across >= 0 ? FR_WINDOW - 1 : 0;
    ahead[0] = (intptr_t)down * texture->pitch + across + to_edge;
    ahead[1] = (intptr_t)(down >> 1) * texture->pitch + (across >> 1) + to_edge;
}

// It may be outside the texture, where a pointer may not go.
FR_INLINE void prefetch_texel(uintptr_t words, size_t texel) {
    __builtin_prefetch((const void *)(words + texel * sizeof(int32_t))); // NOLINT(performance-no-int-to-ptr)
}

// Hardware prefetchers do not follow a slanted walk through a texture. A block's diagonal reads each of its rows,
// however it lies.
FR_INLINE void prefetch_quad(atlas from, intptr_t texels_ahead, const fr_footprint *footprint, int which) {
    const uintptr_t ahead = (uintptr_t)from.words + (uintptr_t)texels_ahead * sizeof *from.words;
    if (has_window(footprint, which)) {
        FR_UNROLL
        for (size_t row = 0; row < FR_WINDOW; row++) {
            prefetch_texel(ahead, (size_t)footprint->windows[which] + row * from.pitch);
        }
        return;
    }
    FR_UNROLL
    for (int column = 0; column < 4; column++) {
        const uint32_t texel = (uint32_t)footprint->quads[which].texels[5 * column % FR_LANES];
        prefetch_texel(ahead, texel);
        prefetch_texel(ahead + from.pitch * sizeof *from.words, texel);
    }
}

FR_INLINE void add_columns(vint sums[4], atlas from, const fr_footprint *footprint, int which, intptr_t ahead,
                           fr_texel_kind kind) {
    prefetch_quad(from, ahead, footprint, which);
    vint columns[2][2];
    fetch_columns(from, footprint, which, columns);
    FR_UNROLL
    for (int x = 0; x < 2; x++) {
        FR_UNROLL
        for (int i = 0; i < fr_texel_channels(kind); i++) {
            sums[i] += vi_dot_halves(fr_channel_of_halves(columns[x], i, kind), footprint->quads[which].weights[x]);
        }
    }
}

// Nothing is rounded before the end, so a flat colour stays exactly flat.
FR_INLINE void filter_in_halves(vfloat color[4], atlas from, const fr_footprint *footprint, const intptr_t ahead[2],
                                fr_texel_kind kind) {
    vint sums[4] = {0};
    // Written out, because a loop over the one or two levels is slower.
    add_columns(sums, from, footprint, 0, ahead[0], kind);
    if (footprint->blended) {
        add_columns(sums, from, footprint, 1, ahead[1], kind);
    }
    FR_UNROLL
    for (int i = 0; i < 4; i++) {
        const float scale = 1.0F / (float)(fr_white_in_halves(kind, i) * FR_WHOLE_WEIGHT);
        color[i] = i < fr_texel_channels(kind) ? vi_to_float(sums[i]) * scale : vf_splat(1);
    }
}

FR_INLINE void filter_in_floats(vfloat color[4], atlas from, const fr_footprint *footprint, const intptr_t ahead[2],
                                fr_texel_kind kind) {
    FR_UNROLL
    for (int which = 0; which < 2; which++) {
        if (which == fr_levels_read(footprint)) {
            break;
        }
        if (fr_texel_words(kind) == 1) {
            prefetch_quad(from, ahead[which], footprint, which);
        }
        vint texels[2][2][4];
        fetch_quad(from, footprint, which, texels, kind);
        FR_UNROLL
        for (int i = 0; i < 4; i++) {
            fr_add_texel(color, texels[i / 2][i % 2], weight_of(&footprint->quads[which], i / 2, i % 2), kind);
        }
    }
    fr_finish_sums(color, kind);
}

FR_INLINE void sum_colors(const fr_texture *texture, const fr_footprint *footprints, size_t count,
                          const intptr_t ahead[2], float *restrict result, fr_texel_kind kind) {
    const atlas from = {texture->words, (size_t)texture->pitch};
    for (size_t v = 0; v < count; v++) {
        vfloat color[4] = {0};
        if (fr_filters_in_halves(kind)) {
            filter_in_halves(color, from, &footprints[v], ahead, kind);
        } else {
            filter_in_floats(color, from, &footprints[v], ahead, kind);
        }
        FR_UNROLL
        for (size_t i = 0; i < 4; i++) {
            vf_store(result + i * FR_BATCH + v * FR_LANES, color[i]);
        }
    }
}

static void swap_red_and_blue(size_t count, float *result) {
    for (size_t lane = 0; lane < count * FR_LANES; lane += FR_LANES) {
        const vfloat blue = vf_load(result + lane);
        vf_store(result + lane, vf_load(result + 2 * FR_BATCH + lane));
        vf_store(result + 2 * FR_BATCH + lane, blue);
    }
}

static void add_border(const fr_texture *texture, fr_vec4 given, const fr_footprint *footprints, size_t count,
                       float *result) {
    // A texture without alpha has already counted 1 for it everywhere.
    const float border[4] = {given.x, given.y, given.z, given.w - (fr_texel_channels(texture->kind) < 4 ? 1.0F : 0)};
    for (size_t v = 0; v < count; v++) {
        const vfloat weight = border_weight(&footprints[v]);
        for (size_t i = 0; i < 4; i++) {
            float *channel = result + i * FR_BATCH + v * FR_LANES;
            vf_store(channel, vf_fma(weight, vf_splat(border[i]), vf_load(channel)));
        }
    }
}

// Not inlined: its caller's values would take the registers that hold a vector's indices.
__attribute__((noinline)) static void sum_any_colors(const fr_texture *texture, const fr_footprint *footprints,
                                                     size_t count, const intptr_t ahead[2], float *result) {
    FR_WITH_KIND(texture->kind, sum_colors, texture, footprints, count, ahead, result);
}

static void filter_colors(const fr_lookup *lookup) {
    fr_footprint footprints[VECTORS];
    find_any_footprints(lookup, footprints);
    intptr_t ahead[2];
    look_ahead(lookup, footprints, ahead);
    const size_t count = vector_count(lookup);
    const bool bordered = has_border(lookup);
    for (uint32_t i = 0; i < lookup->texture_count; i++) {
        const fr_texture *texture = lookup->textures[i];
        float *result = lookup->results[i];
        uint32_t same = 0; // occlusion and roughness are often channels of one texture
        while (lookup->textures[same] != texture) {
            same++;
        }
        if (same < i) {
            memmove(result, lookup->results[same], 4 * sizeof(fr_lanes));
            continue;
        }
        sum_any_colors(texture, footprints, count, ahead, result);
        if (fr_format_is_bgra(texture->format)) {
            swap_red_and_blue(count, result);
        }
        if (bordered) {
            add_border(texture, lookup->sampler->border, footprints, count, result);
        }
    }
}

// ---- Anisotropy -----------------------------------------------------------------------------------------------------

// Equal probes, evenly spaced along the longer of a pixel's two steps.
typedef struct probes {
    fr_lanes count, level, step[3];
    int32_t most;
} probes;

static void plan_probes(const fr_lookup *lookup, uint32_t dimensions, probes *plan) {
    const fr_texture *texture = lookup->textures[0];
    const float limit = (float)FR_MIN(lookup->sampler->anisotropy, FR_MAX_ANISOTROPY);
    plan->most = 1;
    for (uint32_t lane = 0; lane < lookup->count; lane += FR_LANES) {
        const fr_face_coordinates place =
            dimensions == 3 ? fr_cube_coordinates(lookup, lane, true) : fr_plane_coordinates(lookup, lane, true);
        const vfloat along_x = vf_max(fr_squared_texels(texture, place.steps[0]), vf_splat(0));
        const vfloat along_y = vf_max(fr_squared_texels(texture, place.steps[1]), vf_splat(0));
        const vfloat longer = vf_max(along_x, along_y);
        const vfloat ratio =
            vf_clamp(vf_sqrt(longer / vf_max(vf_min(along_x, along_y), vf_splat(1))), vf_splat(1), vf_splat(limit));
        const vfloat count = -vf_floor(-ratio);
        vf_store(plan->count + lane, count);
        vf_store(plan->level + lane, 0.5F * vf_log2(longer / (ratio * ratio)));
        plan->most = FR_MAX(plan->most, -vi_smallest(vf_to_int(-count)));
        for (uint32_t i = 0; i < dimensions; i++) {
            const size_t at = i * FR_BATCH + lane;
            vf_store(plan->step[i] + lane,
                     vf_select(vf_less(along_x, along_y), vf_load(lookup->ddy + at), vf_load(lookup->ddx + at)));
        }
    }
}

static void filter_anisotropically(const fr_lookup *lookup) {
    const uint32_t dimensions = lookup->textures[0]->face_count > 1 ? 3 : 2;
    probes plan;
    plan_probes(lookup, dimensions, &plan);
    fr_lanes place[3];
    fr_lanes color[4];
    fr_lanes sums[4] = {0};
    for (int32_t probe = 1; probe <= plan.most; probe++) {
        for (uint32_t lane = 0; lane < lookup->count; lane += FR_LANES) {
            const vfloat offset = (float)probe / (vf_load(plan.count + lane) + 1) - 0.5F;
            for (uint32_t i = 0; i < dimensions; i++) {
                vf_store(place[i] + lane, vf_fma(offset, vf_load(plan.step[i] + lane),
                                                 vf_load(lookup->coordinates + i * FR_BATCH + lane)));
            }
        }
        filter_colors(&(fr_lookup){lookup->textures, &(float *){(float *)color}, 1, lookup->sampler, lookup->count,
                                   (const float *)place, .level = plan.level});
        for (uint32_t lane = 0; lane < lookup->count; lane += FR_LANES) {
            const vfloat count = vf_load(plan.count + lane);
            for (int i = 0; i < 4; i++) {
                const vfloat sum = vf_load(sums[i] + lane);
                vf_store(sums[i] + lane, vf_select(vf_less_equal(vf_splat((float)probe), count),
                                                   sum + vf_load(color[i] + lane) / count, sum));
            }
        }
    }
    memcpy(lookup->results[0], sums, sizeof sums);
}

// ---- Comparisons ----------------------------------------------------------------------------------------------------

FR_INLINE vfloat weight_if_passed(fr_compare compare, vfloat reference, vfloat stored, vfloat weight) {
    const uint32_t accepted = fr_accepted_by(compare, FR_COMPARE_LESS_EQUAL);
    const vmask passed = accepted == (FR_ACCEPT_LESS | FR_ACCEPT_EQUAL)
                             ? vf_less_equal(reference, stored)
                             : vm_from_bits(fr_compare_lanes(accepted, reference, stored));
    return vf_select(passed, weight, vf_splat(0));
}

FR_INLINE void sum_comparisons(const fr_lookup *restrict lookup, const fr_footprint *footprints, fr_compare compare,
                               fr_texel_kind kind) {
    const bool blue_first = fr_texel_channels(kind) > 1 && fr_format_is_bgra(lookup->textures[0]->format);
    for (size_t v = 0; v < vector_count(lookup); v++) {
        vfloat reference = vf_load(lookup->reference + v * FR_LANES);
        reference = kind == FR_TEXELS_DEPTH24 ? vf_saturate(reference) : reference;
        vfloat share = {0};
        const fr_quad *quad = footprints[v].quads;
        vint texels[2][2][4];
        fetch_quad((atlas){lookup->textures[0]->words, (size_t)lookup->textures[0]->pitch}, &footprints[v], 0, texels,
                   kind);
        FR_UNROLL
        for (int i = 0; i < 4; i++) {
            vfloat texel[4] = {0};
            fr_add_texel(texel, texels[i / 2][i % 2], vf_splat(1), kind);
            fr_finish_sums(texel, kind);
            share +=
                weight_if_passed(compare, reference, blue_first ? texel[2] : texel[0], weight_of(quad, i / 2, i % 2));
        }
        if (has_border(lookup)) {
            share += weight_if_passed(compare, reference, vf_splat(lookup->sampler->border.x),
                                      border_weight(&footprints[v]));
        }
        vf_store(lookup->results[0] + v * FR_LANES, share);
    }
}

static void filter_comparisons(const fr_lookup *lookup) {
    fr_footprint footprints[VECTORS];
    find_any_footprints(lookup, footprints);
    if (lookup->textures[0]->kind == FR_TEXELS_RED && !lookup->sampler->compare) { // the usual shadow map
        sum_comparisons(lookup, footprints, FR_COMPARE_LESS_EQUAL, FR_TEXELS_RED);
    } else {
        FR_WITH_KIND(lookup->textures[0]->kind, sum_comparisons, lookup, footprints, lookup->sampler->compare);
    }
}

void fr_sample(const fr_lookup *lookup) {
    if (lookup->reference) {
        filter_comparisons(lookup);
    } else if (lookup->ddx && lookup->sampler->anisotropy > 1) {
        filter_anisotropically(lookup);
    } else {
        filter_colors(lookup);
    }
}

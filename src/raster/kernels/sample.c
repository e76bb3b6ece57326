// Sampling a batch in two steps: all its footprints, which do not depend on the kind of texel, and then their sums.
#include "raster/kernels/footprint.h"
#include "raster/kernels/texel.h"

#define VECTORS (FR_BATCH / FR_LANES)

static size_t vector_count(const fr_lookup *lookup) {
    return fr_divide_up(lookup->count, FR_LANES);
}

// ---- Footprints -----------------------------------------------------------------------------------------------------

FR_INLINE void find_footprints(const fr_lookup *lookup, const fr_sampler *sampler, bool cube,
                               fr_footprint *footprints) {
    for (uint32_t lane = 0; lane < lookup->count; lane += FR_LANES) {
        const fr_face_place place = cube ? fr_place_on_cube(lookup, lane) : fr_place_on_plane(lookup, lane);
        const vfloat given = lookup->level ? vf_load(lookup->level + lane) : vf_splat(0);
        fr_find_footprint(lookup->texture, sampler, place,
                          lookup->ddx ? fr_level_of_detail(lookup->texture, &place) : given, cube, footprints++);
    }
}

static void find_any_footprints(const fr_lookup *lookup, fr_footprint *footprints) {
    static const fr_sampler usual = {0};
    const fr_sampler *s = lookup->sampler;
    if (lookup->texture->face_count > 1) {
        find_footprints(lookup, s, true, footprints);
    } else if (!(s->address_u | s->address_v | s->magnify | s->minify | s->mip) && s->level_bias == 0) {
        find_footprints(lookup, &usual, false, footprints);
    } else {
        find_footprints(lookup, s, false, footprints);
    }
}

// The weight that falls outside the texture.
static vfloat border_weight(const fr_footprint *footprint) {
    vfloat rest = vf_splat(1);
    for (const fr_quad *quad = footprint->quads; quad != footprint->quads + footprint->quad_count; quad++) {
        rest -= (quad->weights[0][0] + quad->weights[0][1]) + (quad->weights[1][0] + quad->weights[1][1]);
    }
    return vf_select(vf_less(rest, vf_splat(0x1p-20F)), vf_splat(0), rest);
}

static bool has_border(const fr_lookup *lookup) {
    return lookup->texture->face_count == 1 &&
           (lookup->sampler->address_u == FR_ADDRESS_BORDER || lookup->sampler->address_v == FR_ADDRESS_BORDER);
}

// ---- Colours --------------------------------------------------------------------------------------------------------

FR_INLINE void sum_colors(const fr_lookup *lookup, const fr_footprint *footprints, fr_texel_kind kind) {
    const int32_t *words = lookup->texture->words;
    const size_t red = fr_format_is_bgra(lookup->texture->format) ? 2 : 0;
    const size_t count = vector_count(lookup);
    float *const result = lookup->result;
    for (size_t v = 0; v < count; v++) {
        vfloat color[4] = {0};
        for (const fr_quad *quad = footprints[v].quads; quad != footprints[v].quads + footprints[v].quad_count;
             quad++) {
            FR_UNROLL
            for (int j = 0; j < 2; j++) {
                vint pair[2][4];
                fr_fetch_texel_pairs(words, quad->rows[j], pair, kind);
                fr_add_texel(color, pair[0], quad->weights[j][0], kind);
                fr_add_texel(color, pair[1], quad->weights[j][1], kind);
            }
        }
        fr_finish_sums(color, kind);
        FR_UNROLL
        for (size_t i = 0; i < 4; i++) {
            vf_store(result + (i % 2 ? i : i ^ red) * FR_BATCH + v * FR_LANES, color[i]);
        }
    }
}

static void add_border(const fr_lookup *lookup, const fr_footprint *footprints) {
    const fr_vec4 given = lookup->sampler->border;
    // A texture without alpha has already counted 1 for it everywhere.
    const float border[4] = {given.x, given.y, given.z,
                             given.w - (fr_texel_channels(lookup->texture->kind) < 4 ? 1.0F : 0)};
    for (size_t v = 0; v < vector_count(lookup); v++) {
        const vfloat weight = border_weight(&footprints[v]);
        for (size_t i = 0; i < 4; i++) {
            float *channel = lookup->result + i * FR_BATCH + v * FR_LANES;
            vf_store(channel, vf_fma(weight, vf_splat(border[i]), vf_load(channel)));
        }
    }
}

static void filter_colors(const fr_lookup *lookup) {
    fr_footprint footprints[VECTORS];
    find_any_footprints(lookup, footprints);
    FR_WITH_KIND(lookup->texture->kind, sum_colors, lookup, footprints);
    if (has_border(lookup)) {
        add_border(lookup, footprints);
    }
}

// ---- Anisotropy -----------------------------------------------------------------------------------------------------

// Equal probes, evenly spaced along the longer of a pixel's two steps.
typedef struct probes {
    fr_lanes count, level, step[3];
    int32_t most;
} probes;

static void plan_probes(const fr_lookup *lookup, uint32_t dimensions, probes *plan) {
    const fr_texture *texture = lookup->texture;
    const float limit = (float)FR_MIN(lookup->sampler->anisotropy, FR_MAX_ANISOTROPY);
    plan->most = 1;
    for (uint32_t lane = 0; lane < lookup->count; lane += FR_LANES) {
        const fr_face_place place = dimensions == 3 ? fr_place_on_cube(lookup, lane) : fr_place_on_plane(lookup, lane);
        const vfloat along_x = fr_squared_texels(texture, place.steps[0]);
        const vfloat along_y = fr_squared_texels(texture, place.steps[1]);
        const vfloat longer = vf_max(along_x, along_y);
        const vfloat ratio =
            vf_clamp(vf_sqrt(longer / vf_max(vf_min(along_x, along_y), vf_splat(1))), vf_splat(1), vf_splat(limit));
        const vfloat count = -vf_floor(-ratio);
        vf_store(plan->count + lane, count);
        vf_store(plan->level + lane, 0.5F * fr_rough_log2(longer / (ratio * ratio)));
        plan->most = FR_MAX(plan->most, -vi_smallest(vf_to_int(-count)));
        for (uint32_t i = 0; i < dimensions; i++) {
            const size_t at = i * FR_BATCH + lane;
            vf_store(plan->step[i] + lane,
                     vf_select(vf_less(along_x, along_y), vf_load(lookup->ddy + at), vf_load(lookup->ddx + at)));
        }
    }
}

static void filter_anisotropically(const fr_lookup *lookup) {
    const uint32_t dimensions = lookup->texture->face_count > 1 ? 3 : 2;
    probes plan;
    plan_probes(lookup, dimensions, &plan);
    fr_lanes place[3];
    fr_lanes color[4];
    fr_lanes sums[4] = {0};
    for (int32_t probe = 1; probe <= plan.most; probe++) {
        for (uint32_t lane = 0; lane < lookup->count; lane += FR_LANES) {
            const vfloat offset = (float)probe / (vf_load(plan.count + lane) + 1) - 0.5F;
            for (uint32_t i = 0; i < dimensions; i++) {
                vf_store(place[i] + lane,
                         vf_fma(offset, vf_load(plan.step[i] + lane), vf_load(lookup->place + i * FR_BATCH + lane)));
            }
        }
        filter_colors(&(fr_lookup){lookup->texture, lookup->sampler, lookup->count, (const float *)place,
                                   .level = plan.level, .result = (float *)color});
        for (uint32_t lane = 0; lane < lookup->count; lane += FR_LANES) {
            const vfloat count = vf_load(plan.count + lane);
            for (int i = 0; i < 4; i++) {
                const vfloat sum = vf_load(sums[i] + lane);
                vf_store(sums[i] + lane, vf_select(vf_less_equal(vf_splat((float)probe), count),
                                                   sum + vf_load(color[i] + lane) / count, sum));
            }
        }
    }
    memcpy(lookup->result, sums, sizeof sums);
}

// ---- Comparisons ----------------------------------------------------------------------------------------------------

FR_INLINE vfloat weight_if_passed(uint32_t accepted, vfloat reference, vfloat stored, vfloat weight) {
    return vf_select(vm_from_bits(fr_compare_lanes(accepted, reference, stored)), weight, vf_splat(0));
}

FR_INLINE void sum_comparisons(const fr_lookup *lookup, const fr_footprint *footprints, fr_texel_kind kind) {
    const uint32_t accepted = fr_accepted_by(lookup->sampler->compare, FR_COMPARE_LESS_EQUAL);
    const bool blue_first = fr_format_is_bgra(lookup->texture->format);
    for (size_t v = 0; v < vector_count(lookup); v++) {
        vfloat reference = vf_load(lookup->reference + v * FR_LANES);
        reference = kind == FR_TEXELS_DEPTH24 ? vf_saturate(reference) : reference;
        vfloat share = {0};
        const fr_quad *quad = footprints[v].quads;
        for (int j = 0; j < 2; j++) {
            vint pair[2][4];
            fr_fetch_texel_pairs(lookup->texture->words, quad->rows[j], pair, kind);
            FR_UNROLL
            for (int i = 0; i < 2; i++) {
                vfloat texel[4] = {0};
                fr_add_texel(texel, pair[i], vf_splat(1), kind);
                fr_finish_sums(texel, kind);
                share += weight_if_passed(accepted, reference, blue_first ? texel[2] : texel[0], quad->weights[j][i]);
            }
        }
        if (has_border(lookup)) {
            share += weight_if_passed(accepted, reference, vf_splat(lookup->sampler->border.x),
                                      border_weight(&footprints[v]));
        }
        vf_store(lookup->result + v * FR_LANES, share);
    }
}

static void filter_comparisons(const fr_lookup *lookup) {
    fr_sampler largest_level = *lookup->sampler;
    largest_level.level_bias = 0;
    fr_lookup unbiased = *lookup;
    unbiased.sampler = &largest_level;
    fr_footprint footprints[VECTORS];
    find_any_footprints(&unbiased, footprints);
    FR_WITH_KIND(lookup->texture->kind, sum_comparisons, lookup, footprints);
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

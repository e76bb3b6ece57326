// Trilinear filtering, by the formulas of the OpenGL specification.
#include "raster/kernels/color.h"
#include "raster/kernels/stages.h"
#include "raster/texture.h"

// Within 0.0002, and exact at powers of two.
FR_INLINE vfloat log2_of(vfloat v) {
    static const float of_mantissa[] = {0, 1.43872574F, -0.677783958F, 0.321188899F, -0.0821306777F};
    return vi_to_float(vf_exponent(v)) + vf_polynomial(vf_mantissa(v) - 1, of_mantissa, 5);
}

FR_INLINE vfloat squared_texels(const fr_texture *texture, const float *step) {
    const vfloat across = vf_load(step) * texture->widths[0];
    const vfloat down = vf_load(step + FR_BATCH) * texture->heights[0];
    return vf_fma(across, across, down * down);
}

FR_INLINE vfloat level_of_detail(const fr_texture *texture, const float *ddx, const float *ddy) {
    const vfloat longer = vf_max(squared_texels(texture, ddx), squared_texels(texture, ddy));
    return vf_min(0.5F * log2_of(vf_max(longer, vf_splat(1))), vf_splat((float)texture->level_count - 1));
}

// Into 0..1, whatever comes in.
FR_INLINE vfloat address(vfloat coordinate, fr_address_mode mode) {
    return vf_saturate(mode == FR_ADDRESS_CLAMP ? coordinate : coordinate - vf_floor(coordinate));
}

// The two texels on either side of a coordinate along one axis, and their weights.
typedef struct neighbours {
    vint texels[2];
    vfloat weights[2];
} neighbours;

FR_INLINE neighbours find_neighbours(vfloat coordinate, vfloat size, fr_address_mode mode) {
    const vfloat place = vf_fma(coordinate, size, vf_splat(-0.5F));
    const vfloat before = vf_floor(place);
    const vint first = vi_splat(0);
    const vint last = vf_to_int(size) - 1;
    const vint low = vf_to_int(before);
    const bool clamp = mode == FR_ADDRESS_CLAMP;
    return (neighbours){
        .texels = {vi_select(vi_less_equal(first, low), low, clamp ? first : last),
                   vi_select(vi_less_equal(last, low), clamp ? last : first, low + 1)},
        .weights = {1 - (place - before), place - before},
    };
}

FR_INLINE void add_bilinear(vfloat color[4], const fr_texture *texture, const fr_sampler *sampler, const vfloat uv[2],
                            vint level, vfloat weight, bool srgb) {
    const vfloat width = vf_lookup16(texture->widths, level);
    const neighbours columns = find_neighbours(uv[0], width, sampler->address_u);
    const neighbours rows = find_neighbours(uv[1], vf_lookup16(texture->heights, level), sampler->address_v);
    const vint start = vi_lookup16(texture->starts, level);
    FR_UNROLL
    for (int j = 0; j < 2; j++) {
        const vint row = start + rows.texels[j] * vf_to_int(width);
        FR_UNROLL
        for (int i = 0; i < 2; i++) {
            const vint texels = vi_gather(texture->texels, row + columns.texels[i]);
            fr_add_texels(color, texels, weight * rows.weights[j] * columns.weights[i], srgb);
        }
    }
}

FR_INLINE void sample(const fr_texture *texture, const fr_sampler *sampler, uint32_t count, const float *uv,
                      const float *ddx, const float *ddy, float *rgba, bool srgb) {
    for (uint32_t lane = 0; lane < count; lane += FR_LANES) {
        const vfloat place[2] = {address(vf_load(uv + lane), sampler->address_u),
                                 address(vf_load(uv + FR_BATCH + lane), sampler->address_v)};
        const vfloat detail = level_of_detail(texture, ddx + lane, ddy + lane);
        const vint level = vf_to_int(vf_floor(detail));
        const vfloat coarser = detail - vf_floor(detail);
        vfloat color[4] = {0};
        add_bilinear(color, texture, sampler, place, level, 1 - coarser, srgb);
        const vmask blended = vf_less(vf_splat(0), coarser);
        if (vm_to_bits(blended)) {
            add_bilinear(color, texture, sampler, place, vi_select(blended, level + 1, level), coarser, srgb);
        }
        FR_UNROLL
        for (int channel = 0; channel < 4; channel++) {
            vf_store(rgba + channel * FR_BATCH + lane, color[channel]);
        }
    }
}

void fr_sample(const fr_texture *texture, const fr_sampler *sampler, uint32_t count, const float *uv, const float *ddx,
               const float *ddy, float *rgba) {
    if (texture->srgb) {
        sample(texture, sampler, count, uv, ddx, ddy, rgba, true);
    } else {
        sample(texture, sampler, count, uv, ddx, ddy, rgba, false);
    }
}

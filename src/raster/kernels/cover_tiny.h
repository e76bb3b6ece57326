// Covers triangles of a few pixels, for which a whole square's test is mostly waste. Each lane finds its triangle's
// samples in a window of 2x2 or 4x4 pixels and lists them as splats, and then one scalar loop tests their depths.
#ifndef FRUSTA_RASTER_KERNELS_COVER_TINY_H
#define FRUSTA_RASTER_KERNELS_COVER_TINY_H

#include "raster/kernels/depth_test.h"

// A splat's place is that of its depth among the words of the tile's cells, under its triangle's index from this bit.
#define SPLAT_TRIANGLE 16

FR_INLINE vuint in_both_halves(vuint v) {
    return v + (v << 16);
}

// An edge function at the centre of the window's first pixel, in subpixels, with the tie rule in it. For a tiny
// triangle that is exact in a float, and in pixels it fits 16 bits.
FR_INLINE vfloat window_start(const fr_edge_lanes *line, const fr_triangle_setup *setup, size_t first) {
    const vfloat x = vf_fma(vi_to_float(vi_load(setup->first[0] + first)), vf_splat(FR_SUBPIXELS), -line->from_x);
    const vfloat y = vf_fma(vi_to_float(vi_load(setup->first[1] + first)), vf_splat(FR_SUBPIXELS), -line->from_y);
    return vf_fma(line->a, x, vf_fma(line->b, y, vf_select(line->owns_ties, vf_splat(0), vf_splat(-1))));
}

// A bit for each pixel of the window where the three edge functions are not negative, row after row. A word holds a
// function at two pixels, half the window apart, each plus 2^15, so that a half's top bit says that it is inside.
FR_INLINE vuint cover_window(vuint values[3], const vuint across[3], const vuint down[3], int side) {
    vuint found = {0};
    FR_UNROLL
    for (int row = 0; row < side / 2; row++) {
        vuint v[3] = {values[0], values[1], values[2]};
        FR_UNROLL
        for (int column = 0; column < side; column++) {
            found = found >> 1 | (v[0] & v[1] & v[2] & 0x80008000);
            FR_UNROLL
            for (int i = 0; i < 3; i++) {
                v[i] += across[i];
            }
        }
        FR_UNROLL
        for (int i = 0; i < 3; i++) {
            values[i] += down[i];
        }
    }
    const int half = side * side / 2;
    return (found & 0xffff) >> (16 - half) | found >> (32 - 2 * half);
}

// The scissor may cut a triangle's box, and the window may reach past it.
FR_INLINE vuint pixels_in_box(const fr_triangle_setup *setup, size_t first, int side) {
    const uint32_t column = side == 2 ? 0x5 : 0x1111;
    const vuint width = ((vuint)vi_load(setup->last[0] + first) - (vuint)vi_load(setup->first[0] + first)) % side;
    const vuint height = ((vuint)vi_load(setup->last[1] + first) - (vuint)vi_load(setup->first[1] + first)) % side;
    const vuint in_box = ((2 * column << width) - column) & ((1U << side << height * side) - 1);
    return (vuint)vi_select(vm_from_bits(setup->sizes[first / FR_LANES].drawn), (vint)in_box, vi_splat(0));
}

// The windows of `count` samples from `sample` on, one after another, for the vector of triangles from `first` on.
FR_INLINE vuint cover_windows(const fr_triangle_setup *setup, size_t first, float fill_rule_sign, int sample, int count,
                              int side, int samples) {
    fr_edge_lanes lines[3];
    vfloat starts[3];
    vuint across[3];
    vuint down[3];
    vuint to_halves[3];
    FR_UNROLL
    for (int i = 0; i < 3; i++) {
        lines[i] = fr_find_edge(setup, first, i, fill_rule_sign);
        starts[i] = window_start(&lines[i], setup, first);
        const vuint b = (vuint)vf_to_int(lines[i].b);
        across[i] = in_both_halves((vuint)vf_to_int(lines[i].a));
        down[i] = in_both_halves(b);
        to_halves[i] = b * (side / 2 << 16) + 0x80008000;
    }
    const vuint in_box = pixels_in_box(setup, first, side);
    vuint covered = {0};
    FR_UNROLL
    for (int k = 0; k < count; k++) {
        const vfloat offset[2] = {vf_splat((float)fr_sample_offset(samples, sample + k, 0)),
                                  vf_splat((float)fr_sample_offset(samples, sample + k, 1))};
        vuint values[3];
        FR_UNROLL
        for (int i = 0; i < 3; i++) {
            const vfloat start =
                samples == 1 ? starts[i] : vf_fma(lines[i].a, offset[0], vf_fma(lines[i].b, offset[1], starts[i]));
            values[i] = in_both_halves((vuint)(vf_to_int(start) >> FR_SUBPIXEL_BITS)) + to_halves[i];
        }
        covered |= (cover_window(values, across, down, side) & in_box) << k * side * side;
    }
    return covered;
}

FR_INLINE vint word_of(vuint x, vuint y, vuint sample, int samples) {
    const uint32_t cell = sizeof(fr_cell) / sizeof(float);
    const vuint in_block = (x & (FR_BLOCK_WIDTH - 1)) | (y & (FR_BLOCK_HEIGHT - 1)) * FR_BLOCK_WIDTH | sample * cell;
    return (vint)(in_block | (x & -FR_BLOCK_WIDTH) * (samples * cell / FR_BLOCK_WIDTH) |
                  (y & -FR_BLOCK_HEIGHT) * (FR_BLOCK_COLUMNS * samples * cell / FR_BLOCK_HEIGHT));
}

// Lists what cover_windows found, after the first `listed` splats. Returns their new count.
FR_INLINE size_t list_splats(fr_tile *restrict tile, const fr_triangle_setup *restrict setup, size_t first, vuint left,
                             size_t listed, int sample, int count, int side, int samples) {
    const vint indices = (vi_lane_numbers() + (int32_t)first) << SPLAT_TRIANGLE;
    uint32_t lanes = vm_to_bits(vi_equal((vint)left, vi_splat(0))) ^ FR_ALL_LANES;
    do {
        const vuint bit = ((vuint)vi_to_float((vint)(left & -left)) >> 23) - 127;
        const vuint x = (vuint)vi_load(setup->first[0] + first) + bit % side;
        const vuint y = (vuint)vi_load(setup->first[1] + first) + bit / side % side;
        const vuint window = bit / (side * side) % count;
        vfloat start = vf_load(setup->depth[sample] + first);
        FR_UNROLL
        for (int k = 1; k < count; k++) {
            start = vf_select(vi_equal((vint)window, vi_splat(k)), vf_load(setup->depth[sample + k] + first), start);
        }
        const vfloat depth = fr_depth_offset(vf_load(setup->depth_x + first), vf_load(setup->depth_y + first),
                                             vi_to_float((vint)x), vi_to_float((vint)y)) +
                             start;
        vi_compress(tile->splats.places + listed, lanes, indices | word_of(x, y, window + sample, samples));
        vi_compress((int32_t *)tile->splats.depths + listed, lanes, (vint)fr_adjust_depth(setup->adjustment, depth));
        listed += (size_t)__builtin_popcount(lanes);
        left &= left - 1;
        lanes = vm_to_bits(vi_equal((vint)left, vi_splat(0))) ^ FR_ALL_LANES;
    } while (lanes);
    return listed;
}

FR_INLINE void test_splats(fr_tile *tile, const fr_triangle_setup *setup, size_t count) {
    typedef int32_t any_int __attribute__((may_alias));
    typedef float any_float __attribute__((may_alias));
    for (size_t i = 0; i < count; i++) {
        const uint32_t place = (uint32_t)tile->splats.places[i];
        any_float *depth = (any_float *)tile->cells + (uint16_t)place;
        any_int *owner = (any_int *)depth + FR_LANES;
        const int32_t challenger = setup->owner[place >> SPLAT_TRIANGLE];
        const int32_t holder = *owner;
        const float held = *depth;
        const float own = tile->splats.depths[i];
        if (__builtin_expect(!__builtin_islessgreater(own, held), 0)) {
            *owner = own == held && fr_wins_tie(tile, challenger, holder) ? challenger : holder;
            continue;
        }
        *depth = own < held ? own : held;
        *owner = holder ^ ((holder ^ challenger) & -__builtin_isless(own, held));
    }
}

// The vectors of a setup whose triangles all fit one size of window, each by its first triangle.
typedef struct tiny_vectors {
    uint32_t firsts[FR_SETUP_ROOM / FR_LANES];
    size_t count;
} tiny_vectors;

FR_INLINE void cover_tiny_triangles(fr_tile *tile, const fr_triangle_setup *setup, const tiny_vectors *vectors,
                                    int side, int samples) {
    const float fill_rule_sign = tile->plan->fill_rule_sign;
    const int count = FR_MIN(samples, 32 / (side * side)); // of samples whose windows fit a word
    for (int sample = 0; sample < samples; sample += count) {
        vuint covered[FR_COUNT_OF(vectors->firsts)];
        for (size_t v = 0; v < vectors->count; v++) {
            covered[v] = cover_windows(setup, vectors->firsts[v], fill_rule_sign, sample, count, side, samples);
        }
        size_t listed = 0;
        for (size_t v = 0; v < vectors->count; v++) {
            listed = list_splats(tile, setup, vectors->firsts[v], covered[v], listed, sample, count, side, samples);
        }
        test_splats(tile, setup, listed);
    }
}

#endif

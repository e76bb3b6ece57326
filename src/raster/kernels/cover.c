// Covers a patch where the nearest wins.
//
// Walking a small triangle's box would mispredict a branch or two for every triangle. So the lanes walk their boxes
// together and only list stamps, each a triangle and a block, and then one straight loop tests all the stamps.
#include "raster/kernels/depth_test.h"

// A stamp: the triangle's index in the setup, and the block's column and row, a byte each.
enum {
    STAMP_COLUMN = 8,
    STAMP_ROW = 16
};

// An edge as a test of whole blocks: the block whose first pixel is (x, y) may be touched if a x + b y >= reach.
typedef struct block_test {
    vfloat a, b, reach;
} block_test;

// The same function as fr_edges_of gives, divided by FR_SUBPIXELS and rounded down, which changes no sample's sign.
// Large triangles' lanes overflow, and are not used.
FR_INLINE block_test set_up_edge(const fr_tile *tile, const fr_triangle_lanes *t, int edge, fr_setup *setup,
                                 uint32_t first, int samples) {
    const int next = (edge + 1) % 3;
    const vint flip = (vint)t->area & INT32_MIN;
    const vfloat a = (vfloat)((vint)(t->y[edge] - t->y[next]) ^ flip);
    const vfloat b = (vfloat)((vint)(t->x[next] - t->x[edge]) ^ flip);
    vf_store(setup->edge_x[edge] + first, a);
    vf_store(setup->edge_y[edge] + first, b);

    // The sign of a decides, or that of b if a is zero.
    const vmask owns_ties = vf_less(vf_splat(0), vf_fma(a, vf_splat(0x1p26F), b * tile->plan->fill_rule_sign));
    const vuint whole_a = (vuint)vf_to_int(a);
    const vuint whole_b = (vuint)vf_to_int(b);
    const vuint c = (vuint)vi_select(owns_ties, vi_splat(0), vi_splat(-1)) - whole_a * (vuint)vf_to_int(t->x[edge]) -
                    whole_b * (vuint)vf_to_int(t->y[edge]);
    vfloat lowest = vf_splat(0);
    FR_UNROLL
    for (int sample = 0; sample < samples; sample++) {
        const vuint at_sample = c + whole_a * (uint32_t)fr_sample_offset(samples, sample, 0) +
                                whole_b * (uint32_t)fr_sample_offset(samples, sample, 1);
        const vfloat threshold = vi_to_float(-((vint)at_sample >> FR_SUBPIXEL_BITS));
        vf_store(setup->threshold[sample][edge] + first, threshold);
        lowest = sample ? vf_min(lowest, threshold) : threshold;
    }
    lowest = vf_fma(vf_max(a, vf_splat(0)), vf_splat(1 - FR_BLOCK_WIDTH), lowest);
    lowest = vf_fma(vf_max(b, vf_splat(0)), vf_splat(1 - (float)FR_LANES / FR_BLOCK_WIDTH), lowest);
    return (block_test){a, b, lowest};
}

FR_INLINE int32_t *list_stamps(const fr_triangle_lanes *t, const block_test tests[3], vmask walking, vint indices,
                               int32_t *stamps) {
    const vint first_x = t->first[0] & -FR_BLOCK_WIDTH;
    vint x = first_x;
    vint y = t->first[1] & -FR_BLOCK_HEIGHT;
    while (vm_to_bits(walking)) {
        vmask touched = walking;
        FR_UNROLL
        for (int edge = 0; edge < 3; edge++) {
            const vfloat value = vf_fma(tests[edge].a, vi_to_float(x), tests[edge].b * vi_to_float(y));
            touched = vm_and_less_equal(touched, tests[edge].reach, value);
        }
        const vint stamp =
            indices + x * ((1 << STAMP_COLUMN) / FR_BLOCK_WIDTH) + y * ((1 << STAMP_ROW) / FR_BLOCK_HEIGHT);
        vi_compress(stamps, vm_to_bits(touched), stamp);
        stamps += __builtin_popcount(vm_to_bits(touched));

        x += FR_BLOCK_WIDTH;
        const vmask same_row = vi_less_equal(x, t->last[0]);
        x = vi_select(same_row, x, first_x);
        y = vi_select(same_row, y, y + FR_BLOCK_HEIGHT);
        walking = vm_and(walking, vi_less_equal(y, t->last[1]));
    }
    return stamps;
}

FR_INLINE void test_stamp(fr_tile *tile, const fr_setup *setup, uint32_t stamp, int samples) {
    const size_t i = stamp & 0xff;
    const size_t column = stamp >> STAMP_COLUMN & 0xff;
    const size_t row = stamp >> STAMP_ROW;
    const vfloat x = tile->block_x[column];
    const vfloat y = tile->block_y[row];
    vfloat edges[3];
    FR_UNROLL
    for (int edge = 0; edge < 3; edge++) {
        edges[edge] = vf_fma(vf_splat(setup->edge_x[edge][i]), x, setup->edge_y[edge][i] * y);
    }
    vmask covered[FR_MAX_SAMPLES];
    FR_UNROLL
    for (int sample = 0; sample < samples; sample++) {
        const vmask first = vf_less_equal(vf_splat(setup->threshold[sample][0][i]), edges[0]);
        const vmask two = vm_and_less_equal(first, vf_splat(setup->threshold[sample][1][i]), edges[1]);
        covered[sample] = vm_and_less_equal(two, vf_splat(setup->threshold[sample][2][i]), edges[2]);
    }
    fr_cell *cells = &tile->cells[(row * FR_BLOCK_COLUMNS + column) * samples];
    fr_test_depths(tile, cells, setup, i, fr_depth_offset(setup, i, x, y), covered, samples);
}

FR_INLINE void cover_patch(fr_tile *tile, uint32_t visit, const fr_patch *patch, int samples) {
    const fr_bin_entry *entry = tile->visits[visit].entry;
    const fr_draw_plan *draw = &tile->plan->draws.items[entry->patch.draw];
    fr_setup setup;
    const uint32_t count = fr_begin_setup(draw, entry, patch, &setup);
    int32_t *stamps_end = tile->stamps;
    for (uint32_t first = 0; first < count; first += FR_LANES) {
        const vint packed = vi_load(setup.triangles + first);
        vi_store(setup.owner + first, packed >> 24 | (int32_t)(visit << FR_OWNER_SHIFT));
        const fr_triangle_lanes t = fr_load_triangles(tile, patch, &setup, first, samples);
        fr_set_up_depth(draw, &t, &setup, first, samples);

        const uint32_t used = fr_first_lanes(count - first);
        const uint32_t small = used & vm_to_bits(t.small);
        if (small) {
            const block_test tests[3] = {set_up_edge(tile, &t, 0, &setup, first, samples),
                                         set_up_edge(tile, &t, 1, &setup, first, samples),
                                         set_up_edge(tile, &t, 2, &setup, first, samples)};
            stamps_end = list_stamps(&t, tests, vm_from_bits(small), vi_lane_numbers() + (int32_t)first, stamps_end);
        }
        for (uint32_t large = used ^ small; large; large &= large - 1) {
            const int lane = __builtin_ctz(large);
            fr_cover_large_triangle(tile, patch, &setup, first + lane, fr_box_in_lane(&t, lane));
        }
    }
    // Neighbours in the list often share a block, and would wait for each other. Its two halves seldom do.
    const int32_t *low = tile->stamps;
    for (const int32_t *high = stamps_end - 1; low <= high; low++, high--) {
        test_stamp(tile, &setup, (uint32_t)*low, samples);
        if (low < high) {
            test_stamp(tile, &setup, (uint32_t)*high, samples);
        }
    }
}

void fr_cover_patch(fr_tile *tile, uint32_t visit, const fr_patch *patch) {
    FR_WITH_SAMPLES(tile, cover_patch, tile, visit, patch);
}

// Covers small triangles. Walking one's box would mispredict a branch or two for every triangle. So the lanes walk
// their boxes together and only list stamps, each a triangle and a square of pixels, and then one straight loop tests
// all the stamps.
#ifndef FRUSTA_RASTER_KERNELS_COVER_SMALL_H
#define FRUSTA_RASTER_KERNELS_COVER_SMALL_H

#include "raster/kernels/depth_test.h"

// A stamp: the triangle's index in the setup, and the square's column and row, a byte each.
enum {
    STAMP_COLUMN = 8,
    STAMP_ROW = 16
};

// A sample is covered when edge_x x + edge_y y >= threshold[sample] for the first two edges, at its pixel (x, y)
// of the tile. Since the edges close, the sum of those two is the third's negated, and must be at most its `threshold`.
// These are whole numbers below 2^24, so floats are exact, and they multiply faster than integers.
typedef struct small_edges {
    alignas(64) float edge_x[2][FR_SETUP_ROOM], edge_y[2][FR_SETUP_ROOM];
    float threshold[FR_MAX_SAMPLES][3][FR_SETUP_ROOM];
} small_edges;

// An edge as a test of whole squares: the one whose first pixel is (x, y) may be touched if a x + b y >= reach.
typedef struct square_test {
    vfloat a, b, reach;
} square_test;

// The same function as fr_edges_through gives, divided by FR_SUBPIXELS and rounded down, which changes no sample's
// sign. Large triangles' lanes overflow, and are not used.
FR_INLINE square_test set_up_edge(const fr_tile *tile, const fr_triangle_setup *setup, size_t first, int edge,
                                  small_edges *edges, int samples) {
    const fr_edge_lanes line = fr_find_edge(setup, first, edge, tile->plan->fill_rule_sign);
    if (edge < 2) {
        vf_store(edges->edge_x[edge] + first, line.a);
        vf_store(edges->edge_y[edge] + first, line.b);
    }
    const vuint a = (vuint)vf_to_int(line.a);
    const vuint b = (vuint)vf_to_int(line.b);
    const vuint c = (vuint)vi_select(line.owns_ties, vi_splat(0), vi_splat(-1)) - a * (vuint)vf_to_int(line.from_x) -
                    b * (vuint)vf_to_int(line.from_y);
    vfloat lowest = vf_splat(0);
    FR_UNROLL
    for (int sample = 0; sample < samples; sample++) {
        const vuint at_sample =
            c + a * (uint32_t)fr_sample_offset(samples, sample, 0) + b * (uint32_t)fr_sample_offset(samples, sample, 1);
        const vfloat threshold = vi_to_float(-((vint)at_sample >> FR_SUBPIXEL_BITS));
        vf_store(edges->threshold[sample][edge] + first, edge < 2 ? threshold : -threshold);
        lowest = sample ? vf_min(lowest, threshold) : threshold;
    }
    lowest = vf_fma(vf_max(line.a, vf_splat(0)), vf_splat(1 - FR_SQUARE), lowest);
    lowest = vf_fma(vf_max(line.b, vf_splat(0)), vf_splat(1 - FR_SQUARE), lowest);
    return (square_test){line.a, line.b, lowest};
}

// Of the `lanes` of the vector of triangles from `first` on. Returns the list's new end.
FR_INLINE int32_t *list_stamps(const fr_tile *tile, const fr_triangle_setup *setup, size_t first, uint32_t lanes,
                               small_edges *edges, int32_t *stamps, int samples) {
    const square_test tests[3] = {set_up_edge(tile, setup, first, 0, edges, samples),
                                  set_up_edge(tile, setup, first, 1, edges, samples),
                                  set_up_edge(tile, setup, first, 2, edges, samples)};
    const vint indices = vi_lane_numbers() + (int32_t)first;
    const vint last[2] = {vi_load(setup->last[0] + first), vi_load(setup->last[1] + first)};
    vmask walking = vm_from_bits(lanes);
    const vint first_x = vi_select(walking, vi_load(setup->first[0] + first) & -FR_SQUARE, vi_splat(0));
    vint x = first_x;
    vint y = vi_select(walking, vi_load(setup->first[1] + first) & -FR_SQUARE, vi_splat(0));
    do {
        vmask touched = walking;
        FR_UNROLL
        for (int edge = 0; edge < 3; edge++) {
            const vfloat value = vf_fma(tests[edge].a, vi_to_float(x), tests[edge].b * vi_to_float(y));
            touched = vm_and_less_equal(touched, tests[edge].reach, value);
        }
        const vint stamp = indices + x * ((1 << STAMP_COLUMN) / FR_SQUARE) + y * ((1 << STAMP_ROW) / FR_SQUARE);
        vi_compress(stamps, vm_to_bits(touched), stamp);
        stamps += __builtin_popcount(vm_to_bits(touched));

        x += FR_SQUARE;
        const vmask same_row = vi_less_equal(x, last[0]);
        x = vi_select(same_row, x, first_x);
        y = vi_select(same_row, y, y + FR_SQUARE);
        walking = vm_and(walking, vi_less_equal(y, last[1]));
    } while (vm_to_bits(walking));
    return stamps;
}

FR_INLINE void test_stamp(fr_tile *tile, const fr_triangle_setup *setup, const small_edges *edges, uint32_t stamp,
                          const fr_depth_plan *adjustment, int samples) {
    const size_t i = stamp & 0xff;
    const size_t column = stamp >> STAMP_COLUMN & 0xff;
    const vfloat x = tile->block_x[column];
    // As copies, the stores below cannot make them be loaded again.
    const vfloat across[2] = {edges->edge_x[0][i] * x, edges->edge_x[1][i] * x};
    const vfloat down[2] = {vf_splat(edges->edge_y[0][i]), vf_splat(edges->edge_y[1][i])};
    fr_depth_plane plane = fr_depth_plane_of(setup, i, samples);
    FR_UNROLL
    for (size_t part = 0; part < FR_BLOCKS_A_SQUARE; part++) {
        const size_t row = (stamp >> STAMP_ROW) * FR_BLOCKS_A_SQUARE + part;
        const vfloat y = tile->block_y[row];
        const vfloat values[2] = {vf_fma(down[0], y, across[0]), vf_fma(down[1], y, across[1])};
        vmask covered[FR_MAX_SAMPLES];
        FR_UNROLL
        for (int sample = 0; sample < samples; sample++) {
            const vmask first = vf_less_equal(vf_splat(edges->threshold[sample][0][i]), values[0]);
            const vmask two = vm_and_less_equal(first, vf_splat(edges->threshold[sample][1][i]), values[1]);
            covered[sample] = vm_and_less_equal(two, values[0] + values[1], vf_splat(edges->threshold[sample][2][i]));
        }
        fr_test_depths(tile, &tile->cells[(row * FR_BLOCK_COLUMNS + column) * samples], &plane, x, y, covered,
                       adjustment, samples);
    }
}

// Neighbours in the list often share a block, and would wait for each other. Its two halves seldom do.
FR_INLINE void test_stamps(fr_tile *tile, const fr_triangle_setup *setup, const small_edges *edges, const int32_t *end,
                           int samples) {
    const fr_depth_plan *adjustment = setup->adjustment;
    const int32_t *low = tile->stamps;
    for (const int32_t *high = end - 1; low <= high; low++, high--) {
        test_stamp(tile, setup, edges, (uint32_t)*low, adjustment, samples);
        if (low < high) {
            test_stamp(tile, setup, edges, (uint32_t)*high, adjustment, samples);
        }
    }
}

#endif

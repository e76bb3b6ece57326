// The one depth formula and the one depth test, which triangles of every size go through.
#ifndef FRUSTA_RASTER_KERNELS_DEPTH_TEST_H
#define FRUSTA_RASTER_KERNELS_DEPTH_TEST_H

#include "raster/kernels/tile.h"

// The triangles of a patch that are in the tile, ready to cover. x and y are a pixel's coordinates in the tile.
typedef struct fr_setup {
    // Each sample's depth is (depth_x x + depth_y y) + depth[sample].
    alignas(64) float depth_x[FR_CLUSTER_TRIANGLES], depth_y[FR_CLUSTER_TRIANGLES];
    float depth[FR_MAX_SAMPLES][FR_CLUSTER_TRIANGLES];
    // In a small triangle a sample is covered when edge_x x + edge_y y >= threshold[sample] for all three edges. These
    // are whole numbers below 2^24, so floats are exact, and they multiply faster than integers.
    float edge_x[3][FR_CLUSTER_TRIANGLES], edge_y[3][FR_CLUSTER_TRIANGLES];
    float threshold[FR_MAX_SAMPLES][3][FR_CLUSTER_TRIANGLES];
    int32_t owner[FR_CLUSTER_TRIANGLES];
    int32_t triangles[FR_CLUSTER_TRIANGLES + FR_LANES]; // packed
} fr_setup;

// Among the `tied` lanes, those whose present owner was submitted before `challenger`.
uint32_t fr_lost_ties(const fr_tile *tile, const fr_cell *cell, uint32_t tied, int32_t challenger);

// Covers triangle `i` of the setup, whatever its size. `box` is in the tile's pixels.
void fr_cover_large_triangle(fr_tile *tile, const fr_patch *patch, const fr_setup *setup, uint32_t i, fr_box box);

FR_INLINE vfloat fr_depth_slope(const fr_setup *setup, size_t i, vfloat x, vfloat y) {
    return vf_fma(vf_splat(setup->depth_x[i]), x, setup->depth_y[i] * y);
}

FR_INLINE void fr_test_depth(const fr_tile *tile, fr_cell *cell, vmask covered, vfloat depth, const int32_t *owner) {
    vmask wins = vm_and_less_equal(covered, depth, cell->depth);
    const uint32_t tied = vm_to_bits(vm_and_equal(wins, depth, cell->depth));
    if (__builtin_expect(tied != 0, 0)) {
        wins = vm_from_bits(vm_to_bits(wins) ^ fr_lost_ties(tile, cell, tied, *owner));
    }
    cell->depth = vf_select(wins, depth, cell->depth);
    cell->owner = vi_select(wins, vi_splat(*owner), cell->owner);
}

#endif

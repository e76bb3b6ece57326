// The depth test where the nearest wins.
#ifndef FRUSTA_RASTER_KERNELS_DEPTH_TEST_H
#define FRUSTA_RASTER_KERNELS_DEPTH_TEST_H

#include "raster/kernels/setup.h"

#include <math.h>

// Among the `tied` lanes, those that their present owner keeps from `challenger`.
uint32_t fr_lost_ties(const fr_tile *tile, const fr_cell *cell, uint32_t tied, int32_t challenger);

// Covers triangle `i` of the setup, whatever its size. `box` is in the tile's pixels.
void fr_cover_large_triangle(fr_tile *tile, const fr_patch *patch, const fr_setup *setup, uint32_t i, fr_box box);

FR_INLINE void fr_test_depth(const fr_tile *tile, fr_cell *cell, vmask covered, vfloat depth, const int32_t *owner) {
    vmask wins = vm_and_less_equal(covered, depth, cell->depth);
    const uint32_t tied = vm_to_bits(vm_and_equal(wins, depth, cell->depth));
    if (__builtin_expect(tied != 0, 0)) {
        wins = vm_from_bits(vm_to_bits(wins) ^ fr_lost_ties(tile, cell, tied, *owner));
    }
    // The same as taking the winners', but the next triangle in this block need not wait for the comparison.
    cell->depth = vf_min(vf_select(covered, depth, vf_splat(INFINITY)), cell->depth);
    cell->owner = vi_select(wins, vi_splat(*owner), cell->owner);
}

#endif

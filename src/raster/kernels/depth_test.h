// The depth test where the nearest wins.
#ifndef FRUSTA_RASTER_KERNELS_DEPTH_TEST_H
#define FRUSTA_RASTER_KERNELS_DEPTH_TEST_H

#include "raster/kernels/setup.h"

#include <math.h>

// Settles a block as fr_take_nearer does, where some of the `depths` equal those that are there.
void fr_settle_ties(const fr_tile *tile, fr_cell *cells, const vfloat *depths, int32_t challenger);

// Covers triangle `i` of the setup, whatever its size. `box` is in the tile's pixels.
void fr_cover_large_triangle(fr_tile *tile, const fr_patch *patch, const fr_setup *setup, uint32_t i, fr_box box);

// A depth is NaN where its triangle does not cover the sample.
FR_INLINE void fr_take_nearer(fr_cell *cell, vfloat depth, int32_t owner) {
    const vmask wins = vf_less_equal(depth, cell->depth);
    // The same as taking the winners', but the next triangle in this block need not wait for the comparison.
    cell->depth = vf_min(depth, cell->depth);
    cell->owner = vi_select(wins, vi_splat(owner), cell->owner);
}

// Tests triangle `i` of the setup in one block, whose samples are in `cells`.
FR_INLINE void fr_test_depths(const fr_tile *tile, fr_cell *cells, const fr_setup *setup, size_t i, vfloat offset,
                              const vmask *covered, int samples) {
    vfloat depths[FR_MAX_SAMPLES];
    FR_UNROLL
    for (int sample = 0; sample < samples; sample++) {
        depths[sample] = vf_select(covered[sample], offset + setup->depth[sample][i], vf_splat(NAN));
    }
    if (__builtin_expect(setup->adjustment != NULL, 0)) {
        FR_UNROLL
        for (int sample = 0; sample < samples; sample++) {
            depths[sample] = fr_adjust_depth(setup->adjustment, depths[sample]);
        }
    }
    uint32_t tied = 0;
    FR_UNROLL
    for (int sample = 0; sample < samples; sample++) {
        tied |= vm_to_bits(vf_equal(depths[sample], cells[sample].depth));
    }
    const int32_t owner = setup->owner[i];
    if (__builtin_expect(tied != 0, 0)) {
        vfloat in_memory[FR_MAX_SAMPLES]; // so that otherwise they can stay in registers
        FR_UNROLL
        for (int sample = 0; sample < samples; sample++) {
            in_memory[sample] = depths[sample];
        }
        fr_settle_ties(tile, cells, in_memory, owner);
        return;
    }
    FR_UNROLL
    for (int sample = 0; sample < samples; sample++) {
        fr_take_nearer(&cells[sample], depths[sample], owner);
    }
}

#endif

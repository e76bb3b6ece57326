// The depth test where the nearest wins.
#ifndef FRUSTA_RASTER_KERNELS_DEPTH_TEST_H
#define FRUSTA_RASTER_KERNELS_DEPTH_TEST_H

#include "raster/kernels/setup.h"

#include <math.h>

// Of two owners at one depth. The holder may be FR_NO_OWNER.
__attribute__((pure)) bool fr_wins_tie(const fr_tile *tile, int32_t challenger, int32_t holder);

// Covers triangle `i` of the setup, whatever its size.
void fr_cover_large_triangle(fr_tile *tile, const fr_triangle_setup *setup, uint32_t i);

// A depth is NaN where its triangle does not cover the sample.
FR_INLINE void fr_take_nearer(fr_cell *cell, vfloat depth, int32_t owner) {
    const vmask wins = vf_less_equal(depth, cell->depth);
    // The same as taking the winners', but the next triangle in this block need not wait for the comparison.
    cell->depth = vf_min(depth, cell->depth);
    cell->owner = vi_select(wins, vi_splat(owner), cell->owner);
}

// One triangle of a setup, in every lane.
typedef struct fr_depth_plane {
    vfloat x, y, at[FR_MAX_SAMPLES];
    int32_t owner;
    int32_t beaten, unbeaten; // the last owners that it has won a tie with and lost one to, or else itself
} fr_depth_plane;

FR_INLINE fr_depth_plane fr_depth_plane_of(const fr_triangle_setup *setup, size_t i, int samples) {
    fr_depth_plane plane;
    plane.x = vf_splat(setup->depth_x[i]);
    plane.y = vf_splat(setup->depth_y[i]);
    FR_UNROLL
    for (int sample = 0; sample < samples; sample++) {
        plane.at[sample] = vf_splat(setup->depth[sample][i]);
    }
    plane.owner = plane.beaten = plane.unbeaten = setup->owner[i];
    return plane;
}

// The lanes of `tied` that stay with their owners. A coincident triangle meets the same few again and again.
FR_INLINE uint32_t fr_lost_ties(const fr_tile *tile, fr_depth_plane *plane, vint owners, uint32_t tied) {
    uint32_t lost = tied & vm_to_bits(vi_equal(owners, vi_splat(plane->unbeaten)));
    tied &= ~lost & ~vm_to_bits(vi_equal(owners, vi_splat(plane->beaten)));
    while (__builtin_expect(tied != 0, 0)) {
        const int32_t holder = owners[__builtin_ctz(tied)];
        const uint32_t held = tied & vm_to_bits(vi_equal(owners, vi_splat(holder)));
        const bool wins = fr_wins_tie(tile, plane->owner, holder);
        plane->beaten = wins ? holder : plane->beaten;
        plane->unbeaten = wins ? plane->unbeaten : holder;
        lost |= wins ? 0 : held;
        tied ^= held;
    }
    return lost;
}

// Of the plane, only the owners are used.
FR_INLINE void fr_keep_nearest(const fr_tile *tile, fr_cell *cells, fr_depth_plane *plane, vfloat *depths,
                               int samples) {
    uint32_t tied = 0;
    FR_UNROLL
    for (int sample = 0; sample < samples; sample++) {
        tied |= vm_to_bits(vf_equal(depths[sample], cells[sample].depth));
    }
    if (__builtin_expect(tied != 0, 0)) {
        FR_UNROLL
        for (int sample = 0; sample < samples; sample++) {
            const uint32_t lost = fr_lost_ties(tile, plane, cells[sample].owner,
                                               vm_to_bits(vf_equal(depths[sample], cells[sample].depth)));
            depths[sample] = vf_select(vm_from_bits(lost), vf_splat(NAN), depths[sample]);
        }
    }
    FR_UNROLL
    for (int sample = 0; sample < samples; sample++) {
        fr_take_nearer(&cells[sample], depths[sample], plane->owner);
    }
}

// Tests it in the block of the pixels (x, y), whose samples are in `cells`.
FR_INLINE void fr_test_depths(const fr_tile *tile, fr_cell *cells, fr_depth_plane *plane, vfloat x, vfloat y,
                              const vmask *covered, const fr_depth_plan *adjustment, int samples) {
    const vfloat offset = fr_depth_offset(plane->x, plane->y, x, y);
    vfloat depths[FR_MAX_SAMPLES];
    FR_UNROLL
    for (int sample = 0; sample < samples; sample++) {
        depths[sample] = vf_or_nan(covered[sample], offset + plane->at[sample]);
    }
    if (__builtin_expect(adjustment != NULL, 0)) {
        FR_UNROLL
        for (int sample = 0; sample < samples; sample++) {
            depths[sample] = fr_adjust_depth(adjustment, depths[sample]);
        }
    }
    fr_keep_nearest(tile, cells, plane, depths, samples);
}

#endif

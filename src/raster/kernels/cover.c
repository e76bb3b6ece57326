// Covers patches where the nearest wins. Each triangle takes the path for its size, and all paths give the same result.
#include "raster/kernels/cover_small.h"
#include "raster/kernels/cover_tiny.h"

#define FETCH_AHEAD 6 // patches

FR_INLINE void cover_setup(fr_tile *tile, fr_triangle_setup *setup, int samples) {
    fr_measure_triangles(tile, setup, samples);
    fr_find_depth_planes(setup, samples);
    small_edges edges;
    int32_t *stamps_end = tile->stamps;
    tiny_vectors narrow;
    tiny_vectors wide;
    narrow.count = wide.count = 0;
    for (uint32_t first = 0; first < setup->count; first += FR_LANES) {
        const uint32_t drawn = setup->sizes[first / FR_LANES].drawn;
        const uint32_t small = drawn & setup->sizes[first / FR_LANES].small;
        if (!(drawn & ~setup->sizes[first / FR_LANES].within_4)) {
            tiny_vectors *own = drawn & ~setup->sizes[first / FR_LANES].within_2 ? &wide : &narrow;
            own->firsts[own->count++] = first;
            continue;
        }
        if (small) {
            stamps_end = list_stamps(tile, setup, first, small, &edges, stamps_end, samples);
        }
        for (uint32_t large = drawn ^ small; large; large &= large - 1) {
            fr_cover_large_triangle(tile, setup, first + (uint32_t)__builtin_ctz(large));
        }
    }
    test_stamps(tile, setup, &edges, stamps_end, samples);
    cover_tiny_triangles(tile, setup, &narrow, 2, samples);
    cover_tiny_triangles(tile, setup, &wide, 4, samples);
    setup->count = 0;
}

__attribute__((noinline)) static void cover(fr_tile *tile, fr_triangle_setup *setup) {
    FR_WITH_SAMPLES(tile, cover_setup, tile, setup);
}

FR_INLINE void cover_visits(fr_tile *tile, const uint32_t *visits, size_t count, int samples) {
    const fr_draw_plan *draw = fr_draw_of(tile, visits[0]);
    fr_triangle_setup setup;
    fr_begin_setup(&setup, draw);
    // One patch is selected before the last one's count is branched on, so that there is work to do meanwhile.
    fr_selection selections[2];
    for (size_t i = 1; i < count; i++) {
        __builtin_prefetch(
            &draw->desc->geometry->clusters[tile->visits[visits[i]].entry->patch.cluster].first_triangle);
    }
    for (size_t i = 0, fetched = 1; i <= count; i++) {
        for (; fetched < FR_MIN(i + 1 + FETCH_AHEAD, count); fetched++) {
            fr_cluster_prefetch(draw->desc->geometry, tile->visits[visits[fetched]].entry->patch.cluster);
        }
        if (i < count && fr_is_binned_by_bounds(tile->visits[visits[i]].entry)) {
            fr_select_unread(tile, draw, visits[i], &selections[i % 2], samples);
        } else if (i < count) {
            fr_select_binned(tile, visits[i], fr_make_patch(tile, visits[i], true), &selections[i % 2]);
        }
        if (i > 0) {
            fr_add_triangles(&setup, &selections[(i - 1) % 2]);
        }
        if (setup.count >= FR_ENOUGH_TRIANGLES || (i == count && setup.count)) {
            cover(tile, &setup);
        }
    }
}

void fr_cover_visits(fr_tile *tile, const uint32_t *visits, size_t count) {
    FR_WITH_SAMPLES(tile, cover_visits, tile, visits, count);
}

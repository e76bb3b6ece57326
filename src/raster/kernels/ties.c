// Equal depths. Triangles arrive in clusters, nearest first, so the order of submission has to be looked up.
#include "raster/kernels/depth_test.h"

static uint32_t submission_of(const fr_tile *tile, fr_patch_name name, int32_t owner) {
    const fr_geometry *geometry = tile->plan->draws.items[name.draw].desc->geometry;
    const uint32_t number = name.clipped == FR_UNCLIPPED ? (uint32_t)owner & FR_OWNER_TRIANGLE : name.clipped;
    return geometry->submissions[geometry->clusters[name.cluster].first_triangle + number];
}

static bool submitted_before(const fr_tile *tile, int32_t a, int32_t b) {
    const fr_patch_name p = tile->visits[a >> FR_OWNER_SHIFT].entry->patch;
    const fr_patch_name q = tile->visits[b >> FR_OWNER_SHIFT].entry->patch;
    if (p.draw != q.draw) {
        return p.draw < q.draw;
    }
    if (p.instance != q.instance) {
        return p.instance < q.instance;
    }
    return submission_of(tile, p, a) < submission_of(tile, q, b);
}

uint32_t fr_lost_ties(const fr_tile *tile, const fr_cell *cell, uint32_t tied, int32_t challenger) {
    uint32_t lost = 0;
    while (tied) {
        const int32_t holder = cell->owner[__builtin_ctz(tied)];
        const uint32_t held = tied & vm_to_bits(vi_equal(cell->owner, vi_splat(holder)));
        if (holder == FR_NO_OWNER || submitted_before(tile, holder, challenger)) {
            lost |= held;
        }
        tied ^= held;
    }
    return lost;
}

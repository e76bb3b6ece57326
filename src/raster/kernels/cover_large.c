// Covers one large triangle where the nearest wins.
#include "raster/kernels/depth_test.h"
#include "raster/kernels/walk.h"

typedef struct subject {
    fr_depth_plane plane;
    fr_tile *tile;
    const fr_depth_plan *adjustment;
} subject;

static inline void test_block(void *user, const fr_tile_edge *edges, int32_t column, int32_t row, int samples) {
    subject *s = user;
    fr_cell *cells = &s->tile->cells[(row * FR_BLOCK_COLUMNS + column) * samples];
    vmask covered[FR_MAX_SAMPLES];
    FR_UNROLL
    for (int sample = 0; sample < samples; sample++) {
        covered[sample] = fr_covered_in_block(edges, column, row, sample);
    }
    fr_test_depths(s->tile, cells, &s->plane, s->tile->block_x[column], s->tile->block_y[row], covered, s->adjustment,
                   samples);
}

FR_INLINE void cover_triangle(fr_tile *tile, const fr_triangle_setup *setup, uint32_t i, int samples) {
    subject s = {fr_depth_plane_of(setup, i, samples), tile, setup->adjustment};
    fr_walk_triangle(tile, setup, i, test_block, &s, samples);
}

FR_FLATTEN void fr_cover_large_triangle(fr_tile *tile, const fr_triangle_setup *setup, uint32_t i) {
    FR_WITH_SAMPLES(tile, cover_triangle, tile, setup, i);
}

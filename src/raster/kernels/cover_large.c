// Covers one large triangle where the nearest wins.
#include "raster/kernels/depth_test.h"
#include "raster/kernels/walk.h"

typedef struct subject {
    fr_tile *tile;
    const fr_setup *setup;
    uint32_t i;
} subject;

static inline void test_block(void *user, const fr_tile_edge *edges, int32_t column, int32_t row, int samples) {
    const subject *s = user;
    const vfloat offset = fr_depth_offset(s->setup, s->i, s->tile->block_x[column], s->tile->block_y[row]);
    fr_cell *cells = &s->tile->cells[(row * FR_BLOCK_COLUMNS + column) * samples];
    vmask covered[FR_MAX_SAMPLES];
    FR_UNROLL
    for (int sample = 0; sample < samples; sample++) {
        covered[sample] = fr_covered_in_block(edges, column, row, sample);
    }
    fr_test_depths(s->tile, cells, s->setup, s->i, offset, covered, samples);
}

FR_FLATTEN void fr_cover_large_triangle(fr_tile *tile, const fr_patch *patch, const fr_setup *setup, uint32_t i,
                                        fr_box box) {
    subject s = {tile, setup, i};
    FR_WITH_SAMPLES(tile, fr_walk_triangle, tile, patch, setup->triangles[i], box, test_block, &s);
}

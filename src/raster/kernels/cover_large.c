// Covers one large triangle. A row of blocks is classified at a time, one block in each lane, and blocks that are
// wholly inside skip the edge tests.
#include "raster/edge.h"
#include "raster/kernels/depth_test.h"

// An edge in 32 bits: a sample of the tile's pixel (x, y) is inside when a x + b y + c[sample] >= 0.
typedef struct tile_edge {
    vint across_block;  // a x + b y for each pixel of the first block
    vint across_blocks; // a x for the first pixel of each of the first blocks
    int32_t a, b, c[FR_MAX_SAMPLES];
    int32_t c_most, c_least; // over all the samples of a block, from its first pixel
} tile_edge;

// Dividing by FR_SUBPIXELS and rounding down changes no sample's sign. An edge that crosses the tile then stays within
// 32 bits all over it, and one that does not is dropped.
FR_INLINE tile_edge narrow_edge(fr_edge wide, int samples) {
    if (fr_edge_least(wide) >= 0) {
        wide = (fr_edge){0};
    }
    tile_edge edge = {.a = (int32_t)wide.a, .b = (int32_t)wide.b, .c_most = INT32_MIN, .c_least = INT32_MAX};
    FR_UNROLL
    for (int sample = 0; sample < samples; sample++) {
        const int64_t c =
            wide.c + wide.a * fr_sample_offset(samples, sample, 0) + wide.b * fr_sample_offset(samples, sample, 1);
        edge.c[sample] = (int32_t)(c >> FR_SUBPIXEL_BITS);
        edge.c_most = FR_MAX(edge.c_most, edge.c[sample]);
        edge.c_least = FR_MIN(edge.c_least, edge.c[sample]);
    }
    edge.c_most += FR_MAX(edge.a, 0) * (FR_BLOCK_WIDTH - 1) + FR_MAX(edge.b, 0) * (FR_BLOCK_HEIGHT - 1);
    edge.c_least += FR_MIN(edge.a, 0) * (FR_BLOCK_WIDTH - 1) + FR_MIN(edge.b, 0) * (FR_BLOCK_HEIGHT - 1);
    edge.across_block = edge.a * fr_x_in_block() + edge.b * fr_y_in_block();
    edge.across_blocks = edge.a * FR_BLOCK_WIDTH * vi_lane_numbers();
    return edge;
}

typedef struct block_row {
    uint32_t touched, filled; // a bit for each column
} block_row;

FR_INLINE block_row classify_row(const tile_edge edges[3], int32_t y) {
    block_row row = {0, 0};
    FR_UNROLL
    for (int32_t column = 0; column < FR_BLOCK_COLUMNS; column += FR_LANES) {
        vint most = {0};
        vint least = {0};
        FR_UNROLL
        for (int i = 0; i < 3; i++) {
            const int32_t start = edges[i].a * column * FR_BLOCK_WIDTH + edges[i].b * y;
            most |= edges[i].across_blocks + (start + edges[i].c_most);
            least |= edges[i].across_blocks + (start + edges[i].c_least);
        }
        row.touched |= vm_to_bits(vi_less_equal(vi_splat(0), most)) << column;
        row.filled |= vm_to_bits(vi_less_equal(vi_splat(0), least)) << column;
    }
    return row;
}

// `edges` is NULL for a block that is wholly inside.
FR_INLINE void test_block(fr_tile *tile, const fr_setup *setup, uint32_t i, const tile_edge *edges, int32_t column,
                          int32_t row, int samples) {
    const vfloat slope = fr_depth_slope(setup, i, tile->block_x[column], tile->block_y[row]);
    fr_cell *cells = &tile->cells[(row * FR_BLOCK_COLUMNS + column) * samples];
    FR_UNROLL
    for (int sample = 0; sample < samples; sample++) {
        vint signs = {0};
        for (int e = 0; edges && e < 3; e++) {
            const int32_t start = edges[e].a * column * FR_BLOCK_WIDTH + edges[e].b * row * FR_BLOCK_HEIGHT;
            signs |= edges[e].across_block + (start + edges[e].c[sample]);
        }
        const vmask covered = vi_less_equal(vi_splat(0), signs);
        fr_test_depth(tile, &cells[sample], covered, slope + setup->depth[sample][i], &setup->owner[i]);
    }
}

FR_INLINE void cover(fr_tile *tile, const fr_patch *patch, const fr_setup *setup, uint32_t i, fr_box box, int samples) {
    fr_edge wide[3];
    fr_edges_of(tile->plan, patch, setup->triangles[i], tile->column, tile->row, wide);
    if (fr_edges_miss_tile(wide)) {
        return;
    }
    const tile_edge edges[3] = {narrow_edge(wide[0], samples), narrow_edge(wide[1], samples),
                                narrow_edge(wide[2], samples)};
    const uint32_t in_box = (2U << box.max[0] / FR_BLOCK_WIDTH) - (1U << box.min[0] / FR_BLOCK_WIDTH);
    for (int32_t row = box.min[1] / FR_BLOCK_HEIGHT; row <= box.max[1] / FR_BLOCK_HEIGHT; row++) {
        const block_row blocks = classify_row(edges, row * FR_BLOCK_HEIGHT);
        for (uint32_t columns = blocks.filled & in_box; columns; columns &= columns - 1) {
            test_block(tile, setup, i, NULL, __builtin_ctz(columns), row, samples);
        }
        for (uint32_t columns = blocks.touched & ~blocks.filled & in_box; columns; columns &= columns - 1) {
            test_block(tile, setup, i, edges, __builtin_ctz(columns), row, samples);
        }
    }
}

void fr_cover_large_triangle(fr_tile *tile, const fr_patch *patch, const fr_setup *setup, uint32_t i, fr_box box) {
    FR_WITH_SAMPLES(tile, cover, tile, patch, setup, i, box);
}

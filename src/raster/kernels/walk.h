// Finds the blocks that one triangle of any size covers. A row of blocks is classified at a time, one block in each
// lane, and blocks that are wholly inside skip the edge tests.
#ifndef FRUSTA_RASTER_KERNELS_WALK_H
#define FRUSTA_RASTER_KERNELS_WALK_H

#include "raster/edge.h"
#include "raster/kernels/setup.h"

// An edge in 32 bits: a sample of the tile's pixel (x, y) is inside when a x + b y + c[sample] >= 0.
typedef struct fr_tile_edge {
    vint across_block;  // a x + b y for each pixel of the first block
    vint across_blocks; // a x for the first pixel of each of the first blocks
    int32_t a, b, c[FR_MAX_SAMPLES];
    int32_t c_most, c_least; // over all the samples of a block, from its first pixel
} fr_tile_edge;

// Dividing by FR_SUBPIXELS and rounding down changes no sample's sign. An edge that crosses the tile then stays within
// 32 bits all over it, and one that does not is dropped.
FR_INLINE fr_tile_edge fr_narrow_edge(fr_edge wide, int samples) {
    if (fr_edge_least(wide) >= 0) {
        wide = (fr_edge){0};
    }
    fr_tile_edge edge = {.a = (int32_t)wide.a, .b = (int32_t)wide.b, .c_most = INT32_MIN, .c_least = INT32_MAX};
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

typedef struct fr_block_row {
    uint32_t touched, filled; // a bit for each column
} fr_block_row;

FR_INLINE fr_block_row fr_classify_row(const fr_tile_edge edges[3], int32_t y) {
    fr_block_row row = {0, 0};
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

// `edges` is NULL for a block that is wholly inside. The scissor is not applied.
FR_INLINE vmask fr_covered_in_block(const fr_tile_edge *edges, int32_t column, int32_t row, int sample) {
    vint signs = {0};
    for (int i = 0; edges && i < 3; i++) {
        const int32_t start = edges[i].a * column * FR_BLOCK_WIDTH + edges[i].b * row * FR_BLOCK_HEIGHT;
        signs |= edges[i].across_block + (start + edges[i].c[sample]);
    }
    return vi_less_equal(vi_splat(0), signs);
}

typedef void fr_block_action(void *user, const fr_tile_edge *edges, int32_t column, int32_t row, int samples);

// Of triangle `i` of the setup. Inlined, and `action` with it.
FR_INLINE void fr_walk_triangle(const fr_tile *tile, const fr_triangle_setup *setup, size_t i, fr_block_action *action,
                                void *user, int samples) {
    int64_t x[3];
    int64_t y[3];
    for (int corner = 0; corner < 3; corner++) {
        x[corner] = (int64_t)setup->x[corner][i];
        y[corner] = (int64_t)setup->y[corner][i];
    }
    const fr_box box = {{setup->first[0][i], setup->first[1][i]}, {setup->last[0][i], setup->last[1][i]}};
    fr_edge wide[3];
    fr_edges_through(tile->plan, x, y, wide);
    if (fr_edges_miss_tile(wide)) {
        return;
    }
    const fr_tile_edge edges[3] = {fr_narrow_edge(wide[0], samples), fr_narrow_edge(wide[1], samples),
                                   fr_narrow_edge(wide[2], samples)};
    const uint32_t in_box = (2U << box.max[0] / FR_BLOCK_WIDTH) - (1U << box.min[0] / FR_BLOCK_WIDTH);
    for (int32_t row = box.min[1] / FR_BLOCK_HEIGHT; row <= box.max[1] / FR_BLOCK_HEIGHT; row++) {
        const fr_block_row blocks = fr_classify_row(edges, row * FR_BLOCK_HEIGHT);
        for (uint32_t columns = blocks.filled & in_box; columns; columns &= columns - 1) {
            action(user, NULL, __builtin_ctz(columns), row, samples);
        }
        for (uint32_t columns = blocks.touched & ~blocks.filled & in_box; columns; columns &= columns - 1) {
            action(user, edges, __builtin_ctz(columns), row, samples);
        }
    }
}

#endif

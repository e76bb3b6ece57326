// A worker's buffers for one tile. They stay in its cache from the first triangle to the store.
#ifndef FRUSTA_RASTER_KERNELS_TILE_H
#define FRUSTA_RASTER_KERNELS_TILE_H

#include "raster/kernels/corners.h"

// A block is the pixels of one vector, row after row. Blocks are numbered row after row too.
#define FR_BLOCK_WIDTH 4
#define FR_BLOCK_HEIGHT (FR_LANES / FR_BLOCK_WIDTH)
#define FR_BLOCK_COLUMNS (FR_TILE_SIZE / FR_BLOCK_WIDTH)
#define FR_BLOCK_ROWS (FR_TILE_SIZE / FR_BLOCK_HEIGHT)
#define FR_BLOCKS (FR_BLOCK_COLUMNS * FR_BLOCK_ROWS)

FR_INLINE vint fr_x_in_block(void) {
    return vi_lane_numbers() & (FR_BLOCK_WIDTH - 1);
}

FR_INLINE vint fr_y_in_block(void) {
    return vi_lane_numbers() / FR_BLOCK_WIDTH;
}

// A sample's owner is its entry in the visibility buffer: a visit's index in the high bits, and the triangle's number
// in that visit's patch in the low ones.
#define FR_OWNER_SHIFT 7
#define FR_OWNER_TRIANGLE ((1 << FR_OWNER_SHIFT) - 1)
#define FR_NO_OWNER (-1)

// One sample of each pixel of a block.
typedef struct fr_cell {
    vfloat depth;
    vint owner;
} fr_cell;

// The lanes of a cell that one visit shades. A triangle is shaded in the first sample that it owns in a pixel. A
// span with no lanes is a whole batch of one triangle, from that block on; those come first in a visit's list.
typedef struct fr_pixel_span {
    uint16_t block, sample, lanes;
    uint16_t previous; // the visit's span before this one, or 0
} fr_pixel_span;

// A fragment is a triangle in a pixel, a byte each: its number in the patch, the x and y in the tile, and a bit for
// each sample that it owns.
enum {
    FR_FRAGMENT_X = 8,
    FR_FRAGMENT_Y = 16,
    FR_FRAGMENT_SAMPLES = 24
};

// Triangles up to so many pixels across are covered from a list of the squares that they may touch, or if the samples
// in their boxes also fit a window, from a list of their samples.
#define FR_SMALL_TRIANGLE 24
#define FR_TINY_TRIANGLE 6
// Triangles are set up once there are this many, and a patch may have brought nearly all of its own beyond that.
#define FR_ENOUGH_TRIANGLES 96
#define FR_SETUP_TRIANGLES (FR_ENOUGH_TRIANGLES + FR_CLUSTER_TRIANGLES)
#define FR_MAX_STAMPS (FR_SETUP_TRIANGLES * (FR_SMALL_TRIANGLE / FR_SQUARE + 2) * (FR_SMALL_TRIANGLE / FR_SQUARE + 2))
// The samples that a triangle covers are found a word of bits at a time.
#define FR_MAX_SPLATS (FR_SETUP_TRIANGLES * 32)

// Stamps and occlusion go by squares of pixels, which are the same whatever a block's height.
#define FR_SQUARE 4
#define FR_SQUARES (FR_TILE_SIZE / FR_SQUARE)
#define FR_BLOCKS_A_SQUARE (FR_SQUARE / FR_BLOCK_HEIGHT)
#define FR_SQUARES_A_TURN 3
#define FR_MOST_SPLITS 8 // halvings of a tile, which leave one square
typedef uint16_t fr_square_row __attribute__((vector_size(2 * FR_SQUARES), may_alias)); // a bit for each pixel

// A strip is a batch's worth of squares side by side. A compact batch meets fewer triangles and rows of texels.
#define FR_BLOCKS_A_STRIP (FR_BATCH / FR_LANES)

// From a strip's first block, square after square.
FR_INLINE size_t fr_block_in_strip(size_t i) {
    return i % FR_BLOCKS_A_SQUARE * FR_BLOCK_COLUMNS + i / FR_BLOCKS_A_SQUARE;
}

// One sample of each pixel of a block, each with a layer of its own or with an index of -1.
typedef struct fr_lane_layers {
    vfloat nearest, farthest, color[4];
    vint index;
} fr_lane_layers;

#define FR_MOST_LANE_LAYERS 256

struct fr_tile {
    fr_cell cells[FR_BLOCKS * FR_MAX_SAMPLES]; // at block * samples + sample
    vint stencils[FR_BLOCKS * FR_MAX_SAMPLES]; // likewise, if the pass has any use for them
    bool has_sample_colors; // whether samples with no owner have colours in the planes, or else the clear colour
    // If nothing will be drawn over a shaded colour, it can be tone mapped at once, and once for all its samples.
    bool tone_maps_early;

    // The coordinates of each block's pixels. Outside `scissor` they are NaN, which fails every test at no cost.
    vfloat block_x[FR_BLOCK_COLUMNS], block_y[FR_BLOCK_ROWS];

    alignas(64) uint16_t open[FR_SQUARES + FR_SQUARES_A_TURN][FR_SQUARES]; // see occlusion.h
    fr_square_row from_column[FR_TILE_SIZE + 1];                           // the pixels from each on

    fr_patch cluster, derived;
    alignas(64) fr_vertex_batch vertices;
    alignas(64) fr_pixel_batch pixels;
    // Of the `shaded` patch, from its first batch of several triangles on.
    fr_vertex_rows snapped_rows, exact_rows, varying_rows[FR_MAX_VARYINGS / 4];
    bool has_rows;
    alignas(64) int32_t fragments[FR_BATCH + FR_LANES];
    union {
        int32_t stamps[FR_MAX_STAMPS + FR_LANES];
        struct {
            int32_t places[FR_MAX_SPLATS + FR_LANES];
            float depths[FR_MAX_SPLATS + FR_LANES];
        } splats;
        uint16_t lens_stamps[(FR_CLUSTER_TRIANGLES + 1) * FR_SQUARES * FR_SQUARES];
        fr_pixel_span spans[1 + FR_BLOCKS * FR_MAX_SAMPLES * FR_LANES]; // while drawing
        fr_lane_layers lane_layers[FR_MOST_LANE_LAYERS];                // while blending sorted draws
        alignas(
            64) char staging[4 * FR_PLANE_BYTES]; // while loading or storing a tile that hangs over the image's edge
    };

    uint32_t shown[1 + FR_BLOCKS * FR_MAX_SAMPLES * FR_LANES]; // the visits that have spans
    uint32_t shown_count;

    fr_box part;                      // of the tile, in whole squares, to which the ordered path keeps
    fr_layers *layers;                // of that part, in a sorted phase
    uint32_t layer_counts[FR_BLOCKS]; // of each block

    const fr_pass_plan *plan;
    fr_visit *visits;
    uint32_t visits_made;
    fr_patch_name shaded; // whose varyings are in `vertices`
    int32_t column, row;
    uint32_t scissored;     // the draw that these two are for
    fr_box scissor;         // in the tile's pixels
    int32_t counts_from[2]; // a triangle whose box starts before this pixel is counted by another tile
    uint64_t triangle_count;

    // Each target's colours, as [sample][block][channel]. A triangle's colour is in the first sample that it owns in a
    // pixel. An integer is held as its bits, which are only ever moved.
    vfloat planes[];
};

FR_INLINE vfloat *fr_planes_of(fr_tile *tile, const fr_target_plan *target) {
    return tile->planes + target->first_plane * FR_BLOCKS;
}

// Whether each shaded colour is a finished pixel of the usual format. Its bits are then kept as one channel.
FR_INLINE bool fr_is_encoded_early(const fr_tile *tile, const fr_target_plan *target) {
    return target->slot == FR_COLOR_SLOT && target->image->format == FR_FORMAT_RGBA8_SRGB && !target->unpremultiply &&
           tile->plan->samples == 1 && tile->tone_maps_early && !tile->has_sample_colors;
}

// Where a block's channels for one sample start in those.
FR_INLINE size_t fr_color_index(size_t sample, size_t block, int channels) {
    return (sample * FR_BLOCKS + block) * channels;
}

// Calls `function(..., samples)` with the sample count as a constant, so that each count gets its own code.
#define FR_WITH_SAMPLES(tile, function, ...)                                                                           \
    ((tile)->plan->samples == 1 ? function(__VA_ARGS__, 1) : function(__VA_ARGS__, FR_MAX_SAMPLES))

// Likewise with a target's count of channels.
#define FR_WITH_CHANNELS(target, function, ...)                                                                        \
    ((target)->channels == 1 ? function(__VA_ARGS__, 1) : function(__VA_ARGS__, 4))

// The fragments of some triangles in a block, with no samples marked.
FR_INLINE vint fr_block_fragments(uint32_t block, vint triangles) {
    const uint32_t corner = block % FR_BLOCK_COLUMNS * FR_BLOCK_WIDTH << FR_FRAGMENT_X |
                            block / FR_BLOCK_COLUMNS * FR_BLOCK_HEIGHT << FR_FRAGMENT_Y;
    return triangles | (fr_x_in_block() << FR_FRAGMENT_X | fr_y_in_block() << FR_FRAGMENT_Y) | (int32_t)corner;
}

FR_INLINE vint fr_mark_sample(vint fragments, vmask covered, int sample) {
    return vi_select(covered, fragments | 1 << (FR_FRAGMENT_SAMPLES + sample), fragments);
}

FR_INLINE const fr_draw_plan *fr_draw_of(const fr_tile *tile, uint32_t visit) {
    return &tile->plan->draws.items[tile->visits[visit].entry->patch.draw];
}

FR_INLINE const fr_cluster *fr_cluster_of(const fr_tile *tile, uint32_t visit) {
    return &fr_draw_of(tile, visit)->desc->geometry->clusters[tile->visits[visit].entry->patch.cluster];
}

// A pixel shader's output, by its offset in the batch. A whole vector may be read from any lane of it, since more of
// the tile follows.
FR_INLINE const float *fr_output_at(const fr_tile *tile, size_t offset) {
    return (const float *)((const char *)tile + offsetof(fr_tile, pixels) + offset);
}

// A bit for each pixel of a block whose samples all have the same owner, or all have none.
FR_INLINE uint32_t fr_single_owner_pixels(const fr_cell *cells, int samples) {
    vint differences = {0};
    FR_UNROLL
    for (int sample = 1; sample < samples; sample++) {
        differences |= cells[sample].owner ^ cells[0].owner;
    }
    return vm_to_bits(vi_equal(differences, vi_splat(0)));
}

#endif

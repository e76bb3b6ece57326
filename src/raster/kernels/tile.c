// One tile from start to finish: find each sample's nearest triangle, shade those alone, and store.
#include "raster/kernels/tile.h"

#include <math.h>

// A plane's rounding can put a sample this much nearer than the nearest vertex.
#define DEPTH_ROUNDING 0x1p-18F

static void clear_cells(fr_tile *tile) {
    const int count = FR_BLOCKS * tile->plan->samples;
    for (int i = 0; i < count; i++) {
        tile->cells[i] = (fr_cell){vf_splat(INFINITY), vi_splat(FR_NO_OWNER)};
    }
}

FR_INLINE vfloat coordinates_within(vint coordinates, fr_box box, int axis) {
    const vmask inside = vm_and(vi_less_equal(vi_splat(box.min[axis]), coordinates),
                                vi_less_equal(coordinates, vi_splat(box.max[axis])));
    return vf_select(inside, vi_to_float(coordinates), vf_splat(NAN));
}

static void set_scissor(fr_tile *tile, const fr_draw_plan *draw) {
    const fr_box scissor = fr_box_within_tile(draw->pixels, tile->column, tile->row);
    if (memcmp(&scissor, &tile->scissor, sizeof scissor) == 0) {
        return;
    }
    tile->scissor = scissor;
    for (int column = 0; column < FR_BLOCK_COLUMNS; column++) {
        tile->block_x[column] = coordinates_within(fr_x_in_block() + column * FR_BLOCK_WIDTH, scissor, 0);
    }
    for (int row = 0; row < FR_BLOCK_ROWS; row++) {
        tile->block_y[row] = coordinates_within(fr_y_in_block() + row * FR_BLOCK_HEIGHT, scissor, 1);
    }
}

// Whether everything in the entry's box is already nearer than its patch.
static bool is_hidden(const fr_tile *tile, const fr_bin_entry *entry) {
    const vfloat nearest = vf_splat(entry->nearest - fabsf(entry->nearest) * DEPTH_ROUNDING);
    const int samples = tile->plan->samples;
    const int first = entry->min[0] / FR_BLOCK_WIDTH * samples;
    const int end = (entry->max[0] / FR_BLOCK_WIDTH + 1) * samples;
    // The box grows to whole 4x4 squares, so that every block height gives the same answer.
    for (int row = (entry->min[1] & ~3) / FR_BLOCK_HEIGHT; row <= (entry->max[1] | 3) / FR_BLOCK_HEIGHT; row++) {
        const fr_cell *cells = &tile->cells[row * FR_BLOCK_COLUMNS * samples];
        for (int i = first; i < end; i++) {
            if (vm_to_bits(vf_less(cells[i].depth, nearest)) != FR_ALL_LANES) {
                return false;
            }
        }
    }
    return true;
}

static const fr_patch *make_patch(fr_tile *tile, fr_patch_name name) {
    fr_project_cluster(tile->plan, name, &tile->cluster);
    if (name.clipped == FR_UNCLIPPED) {
        return &tile->cluster;
    }
    fr_clip_triangle(tile->plan, name, &tile->cluster, &tile->fan);
    return &tile->fan;
}

static const fr_draw_plan *draw_of(const fr_tile *tile, uint32_t visit) {
    return &tile->plan->draws.items[tile->visits[visit].entry->patch.draw];
}

static void cover_visits(fr_tile *tile, uint32_t count) {
    for (uint32_t visit = 0; visit < count; visit++) {
        const fr_bin_entry *entry = tile->visits[visit].entry;
        if (is_hidden(tile, entry)) {
            continue;
        }
        if (visit + 1 < count) {
            fr_cluster_prefetch(draw_of(tile, visit + 1)->desc->geometry, tile->visits[visit + 1].entry->patch.cluster);
        }
        set_scissor(tile, draw_of(tile, visit));
        fr_cover_patch(tile, visit, make_patch(tile, entry->patch));
    }
}

static uint32_t next_visible(const fr_tile *tile, uint32_t visit, uint32_t count) {
    while (visit < count && !tile->visits[visit].last_span) {
        visit++;
    }
    return visit;
}

static void prefetch_attributes(const fr_tile *tile, uint32_t visit) {
    const fr_draw *draw = draw_of(tile, visit)->desc;
    if (draw->shader->varying_count) {
        const fr_lanes *vertices = fr_cluster_vertices(draw->geometry, tile->visits[visit].entry->patch.cluster);
        fr_prefetch(vertices, draw->geometry->component_count * sizeof(fr_lanes));
    }
}

static void shade_visits(fr_tile *tile, uint32_t count) {
    for (uint32_t visit = next_visible(tile, 0, count); visit < count;) {
        const uint32_t next = next_visible(tile, visit + 1, count);
        if (next < count) {
            prefetch_attributes(tile, next);
        }
        fr_shade_patch(tile, visit, make_patch(tile, tile->visits[visit].entry->patch));
        visit = next;
    }
}

bool fr_draw_tile(fr_tile *tile, const fr_pass_plan *plan, int32_t column, int32_t row, fr_visits *visits) {
    tile->plan = plan;
    tile->visits = visits->items;
    tile->column = column;
    tile->row = row;
    bool hit = false;
    if (visits->count) {
        tile->scissor = (fr_box){{0, 0}, {-1, -1}};
        clear_cells(tile);
        cover_visits(tile, (uint32_t)visits->count);
        hit = fr_find_spans(tile);
    }
    if (hit && plan->desc->color) {
        shade_visits(tile, (uint32_t)visits->count);
    }
    fr_store_tile(tile, !hit);
    return hit;
}

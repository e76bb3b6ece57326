// One tile from start to finish, a phase of the pass at a time.
#include "raster/kernels/tile.h"

#include "base/cancel.h"

#include <math.h>

// A plane's rounding can put a sample this much nearer than the nearest vertex.
#define DEPTH_ROUNDING 0x1p-18F
#define VISITS_A_POLL 32 // a small picture has all its layers in one tile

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
    const float slack = tile->plan->draws.items[entry->patch.draw].depth.slack;
    const vfloat nearest = vf_splat(entry->nearest - fabsf(entry->nearest) * DEPTH_ROUNDING - slack);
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

static const fr_patch *make_patch(fr_tile *tile, uint32_t visit, bool position_only) {
    const fr_patch_name name = tile->visits[visit].entry->patch;
    tile->vertices.position_only = position_only;
    fr_project_cluster(tile->plan, name, &tile->vertices, &tile->cluster);
    if (name.part == FR_WHOLE_CLUSTER) {
        return &tile->cluster;
    }
    fr_derive_patch(tile->plan, name, &tile->cluster, &tile->derived);
    return &tile->derived;
}

static const fr_draw_plan *draw_of(const fr_tile *tile, uint32_t visit) {
    return &tile->plan->draws.items[tile->visits[visit].entry->patch.draw];
}

// The rasterizer reports it once the tiles are done.
static bool is_cancelled(fr_tile *tile) {
    return ++tile->visits_made % VISITS_A_POLL == 0 && fr_is_cancelled(tile->plan->context);
}

// The first visit from `visit` on that is not yet hidden, or `end`. It starts fetching that one's cluster.
static uint32_t next_unhidden(const fr_tile *tile, uint32_t visit, uint32_t end) {
    while (visit < end && is_hidden(tile, tile->visits[visit].entry)) {
        visit++;
    }
    if (visit < end) {
        fr_cluster_prefetch(draw_of(tile, visit)->desc->geometry, tile->visits[visit].entry->patch.cluster);
    }
    return visit;
}

static uint32_t next_visible(const fr_tile *tile, uint32_t visit, uint32_t end) {
    while (visit < end && !tile->visits[visit].last_span) {
        visit++;
    }
    return visit;
}

static void prefetch_attributes(const fr_tile *tile, uint32_t visit) {
    const fr_draw_plan *draw = draw_of(tile, visit);
    if (draw->shader->varying_count) {
        const fr_geometry *geometry = draw->desc->geometry;
        fr_prefetch(fr_cluster_vertices(geometry, tile->visits[visit].entry->patch.cluster),
                    geometry->component_count * sizeof(fr_lanes));
    }
}

// Finds each sample's nearest triangle, and shades those alone.
static bool draw_deferred(fr_tile *tile, uint32_t first, uint32_t end) {
    for (uint32_t visit = first; visit < end; visit++) {
        __builtin_prefetch(&draw_of(tile, visit)->desc->geometry->clusters[tile->visits[visit].entry->patch.cluster]);
    }
    // Looking ahead misses what one patch hides of the very next, but gives that one's memory time to arrive.
    for (uint32_t visit = next_unhidden(tile, first, end), next = 0; visit < end && !is_cancelled(tile); visit = next) {
        next = next_unhidden(tile, visit + 1, end);
        set_scissor(tile, draw_of(tile, visit));
        fr_cover_patch(tile, visit, make_patch(tile, visit, true));
    }
    const bool hit = fr_find_spans(tile);
    for (uint32_t visit = next_visible(tile, first, end); visit < end && tile->plan->target_count;) {
        const uint32_t next = next_visible(tile, visit + 1, end);
        if (next < end) {
            prefetch_attributes(tile, next);
        }
        fr_shade_patch(tile, visit, make_patch(tile, visit, false));
        visit = next;
    }
    return hit;
}

static bool draw_ordered(fr_tile *tile, uint32_t first, uint32_t end) {
    bool hit = false;
    for (uint32_t visit = first; visit < end && !is_cancelled(tile); visit++) {
        if (!is_hidden(tile, tile->visits[visit].entry)) {
            set_scissor(tile, draw_of(tile, visit));
            hit |= fr_draw_in_order(tile, visit, make_patch(tile, visit, false));
        }
    }
    return hit;
}

static bool draw_phases(fr_tile *tile, uint32_t count) {
    bool hit = false;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const uint32_t phase = fr_visit_phase(&tile->visits[first]);
        while (end < count && fr_visit_phase(&tile->visits[end]) == phase) {
            end++;
        }
        if (fr_phase_is_ordered(phase)) {
            if (!tile->has_sample_colors) {
                fr_expand_samples(tile);
            }
            hit |= draw_ordered(tile, first, end);
        } else {
            hit |= draw_deferred(tile, first, end);
            // The store takes colours either all from owners or all from samples.
            if (end < count || tile->has_sample_colors) {
                fr_expand_samples(tile);
            }
        }
    }
    return hit;
}

bool fr_draw_tile(fr_tile *tile, const fr_pass_plan *plan, int32_t column, int32_t row, fr_visits *visits) {
    tile->plan = plan;
    tile->visits = visits->items;
    tile->column = column;
    tile->row = row;
    tile->scissor = (fr_box){{0, 0}, {-1, -1}};
    tile->tone_maps_early = true;
    tile->visits_made = 0;
    bool hit = false;
    if (visits->count) {
        const uint32_t phase = fr_visit_phase(&visits->items[0]);
        tile->tone_maps_early =
            phase == fr_visit_phase(&visits->items[visits->count - 1]) && !fr_phase_is_ordered(phase);
        fr_load_targets(tile);
        hit = draw_phases(tile, (uint32_t)visits->count);
    }
    if (plan->target_count && plan->targets[0].tone_mapped && !tile->tone_maps_early) {
        fr_tone_map_samples(tile);
    }
    fr_store_targets(tile, visits->count == 0);
    return hit;
}

// Shaders may run over every lane of a batch, so none may hold what was never written.
void fr_init_tile(fr_tile *tile) {
    memset(&tile->vertices, 0, sizeof tile->vertices);
    memset(&tile->pixels, 0, sizeof tile->pixels);
}

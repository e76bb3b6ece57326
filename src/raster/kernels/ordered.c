// The path for draws whose result is more than "the nearest wins". Triangles are covered one after another.
#include "raster/kernels/queue.h"
#include "raster/kernels/walk.h"

FR_INLINE void enqueue(fr_queue *q, const fr_tile_edge *edges, int32_t column, int32_t row, bool only_reads_depth,
                       int samples) {
    fr_hit h = {(uint16_t)(row * FR_BLOCK_COLUMNS + column), q->next.triangle, q->next.back};
    const vfloat offset = fr_depth_offset_of(q, &h);
    vint fragments = fr_block_fragments(h.block, vi_splat(q->setup.owner[h.triangle] & FR_OWNER_TRIANGLE));
    FR_UNROLL
    for (int sample = 0; sample < samples; sample++) {
        const vmask covered = vm_and_less_equal(fr_covered_in_block(edges, column, row, sample), offset, offset);
        const fr_cell *cell = &q->tile->cells[h.block * samples + sample];
        uint32_t lanes = 0;
        if (only_reads_depth) {
            lanes = vm_to_bits(vm_and_less_equal(covered, offset + q->setup.depth[sample][h.triangle], cell->depth));
        } else {
            const vfloat depth = fr_sample_depth(&q->setup, h.triangle, offset, sample);
            lanes = fr_test_early(q, &h, sample, vm_to_bits(covered), depth, samples);
        }
        h.samples[sample] = (uint16_t)lanes;
        h.pixels |= (uint16_t)lanes;
        fragments =
            edges ? fr_mark_sample(fragments, covered, sample) : fragments | 1 << (FR_FRAGMENT_SAMPLES + sample);
    }
    q->any_passed |= only_reads_depth && h.pixels;
    if (!h.pixels || !(q->tests_late || q->draw->writes_color)) {
        return;
    }
    fr_add_fragments(q, h.pixels, fragments);
    // Field by field: a copy of the whole would wait for the narrow stores that made it.
    fr_hit *added = &q->hits[q->hit_count++];
    added->block = h.block;
    added->triangle = h.triangle;
    added->back = h.back;
    added->pixels = h.pixels;
    FR_UNROLL
    for (int sample = 0; sample < FR_MAX_SAMPLES; sample++) {
        added->samples[sample] = sample < samples ? h.samples[sample] : 0;
    }
}

// What enqueue does for a block that is wholly inside the triangle, if no sample of it is hidden either.
FR_INLINE bool enqueue_whole(fr_queue *q, int32_t column, int32_t row, int samples) {
    fr_tile *tile = q->tile;
    const uint32_t block = (uint32_t)(row * FR_BLOCK_COLUMNS + column);
    const size_t i = q->next.triangle;
    const vfloat offset = fr_depth_offset(vf_splat(q->setup.depth_x[i]), vf_splat(q->setup.depth_y[i]),
                                          tile->block_x[column], tile->block_y[row]);
    const fr_cell *cells = &tile->cells[block * samples];
    vmask shows = vf_less_equal(offset + q->setup.depth[0][i], cells[0].depth);
    FR_UNROLL
    for (int sample = 1; sample < samples; sample++) {
        shows = vm_and_less_equal(shows, offset + q->setup.depth[sample][i], cells[sample].depth);
    }
    if (vm_to_bits(shows) != FR_ALL_LANES || !q->draw->writes_color) {
        return false;
    }
    if (q->fragment_count + FR_LANES > FR_BATCH) {
        fr_flush_queue(q);
    }
    const int32_t marked = (q->setup.owner[i] & FR_OWNER_TRIANGLE) | ((1 << samples) - 1) << FR_FRAGMENT_SAMPLES;
    vi_store(tile->fragments + q->fragment_count, fr_block_fragments(block, vi_splat(marked)));
    q->fragment_count += FR_LANES;
    q->any_passed = true;
    const uint16_t others = samples > 1 ? FR_ALL_LANES : 0;
    q->hits[q->hit_count++] =
        (fr_hit){(uint16_t)block, q->next.triangle, q->next.back, FR_ALL_LANES, {FR_ALL_LANES, others, others, others}};
    return true;
}

static inline void enqueue_block(void *user, const fr_tile_edge *edges, int32_t column, int32_t row, int samples) {
    fr_queue *q = user;
    if (q->only_reads_depth && !edges && enqueue_whole(q, column, row, samples)) {
        return;
    }
    if (q->only_reads_depth) {
        enqueue(q, edges, column, row, true, samples);
    } else {
        enqueue(q, edges, column, row, false, samples);
    }
}

FR_INLINE void keep_to_part(fr_triangle_setup *setup, fr_box part) {
    for (size_t first = 0; first < setup->count; first += FR_LANES) {
        FR_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            const vint low = vi_max(vi_load(setup->first[axis] + first), vi_splat(part.min[axis]));
            const vint high = vi_min(vi_load(setup->last[axis] + first), vi_splat(part.max[axis]));
            vi_store(setup->first[axis] + first, low);
            vi_store(setup->last[axis] + first, high);
            setup->sizes[first / FR_LANES].drawn &= (uint16_t)vm_to_bits(vi_less_equal(low, high));
        }
    }
}

FR_INLINE void walk_triangles(fr_queue *q, uint32_t visit, int samples) {
    fr_selection selection;
    if (fr_is_binned_by_bounds(q->tile->visits[visit].entry)) {
        fr_select_unread(q->tile, q->draw, visit, &selection, samples);
    } else {
        fr_select_binned(q->tile, visit, q->patch, &selection);
    }
    fr_triangle_setup *setup = &q->setup;
    fr_begin_setup(setup, q->draw);
    fr_add_triangles(setup, &selection);
    fr_measure_triangles(q->tile, setup, samples);
    fr_find_depth_planes(setup, samples);
    keep_to_part(setup, q->tile->part);
    for (uint32_t i = 0; i < setup->count && !q->tile->layers->is_full; i++) {
        if (setup->sizes[i / FR_LANES].drawn >> i % FR_LANES & 1) {
            q->next = (fr_hit){.triangle = (uint8_t)i,
                               .back = !q->draw->as_quads && setup->area[i] * q->draw->front_sign < 0};
            fr_walk_triangle(q->tile, setup, i, enqueue_block, q, samples);
        }
    }
}

FR_FLATTEN bool fr_draw_in_order(fr_tile *tile, uint32_t visit, const fr_patch *patch) {
    fr_queue q;
    fr_begin_queue(&q, tile, visit, patch);
    FR_WITH_SAMPLES(tile, walk_triangles, &q, visit);
    if (q.hit_count) {
        fr_flush_queue(&q);
    }
    return q.any_passed;
}

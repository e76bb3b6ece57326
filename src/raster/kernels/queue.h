// On the ordered path, the blocks that are hit wait in a queue until they fill a batch. Then they are shaded together,
// and blended in turn.
#ifndef FRUSTA_RASTER_KERNELS_QUEUE_H
#define FRUSTA_RASTER_KERNELS_QUEUE_H

#include "raster/kernels/setup.h"

#include <math.h>

#define fr_apply_stencil FR_PER_ISA(fr_apply_stencil)
#define fr_flush_queue FR_PER_ISA(fr_flush_queue)

typedef struct fr_queue {
    fr_triangle_setup setup;
    fr_tile *tile;
    const fr_draw_plan *draw;
    const fr_patch *patch;
    fr_patch_name name;
    bool tests_late;       // the shader discards or writes depth, so the tests come after it
    bool only_reads_depth; // its one test is "not farther", as for most blended draws
    bool has_varyings, any_passed;
    fr_hit next; // its triangle and facing are those being walked
    uint32_t hit_count, fragment_count;
    fr_hit hits[FR_BATCH];
    vfloat (*keys)[FR_MAX_SAMPLES]; // of each hit, where they do not lie on the setup's planes; or NULL
} fr_queue;

// Returns the lanes that pass both tests.
uint32_t fr_apply_stencil(const fr_stencil *rule, vint *stored, uint32_t lanes, uint32_t depth_passed);
void fr_flush_queue(fr_queue *q);

// Field by field, since it is too large to clear for each patch.
FR_INLINE void fr_begin_queue(fr_queue *q, fr_tile *tile, uint32_t visit, const fr_patch *patch) {
    const fr_bin_entry *entry = tile->visits[visit].entry;
    q->tile = tile;
    q->draw = &tile->plan->draws.items[entry->patch.draw];
    q->patch = patch;
    q->name = entry->patch;
    q->tests_late = q->draw->shader->discards || q->draw->shader->writes_depth;
    const fr_draw *desc = q->draw->desc;
    q->only_reads_depth = desc->keep_depth && q->draw->depth.accepted == (FR_ACCEPT_LESS | FR_ACCEPT_EQUAL) &&
                          !q->draw->depth.adjusted && !q->tests_late && !desc->stencil && !desc->back_stencil;
    q->has_varyings = q->any_passed = false;
    q->hit_count = q->fragment_count = 0;
    q->keys = NULL;
}

// Tests and updates some lanes of one sample, and returns those that pass.
FR_INLINE uint32_t fr_test_sample(fr_queue *q, const fr_hit *h, int sample, uint32_t lanes, vfloat depth, int samples) {
    const fr_draw *desc = q->draw->desc;
    const fr_stencil *stencil = h->back && desc->back_stencil ? desc->back_stencil : desc->stencil;
    const int index = h->block * samples + sample;
    fr_cell *cell = &q->tile->cells[index];
    const uint32_t depth_passed = fr_compare_lanes(q->draw->depth.accepted, depth, cell->depth);
    lanes = stencil ? fr_apply_stencil(stencil, &q->tile->stencils[index], lanes, depth_passed) : lanes & depth_passed;
    if (!desc->keep_depth) {
        cell->depth = vf_select(vm_from_bits(lanes), depth, cell->depth);
    }
    q->any_passed |= lanes != 0;
    return lanes;
}

FR_INLINE vfloat fr_depth_offset_of(const fr_queue *q, const fr_hit *h) {
    return fr_depth_offset(vf_splat(q->setup.depth_x[h->triangle]), vf_splat(q->setup.depth_y[h->triangle]),
                           q->tile->block_x[h->block % FR_BLOCK_COLUMNS],
                           q->tile->block_y[h->block / FR_BLOCK_COLUMNS]);
}

// Before a shader that may discard, a sample is only dropped if it is already hidden and would change nothing.
FR_INLINE uint32_t fr_test_early(fr_queue *q, const fr_hit *h, int sample, uint32_t lanes, vfloat depth, int samples) {
    if (!q->tests_late) {
        return fr_test_sample(q, h, sample, lanes, depth, samples);
    }
    const fr_cell *cell = &q->tile->cells[h->block * samples + sample];
    return q->draw->depth.slack < INFINITY ? lanes & vm_to_bits(vf_less_equal(depth, cell->depth)) : lanes;
}

// Those of the hit that is added next.
FR_INLINE void fr_add_fragments(fr_queue *q, uint32_t pixels, vint fragments) {
    const uint32_t count = (uint32_t)__builtin_popcount(pixels);
    if (q->fragment_count + count > FR_BATCH) {
        fr_flush_queue(q);
    }
    vi_compress(q->tile->fragments + q->fragment_count, pixels, fragments);
    q->fragment_count += count;
}

#endif

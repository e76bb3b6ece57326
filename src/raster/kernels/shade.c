// Deferred shading. The tile's visible samples are sorted by patch, so that a patch's vertices are shaded once and then
// looked up in registers, and its pixels are packed into full vectors whichever triangles they belong to.
#include "raster/kernels/tile.h"

// ---- Sorting samples by patch ---------------------------------------------------------------------------------------

// Adds a span of a cell's `lanes` to each visit that owns some. Returns the new count of spans.
FR_INLINE uint32_t add_spans(fr_tile *tile, uint32_t count, const fr_cell *cell, int block, int sample,
                             uint32_t lanes) {
    const vint visits = cell->owner >> FR_OWNER_SHIFT;
    while (lanes) {
        const int32_t index = cell->owner[__builtin_ctz(lanes)] >> FR_OWNER_SHIFT;
        const uint32_t owned = lanes & vm_to_bits(vi_equal(visits, vi_splat(index)));
        fr_visit *visit = &tile->visits[index];
        tile->spans[++count] =
            (fr_span){(uint16_t)block, (uint16_t)sample, (uint16_t)owned, (uint16_t)visit->last_span};
        visit->last_span = count;
        lanes ^= owned;
    }
    return count;
}

// Along strips four pixels high, whatever a block's height. A compact batch meets fewer triangles and rows of texels.
FR_INLINE int block_in_turn(uint32_t turn) {
    const uint32_t tall = 4 / FR_BLOCK_HEIGHT;
    const uint32_t in_strip = turn % (tall * FR_BLOCK_COLUMNS);
    return (int)(turn - in_strip + in_strip % tall * FR_BLOCK_COLUMNS + in_strip / tall);
}

FR_INLINE bool find_spans(fr_tile *tile, int samples) {
    uint32_t count = 0;
    // Backwards, because each visit's list is read from its end.
    for (uint32_t turn = FR_BLOCKS; turn-- > 0;) {
        const int block = block_in_turn(turn);
        const fr_cell *cells = &tile->cells[block * samples];
        const int distinct = fr_single_owner_pixels(cells, samples) == FR_ALL_LANES ? 1 : samples;
        for (int sample = 0; sample < distinct; sample++) {
            uint32_t lanes = vm_to_bits(vi_less_equal(vi_splat(0), cells[sample].owner));
            for (int earlier = 0; earlier < sample; earlier++) {
                lanes &= ~vm_to_bits(vi_equal(cells[earlier].owner, cells[sample].owner));
            }
            count = add_spans(tile, count, &cells[sample], block, sample, lanes);
        }
    }
    return count > 0;
}

bool fr_find_spans(fr_tile *tile) {
    return FR_WITH_SAMPLES(tile, find_spans, tile);
}

// ---- Shading --------------------------------------------------------------------------------------------------------

FR_INLINE vint fragments_of(const fr_tile *tile, fr_span span, int samples) {
    const fr_cell *cells = &tile->cells[span.block * samples];
    const vint owner = cells[span.sample].owner;
    vint fragments = fr_block_fragments(span.block, owner & FR_OWNER_TRIANGLE);
    const int marked = samples > 1 ? samples : 0; // the sample mask serves only to move the shading point
    FR_UNROLL
    for (int sample = 0; sample < marked; sample++) {
        fragments = fr_mark_sample(fragments, vi_equal(cells[sample].owner, owner), sample);
    }
    return fragments;
}

// Packs as many whole spans as a batch holds, and moves `*next` past them. Returns the count of fragments.
FR_INLINE uint32_t gather_fragments(fr_tile *tile, uint32_t *next, int samples) {
    uint32_t count = 0;
    uint32_t index = *next;
    for (; index; index = tile->spans[index].previous) {
        const fr_span span = tile->spans[index];
        const uint32_t more = (uint32_t)__builtin_popcount(span.lanes);
        if (count + more > FR_BATCH) {
            break;
        }
        vi_compress(tile->fragments + count, span.lanes, fragments_of(tile, span, samples));
        count += more;
    }
    *next = index;
    return count;
}

FR_INLINE void scatter_colors(fr_tile *tile, const fr_target_plan *target, uint32_t index, uint32_t end, int channels) {
    vfloat *planes = fr_planes_of(tile, target);
    for (const float *output = fr_output_at(tile, target->output); index != end; index = tile->spans[index].previous) {
        const fr_span span = tile->spans[index];
        vfloat *color = planes + fr_color_index(span.sample, span.block, channels);
        FR_UNROLL
        for (int channel = 0; channel < channels; channel++) {
            const float *shaded = output + channel * FR_BATCH;
            color[channel] =
                span.lanes == FR_ALL_LANES ? vf_load(shaded) : vf_expand(color[channel], span.lanes, shaded);
        }
        output += __builtin_popcount(span.lanes);
    }
}

void fr_shade_patch(fr_tile *tile, uint32_t visit, const fr_patch *patch) {
    const fr_patch_name name = tile->visits[visit].entry->patch;
    const fr_pass_plan *plan = tile->plan;
    const fr_draw_plan *draw = &plan->draws.items[name.draw];
    fr_shade_varyings(tile, name);
    for (uint32_t next = tile->visits[visit].last_span; next;) {
        const uint32_t first = next;
        fr_interpolate(tile, draw, patch, FR_WITH_SAMPLES(tile, gather_fragments, tile, &next));
        draw->shader->pixel(draw->desc->uniforms, &tile->pixels);
        if (plan->targets[0].tone_mapped && tile->tone_maps_early) {
            plan->desc->tone_map(plan->desc->tone_map_uniforms, tile->pixels.count, (float *)tile->pixels.color);
        }
        for (const fr_target_plan *target = plan->targets; target != plan->targets + plan->target_count; target++) {
            FR_WITH_CHANNELS(target, scatter_colors, tile, target, first, next);
        }
    }
}

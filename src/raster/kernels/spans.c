// Sorts a tile's visible samples by patch, so that a patch's vertices are shaded once and then looked up in registers.
#include "raster/kernels/tile.h"

#define STRIPS_A_ROW (FR_SQUARES * FR_BLOCKS_A_SQUARE / FR_BLOCKS_A_STRIP)

FR_INLINE size_t first_block_of(size_t strip) {
    return strip / STRIPS_A_ROW * FR_BLOCKS_A_SQUARE * FR_BLOCK_COLUMNS +
           strip % STRIPS_A_ROW * (FR_SQUARES / STRIPS_A_ROW);
}

FR_INLINE bool has_one_owner(const fr_tile *tile, size_t first_block, int samples) {
    const fr_cell *cells = &tile->cells[first_block * samples];
    const vint first = vi_splat(cells->owner[0]);
    vint differences = {0};
    FR_UNROLL
    for (size_t i = 0; i < FR_BLOCKS_A_STRIP; i++) {
        FR_UNROLL
        for (int sample = 0; sample < samples; sample++) {
            differences |= cells[fr_block_in_strip(i) * samples + sample].owner ^ first;
        }
    }
    return vm_to_bits(vi_equal(differences, vi_splat(0))) == FR_ALL_LANES;
}

typedef struct span_count {
    size_t spans, shown;
} span_count;

FR_INLINE void add_span(fr_tile *tile, fr_visit *visits, span_count *count, int32_t index, fr_pixel_span span,
                        uint32_t fragment_count) {
    fr_visit *visit = &visits[index];
    span.previous = (uint16_t)visit->last_span;
    tile->spans[++count->spans] = span;
    tile->shown[count->shown] = (uint32_t)index;
    count->shown += !span.previous;
    visit->last_span = (uint32_t)count->spans;
    visit->fragment_count += fragment_count;
}

// Gives the visit that owns the first of a span's lanes all that it owns of them. What is left goes to `*rest`, and the
// result says whether there is any.
FR_INLINE bool claim_lanes(fr_tile *tile, fr_visit *visits, span_count *count, fr_pixel_span span, fr_pixel_span *rest,
                           int samples) {
    const fr_cell *cell = &tile->cells[span.block * samples + span.sample];
    const int32_t first = cell->owner[__builtin_ctz(span.lanes)] >> FR_OWNER_SHIFT;
    const uint32_t owned = span.lanes & vm_to_bits(vi_equal(cell->owner >> FR_OWNER_SHIFT, vi_splat(first)));
    add_span(tile, visits, count, first, (fr_pixel_span){span.block, span.sample, (uint16_t)owned},
             (uint32_t)__builtin_popcount(owned));
    *rest = (fr_pixel_span){span.block, span.sample, (uint16_t)(span.lanes ^ owned)};
    return span.lanes != owned;
}

// Returns the new end of the list of what is left.
FR_INLINE fr_pixel_span *claim_block(fr_tile *tile, fr_visit *visits, span_count *count, size_t block,
                                     fr_pixel_span *rest, int samples) {
    const fr_cell *cells = &tile->cells[block * samples];
    const int distinct = fr_single_owner_pixels(cells, samples) == FR_ALL_LANES ? 1 : samples;
    for (int sample = 0; sample < distinct; sample++) {
        uint32_t lanes = vm_to_bits(vi_less_equal(vi_splat(0), cells[sample].owner));
        for (int earlier = 0; earlier < sample; earlier++) {
            lanes &= ~vm_to_bits(vi_equal(cells[earlier].owner, cells[sample].owner));
        }
        if (lanes) {
            rest += claim_lanes(tile, visits, count,
                                (fr_pixel_span){(uint16_t)block, (uint16_t)sample, (uint16_t)lanes}, rest, samples);
        }
    }
    return rest;
}

// What is left of a cell after its first span waits in a list, so that no loop's length depends on the cell's contents.
FR_INLINE bool find_spans(fr_tile *tile, int samples) {
    fr_visit *visits = tile->visits;
    span_count count = {0};
    fr_pixel_span left[FR_BLOCKS * FR_MAX_SAMPLES];
    fr_pixel_span *end = left;
    uint16_t solid[FR_BLOCKS / FR_BLOCKS_A_STRIP];
    size_t solid_count = 0;
    // Backwards, because each visit's list is read from its end.
    for (size_t strip = FR_COUNT_OF(solid); strip-- > 0;) {
        const size_t first = first_block_of(strip);
        if (has_one_owner(tile, first, samples)) {
            solid[solid_count] = (uint16_t)first;
            solid_count += tile->cells[first * samples].owner[0] != FR_NO_OWNER;
            continue;
        }
        for (size_t i = FR_BLOCKS_A_STRIP; i-- > 0;) {
            end = claim_block(tile, visits, &count, first + fr_block_in_strip(i), end, samples);
        }
    }
    while (end != left) {
        const fr_pixel_span *last = end;
        end = left;
        for (const fr_pixel_span *span = left; span != last; span++) {
            end += claim_lanes(tile, visits, &count, *span, end, samples);
        }
    }
    for (size_t i = 0; i < solid_count; i++) {
        add_span(tile, visits, &count, tile->cells[solid[i] * samples].owner[0] >> FR_OWNER_SHIFT,
                 (fr_pixel_span){solid[i]}, FR_BATCH);
    }
    tile->shown_count = (uint32_t)count.shown;
    return count.shown > 0;
}

bool fr_find_spans(fr_tile *tile) {
    return FR_WITH_SAMPLES(tile, find_spans, tile);
}

// Deferred shading. The tile's visible samples are sorted by patch, so that a patch's vertices are shaded once and then
// looked up in registers, and its pixels are packed into full vectors whichever triangles they belong to.
#include "raster/kernels/tile.h"

// ---- Sorting samples by patch ---------------------------------------------------------------------------------------

// Files a cell's `lanes` under the visits that own them. Returns the new count of spans.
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

FR_INLINE bool find_spans(fr_tile *tile, int samples) {
    uint32_t count = 0;
    // Backwards, because each visit's list is read from its end.
    for (int block = FR_BLOCKS - 1; block >= 0; block--) {
        const fr_cell *cells = &tile->cells[block * samples];
        const int distinct = fr_undivided_pixels(cells, samples) == FR_ALL_LANES ? 1 : samples;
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

// ---- Vertices -------------------------------------------------------------------------------------------------------

// Replaces a cluster's varyings by those of the fan that was cut from one of its triangles.
static void blend_fan_varyings(fr_tile *tile, int32_t triangle, uint32_t varying_count) {
    for (uint32_t i = 0; i < varying_count; i++) {
        float *values = tile->vertices.varyings[i];
        double corners[3];
        for (int corner = 0; corner < 3; corner++) {
            corners[corner] = values[fr_triangle_corner(triangle, corner)];
        }
        for (uint32_t lane = 0; lane < tile->fan.vertex_count; lane++) {
            const double *weights = tile->fan.weights[lane];
            values[lane] = (float)(weights[0] * corners[0] + weights[1] * corners[1] + weights[2] * corners[2]);
        }
    }
}

static void shade_vertices(fr_tile *tile, const fr_draw *draw, fr_patch_name name) {
    tile->vertices.attributes = fr_cluster_vertices(draw->geometry, name.cluster);
    tile->vertices.count = tile->cluster.vertex_count;
    tile->vertices.instance = name.instance;
    draw->shader->vertex(draw->uniforms, &tile->vertices);
    if (name.clipped != FR_UNCLIPPED) {
        blend_fan_varyings(tile, tile->cluster.triangles[name.clipped], draw->shader->varying_count);
    }
}

// ---- Pixels ---------------------------------------------------------------------------------------------------------

FR_INLINE vint fragments_of(const fr_tile *tile, fr_span span, int samples) {
    const fr_cell *cells = &tile->cells[span.block * samples];
    const vint owner = cells[span.sample].owner;
    const int32_t corner = span.block % FR_BLOCK_COLUMNS * FR_BLOCK_WIDTH << FR_FRAGMENT_X |
                           span.block / FR_BLOCK_COLUMNS * FR_BLOCK_HEIGHT << FR_FRAGMENT_Y;
    vint fragments =
        (owner & FR_OWNER_TRIANGLE) | (fr_x_in_block() << FR_FRAGMENT_X | fr_y_in_block() << FR_FRAGMENT_Y) | corner;
    FR_UNROLL
    for (int sample = 0; samples > 1 && sample < samples; sample++) {
        const vint marked = fragments | 1 << (FR_FRAGMENT_SAMPLES + sample);
        fragments = vi_select(vi_equal(cells[sample].owner, owner), marked, fragments);
    }
    return fragments;
}

// Packs as many whole spans as a batch holds. Returns the next span.
FR_INLINE uint32_t gather_fragments(fr_tile *tile, uint32_t index, int samples) {
    uint32_t count = 0;
    for (; index; index = tile->spans[index].previous) {
        const fr_span span = tile->spans[index];
        const uint32_t more = (uint32_t)__builtin_popcount(span.lanes);
        if (count + more > FR_BATCH) {
            break;
        }
        vi_compress(tile->fragments + count, span.lanes, fragments_of(tile, span, samples));
        count += more;
    }
    vi_store(tile->fragments + count, vi_splat(tile->fragments[0]));
    tile->pixels.count = count;
    return index;
}

FR_INLINE void scatter_colors(fr_tile *tile, uint32_t index, uint32_t end, int channels) {
    // An expansion may read past the batch's last colour, into what follows it in the tile.
    const float *shaded = (const float *)((const char *)tile + offsetof(fr_tile, pixels.color));
    for (; index != end; index = tile->spans[index].previous) {
        const fr_span span = tile->spans[index];
        vfloat *color = tile->colors[span.sample][span.block];
        FR_UNROLL
        for (int channel = 0; channel < channels; channel++) {
            color[channel] = vf_expand(color[channel], span.lanes, shaded + channel * FR_BATCH);
        }
        shaded += __builtin_popcount(span.lanes);
    }
}

void fr_shade_patch(fr_tile *tile, uint32_t visit, const fr_patch *patch) {
    const fr_patch_name name = tile->visits[visit].entry->patch;
    const fr_draw_plan *draw = &tile->plan->draws.items[name.draw];
    if (draw->desc->shader->varying_count) {
        shade_vertices(tile, draw->desc, name);
    }
    tile->pixels.instance = name.instance;
    for (uint32_t span = tile->visits[visit].last_span; span;) {
        const uint32_t end = FR_WITH_SAMPLES(tile, gather_fragments, tile, span);
        fr_interpolate(tile, draw, patch);
        draw->desc->shader->pixel(draw->desc->uniforms, &tile->pixels);
        if (tile->plan->desc->color->format == FR_FORMAT_R32F) {
            scatter_colors(tile, span, end, 1);
        } else {
            scatter_colors(tile, span, end, 4);
        }
        span = end;
    }
}

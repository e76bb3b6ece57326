// Deferred shading. A patch's pixels are packed into full vectors, whichever triangles they belong to.
#include "raster/kernels/format.h"
#include "raster/kernels/tile.h"

// ---- Whole patches --------------------------------------------------------------------------------------------------

FR_INLINE vint fragments_of(const fr_tile *tile, fr_pixel_span span, int samples) {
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
    if (!tile->spans[index].lanes) {
        const vint first = fragments_of(tile, tile->spans[index], samples);
        FR_UNROLL
        for (size_t i = 0; i < FR_BLOCKS_A_STRIP; i++) {
            vi_store(tile->fragments + i * FR_LANES,
                     first + fr_block_fragments((uint32_t)fr_block_in_strip(i), vi_splat(0))[0]);
        }
        *next = tile->spans[index].previous;
        return FR_BATCH;
    }
    for (; index; index = tile->spans[index].previous) {
        const fr_pixel_span span = tile->spans[index];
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

// `outputs` are where each of `count` channels is in the pixel batch, and `planes` where it goes in the first block.
FR_INLINE void scatter_channels(const fr_tile *tile, const float *const *outputs, vfloat *const *planes, uint32_t index,
                                uint32_t end, int block_channels, int count) {
    if (!tile->spans[index].lanes) {
        const size_t first = tile->spans[index].block;
        for (size_t block = 0; block < FR_BLOCKS_A_STRIP; block++) {
            FR_UNROLL
            for (int i = 0; i < count; i++) {
                planes[i][fr_color_index(0, first + fr_block_in_strip(block), block_channels)] =
                    vf_load(outputs[i] + block * FR_LANES);
            }
        }
        return;
    }
    for (size_t lane = 0; index != end; index = tile->spans[index].previous) {
        const fr_pixel_span span = tile->spans[index];
        const size_t at = fr_color_index(span.sample, span.block, block_channels);
        FR_UNROLL
        for (int i = 0; i < count; i++) {
            planes[i][at] = vf_expand(planes[i][at], span.lanes, outputs[i] + lane);
        }
        lane += (size_t)__builtin_popcount(span.lanes);
    }
}

// Leaves the pixels in the first channel.
FR_INLINE void encode_colors(fr_pixel_batch *pixels) {
    for (size_t lane = 0, count = pixels->count; lane < count; lane += FR_LANES) {
        const vfloat color[4] = {vf_load(pixels->color[0] + lane), vf_load(pixels->color[1] + lane),
                                 vf_load(pixels->color[2] + lane), vf_load(pixels->color[3] + lane)};
        vf_store(pixels->color[0] + lane, (vfloat)fr_pack_color(color, true));
    }
}

// Two targets of one channel share a walk through the spans.
FR_INLINE void scatter_outputs(fr_tile *tile, uint32_t first, uint32_t end) {
    const fr_target_plan *last = &tile->plan->targets[tile->plan->target_count - 1];
    for (const fr_target_plan *target = tile->plan->targets; target <= last; target++) {
        const float *output = fr_output_at(tile, target->output);
        vfloat *plane = fr_planes_of(tile, target);
        if (target->channels > 1 && !fr_is_encoded_early(tile, target)) {
            scatter_channels(tile,
                             (const float *[]){output, output + FR_BATCH, output + 2 * FR_BATCH, output + 3 * FR_BATCH},
                             (vfloat *[]){plane, plane + 1, plane + 2, plane + 3}, first, end, 4, 4);
        } else if (target < last && target[1].channels == 1) {
            target++;
            scatter_channels(tile, (const float *[]){output, fr_output_at(tile, target->output)},
                             (vfloat *[]){plane, fr_planes_of(tile, target)}, first, end, 1, 2);
        } else {
            scatter_channels(tile, &output, &plane, first, end, 1, 1);
        }
    }
}

// Runs the pixel shader on the tile's first `count` fragments, which are those of the spans from `first` up to `end`.
static void shade_fragments(fr_tile *tile, const fr_draw_plan *draw, const fr_patch *patch, uint32_t count,
                            uint32_t first, uint32_t end) {
    const fr_pass_plan *plan = tile->plan;
    fr_interpolate(tile, draw, patch, count);
    draw->shader->pixel(draw->desc->uniforms, &tile->pixels);
    if (plan->targets[0].tone_mapped && tile->tone_maps_early) {
        plan->desc->tone_map(plan->desc->tone_map_uniforms, tile->pixels.count, (float *)tile->pixels.color);
    }
    if (fr_is_encoded_early(tile, plan->targets)) {
        encode_colors(&tile->pixels);
    }
    scatter_outputs(tile, first, end);
}

static void shade_patch(fr_tile *tile, uint32_t visit) {
    const fr_draw_plan *draw = fr_draw_of(tile, visit);
    const fr_patch *patch = fr_make_patch(tile, visit, false);
    fr_shade_varyings(tile, tile->visits[visit].entry->patch);
    for (uint32_t next = tile->visits[visit].last_span; next;) {
        const uint32_t first = next;
        const uint32_t count = FR_WITH_SAMPLES(tile, gather_fragments, tile, &next);
        fr_find_primitives(tile, draw, count);
        shade_fragments(tile, draw, patch, count, first, next);
    }
}

// ---- Patches that show in few pixels --------------------------------------------------------------------------------

// Projecting and shading all of a cluster's vertices for a pixel or two would be mostly waste. So such pixels'
// triangles are copied from many clusters into one patch, with three vertices of their own each.
#define MOST_GATHERED (FR_CLUSTER_VERTICES / 3)
#define FEW_FRAGMENTS 8

typedef struct gathering {
    fr_patch_name name; // its draw and instance
    uint16_t first_span;
    uint32_t count;
    uint32_t clusters[MOST_GATHERED + FEW_FRAGMENTS];
} gathering;

FR_INLINE bool is_gathered(const fr_tile *tile, const fr_visit *visit) {
    return visit->fragment_count <= FEW_FRAGMENTS && fr_is_binned_by_bounds(visit->entry) &&
           !tile->plan->draws.items[visit->entry->patch.draw].desc->lens;
}

static void shade_gathered(fr_tile *tile, gathering *g) {
    const fr_draw_plan *draw = &tile->plan->draws.items[g->name.draw];
    const fr_geometry *geometry = draw->desc->geometry;
    const uint32_t count = g->count;
    uint32_t next = g->first_span;
    (void)FR_WITH_SAMPLES(tile, gather_fragments, tile, &next);

    alignas(64) int32_t triangles[FR_CLUSTER_TRIANGLES];
    const float *sources[FR_CLUSTER_VERTICES];
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t cluster = g->clusters[count - 1 - i];
        const uint32_t place = geometry->clusters[cluster].first_triangle + (tile->fragments[i] & 0xff);
        const int32_t triangle = geometry->triangles[place];
        for (int corner = 0; corner < 3; corner++) {
            sources[3 * i + corner] = fr_cluster_vertices(geometry, cluster)[0] + fr_triangle_corner(triangle, corner);
        }
        triangles[i] = FR_PACK_TRIANGLE(3 * i, 3 * i + 1, 3 * i + 2, i) | (triangle & FR_MIDDLE_CORNER_CAME_LAST);
        tile->fragments[i] = (tile->fragments[i] & ~0xff) | (int32_t)i;
        tile->pixels.primitive[i] = place;
        __builtin_prefetch(draw->shader->reads_primitive ? (const void *)&geometry->primitive_ids[place] : tile);
    }
    for (size_t lane = 3 * (size_t)count; lane < FR_CLUSTER_VERTICES; lane++) {
        sources[lane] = sources[0]; // a shader may run on every lane, and take its values for indices
    }
    fr_vertex_batch *vertices = &tile->vertices;
    const size_t components = draw->shader->varying_count ? geometry->component_count : 3;
    for (size_t component = 0; component < components; component++) {
        for (size_t lane = 0; lane < FR_CLUSTER_VERTICES; lane++) {
            vertices->attributes[component][lane] = sources[lane][component * FR_BATCH];
        }
    }
    fr_patch *patch = &tile->cluster;
    patch->triangles = triangles;
    patch->triangle_count = count;
    patch->vertex_count = vertices->count = 3 * count;
    fr_project_inside(draw, g->name.instance, (const fr_lanes *)vertices->attributes, patch);
    tile->has_rows = vertices->position_only = false;
    tile->pixels.instance = vertices->instance = g->name.instance;
    if (draw->shader->varying_count) {
        draw->shader->vertex(draw->desc->uniforms, vertices);
    }
    for (uint32_t i = 0; draw->shader->reads_primitive && i < count; i++) {
        tile->pixels.primitive[i] = geometry->primitive_ids[tile->pixels.primitive[i]];
    }
    shade_fragments(tile, draw, patch, count, g->first_span, 0);
    g->count = 0;
}

// Joins the visit's spans to the start of the gathering's.
static void gather_visit(fr_tile *tile, const fr_visit *visit, gathering *g) {
    const fr_patch_name name = visit->entry->patch;
    if (g->count &&
        (g->count + visit->fragment_count > MOST_GATHERED || fr_instance_order(name) != fr_instance_order(g->name))) {
        shade_gathered(tile, g);
    }
    fr_pixel_span *last = &tile->spans[visit->last_span];
    while (last->previous) {
        last = &tile->spans[last->previous];
    }
    last->previous = g->count ? g->first_span : 0;
    g->name = name;
    g->first_span = (uint16_t)visit->last_span;
    for (uint32_t i = 0; i < FEW_FRAGMENTS; i++) {
        g->clusters[g->count + i] = name.cluster;
    }
    g->count += visit->fragment_count;
}

// ---- All the visits -------------------------------------------------------------------------------------------------

#define FETCH_AHEAD 2 // patches

static void prefetch_for_shading(const fr_tile *tile, uint32_t visit) {
    const fr_draw_plan *draw = fr_draw_of(tile, visit);
    const fr_geometry *geometry = draw->desc->geometry;
    const uint32_t index = tile->visits[visit].entry->patch.cluster;
    fr_cluster_prefetch(geometry, index);
    if (draw->shader->varying_count && geometry->component_count > 3) {
        fr_prefetch(fr_cluster_vertices(geometry, index) + 3, (geometry->component_count - 3) * sizeof(fr_lanes));
    }
    if (draw->shader->reads_primitive) {
        fr_prefetch(geometry->primitive_ids + geometry->clusters[index].first_triangle,
                    FR_CLUSTER_TRIANGLES * sizeof(uint32_t));
    }
}

void fr_shade_visits(fr_tile *tile) {
    uint32_t *whole = tile->shown;
    uint32_t count = 0;
    gathering g;
    g.count = 0;
    for (uint32_t i = 0; i < tile->shown_count; i++) {
        const uint32_t visit = tile->shown[i];
        __builtin_prefetch(fr_cluster_of(tile, tile->shown[FR_MIN(i + MOST_GATHERED, tile->shown_count - 1)]));
        if (is_gathered(tile, &tile->visits[visit])) {
            gather_visit(tile, &tile->visits[visit], &g);
        } else {
            whole[count++] = visit;
        }
    }
    if (g.count) {
        shade_gathered(tile, &g);
    }
    for (uint32_t i = 0, fetched = 1; i < count; i++) {
        for (; fetched < FR_MIN(i + 1 + FETCH_AHEAD, count); fetched++) {
            prefetch_for_shading(tile, whole[fetched]);
        }
        shade_patch(tile, whole[i]);
    }
}

// Sorted draws: an A-buffer (Carpenter, 1984) whose entries are blocks. The ordered path shades their triangles and
// leaves them here as layers. One order nearly always suits all of a block's samples, so its layers are sorted once and
// blended as vectors. Each sample that this order does not suit is then sorted by itself.
#include "raster/kernels/setup.h"

#include <math.h>

// ---- Keeping layers -------------------------------------------------------------------------------------------------

static bool make_room(fr_tile *tile, size_t layer_count, size_t value_count) {
    fr_layers *layers = tile->layers;
    const fr_context *context = tile->plan->context;
    layer_count += layers->list.count;
    value_count += layers->values.count + FR_LANES; // a whole vector is read from any value
    if (layers->splits < FR_MOST_SPLITS && fr_layers_bytes(layer_count, value_count) > layers->budget) {
        layers->is_full = true;
    } else if (layer_count > FR_MIN(layers->list.capacity, layers->typical_depths.capacity) ||
               value_count > layers->values.capacity) {
        layers->typical_depths.count = layers->list.count;
        layers->out_of_memory |= value_count > UINT32_MAX || !FR_RESERVE(context, layers->list, layer_count) ||
                                 !FR_RESERVE(context, layers->typical_depths, layer_count) ||
                                 !FR_RESERVE(context, layers->values, value_count);
        layers->is_full |= layers->out_of_memory;
    }
    return !layers->is_full;
}

FR_INLINE void copy_channels(const fr_lanes *channels, size_t stride, float *values) {
    for (size_t lane = 0; lane < stride; lane += FR_LANES) {
        FR_UNROLL
        for (int channel = 0; channel < 4; channel++) {
            vf_store(values + channel * stride + lane, vf_load(channels[channel] + lane));
        }
    }
}

// Each of two coincident planes is within a quarter of the margins from where it should be.
FR_INLINE fr_layer_plane plane_of(const fr_triangle_setup *setup, size_t i, uint32_t stride, int samples) {
    const float least = FR_MIN(FR_MIN(fabsf(setup->z[0][i]), fabsf(setup->z[1][i])), fabsf(setup->z[2][i]));
    const float steepness = fabsf(setup->depth_x[i]) + fabsf(setup->depth_y[i]);
    fr_layer_plane plane = {setup->depth_x[i],
                            setup->depth_y[i],
                            .doubt = steepness * (FR_SNAP_MARGIN / 2) + least * (FR_ROUNDING_MARGIN / 2),
                            .stride = (uint16_t)stride,
                            .has_transmittance = setup->draw->shader->writes_transmittance,
                            .peels = setup->draw->desc->sorting == FR_SORTED_AND_PEELED};
    FR_UNROLL
    for (int sample = 0; sample < samples; sample++) {
        plane.at[sample] = setup->depth[sample][i] - plane.doubt / 2;
    }
    return plane;
}

FR_INLINE float nearest_at(const fr_layer_plane *plane, int32_t x, int32_t y, int sample) {
    return (plane->x_slope * (float)x + plane->y_slope * (float)y) + plane->at[sample];
}

FR_INLINE void list_layers(fr_tile *restrict tile, const fr_triangle_setup *restrict setup, const fr_hit *hit,
                           uint32_t count, uint32_t stride, int samples) {
    fr_layers *layers = tile->layers;
    fr_layer *restrict added = layers->list.items + layers->list.count;
    float *restrict typical = layers->typical_depths.items + layers->list.count;
    uint32_t first_value = (uint32_t)layers->values.count;
    layers->list.count += count;
    for (const fr_hit *end = hit + count; hit != end;) {
        const size_t i = hit->triangle;
        const fr_layer_plane plane = plane_of(setup, i, stride, samples);
        const fr_box box = {{setup->first[0][i], setup->first[1][i]}, {setup->last[0][i], setup->last[1][i]}};
        do {
            added->plane = plane;
            added->block = hit->block;
            added->pixels = hit->pixels;
            memcpy(added->samples, hit->samples, sizeof added->samples);
            added++->first_value = first_value;
            first_value += (uint32_t)__builtin_popcount(hit->pixels);
            tile->layer_counts[hit->block]++;
            // The middle of the block, unless a small triangle's plane would be taken far beyond it.
            const int32_t x = hit->block % FR_BLOCK_COLUMNS * FR_BLOCK_WIDTH + FR_BLOCK_WIDTH / 2;
            const int32_t y = hit->block / FR_BLOCK_COLUMNS * FR_BLOCK_HEIGHT + FR_BLOCK_HEIGHT / 2;
            *typical++ = nearest_at(&plane, FR_MIN(FR_MAX(x, box.min[0]), box.max[0]),
                                    FR_MIN(FR_MAX(y, box.min[1]), box.max[1]), 0);
        } while (++hit != end && hit->triangle == i);
    }
}

void fr_keep_layers(fr_tile *tile, const fr_triangle_setup *setup, const fr_hit *hits, uint32_t count,
                    uint32_t pixel_count) {
    fr_layers *layers = tile->layers;
    const bool has_transmittance = setup->draw->shader->writes_transmittance;
    const size_t stride = fr_divide_up(pixel_count, FR_LANES) * FR_LANES;
    const size_t value_count = stride * (has_transmittance ? 8 : 4);
    if (!make_room(tile, count, value_count)) {
        return;
    }
    const fr_pixel_batch *shaded = &tile->pixels;
    float *values = layers->values.items + layers->values.count;
    copy_channels(shaded->color, stride, values);
    if (has_transmittance) {
        copy_channels(shaded->transmittance, stride, values + 4 * stride);
    }
    FR_WITH_SAMPLES(tile, list_layers, tile, setup, hits, count, (uint32_t)stride);
    layers->values.count += value_count;
}

// ---- Whether an order suits a sample --------------------------------------------------------------------------------

// Some of one block's layers, from front to back.
typedef struct stack {
    const fr_layers *layers;
    uint64_t *keys, *spare; // the second has room for twice as many
    size_t count;
    bool is_plain; // none peels or has a transmittance of its own
    vfloat x, y;
} stack;

FR_INLINE vfloat nearest_in_block(const stack *s, const fr_layer *layer, int sample) {
    return (layer->plane.x_slope * s->x + layer->plane.y_slope * s->y) + layer->plane.at[sample];
}

// Leaves a bit for each sample where some layer is not clearly behind the one before it.
FR_INLINE void find_unclear(const stack *s, uint32_t unclear[FR_MAX_SAMPLES], int samples) {
    vfloat farthest[FR_MAX_SAMPLES];
    vfloat least_gap[FR_MAX_SAMPLES];
    FR_UNROLL
    for (int sample = 0; sample < samples; sample++) {
        farthest[sample] = vf_splat(-INFINITY);
        least_gap[sample] = vf_splat(INFINITY);
    }
    for (size_t i = 0; s->count > 1 && i < s->count; i++) {
        const fr_layer *layer = fr_layer_of(s->layers, s->keys[i]);
        const vfloat offset = layer->plane.x_slope * s->x + layer->plane.y_slope * s->y;
        FR_UNROLL
        for (int sample = 0; sample < samples; sample++) {
            const vmask covered = vm_from_bits(layer->samples[sample]);
            const vfloat nearest = offset + layer->plane.at[sample];
            least_gap[sample] =
                vf_select(covered, vf_min(least_gap[sample], nearest - farthest[sample]), least_gap[sample]);
            farthest[sample] = vf_select(covered, nearest + layer->plane.doubt, farthest[sample]);
        }
    }
    FR_UNROLL
    for (int sample = 0; sample < samples; sample++) {
        unclear[sample] = vm_to_bits(vf_less_equal(least_gap[sample], vf_splat(0)));
    }
}

// The lanes where fr_sort_layers might give another order. Each layer must be clearly behind all before it, or else be
// the earliest so far of a run of coincident ones that is clearly behind the run before.
static uint32_t find_misordered(const stack *s, int sample) {
    vfloat run_nearest = vf_splat(-INFINITY);
    vfloat run_farthest = run_nearest;
    vfloat before_run = run_nearest;
    vint last_index = vi_splat(0);
    uint32_t misordered = 0;
    for (size_t i = 0; i < s->count; i++) {
        const fr_layer *layer = fr_layer_of(s->layers, s->keys[i]);
        const vint index = vi_splat((int32_t) ~(uint32_t)s->keys[i]);
        const vfloat nearest = nearest_in_block(s, layer, sample);
        const vfloat farthest = nearest + layer->plane.doubt;
        const vmask covered = vm_from_bits(layer->samples[sample]);
        const vmask starts_run = vm_and(covered, vf_less(run_farthest, nearest));
        const vmask joins_run = vm_and(vm_and(vf_less(before_run, nearest), vf_less_equal(run_nearest, farthest)),
                                       vi_less_equal(index, last_index));
        misordered |= layer->samples[sample] & ~(vm_to_bits(starts_run) | vm_to_bits(joins_run));
        before_run = vf_select(starts_run, run_farthest, before_run);
        run_nearest = vf_select(starts_run, nearest, vf_select(covered, vf_min(run_nearest, nearest), run_nearest));
        run_farthest = vf_select(covered, vf_max(run_farthest, farthest), run_farthest);
        last_index = vi_select(covered, index, last_index);
    }
    return misordered;
}

// ---- Blending -------------------------------------------------------------------------------------------------------

// What a stack does to whatever is behind it.
typedef struct film {
    vfloat color[4], transmittance[4];
} film;

FR_INLINE void load_channels(const fr_layers *layers, const fr_layer *layer, size_t first, vfloat channels[4]) {
    const size_t stride = layer->plane.stride;
    const float *values = layers->values.items + layer->first_value + first * stride;
    FR_UNROLL
    for (int c = 0; c < 4; c++) {
        channels[c] = vf_expand(vf_splat(0), layer->pixels, values + c * stride);
    }
}

// Of `count` samples from `first` on.
FR_INLINE void blend_layers(const stack *s, int first, film *results, bool is_plain, int count) {
    const vfloat one = vf_splat(1);
    film films[FR_MAX_SAMPLES];
    uint32_t peeled[FR_MAX_SAMPLES] = {0};
    FR_UNROLL
    for (int sample = 0; sample < count; sample++) {
        films[sample] = (film){.transmittance = {one, one, one, one}};
    }
    for (size_t i = 0; i < s->count; i++) {
        const fr_layer *layer = fr_layer_of(s->layers, s->keys[i]);
        vfloat color[4];
        load_channels(s->layers, layer, 0, color);
        vfloat passed[4] = {1 - color[3], 1 - color[3], 1 - color[3], 1 - color[3]};
        if (!is_plain && layer->plane.has_transmittance) {
            load_channels(s->layers, layer, 4, passed);
        }
        FR_UNROLL
        for (int sample = 0; sample < count; sample++) {
            film *f = &films[sample];
            const uint32_t lanes = layer->samples[first + sample];
            const vmask covered = vm_from_bits(lanes);
            FR_UNROLL
            for (int c = 0; c < 4; c++) {
                const vfloat reaching = f->transmittance[is_plain ? 3 : c];
                f->color[c] = vf_select(covered, f->color[c] + reaching * color[c], f->color[c]);
                if (!is_plain || c == 3) {
                    f->transmittance[c] = vf_select(covered, reaching * passed[c], reaching);
                }
            }
            if (!is_plain && layer->plane.peels) {
                const vmask restarts = vm_from_bits(lanes & ~peeled[sample]);
                peeled[sample] |= lanes;
                FR_UNROLL
                for (int c = 0; c < 4; c++) {
                    f->color[c] = vf_select(restarts, vf_splat(0), f->color[c]);
                    f->transmittance[c] = vf_select(restarts, one, f->transmittance[c]);
                }
            }
        }
    }
    FR_UNROLL
    for (int sample = 0; sample < count; sample++) {
        FR_UNROLL
        for (int c = 0; c < 4; c++) {
            results[sample].color[c] = films[sample].color[c];
            results[sample].transmittance[c] = films[sample].transmittance[is_plain ? 3 : c];
        }
    }
}

static void find_film(const stack *s, int sample, film *result) {
    if (s->is_plain) {
        blend_layers(s, sample, result, true, 1);
    } else {
        blend_layers(s, sample, result, false, 1);
    }
}

static void find_films(const stack *s, film results[FR_MAX_SAMPLES]) {
    if (s->is_plain) {
        blend_layers(s, 0, results, true, FR_MAX_SAMPLES);
    } else {
        blend_layers(s, 0, results, false, FR_MAX_SAMPLES);
    }
}

FR_INLINE void lay_film(const film *f, uint32_t lanes, vfloat *stored) {
    const vmask covered = vm_from_bits(lanes);
    FR_UNROLL
    for (int c = 0; c < 4; c++) {
        stored[c] = vf_select(covered, f->color[c] + f->transmittance[c] * stored[c], stored[c]);
    }
}

// ---- Blocks ---------------------------------------------------------------------------------------------------------

FR_INLINE void swap_lanes(vmask swapped, vfloat *a, vfloat *b) {
    const vfloat first = *a;
    *a = vf_select(swapped, *b, first);
    *b = vf_select(swapped, first, *b);
}

// A step of an insertion sort in each lane: the last of these moves forward to its place.
FR_INLINE void insert_by_lanes(fr_lane_layers *first, fr_lane_layers *last) {
    for (fr_lane_layers *at = last; at != first; at--) {
        const vint before = at[-1].index;
        const vmask is_later = vi_less_equal(before + 1, at->index);
        const vmask moves = vm_from_bits(vm_to_bits(vf_less(at->nearest, at[-1].nearest)) |
                                         vm_to_bits(vm_and(vf_equal(at->nearest, at[-1].nearest), is_later)));
        if (!vm_to_bits(moves)) {
            return;
        }
        at[-1].index = vi_select(moves, at->index, before);
        at->index = vi_select(moves, before, at->index);
        swap_lanes(moves, &at->nearest, &at[-1].nearest);
        swap_lanes(moves, &at->farthest, &at[-1].farthest);
        FR_UNROLL
        for (int c = 0; c < 4; c++) {
            swap_lanes(moves, &at->color[c], &at[-1].color[c]);
        }
    }
}

// What composite_apart does, with each lane of a vector sorting its own list. It is for plain layers, and few enough
// that insertion is never slow.
static void composite_by_lanes(const stack *s, int sample, uint32_t lanes, fr_lane_layers *lists, vfloat *stored) {
    size_t count = 0;
    for (size_t i = 0; i < s->count; i++) {
        const fr_layer *layer = fr_layer_of(s->layers, s->keys[i]);
        if (layer->samples[sample] & lanes) {
            const vmask covered = vm_from_bits(layer->samples[sample] & lanes);
            const vfloat nearest = nearest_in_block(s, layer, sample);
            fr_lane_layers *added = &lists[count++];
            added->nearest = vf_select(covered, nearest, count > 1 ? added[-1].nearest : vf_splat(-INFINITY));
            added->farthest = vf_select(covered, nearest + layer->plane.doubt, vf_splat(-INFINITY));
            added->index = vi_select(covered, vi_splat((int32_t) ~(uint32_t)s->keys[i]), vi_splat(-1));
            load_channels(s->layers, layer, 0, added->color);
            insert_by_lanes(lists, added);
        }
    }
    // Those that coincide are given one depth, and so fall into the order submitted.
    vfloat run_nearest = vf_splat(-INFINITY);
    vfloat run_farthest = run_nearest;
    for (fr_lane_layers *at = lists; at != lists + count; at++) {
        const vmask starts_run = vm_and(vi_less_equal(vi_splat(0), at->index), vf_less(run_farthest, at->nearest));
        at->nearest = run_nearest = vf_select(starts_run, at->nearest, run_nearest);
        run_farthest = vf_max(run_farthest, at->farthest);
        insert_by_lanes(lists, at);
    }
    film f = {0};
    vfloat reaching = vf_splat(1);
    for (const fr_lane_layers *at = lists; at != lists + count; at++) {
        const vmask covered = vi_less_equal(vi_splat(0), at->index);
        FR_UNROLL
        for (int c = 0; c < 4; c++) {
            f.color[c] = vf_select(covered, f.color[c] + reaching * at->color[c], f.color[c]);
        }
        reaching = vf_select(covered, reaching * (1 - at->color[3]), reaching);
    }
    f.transmittance[0] = f.transmittance[1] = f.transmittance[2] = f.transmittance[3] = reaching;
    lay_film(&f, lanes, stored);
}

// Sorts for each of these lanes in turn. Where one has all the block's layers, its order may suit others too.
static void composite_apart(const stack *all, int sample, uint32_t lanes, vfloat *stored) {
    stack own = *all;
    own.keys = all->spare;
    while (lanes) {
        const int lane = __builtin_ctz(lanes);
        own.count = 0;
        size_t in_sample = 0;
        for (size_t i = 0; i < all->count; i++) {
            const fr_layer *layer = fr_layer_of(all->layers, all->keys[i]);
            in_sample += (layer->samples[sample] & lanes) != 0;
            if (layer->samples[sample] >> lane & 1) {
                const float nearest = nearest_at(&layer->plane, (int32_t)all->x[lane], (int32_t)all->y[lane], sample);
                own.keys[own.count++] = fr_layer_key(nearest, ~(uint32_t)all->keys[i]);
            }
        }
        fr_sort_layers(own.layers, own.keys, own.count, own.keys + all->count);
        const uint32_t suited = 1U << lane | (own.count == in_sample ? lanes & ~find_misordered(&own, sample) : 0);
        film f;
        find_film(&own, sample, &f);
        lay_film(&f, suited, stored);
        lanes &= ~suited;
    }
}

#define MOST_RANKED (8 * FR_LANES)
#define PLACE_BITS 7

// By their typical depths alone, between which the keys range. A few are placed by counting those in front of each,
// which takes no branches.
static void sort_roughly(stack *s, uint64_t least, uint64_t greatest) {
    const size_t count = s->count;
    if (count > MOST_RANKED) {
        fr_sort_layers(s->layers, s->keys, count, s->spare);
        return;
    }
    // Each depth is cut short to make room for its place, so that no two are equal.
    const int shift = FR_MAX(64 - __builtin_clzll(greatest - least) - (30 - PLACE_BITS), 32);
    alignas(64) int32_t depths[MOST_RANKED];
    alignas(64) int32_t ranks[MOST_RANKED];
    vi_store(depths + (count - 1) / FR_LANES * FR_LANES, vi_splat(0));
    for (size_t i = 0; i < count; i++) {
        s->spare[i] = s->keys[i];
        depths[i] = (int32_t)(((s->keys[i] >> shift) - (least >> shift)) << PLACE_BITS | i);
    }
    for (size_t first = 0; first < count; first += FR_LANES) {
        const vint own = vi_load(depths + first);
        vint before = {0};
        for (size_t i = 0; i < count; i++) {
            before = vi_select(vi_less_equal(own, vi_splat(depths[i])), before, before + 1);
        }
        vi_store(ranks + first, before);
    }
    for (size_t i = 0; i < count; i++) {
        s->keys[ranks[i]] = s->spare[i];
    }
}

static void sort_typically(stack *s) {
    uint64_t least = s->keys[0];
    uint64_t greatest = least;
    size_t descents = 0;
    for (size_t i = 1; i < s->count; i++) {
        least = FR_MIN(least, s->keys[i]);
        greatest = FR_MAX(greatest, s->keys[i]);
        descents += s->keys[i] < s->keys[i - 1];
    }
    if (descents == s->count - 1) {
        fr_reverse_keys(s->keys, s->count);
    } else if (descents) {
        sort_roughly(s, least, greatest);
    }
}

// What the general case gives where plain layers fill the block, and each is far behind the one before it all over.
// Their typical depths are then at one place, and no sample is more than 3 pixels from that along either axis.
FR_INLINE bool blend_whole_layers(const stack *s, film *result, int samples) {
    vfloat color[4] = {0};
    vfloat reaching = vf_splat(1);
    fr_layer_plane before = {0};
    float depth_before = -INFINITY;
    for (size_t i = 0; i < s->count; i++) {
        const fr_layer *layer = fr_layer_of(s->layers, s->keys[i]);
        const fr_layer_plane *plane = &layer->plane;
        const uint16_t whole[FR_MAX_SAMPLES] = {FR_ALL_LANES, FR_ALL_LANES, FR_ALL_LANES, FR_ALL_LANES};
        const float depth = s->layers->typical_depths.items[~(uint32_t)s->keys[i]];
        const float closing = fabsf(plane->x_slope - before.x_slope) + fabsf(plane->y_slope - before.y_slope);
        if (memcmp(layer->samples, whole, samples * sizeof *whole) != 0 || plane->has_transmittance || plane->peels ||
            !(depth - depth_before > 3 * closing + 8 * (plane->doubt + before.doubt))) {
            return false;
        }
        before = *plane;
        depth_before = depth;
        const float *values = s->layers->values.items + layer->first_value;
        FR_UNROLL
        for (int c = 0; c < 4; c++) {
            color[c] += reaching * vf_load(values + c * plane->stride);
        }
        reaching *= 1 - vf_load(values + 3 * plane->stride);
    }
    *result = (film){{color[0], color[1], color[2], color[3]}, {reaching, reaching, reaching, reaching}};
    return true;
}

FR_INLINE void composite_block(fr_tile *tile, uint32_t block, stack s, int samples) {
    film films[FR_MAX_SAMPLES];
    sort_typically(&s);
    if (blend_whole_layers(&s, films, samples)) {
        for (int sample = 0; sample < samples; sample++) {
            lay_film(films, FR_ALL_LANES, tile->planes + fr_color_index(sample, block, 4));
        }
        return;
    }
    s.x = vi_to_float(fr_x_in_block() + (int32_t)(block % FR_BLOCK_COLUMNS * FR_BLOCK_WIDTH));
    s.y = vi_to_float(fr_y_in_block() + (int32_t)(block / FR_BLOCK_COLUMNS * FR_BLOCK_HEIGHT));
    s.is_plain = true;
    uint64_t any = 0;         // the lanes of each sample that some layer covers
    uint64_t differences = 0; // between samples, in the lanes that one layer covers
    for (size_t i = 0; i < s.count; i++) {
        const fr_layer *layer = fr_layer_of(s.layers, s.keys[i]);
        s.is_plain &= !(layer->plane.has_transmittance | layer->plane.peels);
        uint64_t covered = 0;
        memcpy(&covered, layer->samples, sizeof covered);
        any |= covered;
        differences |= covered ^ (covered << 16 | covered >> 48);
    }
    uint32_t unclear[FR_MAX_SAMPLES] = {0};
    find_unclear(&s, unclear, samples);
    if (unclear[0]) {
        fr_sort_layers(s.layers, s.keys, s.count, s.spare); // which also orders those that coincide
        find_unclear(&s, unclear, samples);
    }
    const bool samples_differ = samples > 1 && differences;
    if (samples_differ) {
        find_films(&s, films);
    } else {
        find_film(&s, 0, films);
    }
    uint16_t lanes[FR_MAX_SAMPLES];
    memcpy(lanes, &any, sizeof lanes);
    for (int sample = 0; sample < samples; sample++) {
        vfloat *stored = tile->planes + fr_color_index(sample, block, 4);
        const uint32_t misordered = unclear[sample] ? find_misordered(&s, sample) : 0;
        lay_film(&films[samples_differ ? sample : 0], lanes[sample] & ~misordered, stored);
        if (misordered && s.is_plain && s.count <= FR_MOST_LANE_LAYERS) {
            composite_by_lanes(&s, sample, misordered, tile->lane_layers, stored);
        } else if (misordered) {
            composite_apart(&s, sample, misordered, stored);
        }
    }
}

void fr_composite_layers(fr_tile *tile) {
    fr_layers *layers = tile->layers;
    const size_t count = layers->list.count;
    if (!count || !FR_RESERVE(tile->plan->context, layers->keys, 3 * count)) {
        layers->out_of_memory |= count > 0;
        return;
    }
    uint64_t *keys = layers->keys.items;
    uint32_t starts[FR_BLOCKS];
    for (uint32_t block = 0, sum = 0; block < FR_BLOCKS; block++) {
        starts[block] = sum += tile->layer_counts[block];
    }
    // The latest of a block's comes first, which is the order of a scene that is drawn from back to front.
    for (uint32_t i = 0; i < count; i++) {
        keys[--starts[layers->list.items[i].block]] = fr_layer_key(layers->typical_depths.items[i], i);
    }
    memset(layers->values.items + layers->values.count, 0, FR_LANES * sizeof(float));
    for (uint32_t block = 0; block < FR_BLOCKS; block++) {
        if (tile->layer_counts[block]) {
            const stack s = {layers, keys + starts[block], keys + count, tile->layer_counts[block]};
            FR_WITH_SAMPLES(tile, composite_block, tile, block, s);
        }
    }
}

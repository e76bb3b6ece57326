// Tests a visit's stamps through a lens: where the nearest wins, and in order.
#include "raster/kernels/depth_test.h"
#include "raster/kernels/lens/shapes.h"
#include "raster/kernels/queue.h"

#define SQUARE_OF(stamp) ((stamp) & ((1 << FR_STAMP_SHIFT) - 1))

FR_INLINE int32_t number_of(const fr_lens_shapes *shapes, size_t i) {
    return shapes->triangles[i] >> 24;
}

// ---- Where the nearest wins -----------------------------------------------------------------------------------------

FR_INLINE void test_stamps(fr_tile *restrict tile, uint32_t visit, const fr_lens_shapes *restrict shapes, size_t count,
                           bool are_segments, bool reads_slopes, int samples) {
    for (const uint16_t *stamp = tile->lens_stamps; stamp != tile->lens_stamps + count; stamp++) {
        const size_t i = *stamp >> FR_STAMP_SHIFT;
        const size_t square = SQUARE_OF(*stamp);
        fr_depth_plane owner;
        owner.owner = owner.beaten = owner.unbeaten = number_of(shapes, i) | (int32_t)(visit << FR_OWNER_SHIFT);
        FR_UNROLL
        for (size_t part = 0; part < FR_BLOCKS_A_SQUARE; part++) {
            vfloat keys[FR_MAX_SAMPLES];
            fr_find_lens_keys(shapes, i, square, part, keys, are_segments, reads_slopes, samples);
            fr_keep_nearest(tile, &tile->cells[fr_block_of_square(square, part) * samples], &owner, keys, samples);
        }
    }
}

// Most stamps miss their triangle or are hidden, which the pixels' own rays show for a quarter of the samples' work.
static size_t sift_stamps(fr_tile *restrict tile, const fr_lens_shapes *restrict shapes, size_t count) {
    uint16_t *kept = tile->lens_stamps;
    for (size_t next = 0; next < count; next++) {
        const uint16_t stamp = tile->lens_stamps[next];
        const size_t i = stamp >> FR_STAMP_SHIFT;
        uint32_t open = 0;
        FR_UNROLL
        for (size_t part = 0; part < FR_BLOCKS_A_SQUARE; part++) {
            const vvec3 ray = fr_load_components(shapes->rays->directions[SQUARE_OF(stamp)][0] + part * FR_LANES);
            vfloat values[4];
            FR_UNROLL
            for (int plane = 0; plane < 4; plane++) {
                values[plane] = fr_linear_at(fr_factors_of(shapes, plane, i), shapes->generous[plane][i], ray);
            }
            const fr_cell *cells = &tile->cells[fr_block_of_square(SQUARE_OF(stamp), part) * FR_MAX_SAMPLES];
            const vfloat farthest =
                vf_max(vf_max(cells[0].depth, cells[1].depth), vf_max(cells[2].depth, cells[3].depth));
            open |= vm_to_bits(vm_and_less_equal(vf_less_equal(vf_splat(0), vf_min3(values)), values[3], farthest));
        }
        *kept = stamp;
        kept += open != 0;
    }
    return (size_t)(kept - tile->lens_stamps);
}

void fr_cover_through_lens(fr_tile *tile, uint32_t visit) {
    const fr_draw_plan *draw = fr_draw_of(tile, visit);
    fr_place_before_lens(draw, tile->visits[visit].entry->patch, &tile->cluster);
    for (uint32_t edge = 0; edge < FR_MAX(draw->segment_count, 1); edge++) {
        fr_lens_shapes shapes;
        const size_t count = fr_list_stamps(tile, visit, edge, tile->scissor, &shapes);
        if (draw->segment_count) {
            FR_WITH_SAMPLES(tile, test_stamps, tile, visit, &shapes, count, true, true);
        } else if (shapes.reads_slopes) {
            const size_t left = tile->plan->samples > 1 ? sift_stamps(tile, &shapes, count) : count;
            FR_WITH_SAMPLES(tile, test_stamps, tile, visit, &shapes, left, false, true);
        } else {
            test_stamps(tile, visit, &shapes, count, false, false, 1);
        }
    }
}

// ---- In order -------------------------------------------------------------------------------------------------------

// Sorting takes a layer's depth to be linear over its block. That is the plane at one pixel of the square, the same for
// all its layers, so that those which coincide still do. A segment is taken to be level, at its `nearest` key there.
static void describe_layer(const fr_lens_shapes *shapes, size_t i, size_t square, float nearest,
                           fr_triangle_setup *setup, size_t hit) {
    size_t pixel = FR_SQUARE + 1;
    for (size_t next = 0; next < FR_SQUARE_PIXELS && isnan(shapes->rays->directions[square][0][pixel]); next++) {
        pixel = next;
    }
    const vint index = vi_splat((int32_t)(square * 3 * FR_SQUARE_PIXELS + pixel));
    const vray ray = fr_unpack_ray(fr_gather_components(shapes->rays->directions, index),
                                   fr_gather_components(shapes->rays->slopes, index));
    float key = nearest;
    float slopes[2] = {0, 0};
    if (!shapes->draw->segment_count) {
        key = fr_plane_at(shapes, 3, i, ray.direction)[0];
        slopes[0] = v3_dot(fr_factors_of(shapes, 3, i), ray.ddx)[0];
        slopes[1] = v3_dot(fr_factors_of(shapes, 3, i), ray.ddy)[0];
    }
    const int32_t at[2] = {(int32_t)(square % FR_SQUARES * FR_SQUARE + pixel % FR_SQUARE),
                           (int32_t)(square / FR_SQUARES * FR_SQUARE + pixel / FR_SQUARE)};
    setup->depth_x[hit] = slopes[0];
    setup->depth_y[hit] = slopes[1];
    setup->z[0][hit] = setup->z[1][hit] = setup->z[2][hit] = key;
    for (int axis = 0; axis < 2; axis++) {
        setup->first[axis][hit] = 0;
        setup->last[axis][hit] = FR_TILE_SIZE - 1;
    }
    for (int sample = 0; sample < FR_MAX_SAMPLES; sample++) {
        setup->depth[sample][hit] = key + slopes[0] * (shapes->offsets[sample][0] - (float)at[0]) +
                                    slopes[1] * (shapes->offsets[sample][1] - (float)at[1]);
    }
}

FR_INLINE void enqueue(fr_queue *q, const fr_lens_shapes *shapes, uint16_t stamp, size_t part, int samples) {
    const size_t i = stamp >> FR_STAMP_SHIFT;
    vfloat keys[FR_MAX_SAMPLES];
    if (q->draw->segment_count) {
        fr_find_lens_keys(shapes, i, SQUARE_OF(stamp), part, keys, true, true, samples);
    } else {
        fr_find_lens_keys(shapes, i, SQUARE_OF(stamp), part, keys, false, true, samples);
    }
    fr_hit h = {(uint16_t)fr_block_of_square(SQUARE_OF(stamp), part),
                .back = fr_set_bits_from(shapes->back, (uint32_t)i) & 1};
    vint fragments = fr_block_fragments(h.block, vi_splat(number_of(shapes, i)));
    vfloat nearest = vf_splat(0);
    FR_UNROLL
    for (int sample = 0; sample < samples; sample++) {
        const vmask covered = vf_equal(keys[sample], keys[sample]);
        h.samples[sample] = (uint16_t)fr_test_early(q, &h, sample, vm_to_bits(covered), keys[sample], samples);
        h.pixels |= h.samples[sample];
        fragments = fr_mark_sample(fragments, covered, sample);
        nearest = vf_min(keys[sample], nearest);
    }
    if (!h.pixels || !(q->tests_late || q->draw->writes_color)) {
        return;
    }
    fr_add_fragments(q, h.pixels, fragments);
    h.triangle = (uint8_t)q->hit_count;
    memcpy(q->keys[q->hit_count], keys, (size_t)samples * sizeof *keys);
    if (q->draw->desc->sorting) {
        describe_layer(shapes, i, SQUARE_OF(stamp), vf_smallest(nearest), &q->setup, q->hit_count);
    }
    q->hits[q->hit_count++] = h;
}

bool fr_draw_in_order_through_lens(fr_tile *tile, uint32_t visit) {
    vfloat keys[FR_BATCH][FR_MAX_SAMPLES];
    fr_queue q;
    fr_begin_queue(&q, tile, visit, &tile->cluster);
    fr_begin_setup(&q.setup, q.draw);
    q.keys = keys;
    for (uint32_t edge = 0; edge < FR_MAX(q.draw->segment_count, 1); edge++) {
        fr_lens_shapes shapes;
        const size_t count = fr_list_stamps(tile, visit, edge, tile->part, &shapes);
        for (size_t i = 0; i < count * FR_BLOCKS_A_SQUARE && !tile->layers->is_full; i++) {
            FR_WITH_SAMPLES(tile, enqueue, &q, &shapes, tile->lens_stamps[i / FR_BLOCKS_A_SQUARE],
                            i % FR_BLOCKS_A_SQUARE);
        }
    }
    if (q.hit_count) {
        fr_flush_queue(&q);
    }
    return q.any_passed;
}

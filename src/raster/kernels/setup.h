// Setting up the triangles of a patch for one tile, one in each lane. Every path has this one depth formula.
#ifndef FRUSTA_RASTER_KERNELS_SETUP_H
#define FRUSTA_RASTER_KERNELS_SETUP_H

#include "raster/kernels/tile.h"
#include "raster/kernels/triangles.h"

// Snapping moves each of two coincident planes by up to half a subpixel each way; this is twice their sum.
#define FR_SNAP_MARGIN (2.0F / FR_SUBPIXELS)
#define FR_ROUNDING_MARGIN 0x1p-19F

// The triangles of a patch that are in the tile, ready to cover. x and y are a pixel's coordinates in the tile.
typedef struct fr_setup {
    // Each sample's depth is (depth_x x + depth_y y) + depth[sample].
    alignas(64) float depth_x[FR_CLUSTER_TRIANGLES], depth_y[FR_CLUSTER_TRIANGLES];
    float depth[FR_MAX_SAMPLES][FR_CLUSTER_TRIANGLES];
    // In a small triangle a sample is covered when edge_x x + edge_y y >= threshold[sample] for all three edges. These
    // are whole numbers below 2^24, so floats are exact, and they multiply faster than integers.
    float edge_x[3][FR_CLUSTER_TRIANGLES], edge_y[3][FR_CLUSTER_TRIANGLES];
    float threshold[FR_MAX_SAMPLES][3][FR_CLUSTER_TRIANGLES];
    int32_t owner[FR_CLUSTER_TRIANGLES];
    fr_vertex_rows positions;
    const fr_depth_plan *adjustment;                    // if the depths need one
    int32_t triangles[FR_CLUSTER_TRIANGLES + FR_LANES]; // packed
} fr_setup;

// Lists a visit's triangles, and returns their count.
FR_INLINE uint32_t fr_begin_setup(const fr_draw_plan *draw, const fr_bin_entry *entry, const fr_patch *patch,
                                  fr_setup *setup) {
    uint32_t count = 0;
    for (uint32_t first = 0; first < patch->triangle_count; first += FR_LANES) {
        const uint32_t bits = fr_set_bits_from(entry->triangles, first) & FR_ALL_LANES;
        vi_compress(setup->triangles + count, bits, vi_load(patch->triangles + first));
        count += (uint32_t)__builtin_popcount(bits);
    }
    vi_store(setup->triangles + count, vi_splat(patch->triangles[0]));
    fr_fill_rows(fr_snapped_positions(patch, &setup->positions), patch->vertex_count);
    setup->adjustment = draw->depth.adjusted ? &draw->depth : NULL;
    return count;
}

typedef struct fr_triangle_lanes {
    vfloat x[3], y[3]; // in subpixels from the tile's first pixel
    vfloat z[3];
    vfloat area;
    vint first[2], last[2]; // the box, in the tile's pixels
    vmask small;
} fr_triangle_lanes;

FR_INLINE fr_triangle_lanes fr_load_triangles(const fr_tile *tile, const fr_patch *patch, fr_setup *setup,
                                              uint32_t first, int samples) {
    const fr_corners positions = fr_look_up_corners(FR_ANY_TRIANGLES, fr_snapped_positions(patch, &setup->positions),
                                                    vi_load(setup->triangles + first));
    fr_triangle_lanes t;
    vfloat extent[2];
    FR_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        vfloat *corners = axis ? t.y : t.x;
        FR_UNROLL
        for (int i = 0; i < 3; i++) {
            corners[i] =
                positions.of[axis][i] - (float)((axis ? tile->row : tile->column) * FR_TILE_SIZE * FR_SUBPIXELS);
        }
        const vfloat low = vf_min3(corners);
        const vfloat high = vf_max3(corners);
        extent[axis] = high - low;
        t.first[axis] = vi_max(fr_first_pixel(low, samples), vi_splat(tile->scissor.min[axis]));
        t.last[axis] = vi_min(fr_last_pixel(high, samples), vi_splat(tile->scissor.max[axis]));
    }
    FR_UNROLL
    for (int i = 0; i < 3; i++) {
        t.z[i] = positions.of[FR_CORNER_DEPTH][i];
    }
    t.area = fr_signed_area(t.x, t.y);
    t.small = vf_less_equal(vf_max(extent[0], extent[1]), vf_splat(FR_SMALL_TRIANGLE * FR_SUBPIXELS));
    return t;
}

// Vulkan's formula. A float's smallest step is that of the triangle's greatest depth.
FR_INLINE vfloat fr_polygon_offset(const fr_draw_plan *draw, const vfloat z[3], vfloat slope_x, vfloat slope_y) {
    const fr_depth_bias rule = draw->depth.bias;
    const vfloat greatest = vf_max(vf_max(vf_abs(z[0]), vf_abs(z[1])), vf_abs(z[2]));
    const vfloat step = draw->depth.whole ? vf_splat(1) : (vfloat)((vint)greatest & 0x7f800000) * 0x1p-23F;
    const vfloat steepest = vf_max(vf_abs(slope_x), vf_abs(slope_y)) * FR_SUBPIXELS;
    const vfloat bias = vf_fma(steepest, vf_splat(rule.slope), step * rule.constant);
    if (rule.clamp == 0) {
        return bias;
    }
    return rule.clamp > 0 ? vf_min(bias, vf_splat(rule.clamp)) : vf_max(bias, vf_splat(rule.clamp));
}

FR_INLINE void fr_set_up_depth(const fr_draw_plan *draw, const fr_triangle_lanes *t, fr_setup *setup, uint32_t first,
                               int samples) {
    const vfloat *z = t->z;
    // The slopes are for each subpixel.
    const vfloat inverse_area = 1 / t->area;
    const vfloat slope_x =
        vf_determinant(z[1] - z[0], t->y[2] - t->y[0], z[2] - z[0], t->y[1] - t->y[0]) * inverse_area;
    const vfloat slope_y =
        vf_determinant(z[2] - z[0], t->x[1] - t->x[0], z[1] - z[0], t->x[2] - t->x[0]) * inverse_area;
    vfloat bias = draw->depth.biased ? fr_polygon_offset(draw, z, slope_x, slope_y) : vf_splat(0);
    if (draw->desc->front_wins_ties && !draw->as_quads) {
        const vfloat least = vf_min(vf_min(vf_abs(z[0]), vf_abs(z[1])), vf_abs(z[2]));
        const vfloat steepness = (vf_abs(slope_x) + vf_abs(slope_y)) * (FR_SNAP_MARGIN * FR_SUBPIXELS);
        const vmask back = vf_less(t->area * draw->front_sign, vf_splat(0));
        bias = vf_select(back, bias + (steepness + least * FR_ROUNDING_MARGIN), bias);
    }
    vf_store(setup->depth_x + first, slope_x * FR_SUBPIXELS);
    vf_store(setup->depth_y + first, slope_y * FR_SUBPIXELS);
    FR_UNROLL
    for (int sample = 0; sample < samples; sample++) {
        const vfloat dx = (float)fr_sample_offset(samples, sample, 0) - t->x[0];
        const vfloat dy = (float)fr_sample_offset(samples, sample, 1) - t->y[0];
        vf_store(setup->depth[sample] + first, z[0] + vf_fma(slope_x, dx, vf_fma(slope_y, dy, bias)));
    }
}

FR_INLINE fr_box fr_box_in_lane(const fr_triangle_lanes *t, int lane) {
    const vint box[4] = {t->first[0], t->first[1], t->last[0], t->last[1]};
    return (fr_box){{box[0][lane], box[1][lane]}, {box[2][lane], box[3][lane]}};
}

// The depth plane's rise from the tile's first pixel to (x, y). NaN outside the scissor.
FR_INLINE vfloat fr_depth_offset(const fr_setup *setup, size_t i, vfloat x, vfloat y) {
    return vf_fma(vf_splat(setup->depth_x[i]), x, setup->depth_y[i] * y);
}

// NaN stays NaN.
FR_INLINE vfloat fr_adjust_depth(const fr_depth_plan *adjustment, vfloat key) {
    if (!adjustment) {
        return key;
    }
    key = vf_min(vf_splat(adjustment->range[1]), vf_max(vf_splat(adjustment->range[0]), key));
    return adjustment->whole ? vf_round(key) : key;
}

FR_INLINE vfloat fr_sample_depth(const fr_setup *setup, size_t i, vfloat offset, int sample) {
    return fr_adjust_depth(setup->adjustment, offset + setup->depth[sample][i]);
}

#endif

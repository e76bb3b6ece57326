// Setting triangles up for one tile, one in each lane. Every path has this one depth formula.
//
// Each step is a loop of its own over a list of triangles, which may come from several patches of a draw. A processor
// overlaps the turns of a short loop, and waits for each result in a long one.
#ifndef FRUSTA_RASTER_KERNELS_SETUP_H
#define FRUSTA_RASTER_KERNELS_SETUP_H

#include "raster/kernels/selection.h"

// Snapping moves each of two coincident planes by up to half a subpixel each way; this is twice their sum.
#define FR_SNAP_MARGIN (2.0F / FR_SUBPIXELS)
#define FR_ROUNDING_MARGIN 0x1p-19F

#define FR_SETUP_ROOM (FR_SETUP_TRIANGLES + FR_WIDEST_VECTOR)

typedef struct fr_triangle_setup {
    // The corners, in subpixels from the tile's first pixel.
    alignas(64) float x[3][FR_SETUP_ROOM], y[3][FR_SETUP_ROOM], z[3][FR_SETUP_ROOM];
    int32_t owner[FR_SETUP_ROOM];
    float area[FR_SETUP_ROOM];
    int32_t first[2][FR_SETUP_ROOM], last[2][FR_SETUP_ROOM]; // the box, in the tile's pixels
    // At the pixel (x, y) of the tile, each sample's depth is (depth_x x + depth_y y) + depth[sample].
    float depth_x[FR_SETUP_ROOM], depth_y[FR_SETUP_ROOM], depth[FR_MAX_SAMPLES][FR_SETUP_ROOM];
    // For each vector of triangles, a bit for those that are drawn, and for those that are small, or tiny within so
    // many pixels.
    struct {
        uint16_t drawn, small, within_4, within_2;
    } sizes[FR_SETUP_ROOM / FR_LANES];
    uint32_t count;
    float culled_sign;
    const fr_draw_plan *draw;
    const fr_depth_plan *adjustment; // if the depths need one
} fr_triangle_setup;

FR_INLINE void fr_begin_setup(fr_triangle_setup *setup, const fr_draw_plan *draw) {
    setup->count = 0;
    setup->draw = draw;
    setup->culled_sign = draw->as_quads ? 0 : draw->culled_sign;
    setup->adjustment = draw->depth.adjusted ? &draw->depth : NULL;
}

// If they `are_packed`, only those that `lanes` names.
FR_INLINE void fr_append_lanes(void *list, vint values, uint32_t lanes, bool are_packed) {
    if (are_packed) {
        vi_compress(list, lanes, values);
    } else {
        vi_store(list, values);
    }
}

FR_INLINE void fr_append_triangles(fr_triangle_setup *setup, const fr_selection *selection, bool culls) {
    size_t at = setup->count;
    for (uint32_t first = 0; first < selection->count; first += FR_LANES) {
        const vint triangles = vi_load(selection->triangles + first);
        const fr_corners corners = fr_look_up_corners(FR_ANY_TRIANGLES, fr_selected_positions(selection), triangles);
        uint32_t kept = fr_first_lanes(selection->count - first);
        if (culls) {
            kept &= vm_to_bits(fr_faces_right_way(fr_signed_area(corners.of[FR_CORNER_X], corners.of[FR_CORNER_Y]),
                                                  setup->culled_sign));
        }
        FR_UNROLL
        for (int i = 0; i < 3; i++) {
            fr_append_lanes(setup->x[i] + at, (vint)corners.of[FR_CORNER_X][i], kept, culls);
            fr_append_lanes(setup->y[i] + at, (vint)corners.of[FR_CORNER_Y][i], kept, culls);
            fr_append_lanes(setup->z[i] + at, (vint)corners.of[FR_CORNER_DEPTH][i], kept, culls);
        }
        fr_append_lanes(setup->owner + at, triangles >> 24 | (int32_t)(selection->visit << FR_OWNER_SHIFT), kept,
                        culls);
        at += culls ? (size_t)__builtin_popcount(kept) : FR_LANES;
    }
    setup->count = culls ? (uint32_t)at : setup->count + selection->count;
}

// Adds those that do not face the culled way.
FR_INLINE void fr_add_triangles(fr_triangle_setup *setup, const fr_selection *selection) {
    fr_fill_rows(fr_selected_positions(selection), selection->count ? selection->vertex_count : 0);
    if (setup->culled_sign != 0) {
        fr_append_triangles(setup, selection, true);
    } else {
        fr_append_triangles(setup, selection, false);
    }
}

FR_INLINE void fr_load_corners(float values[3][FR_SETUP_ROOM], size_t first, vfloat corners[3]) {
    FR_UNROLL
    for (int i = 0; i < 3; i++) {
        corners[i] = vf_load(values[i] + first);
    }
}

// Finds areas, boxes and sizes, and counts the triangles that are drawn.
FR_INLINE void fr_measure_triangles(fr_tile *restrict tile, fr_triangle_setup *restrict setup, int samples) {
    for (size_t first = 0; first < setup->count; first += FR_LANES) {
        vfloat corners[2][3];
        vfloat extents[2];
        vint pixels[2];
        vmask starts_here[2]; // so that no other tile counts it
        FR_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            fr_load_corners(axis ? setup->y : setup->x, first, corners[axis]);
            const vfloat low = vf_min3(corners[axis]);
            const vfloat high = vf_max3(corners[axis]);
            const vint start = fr_first_pixel(low, samples);
            const vint inside[2] = {vi_max(start, vi_splat(tile->scissor.min[axis])),
                                    vi_min(fr_last_pixel(high, samples), vi_splat(tile->scissor.max[axis]))};
            vi_store(setup->first[axis] + first, inside[0]);
            vi_store(setup->last[axis] + first, inside[1]);
            starts_here[axis] = vi_less_equal(vi_splat(tile->counts_from[axis]), start);
            extents[axis] = high - low;
            pixels[axis] = (vint)((vuint)inside[1] - (vuint)inside[0]);
        }
        const vfloat area = fr_signed_area(corners[0], corners[1]);
        vf_store(setup->area + first, area);
        const vfloat extent = vf_max(extents[0], extents[1]);
        const uint32_t drawn = fr_first_lanes(setup->count - (uint32_t)first) & vm_to_bits(fr_faces_right_way(area, 0));
        const uint32_t tiny = vm_to_bits(vf_less_equal(extent, vf_splat(FR_TINY_TRIANGLE * FR_SUBPIXELS)));
        const vint span = vi_max(pixels[0], pixels[1]);
        setup->sizes[first / FR_LANES].drawn = (uint16_t)drawn;
        setup->sizes[first / FR_LANES].small =
            (uint16_t)vm_to_bits(vf_less_equal(extent, vf_splat(FR_SMALL_TRIANGLE * FR_SUBPIXELS)));
        setup->sizes[first / FR_LANES].within_4 = (uint16_t)(tiny & vm_to_bits(vi_less_equal(span, vi_splat(3))));
        setup->sizes[first / FR_LANES].within_2 = (uint16_t)(tiny & vm_to_bits(vi_less_equal(span, vi_splat(1))));
        tile->triangle_count += __builtin_popcount(drawn & vm_to_bits(vm_and(starts_here[0], starts_here[1])));
    }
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

FR_INLINE void fr_find_depth_planes(fr_triangle_setup *restrict setup, int samples) {
    const fr_draw_plan *draw = setup->draw;
    const bool pushes_back_faces = draw->desc->front_wins_ties && !draw->as_quads;
    for (size_t first = 0; first < setup->count; first += FR_LANES) {
        vfloat x[3];
        vfloat y[3];
        vfloat z[3];
        fr_load_corners(setup->x, first, x);
        fr_load_corners(setup->y, first, y);
        fr_load_corners(setup->z, first, z);
        const vfloat area = vf_load(setup->area + first);
        // The slopes are for each subpixel.
        const vfloat inverse_area = 1 / area;
        const vfloat slope_x = vf_determinant(z[1] - z[0], y[2] - y[0], z[2] - z[0], y[1] - y[0]) * inverse_area;
        const vfloat slope_y = vf_determinant(z[2] - z[0], x[1] - x[0], z[1] - z[0], x[2] - x[0]) * inverse_area;
        vfloat bias = draw->depth.biased ? fr_polygon_offset(draw, z, slope_x, slope_y) : vf_splat(0);
        if (pushes_back_faces) {
            const vfloat least = vf_min(vf_min(vf_abs(z[0]), vf_abs(z[1])), vf_abs(z[2]));
            const vfloat steepness = (vf_abs(slope_x) + vf_abs(slope_y)) * (FR_SNAP_MARGIN * FR_SUBPIXELS);
            const vmask back = vf_less(area * draw->front_sign, vf_splat(0));
            bias = vf_select(back, bias + (steepness + least * FR_ROUNDING_MARGIN), bias);
        }
        vf_store(setup->depth_x + first, slope_x * FR_SUBPIXELS);
        vf_store(setup->depth_y + first, slope_y * FR_SUBPIXELS);
        FR_UNROLL
        for (int sample = 0; sample < samples; sample++) {
            const vfloat dx = (float)fr_sample_offset(samples, sample, 0) - x[0];
            const vfloat dy = (float)fr_sample_offset(samples, sample, 1) - y[0];
            vf_store(setup->depth[sample] + first, z[0] + vf_fma(slope_x, dx, vf_fma(slope_y, dy, bias)));
        }
    }
}

// The function a (x - from_x) + b (y - from_y) is positive inside an edge.
typedef struct fr_edge_lanes {
    vfloat a, b, from_x, from_y;
    vmask owns_ties; // whether a sample on the edge is inside too
} fr_edge_lanes;

FR_INLINE fr_edge_lanes fr_find_edge(const fr_triangle_setup *setup, size_t first, int edge, float fill_rule_sign) {
    const int next = (edge + 1) % 3;
    const vint flip = (vint)vf_load(setup->area + first) & INT32_MIN;
    const vfloat x = vf_load(setup->x[edge] + first);
    const vfloat y = vf_load(setup->y[edge] + first);
    const vfloat a = (vfloat)((vint)(y - vf_load(setup->y[next] + first)) ^ flip);
    const vfloat b = (vfloat)((vint)(vf_load(setup->x[next] + first) - x) ^ flip);
    // The sign of a decides, or that of b if a is zero.
    return (fr_edge_lanes){a, b, x, y, vf_less(vf_splat(0), vf_fma(a, vf_splat(0x1p26F), b * fill_rule_sign))};
}

// The depth plane's rise from the tile's first pixel to (x, y). NaN outside the scissor.
FR_INLINE vfloat fr_depth_offset(vfloat depth_x, vfloat depth_y, vfloat x, vfloat y) {
    return vf_fma(depth_x, x, depth_y * y);
}

// NaN stays NaN.
FR_INLINE vfloat fr_adjust_depth(const fr_depth_plan *adjustment, vfloat key) {
    if (!adjustment) {
        return key;
    }
    key = vf_min(vf_splat(adjustment->range[1]), vf_max(vf_splat(adjustment->range[0]), key));
    return adjustment->whole ? vf_round(key) : key;
}

FR_INLINE vfloat fr_sample_depth(const fr_triangle_setup *setup, size_t i, vfloat offset, int sample) {
    return fr_adjust_depth(setup->adjustment, offset + setup->depth[sample][i]);
}

#endif

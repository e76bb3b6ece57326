// Where small clusters lie in a lens's picture: within the corners of their bounds, and as far as the edges can bow.
// This is the fast path, a cluster in each lane. Those that are not `are_small` go to bin.c, one at a time.
#ifndef FRUSTA_RASTER_KERNELS_LENS_FOOTPRINTS_H
#define FRUSTA_RASTER_KERNELS_LENS_FOOTPRINTS_H

#include "raster/kernels/bounds.h"
#include "raster/kernels/lens/formula.h"
#include "raster/kernels/lens/table.h"

#define MOST_ERROR 0x1p-16F // of a position, as a share of its distance

// In the lens's axes, with each centre at a distance of 1.
typedef struct lens_bounds {
    vvec3 center, steps[3];
    vfloat distance;
    vfloat half_depth; // along the ray to the centre
    vmask are_precise;
} lens_bounds;

FR_INLINE lens_bounds find_lens_bounds(const fr_draw_plan *draw, const float m[16], const clusters *c) {
    const vfloat size = vf_abs(c->clip[X]) + vf_abs(c->clip[Y]) + vf_abs(c->clip[W]); // so that the squares fit a float
    const vvec3 scaled = v3_scale(v3_make(c->clip[X], c->clip[Y], c->clip[W]), 1 / size);
    lens_bounds b = {.distance = vf_sqrt(v3_dot(scaled, scaled)) * size};
    const vfloat inverse = 1 / b.distance;
    b.center = v3_scale(scaled, size * inverse);
    b.are_precise = vf_less((c->errors[X] + c->errors[Y] + c->errors[W]) * inverse, vf_splat(MOST_ERROR));
    vvec3 axes[3];
    FR_UNROLL
    for (size_t i = 0; i < 3; i++) {
        axes[i] = v3_scale(v3_splat((fr_vec3){m[4 * i + X], m[4 * i + Y], m[4 * i + W]}), c->radius * inverse);
    }
    vfloat steps[3][3];
    find_steps(c, (vfloat[]){axes[0].x, axes[1].x, axes[2].x}, steps[0]);
    find_steps(c, (vfloat[]){axes[0].y, axes[1].y, axes[2].y}, steps[1]);
    find_steps(c, (vfloat[]){axes[0].z, axes[1].z, axes[2].z}, steps[2]);
    vfloat in_slab = vf_splat(0);
    vfloat in_sphere = vf_splat(TINY);
    FR_UNROLL
    for (int i = 0; i < 3; i++) {
        b.steps[i] = v3_make(steps[0][i], steps[1][i], steps[2][i]);
        in_slab += vf_abs(v3_dot(b.steps[i], b.center));
        in_sphere = vf_fma(v3_dot(axes[i], b.center), v3_dot(axes[i], b.center), in_sphere);
        b.steps[i].y *= draw->lens_down;
    }
    b.center.y *= draw->lens_down;
    b.half_depth = vf_min(in_slab, vf_sqrt(in_sphere)) + 2 * MOST_ERROR;
    b.are_precise = vm_and(b.are_precise, vf_less(in_slab, vf_splat(0.25F))); // so the eye is well outside
    return b;
}

FR_INLINE footprints find_lens_footprints(const fr_pass_plan *plan, const fr_draw_plan *draw, const float m[16],
                                          const clusters *c) {
    const fr_lens_view *view = draw->desc->lens;
    const fr_lens *lens = view->lens;
    const lens_bounds b = find_lens_bounds(draw, m, c);
    vmask small = b.are_precise;
    vfloat low[2] = {vf_splat(INFINITY), vf_splat(INFINITY)};
    vfloat high[2] = {-low[0], -low[1]};
    for (int corner = 0; corner < 8; corner++) {
        vvec3 point = b.center;
        FR_UNROLL
        for (int i = 0; i < 3; i++) {
            point = v3_add_scaled(point, b.steps[i], vf_splat(corner >> i & 1 ? 1 : -1));
        }
        const fr_lens_place place = fr_lens_project(&lens->formula, point);
        small = vm_and_less_equal(small, place.off, vf_splat(lens->smooth_within));
        small = vm_and(small, vf_equal(place.column + place.row, place.column + place.row));
        low[X] = vf_min(place.column, low[X]), high[X] = vf_max(place.column, high[X]);
        low[Y] = vf_min(place.row, low[Y]), high[Y] = vf_max(place.row, high[Y]);
    }
    const vfloat span = vf_max(high[X] - low[X], high[Y] - low[Y]);
    small = vm_and_less_equal(small, span, vf_splat(FR_MIN(WIDEST_CLUSTER, 0.25F / lens->bend)));
    const float rounding = 4 * MOST_ERROR * FR_MAX(lens->formula.fx, lens->formula.fy);
    const vfloat margin =
        vf_fma((span + 1) * lens->bend, span + 1, vf_splat(fr_lens_sample_reach(view, plan->samples) + rounding));

    const vfloat least_distance = vf_max((1 - b.half_depth) * b.distance, vf_splat(view->near_distance));
    footprints f = {.nearest = -draw->lens_key * (1 + 0x1p-16F) / least_distance - draw->depth.slack};
    vmask has_samples = small;
    FR_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        const vfloat first = vf_max(-vf_floor(margin - low[axis]), vf_splat((float)draw->pixels.min[axis]));
        const vfloat last = vf_min(vf_floor(high[axis] + margin), vf_splat((float)draw->pixels.max[axis]));
        has_samples = vm_and_less_equal(has_samples, first, last);
        f.first[axis] = vf_to_int(first);
        f.last[axis] = vf_to_int(last);
    }
    f.triangle_box = (f.last[X] - f.first[X] + 1) * (f.last[Y] - f.first[Y] + 1);
    f.are_small = vm_to_bits(small);
    f.have_samples = f.hold_samples = vm_to_bits(has_samples);
    return f;
}

#endif

// Clusters by their bounds alone, one in each lane. Those that cannot show are dropped. Those of small triangles are
// binned as they are, so that a tile reads their vertices only once it knows that they are not hidden.
//
// There is no tree over the clusters. Judging them all is a tenth to a quarter of a small view of a million triangles,
// and a tree could spare only the hidden half of that. It would also sort them less finely, and each cluster that it
// failed to hide costs ten times as much.
#include "math/double.h"
#include "raster/kernels/bounds.h"
#include "raster/kernels/lens/footprints.h"

#include <math.h>

#define LONGEST_EDGE 48 // pixels; less than a tile, as fr_begin_setup needs

// One instance's view, in its model space about its pivot.
typedef struct view {
    const float *m;   // its matrix
    float lengths[4]; // of each clip coordinate's gradient
    // A triangle at p with normal n is culled when n . (spread p + axis) > 0. For a perspective camera that vector runs
    // along the line from the eye; for an orthographic one `spread` is zero.
    float spread;
    fr_vec3 axis;
} view;

// A triangle's area in NDC has the sign of the determinant of its corners' (x, y, w), expanded here.
static void find_sight(const fr_draw_plan *draw, const fr_dvec3 gradients[4], view *v) {
    const float *offsets = v->m + 12;
    const fr_dvec3 yw = fr_dvec3_cross(gradients[Y], gradients[W]);
    const fr_dvec3 wx = fr_dvec3_cross(gradients[W], gradients[X]);
    const fr_dvec3 xy = fr_dvec3_cross(gradients[X], gradients[Y]);
    const double spread = fr_dvec3_dot(gradients[X], yw);
    const fr_dvec3 axis = fr_dvec3_add(fr_dvec3_add(fr_dvec3_scale(yw, offsets[X]), fr_dvec3_scale(wx, offsets[Y])),
                                       fr_dvec3_scale(xy, offsets[W]));
    const double size = fabs(spread) + fabs(axis.x) + fabs(axis.y) + fabs(axis.z);
    const double scale = size > 0 ? copysign(1, (double)draw->scale[X] * draw->scale[Y]) * draw->culled_sign / size : 0;
    v->spread = (float)(spread * scale);
    v->axis = fr_vec3_from(fr_dvec3_scale(axis, scale));
}

static view view_of(const fr_draw_plan *draw, const fr_instance *instance) {
    view v = {.m = instance->model_to_clip.m};
    fr_dvec3 gradients[4];
    for (int i = 0; i < 4; i++) {
        gradients[i] = (fr_dvec3){v.m[i], v.m[4 + i], v.m[8 + i]};
        v.lengths[i] = (float)sqrt(fr_dvec3_dot(gradients[i], gradients[i]));
    }
    if (draw->culled_sign != 0) {
        find_sight(draw, gradients, &v);
    }
    return v;
}

FR_INLINE clusters place_clusters(const view *v, fr_vec3 pivot, const vfloat sphere[4]) {
    clusters c = {{sphere[0] - pivot.x, sphere[1] - pivot.y, sphere[2] - pivot.z}, sphere[3]};
    c.reach = vf_abs(c.center[0]) + vf_abs(c.center[1]) + vf_abs(c.center[2]) + c.radius;
    FR_UNROLL
    for (int i = 0; i < 4; i++) {
        const vfloat gradient[3] = {vf_splat(v->m[i]), vf_splat(v->m[4 + i]), vf_splat(v->m[8 + i])};
        c.clip[i] = vf_dot3(c.center, gradient) + v->m[12 + i];
        c.errors[i] = vf_fma(c.reach, vf_splat(v->lengths[i]), vf_splat(fabsf(v->m[12 + i]))) * ROUNDING;
    }
    return c;
}

// How far a vertex's clip coordinate may be from the centre's.
FR_INLINE vfloat clip_radius(const view *v, const clusters *c, int i) {
    return vf_fma(c->radius, vf_splat(v->lengths[i]), c->errors[i]);
}

// Whether a c + b w < 0 at every vertex, for the clip coordinate c.
FR_INLINE uint32_t are_beyond(const view *v, const clusters *c, int i, float a, float b) {
    const vfloat height = vf_fma(c->clip[i], vf_splat(a), c->clip[W] * b);
    return vm_to_bits(
        vf_less(height, vf_fma(clip_radius(v, c, i), vf_splat(-fabsf(a)), clip_radius(v, c, W) * -fabsf(b))));
}

FR_INLINE uint32_t are_out_of_view(const fr_draw_plan *draw, const view *v, const clusters *c) {
    if (draw->desc->lens) {
        return 0; // binning tests it against the tiles' rays
    }
    uint32_t out = are_beyond(v, c, Z, 1, -draw->z_range[0]) | are_beyond(v, c, Z, -1, draw->z_range[1]);
    // A pixel to spare, for the samples and for rounding, and more for the width of a line or a point.
    const float margin = 1 + (draw->desc->point_scale > 0 ? FR_MAX_POINT_SIZE : draw->quad_size);
    FR_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        const float low = ((float)draw->pixels.min[axis] - margin) * FR_SUBPIXELS;
        const float high = ((float)draw->pixels.max[axis] + margin) * FR_SUBPIXELS;
        out |= are_beyond(v, c, axis, draw->scale[axis], draw->offset[axis] - low) |
               are_beyond(v, c, axis, -draw->scale[axis], high - draw->offset[axis]);
    }
    return out;
}

// The least favourable normal leans from the cone's axis straight away from the sight line.
FR_INLINE uint32_t are_backfacing(const view *v, const clusters *c, const vfloat cone[4]) {
    const vfloat spread = vf_splat(v->spread);
    vfloat sight[3] = {vf_fma(c->center[0], spread, vf_splat(v->axis.x)),
                       vf_fma(c->center[1], spread, vf_splat(v->axis.y)),
                       vf_fma(c->center[2], spread, vf_splat(v->axis.z))};
    const vfloat size =
        vf_fma(c->reach, vf_abs(spread), vf_splat(fabsf(v->axis.x) + fabsf(v->axis.y) + fabsf(v->axis.z)));
    const vfloat scale = 1 / size; // so that the squares fit a float
    FR_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        sight[axis] *= scale;
    }
    const vfloat along = vf_dot3(cone, sight);
    const vfloat across_squared = vf_fma(-along, along, vf_dot3(sight, sight) * (1 + ROUNDING));
    const vfloat cosine = cone[3];
    const vfloat lead = vf_fma(cosine, along, -(vf_abs(spread) * c->radius * scale)) - ROUNDING;
    return vm_to_bits(vm_and(vm_and(vf_less(vf_splat(0), cosine), vf_less(vf_splat(0), lead)),
                             vf_less(vf_fma(-cosine, cosine, vf_splat(1)) * across_squared, lead * lead)));
}

// An NDC coordinate over each cluster. It is `middle`, plus from -1 to 1 of each of three `steps`, plus an error.
typedef struct spread {
    vfloat middle, steps[3], error;
    vfloat half;       // of its range
    vfloat per_radius; // its steepest change at the centre
} spread;

// A step d from the centre changes the coordinate u by (its gradient - u times w's) . d over the w that it arrives at.
FR_INLINE spread project_bounds(const view *v, const clusters *c, int i, vfloat inverse_w, vfloat inverse_least_w) {
    spread s = {.middle = c->clip[i] * inverse_w};
    const vfloat scale = c->radius * inverse_least_w;
    vfloat slope[3];
    FR_UNROLL
    for (size_t axis = 0; axis < 3; axis++) {
        slope[axis] = vf_fma(-s.middle, vf_splat(v->m[4 * axis + W]), vf_splat(v->m[4 * axis + i])) * scale;
    }
    find_steps(c, slope, s.steps);
    s.error = vf_fma(vf_abs(s.middle), c->errors[W], c->errors[i]) * inverse_least_w;
    const vfloat in_sphere = vf_sqrt(vf_dot3(slope, slope) + TINY);
    const vfloat in_slab = vf_abs(s.steps[0]) + vf_abs(s.steps[1]) + vf_abs(s.steps[2]);
    s.half = vf_fma(vf_min(in_slab, in_sphere), vf_splat(1 + ROUNDING), s.error);
    s.per_radius = in_sphere + s.error;
    return s;
}

// From NDC to subpixels. The error grows by what snapping and the viewport's rounding can add.
FR_INLINE spread to_window(const fr_draw_plan *draw, spread s, int axis) {
    const float scale = draw->scale[axis];
    const vfloat middle = vf_fma(s.middle, vf_splat(scale), vf_splat(draw->offset[axis]));
    const vfloat snapping = vf_fma(vf_abs(middle), vf_splat(ROUNDING), vf_splat(1));
    return (spread){middle,
                    {s.steps[0] * scale, s.steps[1] * scale, s.steps[2] * scale},
                    vf_fma(s.error, vf_splat(fabsf(scale)), snapping),
                    vf_fma(s.half, vf_splat(fabsf(scale)), snapping),
                    s.per_radius * fabsf(scale)};
}

// A cluster's steps sweep out a hexagon, which is about half of its box. Returns the lanes where that holds none of the
// pixel centres at the corners of the box.
FR_INLINE uint32_t miss_corners(const spread *x, const spread *y, const footprints *f) {
    vfloat areas[3]; // between each step and the next
    FR_UNROLL
    for (int i = 0; i < 3; i++) {
        areas[i] = vf_abs(vf_fma(x->steps[i], y->steps[(i + 1) % 3], -(y->steps[i] * x->steps[(i + 1) % 3])));
    }
    const vfloat dx[2] = {vi_to_float(f->first[X]) * FR_SUBPIXELS - x->middle,
                          vi_to_float(f->last[X]) * FR_SUBPIXELS - x->middle};
    const vfloat dy[2] = {vi_to_float(f->first[Y]) * FR_SUBPIXELS - y->middle,
                          vi_to_float(f->last[Y]) * FR_SUBPIXELS - y->middle};
    vfloat outside[4];
    FR_UNROLL
    for (int i = 0; i < 3; i++) {
        const vfloat reach =
            vf_fma(vf_abs(x->steps[i]), y->error, vf_fma(vf_abs(y->steps[i]), x->error, areas[i] + areas[(i + 2) % 3]));
        FR_UNROLL
        for (int corner = 0; corner < 4; corner++) {
            const vfloat past = vf_abs(vf_fma(x->steps[i], dy[corner / 2], -(y->steps[i] * dx[corner % 2]))) - reach;
            outside[corner] = i ? vf_max(past, outside[corner]) : past;
        }
    }
    return vm_to_bits(vf_less(vf_splat(0), vf_min(vf_min(outside[0], outside[1]), vf_min(outside[2], outside[3]))));
}

FR_INLINE footprints find_footprints(const fr_pass_plan *plan, const fr_draw_plan *draw, const view *v,
                                     const clusters *c) {
    const vfloat least_w = c->clip[W] - clip_radius(v, c, W);
    const vfloat inverse_w = 1 / c->clip[W];
    const vfloat inverse_least_w = 1 / least_w;
    const spread z = project_bounds(v, c, Z, inverse_w, inverse_least_w);
    // Well before the eye, the scale is much the same all over a sphere.
    vmask small = vf_less(c->clip[W] * 0.75F, least_w);
    small = vm_and_less_equal(small, vf_splat(draw->z_range[0]), z.middle - z.half);
    small = vm_and_less_equal(small, z.middle + z.half, vf_splat(draw->z_range[1]));
    const vfloat key = vf_fma(z.middle, vf_splat(draw->scale[Z]), vf_splat(draw->offset[Z]));
    footprints f;
    f.nearest = fr_nearest_sample(draw, vf_fma(z.half, vf_splat(-fabsf(draw->scale[Z])), key - vf_abs(key) * ROUNDING));

    spread window[2];
    vmask has_samples = small;
    FR_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        const spread s = window[axis] = to_window(draw, project_bounds(v, c, axis, inverse_w, inverse_least_w), axis);
        small = vm_and_less_equal(small, s.half, vf_splat(0.5F * WIDEST_CLUSTER * FR_SUBPIXELS));
        small = vm_and_less_equal(small, vf_abs(s.middle), vf_splat(FR_SAFE_BAND - WIDEST_CLUSTER * FR_SUBPIXELS));
        f.first[axis] = vi_max(fr_first_pixel(s.middle - s.half, plan->samples), vi_splat(draw->pixels.min[axis]));
        f.last[axis] = vi_min(fr_last_pixel(s.middle + s.half, plan->samples), vi_splat(draw->pixels.max[axis]));
        has_samples = vm_and(has_samples, vi_less_equal(f.first[axis], f.last[axis]));
    }
    // An edge off the centre is steeper than a radius by less than a half.
    const vfloat edge = vf_min(c->box[3] * 1.5F, vf_splat(2)) * vf_max(window[X].per_radius, window[Y].per_radius) *
                        (1.0F / FR_SUBPIXELS);
    f.triangle_box = vf_to_int((edge + 2) * (edge + 2));
    f.are_small = vm_to_bits(vm_and_less_equal(small, edge, vf_splat(LONGEST_EDGE)));
    f.have_samples = f.are_small & vm_to_bits(has_samples);
    f.hold_samples = f.have_samples;
    const vint span = vi_max(f.last[X] - f.first[X], f.last[Y] - f.first[Y]);
    const uint32_t only_corners = f.have_samples & vm_to_bits(vi_less_equal(span, vi_splat(1)));
    if (only_corners && plan->samples == 1) {
        f.hold_samples &= ~(only_corners & miss_corners(&window[X], &window[Y], &f));
    }
    return f;
}

// `boxes` are fr_packed_box.
FR_INLINE void add_entries(fr_bins *bins, fr_patch_name name, uint32_t phase, uint32_t lanes,
                           const int32_t tiles[FR_LANES], const int32_t boxes[FR_LANES],
                           const float nearest[FR_LANES]) {
    if (!fr_bins_make_room(bins, (size_t)__builtin_popcount(lanes))) {
        return;
    }
    fr_bins own = {
        .last = bins->last, .entries = bins->entries, .previous = bins->previous}; // which stays in registers
    for (; lanes; lanes &= lanes - 1) {
        const uint32_t lane = (uint32_t)__builtin_ctz(lanes);
        fr_bin_entry *added = fr_bins_add(&own, (size_t)tiles[lane]);
        added->triangles = (fr_triangle_set){0};
        added->patch = (fr_patch_name){name.draw, name.instance, name.cluster + lane, FR_WHOLE_CLUSTER};
        added->phase = phase;
        added->nearest = nearest[lane];
        memcpy(&added->box, &boxes[lane], sizeof added->box);
    }
    bins->entries.count = own.entries.count;
}

// The lanes walk the tiles of their boxes together.
FR_INLINE void bin_footprints(const fr_draw_plan *draw, fr_patch_name name, const footprints *f, uint32_t lanes,
                              fr_bins *bins) {
    vint first[2];
    vint last[2];
    FR_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        first[axis] = vi_min(vi_max(f->first[axis] >> FR_TILE_BITS, vi_splat(bins->tiles.min[axis])),
                             vi_splat(bins->tiles.max[axis] + 1));
        last[axis] = vi_min(f->last[axis] >> FR_TILE_BITS, vi_splat(bins->tiles.max[axis]));
        lanes &= vm_to_bits(vi_less_equal(first[axis], last[axis]));
    }
    float nearest[FR_LANES];
    vf_store(nearest, f->nearest);
    for (vint at[2] = {first[X], first[Y]}; lanes;) {
        vuint box = {0};
        FR_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            const vint start = at[axis] * FR_TILE_SIZE;
            box |= (vuint)(vi_max(f->first[axis], start) & (FR_TILE_SIZE - 1)) << 8 * axis |
                   (vuint)(vi_min(f->last[axis], start + (FR_TILE_SIZE - 1)) & (FR_TILE_SIZE - 1)) << (16 + 8 * axis);
        }
        int32_t tiles[FR_LANES];
        int32_t boxes[FR_LANES];
        vi_store(tiles, at[Y] * bins->columns + at[X]);
        vi_store(boxes, (vint)box);
        add_entries(bins, name, draw->phase, lanes, tiles, boxes, nearest);
        const vmask same_row = vi_less_equal(at[X] + 1, last[X]);
        at[X] = vi_select(same_row, at[X] + 1, first[X]);
        at[Y] = vi_select(same_row, at[Y], at[Y] + 1);
        lanes &= vm_to_bits(vi_less_equal(at[Y], last[Y]));
    }
}

uint32_t fr_cull_clusters(const fr_pass_plan *plan, fr_patch_name name, uint32_t count, fr_bins *bins, uint32_t *rest) {
    const fr_draw_plan *draw = &plan->draws.items[name.draw];
    const fr_instance *instance = &draw->desc->instances[name.instance];
    const view v = view_of(draw, instance);
    uint32_t rest_count = 0;
    vint fragments = {0};
    bool were_small = false; // and in view, any of the last vector
    for (const uint32_t end = name.cluster + count; name.cluster < end; name.cluster += FR_LANES) {
        const fr_cluster *first = &draw->desc->geometry->clusters[name.cluster];
        uint32_t indices[FR_LANES];
        vi_store((int32_t *)indices, vi_min(vi_lane_numbers(), vi_splat((int32_t)(end - name.cluster - 1))));
        vfloat fields[4];
        fr_gather_records(&first->center, sizeof *first, 4, indices, fields);
        clusters c = place_clusters(&v, instance->pivot, fields);
        uint32_t kept = fr_first_lanes(end - name.cluster);
        // A footprint shows for itself whether it is in view, so after some that were, this test can wait for the rest.
        const bool tests_view_first = !were_small;
        kept &= tests_view_first ? ~are_out_of_view(draw, &v, &c) : kept;
        if (kept && draw->culled_sign != 0) {
            fr_gather_records(&first->cone_axis, sizeof *first, 4, indices, fields);
            kept &= ~are_backfacing(&v, &c, fields);
        }
        were_small = false;
        if (kept && plan->bins_by_bounds && !draw->as_quads && !(draw->desc->lens && draw->segment_count)) {
            fr_gather_records(&first->slab_normal, sizeof *first, 4, indices, c.slab);
            fr_gather_records(&first->box_reach, sizeof *first, 4, indices, c.box);
            fr_gather_records(&first->triangle_count, sizeof *first, 1, indices, fields);
            const footprints f =
                draw->desc->lens ? find_lens_footprints(plan, draw, v.m, &c) : find_footprints(plan, draw, &v, &c);
            fragments += (vint)fields[0] * vi_select(vm_from_bits(kept & f.have_samples), f.triangle_box, vi_splat(0));
            bin_footprints(draw, name, &f, plan->desc->only_count ? 0 : kept & f.hold_samples, bins);
            were_small = kept & f.have_samples;
            kept &= ~f.are_small;
        }
        kept &= kept && !tests_view_first ? ~are_out_of_view(draw, &v, &c) : kept;
        vi_compress((int32_t *)rest + rest_count, kept, vi_lane_numbers() + (int32_t)name.cluster);
        rest_count += (uint32_t)__builtin_popcount(kept);
    }
    bins->fragment_count += (uint64_t)vi_sum(fragments);
    return rest_count;
}

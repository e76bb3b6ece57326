// A cluster's bounds. They are built from minima, maxima and whole numbers, because a sum of floats across lanes would
// depend on the width.
#include "raster/kernels/triangles.h"

#include <math.h>

#define RADIUS_MARGIN 1.0001F
#define REACH_MARGIN 0.0001F
#define CONE_MARGIN 0.001F

typedef struct range {
    vfloat low, high;
} range;

FR_INLINE range empty_range(void) {
    return (range){vf_splat(INFINITY), vf_splat(-INFINITY)};
}

// Passes over NaN.
FR_INLINE void widen(range *r, vfloat value) {
    r->low = vf_min(value, r->low);
    r->high = vf_max(value, r->high);
}

typedef struct interval {
    float low, high;
} interval;

FR_INLINE interval ends_of(range r) {
    return (interval){vf_smallest(r.low), -vf_smallest(-r.high)};
}

FR_INLINE float middle_of(interval ends) {
    return 0.5F * ends.low + 0.5F * ends.high;
}

FR_INLINE float reach_from(float place, interval ends) {
    return FR_MAX(ends.high - place, place - ends.low);
}

FR_INLINE void offsets_from(const float center[3], const fr_lanes *positions, int lane, vfloat offset[3]) {
    FR_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] = vf_load(positions[axis] + lane) - center[axis];
    }
}

// `box` is the vertices' range along each axis, and `area` their triangles' summed normals. A cluster is the part of a
// surface in a box, so it is much like the box's side sheared onto the surface.
static void bound_vertices(fr_cluster *cluster, const fr_lanes *positions, const interval box[3], const float area[3]) {
    int steepest = fabsf(area[1]) > fabsf(area[0]);
    steepest = fabsf(area[2]) > fabsf(area[steepest]) ? 2 : steepest;
    float center[3];
    float normal[3];
    for (int axis = 0; axis < 3; axis++) {
        center[axis] = middle_of(box[axis]);
        normal[axis] = axis == steepest ? 1 : area[axis] == 0 ? 0 : area[axis] / area[steepest];
    }
    vfloat offset[3];
    range heights = empty_range();
    for (int lane = 0; lane < FR_CLUSTER_VERTICES; lane += FR_LANES) {
        offsets_from(center, positions, lane, offset);
        widen(&heights, vf_dot3(offset, (vfloat[3]){vf_splat(normal[0]), vf_splat(normal[1]), vf_splat(normal[2])}));
    }
    const interval slab = ends_of(heights);
    const float unmoved = center[steepest];
    center[steepest] += middle_of(slab);
    range squared = empty_range();
    for (int lane = 0; lane < FR_CLUSTER_VERTICES; lane += FR_LANES) {
        offsets_from(center, positions, lane, offset);
        widen(&squared, vf_dot3(offset, offset));
    }
    // The floor is for offsets whose squares are too small for a float.
    const float radius = sqrtf(FR_MAX(ends_of(squared).high, 0x1p-120F)) * RADIUS_MARGIN;
    cluster->center = (fr_vec3){center[0], center[1], center[2]};
    cluster->radius = radius;
    cluster->slab_normal = (fr_vec3){normal[0], normal[1], normal[2]};
    cluster->slab_reach = reach_from(center[steepest] - unmoved, slab) / radius + REACH_MARGIN;
    cluster->box_reach = (fr_vec3){reach_from(center[0], box[0]) / radius + REACH_MARGIN,
                                   reach_from(center[1], box[1]) / radius + REACH_MARGIN,
                                   reach_from(center[2], box[2]) / radius + REACH_MARGIN};
}

// The two edges from each triangle's first corner, scaled so that their squares fit a float.
FR_INLINE void scaled_edges(fr_vertex_table positions, vint triangles, float scale, vfloat u[3], vfloat v[3]) {
    const fr_corners all = fr_look_up_corners(FR_ANY_TRIANGLES, positions, triangles);
    FR_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const vfloat *corners = all.of[axis];
        u[axis] = (corners[1] - corners[0]) * scale;
        v[axis] = (corners[2] - corners[0]) * scale;
    }
}

// NaN in the lanes that are not `used`, and where a triangle has no area.
FR_INLINE void normalize(vmask used, vfloat normal[3]) {
    const vfloat squared = vf_dot3(normal, normal);
    const vmask valid = vm_and(used, vf_less(vf_splat(0x1p-120F), squared));
    const vfloat factor = vf_select(valid, vf_inverse_sqrt(squared), vf_splat(NAN));
    for (int axis = 0; axis < 3; axis++) {
        normal[axis] *= factor;
    }
}

static void bound_normals(fr_cluster *cluster, vfloat (*normals)[3]) {
    range ranges[3] = {empty_range(), empty_range(), empty_range()};
    const uint32_t count = cluster->triangle_count;
    for (uint32_t first = 0; first < count; first += FR_LANES) {
        normalize(vm_from_bits(fr_first_lanes(count - first)), normals[first / FR_LANES]);
        for (int axis = 0; axis < 3; axis++) {
            widen(&ranges[axis], normals[first / FR_LANES][axis]);
        }
    }
    const fr_vec3 middle = {middle_of(ends_of(ranges[0])), middle_of(ends_of(ranges[1])),
                            middle_of(ends_of(ranges[2]))};
    const float length = sqrtf(middle.x * middle.x + middle.y * middle.y + middle.z * middle.z);
    if (!(length > 0.01F)) {
        return;
    }
    const fr_vec3 unit = {middle.x / length, middle.y / length, middle.z / length};
    const vfloat axis[3] = {vf_splat(unit.x), vf_splat(unit.y), vf_splat(unit.z)};
    range cosines = empty_range();
    for (uint32_t first = 0; first < count; first += FR_LANES) {
        widen(&cosines, vf_dot3(normals[first / FR_LANES], axis));
    }
    cluster->cone_axis = unit;
    cluster->cone_cosine = vf_smallest(cosines.low) - CONE_MARGIN;
}

void fr_bound_cluster(fr_cluster *cluster, const int32_t *triangles, const fr_lanes *positions, bool with_cone) {
    interval box[3];
    float side = 0x1p-60F; // the box's longest
    for (int axis = 0; axis < 3; axis++) {
        range r = empty_range();
        for (int lane = 0; lane < FR_CLUSTER_VERTICES; lane += FR_LANES) {
            widen(&r, vf_load(positions[axis] + lane));
        }
        box[axis] = ends_of(r);
        side = FR_MAX(box[axis].high - box[axis].low, side);
    }
    fr_vertex_rows rows;
    const fr_vertex_table table = {{positions[0], positions[1], positions[2], positions[2]}, &rows};
    fr_fill_rows(table, FR_CLUSTER_VERTICES);
    vfloat normals[FR_CLUSTER_TRIANGLES / FR_LANES][3];
    vfloat longest = vf_splat(0x1p-40F); // squared
    vint sums[3] = {0};
    for (uint32_t first = 0; first < cluster->triangle_count; first += FR_LANES) {
        const vmask used = vm_from_bits(fr_first_lanes(cluster->triangle_count - first));
        vfloat u[3];
        vfloat v[3];
        scaled_edges(table, vi_load(triangles + first), 1 / side, u, v);
        const vfloat across[3] = {v[0] - u[0], v[1] - u[1], v[2] - u[2]};
        const vfloat squares[3] = {vf_dot3(u, u), vf_dot3(v, v), vf_dot3(across, across)};
        longest = vf_select(used, vf_max(vf_max3(squares), longest), longest);
        FR_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            const vfloat normal =
                vf_determinant(u[(axis + 1) % 3], v[(axis + 2) % 3], u[(axis + 2) % 3], v[(axis + 1) % 3]);
            normals[first / FR_LANES][axis] = normal;
            sums[axis] += vi_select(vm_and(used, vf_equal(normal, normal)), vf_to_int(normal * 0x1p20F), vi_splat(0));
        }
    }
    bound_vertices(cluster, positions, box,
                   (float[3]){(float)vi_sum(sums[0]), (float)vi_sum(sums[1]), (float)vi_sum(sums[2])});
    cluster->longest_edge = sqrtf(-vf_smallest(-longest)) * (side / cluster->radius) * RADIUS_MARGIN;
    if (with_cone) {
        bound_normals(cluster, normals);
    }
}

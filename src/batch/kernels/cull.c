// Boxes and spheres against a frustum's planes, one shape in each lane.
#include "batch/kernels.h"
#include "batch/records.h"

FR_INLINE vfloat distance_to(fr_plane plane, vfloat x, vfloat y, vfloat z) {
    const fr_vec3 n = plane.normal;
    return vf_fma(z, vf_splat(n.z), vf_fma(y, vf_splat(n.y), vf_fma(x, vf_splat(n.x), vf_splat(plane.offset))));
}

// Which of a box's six floats make its corner furthest along a normal. That is the same corner for every box.
typedef struct corner {
    size_t x, y, z;
} corner;

FR_INLINE corner foremost_corner(fr_vec3 normal) {
    return (corner){normal.x > 0 ? 3 : 0, normal.y > 0 ? 4 : 1, normal.z > 0 ? 5 : 2};
}

FR_INLINE vmask visible_boxes(const fr_plane planes[6], const corner foremost[6], const fr_aabb *boxes,
                              fr_group group) {
    vfloat box[6];
    fr_load_group(boxes, 6, group, box);
    vfloat least_reach = vf_splat(0);
    FR_UNROLL
    for (int i = 0; i < 6; i++) {
        // An infinite box can make this NaN, which the minimum passes over.
        const vfloat reach = distance_to(planes[i], box[foremost[i].x], box[foremost[i].y], box[foremost[i].z]);
        least_reach = vf_min(reach, least_reach);
    }
    vmask visible = vf_less_equal(vf_splat(0), least_reach);
    FR_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        visible = vm_and_less_equal(visible, box[axis], box[3 + axis]);
    }
    return visible;
}

FR_INLINE vmask visible_spheres(const fr_plane planes[6], const fr_sphere *spheres, fr_group group) {
    vfloat sphere[4];
    fr_load_group(spheres, 4, group, sphere);
    const vfloat least_distance = -sphere[3];
    vmask visible = vf_less_equal(least_distance, vf_splat(0));
    FR_UNROLL
    for (int i = 0; i < 6; i++) {
        visible = vm_and_less_equal(visible, least_distance, distance_to(planes[i], sphere[0], sphere[1], sphere[2]));
    }
    return visible;
}

// Both work from their own copy of the frustum, which no store can alias, so that it stays in registers.

static size_t cull_boxes(const fr_frustum *frustum, const fr_aabb *boxes, size_t count, bool *visible) {
    const fr_frustum own = *frustum;
    corner foremost[6];
    FR_UNROLL
    for (int i = 0; i < 6; i++) {
        foremost[i] = foremost_corner(own.planes[i].normal);
    }
    size_t kept = 0;
    FR_FOR_EACH_GROUP(group, count,
                      kept += fr_store_truths(visible, group, visible_boxes(own.planes, foremost, boxes, group)));
    return kept;
}

static size_t cull_spheres(const fr_frustum *frustum, const fr_sphere *spheres, size_t count, bool *visible) {
    const fr_frustum own = *frustum;
    size_t kept = 0;
    FR_FOR_EACH_GROUP(group, count,
                      kept += fr_store_truths(visible, group, visible_spheres(own.planes, spheres, group)));
    return kept;
}

const fr_cull_kernels FR_PER_ISA(fr_cull_kernels) = {.boxes = cull_boxes, .spheres = cull_spheres};

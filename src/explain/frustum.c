#include "explain/frustum.h"

#define AIM_ALLOWANCE 0.02 // radians

// False if the place is behind the eye, or infinitely far.
static bool unproject(const fr_dmat4 *to_world, const double clip[4], fr_dvec3 *point) {
    double world[4];
    fr_dmat4_apply(to_world, clip, world);
    *point = (fr_dvec3){world[X] / world[W], world[Y] / world[W], world[Z] / world[W]};
    return (world[W] > 0 || clip[W] == 0) && fr_dvec3_is_finite(*point);
}

static double distance_ahead(const fr_sight *sight, fr_dvec3 point) {
    return fr_dvec3_dot(fr_dvec3_sub(point, sight->origin), sight->axis);
}

static bool find_frustum(const fr_setup *setup, const fr_dmat4 *to_clip, fr_sight *sight) {
    fr_dmat4 to_world;
    fr_dvec3 middle;
    fr_dvec3 sides[2];
    if (!fr_dmat4_invert(*to_clip, &to_world) || !unproject(&to_world, (double[]){0, 0, 0.5, 1}, &middle) ||
        !unproject(&to_world, (double[]){1, 0, 0.5, 1}, &sides[X]) ||
        !unproject(&to_world, (double[]){0, 1, 0.5, 1}, &sides[Y])) {
        return false;
    }
    const fr_depth_planes ndc = fr_ndc_planes(fr_ndc_least_z(setup->convention), fr_setup_is_reversed(setup));
    fr_dvec3 near;
    fr_dvec3 far;
    const bool has_far = unproject(&to_world, (double[]){0, 0, ndc.far, 1}, &far);
    sight->perspective = !fr_dmat4_is_affine(to_clip);
    if (!unproject(&to_world, (double[]){0, 0, ndc.near, 1}, &near) ||
        (sight->perspective && !unproject(&to_world, (double[]){0, 0, 1, 0}, &sight->origin))) {
        return false;
    }
    sight->origin = sight->perspective ? sight->origin : near;
    sight->axis = fr_dvec3_normalize(fr_dvec3_sub(has_far ? far : middle, sight->origin));
    sight->near = distance_ahead(sight, near);
    sight->far = has_far ? distance_ahead(sight, far) : INFINITY;
    sight->half_width = fmin(fr_dvec3_distance(sides[X], middle), fr_dvec3_distance(sides[Y], middle)) /
                        (sight->perspective ? distance_ahead(sight, middle) : 1);
    return sight->far > sight->near && isnormal(sight->half_width);
}

bool fr_sight_of(const fr_subject *subject, const fr_setup *setup, fr_sight *sight) {
    const fr_dmat4 *model = &setup->matrices[MODEL];
    const fr_dmat4 to_clip = fr_dmat4_then(setup->matrices[VIEW], setup->matrices[PROJECTION]);
    if (setup->order != FR_ORDER_MVP || !fr_dmat4_is_affine(model) || !find_frustum(setup, &to_clip, sight)) {
        return false;
    }
    sight->center = fr_dmat4_transform_point(*model, fr_bounds_middle(subject->bounds));
    sight->radius = 0;
    sight->nearest = INFINITY;
    sight->farthest = -INFINITY;
    for (int i = 0; i < 8; i++) {
        const fr_dvec3 corner = fr_dmat4_transform_point(*model, fr_bounds_corner(subject->bounds, i));
        sight->radius = fmax(sight->radius, fr_dvec3_distance(corner, sight->center));
        sight->nearest = fmin(sight->nearest, distance_ahead(sight, corner));
        sight->farthest = fmax(sight->farthest, distance_ahead(sight, corner));
    }
    double clip[4];
    fr_dmat4_apply(&to_clip, (double[]){sight->center.x, sight->center.y, sight->center.z, 1}, clip);
    sight->misses_sides = fmax(fabs(clip[X]), fabs(clip[Y])) > clip[W];
    return isnormal(sight->radius);
}

// The corners are measured from the ray's origin.
static bool ray_meets(fr_dvec3 direction, const fr_dvec3 corners[3]) {
    const double volume = fr_dvec3_dot(fr_dvec3_cross(corners[0], corners[1]), corners[2]);
    bool meets = true;
    for (int i = 0; i < 3; i++) {
        meets &= fr_dvec3_dot(fr_dvec3_cross(corners[i], corners[(i + 1) % 3]), direction) * volume > 0;
    }
    return meets;
}

bool fr_eye_is_inside(const fr_subject *subject, const fr_setup *setup, const fr_sight *sight) {
    // Off the axes, to miss the edges of boxes.
    static const fr_dvec3 directions[] = {{1, 0.13, 0.29},   {-1, 0.23, -0.11}, {0.17, 1, -0.31},
                                          {-0.07, -1, 0.19}, {0.37, -0.21, 1},  {-0.27, 0.09, -1}};
    if (!sight->perspective || fr_dvec3_distance(sight->origin, sight->center) > sight->radius) {
        return false;
    }
    const fr_explain_desc *desc = subject->desc;
    uint32_t odd = 0;
    for (uint32_t first = 0; first < 3 * subject->triangle_count; first += 3) {
        fr_dvec3 corners[3];
        for (uint32_t i = 0; i < 3; i++) {
            const fr_dvec3 vertex = fr_dvec3_from(desc->vertices[desc->indices ? desc->indices[first + i] : first + i]);
            corners[i] = fr_dvec3_sub(fr_dmat4_transform_point(setup->matrices[MODEL], vertex), sight->origin);
        }
        for (uint32_t i = 0; i < 6; i++) {
            odd ^= (uint32_t)ray_meets(directions[i], corners) << i;
        }
    }
    return __builtin_popcount(odd) >= 5; // one may leave by a hole
}

bool fr_is_aimed_on_purpose(const fr_subject *subject, const fr_setup *setup) {
    const fr_dmat4 *view = &setup->matrices[VIEW];
    const fr_dvec3 back = fr_dvec3_normalize(fr_dmat4_row(view, Z));
    const bool is_along_an_axis = fmax(fmax(fabs(back.x), fabs(back.y)), fabs(back.z)) > 0.9999;
    const fr_dvec3 middle = fr_bounds_middle(subject->bounds);
    const fr_dvec3 targets[] = {{0},
                                fr_dmat4_transform_point(setup->matrices[MODEL], (fr_dvec3){0}),
                                fr_dmat4_transform_point(setup->matrices[MODEL], middle)};
    for (size_t i = 0; i < 3 && !is_along_an_axis; i++) {
        const fr_dvec3 seen = fr_dmat4_transform_point(*view, targets[i]);
        if (hypot(seen.x, seen.y) < AIM_ALLOWANCE * seen.z * fr_forward_sign(setup->convention)) {
            return true;
        }
    }
    return false;
}

// Neighbours in a vertex array are mostly neighbours in space. So each run of vertices gets a box, and a search reads
// only the runs whose box reaches past the best vertex so far.
//
// Spinning sweeps a vertex into a circle, which is fixed by its radius and height. In a spinning hull those two stand
// in for the vertex, and the same search works on them.
#include "scene/hull.h"

#include "scene/blocks.h"
#include "scene/framed.h"

#include <string.h>

#define RUN_VERTICES 64
#define RUNS_PER_JOB 512

typedef struct run {
    const fr_object *object;
    const fr_vec3 *positions;
    uint32_t count;
    fr_bounds box;
} run;

typedef struct candidate {
    fr_dvec3 point;
    double reach; // its dot product with the direction
} candidate;

struct fr_hull {
    const fr_context *context;
    fr_dvec3 pivot;
    bool spins;
    fr_basis axes;      // of the points in `runs`; if it spins, `up` is the axis
    fr_dvec3 spin_axis; // along the caller's axes
    run *runs;
    size_t run_count;
    candidate *job_results;
};

static size_t job_count(const fr_hull *hull) {
    return fr_divide_up(hull->run_count, RUNS_PER_JOB);
}

// The corner of a box that lies furthest in a direction. Rounding is monotonic, so even as computed no point of the box
// reaches past it.
static fr_dvec3 furthest_corner(fr_bounds box, fr_dvec3 direction) {
    return (fr_dvec3){direction.x < 0 ? box.min.x : box.max.x, direction.y < 0 ? box.min.y : box.max.y,
                      direction.z < 0 ? box.min.z : box.max.z};
}

static inline fr_dvec3 place(const fr_dmat4 *to_hull, bool spins, fr_vec3 position) {
    const fr_dvec3 p = fr_dmat4_transform_point(*to_hull, fr_dvec3_from(position));
    return spins ? (fr_dvec3){sqrt(p.x * p.x + p.z * p.z), p.y, 0} : p;
}

// ---- Building -------------------------------------------------------------------------------------------------------

// These two only count them, if `runs` is NULL. A vertex that `mask` leaves out is in none.
static size_t list_runs_of_mesh(const fr_object *object, const fr_mesh *mesh, const uint8_t *mask, run *runs) {
    size_t count = 0;
    for (size_t first = 0, length = 0; first < mesh->vertex_count; first += FR_MAX(length, 1)) {
        length = FR_MIN(mesh->vertex_count - first, RUN_VERTICES);
        const uint8_t *gap = mask ? memchr(mask + first, 0, length) : NULL;
        length = gap ? (size_t)(gap - mask) - first : length;
        if (runs && length > 0) {
            runs[count] = (run){.object = object, .positions = mesh->positions + first, .count = (uint32_t)length};
        }
        count += length > 0;
    }
    return count;
}

static size_t list_runs(const fr_scene *scene, bool only_framed, run *runs) {
    size_t count = 0;
    for (size_t i = 0; i < scene->objects.count; i++) {
        const fr_object *object = &scene->objects.items[i];
        for (uint32_t j = 0; j < fr_object_meshes_shown(object); j++) {
            const fr_mesh *mesh = object->meshes[j];
            const uint8_t *mask = only_framed && mesh->framed.share == FR_FRAMED_SOME ? mesh->framed.mask : NULL;
            if (!only_framed || fr_object_frames(object, mesh)) {
                count += list_runs_of_mesh(object, mesh, mask, runs ? runs + count : NULL);
            }
        }
    }
    return count;
}

// How far a box of the model's reaches along each of the hull's axes: forwards if `sign` is 1, and backwards if -1.
static fr_dvec3 reach_of(const fr_dmat4 *to_hull, fr_bounds box, double sign) {
    fr_dvec3 corners[3];
#pragma GCC unroll 3
    for (size_t axis = 0; axis < 3; axis++) {
        const double *m = to_hull->m + axis;
        const fr_dvec3 direction = {sign * m[0], sign * m[4], sign * m[8]};
        corners[axis] = fr_dmat4_transform_point(*to_hull, furthest_corner(box, direction));
    }
    return (fr_dvec3){corners[0].x, corners[1].y, corners[2].z};
}

static fr_bounds box_of_run(const fr_hull *hull, const run *vertices) {
    const fr_dmat4 to_hull = fr_object_to_local(vertices->object, hull->axes, hull->pivot);
    if (!hull->spins) {
        const fr_bounds in_model = fr_bounds_of_run(vertices->positions, vertices->count);
        return (fr_bounds){reach_of(&to_hull, in_model, -1), reach_of(&to_hull, in_model, 1)};
    }
    fr_bounds box = fr_bounds_empty();
    for (uint32_t i = 0; i < vertices->count; i++) {
        box = fr_bounds_with_point(box, place(&to_hull, true, vertices->positions[i]));
    }
    return box;
}

static void bound_runs(void *user, fr_block block) {
    const fr_hull *hull = user;
    for (size_t i = block.begin; i < block.end; i++) {
        hull->runs[i].box = box_of_run(hull, &hull->runs[i]);
    }
}

fr_hull *fr_hull_create(const fr_scene *scene, fr_dvec3 pivot, fr_basis axes, fr_dvec3 spin_axis, bool only_framed) {
    fr_hull *hull = fr_alloc(scene->context, 1, sizeof *hull);
    if (!hull) {
        return NULL;
    }
    const bool spins = !fr_dvec3_is_zero(spin_axis);
    *hull = (fr_hull){
        .context = scene->context,
        .pivot = pivot,
        .spins = spins,
        .axes = spins ? fr_basis_front(spin_axis) : axes,
        .spin_axis = fr_basis_to_local(axes, fr_dvec3_normalize(spin_axis)),
        .run_count = list_runs(scene, only_framed, NULL),
    };
    hull->runs = fr_alloc(hull->context, hull->run_count, sizeof(run));
    hull->job_results = fr_alloc(hull->context, job_count(hull), sizeof(candidate));
    if (!hull->runs || !hull->job_results) {
        fr_hull_destroy(hull);
        return NULL;
    }
    list_runs(scene, only_framed, hull->runs);
    fr_for_blocks_of(hull->context, RUNS_PER_JOB, hull->run_count, bound_runs, hull);
    return hull;
}

void fr_hull_destroy(fr_hull *hull) {
    fr_free(hull->context, hull->job_results);
    fr_free(hull->context, hull->runs);
    fr_free(hull->context, hull);
}

// ---- Searching ------------------------------------------------------------------------------------------------------

typedef struct search {
    fr_hull *hull;
    fr_dvec3 direction;
    candidate first_guess;
} search;

static double box_reach(const run *vertices, fr_dvec3 direction) {
    return fr_dvec3_dot(furthest_corner(vertices->box, direction), direction);
}

// The direction is carried into model space, which spares transforming the vertices.
static fr_vec3 furthest_position(const run *vertices, const fr_dmat4 *to_hull, fr_dvec3 direction) {
    const double *m = to_hull->m;
    const fr_basis model_axes = {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}};
    const fr_dvec3 model_direction = fr_basis_to_local(model_axes, direction);
    uint32_t best = 0;
    double best_reach = -INFINITY;
    for (uint32_t i = 0; i < vertices->count; i++) {
        const double reach = fr_dvec3_dot(fr_dvec3_from(vertices->positions[i]), model_direction);
        if (reach > best_reach) {
            best = i;
            best_reach = reach;
        }
    }
    return vertices->positions[best];
}

static inline candidate further(candidate best, fr_dvec3 point, fr_dvec3 direction) {
    const double reach = fr_dvec3_dot(point, direction);
    return reach > best.reach ? (candidate){point, reach} : best;
}

static candidate search_run(const fr_hull *hull, const run *vertices, fr_dvec3 direction, candidate best) {
    if (box_reach(vertices, direction) <= best.reach) {
        return best;
    }
    const fr_dmat4 to_hull = fr_object_to_local(vertices->object, hull->axes, hull->pivot);
    if (!hull->spins) {
        return further(best, place(&to_hull, false, furthest_position(vertices, &to_hull, direction)), direction);
    }
    for (uint32_t i = 0; i < vertices->count; i++) {
        best = further(best, place(&to_hull, true, vertices->positions[i]), direction);
    }
    return best;
}

static void search_runs(void *user, fr_block block) {
    const search *wanted = user;
    candidate best = wanted->first_guess;
    for (size_t i = block.begin; i < block.end; i++) {
        best = search_run(wanted->hull, &wanted->hull->runs[i], wanted->direction, best);
    }
    wanted->hull->job_results[block.index] = best;
}

static const run *most_promising_run(const fr_hull *hull, fr_dvec3 direction) {
    const run *best = hull->runs;
    double best_reach = -INFINITY;
    for (size_t i = 0; i < hull->run_count; i++) {
        const double reach = box_reach(&hull->runs[i], direction);
        if (reach > best_reach) {
            best = &hull->runs[i];
            best_reach = reach;
        }
    }
    return best;
}

static fr_dvec3 furthest_in_runs(fr_hull *hull, fr_dvec3 direction) {
    candidate best = {.reach = -INFINITY};
    if (hull->run_count > 0) {
        best = search_run(hull, most_promising_run(hull, direction), direction, best);
    }
    fr_for_blocks_of(hull->context, RUNS_PER_JOB, hull->run_count, search_runs, &(search){hull, direction, best});
    for (size_t job = 0; job < job_count(hull); job++) {
        best = hull->job_results[job].reach > best.reach ? hull->job_results[job] : best;
    }
    return best.point;
}

fr_dvec3 fr_hull_furthest(fr_hull *hull, fr_dvec3 direction) {
    if (!hull->spins) {
        return furthest_in_runs(hull, direction);
    }
    // A circle reaches furthest where its radius points along the level part of the direction.
    const fr_dvec3 axis = hull->spin_axis;
    const fr_dvec3 level = fr_dvec3_cross(axis, fr_dvec3_cross(direction, axis));
    const fr_dvec3 circle =
        furthest_in_runs(hull, (fr_dvec3){fr_dvec3_length(level), fr_dvec3_dot(direction, axis), 0});
    return fr_dvec3_add_scaled(fr_dvec3_scale(axis, circle.y), fr_dvec3_normalize(level), circle.x);
}

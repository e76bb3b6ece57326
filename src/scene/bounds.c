#include "scene/bounds.h"

#include "scene/blocks.h"
#include "scene/framed.h"

// So few that their results fit on the stack.
#define MOST_SHARES 64

// Four points at a time, which are whole vectors of floats.
fr_bounds fr_bounds_of_run(const fr_vec3 *points, size_t count) {
    fr_bounds bounds = fr_bounds_empty();
    for (; count % 4 != 0; count--) {
        bounds = fr_bounds_with_point(bounds, fr_dvec3_from(points[count - 1]));
    }
    float low[12];
    float high[12];
    for (size_t k = 0; k < 12; k++) {
        low[k] = INFINITY;
        high[k] = -INFINITY;
    }
    for (size_t first = 0; first < count; first += 4) {
        const float *floats = (const float *)(points + first);
#pragma GCC unroll 1 // or it is unrolled before it can be vectorized
        for (size_t k = 0; k < 12; k++) {
            low[k] = FR_MIN(floats[k], low[k]);
            high[k] = FR_MAX(floats[k], high[k]);
        }
    }
    for (size_t k = 0; k < 12; k += 3) {
        bounds =
            fr_bounds_union(bounds, (fr_bounds){{low[k], low[k + 1], low[k + 2]}, {high[k], high[k + 1], high[k + 2]}});
    }
    return bounds;
}

typedef struct measuring {
    const fr_vec3 *points;
    const uint8_t *mask;
    const fr_dmat4 *transform;
    fr_bounds *shares;
} measuring;

static void measure_share(void *user, fr_block share) {
    const measuring job = *(const measuring *)user;
    if (!job.mask && !job.transform) {
        job.shares[share.index] = fr_bounds_of_run(job.points + share.begin, share.end - share.begin);
        return;
    }
    fr_bounds bounds = fr_bounds_empty();
    for (size_t i = share.begin; i < share.end; i++) {
        if (job.mask && !job.mask[i]) {
            continue;
        }
        const fr_dvec3 point = fr_dvec3_from(job.points[i]);
        bounds = fr_bounds_with_point(bounds, job.transform ? fr_dmat4_transform_point(*job.transform, point) : point);
    }
    job.shares[share.index] = bounds;
}

fr_bounds fr_bounds_of_points(const fr_context *context, const fr_vec3 *points, const uint8_t *mask, size_t count,
                              const fr_dmat4 *transform) {
    fr_bounds shares[MOST_SHARES];
    const size_t share_size = FR_MAX(fr_divide_up(count, MOST_SHARES), FR_BLOCK_SIZE);
    fr_for_blocks_of(context, share_size, count, measure_share, &(measuring){points, mask, transform, shares});
    fr_bounds bounds = fr_bounds_empty();
    for (size_t i = 0; i * share_size < count; i++) {
        bounds = fr_bounds_union(bounds, shares[i]);
    }
    return bounds;
}

void fr_mesh_measure(const fr_context *context, fr_mesh *mesh) {
    const fr_bounds bounds = fr_bounds_of_points(context, mesh->positions, NULL, mesh->vertex_count, NULL);
    mesh->bounds_min = fr_vec3_from(bounds.min);
    mesh->bounds_max = fr_vec3_from(bounds.max);
}

// Whether each world coordinate comes from one model coordinate, so that a box's corners stay its extremes.
static bool keeps_boxes(const fr_dmat4 *transform) {
    for (int to = 0; to < 3; to++) {
        if ((transform->m[to] != 0) + (transform->m[4 + to] != 0) + (transform->m[8 + to] != 0) > 1) {
            return false;
        }
    }
    return true;
}

// `corners` are those of the box round the vertices in `mask`.
static fr_bounds placed_bounds(const fr_context *context, const fr_mesh *mesh, const uint8_t *mask,
                               const fr_vec3 corners[2], const fr_dmat4 *transform) {
    return keeps_boxes(transform) ? fr_bounds_of_points(context, corners, NULL, 2, transform)
                                  : fr_bounds_of_points(context, mesh->positions, mask, mesh->vertex_count, transform);
}

void fr_object_measure(const fr_context *context, fr_object *object) {
    const fr_dmat4 transform = fr_dmat4_from(object->transform);
    fr_bounds bounds = fr_bounds_empty();
    fr_bounds framed = fr_bounds_empty();
    for (uint32_t i = 0; i < object->mesh_count; i++) {
        const fr_mesh *mesh = object->meshes[i];
        const fr_bounds whole =
            placed_bounds(context, mesh, NULL, (fr_vec3[]){mesh->bounds_min, mesh->bounds_max}, &transform);
        bounds = fr_bounds_union(bounds, whole);
        if (fr_object_frames(object, mesh)) {
            const fr_vec3 corners[] = {mesh->framed.min, mesh->framed.max};
            framed =
                fr_bounds_union(framed, mesh->framed.share == FR_FRAMED_ALL
                                            ? whole
                                            : placed_bounds(context, mesh, mesh->framed.mask, corners, &transform));
        }
    }
    object->bounds_min = fr_dvec3_add(object->origin, bounds.min);
    object->bounds_max = fr_dvec3_add(object->origin, bounds.max);
    object->framed_min = fr_dvec3_add(object->origin, framed.min);
    object->framed_max = fr_dvec3_add(object->origin, framed.max);
}

fr_bounds fr_scene_framed_bounds(const fr_scene *scene) {
    fr_bounds framed = fr_bounds_empty();
    for (size_t i = 0; i < scene->objects.count; i++) {
        const fr_object *object = &scene->objects.items[i];
        if (fr_object_meshes_shown(object) > 0) {
            framed = fr_bounds_union(framed, (fr_bounds){object->framed_min, object->framed_max});
        }
    }
    return framed;
}

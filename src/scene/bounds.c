#include "scene/bounds.h"

#include "scene/blocks.h"

// The points are measured in at most this many parts, so that the results fit on the stack.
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

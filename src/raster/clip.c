// Sutherland-Hodgman clipping in homogeneous coordinates, in double. Few triangles come here: the guard band lets all
// the others hang over the picture's edges.
#include "raster/clip.h"

#include <math.h>
#include <string.h>

#define PLANES 6
#define CUT (-1)

typedef struct corner {
    double clip[4];
    double weights[3];
    int safe_corner; // the primitive's corner whose projection this keeps, or CUT
} corner;

typedef struct polygon {
    corner corners[FR_FAN_VERTICES];
    uint32_t count;
} polygon;

// Keeps a * clip[axis] + b * w >= 0.
typedef struct plane {
    int axis;
    double a, b;
} plane;

// The corners may be so far away that a float would misplace the part in view, so they are transformed again.
static corner original_corner(const fr_draw *draw, fr_patch_name name, const fr_patch *cluster, int32_t primitive,
                              int number) {
    const uint32_t vertex = fr_triangle_corner(primitive, number);
    const bool safe = !isnan(cluster->position[0][vertex]);
    corner result = {.safe_corner = safe ? number : CUT};
    result.weights[number] = 1;
    for (int i = 0; i < 4; i++) {
        result.clip[i] = cluster->clip[i][vertex];
    }
    if (!draw->instances) {
        return result;
    }
    const fr_instance *instance = &draw->instances[name.instance];
    const fr_lanes *positions = fr_cluster_vertices(draw->geometry, name.cluster);
    const double x = (double)positions[0][vertex] - instance->pivot.x;
    const double y = (double)positions[1][vertex] - instance->pivot.y;
    const double z = (double)positions[2][vertex] - instance->pivot.z;
    const float *m = instance->model_to_clip.m;
    for (int i = 0; i < 4; i++) {
        result.clip[i] = x * m[i] + y * m[4 + i] + z * m[8 + i] + m[12 + i];
    }
    return result;
}

static plane plane_of(const fr_draw_plan *draw, int i) {
    if (i < 2) {
        return i == 0 ? (plane){2, 1, -draw->z_range[0]} : (plane){2, -1, draw->z_range[1]};
    }
    const int axis = i / 2 - 1;
    const double sign = i % 2 ? -1 : 1;
    return (plane){axis, sign * draw->scale[axis], FR_GUARD_BAND + sign * draw->offset[axis]};
}

// A vertex that was projected without clipping is shared with triangles that are not clipped. So it is never cut off,
// and keeps the position that they use.
static double signed_distance(plane p, const corner *c) {
    const double distance = p.a * c->clip[p.axis] + p.b * c->clip[3];
    return distance < 0 && c->safe_corner != CUT ? 0 : distance;
}

// Always from the inside end, so that the two triangles on an edge make the very same point.
static corner cut_edge(plane p, const corner *inside, const corner *outside) {
    const double inside_distance = signed_distance(p, inside);
    const double t = inside_distance / (inside_distance - signed_distance(p, outside));
    corner result = {.safe_corner = CUT};
    for (int i = 0; i < 4; i++) {
        result.clip[i] = inside->clip[i] + t * (outside->clip[i] - inside->clip[i]);
    }
    for (int i = 0; i < 3; i++) {
        result.weights[i] = inside->weights[i] + t * (outside->weights[i] - inside->weights[i]);
    }
    return result;
}

static void cut_polygon(plane p, const polygon *whole, polygon *kept) {
    kept->count = 0;
    for (uint32_t i = 0; i < whole->count && kept->count + 2 <= FR_FAN_VERTICES; i++) {
        const corner *from = &whole->corners[i];
        const corner *to = &whole->corners[i + 1 < whole->count ? i + 1 : 0];
        const double from_distance = signed_distance(p, from);
        const double to_distance = signed_distance(p, to);
        if (from_distance >= 0) {
            kept->corners[kept->count++] = *from;
        }
        if (from_distance > 0 && to_distance < 0) {
            kept->corners[kept->count++] = cut_edge(p, from, to);
        } else if (from_distance < 0 && to_distance > 0) {
            kept->corners[kept->count++] = cut_edge(p, to, from);
        }
    }
}

// False for a corner at the eye or not finite, which only a primitive that covers nothing leaves.
static bool project_corner(const fr_draw_plan *draw, const fr_patch *cluster, int32_t primitive, const corner *c,
                           fr_screen_vertex *result) {
    if (c->safe_corner != CUT) {
        *result = fr_cluster_corner(cluster, primitive, c->safe_corner);
        return true;
    }
    const double w = c->clip[3];
    if (!(w >= 0x1p-126 && w <= 0x1p126 && isfinite(c->clip[0] + c->clip[1] + c->clip[2]))) {
        return false;
    }
    for (int axis = 0; axis < 2; axis++) {
        const double exact = c->clip[axis] / w * draw->scale[axis] + draw->offset[axis];
        const double bounded = fmin(fmax(exact, -FR_GUARD_BAND), FR_GUARD_BAND);
        result->exact[axis] = (float)bounded;
        result->position[axis] = (float)rint(bounded);
    }
    const double z = fmin(fmax(c->clip[2] / w, draw->z_range[0]), draw->z_range[1]);
    result->depth = (float)(z * draw->scale[2] + draw->offset[2]);
    result->inverse_w = (float)(1 / w);
    memcpy(result->weights, c->weights, sizeof result->weights);
    return true;
}

uint32_t fr_clip_triangle(const fr_draw_plan *draw, fr_patch_name name, const fr_patch *cluster, int32_t primitive,
                          fr_screen_vertex result[FR_FAN_VERTICES]) {
    polygon shapes[2];
    shapes[0].count = 3;
    for (int i = 0; i < 3; i++) {
        shapes[0].corners[i] = original_corner(draw->desc, name, cluster, primitive, i);
    }
    for (int i = 0; i < PLANES; i++) {
        cut_polygon(plane_of(draw, i), &shapes[i % 2], &shapes[(i + 1) % 2]);
    }
    const polygon *kept = &shapes[PLANES % 2];
    for (uint32_t i = 0; i < kept->count; i++) {
        if (!project_corner(draw, cluster, primitive, &kept->corners[i], &result[i])) {
            return 0;
        }
    }
    return kept->count >= 3 ? kept->count : 0;
}

uint32_t fr_clip_segment(const fr_draw_plan *draw, fr_patch_name name, const fr_patch *cluster, int32_t primitive,
                         int first, fr_screen_vertex result[2]) {
    const int second = (first + 1) % 3;
    result[0] = fr_cluster_corner(cluster, primitive, first);
    result[1] = fr_cluster_corner(cluster, primitive, second);
    if (!isnan(result[0].position[0] + result[1].position[0])) {
        return 2;
    }
    corner ends[2] = {original_corner(draw->desc, name, cluster, primitive, first),
                      original_corner(draw->desc, name, cluster, primitive, second)};
    for (int i = 0; i < PLANES; i++) {
        const plane p = plane_of(draw, i);
        const bool inside[2] = {signed_distance(p, &ends[0]) >= 0, signed_distance(p, &ends[1]) >= 0};
        if (!inside[0] && !inside[1]) {
            return 0;
        }
        if (inside[0] != inside[1]) {
            const int lost = inside[0];
            ends[lost] = cut_edge(p, &ends[1 - lost], &ends[lost]);
        }
    }
    const bool projected = project_corner(draw, cluster, primitive, &ends[0], &result[0]) &&
                           project_corner(draw, cluster, primitive, &ends[1], &result[1]);
    return projected ? 2 : 0;
}

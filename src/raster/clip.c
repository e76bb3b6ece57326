// Sutherland-Hodgman clipping in homogeneous coordinates, in double. Few triangles come here: the guard band lets all
// the others hang over the picture's edges.
#include "raster/patch.h"

#include <math.h>

#define PLANES 6
#define CUT (-1)

typedef struct corner {
    double clip[4];
    double weights[3];
    int safe_vertex; // the cluster's vertex whose projection this keeps, or CUT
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
static corner original_corner(const fr_draw *draw, fr_patch_name name, const fr_patch *cluster, int number) {
    const uint32_t vertex = fr_triangle_corner(cluster->triangles[name.clipped], number);
    const bool safe = !isnan(cluster->position[0][vertex]);
    corner result = {.safe_vertex = safe ? (int)vertex : CUT};
    result.weights[number] = 1;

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

// A safe vertex is shared with triangles that are not clipped, so it is never cut off, and keeps their projection.
static double height_above(plane p, const corner *c) {
    const double height = p.a * c->clip[p.axis] + p.b * c->clip[3];
    return height < 0 && c->safe_vertex != CUT ? 0 : height;
}

// Always from the inside end, so that the two triangles on an edge make the very same point.
static corner cut_edge(plane p, const corner *inside, const corner *outside) {
    const double inside_height = height_above(p, inside);
    const double t = inside_height / (inside_height - height_above(p, outside));
    corner result = {.safe_vertex = CUT};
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
        const double from_height = height_above(p, from);
        const double to_height = height_above(p, to);
        if (from_height >= 0) {
            kept->corners[kept->count++] = *from;
        }
        if (from_height > 0 && to_height < 0) {
            kept->corners[kept->count++] = cut_edge(p, from, to);
        } else if (from_height < 0 && to_height > 0) {
            kept->corners[kept->count++] = cut_edge(p, to, from);
        }
    }
}

// Only a triangle through the eye, which has no area, or one that is not finite, leaves a corner that is not.
static bool is_projectable(const corner *c) {
    return c->clip[3] >= 0x1p-126 && c->clip[3] <= 0x1p126 && isfinite(c->clip[0] + c->clip[1] + c->clip[2]);
}

static void project_corner(const fr_draw_plan *draw, const corner *c, fr_patch *fan, uint32_t lane) {
    for (int axis = 0; axis < 2; axis++) {
        const double exact = c->clip[axis] / c->clip[3] * draw->scale[axis] + draw->offset[axis];
        const double bounded = fmin(fmax(exact, -FR_GUARD_BAND), FR_GUARD_BAND);
        fan->exact[axis][lane] = (float)bounded;
        fan->position[axis][lane] = (float)rint(bounded);
    }
    const double z = fmin(fmax(c->clip[2] / c->clip[3], draw->lowest_z), 1);
    fan->depth[lane] = (float)(z * draw->scale[2] + draw->offset[2]);
    fan->inverse_w[lane] = (float)(1 / c->clip[3]);
}

static void copy_corner(const fr_patch *cluster, int vertex, fr_patch *fan, uint32_t lane) {
    for (int axis = 0; axis < 2; axis++) {
        fan->exact[axis][lane] = cluster->exact[axis][vertex];
        fan->position[axis][lane] = cluster->position[axis][vertex];
    }
    fan->depth[lane] = cluster->depth[vertex];
    fan->inverse_w[lane] = cluster->inverse_w[vertex];
}

static void make_fan(const fr_draw_plan *draw, const polygon *shape, const fr_patch *cluster, fr_patch *fan) {
#define BLADE(i) FR_PACK_TRIANGLE(0, (i) + 1, (i) + 2, i)
    static const int32_t blades[FR_WIDEST_VECTOR] = {BLADE(0),  BLADE(1),  BLADE(2),  BLADE(3), BLADE(4),
                                                     BLADE(5),  BLADE(6),  BLADE(7),  BLADE(8), BLADE(9),
                                                     BLADE(10), BLADE(11), BLADE(12), BLADE(13)};
    fan->triangles = blades;
    fan->triangle_count = fan->vertex_count = 0;
    for (uint32_t lane = 0; lane < shape->count; lane++) {
        const corner *c = &shape->corners[lane];
        if (c->safe_vertex != CUT) {
            copy_corner(cluster, c->safe_vertex, fan, lane);
        } else if (is_projectable(c)) {
            project_corner(draw, c, fan, lane);
        } else {
            return;
        }
        for (int i = 0; i < 3; i++) {
            fan->weights[lane][i] = c->weights[i];
        }
    }
    if (shape->count >= 3) {
        fan->vertex_count = shape->count;
        fan->triangle_count = shape->count - 2;
        for (uint32_t lane = shape->count; lane < FR_FAN_VERTICES; lane++) {
            copy_corner(fan, 0, fan, lane);
        }
    }
}

void fr_clip_triangle(const fr_pass_plan *plan, fr_patch_name name, const fr_patch *cluster, fr_patch *fan) {
    const fr_draw_plan *draw = &plan->draws.items[name.draw];
    const plane planes[PLANES] = {
        {2, 1, -draw->lowest_z},
        {2, -1, 1},
        {0, draw->scale[0], (double)FR_GUARD_BAND + draw->offset[0]},
        {0, -draw->scale[0], (double)FR_GUARD_BAND - draw->offset[0]},
        {1, draw->scale[1], (double)FR_GUARD_BAND + draw->offset[1]},
        {1, -draw->scale[1], (double)FR_GUARD_BAND - draw->offset[1]},
    };
    polygon shapes[2];
    shapes[0].count = 3;
    for (int i = 0; i < 3; i++) {
        shapes[0].corners[i] = original_corner(draw->desc, name, cluster, i);
    }
    for (int i = 0; i < PLANES; i++) {
        cut_polygon(planes[i], &shapes[i % 2], &shapes[(i + 1) % 2]);
    }
    make_fan(draw, &shapes[PLANES % 2], cluster, fan);
}

// Patches made from part of a cluster: a clipped triangle's fan, and the quads that lines and points are drawn as.
#include "raster/clip.h"

#include <math.h>
#include <string.h>

static void set_vertex(fr_patch *patch, uint32_t lane, int32_t source, const fr_screen_vertex *vertex) {
    for (int axis = 0; axis < 2; axis++) {
        patch->position[axis][lane] = vertex->position[axis];
        patch->exact[axis][lane] = vertex->exact[axis];
    }
    patch->depth[lane] = vertex->depth;
    patch->inverse_w[lane] = vertex->inverse_w;
    patch->sources[lane] = source;
    for (int i = 0; i < 3; i++) {
        patch->weights[lane][i] = vertex->weights[i];
    }
}

// Covers nothing, and is never the nearest.
static const fr_screen_vertex degenerate = {.depth = INFINITY};

// Kernels read whole vectors.
static void finish_patch(fr_patch *patch, const int32_t *triangles, uint32_t triangle_count, uint32_t vertex_count) {
    patch->triangles = triangles;
    patch->triangle_count = triangle_count;
    patch->vertex_count = vertex_count;
    for (uint32_t lane = vertex_count; lane % FR_WIDEST_VECTOR != 0; lane++) {
        set_vertex(patch, lane, 0, &degenerate);
    }
}

#define FOUR(item, i) item(i), item((i) + 1), item((i) + 2), item((i) + 3)
#define SIXTEEN(item) FOUR(item, 0), FOUR(item, 4), FOUR(item, 8), FOUR(item, 12)

static void make_fan(const fr_pass_plan *plan, fr_patch_name name, const fr_patch *cluster, fr_patch *fan) {
#define FAN_TRIANGLE(i) FR_PACK_TRIANGLE(0, (i) + 1, (i) + 2, i)
    static const int32_t triangles[FR_CLUSTER_TRIANGLES] = {SIXTEEN(FAN_TRIANGLE)};
    const int32_t source = cluster->triangles[name.part];
    fr_screen_vertex polygon[FR_FAN_VERTICES];
    const uint32_t count = fr_clip_triangle(&plan->draws.items[name.draw], name, cluster, source, polygon);
    for (uint32_t lane = 0; lane < count; lane++) {
        set_vertex(fan, lane, source, &polygon[lane]);
    }
    finish_patch(fan, triangles, count ? count - 2 : 0, count);
}

// ---- Quads ----------------------------------------------------------------------------------------------------------

// A quad is a segment swept from -`reach` to `reach`, in whole subpixels.
typedef struct sweep {
    fr_screen_vertex ends[2];
    float reach[2];
} sweep;

static float half_in_subpixels(float pixels) {
    return rintf(pixels * (FR_SUBPIXELS / 2.0F));
}

static bool sweep_point(const fr_draw_plan *draw, const fr_patch *cluster, int32_t point, sweep *quad) {
    const float asked = cluster->point_sizes ? cluster->point_sizes[fr_triangle_corner(point, 0)] : draw->quad_size;
    quad->ends[0] = quad->ends[1] = fr_cluster_corner(cluster, point, 0);
    if (isnan(quad->ends[0].position[0]) || !(asked > 0)) {
        return false;
    }
    const float size = fmaxf(asked, draw->desc->point_scale * quad->ends[0].inverse_w);
    const float half = half_in_subpixels(FR_MIN(size, FR_MAX_POINT_SIZE));
    quad->ends[0].position[0] -= half;
    quad->ends[1].position[0] += half;
    quad->reach[0] = 0;
    quad->reach[1] = half;
    return true;
}

// The diamond-exit rule draws a pixel when the line leaves the diamond around its centre. Between the ends that is one
// pixel in each column (for a line that runs along x), as the quad gives. This says where along the major axis the quad
// must end for the rule to hold there too: just short of the centre of a diamond that the end is still in.
static double diamond_end(const float position[2], int major, double direction) {
    double centers[2];
    double distance = 0;
    for (int axis = 0; axis < 2; axis++) {
        centers[axis] = rint(position[axis] / (double)FR_SUBPIXELS) * FR_SUBPIXELS;
        distance += fabs(position[axis] - centers[axis]);
    }
    const double past = direction * (position[major] - centers[major]);
    return past == 0 || (past > 0 && distance < FR_SUBPIXELS / 2.0) ? centers[major] - direction : position[major];
}

// Extrapolation is unstable past the end of a line that is shorter than a pixel, or that comes steeply towards the eye.
static bool can_extrapolate(const fr_draw_plan *draw, const fr_screen_vertex ends[2], double t) {
    const double depth = (1 - t) * ends[0].depth + t * ends[1].depth;
    const double inverse_w = (1 - t) * ends[0].inverse_w + t * ends[1].inverse_w;
    return fabs(t - 0.5) <= 1 && 2 * inverse_w >= FR_MIN(ends[0].inverse_w, ends[1].inverse_w) &&
           depth >= draw->depth.range[0] && depth <= draw->depth.range[1];
}

// The point of the line at `place` on the major axis, which may be half a pixel past an end. Giving it that end's
// values would stretch them along the whole line, so that is only the last resort.
static fr_screen_vertex along_line(const fr_draw_plan *draw, const fr_screen_vertex ends[2], int major, double place) {
    const fr_screen_vertex *a = &ends[0];
    const fr_screen_vertex *b = &ends[1];
    const double share = (place - a->position[major]) / (b->position[major] - a->position[major]);
    const double t = can_extrapolate(draw, ends, share) ? share : share < 0 ? 0 : FR_MIN(share, 1);
    const double inverse_w = (1 - t) * a->inverse_w + t * b->inverse_w;
    fr_screen_vertex result = {.depth = (float)((1 - t) * a->depth + t * b->depth), .inverse_w = (float)inverse_w};
    for (int axis = 0; axis < 2; axis++) {
        result.position[axis] = (float)rint(a->position[axis] + share * (b->position[axis] - a->position[axis]));
    }
    for (int i = 0; i < 3; i++) {
        result.weights[i] = ((1 - t) * a->inverse_w * a->weights[i] + t * b->inverse_w * b->weights[i]) / inverse_w;
    }
    return result;
}

// With one sample a line is swept along its minor axis, as Direct3D and OpenGL have it; with four it is a rectangle.
static bool sweep_line(const fr_pass_plan *plan, const fr_draw_plan *draw, const fr_screen_vertex ends[2],
                       sweep *quad) {
    const double run[2] = {ends[1].position[0] - ends[0].position[0], ends[1].position[1] - ends[0].position[1]};
    const int major = fabs(run[1]) > fabs(run[0]);
    const float half = half_in_subpixels(draw->quad_size);
    if (run[major] == 0) {
        return false;
    }
    if (plan->samples > 1) {
        const double scale = half / sqrt(run[0] * run[0] + run[1] * run[1]);
        *quad = (sweep){{ends[0], ends[1]}, {(float)rint(-run[1] * scale), (float)rint(run[0] * scale)}};
        return true;
    }
    const double direction = run[major] > 0 ? 1 : -1;
    for (int i = 0; i < 2; i++) {
        const double place = diamond_end(ends[i].position, major, direction);
        quad->ends[i] = place == ends[i].position[major] ? ends[i] : along_line(draw, ends, major, place);
    }
    quad->reach[major] = 0;
    quad->reach[1 - major] = half;
    return direction * (quad->ends[1].position[major] - quad->ends[0].position[major]) > 0;
}

// By the determinant of its corners' (x, y, w), which has the sign of its area on the screen even if it is clipped.
static bool is_culled(const fr_draw_plan *draw, const fr_patch *cluster, int32_t triangle) {
    double determinant = 0;
    for (int i = 0; i < 3 && draw->culled_sign != 0; i++) {
        const uint32_t a = fr_triangle_corner(triangle, i);
        const uint32_t b = fr_triangle_corner(triangle, (i + 1) % 3);
        const uint32_t c = fr_triangle_corner(triangle, (i + 2) % 3);
        determinant += cluster->clip[3][a] * ((double)cluster->clip[0][b] * cluster->clip[1][c] -
                                              (double)cluster->clip[0][c] * cluster->clip[1][b]);
    }
    return determinant * draw->scale[0] * draw->scale[1] * draw->culled_sign > 0;
}

static bool sweep_primitive(const fr_pass_plan *plan, fr_patch_name name, const fr_patch *cluster, int32_t primitive,
                            int edge, sweep *quad) {
    const fr_draw_plan *draw = &plan->draws.items[name.draw];
    if (draw->desc->geometry->corner_count == 1) {
        return sweep_point(draw, cluster, primitive, quad);
    }
    fr_screen_vertex ends[2];
    return !is_culled(draw, cluster, primitive) && fr_clip_segment(draw, name, cluster, primitive, edge, ends) &&
           sweep_line(plan, draw, ends, quad);
}

static void make_quads(const fr_pass_plan *plan, fr_patch_name name, const fr_patch *cluster, fr_patch *quads) {
#define HALVES(i)                                                                                                      \
    FR_PACK_TRIANGLE(4 * (i), 4 * (i) + 1, 4 * (i) + 2, 2 * (i)),                                                      \
        FR_PACK_TRIANGLE(4 * (i) + 2, 4 * (i) + 1, 4 * (i) + 3, 2 * (i) + 1)
    static const int32_t halves[FR_CLUSTER_TRIANGLES] = {SIXTEEN(HALVES)};
    const fr_draw_plan *draw = &plan->draws.items[name.draw];
    const bool three_edges = fr_quad_count(draw, 1) == 3;
    const uint32_t first = name.part * FR_PATCH_QUADS;
    const uint32_t count = FR_MIN(fr_quad_count(draw, cluster->triangle_count) - first, FR_PATCH_QUADS);
    for (uint32_t i = 0; i < count; i++) {
        const int32_t source = cluster->triangles[three_edges ? (first + i) / 3 : first + i];
        sweep quad;
        if (!sweep_primitive(plan, name, cluster, source, three_edges ? (int)((first + i) % 3) : 0, &quad)) {
            quad = (sweep){{degenerate, degenerate}, {0, 0}};
        }
        for (uint32_t corner = 0; corner < 4; corner++) {
            const uint32_t lane = 4 * i + corner;
            set_vertex(quads, lane, source, &quad.ends[corner / 2]);
            for (int axis = 0; axis < 2; axis++) {
                quads->position[axis][lane] += corner % 2 ? quad.reach[axis] : -quad.reach[axis];
                quads->exact[axis][lane] = quads->position[axis][lane];
            }
        }
    }
    finish_patch(quads, halves, 2 * count, 4 * count);
}

void fr_derive_patch(const fr_pass_plan *plan, fr_patch_name name, const fr_patch *cluster, fr_patch *derived) {
    if (plan->draws.items[name.draw].as_quads) {
        make_quads(plan, name, cluster, derived);
    } else {
        make_fan(plan, name, cluster, derived);
    }
}

// ---- Varyings -------------------------------------------------------------------------------------------------------

static float interpolate_corners(const float *values, int32_t source, const double weights[3]) {
    double sum = 0;
    for (int corner = 0; corner < 3; corner++) {
        sum += weights[corner] * values[fr_triangle_corner(source, corner)];
    }
    return (float)sum;
}

// A value that is linear on the screen is linear in clip space once it is multiplied by w.
static float interpolate_on_screen(const float *values, const fr_patch *cluster, const fr_patch *derived,
                                   uint32_t lane) {
    double weights[3];
    for (int corner = 0; corner < 3; corner++) {
        const float w = cluster->clip[3][fr_triangle_corner(derived->sources[lane], corner)];
        weights[corner] = derived->weights[lane][corner] * w * derived->inverse_w[lane];
    }
    return interpolate_corners(values, derived->sources[lane], weights);
}

void fr_derive_varyings(const fr_pass_plan *plan, const fr_shader *shader, const fr_patch *cluster,
                        const fr_patch *derived, fr_lanes *varyings) {
    const uint32_t first_flat = shader->varying_count - shader->flat_count;
    const uint32_t first_linear = first_flat - shader->screen_linear_count;
    for (uint32_t i = 0; i < shader->varying_count; i++) {
        fr_lanes values;
        memcpy(values, varyings[i], sizeof values);
        for (uint32_t lane = 0; lane < derived->vertex_count; lane++) {
            const int32_t source = derived->sources[lane];
            if (i < first_linear) {
                varyings[i][lane] = interpolate_corners(values, source, derived->weights[lane]);
            } else if (i < first_flat) {
                varyings[i][lane] = interpolate_on_screen(values, cluster, derived, lane);
            } else {
                varyings[i][lane] = values[fr_provoking_vertex(source, plan->last_vertex_provokes)];
            }
        }
    }
}

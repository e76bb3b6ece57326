// Sutherland and Hodgman's polygon clipping, in homogeneous coordinates.
#include "math/builder.h"

typedef struct vertex {
    double at[4];
} vertex;

typedef struct outline {
    vertex vertices[FR_CLIP_POLYGON_MAX + FR_CLIP_POLYGON_GROWTH];
    size_t count;
} outline;

// The clip volume has inward * (at[axis] - bound * w) >= 0.
typedef struct side {
    int axis;
    double bound, inward;
} side;

static double clearance(side plane, vertex v) {
    return plane.inward * (v.at[plane.axis] - plane.bound * v.at[3]);
}

// Always from the inside end, so that the direction in which a polygon lists the edge cannot change the rounding.
static vertex cut(side plane, vertex inside, vertex outside) {
    const double share = clearance(plane, inside) / (clearance(plane, inside) - clearance(plane, outside));
    vertex point;
    for (int i = 0; i < 4; i++) {
        point.at[i] = inside.at[i] + share * (outside.at[i] - inside.at[i]);
    }
    point.at[plane.axis] = plane.bound * point.at[3];
    return point;
}

static void append(outline *polygon, size_t room, vertex v) {
    // Only a polygon that is not quite convex can run out of room.
    if (polygon->count < room) {
        polygon->vertices[polygon->count++] = v;
    }
}

static void clip_to_side(side plane, const outline *whole, size_t room, outline *kept) {
    kept->count = 0;
    for (size_t i = 0; i < whole->count; i++) {
        const vertex start = whole->vertices[i];
        const vertex end = whole->vertices[i + 1 < whole->count ? i + 1 : 0];
        const double start_clearance = clearance(plane, start);
        const double end_clearance = clearance(plane, end);
        if (start_clearance >= 0) {
            append(kept, room, start);
        }
        if (start_clearance > 0 && end_clearance < 0) {
            append(kept, room, cut(plane, start, end));
        } else if (start_clearance < 0 && end_clearance > 0) {
            append(kept, room, cut(plane, end, start));
        }
    }
}

// A later cut's rounding can leave a vertex a hair outside an earlier side.
static fr_vec4 rounded_inside(vertex v, double least_z) {
    const double w = fmax(v.at[3], 0);
    return (fr_vec4){(float)fmin(fmax(v.at[0], -w), w), (float)fmin(fmax(v.at[1], -w), w),
                     fr_entry(fmin(fmax(v.at[2], least_z * w), w)), (float)w};
}

size_t fr_clip_polygon(fr_convention convention, const fr_vec4 *polygon, size_t count, fr_vec4 *clipped) {
    if (count < 3 || count > FR_CLIP_POLYGON_MAX) {
        return 0;
    }
    outline outlines[2];
    outlines[0].count = count;
    for (size_t i = 0; i < count; i++) {
        const fr_vec4 v = polygon[i];
        if (!isfinite((double)v.x + v.y + v.z + v.w)) {
            return 0;
        }
        outlines[0].vertices[i] = (vertex){{v.x, v.y, v.z, v.w}};
    }
    const double least_z = fr_ndc_least_z(convention);
    const side sides[6] = {{2, least_z, 1}, {2, 1, -1}, {0, -1, 1}, {0, 1, -1}, {1, -1, 1}, {1, 1, -1}};
    for (int i = 0; i < 6; i++) {
        clip_to_side(sides[i], &outlines[i % 2], count + FR_CLIP_POLYGON_GROWTH, &outlines[1 - i % 2]);
    }
    const size_t left = outlines[0].count < 3 ? 0 : outlines[0].count;
    for (size_t i = 0; i < left; i++) {
        clipped[i] = rounded_inside(outlines[0].vertices[i], least_z);
    }
    return left;
}

#include "raster/cluster_cull.h"

#include "math/double.h"

#include <math.h>

// One clip coordinate, as a function of position.
typedef struct coordinate {
    fr_dvec3 gradient;
    double offset;
} coordinate;

static coordinate clip_coordinate(const fr_mat4 *matrix, int i) {
    return (coordinate){{matrix->m[i], matrix->m[4 + i], matrix->m[8 + i]}, matrix->m[12 + i]};
}

// The plane that keeps a * c + b * w >= 0.
static void set_plane(fr_cluster_culler *culler, int i, double a, coordinate c, double b, coordinate w) {
    const fr_dvec3 normal = fr_dvec3_add(fr_dvec3_scale(c.gradient, a), fr_dvec3_scale(w.gradient, b));
    culler->planes[i].normal = normal;
    culler->planes[i].offset = a * c.offset + b * w.offset;
    culler->planes[i].length_squared = fr_dvec3_dot(normal, normal);
}

void fr_cluster_culler_init(fr_cluster_culler *culler, const fr_draw_plan *draw, const fr_instance *instance) {
    const coordinate x = clip_coordinate(&instance->model_to_clip, 0);
    const coordinate y = clip_coordinate(&instance->model_to_clip, 1);
    const coordinate z = clip_coordinate(&instance->model_to_clip, 2);
    const coordinate w = clip_coordinate(&instance->model_to_clip, 3);
    culler->pivot = fr_dvec3_from(instance->pivot);
    // A pixel to spare, for the samples and for rounding, and more for the width of a line or a point.
    const double margin = 1.0 + draw->quad_size;
    for (int axis = 0; axis < 2; axis++) {
        const double low = (draw->pixels.min[axis] - margin) * FR_SUBPIXELS;
        const double high = (draw->pixels.max[axis] + margin) * FR_SUBPIXELS;
        set_plane(culler, 2 * axis, draw->scale[axis], axis ? y : x, draw->offset[axis] - low, w);
        set_plane(culler, 2 * axis + 1, -draw->scale[axis], axis ? y : x, high - draw->offset[axis], w);
    }
    set_plane(culler, 4, 1, z, -draw->z_range[0], w);
    set_plane(culler, 5, -1, z, draw->z_range[1], w);

    // A triangle's area in NDC has the sign of the determinant of its corners' (x, y, w), expanded here.
    const double sign = copysign(1, (double)draw->scale[0] * draw->scale[1]) * draw->culled_sign;
    const fr_dvec3 yw = fr_dvec3_cross(y.gradient, w.gradient);
    const fr_dvec3 wx = fr_dvec3_cross(w.gradient, x.gradient);
    const fr_dvec3 xy = fr_dvec3_cross(x.gradient, y.gradient);
    culler->spread = sign * fr_dvec3_dot(x.gradient, yw);
    culler->axis = fr_dvec3_add(fr_dvec3_add(fr_dvec3_scale(yw, sign * x.offset), fr_dvec3_scale(wx, sign * y.offset)),
                                fr_dvec3_scale(xy, sign * w.offset));
}

static bool is_backfacing(const fr_cluster_culler *culler, const fr_cluster *cluster, fr_dvec3 center) {
    // The least favourable normal leans from the axis straight away from the sight line.
    const fr_dvec3 sight = fr_dvec3_add(fr_dvec3_scale(center, culler->spread), culler->axis);
    const double along = fr_dvec3_dot(fr_dvec3_from(cluster->cone_axis), sight);
    const double across_squared = fr_dvec3_dot(sight, sight) - along * along;
    const double cosine = cluster->cone_cosine;
    const double lead = cosine * along - fabs(culler->spread) * cluster->radius;
    return cosine > 0 && lead > 0 && lead * lead > (1 - cosine * cosine) * across_squared;
}

bool fr_cluster_is_culled(const fr_cluster_culler *culler, const fr_cluster *cluster) {
    const fr_dvec3 center = fr_dvec3_sub(fr_dvec3_from(cluster->center), culler->pivot);
    if (is_backfacing(culler, cluster, center)) {
        return true;
    }
    const double radius_squared = (double)cluster->radius * cluster->radius;
    for (size_t i = 0; i < FR_COUNT_OF(culler->planes); i++) {
        const double height = fr_dvec3_dot(culler->planes[i].normal, center) + culler->planes[i].offset;
        if (height < 0 && height * height > radius_squared * culler->planes[i].length_squared) {
            return true;
        }
    }
    return false;
}

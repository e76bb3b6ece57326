// Bins, by the cone about its sphere, a cluster that footprints.h could not box: one that is large or near, or is drawn
// as lines. Also transforms a cluster's vertices into the lens's axes.
#include "raster/kernels/lens/shapes.h"
#include "raster/kernels/project.h"

#include <math.h>

#define ROUNDING 0x1p-18

// A cluster's sphere, in the lens's axes.
typedef struct sphere {
    fr_vec3 direction;
    double distance, radius;
} sphere;

// At least the most that the instance stretches any length: Gershgorin's bound, which is exact for an even scale.
static double stretch_of(const float m[16]) {
    double most = 0;
    for (size_t i = 0; i < 12; i += 4) {
        double sum = 0;
        for (size_t j = 0; j < 12; j += 4) {
            sum += fabs((double)m[i] * m[j] + (double)m[i + 1] * m[j + 1] + (double)m[i + 3] * m[j + 3]);
        }
        most = FR_MAX(most, sum);
    }
    return sqrt(most);
}

static sphere sphere_of(const fr_draw_plan *draw, fr_patch_name name) {
    const fr_instance *instance = &draw->desc->instances[name.instance];
    const fr_cluster *cluster = &draw->desc->geometry->clusters[name.cluster];
    const float *m = instance->model_to_clip.m;
    const double from[3] = {(double)cluster->center.x - instance->pivot.x,
                            (double)cluster->center.y - instance->pivot.y,
                            (double)cluster->center.z - instance->pivot.z};
    double at[4];
    for (int i = 0; i < 4; i++) {
        at[i] = from[0] * m[i] + from[1] * m[4 + i] + from[2] * m[8 + i] + m[12 + i];
    }
    const double distance = sqrt(at[0] * at[0] + at[1] * at[1] + at[3] * at[3]);
    const double inverse = distance > 0 ? 1 / distance : 0;
    const double reach = cluster->radius + (fabs(from[0]) + fabs(from[1]) + fabs(from[2])) * ROUNDING;
    return (sphere){{(float)(at[0] * inverse), (float)(at[1] * inverse * draw->lens_down), (float)(at[3] * inverse)},
                    distance,
                    reach * stretch_of(m) + distance * ROUNDING};
}

void fr_place_before_lens(const fr_draw_plan *draw, fr_patch_name name, fr_patch *patch) {
    const fr_geometry *geometry = draw->desc->geometry;
    fr_begin_patch(geometry, name.cluster, patch);
    const fr_instance *instance = &draw->desc->instances[name.instance];
    const fr_lanes *positions = fr_cluster_vertices(geometry, name.cluster);
    vfloat greatest = vf_splat(0x1p-120F);
    for (uint32_t lane = 0; lane < patch->vertex_count; lane += FR_LANES) {
        vfloat clip[4];
        fr_transform(instance, positions, lane, clip);
        v3_store(patch->clip, lane, v3_make(clip[0], clip[1] * draw->lens_down, clip[3]));
        greatest = vf_max(vf_abs(clip[0]) + vf_abs(clip[1]) + vf_abs(clip[3]), greatest);
    }
    const vfloat most = vf_min(vf_splat(-vf_smallest(-greatest)), vf_splat(0x1p120F));
    const vfloat unit = (vfloat)((vint)most & 0x7f800000);
    patch->unit = unit[0];
    const vfloat scale = 1 / unit;
    for (uint32_t lane = 0; lane < patch->vertex_count; lane += FR_LANES) {
        v3_store(patch->clip, lane, v3_scale(v3_load(patch->clip, lane), scale));
    }
}

// The box about the tile's squares that meet the cone.
static fr_box find_squares(const fr_lens_tile *rays, fr_balls cone) {
    uint32_t columns = 0;
    uint32_t rows = 0;
    for (uint32_t first = 0; first < FR_LENS_SQUARES; first += FR_LANES) {
        const uint32_t met = fr_balls_meet(fr_square_balls(rays, first), cone);
        columns |= met << first % FR_SQUARES;
        rows |= (uint32_t)(met != 0) << first / FR_SQUARES;
    }
    if (!rows) {
        return (fr_box){{0, 0}, {-1, -1}};
    }
    return (fr_box){{__builtin_ctz(columns) * FR_SQUARE, __builtin_ctz(rows) * FR_SQUARE},
                    {(32 - __builtin_clz(columns)) * FR_SQUARE - 1, (32 - __builtin_clz(rows)) * FR_SQUARE - 1}};
}

// For fr_pass_stats, where no more than `pixels` may show the cluster. Sizes are taken between the corners' directions,
// at the focal length.
static uint64_t count_fragments(const fr_draw_plan *draw, fr_patch_name name, float width, uint64_t pixels) {
    const fr_lens_formula *formula = &draw->desc->lens->lens->formula;
    const vfloat focal = vf_splat(sqrtf(formula->fx * formula->fy));
    fr_patch patch;
    fr_place_before_lens(draw, name, &patch);
    for (uint32_t lane = 0; lane < patch.vertex_count; lane += FR_LANES) {
        v3_store(patch.clip, lane, v3_scale(v3_normalize(v3_load(patch.clip, lane)), focal));
    }
    fr_vertex_rows rows;
    fr_fill_rows(fr_lens_positions(&patch, &rows), patch.vertex_count);
    uint64_t total = 0;
    for (uint32_t first = 0; first < patch.triangle_count; first += FR_LANES) {
        vvec3 p[3];
        fr_look_up_points(FR_ANY_TRIANGLES, fr_lens_positions(&patch, &rows), vi_load(patch.triangles + first), p);
        const vvec3 u = v3_sub(p[1], p[0]);
        const vvec3 v = v3_sub(p[2], p[0]);
        const vvec3 normal = v3_cross(u, v);
        const vfloat length = vf_sqrt(vf_max(v3_dot(u, u), v3_dot(v, v)));
        const vfloat area = draw->segment_count ? (length + width) * width * (float)draw->segment_count
                                                : vf_max(vf_sqrt(v3_dot(normal, normal)) * 0.5F, length);
        const uint32_t kept = fr_first_lanes(patch.triangle_count - first) &
                              ~vm_to_bits(vf_less(vf_splat(0), v3_dot(normal, p[0]) * draw->culled_sign));
        const vint counts = vf_to_int(vf_clamp(area, vf_splat(0), vf_splat((float)pixels)));
        for (int lane = 0; lane < FR_LANES; lane++) {
            total += kept >> lane & 1 ? (uint64_t)counts[lane] : 0;
        }
    }
    return total;
}

// An upper bound on count_fragments, which reads no vertex.
static uint64_t most_fragments(const fr_draw_plan *draw, fr_patch_name name, sphere s, float width, uint64_t pixels) {
    const fr_lens_formula *formula = &draw->desc->lens->lens->formula;
    const fr_cluster *cluster = &draw->desc->geometry->clusters[name.cluster];
    const double angle = s.distance > 2 * s.radius ? cluster->longest_edge * s.radius / (s.distance - s.radius) : 2;
    const double side = angle * FR_MAX(formula->fx, formula->fy) + width + 2;
    return cluster->triangle_count * (uint64_t)fmin(side * side * FR_MAX(draw->segment_count, 1), (double)pixels);
}

void fr_bin_through_lens(const fr_pass_plan *plan, fr_patch_name name, fr_bins *bins) {
    const fr_draw_plan *draw = &plan->draws.items[name.draw];
    const fr_lens_view *view = draw->desc->lens;
    const fr_lens *lens = view->lens;
    const sphere s = sphere_of(draw, name);
    if (!(s.distance + s.radius >= view->near_distance && s.distance + s.radius < INFINITY)) {
        return;
    }
    // The chord from the cone's axis to its side. A sphere about the eye is seen all round.
    const double sine = s.radius / s.distance;
    const float chord = sine < 1 ? (float)(sine * sqrt(2 / (1 + sqrt(1 - sine * sine)))) : 4;
    const float nearness = (float)(1 / FR_MAX(s.distance - s.radius, view->near_distance));
    const float width = draw->segment_count ? fr_width_at(draw, vf_splat(nearness))[0] : 0;
    fr_bin_entry entry = {fr_set_range(0, draw->desc->geometry->clusters[name.cluster].triangle_count), name,
                          draw->phase, -draw->lens_key * nearness * (1 + 0x1p-16F) - draw->depth.slack};
    uint64_t pixels = 0;
    for (uint32_t first = 0; first < lens->tile_count; first += FR_LANES) {
        const vfloat radii =
            vf_fma(vf_load(lens->tile_balls[FR_BALL_STEP] + first), vf_splat(width / 2), vf_splat(chord));
        const fr_balls cones = {v3_splat(s.direction), radii};
        for (uint32_t met = fr_balls_meet(fr_tile_balls(lens, first), cones); met; met &= met - 1) {
            const int32_t tile = (int32_t)first + __builtin_ctz(met);
            const fr_box box =
                find_squares(&lens->tiles[tile], (fr_balls){cones.center, vf_splat(radii[__builtin_ctz(met)])});
            const int32_t column = tile % lens->columns;
            const int32_t row = tile / lens->columns;
            const bool is_binned =
                !fr_box_is_empty(fr_box_overlap((fr_box){{column, row}, {column, row}}, bins->tiles));
            pixels += (uint64_t)(box.max[0] - box.min[0] + 1) * (uint64_t)(box.max[1] - box.min[1] + 1);
            if (is_binned && !fr_box_is_empty(box) && !plan->desc->only_count && fr_bins_make_room(bins, 1)) {
                entry.box = (fr_packed_box){{(uint8_t)box.min[0], (uint8_t)box.min[1]},
                                            {(uint8_t)box.max[0], (uint8_t)box.max[1]}};
                *fr_bins_add(bins, (size_t)tile) = entry;
            }
        }
    }
    bins->fragment_count += !pixels                ? 0
                            : plan->bins_by_bounds ? most_fragments(draw, name, s, width, pixels)
                                                   : count_fragments(draw, name, width, pixels);
}

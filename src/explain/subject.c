#include "explain/subject.h"

#include "base/error.h"
#include "base/memory.h"

static float *coordinate(fr_vec3 *point, int axis) {
    return axis == X ? &point->x : axis == Y ? &point->y : &point->z;
}

// Keeps the vertices that are used, and renumbers them in `indices`. `places` holds each one's new index plus 1.
static void gather(const fr_explain_desc *desc, fr_subject *subject, uint32_t *places, uint32_t *indices) {
    for (uint32_t i = 0; i < 3 * subject->triangle_count; i++) {
        const uint32_t vertex = desc->indices ? desc->indices[i] : i;
        if (!places[vertex]) {
            subject->points[FR_VERTICES_GIVEN][subject->point_count] = desc->vertices[vertex];
            places[vertex] = ++subject->point_count;
            if (!fr_dvec3_is_finite(fr_dvec3_from(desc->vertices[vertex])) && !subject->broken_count++) {
                subject->first_broken = vertex;
            }
        }
        indices[i] = places[vertex] - 1;
    }
}

static void measure(fr_subject *subject) {
    double min[3];
    double max[3];
    for (int axis = 0; axis < 3; axis++) {
        min[axis] = INFINITY;
        max[axis] = -INFINITY;
        for (uint32_t i = 0; i < subject->point_count; i++) {
            const float value = *coordinate(&subject->points[FR_VERTICES_GIVEN][i], axis);
            min[axis] = isfinite(value) ? FR_MIN(min[axis], value) : min[axis];
            max[axis] = isfinite(value) ? FR_MAX(max[axis], value) : max[axis];
        }
        if (min[axis] > max[axis]) {
            min[axis] = max[axis] = 0;
        }
    }
    subject->bounds = (fr_bounds){{min[X], min[Y], min[Z]}, {max[X], max[Y], max[Z]}};
}

// Replaces each coordinate that is not finite by one off the bounds' centre, so that even a lone triangle has an area.
static void guess(const fr_subject *subject, double side, fr_vec3 *points) {
    const double size = fr_dvec3_distance(subject->bounds.max, subject->bounds.min);
    const fr_dvec3 middle = fr_bounds_middle(subject->bounds);
    fr_vec3 stand_in = fr_vec3_from(fr_dvec3_add_scaled(middle, (fr_dvec3){0.2, 0.3, 0.1}, side * size));
    for (uint32_t i = 0; i < subject->point_count; i++) {
        points[i] = subject->points[FR_VERTICES_GIVEN][i];
        for (int axis = 0; axis < 3; axis++) {
            float *value = coordinate(&points[i], axis);
            *value = isfinite(*value) ? *value : *coordinate(&stand_in, axis);
        }
    }
}

static fr_status make_geometries(fr_subject *subject, const uint32_t *indices, fr_error *error) {
    for (int set = 0; set < (subject->broken_count ? FR_VERTEX_SETS : 1); set++) {
        if (set != FR_VERTICES_GIVEN) {
            subject->points[set] = fr_alloc(subject->context, subject->point_count, sizeof(fr_vec3));
            if (!subject->points[set]) {
                return FR_OUT_OF_MEMORY(error);
            }
            guess(subject, set == FR_VERTICES_GUESSED ? 1 : -1, subject->points[set]);
        }
        const fr_geometry_desc desc = {
            .vertex_count = subject->point_count,
            .attributes = {{subject->points[set], 3}},
            .index_count = 3 * (size_t)subject->triangle_count,
            .indices = indices,
        };
        FR_TRY(fr_geometry_create(subject->context, &desc, &subject->geometries[set], error));
    }
    return FR_OK;
}

fr_status fr_subject_create(fr_context *context, const fr_explain_desc *desc, fr_subject *subject, fr_error *error) {
    const uint32_t corner_count = desc->indices ? desc->index_count : desc->vertex_count;
    *subject = (fr_subject){.context = context, .desc = desc, .triangle_count = corner_count / 3};
    subject->points[FR_VERTICES_GIVEN] = fr_alloc(context, desc->vertex_count, sizeof(fr_vec3));
    uint32_t *places = fr_alloc_zeroed(context, desc->vertex_count, sizeof *places);
    uint32_t *indices = fr_alloc(context, corner_count, sizeof *indices);
    fr_status status = subject->points[FR_VERTICES_GIVEN] && places && indices ? FR_OK : FR_OUT_OF_MEMORY(error);
    if (status == FR_OK) {
        gather(desc, subject, places, indices);
        measure(subject);
        status = make_geometries(subject, indices, error);
    }
    fr_free(context, places);
    fr_free(context, indices);
    return status;
}

void fr_subject_destroy(fr_subject *subject) {
    for (int set = 0; set < FR_VERTEX_SETS; set++) {
        fr_geometry_destroy(subject->geometries[set]);
        fr_free(subject->context, subject->points[set]);
    }
}

fr_bounds fr_subject_view_bounds(const fr_subject *subject, const fr_setup *setup) {
    const fr_dmat4 to_view = fr_dmat4_then(setup->matrices[MODEL], setup->matrices[VIEW]);
    fr_bounds bounds = fr_bounds_empty();
    for (int corner = 0; corner < 8; corner++) {
        bounds =
            fr_bounds_with_point(bounds, fr_dmat4_transform_point(to_view, fr_bounds_corner(subject->bounds, corner)));
    }
    return bounds;
}

static void widen(double *min, double *max, double value) {
    *min = FR_MIN(*min, value);
    *max = FR_MAX(*max, value);
}

fr_survey fr_survey_of(const fr_subject *subject, const fr_setup *setup) {
    const fr_dmat4 to_clip = fr_setup_to_clip(setup);
    const double lowest_z = fr_ndc_least_z(setup->convention);
    fr_survey survey = {.outside_all = ~0U, .ndc = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}}};
    survey.min_z = survey.min_w = survey.min_inside_z = INFINITY;
    survey.max_z = survey.max_w = survey.max_inside_z = -INFINITY;
    for (uint32_t i = 0; i < subject->point_count; i++) {
        const fr_vec3 point = subject->points[setup->vertices][i];
        double clip[4];
        fr_dmat4_apply(&to_clip, (double[]){point.x, point.y, point.z, 1}, clip);
        const uint32_t outside = fr_clip_outside(clip, lowest_z);
        survey.outside_all &= outside;
        survey.outside_any |= outside;
        if (outside == FR_OUTSIDE_NON_FINITE) {
            continue;
        }
        widen(&survey.min_z, &survey.max_z, clip[Z]);
        widen(&survey.min_w, &survey.max_w, clip[W]);
        if (outside != FR_OUTSIDE_BEHIND) {
            widen(&survey.ndc.min[X], &survey.ndc.max[X], clip[X] / clip[W]);
            widen(&survey.ndc.min[Y], &survey.ndc.max[Y], clip[Y] / clip[W]);
        }
        if (!outside) {
            survey.inside++;
            widen(&survey.min_inside_z, &survey.max_inside_z, clip[Z] / clip[W]);
        }
    }
    // A triangle with a vertex behind the eye can project to anywhere.
    const fr_area all = {{-1, -1}, {1, 1}};
    survey.ndc = survey.outside_any & FR_OUTSIDE_BEHIND ? all : fr_area_overlap(survey.ndc, all);
    return survey;
}

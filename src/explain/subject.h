// The geometry of a draw, and where a setup sends it.
#ifndef FRUSTA_EXPLAIN_SUBJECT_H
#define FRUSTA_EXPLAIN_SUBJECT_H

#include "explain/setup.h"
#include "frusta/raster.h"
#include "scene/bounds.h"

typedef struct fr_subject {
    fr_context *context;
    const fr_explain_desc *desc;
    uint32_t triangle_count;
    uint32_t point_count;  // the vertices that some triangle uses
    uint32_t broken_count; // those of them that are not finite
    uint32_t first_broken; // as the user numbers them
    fr_bounds bounds;      // of the coordinates that are finite
    // By fr_vertex_set. The guessed sets exist only if some vertex is broken.
    fr_vec3 *points[FR_VERTEX_SETS];
    fr_geometry *geometries[FR_VERTEX_SETS];
} fr_subject;

// Destroy it even on failure.
fr_status fr_subject_create(fr_context *context, const fr_explain_desc *desc, fr_subject *subject, fr_error *error);
void fr_subject_destroy(fr_subject *subject);

// The box in view space about the corners of the subject's bounds.
fr_bounds fr_subject_view_bounds(const fr_subject *subject, const fr_setup *setup);

// Whether the setup draws vertices that are not finite.
static inline bool fr_subject_is_broken(const fr_subject *subject, const fr_setup *setup) {
    return subject->broken_count && setup->vertices == FR_VERTICES_GIVEN;
}

// The points in clip space.
typedef struct fr_survey {
    uint32_t inside;
    uint32_t outside_all, outside_any; // as fr_clip_outside has them
    fr_area ndc;                       // bounds the part of NDC that can be drawn on
    double min_z, max_z, min_w, max_w;
    double min_inside_z, max_inside_z; // in NDC
} fr_survey;

fr_survey fr_survey_of(const fr_subject *subject, const fr_setup *setup);

#endif

// A draw's matrices and state, with every default filled in: all that a repair can change.
#ifndef FRUSTA_EXPLAIN_SETUP_H
#define FRUSTA_EXPLAIN_SETUP_H

#include "explain/projection.h"
#include "frusta/explain.h"
#include "math/builder.h"

typedef enum fr_role {
    MODEL,
    VIEW,
    PROJECTION,
    ROLE_COUNT,
} fr_role;

// The vertices as given, or with a guess for each coordinate that is not finite. The two guesses lie on opposite sides
// of the bounds' centre, in case a triangle with the first is culled.
typedef enum fr_vertex_set {
    FR_VERTICES_GIVEN,
    FR_VERTICES_GUESSED,
    FR_VERTICES_GUESSED_AGAIN,
    FR_VERTEX_SETS,
} fr_vertex_set;

typedef struct fr_setup {
    fr_convention convention;
    fr_dmat4 matrices[ROLE_COUNT];
    fr_dmat4 rounding; // of the projection's entries
    fr_matrix_order order;
    fr_vertex_set vertices;
    uint32_t width, height;
    bool sized; // the viewport's shape is the user's, and not a default
    fr_viewport viewport;
    fr_rect scissor;
    fr_cull_mode cull;
    fr_winding front_face;
    fr_compare depth_compare;
    float clear_depth;
    fr_intent intent;
} fr_setup;

// A rectangle of the window, or of NDC.
typedef struct fr_area {
    double min[2], max[2];
} fr_area;

extern const char *const fr_role_names[ROLE_COUNT];
extern const fr_role fr_order_roles[FR_ORDER_PVM + 1][ROLE_COUNT];

fr_status fr_setup_from(const fr_explain_desc *desc, fr_setup *setup, fr_error *error);

// A descriptor, and what it points to.
typedef struct fr_described_setup {
    fr_explain_desc desc;
    fr_mat4 matrices[ROLE_COUNT];
    fr_viewport viewport;
    fr_rect scissor;
} fr_described_setup;

void fr_setup_describe(const fr_setup *setup, const fr_explain_desc *given, fr_described_setup *made);

fr_dmat4 fr_setup_to_clip(const fr_setup *setup);
// The identity is not a known projection: it passes on clip coordinates that were worked out elsewhere.
fr_projection_params fr_setup_projection(const fr_setup *setup);
fr_depth_planes fr_setup_planes(const fr_setup *setup);
fr_vertex_trace fr_setup_trace(const fr_setup *setup, fr_vec3 vertex);

// The sign of NDC y at the top of the picture, through this viewport.
double fr_setup_ndc_up(const fr_setup *setup);
// 1 if the stored depth grows with distance, -1 if it falls, and 0 if the projection does not tell.
double fr_setup_depth_sense(const fr_setup *setup);
// 1 if the depth test keeps the lesser depth, -1 if the greater, and 0 if neither.
double fr_setup_test_sense(const fr_setup *setup);
// Whether the near plane is at the high end of clip z.
bool fr_setup_is_reversed(const fr_setup *setup);

// False if the view is the identity: the camera is then part of another matrix.
static inline bool fr_setup_has_view(const fr_setup *setup) {
    return !fr_dmat4_is_near(&setup->matrices[VIEW], &fr_dmat4_identity);
}

static inline bool fr_intent_has_near(const fr_intent *intent) {
    return intent->near_distance != 0 || intent->near_is_zero;
}

// The planes that a point of clip space lies outside, by the signs of its own x, y and z.
uint32_t fr_clip_outside(const double clip[4], double lowest_z);

fr_area fr_setup_target_area(const fr_setup *setup);
fr_area fr_setup_viewport_area(const fr_setup *setup);
fr_area fr_setup_scissor_area(const fr_setup *setup);
fr_area fr_area_overlap(fr_area a, fr_area b);
bool fr_area_is_empty(fr_area area);

#endif

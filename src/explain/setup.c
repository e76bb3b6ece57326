#include "explain/setup.h"

#include "base/error.h"
#include "math/scalar.h"
#include "math/window.h"

#include <inttypes.h>

#define DEFAULT_SIZE 800

const char *const fr_role_names[ROLE_COUNT] = {"model", "view", "projection"};

const fr_role fr_order_roles[FR_ORDER_PVM + 1][ROLE_COUNT] = {
    [FR_ORDER_MVP] = {MODEL, VIEW, PROJECTION}, [FR_ORDER_MPV] = {MODEL, PROJECTION, VIEW},
    [FR_ORDER_VMP] = {VIEW, MODEL, PROJECTION}, [FR_ORDER_VPM] = {VIEW, PROJECTION, MODEL},
    [FR_ORDER_PMV] = {PROJECTION, MODEL, VIEW}, [FR_ORDER_PVM] = {PROJECTION, VIEW, MODEL},
};

// ---- From the descriptor --------------------------------------------------------------------------------------------

#define REFUSE_IF(condition, ...)                                                                                      \
    do {                                                                                                               \
        if (condition) {                                                                                               \
            return FR_FAIL(error, FR_ERROR_ARGUMENT, __VA_ARGS__);                                                     \
        }                                                                                                              \
    } while (0)

static fr_status check_geometry(const fr_explain_desc *desc, fr_error *error) {
    REFUSE_IF(!desc->vertices || !desc->vertex_count, "vertices is empty");
    REFUSE_IF(!desc->indices && desc->index_count, "indices is NULL, but index_count is not 0");
    REFUSE_IF(desc->indices && !desc->index_count, "indices is empty");
    const uint32_t corners = desc->indices ? desc->index_count : desc->vertex_count;
    REFUSE_IF(corners % 3, "%s: a count of %" PRIu32 " does not make whole triangles",
              desc->indices ? "indices" : "vertices", corners);
    for (uint32_t i = 0; i < desc->index_count; i++) {
        REFUSE_IF(desc->indices[i] >= desc->vertex_count,
                  "indices[%" PRIu32 "] is %" PRIu32 ", but the last vertex is %" PRIu32, i, desc->indices[i],
                  desc->vertex_count - 1);
    }
    return FR_OK;
}

static fr_status check_intent(const fr_intent *intent, fr_error *error) {
    REFUSE_IF(!isfinite(intent->near_distance), "intent: the near distance is not finite");
    REFUSE_IF(intent->far_distance != 0 && !(intent->far_distance > intent->near_distance),
              "intent: the far distance must be beyond the near one, with reversed depth too");
    REFUSE_IF(!(intent->fov_y >= 0 && intent->fov_y < FR_PI), "intent.fov_y must be between 0 and pi");
    REFUSE_IF(intent->eye && !fr_dvec3_is_finite(fr_dvec3_from(*intent->eye)), "intent.eye is not finite");
    REFUSE_IF(intent->target && !fr_dvec3_is_finite(fr_dvec3_from(*intent->target)), "intent.target is not finite");
    return FR_OK;
}

static fr_status check_state(const fr_explain_desc *desc, fr_error *error) {
    REFUSE_IF((unsigned)desc->order > FR_ORDER_PVM, "order is not an fr_matrix_order");
    REFUSE_IF((unsigned)desc->cull > FR_CULL_FRONT, "cull is not an fr_cull_mode");
    REFUSE_IF((unsigned)desc->front_face > FR_CLOCKWISE, "front_face is not an fr_winding");
    REFUSE_IF((unsigned)desc->depth_compare > FR_COMPARE_ALWAYS, "depth_compare is not an fr_compare");
    REFUSE_IF(desc->has_clear_depth && isnan(desc->clear_depth), "clear_depth is NaN");
    REFUSE_IF(!desc->width != !desc->height, "width and height must be given together");
    REFUSE_IF(desc->width > FR_MAX_IMAGE_SIZE || desc->height > FR_MAX_IMAGE_SIZE,
              "width and height must be at most %d", FR_MAX_IMAGE_SIZE);
    return desc->intent ? check_intent(desc->intent, error) : FR_OK;
}

// A default width or height: enough to reach the viewport's far edge, and at least the viewport's own size.
static uint32_t side_holding(double start, double size) {
    const double side = ceil(fmax(fmax(start, start + size), fabs(size)));
    return size != 0 && isfinite(size) ? (uint32_t)fmin(side, FR_MAX_IMAGE_SIZE) : DEFAULT_SIZE;
}

// Metal has no matrices of its own, and Apple's samples are of either hand, so the projection decides.
static void take_hand_of_projection(fr_setup *setup) {
    const fr_projection_params params = fr_setup_projection(setup);
    if (params.perspective ? params.forward > 0 : params.slope * fr_setup_test_sense(setup) < 0) {
        setup->convention.world = FR_LEFT_HANDED;
        setup->convention.view_axes = FR_VIEW_AXES_PLUS_Z_Y_UP;
    }
}

fr_status fr_setup_from(const fr_explain_desc *desc, fr_setup *setup, fr_error *error) {
    FR_TRY(fr_convention_check(desc->convention, error));
    FR_TRY(check_geometry(desc, error));
    FR_TRY(check_state(desc, error));
    const bool reversed = desc->convention.reversed_depth;
    const fr_compare nearer = reversed ? FR_COMPARE_GREATER : FR_COMPARE_LESS;
    const fr_viewport given = desc->viewport ? *desc->viewport : (fr_viewport){0};
    *setup = (fr_setup){
        .convention = desc->convention,
        .order = desc->order,
        .width = desc->width ? desc->width : side_holding(given.x, given.width),
        .height = desc->height ? desc->height : side_holding(given.y, given.height),
        .sized = !desc->any_aspect && (desc->width || (isnormal(given.width) && isnormal(given.height))),
        .cull = desc->cull,
        .front_face = desc->front_face ? desc->front_face : (fr_winding)desc->convention.front_face,
        .depth_compare = desc->depth_compare ? desc->depth_compare : nearer,
        // The APIs clamp it.
        .clear_depth = desc->has_clear_depth ? fminf(fmaxf(desc->clear_depth, 0), 1) : (float)!reversed,
        .intent = desc->intent ? *desc->intent : (fr_intent){0},
    };
    const fr_mat4 *const matrices[ROLE_COUNT] = {desc->model, desc->view, desc->projection};
    for (int role = 0; role < ROLE_COUNT; role++) {
        setup->matrices[role] = matrices[role] ? fr_dmat4_from(*matrices[role]) : fr_dmat4_identity;
    }
    setup->rounding = fr_dmat4_rounding(&setup->matrices[PROJECTION]);
    setup->viewport = desc->viewport ? given : fr_viewport_full(desc->convention, setup->width, setup->height);
    setup->scissor = desc->scissor ? *desc->scissor : (fr_rect){0, 0, setup->width, setup->height};
    if (desc->convention.dialect == FR_DIALECT_METAL) {
        take_hand_of_projection(setup);
    }
    return FR_OK;
}

void fr_setup_describe(const fr_setup *setup, const fr_explain_desc *given, fr_described_setup *made) {
    for (int role = 0; role < ROLE_COUNT; role++) {
        made->matrices[role] = fr_mat4_from(setup->matrices[role]);
    }
    made->viewport = setup->viewport;
    made->scissor = setup->scissor;
    fr_explain_desc *desc = &made->desc;
    *desc = *given;
    desc->model = &made->matrices[MODEL];
    desc->view = &made->matrices[VIEW];
    desc->projection = &made->matrices[PROJECTION];
    desc->order = setup->order;
    desc->width = setup->width;
    desc->height = setup->height;
    desc->viewport = &made->viewport;
    desc->scissor = &made->scissor;
    desc->any_aspect = !setup->sized;
    desc->front_face = setup->front_face;
    desc->depth_compare = setup->depth_compare;
    desc->has_clear_depth = true;
    desc->clear_depth = setup->clear_depth;
    desc->traces = NULL;
    desc->picture = NULL;
}

// ---- What follows from it -------------------------------------------------------------------------------------------

fr_dmat4 fr_setup_to_clip(const fr_setup *setup) {
    const fr_role *roles = fr_order_roles[setup->order];
    const fr_dmat4 *matrices = setup->matrices;
    return fr_dmat4_then(fr_dmat4_then(matrices[roles[0]], matrices[roles[1]]), matrices[roles[2]]);
}

fr_projection_params fr_setup_projection(const fr_setup *setup) {
    const fr_dmat4 *projection = &setup->matrices[PROJECTION];
    const fr_projection_params params = fr_decompose_projection(projection, fr_forward_sign(setup->convention));
    const bool holds_a_turned_view = !params.perspective && params.scale[X] < 0 && !fr_setup_has_view(setup);
    return holds_a_turned_view || fr_dmat4_is_near(projection, &fr_dmat4_identity) ? (fr_projection_params){0} : params;
}

fr_depth_planes fr_setup_planes(const fr_setup *setup) {
    const fr_projection_params params = fr_setup_projection(setup);
    return fr_projection_planes(&params, fr_ndc_least_z(setup->convention));
}

double fr_setup_ndc_up(const fr_setup *setup) {
    // A height of zero has no sign, so the convention's usual one is taken.
    const float height = setup->viewport.height;
    const bool negative = isnormal(height) ? height < 0 : setup->convention.ndc_y != setup->convention.viewport_y;
    return (setup->convention.viewport_y == FR_Y_UP) != negative ? 1 : -1;
}

static double sign_of(double value) {
    return (value > 0) - (value < 0);
}

double fr_setup_depth_sense(const fr_setup *setup) {
    const fr_projection_params params = fr_setup_projection(setup);
    const fr_dmat4 *p = &setup->matrices[PROJECTION];
    double sense = sign_of(params.perspective ? -params.slope : params.slope);
    if (!params.known && fr_dmat4_is_camera(p)) {
        // A view is multiplied in, but clip z is still base * w + slope. The base is NDC z at infinity: about 1, or
        // at most 0 if depth is reversed.
        const fr_dvec3 w = fr_dmat4_row(p, W);
        const double base = fr_dvec3_dot(fr_dmat4_row(p, Z), w) / fr_dvec3_dot(w, w);
        sense = sign_of(base - 0.25);
    }
    return sense * sign_of((double)setup->viewport.max_depth - setup->viewport.min_depth);
}

double fr_setup_test_sense(const fr_setup *setup) {
    const fr_compare compare = setup->depth_compare;
    return (compare == FR_COMPARE_LESS || compare == FR_COMPARE_LESS_EQUAL) -
           (compare == FR_COMPARE_GREATER || compare == FR_COMPARE_GREATER_EQUAL);
}

bool fr_setup_is_reversed(const fr_setup *setup) {
    const double known = fr_setup_depth_sense(setup);
    const double sense = known != 0 ? known : fr_setup_test_sense(setup);
    return (sense < 0) != (setup->viewport.max_depth < setup->viewport.min_depth);
}

uint32_t fr_clip_outside(const double clip[4], double lowest_z) {
    const double w = clip[W];
    if (!isfinite(clip[X] + clip[Y] + clip[Z] + w)) {
        return FR_OUTSIDE_NON_FINITE;
    }
    if (w <= 0) {
        return FR_OUTSIDE_BEHIND;
    }
    return (clip[X] < -w ? FR_OUTSIDE_LEFT : 0) | (clip[X] > w ? FR_OUTSIDE_RIGHT : 0) |
           (clip[Y] < -w ? FR_OUTSIDE_BOTTOM : 0) | (clip[Y] > w ? FR_OUTSIDE_TOP : 0) |
           (clip[Z] < lowest_z * w ? FR_OUTSIDE_NEAR : 0) | (clip[Z] > w ? FR_OUTSIDE_FAR : 0);
}

static uint32_t with_pair_exchanged(uint32_t bits, uint32_t pair) {
    return bits & pair ? bits ^ pair : bits;
}

fr_vertex_trace fr_setup_trace(const fr_setup *setup, fr_vec3 vertex) {
    const fr_role *roles = fr_order_roles[setup->order];
    fr_vertex_trace trace = {0};
    fr_dmat4_apply(&setup->matrices[roles[0]], (double[]){vertex.x, vertex.y, vertex.z, 1}, trace.world);
    fr_dmat4_apply(&setup->matrices[roles[1]], trace.world, trace.view);
    fr_dmat4_apply(&setup->matrices[roles[2]], trace.view, trace.clip);
    const fr_window_map map = fr_window_map_of(setup->convention, setup->viewport);
    for (int axis = 0; axis < 3; axis++) {
        trace.ndc[axis] = trace.clip[W] != 0 ? trace.clip[axis] / trace.clip[W] : NAN;
        trace.window[axis] = (trace.ndc[axis] * map.scale[axis]) + map.offset[axis];
    }
    trace.outside = fr_clip_outside(trace.clip, fr_ndc_least_z(setup->convention));
    if (fr_setup_ndc_up(setup) < 0) {
        trace.outside = with_pair_exchanged(trace.outside, FR_OUTSIDE_BOTTOM | FR_OUTSIDE_TOP);
    }
    if (trace.outside & (FR_OUTSIDE_NEAR | FR_OUTSIDE_FAR) && fr_setup_is_reversed(setup)) {
        trace.outside = with_pair_exchanged(trace.outside, FR_OUTSIDE_NEAR | FR_OUTSIDE_FAR);
    }
    return trace;
}

// ---- Areas ----------------------------------------------------------------------------------------------------------

fr_area fr_setup_target_area(const fr_setup *setup) {
    return (fr_area){{0, 0}, {setup->width, setup->height}};
}

fr_area fr_setup_viewport_area(const fr_setup *setup) {
    const fr_viewport v = setup->viewport;
    const double right = (double)v.x + v.width;
    const double end = (double)v.y + v.height;
    return isfinite(right + end) ? (fr_area){{v.x, fmin(v.y, end)}, {right, fmax(v.y, end)}} : (fr_area){0};
}

fr_area fr_setup_scissor_area(const fr_setup *setup) {
    const fr_rect r = setup->scissor;
    return (fr_area){{r.x, r.y}, {(double)r.x + r.width, (double)r.y + r.height}};
}

fr_area fr_area_overlap(fr_area a, fr_area b) {
    return (fr_area){{fmax(a.min[X], b.min[X]), fmax(a.min[Y], b.min[Y])},
                     {fmin(a.max[X], b.max[X]), fmin(a.max[Y], b.max[Y])}};
}

bool fr_area_is_empty(fr_area area) {
    return !(area.max[X] > area.min[X] && area.max[Y] > area.min[Y]);
}

#include "explain/symptoms.h"

#include "math/scalar.h"

// Relative tolerances, on top of the numbers' rounding. Each is well under the error of the smallest known mistake.
#define PLANE_ALLOWANCE 0.01
#define FOV_ALLOWANCE 0.015
#define OFF_CENTER_FOV_ALLOWANCE 0.4
#define CAMERA_ALLOWANCE 0.03 // of the distance to the target, and in radians
#define STRETCH_ALLOWANCE 0.025
#define CALIBRATED_STRETCH_ALLOWANCE 0.06 // off centre, it may be a real camera, whose pixels are not square

#define PRECISE 2e-5         // below this relative rounding, a near plane is hardly ever a round number by chance
#define INSIDE_OUT_SHARE 0.9 // an open surface may rightly turn much of its back to the camera
#define HIDDEN_SHARE 0.05
#define LEAST_NEAR_SHARE 1e-6 // of the distance to the geometry, where a step of 24-bit depth is 6% of that distance
#define PINHOLE_DEGREES 2.2   // what 120 degrees comes to if it is converted to radians twice

// ---- The matrices' forms --------------------------------------------------------------------------------------------

bool fr_matrix_is_broken(const fr_setup *setup, fr_role role) {
    const fr_dmat4 *matrix = &setup->matrices[role];
    if (!fr_dmat4_fits_float(matrix)) {
        return true;
    }
    const fr_dvec3 x = fr_dmat4_row(matrix, X);
    const fr_dvec3 y = fr_dmat4_row(matrix, Y);
    const fr_dvec3 z = fr_dmat4_row(matrix, Z);
    const bool flat_across = fr_dvec3_is_zero(fr_dvec3_cross(x, y));
    // A model may be flattened onto a plane, as a shadow is.
    return role == MODEL
               ? flat_across && fr_dvec3_is_zero(fr_dvec3_cross(y, z)) && fr_dvec3_is_zero(fr_dvec3_cross(z, x))
               : flat_across;
}

// How much a matrix looks like a projection: 2 for the very form of one.
static int likeness_to_projection(const fr_dmat4 *matrix) {
    const fr_projection_params params = fr_decompose_projection(matrix, 1);
    if (params.known ? fabs(params.w_scale - 1) < 1e-6 : fr_dmat4_is_affine(matrix)) {
        return 2;
    }
    return fr_dmat4_is_camera(matrix);
}

bool fr_matrix_looks_transposed(const fr_setup *setup, fr_role role) {
    const fr_dmat4 *matrix = &setup->matrices[role];
    const fr_dmat4 transposed = fr_dmat4_transposed(*matrix);
    return role == PROJECTION ? likeness_to_projection(&transposed) > likeness_to_projection(matrix)
                              : fr_dmat4_is_affine(&transposed) && !fr_dmat4_is_affine(matrix);
}

static bool is_out_of_order(const fr_setup *setup) {
    fr_setup in_order = *setup;
    in_order.order = FR_ORDER_MVP;
    const fr_dmat4 given = fr_setup_to_clip(setup);
    const fr_dmat4 usual = fr_setup_to_clip(&in_order);
    return setup->order != FR_ORDER_MVP && !fr_dmat4_is_near(&given, &usual);
}

static uint32_t form_symptoms(const fr_subject *subject, const fr_setup *setup) {
    uint32_t symptoms = is_out_of_order(setup) ? FR_OUT_OF_ORDER : 0;
    if (fr_subject_is_broken(subject, setup)) {
        symptoms |= FR_BROKEN_NUMBERS;
    }
    for (fr_role role = MODEL; role < ROLE_COUNT; role++) {
        if (fr_matrix_is_broken(setup, role)) {
            symptoms |= FR_BROKEN_NUMBERS;
        } else if (fr_matrix_looks_transposed(setup, role)) {
            symptoms |= (uint32_t)FR_MODEL_TRANSPOSED << role;
        }
    }
    return symptoms;
}

// ---- Which way things point -----------------------------------------------------------------------------------------

bool fr_view_mirrors(const fr_setup *setup) {
    const fr_dmat4 *view = &setup->matrices[VIEW];
    const bool left_handed_view = setup->convention.view_axes == FR_VIEW_AXES_PLUS_Z_Y_UP;
    const bool should_mirror = left_handed_view != (setup->convention.world == FR_LEFT_HANDED);
    // With a pure translation the world's axes are the camera's, as they may be anywhere but in an engine.
    const bool only_moves = ENTRY(*view, X, X) == 1 && ENTRY(*view, Y, Y) == 1 && ENTRY(*view, Z, Z) == 1 &&
                            !(setup->convention.dialect == FR_DIALECT_UNITY && fr_setup_has_view(setup));
    return fr_dmat4_is_affine(view) && !only_moves && (fr_dmat4_determinant3(view) < 0) != should_mirror;
}

double fr_stretch_of(const fr_setup *setup, const fr_projection_params *params) {
    return fabs(params->scale[Y] / params->scale[X] * setup->viewport.height / setup->viewport.width);
}

static double relative_rounding(const fr_setup *setup, int axis) {
    return ENTRY(setup->rounding, axis, axis) / fabs(ENTRY(setup->matrices[PROJECTION], axis, axis));
}

static bool is_stretched(const fr_setup *setup, const fr_projection_params *params) {
    if (!setup->sized || fr_area_is_empty(fr_setup_viewport_area(setup))) {
        return false;
    }
    const bool calibrated = params->perspective && fr_projection_is_off_center(params);
    const double stretch = fr_stretch_of(setup, params);
    return fmax(stretch, 1 / stretch) - 1 > (calibrated ? CALIBRATED_STRETCH_ALLOWANCE : STRETCH_ALLOWANCE) +
                                                relative_rounding(setup, X) + relative_rounding(setup, Y);
}

// An orthographic projection that counts from the picture's top left corner is a 2D one, whose Y is meant to be down.
static bool counts_from_top_left(const fr_setup *setup, const fr_projection_params *params) {
    return !params->perspective && params->center[X] == -1 && params->center[Y] == fr_setup_ndc_up(setup);
}

static uint32_t direction_symptoms(const fr_setup *setup, const fr_projection_params *params) {
    if (!params->known) {
        return 0;
    }
    const bool mirrors = fr_view_mirrors(setup);
    const bool upside_down = params->scale[Y] * fr_upward_sign(setup->convention) * fr_setup_ndc_up(setup) < 0 &&
                             !counts_from_top_left(setup, params);
    // The flip that the projection lacks may have been put in the view.
    const bool flipped_by_view =
        mirrors && upside_down && ENTRY(setup->matrices[VIEW], Y, Y) * fr_upward_sign(setup->convention) < 0;
    return (params->forward != fr_forward_sign(setup->convention) ? FR_LOOKS_BACKWARDS : 0) |
           (mirrors && !flipped_by_view ? FR_VIEW_MIRRORS : 0) | (params->scale[X] < 0 ? FR_X_NEGATED : 0) |
           (upside_down && !flipped_by_view ? FR_UPSIDE_DOWN : 0) | (is_stretched(setup, params) ? FR_STRETCHED : 0);
}

// ---- State ----------------------------------------------------------------------------------------------------------

// 2D geometry in an orthographic volume around the eye: all has one depth, so the order of depth does not matter.
static bool is_flat_drawing(const fr_subject *subject, const fr_setup *setup, const fr_projection_params *params) {
    const fr_depth_planes planes = fr_setup_planes(setup);
    return params->known && !params->perspective && planes.near < 0 && planes.far > 0 &&
           subject->bounds.min.z == subject->bounds.max.z;
}

static uint32_t depth_symptoms(const fr_subject *subject, const fr_setup *setup, const fr_projection_params *params) {
    const float low = fminf(setup->viewport.min_depth, setup->viewport.max_depth);
    const float high = fmaxf(setup->viewport.min_depth, setup->viewport.max_depth);
    const double test = fr_setup_test_sense(setup);
    const double near = fr_setup_planes(setup).near;
    const bool bad_range = !(low >= 0 && high <= 1 && low < high);
    const bool blocked = setup->depth_compare == FR_COMPARE_NEVER ||
                         (test > 0 && setup->clear_depth <= (bad_range ? 0 : low)) ||
                         (test < 0 && setup->clear_depth >= (bad_range ? 1 : high));
    const bool backwards = test * fr_setup_depth_sense(setup) < 0 && !is_flat_drawing(subject, setup, params);
    return (bad_range ? FR_BAD_DEPTH_RANGE : 0) | (blocked ? FR_CLEAR_BLOCKS : 0) |
           (backwards ? FR_DEPTH_BACKWARDS : 0) |
           (params->perspective && !(near > 0 && isfinite(near)) ? FR_NO_NEAR_PLANE : 0);
}

static uint32_t window_symptoms(const fr_setup *setup) {
    const fr_area target = fr_setup_target_area(setup);
    const fr_area viewport = fr_setup_viewport_area(setup);
    // A viewport may be moved by a part of a pixel, to jitter it or to mend a pixel centre.
    const bool overhangs = fmin(viewport.min[X], viewport.min[Y]) < -1 || viewport.max[X] > target.max[X] + 1 ||
                           viewport.max[Y] > target.max[Y] + 1;
    return (overhangs || fr_area_is_empty(viewport) ? FR_BAD_VIEWPORT : 0) |
           (fr_area_is_empty(fr_area_overlap(fr_setup_scissor_area(setup), target)) ? FR_BAD_SCISSOR : 0);
}

// ---- Intent ---------------------------------------------------------------------------------------------------------

// Compares depths and not distances, since rounding a matrix can move its far plane by any distance.
static bool misses_plane(const fr_setup *setup, const fr_projection_params *params, double distance, double ndc_z) {
    const double reach = params->perspective ? 1 / distance : distance;
    const double base_rounding = ENTRY(setup->rounding, Z, params->perspective ? Z : W) / params->w_scale;
    const double slope_rounding = ENTRY(setup->rounding, Z, params->perspective ? W : Z) / params->w_scale;
    const double allowed = base_rounding + (fabs(reach) * (slope_rounding + (PLANE_ALLOWANCE * fabs(params->slope))));
    return !isfinite(reach) || fabs(fr_projection_ndc_z(params, distance) - ndc_z) > allowed + 1e-6;
}

bool fr_has_few_digits(double value, double steps_a_decade, double tolerance) {
    const double step = fr_leading_place(value) / steps_a_decade;
    return fabs((round(value / step) * step) - value) <= tolerance * value;
}

// People choose round numbers for near and far. If a precise matrix gives round ones when its depth is read as -1..1,
// but not when it is read as this API's 0..1, it was built for -1..1.
static bool is_round_for_minus_one(const fr_setup *setup, const fr_projection_params *params) {
    const fr_depth_planes here = fr_projection_planes(params, 0);
    const fr_depth_planes there = fr_projection_planes(params, -1);
    if (!params->perspective || fr_ndc_least_z(setup->convention) != 0 || here.reversed ||
        !(here.near > 0 && there.near > 0) || !isfinite(here.near + there.near + there.far)) {
        return false;
    }
    const double base_rounding = ENTRY(setup->rounding, Z, Z);
    const double tolerance = base_rounding + (ENTRY(setup->rounding, Z, W) / fabs(params->slope));
    return tolerance < PRECISE && fr_has_few_digits(there.near, 1, tolerance) &&
           fr_has_few_digits(there.far, 10, tolerance + (base_rounding * there.far / there.near)) &&
           !fr_has_few_digits(here.near, 100, 2 * tolerance);
}

static bool misses_planes(const fr_setup *setup, const fr_projection_params *params) {
    const fr_intent *intent = &setup->intent;
    const fr_depth_planes ndc = fr_ndc_planes(fr_ndc_least_z(setup->convention), fr_projection_is_reversed(params));
    // A far plane that is left at infinity loses nothing.
    const bool infinite = params->perspective && fabs(params->base - ndc.far) < 1e-6;
    const bool misses_near = fr_intent_has_near(intent) ? misses_plane(setup, params, intent->near_distance, ndc.near)
                                                        : is_round_for_minus_one(setup, params);
    return misses_near ||
           (intent->far_distance != 0 && !infinite && misses_plane(setup, params, intent->far_distance, ndc.far));
}

static bool misses_fov(const fr_setup *setup, const fr_projection_params *params) {
    if (!params->perspective || setup->intent.fov_y == 0) {
        return false;
    }
    // An off-centre frustum has no one field of view, so only a gross miss counts, or degrees taken as radians.
    const double scale = fabs(params->scale[Y]);
    const double rounding = relative_rounding(setup, Y);
    const bool as_radians = fabs((scale * fabs(fr_tan(setup->intent.fov_y * 90 / FR_PI))) - 1) < rounding + 1e-3;
    const bool loose = fr_projection_is_off_center(params) && !as_radians;
    return fabs((scale * fr_tan(setup->intent.fov_y / 2)) - 1) >
           rounding + (loose ? OFF_CENTER_FOV_ALLOWANCE : FOV_ALLOWANCE);
}

// Measured in view space, where the rounding of the matrix is not magnified by an inverse.
static bool misses_camera(const fr_setup *setup) {
    const fr_dmat4 *view = &setup->matrices[VIEW];
    const fr_vec3 *eye = setup->intent.eye;
    const fr_vec3 *target = setup->intent.target;
    if ((!eye && !target) || !fr_dmat4_is_affine(view) || !fr_setup_has_view(setup)) {
        return false;
    }
    const fr_dvec3 meant_eye = fr_dvec3_from(eye ? *eye : *target);
    const fr_dvec3 meant_target = fr_dvec3_from(target ? *target : *eye);
    const fr_dvec3 from = eye ? fr_dmat4_transform_point(*view, meant_eye) : (fr_dvec3){0};
    const fr_dvec3 to = fr_dmat4_transform_point(*view, meant_target);
    const fr_dmat4 rounding = fr_dmat4_rounding(view);
    const double blur = 2 * ((rounding.m[0] * (fr_dvec3_length(meant_eye) + fr_dvec3_length(meant_target))) +
                             fmax(rounding.m[12], fmax(rounding.m[13], rounding.m[14])));
    const double allowed = blur + (CAMERA_ALLOWANCE * fr_dvec3_length(target ? to : meant_eye));
    return fr_dvec3_length(from) > allowed ||
           (target && (hypot(to.x, to.y) > allowed || to.z * fr_forward_sign(setup->convention) < 0));
}

uint32_t fr_symptoms_in_numbers(const fr_subject *subject, const fr_setup *setup) {
    const fr_projection_params params = fr_setup_projection(setup);
    return form_symptoms(subject, setup) | direction_symptoms(setup, &params) |
           depth_symptoms(subject, setup, &params) | window_symptoms(setup) |
           (params.known && misses_planes(setup, &params) ? FR_WRONG_PLANES : 0) |
           (misses_fov(setup, &params) ? FR_WRONG_FOV : 0) | (misses_camera(setup) ? FR_WRONG_CAMERA : 0);
}

// ---- With the geometry ----------------------------------------------------------------------------------------------

static bool clear_cuts(const fr_setup *setup, const fr_survey *survey) {
    const double lowest = fr_ndc_least_z(setup->convention);
    const double low = setup->viewport.min_depth;
    const double span = (setup->viewport.max_depth - low) / (1 - lowest);
    const double ends[2] = {low + (span * (survey->min_inside_z - lowest)),
                            low + (span * (survey->max_inside_z - lowest))};
    const double test = fr_setup_test_sense(setup);
    return survey->inside && fmax(test * (ends[0] - setup->clear_depth), test * (ends[1] - setup->clear_depth)) > 0;
}

uint32_t fr_symptoms_drawn(fr_trial *trial, const fr_setup *setup, const fr_survey *survey) {
    const fr_probe probe = fr_trial_probe(trial, setup, survey);
    const fr_projection_params params = fr_setup_projection(setup);
    const fr_depth_planes planes = fr_setup_planes(setup);
    const bool imprecise = params.perspective && !planes.reversed && !fr_intent_has_near(&setup->intent) &&
                           planes.near > 0 && planes.near < LEAST_NEAR_SHARE * survey->min_w;
    const bool pinhole = params.perspective && setup->intent.fov_y == 0 &&
                         fr_projection_fov_degrees(&params) < PINHOLE_DEGREES &&
                         survey->inside < trial->subject.point_count / 10.0;
    return (probe.visible ? 0 : FR_INVISIBLE) | (probe.culled_share >= INSIDE_OUT_SHARE ? FR_INSIDE_OUT : 0) |
           (probe.hidden_share >= HIDDEN_SHARE ? FR_HIDDEN_SHOWS : 0) |
           (clear_cuts(setup, survey) ? FR_CLEAR_CUTS : 0) | (imprecise ? FR_NO_PRECISION : 0) |
           (pinhole ? FR_PINHOLE : 0);
}

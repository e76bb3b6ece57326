// A number that is not finite has lost its value, so a likely one stands in for it, to show that the rest would draw.
#include "explain/repairs/repair.h"

#include "math/scalar.h"

#include <inttypes.h>

static double usable_or(double value, double other) {
    return isnormal(value) && isnormal((float)value) ? value : other;
}

static double reach_from_axis(const fr_subject *subject, const fr_setup *setup) {
    const fr_bounds bounds = fr_subject_view_bounds(subject, setup);
    return 2 * fmax(fmax(-bounds.min.x, bounds.max.x), fmax(-bounds.min.y, bounds.max.y));
}

static void stand_in_for_projection(const fr_subject *subject, fr_setup *setup) {
    const fr_dmat4 given = setup->matrices[PROJECTION];
    const bool perspective = ENTRY(given, W, W) != 1;
    const double aspect = usable_or(fabs((double)setup->viewport.width / setup->viewport.height), 1);
    const double field = setup->intent.fov_y != 0 ? setup->intent.fov_y : FR_PI / 3;
    const double y_size =
        usable_or(fabs(ENTRY(given, X, X)) * aspect,
                  1 / (perspective ? fr_tan(field / 2) : usable_or(reach_from_axis(subject, setup), 1)));

    fr_dmat4 *p = &setup->matrices[PROJECTION];
    *p = (fr_dmat4){0};
    ENTRY(*p, Y, Y) =
        usable_or(ENTRY(given, Y, Y), y_size * fr_upward_sign(setup->convention) * fr_setup_ndc_up(setup));
    ENTRY(*p, X, X) = usable_or(ENTRY(given, X, X), fabs(ENTRY(*p, Y, Y)) / aspect);
    const int last = perspective ? Z : W;
    ENTRY(*p, W, last) = perspective ? fr_forward_sign(setup->convention) : 1;
    ENTRY(*p, X, last) = usable_or(ENTRY(given, X, last), 0);
    ENTRY(*p, Y, last) = usable_or(ENTRY(given, Y, last), 0);
    ENTRY(*p, Z, Z) = ENTRY(given, Z, Z);
    ENTRY(*p, Z, W) = ENTRY(given, Z, W);
    if (!fr_dmat4_fits_float(p) || (ENTRY(*p, Z, Z) == 0 && ENTRY(*p, Z, W) == 0)) {
        const fr_projection_params params = {
            .known = true, .perspective = perspective, .w_scale = 1, .forward = fr_forward_sign(setup->convention)};
        const fr_depth_planes none = {INFINITY, -INFINITY, fr_setup_test_sense(setup) < 0};
        fr_projection_set_planes(&params, fr_ndc_least_z(setup->convention),
                                 fr_planes_around(subject, setup, &params, none), p);
    }
}

// Takes the geometry, after `placed`, to the middle of the view.
static fr_dmat4 placement_in_view(const fr_subject *subject, const fr_setup *setup, const fr_dmat4 *placed,
                                  bool from_behind) {
    const fr_dvec3 min = fr_dmat4_transform_point(*placed, subject->bounds.min);
    const fr_dvec3 max = fr_dmat4_transform_point(*placed, subject->bounds.max);
    fr_projection_params params = fr_setup_projection(setup);
    fr_depth_planes planes = fr_setup_planes(setup);
    if (!params.known) {
        params = (fr_projection_params){.forward = 1, .scale = {1, 1}};
        planes = (fr_depth_planes){0, 1, false};
    }
    const double distance =
        params.perspective ? fmin(20 * planes.near, (planes.near + planes.far) / 2) : (planes.near + planes.far) / 2;
    const double w = params.perspective ? distance : 1;
    const double room = fmin(w / fabs(params.scale[Y]), distance - planes.near);
    const double scale = room / usable_or(fr_dvec3_distance(max, min), 1);

    // Off the axes, so that no face along the axes is seen edge on.
    const fr_dvec3 back = fr_dvec3_normalize(fr_dvec3_scale((fr_dvec3){0.3, 0.4, 1}, from_behind ? -1 : 1));
    const fr_dvec3 middle = fr_dvec3_midpoint(min, max);
    fr_dmat4 stage = fr_basis_world_to_local(fr_basis_from_back_and_right(back, (fr_dvec3){1, 0, 0}), middle);
    const double sides[3] = {1, fr_upward_sign(setup->convention), -fr_forward_sign(setup->convention)};
    const double place[3] = {-params.center[X] * w / params.scale[X], -params.center[Y] * w / params.scale[Y],
                             params.forward * distance};
    for (int axis = 0; axis < 3; axis++) {
        const bool left_handed_x = axis == X && setup->convention.world == FR_LEFT_HANDED;
        fr_dmat4_scale_row(&stage, axis, scale * (left_handed_x ? -1 : sides[axis]));
        ENTRY(stage, axis, W) += place[axis];
    }
    return stage;
}

static fr_dmat4 patched(fr_dmat4 matrix) {
    for (int i = 0; i < 16; i++) {
        matrix.m[i] = isfinite(matrix.m[i]) ? matrix.m[i] : fr_dmat4_identity.m[i];
    }
    return fr_dmat4_determinant3(&matrix) != 0 ? matrix : fr_dmat4_identity;
}

static void stand_in_for_placement(const fr_attempt *attempt, const bool broken[ROLE_COUNT]) {
    fr_setup *setup = attempt->setup;
    const fr_subject *subject = attempt->subject;
    fr_dmat4 *model = &setup->matrices[MODEL];
    fr_dmat4 *view = &setup->matrices[VIEW];
    const bool staged = attempt->variant != FR_STAND_IN_NEAREST;
    const bool from_behind = attempt->variant == FR_STAND_IN_BACK;
    const fr_intent *intent = &setup->intent;
    *model = broken[MODEL] ? patched(*model) : *model;
    if (broken[VIEW] && intent->eye && intent->target && !staged) {
        *view = fr_dmat4_from(fr_look_at(setup->convention, *intent->eye, *intent->target, (fr_vec3){0, 1, 0}, NULL));
    } else if (broken[VIEW]) {
        *view = staged ? placement_in_view(subject, setup, model, from_behind) : patched(*view);
    }
    fr_dmat4 pose;
    if (broken[MODEL] && !broken[VIEW] && staged && fr_dmat4_invert(*view, &pose)) {
        *model = fr_dmat4_then(placement_in_view(subject, setup, &fr_dmat4_identity, from_behind), pose);
    }
}

static void advise_matrix(fr_advice *advice, const fr_setup *setup, fr_role role) {
    static const char *const causes[ROLE_COUNT] = {
        "Look for a zero axis or quaternion that is normalized, a zero scale, or a matrix that is never set.",
        "Look for a look-at whose eye is at its target or whose up is along the view, or a matrix that is never set.",
        "Look for a zero aspect or field of view, a near equal to the far, or a matrix that is never set.",
    };
    int count = 0;
    for (int i = 0; i < 16; i++) {
        count += !isfinite(setup->matrices[role].m[i]);
    }
    if (count) {
        fr_say(&advice->message, "The %s matrix has %s NaN or infinite, which spreads to every vertex. ",
               fr_role_names[role], fr_phrase_of_count(count, "entry that is", "entries that are").chars);
    } else {
        fr_say(&advice->message, "The %s matrix has no inverse: it flattens every triangle to a line or a point. ",
               fr_role_names[role]);
    }
    fr_say(&advice->fix, "%s ", causes[role]);
}

bool fr_repair_non_finite(const fr_attempt *attempt) {
    fr_setup *setup = attempt->setup;
    const fr_subject *subject = attempt->subject;
    fr_advice *advice = attempt->advice;
    const bool broken_vertices = fr_subject_is_broken(subject, setup);
    bool broken[ROLE_COUNT];
    for (fr_role role = MODEL; role < ROLE_COUNT; role++) {
        broken[role] = fr_matrix_is_broken(setup, role);
        if (broken[role] && advice) {
            advise_matrix(advice, setup, role);
        }
    }
    if (broken_vertices && advice) {
        fr_say(&advice->message,
               "%s NaN or infinite, starting with vertex %" PRIu32 ", and no triangle is drawn with one. ",
               fr_phrase_of_count(subject->broken_count, "vertex is", "vertices are").chars, subject->first_broken);
        fr_say(&advice->fix, "Look for a division by zero where the vertices are made, or a wrong stride. ");
    }
    if (advice) {
        fr_say(&advice->fix, "The pixels were counted with likely numbers in their place.");
        advice->message.chars[advice->message.length ? --advice->message.length : 0] = '\0';
    }
    if (broken_vertices) {
        setup->vertices = attempt->variant == FR_STAND_IN_BACK ? FR_VERTICES_GUESSED_AGAIN : FR_VERTICES_GUESSED;
    }
    // The placement comes first, since a stand-in projection is fitted around the placed geometry.
    stand_in_for_placement(attempt, broken);
    if (broken[PROJECTION]) {
        stand_in_for_projection(subject, setup);
    }
    return broken_vertices || broken[MODEL] || broken[VIEW] || broken[PROJECTION];
}

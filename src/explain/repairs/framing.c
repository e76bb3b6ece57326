// The plainest causes: the matrices are sound, and the geometry is just not where the camera can see it.
#include "explain/frustum.h"
#include "explain/repairs/repair.h"
#include "math/scalar.h"

#define FAR_TOO_LARGE 4 // times the depth of the frustum, or the width of an orthographic one

static bool find_sight(const fr_attempt *attempt, fr_sight *sight) {
    const uint32_t unsound = FR_SEVERE_SYMPTOMS | FR_LOOKS_BACKWARDS | FR_NO_NEAR_PLANE;
    return !(fr_symptoms_in_numbers(attempt->subject, attempt->setup) & unsound) &&
           fr_sight_of(attempt->subject, attempt->setup, sight);
}

static double rounded_up(double value) {
    const double place = fr_leading_place(value);
    return ceil(value / place) * place;
}

// The distance from which the geometry fits the view, or halfway between the planes if that is nearer.
static double distance_to_see(const fr_sight *sight) {
    const double halfway = (sight->near + sight->far) / 2;
    const double fitting = fmax(sight->radius * (1 + (1 / sight->half_width)), 2 * sight->near + sight->radius);
    return sight->perspective ? fmin(rounded_up(fitting), halfway) : halfway;
}

// Brings the geometry before the camera, by moving the camera if there is a view matrix.
static void bring_into_view(const fr_attempt *attempt, const fr_sight *sight, bool centered) {
    fr_setup *setup = attempt->setup;
    const fr_dvec3 wanted = fr_dvec3_add_scaled(sight->origin, sight->axis, distance_to_see(sight));
    fr_dvec3 step = fr_dvec3_sub(wanted, sight->center);
    const fr_dvec3 along = fr_dvec3_scale(sight->axis, fr_dvec3_dot(step, sight->axis));
    const bool is_in_depth = !sight->perspective && sight->nearest >= sight->near && sight->farthest <= sight->far;
    step = !centered ? along : is_in_depth ? fr_dvec3_sub(step, along) : step;
    const fr_dmat4 shift = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, step.x, step.y, step.z, 1}};
    const bool has_view = fr_setup_has_view(setup);
    if (has_view) {
        setup->matrices[VIEW] = fr_dmat4_then(shift, setup->matrices[VIEW]);
    } else {
        setup->matrices[MODEL] = fr_dmat4_then(setup->matrices[MODEL], shift);
    }
    if (attempt->advice) {
        fr_say(&attempt->advice->fix, "Move the geometry by %s, with %s, or the camera by %s.",
               fr_phrase_of_point(step).chars, fr_name_of_translation(setup),
               fr_phrase_of_point(fr_dvec3_scale(step, -1)).chars);
    }
}

static bool turn_to_geometry(const fr_attempt *attempt, const fr_sight *sight) {
    fr_setup *setup = attempt->setup;
    fr_dmat4 pose;
    if (!sight->perspective || !fr_setup_projection(setup).known || !fr_setup_has_view(setup) ||
        !fr_dmat4_invert(setup->matrices[VIEW], &pose)) {
        return false;
    }
    const fr_dvec3 up = fr_dmat4_transform_direction(pose, (fr_dvec3){0, fr_upward_sign(setup->convention), 0});
    fr_error error = {0};
    setup->matrices[VIEW] = fr_dmat4_from(fr_look_at(setup->convention, fr_vec3_from(sight->origin),
                                                     fr_vec3_from(sight->center), fr_vec3_from(up), &error));
    if (attempt->advice) {
        fr_say(&attempt->advice->fix, "Aim the camera at %s, with %s, or move the geometry in front of it.",
               fr_phrase_of_point(sight->center).chars, fr_name_of_aiming(setup));
    }
    return error.status == FR_OK;
}

static void say_places(const fr_attempt *attempt, const fr_sight *sight) {
    fr_say(&attempt->advice->message, " %s %s, looking along %s, and the geometry is about %s.",
           sight->perspective ? "The camera is at" : "The view starts at", fr_phrase_of_point(sight->origin).chars,
           fr_phrase_of_point(sight->axis).chars, fr_phrase_of_point(sight->center).chars);
    if (!attempt->setup->intent.eye && !attempt->setup->intent.target) {
        fr_say(&attempt->advice->message,
               " The numbers cannot tell which of the two is misplaced; the intent's eye and "
               "target would.");
    }
}

static bool come_into_view(const fr_attempt *attempt, const fr_sight *sight, const char *where) {
    if (attempt->advice) {
        fr_say(&attempt->advice->message, "%s", where);
        say_places(attempt, sight);
    }
    if (attempt->variant == FR_BY_TURNING) {
        return turn_to_geometry(attempt, sight);
    }
    bring_into_view(attempt, sight, true);
    return true;
}

// Geometry in the plane of the eye is before the near plane, whichever way the camera looks.
static bool is_behind(const fr_setup *setup, const fr_sight *sight) {
    const double eye = sight->perspective ? 0 : -fr_setup_planes(setup).near;
    const bool is_turned = ENTRY(setup->matrices[VIEW], Z, Z) != 1;
    return (sight->perspective || is_turned) && sight->farthest < eye - (1e-4 * sight->radius);
}

bool fr_repair_behind(const fr_attempt *attempt) {
    fr_sight sight;
    return find_sight(attempt, &sight) && is_behind(attempt->setup, &sight) &&
           come_into_view(attempt, &sight, "All of the geometry is behind the camera.");
}

bool fr_repair_off_screen(const fr_attempt *attempt) {
    fr_sight sight;
    return find_sight(attempt, &sight) && sight.misses_sides &&
           !fr_eye_is_inside(attempt->subject, attempt->setup, &sight) && sight.farthest > sight.near &&
           sight.nearest < sight.far && come_into_view(attempt, &sight, "The geometry is off to one side of the view.");
}

bool fr_repair_distance(const fr_attempt *attempt) {
    fr_sight sight;
    if (!find_sight(attempt, &sight) || is_behind(attempt->setup, &sight) ||
        (sight.farthest > sight.near && sight.nearest < sight.far)) {
        return false;
    }
    if (attempt->advice) {
        fr_text *message = &attempt->advice->message;
        fr_say(message, "All of the geometry is %s plane.",
               sight.nearest < sight.far ? "before the near" : "beyond the far");
        if (sight.perspective) {
            fr_say(message, " It lies from %s to %s ahead of the camera, which has %s.",
                   fr_phrase_of_distance(fabs(sight.nearest) < 1e-6 * sight.radius ? 0 : sight.nearest).chars,
                   fr_phrase_of_distance(fabs(sight.farthest) < 1e-6 * sight.radius ? 0 : sight.farthest).chars,
                   fr_phrase_of_planes((fr_depth_planes){sight.near, sight.far}).chars);
        }
        say_places(attempt, &sight);
    }
    bring_into_view(attempt, &sight, false);
    return true;
}

bool fr_repair_inside(const fr_attempt *attempt) {
    fr_sight sight;
    if (!find_sight(attempt, &sight) || !fr_eye_is_inside(attempt->subject, attempt->setup, &sight)) {
        return false;
    }
    if (attempt->advice) {
        fr_say(&attempt->advice->message,
               "The camera, at %s, is inside the mesh, which reaches %.4g from %s. From there %s.",
               fr_phrase_of_point(sight.origin).chars, sight.radius, fr_phrase_of_point(sight.center).chars,
               sight.farthest <= sight.near ? "all that is ahead is before the near plane"
                                            : "it has only the backs of its faces to see");
    }
    bring_into_view(attempt, &sight, true);
    return true;
}

// About the model's own origin, by the power of ten that comes nearest to filling the view.
bool fr_repair_scale(const fr_attempt *attempt) {
    fr_setup *setup = attempt->setup;
    fr_sight sight;
    if (!find_sight(attempt, &sight)) {
        return false;
    }
    const fr_dvec3 origin = fr_dmat4_transform_point(setup->matrices[MODEL], (fr_dvec3){0});
    const double distance = fr_dvec3_dot(fr_dvec3_sub(origin, sight.origin), sight.axis);
    const double room = sight.half_width * (sight.perspective ? fmax(distance, 10 * sight.near) : 1);
    const double seen_room = sight.half_width * (sight.perspective ? sight.nearest : 1);
    const double pixels = sight.radius / seen_room * fminf(setup->viewport.width, fabsf(setup->viewport.height));
    const bool too_small = pixels > 0 && pixels < 2;
    const bool too_large = sight.perspective ? sight.radius > sight.far || sight.radius > 100 * room * FAR_TOO_LARGE
                                             : sight.radius > room * FAR_TOO_LARGE;
    const double reach = sight.radius + (too_large ? fr_dvec3_distance(sight.center, origin) : 0);
    if (!(too_small || too_large) || !isnormal(room / reach)) {
        return false;
    }
    const double factor = fr_leading_place(room / reach);
    for (int i = 0; i < 12; i++) {
        setup->matrices[MODEL].m[i] *= factor;
    }
    fr_advice *advice = attempt->advice;
    if (advice) {
        fr_say(&advice->message, "The geometry is far too %s: it is %.4g across, ", too_small ? "small" : "large",
               2 * sight.radius);
        if (too_small) {
            fr_say(&advice->message, "which comes to %.2g of a pixel.", pixels);
        } else if (sight.perspective) {
            fr_say(&advice->message, "for a camera with %s.",
                   fr_phrase_of_planes((fr_depth_planes){sight.near, sight.far}).chars);
        } else {
            fr_say(&advice->message, "and the view only %.4g.", 2 * room);
        }
        fr_say(&advice->fix, "Scale the model by %g, with %s, or give the camera the model's units.", factor,
               fr_name_of_scaling(setup));
    }
    return true;
}

// Mistakes on the way to the depth buffer.
#include "explain/repairs/repair.h"

#define CLOSEST_NEAR 2e-6 // of the distance to the geometry, for depth to have any precision there

static double stored_depth(const fr_setup *setup, const fr_projection_params *params, double distance) {
    const double lowest = fr_ndc_least_z(setup->convention);
    return (round((fr_projection_ndc_z(params, distance) - lowest) / (1 - lowest) * 100) / 100) + 0.0;
}

static void advise_clip_depth(const fr_attempt *attempt, const fr_setup *before) {
    const fr_setup *after = attempt->setup;
    fr_advice *advice = attempt->advice;
    const fr_projection_params params = fr_setup_projection(before);
    const bool api_from_zero = fr_ndc_least_z(after->convention) == 0;
    const char *api = fr_name_of_api(after);
    if (attempt->variant > 0 && api_from_zero) {
        fr_say(&advice->message, "The projection gives depths from -1 to 1, but %s clips all below 0.", api);
        fr_say(&advice->fix, "Build it with %s%s, or end the vertex shader with z = (z + w) / 2.",
               fr_name_of_projection(after), fr_api_of(after) == FR_API_VULKAN ? " (GLM_FORCE_DEPTH_ZERO_TO_ONE)" : "");
    } else if (attempt->variant > 0) {
        fr_say(&advice->message, "The projection is for -1 to 1 already, and its depth is stretched to that again.");
        fr_say(&advice->fix, "Remove the z = 2 * z - w that follows the projection.");
    } else if (api_from_zero) {
        fr_say(&advice->message, "Depth is squeezed into 0.5 to 1, which halves its precision. The projection gives 0 "
                                 "to 1 already, and the remap for OpenGL's -1 to 1 is applied on top.");
        fr_say(&advice->fix, "Remove the z = z * 0.5 + w * 0.5 that follows the projection.");
    } else {
        fr_say(&advice->message,
               "The projection gives depths from 0 to 1, but %s takes -1 to 1, so depth is squeezed "
               "into 0.5 to 1.",
               api);
        fr_say(&advice->fix, "Build it with %s, or end the vertex shader with z = 2 * z - w%s.",
               fr_name_of_projection(after),
               fr_api_of(after) == FR_API_OPENGL ? ", or call glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE)" : "");
    }
    if (params.known) {
        const fr_depth_planes meant = fr_setup_planes(after);
        fr_say(&advice->message, " The planes of %s land at depths %g and %g, so it clips at %s.",
               fr_phrase_of_planes(meant).chars, stored_depth(before, &params, meant.near),
               stored_depth(before, &params, meant.far), fr_phrase_of_planes(fr_setup_planes(before)).chars);
    }
}

// Clip z becomes z_share * z + w_share * w.
static void remap_depth(fr_setup *setup, double z_share, double w_share) {
    fr_dmat4 *projection = &setup->matrices[PROJECTION];
    for (int from = 0; from < 4; from++) {
        ENTRY(*projection, Z, from) = (z_share * ENTRY(*projection, Z, from)) + (w_share * ENTRY(*projection, W, from));
    }
    fr_dmat4_scale_row(&setup->rounding, Z, fabs(z_share));
}

// An orthographic near plane that comes out at the eye is less likely to be chance than any round number.
static int roundness_of_planes(const fr_setup *setup) {
    const fr_depth_planes planes = fr_setup_planes(setup);
    const bool is_at_eye = !fr_setup_projection(setup).perspective && fabs(planes.near) < 1e-3 * fabs(planes.far);
    return (is_at_eye ? 2 : fr_has_few_digits(fabs(planes.near), 10, 1e-3)) +
           (isinf(planes.far) || fr_has_few_digits(fabs(planes.far), 10, 1e-3));
}

bool fr_repair_clip_depth(const fr_attempt *attempt) {
    fr_setup *setup = attempt->setup;
    const fr_setup before = *setup;
    remap_depth(setup, attempt->variant > 0 ? 0.5 : 2, attempt->variant > 0 ? 0.5 : -1);
    if (attempt->advice) {
        advise_clip_depth(attempt, &before);
    }
    // People choose round planes, so a range that makes them rounder is the one that the matrix was built for.
    *attempt->is_guess =
        !(fr_symptoms_in_numbers(attempt->subject, &before) & FR_WRONG_PLANES) &&
        !(fr_setup_projection(setup).known && roundness_of_planes(setup) > roundness_of_planes(&before));
    const bool is_a_second_remap = (attempt->variant > 0) != (fr_ndc_least_z(setup->convention) == 0);
    return !(*attempt->is_guess && is_a_second_remap);
}

bool fr_repair_swapped_planes(const fr_attempt *attempt) {
    fr_setup *setup = attempt->setup;
    if (!fr_setup_projection(setup).known || fr_setup_test_sense(setup) * fr_setup_depth_sense(setup) >= 0) {
        return false;
    }
    fr_advice *advice = attempt->advice;
    if (advice) {
        const fr_depth_planes planes = fr_setup_planes(setup);
        fr_say(&advice->message,
               "The projection's near and far may be exchanged. Depth %s with distance, so under the test \"%s\" the "
               "farthest surface wins.",
               fr_setup_depth_sense(setup) > 0 ? "grows" : "falls", fr_name_of_compare(setup->depth_compare));
        fr_say(&advice->fix, "Pass %s as near and %s as far to %s%s.",
               fr_phrase_of_distance(planes.reversed ? planes.near : planes.far).chars,
               fr_phrase_of_distance(planes.reversed ? planes.far : planes.near).chars, fr_name_of_projection(setup),
               planes.reversed ? ", unless reversed depth is meant" : ", if reversed depth is meant");
    }
    remap_depth(setup, -1, 1 + fr_ndc_least_z(setup->convention));
    return true;
}

// The least and the greatest distance of the geometry's bounds ahead of the eye.
static void measure_distances(const fr_subject *subject, const fr_setup *setup, double forward, double distances[2]) {
    const fr_bounds bounds = fr_subject_view_bounds(subject, setup);
    distances[0] = forward > 0 ? bounds.min.z : -bounds.max.z;
    distances[1] = forward > 0 ? bounds.max.z : -bounds.min.z;
}

fr_depth_planes fr_planes_around(const fr_subject *subject, const fr_setup *setup, const fr_projection_params *params,
                                 fr_depth_planes given) {
    double distances[2];
    measure_distances(subject, setup, params->forward, distances);
    const double farthest = fmax(fabs(distances[0]), fabs(distances[1]));
    const double beyond = isnormal(1.5 * farthest) ? 10 * fr_leading_place(1.5 * farthest)
                          : params->perspective    ? 1000
                                                   : 1;
    const bool far_holds = given.far > distances[1] && (params->perspective || isfinite(given.far));
    fr_depth_planes planes = {given.near, far_holds ? given.far : beyond, given.reversed};
    if (!params->perspective) {
        planes.near = given.near < distances[0] ? given.near : distances[0] > 0 ? 0 : -beyond;
    } else if (given.near > 0 && given.near <= CLOSEST_NEAR * distances[0] && isfinite(distances[0])) {
        planes.near = fr_leading_place(distances[0]) / 1000; // no further than need be, since it may hide other things
    } else if (!(given.near > 0 && given.near < distances[0])) {
        planes.near = distances[0] > 0 && isfinite(distances[0]) ? fr_leading_place(distances[0]) / 10 : beyond / 1e4;
    }
    const fr_intent *intent = &setup->intent;
    if (fr_intent_has_near(intent) && (intent->near_distance > 0 || !params->perspective)) {
        planes.near = intent->near_distance;
    }
    if (intent->far_distance != 0 && (isfinite(intent->far_distance) || params->perspective)) {
        planes.far = intent->far_distance;
    }
    return planes;
}

static void advise_planes(const fr_attempt *attempt, const fr_projection_params *params, fr_depth_planes given,
                          fr_depth_planes planes) {
    const fr_setup *setup = attempt->setup;
    fr_advice *advice = attempt->advice;
    double distances[2];
    measure_distances(attempt->subject, setup, params->forward, distances);
    if (params->slope == 0) {
        fr_say(&advice->message, "The projection gives every distance the same depth, as a near plane of 0 does.");
    } else if (params->perspective && given.near < 0) {
        fr_say(&advice->message,
               "The near plane is at %.4g, behind the eye. Near and far are distances, and positive "
               "whichever way the camera looks.",
               given.near);
    } else {
        if (distances[0] > given.far || distances[1] < given.near) {
            fr_say(&advice->message, "All of the geometry is %s plane. ",
                   distances[0] > given.far ? "beyond the far" : "before the near");
        }
        fr_say(&advice->message, "The projection has %s, and the geometry's bounds lie from %.4g to %.4g ahead.",
               fr_phrase_of_planes(given).chars, distances[0] + 0.0, distances[1] + 0.0);
        const bool meant = fr_intent_has_near(&setup->intent) || setup->intent.far_distance != 0;
        if (meant && fr_symptoms_in_numbers(attempt->subject, setup) & FR_WRONG_PLANES) {
            fr_say(&advice->message, " Those are not the planes that you meant.");
        } else if (params->perspective && given.near <= CLOSEST_NEAR * distances[0]) {
            fr_say(&advice->message, " So close a near plane leaves no depth precision out there.");
        }
    }
    fr_say(&advice->fix, "Use %s, with %s.", fr_name_of_projection(setup), fr_phrase_of_planes(planes).chars);
}

bool fr_repair_planes(const fr_attempt *attempt) {
    fr_setup *setup = attempt->setup;
    const fr_projection_params params = fr_setup_projection(setup);
    if (!params.known || params.forward != fr_forward_sign(setup->convention)) {
        return false;
    }
    const fr_depth_planes given = fr_setup_planes(setup);
    fr_depth_planes planes = fr_planes_around(attempt->subject, setup, &params, given);
    if (params.slope == 0 || (params.perspective && given.near < 0)) {
        const bool range_reversed = setup->viewport.max_depth < setup->viewport.min_depth;
        planes.reversed = (fr_setup_test_sense(setup) < 0) != range_reversed;
    }
    if (!(planes.far > planes.near) || (planes.near == given.near && planes.far == given.far)) {
        return false;
    }
    if (attempt->advice) {
        advise_planes(attempt, &params, given, planes);
    }
    fr_projection_set_planes(&params, fr_ndc_least_z(setup->convention), planes, &setup->matrices[PROJECTION]);
    return true;
}

bool fr_repair_depth_range(const fr_attempt *attempt) {
    fr_viewport *viewport = &attempt->setup->viewport;
    const float from = viewport->min_depth;
    const float to = viewport->max_depth;
    viewport->min_depth = 0;
    viewport->max_depth = 1;
    fr_advice *advice = attempt->advice;
    if (advice) {
        fr_say(&advice->message, "The viewport's depth range is %g to %g, ", from, to);
        if (from == to) {
            fr_say(&advice->message, "so every pixel gets the depth %g, and the test cannot tell near from far.", from);
        } else if (!(fminf(from, to) >= 0 && fmaxf(from, to) <= 1)) {
            fr_say(&advice->message, "but it is a part of the depth buffer's 0 to 1, and not the planes or NDC.");
        } else {
            fr_say(&advice->message, from > to ? "which reverses depth." : "where the depth test rejects it.");
        }
        fr_say(&advice->fix, "Use %s.", fr_code_for_depth_range(attempt->setup).chars);
    }
    return from != 0 || to != 1;
}

static void advise_depth_test(const fr_attempt *attempt, const fr_setup *before) {
    const fr_setup *after = attempt->setup;
    fr_advice *advice = attempt->advice;
    const char *test = fr_name_of_compare(before->depth_compare);
    const double sense = fr_setup_test_sense(before);
    const bool new_test = after->depth_compare != before->depth_compare;
    const bool new_clear = after->clear_depth != before->clear_depth;
    if (!new_test) {
        fr_say(&advice->message, "Depth is cleared to %g, so the test \"%s\" rejects all that is %s that.",
               before->clear_depth, test, sense > 0 ? "above" : "below");
    } else if (sense != 0) {
        fr_say(&advice->message, "Depth %s with distance here, but the test is \"%s\" against a clear of %g, so %s.",
               sense > 0 ? "falls" : "grows", test, before->clear_depth,
               new_clear ? "the farthest surface wins" : "nothing passes");
    } else if (before->depth_compare == FR_COMPARE_NEVER || before->depth_compare == FR_COMPARE_EQUAL) {
        fr_say(&advice->message, "The depth test is \"%s\", which nothing passes in a cleared buffer.", test);
    } else {
        fr_say(&advice->message, "The depth test is \"%s\", so hidden surfaces that come later cover the nearer ones.",
               test);
    }
    fr_say(&advice->fix, "Use %s%s%s.", new_test ? fr_code_for_depth_compare(after).chars : "",
           new_test && new_clear ? " and " : "", new_clear ? fr_code_for_clear_depth(after).chars : "");
}

bool fr_repair_depth_test(const fr_attempt *attempt) {
    fr_setup *setup = attempt->setup;
    const fr_setup before = *setup;
    double sense = fr_setup_depth_sense(setup);
    if (sense == 0) { // the projection does not say, so the usual one is taken unless test and clear agree
        sense = fr_setup_test_sense(setup) < 0 && setup->clear_depth < 1 ? -1 : 1;
    }
    const bool or_equal =
        before.depth_compare == FR_COMPARE_LESS_EQUAL || before.depth_compare == FR_COMPARE_GREATER_EQUAL;
    if (sense > 0) {
        setup->depth_compare = or_equal ? FR_COMPARE_LESS_EQUAL : FR_COMPARE_LESS;
    } else {
        setup->depth_compare = or_equal ? FR_COMPARE_GREATER_EQUAL : FR_COMPARE_GREATER;
    }
    setup->clear_depth = sense > 0 ? 1 : 0;
    if (setup->depth_compare == before.depth_compare && setup->clear_depth == before.clear_depth) {
        return false;
    }
    if (attempt->advice) {
        advise_depth_test(attempt, &before);
    }
    return true;
}

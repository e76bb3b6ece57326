#include "explain/summary.h"

#include "base/memory.h"

#include <inttypes.h>

static void say_outside(fr_text *text, const fr_subject *subject, const fr_setup *setup) {
    static const char *const places[] = {
        "left of the view",      "right of the view",    "below the view",          "above the view",
        "before the near plane", "beyond the far plane", "behind the eye (w <= 0)", "not finite"};
    uint32_t counts[FR_COUNT_OF(places)] = {0};
    for (uint32_t i = 0; i < subject->point_count; i++) {
        const uint32_t outside = fr_setup_trace(setup, subject->points[FR_VERTICES_GIVEN][i]).outside;
        for (size_t place = 0; place < FR_COUNT_OF(places); place++) {
            counts[place] += outside >> place & 1;
        }
    }
    const char *lead = NULL;
    for (size_t place = FR_COUNT_OF(places); place-- > 0;) {
        if (counts[place] && !lead) {
            fr_say(text, " Of %s, ", fr_phrase_of_count(subject->point_count, "vertex", "vertices").chars);
            fr_say(text, "%s %s", fr_phrase_of_count(counts[place], "is", "are").chars, places[place]);
            lead = ", ";
        } else if (counts[place]) {
            fr_say(text, "%s%" PRIu32 " %s", lead, counts[place], places[place]);
        }
    }
    fr_say(text, lead ? "." : "");
}

// Draws without the viewport, culling, scissor and depth test, then adds each in turn to find which loses the pixels.
const char *fr_say_loss(fr_text *text, fr_trial *trial, const fr_setup *setup) {
    const fr_subject *subject = &trial->subject;
    const fr_survey survey = fr_survey_of(subject, setup);
    fr_setup bare = *setup;
    bare.viewport = fr_viewport_full(setup->convention, setup->width, setup->height);
    bare.scissor = (fr_rect){0, 0, setup->width, setup->height};
    bare.cull = FR_CULL_NONE;
    bare.depth_compare = FR_COMPARE_ALWAYS;
    const bool covers = fr_trial_count(trial, &bare) > 0;
    if (!covers && (survey.outside_any & FR_OUTSIDE_NON_FINITE || !survey.inside)) {
        const bool broken = survey.outside_any & FR_OUTSIDE_NON_FINITE;
        fr_say(text, "Nothing is drawn: %s.",
               broken ? "the vertices reach no place" : "every triangle is clipped away");
        say_outside(text, subject, setup);
        return broken ? "transform" : "clip";
    }
    bare.viewport = setup->viewport;
    const uint64_t in_viewport = fr_trial_count(trial, &bare);
    if (!in_viewport && (covers || fr_symptoms_in_numbers(subject, setup) & FR_BAD_VIEWPORT)) {
        fr_say(text, "Nothing is drawn: the geometry survives clipping, but the viewport puts it on no pixel.");
        return "viewport";
    }
    if (!in_viewport) {
        fr_say(text,
               "Nothing is drawn: the geometry is in view, but too small or too nearly edge on to cover a pixel's "
               "centre. It spans %.3g by %.3g pixels.",
               fmax(survey.ndc.max[X] - survey.ndc.min[X], 0) * setup->viewport.width / 2,
               fmax(survey.ndc.max[Y] - survey.ndc.min[Y], 0) * fabsf(setup->viewport.height) / 2);
        return "raster";
    }
    bare.cull = setup->cull;
    const uint64_t facing = fr_trial_count(trial, &bare);
    bare.scissor = setup->scissor;
    const uint64_t in_scissor = facing ? fr_trial_count(trial, &bare) : 0;
    const uint64_t reaching = in_scissor ? in_scissor : facing ? facing : in_viewport;
    fr_say(text, "Nothing is drawn: the geometry covers %s, but %s.",
           fr_phrase_of_count(reaching, "pixel", "pixels").chars,
           in_scissor ? "all fail the depth test"
           : facing   ? "the scissor cuts all of it away"
                      : "it is culled");
    return in_scissor ? "depth" : facing ? "scissor" : "cull";
}

void fr_say_success(fr_text *text, const fr_subject *subject, const fr_setup *setup, uint64_t pixels) {
    fr_say(text, "The draw writes %s of a %" PRIu32 "x%" PRIu32 " target.",
           fr_phrase_of_count(pixels, "pixel", "pixels").chars, setup->width, setup->height);
    say_outside(text, subject, setup);
}

static void say_camera(fr_text *text, const fr_setup *setup) {
    const fr_lens lens = fr_setup_lens(setup);
    fr_viewpoint viewpoint;
    if (!lens.known || !fr_viewpoint_of(setup, &viewpoint)) {
        return;
    }
    fr_say(text, " The camera is at %s, looking along %s, with ", fr_phrase_of_point(viewpoint.eye).chars,
           fr_phrase_of_point(viewpoint.forward).chars);
    if (lens.perspective) {
        fr_say(text, "a field of %.4g degrees, ", fr_lens_fov_degrees(&lens));
    }
    fr_say(text, "%s.", fr_phrase_of_planes(fr_setup_planes(setup)).chars);
}

void fr_say_the_rest(fr_text *text, const fr_setup *setup, const fr_findings *findings) {
    const fr_intent *intent = &setup->intent;
    if (!findings->symptoms) {
        fr_say(text, " No mistake was found.");
        say_camera(text, setup);
        const bool has_intent = fr_intent_has_near(intent) || intent->fov_y != 0 || intent->eye || intent->target;
        fr_say(text, has_intent || !fr_setup_lens(setup).known ? "" : " If you meant otherwise, give the intent.");
    } else if (findings->symptoms_left & FR_WRONG_CAMERA) {
        fr_say(text, " The view is not the one that you meant, and no known repair makes it so.");
        say_camera(text, setup);
    } else if (!findings->count) {
        fr_say(text, findings->symptoms & FR_INVISIBLE ? " No known repair brings it back."
                                                       : " Something is wrong that no known repair mends.");
        say_camera(text, setup);
    } else if (findings->symptoms_left) {
        fr_say(text, " The repairs that were found do not mend everything.");
    }
}

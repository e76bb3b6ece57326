#include "frusta/explain.h"

#include "base/limits.h"
#include "base/memory.h"
#include "explain/search.h"

#include <inttypes.h>

// ---- What became of the draw, in words ------------------------------------------------------------------------------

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
// Returns the first stage after which nothing is left.
static const char *say_loss(fr_text *text, fr_trial *trial, const fr_setup *setup) {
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

static void say_camera(fr_text *text, const fr_setup *setup) {
    const fr_projection_params params = fr_setup_projection(setup);
    const fr_phrase viewpoint = fr_phrase_of_viewpoint(setup);
    if (!params.known || !*viewpoint.chars) {
        return;
    }
    fr_say(text, " The camera is %s, with ", viewpoint.chars);
    if (params.perspective) {
        fr_say(text, "a field of %.4g degrees, ", fr_projection_fov_degrees(&params));
    }
    fr_say(text, "%s.", fr_phrase_of_planes(fr_setup_planes(setup)).chars);
}

// What is wrong that no repair mends, or what could be and cannot be known.
static void say_the_rest(fr_text *text, const fr_setup *setup, const fr_findings *findings) {
    const fr_intent *intent = &setup->intent;
    if (!findings->symptoms) {
        fr_say(text, " No mistake was found.");
        say_camera(text, setup);
        const bool has_intent = fr_intent_has_near(intent) || intent->fov_y != 0 || intent->eye || intent->target;
        fr_say(text,
               has_intent || !fr_setup_projection(setup).known ? "" : " If you meant otherwise, give the intent.");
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

// ---- The explanation ------------------------------------------------------------------------------------------------

typedef struct report {
    fr_explanation explanation; // first, so that the two have one address
    fr_context *context;
    fr_text summary;
    fr_findings findings;
} report;

static fr_status check_picture(const fr_image *picture, fr_error *error) {
    if (picture->format > FR_FORMAT_BGRA8 || picture->width < 2 || !picture->height || !picture->pixels) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "picture must have pixels of four bytes, and be at least 2 by 1");
    }
    return FR_OK;
}

static void fill(report *made, fr_trial *trial, const fr_setup *setup) {
    fr_explanation *explanation = &made->explanation;
    explanation->width = setup->width;
    explanation->height = setup->height;
    explanation->pixels = fr_trial_count(trial, setup);
    if (explanation->pixels) {
        fr_say(&made->summary, "The draw writes %s of a %" PRIu32 "x%" PRIu32 " target.",
               fr_phrase_of_count(explanation->pixels, "pixel", "pixels").chars, setup->width, setup->height);
        say_outside(&made->summary, &trial->subject, setup);
    } else {
        explanation->lost_at = say_loss(&made->summary, trial, setup);
    }
    fr_search(trial, setup, explanation->pixels > 0, &made->findings);
    say_the_rest(&made->summary, setup, &made->findings);
    explanation->summary = made->summary.chars;
    explanation->findings = made->findings.items;
    explanation->finding_count = made->findings.count;
}

fr_status fr_explain(fr_context *context, const fr_explain_desc *desc, fr_explanation **explanation, fr_error *error) {
    FR_REQUIRE(error, explanation);
    *explanation = NULL;
    FR_REQUIRE(error, context);
    FR_REQUIRE(error, desc);
    fr_setup setup;
    FR_TRY(fr_setup_from(desc, &setup, error));
    FR_TRY(desc->picture ? check_picture(desc->picture, error) : FR_OK);
    report *made = fr_alloc_zeroed(context, 1, sizeof *made);
    if (!made) {
        return FR_OUT_OF_MEMORY_IN(context, error);
    }
    made->context = context;

    fr_trial trial;
    fr_status status = fr_trial_create(context, desc, &setup, &trial, error);
    if (status == FR_OK) {
        fill(made, &trial, &setup);
        if (desc->picture) {
            fr_draw_picture(&trial, &setup, desc->picture);
        }
        status = trial.status;
    }
    fr_trial_destroy(&trial);
    if (status != FR_OK) {
        fr_free(context, made);
        return fr_conclude(context, status, error);
    }
    for (uint32_t i = 0; desc->traces && i < desc->vertex_count; i++) {
        desc->traces[i] = fr_setup_trace(&setup, desc->vertices[i]);
    }
    *explanation = &made->explanation;
    return FR_OK;
}

void fr_explanation_destroy(fr_explanation *explanation) {
    if (explanation) {
        fr_free(((report *)explanation)->context, explanation);
    }
}

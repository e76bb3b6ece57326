#include "frusta/explain.h"

#include "base/limits.h"
#include "base/memory.h"
#include "explain/picture.h"
#include "explain/summary.h"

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
        fr_say_success(&made->summary, &trial->subject, setup, explanation->pixels);
    } else {
        explanation->lost_at = fr_say_loss(&made->summary, trial, setup);
    }
    fr_search(trial, setup, explanation->pixels > 0, &made->findings);
    fr_say_the_rest(&made->summary, setup, &made->findings);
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

#include "explain/trial.h"

#include "base/error.h"
#include "base/limits.h"

#define VIEWPORT_REACH 30000 // pixels, as fr_draw allows

static void write_facing(const void *uniforms, fr_pixel_batch *batch) {
    (void)uniforms;
    for (int lane = 0; lane < FR_BATCH; lane++) {
        batch->color[0][lane] = batch->facing[lane];
    }
}

static const fr_shader facing_shader = {.pixel = write_facing};

fr_status fr_trial_create(fr_context *context, const fr_explain_desc *desc, const fr_setup *setup, fr_trial *trial,
                          fr_error *error) {
    *trial = (fr_trial){.error = error};
    FR_TRY(fr_subject_create(context, desc, &trial->subject, error));
    FR_TRY(fr_rasterizer_create(context, &trial->rasterizer, error));
    FR_TRY(fr_image_create(context, FR_PROBE_SIZE, FR_PROBE_SIZE, FR_FORMAT_R32F, &trial->probe, error));
    FR_TRY(fr_image_create(context, FR_PROBE_SIZE, FR_PROBE_SIZE, FR_FORMAT_R32F, &trial->other_probe, error));
    return fr_image_create(context, setup->width, setup->height, FR_FORMAT_R32F, &trial->target, error);
}

void fr_trial_destroy(fr_trial *trial) {
    fr_image_destroy(trial->subject.context, &trial->probe);
    fr_image_destroy(trial->subject.context, &trial->other_probe);
    fr_image_destroy(trial->subject.context, &trial->target);
    fr_rasterizer_destroy(trial->rasterizer);
    fr_subject_destroy(&trial->subject);
}

void fr_trial_run(fr_trial *trial, const fr_pass *pass) {
    if (trial->status != FR_OK) {
        return;
    }
    const fr_context *context = trial->subject.context;
    const fr_image *target = pass->color ? pass->color : pass->depth;
    fr_pass_stats stats = {0};
    fr_pass limited = *pass;
    limited.max_fragments = fr_fragment_limit(context, target->width, target->height);
    limited.stats = &stats;
    trial->status = fr_rasterize(trial->rasterizer, &limited, trial->error);
    if (stats.fragments > limited.max_fragments) {
        trial->status = fr_refuse_overdraw(context, trial->error);
    }
}

// ---- The whole target -----------------------------------------------------------------------------------------------

// The matrix that stretches a part of NDC over all of it.
static fr_dmat4 zoom_to(fr_area part) {
    fr_dmat4 zoom = fr_dmat4_identity;
    for (int axis = 0; axis < 2; axis++) {
        ENTRY(zoom, axis, axis) = 2 / (part.max[axis] - part.min[axis]);
        ENTRY(zoom, axis, W) = (part.max[axis] + part.min[axis]) / (part.min[axis] - part.max[axis]);
    }
    return zoom;
}

// Where a part of the window is in NDC.
static fr_area to_ndc(const fr_setup *setup, fr_area window) {
    const fr_area whole = fr_setup_viewport_area(setup);
    const bool y_agrees = (setup->convention.viewport_y == setup->convention.window_y) == (setup->viewport.height > 0);
    fr_area ndc;
    for (int axis = 0; axis < 2; axis++) {
        const double scale = 2 / (whole.max[axis] - whole.min[axis]);
        const double low = ((window.min[axis] - whole.min[axis]) * scale) - 1;
        const double high = ((window.max[axis] - whole.min[axis]) * scale) - 1;
        ndc.min[axis] = axis == X || y_agrees ? low : -high;
        ndc.max[axis] = axis == X || y_agrees ? high : -low;
    }
    return ndc;
}

static void place_viewport(fr_viewport *viewport, fr_area area) {
    const bool negative = viewport->height < 0;
    viewport->x = (float)area.min[X];
    viewport->width = (float)(area.max[X] - area.min[X]);
    viewport->y = (float)(negative ? area.max[Y] : area.min[Y]);
    viewport->height = (float)(negative ? area.min[Y] - area.max[Y] : area.max[Y] - area.min[Y]);
}

bool fr_job_for(const fr_trial *trial, const fr_setup *setup, fr_job *job) {
    const fr_area viewport = fr_setup_viewport_area(setup);
    const fr_area shown = fr_area_overlap(viewport, fr_setup_target_area(setup));
    fr_dmat4 to_clip = fr_setup_to_clip(setup);
    job->viewport = setup->viewport;
    if (fr_area_is_empty(shown)) {
        return false;
    }
    if (fmax(fmax(-viewport.min[X], -viewport.min[Y]), fmax(viewport.max[X], viewport.max[Y])) >= VIEWPORT_REACH) {
        to_clip = fr_dmat4_then(to_clip, zoom_to(to_ndc(setup, shown)));
        place_viewport(&job->viewport, shown);
    }
    if (!fr_dmat4_fits_float(&to_clip)) {
        return false;
    }
    // OpenGL clamps the depth range.
    job->viewport.min_depth = fminf(fmaxf(job->viewport.min_depth, 0), 1);
    job->viewport.max_depth = fminf(fmaxf(job->viewport.max_depth, 0), 1);
    job->instance = (fr_instance){.model_to_clip = fr_mat4_from(to_clip)};
    job->scissor = setup->scissor;
    job->draw = (fr_draw){
        .geometry = trial->subject.geometries[setup->vertices],
        .instances = &job->instance,
        .shader = &facing_shader,
        .viewport = &job->viewport,
        .scissor = &job->scissor,
        .cull = setup->cull,
        .front_face = setup->front_face,
        .depth_compare = setup->depth_compare,
    };
    job->pass = (fr_pass){
        .convention = setup->convention,
        .has_clear_depth = true,
        .clear_depth = setup->clear_depth,
        .draws = &job->draw,
        .draw_count = 1,
    };
    // This changes no pixel. It tells the rasterizer which depths are nearer, so that it can skip what is hidden.
    job->pass.convention.reversed_depth = fr_setup_test_sense(setup) < 0;
    // "Less" against infinity covers the same pixels as "always", on the rasterizer's faster path.
    if (setup->depth_compare == FR_COMPARE_ALWAYS) {
        job->draw.depth_compare = FR_COMPARE_LESS;
        job->pass.clear_depth = INFINITY;
    }
    return true;
}

// The pixels that it writes. Those of back faces are also put in `back`, unless that is NULL.
static uint64_t count_pixels(fr_trial *trial, fr_job *job, const fr_image *image, uint64_t *back) {
    job->pass.color = image;
    fr_trial_run(trial, &job->pass);
    const float *pixels = image->pixels;
    const size_t count = trial->status == FR_OK ? (size_t)image->width * image->height : 0;
    uint64_t written = 0;
    uint64_t negative = 0;
    for (size_t i = 0; i < count; i++) {
        written += pixels[i] != 0;
        negative += pixels[i] < 0;
    }
    if (back) {
        *back = negative;
    }
    return written;
}

uint64_t fr_trial_count(fr_trial *trial, const fr_setup *setup) {
    fr_job job;
    return fr_job_for(trial, setup, &job) ? count_pixels(trial, &job, &trial->target, NULL) : 0;
}

// ---- Probes ---------------------------------------------------------------------------------------------------------

// Replaces the job's depth by a reversed one that clips nothing ahead of the eye, so that the culled and hidden shares
// do not depend on the near and far planes.
static void use_true_depth(const fr_setup *setup, const fr_survey *survey, fr_job *job) {
    fr_dmat4 to_clip = fr_dmat4_from(job->instance.model_to_clip);
    if (fr_dmat4_is_affine(&to_clip)) {
        const double span = fmax(survey->max_z - survey->min_z, 1e-6 * fmax(fabs(survey->max_z), 1));
        const double scale = (fr_setup_is_reversed(setup) ? 0.5 : -0.5) / span;
        fr_dmat4_scale_row(&to_clip, Z, scale);
        ENTRY(to_clip, Z, W) += 0.5 - (scale * (survey->max_z + survey->min_z) / 2);
    } else {
        fr_dmat4_scale_row(&to_clip, Z, 0);
        ENTRY(to_clip, Z, W) = 1e-5 * survey->max_w;
    }
    job->instance.model_to_clip = fr_mat4_from(to_clip);
    job->viewport.min_depth = 0;
    job->viewport.max_depth = 1;
    job->pass.convention.clip_depth = FR_CLIP_ZERO_TO_W;
    job->pass.convention.reversed_depth = true;
    job->pass.clear_depth = 0;
    job->draw.depth_compare = FR_COMPARE_GREATER;
}

static double culled_share(fr_trial *trial, const fr_setup *setup, fr_job *job) {
    // The faces that are kept count as the front, so that they win where a surface has both.
    const bool clockwise_kept = (setup->front_face == FR_CLOCKWISE) == (setup->cull == FR_CULL_BACK);
    const fr_draw culling = job->draw;
    job->draw.front_face = clockwise_kept ? FR_CLOCKWISE : FR_COUNTER_CLOCKWISE;
    job->draw.front_wins_ties = true;
    job->draw.cull = FR_CULL_NONE;
    uint64_t culled;
    const uint64_t covered = count_pixels(trial, job, &trial->probe, &culled);
    job->draw = culling;
    return culled ? (double)culled / (double)covered : 0;
}

static double hidden_share(fr_trial *trial, fr_job *job) {
    job->pass.color = NULL;
    job->pass.depth = &trial->probe;
    fr_trial_run(trial, &job->pass);
    job->pass.depth = &trial->other_probe;
    job->draw.depth_compare = FR_COMPARE_ALWAYS;
    fr_trial_run(trial, &job->pass);
    const float *nearest = trial->probe.pixels;
    const float *last = trial->other_probe.pixels;
    uint32_t covered = 0;
    uint32_t hidden = 0;
    for (uint32_t i = 0; trial->status == FR_OK && i < FR_PROBE_SIZE * FR_PROBE_SIZE; i++) {
        covered += nearest[i] > 0;
        hidden += last[i] < nearest[i] * 0.999F;
    }
    return hidden ? (double)hidden / covered : 0;
}

fr_probe fr_trial_probe(fr_trial *trial, const fr_setup *setup, const fr_survey *survey) {
    const fr_area viewport = fr_setup_viewport_area(setup);
    const fr_area open =
        fr_area_overlap(fr_area_overlap(viewport, fr_setup_target_area(setup)), fr_setup_scissor_area(setup));
    fr_job job;
    if (survey->outside_all || fr_area_is_empty(open) || !fr_job_for(trial, setup, &job)) {
        return (fr_probe){0};
    }
    const fr_area part = fr_area_overlap(to_ndc(setup, open), survey->ndc);
    const fr_dmat4 to_part = fr_dmat4_then(fr_setup_to_clip(setup), zoom_to(part));
    if (fr_area_is_empty(part) || !fr_dmat4_fits_float(&to_part)) {
        return (fr_probe){0};
    }
    job.instance.model_to_clip = fr_mat4_from(to_part);
    place_viewport(&job.viewport, (fr_area){{0, 0}, {FR_PROBE_SIZE, FR_PROBE_SIZE}});
    job.draw.scissor = NULL;

    fr_probe probe = {.visible = count_pixels(trial, &job, &trial->probe, NULL) > 0};
    use_true_depth(setup, survey, &job);
    if (setup->cull != FR_CULL_NONE) {
        probe.culled_share = culled_share(trial, setup, &job);
    }
    if (probe.visible && fr_setup_test_sense(setup) == 0) {
        probe.hidden_share = hidden_share(trial, &job);
    }
    return probe;
}

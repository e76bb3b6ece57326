#include "models.h"

#include "field_flags.h"
#include "text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const cli_kind cli_plate_kind = {cli_parse_count, "a whole number from 1", .low = 1, .high = UINT32_MAX};
const cli_kind cli_member_kind = {cli_parse_path, .expected = "a name in the archive"};

// Jobs that run side by side share a context, so the thread says whose call it is.
static cli_models *calling_models(void *owner) {
    const cli_transcript *transcript = cli_current_transcript();
    return transcript && transcript->models ? transcript->models : owner;
}

// Prints each warning once, however many frames repeat it.
static void on_report(void *user, fr_warning code, const fr_error *report) {
    cli_models *models = calling_models(user);
    if (models->muted || (models->strict && models->warned && models->view > models->first_warned_view)) {
        return;
    }
    models->first_warned_view = models->view;
    char subject[32] = "";
    if (code == FR_WARNING_NOTHING_VISIBLE && models->frame_numbers) {
        (void)snprintf(subject, sizeof subject, "frame %u: ", models->frame_numbers[models->view]);
    }
    fr_error renamed = *report;
    if (code == FR_WARNING_NOTHING_VISIBLE && models->has_pose_flag) {
        cli_prefix_field(&renamed, "camera.axes", "--axes ");
        cli_prefix_field(&renamed, "camera.pose_kind", "--");
    }
    const char *message = cli_error_text(&renamed);
    char *text = cli_text(message, CLI_FOR_JSON);
    if (!json_object_get(models->warnings, text)) {
        cli_tell(true, "%s%s%s", subject, message, models->strict ? " (an error under --strict)" : "");
        (void)json_object_set_new(models->warnings, text, json_null());
    }
    free(text);
    models->warned = true;
}

static void on_mention(void *user, const char *path) {
    cli_mentions_add(&((cli_models *)user)->mentions, path);
}

static bool should_cancel(void *user) {
    const cli_models *models = calling_models(user);
    return (models->limits.timeout.given && cli_seconds() > models->deadline) ||
           (models->is_interrupted && models->is_interrupted(models->interrupt_user));
}

void cli_models_start_clock(cli_models *models) {
    models->deadline = cli_seconds() + models->limits.timeout.value;
}

cli_exit cli_models_check_clock(const cli_models *models) {
    const bool is_late = models && models->limits.timeout.given && cli_seconds() > models->deadline;
    return is_late ? cli_check(FR_ERROR_CANCELLED, &(fr_error){FR_ERROR_CANCELLED, "cancelled"}) : CLI_OK;
}

void cli_models_stop_clock(cli_models *models) {
    models->deadline = INFINITY;
}

fr_load_desc cli_models_load_desc(cli_models *models) {
    return (fr_load_desc){.confine = models->limits.confine,
                          .on_mention = on_mention,
                          .reference_user = models,
                          .scale = models->reading.scale.value,
                          .recompute_normals = models->reading.recompute_normals,
                          .variant = models->reading.variant,
                          .plate = models->reading.plate,
                          .member = models->reading.member,
                          .resolution = models->reading.resolution};
}

bool cli_is_read_once(const char *path) {
    const cli_file_kind kind = cli_os_look_at(path).kind;
    return strcmp(path, "-") == 0 || kind == CLI_PIPE || kind == CLI_DEVICE;
}

cli_exit cli_check_input_paths(const cli_arguments *arguments, const char *const *others, size_t other_count) {
    uint32_t from_standard_input = 0;
    for (size_t i = 0; i < other_count; i++) {
        from_standard_input += others[i] && strcmp(others[i], "-") == 0;
    }
    for (uint32_t i = 0; i < arguments->file_count; i++) {
        if (arguments->files[i][0] == '\0') {
            return CLI_FAIL(CLI_BAD_USAGE, "a model's path is empty");
        }
        from_standard_input += strcmp(arguments->files[i], "-") == 0;
    }
    return from_standard_input > 1 ? CLI_FAIL(CLI_BAD_USAGE, "-: standard input can be read only once") : CLI_OK;
}

// The file is sound, but lacks what a flag asks for.
static bool is_bad_choice(const fr_error *error) {
    return error->field && (strcmp(error->field, "variant") == 0 || strcmp(error->field, "plate") == 0);
}

static cli_exit load_files(cli_models *models, fr_scene *scene, const cli_arguments *arguments) {
    fr_load_desc desc = cli_models_load_desc(models);
    cli_work work = {.unit = "file", .total = arguments->file_count, .start_seconds = cli_seconds()};
    for (; work.done < work.total; work.done++) {
        cli_progress(&work);
        cli_attribute(work.done);
        cli_models_start_clock(models);
        // A product may stand among props, so it is enough that one file has variants.
        desc.may_lack_variants = work.done + 1 < work.total || fr_scene_variant_name(scene, 0);
        fr_error error;
        if (fr_scene_load(scene, arguments->files[work.done], &desc, &error) != FR_OK) {
            return CLI_FAIL_WITH(is_bad_choice(&error) ? CLI_BAD_USAGE : CLI_FAILED, &error);
        }
        CLI_TRY(cli_models_check_warnings(models));
    }
    cli_progress_clear();
    return CLI_OK;
}

static cli_exit load_environment(cli_models *models) {
    fr_image panorama;
    fr_error error;
    if (fr_image_load(models->context, models->panorama, &panorama, &error) != FR_OK) {
        return CLI_FAIL_WITH(CLI_FAILED, &error);
    }
    const fr_environment_desc desc = {.panorama = &panorama};
    const cli_exit status = CLI_CALL(fr_environment_create, models->context, &desc, &models->environment);
    fr_image_destroy(models->context, &panorama);
    return status;
}

cli_exit cli_models_start(cli_models *models) {
    if (models->limits.confine && cli_os_look_at(models->limits.confine).kind != CLI_FOLDER) {
        return CLI_FAIL(CLI_BAD_USAGE, "--confine %s: no such folder", models->limits.confine);
    }
    cli_models_start_clock(models);
    const fr_context_desc desc = {
        .thread_count = models->thread_count,
        .on_report = on_report,
        .warning_user = models,
        .limits = models->limits.library,
        .should_cancel = models->limits.timeout.given || models->is_interrupted ? should_cancel : NULL,
        .cancel_user = models,
    };
    fr_error error;
    if (fr_context_create(&desc, &models->context, &error) != FR_OK) { // short of memory, FRUSTA_ISA is the cause
        return CLI_FAIL_WITH(error.status == FR_ERROR_MEMORY ? CLI_FAILED : CLI_BAD_USAGE, &error);
    }
    return models->panorama ? load_environment(models) : CLI_OK;
}

cli_models cli_models_borrow(const cli_models *owner) {
    return (cli_models){.strict = owner->strict,
                        .has_pose_flag = owner->has_pose_flag,
                        .limits = owner->limits,
                        .reading = owner->reading,
                        .context = owner->context,
                        .environment = owner->environment,
                        .borrows = true};
}

cli_exit cli_models_open(cli_models *models, const cli_arguments *arguments) {
    CLI_TRY(cli_check_input_paths(arguments, &models->panorama, 1));
    CLI_TRY(cli_models_start(models));
    return cli_models_replace(models, arguments);
}

cli_exit cli_models_replace(cli_models *models, const cli_arguments *arguments) {
    json_decref(models->warnings);
    models->warnings = json_object();
    if (!models->warnings) {
        return CLI_OUT_OF_MEMORY;
    }
    cli_mentions_clear(&models->mentions);
    cli_models_start_clock(models);
    models->warned = false;
    fr_scene *scene = NULL;
    CLI_TRY(CLI_CALL(fr_scene_create, models->context, &scene));
    const cli_exit status = load_files(models, scene, arguments);
    cli_attribute(CLI_EVERY_INPUT);
    if (status == CLI_OK) {
        fr_scene_destroy(models->scene);
        models->scene = scene;
    } else {
        fr_scene_destroy(scene);
    }
    return status;
}

// What is wrong with a file is left for its load to report.
void cli_models_list_mentions(cli_models *models, const cli_arguments *arguments) {
    cli_mentions_clear(&models->mentions);
    const fr_load_desc desc = cli_models_load_desc(models);
    models->muted = true;
    for (uint32_t i = 0; i < arguments->file_count; i++) {
        cli_models_start_clock(models);
        if (!cli_is_read_once(arguments->files[i])) {
            (void)fr_model_list_mentions(models->context, arguments->files[i], &desc, NULL);
        }
    }
    models->muted = false;
}

void cli_models_close(cli_models *models) {
    fr_scene_destroy(models->scene);
    if (!models->borrows) {
        fr_environment_destroy(models->environment);
        fr_context_destroy(models->context);
    }
    json_decref(models->warnings);
    cli_mentions_clear(&models->mentions);
}

cli_exit cli_models_check_warnings(const cli_models *models) {
    return models->strict && models->warned ? CLI_FAILED : CLI_OK;
}

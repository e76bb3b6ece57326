#include "stage.h"

#include "cli/field_flags.h"
#include "cli/render_flags.h"
#include "window.h"

#include <math.h>
#include <string.h>

// The sine of the roll past which a file's camera counts as tilted.
#define LEVEL_TOLERANCE 1e-5

// ---- The camera -----------------------------------------------------------------------------------------------------

// The rig's horizon is level, so a tilted camera brings its own.
static fr_dvec3 horizon_up(const cli_render_settings *settings, const fr_scene *scene, const fr_camera *camera) {
    const fr_dvec3 world_up = fr_dvec3_normalize(cli_world_up(settings, scene));
    const fr_dvec3 right = fr_dvec3_normalize(fr_dvec3_cross(camera->up, fr_dvec3_sub(camera->eye, camera->target)));
    const bool is_level =
        fabs(fr_dvec3_dot(right, world_up)) < LEVEL_TOLERANCE && fr_dvec3_dot(camera->up, world_up) > -LEVEL_TOLERANCE;
    return !settings->camera || is_level ? cli_world_up(settings, scene) : camera->up;
}

static cli_exit place_camera(stage *self, const cli_render_settings *settings) {
    fr_scene *scene = self->models.scene;
    const cli_clip clip = player_clip(&self->player, scene);
    fr_camera camera;
    CLI_TRY(cli_place_camera(settings, &clip, scene, &camera));
    const bool cuts =
        settings->camera || settings->eye.given || settings->near_distance.given || settings->far_distance.given;
    self->rig = rig_from_camera(&camera, horizon_up(settings, scene, &camera), cuts && camera.ortho_height > 0);
    rig_set_scene(&self->rig, scene);
    self->stale = true;
    return CLI_OK;
}

// Drops the flags that are in one model's coordinates, and keeps the projection in use.
static void forget_place(cli_render_settings *settings, bool orthographic) {
    settings->eye = settings->target = (cli_vector){0};
    settings->camera_2d.zoom = 0;
    settings->camera = NULL;
    settings->near_distance = settings->far_distance = (cli_number){0};
    settings->ortho_height = (cli_number){.given = orthographic};
}

cli_exit stage_first_view(stage *self) {
    return place_camera(self, &self->settings);
}

void stage_named_view(stage *self, fr_view view) {
    cli_render_settings settings = self->settings;
    forget_place(&settings, self->rig.orthographic);
    settings.view.view = view;
    (void)place_camera(self, &settings);
}

void stage_frame_all(stage *self) {
    const cli_size size = self->settings.size;
    (void)CLI_CALL(rig_frame, &self->rig, self->models.scene, (double)size.width / size.height,
                   self->settings.picture.ground);
    self->stale = true;
}

// ---- Animations -----------------------------------------------------------------------------------------------------

static bool have_same_pose(const fr_camera *a, const fr_camera *b) {
    const fr_dvec3 turn = fr_dvec3_sub(fr_dvec3_normalize(fr_dvec3_sub(a->target, a->eye)),
                                       fr_dvec3_normalize(fr_dvec3_sub(b->target, b->eye)));
    return fr_dvec3_distance(a->eye, b->eye) == 0 && fr_dvec3_distance(a->up, b->up) == 0 &&
           fr_dvec3_length(turn) < 1e-7;
}

void stage_advance_animation(stage *self, double seconds) {
    fr_scene *scene = self->models.scene;
    fr_camera before;
    fr_camera after;
    if (self->settings.camera && cli_file_camera(&self->settings, scene, &before) != CLI_OK) {
        self->settings.camera = NULL; // a reload took it away
    }
    player_advance(&self->player, scene, seconds);
    rig_set_scene(&self->rig, scene);
    if (self->settings.camera && cli_file_camera(&self->settings, scene, &after) == CLI_OK &&
        !have_same_pose(&before, &after)) {
        (void)stage_first_view(self);
    }
    self->stale = true;
}

void stage_next_animation(stage *self) {
    player_next(&self->player, self->models.scene);
    const char *name = cli_animation_name(self->models.scene, self->player.animation);
    if (name) {
        overlay_write(&self->overlay, LINE_NOTICE, "Animation %u %.200s", self->player.animation, name);
    } else {
        overlay_write(&self->overlay, LINE_NOTICE, "No animation");
    }
    stage_advance_animation(self, 0);
}

// ---- The files ------------------------------------------------------------------------------------------------------

static void show_problem(void *user, const char *line) {
    overlay_write(user, LINE_PROBLEM, "%s", line);
}

static bool gives_way_to_input(void *user) {
    return ((const stage *)user)->is_refining && window_has_input();
}

static void adopt_files(stage *self) {
    self->settings.arguments.files = self->files.paths;
    self->settings.arguments.file_count = self->files.count;
}

cli_exit stage_open(stage *self) {
    cli_listen(show_problem, &self->overlay);
    const cli_render_settings *settings = &self->settings;
    for (uint32_t i = 0; i < settings->arguments.file_count; i++) {
        CLI_TRY(files_add(&self->files, settings->arguments.files[i]));
    }
    adopt_files(self);
    files_mark_read(&self->files);
    cli_render_settings_prefer(&self->settings, "quality", "high");
    self->models = cli_models_for(settings);
    self->models.is_interrupted = gives_way_to_input;
    self->models.interrupt_user = self;
    CLI_TRY(cli_models_open(&self->models, &settings->arguments));
    cli_models_stop_clock(&self->models);
    CLI_TRY(cli_fit_size_to_camera(&self->settings, self->models.scene));
    CLI_TRY(player_start(&self->player, settings, self->models.scene));
    self->turning = settings->turntable_frames > 0;
    const fr_renderer_desc desc = {.device = settings->device};
    CLI_TRY(CLI_CALL(fr_renderer_create, self->models.context, &desc, &self->renderer));
    return stage_first_view(self);
}

void stage_close(stage *self) {
    cli_listen(NULL, NULL);
    canvas_destroy(&self->canvas, self->models.context);
    fr_renderer_destroy(self->renderer);
    cli_models_close(&self->models);
    files_clear(&self->files);
}

static cli_exit load(stage *self, file_list *files) {
    overlay_erase(&self->overlay, LINE_PROBLEM);
    self->is_refused = false;
    files_mark_read(files);
    const cli_exit status =
        cli_models_replace(&self->models, &(cli_arguments){.files = files->paths, .file_count = files->count});
    cli_models_stop_clock(&self->models);
    CLI_TRY(status);
    overlay_erase(&self->overlay, LINE_PICK);
    player_resume(&self->player, self->models.scene);
    rig_set_scene(&self->rig, self->models.scene);
    self->stale = true;
    return CLI_OK;
}

void stage_reload(stage *self) {
    if (!files_can_be_read_again(&self->files)) {
        overlay_write(&self->overlay, LINE_NOTICE, "A pipe cannot be read again");
    } else if (load(self, &self->files) == CLI_OK) {
        overlay_write(&self->overlay, LINE_NOTICE, "Reloaded");
    }
}

void stage_replace_files(stage *self, file_list *files) {
    // These choices were made for the old files.
    self->models.reading.variant = self->models.reading.member = NULL;
    self->models.reading.plate = 0;
    if (files->count > 0 && load(self, files) == CLI_OK) {
        cli_render_settings_forget_choices(&self->settings);
        const file_list old = self->files;
        self->files = *files;
        *files = old;
        adopt_files(self);
        self->player.animation = FR_REST_POSE;
        player_next(&self->player, self->models.scene);
        forget_place(&self->settings, self->rig.orthographic);
        (void)stage_first_view(self);
        self->saved_count = 0;
    }
    self->models.reading = cli_models_for(&self->settings).reading;
    files_clear(files);
}

// ---- The picture ----------------------------------------------------------------------------------------------------

// Looking away from the model is no mistake here, so the renderer's warning about it is dropped.
static fr_status render(stage *self, const fr_render_desc *desc, fr_error *error) {
    self->models.muted = true;
    cli_models_start_clock(&self->models);
    const fr_status status = fr_render(self->renderer, self->models.scene, desc, error);
    cli_models_stop_clock(&self->models);
    self->models.muted = false;
    return status;
}

cli_exit stage_draw(stage *self, frame_detail detail) {
    fr_render_stats stats = {0};
    fr_render_desc desc = cli_describe_picture(&self->settings, &self->models, rig_camera(&self->rig), NULL);
    desc.stats = &stats;
    desc.quality = FR_QUALITY_FAST;
    desc.samples = detail < DETAIL_FULL ? 1 : desc.samples;
    if (detail == DETAIL_SKETCH) {
        desc.no_ao = true;
        desc.ground = desc.edges = false;
    }
    desc.color = self->shows_depth ? NULL : &self->canvas.color;
    desc.depth = self->shows_depth ? &self->canvas.depth : NULL;
    CLI_TRY(canvas_resize(&self->canvas, self->models.context, self->settings.size));
    self->stale = false;
    fr_error error;
    const fr_status status = render(self, &desc, &error);
    if (status == FR_ERROR_LIMIT || status == FR_ERROR_CANCELLED) { // another view, or the next save, may do
        memset(self->canvas.color.pixels, 0, self->canvas.color.height * self->canvas.color.row_bytes);
        (void)(self->is_refused ? CLI_FAILED : cli_check(status, &error));
        self->is_refused = true;
        return CLI_OK;
    }
    CLI_TRY(cli_check(status, &error));
    if (self->is_refused) {
        overlay_erase(&self->overlay, LINE_PROBLEM);
        self->is_refused = false;
    }
    overlay_erase(&self->overlay, LINE_LEGEND);
    if (self->shows_depth) {
        const depth_range range = canvas_paint_depth(&self->canvas);
        overlay_write(&self->overlay, LINE_LEGEND, "Depth from %.5g (white) to %.5g", range.nearest, range.farthest);
    }
    if (!stats.hit) {
        overlay_write(&self->overlay, LINE_LEGEND, "Nothing is in view; F frames all");
    }
    return CLI_OK;
}

bool stage_can_refine(const stage *self) {
    return self->settings.picture.quality != FR_QUALITY_FAST && !self->shows_depth && !self->is_refused;
}

refinement stage_refine(stage *self) {
    canvas *images = &self->canvas;
    fr_render_desc desc = cli_describe_picture(&self->settings, &self->models, rig_camera(&self->rig), NULL);
    desc.color = &images->spare_color;
    fr_error error;
    self->is_refining = true;
    const fr_status status = render(self, &desc, &error);
    self->is_refining = false;
    if (status == FR_ERROR_CANCELLED && window_has_input()) {
        return REFINEMENT_INTERRUPTED;
    }
    if (status != FR_OK) {
        overlay_write(&self->overlay, LINE_NOTICE, "Not refined: %s", cli_error_text(&error));
        return REFINEMENT_FAILED;
    }
    const fr_image refined = images->spare_color;
    images->spare_color = images->color;
    images->color = refined;
    return REFINED;
}

static fr_dvec3 point_at(const stage *self, SDL_Point pixel, double depth) {
    const double width = self->settings.size.width;
    const double height = self->settings.size.height;
    const screen_point place = {(pixel.x + 0.5 - width / 2) / height, (height / 2 - pixel.y - 0.5) / height};
    return rig_unproject(&self->rig, place, depth);
}

surface_point stage_probe(stage *self, int x, int y) {
    fr_render_desc desc = cli_describe_picture(&self->settings, &self->models, rig_camera(&self->rig), NULL);
    desc.depth = &self->canvas.depth;
    desc.ids = &self->canvas.ids;
    desc.quality = FR_QUALITY_FAST;
    desc.wireframe = false; // a click between the edges means the face
    canvas_hit hit = {.x = x, .y = y};
    if (canvas_resize(&self->canvas, self->models.context, self->settings.size) == CLI_OK &&
        CLI_CALL(render, self, &desc) == CLI_OK) {
        hit = canvas_nearest_hit(&self->canvas, x, y);
    }
    const double depth = hit.id ? hit.depth : rig_target_depth(&self->rig);
    return (surface_point){hit.id, point_at(self, (SDL_Point){hit.x, hit.y}, depth),
                           point_at(self, (SDL_Point){x, y}, depth)};
}

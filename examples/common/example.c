#include "example.h"

#include <frusta/io.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define HISTORY_FRAMES_PER_SECOND 30
#define LATEST_SECONDS 3600

static bool is_side(float pixels) {
    return pixels >= 1 && pixels <= FR_MAX_IMAGE_SIZE && pixels == floorf(pixels);
}

example example_start(int argc, char **argv, const example_desc *desc) {
    example app = {.name = desc->name, .final_seconds = desc->seconds};
    float size[2] = {(float)desc->width, (float)desc->height};
    bool aliased = false;
    bool live = false;
    const example_option shared[] = {
        {"output", "the PNG to write, if not the example's name with .png", "FILE", .text = &app.output, .letter = 'o'},
        {"time", "the moment that the PNG shows", "SECONDS", .numbers = &app.final_seconds},
        {"live", "run in a window instead, until Escape, Q or the close button", .flag = &live},
        {"size", "the picture's, in pixels", "W,H", .numbers = size},
        {"aliased", "take one sample a pixel instead of four", .flag = &aliased},
        {0},
    };
    options_parse(argc, argv, desc->name, desc->summary, desc->options, shared);
    if (!is_side(size[0]) || !is_side(size[1])) {
        options_refuse(app.name, "--size takes whole numbers from 1 to %d", FR_MAX_IMAGE_SIZE);
    }
    if (app.final_seconds < 0 || app.final_seconds > LATEST_SECONDS) {
        options_refuse(app.name, "--time takes 0 to %d seconds", LATEST_SECONDS);
    }
    if (live && app.output) {
        options_refuse(app.name, "--live writes no file, so it cannot go with --output");
    }
    app.aspect = size[0] / size[1];
    app.samples = aliased ? 1 : 4;

    // FR_OK is zero, so this stops at the first call that fails.
    if (fr_context_create(NULL, &app.context, &app.error) ||
        fr_rasterizer_create(app.context, &app.rasterizer, &app.error) ||
        fr_image_create(app.context, (uint32_t)size[0], (uint32_t)size[1], desc->format, &app.picture, &app.error) ||
        (live && window_open(&app.window, app.name, &app.picture, &app.error))) {
        exit(example_finish(&app));
    }
    return app;
}

static bool next_in_window(example *app) {
    const bool goes_on = !app->drawing || window_show(&app->window, &app->picture, &app->error);
    app->seconds = (float)app->window.milliseconds / 1000;
    return goes_on;
}

static bool next_for_file(example *app) {
    if (app->drawing && app->seconds == app->final_seconds) {
        char default_path[64];
        (void)snprintf(default_path, sizeof default_path, "%s.png", app->name);
        fr_image_save(app->context, &app->picture, app->output ? app->output : default_path, NULL, &app->error);
        return false;
    }
    const float in_history = (float)app->frame / HISTORY_FRAMES_PER_SECOND;
    app->seconds = app->needs_history ? fminf(in_history, app->final_seconds) : app->final_seconds;
    return true;
}

bool example_next_frame(example *app) {
    app->frame += app->drawing;
    app->drawing = app->error.status == FR_OK && (app->window.handle ? next_in_window(app) : next_for_file(app));
    return app->drawing;
}

int example_finish(example *app) {
    window_close(&app->window);
    fr_image_destroy(app->context, &app->picture);
    fr_rasterizer_destroy(app->rasterizer);
    fr_context_destroy(app->context);
    if (app->error.status != FR_OK) {
        (void)fprintf(stderr, "%s: %s\n", app->name, app->error.message);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

// bench-depth-in-c MODEL POSES LAST.npy
// The C side of overhead.py. Draws a depth frame for each pose, twice over, and prints the second pass's seconds.
#include "frusta/io.h"
#include "frusta/render.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    WIDTH = 640,
    HEIGHT = 480,
    MOST_POSES = 1000,
};

static double poses[MOST_POSES][4][4];
static _Alignas(64) float pixels[HEIGHT][WIDTH];

static double seconds(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int main(int argc, char **argv) {
    FILE *file = argc == 4 ? fopen(argv[2], "rb") : NULL;
    if (!file) {
        (void)fputs("usage: bench-depth-in-c MODEL POSES LAST.npy\n", stderr);
        return 2;
    }
    const size_t count = fread(poses, sizeof poses[0], MOST_POSES, file);
    (void)fclose(file);

    fr_error error;
    fr_context *context = NULL;
    fr_scene *scene = NULL;
    fr_renderer *renderer = NULL;
    bool ok = fr_context_create(NULL, &context, &error) == FR_OK && fr_scene_create(context, &scene, &error) == FR_OK &&
              fr_scene_load(scene, argv[1], NULL, &error) == FR_OK &&
              fr_renderer_create(context, NULL, &renderer, &error) == FR_OK;
    const fr_image depth = {pixels, WIDTH, HEIGHT, FR_FORMAT_R32F};
    fr_render_desc desc = {.camera = {.intrinsics = {580, 580, 319.5, 239.5}, .pose_kind = FR_POSE_WORLD_TO_CAMERA},
                           .depth = &depth};
    double start = 0;
    for (int pass = 0; pass < 2; pass++) {
        start = seconds();
        for (size_t i = 0; ok && i < count; i++) {
            memcpy(desc.camera.pose, poses[i], sizeof desc.camera.pose);
            ok = fr_render(renderer, scene, &desc, &error) == FR_OK;
        }
    }
    (void)printf("%.9f\n", seconds() - start);
    ok = ok && fr_image_save(context, &depth, argv[3], NULL, &error) == FR_OK;
    if (!ok) {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    fr_renderer_destroy(renderer);
    fr_scene_destroy(scene);
    fr_context_destroy(context);
    return !ok;
}

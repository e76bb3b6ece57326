// render-model MODEL PICTURE: what `frusta render MODEL -o PICTURE` does.
#include <frusta/io.h>
#include <frusta/render.h>

#include <stdio.h>

int main(int argc, char **argv) {
    fr_error error = {.message = "usage: render-model MODEL PICTURE"};
    fr_context *context = NULL;
    fr_scene *scene = NULL;
    fr_renderer *renderer = NULL;
    fr_image picture = {0};
    fr_render_desc frame = {.color = &picture};

    // FR_OK is zero, so this stops at the first call that fails.
    const bool failed =
        argc != 3 || fr_context_create(NULL, &context, &error) || fr_scene_create(context, &scene, &error) ||
        fr_scene_load(scene, argv[1], NULL, &error) || fr_camera_framing(scene, NULL, &frame.camera, &error) ||
        fr_image_create(context, 1024, 1024, FR_FORMAT_RGBA8_SRGB, &picture, &error) ||
        fr_renderer_create(context, NULL, &renderer, &error) || fr_render(renderer, scene, &frame, &error) ||
        fr_image_save(context, &picture, argv[2], NULL, &error);
    if (failed) {
        (void)fprintf(stderr, "%s\n", error.message);
    }

    fr_renderer_destroy(renderer);
    fr_image_destroy(context, &picture);
    fr_scene_destroy(scene);
    fr_context_destroy(context);
    return failed;
}

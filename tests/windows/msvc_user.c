// examples/render_model.c with fixed paths, as a program that needs no C library of Microsoft's to start it.
#include <frusta/io.h>
#include <frusta/render.h>

__declspec(dllimport) void __stdcall ExitProcess(unsigned status); // NOLINT(readability-identifier-naming)
void start(void);

void start(void) {
    static fr_image picture;
    static fr_render_desc frame = {.color = &picture};
    fr_context *context = NULL;
    fr_scene *scene = NULL;
    fr_renderer *renderer = NULL;
    ExitProcess(fr_context_create(NULL, &context, NULL) || fr_scene_create(context, &scene, NULL) ||
                fr_scene_load(scene, "box.obj", NULL, NULL) || fr_camera_framing(scene, NULL, &frame.camera, NULL) ||
                fr_image_create(context, 1024, 1024, FR_FORMAT_RGBA8_SRGB, &picture, NULL) ||
                fr_renderer_create(context, NULL, &renderer, NULL) || fr_render(renderer, scene, &frame, NULL) ||
                fr_image_save(context, &picture, "a.png", NULL, NULL));
}

// demo-shell FOLDER: writes a textured sea shell there, as shell.obj with its material and texture.
#include "shell.h"

#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
    if (argc != 2) {
        (void)fputs("usage: demo-shell FOLDER\n", stderr);
        return 2;
    }
    if (chdir(argv[1]) != 0) {
        perror(argv[1]);
        return 1;
    }
    static shell model;
    shell_shape(&model);

    fr_error error;
    fr_context *context = NULL;
    fr_image texture = {0};
    bool failed =
        fr_context_create(NULL, &context, &error) || shell_light(&model, context, &error) ||
        fr_image_create(context, SHELL_TEXTURE_WIDTH, SHELL_TEXTURE_HEIGHT, FR_FORMAT_RGBA8_SRGB, &texture, &error);
    if (!failed) {
        shell_paint(&model, &texture);
        failed = shell_save(&model, &texture, context, &error);
    }
    if (failed) {
        (void)fprintf(stderr, "demo-shell: %s\n", error.message);
    }
    fr_image_destroy(context, &texture);
    fr_context_destroy(context);
    return failed;
}

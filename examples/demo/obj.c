// Saves the shell as files that any modelling program opens.
#include "shell.h"

#include "frusta/io.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define MATERIAL_FILE "shell.mtl"
#define TEXTURE_FILE "shell-color.png"

// The printers leave their failures to `ferror`.
typedef void printer(FILE *file, const shell *model);

static void print_material(FILE *file, const shell *model) {
    (void)model;
    (void)fputs("newmtl shell\nKd 1 1 1\nmap_Kd -clamp on " TEXTURE_FILE "\n", file);
}

static void print_mesh(FILE *file, const shell *model) {
    (void)fputs("mtllib " MATERIAL_FILE "\no shell\nusemtl shell\n", file);
    for (int v = 0; v < SHELL_VERTICES; v++) {
        const fr_vec3 p = model->positions[v];
        const fr_vec3 n = model->normals[v];
        const double along = (double)(v % SHELL_ALONG) / (SHELL_ALONG - 1);
        const int row = v / SHELL_ALONG;
        const double around = (double)row / (SHELL_AROUND - 1);
        // OBJ counts its second texture coordinate up from the bottom.
        (void)fprintf(file, "v %.5f %.5f %.5f\nvn %.3f %.3f %.3f\nvt %.5f %.5f\n", p.x, p.y, p.z, n.x, n.y, n.z, along,
                      1 - around);
    }
    for (int i = 0; i < 3 * SHELL_TRIANGLES; i += 3) {
        const uint32_t a = model->indices[i] + 1;
        const uint32_t b = model->indices[i + 1] + 1;
        const uint32_t c = model->indices[i + 2] + 1;
        (void)fprintf(file, "f %u/%u/%u %u/%u/%u %u/%u/%u\n", a, a, a, b, b, b, c, c, c);
    }
}

static fr_status save_text(const char *path, printer *print, const shell *model, fr_error *error) {
    FILE *file = fopen(path, "w");
    if (file) {
        print(file, model);
        const bool printed = !ferror(file);
        if (fclose(file) == 0 && printed) {
            return FR_OK;
        }
    }
    error->status = FR_ERROR_FILE;
    (void)snprintf(error->message, sizeof error->message, "%s: %s", path, strerror(errno));
    return error->status;
}

fr_status shell_save(const shell *model, const fr_image *texture, fr_context *context, fr_error *error) {
    const bool failed = fr_image_save(context, texture, TEXTURE_FILE, NULL, error) ||
                        save_text(MATERIAL_FILE, print_material, model, error) ||
                        save_text("shell.obj", print_mesh, model, error);
    return failed ? error->status : FR_OK;
}

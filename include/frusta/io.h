// Model and image files. Link with libfrusta-io.
#ifndef FRUSTA_IO_H
#define FRUSTA_IO_H

#include "frusta/base.h"
#include "frusta/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- Models ---------------------------------------------------------------------------------------------------------

typedef struct fr_load_desc {
    uint64_t reserved[16];
} fr_load_desc;

// Adds an OBJ, STL or PLY file to the scene. The content decides the format, and the path "-" is standard input.
// On failure the scene is as it was. `desc` may be NULL.
FR_API fr_status fr_scene_load(fr_scene *scene, const char *path, const fr_load_desc *desc, fr_error *error);

// ---- Images ---------------------------------------------------------------------------------------------------------

// Reads a PNG or JPEG file as FR_FORMAT_RGBA8_SRGB. The content decides the format. Free it with fr_image_destroy.
FR_API fr_status fr_image_load(fr_context *context, const char *path, fr_image *image, fr_error *error);

typedef enum fr_image_file {
    FR_IMAGE_FILE_BY_EXTENSION = 0,
    FR_IMAGE_FILE_PNG,
    FR_IMAGE_FILE_JPEG,
    FR_IMAGE_FILE_NPY,
    FR_IMAGE_FILE_RAW, // the bare rows, top first
} fr_image_file;

typedef struct fr_save_desc {
    fr_image_file file;
    uint64_t reserved[16];
} fr_save_desc;

// The file appears whole or not at all. The path "-" is standard output. `desc` may be NULL.
FR_API fr_status fr_image_save(fr_context *context, const fr_image *image, const char *path, const fr_save_desc *desc,
                               fr_error *error);

#ifdef __cplusplus
}
#endif

#endif

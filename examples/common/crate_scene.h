// The ten crates and their exercises, which the `crates` example and the web page both draw.
#ifndef EXAMPLES_COMMON_CRATE_SCENE_H
#define EXAMPLES_COMMON_CRATE_SCENE_H

#include <frusta/raster.h>

#define CRATES 10
#define CRATE_VERTICES 36

typedef struct crate_mesh {
    fr_vec3 positions[CRATE_VERTICES];
    fr_vec2 uvs[CRATE_VERTICES];
} crate_mesh;

// A unit cube's triangles, counter-clockwise from outside, with v growing downwards on each face.
crate_mesh crate_cube(void);
fr_mat4 crate_model_matrix(int crate, float seconds);

typedef struct crate_exercises {
    float fov_degrees;
    float aspect; // NaN for the picture's own
    float shift[3];
    float turn_degrees;
    bool no_depth_buffer, no_depth_clear, orthographic;
} crate_exercises;

typedef struct crate_scene {
    fr_geometry *cube;
    fr_texture *texture;
    fr_image depth;
} crate_scene;

typedef struct crate_frame {
    fr_rasterizer *rasterizer;
    const fr_image *picture; // of the size that the scene was made for
    uint32_t samples;
    float seconds;
    bool follows_another; // whose depths are still there
} crate_frame;

// `error` is required, and starts at FR_OK. Destroy the scene even after a failure.
crate_scene crate_scene_create(fr_context *context, const fr_image *picture, const char *texture_path, fr_error *error);
fr_status crate_scene_draw(const crate_scene *self, const crate_exercises *exercises, const crate_frame *frame,
                           fr_error *error);
void crate_scene_destroy(fr_context *context, crate_scene *self);

#endif

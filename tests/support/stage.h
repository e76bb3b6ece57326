// A scene under test, with the test's own record of what went into it.
#ifndef FRUSTA_TESTS_SUPPORT_STAGE_H
#define FRUSTA_TESTS_SUPPORT_STAGE_H

#include "frusta/render.h"
#include "support/shape.h"

// How a shape stands in the scene, as an object of its own.
typedef struct prop_desc {
    const fr_mat4 *transform;
    fr_dvec3 origin;
    bool vertex_colors;
    bool computed_normals;
    const fr_vec3 *color;             // this or `texture` gives it a material
    const fr_image *texture;          // sRGB, with no padding; must outlive the stage
    fr_material_map map;              // but for its image
    const fr_material_desc *material; // instead of those three
    const fr_vec4 *tangent;           // of every vertex
} prop_desc;

typedef struct prop {
    shape mesh;
    fr_dmat4 transform;
    fr_dvec3 origin;
    bool vertex_colors, has_material;
    fr_dvec3 color;
    fr_image texture;
    fr_material_map map;
    fr_material_desc material;
} prop;

typedef struct stage {
    fr_context *context;
    fr_scene *scene;
    fr_renderer *device; // on the one that FRUSTA_TEST_DEVICE names, kept because it is slow to start; or NULL
    prop *props;
    size_t prop_count;
    int warning_count;
    char warning[1024]; // the latest
} stage;

stage *stage_create(fr_context_desc desc);
void stage_destroy(stage *set);
// The stage takes over the shape's memory.
void stage_add(stage *set, shape mesh, prop_desc desc);
// A square about the origin that faces +Z, with an image upright on it.
void stage_add_card(stage *set, double half_side, prop_desc desc);
// From bytes R, G, B and A, marked as sRGB.
const fr_scene_image *stage_add_image(stage *set, uint32_t width, uint32_t height, const void *texels);
void stage_add_light(stage *set, fr_light_desc light);

fr_dvec3 prop_world_position(const prop *item, uint32_t vertex);

// A look-at camera's axes, worked out apart from the library's. `up` must not lie along the line of sight.
fr_basis camera_axes(const fr_camera *camera);
// Homogeneous: pixel (x / z, y / z) from the picture's top left, for a picture of this size.
fr_dvec3 camera_project(const fr_camera *camera, fr_dvec3 world, double width, double height);
double camera_distance_ahead(const fr_camera *camera, fr_dvec3 world);

#endif

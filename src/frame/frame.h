// Everything that one picture needs, worked out once for whichever back end draws it.
#ifndef FRUSTA_FRAME_FRAME_H
#define FRUSTA_FRAME_FRAME_H

#include "frusta/frame.h"
#include "math/double.h"
#include "scene/scene.h"

// The camera with every default settled. View space is right-handed, looking along -Z with +Y up.
typedef struct fr_frame_view {
    fr_dvec3 eye;
    fr_basis axes;
    bool orthographic;
    double half_width, half_height; // of the picture, at a distance of 1 unless it is orthographic
    double near_distance, far_distance;
    fr_convention convention;
    fr_mat4 view_to_clip;
} fr_frame_view;

// One mesh of one object. A position p reaches clip space as (p - pivot) * model_to_clip.
typedef struct fr_frame_item {
    const fr_mesh *mesh;
    uint32_t id;
    fr_mat4 model_to_clip;
    fr_vec3 pivot;
    fr_vec3 normal_to_view[3]; // where each of the model's axes sends a normal, up to a common scale
    bool mirrored;             // so its front faces wind the other way
    fr_vec3 color;             // linear
} fr_frame_item;

typedef struct fr_frame {
    const fr_scene *scene;
    const fr_image *color, *depth, *ids;
    uint32_t width, height;
    fr_frame_view view;
    bool lit, cull_back_faces, wireframe;
    float point_size;
    uint32_t samples;
    fr_vec4 background; // linear and premultiplied
    FR_ARRAY(fr_frame_item) items;
    uint64_t triangle_count;
} fr_frame;

// Checks `desc` and fills in the frame. Reuses the memory of `frame->items`, which the caller frees.
fr_status fr_frame_plan(fr_frame *frame, const fr_scene *scene, const fr_render_desc *desc, fr_error *error);
fr_status fr_frame_view_plan(fr_frame_view *view, const fr_scene_summary *scene, const fr_camera *camera, double aspect,
                             fr_error *error);

// Warns that the frame showed nothing, with the likely cause.
void fr_frame_warn_empty(const fr_frame *frame);

// What draws frames on some device.
typedef struct fr_backend {
    // Adds to the times and counts in `stats`.
    fr_status (*draw)(struct fr_backend *backend, const fr_frame *frame, fr_render_stats *stats, fr_error *error);
    void (*destroy)(struct fr_backend *backend);
} fr_backend;

#endif

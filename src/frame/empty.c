// Why a frame showed nothing, judged from where the primitives lie against the view.
#include "base/lens.h"
#include "frame/frame.h"

// Where a vertex is, in bits. A triangle whose corners share one is wholly there.
enum {
    BEHIND = 1,
    TOO_NEAR = 2,
    TOO_FAR = 4,
    LEFT = 8,
    RIGHT = 16,
    BELOW = 32,
    ABOVE = 64
};
#define ASIDE (LEFT | RIGHT | BELOW | ABOVE)

// How far a triangle got, from the least to the most.
typedef enum fate {
    BEHIND_CAMERA,
    OUT_OF_VIEW,
    PAST_PLANES,
    CULLED,
    MASKED,
    BETWEEN_SAMPLES
} fate;

static unsigned locate(const fr_frame *frame, fr_dvec3 p) {
    const fr_frame_view *view = &frame->view;
    if (fr_depth_is_along_ray(frame->lens.model)) {
        return (fr_dvec3_length(p) < view->near_distance) * TOO_NEAR |
               (fr_dvec3_length(p) > view->far_distance) * TOO_FAR |
               (frame->lens.model == FR_LENS_FISHEYE && p.z >= 0) * BEHIND;
    }
    const double distance = -p.z;
    const double spread = view->orthographic ? 1 : distance;
    const double above_middle = p.y - view->middle_y * spread;
    const double x = (p.x - view->middle_x * spread - above_middle * view->skew / view->half_height) / view->half_width;
    const double y = above_middle / view->half_height;
    return (distance <= 0) * BEHIND | (distance < view->near_distance) * TOO_NEAR |
           (distance > view->far_distance) * TOO_FAR | (x < -spread) * LEFT | (x > spread) * RIGHT |
           (y < -spread) * BELOW | (y > spread) * ABOVE;
}

static fate judge_triangle(const fr_frame *frame, const fr_frame_batch *batch, const fr_dvec3 corners[3],
                           unsigned *planes) {
    const unsigned shared = locate(frame, corners[0]) & locate(frame, corners[1]) & locate(frame, corners[2]);
    if (shared & (BEHIND | ASIDE)) {
        return shared & BEHIND ? BEHIND_CAMERA : OUT_OF_VIEW;
    }
    if (shared) {
        *planes |= shared;
        return PAST_PLANES;
    }
    const fr_dvec3 normal = fr_dvec3_triangle_normal(corners[0], corners[1], corners[2]);
    const double away = frame->view.orthographic ? -normal.z : fr_dvec3_dot(normal, corners[0]);
    if (batch->culls_back && (batch->mirrored ? -away : away) > 0) {
        return CULLED;
    }
    return batch->layer == FR_LAYER_MASKED ? MASKED : BETWEEN_SAMPLES;
}

static void judge_mesh(const fr_frame *frame, const fr_frame_batch *batch, const fr_object *object, uint64_t counts[],
                       unsigned *planes) {
    const fr_mesh *mesh = batch->mesh;
    const fr_dmat4 model_to_view = fr_object_to_local(object, frame->view.axes, frame->view.eye);
    // A line or a point is judged as a triangle with no area.
    const size_t corner_count = fr_corners_each(mesh->primitive);
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        fr_dvec3 corners[3];
        for (size_t j = 0; j < 3; j++) {
            corners[j] = fr_dmat4_transform_point(
                model_to_view, fr_dvec3_from(mesh->positions[mesh->indices[corner_count * i + j % corner_count]]));
        }
        counts[judge_triangle(frame, batch, corners, planes)]++;
    }
}

bool fr_frame_is_transparent(const fr_frame *frame) {
    for (size_t i = 0; i < frame->batches.count; i++) {
        const fr_material_desc *material = frame->batches.items[i].material;
        if (material->alpha_mode != FR_ALPHA_BLEND || material->transparency < 1) {
            return false;
        }
    }
    return frame->batches.count > 0;
}

const char *fr_frame_why_empty(const fr_frame *frame) {
    const fr_scene *scene = frame->scene;
    if (frame->items.count == 0) {
        return scene->objects.count ? "every object is hidden" : "the scene is empty";
    }
    if (fr_frame_is_transparent(frame)) {
        return "every material is fully transparent";
    }
    uint64_t counts[BETWEEN_SAMPLES + 1] = {0};
    unsigned planes = 0;
    for (size_t i = 0; i < frame->batches.count; i++) {
        const fr_frame_batch *batch = &frame->batches.items[i];
        for (uint32_t j = batch->first_item; j < batch->first_item + batch->item_count; j++) {
            judge_mesh(frame, batch, &scene->objects.items[frame->items.items[j].object], counts, &planes);
        }
    }
    const uint64_t in_view = counts[MASKED] + counts[BETWEEN_SAMPLES];
    // A closed model that is merely too small also has about half of its faces culled.
    if (counts[CULLED] > 4 * in_view) {
        return "the triangles in view face away from the camera, and back faces are culled";
    }
    if (counts[PAST_PLANES] > in_view) {
        if (planes == (TOO_NEAR | TOO_FAR)) {
            return "no surface lies between the near and far planes";
        }
        return planes == TOO_NEAR ? "the model is closer than the near plane" : "the model is beyond the far plane";
    }
    if (counts[MASKED] > counts[BETWEEN_SAMPLES]) {
        return "the surfaces in view are below their alpha cutoff, or too small to cover a sample";
    }
    if (counts[BETWEEN_SAMPLES] && frame->lens.model == FR_LENS_FISHEYE) {
        return "the model is outside the field of view, or too small to cover a sample";
    }
    if (counts[BETWEEN_SAMPLES]) {
        return "the model is too small to cover a sample, is seen edge-on, or is just outside the view";
    }
    return counts[OUT_OF_VIEW] ? "the model is outside the field of view" : "the model is behind the camera";
}

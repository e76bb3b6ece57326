// Point clouds in colour: the size at which their points close the surface, and which are shaded by their depths.
#include "frame/steps.h"

#define OVERLAP 1.2 // a random sample has a few gaps far wider than the rest

// The greatest scale along any axis of any instance. All instances share one point size, which must close each's gaps.
static double scale_of(const fr_frame *frame, const fr_frame_batch *batch) {
    double scale = 0;
    for (size_t i = batch->first_item; i < batch->first_item + batch->item_count; i++) {
        const float *m = frame->scene->objects.items[frame->items.items[i].object].transform.m;
        for (size_t axis = 0; axis < 3; axis++) {
            scale = fmax(scale, fr_dvec3_length((fr_dvec3){m[4 * axis], m[4 * axis + 1], m[4 * axis + 2]}));
        }
    }
    return scale;
}

void fr_frame_plan_clouds(fr_frame *frame, const fr_scene_summary *scene, const fr_render_desc *desc) {
    const bool physical = fr_is_physically_shaded(desc);
    const double pixel = 2 * frame->view.half_height / frame->height; // at a w of 1
    double widest = 0;
    for (size_t i = 0; desc->color && i < frame->batches.count; i++) {
        fr_frame_batch *batch = &frame->batches.items[i];
        if (batch->mesh->primitive == FR_POINTS && batch->mesh->point_spacing > 0) {
            const double side = batch->mesh->point_spacing * scale_of(frame, batch) * OVERLAP;
            batch->point_scale = desc->point_size > 0 ? 0 : (float)fmin(side / pixel, 1e30);
            batch->has_relief = physical && !batch->mesh->normals && !batch->material->unlit && !batch->glows;
            widest = batch->has_relief ? fmax(widest, side) : widest;
        }
    }
    // A slope is measured across a few points, on an image of half the picture's size.
    const double texels = fmin(widest / fr_pixel_in_scene(frame, scene), FR_MAX_POINT_SIZE) / 2;
    frame->filters.relief_radius = (int32_t)fmax(round(texels / 2), 1);
}

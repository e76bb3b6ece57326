// What a frame's glass needs. Glass that only tints is blended like any other surface, a channel at a time. Glass that
// bends or blurs looks up the backdrop: the picture without the nearest such glass or what is in front of that, and
// with any glass behind it as a tint.
#include "base/image.h"
#include "frame/steps.h"

#define LEAST_BLURRING_ROUGHNESS 0.05F

// A ray that a rough surface turns spreads as far as the next thing that it meets. That is taken to be this share of
// the picture's height away, so a picture of any size has the same look.
#define BLUR_REACH 0.25F

fr_glass_kind fr_glass_kind_of(const fr_material_desc *material, fr_shading shading) {
    if (shading != FR_SHADING_PBR || material->transmission == 0) {
        return FR_NOT_GLASS;
    }
    const bool is_rough = material->roughness > LEAST_BLURRING_ROUGHNESS || material->specular_glossiness;
    return material->ior == 1        ? FR_GLASS_TINTS
           : is_rough                ? FR_GLASS_BLURS
           : material->thickness > 0 ? FR_GLASS_BENDS
                                     : FR_GLASS_TINTS;
}

// Over a transparent background a tint must know what is behind it, since one alpha cannot be blended by channels.
bool fr_reads_backdrop(const fr_frame *frame, fr_glass_kind glass) {
    return glass >= (frame->background.w < 1 ? FR_GLASS_TINTS : FR_GLASS_BENDS);
}

// ---- Where the backdrop is needed -----------------------------------------------------------------------------------

// Where a batch's bounds show: x and y in pixels from the picture's top left corner, and z as the distance ahead of the
// eye. They are first grown by `length` in the mesh's units, and then by `pixels`. A lens bends their sides, so through
// one they are taken to show everywhere.
static fr_bounds extent_of(const fr_frame *frame, const fr_frame_batch *batch, double length, double pixels) {
    if (frame->lens.model) {
        return (fr_bounds){fr_bounds_empty().max, fr_bounds_empty().min};
    }
    const fr_dvec3 growth = {length, length, length};
    const fr_dvec3 low = fr_dvec3_sub(fr_dvec3_from(batch->mesh->bounds_min), growth);
    const fr_dvec3 high = fr_dvec3_add(fr_dvec3_from(batch->mesh->bounds_max), growth);
    const fr_dmat4 view_to_clip = fr_dmat4_from(frame->view.view_to_clip);
    pixels += batch->point_scale > 0 ? FR_MAX_POINT_SIZE : batch->faces_eye ? frame->point_size : 0;
    fr_bounds all = fr_bounds_empty();
    for (size_t i = 0; i < 8 * (size_t)batch->item_count; i++) {
        const fr_frame_item *item = &frame->items.items[batch->first_item + i / 8];
        const fr_dvec3 corner = fr_bounds_corner((fr_bounds){low, high}, (int)(i % 8));
        const fr_dvec3 seen = fr_dmat4_transform_point(fr_dmat4_from(item->model_to_view),
                                                       fr_dvec3_sub(corner, fr_dvec3_from(item->pivot)));
        const double w = frame->view.orthographic ? 1 : -seen.z;
        const fr_dvec3 clip = fr_dmat4_transform_point(view_to_clip, seen);
        const fr_dvec3 place = {w > 0 ? (1 + clip.x / w) * frame->width / 2 : 0,
                                w > 0 ? (1 - clip.y / w) * frame->height / 2 : 0, -seen.z};
        const fr_dvec3 reach = {w > 0 ? pixels : INFINITY, w > 0 ? pixels : INFINITY, 0};
        all = fr_bounds_union(all, (fr_bounds){fr_dvec3_sub(place, reach), fr_dvec3_add(place, reach)});
    }
    return all;
}

// All of the backdrop that a batch of glass may read. A ray goes no farther than the thickness, and the blur's taps no
// more than ten times its deviation.
static fr_bounds reach_of(const fr_frame *frame, const fr_frame_batch *batch) {
    const fr_material_desc *material = batch->material;
    const double roughness = material->specular_glossiness ? 1 : material->roughness;
    const double deviation = roughness * roughness * (1 - 1 / material->ior) * frame->backdrop.blur_reach;
    return extent_of(frame, batch, material->thickness, 8 + 10 * deviation);
}

static fr_frame_area area_of(const fr_frame *frame, fr_bounds e) {
    const fr_dvec3 size = {frame->width, frame->height, 0};
    const fr_dvec3 low = fr_bounds_nearest((fr_bounds){.max = size}, e.min);
    const fr_dvec3 high = fr_bounds_nearest((fr_bounds){low, size}, e.max);
    return (fr_frame_area){(uint32_t)low.x, (uint32_t)low.y, (uint32_t)ceil(high.x) - (uint32_t)low.x,
                           (uint32_t)ceil(high.y) - (uint32_t)low.y};
}

static bool may_hide(fr_bounds e, fr_bounds glass) {
    return e.min.x <= glass.max.x && glass.min.x <= e.max.x && e.min.y <= glass.max.y && glass.min.y <= e.max.y &&
           e.min.z <= glass.max.z;
}

void fr_frame_plan_glass(fr_frame *frame) {
    const fr_image *color = frame->outputs[FR_TARGET_COLOR];
    frame->backdrop = (fr_frame_backdrop){
        .view_to_clip = frame->view.view_to_clip,
        .size = {(float)frame->width, (float)frame->height},
        .blur_reach = BLUR_REACH * (float)frame->height,
        .is_on_white = frame->background.w < 1,
        .is_for_bytes = color && fr_format_has_bytes(color->format),
    };
    fr_glass_kind most = FR_NOT_GLASS;
    fr_bounds read = fr_bounds_empty();
    fr_bounds refracting = fr_bounds_empty();
    for (size_t i = 0; color && i < frame->batches.count; i++) {
        const fr_frame_batch *batch = &frame->batches.items[i];
        if (fr_reads_backdrop(frame, batch->glass)) {
            most = FR_MAX(most, batch->glass);
            read = fr_bounds_union(read, reach_of(frame, batch));
            refracting = batch->glass >= FR_GLASS_BENDS ? fr_bounds_union(refracting, extent_of(frame, batch, 0, 1))
                                                        : refracting;
        }
    }
    frame->backdrop_area = area_of(frame, read);
    if (frame->backdrop_area.width && frame->backdrop_area.height) {
        frame->backdrop.levels =
            most == FR_GLASS_BLURS ? 32 - (uint32_t)__builtin_clz(frame->width | frame->height) : 1;
    }
    for (size_t i = 0; most >= FR_GLASS_BENDS && i < frame->batches.count; i++) {
        fr_frame_batch *batch = &frame->batches.items[i];
        batch->may_hide_glass = may_hide(extent_of(frame, batch, 0, 1), refracting);
    }
}

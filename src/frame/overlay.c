// What is drawn over a picture: the caller's shapes and the gizmo, as marks in pixels.
#include "frame/steps.h"

// Cuts off what lies far outside the picture, or a float could not place the edges that are inside it.
static fr_overlay_shape near_picture(const fr_frame *frame, fr_overlay_shape shape) {
    const float reach = (float)(frame->width + frame->height) + 2;
    const fr_dvec3 from = {shape.from.x, shape.from.y, 0};
    const fr_dvec3 to = {shape.to.x, shape.to.y, 0};
    fr_vec2 *const ends[] = {&shape.from, &shape.to};
    for (int i = 0; i < 2; i++) {
        fr_vec2 *end = ends[i];
        if (shape.kind == FR_OVERLAY_RECTANGLE) {
            *end = (fr_vec2){fminf(fmaxf(end->x, -reach), reach), fminf(fmaxf(end->y, -reach), reach)};
        } else if (shape.kind == FR_OVERLAY_LINE && !fr_dvec3_is_zero(fr_dvec3_sub(to, from))) {
            const fr_dvec3 axis = fr_dvec3_normalize(fr_dvec3_sub(to, from));
            const fr_dvec3 nearer = fr_dvec3_length(from) < fr_dvec3_length(to) ? from : to;
            const double along = fr_dvec3_dot(i ? to : from, axis);
            const fr_dvec3 cut = fr_dvec3_add_scaled(nearer, axis, copysign(reach, along) - fr_dvec3_dot(nearer, axis));
            *end = fabs(along) > reach ? (fr_vec2){(float)cut.x, (float)cut.y} : *end;
        }
    }
    return shape;
}

static bool add_shape(fr_frame *frame, fr_overlay_shape shape) {
    const fr_vec3 color = fr_linear_color(shape.color ? shape.color : FR_RGB(0xffffff));
    const float alpha = 1 - shape.transparency;
    const float half_width = (shape.width > 0 ? shape.width : 1) / 2;
    const fr_dvec3 half = {(shape.to.x - (double)shape.from.x) / 2, (shape.to.y - (double)shape.from.y) / 2, 0};
    const double half_length = fr_dvec3_length(half);
    fr_frame_mark mark = {
        .center = {(float)(shape.from.x + half.x), (float)(shape.from.y + half.y)},
        .axis = {1, 0},
        .half_size = {(float)fabs(half.x), (float)fabs(half.y)},
        .round = shape.kind == FR_OVERLAY_DISC,
        .color = {color.x * alpha, color.y * alpha, color.z * alpha, alpha},
    };
    if (mark.round) {
        mark.center = shape.from;
        mark.half_size = (fr_vec2){half_width, half_width};
    } else if (shape.kind == FR_OVERLAY_LINE && half_length > 0) {
        mark.axis = (fr_vec2){(float)(half.x / half_length), (float)(half.y / half_length)};
        mark.half_size = (fr_vec2){(float)half_length, half_width};
    }
    return FR_PUSH(frame->scene->context, frame->overlay, mark);
}

// An arm, and at its end a disc with the axis's letter.
static bool add_gizmo_arm(fr_frame *frame, int axis, fr_dvec3 direction) {
    static const uint32_t colors[3] = {FR_RGB(0xff4d5e), FR_RGB(0x7ed321), FR_RGB(0x3d9bff)};
    static const fr_vec2 strokes[3][3][2] = {{{{-1, -1}, {1, 1}}, {{1, -1}, {-1, 1}}},
                                             {{{-1, -1}, {0, 0.1F}}, {{1, -1}, {0, 0.1F}}, {{0, 0}, {0, 1.1F}}},
                                             {{{-1, -1}, {1, -1}}, {{0.9F, -1}, {-0.9F, 1}}, {{-1, 1}, {1, 1}}}};
    const float length = fmaxf(12, (float)FR_MIN(frame->width, frame->height) / 16);
    const fr_vec2 root = {1.5F * length, (float)frame->height - 1.5F * length};
    const fr_vec2 tip = {root.x + (float)direction.x * length, root.y - (float)direction.y * length};
    const float pen = fmaxf(2, length / 16);
    const float letter = length / 12;
    bool added =
        add_shape(frame, (fr_overlay_shape){FR_OVERLAY_LINE, root, tip, .width = pen, .color = colors[axis]}) &&
        add_shape(frame, (fr_overlay_shape){FR_OVERLAY_DISC, tip, .width = 5 * letter, .color = colors[axis]});
    for (int i = 0; i < 3 && letter >= 2; i++) {
        const fr_vec2 *ends = strokes[axis][i];
        added &= add_shape(frame, (fr_overlay_shape){.kind = FR_OVERLAY_LINE,
                                                     .from = {tip.x + ends[0].x * letter, tip.y + ends[0].y * letter},
                                                     .to = {tip.x + ends[1].x * letter, tip.y + ends[1].y * letter},
                                                     .width = letter / 2.5F,
                                                     .color = FR_RGB(0x101010)});
    }
    return added;
}

static bool add_gizmo(fr_frame *frame) {
    const fr_basis axes = frame->view.axes;
    const fr_dvec3 seen[3] = {fr_basis_to_local(axes, (fr_dvec3){1, 0, 0}),
                              fr_basis_to_local(axes, (fr_dvec3){0, 1, 0}),
                              fr_basis_to_local(axes, (fr_dvec3){0, 0, 1})};
    const int farthest = seen[0].z <= fmin(seen[1].z, seen[2].z) ? 0 : seen[1].z <= seen[2].z ? 1 : 2;
    const int middle = (farthest + (seen[(farthest + 1) % 3].z <= seen[(farthest + 2) % 3].z ? 1 : 2)) % 3;
    const int nearest = 3 - farthest - middle;
    return add_gizmo_arm(frame, farthest, seen[farthest]) && add_gizmo_arm(frame, middle, seen[middle]) &&
           add_gizmo_arm(frame, nearest, seen[nearest]);
}

bool fr_frame_plan_overlay(fr_frame *frame, const fr_render_desc *desc) {
    frame->overlay.count = 0;
    bool added = !desc->gizmo || add_gizmo(frame);
    for (uint32_t i = 0; added && i < desc->overlay_count; i++) {
        added = add_shape(frame, near_picture(frame, desc->overlay[i]));
    }
    return added;
}

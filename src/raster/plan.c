#include "raster/plan.h"

#include "base/error.h"
#include "raster/effect.h"
#include "raster/geometry.h"

#include <math.h>
#include <string.h>

// Depth that is clamped is still clipped, but so far out in NDC that only a vertex at the eye is. Its slopes stay
// finite.
#define UNCLIPPED_Z 0x1p40F

// The target's pixels that lie in a rectangle of the convention's window. Its height may be negative.
static fr_box pixels_in(const fr_pass_plan *plan, double x, double y, double width, double height) {
    double top = FR_MIN(y, y + height);
    if (plan->desc->convention.window_y == FR_Y_UP) {
        top = plan->pixels.max[1] + 1 - top - fabs(height);
    }
    const double low[2] = {x, top};
    const double high[2] = {x + width, top + fabs(height)};
    fr_box box;
    for (int axis = 0; axis < 2; axis++) {
        const double size = plan->pixels.max[axis] + 1;
        box.min[axis] = (int32_t)ceil(fmin(fmax(low[axis], 0), size) - 0.5);
        box.max[axis] = (int32_t)ceil(fmin(fmax(high[axis], 0), size) - 0.5) - 1;
    }
    return box;
}

static void plan_viewport(const fr_pass_plan *plan, fr_viewport viewport, fr_draw_plan *draw) {
    const fr_convention convention = plan->desc->convention;
    const double sampled_at = convention.pixel_center == FR_PIXEL_CENTER_INTEGER ? 0 : 0.5;
    const double inset = convention.pixel_center == FR_PIXEL_CENTER_ENDS ? 0.5 : 0;
    const double half_width = viewport.width / 2.0;
    const double half_height = viewport.height / 2.0;
    const double center_y = viewport.y + half_height - sampled_at;
    const double down = convention.viewport_y == FR_Y_DOWN ? 1 : -1;
    draw->scale[0] = (float)(FR_SUBPIXELS * (half_width - inset));
    draw->scale[1] = (float)(FR_SUBPIXELS * (half_height - copysign(inset, half_height)) * down);
    draw->offset[0] = (float)(FR_SUBPIXELS * (viewport.x + half_width - sampled_at));
    draw->offset[1] =
        (float)(FR_SUBPIXELS * (convention.window_y == FR_Y_UP ? plan->pixels.max[1] - center_y : center_y));

    const float lowest_z = convention.clip_depth == FR_CLIP_MINUS_W_TO_W ? -1 : 0;
    draw->z_range[0] = draw->desc->clamp_depth ? -UNCLIPPED_Z : lowest_z;
    draw->z_range[1] = draw->desc->clamp_depth ? UNCLIPPED_Z : 1;
    const double depth_scale = ((double)viewport.max_depth - viewport.min_depth) / (1.0 - lowest_z);
    draw->scale[2] = (float)(plan->key_scale * depth_scale);
    draw->offset[2] = (float)(plan->key_scale * (viewport.min_depth - lowest_z * depth_scale));

    draw->pixels = pixels_in(plan, viewport.x, viewport.y, viewport.width, viewport.height);
}

static fr_depth_plan plan_depth(const fr_pass_plan *plan, const fr_draw_plan *draw, fr_viewport viewport) {
    const fr_draw *desc = draw->desc;
    const bool reversed = plan->key_scale < 0;
    const uint32_t accepted = fr_accepted_by(desc->depth_compare, reversed ? FR_COMPARE_GREATER : FR_COMPARE_LESS);
    const uint32_t mirrored = (accepted & FR_ACCEPT_EQUAL) | (accepted & FR_ACCEPT_LESS ? FR_ACCEPT_GREATER : 0) |
                              (accepted & FR_ACCEPT_GREATER ? FR_ACCEPT_LESS : 0);
    const float away = reversed ? -1 : 1;
    const float from = plan->key_scale * (desc->clamp_depth ? viewport.min_depth : 0);
    const float to = plan->key_scale * (desc->clamp_depth ? viewport.max_depth : 1);
    fr_depth_plan depth = {
        .accepted = reversed ? mirrored : accepted,
        .biased = desc->depth_bias.constant != 0 || desc->depth_bias.slope != 0,
        .bias = {away * desc->depth_bias.constant, away * desc->depth_bias.slope,
                 plan->key_scale * desc->depth_bias.clamp},
        .whole = fabsf(plan->key_scale) == FR_D24_STEPS,
        .range = {FR_MIN(from, to), FR_MAX(from, to)},
    };
    depth.adjusted = depth.whole || depth.biased || desc->clamp_depth || draw->shader->writes_depth;
    const bool needs_hidden_samples = depth.bias.constant < 0 || depth.bias.slope < 0 || desc->clamp_depth ||
                                      draw->shader->writes_depth || desc->stencil || desc->back_stencil ||
                                      (depth.accepted & FR_ACCEPT_GREATER);
    depth.slack = needs_hidden_samples ? INFINITY : (float)depth.whole;
    return depth;
}

static void plan_faces(const fr_pass_plan *plan, fr_draw_plan *draw) {
    const fr_draw *desc = draw->desc;
    const unsigned front_face = desc->front_face ? desc->front_face : plan->desc->convention.front_face;
    draw->front_sign = front_face == FR_CLOCKWISE ? 1 : -1;
    const uint32_t corners = desc->geometry->corner_count;
    if (desc->cull != FR_CULL_NONE && corners == 3) {
        draw->culled_sign = desc->cull == FR_CULL_FRONT ? draw->front_sign : -draw->front_sign;
    }
    draw->as_quads = corners < 3 || desc->wireframe;
    if (draw->as_quads) {
        const float size = corners == 1 ? desc->point_size : desc->line_width;
        draw->quad_size = size > 0 ? size : 1;
    }
}

// A float's step is 2^-24 to 2^-23 of its value, so a bias counts in about the mean of those.
static void plan_lens(fr_draw_plan *draw) {
    const fr_draw *desc = draw->desc;
    draw->segment_count = !draw->as_quads ? 0 : desc->geometry->corner_count == 3 ? 3 : 1;
    draw->as_quads = false;
    draw->lens_down = copysignf(1, draw->scale[1]);
    draw->lens_key = desc->lens->near_distance * fmaxf(1 + desc->depth_bias.constant * 0x1.6p-24F, 0x1p-8F);
}

static bool can_defer_shading(const fr_pass_plan *plan, const fr_draw_plan *draw) {
    const fr_draw *desc = draw->desc;
    bool replaces_color = true;
    for (int i = 0; i < plan->target_count; i++) {
        const fr_target_state state = fr_target_state_in(desc, plan->targets[i].slot);
        replaces_color &= !state.blend && !state.kept_channels;
    }
    return (draw->depth.accepted & ~FR_ACCEPT_EQUAL) == FR_ACCEPT_LESS && !desc->keep_depth && replaces_color &&
           !desc->stencil && !desc->back_stencil && !draw->shader->discards && !draw->shader->writes_depth;
}

static uint32_t phase_of(const fr_pass_plan *plan, const fr_draw_plan *draw) {
    const bool is_ordered = !can_defer_shading(plan, draw);
    if (!plan->draws.count) {
        return is_ordered;
    }
    const fr_draw_plan *last = &plan->draws.items[plan->draws.count - 1];
    return last->phase + (fr_phase_is_ordered(last->phase) != is_ordered ? 1
                          : !last->desc->sorting != !draw->desc->sorting ? 2
                                                                         : 0);
}

bool fr_writes_color(const fr_pass *pass, const fr_draw *draw) {
    for (int slot = FR_COLOR_SLOT; slot < FR_MAX_TARGETS; slot++) {
        if (fr_target_in(pass, slot).image && fr_target_state_in(draw, slot).kept_channels != FR_ALL_CHANNELS) {
            return true;
        }
    }
    return false;
}

static fr_draw_plan plan_draw(const fr_pass_plan *plan, const fr_draw *desc, fr_viewport whole_target) {
    static const fr_shader no_shader = {0};
    fr_draw_plan draw = {
        .desc = desc,
        .shader = desc->shader ? desc->shader : &no_shader,
        .first_cluster = plan->cluster_count,
        .writes_color = fr_writes_color(plan->desc, desc),
    };
    const fr_viewport viewport = desc->viewport ? *desc->viewport : whole_target;
    plan_viewport(plan, viewport, &draw);
    const fr_rect *scissor = desc->scissor;
    if (scissor) {
        draw.pixels =
            fr_box_overlap(draw.pixels, pixels_in(plan, scissor->x, scissor->y, scissor->width, scissor->height));
    }
    if (!fr_box_is_empty(draw.pixels)) {
        draw.cluster_count = (size_t)desc->geometry->cluster_count * FR_MAX(desc->instance_count, 1);
    }
    plan_faces(plan, &draw);
    if (desc->lens) {
        plan_lens(&draw);
    }
    draw.depth = plan_depth(plan, &draw, viewport);
    draw.phase = phase_of(plan, &draw);
    return draw;
}

static void plan_clear(const fr_pass *pass, fr_target given, fr_target_plan *target) {
    const fr_vec4 clear = given.clear_color;
    fr_lanes rgba[4] = {{clear.x}, {clear.y}, {clear.z}, {clear.w}};
    if (target->tone_mapped) {
        pass->tone_map(pass->tone_map_uniforms, 1, (float *)rgba);
    }
    memcpy(target->clear, &clear, sizeof clear);
    for (int channel = 0; channel < 4; channel++) {
        memcpy(&target->mapped_clear[channel], rgba[channel], sizeof(float));
    }
    if (given.image->format == FR_FORMAT_R32U) {
        target->clear[0] = target->mapped_clear[0] = (int32_t)given.clear_integer;
    }
}

static bool sorts(const fr_pass *pass) {
    bool found = false;
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        found |= pass->draws[i].sorting != FR_UNSORTED;
    }
    return found;
}

static void add_target(fr_pass_plan *plan, int slot) {
    const fr_pass *pass = plan->desc;
    const fr_target given = fr_target_in(pass, slot);
    const bool is_color = slot == FR_COLOR_SLOT;
    fr_target_plan *target = &plan->targets[plan->target_count++];
    *target = (fr_target_plan){
        .image = given.image,
        .slot = slot,
        .first_plane = plan->plane_count,
        .output = is_color ? offsetof(fr_pixel_batch, color)
                           : offsetof(fr_pixel_batch, targets) + slot * sizeof(fr_target_output),
        .load = given.load,
        .tone_mapped = is_color && pass->tone_map,
        .unpremultiply = is_color && pass->unpremultiply,
    };
    // A tone map, a division by alpha and sorted draws read channels that are not stored.
    const bool is_scalar = given.image->format == FR_FORMAT_R32F || given.image->format == FR_FORMAT_R32U;
    target->channels =
        is_scalar && !target->tone_mapped && !target->unpremultiply && !(is_color && sorts(pass)) ? 1 : 4;
    plan_clear(pass, given, target);
    plan->plane_count += (size_t)target->channels * plan->samples;
    plan->loads_targets |= given.load;
}

const fr_image *fr_first_image(const fr_pass *pass) {
    for (int slot = FR_COLOR_SLOT; slot < FR_MAX_TARGETS; slot++) {
        if (fr_target_in(pass, slot).image) {
            return fr_target_in(pass, slot).image;
        }
    }
    return pass->depth;
}

static void plan_targets(const fr_pass *pass, fr_pass_plan *plan) {
    const fr_image *image = fr_first_image(pass);
    plan->desc = pass;
    plan->pixels = (fr_box){{0, 0}, {(int32_t)image->width - 1, (int32_t)image->height - 1}};
    plan->samples = pass->samples ? (int)pass->samples : 1;
    plan->target_count = 0;
    plan->plane_count = 0;
    plan->loads_targets = false;
    for (int slot = FR_COLOR_SLOT; slot < FR_MAX_TARGETS; slot++) {
        if (fr_target_in(pass, slot).image) {
            add_target(plan, slot);
        }
    }
    // The rule is top-left in the convention's own window, which OpenGL's picture shows upside down.
    plan->fill_rule_sign = pass->convention.window_y == FR_Y_UP ? -1 : 1;
    plan->last_vertex_provokes = pass->convention.provoking_vertex == FR_PROVOKING_LAST;

    const bool reversed = pass->convention.reversed_depth;
    const bool d24s8 = pass->depth && pass->depth->format == FR_FORMAT_D24S8;
    plan->has_stencil = d24s8;
    plan->key_scale = (d24s8 ? FR_D24_STEPS : 1) * (reversed ? -1.0F : 1.0F);
    const double clear_key = (double)plan->key_scale * (pass->has_clear_depth ? pass->clear_depth : (float)!reversed);
    plan->clear_key = (float)(d24s8 ? rint(clear_key) : clear_key);
}

static size_t count_effects(const fr_pass *pass) {
    size_t count = 0;
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        count += pass->draws[i].effect != NULL;
    }
    return count;
}

fr_status fr_plan_pass(const fr_context *context, const fr_pass *pass, fr_pass_plan *plan, fr_error *error) {
    FR_TRY(fr_check_pass(pass, error));
    plan->draws.count = 0;
    plan->cluster_count = 0;
    plan->effects.count = 0;
    const size_t effect_count = count_effects(pass);
    if (!FR_RESERVE(context, plan->draws, pass->draw_count) || !FR_RESERVE(context, plan->effects, effect_count)) {
        return FR_OUT_OF_MEMORY(error);
    }
    plan->context = context;
    plan->bins_by_bounds = !pass->only_count || pass->max_fragments;
    plan_targets(pass, plan);
    const fr_viewport whole_target =
        fr_viewport_full(pass->convention, (uint32_t)plan->pixels.max[0] + 1, (uint32_t)plan->pixels.max[1] + 1);
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        const fr_draw *desc = &pass->draws[i];
        if (desc->effect) {
            desc = fr_expand_effect(context, pass->convention, desc, &plan->effects.items[plan->effects.count++]);
        }
        const fr_draw_plan draw = plan_draw(plan, desc, whole_target);
        if (draw.cluster_count) {
            plan->draws.items[plan->draws.count++] = draw;
            plan->cluster_count += draw.cluster_count;
            plan->has_stencil |= draw.desc->stencil || draw.desc->back_stencil;
        }
    }
    return FR_OK;
}

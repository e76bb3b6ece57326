#include "raster/plan.h"

#include "base/error.h"
#include "base/image.h"
#include "raster/geometry.h"

#include <math.h>

#define VIEWPORT_REACH 30000 // pixels; inside the safe band

static fr_status check_shader(const fr_shader *shader, uint32_t i, fr_error *error) {
    if (!shader || !shader->pixel) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "draws[%u].shader%s is NULL, but the pass has a colour target", i,
                       shader ? ".pixel" : "");
    }
    if (shader->varying_count > FR_MAX_VARYINGS) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "draws[%u].shader.varying_count is more than %d", i, FR_MAX_VARYINGS);
    }
    if (shader->derivative_count > FR_MIN(shader->varying_count, FR_MAX_DERIVATIVES)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "draws[%u].shader.derivative_count is more than varying_count, or %d",
                       i, FR_MAX_DERIVATIVES);
    }
    if (shader->varying_count && !shader->vertex) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "draws[%u].shader.vertex is NULL, but there are varyings", i);
    }
    return FR_OK;
}

static fr_status check_viewport(const fr_viewport *viewport, uint32_t i, fr_error *error) {
    const float edges[] = {viewport->x, viewport->y, viewport->x + viewport->width, viewport->y + viewport->height};
    for (size_t edge = 0; edge < FR_COUNT_OF(edges); edge++) {
        if (!(fabsf(edges[edge]) <= VIEWPORT_REACH)) {
            return FR_FAIL(error, FR_ERROR_ARGUMENT, "draws[%u].viewport must lie within %d pixels of the origin", i,
                           VIEWPORT_REACH);
        }
    }
    if (!(viewport->width > 0) || viewport->height == 0) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "draws[%u].viewport needs a width above 0 and a height other than 0",
                       i);
    }
    if (!(viewport->min_depth >= 0 && viewport->min_depth <= 1 && viewport->max_depth >= 0 &&
          viewport->max_depth <= 1)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "draws[%u].viewport has a depth outside 0..1", i);
    }
    return FR_OK;
}

static fr_status check_draw(const fr_pass *pass, uint32_t i, fr_error *error) {
    const fr_draw *draw = &pass->draws[i];
    if (!draw->geometry || !draw->instances) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "draws[%u].%s is NULL", i, draw->geometry ? "instances" : "geometry");
    }
    if ((unsigned)draw->cull > FR_CULL_FRONT) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "draws[%u].cull is not an fr_cull_mode", i);
    }
    if ((unsigned)draw->front_face > FR_CLOCKWISE) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "draws[%u].front_face is not an fr_winding", i);
    }
    if (draw->viewport) {
        FR_TRY(check_viewport(draw->viewport, i, error));
    }
    return pass->color ? check_shader(draw->shader, i, error) : FR_OK;
}

static fr_status check_pass(const fr_pass *pass, fr_error *error) {
    FR_TRY(fr_convention_check(pass->convention, error));
    FR_TRY(fr_targets_check(pass->color, pass->depth, pass->samples, error));
    if (pass->draw_count && !pass->draws) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "draws is NULL, but draw_count is %u", pass->draw_count);
    }
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        FR_TRY(check_draw(pass, i, error));
    }
    return FR_OK;
}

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

    draw->lowest_z = convention.clip_depth == FR_CLIP_MINUS_W_TO_W ? -1 : 0;
    const double depth_scale = ((double)viewport.max_depth - viewport.min_depth) / (1.0 - draw->lowest_z);
    draw->scale[2] = plan->depth_sign * (float)depth_scale;
    draw->offset[2] = plan->depth_sign * (float)(viewport.min_depth - draw->lowest_z * depth_scale);

    draw->pixels = pixels_in(plan, viewport.x, viewport.y, viewport.width, viewport.height);
}

static fr_draw_plan plan_draw(const fr_pass_plan *plan, const fr_draw *desc, fr_viewport whole_target) {
    fr_draw_plan draw = {.desc = desc, .first_cluster = plan->cluster_count};
    plan_viewport(plan, desc->viewport ? *desc->viewport : whole_target, &draw);
    const fr_rect *scissor = desc->scissor;
    if (scissor) {
        draw.pixels =
            fr_box_overlap(draw.pixels, pixels_in(plan, scissor->x, scissor->y, scissor->width, scissor->height));
    }
    if (!fr_box_is_empty(draw.pixels)) {
        draw.cluster_count = (size_t)desc->geometry->cluster_count * FR_MAX(desc->instance_count, 1);
    }
    const unsigned front_face = desc->front_face ? desc->front_face : plan->desc->convention.front_face;
    draw.front_sign = front_face == FR_CLOCKWISE ? 1 : -1;
    if (desc->cull != FR_CULL_NONE) {
        draw.culled_sign = desc->cull == FR_CULL_FRONT ? draw.front_sign : -draw.front_sign;
    }
    return draw;
}

fr_status fr_plan_pass(const fr_context *context, const fr_pass *pass, fr_pass_plan *plan, fr_error *error) {
    FR_TRY(check_pass(pass, error));
    plan->draws.count = 0;
    if (!FR_RESERVE(context, plan->draws, pass->draw_count)) {
        return FR_OUT_OF_MEMORY(error);
    }
    const fr_image *target = pass->color ? pass->color : pass->depth;
    plan->desc = pass;
    plan->pixels = (fr_box){{0, 0}, {(int32_t)target->width - 1, (int32_t)target->height - 1}};
    plan->samples = pass->samples ? (int)pass->samples : 1;
    plan->depth_sign = pass->convention.reversed_depth ? -1 : 1;
    // The rule is top-left in the convention's own window, which OpenGL's picture shows upside down.
    plan->owner_sign = pass->convention.window_y == FR_Y_UP ? -1 : 1;
    plan->cluster_count = 0;
    const fr_viewport whole_target = fr_viewport_full(pass->convention, target->width, target->height);
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        const fr_draw_plan draw = plan_draw(plan, &pass->draws[i], whole_target);
        if (draw.cluster_count) {
            plan->draws.items[plan->draws.count++] = draw;
            plan->cluster_count += draw.cluster_count;
        }
    }
    return FR_OK;
}

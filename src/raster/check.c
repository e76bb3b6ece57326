// Every way in which a pass's descriptors can be wrong, each with a sentence that names the field.
#include "raster/plan.h"

#include "base/error.h"
#include "base/image.h"
#include "raster/geometry.h"

#include <math.h>

#define VIEWPORT_REACH 30000 // pixels; inside the safe band

// The functions below return what is wrong, starting with the field's name, or NULL.
#define FAULT_IF(condition, fault)                                                                                     \
    do {                                                                                                               \
        if (condition) {                                                                                               \
            return fault;                                                                                              \
        }                                                                                                              \
    } while (0)
#define FAULT_UNLESS_ENUM(owner, field, last, type)                                                                    \
    FAULT_IF((unsigned)(owner)->field > (last), #field " is not an " #type)
#define TEXT_OF(macro) QUOTED(macro)
#define QUOTED(text) #text

static const char *shader_fault(const fr_shader *shader, const fr_draw *draw, bool writes_color) {
    FAULT_IF(!shader->pixel && writes_color, "pixel is NULL, but the draw writes colour");
    FAULT_IF(!shader->pixel && (shader->discards || shader->writes_depth),
             "pixel is NULL, but discards or writes_depth is set");
    FAULT_IF(!shader->vertex && !draw->instances, "vertex is NULL, and there are no instances to give the positions");
    FAULT_IF(!shader->vertex && shader->varying_count, "vertex is NULL, but there are varyings");
    FAULT_IF(shader->writes_point_size && draw->instances, "writes_point_size needs a draw without instances");
    FAULT_IF(shader->varying_count > FR_MAX_VARYINGS, "varying_count is more than " TEXT_OF(FR_MAX_VARYINGS));
    FAULT_IF((uint64_t)shader->screen_linear_count + shader->flat_count > shader->varying_count,
             "screen_linear_count and flat_count add up to more than varying_count");
    FAULT_IF(shader->derivative_count > FR_MAX_DERIVATIVES,
             "derivative_count is more than " TEXT_OF(FR_MAX_DERIVATIVES));
    FAULT_IF(shader->derivative_count > shader->varying_count - shader->flat_count,
             "derivative_count is more than the varyings that are not flat");
    return NULL;
}

static bool is_within(float value, float low, float high) {
    return value >= low && value <= high;
}

static bool is_in_reach(float coordinate) {
    return is_within(coordinate, -VIEWPORT_REACH, VIEWPORT_REACH);
}

static const char *viewport_fault(const fr_viewport *viewport) {
    FAULT_IF(!is_in_reach(viewport->x) || !is_in_reach(viewport->x + viewport->width),
             "x and width must stay within " TEXT_OF(VIEWPORT_REACH) " pixels of the origin");
    FAULT_IF(!is_in_reach(viewport->y) || !is_in_reach(viewport->y + viewport->height),
             "y and height must stay within " TEXT_OF(VIEWPORT_REACH) " pixels of the origin");
    FAULT_IF(viewport->width <= 0, "width must be above 0");
    FAULT_IF(viewport->height == 0, "height is 0");
    FAULT_IF(!is_within(viewport->min_depth, 0, 1), "min_depth must be from 0 to 1");
    FAULT_IF(!is_within(viewport->max_depth, 0, 1), "max_depth must be from 0 to 1");
    return NULL;
}

static const char *stencil_fault(const fr_stencil *stencil) {
    FAULT_UNLESS_ENUM(stencil, compare, FR_COMPARE_ALWAYS, fr_compare);
    FAULT_UNLESS_ENUM(stencil, on_fail, FR_STENCIL_DECREMENT_WRAP, fr_stencil_op);
    FAULT_UNLESS_ENUM(stencil, on_depth_fail, FR_STENCIL_DECREMENT_WRAP, fr_stencil_op);
    FAULT_UNLESS_ENUM(stencil, on_pass, FR_STENCIL_DECREMENT_WRAP, fr_stencil_op);
    return NULL;
}

static const char *equation_fault(const fr_blend_equation *equation) {
    FAULT_UNLESS_ENUM(equation, source, FR_FACTOR_SOURCE_ALPHA_SATURATED, fr_blend_factor);
    FAULT_UNLESS_ENUM(equation, target, FR_FACTOR_SOURCE_ALPHA_SATURATED, fr_blend_factor);
    FAULT_UNLESS_ENUM(equation, op, FR_BLEND_MAX, fr_blend_op);
    return NULL;
}

static const char *draw_fault(const fr_draw *draw, bool writes_color) {
    FAULT_IF(!draw->geometry, "geometry is NULL");
    FAULT_IF(!draw->shader && writes_color, "shader is NULL, but the draw writes colour");
    FAULT_IF(!draw->shader && !draw->instances, "shader and instances are both NULL, so nothing gives the positions");
    FAULT_IF(draw->instances && !draw->geometry->has_positions,
             "instances needs a geometry whose first attribute is 3 floats");
    FAULT_UNLESS_ENUM(draw, cull, FR_CULL_FRONT, fr_cull_mode);
    FAULT_UNLESS_ENUM(draw, front_face, FR_CLOCKWISE, fr_winding);
    FAULT_UNLESS_ENUM(draw, depth_compare, FR_COMPARE_ALWAYS, fr_compare);
    FAULT_IF(!is_within(draw->line_width, 0, FR_MAX_POINT_SIZE),
             "line_width must be from 0 to " TEXT_OF(FR_MAX_POINT_SIZE));
    FAULT_IF(!is_within(draw->point_size, 0, FR_MAX_POINT_SIZE),
             "point_size must be from 0 to " TEXT_OF(FR_MAX_POINT_SIZE));
    FAULT_IF(!isfinite(draw->depth_bias.constant) || !isfinite(draw->depth_bias.slope) || isnan(draw->depth_bias.clamp),
             "depth_bias is not finite");
    FAULT_IF(draw->kept_channels > FR_ALL_CHANNELS, "kept_channels is not a set of fr_channels");
    return NULL;
}

static fr_status check_draw(const fr_pass *pass, uint32_t i, fr_error *error) {
    const fr_draw *draw = &pass->draws[i];
    const bool writes_color = pass->color && draw->kept_channels != FR_ALL_CHANNELS;
    const struct {
        const char *owner, *fault;
    } parts[] = {
        {"", draw_fault(draw, writes_color)},
        {"shader.", draw->shader ? shader_fault(draw->shader, draw, writes_color) : NULL},
        {"viewport.", draw->viewport ? viewport_fault(draw->viewport) : NULL},
        {"stencil.", draw->stencil ? stencil_fault(draw->stencil) : NULL},
        {"back_stencil.", draw->back_stencil ? stencil_fault(draw->back_stencil) : NULL},
        {"blend.color.", draw->blend ? equation_fault(&draw->blend->color) : NULL},
        {"blend.alpha.", draw->blend ? equation_fault(&draw->blend->alpha) : NULL},
    };
    for (size_t part = 0; part < FR_COUNT_OF(parts); part++) {
        if (parts[part].fault) {
            return FR_FAIL(error, FR_ERROR_ARGUMENT, "draws[%u].%s%s", i, parts[part].owner, parts[part].fault);
        }
    }
    return FR_OK;
}

static const char *pass_fault(const fr_pass *pass) {
    FAULT_IF(pass->draw_count && !pass->draws, "draws is NULL, but draw_count is not 0");
    FAULT_IF(pass->load_color && !pass->color, "load_color is set, but color is NULL");
    FAULT_IF(pass->load_color && pass->unpremultiply, "load_color and unpremultiply cannot both be set");
    FAULT_IF(pass->load_depth && !pass->depth, "load_depth is set, but depth is NULL");
    FAULT_IF(pass->load_stencil && !(pass->depth && pass->depth->format == FR_FORMAT_D24S8),
             "load_stencil is set, but depth is not an FR_FORMAT_D24S8 image");
    FAULT_IF(isnan(pass->clear_depth), "clear_depth is NaN");
    FAULT_IF(pass->clear_depth != 0 && !pass->has_clear_depth, "clear_depth is given, but has_clear_depth is not set");
    return NULL;
}

fr_status fr_check_pass(const fr_pass *pass, fr_error *error) {
    FR_TRY(fr_convention_check(pass->convention, error));
    FR_TRY(fr_targets_check(pass->color, pass->depth, pass->samples, error));
    const char *fault = pass_fault(pass);
    if (fault) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "%s", fault);
    }
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        FR_TRY(check_draw(pass, i, error));
    }
    return FR_OK;
}

// Finds a floor: a wide, flat mesh under the scene and the light, which therefore shadows nothing. A map that leaves it
// out spends every texel on what stands there, however wide the floor is.
#include "frame/steps.h"
#include "scene/framed.h"

// These are shares of a floor's diagonal.
#define FLAT 0x1p-16
#define THIN 0x1p-6 // a slab's thickness, and how far things may sink into a floor that has no holes

typedef struct span {
    fr_dvec3 min, max;
    double bottom, top; // heights
} span;

static const span nothing = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, INFINITY, -INFINITY};

// Heights are from the eye.
static span with_batch(span s, const fr_frame *frame, const fr_frame_batch *batch, fr_dvec3 up) {
    const fr_bounds framed = {fr_dvec3_from(batch->mesh->framed.min), fr_dvec3_from(batch->mesh->framed.max)};
    for (uint32_t i = batch->first_item; i < batch->first_item + batch->item_count; i++) {
        const fr_object *object = &frame->scene->objects.items[frame->items.items[i].object];
        const fr_dmat4 transform = fr_dmat4_from(object->transform);
        const int corner_count = fr_object_frames(object, batch->mesh) ? 8 : 0;
        for (int corner = 0; corner < corner_count; corner++) {
            const fr_dvec3 p = fr_bounds_corner(framed, corner);
            const fr_dvec3 world = fr_dvec3_add(object->origin, fr_dmat4_transform_point(transform, p));
            const double height = fr_dvec3_dot(fr_dvec3_sub(world, frame->view.eye), up);
            s = (span){fr_dvec3_min(s.min, world), fr_dvec3_max(s.max, world), fmin(s.bottom, height),
                       fmax(s.top, height)};
        }
    }
    return s;
}

static bool is_nothing(span s) {
    return s.bottom > s.top;
}

static double width_of(span s) {
    return fr_dvec3_length(fr_dvec3_sub(s.max, s.min));
}

// A slab's own shadow would show on the grid.
static bool is_floor_shaped(const fr_frame *frame, const fr_frame_batch *batch, span s) {
    const bool may_be_slab = batch->mesh->primitive_count == 12 && !frame->has_grid;
    return s.top - s.bottom <= (may_be_slab ? THIN : FLAT) * width_of(s);
}

static bool shines_down_on(const fr_frame *frame, const fr_light_desc *light, span floor, fr_dvec3 up) {
    return light->kind == FR_LIGHT_DIRECTIONAL
               ? fr_dvec3_dot(fr_dvec3_from(light->direction), up) < 0
               : fr_dvec3_dot(fr_dvec3_sub(light->position, frame->view.eye), up) > floor.top;
}

// Whether no part of `rest` can be seen below the floor.
static bool is_underneath(const fr_frame_batch *batch, span floor, span rest) {
    const bool hides = batch->layer == FR_LAYER_OPAQUE && batch->mesh->primitive_count <= 12 && floor.top < 0;
    return rest.bottom >= floor.top - (hides ? THIN : FLAT) * width_of(floor);
}

size_t fr_frame_leave_out_floor(const fr_frame *frame, const fr_light_desc *light, fr_scene_summary *casters) {
    const fr_dvec3 up = fr_basis_to_world(frame->view.axes, fr_dvec3_from(frame->lighting.environment_axes[1]));
    const fr_frame_batch *batches = frame->unsorted_batches.items;
    const size_t count = frame->unsorted_batches.count;
    size_t found = count;
    span floor = nothing;
    double widest = fr_scene_diagonal(casters) / 2;
    for (size_t i = 0; count > 1 && i < count; i++) {
        if (batches[i].item_count == 1) {
            const span s = with_batch(nothing, frame, &batches[i], up);
            if (!is_nothing(s) && width_of(s) > widest && is_floor_shaped(frame, &batches[i], s)) {
                found = i;
                floor = s;
                widest = width_of(s);
            }
        }
    }
    if (found == count || !shines_down_on(frame, light, floor, up)) {
        return count;
    }
    span rest = nothing;
    for (size_t i = 0; i < count; i++) {
        rest = i == found ? rest : with_batch(rest, frame, &batches[i], up);
    }
    if (is_nothing(rest) || !is_underneath(&batches[found], floor, rest)) {
        return count;
    }
    casters->framed_min = fr_dvec3_max(rest.min, casters->framed_min);
    casters->framed_max = fr_dvec3_min(rest.max, casters->framed_max);
    return found;
}

#include "scene/ground.h"

#include "scene/framed.h"

// A radius is this many times half the footprint's side, plus a share of the height, since taller things shade further.
// The height counts up to the footprint's diagonal, as a pole's shadow is faint.
#define FOOTPRINT_GROWTH 1.15
#define HEIGHT_SHARE 0.3

// The box of what is framed, or else of all that is shown, along `axes` and from `pivot`.
static fr_bounds measure_vertices(const fr_scene *scene, fr_basis axes, fr_dvec3 pivot) {
    const bool only_framed = !fr_bounds_is_empty(fr_scene_framed_bounds(scene));
    fr_bounds box = fr_bounds_empty();
    for (size_t i = 0; i < scene->objects.count; i++) {
        const fr_object *object = &scene->objects.items[i];
        const fr_dmat4 model_to_ground = fr_object_to_local(object, axes, pivot);
        for (uint32_t j = 0; j < fr_object_meshes_shown(object); j++) {
            const fr_mesh *mesh = object->meshes[j];
            const uint8_t *mask = only_framed && mesh->framed.share == FR_FRAMED_SOME ? mesh->framed.mask : NULL;
            if (!only_framed || fr_object_frames(object, mesh)) {
                box = fr_bounds_union(box, fr_bounds_of_points(scene->context, mesh->positions, mask,
                                                               mesh->vertex_count, &model_to_ground));
            }
        }
    }
    return box;
}

fr_ground fr_scene_ground(const fr_scene *scene, fr_dvec3 up) {
    const fr_scene_summary summary = fr_scene_summarize(scene);
    const fr_basis axes = fr_basis_front(fr_dvec3_is_zero(up) ? scene->up : up);
    const fr_dvec3 pivot = summary.framed_min;
    const fr_dvec3 diagonal = fr_basis_to_local(axes, fr_dvec3_sub(summary.framed_max, pivot));
    const bool is_oblique = (axes.up.x != 0) + (axes.up.y != 0) + (axes.up.z != 0) > 1;
    const fr_bounds box = is_oblique && summary.vertices > 0 ? measure_vertices(scene, axes, pivot)
                                                             : fr_bounds_with_point((fr_bounds){0}, diagonal);
    const fr_dvec3 size = fr_dvec3_sub(box.max, box.min);
    const fr_dvec3 foot = {box.min.x + size.x / 2, box.min.y, box.min.z + size.z / 2};
    const double spread = HEIGHT_SHARE * fmin(size.y, sqrt(size.x * size.x + size.z * size.z));
    return (fr_ground){
        .centre = fr_dvec3_add(pivot, fr_basis_to_world(axes, foot)),
        .axes = axes,
        .right_radius = FOOTPRINT_GROWTH * size.x / 2 + spread,
        .back_radius = FOOTPRINT_GROWTH * size.z / 2 + spread,
    };
}

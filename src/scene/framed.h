// Which of a mesh's vertices a picture is framed by: those of the primitives that can draw something, less a cloud's
// outliers. The rest are still drawn, and still count in the true bounds.
#ifndef FRUSTA_SCENE_FRAMED_H
#define FRUSTA_SCENE_FRAMED_H

#include "base/isa.h"
#include "scene/bounds.h"

// Sets the `framed` of a mesh that has its bounds and its material. False when there is no memory.
bool fr_mesh_choose_framed(const fr_context *context, fr_mesh *mesh);
// After a deformer has moved the vertices and set the bounds. It allocates nothing.
void fr_mesh_update_framed(const fr_context *context, fr_mesh *mesh);

// Whether any of the mesh is framed in this object, whose transform may leave it nothing to draw.
bool fr_object_frames(const fr_object *object, const fr_mesh *mesh);
// Sets the object's bounds, true and framed, from its meshes, transform and origin.
void fr_object_measure(const fr_context *context, fr_object *object);
// Empty if nothing that is shown is framed.
fr_bounds fr_scene_framed_bounds(const fr_scene *scene);

// Of the stray points that scanners and photogrammetry leave far from a cloud.
// Allocates a byte for each vertex: 0 for an outlier, and otherwise 1. It stays NULL if there are none. False when
// there is no memory.
bool fr_find_inliers(const fr_context *context, const fr_mesh *cloud, uint8_t **inliers);

// A triangle surely has an area if, in some component of its edges' cross product, the two products differ by over this
// share. Nearly all do. The kernel tests whole vectors of triangles and framed.c the rest, so the two must agree.
#define FR_SURE_AREA_SHARE (1.0F / 64)

typedef struct fr_area_kernels {
    // Returns a triangle from `first` to `end`, before which all surely have an area. That one may or may not.
    size_t (*skip_with_area)(const fr_vec3 *positions, const uint32_t *indices, size_t first, size_t end);
} fr_area_kernels;

FR_DECLARE_PER_ISA(fr_area_kernels, fr_area_kernels);

#endif

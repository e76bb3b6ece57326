// Which of a mesh's vertices a picture is framed by: those of the primitives that can draw something, less a cloud's
// outliers. The rest are still drawn, and still count in the true bounds.
#ifndef FRUSTA_SCENE_FRAMED_H
#define FRUSTA_SCENE_FRAMED_H

#include "scene/scene.h"

// Sets the `framed` of a mesh that has its bounds and its material. False when there is no memory.
bool fr_mesh_choose_framed(const fr_context *context, fr_mesh *mesh);
// After a deformer has moved the vertices and set the bounds. It allocates nothing.
void fr_mesh_update_framed(const fr_context *context, fr_mesh *mesh);

// Whether any of the mesh is framed in this object, whose transform may leave it nothing to draw.
bool fr_object_frames(const fr_object *object, const fr_mesh *mesh);

#endif

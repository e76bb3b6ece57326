// What an image of ids shows.
#ifndef FRUSTA_SCENE_IDS_H
#define FRUSTA_SCENE_IDS_H

#include "scene/scene.h"

// Numbers a group, whose name the scene already holds. Returns its id, or 0 when there is no memory.
FR_FOR_IO uint32_t fr_scene_add_group(fr_scene *scene, const char *name);

// For a merged mesh, `object` is the first of its run.
FR_FOR_IO uint32_t fr_scene_id_of(const fr_scene *scene, fr_ids_by by, uint32_t object, const fr_mesh *mesh,
                                  uint32_t primitive);
// Whether the mesh's primitives may differ in that.
bool fr_ids_vary(const fr_object *object, const fr_mesh *mesh, fr_ids_by by);

// Of an object's faces that are in no group, if it has any.
static inline uint32_t fr_own_group_id(const fr_object *object) {
    return object->id ? object->id : object->own_group;
}

#endif

// How an animation moves objects that the caller may also have placed or instanced.
#ifndef FRUSTA_SCENE_PLACEMENT_H
#define FRUSTA_SCENE_PLACEMENT_H

#include "scene/scene.h"

// Gives an object a new transform and origin of its own, and measures it. Threads may move different objects at once.
void fr_object_move(fr_scene *scene, uint32_t index, fr_mat4 transform, fr_dvec3 origin);
// Brings along the instances of the objects that have been moved.
void fr_scene_move_instances(fr_scene *scene);

#endif

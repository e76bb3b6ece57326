// An object always holds its transform to the world. Once it is placed or instanced, its placement keeps the two
// factors of that: its own transform, and the one that the caller gave. So either can change, and no rounding
// accumulates.
#ifndef FRUSTA_SCENE_PLACEMENT_H
#define FRUSTA_SCENE_PLACEMENT_H

#include "scene/scene.h"

struct fr_placement {
    fr_mat4 own_transform;
    fr_dvec3 own_origin;
    fr_dmat4 given;
    uint32_t original; // the object itself, unless it is an instance
    bool moved;        // since its instances last followed it
};

fr_status fr_scene_check_run(const fr_scene *scene, uint32_t first, uint32_t count, fr_error *error);

// From its meshes to its file's coordinates.
fr_dmat4 fr_object_own_transform(const fr_scene *scene, uint32_t index);

// Makes `copy` the scene with these moves, fit only to be drawn. It has objects, placements and sets of lights of its
// own, and shares all else. It starts zeroed, and keeps that memory from one call to the next.
fr_status fr_scene_move_copy(fr_scene *copy, const fr_scene *scene, const fr_move *moves, uint32_t count,
                             fr_error *error);
void fr_scene_release_copy(const fr_context *context, fr_scene *copy);

#endif

// The inside of a scene, for the layers that fill it and draw it.
#ifndef FRUSTA_SCENE_SCENE_H
#define FRUSTA_SCENE_SCENE_H

#include "base/export.h"
#include "base/memory.h"
#include "frusta/scene.h"
#include "math/double.h"
#include "scene/arena.h"

// How long an image, a material or a mesh lives; see collection.h.
typedef struct fr_lifetime {
    uint64_t serial;  // tells it from all others that the scene has had; they rise along each list
    uint32_t file;    // 1 + the index of the one that it lives as long as, or 0
    bool is_released; // by the caller, so that it lives only while it is used
} fr_lifetime;

struct fr_scene_image {
    uint32_t index; // in the scene
    fr_lifetime life;
    fr_image image; // with no padding between rows
    uint8_t most_alpha;
    // Once a material has taken it as premultiplied: the same picture, multiplied by alpha in linear light instead.
    fr_image premultiplied;
};

struct fr_material {
    uint32_t index;
    const char *name;
    fr_material_desc desc; // with every default filled in
    bool is_stand_in;      // a reader made it up for a file's one colour, so a default colour that is given comes first
    bool is_colored;       // it was given a colour, or a map of them
    fr_lifetime life;
};

// The same with every default filled in, and no name.
fr_material_desc fr_material_settle(const fr_material_desc *desc);

// Where a settled material's alpha is below this, it cannot be seen at all. Even glass is a surface above that.
static inline float fr_material_least_alpha(const fr_material_desc *material) {
    return material->alpha_mode == FR_ALPHA_MASK    ? material->alpha_cutoff
           : material->alpha_mode == FR_ALPHA_BLEND ? 0.5F / 255
                                                    : 0;
}

// The map whose coordinates a mesh's tangents follow, or NULL if it needs none. Anisotropy needs them even if its map
// has no image. `material` may be NULL.
static inline const fr_material_map *fr_map_needing_tangents(const fr_material *material) {
    if (!material) {
        return NULL;
    }
    const fr_material_map *maps = material->desc.maps;
    const fr_material_map *map = &maps[maps[FR_MAP_NORMAL].image ? FR_MAP_NORMAL : FR_MAP_CLEARCOAT_NORMAL];
    return map->image ? map : material->desc.anisotropy > 0 ? &maps[FR_MAP_ANISOTROPY] : NULL;
}

static inline uint32_t fr_corners_each(fr_primitive primitive) {
    return primitive == FR_TRIANGLES ? 3 : primitive == FR_LINES ? 2 : 1;
}

typedef enum fr_framed_share {
    FR_FRAMED_ALL,
    FR_FRAMED_SOME,
    FR_FRAMED_NONE,
} fr_framed_share;

// The vertices of a mesh that a picture is framed by; see framed.h.
typedef struct fr_framed {
    uint8_t *mask; // if only some: 1 for each of those, and otherwise 0. It is never lent
    fr_vec3 min, max;
    fr_framed_share share;
} fr_framed;

// Every index is in range, and every vertex is used by a primitive and has finite attributes.
struct fr_mesh {
    uint32_t index;
    fr_primitive primitive;
    uint32_t primitive_count; // at least 1
    uint32_t vertex_count;
    uint32_t *indices;
    fr_vec3 *positions;
    fr_vec3 *normals;          // of about unit length, or zero for a point or line's end with none; triangles have all
    fr_vec2 *uvs, *second_uvs; // or NULL
    fr_vec4 *tangents;         // or NULL; triangles with UVs and a normal map always have them
    fr_vec4 *colors;           // or NULL
    uint32_t *sources;         // of a mesh that is deformed: each vertex's place in its fr_deformer's arrays
    uint32_t *faces;           // each primitive's face, or NULL if they count up from 0: see fr_mesh_face
    uint32_t *owners;          // of a merged mesh: each primitive's object, within the run
    uint32_t first_face;       // added to those, modulo 2^32
    uint32_t revision;         // counts the times that its arrays have changed
    const fr_material *material;
    const fr_mesh *lender; // the earlier mesh whose arrays these are, or NULL if they are its own
    fr_vec3 bounds_min, bounds_max;
    float point_spacing; // the side of the squares that close the surface that its points sample; 0 if they are too few
    bool is_in_arena;    // its arrays, which are then not freed one by one
    bool is_merged;      // into one of its run's meshes
    bool hides_colors;   // its lender's
    fr_framed framed;
    fr_lifetime life;
};

// The index of the file's face that a primitive is, or is part of.
static inline uint32_t fr_mesh_face(const fr_mesh *mesh, uint32_t primitive) {
    return mesh->first_face + (mesh->faces ? mesh->faces[primitive] : primitive);
}

// An object's faces from these on, until the next run's, are in one group.
typedef struct fr_group_run {
    uint32_t first_faces[3]; // by fr_primitive
    uint32_t group;          // 1 + its index in the scene, or 0 for none
} fr_group_run;

// A vertex is at `origin + position * transform` in the world. Meshes that share an edge are drawn without a crack
// when their objects have the same transform and origin, so the objects of an OBJ file share an origin.
typedef struct fr_object {
    const char *name; // in the scene's arena, as is the list of meshes
    const fr_mesh *const *meshes;
    const fr_mesh *const *own_meshes; // if those are stand-ins with another material; or NULL
    uint32_t mesh_count;
    uint32_t file; // 1 + the index of the one that it came from, or 0
    fr_mat4 transform;
    fr_dvec3 origin;
    fr_dvec3 bounds_min, bounds_max; // in the world
    fr_dvec3 framed_min, framed_max; // likewise; min is above max if none of it is framed
    const fr_group_run *group_runs;  // in the arena; none if no face is in a group
    uint32_t group_run_count;
    uint32_t own_group; // that stands for its faces in none: 1 + its index, or 0 if it has no such face
    uint32_t id;        // that its placement gave it, or 0
    bool hidden;        // by its placement
    bool node_hidden;   // by its file, in the present pose
} fr_object;

static inline uint32_t fr_object_meshes_shown(const fr_object *object) {
    return object->hidden || object->node_hidden ? 0 : object->mesh_count;
}

// From the object's meshes to coordinates along `axes`, measured from `origin`. The two origins are subtracted first,
// so a distant model keeps its detail.
static inline fr_dmat4 fr_object_to_local(const fr_object *object, fr_basis axes, fr_dvec3 origin) {
    return fr_dmat4_then(fr_dmat4_from(object->transform),
                         fr_basis_world_to_local(axes, fr_dvec3_sub(origin, object->origin)));
}

// Consecutive objects, and the meshes that stand for their small ones; see merging.h.
typedef struct fr_merged_run {
    uint32_t first_object, object_count;
    const fr_mesh *const *meshes;
    uint32_t mesh_count;
} fr_merged_run;

typedef struct fr_scene_light {
    fr_light_desc desc; // with every default filled in, and a direction of unit length
    bool node_hidden;
} fr_scene_light;

// A run of lights, and the run of objects that they go with: those of their file, or instances of those. A light that
// the caller added goes with none. Later sets have later objects.
typedef struct fr_light_set {
    uint32_t first_light, light_count;
    uint32_t first_object, object_count;
    bool is_placed;
    fr_dmat4 placement; // the last that all the objects shared
} fr_light_set;

// A file's own camera.
typedef struct fr_placed_camera {
    const char *name;
    const char *node_name; // NULL if no node carries it
    fr_camera camera;      // with no target
    fr_dvec3 forward;      // of unit length
    double aspect;
} fr_placed_camera;

// A file lives until the last of its objects, and of their instances, is removed.
typedef struct fr_scene_file {
    const char *name;
    fr_arena arena;               // with all that it brought, but for pixels and large arrays
    double scale;                 // that it was loaded at
    uint64_t primitives, objects; // what it counts for against the limits
    uint32_t first_light, light_count;
    uint32_t camera_count, variant_count, rig_count; // which follow those of the files before it
} fr_scene_file;

typedef struct fr_placement fr_placement;
typedef struct fr_rig fr_rig;

struct fr_scene {
    fr_context *context;
    uint64_t serial; // tells a renderer's cache which scene it holds
    fr_dvec3 up;
    bool is_up_set; // by the caller
    double unit;
    uint64_t edition;              // counts the times that it has lost images, materials or meshes, or replaced one
    uint64_t last_serial;          // of those
    fr_arena arena;                // with what the caller has added; or during a load, the file's
    size_t swept_blocks;           // that the arena was last left with
    FR_ARRAY(fr_scene_file) files; // the first decides `up`
    FR_ARRAY(fr_scene_image *) images;
    FR_ARRAY(fr_material *) materials;
    FR_ARRAY(fr_mesh *) meshes;
    FR_ARRAY(fr_object) objects;
    FR_ARRAY(fr_merged_run) merged_runs;
    FR_ARRAY(const char *) group_names;
    FR_ARRAY(const char *) variant_names;
    FR_ARRAY(fr_placement) placements; // of the objects, up to the last that was placed or instanced
    FR_ARRAY(fr_scene_light) lights;
    FR_ARRAY(fr_light_set) light_sets;
    FR_ARRAY(fr_placed_camera) cameras;
    fr_dvec3 cameras_focus;                     // the middle of the scene when it was last loaded or posed
    FR_ARRAY(fr_rig *) rigs;                    // one for each file that has animations
    uint64_t loaded_primitives, loaded_objects; // what its files count for against the limits
    uint32_t posed_animation;
    double posed_seconds;
};

// clang-format off
#define FR_SCENE_LISTS(X) \
    X(files) X(images) X(materials) X(meshes) X(objects) X(merged_runs) X(group_names) X(placements) X(lights) \
    X(light_sets) X(cameras) X(rigs) X(variant_names)
// clang-format on
#define FR_LIST_LENGTH(list) size_t list;

// How far a scene had grown at some moment.
typedef struct fr_scene_mark {
    FR_SCENE_LISTS(FR_LIST_LENGTH)
    fr_arena arena;
} fr_scene_mark;

FR_FOR_IO fr_scene_mark fr_scene_get_mark(const fr_scene *scene);
// Frees what was added since `mark`. Only for undoing a call that failed: a renderer must not have seen any of it.
FR_FOR_IO void fr_scene_roll_back(fr_scene *scene, fr_scene_mark mark);

// These take over the pixels, or the mesh's arrays, even when there is no memory, and zero their argument.
FR_FOR_IO fr_status fr_scene_adopt_image(fr_scene *scene, fr_image *image, const fr_scene_image **added,
                                         fr_error *error);
FR_FOR_IO bool fr_scene_adopt_mesh(fr_scene *scene, fr_mesh *mesh, const fr_mesh **added);

// Adds a mesh that borrows another's arrays; fr_scene_follow_lenders keeps it up to date. False when there is no
// memory.
FR_FOR_IO bool fr_scene_lend_mesh(fr_scene *scene, const fr_mesh *lender, const fr_material *material,
                                  uint32_t first_face, const fr_mesh **added);
// Adds an object whose name and list of meshes the scene already holds, and measures it. One with no runs of groups
// gets a group of its own. False when there is no memory.
FR_FOR_IO bool fr_scene_append_object(fr_scene *scene, const fr_object *object);

// A file is read into an arena of its own, from this mark on. `outer` is the scene's, which is put back at its end.
FR_FOR_IO fr_scene_mark fr_scene_begin_file(fr_scene *scene, fr_arena *outer);
// Makes all that was added since the mark a file's, of which the name and the arena are not set yet. False when there
// is no memory.
FR_FOR_IO bool fr_scene_keep_file(fr_scene *scene, fr_scene_mark mark, const char *path, fr_scene_file file);

FR_FOR_IO void fr_scene_focus_cameras(fr_scene *scene);

// A copy of a name in the scene's arena, or "" for NULL. NULL when there is no memory.
FR_FOR_IO const char *fr_scene_keep_name(fr_scene *scene, const char *name);

void fr_scene_image_release(const fr_context *context, const fr_scene_image *image);
// Frees the arrays, and zeroes the mesh.
FR_FOR_IO void fr_mesh_release(const fr_context *context, fr_mesh *mesh);

// Binary search, for the `index` from which `is_before` stays false. `count` if there is none.
#define FR_PARTITION_POINT(index, count, is_before)                                                                    \
    __extension__({                                                                                                    \
        size_t low = 0;                                                                                                \
        for (size_t high = (count); low < high;) {                                                                     \
            const size_t index = (low + high) / 2;                                                                     \
            if (is_before) {                                                                                           \
                low = (index) + 1;                                                                                     \
            } else {                                                                                                   \
                high = (index);                                                                                        \
            }                                                                                                          \
        }                                                                                                              \
        low;                                                                                                           \
    })

// Whether `item`, an image, a material or a mesh, is in the scene's `array` of them.
#define FR_SCENE_HOLDS(array, item) ((item)->index < (array).count && (array).items[(item)->index] == (item))

#endif

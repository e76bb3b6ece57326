// What moves the parts of one file: a tree of nodes, what hangs from them, and the keys that animate them.
#ifndef FRUSTA_SCENE_RIG_H
#define FRUSTA_SCENE_RIG_H

#include "base/export.h"
#include "math/double.h"
#include "scene/soup.h"

// A scale, then a rotation, and then a translation.
typedef struct fr_node_parts {
    double translation[3];
    double rotation[4]; // x, y, z and w, of any length
    double scale[3];
} fr_node_parts;

FR_FOR_IO fr_dmat4 fr_node_parts_to_matrix(const fr_node_parts *parts);

typedef struct fr_node {
    uint32_t parent; // or FR_NO_INDEX
    bool has_matrix; // in place of its parts, and then only its weights can be animated
    fr_dmat4 matrix;
    fr_node_parts rest;
    size_t first_weight, weight_count; // among the rig's: one for each morph target, if it deforms a mesh
    bool hides_at_rest;                // itself and all below it

    // The latest pose, and whether it differs from the one before.
    fr_node_parts posed;
    fr_dmat4 to_world;
    bool hides, is_hidden; // the second also by an ancestor
    bool moved, morphed;
} fr_node;

typedef struct fr_weight {
    double rest, posed, applied;
} fr_weight;

typedef struct fr_joint {
    uint32_t node;
    fr_dmat4 inverse_bind;
    fr_dmat4 posed; // from a mesh's space to that of its object
} fr_joint;

typedef struct fr_skin {
    fr_joint *joints;
    uint32_t joint_count;
    fr_dmat4 to_world; // of the objects that use it, in the latest pose
    bool moved;
} fr_skin;

// A morph target moves the first three kinds of attribute, if it has them.
enum {
    FR_MORPH_POSITION,
    FR_MORPH_NORMAL,
    FR_MORPH_TANGENT,
    FR_MORPH_KINDS
};

typedef struct fr_morph_target {
    const fr_vec3 *offsets[FR_MORPH_KINDS];
} fr_morph_target;

// Four joints for each vertex, that pull at it.
typedef struct fr_influences {
    const float *joints; // whole numbers, in range where their weight is above 0
    const float *weights;
} fr_influences;

// Rewrites one mesh's vertices. The targets and influences are indexed by the mesh's `sources`.
typedef struct fr_deformer {
    fr_mesh *mesh;       // or NULL, if none of it could be drawn
    uint32_t node;       // whose weights morph it
    uint32_t skin;       // or FR_NO_INDEX
    bool is_flat;        // each corner has its own vertex, whose normal follows the triangle
    bool morphs_normals; // by how the triangles turn, and not by the targets' own
    FR_ARRAY(fr_morph_target) targets;
    FR_ARRAY(fr_influences) influences;
    fr_vec3 *rest_positions, *rest_normals;
    fr_vec3 *rest_facings; // if it `morphs_normals`: the mean direction of each vertex's triangles
    fr_vec4 *rest_tangents;
} fr_deformer;

// Carries one of the scene's objects, lights or cameras.
typedef struct fr_attachment {
    uint32_t node, index;
    uint32_t skin;     // or FR_NO_INDEX; a skin places the object instead of the node
    uint32_t instance; // or FR_NO_INDEX; among the rig's
} fr_attachment;

typedef FR_ARRAY(fr_attachment) fr_attachments;

typedef enum fr_channel_path {
    FR_PATH_TRANSLATION,
    FR_PATH_ROTATION,
    FR_PATH_SCALE,
    FR_PATH_WEIGHTS,
    FR_PATH_VISIBLE, // 0 hides, and any other value shows; never interpolated
} fr_channel_path;

typedef enum fr_interpolation {
    FR_INTERPOLATE_LINEAR,
    FR_INTERPOLATE_STEP,
    FR_INTERPOLATE_CUBIC,
} fr_interpolation;

typedef struct fr_channel {
    uint32_t node;
    fr_channel_path path;
    fr_interpolation interpolation;
    size_t key_count, width;
    const float *times;  // never decreasing
    const float *values; // `width` for each key; a cubic key has three such runs: slope in, value, slope out
} fr_channel;

typedef struct fr_animation {
    const char *name; // in the scene's arena
    double duration;
    FR_ARRAY(fr_channel) channels;
} fr_animation;

// Owns its arrays. Zeroed, it is empty.
struct fr_rig {
    FR_ARRAY(fr_node) nodes;
    FR_ARRAY(uint32_t) order; // the nodes, each after its parent
    FR_ARRAY(fr_weight) weights;
    FR_ARRAY(fr_skin) skins;
    FR_ARRAY(fr_dmat4) instances; // each is applied before its node's transform
    FR_ARRAY(fr_deformer) deformers;
    fr_attachments objects, lights, cameras;
    FR_ARRAY(fr_animation) animations;
    FR_ARRAY(float *) arrays; // the keys, morph targets and influences, which any number of the above may share
    double scale;             // about the origin, after the roots' own transforms
    bool is_posed;
};

FR_FOR_IO void fr_rig_release(const fr_context *context, fr_rig *rig);

// Copies the mesh's vertices as they are now. False when there is no memory.
FR_FOR_IO bool fr_deformer_keep_rest(const fr_context *context, fr_deformer *deformer);
void fr_deformer_apply(const fr_context *context, const fr_rig *rig, const fr_deformer *deformer);

// Sets the `posed` values of the channel's node.
void fr_channel_apply(fr_rig *rig, const fr_channel *channel, double seconds);

// At rest if `animation` is NULL. An object that it would put past the range of a float shrinks to a point.
FR_FOR_IO void fr_rig_pose(fr_scene *scene, fr_rig *rig, const fr_animation *animation, double seconds);

// Gives an object a new transform and origin of its own, and measures it. Threads may move different objects at once.
void fr_object_move(fr_scene *scene, uint32_t index, fr_mat4 transform, fr_dvec3 origin);
// Brings along the instances of the objects that have been moved.
void fr_scene_move_instances(fr_scene *scene);

#endif

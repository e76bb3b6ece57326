// Posing a rig: keys move the nodes, and the nodes move what hangs from them. What has not moved is not touched, so a
// renderer keeps what it made of it.
#include "scene/blocks.h"
#include "scene/rig.h"
#include "scene/stand_ins.h"

#include <float.h>

#define OBJECTS_PER_JOB 64

fr_dmat4 fr_node_parts_to_matrix(const fr_node_parts *parts) {
    const double x = parts->rotation[0];
    const double y = parts->rotation[1];
    const double z = parts->rotation[2];
    const double w = parts->rotation[3];
    const double squared_length = x * x + y * y + z * z + w * w;
    // Dividing last makes a quarter turn exact, however its two equal halves were rounded.
    const double turned[3][3] = {
        {(w * w + x * x) - (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)},
        {2 * (x * y - w * z), (w * w + y * y) - (x * x + z * z), 2 * (y * z + w * x)},
        {2 * (x * z + w * y), 2 * (y * z - w * x), (w * w + z * z) - (x * x + y * y)},
    };
    fr_dmat4 matrix = {.m[15] = 1};
    for (size_t from = 0; from < 3; from++) {
        for (size_t to = 0; to < 3; to++) {
            const double entry = squared_length > 0 ? turned[from][to] / squared_length : from == to;
            matrix.m[4 * from + to] = entry * parts->scale[from];
        }
        matrix.m[12 + from] = parts->translation[from];
    }
    return matrix;
}

// ---- Nodes and skins ------------------------------------------------------------------------------------------------

static void place_node(fr_rig *rig, fr_node *node) {
    fr_dmat4 to_world = node->has_matrix ? node->matrix : fr_node_parts_to_matrix(&node->posed);
    node->is_hidden = node->hides;
    if (node->parent != FR_NO_INDEX) {
        node->is_hidden |= rig->nodes.items[node->parent].is_hidden;
        to_world = fr_dmat4_then(to_world, rig->nodes.items[node->parent].to_world);
    } else if (rig->scale != 1) {
        to_world =
            fr_dmat4_then(to_world, (fr_dmat4){{[0] = rig->scale, [5] = rig->scale, [10] = rig->scale, [15] = 1}});
    }
    node->moved = !rig->is_posed || !fr_dmat4_equal(&to_world, &node->to_world);
    node->to_world = to_world;
    node->morphed = !rig->is_posed && node->weight_count > 0;
    for (size_t i = 0; i < node->weight_count; i++) {
        fr_weight *weight = &rig->weights.items[node->first_weight + i];
        node->morphed |= weight->posed != weight->applied;
        weight->applied = weight->posed;
    }
}

// Skinned vertices are measured from the first joint, which keeps a distant figure's detail. If that joint mirrors
// them, the object does so instead, so that their fronts stay outside.
static void place_skin(const fr_rig *rig, fr_skin *skin) {
    const fr_dmat4 *root = &rig->nodes.items[skin->joints[0].node].to_world;
    const fr_dmat4 bound = fr_dmat4_then(skin->joints[0].inverse_bind, *root);
    const double flip = fr_dmat4_mirrors(&bound) ? -1 : 1;
    const fr_dvec3 at = fr_dmat4_axis(root, 3);
    const fr_dmat4 from_world = {{flip, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -flip * at.x, -at.y, -at.z, 1}};
    skin->to_world = (fr_dmat4){{flip, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, at.x, at.y, at.z, 1}};
    skin->moved = false;
    for (fr_joint *joint = skin->joints; joint != skin->joints + skin->joint_count; joint++) {
        const fr_node *node = &rig->nodes.items[joint->node];
        joint->posed = fr_dmat4_then(joint->inverse_bind, fr_dmat4_then(node->to_world, from_world));
        skin->moved |= node->moved;
    }
}

static void move_nodes(fr_rig *rig, const fr_animation *animation, double seconds) {
    for (size_t i = 0; i < rig->nodes.count; i++) {
        rig->nodes.items[i].posed = rig->nodes.items[i].rest;
        rig->nodes.items[i].hides = rig->nodes.items[i].hides_at_rest;
    }
    for (size_t i = 0; i < rig->weights.count; i++) {
        rig->weights.items[i].posed = rig->weights.items[i].rest;
    }
    for (size_t i = 0; animation && i < animation->channels.count; i++) {
        fr_channel_apply(rig, &animation->channels.items[i], seconds);
    }
    for (size_t i = 0; i < rig->order.count; i++) {
        place_node(rig, &rig->nodes.items[rig->order.items[i]]);
    }
    for (size_t i = 0; i < rig->skins.count; i++) {
        place_skin(rig, &rig->skins.items[i]);
    }
}

// ---- Meshes and objects ---------------------------------------------------------------------------------------------

// A large mesh keeps all the threads busy by itself. Small ones are done side by side.
typedef struct posing {
    fr_scene *scene;
    const fr_rig *rig;
    bool large;
} posing;

static void run_small_then_large(posing job, size_t block_size, size_t count, fr_block_job *run) {
    fr_for_blocks_of(job.scene->context, block_size, count, run, &job);
    job.large = true;
    run(&job, (fr_block){.end = count});
}

static bool is_large(const fr_mesh *mesh) {
    return mesh->vertex_count > 2 * FR_BLOCK_SIZE;
}

static void deform_meshes(void *user, fr_block block) {
    const posing *job = user;
    const fr_rig *rig = job->rig;
    for (size_t i = block.begin; i < block.end; i++) {
        const fr_deformer *deformer = &rig->deformers.items[i];
        const bool changed = rig->nodes.items[deformer->node].morphed ||
                             (deformer->skin != FR_NO_INDEX && rig->skins.items[deformer->skin].moved);
        if (changed && deformer->mesh && is_large(deformer->mesh) == job->large) {
            fr_deformer_apply(job->scene->context, rig, deformer);
        }
    }
}

// The translation becomes the origin, so that it stays in double.
static void place_object(const posing *job, const fr_attachment *attachment) {
    const fr_rig *rig = job->rig;
    const fr_node *node = &rig->nodes.items[attachment->node];
    const fr_skin *skin = attachment->skin == FR_NO_INDEX ? NULL : &rig->skins.items[attachment->skin];
    fr_object *object = &job->scene->objects.items[attachment->index];
    object->node_hidden = node->is_hidden;
    bool large = false;
    for (uint32_t i = 0; i < object->mesh_count; i++) {
        large |= is_large(object->meshes[i]);
    }
    if (large != job->large || !(node->morphed || (skin ? skin->moved : node->moved))) {
        return;
    }
    fr_dmat4 to_world = skin ? skin->to_world : node->to_world;
    if (attachment->instance != FR_NO_INDEX) {
        to_world = fr_dmat4_then(rig->instances.items[attachment->instance], to_world);
    }
    to_world = fr_dmat4_fits_float(&to_world) ? to_world : (fr_dmat4){.m[15] = 1};
    const fr_dvec3 origin = fr_dmat4_axis(&to_world, 3);
    to_world.m[12] = to_world.m[13] = to_world.m[14] = 0;
    fr_object_move(job->scene, attachment->index, fr_mat4_from(to_world), origin);
}

static void place_objects(void *user, fr_block block) {
    const posing *job = user;
    for (size_t i = block.begin; i < block.end; i++) {
        place_object(job, &job->rig->objects.items[i]);
    }
}

// ---- Lights and cameras ---------------------------------------------------------------------------------------------

// Both face along their node's -Z, and take no notice of its scale.
typedef struct mount {
    fr_dvec3 position, forward, up;
} mount;

static mount mount_of(const fr_rig *rig, const fr_attachment *attachment) {
    const fr_dmat4 *to_world = &rig->nodes.items[attachment->node].to_world;
    if (!fr_dmat4_fits_float(to_world)) {
        return (mount){.forward = {0, 0, -1}, .up = {0, 1, 0}};
    }
    const fr_dvec3 back = fr_dvec3_normalize(fr_dmat4_axis(to_world, 2));
    return (mount){fr_dmat4_axis(to_world, 3), fr_dvec3_is_zero(back) ? (fr_dvec3){0, 0, -1} : fr_dvec3_scale(back, -1),
                   fr_dvec3_normalize(fr_dmat4_axis(to_world, 1))};
}

void fr_rig_pose(fr_scene *scene, fr_rig *rig, const fr_animation *animation, double seconds) {
    move_nodes(rig, animation, seconds);
    run_small_then_large((posing){scene, rig}, 1, rig->deformers.count, deform_meshes);
    fr_scene_follow_lenders(scene);
    run_small_then_large((posing){scene, rig}, OBJECTS_PER_JOB, rig->objects.count, place_objects);
    fr_scene_move_instances(scene);
    for (size_t i = 0; i < rig->lights.count; i++) {
        const mount at = mount_of(rig, &rig->lights.items[i]);
        fr_scene_light *light = &scene->lights.items[rig->lights.items[i].index];
        light->desc.position = at.position;
        light->desc.direction = fr_vec3_from(at.forward);
        light->node_hidden = rig->nodes.items[rig->lights.items[i].node].is_hidden;
    }
    for (size_t i = 0; i < rig->cameras.count; i++) {
        const mount at = mount_of(rig, &rig->cameras.items[i]);
        fr_placed_camera *placed = &scene->cameras.items[rig->cameras.items[i].index];
        placed->camera.eye = at.position;
        placed->camera.up = at.up;
        placed->forward = at.forward;
    }
    rig->is_posed = true;
}

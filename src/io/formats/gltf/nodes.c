// The tree of nodes, and the skins that hang on it. Nothing here recurses, so depth costs no stack.
#include "base/limits.h"
#include "io/formats/gltf/accessors.h"

// How far rounding may have moved the last row of a matrix from 0, 0, 0, 1.
#define AFFINE_TOLERANCE 1e-4

static bool make_affine(fr_dmat4 *matrix) {
    double *m = matrix->m;
    const bool is_affine = fabs(m[3]) + fabs(m[7]) + fabs(m[11]) + fabs(m[15] - 1) < AFFINE_TOLERANCE;
    m[3] = m[7] = m[11] = 0;
    m[15] = 1;
    return is_affine;
}

static void read_transform(fr_gltf *gltf, const json_t *json, fr_node *node) {
    node->rest = (fr_node_parts){.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
    (void)fr_gltf_numbers(gltf, json, "translation", node->rest.translation, 3);
    (void)fr_gltf_numbers(gltf, json, "rotation", node->rest.rotation, 4);
    (void)fr_gltf_numbers(gltf, json, "scale", node->rest.scale, 3);
    node->has_matrix =
        fr_gltf_numbers(gltf, json, "matrix", node->matrix.m, 16) && !fr_dmat4_equal(&node->matrix, &fr_dmat4_identity);
    if (node->has_matrix && !make_affine(&node->matrix)) {
        (void)FR_GLTF_DAMAGED(gltf, json, "matrix", "its last row is not 0, 0, 0, 1 (is it transposed?)");
    }
}

// ---- Meshes ---------------------------------------------------------------------------------------------------------

static bool study_mesh(fr_gltf *gltf, uint32_t index) {
    if (index == FR_NO_INDEX || gltf->mesh_facts[index].is_studied) {
        return fr_gltf_ok(gltf);
    }
    const json_t *primitives = fr_gltf_array_of_objects(gltf, json_array_get(gltf->meshes, index), "primitives");
    fr_gltf_mesh *facts = &gltf->mesh_facts[index];
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *primitive = json_array_get(primitives, i);
        const size_t target_count = json_array_size(fr_gltf_array(gltf, primitive, "targets"));
        facts->target_count = FR_MAX(facts->target_count, target_count);
        facts->has_joints |= json_object_get(json_object_get(primitive, "attributes"), "JOINTS_0") != NULL;
    }
    facts->is_studied = true;
    return fr_gltf_ok(gltf);
}

uint32_t fr_gltf_skin_of(fr_gltf *gltf, size_t node) {
    const uint32_t skin = fr_gltf_index(gltf, json_array_get(gltf->nodes, node), "skin", gltf->skins);
    return gltf->mesh_facts[gltf->mesh_of[node]].has_joints ? skin : FR_NO_INDEX;
}

bool fr_gltf_node_deforms(fr_gltf *gltf, size_t node) {
    return gltf->is_morphed[node] || json_object_get(json_array_get(gltf->nodes, node), "weights") ||
           fr_gltf_skin_of(gltf, node) != FR_NO_INDEX;
}

bool fr_gltf_read_weights(fr_gltf *gltf, uint32_t node_index) {
    fr_node *node = &gltf->rig.nodes.items[node_index];
    const json_t *json = json_array_get(gltf->nodes, node_index);
    const uint32_t index = gltf->mesh_of[node_index];
    const json_t *mesh = json_array_get(gltf->meshes, index);
    if (!mesh || gltf->mesh_facts[index].target_count == node->weight_count) {
        return fr_gltf_ok(gltf);
    }
    node->first_weight = gltf->rig.weights.count;
    node->weight_count = gltf->mesh_facts[index].target_count;
    double *given = fr_gltf_alloc(gltf, json, node->weight_count, sizeof(fr_weight));
    const bool has_weights = given && (fr_gltf_numbers(gltf, json, "weights", given, node->weight_count) ||
                                       fr_gltf_numbers(gltf, mesh, "weights", given, node->weight_count));
    for (size_t i = 0; fr_gltf_ok(gltf) && i < node->weight_count; i++) {
        (void)FR_GLTF_PUSH(gltf, gltf->rig.weights, (fr_weight){.rest = has_weights ? given[i] : 0});
    }
    fr_free(gltf->context, given);
    return fr_gltf_ok(gltf);
}

fr_gltf_instances fr_gltf_instances_of(fr_gltf *gltf, const json_t *node) {
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    fr_gltf_instances all = {
        fr_gltf_object(gltf, fr_gltf_extension(gltf, node, "EXT_mesh_gpu_instancing"), "attributes")};
    for (size_t i = 0, found = 0; i < FR_COUNT_OF(names); i++) {
        const uint32_t width = i == 1 ? 4 : 3;
        fr_accessor *part = &all.parts[i];
        if (json_object_get(all.json, names[i]) && fr_gltf_accessor(gltf, all.json, names[i], width, width, part)) {
            if (found++ > 0 && part->count != all.count) {
                (void)FR_GLTF_DAMAGED(gltf, all.json, names[i], "has a count of %u, but there are %u instances",
                                      part->count, all.count);
            }
            all.count = part->count;
        }
    }
    return all;
}

// ---- The tree -------------------------------------------------------------------------------------------------------

static const json_t *children_of(fr_gltf *gltf, size_t node) {
    return fr_gltf_array(gltf, json_array_get(gltf->nodes, node), "children");
}

static bool adopt_children(fr_gltf *gltf, uint32_t parent) {
    const json_t *children = children_of(gltf, parent);
    for (size_t i = 0; i < json_array_size(children); i++) {
        const uint32_t child = fr_gltf_index_at(gltf, children, i, gltf->nodes);
        if (child == FR_NO_INDEX) {
            return false;
        }
        fr_node *node = &gltf->rig.nodes.items[child];
        if (node->parent != FR_NO_INDEX) {
            return FR_GLTF_DAMAGED(
                gltf, json_array_get(children, i), NULL,
                "nodes[%u] is already a child of nodes[%u], and a tree has no cycles or shared nodes", child,
                node->parent);
        }
        node->parent = parent;
    }
    return fr_gltf_ok(gltf);
}

// Breadth first from the roots. A node that this never reaches is in a cycle, or below one.
static bool order_nodes(fr_gltf *gltf) {
    fr_rig *rig = &gltf->rig;
    for (uint32_t node = 0; node < rig->nodes.count; node++) {
        if (rig->nodes.items[node].parent == FR_NO_INDEX) {
            rig->order.items[rig->order.count++] = node;
        }
    }
    for (size_t done = 0; done < rig->order.count; done++) {
        const json_t *children = children_of(gltf, rig->order.items[done]);
        for (size_t i = 0; i < json_array_size(children); i++) {
            rig->order.items[rig->order.count++] = fr_gltf_index_at(gltf, children, i, gltf->nodes);
        }
    }
    return rig->order.count == rig->nodes.count;
}

// Breadth first, the last node is among the deepest.
static bool check_nesting(fr_gltf *gltf) {
    const fr_rig *rig = &gltf->rig;
    uint64_t depth = 0;
    for (uint32_t node = rig->order.count ? rig->order.items[rig->order.count - 1] : FR_NO_INDEX; node != FR_NO_INDEX;
         node = rig->nodes.items[node].parent) {
        depth++;
    }
    fr_error cause;
    return fr_check_limit(gltf->context, FR_LIMIT_NESTING, depth, NULL, &cause) == FR_OK ||
           fr_gltf_fail_with(gltf, gltf->nodes, NULL, &cause);
}

static bool refuse_cycle(fr_gltf *gltf) {
    const fr_rig *rig = &gltf->rig;
    bool *is_reached = fr_gltf_alloc_each(gltf, gltf->nodes, sizeof(bool));
    if (!is_reached) {
        return false;
    }
    for (size_t i = 0; i < rig->order.count; i++) {
        is_reached[rig->order.items[i]] = true;
    }
    uint32_t node = 0;
    while (is_reached[node]) {
        node++;
    }
    for (; !is_reached[node]; node = rig->nodes.items[node].parent) {
        is_reached[node] = true;
    }
    return FR_GLTF_DAMAGED(gltf, json_array_get(gltf->nodes, node), NULL,
                           "is its own descendant: the nodes form a cycle");
}

// With no default scene the first is shown, and with no scene at all every node.
static bool choose_scene(fr_gltf *gltf) {
    const uint32_t chosen = fr_gltf_index(gltf, gltf->json.root, "scene", gltf->scenes);
    const json_t *scene = json_array_get(gltf->scenes, chosen == FR_NO_INDEX ? 0 : chosen);
    const json_t *roots = fr_gltf_array(gltf, scene, "nodes");
    for (size_t i = 0; i < json_array_size(roots); i++) {
        const uint32_t root = fr_gltf_index_at(gltf, roots, i, gltf->nodes);
        if (root != FR_NO_INDEX) {
            gltf->is_shown[root] = true;
        }
    }
    for (size_t i = 0; i < gltf->rig.order.count; i++) {
        const uint32_t node = gltf->rig.order.items[i];
        const uint32_t parent = gltf->rig.nodes.items[node].parent;
        gltf->is_shown[node] |= !scene || (parent != FR_NO_INDEX && gltf->is_shown[parent]);
    }
    return fr_gltf_ok(gltf);
}

bool fr_gltf_read_nodes(fr_gltf *gltf) {
    fr_rig *rig = &gltf->rig;
    const size_t count = json_array_size(gltf->nodes);
    if (!FR_RESERVE(gltf->context, rig->nodes, count) || !FR_RESERVE(gltf->context, rig->order, count)) {
        return FR_GLTF_OUT_OF_MEMORY(gltf);
    }
    for (size_t i = 0; i < count; i++) {
        fr_node *node = &rig->nodes.items[rig->nodes.count++];
        *node = (fr_node){.parent = FR_NO_INDEX};
        const json_t *json = json_array_get(gltf->nodes, i);
        const json_t *visibility = fr_gltf_extension(gltf, json, "KHR_node_visibility");
        node->hides_at_rest = !fr_gltf_flag(gltf, visibility, "visible", true);
        read_transform(gltf, json, node);
        gltf->mesh_of[i] = fr_gltf_index(gltf, json, "mesh", gltf->meshes);
        if (!study_mesh(gltf, gltf->mesh_of[i])) {
            return false;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!adopt_children(gltf, i)) {
            return false;
        }
    }
    return order_nodes(gltf) ? check_nesting(gltf) && choose_scene(gltf) : refuse_cycle(gltf);
}

// ---- Skins ----------------------------------------------------------------------------------------------------------

// NULL also if there are none.
static const float *read_inverse_binds(fr_gltf *gltf, const json_t *json, uint32_t joint_count) {
    fr_accessor accessor;
    if (fr_gltf_index(gltf, json, "inverseBindMatrices", gltf->accessors) == FR_NO_INDEX ||
        !fr_gltf_accessor(gltf, json, "inverseBindMatrices", 16, 16, &accessor)) {
        return NULL;
    }
    if (accessor.count < joint_count) {
        (void)FR_GLTF_DAMAGED(gltf, json, "inverseBindMatrices", "has a count of %u, but there are %u joints",
                              accessor.count, joint_count);
    }
    fr_gltf_floats matrices;
    return fr_gltf_ok(gltf) && fr_gltf_read_shared_finite(gltf, &accessor, &matrices) ? matrices.values : NULL;
}

static bool read_skin(fr_gltf *gltf, const json_t *json, fr_skin *skin) {
    const json_t *joints = fr_gltf_array(gltf, json, "joints");
    if (json_array_size(joints) == 0) {
        return FR_GLTF_DAMAGED(gltf, json, "joints", "is missing or empty");
    }
    skin->joint_count = (uint32_t)json_array_size(joints);
    skin->joints = fr_alloc_zeroed(gltf->context, skin->joint_count, sizeof(fr_joint));
    const float *matrices = read_inverse_binds(gltf, json, skin->joint_count);
    for (size_t i = 0; skin->joints && i < skin->joint_count; i++) {
        fr_mat4 inverse_bind = fr_mat4_identity();
        if (matrices) {
            memcpy(inverse_bind.m, matrices + 16 * i, sizeof inverse_bind.m);
        }
        skin->joints[i] = (fr_joint){fr_gltf_index_at(gltf, joints, i, gltf->nodes), fr_dmat4_from(inverse_bind)};
        if (!make_affine(&skin->joints[i].inverse_bind)) {
            (void)FR_GLTF_DAMAGED(gltf, json, "inverseBindMatrices", "the last row of matrix %zu is not 0, 0, 0, 1", i);
        }
    }
    return skin->joints ? fr_gltf_ok(gltf) : FR_GLTF_OUT_OF_MEMORY(gltf);
}

bool fr_gltf_read_skins(fr_gltf *gltf) {
    for (size_t i = 0; i < json_array_size(gltf->skins); i++) {
        if (!FR_GLTF_PUSH(gltf, gltf->rig.skins, (fr_skin){0}) ||
            !read_skin(gltf, json_array_get(gltf->skins, i), &gltf->rig.skins.items[i])) {
            return false;
        }
    }
    return true;
}

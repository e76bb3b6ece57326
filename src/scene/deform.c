// Morphing and then skinning a mesh's vertices, in double.
#include "scene/blocks.h"
#include "scene/framed.h"
#include "scene/rig.h"
#include "scene/spacing.h"

#include <float.h>
#include <string.h>

static fr_vec3 direction_or(fr_dvec3 direction, fr_vec3 otherwise) {
    const double length = fr_dvec3_length(direction);
    return length > 0 && length < INFINITY ? fr_vec3_from(fr_dvec3_scale(direction, 1 / length)) : otherwise;
}

// Its length is twice the triangle's area.
static fr_dvec3 facing_of(const fr_mesh *mesh, const uint32_t *corners) {
    return fr_dvec3_triangle_normal(fr_dvec3_from(mesh->positions[corners[0]]),
                                    fr_dvec3_from(mesh->positions[corners[1]]),
                                    fr_dvec3_from(mesh->positions[corners[2]]));
}

// The mean direction of each vertex's triangles.
static void find_facings(const fr_mesh *mesh, fr_vec3 *facings) {
    memset(facings, 0, mesh->vertex_count * sizeof *facings);
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        const uint32_t *corners = mesh->indices + 3 * i;
        const fr_vec3 facing = direction_or(facing_of(mesh, corners), (fr_vec3){0});
        for (size_t corner = 0; corner < 3; corner++) {
            facings[corners[corner]] = fr_vec3_add(facings[corners[corner]], facing);
        }
    }
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        facings[i] = direction_or(fr_dvec3_from(facings[i]), (fr_vec3){0});
    }
}

bool fr_deformer_keep_rest(const fr_context *context, fr_deformer *deformer) {
    const fr_mesh *mesh = deformer->mesh;
    const size_t count = mesh->vertex_count;
    deformer->rest_positions = fr_alloc_copy(context, mesh->positions, count, sizeof(fr_vec3));
    deformer->rest_normals = mesh->normals ? fr_alloc_copy(context, mesh->normals, count, sizeof(fr_vec3)) : NULL;
    deformer->rest_tangents = mesh->tangents ? fr_alloc_copy(context, mesh->tangents, count, sizeof(fr_vec4)) : NULL;
    if (deformer->morphs_normals) {
        deformer->rest_facings = fr_alloc(context, count, sizeof(fr_vec3));
        if (!deformer->rest_facings) {
            return false;
        }
        find_facings(mesh, deformer->rest_facings);
    }
    return deformer->rest_positions && !deformer->rest_normals == !mesh->normals &&
           !deformer->rest_tangents == !mesh->tangents;
}

typedef struct deforming {
    const fr_deformer *deformer;
    const fr_weight *weights; // one for each target
    const fr_joint *joints;   // or NULL
} deforming;

static void morph(const deforming *job, uint32_t source, fr_dvec3 vertex[FR_MORPH_KINDS]) {
    for (size_t i = 0; i < job->deformer->targets.count; i++) {
        const double weight = job->weights[i].posed;
        for (size_t kind = 0; weight != 0 && kind < FR_MORPH_KINDS; kind++) {
            const fr_vec3 *offsets = job->deformer->targets.items[i].offsets[kind];
            if (offsets) {
                vertex[kind] = fr_dvec3_add_scaled(vertex[kind], fr_dvec3_from(offsets[source]), weight);
            }
        }
    }
}

// Weights seldom sum to exactly 1, and the error would grow with the distance from the origin.
static fr_dmat4 blend_joints(const deforming *job, uint32_t source) {
    fr_dmat4 sum = {0};
    double total = 0;
    for (size_t set = 0; set < job->deformer->influences.count; set++) {
        const float *joints = job->deformer->influences.items[set].joints + 4 * (size_t)source;
        const float *weights = job->deformer->influences.items[set].weights + 4 * (size_t)source;
        for (size_t i = 0; i < 4; i++) {
            if (weights[i] > 0) {
                const double *posed = job->joints[(size_t)joints[i]].posed.m;
                for (size_t entry = 0; entry < 16; entry++) {
                    sum.m[entry] += weights[i] * posed[entry];
                }
                total += weights[i];
            }
        }
    }
    if (total == 0) {
        return job->joints[0].posed;
    }
    const double share = 1 / total;
    for (size_t entry = 0; entry < 16; entry++) {
        sum.m[entry] *= share;
    }
    return sum;
}

static void skin(const deforming *job, uint32_t source, fr_dvec3 vertex[FR_MORPH_KINDS]) {
    const fr_dmat4 blend = blend_joints(job, source);
    vertex[FR_MORPH_POSITION] = fr_dmat4_transform_point(blend, vertex[FR_MORPH_POSITION]);
    vertex[FR_MORPH_NORMAL] = fr_basis_to_world(fr_dmat4_normal_axes(&blend), vertex[FR_MORPH_NORMAL]);
    vertex[FR_MORPH_TANGENT] = fr_dmat4_transform_direction(blend, vertex[FR_MORPH_TANGENT]);
}

// Whatever comes out unusable stays at rest.
static void deform_vertices(void *user, fr_block block) {
    const deforming *job = user;
    const fr_deformer *rest = job->deformer;
    const fr_mesh *mesh = rest->mesh;
    for (size_t i = block.begin; i < block.end; i++) {
        const fr_vec3 normal = mesh->normals ? rest->rest_normals[i] : (fr_vec3){0};
        const fr_vec4 tangent = mesh->tangents ? rest->rest_tangents[i] : (fr_vec4){0};
        fr_dvec3 vertex[] = {
            fr_dvec3_from(rest->rest_positions[i]), fr_dvec3_from(normal), {tangent.x, tangent.y, tangent.z}};
        morph(job, mesh->sources[i], vertex);
        if (mesh->normals && rest->morphs_normals) { // adding only the change keeps a seam's two sides alike
            const fr_vec3 change = fr_vec3_sub(mesh->normals[i], rest->rest_facings[i]);
            vertex[FR_MORPH_NORMAL] = fr_dvec3_from(fr_vec3_add(normal, change));
        }
        if (job->joints) {
            skin(job, mesh->sources[i], vertex);
        }
        const fr_dvec3 position = vertex[FR_MORPH_POSITION];
        const bool fits = fabs(position.x) + fabs(position.y) + fabs(position.z) <= FLT_MAX;
        mesh->positions[i] = fits ? fr_vec3_from(position) : rest->rest_positions[i];
        if (mesh->normals) {
            mesh->normals[i] = direction_or(vertex[FR_MORPH_NORMAL], normal);
        }
        if (mesh->tangents) {
            const fr_vec3 along = direction_or(vertex[FR_MORPH_TANGENT], (fr_vec3){tangent.x, tangent.y, tangent.z});
            mesh->tangents[i] = (fr_vec4){along.x, along.y, along.z, tangent.w};
        }
    }
}

static void flatten_triangles(void *user, fr_block block) {
    const fr_mesh *mesh = user;
    for (size_t i = block.begin; i < block.end; i++) {
        const uint32_t *corners = mesh->indices + 3 * i;
        const fr_vec3 normal = direction_or(facing_of(mesh, corners), mesh->normals[corners[0]]);
        mesh->normals[corners[0]] = mesh->normals[corners[1]] = mesh->normals[corners[2]] = normal;
    }
}

void fr_deformer_apply(const fr_context *context, const fr_rig *rig, const fr_deformer *deformer) {
    fr_mesh *mesh = deformer->mesh;
    deforming job = {
        .deformer = deformer,
        .weights = deformer->targets.count ? &rig->weights.items[rig->nodes.items[deformer->node].first_weight] : NULL,
        .joints = deformer->skin == FR_NO_INDEX ? NULL : rig->skins.items[deformer->skin].joints,
    };
    if (deformer->morphs_normals) { // the normals hold the morphed mesh's facings until they are written
        fr_for_blocks(context, mesh->vertex_count, deform_vertices, &(deforming){deformer, job.weights});
        find_facings(mesh, mesh->normals);
    }
    fr_for_blocks(context, mesh->vertex_count, deform_vertices, &job);
    if (deformer->is_flat) {
        fr_for_blocks(context, mesh->primitive_count, flatten_triangles, mesh);
    }
    fr_mesh_measure(context, mesh);
    fr_mesh_update_framed(context, mesh);
    mesh->point_spacing = fr_estimate_point_spacing(mesh);
    mesh->revision++;
}

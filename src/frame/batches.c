// Gathers the objects that share a mesh into batches, and places each before the camera.
#include "frame/steps.h"
#include "scene/blocks.h"
#include "scene/ids.h"
#include "scene/merging.h"
#include "scene/placement.h"

#include <string.h>

#define OBJECTS_PER_JOB 256
#define NO_BATCH UINT32_MAX

// ---- Batches --------------------------------------------------------------------------------------------------------

static bool is_mirrored(const fr_object *object) {
    const fr_dmat4 transform = fr_dmat4_from(object->transform);
    return fr_dmat4_mirrors(&transform);
}

static fr_frame_batch describe_batch(const fr_frame *frame, const fr_render_desc *desc, const fr_mesh *mesh,
                                     bool mirrored) {
    const bool has_own = mesh->material && !(mesh->material->is_stand_in && desc->default_color);
    const fr_material_desc *material = has_own        ? &mesh->material->desc
                                       : mesh->colors ? &frame->vertex_color_material
                                                      : &frame->plain_material;
    fr_shading shading = desc->shading ? desc->shading : FR_SHADING_PBR;
    const bool emits = material->emission.x + material->emission.y + material->emission.z > 0;
    const bool glows = emits && shading == FR_SHADING_PBR && !mesh->normals && !material->unlit;
    if (!mesh->normals || material->unlit) {
        shading = FR_SHADING_UNLIT;
    }
    const fr_glass_kind glass = fr_glass_kind_of(material, shading);
    // A volume's thickness stands for the whole way through it, so its far side is left out.
    const bool one_sided = material->one_sided || (glass && material->thickness > 0);
    return (fr_frame_batch){
        .mesh = mesh,
        .material = material,
        .layer = material->alpha_mode == FR_ALPHA_BLEND || glass ? FR_LAYER_BLENDED
                 : material->alpha_mode == FR_ALPHA_MASK         ? FR_LAYER_MASKED
                                                                 : FR_LAYER_OPAQUE,
        .shading = shading,
        .glass = glass,
        .glows = glows,
        .mirrored = mirrored,
        .culls_back = desc->culling == FR_CULLING_BACK || (desc->culling == FR_CULLING_AUTO && one_sided),
        .faces_eye = desc->wireframe || mesh->primitive != FR_TRIANGLES,
    };
}

static bool needs_primitive_ids(const fr_frame *frame, const fr_render_desc *desc, size_t object, const fr_mesh *mesh) {
    return desc->ids && fr_ids_vary(&frame->scene->objects.items[object], mesh, desc->ids_by);
}

// Blended surfaces that coincide show in the order of their objects, so none may go ahead of another.
static bool can_join(const fr_frame *frame, uint32_t batch) {
    return frame->unsorted_batches.items[batch].layer != FR_LAYER_BLENDED || batch + 1 == frame->unsorted_batches.count;
}

static bool list_item(fr_frame *frame, const fr_render_desc *desc, size_t object, const fr_mesh *mesh) {
    const fr_context *context = frame->scene->context;
    const bool mirrored = is_mirrored(&frame->scene->objects.items[object]);
    uint32_t *batch = &frame->batch_of_mesh.items[2 * (size_t)mesh->index + mirrored];
    if (*batch == NO_BATCH || !can_join(frame, *batch) || needs_primitive_ids(frame, desc, object, mesh)) {
        *batch = (uint32_t)frame->unsorted_batches.count;
        if (!FR_PUSH(context, frame->unsorted_batches, describe_batch(frame, desc, mesh, mirrored))) {
            return false;
        }
    }
    frame->unsorted_batches.items[*batch].item_count++;
    return frame->batch_of_item.count < UINT32_MAX &&
           FR_PUSH(context, frame->batch_of_item, (fr_frame_listing){*batch, (uint32_t)object});
}

static bool list_objects(fr_frame *frame, const fr_render_desc *desc, size_t first, size_t end, bool but_merged) {
    for (size_t index = first; index < end; index++) {
        const fr_object *object = &frame->scene->objects.items[index];
        for (uint32_t i = 0; i < fr_object_meshes_shown(object); i++) {
            const fr_mesh *mesh = object->meshes[i];
            const bool is_left_out = (but_merged && mesh->is_merged) ||
                                     (desc->only_id && fr_scene_id_of(frame->scene, desc->ids_by, (uint32_t)index, mesh,
                                                                      0) != desc->only_id);
            if (!is_left_out && !list_item(frame, desc, index, mesh)) {
                return false;
            }
        }
    }
    return true;
}

// A merged mesh is an item of the run's first object.
static bool list_merged_run(fr_frame *frame, const fr_render_desc *desc, const fr_merged_run *run) {
    const bool holds = !desc->only_id && fr_merged_run_holds(frame->scene, run);
    for (uint32_t i = 0; holds && i < run->mesh_count; i++) {
        if (!list_item(frame, desc, run->first_object, run->meshes[i])) {
            return false;
        }
    }
    return list_objects(frame, desc, run->first_object, (size_t)run->first_object + run->object_count, holds);
}

// Batches come in the order of their first objects. Leaves each mesh of each object its batch in `batch_of_item`.
static bool list_batches(fr_frame *frame, const fr_render_desc *desc) {
    const fr_scene *scene = frame->scene;
    frame->unsorted_batches.count = frame->batch_of_item.count = 0;
    if (!FR_RESERVE(scene->context, frame->batch_of_mesh, 2 * scene->meshes.count + 1)) {
        return false;
    }
    memset(frame->batch_of_mesh.items, 0xff, 2 * scene->meshes.count * sizeof(uint32_t));
    size_t listed = 0;
    for (size_t i = 0; i < scene->merged_runs.count; i++) {
        const fr_merged_run *run = &scene->merged_runs.items[i];
        if (!list_objects(frame, desc, listed, run->first_object, false) || !list_merged_run(frame, desc, run)) {
            return false;
        }
        listed = (size_t)run->first_object + run->object_count;
    }
    return list_objects(frame, desc, listed, scene->objects.count, false);
}

// Gives each batch its run of items, and each item its object and its id.
static void assign_items(fr_frame *frame, fr_ids_by ids_by) {
    fr_frame_batch *batches = frame->unsorted_batches.items;
    uint32_t count = 0;
    for (size_t i = 0; i < frame->unsorted_batches.count; i++) {
        batches[i].first_item = count;
        count += batches[i].item_count;
        batches[i].item_count = 0;
    }
    frame->items.count = count;
    for (size_t i = 0; i < count; i++) {
        const fr_frame_listing listing = frame->batch_of_item.items[i];
        fr_frame_batch *batch = &batches[listing.batch];
        fr_frame_item *item = &frame->items.items[batch->first_item + batch->item_count++];
        item->object = listing.object;
        item->id = fr_scene_id_of(frame->scene, ids_by, listing.object, batch->mesh, 0);
    }
}

static bool sort_by_layer(fr_frame *frame) {
    frame->batches.count = 0;
    if (!FR_RESERVE(frame->scene->context, frame->batches, frame->unsorted_batches.count)) {
        return false;
    }
    for (fr_frame_layer layer = FR_LAYER_OPAQUE; layer <= FR_LAYER_BLENDED; layer++) {
        for (size_t i = 0; i < frame->unsorted_batches.count; i++) {
            if (frame->unsorted_batches.items[i].layer == layer) {
                frame->batches.items[frame->batches.count++] = frame->unsorted_batches.items[i];
            }
        }
    }
    return true;
}

// ---- Ids that vary within a mesh ------------------------------------------------------------------------------------

typedef struct numbering {
    const fr_scene *scene;
    fr_ids_by by;
    uint32_t object;
    const fr_mesh *mesh;
    uint32_t *ids;
} numbering;

static void number_block(void *user, fr_block block) {
    const numbering job = *(const numbering *)user;
    for (size_t i = block.begin; i < block.end; i++) {
        job.ids[i] = fr_scene_id_of(job.scene, job.by, job.object, job.mesh, (uint32_t)i);
    }
}

static bool number_primitives(fr_frame *frame, const fr_render_desc *desc) {
    fr_frame_batch *batches = frame->unsorted_batches.items;
    const fr_frame_item *items = frame->items.items;
    size_t total = 0;
    for (size_t i = 0; i < frame->unsorted_batches.count; i++) {
        if (needs_primitive_ids(frame, desc, items[batches[i].first_item].object, batches[i].mesh)) {
            total += batches[i].mesh->primitive_count;
        }
    }
    if (!FR_RESERVE(frame->scene->context, frame->primitive_ids, total)) {
        return false;
    }
    numbering job = {frame->scene, desc->ids_by, .ids = frame->primitive_ids.items};
    for (size_t i = 0; total > 0 && i < frame->unsorted_batches.count; i++) {
        job.object = items[batches[i].first_item].object;
        job.mesh = batches[i].mesh;
        if (needs_primitive_ids(frame, desc, job.object, job.mesh)) {
            fr_for_blocks(frame->scene->context, job.mesh->primitive_count, number_block, &job);
            batches[i].ids = job.ids;
            job.ids += job.mesh->primitive_count;
        }
    }
    return true;
}

// ---- Items ----------------------------------------------------------------------------------------------------------

void fr_place_item(const fr_frame_view *view, const fr_object *object, fr_dvec3 anchor, fr_frame_item *item) {
    const fr_dmat4 transform = fr_dmat4_from(object->transform);
    const fr_basis normal_axes = fr_dmat4_normal_axes(&transform);
    const fr_dvec3 cofactors[3] = {normal_axes.right, normal_axes.up, normal_axes.back};
    const double determinant = fr_dvec3_dot(fr_dmat4_axis(&transform, 0), cofactors[0]);
    const double size = sqrt(fr_dvec3_dot(cofactors[0], cofactors[0]) + fr_dvec3_dot(cofactors[1], cofactors[1]) +
                             fr_dvec3_dot(cofactors[2], cofactors[2]));
    const double scale = size > 0 ? (determinant < 0 ? -1 : 1) / size : 0;
    item->normal_scale = (float)(determinant * scale);
    for (int i = 0; i < 3; i++) {
        item->normal_to_view[i] = fr_vec3_from(fr_basis_to_local(view->axes, fr_dvec3_scale(cofactors[i], scale)));
    }

    // A transform that all but flattens the model would put the pivot far away from it, which only loses precision.
    item->pivot = (fr_vec3){0};
    if (fabs(determinant) > 1e-4 * size * sqrt(size)) {
        const fr_dvec3 offset = fr_dvec3_sub(fr_dvec3_sub(anchor, object->origin), fr_dmat4_axis(&transform, 3));
        item->pivot = fr_vec3_from(fr_dvec3_divide(fr_basis_to_local(normal_axes, offset), determinant));
    }
    const fr_dvec3 pivot = fr_dmat4_transform_point(transform, fr_dvec3_from(item->pivot));
    fr_dmat4 about_pivot = transform;
    about_pivot.m[12] = pivot.x;
    about_pivot.m[13] = pivot.y;
    about_pivot.m[14] = pivot.z;
    const fr_dmat4 model_to_view =
        fr_dmat4_then(about_pivot, fr_basis_world_to_local(view->axes, fr_dvec3_sub(view->eye, object->origin)));
    item->model_to_view = fr_mat4_from(model_to_view);
    item->model_to_clip = fr_mat4_from(fr_dmat4_then(model_to_view, fr_dmat4_from(view->view_to_clip)));
}

typedef struct placing {
    fr_frame *frame;
    fr_dvec3 anchor;
} placing;

static void place_items(void *user, fr_block block) {
    const placing *p = user;
    const fr_frame *frame = p->frame;
    for (size_t i = block.begin; i < block.end; i++) {
        fr_frame_item *item = &frame->items.items[i];
        fr_place_item(&frame->view, &frame->scene->objects.items[item->object], p->anchor, item);
        if (frame->outputs[FR_TARGET_COORDS]) {
            item->model_to_own = fr_mat4_from(fr_object_own_transform(frame->scene, item->object));
        }
    }
}

bool fr_frame_plan_batches(fr_frame *frame, const fr_scene_summary *scene, const fr_render_desc *desc) {
    const fr_context *context = frame->scene->context;
    frame->items.count = 0;
    if (!list_batches(frame, desc) || !FR_RESERVE(context, frame->items, frame->batch_of_item.count)) {
        return false;
    }
    assign_items(frame, desc->ids_by);
    if (!number_primitives(frame, desc) || !sort_by_layer(frame)) {
        return false;
    }
    // Floats are most precise near the pivot, so that is the point of the scene's bounds nearest to the eye. There is
    // one for all objects, because those that share an edge must round it alike.
    placing p = {frame, fr_scene_nearest(scene, frame->view.eye)};
    fr_for_blocks_of(context, OBJECTS_PER_JOB, frame->items.count, place_items, &p);
    return true;
}

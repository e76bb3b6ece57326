// The steps from a glTF file to a scene, in order.
#include "io/formats/gltf/document.h"
#include "io/formats/table.h"
#include "scene/light.h"

#include <float.h>

static bool make_tables(fr_gltf *gltf) {
    gltf->buffer_bytes = fr_gltf_alloc_each(gltf, gltf->buffers, sizeof(fr_bytes));
    gltf->view_bytes = fr_gltf_alloc_each(gltf, gltf->views, sizeof(fr_bytes));
    gltf->image_uses = fr_gltf_alloc_each(gltf, gltf->images, sizeof(fr_gltf_image));
    gltf->material_uses = fr_gltf_alloc_each(gltf, gltf->materials, sizeof(fr_gltf_material));
    gltf->mesh_facts = fr_gltf_alloc_each(gltf, gltf->meshes, sizeof(fr_gltf_mesh));
    gltf->mesh_of = fr_gltf_alloc_each(gltf, gltf->nodes, sizeof(uint32_t));
    gltf->is_shown = fr_gltf_alloc_each(gltf, gltf->nodes, sizeof(bool));
    gltf->is_morphed = fr_gltf_alloc_each(gltf, gltf->nodes, sizeof(bool));
    return fr_gltf_ok(gltf);
}

// The rig scales what its nodes place. These are the other lengths that a file has in the world's units.
static void scale_lengths(const fr_builder *builder) {
    const fr_scene *scene = builder->scene;
    const double scale = builder->scale;
    for (size_t i = builder->start.lights; i < scene->lights.count; i++) {
        fr_light_grow(&scene->lights.items[i].desc, scale * scale);
    }
    for (size_t i = builder->start.cameras; i < scene->cameras.count; i++) {
        fr_camera *camera = &scene->cameras.items[i].camera;
        camera->near_distance *= scale;
        camera->far_distance *= scale;
        camera->ortho_height *= scale;
    }
    for (size_t i = builder->start.materials; i < scene->materials.count; i++) {
        float *distance = &scene->materials.items[i]->desc.attenuation_distance;
        *distance = fmaxf(*distance * (float)scale, FLT_MIN);
    }
}

static bool pose_at_rest(fr_gltf *gltf) {
    const fr_rig *rig = &gltf->rig;
    if (rig->scale != 1) {
        scale_lengths(gltf->builder);
    }
    fr_rig_pose(gltf->scene, &gltf->rig, NULL, 0);
    for (size_t i = 0; i < rig->order.count; i++) {
        const uint32_t node = rig->order.items[i];
        if (gltf->is_shown[node] && !fr_dmat4_fits_float(&rig->nodes.items[node].to_world)) {
            return FR_GLTF_DAMAGED(gltf, json_array_get(gltf->nodes, node), NULL,
                                   "its transform, with its ancestors', is past the range of a float");
        }
    }
    return true;
}

// A file with no animations has had its only pose.
static bool keep_rig(fr_gltf *gltf) {
    if (gltf->rig.animations.count == 0) {
        return true;
    }
    fr_rig *kept = fr_arena_copy(gltf->context, &gltf->scene->arena, &gltf->rig, 1, sizeof *kept);
    if (!kept || !FR_PUSH(gltf->context, gltf->scene->rigs, kept)) {
        return FR_GLTF_OUT_OF_MEMORY(gltf);
    }
    gltf->rig = (fr_rig){0};
    return true;
}

static void release(fr_gltf *gltf) {
    fr_free(gltf->context, gltf->heavy.items);
    fr_free(gltf->context, gltf->floats.items);
    fr_names_release(gltf->context, &gltf->float_sources);
    fr_names_release(gltf->context, &gltf->warned_of);
    fr_rig_release(gltf->context, &gltf->rig);
    fr_json_release(gltf->context, &gltf->json);
}

static bool build(fr_gltf *gltf) {
    return make_tables(gltf) && fr_gltf_choose_variant(gltf) && fr_gltf_read_nodes(gltf) && fr_gltf_read_skins(gltf) &&
           fr_gltf_read_animations(gltf) && fr_gltf_survey(gltf) &&
           (gltf->builder->is_converted ? fr_gltf_add_converted_materials(gltf) : fr_gltf_add_materials(gltf)) &&
           fr_gltf_add_objects(gltf) && fr_gltf_add_lights(gltf) && fr_gltf_add_cameras(gltf) && pose_at_rest(gltf) &&
           keep_rig(gltf);
}

bool fr_probe_gltf(const fr_input_file *file, fr_evidence evidence, const char *word) {
    (void)word;
    if (evidence != FR_BY_SIGNATURE) {
        return false;
    }
    const fr_span text = fr_text_of(file);
    const bool is_glb = memcmp(file->bytes, "glTF", 4) == 0 && file->bytes[4] < ' ';
    return is_glb || (fr_is_text(text) && fr_json_starts_with_object(text));
}

fr_status fr_read_gltf(fr_builder *builder, fr_input_file *file, fr_error *error) {
    fr_gltf gltf = {builder, builder->scene, builder->context, &builder->budget, .rig.scale = builder->scale};
    builder->unit = builder->is_converted ? builder->unit : 1;
    const bool parsed = fr_gltf_parse(&gltf, file);
    fr_gltf_mention_files(&gltf);
    (void)(parsed && builder->scene && build(&gltf));
    release(&gltf);
    return fr_gltf_ok(&gltf) ? FR_OK : fr_forward(error, &gltf.error);
}

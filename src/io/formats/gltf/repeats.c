#include "io/formats/gltf/repeats.h"

#include <stdio.h>

#define TARGET_WORK 64 // what the budget pays for a morph target, even an empty one

typedef struct source_name {
    char text[256];
    size_t length;
} source_name;

// Anything but an index is a fault, which reading finds.
static void append_index(source_name *source, const json_t *parent, const char *key) {
    const json_t *value = json_object_get(parent, key);
    const double number = json_real_value(value);
    const int index = !value ? -1 : json_is_real(value) && number >= 0 && number < INT32_MAX ? (int)number : -2;
    source->length +=
        (size_t)snprintf(source->text + source->length, sizeof source->text - source->length, " %d", index);
}

// All that decides a rigid mesh's arrays.
static source_name name_source(fr_gltf *gltf, const json_t *primitive) {
    const fr_gltf_material *material = fr_gltf_material_of(gltf, primitive);
    const fr_material_map *bumps = fr_map_needing_tangents(material ? material->added : NULL);
    source_name source = {.text = {!bumps ? '-' : bumps->second_uvs ? '2' : '1'}, .length = 1};
    const json_t *packing = json_object_get(json_object_get(primitive, "extensions"), "KHR_draco_mesh_compression");
    append_index(&source, primitive, "mode");
    append_index(&source, primitive, "indices");
    append_index(&source, packing, "bufferView");
    for (size_t i = 0; i < FR_GLTF_ATTRIBUTES; i++) {
        const fr_gltf_name name = fr_gltf_attribute_at(material, i).name;
        append_index(&source, json_object_get(primitive, "attributes"), name.text);
        append_index(&source, json_object_get(packing, "attributes"), name.text);
    }
    return source;
}

// A back end may prepare each mesh by itself, so a repeat costs the budget as much as the first did.
static fr_gltf_geometry repeat_geometry(fr_gltf *gltf, const json_t *primitive, fr_gltf_geometry first,
                                        const uint32_t faces[3]) {
    const fr_gltf_material *material = fr_gltf_material_of(gltf, primitive);
    if (fr_gltf_spend(gltf, primitive, first.cost, 1) && first.mesh &&
        !fr_scene_lend_mesh(gltf->scene, first.mesh, material ? material->added : NULL,
                            first.mesh->first_face - first.first_face + faces[first.primitive], &first.mesh)) {
        (void)FR_GLTF_OUT_OF_MEMORY(gltf);
    }
    return first;
}

static fr_gltf_geometry share_geometry(fr_gltf *gltf, fr_gltf_geometries *geometries, const json_t *primitive,
                                       const uint32_t faces[3]) {
    const source_name source = name_source(gltf, primitive);
    const uint32_t number = fr_names_add(gltf->context, &geometries->sources, fr_span_of(source.text));
    if (number == FR_NO_INDEX) {
        (void)FR_GLTF_OUT_OF_MEMORY(gltf);
        return (fr_gltf_geometry){0};
    }
    if (number < geometries->made.count) {
        return repeat_geometry(gltf, primitive, geometries->made.items[number], faces);
    }
    const fr_gltf_geometry made = fr_gltf_make_geometry(gltf, &geometries->ahead, primitive, NULL, faces);
    (void)FR_GLTF_PUSH(gltf, geometries->made, made);
    return made;
}

void fr_gltf_geometries_release(const fr_context *context, fr_gltf_geometries *geometries) {
    fr_gltf_read_ahead_release(context, &geometries->ahead);
    fr_names_release(context, &geometries->sources);
    fr_free(context, geometries->made.items);
}

bool fr_gltf_add_mesh(fr_gltf *gltf, fr_gltf_geometries *geometries, const json_t *primitive, const fr_attachment *at,
                      uint32_t faces[3], const fr_mesh **added) {
    const size_t target_count = json_array_size(fr_gltf_array_of_objects(gltf, primitive, "targets"));
    if (!fr_gltf_spend(gltf, primitive, FR_GLTF_PRIMITIVE_BYTES + TARGET_WORK * target_count, 1)) {
        return false;
    }
    const fr_gltf_geometry made = target_count > 0 || at->skin != FR_NO_INDEX
                                      ? fr_gltf_make_geometry(gltf, &geometries->ahead, primitive,
                                                              &(fr_deformer){.node = at->node, .skin = at->skin}, faces)
                                      : share_geometry(gltf, geometries, primitive, faces);
    faces[made.primitive] += made.face_count;
    gltf->builder->left_out += made.left_out;
    *added = made.mesh;
    return fr_gltf_ok(gltf);
}

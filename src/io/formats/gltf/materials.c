// Materials. All are added, so that they keep their numbers, but only those that the scene shows get their textures.
#include "io/formats/gltf/textures.h"

#include <float.h>

#define DIELECTRIC_F0 0.04F // what a non-metal reflects head on
#define ORDINARY_ROUGHNESS 0.5F

// The objects that hold a material's values.
typedef enum layer {
    UNLIT,
    EMISSIVE_STRENGTH,
    IOR,
    SPECULAR,
    CLEARCOAT,
    SHEEN,
    TRANSMISSION,
    GLOSSINESS,
    EXTENSIONS,
    METALLIC = EXTENSIONS,
    MATERIAL,
    LAYERS,
} layer;

static const char *const extension_names[EXTENSIONS] = {
    "KHR_materials_unlit",        "KHR_materials_emissive_strength",
    "KHR_materials_ior",          "KHR_materials_specular",
    "KHR_materials_clearcoat",    "KHR_materials_sheen",
    "KHR_materials_transmission", "KHR_materials_pbrSpecularGlossiness",
};

static const struct map_source {
    fr_map_kind kind;
    layer layer;
    const char *key;
    const char *strength_key;
} map_sources[] = {
    {FR_MAP_COLOR, METALLIC, "baseColorTexture"},
    {FR_MAP_COLOR, GLOSSINESS, "diffuseTexture"},
    {FR_MAP_METAL_ROUGH, METALLIC, "metallicRoughnessTexture"},
    {FR_MAP_NORMAL, MATERIAL, "normalTexture", "scale"},
    {FR_MAP_OCCLUSION, MATERIAL, "occlusionTexture", "strength"},
    {FR_MAP_EMISSION, MATERIAL, "emissiveTexture"},
    {FR_MAP_SPECULAR, SPECULAR, "specularTexture"},
    {FR_MAP_SPECULAR_COLOR, SPECULAR, "specularColorTexture"},
    {FR_MAP_SPECULAR_COLOR, GLOSSINESS, "specularGlossinessTexture"},
    {FR_MAP_CLEARCOAT, CLEARCOAT, "clearcoatTexture"},
    {FR_MAP_CLEARCOAT_ROUGHNESS, CLEARCOAT, "clearcoatRoughnessTexture"},
    {FR_MAP_CLEARCOAT_NORMAL, CLEARCOAT, "clearcoatNormalTexture", "scale"},
    {FR_MAP_SHEEN_COLOR, SHEEN, "sheenColorTexture"},
    {FR_MAP_SHEEN_ROUGHNESS, SHEEN, "sheenRoughnessTexture"},
    {FR_MAP_TRANSMISSION, TRANSMISSION, "transmissionTexture"},
};

typedef struct layers {
    const json_t *of[LAYERS]; // NULL if it is absent, or another takes its place
} layers;

static layers find_layers(fr_gltf *gltf, size_t index) {
    const json_t *material = json_array_get(gltf->materials, index);
    layers found = {.of[MATERIAL] = material, .of[METALLIC] = fr_gltf_object(gltf, material, "pbrMetallicRoughness")};
    for (layer i = 0; i < EXTENSIONS; i++) {
        found.of[i] = fr_gltf_extension(gltf, material, extension_names[i]);
    }
    if (found.of[GLOSSINESS]) {
        found.of[METALLIC] = found.of[SPECULAR] = found.of[IOR] = NULL;
    }
    return found;
}

static const json_t *find_map(fr_gltf *gltf, const layers *from, const struct map_source *source) {
    const bool matters = !from->of[UNLIT] || source->kind == FR_MAP_COLOR;
    return matters ? fr_gltf_object(gltf, from->of[source->layer], source->key) : NULL;
}

// ---- Values. Exporters often stray past a range, and viewers clamp. -------------------------------------------------

static float clamped(double value, double most) {
    return (float)fmax(0, fmin(value, most));
}

static float read_share(fr_gltf *gltf, const json_t *parent, const char *key, double otherwise) {
    return clamped(fr_gltf_number(gltf, parent, key, otherwise), 1);
}

static fr_vec3 color_from(const double *rgb, double scale) {
    return (fr_vec3){clamped(rgb[0] * scale, FLT_MAX), clamped(rgb[1] * scale, FLT_MAX),
                     clamped(rgb[2] * scale, FLT_MAX)};
}

static fr_vec3 read_color(fr_gltf *gltf, const json_t *parent, const char *key, double otherwise, double scale) {
    double rgb[3] = {otherwise, otherwise, otherwise};
    (void)fr_gltf_numbers(gltf, parent, key, rgb, 3);
    return color_from(rgb, scale);
}

static void read_base(fr_gltf *gltf, const json_t *const *of, fr_material_desc *desc) {
    static const char *const modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
    double rgba[4] = {1, 1, 1, 1};
    (void)fr_gltf_numbers(gltf, of[METALLIC], "baseColorFactor", rgba, 4);
    (void)fr_gltf_numbers(gltf, of[GLOSSINESS], "diffuseFactor", rgba, 4);
    desc->color = color_from(rgba, 1);
    desc->transparency = clamped(1 - rgba[3], 1);
    desc->alpha_mode = FR_ALPHA_OPAQUE + fr_gltf_choice(gltf, of[MATERIAL], "alphaMode", modes);
    desc->alpha_cutoff = clamped(fr_gltf_number(gltf, of[MATERIAL], "alphaCutoff", 0.5), FLT_MAX);
    if (desc->alpha_mode == FR_ALPHA_MASK && desc->alpha_cutoff == 0) {
        desc->alpha_mode = FR_ALPHA_OPAQUE;
    }
    desc->one_sided = !fr_gltf_flag(gltf, of[MATERIAL], "doubleSided", false);
    desc->unlit = of[UNLIT] != NULL;
    desc->emission = read_color(gltf, of[MATERIAL], "emissiveFactor", 0,
                                fr_gltf_number(gltf, of[EMISSIVE_STRENGTH], "emissiveStrength", 1));
}

static void read_reflection(fr_gltf *gltf, const json_t *const *of, fr_material_desc *desc) {
    if (of[GLOSSINESS]) {
        desc->specular_glossiness = true;
        desc->ior = INFINITY;
        desc->specular_color = read_color(gltf, of[GLOSSINESS], "specularFactor", 1, 1);
        desc->roughness = 1 - read_share(gltf, of[GLOSSINESS], "glossinessFactor", 1);
    } else {
        const double ior = fr_gltf_number(gltf, of[IOR], "ior", 1.5);
        desc->ior = ior == 0 ? INFINITY : (float)fmax(ior, 1);
        desc->specular_color = read_color(gltf, of[SPECULAR], "specularColorFactor", 1, 1);
        desc->specular_fading = 1 - read_share(gltf, of[SPECULAR], "specularFactor", 1);
        desc->roughness = read_share(gltf, of[METALLIC], "roughnessFactor", 1);
        desc->metallic = read_share(gltf, of[METALLIC], "metallicFactor", 1);
    }
    desc->clearcoat = read_share(gltf, of[CLEARCOAT], "clearcoatFactor", 0);
    desc->clearcoat_roughness = read_share(gltf, of[CLEARCOAT], "clearcoatRoughnessFactor", 0);
    desc->sheen_color = read_color(gltf, of[SHEEN], "sheenColorFactor", 0, 1);
    desc->sheen_roughness = read_share(gltf, of[SHEEN], "sheenRoughnessFactor", 0);
    desc->transmission = read_share(gltf, of[TRANSMISSION], "transmissionFactor", 0);
}

// ---- Maps -----------------------------------------------------------------------------------------------------------

// Exporters put a factor of 1 beside a map, and leave it to the map to say where the surface glows, or is metal, glass
// or coated. That factor alone would make all of it so, and an ordinary surface is the better guess.
static void do_without_map(fr_material_desc *desc, fr_map_kind kind) {
    desc->maps[kind].image = NULL;
    if (kind == FR_MAP_EMISSION) {
        desc->emission = (fr_vec3){0};
    } else if (kind == FR_MAP_METAL_ROUGH) {
        desc->metallic = 0;
    } else if (kind == FR_MAP_TRANSMISSION) {
        desc->transmission = 0;
    } else if (kind == FR_MAP_CLEARCOAT) {
        desc->clearcoat = 0;
    } else if (kind == FR_MAP_SHEEN_COLOR) {
        desc->sheen_color = (fr_vec3){0};
    } else if (kind == FR_MAP_SPECULAR_COLOR && desc->specular_glossiness) {
        const fr_vec3 given = desc->specular_color;
        desc->specular_color =
            (fr_vec3){fminf(given.x, DIELECTRIC_F0), fminf(given.y, DIELECTRIC_F0), fminf(given.z, DIELECTRIC_F0)};
        desc->roughness = fmaxf(desc->roughness, ORDINARY_ROUGHNESS);
    }
}

// A mesh keeps two sets of coordinates: the two lowest that the maps use, whatever their numbers.
static void choose_uv_sets(fr_gltf *gltf, const layers *from, const uint32_t *sets, fr_material_desc *desc,
                           uint32_t kept[2]) {
    kept[0] = kept[1] = FR_NO_INDEX;
    for (size_t slot = 0; slot < 2; slot++) {
        for (size_t kind = 0; kind < FR_MAP_KINDS; kind++) {
            if (desc->maps[kind].image && sets[kind] < kept[slot] && (slot == 0 || sets[kind] > kept[0])) {
                kept[slot] = sets[kind];
            }
        }
    }
    if (kept[1] == FR_NO_INDEX) {
        kept[1] = kept[0] == FR_NO_INDEX || kept[0] == 0 ? 1 : kept[0];
        kept[0] = 0;
    }
    for (size_t kind = 0; kind < FR_MAP_KINDS; kind++) {
        fr_material_map *map = &desc->maps[kind];
        map->second_uvs = map->image && sets[kind] == kept[1];
        if (map->image && sets[kind] > kept[1]) {
            fr_gltf_warn(gltf, "TEXCOORD", from->of[MATERIAL],
                         "uses over two sets of texture coordinates; going on without the maps on TEXCOORD_%u",
                         sets[kind]);
            do_without_map(desc, (fr_map_kind)kind);
        }
    }
}

static void read_maps(fr_gltf *gltf, const layers *from, const fr_gltf_image *images, fr_material_desc *desc,
                      fr_gltf_material *use) {
    uint32_t sets[FR_MAP_KINDS] = {0};
    for (const struct map_source *source = map_sources; source != map_sources + FR_COUNT_OF(map_sources); source++) {
        const json_t *info = find_map(gltf, from, source);
        const uint32_t image = fr_gltf_image_of(gltf, info);
        fr_material_map *map = &desc->maps[source->kind];
        if (image != FR_NO_INDEX && images[image].added) {
            map->image = images[image].added;
            map->fading = source->strength_key ? (float)(1 - fr_gltf_number(gltf, info, source->strength_key, 1)) : 0;
            sets[source->kind] = fr_gltf_read_map(gltf, info, map);
        } else if (info) {
            do_without_map(desc, source->kind);
        }
    }
    choose_uv_sets(gltf, from, sets, desc, use->uv_sets);
}

// ---- The materials --------------------------------------------------------------------------------------------------

static void warn_of_other_extensions(fr_gltf *gltf, const json_t *material) {
    json_t *extensions = fr_gltf_object(gltf, material, "extensions");
    for (void *member = json_object_iter(extensions); member; member = json_object_iter_next(extensions, member)) {
        const char *name = json_object_iter_key(member);
        size_t known = 0;
        while (known < EXTENSIONS && strcmp(name, extension_names[known]) != 0) {
            known++;
        }
        if (known == EXTENSIONS) {
            fr_gltf_warn(gltf, name, material, "%.100s is not drawn; going on without it", name);
        }
    }
}

static void find_used_materials(fr_gltf *gltf, bool *is_seen) {
    for (size_t node = 0; node < json_array_size(gltf->nodes); node++) {
        const uint32_t mesh = fr_gltf_index(gltf, json_array_get(gltf->nodes, node), "mesh", gltf->meshes);
        if (!gltf->is_shown[node] || mesh == FR_NO_INDEX || is_seen[mesh]) {
            continue;
        }
        is_seen[mesh] = true;
        const json_t *primitives = fr_gltf_array(gltf, json_array_get(gltf->meshes, mesh), "primitives");
        for (size_t i = 0; i < json_array_size(primitives); i++) {
            const uint32_t material = fr_gltf_index(gltf, json_array_get(primitives, i), "material", gltf->materials);
            if (material != FR_NO_INDEX) {
                gltf->material_uses[material].is_used = true;
            }
        }
    }
}

static void find_used_images(fr_gltf *gltf, fr_gltf_image *images) {
    for (size_t i = 0; i < json_array_size(gltf->materials); i++) {
        const layers from = find_layers(gltf, i);
        for (size_t m = 0; gltf->material_uses[i].is_used && m < FR_COUNT_OF(map_sources); m++) {
            const uint32_t image = fr_gltf_image_of(gltf, find_map(gltf, &from, &map_sources[m]));
            if (image != FR_NO_INDEX) {
                images[image].is_used = true;
            }
        }
    }
}

static bool add_material(fr_gltf *gltf, size_t index, const fr_gltf_image *images) {
    const layers from = find_layers(gltf, index);
    fr_gltf_material *use = &gltf->material_uses[index];
    fr_material_desc desc = {.name = fr_gltf_string(gltf, from.of[MATERIAL], "name"),
                             .has_color = true,
                             .has_roughness = true,
                             .has_specular_color = true};
    read_base(gltf, from.of, &desc);
    read_reflection(gltf, from.of, &desc);
    if (use->is_used) {
        read_maps(gltf, &from, images, &desc, use);
        warn_of_other_extensions(gltf, from.of[MATERIAL]);
    }
    return fr_gltf_ok(gltf) &&
           (fr_scene_add_material(gltf->scene, &desc, &use->added, NULL) == FR_OK || FR_GLTF_OUT_OF_MEMORY(gltf));
}

bool fr_gltf_add_materials(fr_gltf *gltf) {
    bool *is_seen = fr_gltf_alloc_each(gltf, gltf->meshes, sizeof(bool));
    fr_gltf_image *images = fr_gltf_alloc_each(gltf, gltf->images, sizeof(fr_gltf_image));
    bool added = is_seen && images;
    if (added) {
        find_used_materials(gltf, is_seen);
        find_used_images(gltf, images);
        added = fr_gltf_add_images(gltf, images);
    }
    for (size_t i = 0; added && i < json_array_size(gltf->materials); i++) {
        added = add_material(gltf, i, images);
    }
    fr_free(gltf->context, is_seen);
    fr_free(gltf->context, images);
    return added;
}

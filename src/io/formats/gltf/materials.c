// Materials. All are added, so that they keep their numbers, but only those that the scene shows get their textures.
#include "io/formats/gltf/document.h"
#include "scene/material.h"

#include <float.h>

#define DIELECTRIC_F0 0.04F // what a non-metal reflects head on
#define ORDINARY_ROUGHNESS 0.5F

// The objects that hold what scene/material_table.h does not say how to read.
#define METALLIC "pbrMetallicRoughness"
#define GLOSSINESS "KHR_materials_pbrSpecularGlossiness"
#define UNLIT "KHR_materials_unlit"
#define EMISSIVE_STRENGTH "KHR_materials_emissive_strength"
#define IOR "KHR_materials_ior"
#define VOLUME "KHR_materials_volume"
#define DISPERSION "KHR_materials_dispersion"
#define IRIDESCENCE "KHR_materials_iridescence"
#define ANISOTROPY "KHR_materials_anisotropy"

typedef struct material_json {
    const json_t *material, *glossiness, *unlit;
} material_json;

static material_json find_material(fr_gltf *gltf, size_t index) {
    const json_t *material = json_array_get(gltf->materials, index);
    return (material_json){material, fr_gltf_extension(gltf, material, GLOSSINESS),
                           fr_gltf_extension(gltf, material, UNLIT)};
}

// The material itself if there is no name. NULL if the object is absent, or specular-glossiness takes its place.
static const json_t *find_object(fr_gltf *gltf, const material_json *from, const char *name) {
    if (!name) {
        return from->material;
    }
    const bool is_core = strcmp(name, METALLIC) == 0;
    const json_t *object =
        is_core ? fr_gltf_object(gltf, from->material, name) : fr_gltf_extension(gltf, from->material, name);
    const bool replaced =
        from->glossiness && (is_core || strcmp(name, IOR) == 0 || strcmp(name, "KHR_materials_specular") == 0);
    return replaced ? NULL : object;
}

typedef struct map_source {
    fr_map_kind kind;
    const char *object, *key;
    const char *strength_key;
} map_source;

static const map_source other_maps[] = {
    {FR_MAP_COLOR, METALLIC, "baseColorTexture"},
    {FR_MAP_COLOR, GLOSSINESS, "diffuseTexture"},
    {FR_MAP_SPECULAR_COLOR, GLOSSINESS, "specularGlossinessTexture"},
    {FR_MAP_NORMAL, NULL, "normalTexture", "scale"},
    {FR_MAP_OCCLUSION, NULL, "occlusionTexture", "strength"},
    {FR_MAP_CLEARCOAT_NORMAL, "KHR_materials_clearcoat", "clearcoatNormalTexture", "scale"},
    {FR_MAP_IRIDESCENCE_THICKNESS, IRIDESCENCE, "iridescenceThicknessTexture"},
};

#define MAP_SOURCES (FR_COUNT_OF(other_maps) + FR_PARAMETER_COUNT)

static map_source map_source_at(size_t i) {
    if (i < FR_COUNT_OF(other_maps)) {
        return other_maps[i];
    }
    const fr_material_parameter *parameter = &fr_material_parameters[i - FR_COUNT_OF(other_maps)];
    return (map_source){parameter->map, parameter->gltf.object, parameter->gltf.texture};
}

static const json_t *find_map(fr_gltf *gltf, const material_json *from, map_source source) {
    const bool matters = source.key && (!from->unlit || source.kind == FR_MAP_COLOR);
    return matters ? fr_gltf_object(gltf, find_object(gltf, from, source.object), source.key) : NULL;
}

// ---- Values. Exporters often stray past a range, and viewers clamp. -------------------------------------------------

static float clamped(double value, double most) {
    return (float)fmax(0, fmin(value, most));
}

static float read_share(fr_gltf *gltf, const json_t *parent, const char *key, double otherwise) {
    return clamped(fr_gltf_number(gltf, parent, key, otherwise), 1);
}

static float read_amount(fr_gltf *gltf, const json_t *parent, const char *key, double otherwise) {
    return clamped(fr_gltf_number(gltf, parent, key, otherwise), FLT_MAX);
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

static void read_parameter(fr_gltf *gltf, const material_json *from, const fr_material_parameter *parameter,
                           fr_material_desc *desc) {
    const json_t *object = find_object(gltf, from, parameter->gltf.object);
    const char *key = parameter->gltf.factor;
    if (parameter->count == 1) {
        const float amount = read_amount(gltf, object, key, parameter->gltf.default_factor);
        const float value = parameter->is_unbounded ? amount : fminf(amount, 1);
        fr_set_parameter(desc, parameter, (fr_vec3){parameter->is_fading ? 1 - value : value});
    } else {
        const json_t *strength = parameter->map == FR_MAP_EMISSION ? find_object(gltf, from, EMISSIVE_STRENGTH) : NULL;
        const double scale = fr_gltf_number(gltf, strength, "emissiveStrength", 1);
        fr_set_parameter(desc, parameter, read_color(gltf, object, key, parameter->gltf.default_factor, scale));
    }
}

static void read_base(fr_gltf *gltf, const material_json *from, fr_material_desc *desc) {
    static const char *const modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
    double rgba[4] = {1, 1, 1, 1};
    (void)fr_gltf_numbers(gltf, find_object(gltf, from, METALLIC), "baseColorFactor", rgba, 4);
    (void)fr_gltf_numbers(gltf, from->glossiness, "diffuseFactor", rgba, 4);
    desc->has_color = true;
    desc->color = color_from(rgba, 1);
    desc->transparency = clamped(1 - rgba[3], 1);
    desc->alpha_mode = FR_ALPHA_OPAQUE + fr_gltf_choice(gltf, from->material, "alphaMode", modes);
    desc->alpha_cutoff = read_amount(gltf, from->material, "alphaCutoff", 0.5);
    if (desc->alpha_mode == FR_ALPHA_MASK && desc->alpha_cutoff == 0) {
        desc->alpha_mode = FR_ALPHA_OPAQUE;
    }
    desc->one_sided = !fr_gltf_flag(gltf, from->material, "doubleSided", false);
    desc->unlit = from->unlit != NULL;
}

static void read_reflection(fr_gltf *gltf, const material_json *from, fr_material_desc *desc) {
    for (size_t i = 0; i < FR_PARAMETER_COUNT; i++) {
        if (fr_material_parameters[i].gltf.factor) {
            read_parameter(gltf, from, &fr_material_parameters[i], desc);
        }
    }
    const double ior = fr_gltf_number(gltf, find_object(gltf, from, IOR), "ior", 1.5);
    desc->ior = ior == 0 || from->glossiness ? INFINITY : (float)fmax(ior, 1);
    if (from->glossiness) {
        desc->specular_glossiness = true;
        desc->metallic = 0;
        desc->specular_color = read_color(gltf, from->glossiness, "specularFactor", 1, 1);
        desc->roughness = 1 - read_share(gltf, from->glossiness, "glossinessFactor", 1);
    }
}

// The values of the later extensions that no map multiplies.
static void read_constants(fr_gltf *gltf, const material_json *from, fr_material_desc *desc) {
    desc->attenuation_distance = read_amount(gltf, find_object(gltf, from, VOLUME), "attenuationDistance", 0);
    desc->dispersion = read_amount(gltf, find_object(gltf, from, DISPERSION), "dispersion", 0);
    const json_t *film = find_object(gltf, from, IRIDESCENCE);
    desc->iridescence_ior = fmaxf(read_amount(gltf, film, "iridescenceIor", 1.3), 1);
    desc->has_iridescence_thickness = true;
    desc->iridescence_thickness_min = read_amount(gltf, film, "iridescenceThicknessMinimum", 100);
    desc->iridescence_thickness_max = read_amount(gltf, film, "iridescenceThicknessMaximum", 400);
    const double rotation = fr_gltf_number(gltf, find_object(gltf, from, ANISOTROPY), "anisotropyRotation", 0);
    desc->anisotropy_rotation = (float)fmax(-FLT_MAX, fmin(rotation, FLT_MAX));
}

// ---- Maps -----------------------------------------------------------------------------------------------------------

// Factors that were meant to be multiplied by it give way to those of an ordinary surface.
static void do_without_map(fr_material_desc *desc, fr_map_kind kind) {
    desc->maps[kind].image = NULL;
    for (size_t i = 0; i < FR_PARAMETER_COUNT; i++) {
        if (fr_material_parameters[i].map == kind && fr_material_parameters[i].is_zero_without_map) {
            fr_set_parameter(desc, &fr_material_parameters[i], (fr_vec3){0});
        }
    }
    if (kind == FR_MAP_SPECULAR_COLOR && desc->specular_glossiness) {
        const fr_vec3 given = desc->specular_color;
        desc->specular_color =
            (fr_vec3){fminf(given.x, DIELECTRIC_F0), fminf(given.y, DIELECTRIC_F0), fminf(given.z, DIELECTRIC_F0)};
        desc->roughness = fmaxf(desc->roughness, ORDINARY_ROUGHNESS);
    }
}

// A mesh keeps two sets of coordinates: the two lowest that the maps use, whatever their numbers.
static void choose_uv_sets(fr_gltf *gltf, const material_json *from, const uint32_t *sets, fr_material_desc *desc,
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
            fr_gltf_warn(gltf, "TEXCOORD", from->material,
                         "uses over two sets of texture coordinates; going on without the maps on TEXCOORD_%u",
                         sets[kind]);
            do_without_map(desc, (fr_map_kind)kind);
        }
    }
}

static void read_maps(fr_gltf *gltf, const material_json *from, fr_material_desc *desc, fr_gltf_material *use) {
    uint32_t sets[FR_MAP_KINDS] = {0};
    for (size_t i = 0; i < MAP_SOURCES; i++) {
        const map_source source = map_source_at(i);
        const json_t *info = find_map(gltf, from, source);
        const uint32_t image = fr_gltf_image_of(gltf, info);
        fr_material_map *map = &desc->maps[source.kind];
        if (image != FR_NO_INDEX && gltf->image_uses[image].added) {
            map->image = gltf->image_uses[image].added;
            map->fading = source.strength_key ? (float)(1 - fr_gltf_number(gltf, info, source.strength_key, 1)) : 0;
            sets[source.kind] = fr_gltf_read_map(gltf, info, map);
        } else if (info) {
            do_without_map(desc, source.kind);
        }
    }
    choose_uv_sets(gltf, from, sets, desc, use->uv_sets);
}

// ---- The materials --------------------------------------------------------------------------------------------------

static bool is_drawn(const char *extension) {
    bool drawn = strcmp(extension, GLOSSINESS) == 0 || strcmp(extension, UNLIT) == 0 ||
                 strcmp(extension, EMISSIVE_STRENGTH) == 0 || strcmp(extension, IOR) == 0 ||
                 strcmp(extension, DISPERSION) == 0;
    for (size_t i = 0; i < FR_PARAMETER_COUNT; i++) {
        const char *object = fr_material_parameters[i].gltf.object;
        drawn |= object && strcmp(extension, object) == 0;
    }
    return drawn;
}

static void warn_of_other_extensions(fr_gltf *gltf, const json_t *material) {
    json_t *extensions = fr_gltf_object(gltf, material, "extensions");
    for (void *member = json_object_iter(extensions); member; member = json_object_iter_next(extensions, member)) {
        const char *name = json_object_iter_key(member);
        if (!is_drawn(name)) {
            fr_gltf_warn(gltf, name, material, "%.100s is not drawn; going on without it", name);
        }
    }
}

static void find_used_images(fr_gltf *gltf) {
    for (size_t i = 0; i < json_array_size(gltf->materials); i++) {
        const material_json from = find_material(gltf, i);
        for (size_t m = 0; gltf->material_uses[i].is_used && m < MAP_SOURCES; m++) {
            const uint32_t image = fr_gltf_image_of(gltf, find_map(gltf, &from, map_source_at(m)));
            if (image != FR_NO_INDEX) {
                gltf->image_uses[image].is_used = true;
            }
        }
    }
}

fr_material_desc fr_gltf_factors(fr_gltf *gltf, size_t index) {
    const material_json from = find_material(gltf, index);
    fr_material_desc desc = {.name = fr_gltf_string(gltf, from.material, "name")};
    read_base(gltf, &from, &desc);
    read_reflection(gltf, &from, &desc);
    read_constants(gltf, &from, &desc);
    return desc;
}

static bool add_material(fr_gltf *gltf, size_t index) {
    fr_gltf_material *use = &gltf->material_uses[index];
    fr_material_desc desc = fr_gltf_factors(gltf, index);
    if (use->is_used) {
        const material_json from = find_material(gltf, index);
        read_maps(gltf, &from, &desc, use);
        warn_of_other_extensions(gltf, from.material);
    }
    return fr_gltf_ok(gltf) &&
           (fr_scene_add_material(gltf->scene, &desc, &use->added, NULL) == FR_OK || FR_GLTF_OUT_OF_MEMORY(gltf));
}

bool fr_gltf_add_materials(fr_gltf *gltf) {
    find_used_images(gltf);
    bool added = fr_gltf_add_images(gltf);
    for (size_t i = 0; added && i < json_array_size(gltf->materials); i++) {
        added = add_material(gltf, i);
    }
    return added;
}

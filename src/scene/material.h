// The rows of scene/material_table.h as data, for the code that runs once for each material.
#ifndef FRUSTA_SCENE_MATERIAL_H
#define FRUSTA_SCENE_MATERIAL_H

#include "frusta/scene.h"
#include "scene/material_table.h"

#include <stddef.h>
#include <string.h>

typedef struct fr_material_parameter {
    const char *field;
    size_t offset;  // of its floats in an fr_material_desc
    size_t count;   // 1 for a share, and 3 for a colour
    bool is_fading; // the field is 1 minus the parameter
    fr_map_kind map;

    size_t flag_offset; // of the bool that says that it is given, or 0 if its default is 0
    fr_vec3 default_value;

    struct {
        const char *object; // an extension or a member of the material, or NULL for the material itself
        const char *factor, *texture;
        float default_factor;
    } gltf;
    // Exporters put a factor of 1 beside its map, and leave it to the map to say where the surface glows, or is metal,
    // glass or coated. So if the map is lost, 0 is the better guess.
    bool is_zero_without_map;
    bool is_unbounded; // a length, and not a share
} fr_material_parameter;

#define FR_FIELD(name, floats) #name, offsetof(fr_material_desc, name), floats
#define FR_DEFAULT(flag, value) .flag_offset = offsetof(fr_material_desc, flag), .default_value = {value, value, value}
#define FR_UNWRAP(...) __VA_ARGS__
#define FR_SHARE_ROW(name, map, channels, more) {FR_FIELD(name, 1), false, map, FR_UNWRAP more},
#define FR_FADING_ROW(name, map, channels, more) {FR_FIELD(name##_fading, 1), true, map, FR_UNWRAP more},
#define FR_COLOR_ROW(name, map, channels, more) {FR_FIELD(name, 3), false, map, FR_UNWRAP more},
#define FR_EITHER_MAP(own, packed) packed

// The first two are the base colour's, which even unlit shading reads, in a way of its own. The third has no map.
static const fr_material_parameter fr_material_parameters[] = {
    {FR_FIELD(color, 3), false, FR_MAP_COLOR, FR_DEFAULT(has_color, 1)},
    {FR_FIELD(transparency, 1), true, FR_MAP_COLOR},
    {FR_FIELD(attenuation_color, 3), false, FR_MAP_KINDS, FR_DEFAULT(has_attenuation_color, 1),
     .gltf = {"KHR_materials_volume", "attenuationColor", NULL, 1}},
    FR_MATERIAL_PARAMETERS(FR_SHARE_ROW, FR_FADING_ROW, FR_COLOR_ROW)};

#undef FR_EITHER_MAP

#define FR_PARAMETER_COUNT (sizeof fr_material_parameters / sizeof *fr_material_parameters)

// Writes its field, which for a share takes `value.x`, and marks that as given.
static inline void fr_set_parameter(fr_material_desc *desc, const fr_material_parameter *parameter, fr_vec3 value) {
    memcpy((char *)desc + parameter->offset, &value, parameter->count * sizeof(float));
    if (parameter->flag_offset) {
        *(bool *)((char *)desc + parameter->flag_offset) = true;
    }
}

static inline bool fr_map_is_color(fr_map_kind kind) {
    bool is_color = false;
    for (size_t i = 0; i < FR_PARAMETER_COUNT; i++) {
        is_color |= fr_material_parameters[i].map == kind && fr_material_parameters[i].count == 3;
    }
    return is_color;
}

#endif

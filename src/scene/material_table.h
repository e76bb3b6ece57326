// The one table of a material's parameters: the values that a map can vary over a surface. It gives them their checks
// and defaults, reads them from glTF, and brings them to the formulas on both back ends. This is both C and GLSL.
#ifndef FRUSTA_SCENE_MATERIAL_TABLE_H
#define FRUSTA_SCENE_MATERIAL_TABLE_H

// A row has the field of fr_material_desc; the map and its channels that multiply it; and more fields of its
// fr_material_parameter. There are three kinds:
//
//   SHARE   a float from 0 to 1, or from 0 up if it `is_unbounded`
//   FADING  likewise, but the descriptor has 1 minus it, as NAME_fading, so that the default is 1
//   COLOR   an fr_vec3 that is not negative, whose map is decoded from sRGB
//
// Whatever reads maps defines FR_EITHER_MAP to be the first if the material has it, and otherwise the second.
// clang-format off
#define FR_MATERIAL_PARAMETERS(SHARE, FADING, COLOR)                                                                   \
    SHARE(metallic, FR_EITHER_MAP(FR_MAP_METALLIC, FR_MAP_METAL_ROUGH), b,                                             \
          (.gltf = {"pbrMetallicRoughness", "metallicFactor", "metallicRoughnessTexture", 1},                          \
           .is_zero_without_map = true))                                                                               \
    SHARE(roughness, FR_EITHER_MAP(FR_MAP_ROUGHNESS, FR_MAP_METAL_ROUGH), g,                                           \
          (.gltf = {"pbrMetallicRoughness", "roughnessFactor", NULL, 1}, FR_DEFAULT(has_roughness, 0.5F)))             \
    COLOR(emission, FR_MAP_EMISSION, rgb,                                                                              \
          (.gltf = {NULL, "emissiveFactor", "emissiveTexture"},                                                        \
           .is_zero_without_map = true))                                                                               \
    FADING(specular, FR_MAP_SPECULAR, a,                                                                               \
          (.gltf = {"KHR_materials_specular", "specularFactor", "specularTexture", 1}))                                \
    COLOR(specular_color, FR_MAP_SPECULAR_COLOR, rgb,                                                                  \
          (.gltf = {"KHR_materials_specular", "specularColorFactor", "specularColorTexture", 1},                       \
           FR_DEFAULT(has_specular_color, 1)))                                                                         \
    SHARE(clearcoat, FR_MAP_CLEARCOAT, r,                                                                              \
          (.gltf = {"KHR_materials_clearcoat", "clearcoatFactor", "clearcoatTexture"},                                 \
           .is_zero_without_map = true))                                                                               \
    SHARE(clearcoat_roughness, FR_MAP_CLEARCOAT_ROUGHNESS, g,                                                          \
          (.gltf = {"KHR_materials_clearcoat", "clearcoatRoughnessFactor", "clearcoatRoughnessTexture"}))              \
    COLOR(sheen_color, FR_MAP_SHEEN_COLOR, rgb,                                                                        \
          (.gltf = {"KHR_materials_sheen", "sheenColorFactor", "sheenColorTexture"},                                   \
           .is_zero_without_map = true))                                                                               \
    SHARE(sheen_roughness, FR_MAP_SHEEN_ROUGHNESS, a,                                                                  \
          (.gltf = {"KHR_materials_sheen", "sheenRoughnessFactor", "sheenRoughnessTexture"}))                          \
    SHARE(transmission, FR_MAP_TRANSMISSION, r,                                                                        \
          (.gltf = {"KHR_materials_transmission", "transmissionFactor", "transmissionTexture"},                        \
           .is_zero_without_map = true))                                                                               \
    SHARE(thickness, FR_MAP_THICKNESS, g,                                                                              \
          (.gltf = {"KHR_materials_volume", "thicknessFactor", "thicknessTexture"}, .is_unbounded = true))             \
    SHARE(iridescence, FR_MAP_IRIDESCENCE, r,                                                                          \
          (.gltf = {"KHR_materials_iridescence", "iridescenceFactor", "iridescenceTexture"},                           \
           .is_zero_without_map = true))                                                                               \
    SHARE(anisotropy, FR_MAP_ANISOTROPY, b,                                                                            \
          (.gltf = {"KHR_materials_anisotropy", "anisotropyStrength", "anisotropyTexture"},                            \
           .is_zero_without_map = true))                                                                               \
    SHARE(diffuse_transmission, FR_MAP_DIFFUSE_TRANSMISSION, a,                                                        \
          (.gltf = {"KHR_materials_diffuse_transmission", "diffuseTransmissionFactor", "diffuseTransmissionTexture"},  \
           .is_zero_without_map = true))                                                                               \
    COLOR(diffuse_transmission_color, FR_MAP_DIFFUSE_TRANSMISSION_COLOR, rgb,                                          \
          (.gltf = {"KHR_materials_diffuse_transmission", "diffuseTransmissionColorFactor",                            \
                    "diffuseTransmissionColorTexture", 1},                                                             \
           FR_DEFAULT(has_diffuse_transmission_color, 1)))
// clang-format on

#endif

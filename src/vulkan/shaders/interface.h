// What the back end and its shaders agree on. This is both C and GLSL, so every struct is laid out as std140 would.
#ifndef FRUSTA_VULKAN_SHADERS_INTERFACE_H
#define FRUSTA_VULKAN_SHADERS_INTERFACE_H

#ifdef VULKAN // which glslang defines
#define FR_SHARED_STRUCT(name) struct name
#define int32_t int
#define uint32_t uint
#define fr_vec2 vec2
#define fr_vec3 vec3
#define fr_vec4 vec4
#define fr_mat4 mat4
#define VkDeviceAddress uvec2
#else
#include "frusta/math/types.h"
#include "vulkan/functions.h"
#define FR_SHARED_STRUCT(name)                                                                                         \
    typedef struct name name;                                                                                          \
    struct name
#endif

// The values of the library's own constants, which uniforms.c asserts.
#define FR_VK_MAP_COLOR 0
#define FR_VK_MAP_METAL_ROUGH 1
#define FR_VK_MAP_NORMAL 2
#define FR_VK_MAP_OCCLUSION 3
#define FR_VK_MAP_EMISSION 4
#define FR_VK_MAP_SPECULAR 5
#define FR_VK_MAP_SPECULAR_COLOR 6
#define FR_VK_MAP_CLEARCOAT 7
#define FR_VK_MAP_CLEARCOAT_ROUGHNESS 8
#define FR_VK_MAP_CLEARCOAT_NORMAL 9
#define FR_VK_MAP_SHEEN_COLOR 10
#define FR_VK_MAP_SHEEN_ROUGHNESS 11
#define FR_VK_MAP_TRANSMISSION 12
#define FR_VK_MAP_OPACITY 13
#define FR_VK_MAP_METALLIC 14
#define FR_VK_MAP_ROUGHNESS 15
#define FR_VK_MAPS 16
#define FR_VK_SHADOWS 8
#define FR_VK_PANELS 4
#define FR_VK_ENVIRONMENT_LEVELS 6
#define FR_VK_TONE_MAP_NEUTRAL 2
#define FR_VK_TONE_MAP_ACES 3

// ---- Specialization: a pipeline has a shape, some features and some maps --------------------------------------------

// All but the first are drawn without an index buffer, and look their corners up themselves.
#define FR_VK_SHAPE_TRIANGLES 0
#define FR_VK_SHAPE_FACES 1 // triangles that know their ids
#define FR_VK_SHAPE_EDGES 2
#define FR_VK_SHAPE_LINES 3
#define FR_VK_SHAPE_POINTS 4

#define FR_VK_NORMALS 0x1U
#define FR_VK_TANGENTS 0x2U
#define FR_VK_COLORS 0x4U
#define FR_VK_SECOND_UVS 0x8U
#define FR_VK_ALPHA_TEST 0x10U
#define FR_VK_BLENDED 0x20U
#define FR_VK_CASTING 0x40U // into a shadow map
#define FR_VK_SHEEN 0x80U
#define FR_VK_COAT 0x100U
#define FR_VK_LIGHTS 0x200U
#define FR_VK_STUDIO 0x400U
#define FR_VK_ENVIRONMENT 0x800U
#define FR_VK_FLAT_SHADOWS 0x1000U
#define FR_VK_CUBE_SHADOWS 0x2000U
#define FR_VK_MULTISAMPLED 0x4000U
#define FR_VK_GREY_OPACITY 0x8000U
#define FR_VK_GLOWS 0x10000U

// ---- Set 0: the frame -----------------------------------------------------------------------------------------------

// With a material's slots, that is the 16 textures that every device can give a shader.
#define FR_VK_BINDING_FRAME 0
#define FR_VK_BINDING_LIGHTS 1
#define FR_VK_BINDING_FLAT_SHADOWS 2
#define FR_VK_BINDING_CUBE_SHADOWS 3
#define FR_VK_BINDING_BLURRED 4

// Fields are as in frame/, unless a comment says otherwise. A direction in an fr_vec4 has no w.

FR_SHARED_STRUCT(fr_vk_light) {
    fr_vec3 strength;
    int32_t shadow; // its index, or -1
    fr_vec3 position;
    float inverse_range_squared;
    fr_vec3 backward;
    uint32_t directional;
    float cone_scale, cone_offset;
    fr_vec2 padding;
};

FR_SHARED_STRUCT(fr_vk_shadow) {
    fr_mat4 view_to_clip[6];
    fr_vec3 source;
    float range;
    float texel, normal_offset, bias, bias_texels;
    float size, layer; // among the flat maps, or among the cubes
    uint32_t cube, perspective;
};

FR_SHARED_STRUCT(fr_vk_panel) {
    fr_vec3 direction;
    float strength;
    fr_vec4 across, along;
};

FR_SHARED_STRUCT(fr_vk_grid) {
    fr_mat4 square_to_clip, square_to_view;
    fr_vec3 normal;
    float cells;
    fr_vec3 color;
    float cells_between_bold;
    fr_vec2 middle, padding;
    float fine_alpha, bold_alpha, shadow_alpha, more_padding;
};

FR_SHARED_STRUCT(fr_vk_rays) {
    fr_vec2 first, per_row, per_column, padding;
};

FR_SHARED_STRUCT(fr_vk_frame) {
    fr_vec2 size;
    float point_size, more_padding;
    uint32_t orthographic, light_count;
    fr_vec2 padding;
    fr_vk_rays rays, sky_rays;
    fr_vec4 normal_axes[3], environment_axes[3];
    float walls, rise, lean, panel_spread;
    fr_vk_panel panels[FR_VK_PANELS];
    fr_vk_grid grid;
    fr_vk_shadow shadows[FR_VK_SHADOWS];
};

    // ---- Set 1: a material, or else the one picture that a square reads
    // -------------------------------------------------

#define FR_VK_BINDING_MAPS 0
#define FR_VK_BINDING_MATERIAL 1

// The textures at FR_VK_BINDING_MAPS. A kind of map below this has the slot of its number. Any other borrows one that
// its material leaves free, which is a specialization constant.
#define FR_VK_SLOTS 13

FR_SHARED_STRUCT(fr_vk_map) {
    fr_vec3 to_u; // from u, v and 1
    uint32_t second_uvs;
    fr_vec3 to_v;
    float strength;
};

FR_SHARED_STRUCT(fr_vk_material) {
    fr_vec3 emission;
    float metallic;
    fr_vec3 reflectance; // of a non-metal, head on
    float roughness;
    fr_vec3 sheen_color;
    float sheen_roughness;
    float specular, clearcoat, clearcoat_roughness, transmission;
    uint32_t specular_glossiness, premultiplied, has_alpha, masked;
    fr_vk_map maps[FR_VK_MAPS];
};

// ---- Push constants
// -------------------------------------------------------------------------------------------------

FR_SHARED_STRUCT(fr_vk_item) {
    fr_mat4 model_to_clip, model_to_view;
    fr_vec4 normal_to_view[3];
    fr_vec3 pivot;
    uint32_t id;
};

FR_SHARED_STRUCT(fr_vk_surface) {
    VkDeviceAddress positions, normals, tangents, uvs, second_uvs, colors, indices, face_ids;
    fr_vec4 color;
    VkDeviceAddress items; // by instance
    VkDeviceAddress ids;   // by primitive, or 0 where the items' will do
    float least_alpha;
    float handedness; // -1 if it is mirrored, and otherwise 1
    uint32_t culls_back, samples;
    uint32_t shadow, face; // that is being drawn
};

FR_SHARED_STRUCT(fr_vk_finish) {
    fr_vec4 background;
    float exposure;
    uint32_t tone_map;
    uint32_t unpremultiplies, encodes; // as sRGB
};

#endif

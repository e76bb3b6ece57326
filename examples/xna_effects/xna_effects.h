// XNA's three other stock effects, as examples of the shader interface. Each is a struct of uniforms, and a call that
// makes a draw of it. The draw points into the struct.
#ifndef XNA_EFFECTS_H
#define XNA_EFFECTS_H

#include "frusta/raster.h"

// What all three have, in the form that shaders want.
typedef struct xna_common {
    fr_instance instance;
    fr_mat4 model_to_world;
    fr_mat3 normal_to_world;
    fr_vec3 eye;

    fr_vec3 unlit_color, glow; // times alpha, as is a lamp's diffuse colour
    float alpha;
    struct xna_lamp {
        fr_vec3 to_light, diffuse, specular;
    } lamps[FR_EFFECT_LIGHTS];
    float specular_power;
    bool per_pixel_lighting;

    const fr_texture *texture;
    const fr_sampler *sampler;
    fr_vec4 fog_plane;
    fr_vec3 fog_color;
} xna_common;

// Borrows the stock effect's descriptor, in which the texture and the three matrices must be given. The camera looks
// along -Z. Vertex colours and the alpha test are not used.
xna_common xna_common_from(const fr_effect *effect, fr_error *error);

// DualTextureEffect: twice the product of two textures, such as a pattern and a light map.
// The attributes are a position and a UV for each texture.
typedef struct xna_dual_texture {
    xna_common common;
    const fr_texture *second_texture;
} xna_dual_texture;

fr_draw xna_dual_texture_draw(const xna_dual_texture *effect, const fr_geometry *geometry);

// EnvironmentMapEffect: a lit texture that reflects a cube. The attributes are a position, a normal and a UV.
typedef struct xna_environment_map {
    xna_common common;
    const fr_texture *cube;
    float amount;     // of the reflection
    float fresnel;    // the higher, the more the reflection keeps to the silhouette; at 0 it is everywhere
    fr_vec3 specular; // added, times the cube's alpha
} xna_environment_map;

fr_draw xna_environment_map_draw(const xna_environment_map *effect, const fr_geometry *geometry);

// SkinnedEffect: a lit texture on a mesh that bones bend.
// The attributes are a position, a normal, a UV, four bones' numbers and their four weights.
typedef struct xna_skinned {
    xna_common common;
    const fr_mat4 *bones;
    uint32_t bone_count;         // at least 1; a greater number means the last bone
    uint32_t weights_per_vertex; // 1 to 4
} xna_skinned;

fr_draw xna_skinned_draw(const xna_skinned *effect, const fr_geometry *geometry);

#endif

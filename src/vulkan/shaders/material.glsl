// What every surface's fragment shader starts from: its maps, its base colour and the side that is seen.
#define VARYING in
#include "surface.glsl"

layout(set = 1, binding = FR_VK_BINDING_MAPS) uniform sampler2D maps[FR_VK_MAPS];
layout(set = 1, binding = FR_VK_BINDING_MATERIAL) uniform Material {
    fr_vk_material material;
};

vec2 place_on(fr_vk_map map) {
    const vec3 uv = vec3(map.second_uvs != 0 ? v_uvs.zw : v_uvs.xy, 1);
    return vec2(dot(map.to_u, uv), dot(map.to_v, uv));
}

// A macro, because only a constant is sure to be allowed to index an array of textures.
#define TEXEL(kind) (HAS_MAP(kind) ? texture(maps[kind], place_on(material.maps[kind])) : vec4(1))

// With straight alpha.
vec4 base_color() {
    vec4 texel = TEXEL(FR_VK_MAP_COLOR);
    if (HAS_MAP(FR_VK_MAP_COLOR) && material.premultiplied != 0) {
        texel.rgb /= max(texel.a, 1e-6);
    }
    const vec4 color = surface.color * texel * (HAS(FR_VK_COLORS) ? v_color : vec4(1));
    return vec4(color.rgb, material.has_alpha != 0 ? saturate(color.a) : 1);
}

// Call it last: a discarded pixel leaves its neighbours without derivatives.
void test_alpha(float alpha) {
    // Filtering leaves a flat region's alpha a rounding error either side of a cutoff that equals it.
    if (HAS(FR_VK_ALPHA_TEST) && alpha < surface.least_alpha * (1 - 1e-6)) {
        discard;
    }
}

float coverage_of(float alpha) {
    return HAS(FR_VK_BLENDED) && material.masked == 0 ? alpha : 1;
}

vec3 toward_eye() {
    return -normalize(ray_through(frame.rays, gl_FragCoord.xy));
}

// -1 where a normal must be turned round: a back face is lit as its other side would be. Otherwise 1.
float side_seen(vec3 to_eye) {
    const bool front = SHAPE >= FR_VK_SHAPE_EDGES ? dot(v_normal, to_eye) >= 0 : gl_FrontFacing;
    return front ? 1 : -1;
}

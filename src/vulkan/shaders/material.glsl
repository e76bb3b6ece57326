// What every surface's fragment shader starts from: its maps, its base colour and the side that is seen.
#define VARYING in
#include "surface.glsl"

layout(set = 1, binding = FR_VK_BINDING_MAPS) uniform sampler2D maps[FR_MAP_KINDS];
layout(set = 1, binding = FR_VK_BINDING_MATERIAL) uniform Material {
    fr_vk_material material;
};

// ---- Where a pixel is shaded ----------------------------------------------------------------------------------------

// The varyings there, once `locate` has run.
struct Here {
    vec3 position, normal;
    vec4 tangent, uvs, color;
} here;

vec4 uv_steps[2]; // along x and y

// Whether the sizes of the barycentric weights add up to more than 2. An indexed draw has no weights to read. But that
// sum is the most that signs at the corners can interpolate to, and nine triangles in ten have a set that reaches it.
bool is_far_outside() {
    const vec4 sizes = max(abs(v_signs[0]), abs(v_signs[1]));
    return max(v3_greatest(sizes.xyz), sizes.w) > 2;
}

// From the pixel's centre, in the standard pattern.
vec2 middle_of_samples() {
    const vec4 covered = vec4(ivec4(gl_SampleMaskIn[0]) >> ivec4(0, 1, 2, 3) & 1);
    return SAMPLE_OFFSETS * covered / max(dot(covered, vec4(1)), 1);
}

#define MOVED(varying) (varying + dFdxFine(varying) * offset.x + dFdyFine(varying) * offset.y)

// A triangle is shaded at the pixel's centre even if it covers only some samples, so that neighbours agree and leave no
// seam. On a sliver or at a silhouette that would carry the varyings far past its corners, and the point moves in.
void locate() {
    here = Here(v_position, v_normal, v_tangent, v_uvs, v_color);
    if (HAS(FR_VK_MULTISAMPLED)) {
        const vec2 offset = is_far_outside() ? middle_of_samples() : vec2(0);
        here = Here(MOVED(v_position), MOVED(v_normal), MOVED(v_tangent), MOVED(v_uvs), MOVED(v_color));
        uv_steps = vec4[](dFdxFine(v_uvs), dFdyFine(v_uvs));
    }
}

// ---- The material ---------------------------------------------------------------------------------------------------

// `weight` is 1 for a place, and 0 for a step.
vec2 on_map(fr_vk_map map, vec4 uvs, float weight) {
    const vec3 uv = vec3(map.second_uvs != 0 ? uvs.zw : uvs.xy, weight);
    return vec2(dot(map.to_u, uv), dot(map.to_v, uv));
}

vec4 texel_of(sampler2D image, fr_vk_map map) {
    const vec2 place = on_map(map, here.uvs, 1);
    return HAS(FR_VK_MULTISAMPLED) ? textureGrad(image, place, on_map(map, uv_steps[0], 0), on_map(map, uv_steps[1], 0))
                                   : texture(image, place);
}

// A macro, because only a constant is sure to be allowed to index an array of textures.
#define TEXEL(kind) (HAS_MAP(kind) ? texel_of(maps[kind], material.maps[kind]) : vec4(1))

// With straight alpha.
vec4 base_color() {
    vec4 texel = TEXEL(FR_MAP_COLOR);
    if (HAS_MAP(FR_MAP_COLOR) && material.premultiplied != 0) {
        texel.rgb = unpremultiply(texel);
    }
    const vec4 opacity = HAS_MAP(FR_MAP_OPACITY) ? TEXEL(FR_MAP_OPACITY) : vec4(texel.a);
    texel.a = HAS(FR_VK_GREY_OPACITY) ? opacity.g : opacity.a;
    const vec4 color = surface.color * texel * (HAS(FR_VK_COLORS) ? here.color : vec4(1));
    return vec4(color.rgb, material.has_alpha != 0 ? vf_saturate(color.a) : 1);
}

bool is_cut_out(float alpha) {
    return HAS(FR_VK_ALPHA_TEST) && fails_alpha_test(alpha, surface.least_alpha);
}

// Call it last: a discarded pixel leaves its neighbours without derivatives.
void test_alpha(float alpha) {
    if (is_cut_out(alpha)) {
        discard;
    }
}

float coverage_of(float alpha) {
    return HAS(FR_VK_BLENDED) && material.masked == 0 ? alpha : 1;
}

// Not of unit length.
vec3 toward_eye() {
    return pixel_to_eye(frame.rays, gl_FragCoord.x - 0.5, gl_FragCoord.y - 0.5);
}

// -1 where a normal must be turned round: a back face is lit as its other side would be. Otherwise 1.
float side_seen(vec3 to_eye) {
    return SHAPE >= FR_VK_SHAPE_EDGES ? side_facing_eye(here.normal, to_eye) : gl_FrontFacing ? 1 : -1;
}

// Where there is none, or those of the corners cancel, it points back along the camera's axis.
vec3 normal_seen() {
    const bool exists = HAS(FR_VK_NORMALS) && dot(here.normal, here.normal) > 1e-24;
    return exists ? normalize(here.normal) * side_seen(toward_eye()) : vec3(0, 0, 1);
}

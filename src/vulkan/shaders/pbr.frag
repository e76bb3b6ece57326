// glTF's metallic-roughness shading: reads a material, has it lit, and puts its layers together.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "material.glsl"
#include "point.glsl"
#include "shadow.glsl"
#include "studio.glsl"

#include "ambient.glsl"
#include "direct.glsl"

layout(set = 0, binding = FR_VK_BINDING_LIGHTS) restrict readonly buffer Lights {
    fr_vk_light lights[];
};

layout(location = 0) out vec4 color;

// On a back face all three axes of the map are turned round.
vec3 bent(vec3 normal, float side, vec3 texel, float strength) {
    const vec3 bend = (2 * texel - 1) * vec3(strength, strength, 1);
    const vec3 tangent = unit(here.tangent.xyz);
    const vec3 bitangent = cross(normal, tangent) * (here.tangent.w < 0 ? -1 : 1);
    return unit(mat3(tangent * side, bitangent, normal) * bend);
}

#define NORMAL_BY(kind) \
    (HAS_MAP(kind) ? bent(p.smooth_normal, side, TEXEL(kind).xyz, material.maps[kind].strength) : p.smooth_normal)

float mean_of(vec3 v) {
    return (v.x + v.y + v.z) / 3;
}

Point read_material(vec3 base, float transmission) {
    Point p;
    p.to_eye = toward_eye();
    const float side = side_seen(p.to_eye);
    p.smooth_normal = unit(here.normal) * side;
    p.normal = NORMAL_BY(FR_VK_MAP_NORMAL);
    p.base = base;
    // Blending can only dim what is behind. So that tinted glass still shows its tint, a little of that is scattered.
    p.diffuse = mix(base, saturate((base - mean_of(base)) * FR_GLASS_SCATTER), transmission);

    const vec4 tint = TEXEL(FR_VK_MAP_SPECULAR_COLOR);
    const vec4 metal_rough = TEXEL(FR_VK_MAP_METAL_ROUGH);
    p.f90 = material.specular * TEXEL(FR_VK_MAP_SPECULAR).a;
    p.f0 = saturate(material.reflectance * tint.rgb) * p.f90;
    p.metallic = material.metallic * TEXEL_OR(FR_VK_MAP_METALLIC, METALLIC_SLOT, metal_rough).b;
    const float roughness = TEXEL_OR(FR_VK_MAP_ROUGHNESS, ROUGHNESS_SLOT, metal_rough).g;
    p.roughness = material.specular_glossiness != 0 ? 1 - (1 - material.roughness) * tint.a
                                                    : material.roughness * roughness;
    p.roughness = max(p.roughness, FR_LEAST_ROUGHNESS);
    p.occlusion = mix(1, TEXEL(FR_VK_MAP_OCCLUSION).r, material.maps[FR_VK_MAP_OCCLUSION].strength);
    p.light = material.emission * TEXEL(FR_VK_MAP_EMISSION).rgb;

    p.sheen = material.sheen_color * TEXEL(FR_VK_MAP_SHEEN_COLOR).rgb;
    p.sheen_roughness = max(material.sheen_roughness * TEXEL(FR_VK_MAP_SHEEN_ROUGHNESS).a, FR_LEAST_SHEEN_ROUGHNESS);
    p.coat_normal = NORMAL_BY(FR_VK_MAP_CLEARCOAT_NORMAL);
    p.coat_roughness = max(material.clearcoat_roughness * TEXEL(FR_VK_MAP_CLEARCOAT_ROUGHNESS).g, FR_LEAST_ROUGHNESS);
    p.coat_light = vec3(0);
    return p;
}

vec3 under_coat(Point p) {
    const float fresnel = mix(FR_COAT_F0, 1, grazing_share(abs(dot(p.coat_normal, p.to_eye))));
    return mix(p.light, p.coat_light, fresnel * material.clearcoat * TEXEL(FR_VK_MAP_CLEARCOAT).r);
}

// A highlight hides what is behind it, or no picture with straight alpha could show it.
float share_passing(Point p, float transmission, vec3 light) {
    const float reflected = mix(greatest(p.f0), p.f90, grazing_share(abs(dot(p.normal, p.to_eye))));
    return min(transmission * mean_of(p.base) * (1 - p.metallic) * (1 - reflected), max(1 - greatest(light), 0));
}

void main() {
    locate();
    const vec4 base = base_color();
    const float transmission = HAS(FR_VK_BLENDED) ? material.transmission * TEXEL(FR_VK_MAP_TRANSMISSION).r : 0;
    Point p = read_material(base.rgb, transmission);
    if (HAS(FR_VK_LIGHTS)) {
        for (uint i = 0; i < frame.light_count; i++) {
            add_direct_light(p, lights[i]);
        }
    }
    if (HAS(FR_VK_STUDIO | FR_VK_ENVIRONMENT)) {
        add_ambient_light(p);
    }
    const vec3 light = clamp(HAS(FR_VK_COAT) ? under_coat(p) : p.light, 0, FR_BRIGHTEST);
    color = vec4(light, HAS(FR_VK_BLENDED) ? 1 - share_passing(p, transmission, light) : 1) * coverage_of(base.a);
    test_alpha(base.a);
}

// glTF's metallic-roughness shading: reads a material, lights it, and puts its layers together.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "material.glsl"
#include "shadow.glsl"

#include "shading/ambient.h"
#include "shading/direct.h"
#include "shading/studio.h"

layout(set = 0, binding = FR_VK_BINDING_BLURRED) uniform samplerCube blurred;
layout(set = 0, binding = FR_VK_BINDING_LIGHTS) restrict readonly buffer Lights {
    fr_frame_light lights[];
};

layout(location = 0) out vec4 color;

// The pixel's own. Directions have unit length.
vec3 N, V, coat_normal;
vec3 smooth_normal; // before any normal map
base_layer base;
sheen_layer sheen;
float coat_roughness;
vec3 light, coat_light; // that has left for the eye so far

#define FR_EITHER_MAP(own, packed) (HAS_MAP(own) ? own : packed)
#define READ_PARAMETER(name, map, channels, more) m.name = (material.name * TEXEL(map)).channels;

material_sample sample_material(vec3 base_color) {
    material_sample m;
    FR_MATERIAL_PARAMETERS(READ_PARAMETER, READ_PARAMETER, READ_PARAMETER)
    m.color = base_color;
    m.glossiness = (1 - material.roughness.g) * TEXEL(FR_MAP_SPECULAR_COLOR).a;
    return m;
}

vec3 bent_normal(vec3 texel, float fading, float side) {
    return v3_normalize(mapped_normal(texel, fading, smooth_normal, here.tangent.xyz, here.tangent.w, side));
}

#define NORMAL_BY(kind) (HAS_MAP(kind) ? bent_normal(TEXEL(kind).xyz, material.maps[kind].fading, side) : smooth_normal)

void add_direct_light(fr_frame_light source) {
    incident_light incident = {source.backward, 1};
    if (source.is_local != 0) {
        incident = local_light_at(source, here.position);
    }
    if (HAS_SHADOWS && source.shadow_number > 0) {
        incident.attenuation *= filter_shadow(source.shadow_number - 1, here.position, smooth_normal);
    }
    const vec3 H = half_vector(V, incident.L);
    const brdf_angles angles = angles_between(N, incident.L, V, H);
    vec3 brdf = base_brdf(base, ggx_specular(angles, base.roughness), schlick_weight(dot(V, H)), true);
    if (HAS(FR_VK_SHEEN)) {
        brdf = brdf_under_sheen(sheen, angles, brdf);
    }
    light = add_reflection(light, brdf, source.strength, incident.attenuation, angles.NoL);
    if (HAS(FR_VK_COAT)) {
        coat_light = add_coat_reflection(coat_light, angles_between(coat_normal, incident.L, V, H), coat_roughness,
                                         source.strength, incident.attenuation);
    }
}

vec3 from_environment(vec3 direction, float roughness) {
    const float level = environment_level(roughness, FR_VK_ENVIRONMENT_LEVELS - 1);
    return textureLod(blurred, in_environment(direction), level).rgb;
}

vec3 radiance(vec3 normal, float roughness, float key) {
    const vec3 axis = dominant_direction(normal, V, roughness);
    return HAS(FR_VK_ENVIRONMENT) ? from_environment(axis, roughness)
                                  : vec3(studio_radiance(v3_normalize(axis), roughness, key));
}

void add_ambient_light(float occlusion) {
    // The studio's shadow map is the only one that there can be in it.
    const float key = HAS(FR_VK_STUDIO) && HAS_SHADOWS ? filter_shadow(0, here.position, smooth_normal) : 1;
    const vec3 irradiance = HAS(FR_VK_ENVIRONMENT) ? from_environment(N, 1) : vec3(studio_irradiance(N, key));
    const float NoV = abs(dot(N, V));
    vec3 ambient = base_ambient(base, ggx_albedo_at(base.roughness, NoV), irradiance, radiance(N, base.roughness, key));
    if (HAS(FR_VK_SHEEN)) {
        ambient = ambient_under_sheen(sheen, NoV, irradiance, ambient);
    }
    light += ambient * occlusion;
    if (HAS(FR_VK_COAT)) {
        coat_light += radiance(coat_normal, coat_roughness, key) * occlusion;
    }
}

void main() {
    locate();
    const vec4 unlit = base_color();
    const material_sample m = sample_material(unlit.rgb);
    V = normalize(toward_eye());
    const float side = side_seen(V);
    smooth_normal = v3_normalize(here.normal) * side;
    N = NORMAL_BY(FR_MAP_NORMAL);
    coat_normal = NORMAL_BY(FR_MAP_CLEARCOAT_NORMAL);
    base = base_layer_of(m, material.ior, material.specular_glossiness != 0, HAS(FR_VK_BLENDED));
    sheen = sheen_layer_of(m);
    coat_roughness = coat_roughness_of(m);
    light = m.emission;
    coat_light = vec3(0);

    for (uint i = 0; HAS(FR_VK_LIGHTS) && i < frame.light_count; i++) {
        add_direct_light(lights[i]);
    }
    if (HAS(FR_VK_STUDIO | FR_VK_ENVIRONMENT)) {
        add_ambient_light(mapped_occlusion(TEXEL(FR_MAP_OCCLUSION).r, material.maps[FR_MAP_OCCLUSION].fading));
    }
    if (HAS(FR_VK_COAT)) {
        light = under_coat(m, light, coat_light, coat_normal, V);
    }
    color = vec4(clamp_light(light), coverage_of(unlit.a));
    if (HAS(FR_VK_BLENDED)) {
        color = with_transmission(m, base, color, N, V);
    }
    color = exposed(color);
    test_alpha(unlit.a);
}

// Light from all round: the studio's or an environment's. It is blurred as a surface would blur it, and then multiplied
// by all that the surface reflects (Karis, "Real Shading in Unreal Engine 4", 2013).

layout(set = 0, binding = FR_VK_BINDING_BLURRED) uniform samplerCube blurred;

// ---- What arrives ---------------------------------------------------------------------------------------------------

// The least roughness reads the first level alone: any share of the second would put a halo round a mirror's sun.
vec3 from_environment(vec3 direction, float roughness) {
    const float second = 1.0 / (FR_VK_ENVIRONMENT_LEVELS - 1);
    const float level = min(roughness / second, (roughness - FR_LEAST_ROUGHNESS) / (second - FR_LEAST_ROUGHNESS));
    return textureLod(blurred, in_environment(direction), level).rgb;
}

// A rough lobe leans from the mirror's direction towards the normal.
vec3 mirrored_light(vec3 normal, vec3 to_eye, float roughness, float key) {
    const vec3 axis = mix(reflect(-to_eye, normal), normal, roughness * roughness * roughness);
    return HAS(FR_VK_ENVIRONMENT) ? from_environment(axis, roughness)
                                  : vec3(studio_specular(unit(axis), roughness, key));
}

// ---- What is reflected ----------------------------------------------------------------------------------------------

float fitted(float table[15], float roughness, float x) {
    float sum = 0;
    for (int row = 12; row >= 0; row -= 3) {
        sum = sum * roughness + table[row] + x * (table[row + 1] + x * table[row + 2]);
    }
    return sum;
}

// Of light that bounces once off microfacets that reflect everything; and the part of that at grazing angles.
vec2 albedo_of(float roughness, float n_dot_v) {
    const float x = max(1 - n_dot_v, 0);
    const float single = min(fitted(float[](FR_SINGLE_ALBEDO_FIT), roughness, x), 1);
    return vec2(single, clamp(fitted(float[](FR_GRAZING_ALBEDO_FIT), roughness, x * x * x), 0, single));
}

// With the light of further bounces (Turquin, "Practical multiple scattering compensation for microfacet models",
// 2019).
vec3 reflected_by(vec2 albedo, vec3 f0, float f90) {
    return (f0 * (albedo.x - albedo.y) + f90 * albedo.y) * (1 + f0 * (1 / albedo.x - 1));
}

void add_ambient_light(inout Point p) {
    // The studio's shadow map is the only one that there can be in it.
    const float key = HAS(FR_VK_STUDIO) && HAS_SHADOWS ? light_share(0, here.position, p.smooth_normal) : 1;
    const vec3 all_round = HAS(FR_VK_ENVIRONMENT) ? from_environment(p.normal, 1) : vec3(studio_diffuse(p.normal, key));
    const float n_dot_v = abs(dot(p.normal, p.to_eye));
    const vec2 albedo = albedo_of(p.roughness, n_dot_v);
    const vec3 by_the_rest = reflected_by(albedo, p.f0, p.f90);
    const vec3 specular = mix(by_the_rest, reflected_by(albedo, p.base, 1), p.metallic);
    vec3 light = p.diffuse * (1 - greatest(by_the_rest)) * (1 - p.metallic) * all_round +
                 specular * mirrored_light(p.normal, p.to_eye, p.roughness, key);
    if (HAS(FR_VK_SHEEN)) {
        const vec3 sheen = p.sheen * sheen_albedo(p.sheen_roughness, n_dot_v);
        light = light * max(1 - greatest(sheen), 0) + sheen * all_round;
    }
    p.light += light * p.occlusion;
    if (HAS(FR_VK_COAT)) {
        p.coat_light += mirrored_light(p.coat_normal, p.to_eye, p.coat_roughness, key) * p.occlusion;
    }
}

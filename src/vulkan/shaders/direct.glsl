// The light of one directional, point or spot light, by the formulas of glTF's specification and its extensions. Every
// BRDF here is times pi, which a light's strength has been divided by.

struct Angles {
    float n_dot_l, n_dot_v; // neither is negative
    float off_h;            // the square of the sine between N and H
};

// A sharp highlight lies where N.H is all but 1, so the sine comes from the chord between them, which keeps its digits.
Angles angles_at(vec3 normal, vec3 to_light, vec3 to_eye, vec3 halfway) {
    const float squared = min(dot(normal - halfway, normal - halfway), 2);
    return Angles(max(dot(normal, to_light), 0), abs(dot(normal, to_eye)), squared - squared * squared / 4);
}

// The GGX distribution, with Smith's masking and shadowing.
float specular_lobe(Angles a, float roughness) {
    const float alpha_squared = roughness * roughness * (roughness * roughness);
    const float d = alpha_squared + (1 - alpha_squared) * a.off_h;
    const vec2 cosines = vec2(a.n_dot_l, a.n_dot_v);
    const vec2 hidden = cosines + sqrt(alpha_squared + (1 - alpha_squared) * cosines * cosines);
    return alpha_squared / (d * d * hidden.x * hidden.y);
}

vec3 base_brdf(Point p, float lobe, float grazing) {
    const vec3 f90 = vec3(mix(p.f90, 1, p.metallic));
    const vec3 reflected = mix(mix(p.f0, p.base, p.metallic), f90, grazing);
    // A tinted reflection leaves a grey remainder.
    const vec3 kept_out = mix(mix(vec3(greatest(p.f0)), p.base, p.metallic), f90, grazing);
    return p.diffuse * (1 - p.metallic) * (1 - kept_out) + reflected * lobe;
}

// ---- Sheen: Estevez and Kulla, "Production Friendly Microfacet Sheen BRDF", 2017 ------------------------------------

float power_of(float base, float exponent) {
    return pow(max(base, 6e-8), exponent);
}

float sheen_curve(float x, float alpha) {
    const float most[] = {FR_ROUGH_SHEEN_CURVE};
    const float least[] = {FR_SMOOTH_SHEEN_CURVE};
    float k[5];
    for (int i = 0; i < 5; i++) {
        k[i] = mix(most[i], least[i], (1 - alpha) * (1 - alpha));
    }
    return k[0] / (1 + k[1] * power_of(x, k[2])) + k[3] * x + k[4];
}

float sheen_lambda(float cosine, float alpha) {
    const float curve = sheen_curve(min(cosine, 1 - cosine), alpha);
    return exp(cosine < 0.5 ? curve : 2 * sheen_curve(0.5, alpha) - curve);
}

vec3 under_sheen(Point p, Angles a, vec3 brdf) {
    const float alpha = p.sheen_roughness * p.sheen_roughness;
    const float distribution = (1 + 0.5 / alpha) * power_of(a.off_h, 0.5 / alpha);
    const float hidden = 1 + sheen_lambda(a.n_dot_v, alpha) + sheen_lambda(a.n_dot_l, alpha);
    const float albedo = max(sheen_albedo(p.sheen_roughness, a.n_dot_v), sheen_albedo(p.sheen_roughness, a.n_dot_l));
    return brdf * max(1 - greatest(p.sheen) * albedo, 0) +
           p.sheen * distribution / max(hidden * 4 * a.n_dot_v * a.n_dot_l, 1);
}

// ---- The light ------------------------------------------------------------------------------------------------------

// The share of a point or spot light's strength that arrives.
float fall_off(fr_vk_light light, out vec3 to_light) {
    const vec3 offset = light.position - here.position;
    const float nearness = inverse_length(offset);
    to_light = offset * nearness;
    const float reach = dot(offset, offset) * light.inverse_range_squared;
    const float cone = saturate(dot(to_light, light.backward) * light.cone_scale + light.cone_offset) * nearness;
    return saturate(1 - reach * reach) * cone * cone;
}

void add_direct_light(inout Point p, fr_vk_light light) {
    vec3 to_light = light.backward;
    vec3 arriving = light.strength;
    if (light.directional == 0) {
        arriving *= fall_off(light, to_light);
    }
    if (HAS_SHADOWS && light.shadow >= 0) {
        arriving *= light_share(light.shadow, here.position, p.smooth_normal);
    }
    const vec3 halfway = unit(p.to_eye + to_light);
    const Angles a = angles_at(p.normal, to_light, p.to_eye, halfway);
    const vec3 brdf = base_brdf(p, specular_lobe(a, p.roughness), grazing_share(dot(p.to_eye, halfway)));
    p.light += (HAS(FR_VK_SHEEN) ? under_sheen(p, a, brdf) : brdf) * arriving * a.n_dot_l;
    if (HAS(FR_VK_COAT)) {
        const Angles coat = angles_at(p.coat_normal, to_light, p.to_eye, halfway);
        p.coat_light += specular_lobe(coat, p.coat_roughness) * arriving * coat.n_dot_l;
    }
}

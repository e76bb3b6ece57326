#include "support/gltf_light.h"

#include "math/double.h"

static double mix(double from, double to, double share) {
    return from + (to - from) * share;
}

static double clamp(double value) {
    return fmin(fmax(value, 0), 1);
}

static double channel_of(fr_vec3 color, int channel) {
    return channel == 0 ? color.x : channel == 1 ? color.y : color.z;
}

static double greatest(fr_vec3 color) {
    return fmaxf(fmaxf(color.x, color.y), color.z);
}

static double schlick(double f0, double f90, double cosine) {
    const double rest = 1 - fabs(cosine);
    return mix(f0, f90, rest * rest * rest * rest * rest);
}

static fr_dvec3 halfway(gltf_geometry g) {
    return fr_dvec3_normalize(fr_dvec3_add(g.to_eye, g.to_light));
}

// ---- GGX ------------------------------------------------------------------------------------------------------------

static double smith(double cosine, double alpha) {
    return 1 / (fabs(cosine) + sqrt(alpha * alpha + (1 - alpha * alpha) * cosine * cosine));
}

static double specular_brdf(fr_dvec3 normal, gltf_geometry g, double roughness) {
    const double alpha = roughness * roughness;
    const double n_dot_h = fmax(fr_dvec3_dot(normal, halfway(g)), 0);
    const double spread = n_dot_h * n_dot_h * (alpha * alpha - 1) + 1;
    return alpha * alpha / (M_PI * spread * spread) * smith(fr_dvec3_dot(normal, g.to_light), alpha) *
           smith(fr_dvec3_dot(normal, g.to_eye), alpha);
}

// With KHR_materials_ior and KHR_materials_specular.
static double base_brdf(const fr_material_desc *m, gltf_geometry g, int channel) {
    const double base = m->has_color ? channel_of(m->color, channel) : 1;
    const fr_vec3 tint = m->has_specular_color ? m->specular_color : (fr_vec3){1, 1, 1};
    const double ior = m->ior > 0 ? m->ior : 1.5;
    const double head_on = isinf(ior) ? 1 : (1 - ior) / (1 + ior) * ((1 - ior) / (1 + ior));
    const double weight = 1 - m->specular_fading;
    const double v_dot_h = fr_dvec3_dot(g.to_eye, halfway(g));
    const double f90 = mix(weight, 1, m->metallic);
    const double fresnel =
        schlick(mix(clamp(head_on * channel_of(tint, channel)) * weight, base, m->metallic), f90, v_dot_h);
    const double most = schlick(mix(clamp(head_on * greatest(tint)) * weight, base, m->metallic), f90, v_dot_h);
    return (1 - most) * (1 - m->metallic) * base / M_PI +
           fresnel * specular_brdf(g.normal, g, m->has_roughness ? m->roughness : 0.5);
}

// ---- KHR_materials_sheen --------------------------------------------------------------------------------------------

static double sheen_fit(double x, double alpha) {
    const double t = (1 - alpha) * (1 - alpha);
    return mix(21.5473, 25.3245, t) / (1 + mix(3.82987, 3.32435, t) * pow(x, mix(0.19823, 0.16801, t))) +
           mix(-1.97760, -1.27393, t) * x + mix(-4.32054, -4.85967, t);
}

static double sheen_lambda(double cosine, double alpha) {
    return exp(cosine < 0.5 ? sheen_fit(cosine, alpha)
                            : 2 * sheen_fit(0.5, alpha) - sheen_fit(fmax(1 - cosine, 0), alpha));
}

static double sheen_distribution(double n_dot_h, double alpha) {
    return (2 + 1 / alpha) * pow(fmax(1 - n_dot_h * n_dot_h, 0), 0.5 / alpha) / (2 * M_PI);
}

static double sheen_visibility(double n_dot_v, double n_dot_l, double alpha) {
    return clamp(1 / ((1 + sheen_lambda(n_dot_v, alpha) + sheen_lambda(n_dot_l, alpha)) * 4 * n_dot_v * n_dot_l));
}

// The E that the extension looks up in a table.
static double sheen_albedo(double n_dot_v, double alpha) {
    enum {
        STEPS = 12
    };
    double sum = 0;
    for (int i = 0; i < STEPS; i++) {
        const double n_dot_l = (i + 0.5) / STEPS;
        const double weight = sheen_visibility(n_dot_v, n_dot_l, alpha) * n_dot_l;
        const double sines = sqrt(fmax(1 - n_dot_v * n_dot_v, 0) * (1 - n_dot_l * n_dot_l));
        for (int j = 0; j < STEPS; j++) {
            const double v_dot_l = n_dot_v * n_dot_l + sines * cos(M_PI * (j + 0.5) / STEPS);
            sum += sheen_distribution((n_dot_v + n_dot_l) / sqrt(2 + 2 * v_dot_l), alpha) * weight;
        }
    }
    return sum * 2 * M_PI / (STEPS * STEPS);
}

// ---- The layers -----------------------------------------------------------------------------------------------------

fr_dvec3 gltf_radiance(const fr_material_desc *material, gltf_geometry geometry, fr_dvec3 arriving) {
    const double n_dot_l = fmax(fr_dvec3_dot(geometry.normal, geometry.to_light), 0);
    const double n_dot_v = fabs(fr_dvec3_dot(geometry.normal, geometry.to_eye));
    double sheen = 0;
    double under_sheen = 1;
    if (greatest(material->sheen_color) > 0 && n_dot_l > 0) {
        const double alpha = (double)material->sheen_roughness * material->sheen_roughness;
        sheen = sheen_distribution(fr_dvec3_dot(geometry.normal, halfway(geometry)), alpha) *
                sheen_visibility(n_dot_v, n_dot_l, alpha);
        under_sheen =
            1 - greatest(material->sheen_color) * fmax(sheen_albedo(n_dot_v, alpha), sheen_albedo(n_dot_l, alpha));
    }
    const double coat_share =
        material->clearcoat * schlick(0.04, 1, fr_dvec3_dot(geometry.coat_normal, geometry.to_eye));
    const double coat = coat_share > 0 ? specular_brdf(geometry.coat_normal, geometry, material->clearcoat_roughness) *
                                             fmax(fr_dvec3_dot(geometry.coat_normal, geometry.to_light), 0)
                                       : 0;
    double light[3] = {arriving.x, arriving.y, arriving.z};
    for (int i = 0; i < 3; i++) {
        const double brdf =
            channel_of(material->sheen_color, i) * sheen + under_sheen * base_brdf(material, geometry, i);
        light[i] = mix(channel_of(material->emission, i) + brdf * n_dot_l * light[i], coat * light[i], coat_share);
    }
    return (fr_dvec3){light[0], light[1], light[2]};
}

// Over half vectors, which are crowded about the normal so that a narrow lobe is not missed.
fr_dvec3 gltf_albedo(const fr_material_desc *material, double n_dot_v) {
    enum {
        RINGS = 96,
        SPOKES = 32
    };
    gltf_geometry g = {{0, 0, 1}, {0, 0, 1}, .to_eye = {sqrt(1 - n_dot_v * n_dot_v), 0, n_dot_v}};
    fr_dvec3 sum = {0};
    for (int ring = 0; ring < RINGS; ring++) {
        const double t = (ring + 0.5) / RINGS;
        const double tilt = t * t * M_PI / 2;
        const double solid_angle = sin(tilt) * (t * M_PI / RINGS) * (2 * M_PI / SPOKES);
        for (int spoke = 0; spoke < SPOKES; spoke++) {
            const double turn = M_PI * (spoke + 0.5) / SPOKES;
            const fr_dvec3 h = {sin(tilt) * cos(turn), sin(tilt) * sin(turn), cos(tilt)};
            const double v_dot_h = fr_dvec3_dot(g.to_eye, h);
            g.to_light = fr_dvec3_sub(fr_dvec3_scale(h, 2 * v_dot_h), g.to_eye);
            if (g.to_light.z > 0) {
                sum = fr_dvec3_add_scaled(sum, gltf_radiance(material, g, (fr_dvec3){1, 1, 1}),
                                          4 * v_dot_h * solid_angle);
            }
        }
    }
    return sum;
}

// ---- KHR_lights_punctual --------------------------------------------------------------------------------------------

gltf_arrival gltf_light_at(const fr_light_desc *light, fr_dvec3 position) {
    const fr_dvec3 color = greatest(light->color) > 0 ? fr_dvec3_from(light->color) : (fr_dvec3){1, 1, 1};
    const fr_dvec3 given = fr_dvec3_from(light->direction);
    const fr_dvec3 backward =
        fr_dvec3_is_zero(given) ? (fr_dvec3){0, 0, 1} : fr_dvec3_normalize(fr_dvec3_scale(given, -1));
    if (light->kind == FR_LIGHT_DIRECTIONAL) {
        return (gltf_arrival){backward, fr_dvec3_scale(color, light->intensity), INFINITY};
    }
    const double distance = fr_dvec3_length(fr_dvec3_sub(light->position, position));
    const fr_dvec3 to_light = fr_dvec3_normalize(fr_dvec3_sub(light->position, position));
    double share = (light->range > 0 ? clamp(1 - pow(distance / light->range, 4)) : 1) / (distance * distance);
    if (light->kind == FR_LIGHT_SPOT) {
        const double outer = cos(light->outer_angle > 0 ? light->outer_angle : M_PI / 4);
        share *= pow(
            clamp((fr_dvec3_dot(backward, to_light) - outer) / fmax(0.001, cos((double)light->inner_angle) - outer)),
            2);
    }
    return (gltf_arrival){to_light, fr_dvec3_scale(color, light->intensity * share), distance};
}

// A physical material at one pixel, which direct.glsl and ambient.glsl add light to.

// Directions have unit length.
struct Point {
    vec3 normal, smooth_normal, to_eye; // the second is before any normal map
    vec3 base, diffuse;                 // a metal reflects the first; anything else scatters the second
    vec3 f0;                            // what is not metal reflects this head on, and `f90` at a grazing angle
    float f90, metallic, roughness, occlusion;
    vec3 light; // that has left for the eye so far

    vec3 sheen;
    float sheen_roughness;
    vec3 coat_normal, coat_light;
    float coat_roughness;
};

// The part of Schlick's Fresnel term that goes to `f90`.
float grazing_share(float cosine) {
    const float x = max(1 - cosine, 0);
    return x * x * (x * x) * x;
}

// The share of light that white sheen reflects, and so keeps from what is under it.
float sheen_albedo(float roughness, float cosine) {
    const float x = 1 - cosine;
    const vec4 rows = vec4(1, x, x * x, x * x * x) * mat4(FR_SHEEN_ALBEDO_FIT);
    return saturate(rows[0] + roughness * (rows[1] + roughness * (rows[2] + roughness * rows[3])));
}

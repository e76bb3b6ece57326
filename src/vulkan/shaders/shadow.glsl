// Looks a point up in a shadow map. Four filtered comparisons, a texel apart, make a tent three texels wide.

layout(set = 0, binding = FR_VK_BINDING_FLAT_SHADOWS) uniform sampler2DArrayShadow flat_shadows;
layout(set = 0, binding = FR_VK_BINDING_CUBE_SHADOWS) uniform samplerCubeArrayShadow cube_shadows;

#define HAS_SHADOWS HAS(FR_VK_FLAT_SHADOWS | FR_VK_CUBE_SHADOWS)
#define SHADOW frame.shadows[index]

// Each of a cube's faces sees the four as the corners of a square.
vec3 tap(int i) {
    return 0.5 - vec3(i >> 1, i & 1, (i >> 1) ^ (i & 1));
}

// Moved off its surface and towards the light, by just more than the map's texels can bury it.
vec3 lifted_point(int index, vec3 position, vec3 normal) {
    vec3 to_light = SHADOW.source;
    float texel = SHADOW.texel;
    if (SHADOW.perspective != 0) {
        texel *= distance(SHADOW.source, position);
        to_light = unit(SHADOW.source - position);
    }
    const float bias = min(texel * SHADOW.bias_texels / max(dot(normal, to_light), 0.125), SHADOW.bias);
    return position + normal * (texel * SHADOW.normal_offset) + to_light * bias;
}

float share_from_cube(int index, vec3 point) {
    const vec3 ray = point - SHADOW.source;
    const float texel = greatest(abs(ray)) * SHADOW.texel;
    const float reference = min(length(ray) / SHADOW.range, 1);
    float sum = 0;
    for (int i = 0; i < 4; i++) {
        sum += texture(cube_shadows, vec4(ray + tap(i) * texel, SHADOW.layer), reference);
    }
    return sum / 4;
}

float share_from_flat_map(int index, vec3 point) {
    const vec4 clip = SHADOW.view_to_clip[0] * vec4(point, 1);
    const float texel = 1 / SHADOW.size;
    // Outside the map a point reads its margin, where there is nothing or nothing that the camera sees.
    const vec2 place = clamp(clip.xy / clip.w * 0.5 + 0.5, texel, 1 - texel);
    // Nothing shadows what is behind the light.
    const float reference = clip.w > 0 ? saturate(clip.z / clip.w) : 0;
    float sum = 0;
    for (int i = 0; i < 4; i++) {
        sum += texture(flat_shadows, vec4(place + tap(i).xy * texel, SHADOW.layer, reference));
    }
    return sum / 4;
}

// The share of a light that reaches a point. `index` is the same for every pixel.
float light_share(int index, vec3 position, vec3 normal) {
    const vec3 point = lifted_point(index, position, normal);
    if (HAS(FR_VK_CUBE_SHADOWS) && (!HAS(FR_VK_FLAT_SHADOWS) || SHADOW.cube != 0)) {
        return share_from_cube(index, point);
    }
    return share_from_flat_map(index, point);
}

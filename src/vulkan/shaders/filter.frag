// One of the filters, which takes the place of a shape. Each target is four planes.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
#include "shadow.glsl"

#include "shading/edges.h"
#include "shading/horizons.h"
#include "shading/occlusion.h"
#include "shading/relief.h"

#define FILTER SHAPE

layout(set = 1, binding = 0) uniform sampler2DArray inputs[2];
layout(location = 0) out vec4 targets[FR_MOST_PLANES / 4];

float planes[FR_MOST_PLANES];
ivec2 texel;

void find_horizons() {
    const tangent_plane plane =
        tilted_by_neighbours(inputs[0], texel, plane_in_depths(inputs[0], frame.filters.occlusion, texel));
    float sum = 0;
    for (int i = (texel.y & 1) * FR_AZIMUTHS, end = i + FR_AZIMUTHS; i < end; i++) {
        float horizon = 0;
        for (uint step = 0; step < frame.filters.horizon_steps; step++) {
            const fr_horizon_step at = frame.filters.azimuths[i].steps[step];
            const ivec2 offset = (texel.x & 1) == 0 ? ivec2(at.even_dx, at.even_dy) : ivec2(at.odd_dx, at.odd_dy);
            horizon = raise_horizon(horizon, image_near(inputs[0], FR_PLANE_DEPTH, texel, offset.x, offset.y), texel, plane, at);
        }
        sum += hidden_by_horizon(plane, texel, frame.filters.azimuths[i].x, frame.filters.azimuths[i].y, horizon);
    }
    planes[0] = hidden_share(frame.filters.occlusion, plane, sum);
    planes[1] = plane.slope_x;
    planes[2] = plane.slope_y;
}

void sample_light(sky_point point, int terms) {
    for (int index = 0; index < FR_VK_SHADOWS; index++) {
        const shadow_lookup lookup = sky_lookup(frame.shadows[index], point);
        const float blocked = 1 - textureGrad(flat_shadows, vec4(lookup.center.xy, index, lookup.reference), vec2(0), vec2(0));
        const sky_terms found = sky_terms_of(point, frame.filters.samples[index], frame.shadows[index].source);
        for (int i = 0; i < terms; i++) {
            planes[i] += found.of[i];
            planes[terms + i] += found.of[i] * blocked;
        }
    }
}

// Those that have nothing to do where nothing is seen.
void filter_surface() {
    if (FILTER == FR_FILTER_HORIZONS) {
        find_horizons();
    } else if (FILTER == FR_FILTER_BLUR_HORIZONS) {
        const tangent_plane plane = plane_in_depths(inputs[0], frame.filters.occlusion, texel);
        planes[FR_PLANE_SHARE] = blurred_horizons(inputs[0], inputs[1], texel, plane, frame.filters.blur_radius);
    } else if (FILTER == FR_FILTER_SAMPLE_SKY) {
        sample_light(sky_point_at(inputs[0], frame.filters.occlusion, texel,
                                  texel_to_eye(frame.filters.occlusion, texel)),
                     SKY_TERMS);
    } else if (FILTER == FR_FILTER_RESOLVE_SKY) {
        const lost_light lost = resolve_sky(inputs[1], texel);
        planes[FR_PLANE_SHARE] = lost.share;
        planes[FR_PLANE_SPECULAR] = lost.specular;
        for (int i = 0; i < 3; i++) {
            planes[FR_PLANE_DIFFUSE + i] = lost.diffuse[i];
        }
    } else {
        const tangent_plane plane = plane_in_depths(inputs[0], frame.filters.relief, texel);
        planes[FR_PLANE_SHARE] = relief_at(inputs[0], texel, plane, frame.filters.relief_radius);
    }
}

void main() {
    texel = ivec2(gl_FragCoord.xy);
    for (int i = 0; i < FR_MOST_PLANES; i++) {
        planes[i] = 0;
    }
    if (FILTER == FR_FILTER_OPENNESS) {
        const sight_line sight =
            pinhole_sight(frame.filters.occlusion.places, pixel_to_eye(frame.rays, texel.x, texel.y));
        planes[0] = openness_at(inputs[0], inputs[1], frame.filters.occlusion, texel, sight);
    } else if (FILTER == FR_FILTER_SAMPLE_GROUND) {
        sample_light(ground_point_at(frame.ground, frame.filters.ground_texel, texel), 1);
    } else if (FILTER == FR_FILTER_RESOLVE_GROUND) {
        planes[0] = resolve_ground(inputs[0], texel);
    } else if (FILTER == FR_FILTER_EDGES) {
        const sight_line sight = pinhole_sight(frame.filters.edges.places, texel_to_eye(frame.filters.edges, texel));
        planes[0] = edge_at(inputs[0], frame.filters.edges, vec2(textureSize(inputs[0], 0).xy), texel, sight);
    } else {
        const float depth = image_at(inputs[0], FR_PLANE_DEPTH, texel);
        if (FILTER != FR_FILTER_HORIZONS && FILTER != FR_FILTER_SAMPLE_SKY) {
            planes[FR_PLANE_DEPTH] = depth;
        }
        if (is_seen(depth)) {
            filter_surface();
        }
    }
    for (int i = 0; i < FR_MOST_PLANES; i++) {
        targets[i / 4][i % 4] = planes[i];
    }
}

// From clip space to the window, and back.
#include "math/preimage.h"
#include "math/window.h"

fr_viewport fr_viewport_full(fr_convention convention, uint32_t width, uint32_t height) {
    const bool flipped = convention.ndc_y != convention.viewport_y;
    return (fr_viewport){
        .y = flipped ? (float)height : 0,
        .width = (float)width,
        .height = flipped ? -(float)height : (float)height,
        .max_depth = 1,
    };
}

bool fr_detail_project(fr_convention convention, fr_viewport viewport, fr_mat4 to_clip, fr_vec3 point,
                       fr_vec3 *window) {
    const float *m = to_clip.m;
    float clip[4];
    for (int i = 0; i < 4; i++) {
        clip[i] = point.x * m[i] + point.y * m[4 + i] + point.z * m[8 + i] + m[12 + i];
    }
    *window = (fr_vec3){0};
    if (!(clip[3] >= FLT_MIN && clip[3] <= FLT_MAX)) {
        return false;
    }
    const fr_window_map map = fr_window_map_of(convention, viewport);
    const fr_vec3 place = {
        clip[0] / clip[3] * map.scale[0] + map.offset[0],
        clip[1] / clip[3] * map.scale[1] + map.offset[1],
        clip[2] / clip[3] * map.scale[2] + map.offset[2],
    };
    if (!isfinite(place.x) || !isfinite(place.y) || !isfinite(place.z)) {
        return false;
    }
    *window = place;
    return true;
}

// Not finite if the viewport has no area.
static fr_dvec3 ndc_at(fr_convention convention, fr_viewport viewport, double x, double y, double ndc_z) {
    const fr_window_map map = fr_window_map_of(convention, viewport);
    return (fr_dvec3){(x - map.offset[0]) / map.scale[0], (y - map.offset[1]) / map.scale[1], ndc_z};
}

bool fr_unproject(fr_convention convention, fr_viewport viewport, fr_mat4 to_clip, fr_vec3 window, fr_vec3 *point) {
    const double depth = ((double)window.z - viewport.min_depth) / ((double)viewport.max_depth - viewport.min_depth);
    const fr_dvec3 ndc = ndc_at(convention, viewport, window.x, window.y, fr_ndc_z_of_depth(convention, depth));
    *point = (fr_vec3){0};
    return fr_preimage_point(&to_clip, ndc, point) == FR_PREIMAGE_FINITE;
}

bool fr_picking_ray(fr_convention convention, fr_viewport viewport, fr_mat4 to_clip, fr_vec2 window, fr_ray *ray) {
    const fr_dvec3 ndc = ndc_at(convention, viewport, window.x, window.y, fr_ndc_near_z(convention));
    *ray = (fr_ray){0};
    if (fr_preimage_point(&to_clip, ndc, &ray->origin) != FR_PREIMAGE_FINITE) {
        return false;
    }
    ray->direction = fr_preimage_direction(convention, &to_clip, ndc.x, ndc.y);
    return true;
}

float fr_depth_to_distance(fr_convention convention, fr_mat4 projection, float depth) {
    const fr_dplane level = fr_preimage_plane(&projection, 2, fr_ndc_z_of_depth(convention, depth));
    if (level.normal.z == 0) {
        return level.offset == 0 ? 0 : INFINITY;
    }
    const double distance = -fr_forward_sign(convention) * level.offset / level.normal.z;
    const bool beyond_infinity = distance < 0 && projection.m[11] != 0;
    return beyond_infinity ? INFINITY : (float)distance;
}

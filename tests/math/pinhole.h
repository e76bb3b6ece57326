// A camera by similar triangles, in double and without matrices: the answer that every preset must reach.
#ifndef FRUSTA_TESTS_MATH_PINHOLE_H
#define FRUSTA_TESTS_MATH_PINHOLE_H

#include "math/double.h"
#include "presets.h"

#include <float.h>

// In a right-handed world.
typedef struct pinhole {
    fr_vec3 eye, target, up_hint;
    fr_dvec3 right, up, forward;
    float left_edge, right_edge, bottom_edge, top_edge; // on the near plane, measured rightward and upward
    float near_distance, far_distance;
    bool orthographic, reversed;
} pinhole;

// A place in the picture, -1..1 rightward and upward, and a distance along the camera's axis.
typedef struct sight {
    double across, upward, distance;
} sight;

// Consecutive kinds cover finite, infinite and orthographic projections, each with either order of depth.
enum {
    PINHOLE_KINDS = 6
};

static inline pinhole random_pinhole(uint64_t *seed, int kind) {
    pinhole camera = {.reversed = kind % 2, .orthographic = kind / 2 % 3 == 2};
    camera.eye = random_point(seed, 10);
    camera.target = random_point(seed, 10);
    camera.up_hint = random_point(seed, 1);
    camera.forward = fr_dvec3_normalize(fr_dvec3_sub(fr_dvec3_from(camera.target), fr_dvec3_from(camera.eye)));
    camera.right = fr_dvec3_normalize(fr_dvec3_cross(camera.forward, fr_dvec3_from(camera.up_hint)));
    camera.up = fr_dvec3_cross(camera.right, camera.forward);

    camera.near_distance = (float)random_between(seed, 0.5, 2);
    camera.far_distance = kind / 2 % 3 == 1 ? INFINITY : (float)random_between(seed, 20, 60);
    const double size = camera.orthographic ? 8 : camera.near_distance;
    camera.left_edge = (float)(size * random_between(seed, -1, -0.2));
    camera.right_edge = (float)(size * random_between(seed, 0.2, 1));
    camera.bottom_edge = (float)(size * random_between(seed, -1, -0.2));
    camera.top_edge = (float)(size * random_between(seed, 0.2, 1));
    return camera;
}

// Between the planes, and within `reach` of the picture's middle.
static inline sight random_sight(uint64_t *seed, double reach) {
    sight seen;
    seen.across = random_between(seed, -reach, reach);
    seen.upward = random_between(seed, -reach, reach);
    seen.distance = random_between(seed, 2.5, 19);
    return seen;
}

static inline double pinhole_spread(const pinhole *camera, double distance) {
    return camera->orthographic ? 1 : distance / camera->near_distance;
}

static inline fr_dvec3 pinhole_point(const pinhole *camera, sight seen) {
    const double x = (camera->left_edge * (1 - seen.across) + camera->right_edge * (1 + seen.across)) / 2;
    const double y = (camera->bottom_edge * (1 - seen.upward) + camera->top_edge * (1 + seen.upward)) / 2;
    const double spread = pinhole_spread(camera, seen.distance);
    fr_dvec3 point = fr_dvec3_add_scaled(fr_dvec3_from(camera->eye), camera->forward, seen.distance);
    point = fr_dvec3_add_scaled(point, camera->right, x * spread);
    return fr_dvec3_add_scaled(point, camera->up, y * spread);
}

// The unit direction of the line seen at a place in the picture.
static inline fr_dvec3 pinhole_direction(const pinhole *camera, double across, double upward) {
    return fr_dvec3_normalize(fr_dvec3_sub(pinhole_point(camera, (sight){across, upward, 2}),
                                           pinhole_point(camera, (sight){across, upward, 1})));
}

// In 0..1: linear in the distance, or in perspective in its reciprocal.
static inline double pinhole_depth(const pinhole *camera, double distance) {
    const double n = camera->near_distance;
    const double f = camera->far_distance;
    const double depth = camera->orthographic ? (distance - n) / (f - n) : (1 / n - 1 / distance) / (1 / n - 1 / f);
    return camera->reversed ? 1 - depth : depth;
}

// ---- The same camera under a preset ---------------------------------------------------------------------------------

// A left-handed world holds the same scene with z negated.
static inline fr_vec3 in_world_of(const preset *p, fr_dvec3 point) {
    return fr_vec3_from((fr_dvec3){point.x, point.y, point.z * p->world_hand});
}

static inline fr_mat4 pinhole_view(const preset *p, const pinhole *camera) {
    return fr_look_at(p->get(), in_world_of(p, fr_dvec3_from(camera->eye)),
                      in_world_of(p, fr_dvec3_from(camera->target)), in_world_of(p, fr_dvec3_from(camera->up_hint)),
                      NULL);
}

static inline fr_mat4 pinhole_projection(const preset *p, const pinhole *camera) {
    const float upward = (float)p->upward_y;
    return (camera->orthographic ? fr_orthographic_off_center : fr_perspective_off_center)(
        with_depth(p, camera->reversed), camera->left_edge, camera->right_edge, camera->bottom_edge * upward,
        camera->top_edge * upward, camera->near_distance, camera->far_distance, NULL);
}

static inline fr_mat4 pinhole_to_clip(const preset *p, const pinhole *camera) {
    return fr_mat4_then(pinhole_view(p, camera), pinhole_projection(p, camera));
}

// In the preset's window coordinates, with the whole target in view.
static inline fr_dvec3 pinhole_window(const preset *p, const pinhole *camera, sight seen, double width, double height) {
    const double inset = p->pixel_center == FR_PIXEL_CENTER_ENDS ? 1 : 0;
    const double y = p->bottom_left ? seen.upward : -seen.upward;
    return (fr_dvec3){(1 + seen.across) * (width - inset) / 2, (1 + y) * (height - inset) / 2,
                      pinhole_depth(camera, seen.distance)};
}

#endif

#include "rig.h"

#include <math.h>

#define STEEP_ELEVATION 1.55 // beyond it `world_up` is too near the line of sight to settle the roll
#define KEPT_DIGITS 6
// How far zooming goes: in scene radii, and as a share of the coordinates, which must still tell eye from target.
#define NEAREST_RADII 1e-5
#define FARTHEST_RADII 1e4
#define NEAREST_SHARE_OF_COORDINATES 1e-11

// ---- Where the camera is --------------------------------------------------------------------------------------------

static fr_dvec3 back_axis(const camera_rig *rig) {
    const fr_dvec3 level = fr_dvec3_cross(rig->right, rig->world_up);
    return fr_dvec3_add_scaled(fr_dvec3_scale(level, cos(rig->elevation)), rig->world_up, sin(rig->elevation));
}

static fr_dvec3 up_axis(const camera_rig *rig) {
    return fr_dvec3_cross(back_axis(rig), rig->right);
}

double rig_target_depth(const camera_rig *rig) {
    if (!rig->orthographic) {
        return rig->distance;
    }
    const double clear = fr_dvec3_distance(rig->target, rig->scene_middle) + 2 * rig->scene_radius;
    return rig->fixed_standoff > 0 ? rig->fixed_standoff : clear;
}

static fr_dvec3 eye_of(const camera_rig *rig) {
    return fr_dvec3_add_scaled(rig->target, back_axis(rig), rig_target_depth(rig));
}

static double depth_of(const camera_rig *rig, fr_dvec3 point) {
    return rig_target_depth(rig) - fr_dvec3_dot(fr_dvec3_sub(point, rig->target), back_axis(rig));
}

// Of the picture, in model units.
static double height_at(const camera_rig *rig, double depth) {
    return 2 * tan(rig->fov_y / 2) * (rig->orthographic ? rig->distance : depth);
}

static fr_dvec3 across_screen(const camera_rig *rig, screen_point place, double depth) {
    return fr_dvec3_scale(fr_dvec3_add_scaled(fr_dvec3_scale(rig->right, place.x), up_axis(rig), place.y),
                          height_at(rig, depth));
}

static void aim(camera_rig *rig, const fr_camera *camera) {
    const fr_dvec3 arm = fr_dvec3_sub(camera->eye, camera->target);
    rig->target = camera->target;
    rig->distance = rig->orthographic ? camera->ortho_height / (2 * tan(rig->fov_y / 2)) : fr_dvec3_length(arm);
}

camera_rig rig_from_camera(const fr_camera *camera, fr_dvec3 world_up, bool keep_eye) {
    const fr_dvec3 arm = fr_dvec3_sub(camera->eye, camera->target);
    camera_rig rig = {
        .world_up = fr_dvec3_normalize(world_up),
        .fov_y = camera->fov_y > 0 ? camera->fov_y : FR_DEFAULT_FOV_Y,
        .orthographic = camera->ortho_height > 0,
        .fixed_standoff = keep_eye ? fr_dvec3_length(arm) : 0,
        .near_distance = camera->near_distance,
        .far_distance = camera->far_distance,
    };
    rig.right = fr_dvec3_normalize(fr_dvec3_cross(fr_dvec3_normalize(camera->up), fr_dvec3_normalize(arm)));
    rig.elevation = atan2(fr_dvec3_dot(arm, rig.world_up), fr_dvec3_length(fr_dvec3_cross(arm, rig.world_up)));
    aim(&rig, camera);
    return rig;
}

void rig_set_scene(camera_rig *rig, const fr_scene *scene) {
    const fr_scene_summary summary = fr_scene_summarize(scene);
    const fr_dvec3 half = fr_dvec3_scale(fr_dvec3_sub(summary.framed_max, summary.framed_min), 0.5);
    rig->scene_middle = fr_dvec3_add(summary.framed_min, half);
    rig->scene_radius = fr_dvec3_length(half) > 0 ? fr_dvec3_length(half) : rig->distance;
}

// A power of ten is exact and its reciprocal is not, so only the former is used.
static double rounded(double value, double yardstick) {
    const double decimals = KEPT_DIGITS - floor(log10(yardstick));
    const double power = pow(10, fabs(decimals));
    const double result = decimals > 0 ? round(value * power) / power : round(value / power) * power;
    return result + 0.0; // never -0
}

static fr_dvec3 rounded_vector(fr_dvec3 v, double yardstick) {
    return (fr_dvec3){rounded(v.x, yardstick), rounded(v.y, yardstick), rounded(v.z, yardstick)};
}

fr_dvec3 rig_round(const camera_rig *rig, fr_dvec3 point) {
    return rounded_vector(point, fmin(height_at(rig, rig->distance), rig->distance));
}

fr_camera rig_camera(const camera_rig *rig) {
    const double height = height_at(rig, rig->distance);
    return (fr_camera){
        .eye = rig_round(rig, eye_of(rig)),
        .target = rig_round(rig, rig->target),
        .up = rounded_vector(fabs(rig->elevation) < STEEP_ELEVATION ? rig->world_up : up_axis(rig), 0.5),
        .fov_y = rig->fov_y,
        .ortho_height = rig->orthographic ? rounded(height, height) : 0,
        .near_distance = rig->near_distance,
        .far_distance = rig->far_distance,
    };
}

fr_dvec3 rig_unproject(const camera_rig *rig, screen_point place, double depth) {
    const fr_dvec3 offset =
        fr_dvec3_add_scaled(across_screen(rig, place, depth), back_axis(rig), rig_target_depth(rig) - depth);
    return fr_dvec3_add(rig->target, offset);
}

bool rig_project(const camera_rig *rig, fr_dvec3 point, screen_point *place) {
    const double depth = depth_of(rig, point);
    if (depth <= 0) {
        return false;
    }
    const fr_dvec3 offset = fr_dvec3_scale(fr_dvec3_sub(point, rig->target), 1 / height_at(rig, depth));
    *place = (screen_point){fr_dvec3_dot(offset, rig->right), fr_dvec3_dot(offset, up_axis(rig))};
    return true;
}

// ---- Moving it ------------------------------------------------------------------------------------------------------

void rig_orbit(camera_rig *rig, double turn, double raise) {
    const fr_dvec3 ahead = fr_dvec3_normalize(fr_dvec3_cross(rig->world_up, rig->right));
    // Rebuilt from `ahead`, so that rounding cannot tilt the horizon however long the user turns.
    rig->right = fr_dvec3_add_scaled(fr_dvec3_scale(fr_dvec3_cross(ahead, rig->world_up), cos(turn)), ahead, sin(turn));
    rig->elevation = fmax(-M_PI_2, fmin(rig->elevation + raise, M_PI_2));
}

void rig_look_around(camera_rig *rig, double turn, double raise) {
    const fr_dvec3 eye = fr_dvec3_add_scaled(rig->target, back_axis(rig), rig->distance);
    rig_orbit(rig, turn, raise);
    rig->target = fr_dvec3_add_scaled(eye, back_axis(rig), -rig->distance);
}

void rig_pan(camera_rig *rig, fr_dvec3 anchor, screen_point shift) {
    rig->target = fr_dvec3_sub(rig->target, across_screen(rig, shift, depth_of(rig, anchor)));
}

void rig_zoom(camera_rig *rig, fr_dvec3 anchor, double factor) {
    const double nearest =
        fmax(rig->scene_radius * NEAREST_RADII, fr_dvec3_length(anchor) * NEAREST_SHARE_OF_COORDINATES);
    const double farthest = rig->scene_radius * FARTHEST_RADII;
    factor = fmax(fmin(1, nearest / rig->distance), fmin(factor, fmax(1, farthest / rig->distance)));
    rig->target = fr_dvec3_add_scaled(anchor, fr_dvec3_sub(rig->target, anchor), factor);
    rig->distance *= factor;
}

void rig_fly(camera_rig *rig, double rightward, double upward, double forward) {
    fr_dvec3 step = fr_dvec3_add_scaled(fr_dvec3_scale(rig->right, rightward), rig->world_up, upward);
    if (rig->orthographic) { // where moving forward would change nothing
        rig_zoom(rig, rig->target, exp(-forward));
    } else {
        step = fr_dvec3_add_scaled(step, back_axis(rig), -forward);
    }
    rig->target = fr_dvec3_add_scaled(rig->target, step, rig->distance);
}

void rig_center(camera_rig *rig, fr_dvec3 point) {
    if (!rig->orthographic) {
        rig->distance = depth_of(rig, point);
    }
    rig->target = point;
}

fr_status rig_frame(camera_rig *rig, const fr_scene *scene, double aspect, bool ground, fr_error *error) {
    // Framing measures azimuth from the front view, so that is framed first to learn its direction.
    fr_framing_desc desc = {
        .view = FR_VIEW_FRONT,
        .up = rig->world_up,
        .aspect = aspect,
        .fov_y = rig->fov_y,
        .orthographic = rig->orthographic,
        .ground = ground,
    };
    fr_camera camera;
    fr_status status = fr_camera_framing(scene, &desc, &camera, error);
    if (status == FR_OK) {
        const fr_dvec3 front = fr_dvec3_sub(camera.eye, camera.target);
        desc.view = FR_VIEW_ANGLES;
        desc.azimuth =
            atan2(-fr_dvec3_dot(front, rig->right), fr_dvec3_dot(front, fr_dvec3_cross(rig->right, rig->world_up)));
        desc.elevation = rig->elevation;
        status = fr_camera_framing(scene, &desc, &camera, error);
    }
    if (status == FR_OK) {
        aim(rig, &camera);
    }
    return status;
}

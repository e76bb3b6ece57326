// Settles a camera's defaults, and chooses the depth mapping that tells surfaces apart best.
#include "base/error.h"
#include "base/lens.h"
#include "frame/steps.h"
#include "scene/camera.h"

#include <float.h>

// With reversed float depth a near plane this close, as a share of the farthest distance, costs no precision.
#define NEAREST_SHARE 0x1p-30
#define ORTHOGRAPHIC_SKY_SLOPE 0.268 // as through a lens of 30 degrees

typedef struct distances {
    double nearest, farthest, diagonal;
} distances;

static distances distances_to_bounds(const fr_frame *frame, fr_dvec3 min, fr_dvec3 max) {
    const fr_frame_view *view = &frame->view;
    const fr_dvec3 half = fr_dvec3_scale(fr_dvec3_sub(max, min), 0.5);
    const fr_dvec3 to_eye = fr_dvec3_sub(view->eye, fr_dvec3_add(min, half));
    const bool is_radial = frame->lens.model && !fr_dvec3_is_zero(to_eye);
    const fr_dvec3 back = is_radial ? fr_dvec3_normalize(to_eye) : view->axes.back;
    const double middle = fr_dvec3_dot(to_eye, back);
    const double reach = fabs(back.x) * half.x + fabs(back.y) * half.y + fabs(back.z) * half.z;
    // The floor keeps the planes apart as floats, however small the scene is beside its distance.
    const double diagonal = fmax(2 * fr_dvec3_length(half), fabs(middle) * 0x1p-16);
    return (distances){middle - reach, middle + reach, diagonal > 0 ? diagonal : 1};
}

static double horizon_of(distances scene) {
    return fmax(scene.farthest, 0) + scene.diagonal;
}

static double framed_horizon_of(const fr_frame *frame, const fr_scene_summary *scene) {
    return horizon_of(distances_to_bounds(frame, scene->framed_min, scene->framed_max));
}

// Depth is near / distance: a float holds that to the same relative precision at every distance.
static fr_mat4 plan_perspective(fr_frame *frame, const fr_camera *camera, const fr_scene_summary *scene,
                                fr_error *error) {
    fr_frame_view *view = &frame->view;
    const fr_pinhole k = frame->lens.intrinsics;
    view->half_width = frame->width / 2.0 / k.fx;
    view->half_height = frame->height / 2.0 / k.fy;
    view->middle_y = (k.cy - (frame->height - 1) / 2.0) / k.fy;
    view->middle_x = ((frame->width - 1) / 2.0 - k.cx + k.skew * view->middle_y) / k.fx;
    view->skew = k.skew * view->half_height / k.fx;
    view->convention.reversed_depth = true;
    const double horizon = horizon_of(distances_to_bounds(frame, scene->bounds_min, scene->bounds_max));
    // However far an outlier lies, it must not push the near plane into the model.
    const double framed_horizon = framed_horizon_of(frame, scene);
    // Planes that clip nothing are moved to where they suit a float.
    view->far_distance = camera->far_distance > 0 && camera->far_distance < horizon ? camera->far_distance : INFINITY;
    view->near_distance =
        fmax(fmin(camera->near_distance, horizon), fmin(view->far_distance, framed_horizon) * NEAREST_SHARE);
    if (frame->lens.model) {
        return (fr_mat4){{[0] = 1, [5] = 1, [11] = -1}};
    }
    const fr_intrinsics narrowed = {(float)k.fx,   (float)k.fy,  (float)k.cx,  (float)k.cy,
                                    (float)k.skew, frame->width, frame->height};
    return fr_perspective_from_intrinsics(view->convention, narrowed, (float)view->near_distance,
                                          (float)view->far_distance, error);
}

// Depth is linear, so the planes close in on the scene wherever that clips nothing more.
static fr_mat4 plan_orthographic(fr_frame *frame, const fr_camera *camera, const fr_scene_summary *summary,
                                 fr_error *error) {
    fr_frame_view *view = &frame->view;
    const distances scene = distances_to_bounds(frame, summary->bounds_min, summary->bounds_max);
    const double aspect = (double)frame->width / frame->height;
    view->half_height = camera->ortho_height / 2;
    view->half_width = view->half_height * aspect;
    const double far_limit = camera->far_distance > 0 ? camera->far_distance : INFINITY;
    const double near_wanted = fmin(scene.nearest, far_limit) - scene.diagonal;
    const double far_wanted = fmax(scene.farthest, camera->near_distance) * (1 + 0x1p-16) + scene.diagonal;
    // An outlier must not take the far plane past a float's range.
    const double far_most = fmax(framed_horizon_of(frame, summary), camera->near_distance) / NEAREST_SHARE;
    // Narrowed here, so that depths are turned back into distances by the planes that made them.
    view->near_distance = (float)fmax(camera->near_distance, near_wanted);
    view->far_distance = (float)fmin(far_limit, fmin(far_wanted, far_most));
    return fr_orthographic(view->convention, (float)(camera->ortho_height * aspect), (float)camera->ortho_height,
                           (float)view->near_distance, (float)view->far_distance, error);
}

fr_frame_rays fr_view_rays(const fr_frame_view *view, uint32_t width, uint32_t height) {
    const fr_dvec3 first = fr_view_unproject(view, 1.0 / width - 1, 1 - 1.0 / height, 1);
    return (fr_frame_rays){
        .first = {(float)first.x, (float)first.y},
        .per_row = {(float)(-2 * view->skew / height), (float)(-2 * view->half_height / height)},
        .per_column = (float)(2 * view->half_width / width),
    };
}

// Afterwards each pixel shows what was that far to its right and below it.
static void shift_view(fr_frame *frame, fr_vec2 shift) {
    fr_frame_view *view = &frame->view;
    const double x = 2.0 * shift.x / frame->width;
    const double y = -2.0 * shift.y / frame->height;
    view->middle_x += x * view->half_width + y * view->skew;
    view->middle_y += y * view->half_height;
    const fr_dmat4 back = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, 0, 1}};
    view->view_to_clip = fr_mat4_from(fr_dmat4_then(fr_dmat4_from(view->view_to_clip), back));
}

static void plan_rays(fr_frame *frame) {
    const fr_frame_view *view = &frame->view;
    const fr_frame_view sky = {.half_width = ORTHOGRAPHIC_SKY_SLOPE * frame->width / frame->height,
                               .half_height = ORTHOGRAPHIC_SKY_SLOPE};
    frame->sky_rays = fr_view_rays(view->orthographic ? &sky : view, frame->width, frame->height);
    frame->rays = view->orthographic ? (fr_frame_rays){0} : frame->sky_rays;
}

static void plan_normal_axes(fr_frame *frame, fr_normal_space space, fr_camera_axes axes) {
    const double sign = axes == FR_AXES_OPENCV ? -1 : 1;
    const fr_basis to =
        space == FR_NORMAL_SPACE_WORLD ? frame->view.axes : (fr_basis){{1, 0, 0}, {0, sign, 0}, {0, 0, sign}};
    frame->normal_axes[0] = fr_vec3_from(to.right);
    frame->normal_axes[1] = fr_vec3_from(to.up);
    frame->normal_axes[2] = fr_vec3_from(to.back);
}

static fr_frame_lens lens_of(const fr_frame *frame, const fr_camera *camera, fr_vec2 shift) {
    fr_frame_lens lens = {camera->lens, camera->intrinsics, .shift = shift};
    bool distorts = false;
    for (int i = 0; i < FR_DISTORTION_COUNT; i++) {
        lens.distortion[i] = camera->distortion[i];
        distorts |= camera->distortion[i] != 0;
    }
    if (lens.model == FR_LENS_EQUIRECTANGULAR) {
        lens.intrinsics = fr_sphere_intrinsics(frame->width, frame->height);
    }
    lens.model = lens.model == FR_LENS_OPENCV && !distorts ? FR_LENS_PINHOLE : lens.model;
    return lens;
}

// Every camera goes by way of its calibrated form, which therefore takes the same picture.
fr_status fr_frame_plan_view(fr_frame *frame, const fr_scene_summary *scene, const fr_render_desc *desc, fr_vec2 shift,
                             fr_error *error) {
    fr_camera camera;
    FR_TRY(fr_camera_settle(&desc->camera, scene->up, frame->width, frame->height, &camera, error));
    const fr_camera_place place = fr_camera_locate(&camera, scene->up);
    fr_frame_view *view = &frame->view;
    *view = (fr_frame_view){
        .eye = place.eye,
        .axes = place.axes,
        .orthographic = camera.ortho_height > 0,
        .convention = fr_convention_webgpu(),
    };
    frame->lens = lens_of(frame, &camera, shift);
    fr_error problem = {0};
    view->view_to_clip = (view->orthographic ? plan_orthographic : plan_perspective)(frame, &camera, scene, &problem);
    if (problem.status != FR_OK) {
        return FR_INVALID(error, "camera", " is past the range of a float: %s", problem.message);
    }
    if (frame->lens.model && !(view->near_distance >= FLT_MIN && view->near_distance <= FLT_MAX)) {
        return FR_INVALID(error, "camera", " is past the range of a float");
    }
    if (!frame->lens.model && (shift.x != 0 || shift.y != 0)) {
        shift_view(frame, shift);
    }
    plan_rays(frame);
    plan_normal_axes(frame, desc->normal_space, camera.axes);
    return FR_OK;
}

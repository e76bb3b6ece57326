// Settles a camera's defaults, and chooses the depth mapping that tells surfaces apart best.
#include "base/error.h"
#include "frame/steps.h"
#include "math/scalar.h"
#include "scene/camera.h"

// With reversed float depth a near plane this close, as a share of the farthest distance, costs no precision.
#define NEAREST_SHARE 0x1p-30

typedef struct distances {
    double nearest, farthest, diagonal;
} distances;

static distances distances_to_bounds(const fr_frame_view *view, const fr_scene_summary *scene) {
    const fr_dvec3 half = fr_dvec3_scale(fr_dvec3_sub(scene->bounds_max, scene->bounds_min), 0.5);
    const fr_dvec3 back = view->axes.back;
    const double middle = fr_dvec3_dot(fr_dvec3_sub(view->eye, fr_dvec3_add(scene->bounds_min, half)), back);
    const double reach = fabs(back.x) * half.x + fabs(back.y) * half.y + fabs(back.z) * half.z;
    // The floor keeps the planes apart as floats, however small the scene is beside its distance.
    const double diagonal = fmax(2 * fr_dvec3_length(half), fabs(middle) * 0x1p-16);
    return (distances){middle - reach, middle + reach, diagonal > 0 ? diagonal : 1};
}

// Depth is near / distance: a float holds that to the same relative precision at every distance.
static fr_mat4 plan_perspective(fr_frame_view *view, const fr_camera *camera, distances scene, double aspect,
                                fr_error *error) {
    const double fov_y = camera->fov_y > 0 ? camera->fov_y : FR_DEFAULT_FOV_Y;
    view->half_height = fr_tan(fov_y / 2);
    view->convention.reversed_depth = true;
    const double horizon = fmax(scene.farthest, 0) + scene.diagonal;
    // Planes that clip nothing are moved to where they suit a float.
    view->far_distance = camera->far_distance > 0 && camera->far_distance < horizon ? camera->far_distance : INFINITY;
    view->near_distance = fmax(fmin(camera->near_distance, horizon), fmin(view->far_distance, horizon) * NEAREST_SHARE);
    return fr_perspective(view->convention, (float)fov_y, (float)aspect, (float)view->near_distance,
                          (float)view->far_distance, error);
}

// Depth is linear, so the planes close in on the scene wherever that clips nothing more.
static fr_mat4 plan_orthographic(fr_frame_view *view, const fr_camera *camera, distances scene, double aspect,
                                 fr_error *error) {
    view->half_height = camera->ortho_height / 2;
    const double far_limit = camera->far_distance > 0 ? camera->far_distance : INFINITY;
    const double near_wanted = fmin(scene.nearest, far_limit) - scene.diagonal;
    const double far_wanted = fmax(scene.farthest, camera->near_distance) * (1 + 0x1p-16) + scene.diagonal;
    // Narrowed here, so that depths are turned back into distances by the planes that made them.
    view->near_distance = (float)fmax(camera->near_distance, near_wanted);
    view->far_distance = (float)fmin(far_limit, far_wanted);
    return fr_orthographic(view->convention, (float)(camera->ortho_height * aspect), (float)camera->ortho_height,
                           (float)view->near_distance, (float)view->far_distance, error);
}

fr_status fr_frame_view_plan(fr_frame_view *view, const fr_scene_summary *scene, const fr_camera *camera, double aspect,
                             fr_error *error) {
    FR_TRY(fr_camera_check(camera, error));
    *view = (fr_frame_view){
        .eye = camera->eye,
        .axes = fr_basis_looking(fr_dvec3_sub(camera->target, camera->eye),
                                 fr_dvec3_is_zero(camera->up) ? scene->up : camera->up),
        .orthographic = camera->ortho_height > 0,
        .convention = fr_convention_webgpu(),
    };
    fr_error problem = {0};
    view->view_to_clip = (view->orthographic ? plan_orthographic : plan_perspective)(
        view, camera, distances_to_bounds(view, scene), aspect, &problem);
    if (problem.status != FR_OK) {
        return FR_FAIL(error, problem.status, "camera is past the range of a float: %s", problem.message);
    }
    view->half_width = view->half_height * aspect;
    return FR_OK;
}

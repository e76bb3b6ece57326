// The camera of a 2D scene.
#include "base/error.h"
#include "scene/camera.h"

#include <math.h>

fr_status fr_camera_2d(const fr_scene *scene, const fr_camera_2d_desc *desc, fr_camera *camera, fr_error *error) {
    FR_REQUIRE(error, scene);
    FR_REQUIRE(error, desc);
    FR_REQUIRE(error, camera);
    const double height = desc->height / (desc->zoom == 0 ? 1 : desc->zoom);
    const char *fault = !isfinite(desc->x) || !isfinite(desc->y) ? "x and y must be finite"
                        : !isfinite(desc->angle)                 ? "angle must be finite"
                        : desc->height == 0                      ? "height is 0, but must be the picture's, in pixels"
                        : !(height > 0 && isfinite(height))      ? "zoom must be finite and above 0"
                                                                 : NULL;
    if (fault) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "%s", fault);
    }
    const double nearest = fmin(fr_scene_summarize(scene).bounds_min.z, 0);
    *camera = (fr_camera){
        .eye = {desc->x, desc->y, 2 * nearest - 1},
        .target = {desc->x, desc->y, 0},
        .up = fr_turn_about((fr_dvec3){0, -1, 0}, (fr_dvec3){0, 0, 1}, desc->angle),
        .ortho_height = height,
    };
    return FR_OK;
}

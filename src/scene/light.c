#include "base/error.h"
#include "base/limits.h"
#include "math/double.h"
#include "math/scalar.h"
#include "scene/scene.h"

static const char *light_fault(const fr_light_desc *light) {
    const fr_dvec3 color = fr_dvec3_from(light->color);
    if (!fr_dvec3_is_finite(color) || color.x < 0 || color.y < 0 || color.z < 0) {
        return "color is negative or not finite";
    }
    if (!(light->outer_angle > 0 && light->outer_angle <= (float)(FR_PI / 2))) {
        return "outer_angle must be from 0 to pi / 2";
    }
    if (!(light->inner_angle >= 0 && light->inner_angle <= light->outer_angle)) {
        return "inner_angle must be from 0 to outer_angle";
    }
    return (unsigned)light->kind > FR_LIGHT_SPOT                    ? "kind is not an fr_light_kind"
           : !(light->intensity >= 0 && isfinite(light->intensity)) ? "intensity is negative or not finite"
           : !fr_dvec3_is_finite(light->position)                   ? "position is not finite"
           : !fr_dvec3_is_finite(fr_dvec3_from(light->direction))   ? "direction is not finite"
           : !(light->range > 0)                                    ? "range must be above 0"
                                                                    : NULL;
}

fr_status fr_scene_add_light(fr_scene *scene, const fr_light_desc *desc, fr_error *error) {
    FR_REQUIRE(error, scene);
    FR_REQUIRE(error, desc);
    fr_light_desc light = *desc;
    light.color = fr_dvec3_is_zero(fr_dvec3_from(light.color)) ? (fr_vec3){1, 1, 1} : light.color;
    light.range = light.range == 0 ? INFINITY : light.range;
    light.outer_angle = light.outer_angle == 0 ? (float)(FR_PI / 4) : light.outer_angle;
    const char *fault = light_fault(&light);
    if (fault) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "%s", fault);
    }
    const fr_dvec3 direction = fr_dvec3_from(light.direction);
    light.direction = fr_dvec3_is_zero(direction) ? (fr_vec3){0, 0, -1} : fr_vec3_from(fr_dvec3_normalize(direction));
    return FR_PUSH(scene->context, scene->lights, light) ? FR_OK : FR_OUT_OF_MEMORY_IN(scene->context, error);
}

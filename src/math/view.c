// From the world to view space.
#include "math/builder.h"

static fr_status check_finite(fr_vec3 v, const char *name, fr_error *error) {
    return fr_dvec3_is_finite(fr_dvec3_from(v)) ? FR_OK : FR_FAIL(error, FR_ERROR_ARGUMENT, "%s is not finite", name);
}

static fr_status check_look_at(fr_convention convention, fr_vec3 eye, fr_vec3 target, fr_vec3 up, fr_error *error) {
    FR_TRY(fr_convention_check(convention, error));
    FR_TRY(check_finite(eye, "eye", error));
    FR_TRY(check_finite(target, "target", error));
    return check_finite(up, "up", error);
}

static fr_dmat4 scaling(double x, double y, double z) {
    return (fr_dmat4){{[0] = x, [5] = y, [10] = z, [15] = 1}};
}

// Every convention's look-at is the right-handed one between two changes of sign.
fr_mat4 fr_look_at(fr_convention convention, fr_vec3 eye, fr_vec3 target, fr_vec3 up, fr_error *error) {
    if (check_look_at(convention, eye, target, up, error) != FR_OK) {
        return (fr_mat4){0};
    }
    const fr_dmat4 world_to_right_handed = scaling(1, 1, convention.world == FR_LEFT_HANDED ? -1 : 1);
    const fr_dmat4 camera_to_view = scaling(1, fr_upward_sign(convention), -fr_forward_sign(convention));

    const fr_dvec3 from = fr_dmat4_transform_point(world_to_right_handed, fr_dvec3_from(eye));
    const fr_dvec3 to = fr_dmat4_transform_point(world_to_right_handed, fr_dvec3_from(target));
    const fr_dvec3 upward = fr_dmat4_transform_direction(world_to_right_handed, fr_dvec3_from(up));
    const fr_basis axes = fr_basis_looking(fr_dvec3_sub(to, from), upward);

    const fr_dmat4 world_to_camera = fr_dmat4_then(world_to_right_handed, fr_basis_world_to_local(axes, from));
    return fr_builder_finish(fr_dmat4_then(world_to_camera, camera_to_view), "eye and target", error);
}

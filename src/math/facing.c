// Models that face a direction or the eye. As in fr_look_at, the axes are found in a right-handed copy of the world.
#include "frusta/math/transform.h"
#include "math/builder.h"

static bool accepts(fr_convention convention, fr_vec3 position, fr_vec3 aim, fr_vec3 up, const char *const names[2],
                    fr_error *error) {
    if (fr_convention_check(convention, error) != FR_OK) {
        return false;
    }
    const fr_vec3 arguments[] = {position, aim, up};
    for (int i = 0; i < 3; i++) {
        if (!fr_dvec3_is_finite(fr_dvec3_from(arguments[i]))) {
            fr_error_set(error, FR_ERROR_ARGUMENT, "%s is not finite", i == 0 ? "position" : names[i - 1]);
            return false;
        }
    }
    return true;
}

// Its own inverse.
static fr_dvec3 right_handed(fr_convention convention, fr_dvec3 v) {
    return (fr_dvec3){v.x, v.y, convention.world == FR_LEFT_HANDED ? -v.z : v.z};
}

static fr_dvec3 away_from(fr_convention convention, fr_vec3 eye, fr_vec3 position) {
    return right_handed(convention, fr_dvec3_sub(fr_dvec3_from(position), fr_dvec3_from(eye)));
}

static fr_mat4 place(fr_convention convention, fr_basis axes, fr_vec3 position) {
    const fr_vec3 x = fr_vec3_from(right_handed(convention, axes.right));
    const fr_vec3 y = fr_vec3_from(right_handed(convention, fr_dvec3_scale(axes.up, fr_upward_sign(convention))));
    const fr_vec3 z = fr_vec3_from(right_handed(convention, fr_dvec3_scale(axes.back, -fr_forward_sign(convention))));
    fr_mat4 world = {{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, position.x, position.y, position.z, 1}};
    for (int i = 0; i < 16; i++) {
        world.m[i] += 0.0F; // never -0
    }
    return world;
}

fr_mat4 fr_mat4_world(fr_convention convention, fr_vec3 position, fr_vec3 forward, fr_vec3 up, fr_error *error) {
    if (!accepts(convention, position, forward, up, (const char *[]){"forward", "up"}, error)) {
        return (fr_mat4){0};
    }
    const fr_dvec3 ahead = right_handed(convention, fr_dvec3_from(forward));
    return place(convention, fr_basis_looking(ahead, right_handed(convention, fr_dvec3_from(up))), position);
}

fr_mat4 fr_mat4_billboard(fr_convention convention, fr_vec3 position, fr_vec3 eye, fr_vec3 up, fr_error *error) {
    if (!accepts(convention, position, eye, up, (const char *[]){"eye", "up"}, error)) {
        return (fr_mat4){0};
    }
    const fr_dvec3 ahead = away_from(convention, eye, position);
    return place(convention, fr_basis_looking(ahead, right_handed(convention, fr_dvec3_from(up))), position);
}

fr_mat4 fr_mat4_axial_billboard(fr_convention convention, fr_vec3 position, fr_vec3 eye, fr_vec3 axis,
                                fr_error *error) {
    if (!accepts(convention, position, eye, axis, (const char *[]){"eye", "axis"}, error)) {
        return (fr_mat4){0};
    }
    fr_basis axes = fr_basis_front(right_handed(convention, fr_dvec3_from(axis)));
    const fr_dvec3 right = fr_dvec3_cross(fr_dvec3_normalize(away_from(convention, eye, position)), axes.up);
    if (fr_dvec3_length(right) >= FR_PARALLEL_SINE) {
        axes.back = fr_dvec3_normalize(fr_dvec3_cross(right, axes.up));
        axes.right = fr_dvec3_cross(axes.up, axes.back);
    }
    return place(convention, axes, position);
}

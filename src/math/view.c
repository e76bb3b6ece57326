// From the world to view space.
#include "math/builder.h"
#include "math/scalar.h"

// `camera` holds the camera's right, up and back in the convention's world, of whichever hand.
static inline fr_mat4 world_to_view(fr_convention convention, fr_basis camera, fr_dvec3 eye, const char *arguments,
                                    fr_error *error) {
    const fr_dvec3 x = camera.right;
    const fr_dvec3 y = fr_dvec3_scale(camera.up, fr_upward_sign(convention));
    const fr_dvec3 z = fr_dvec3_scale(camera.back, -fr_forward_sign(convention));
    const fr_dvec3 shift = {-fr_dvec3_dot(eye, x), -fr_dvec3_dot(eye, y), -fr_dvec3_dot(eye, z)};
    if (fr_check_fits(fabs(shift.x) + fabs(shift.y) + fabs(shift.z), arguments, error) != FR_OK) {
        return (fr_mat4){0};
    }
    return (fr_mat4){{
        fr_entry(x.x), fr_entry(y.x), fr_entry(z.x), 0,             //
        fr_entry(x.y), fr_entry(y.y), fr_entry(z.y), 0,             //
        fr_entry(x.z), fr_entry(y.z), fr_entry(z.z), 0,             //
        fr_entry(shift.x), fr_entry(shift.y), fr_entry(shift.z), 1, //
    }};
}

// ---- Look-at --------------------------------------------------------------------------------------------------------

static fr_status check_vector(fr_vec3 v, const char *name, fr_error *error) {
    return fr_check_finite((double)v.x + v.y + v.z, name, error);
}

static fr_dvec3 with_z_times(fr_dvec3 v, double sign) {
    return (fr_dvec3){v.x, v.y, v.z * sign};
}

// Takes any arguments: the line of sight and `up` may span no plane, or not be numbers.
fr_mat4 fr_detail_look_at(fr_convention convention, fr_vec3 eye, fr_vec3 target, fr_vec3 up, fr_error *error) {
    if (fr_convention_check(convention, error) != FR_OK || check_vector(eye, "eye", error) != FR_OK ||
        check_vector(target, "target", error) != FR_OK || check_vector(up, "up", error) != FR_OK) {
        return (fr_mat4){0};
    }
    const double hand = fr_world_sign(convention);
    const fr_dvec3 forward = fr_dvec3_sub(fr_dvec3_from(target), fr_dvec3_from(eye));
    const fr_basis axes = fr_basis_looking(with_z_times(forward, hand), with_z_times(fr_dvec3_from(up), hand));
    const fr_basis camera = {with_z_times(axes.right, hand), with_z_times(axes.up, hand),
                             with_z_times(axes.back, hand)};
    return world_to_view(convention, camera, fr_dvec3_from(eye), "eye and target", error);
}

// ---- Two dimensions -------------------------------------------------------------------------------------------------

fr_mat4 fr_view_2d(fr_convention convention, fr_vec2 center, float angle, float distance, fr_error *error) {
    if (fr_convention_check_quickly(convention, error) != FR_OK ||
        fr_check_finite((double)center.x + center.y, "center", error) != FR_OK ||
        fr_check_finite(angle, "angle", error) != FR_OK || fr_check_finite(distance, "distance", error) != FR_OK) {
        return (fr_mat4){0};
    }
    const double cosine = fr_cos(angle);
    const double sine = fr_sin(angle);
    const double back_z = -fr_world_sign(convention);
    const fr_basis camera = {.right = {cosine, sine, 0}, .up = {sine, -cosine, 0}, .back = {0, 0, back_z}};
    const fr_dvec3 eye = {center.x, center.y, back_z * distance};
    return world_to_view(convention, camera, eye, "center and distance", error);
}

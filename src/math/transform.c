// Rotations and reflections as matrices.
#include "frusta/math/transform.h"

#include "math/angle.h"
#include "math/double.h"

static inline fr_mat4 affine(fr_dvec3 x, fr_dvec3 y, fr_dvec3 z, fr_dvec3 origin) {
    return (fr_mat4){{
        (float)x.x, (float)x.y, (float)x.z, 0,                //
        (float)y.x, (float)y.y, (float)y.z, 0,                //
        (float)z.x, (float)z.y, (float)z.z, 0,                //
        (float)origin.x, (float)origin.y, (float)origin.z, 1, //
    }};
}

// Rodrigues' formula, with the axis's length folded into the coefficients.
fr_mat4 fr_detail_mat4_rotation(fr_vec3 axis, float angle) {
    const fr_dvec3 a = fr_dvec3_from(axis);
    const double length = fr_dvec3_length(a);
    if (length == 0) {
        return fr_mat4_identity();
    }
    const fr_phasor turn = fr_phasor_of(angle);
    const double c = turn.cosine;
    const double inverse = 1 / length;
    const fr_dvec3 s = fr_dvec3_scale(a, turn.sine * inverse);
    const fr_dvec3 along = fr_dvec3_scale(a, (1 - c) * (inverse * inverse));
    return affine(fr_dvec3_add_scaled((fr_dvec3){c, s.z, -s.y}, along, a.x),
                  fr_dvec3_add_scaled((fr_dvec3){-s.z, c, s.x}, along, a.y),
                  fr_dvec3_add_scaled((fr_dvec3){s.y, -s.x, c}, along, a.z), (fr_dvec3){0});
}

// Turns the axis `from` toward the axis `to`.
static inline fr_mat4 plane_rotation(int from, int to, float angle) {
    const fr_phasor turn = fr_phasor_of(angle);
    fr_mat4 rotation = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    rotation.m[4 * from + from] = rotation.m[4 * to + to] = (float)turn.cosine;
    rotation.m[4 * from + to] = (float)turn.sine;
    rotation.m[4 * to + from] = 0 - (float)turn.sine; // never -0
    return rotation;
}

fr_mat4 fr_mat4_rotation_x(float angle) {
    return plane_rotation(1, 2, angle);
}

fr_mat4 fr_mat4_rotation_y(float angle) {
    return plane_rotation(2, 0, angle);
}

fr_mat4 fr_mat4_rotation_z(float angle) {
    return plane_rotation(0, 1, angle);
}

fr_mat4 fr_mat4_reflection(fr_plane mirror) {
    const fr_dvec3 n = fr_dvec3_from(mirror.normal);
    if (fr_dvec3_is_zero(n)) {
        return fr_mat4_identity();
    }
    const fr_dvec3 back = fr_dvec3_scale(n, -2 / fr_dvec3_dot(n, n));
    return affine(fr_dvec3_add_scaled((fr_dvec3){1, 0, 0}, back, n.x),
                  fr_dvec3_add_scaled((fr_dvec3){0, 1, 0}, back, n.y),
                  fr_dvec3_add_scaled((fr_dvec3){0, 0, 1}, back, n.z), fr_dvec3_scale(back, mirror.offset));
}

// From one convention to another.
#include "frusta/math/convert.h"
#include "math/builder.h"
#include "math/window.h"

static fr_status check(fr_convention from, fr_convention to, fr_space space, fr_error *error) {
    FR_TRY(fr_convention_check_quickly(from, error));
    FR_TRY(fr_convention_check_quickly(to, error));
    if (space < FR_SPACE_WORLD || space > FR_SPACE_CLIP) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "%d is not an fr_space", (int)space);
    }
    return FR_OK;
}

// How a space differs between two conventions. All three are 0, 1/2, 1 or 2 but for sign, so products are exact.
typedef struct change {
    double y_scale, z_scale, z_per_w;
} change;

static change change_of(fr_convention from, fr_convention to, fr_space space) {
    if (space == FR_SPACE_WORLD) {
        return (change){1, fr_world_sign(from) * fr_world_sign(to), 0};
    }
    if (space == FR_SPACE_VIEW) {
        return (change){fr_upward_sign(from) * fr_upward_sign(to), fr_forward_sign(from) * fr_forward_sign(to), 0};
    }
    const double z_scale = (fr_ndc_far_z(to) - fr_ndc_near_z(to)) / (fr_ndc_far_z(from) - fr_ndc_near_z(from));
    return (change){fr_ndc_top(from) * fr_ndc_top(to), z_scale, fr_ndc_near_z(to) - z_scale * fr_ndc_near_z(from)};
}

static fr_dmat4 matrix_of(change c) {
    return (fr_dmat4){{[0] = 1, [5] = c.y_scale, [10] = c.z_scale, [14] = c.z_per_w, [15] = 1}};
}

static fr_vec4 changed(change c, fr_vec4 v) {
    return (fr_vec4){v.x, fr_entry(v.y * c.y_scale), fr_entry(v.z * c.z_scale + v.w * c.z_per_w), v.w};
}

fr_mat4 fr_convert_matrix(fr_convention from, fr_convention to, fr_space source, fr_space target, fr_mat4 matrix,
                          fr_error *error) {
    fr_mat4 converted = {0};
    if (check(from, to, source, error) == FR_OK && check(from, to, target, error) == FR_OK) {
        const fr_dmat4 to_old_target = fr_dmat4_then(matrix_of(change_of(to, from, source)), fr_dmat4_from(matrix));
        const fr_dmat4 exact = fr_dmat4_then(to_old_target, matrix_of(change_of(from, to, target)));
        for (int i = 0; i < 16; i++) {
            converted.m[i] = fr_entry(exact.m[i]);
        }
    }
    return converted;
}

fr_vec3 fr_convert_point(fr_convention from, fr_convention to, fr_space space, fr_vec3 point, fr_error *error) {
    if (check(from, to, space, error) != FR_OK) {
        return (fr_vec3){0};
    }
    const fr_vec4 converted = changed(change_of(from, to, space), (fr_vec4){point.x, point.y, point.z, 1});
    return (fr_vec3){converted.x, converted.y, converted.z};
}

fr_vec4 fr_convert_clip_point(fr_convention from, fr_convention to, fr_vec4 clip, fr_error *error) {
    if (check(from, to, FR_SPACE_CLIP, error) != FR_OK) {
        return (fr_vec4){0};
    }
    return changed(change_of(from, to, FR_SPACE_CLIP), clip);
}

static float remapped(const fr_window_map *from, const fr_window_map *to, int axis, double sign, double coordinate) {
    const double ndc = from->scale[axis] == 0 ? 0 : (coordinate - from->offset[axis]) / from->scale[axis];
    return (float)(sign * ndc * to->scale[axis] + to->offset[axis]);
}

fr_vec3 fr_convert_window_point(fr_convention from, fr_convention to, uint32_t width, uint32_t height, fr_vec3 window,
                                fr_error *error) {
    if (check(from, to, FR_SPACE_CLIP, error) != FR_OK) {
        return (fr_vec3){0};
    }
    const fr_window_map old_map = fr_window_map_of(from, fr_viewport_full(from, width, height));
    const fr_window_map new_map = fr_window_map_of(to, fr_viewport_full(to, width, height));
    return (fr_vec3){
        remapped(&old_map, &new_map, 0, 1, window.x),
        remapped(&old_map, &new_map, 1, change_of(from, to, FR_SPACE_CLIP).y_scale, window.y),
        from.reversed_depth == to.reversed_depth ? window.z : 1 - window.z,
    };
}

fr_quat fr_convert_rotation(fr_convention from, fr_convention to, fr_quat rotation, fr_error *error) {
    if (check(from, to, FR_SPACE_WORLD, error) != FR_OK) {
        return (fr_quat){0};
    }
    // A mirror negates the axis's z, and then the sense of the turn.
    return from.world == to.world ? rotation : (fr_quat){0 - rotation.x, 0 - rotation.y, rotation.z, rotation.w};
}

// From one tool's world axes to another's.
#include "base/error.h"
#include "frusta/math/convert.h"

fr_world_axes fr_world_axes_gltf(void) {
    return (fr_world_axes){.right = FR_NEGATIVE_X, .up = FR_POSITIVE_Y, .forward = FR_POSITIVE_Z};
}

fr_world_axes fr_world_axes_blender(void) {
    return (fr_world_axes){.right = FR_NEGATIVE_X, .up = FR_POSITIVE_Z, .forward = FR_NEGATIVE_Y};
}

fr_world_axes fr_world_axes_unity(void) {
    return (fr_world_axes){.right = FR_POSITIVE_X, .up = FR_POSITIVE_Y, .forward = FR_POSITIVE_Z};
}

fr_world_axes fr_world_axes_unreal(void) {
    return (fr_world_axes){.right = FR_POSITIVE_Y, .up = FR_POSITIVE_Z, .forward = FR_POSITIVE_X};
}

fr_world_axes fr_world_axes_ros(void) {
    return (fr_world_axes){.right = FR_NEGATIVE_Y, .up = FR_POSITIVE_Z, .forward = FR_POSITIVE_X};
}

// 0, 1 or 2, or 3 for what is no axis.
static int index_of(fr_signed_axis axis) {
    if (axis < FR_NEGATIVE_Z || axis > FR_POSITIVE_Z || axis == 0) {
        return 3;
    }
    return (axis < 0 ? -axis : axis) - 1;
}

static fr_status check_axes(fr_world_axes axes, const char *name, fr_error *error) {
    if ((1 << index_of(axes.right) | 1 << index_of(axes.up) | 1 << index_of(axes.forward)) != 7) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "%s.right, up and forward must name each of X, Y and Z once", name);
    }
    return FR_OK;
}

// Coordinate i becomes coordinate target[i], times sign[i]. The last is w, which stays.
typedef struct shuffle {
    int target[4];
    float sign[4];
} shuffle;

static fr_status plan_shuffle(fr_world_axes from, fr_world_axes to, shuffle *plan, fr_error *error) {
    FR_TRY(check_axes(from, "from", error));
    FR_TRY(check_axes(to, "to", error));
    const fr_signed_axis pairs[3][2] = {{from.right, to.right}, {from.up, to.up}, {from.forward, to.forward}};
    *plan = (shuffle){.target[3] = 3, .sign[3] = 1};
    for (int i = 0; i < 3; i++) {
        const int source = index_of(pairs[i][0]);
        plan->target[source] = index_of(pairs[i][1]);
        plan->sign[source] = (pairs[i][0] < 0) == (pairs[i][1] < 0) ? 1 : -1;
    }
    return FR_OK;
}

static float determinant_of(const shuffle *plan) {
    const bool cyclic = plan->target[1] == (plan->target[0] + 1) % 3;
    return (cyclic ? 1.0F : -1.0F) * plan->sign[0] * plan->sign[1] * plan->sign[2];
}

// Adding 0 turns -0 into 0, here and below.
static fr_vec3 shuffled(const shuffle *plan, fr_vec3 v, float sign) {
    const float before[3] = {v.x, v.y, v.z};
    float after[4] = {0};
    for (int i = 0; i < 3; i++) {
        after[plan->target[i]] = before[i] * plan->sign[i] * sign + 0.0F;
    }
    return (fr_vec3){after[0], after[1], after[2]};
}

fr_vec3 fr_world_axes_convert_point(fr_world_axes from, fr_world_axes to, fr_vec3 point, fr_error *error) {
    shuffle plan;
    return plan_shuffle(from, to, &plan, error) == FR_OK ? shuffled(&plan, point, 1) : (fr_vec3){0};
}

fr_quat fr_world_axes_convert_rotation(fr_world_axes from, fr_world_axes to, fr_quat rotation, fr_error *error) {
    shuffle plan;
    if (plan_shuffle(from, to, &plan, error) != FR_OK) {
        return (fr_quat){0};
    }
    // A mirror reverses the sense of the turn.
    const fr_vec3 axis = shuffled(&plan, (fr_vec3){rotation.x, rotation.y, rotation.z}, determinant_of(&plan));
    return (fr_quat){axis.x, axis.y, axis.z, rotation.w};
}

fr_mat4 fr_world_axes_convert_matrix(fr_world_axes from, fr_world_axes to, fr_mat4 matrix, fr_error *error) {
    shuffle plan;
    fr_mat4 converted = {0};
    if (plan_shuffle(from, to, &plan, error) == FR_OK) {
        for (int i = 0; i < 16; i++) {
            const float sign = plan.sign[i / 4] * plan.sign[i % 4];
            converted.m[4 * plan.target[i / 4] + plan.target[i % 4]] = matrix.m[i] * sign + 0.0F;
        }
    }
    return converted;
}

fr_mat4 fr_world_axes_change(fr_world_axes from, fr_world_axes to, fr_error *error) {
    shuffle plan;
    fr_mat4 change = {0};
    if (plan_shuffle(from, to, &plan, error) == FR_OK) {
        for (int i = 0; i < 4; i++) {
            change.m[4 * i + plan.target[i]] = plan.sign[i];
        }
    }
    return change;
}

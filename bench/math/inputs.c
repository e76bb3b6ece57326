// The same pseudo-random inputs on every run.
#include "contest.h"

static float between(uint64_t *seed, float low, float high) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (float)(*seed >> 40) * 0x1p-24F;
}

static fr_vec3 in_cube(uint64_t *seed, float low, float high) {
    const float x = between(seed, low, high);
    const float y = between(seed, low, high);
    return (fr_vec3){x, y, between(seed, low, high)};
}

static void make_scene(inputs *in, uint64_t *seed) {
    in->convention = fr_convention_opengl();
    in->viewport = fr_viewport_full(in->convention, 1920, 1080);
    in->view = fr_look_at(in->convention, (fr_vec3){8, 6, 18}, (fr_vec3){0}, (fr_vec3){0, 1, 0}, NULL);
    in->projection = fr_perspective(in->convention, 0.55F, 16 / 9.0F, 1, 30, NULL);
    in->to_clip = fr_mat4_then(in->view, in->projection);
    in->frustum = fr_frustum_from_matrix(in->convention, in->to_clip);
    for (size_t i = 0; i < MANY; i++) {
        const fr_vec3 center = in_cube(seed, -10, 10);
        const fr_vec3 half_size = in_cube(seed, 0.1F, 1);
        in->points[i] = center;
        in->boxes[i] = (fr_aabb){fr_vec3_sub(center, half_size), fr_vec3_add(center, half_size)};
        in->spheres[i] = (fr_sphere){center, half_size.x};
    }
}

static void make_arguments(inputs *in, size_t i, uint64_t *seed) {
    in->angles[i] = between(seed, -3, 3);
    in->fractions[i] = between(seed, 0.1F, 1);
    in->scales[i] = in_cube(seed, 0.5F, 2);
    for (int k = 0; k < 2; k++) {
        in->axes[k][i] = fr_vec3_normalize(in_cube(seed, -1, 1));
        in->quats[k][i] = fr_quat_from_axis_angle(in->axes[k][i], between(seed, -6, 6));
        in->linears[k][i] = fr_mat3_from_mat4(fr_mat4_compose(in->points[i], in->quats[k][i], in->scales[i]));
    }
    in->rotations[i] = fr_quat_to_mat4(in->quats[0][i]);
    in->models[i] = fr_mat4_compose(in_cube(seed, -2, 2), in->quats[0][i], in->scales[i]);
    in->cameras[i] = fr_mat4_then(fr_mat4_then(in->rotations[i], in->view), in->projection);
    in->vectors[i] = fr_mat4_transform_to_clip(in->to_clip, in->points[i]);
    fr_project(in->convention, in->viewport, in->cameras[i], in->points[i], &in->windows[i]);
    for (int k = 0; k < 3; k++) {
        in->triangles[i][k] = in_cube(seed, -2, 2);
    }
    in->rays[i] = (fr_ray){fr_vec3_scale(in->axes[1][i], -5), in->axes[1][i]};
}

void make_inputs(inputs *in) {
    uint64_t seed = 1;
    make_scene(in, &seed);
    for (size_t i = 0; i < FEW; i++) {
        make_arguments(in, i, &seed);
    }
    in->model = in->models[0];
}

// A program that includes windows.h too, before Frusta's headers or after them. It is both C and C++.
#ifdef WINDOWS_FIRST
#include "windows_headers.h"
#endif

#include "every_header.h"

#ifndef WINDOWS_FIRST
#include "windows_headers.h"
#endif

#if defined(_MSC_VER) && defined(__GNUC__)
#error "a header of MinGW's has left __GNUC__ defined, so this is not MSVC mode"
#endif

// Under `dllimport` these addresses would not be constants.
static const fr_blend *const blend = &fr_blend_add;
static const fr_effect_lighting *const lighting = &fr_effect_default_lighting;

FR_PIXEL_SHADER(brighten, float, gain, batch) {
    FR_EACH_LANE(i, batch) {
        batch->color[0][i] = fr_lane_min(*gain * batch->varyings[0][i], 1);
    }
}

static bool shader_runs(void) {
    static fr_pixel_batch batch;
    const float gain = 2;
    batch.count = 1;
    batch.varyings[0][0] = 0.25F;
    brighten(&gain, &batch);
    return batch.color[0][0] == 0.5F;
}

// Only the fields of a box are named as macros are, and those two are expanded only before a parenthesis.
static bool box_moves(void) {
    fr_aabb box;
    memset(&box, 0, sizeof box);
    box.min.x = -1;
    box.max.x = 1;
    const fr_vec3 step = {2, 0, 0};
    const fr_aabb moved = fr_aabb_transform(fr_mat4_translation(step), box);
    return moved.min.x == 1 && moved.max.x == 3;
}

// Structs go to the library and come back by value, so the two compilers must agree on how.
static bool library_answers(void) {
    fr_error error;
    const fr_convention direct3d = fr_convention_direct3d();
    return fr_perspective(direct3d, 1, 1, 1, 2, NULL).m[10] == -2 &&
           fr_convention_from_name("none", &error).world == 0 && error.status == FR_ERROR_ARGUMENT;
}

int main(void) {
    const bool constants_are_there = blend->color.target == FR_FACTOR_ONE && lighting->lights[0].diffuse.x == 1;
    return constants_are_there && shader_runs() && box_moves() && library_answers() ? 0 : 1;
}

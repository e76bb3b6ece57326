// The ten crates of the `crates` example, under each API's own camera.
#include "common/crate_scene.h"
#include "compare.h"

static void crates(author *by) {
    by->scene->depth_format = FR_FORMAT_D24S8;
    by->scene->samples = by->number % 4 == 3 ? 4 : 1;
    const fr_convention convention = preset_of(by->api);
    const float z_sign = by->api->is_left_handed ? -1 : 1;
    const fr_mat4 view = fr_look_at(convention, (fr_vec3){0, 0, 3 * z_sign}, (fr_vec3){0}, (fr_vec3){0, 1, 0}, NULL);
    const fr_mat4 projection = by->number % 4 == 2 ? fr_orthographic(convention, 9, 4.5F, 0.1F, 100, NULL)
                                                   : fr_perspective(convention, fr_radians(45), 2, 0.1F, 100, NULL);
    const fr_mat4 example_to_clip =
        fr_mat4_then(fr_mat4_scaling((fr_vec3){1, 1, z_sign}), fr_mat4_then(view, projection));
    // With several samples, Frusta does not extrapolate a varying far outside a thin triangle, and drivers do.
    const shading kind = by->scene->samples > 1 ? SHADE_FLAT : SHADE_PERSPECTIVE;
    const crate_mesh cube = crate_cube();
    for (int crate = 0; crate < CRATES; crate++) {
        scene_draw *draw = add_draw(by, FR_TRIANGLE_LIST);
        draw->depth_compare = FR_COMPARE_LESS;
        draw->to_clip[0] = fr_mat4_then(crate_model_matrix(crate, 0.8F * (float)(1 + by->number)), example_to_clip);
        for (const fr_vec3 *p = cube.positions; p != cube.positions + CRATE_VERTICES; p++) {
            add_vertex(by, draw, kind, (fr_vec4){p->x, p->y, p->z, 1});
        }
    }
}

TEST(the_ten_crates_agree) {
    assert_conforms(crates, 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ten_crates_agree),
    };
    return run_with_drivers(tests, COUNT_OF(tests));
}

// What the command cannot reach: descriptors, conventions of the caller's own, and a want of memory.
#include "frusta/explain.h"
#include "frusta/scene.h"
#include "support/metered_allocator.h"
#include "support/posix.h"
#include "support/test.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>

// Counter-clockwise, and half of the target.
static const fr_vec3 corners[] = {{-1, -1, 0.5F}, {1, -1, 0.5F}, {-1, 1, 0.5F}};

static fr_explain_desc triangle(fr_convention convention) {
    return (fr_explain_desc){convention, .vertices = corners, .vertex_count = 3, .width = 64, .height = 33};
}

static fr_explanation *explained(fr_context *context, fr_explain_desc desc) {
    fr_explanation *explanation = NULL;
    assert_ok(fr_explain(context, &desc, &explanation, &error));
    return explanation;
}

TEST(reversed_depth_sets_the_default_test_and_clear) {
    fr_convention api = fr_convention_webgpu();
    api.reversed_depth = true;
    const fr_mat4 projection = {{33.0F / 64, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1, 0, 0, 0.1F, 0}};
    const fr_mat4 model = fr_mat4_translation((fr_vec3){0, 0, -3});
    fr_explain_desc desc = triangle(api);
    desc.projection = &projection;
    desc.model = &model;
    fr_explanation *right = explained(*state, desc);
    assert_null(right->lost_at);
    assert_int_equal(right->finding_count, 0);

    desc.has_clear_depth = true;
    desc.clear_depth = 1;
    fr_explanation *wrong = explained(*state, desc);
    assert_string_equal(wrong->lost_at, "depth");
    assert_string_equal(wrong->findings[0].code, "depth-test");
    assert_contains(wrong->findings[0].fix, "depthClearValue: 0");
    assert_int_equal(wrong->findings[0].pixels_after, right->pixels);
    fr_explanation_destroy(right);
    fr_explanation_destroy(wrong);
}

TEST(a_repaired_draw_has_the_pixels_promised_and_no_finding) {
    const fr_mat4 projection = fr_perspective(fr_convention_opengl(), 1, 33.0F / 64, 0.1F, 100, NULL);
    fr_explain_desc desc = triangle(fr_convention_opengl());
    desc.projection = &projection;
    desc.any_aspect = desc.has_clear_depth = true;
    fr_explanation *wrong = explained(*state, desc);
    assert_true(wrong->finding_count >= 2);
    for (uint32_t i = 0; i < wrong->finding_count; i++) {
        fr_explanation *again = explained(*state, *wrong->findings[i].repaired);
        assert_true(again->pixels > 0);
        assert_int_equal(again->pixels, wrong->findings[i].pixels_after);
        assert_int_equal(again->finding_count, 0);
        fr_explanation_destroy(again);
    }
    fr_explanation_destroy(wrong);
}

TEST(a_zero_matrix_is_not_the_default) {
    fr_explain_desc desc = triangle(fr_convention_opengl());
    desc.model = &(fr_mat4){0};
    fr_explanation *explanation = explained(*state, desc);
    assert_int_equal(explanation->pixels, 0);
    assert_contains(explanation->findings[0].message, "model matrix has no inverse");
    assert_int_equal(explanation->findings[0].pixels_after, 64 * 33 / 2);
    fr_explanation_destroy(explanation);
}

#define assert_refused(field, value, words)                                                                            \
    do {                                                                                                               \
        fr_explain_desc desc = triangle(fr_convention_opengl());                                                       \
        fr_explanation *explanation = NULL;                                                                            \
        desc.field = value;                                                                                            \
        assert_fails(fr_explain(*state, &desc, &explanation, &error), FR_ERROR_ARGUMENT, words);                       \
    } while (0)

TEST(wrong_descriptors_are_named) {
    assert_refused(convention.world, 0, "convention.world");
    assert_refused(vertices, NULL, "vertices");
    assert_refused(vertex_count, 2, "whole triangles");
    assert_refused(index_count, 3, "indices is NULL");
    assert_refused(order, (fr_matrix_order)6, "order");
    assert_refused(cull, (fr_cull_mode)3, "cull");
    assert_refused(height, 0, "together");
    assert_refused(width, FR_MAX_IMAGE_SIZE + 1, "at most");
    assert_refused(intent, &(fr_intent){.fov_y = 45}, "fov_y");
    assert_refused(picture, &(fr_image){0}, "picture");
    assert_fails(fr_explain_matrix(NULL, &(fr_matrix_facts){0}, &error), FR_ERROR_ARGUMENT, "matrix");
}

TEST(each_allocation_may_fail) {
    meter counts = {0};
    fr_context *context = NULL;
    assert_ok(fr_context_create(&(fr_context_desc){1, .allocator = metered_allocator(&counts)}, &context, &error));
    const long before = counts.live_blocks;
    uint32_t pixels[32 * 16];
    fr_explain_desc desc = triangle(fr_convention_xna());
    desc.cull = FR_CULL_BACK;
    desc.picture = &(fr_image){pixels, 32, 16};
    for (long nth = 1, refused = true; refused; nth++) {
        fr_explanation *explanation = NULL;
        meter_refuse(&counts, nth);
        const fr_status status = fr_explain(context, &desc, &explanation, NULL);
        refused = meter_relent(&counts);
        assert_int_equal(status, refused ? FR_ERROR_MEMORY : FR_OK);
        assert_int_equal(explanation == NULL, refused);
        fr_explanation_destroy(explanation);
        assert_int_equal(counts.live_blocks, before);
    }
    fr_context_destroy(context);
}

TEST(a_scene_gives_its_triangles_in_the_world) {
    fr_scene *scene = NULL;
    const fr_mesh *meshes[2];
    assert_ok(fr_scene_create(*state, &scene, &error));
    assert_ok(fr_scene_add_mesh(scene, &(fr_mesh_desc){FR_POINTS, 3, corners}, &meshes[0], &error));
    assert_ok(fr_scene_add_mesh(scene, &(fr_mesh_desc){FR_TRIANGLES, 3, corners}, &meshes[1], &error));
    const fr_mat4 mirror = fr_mat4_scaling((fr_vec3){-2, 1, 1});
    assert_ok(fr_scene_add_object(scene, &(fr_object_desc){NULL, meshes, 2}, &error));
    assert_ok(fr_scene_add_object(scene, &(fr_object_desc){NULL, meshes, 2, &mirror, {0, 0, 7}}, &error));
    fr_vec3 p[12];
    uint32_t indices[6];
    assert_int_equal(fr_scene_copy_triangles(scene, p, indices), 6);
    for (int object = 0; object < 2; object++) {
        const uint32_t *i = indices + (3 * object);
        assert_near(fr_vec3_cross(fr_vec3_sub(p[i[1]], p[i[0]]), fr_vec3_sub(p[i[2]], p[i[0]])).z, 4 + (4 * object), 0);
        assert_near(p[i[0]].z, 0.5 + (7 * object), 0);
    }
    fr_scene_destroy(scene);
}

// In Turkish the lower case of "I" has no dot.
TEST(a_pasted_infinity_is_known_in_any_locale) {
    assert_int_equal(setenv("LOCPATH", LOCALE_FOLDER, 1), 0);
    if (!setlocale(LC_CTYPE, "tr_TR") && !setlocale(LC_CTYPE, "Turkish")) {
        assert_null(getenv("CI"));
        skip();
    }
    fr_pasted_matrix pasted = {0};
    const fr_status status =
        fr_explain_parse_matrix("Infinity -INF 1.#inf 0  0 1 0 0  0 0 1 0  0 0 0 1", &pasted, NULL);
    assert_non_null(setlocale(LC_CTYPE, "C"));
    assert_int_equal(status, FR_OK);
    assert_true(pasted.numbers[0] == INFINITY && pasted.numbers[1] == -INFINITY && pasted.numbers[2] == INFINITY);
}

TEST(a_fix_has_decimal_points_in_any_locale) {
    const fr_mat4 projection = fr_perspective(fr_convention_opengl(), 1, 33.0F / 64, 0.25F, 100, NULL);
    fr_explain_desc desc = triangle(fr_convention_opengl());
    desc.projection = &projection;
    fr_explanation *plain = explained(*state, desc);
    assert_int_equal(setenv("LOCPATH", LOCALE_FOLDER, 1), 0);
    if (!setlocale(LC_NUMERIC, "tr_TR") && !setlocale(LC_NUMERIC, "Turkish")) {
        fr_explanation_destroy(plain);
        assert_null(getenv("CI"));
        skip();
    }
    fr_explanation *local = explained(*state, desc);
    assert_non_null(setlocale(LC_NUMERIC, "C"));
    bool has_fraction = false;
    for (uint32_t i = 0; i < plain->finding_count; i++) {
        has_fraction |= strstr(plain->findings[i].message, "0.") || strstr(plain->findings[i].fix, "0.");
        assert_string_equal(local->findings[i].message, plain->findings[i].message);
        assert_string_equal(local->findings[i].fix, plain->findings[i].fix);
    }
    assert_true(has_fraction);
    fr_explanation_destroy(plain);
    fr_explanation_destroy(local);
}

static int set_up(void **state) {
    return (int)fr_context_create(NULL, (fr_context **)state, NULL);
}

static int tear_down(void **state) {
    fr_context_destroy(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reversed_depth_sets_the_default_test_and_clear),
        cmocka_unit_test(a_repaired_draw_has_the_pixels_promised_and_no_finding),
        cmocka_unit_test(a_zero_matrix_is_not_the_default),
        cmocka_unit_test(wrong_descriptors_are_named),
        cmocka_unit_test(a_pasted_infinity_is_known_in_any_locale),
        cmocka_unit_test(a_fix_has_decimal_points_in_any_locale),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(a_scene_gives_its_triangles_in_the_world),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

// These inline functions promise the library's bits under any flags, and the library is tested against independent
// answers. This file is built as several callers.
#include "presets.h"

enum {
    ROUNDS = 20000
};

// Now and then one of the numbers becomes a hard one.
static void spoil(uint64_t *seed, void *floats, size_t size) {
    static const float hard[] = {0, 1, 1e-42F, 1e-20F, 1e20F, -3e38F, INFINITY, NAN};
    if (random_between(seed, 0, 1) < 0.05) {
        const size_t which = (size_t)random_between(seed, 0, (double)size) / sizeof(float);
        memcpy((float *)floats + which, &hard[(size_t)random_between(seed, 0, 7.99)], sizeof(float));
    }
}

static fr_mat4 random_placement(uint64_t *seed, fr_vec3 scale) {
    const fr_quat rotation = fr_quat_from_axis_angle(random_point(seed, 1), (float)random_between(seed, -4, 4));
    return fr_mat4_compose(random_point(seed, 10), rotation, scale);
}

TEST(a_decomposition_has_the_librarys_bits) {
    uint64_t seed = 1;
    for (int i = 0; i < ROUNDS; i++) {
        fr_mat4 matrix = random_placement(&seed, random_point(&seed, 3));
        matrix.m[4] += i % 4 ? 0 : random_point(&seed, 4e-6).x;
        spoil(&seed, &matrix, sizeof matrix);
        fr_error errors[2] = {0};
        const fr_decomposition parts = fr_mat4_decompose(matrix, &errors[0]);
        const fr_decomposition expected = fr_detail_mat4_decompose(matrix, &errors[1]);
        assert_memory_equal(&parts, &expected, offsetof(fr_decomposition, complete));
        assert_int_equal(parts.complete, expected.complete);
        assert_int_equal(errors[0].status, errors[1].status);
    }
}

TEST(an_unprojected_point_has_the_librarys_bits) {
    uint64_t seed = 2;
    int found = 0;
    for (int i = 0; i < ROUNDS; i++) {
        const fr_convention c = with_depth(&presets[i % PRESET_COUNT], i % 2);
        const fr_mat4 projection = i % 5 ? fr_perspective(c, 1, 1.5F, 0.5F, i % 7 ? 50 : INFINITY, NULL)
                                         : fr_orthographic(c, 3, 2, -1, 9, NULL);
        fr_mat4 to_clip = fr_mat4_then(random_placement(&seed, (fr_vec3){1, i % 31 ? 2 : 0, 1}), projection);
        const fr_vec3 corner = random_point(&seed, 100);
        fr_viewport viewport = {corner.x, corner.y, 640, corner.z, 0.1F, 0.9F};
        fr_vec3 window = random_point(&seed, 700);
        window.z = i % 11 ? (float)random_between(&seed, 0, 1) : i % 4 < 2 ? 0.1F : 0.9F;
        spoil(&seed, &to_clip, sizeof to_clip);
        spoil(&seed, &viewport, sizeof viewport);
        spoil(&seed, &window, sizeof window);
        fr_vec3 point;
        fr_vec3 expected;
        const bool has_point = fr_detail_unproject(c, viewport, to_clip, window, &expected);
        assert_int_equal(fr_unproject(c, viewport, to_clip, window, &point), has_point);
        assert_memory_equal(&point, &expected, sizeof point);
        found += has_point;
    }
    assert_in_range(found, ROUNDS / 2, ROUNDS - ROUNDS / 20);
}

TEST(a_hit_on_a_triangle_has_the_librarys_bits) {
    uint64_t seed = 3;
    int hits = 0;
    for (int i = 0; i < ROUNDS; i++) {
        fr_vec3 v[3] = {random_point(&seed, 2), random_point(&seed, 2), random_point(&seed, 2)};
        v[2] = i % 17 ? v[2] : v[1];
        fr_ray ray = {.origin = random_point(&seed, i % 2 ? 5 : 0)};
        // At the middle, through a corner, or along an edge's line of sight.
        ray.direction = i % 2 ? fr_vec3_negate(ray.origin) : i % 4 ? v[i % 3] : fr_vec3_add(v[0], v[1]);
        spoil(&seed, v, sizeof v);
        spoil(&seed, &ray, sizeof ray);
        float t[2] = {-1, -1};
        fr_vec3 weights[2] = {{0}};
        const bool hit = fr_detail_ray_intersects_triangle(ray, v[0], v[1], v[2], &t[1], &weights[1]);
        assert_int_equal(fr_ray_intersects_triangle(ray, v[0], v[1], v[2], &t[0], &weights[0]), hit);
        assert_memory_equal(&t[0], &t[1], sizeof t[0]);
        assert_memory_equal(&weights[0], &weights[1], sizeof weights[0]);
        hits += hit;
    }
    assert_in_range(hits, ROUNDS / 4, ROUNDS - ROUNDS / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_decomposition_has_the_librarys_bits),
        cmocka_unit_test(an_unprojected_point_has_the_librarys_bits),
        cmocka_unit_test(a_hit_on_a_triangle_has_the_librarys_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

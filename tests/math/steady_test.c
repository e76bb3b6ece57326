// fr_mat4_decompose is inline, yet promises the library's bits under any flags, and the library is tested against
// independent answers. This file is built as several callers.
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_decomposition_has_the_librarys_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

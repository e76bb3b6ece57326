// Every call on every instruction set that the CPU has, against its formula in double and its single call.
#include "frusta/batch.h"
#include "support/isas.h"
#include "support/posix.h"
#include "support/test.h"

#include <float.h>

// ---- Arrays that end, or start, where memory does -------------------------------------------------------------------

enum {
    ARRAY_COUNT = 3,
    LONGEST = 1003,
    ARRAY_BYTES = 1 << 16, // holds LONGEST matrices, and is a whole number of pages
};

typedef struct trial {
    const fr_context *context;
    size_t count;
    uint64_t seed;
    char *memory; // the arrays, with a forbidden stretch of the same size either side of each
    bool at_end;
    uint64_t hash; // of all the arrays after each round
} trial;

static char *room(const trial *t, size_t index) {
    return t->memory + (2 * index + 1) * ARRAY_BYTES;
}

static void *array(const trial *t, size_t index, size_t item_size) {
    char *start = room(t, index) + (t->at_end ? ARRAY_BYTES - t->count * item_size : 0);
    return memset(start, 0xa5, t->count * item_size);
}

static void hash_arrays(trial *t) {
    for (size_t index = 0; index < ARRAY_COUNT; index++) {
        for (size_t i = 0; i < ARRAY_BYTES; i += sizeof(uint64_t)) {
            uint64_t word;
            memcpy(&word, room(t, index) + i, sizeof word);
            t->hash ^= word;
            t->hash = random_bits(&t->hash);
        }
    }
}

// Gives each instruction set the same inputs, and expects the same bytes from them all.
static void run_trials(void (*check)(trial *)) {
    const size_t size = (size_t)(2 * ARRAY_COUNT + 1) * ARRAY_BYTES;
    trial t = {.memory = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)};
    assert_true(t.memory != MAP_FAILED);
    for (size_t i = 0; i < ARRAY_COUNT; i++) {
        assert_int_equal(mprotect(room(&t, i), ARRAY_BYTES, PROT_READ | PROT_WRITE), 0);
    }
    uint64_t portable_hash = 0;
    for (size_t isa = 0; isa < ISA_COUNT; isa++) {
        fr_context *context = NULL;
        const fr_status status =
            fr_context_create(&(fr_context_desc){.thread_count = 1, .isa = isas[isa]}, &context, NULL);
        if (isa > 0 && status != FR_OK) {
            print_message("%s is not available\n", isas[isa]);
            continue;
        }
        assert_int_equal(status, FR_OK);
        t = (trial){.context = context, .seed = 1, .memory = t.memory};
        for (size_t i = 0; i < ARRAY_COUNT; i++) {
            memset(room(&t, i), 0, ARRAY_BYTES);
        }
        for (size_t round = 0; round < 104; round++) {
            t.count = round < 100 ? round / 2 : LONGEST;
            t.at_end = round % 2;
            check(&t);
            hash_arrays(&t);
        }
        portable_hash = isa == 0 ? t.hash : portable_hash;
        assert_int_equal(t.hash, portable_hash);
        fr_context_destroy(context);
    }
    munmap(t.memory, size);
}

// ---- Inputs, and answers in double ----------------------------------------------------------------------------------

static float random_float(trial *t, double low, double high) {
    return (float)random_between(&t->seed, low, high);
}

static fr_vec3 random_vec3(trial *t, double low, double high) {
    return (fr_vec3){random_float(t, low, high), random_float(t, low, high), random_float(t, low, high)};
}

static fr_mat4 random_matrix(trial *t) {
    fr_mat4 matrix;
    for (int i = 0; i < 16; i++) {
        matrix.m[i] = random_float(t, -2, 2);
    }
    return matrix;
}

static fr_vec3 *random_points(trial *t) {
    fr_vec3 *points = array(t, 0, sizeof *points);
    for (size_t i = 0; i < t->count; i++) {
        points[i] = random_vec3(t, -10, 10);
    }
    return points;
}

static fr_mat4 random_camera(trial *t, fr_convention convention) {
    const fr_mat4 view = fr_look_at(convention, random_vec3(t, -5, 5), random_vec3(t, -1, 1), (fr_vec3){0, 1, 0}, NULL);
    const float far_distance = random_bits(&t->seed) % 2 ? 12 : INFINITY;
    return fr_mat4_then(view, fr_perspective(convention, 1.2F, 1.5F, 2, far_distance, NULL));
}

static double image(const fr_mat4 *matrix, fr_vec3 v, double w, int axis) {
    const float *m = matrix->m + axis;
    return (double)v.x * m[0] + (double)v.y * m[4] + (double)v.z * m[8] + w * m[12];
}

// Four roundings of a sum that stays below 64.
#define SUM_TOLERANCE (4 * 32 * FLT_EPSILON)

static double sum_of_magnitudes(const fr_mat4 *matrix, fr_vec3 v, double w, int axis) {
    const float *m = matrix->m + axis;
    return fabsf(v.x * m[0]) + fabsf(v.y * m[4]) + fabsf(v.z * m[8]) + fabs(w * m[12]);
}

// `result` and `single` are each `size` floats.
static void assert_image(const void *result, const void *single, int size, const fr_mat4 *matrix, fr_vec3 v, double w) {
    float coordinates[2][4];
    memcpy(coordinates[0], result, size * sizeof(float));
    memcpy(coordinates[1], single, size * sizeof(float));
    for (int axis = 0; axis < size; axis++) {
        const double rounding = FLT_EPSILON * sum_of_magnitudes(matrix, v, w, axis);
        assert_near(coordinates[0][axis], image(matrix, v, w, axis), 2 * rounding);
        assert_near(coordinates[0][axis], coordinates[1][axis], 4 * rounding);
    }
}

// ---- Transforms -----------------------------------------------------------------------------------------------------

static void check_points(trial *t) {
    const fr_mat4 matrix = random_matrix(t);
    fr_vec3 *points = random_points(t);
    fr_vec3 *results = array(t, 1, sizeof *results);
    fr_batch_transform_points(t->context, matrix, points, t->count, results);
    for (size_t i = 0; i < t->count; i++) {
        const fr_vec3 single = fr_mat4_transform_point(matrix, points[i]);
        assert_image(&results[i], &single, 3, &matrix, points[i], 1);
    }
    fr_batch_transform_points(t->context, matrix, points, t->count, points);
    assert_memory_equal(points, results, t->count * sizeof *points);
}

static void check_directions(trial *t) {
    fr_mat4 matrix = random_matrix(t);
    const fr_mat4 finite = matrix;
    matrix.m[12] = INFINITY; // the translation is ignored, not multiplied by zero
    fr_vec3 *directions = random_points(t);
    fr_vec3 *results = array(t, 1, sizeof *results);
    fr_batch_transform_directions(t->context, matrix, directions, t->count, results);
    for (size_t i = 0; i < t->count; i++) {
        const fr_vec3 single = fr_mat4_transform_direction(matrix, directions[i]);
        assert_image(&results[i], &single, 3, &finite, directions[i], 0);
    }
    fr_batch_transform_directions(t->context, matrix, directions, t->count, directions);
    assert_memory_equal(directions, results, t->count * sizeof *directions);
}

static void check_clip(trial *t) {
    const fr_mat4 matrix = random_matrix(t);
    const fr_vec3 *points = random_points(t);
    fr_vec4 *clip = array(t, 1, sizeof *clip);
    fr_batch_transform_to_clip(t->context, matrix, points, t->count, clip);
    for (size_t i = 0; i < t->count; i++) {
        const fr_vec4 single = fr_mat4_transform_to_clip(matrix, points[i]);
        assert_image(&clip[i], &single, 4, &matrix, points[i], 1);
    }
}

// The viewport transforms of OpenGL's and Direct3D's specifications.
static void check_window_formula(trial *t) {
    const bool opengl = t->at_end;
    const fr_convention convention = opengl ? fr_convention_opengl() : fr_convention_direct3d();
    const fr_mat4 to_clip = random_camera(t, convention);
    const fr_vec3 *points = random_points(t);
    fr_vec3 *window = array(t, 1, sizeof *window);
    bool *placed = array(t, 2, sizeof *placed);
    fr_batch_project(t->context, convention, (fr_viewport){10, 20, 640, 480, 0.25F, 0.75F}, to_clip, points, t->count,
                     window, placed);
    for (size_t i = 0; i < t->count; i++) {
        const double w = image(&to_clip, points[i], 1, 3);
        if (w < -SUM_TOLERANCE) {
            assert_false(placed[i]);
            assert_memory_equal(&window[i], &(fr_vec3){0}, sizeof window[i]);
        } else if (w > 1) {
            const double x = image(&to_clip, points[i], 1, 0) / w;
            const double y = image(&to_clip, points[i], 1, 1) / w;
            const double z = image(&to_clip, points[i], 1, 2) / w;
            assert_true(placed[i]);
            assert_near(window[i].x, 10 + 320 * (1 + x), 0.02);
            assert_near(window[i].y, 20 + 240 * (opengl ? 1 + y : 1 - y), 0.02);
            assert_near(window[i].z, 0.25 + 0.5 * (opengl ? (1 + z) / 2 : z), 1e-5);
        }
    }
}

static void check_window_as_single(trial *t) {
    const fr_convention conventions[] = {fr_convention_opengl(), fr_convention_xna(), fr_convention_vulkan_flipped(),
                                         fr_convention_opencv(), fr_convention_textbook()};
    const fr_convention convention = conventions[t->count % 5];
    const fr_viewport viewport = fr_viewport_full(convention, 1920, 1080);
    const fr_mat4 to_clip = random_camera(t, convention);
    fr_vec3 *points = random_points(t);
    for (size_t i = 3; i < t->count; i += 7) {
        points[i].y = i % 2 ? NAN : INFINITY; // has no place, and must not spoil its neighbours
    }
    fr_vec3 *window = array(t, 1, sizeof *window);
    bool *placed = array(t, 2, sizeof *placed);
    const size_t count = fr_batch_project(t->context, convention, viewport, to_clip, points, t->count, window, placed);
    size_t expected = 0;
    for (size_t i = 0; i < t->count; i++) {
        fr_vec3 single;
        const bool has_place = fr_project(convention, viewport, to_clip, points[i], &single);
        const double w = image(&to_clip, points[i], 1, 3);
        if (!(fabs(w) < 1)) {
            assert_int_equal(placed[i], has_place);
            assert_near(fr_vec3_distance(window[i], single), 0, has_place ? 0.05 : 0);
        }
        expected += placed[i];
    }
    assert_int_equal(count, expected);
    assert_int_equal(fr_batch_project(t->context, convention, viewport, to_clip, points, t->count, points, NULL),
                     count);
    assert_memory_equal(points, window, t->count * sizeof *points);
}

// ---- Culling --------------------------------------------------------------------------------------------------------

static double distance_to(fr_plane plane, double x, double y, double z) {
    return plane.normal.x * x + plane.normal.y * y + plane.normal.z * z + plane.offset;
}

// Negative if the box is empty, or all eight corners are behind one plane.
static double box_margin(const fr_frustum *frustum, fr_aabb box) {
    double margin = box.min.x > box.max.x || box.min.y > box.max.y || box.min.z > box.max.z ? -INFINITY : INFINITY;
    for (int side = 0; side < 6; side++) {
        double foremost = -INFINITY;
        for (int i = 0; i < 8; i++) {
            foremost = fmax(foremost, distance_to(frustum->planes[side], i & 1 ? box.max.x : box.min.x,
                                                  i & 2 ? box.max.y : box.min.y, i & 4 ? box.max.z : box.min.z));
        }
        margin = fmin(margin, foremost);
    }
    return margin;
}

// Every other point is moved onto a plane, where the last bit decides.
static fr_vec3 random_place(trial *t, const fr_frustum *frustum, size_t i) {
    const fr_vec3 point = random_vec3(t, -8, 8);
    const fr_plane plane = frustum->planes[i / 2 % 5];
    return i % 2 ? point : fr_vec3_sub(point, fr_vec3_scale(plane.normal, fr_plane_distance(plane, point)));
}

static void assert_some_of_each(const trial *t, size_t visible_count) {
    if (t->count == LONGEST) {
        assert_in_range(visible_count, 20, LONGEST - 20);
    }
}

static void check_boxes(trial *t) {
    const fr_frustum frustum = fr_frustum_from_matrix(fr_convention_vulkan(), random_camera(t, fr_convention_vulkan()));
    fr_aabb *boxes = array(t, 0, sizeof *boxes);
    for (size_t i = 0; i < t->count; i++) {
        boxes[i].min = random_place(t, &frustum, i);
        boxes[i].max = fr_vec3_add(boxes[i].min, i % 2 ? random_vec3(t, -0.3, 3) : random_vec3(t, 0, 1e-6));
    }
    bool *visible = array(t, 1, sizeof *visible);
    const size_t count = fr_batch_cull_aabbs(t->context, &frustum, boxes, t->count, visible);
    size_t expected = 0;
    for (size_t i = 0; i < t->count; i++) {
        const double margin = box_margin(&frustum, boxes[i]);
        assert_true(visible[i] ? margin > -SUM_TOLERANCE : margin < SUM_TOLERANCE);
        assert_true(fabs(margin) < SUM_TOLERANCE || visible[i] == fr_frustum_intersects_aabb(&frustum, boxes[i]));
        expected += visible[i];
    }
    assert_int_equal(count, expected);
    assert_int_equal(fr_batch_cull_aabbs(t->context, &frustum, boxes, t->count, NULL), count);
    assert_some_of_each(t, count);

    const fr_frustum along_axes = fr_frustum_from_matrix(fr_convention_vulkan(), fr_mat4_identity());
    const fr_aabb everything = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    assert_int_equal(fr_batch_cull_aabbs(t->context, &along_axes, &everything, 1, NULL), 1);
    assert_int_equal(fr_batch_cull_aabbs(t->context, &along_axes, &(fr_aabb){everything.max, everything.min}, 1, NULL),
                     0);
}

static void check_spheres(trial *t) {
    const fr_frustum frustum = fr_frustum_from_matrix(fr_convention_opengl(), random_camera(t, fr_convention_opengl()));
    fr_sphere *spheres = array(t, 0, sizeof *spheres);
    for (size_t i = 0; i < t->count; i++) {
        spheres[i] =
            (fr_sphere){random_place(t, &frustum, i), i % 2 ? random_float(t, -0.5, 2) : random_float(t, 0, 1e-6)};
    }
    bool *visible = array(t, 1, sizeof *visible);
    const size_t count = fr_batch_cull_spheres(t->context, &frustum, spheres, t->count, visible);
    size_t expected = 0;
    for (size_t i = 0; i < t->count; i++) {
        const fr_aabb center = {spheres[i].center, spheres[i].center};
        const double margin = spheres[i].radius < 0 ? -INFINITY : box_margin(&frustum, center) + spheres[i].radius;
        assert_true(visible[i] ? margin > -SUM_TOLERANCE : margin < SUM_TOLERANCE);
        assert_true(fabs(margin) < SUM_TOLERANCE || visible[i] == fr_frustum_intersects_sphere(&frustum, spheres[i]));
        expected += visible[i];
    }
    assert_int_equal(count, expected);
    assert_int_equal(fr_batch_cull_spheres(t->context, &frustum, spheres, t->count, NULL), count);
    assert_some_of_each(t, count);
}

// ---- Products -------------------------------------------------------------------------------------------------------

static fr_mat4 *random_matrices(trial *t, size_t index) {
    fr_mat4 *matrices = array(t, index, sizeof *matrices);
    for (size_t i = 0; i < t->count; i++) {
        matrices[i] = random_matrix(t);
    }
    return matrices;
}

static void assert_product(const fr_mat4 *result, const fr_mat4 *first, const fr_mat4 *second) {
    const fr_mat4 single = fr_mat4_then(*first, *second);
    for (int axis = 0; axis < 4; axis++) {
        const float *m = first->m + 4 * axis;
        assert_image(result->m + 4 * axis, single.m + 4 * axis, 4, second, (fr_vec3){m[0], m[1], m[2]}, m[3]);
    }
}

static void check_products(trial *t) {
    fr_mat4 *firsts = random_matrices(t, 0);
    const fr_mat4 second = random_matrix(t);
    fr_mat4 *results = array(t, 1, sizeof *results);
    fr_batch_then(t->context, firsts, second, t->count, results);
    for (size_t i = 0; i < t->count; i++) {
        assert_product(&results[i], &firsts[i], &second);
    }
    fr_batch_then(t->context, firsts, second, t->count, firsts);
    assert_memory_equal(firsts, results, t->count * sizeof *results);
}

static void check_pairs(trial *t) {
    fr_mat4 *firsts = random_matrices(t, 0);
    fr_mat4 *seconds = random_matrices(t, 1);
    fr_mat4 *results = array(t, 2, sizeof *results);
    fr_batch_then_pairs(t->context, firsts, seconds, t->count, results);
    for (size_t i = 0; i < t->count; i++) {
        assert_product(&results[i], &firsts[i], &seconds[i]);
    }
    fr_mat4 *replaced = t->at_end ? firsts : seconds;
    fr_batch_then_pairs(t->context, firsts, seconds, t->count, replaced);
    assert_memory_equal(replaced, results, t->count * sizeof *results);
}

static void check_null_arrays(trial *t) {
    const fr_convention convention = fr_convention_opengl();
    const fr_mat4 matrix = random_camera(t, convention);
    const fr_frustum frustum = fr_frustum_from_matrix(convention, matrix);
    fr_batch_transform_points(t->context, matrix, NULL, 0, NULL);
    fr_batch_transform_directions(t->context, matrix, NULL, 0, NULL);
    fr_batch_transform_to_clip(t->context, matrix, NULL, 0, NULL);
    fr_batch_then(t->context, NULL, matrix, 0, NULL);
    fr_batch_then_pairs(t->context, NULL, NULL, 0, NULL);
    assert_int_equal(fr_batch_project(t->context, convention, (fr_viewport){0}, matrix, NULL, 0, NULL, NULL), 0);
    assert_int_equal(fr_batch_cull_aabbs(t->context, &frustum, NULL, 0, NULL), 0);
    assert_int_equal(fr_batch_cull_spheres(t->context, &frustum, NULL, 0, NULL), 0);
}

#define TRIALS(name, check)                                                                                            \
    TEST(name) {                                                                                                       \
        run_trials(check);                                                                                             \
    }

TRIALS(points_are_transformed, check_points)
TRIALS(directions_ignore_the_translation, check_directions)
TRIALS(clip_positions_keep_w, check_clip)
TRIALS(projection_follows_the_specifications, check_window_formula)
TRIALS(projection_agrees_with_the_single_call, check_window_as_single)
TRIALS(boxes_behind_a_plane_are_culled, check_boxes)
TRIALS(spheres_behind_a_plane_are_culled, check_spheres)
TRIALS(matrices_are_followed_by_one, check_products)
TRIALS(matrices_are_multiplied_in_pairs, check_pairs)
TRIALS(empty_arrays_may_be_null, check_null_arrays)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_are_transformed),
        cmocka_unit_test(directions_ignore_the_translation),
        cmocka_unit_test(clip_positions_keep_w),
        cmocka_unit_test(projection_follows_the_specifications),
        cmocka_unit_test(projection_agrees_with_the_single_call),
        cmocka_unit_test(boxes_behind_a_plane_are_culled),
        cmocka_unit_test(spheres_behind_a_plane_are_culled),
        cmocka_unit_test(matrices_are_followed_by_one),
        cmocka_unit_test(matrices_are_multiplied_in_pairs),
        cmocka_unit_test(empty_arrays_may_be_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

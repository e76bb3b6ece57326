// Computed normals, against those of the surfaces that the meshes stand for.
#include "scene/scene.h"
#include "support/shape.h"
#include "support/test.h"

#define DEGREE (M_PI / 180)

static fr_context *context;
static fr_scene *scene;

static int start(void **state) {
    (void)state;
    return fr_context_create(NULL, &context, NULL) != FR_OK || fr_scene_create(context, &scene, NULL) != FR_OK;
}

static int stop(void **state) {
    (void)state;
    fr_scene_destroy(scene);
    fr_context_destroy(context);
    return 0;
}

// Takes the positions, and whatever else `desc` has. Frees the shape.
static const fr_mesh *add_with(shape source, fr_mesh_desc desc) {
    desc.vertex_count = source.vertex_count;
    desc.positions = source.positions;
    desc.index_count = source.index_count;
    desc.indices = source.indices;
    const fr_mesh *mesh = NULL;
    assert_ok(fr_scene_add_mesh(scene, &desc, &mesh, &error));
    shape_free(&source);
    return mesh;
}

static const fr_mesh *add(shape source) {
    return add_with(source, (fr_mesh_desc){0});
}

static fr_dvec3 position_at(const fr_mesh *mesh, size_t corner) {
    return fr_dvec3_from(mesh->positions[mesh->indices[corner]]);
}

static fr_dvec3 face_normal(const fr_mesh *mesh, size_t corner) {
    const size_t first = corner - corner % 3;
    return fr_dvec3_cross(fr_dvec3_sub(position_at(mesh, first + 1), position_at(mesh, first)),
                          fr_dvec3_sub(position_at(mesh, first + 2), position_at(mesh, first)));
}

static void assert_normal(const fr_mesh *mesh, size_t corner, fr_dvec3 direction, double degrees) {
    const fr_dvec3 normal = fr_dvec3_from(mesh->normals[mesh->indices[corner]]);
    assert_near(fr_dvec3_length(fr_dvec3_sub(normal, fr_dvec3_normalize(direction))), 0, degrees * DEGREE + 1e-6);
}

static void assert_flat(const fr_mesh *mesh, size_t corner_count) {
    for (size_t corner = 0; corner < corner_count; corner++) {
        assert_normal(mesh, corner, face_normal(mesh, corner), 0);
    }
}

static void add_quad(shape *mesh, fr_dvec3 a, fr_dvec3 b, fr_dvec3 c, fr_dvec3 d) {
    shape_add_triangle(mesh, a, b, c);
    shape_add_triangle(mesh, a, c, d);
}

static fr_dvec3 on_circle(uint32_t step, uint32_t steps, double z) {
    return (fr_dvec3){cos(2 * M_PI * (step % steps) / steps), sin(2 * M_PI * (step % steps) / steps), z};
}

TEST(a_sphere_is_smooth_and_welded_at_any_scale) {
    const double radii[] = {1, 1e-6, 1e6, 1e-25, 1e30};
    for (size_t i = 0; i < FR_COUNT_OF(radii); i++) {
        const fr_mesh *mesh = add(shape_sphere((fr_dvec3){0, 0, 0}, radii[i], 16));
        assert_int_equal(mesh->vertex_count, 6 * 16 * 16 + 2);
        for (size_t corner = 0; corner < 3 * mesh->primitive_count; corner++) {
            assert_normal(mesh, corner, position_at(mesh, corner), 1.5);
        }
    }
}

static void shuffle(shape *mesh, uint64_t *seed) {
    for (uint32_t count = mesh->index_count / 3; count > 1; count--) {
        uint32_t *last = mesh->indices + (size_t)3 * (count - 1);
        uint32_t *other = mesh->indices + 3 * (random_bits(seed) % count);
        uint32_t held[3];
        memcpy(held, last, sizeof held);
        memmove(last, other, sizeof held);
        memcpy(other, held, sizeof held);
    }
}

// Its points fill several groups, whose borders many triangles cross.
TEST(a_rough_sheet_gets_the_mean_by_area_and_angle_in_any_order) {
    for (int shuffled = 0; shuffled < 2; shuffled++) {
        uint64_t seed = 4;
        shape source = {0};
        shape_add_grid(&source, (grid_desc){.across = {1, 0, 0}, .upward = {0, 1, 0}, .cells = 130, .seed = &seed});
        for (uint32_t i = 0; i < source.vertex_count; i++) {
            const fr_vec3 p = source.positions[i];
            source.positions[i].z = 0.01F * sinf(40 * p.x) * cosf(25 * p.y);
        }
        if (shuffled) {
            shuffle(&source, &seed);
        }
        const fr_mesh *mesh = add(source);
        assert_int_equal(mesh->vertex_count, 131 * 131);
        static fr_dvec3 sums[131 * 131];
        memset(sums, 0, sizeof sums);
        for (size_t corner = 0; corner < 3 * mesh->primitive_count; corner++) {
            const size_t first = corner - corner % 3;
            const fr_dvec3 out = fr_dvec3_sub(position_at(mesh, first + (corner + 1) % 3), position_at(mesh, corner));
            const fr_dvec3 in = fr_dvec3_sub(position_at(mesh, first + (corner + 2) % 3), position_at(mesh, corner));
            const fr_dvec3 area = fr_dvec3_cross(out, in);
            fr_dvec3 *sum = &sums[mesh->indices[corner]];
            *sum = fr_dvec3_add_scaled(*sum, area, atan2(fr_dvec3_length(area), fr_dvec3_dot(out, in)));
        }
        // At a few points one plane has so much of the weight that it decides alone.
        size_t exact = 0;
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            const double off =
                fr_dvec3_length(fr_dvec3_sub(fr_dvec3_from(mesh->normals[i]), fr_dvec3_normalize(sums[i])));
            assert_near(off, 0, 3 * DEGREE);
            exact += off < 0.02 * DEGREE;
        }
        assert_in_range(exact, mesh->vertex_count * 99 / 100, mesh->vertex_count);
    }
}

TEST(a_seam_of_uvs_leaves_no_mark) {
    const fr_mesh *welded = add(shape_sphere((fr_dvec3){0, 0, 0}, 1, 4));
    const shape source = shape_sphere((fr_dvec3){0, 0, 0}, 1, 4);
    const fr_mesh *seamed = add_with(source, (fr_mesh_desc){.uvs = source.uvs});
    assert_true(seamed->vertex_count > welded->vertex_count);
    for (size_t corner = 0; corner < 3 * welded->primitive_count; corner++) {
        assert_normal(seamed, corner, fr_dvec3_from(welded->normals[welded->indices[corner]]), 0);
    }
}

TEST(a_cube_is_sharp_and_each_side_shares_its_vertices) {
    uint64_t seed = 1;
    const fr_mesh *mesh = add(shape_cube(4, &seed));
    assert_int_equal(mesh->vertex_count, 6 * 5 * 5);
    assert_flat(mesh, 3 * mesh->primitive_count);
}

TEST(a_coarse_cylinder_is_round_with_a_sharp_chamfer) {
    shape source = {0};
    for (uint32_t i = 0; i < 12; i++) {
        add_quad(&source, on_circle(i, 12, 0), on_circle(i + 1, 12, 0), on_circle(i + 1, 12, 5), on_circle(i, 12, 5));
    }
    for (uint32_t i = 0; i < 12; i++) {
        shape_add_triangle(&source, on_circle(i, 12, 5), on_circle(i + 1, 12, 5), (fr_dvec3){0, 0, 6});
    }
    const fr_mesh *mesh = add(source);
    for (size_t corner = 0; corner < 3 * mesh->primitive_count; corner++) {
        const fr_dvec3 p = position_at(mesh, corner);
        if (corner < 12 * 6) {
            assert_normal(mesh, corner, (fr_dvec3){p.x, p.y, 0}, 0.1);
        } else {
            // The cone's tip has no one normal, so each face keeps its own.
            assert_normal(mesh, corner, p.z == 6 ? face_normal(mesh, corner) : (fr_dvec3){p.x, p.y, 1}, 0.1);
        }
    }
}

TEST(a_large_face_stays_flat_beside_a_fillet) {
    shape source = {0};
    add_quad(&source, (fr_dvec3){-5, 0, 1}, (fr_dvec3){0, 0, 1}, (fr_dvec3){0, 9, 1}, (fr_dvec3){-5, 9, 1});
    for (int i = 0; i < 6; i++) {
        const double from = 15 * DEGREE * i;
        const double to = 15 * DEGREE * (i + 1);
        add_quad(&source, (fr_dvec3){sin(from), 0, cos(from)}, (fr_dvec3){sin(to), 0, cos(to)},
                 (fr_dvec3){sin(to), 9, cos(to)}, (fr_dvec3){sin(from), 9, cos(from)});
    }
    const fr_mesh *mesh = add(source);
    assert_flat(mesh, 6);
    for (size_t corner = 6; corner < 6 * 6; corner++) {
        assert_normal(mesh, corner, (fr_dvec3){position_at(mesh, corner).x, 0, position_at(mesh, corner).z}, 0.1);
    }
}

TEST(faces_with_a_back_are_smooth_on_both_sides) {
    const fr_mesh *front = add(shape_sphere((fr_dvec3){0, 0, 0}, 1, 8));
    shape source = {0};
    for (size_t c = 0; c < 3 * front->primitive_count; c += 3) {
        shape_add_triangle(&source, position_at(front, c), position_at(front, c + 1), position_at(front, c + 2));
        shape_add_triangle(&source, position_at(front, c), position_at(front, c + 2), position_at(front, c + 1));
    }
    const fr_mesh *mesh = add(source);
    assert_int_equal(mesh->vertex_count, 2 * front->vertex_count);
    for (size_t corner = 0; corner < 3 * mesh->primitive_count; corner++) {
        assert_normal(mesh, corner, fr_dvec3_scale(position_at(mesh, corner), corner / 3 % 2 ? -1 : 1), 3);
    }
}

TEST(degenerate_triangles_harm_no_others) {
    shape source = shape_cube(1, NULL);
    const fr_dvec3 corner = {1, 1, 1};
    const fr_dvec3 alone = {7, 7, 7};
    shape_add_triangle(&source, corner, corner, (fr_dvec3){-1, 1, 1});
    shape_add_triangle(&source, corner, (fr_dvec3){0, 1 - 0x1p-24, 1 + 0x1p-23}, (fr_dvec3){-1, 1, 1});
    shape_add_triangle(&source, alone, alone, alone);
    const fr_mesh *mesh = add(source);
    assert_flat(mesh, 36);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        assert_near(fr_dvec3_length(fr_dvec3_from(mesh->normals[i])), 1, 1e-6);
    }
}

TEST(only_unusable_normals_are_replaced) {
    shape source = {0};
    shape_add_triangle(&source, (fr_dvec3){0, 0, 0}, (fr_dvec3){1, 0, 0}, (fr_dvec3){0, 1, 0});
    const fr_mesh *mesh =
        add_with(source, (fr_mesh_desc){.normals = (const fr_vec3[]){{0, 3e30f, 4e30f}, {0, 0, 0}, {NAN, 1, 0}}});
    assert_normal(mesh, 0, (fr_dvec3){0, 3, 4}, 0);
    assert_normal(mesh, 1, (fr_dvec3){0, 0, 1}, 0);
    assert_normal(mesh, 2, (fr_dvec3){0, 0, 1}, 0);
}

// In quadratic time this would take hours.
TEST(a_million_triangles_may_meet_at_one_point) {
    const uint32_t count = 1000000;
    shape source = {0};
    for (uint32_t i = 0; i < count; i++) {
        const fr_dvec3 from = on_circle(i, count, -1);
        const fr_dvec3 to = on_circle(i + count / 100, count, -1);
        shape_add_triangle(&source, (fr_dvec3){0, 0, 0}, from, to);
    }
    const fr_mesh *mesh = add(source);
    for (size_t corner = 0; corner < 3 * count; corner += 3) {
        assert_normal(mesh, corner, face_normal(mesh, corner), 0.01);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sphere_is_smooth_and_welded_at_any_scale),
        cmocka_unit_test(a_rough_sheet_gets_the_mean_by_area_and_angle_in_any_order),
        cmocka_unit_test(a_seam_of_uvs_leaves_no_mark),
        cmocka_unit_test(a_cube_is_sharp_and_each_side_shares_its_vertices),
        cmocka_unit_test(a_coarse_cylinder_is_round_with_a_sharp_chamfer),
        cmocka_unit_test(a_large_face_stays_flat_beside_a_fillet),
        cmocka_unit_test(faces_with_a_back_are_smooth_on_both_sides),
        cmocka_unit_test(degenerate_triangles_harm_no_others),
        cmocka_unit_test(only_unusable_normals_are_replaced),
        cmocka_unit_test(a_million_triangles_may_meet_at_one_point),
    };
    return cmocka_run_group_tests(tests, start, stop);
}

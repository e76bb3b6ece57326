#include "io/model/fixture.h"

#include <stdio.h>

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
// Two faces at a right angle along the Y axis, facing +Z and +X.
#define FOLD "v 0 0 0\nv 0 1 0\nv -1 0 0\nv 0 0 -1\n"

TEST(corners_take_every_form_in_one_file) {
    const fr_mesh *mesh =
        load_text(SQUARE "vt 0.25 0.125\nvt 0.5\nvn 2 0 0\n"
                         "f 1 2 3\nf 1/1 2/1 3/2\nf 1//1 2//1 3//1\nf 1// 2// 3//\nf 1/1/1 2/1/1 4/1/1\n");
    assert_int_equal(mesh->primitive_count, 5);
    assert_vec2(mesh->uvs[vertex_at(mesh, 1, 0)], 0.25, 0.875);
    assert_vec2(mesh->uvs[vertex_at(mesh, 1, 2)], 0.5, 1);
    for (size_t triangle = 0; triangle < 5; triangle++) {
        const bool is_given = triangle == 2 || triangle == 4;
        assert_vec3(mesh->normals[vertex_at(mesh, triangle, 1)], is_given, 0, !is_given);
        assert_vec3(mesh->positions[vertex_at(mesh, triangle, 1)], 1, 0, 0);
    }
    assert_int_equal(the.warning_count, 0);
}

TEST(corners_that_agree_share_a_vertex) {
    assert_int_equal(load_text(SQUARE "vn 0 0 1\nvn 0 0 1\nf 1//1 2//1 3//1\nf 1//2 3//2 4//2\n")->vertex_count, 4);
}

TEST(indices_of_values_that_the_file_never_has_are_passed_over) {
    const fr_mesh *mesh = load_text(SQUARE "f 1/1/1 2/2/2 3/3/3\n");
    assert_null(mesh->uvs);
    assert_vec3(mesh->normals[0], 0, 0, 1);
}

TEST(negative_indices_count_back_from_the_vertices_so_far) {
    const fr_mesh *mesh = load_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\nv 0 0 5\nv 1 0 5\nv 0 1 5\nf -3 -2 -4\n");
    assert_vec3(mesh->positions[vertex_at(mesh, 0, 2)], 0, 1, 0);
    assert_vec3(mesh->positions[vertex_at(mesh, 1, 0)], 0, 0, 5);
    assert_vec3(mesh->positions[vertex_at(mesh, 1, 2)], 0, 1, 0);
}

TEST(the_notch_of_a_concave_polygon_stays_empty) {
    for (int start = 0; start < 12; start++) {
        content file = {0};
        put_text(&file, "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\n"
                        "vt 0 1\nvt 2 1\nvt 2 0\nvt 1 0\nvt 1 -1\nvt 0 -1\nf");
        const int direction = start < 6 ? 1 : -1;
        for (int i = 0; i < 6; i++) {
            const char number = (char)('1' + (start + direction * i) % 6);
            put_bytes(&file, (const char[]){' ', number, '/', number}, 4);
        }
        const fr_mesh *mesh = load_text(file.bytes);
        assert_near(total_area(mesh), 3, 0);
        assert_near(signed_area(mesh), 3 * direction, 0);
        for (size_t i = 0; i < mesh->vertex_count; i++) {
            assert_vec2(mesh->uvs[i], mesh->positions[i].x, mesh->positions[i].y);
        }
    }
}

TEST(a_warped_polygon_and_its_back_are_cut_alike) {
    // The back has vertices of its own, and each corner's u is its x.
    const char *start = "v 0 0 0\nv 2 0 0.3\nv 3 2 0\nv 1 3 0.4\nv -1 2 0.1\nv -0 0 0\nv 2 0 0.3\nv 3 2 0\nv 1 3 0.4\n"
                        "v -1 2 0.1\nvt -1 0\nvt 1 0\nvt 3 0\nvt 2 0\nvt 0 0\nf 1/5 2/4 3/3 4/2 5/1\nf 1/5 2/4 4/2\nf";
    const char *const back[] = {" 10/1", " 9/2", " 8/3", " 7/4", " 6/5"};
    for (size_t turn = 0; turn < 5; turn++) {
        content file = {0};
        put_text(&file, start);
        for (size_t i = 0; i < 5; i++) {
            put_text(&file, back[(turn + i) % 5]);
        }
        const fr_mesh *mesh = load_bytes(file.bytes, file.size);
        assert_int_equal(mesh->primitive_count, 7);
        const float front[3][3] = {{0, 2, 3}, {0, 3, 1}, {0, 1, -1}};
        for (size_t i = 0; i < 9; i++) {
            const uint32_t behind = vertex_at(mesh, 6 - i / 3, (3 - i % 3) % 3);
            assert_near(mesh->positions[vertex_at(mesh, i / 3, i % 3)].x, front[i / 3][i % 3], 0);
            assert_near(mesh->positions[behind].x, front[i / 3][i % 3], 0);
            assert_near(mesh->uvs[behind].x, front[i / 3][i % 3], 0);
        }
    }
}

TEST(a_hole_joined_to_the_outline_stays_empty) {
    const fr_mesh *mesh = load_text("v 0 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\nv 1 1 0\nv 1 2 0\nv 2 2 0\nv 2 1 0\n"
                                    "f 1 2 3 4 1 5 6 7 8 5\n");
    assert_near(total_area(mesh), 8, 0);
}

// Triangles that all turn one way and add up to the outline's area cover it exactly.
static void assert_star_is_covered(int corner_count, double least_radius, uint64_t *seed) {
    FILE *file = fopen("star.obj", "w");
    assert_non_null(file);
    for (int i = 0; i < corner_count; i++) {
        const double radius = random_between(seed, least_radius, 1);
        const double angle = 2 * M_PI * i / corner_count;
        (void)fprintf(file, "v %.9f %.9f 0\n", radius * cos(angle), radius * sin(angle));
    }
    for (int i = 0; i < corner_count; i++) {
        (void)fprintf(file, "%s %d", i ? "" : "f", i + 1);
    }
    assert_int_equal(fclose(file), 0);
    assert_ok(try_load("star.obj", &error));
    const fr_mesh *mesh = the.scene->meshes.items[0];
    assert_int_equal(mesh->primitive_count, corner_count - 2);
    assert_near(total_area(mesh), signed_area(mesh), 1e-9);
    assert_int_equal(the.warning_count, 0);
}

TEST(random_and_huge_polygons_are_covered_exactly) {
    uint64_t seed = 7;
    for (int corner_count = 4; corner_count < 200; corner_count++) {
        assert_star_is_covered(corner_count, 0.1, &seed);
    }
    assert_star_is_covered(100000, 0.99, &seed);
}

TEST(a_polygon_that_crosses_itself_still_loads) {
    assert_int_equal(load_text(SQUARE "v 3 -1 0\nv -2 5 0\nf 1 3 2 4 5 6 2 1 6\n")->primitive_count, 7);
}

TEST(a_backslash_continues_a_line_but_not_a_comment_or_a_name) {
    load_text(SQUARE "f 1 2 3 4\n");
    const uint64_t clean = fingerprint();
    load_text("# from C:\\models\\\nv 0 0 0\no left\\arm\\\nv 1 \\\n 0 0\nv 1 1\\\r\n0 # see \\\n"
              "g a \\\n 2\nv 0 1 0\nf \\\n1 2 \\  \n3\\\n4\n");
    assert_int_equal(fingerprint(), clean);
    assert_string_equal(fr_scene_object_name(the.scene, 0), "left\\arm\\");
}

TEST(six_numbers_have_a_colour_and_four_do_not) {
    const fr_mesh *mesh = load_text("v 0 0 0 1 0.5 0\nv 1 0 0 0 0 0.25\nv 0 1 0\nf 1 2 3\n");
    assert_srgb(mesh->colors[0], 1, 0.5, 0);
    assert_srgb(mesh->colors[1], 0, 0, 0.25);
    assert_srgb(mesh->colors[2], 1, 1, 1);
    mesh = load_text("v 0 0 0 255 128 0\nv 1 0 0 1 1 1\nv 0 1 0 0 0 0\nf 1 2 3\n");
    assert_srgb(mesh->colors[0], 1, 128 / 255.0, 0);
    assert_srgb(mesh->colors[1], 1 / 255.0, 1 / 255.0, 1 / 255.0);
    mesh = load_text("v 0 0 0 2\nv 1 0 0 2\nv 0 1 0 2\nf 1 2 3\n");
    assert_null(mesh->colors);
    assert_vec3(mesh->positions[1], 1, 0, 0);
}

TEST(an_object_with_no_coloured_vertex_has_no_colours) {
    load_text("v 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0\nf 1 2 3\no plain\n" SQUARE "f 4 5 6\n");
    assert_non_null(the.scene->meshes.items[0]->colors);
    assert_null(the.scene->meshes.items[1]->colors);
}

TEST(lines_and_points_are_meshes_of_their_own) {
    load_text(SQUARE "v 9 9 9\nvt 0 0\nf 1 2 3\nl 1/1 2/1 3/1 5/1\np 4 -1\n");
    assert_true(summary().triangles == 1 && summary().lines == 3 && summary().points == 2 && summary().objects == 1);
    assert_vec3(summary().bounds_max, 9, 9, 9);
    const fr_mesh *lines = the.scene->meshes.items[1];
    assert_vec3(lines->positions[lines->indices[4]], 1, 1, 0);
    assert_vec3(lines->positions[lines->indices[5]], 9, 9, 9);
}

TEST(bare_vertices_are_points) {
    assert_int_equal(load_text(SQUARE)->primitive, FR_POINTS);
    assert_int_equal(summary().points, 4);
    assert_one_warning("has no faces");
}

TEST(smoothing_groups_are_honoured) {
    const fr_mesh *mesh = load_text(FOLD "s 1\nf 1 2 3\nf 2 1 4\n");
    assert_vec3(mesh->normals[vertex_at(mesh, 0, 0)], M_SQRT1_2, 0, M_SQRT1_2);
    assert_int_equal(mesh->vertex_count, 4);
    assert_int_equal(load_text(FOLD "f 1 2 3\nf 2 1 4\n")->vertex_count, 6);

    const char *shallow = "v 0 0 0\nv 0 1 0\nv -1 0 0\nv 1 0 -0.1\nA\nf 1 2 3\nB\nf 2 1 4\n";
    assert_int_equal(load_text(shallow)->vertex_count, 4);
    assert_int_equal(load_text(replaced(shallow, "A", "s off").bytes)->vertex_count, 6);
    assert_int_equal(load_text(replaced(replaced(shallow, "A", "s 1").bytes, "B", "s 2").bytes)->vertex_count, 6);
    assert_int_equal(load_text(SQUARE "s off\nf 1 2 3 4\n")->vertex_count, 4);
}

TEST(a_smoothing_group_keeps_a_face_apart_from_its_own_back) {
    const fr_mesh *mesh = load_text(FOLD "s 1\nf 1 2 3\nf 2 1 4\nf 3 2 1\nf 4 1 2\n");
    assert_vec3(mesh->normals[vertex_at(mesh, 0, 0)], M_SQRT1_2, 0, M_SQRT1_2);
    assert_vec3(mesh->normals[vertex_at(mesh, 2, 2)], -M_SQRT1_2, 0, -M_SQRT1_2);
}

TEST(a_smoothing_group_keeps_a_face_apart_from_a_back_with_the_other_diagonal) {
    const fr_mesh *mesh = load_text("v 0 0 0\nv 0 1 0\nv -1 0 0\nv 0 0 -1\nv -1 1 0\nv 0 1 -1\ns 1\n"
                                    "f 1 2 5\nf 1 5 3\nf 2 1 4\nf 2 4 6\nf 2 1 3\nf 2 3 5\nf 1 2 6\nf 1 6 4\n");
    for (size_t triangle = 0; triangle < 8; triangle++) {
        const double expected = triangle < 4 ? M_SQRT1_2 : -M_SQRT1_2;
        const fr_vec3 normal = mesh->normals[vertex_at(mesh, triangle, 0)];
        assert_near(normal.x * expected + normal.z * expected, 1, 0.01);
    }
}

TEST(borders_of_materials_and_uvs_show_no_seam) {
    const fr_mesh *left = load_text("v 0 0 0\nv 0 1 0\nv -1 0 -0.2\nv 1 0 -0.2\nvt 0 0\nvt 1 1\n"
                                    "usemtl a\nf 1/1 2/1 3/1\nusemtl b\nf 2/2 1/2 4/2\n");
    const fr_mesh *right = the.scene->meshes.items[1];
    assert_vec3(left->normals[vertex_at(left, 0, 0)], 0, 0, 1);
    assert_vec3(right->normals[vertex_at(right, 0, 1)], 0, 0, 1);
}

TEST(objects_have_a_mesh_for_each_material) {
    load_text(SQUARE
              "f 1 2 3\no empty\no my wheel # front\nusemtl a\nf 1 2 3\ng x\nusemtl b\nf 1 2 3\nusemtl a\nf 1 3 4\n"
              "o part#2\nf 1 2 4\n");
    assert_int_equal(summary().objects, 3);
    assert_string_equal(fr_scene_object_name(the.scene, 0), "");
    assert_string_equal(fr_scene_object_name(the.scene, 1), "my wheel");
    assert_string_equal(fr_scene_object_name(the.scene, 2), "part#2");
    assert_int_equal(the.scene->objects.items[1].mesh_count, 2);
    assert_int_equal(the.scene->objects.items[1].meshes[0]->primitive_count, 2);
}

TEST(what_is_left_out_is_warned_of) {
    assert_int_equal(load_text(SQUARE "f 1 2\nf 1 2 3\n")->primitive_count, 1);
    assert_one_warning("under three corners");
    load_text(SQUARE "f 1 2 3\ncstype bezier\ndeg 3\ncurv 0 1 \\\n1 2 3 4\nend\n");
    assert_one_warning("free-form");
}

TEST(damage_is_named_with_its_line) {
    assert_refused(SQUARE "f 1 2 5\n", "model: line 5: vertex index 5 is out of range");
    assert_refused(SQUARE "f 1 2 0\n", "line 5: vertex index 0 is out of range");
    assert_refused(SQUARE "f 1 2 -5\n" SQUARE, "line 5: vertex index -5 is out of range");
    assert_refused(SQUARE "f 1 2 18446744073709551617\n", "out of range");
    assert_refused(SQUARE "vn 0 0 1\nf 1//1 2//1 3//2\n", "line 6: normal index 2");
    assert_refused(SQUARE "vt 0 0\nf 1/1 2/1 3/2\n", "line 6: texture coordinate index 2");
    assert_refused(SQUARE "f 1 2 3x\n", "line 5: expected a corner");
    assert_refused(SQUARE "f 1 2 3\nf 1 2", "line 6: expected another corner, but the text ends");
    assert_refused("v 0 0 0\r\nv 1 0\r\nv 0 1 0\r\n", "line 2: expected a number, but the line ends");
    assert_refused("v 0 0 0\rv 1 0 zero\r", "line 2: expected a number, but found \"zero\"");
    assert_refused(SQUARE "f 1 2 3\n4\n", "line 6: expected a statement");
    assert_refused(SQUARE "v1 2 3\n", "line 5: expected a statement");
    content holed = {SQUARE, sizeof SQUARE - 1};
    while (holed.size < 2000) {
        put_text(&holed, "#");
    }
    put_bytes(&holed, "\0\0\0\0f 1 2 3\n", 12);
    assert_fails(try_load_bytes(holed.bytes, holed.size, &error), FR_ERROR_DAMAGED, "line 5: cut short: zero bytes");
    memset(holed.bytes + 2001, '\n', 3);
    assert_fails(try_load_bytes(holed.bytes, holed.size, &error), FR_ERROR_DAMAGED, "line 5: there is a zero byte");
}

TEST(zbrushs_paint_colours_the_vertices_before_it) {
    const char tools[] =
        "v 0 0 0\nv 1 0 0\nv 0 1 0\n# MRGB follows\n#MRGB ffff000000008000\r\n#MRGB ff0000FF\r\nf 1 2 3\n"
        "v 0 0 1\nv 1 0 1\nv 0 1 1\nf 4 5 6\n"
        "v 0 0 2\nv 1 0 2\nv 0 1 2\n#MRGB ff000100ff000100ff000100\nf 7 8 9\n\n\0\n";
    const fr_mesh *mesh = load_bytes(tools, sizeof tools - 1);
    assert_srgb(mesh->colors[vertex_at(mesh, 0, 0)], 1, 0, 0);
    assert_srgb(mesh->colors[vertex_at(mesh, 0, 1)], 0, 128 / 255.0, 0);
    assert_srgb(mesh->colors[vertex_at(mesh, 0, 2)], 0, 0, 1);
    assert_srgb(mesh->colors[vertex_at(mesh, 1, 0)], 1, 1, 1);
    assert_srgb(mesh->colors[vertex_at(mesh, 2, 2)], 0, 1 / 255.0, 0);
    assert_int_equal(the.warning_count, 0);
}

TEST(a_texture_covers_zbrushs_paint) {
    const char *model = "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\n#MRGB ff800000ff800000ff800000ff800000\n"
                        "vt 0 0\nf 1/1 2/1 3/1\n";
    write_text("a.mtl", "newmtl a\nmap_Kd baked.png\n");
    assert_non_null(load_text(model)->colors);
    write_texture("baked.png", 128);
    assert_null(load_text(model)->colors);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(corners_take_every_form_in_one_file),
        cmocka_unit_test(corners_that_agree_share_a_vertex),
        cmocka_unit_test(indices_of_values_that_the_file_never_has_are_passed_over),
        cmocka_unit_test(negative_indices_count_back_from_the_vertices_so_far),
        cmocka_unit_test(the_notch_of_a_concave_polygon_stays_empty),
        cmocka_unit_test(a_warped_polygon_and_its_back_are_cut_alike),
        cmocka_unit_test(a_hole_joined_to_the_outline_stays_empty),
        cmocka_unit_test(random_and_huge_polygons_are_covered_exactly),
        cmocka_unit_test(a_polygon_that_crosses_itself_still_loads),
        cmocka_unit_test(a_backslash_continues_a_line_but_not_a_comment_or_a_name),
        cmocka_unit_test(six_numbers_have_a_colour_and_four_do_not),
        cmocka_unit_test(an_object_with_no_coloured_vertex_has_no_colours),
        cmocka_unit_test(lines_and_points_are_meshes_of_their_own),
        cmocka_unit_test(bare_vertices_are_points),
        cmocka_unit_test(smoothing_groups_are_honoured),
        cmocka_unit_test(a_smoothing_group_keeps_a_face_apart_from_its_own_back),
        cmocka_unit_test(a_smoothing_group_keeps_a_face_apart_from_a_back_with_the_other_diagonal),
        cmocka_unit_test(borders_of_materials_and_uvs_show_no_seam),
        cmocka_unit_test(objects_have_a_mesh_for_each_material),
        cmocka_unit_test(what_is_left_out_is_warned_of),
        cmocka_unit_test(damage_is_named_with_its_line),
        cmocka_unit_test(zbrushs_paint_colours_the_vertices_before_it),
        cmocka_unit_test(a_texture_covers_zbrushs_paint),
    };
    return cmocka_run_group_tests(tests, fixture_start, fixture_stop);
}

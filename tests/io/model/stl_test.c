#include "io/model/fixture.h"

#define FACET(z)                                                                                                       \
    "facet normal 1 0 0\n outer loop\n  vertex 0 0 " z "\n  vertex 1 0 " z "\n  vertex 1 1 " z "\n "                   \
    "endloop\nendfacet\n"
#define OTHER_HALF "facet normal 0 0 0\nouter loop\nvertex -0 0 0\nvertex 1 1 0\nvertex 0 1 0\nendloop\nendfacet\n"

static const char text_square[] = "solid square\n" FACET("0") OTHER_HALF "endsolid square\n";

static content binary_square(const char *title, uint32_t declared_count) {
    const float facets[2][12] = {{1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0}, {NAN, 0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0}};
    content file = {0};
    put_text(&file, title);
    while (file.size < 80) {
        put_text(&file, " ");
    }
    put_bytes(&file, &declared_count, sizeof declared_count);
    for (size_t i = 0; i < 2; i++) {
        put_bytes(&file, facets[i], sizeof facets[i]);
        put_text(&file, "  ");
    }
    return file;
}

static void assert_is_square(const fr_mesh *mesh) {
    assert_int_equal(mesh->primitive_count, 2);
    assert_int_equal(mesh->vertex_count, 4);
    assert_near(signed_area(mesh), 1, 0);
    assert_vec3(mesh->normals[0], 0, 0, 1);
    assert_vec3(summary().up, 0, 0, 1);
    assert_int_equal(the.warning_count, 0);
}

TEST(text_is_welded_and_its_normals_are_ignored) {
    assert_is_square(load_text(text_square));
    assert_is_square(load_text(replaced(text_square, "\n ", " ").bytes));
    assert_is_square(load_text(replaced(text_square, " normal 1 0 0", "").bytes));
    assert_is_square(load_text(replaced(text_square, "1 0 0\n outer", "-1.#IND 1.#QNAN nan\n outer").bytes));
}

TEST(binary_may_have_any_title_and_bytes_after_it) {
    const char *const titles[] = {
        "made by a program", "solid square\nfacet normal", "ply\n", "glTF", "v 1 2 3\n", "glTF\2", "BLENDER",
        "\xff\xfe"};
    for (size_t i = 0; i < FR_COUNT_OF(titles); i++) {
        content file = binary_square(titles[i], 2);
        assert_is_square(load_bytes(file.bytes, file.size));
        put_text(&file, "endsolid, and more than a whole facet's worth of other bytes\n");
        assert_is_square(load_bytes(file.bytes, file.size));
    }
}

TEST(each_solid_is_an_object_in_either_case) {
    load_text("solid left part\n" FACET("0") "endsolid\nsolid empty\nendsolid\n"
                                             "SOLID Right\nFACET NORMAL 0 0 1\nOUTER LOOP\nVERTEX 0 0 2\nVERTEX 1 0 "
                                             "2\nVERTEX 0 1 2\nENDLOOP\nENDFACET\n" FACET("3") "ENDSOLID Right");
    assert_int_equal(summary().objects, 2);
    assert_string_equal(fr_scene_object_name(the.scene, 0), "left part");
    assert_string_equal(fr_scene_object_name(the.scene, 1), "Right");
    assert_near(the.scene->objects.items[1].bounds_min.z, 2, 0);
    assert_int_equal(the.scene->objects.items[1].meshes[0]->primitive_count, 2);
}

TEST(joined_files_may_each_have_a_byte_order_mark) {
    load_text(replaced("\xef\xbb\xbf@\xef\xbb\xbf@\xef\xbb\xbf @", "@", text_square).bytes);
    assert_int_equal(summary().objects, 3);
    assert_int_equal(summary().triangles, 6);
}

TEST(damage_is_named_with_its_place) {
    assert_refused("solid\n" FACET("0"), "line 8: cut short: there is no \"endsolid\"");
    assert_refused("solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0", "line 4: expected a number, but the text ends");
    assert_refused(replaced(text_square, "vertex 1 0 0", "vertex 1 0").bytes,
                   "line 5: expected a number, but the line ends");
    assert_refused(replaced(text_square, "  vertex 1 0 0\n", "").bytes, "line 7: a facet has 2 vertices");
    assert_refused("solid\nendsolid\n", "no geometry");

    content file = binary_square("solid", 0xffffffff);
    assert_fails(try_load_bytes(file.bytes, file.size, &error), FR_ERROR_DAMAGED,
                 "byte 184: cut short: the binary STL header counts 4294967295 facets, but the file holds 2");
    file = binary_square("", 2);
    assert_fails(try_load_bytes(file.bytes, file.size - 1, &error), FR_ERROR_DAMAGED, "cut short");
    file = binary_square("", 0);
    assert_fails(try_load_bytes(file.bytes, 84, &error), FR_ERROR_DAMAGED, "no geometry");
}

TEST(an_end_may_be_two_words) {
    assert_is_square(load_text(replaced(text_square, "end", "end ").bytes));
    assert_is_square(load_text(replaced(text_square, "endsolid square", "END\tSOLID").bytes));
    assert_is_square(load_text(replaced(text_square, "outer loop", "outerloop").bytes));
    assert_refused(replaced(text_square, "endsolid", "end").bytes, "line 16: expected");
}

TEST(facets_past_the_count_are_read) {
    const char padding[120] = {0};
    for (uint32_t declared = 0; declared < 2; declared++) {
        content file = binary_square("", declared);
        for (int padded = 0; padded < 2; padded++, put_bytes(&file, padding, sizeof padding)) {
            const fr_mesh *mesh = load_bytes(file.bytes, file.size);
            assert_true(mesh->primitive_count == 2 && signed_area(mesh) == 1);
            assert_one_warning("but the file holds 2");
        }
    }
}

TEST(other_bytes_past_the_count_are_no_facets) {
    const char fills[] = {0, ' ', '7', 'A', 'x', '\xff', '\xee'};
    for (size_t i = 0; i < FR_COUNT_OF(fills); i++) {
        content file = binary_square("", 2);
        memset(file.bytes + file.size, fills[i], 100);
        assert_is_square(load_bytes(file.bytes, file.size + 100));
    }
}

static const fr_mesh *load_with_spares(const char *title, uint16_t first, uint16_t second) {
    content file = binary_square(title, 2);
    memcpy(file.bytes + 132, &first, sizeof first);
    memcpy(file.bytes + 182, &second, sizeof second);
    return load_bytes(file.bytes, file.size);
}

#define assert_facet(mesh, facet, red, green, blue)                                                                    \
    assert_srgb((mesh)->colors[vertex_at(mesh, facet, 0)], (red) / 255.0, (green) / 255.0, (blue) / 255.0)

#define MATERIALISE "STLB COLOR=\x10\x80\xf0\xff"
#define MESHLAB "COLOR=\x7f\x7f\x7f MATERIAL=\x7f\x7f\x7f"

TEST(facets_have_colours_in_three_forms) {
    const fr_mesh *mesh = load_with_spares(MATERIALISE, 0x021f, 0x801f);
    assert_facet(mesh, 0, 255, 132, 0);
    assert_facet(mesh, 1, 0x10, 0x80, 0xf0);
    mesh = load_with_spares("VisCAM", 0x821f, 0x001f);
    assert_facet(mesh, 0, 0, 132, 255);
    assert_facet(mesh, 1, 255, 255, 255);
    mesh = load_with_spares(MESHLAB, 0x821f, 0xfc00);
    assert_facet(mesh, 0, 255, 132, 0);
    assert_facet(mesh, 1, 0, 0, 255);
}

TEST(one_colour_for_all_facets_is_a_material) {
    assert_vec3(load_with_spares(MATERIALISE, 0x001f, 0x001f)->material->desc.color, 1, 0, 0);
    assert_vec3(load_with_spares("", 0x801f, 0x801f)->material->desc.color, 0, 0, 1);
    const fr_mesh *mesh = load_with_spares(MATERIALISE, 0, 0);
    assert_srgb(mesh->material->desc.color, 0x10 / 255.0, 0x80 / 255.0, 0xf0 / 255.0);
    assert_null(mesh->colors);
}

TEST(spare_bytes_that_are_no_colours_are_ignored) {
    const uint16_t spares[][2] = {{0, 0}, {0x2020, 0x2020}, {0xffff, 0xffff}, {0xcccc, 0xcccc}, {1, 2}, {0, 0x7c00}};
    for (size_t i = 0; i < 2 * FR_COUNT_OF(spares); i++) {
        const fr_mesh *mesh = load_with_spares(i % 2 ? MESHLAB : "", spares[i / 2][0], spares[i / 2][1]);
        assert_true(!mesh->colors && !mesh->material);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_welded_and_its_normals_are_ignored),
        cmocka_unit_test(binary_may_have_any_title_and_bytes_after_it),
        cmocka_unit_test(each_solid_is_an_object_in_either_case),
        cmocka_unit_test(joined_files_may_each_have_a_byte_order_mark),
        cmocka_unit_test(damage_is_named_with_its_place),
        cmocka_unit_test(an_end_may_be_two_words),
        cmocka_unit_test(facets_past_the_count_are_read),
        cmocka_unit_test(other_bytes_past_the_count_are_no_facets),
        cmocka_unit_test(facets_have_colours_in_three_forms),
        cmocka_unit_test(one_colour_for_all_facets_is_a_material),
        cmocka_unit_test(spare_bytes_that_are_no_colours_are_ignored),
    };
    return cmocka_run_group_tests(tests, fixture_start, fixture_stop);
}

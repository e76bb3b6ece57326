// Models in memory, and the files that they name. tests/hostile compares every format with its file, cut anywhere.
#include "io/model/fixture.h"
#include "support/posix.h"

#include <limits.h>
#include <stdio.h>

#define TRIANGLE "v 0 0 0\nv 2 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n"
#define RED "newmtl a\nKd 1 0 0\n"
#define GREEN "newmtl a\nKd 0 1 0\n"
#define TEXT_FILE(name, text)                                                                                          \
    { name, text, sizeof(text) - 1 }

static fr_status try_naming(const char *library, const char *name, const fr_load_desc *desc, fr_error *error) {
    const content model = replaced("mtllib @\n" TRIANGLE, "@", library);
    return try_load_memory(model.bytes, model.size, name, desc, error);
}

// 'r' or 'g' for the library that was read, or '-' for none.
static int color_from(const char *library, const char *name, const fr_load_desc *desc) {
    assert_ok(try_naming(library, name, desc, &error));
    const fr_material *material = the.scene->meshes.items[0]->material;
    assert_int_equal(the.warning_count, !material);
    return !material ? '-' : material->desc.color.x == 1 ? 'r' : 'g';
}

TEST(only_the_given_bytes_are_read) {
    assert_ok(try_load_memory(TRIANGLE "f 1 2 9\n", strlen(TRIANGLE), NULL, NULL, &error));
    assert_near(signed_area(the.scene->meshes.items[0]), 1, 0);
    assert_string_equal(fr_scene_file_name(the.scene, 0), "model in memory");
}

TEST(the_name_is_for_messages_and_a_hint) {
    assert_fails(try_load_memory("v 0 0 x\n", 8, "-", NULL, &error), FR_ERROR_DAMAGED, "-: line 1");
    assert_fails(try_load_memory(NULL, 0, NULL, NULL, &error), FR_ERROR_DAMAGED, "model in memory: no geometry");
    assert_fails(try_load_memory("\1\2\3", 3, "a.STL", NULL, &error), FR_ERROR_DAMAGED, "header of a binary STL");
    assert_fails(try_load_memory("\1\2\3", 3, "a", NULL, &error), FR_ERROR_UNSUPPORTED, "glTF, OBJ, STL, PLY");
    assert_string_equal(fr_model_format_name(0), "glTF");
    assert_null(fr_model_format_name(UINT32_MAX));
}

TEST(the_disk_is_read_only_where_the_caller_allows) {
    assert_int_equal(mkdir("in", 0700), 0);
    write_text("m.mtl", RED);
    write_text("in/m.mtl", GREEN);
    char whole[PATH_MAX];
    assert_non_null(realpath("m.mtl", whole));
    assert_int_equal(color_from("m.mtl", "m.obj", NULL), '-');
    assert_one_warning("not read for a model with no folder");
    assert_int_equal(color_from(whole, whole, NULL), '-');

    const fr_load_desc inside = {.confine = "in"};
    assert_int_equal(color_from("m.mtl", NULL, &inside), 'g');
    assert_int_equal(color_from("M.MTL", "m.obj", &inside), 'g');
    assert_int_equal(color_from("../m.mtl", "in/m.obj", &(fr_load_desc){.confine = "."}), 'r');
    write_text("secret.mtl", RED);
    assert_fails(try_naming("../secret.mtl", NULL, &inside, &error), FR_ERROR_FILE, "outside in");
    assert_int_equal(summary().meshes, 0);

    const fr_memory_file files[] = {TEXT_FILE("m.mtl", RED)};
    assert_int_equal(color_from("m.mtl", NULL, &(fr_load_desc){.confine = "in", .files = files, .file_count = 1}), 'r');
    assert_int_equal(color_from("secret.mtl", NULL, &(fr_load_desc){.files = files, .file_count = 1}), '-');
    assert_one_warning("cannot find the material library");
}

TEST(files_in_memory_are_found_as_those_on_disk_are) {
    const fr_memory_file files[] = {TEXT_FILE("car/A.mtl", RED), TEXT_FILE("./car/a.mtl", GREEN),
                                    TEXT_FILE("shared\\B.mtl", RED), TEXT_FILE("car/B.mtl", GREEN),
                                    TEXT_FILE("top.mtl", RED)};
    const fr_load_desc desc = {.files = files, .file_count = FR_COUNT_OF(files)};
    const struct {
        const char *library;
        int color;
    } cases[] = {{"A.mtl", 'r'},          {"a.mtl", 'g'},           {"\"./a.mtl\"", 'g'}, {"..\\SHARED\\b.mtl", 'r'},
                 {"C:\\art\\b.MTL", 'g'}, {"/art/x/../A.mtl", 'r'}, {"top.mtl", 'r'},     {"c.mtl", '-'}};
    for (size_t i = 0; i < FR_COUNT_OF(cases); i++) {
        assert_int_equal(color_from(cases[i].library, "car/m.obj", &desc), cases[i].color);
    }
}

TEST(a_name_in_memory_is_found_in_another_unicode_form) {
    const fr_memory_file files[] = {TEXT_FILE("grun.mtl", RED), TEXT_FILE("gru\xcc\x88n.mtl", GREEN)};
    assert_int_equal(color_from("GR\xc3\x9cN.mtl", NULL, &(fr_load_desc){.files = files, .file_count = 2}), 'g');
}

TEST(a_library_in_memory_has_no_folder_on_disk) {
    assert_int_equal(mkdir("maps", 0700), 0);
    write_texture("maps/here.png", 1);
    const fr_memory_file files[] = {TEXT_FILE("lib/m.mtl", "newmtl a\nmap_Kd here.png\nmap_Ke gone.png\n")};
    assert_ok(
        try_naming("lib/m.mtl", NULL, &(fr_load_desc){.confine = "maps", .files = files, .file_count = 1}, &error));
    assert_one_warning("lib/m.mtl: cannot find the texture \"gone.png\"");
    assert_int_equal(summary().images, 1);
}

static void note_path(void *user, const char *path) {
    put_text(user, path);
    put_text(user, " ");
}

TEST(a_texture_is_found_beside_its_library_and_decoded_once) {
    write_texture("t.png", 77);
    content png = {0};
    FILE *file = fopen("t.png", "rb");
    png.size = file ? fread(png.bytes, 1, sizeof png.bytes, file) : 0;
    assert_true(file && fclose(file) == 0);
    const fr_memory_file files[] = {TEXT_FILE("t.png", "no image"),
                                    TEXT_FILE("lib/m.mtl", "newmtl a\nmap_Kd t.png\nmap_Ke ../lib/T.png\n"),
                                    {"lib/t.png", png.bytes, png.size}};
    content heard = {0};
    const fr_load_desc desc = {.files = files, .file_count = 3, .on_reference = note_path, .reference_user = &heard};
    assert_ok(try_naming("lib/m.mtl", NULL, &desc, &error));
    assert_true(the.warning_count == 0 && summary().images == 1);
    assert_int_equal(*(const uint8_t *)the.scene->images.items[0]->image.pixels, 77);
    assert_string_equal(heard.bytes, "lib/m.mtl lib/t.png lib/t.png ");
}

TEST(bad_arguments_and_limits_are_named) {
    assert_fails(try_load_memory(NULL, 1, NULL, NULL, &error), FR_ERROR_ARGUMENT, "bytes is NULL");
    assert_fails(try_naming("a", NULL, &(fr_load_desc){.file_count = 1}, &error), FR_ERROR_ARGUMENT, "desc.files is");
    fr_memory_file files[] = {TEXT_FILE("a", RED), {0}};
    const fr_load_desc desc = {.files = files, .file_count = 2};
    assert_fails(try_naming("a", NULL, &desc, &error), FR_ERROR_ARGUMENT, "desc.files[1].name is NULL");
    files[1] = (fr_memory_file){"b", NULL, SIZE_MAX};
    assert_fails(try_naming("a", NULL, &desc, &error), FR_ERROR_ARGUMENT, "desc.files[1].bytes is NULL");
    files[1].bytes = "";
    assert_fails(try_naming("b", NULL, &desc, &error), FR_ERROR_LIMIT, "file_size");
    assert_fails(try_load_memory("", SIZE_MAX, NULL, NULL, &error), FR_ERROR_LIMIT, "file_size");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_given_bytes_are_read),
        cmocka_unit_test(the_name_is_for_messages_and_a_hint),
        cmocka_unit_test(the_disk_is_read_only_where_the_caller_allows),
        cmocka_unit_test(files_in_memory_are_found_as_those_on_disk_are),
        cmocka_unit_test(a_name_in_memory_is_found_in_another_unicode_form),
        cmocka_unit_test(a_library_in_memory_has_no_folder_on_disk),
        cmocka_unit_test(a_texture_is_found_beside_its_library_and_decoded_once),
        cmocka_unit_test(bad_arguments_and_limits_are_named),
    };
    return cmocka_run_group_tests(tests, fixture_start, fixture_stop);
}

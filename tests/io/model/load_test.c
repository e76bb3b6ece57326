// What holds for every format.
#include "io/model/fixture.h"
#include "support/posix.h"

#include <locale.h>
#include <stdio.h>

// One triangle in each text format, with a place for its coordinates.
static const char *const templates[] = {
    "v A\nv B\nv C\nf 1 2 3\n",
    "solid s\nfacet normal 0 0 1\nouter loop\nvertex A\nvertex B\nvertex C\nendloop\nendfacet\nendsolid s\n",
    ("ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
     "element face 1\nproperty list uchar int vertex_indices\nend_header\nA\nB\nC\n3 0 1 2\n"),
};

#define FOR_EACH_FORMAT(format) for (size_t format = 0; (format) < FR_COUNT_OF(templates); (format)++)

static content triangle(size_t format, const char *a, const char *b, const char *c) {
    return replaced(replaced(replaced(templates[format], "A", a).bytes, "B", b).bytes, "C", c);
}

static content clean_triangle(size_t format) {
    return triangle(format, "0 0 0.001", "1.5 0 0.001", "0.5 1 0.001");
}

static void assert_is_clean_triangle(void) {
    const fr_mesh *mesh = the.scene->meshes.items[0];
    assert_int_equal(mesh->primitive_count, 1);
    assert_vec3(mesh->positions[1], 1.5, 0, 0.001);
    assert_vec3(mesh->positions[2], 0.5, 1, 0.001);
    assert_int_equal(the.warning_count, 0);
}

// ---- Text -----------------------------------------------------------------------------------------------------------

TEST(text_reads_the_same_however_it_was_saved) {
    const char *const changes[][2] = {
        {"\n", "\r\n"},  {"\n", "\r"},   {"\n", "\r\r\n"}, {" ", "\t"},          {" ", "   "},        {"\n", "\n\t "},
        {"\n", " \t\n"}, {"\n", "\n\n"}, {"0.5", ".5"},    {"0.5 1", "0.5 +1."}, {"0.001", "1E-003"},
    };
    FOR_EACH_FORMAT(format) {
        const content clean = clean_triangle(format);
        for (size_t i = 0; i < FR_COUNT_OF(changes); i++) {
            load_text(replaced(clean.bytes, changes[i][0], changes[i][1]).bytes);
            assert_is_clean_triangle();
        }
        load_bytes(clean.bytes, clean.size - 1);
        assert_is_clean_triangle();
        load_bytes(clean.bytes, clean.size + 1);
        assert_is_clean_triangle();
        load_text(replaced("\xef\xbb\xbf@\x1a", "@", clean.bytes).bytes);
        assert_is_clean_triangle();
    }
}

TEST(the_hosts_locale_makes_no_difference) {
    assert_int_equal(setenv("LOCPATH", LOCALE_FOLDER, 1), 0);
    if (!setlocale(LC_ALL, "de_DE") && !setlocale(LC_ALL, "German")) {
        assert_null(getenv("CI"));
        skip();
    }
    assert_string_equal(localeconv()->decimal_point, ",");
    FOR_EACH_FORMAT(format) {
        load_text(triangle(format, "0 0 0", "1.50000000000000000000000001 0 0.001", "0.5 1 1.0e-3").bytes);
        assert_is_clean_triangle();
    }
    assert_non_null(setlocale(LC_ALL, "C"));
}

TEST(decimal_commas_and_utf16_are_named) {
    FOR_EACH_FORMAT(format) {
        assert_refused(triangle(format, "0 0 0", "1,5 0 0", "0 1 0").bytes, "\"1,5\", with a decimal comma");
        assert_refused(triangle(format, "0 0 0", "0 0 1,5", "0 1 0").bytes, "\"1,5\", with a decimal comma");
        const content narrow = clean_triangle(format);
        content wide = {"\xff\xfe", 2};
        for (size_t i = 0; i < narrow.size; i++) {
            put_bytes(&wide, (const char[]){narrow.bytes[i], 0}, 2);
        }
        assert_fails(try_load_bytes(wide.bytes, wide.size, &error), FR_ERROR_UNSUPPORTED, "UTF-16");
        assert_fails(try_load_bytes(wide.bytes + 2, wide.size - 2, &error), FR_ERROR_UNSUPPORTED, "UTF-16");
    }
}

// ---- Names and formats ----------------------------------------------------------------------------------------------

TEST(the_content_decides_the_format) {
    const char *const paths[] = {"PART.OBJ", "part.stl", "part.ply", "part.glb", "möbel 椅"};
    FOR_EACH_FORMAT(format) {
        for (size_t i = 0; i < FR_COUNT_OF(paths); i++) {
            write_text(paths[i], clean_triangle(format).bytes);
            assert_ok(try_load(paths[i], &error));
            assert_is_clean_triangle();
        }
    }
}

TEST(a_minus_is_standard_input) {
    int ends[2];
    const content file = clean_triangle(0);
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], file.bytes, (unsigned)file.size), file.size);
    assert_true(close(ends[1]) == 0 && dup2(ends[0], STDIN_FILENO) == STDIN_FILENO);
    assert_ok(try_load("-", &error));
    assert_is_clean_triangle();
    assert_fails(try_load("-", &error), FR_ERROR_DAMAGED, "standard input: no geometry");
}

TEST(other_formats_are_named) {
    const char *const cases[][2] = {
        {"#usda 1.0\n", "USD"},
        {"PXR-USDC", "USD"},
        {"; sliced\n;LAYER:0\nM104 S200\nG1 X1 Y2\n", "G-code"},
        {" {\n\"frames\": []}", "JSON"},
        {"Dear reader,\n", "unknown format"},
        {"\1\2\3", "unknown format"},
    };
    for (size_t i = 0; i < FR_COUNT_OF(cases); i++) {
        assert_fails(try_load_text(cases[i][0], &error), FR_ERROR_UNSUPPORTED, cases[i][1]);
        assert_fails(try_load_text(cases[i][0], &error), FR_ERROR_UNSUPPORTED, "reads glTF, OBJ, STL, PLY");
    }
}

TEST(a_file_with_no_model_says_why) {
    assert_refused("", "no geometry: the file is empty");
    assert_refused("# nothing\n\n", "no geometry");
    assert_refused("o thing\nusemtl a\n", "no geometry");
    assert_refused("version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n", "Git LFS pointer");
    assert_fails(try_load("absent.obj", &error), FR_ERROR_FILE, "absent.obj: cannot read it: No such file");
    assert_fails(try_load(".", &error), FR_ERROR_FILE, "directory");
    assert_fails(try_load(NULL, &error), FR_ERROR_ARGUMENT, "path");
}

TEST(the_first_file_decides_which_way_is_up) {
    write_text("second", clean_triangle(1).bytes);
    load_text(clean_triangle(0).bytes);
    assert_ok(fr_scene_load(the.scene, "second", NULL, &error));
    assert_int_equal(summary().objects, 2);
    assert_vec3(summary().up, 0, 1, 0);
}

// ---- Numbers --------------------------------------------------------------------------------------------------------

TEST(a_distant_model_keeps_its_detail) {
    FOR_EACH_FORMAT(format) {
        const fr_mesh *mesh =
            load_text(triangle(format, "500000 4000000 0", "500000.1 4000000.001 0", "500000.003 4000000.1 0").bytes);
        assert_near(mesh->positions[1].y - mesh->positions[0].y, 0.001, 1e-8);
        assert_near(mesh->positions[2].x - mesh->positions[0].x, 0.003, 1e-8);
        assert_vec3(summary().bounds_max, 500000.1, 4000000.1, 0);
    }
    const fr_mesh *mesh = load_text("v 0 0 0\nv 5e5 0 0\nv 500000.001 0 0\nv 5e5 0.001 0\nf 2 3 4\n");
    assert_near(mesh->positions[1].x - mesh->positions[0].x, 0.001, 1e-8);
    load_text(clean_triangle(0).bytes);
    assert_true(fr_dvec3_is_zero(the.scene->objects.items[0].origin));
}

TEST(a_vertex_that_is_not_finite_costs_only_its_faces) {
    const fr_mesh *mesh =
        load_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nv nan 9 9\nv 0 0 1e999\nf 1 2 4\nf 1 2 3\nl 1 5\nf 4 2 3 1\n");
    assert_int_equal(mesh->primitive_count, 1);
    assert_vec3(summary().bounds_max, 1, 1, 0);
    assert_one_warning("left out 4");
    FOR_EACH_FORMAT(format) {
        assert_refused(triangle(format, "0 0 0", "NaN 0 0", "0 1 0").bytes, "no geometry");
        assert_refused(triangle(format, "0 0 1e300", "1 0 1e300", "0 1 1e300").bytes, "no geometry");
    }
}

// ---- Faults ---------------------------------------------------------------------------------------------------------

// Between them these use every kind of array that the readers make.
static content rich_sample(size_t which) {
    write_texture("map.png", 1);
    write_text("rich.mtl", "newmtl a\nKd 1 0 0\nmap_Kd map.png\nnewmtl b\nmap_Kd gone.png\n");
    content file = {0};
    if (which == 0) {
        put_text(&file,
                 "mtllib rich.mtl\nv 0 0 0 1 0 0\nv 2 0 0\nv 0.5 0.5 0\nv 0 2 0\nv 0 0 2\nv 0 0 2\nvt 0 0\nvt 1 1\nvn "
                 "0 0 1\n"
                 "o x\nusemtl a\ns 1\nf 2/1 3/2 4/1/1 1/1\no y\nusemtl b\ns off\nf 1 5 2\nf 1 4 6\nl 1 2\np 1\n");
    } else if (which == 1) {
        put_text(&file, clean_triangle(1).bytes);
        put_text(&file, triangle(1, "0 0 0.001", "1.5 0 0.001", "0 0 1").bytes);
    } else if (which == 2) {
        const float facet[12] = {0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0};
        file = (content){.bytes[80] = 1, .size = 84};
        put_bytes(&file, facet, sizeof facet);
        file.size += 2;
    } else {
        file = replaced(
            "ply\nformat @ 1.0\ncomment TextureFile map.png\nelement vertex 4\nproperty char x\nproperty char y\n"
            "property char z\nelement face 1\nproperty list uchar uchar vertex_indices\n"
            "property list uchar uchar texcoord\nproperty uchar red\nproperty uchar green\n"
            "property uchar blue\nproperty uchar texnumber\nend_header\n",
            "@", which == 3 ? "ascii" : "binary_big_endian");
        const char body[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 4, 0, 1, 2, 3, 8, 0, 0, 1, 0, 1, 1, 0, 1, 9, 9, 9, 0};
        for (size_t i = 0; i < sizeof body; i++) {
            const char text[] = {(char)('0' + body[i]), i < 12 && i % 3 == 2 ? '\n' : ' '};
            put_bytes(&file, which == 3 ? text : &body[i], which == 3 ? 2 : 1);
        }
    }
    return file;
}

#define RICH_SAMPLE_COUNT 5

static void assert_loads_or_names_the_file(const content *file, size_t size) {
    fr_error error = {0};
    if (try_load_bytes(file->bytes, size, &error) != FR_OK) {
        assert_true(error.status == FR_ERROR_DAMAGED || error.status == FR_ERROR_UNSUPPORTED);
        assert_contains(error.message, "model: ");
        assert_null(strstr(error.message, "changed while"));
        assert_int_equal(summary().meshes + summary().materials + summary().images, 0);
    }
}

TEST(a_file_cut_anywhere_gives_an_error_or_a_valid_scene) {
    for (size_t which = 0; which < RICH_SAMPLE_COUNT; which++) {
        const content file = rich_sample(which);
        for (size_t size = 0; size < file.size; size++) {
            assert_loads_or_names_the_file(&file, size);
            const bool is_binary = which == 2 || which == 4;
            assert_true(!is_binary || summary().objects == 0);
        }
    }
}

TEST(a_file_with_bytes_changed_gives_an_error_or_a_valid_scene) {
    const char bytes[] = "0123459 \t\r\n\\/#-+.,efvlp\1\x7f\xff";
    uint64_t seed = 3;
    for (size_t which = 0; which < RICH_SAMPLE_COUNT; which++) {
        const content clean = rich_sample(which);
        for (int round = 0; round < 2000; round++) {
            content file = clean;
            for (int change = 0; change <= round % 3; change++) {
                const size_t place = random_bits(&seed) % file.size;
                file.bytes[place] = bytes[random_bits(&seed) % sizeof bytes];
            }
            assert_loads_or_names_the_file(&file, file.size);
        }
    }
}

TEST(any_allocation_may_fail_and_leaves_the_scene_as_it_was) {
    for (size_t which = 0; which < RICH_SAMPLE_COUNT; which++) {
        const content file = rich_sample(which);
        write_bytes("rich", file.bytes, file.size);
        for (long nth = 1;; nth++) {
            load_text(clean_triangle(0).bytes);
            const uint64_t before = fingerprint();
            const long blocks_before = the.memory.live_blocks;
            fr_error error = {0};
            meter_refuse(&the.memory, nth);
            const fr_status status = fr_scene_load(the.scene, "rich", NULL, &error);
            if (!meter_relent(&the.memory)) {
                assert_true(status == FR_OK && nth > 10);
                break;
            }
            assert_int_equal(status, FR_ERROR_MEMORY);
            assert_contains(error.message, "rich: out of memory");
            assert_true(fingerprint() == before && summary().objects == 1 &&
                        summary().materials + summary().images == 0);
            // The scene keeps the room that it made for its first image and material.
            const long kept_room = (the.scene->images.items != NULL) + (the.scene->materials.items != NULL);
            assert_int_equal(the.memory.live_blocks, blocks_before + kept_room);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_reads_the_same_however_it_was_saved),
        cmocka_unit_test(the_hosts_locale_makes_no_difference),
        cmocka_unit_test(decimal_commas_and_utf16_are_named),
        cmocka_unit_test(the_content_decides_the_format),
        cmocka_unit_test(a_minus_is_standard_input),
        cmocka_unit_test(other_formats_are_named),
        cmocka_unit_test(a_file_with_no_model_says_why),
        cmocka_unit_test(the_first_file_decides_which_way_is_up),
        cmocka_unit_test(a_distant_model_keeps_its_detail),
        cmocka_unit_test(a_vertex_that_is_not_finite_costs_only_its_faces),
        cmocka_unit_test(a_file_cut_anywhere_gives_an_error_or_a_valid_scene),
        cmocka_unit_test(a_file_with_bytes_changed_gives_an_error_or_a_valid_scene),
        cmocka_unit_test(any_allocation_may_fail_and_leaves_the_scene_as_it_was),
    };
    return cmocka_run_group_tests(tests, fixture_start, fixture_stop);
}

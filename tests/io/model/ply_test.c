#include "io/model/fixture.h"

#include <stdio.h>

#define START "ply\nformat ascii 1.0\n"
#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define RGB(type) "property " type " red\nproperty " type " green\nproperty " type " blue\n"
#define FACES(count) "element face " count "\nproperty list uchar int vertex_indices\n"
#define SQUARE "0 0 0\n1 0 0\n1 1 0\n0 1 0\n"

static const char square[] = START "element vertex 4\n" XYZ FACES("2") "end_header\n" SQUARE "3 0 1 2\n3 0 2 3\n";

// ---- Binary ---------------------------------------------------------------------------------------------------------

typedef struct scalar_type {
    const char *name;
    size_t size;
    bool is_signed, is_real;
} scalar_type;

static const scalar_type types[] = {
    {"uchar", 1, false, false}, {"int", 4, true, false},     {"float", 4, true, true},    {"int8", 1, true, false},
    {"short", 2, true, false},  {"uint16", 2, false, false}, {"uint32", 4, false, false}, {"float64", 8, true, true},
};

static void put_value(content *file, const scalar_type *type, bool big_endian, double value) {
    const int64_t whole = (int64_t)value;
    const float narrow = (float)value;
    const char *bytes = !type->is_real    ? (const char *)&whole
                        : type->size == 4 ? (const char *)&narrow
                                          : (const char *)&value;
    for (size_t i = 0; i < type->size; i++) {
        put_bytes(file, bytes + (big_endian ? type->size - 1 - i : i), 1);
    }
}

// A square from `low` to 10, in `face_count` faces. Its first byte of data is 0x0A for integers.
static content binary_square(const scalar_type *value, const scalar_type *length, const scalar_type *index,
                             bool big_endian, int face_count, const char *line_end) {
    char header[512];
    (void)snprintf(header, sizeof header,
                   "ply\nformat binary_%s_endian 1.0\nelement vertex 4\nproperty %s x\nproperty %s y\nproperty %s z\n"
                   "element face %d\nproperty list %s %s vertex_index\nend_header\n",
                   big_endian ? "big" : "little", value->name, value->name, value->name, face_count, length->name,
                   index->name);
    content file = replaced(header, "\n", line_end);
    const double low = value->is_signed ? -10 : 0;
    const double positions[] = {10, low, 0, 10, 10, 0, low, 10, 0, low, low, 0};
    for (size_t i = 0; i < FR_COUNT_OF(positions); i++) {
        put_value(&file, value, big_endian, positions[i]);
    }
    const int corner_count = face_count == 1 ? 4 : 3;
    for (int face = 0; face < face_count; face++) {
        put_value(&file, length, big_endian, corner_count);
        for (int corner = 0; corner < corner_count; corner++) {
            put_value(&file, index, big_endian, corner ? corner + face : 0);
        }
    }
    return file;
}

TEST(binary_takes_any_types_in_either_byte_order) {
    const size_t n = FR_COUNT_OF(types);
    for (size_t i = 0; i < n * n * 4; i++) {
        const scalar_type *value = &types[i % n];
        const content file = binary_square(value, &types[(i + i / n) % n], &types[i / n % n], i / (n * n) % 2,
                                           1 + (int)(i / (n * n * 2)), "\n");
        const fr_mesh *mesh = load_bytes(file.bytes, file.size);
        assert_near(signed_area(mesh), value->is_signed ? 400 : 100, 0);
        assert_vec3(summary().bounds_max, 10, 10, 0);
    }
}

TEST(data_may_start_with_a_line_feed) {
    const char *const line_ends[] = {"\n", "\r\n", "\r"};
    for (size_t i = 0; i < FR_COUNT_OF(line_ends); i++) {
        const content file = binary_square(&types[0], &types[0], &types[1], false, 2, line_ends[i]);
        assert_near(signed_area(load_bytes(file.bytes, file.size)), 100, 0);
        assert_int_equal(the.warning_count, 0);
    }
}

TEST(binary_records_may_differ_in_length_and_come_in_any_order) {
    content file = {0};
    put_text(&file,
             "ply\nformat binary_little_endian 1.0\nelement junk 2\nproperty list uchar short a\n"
             "element face 2\nproperty uchar flag\nproperty list uchar uchar vertex_indices\nproperty uchar tag\n"
             "element vertex 4\nproperty uchar z\nproperty list uchar uchar seen_by\nproperty uchar y\n"
             "property uchar x\nend_header\n");
    const uint8_t body[] = {1,      7, 7, 0, /**/ 9, 3, 0, 1, 2, 9, 9, 4, 0, 1, 2, 3, 9,
                            /**/ 0, 0, 0, 0, 0,      1, 5, 0, 2, 0, 0, 3, 2, 0, 0, 3, 0};
    put_bytes(&file, body, sizeof body);
    assert_near(signed_area(load_bytes(file.bytes, file.size)), 3 + 6, 0);
}

// ---- Text -----------------------------------------------------------------------------------------------------------

TEST(unknown_elements_and_properties_are_passed_over) {
    load_text(square);
    const uint64_t clean = fingerprint();
    load_text(START "comment element vertex 9\nobj_info x\nelement camera 1\nproperty float x\nelement marker 5\n"
                    "element vertex 4\nproperty int id\n" XYZ "property list uchar float extra\n"
                    "element edge 1\nproperty int vertex1\nproperty int vertex2\n" FACES(
                        "1") "property float quality\n"
                             "end_header\n7\n1 0 0 0 0\n2 1 0 0 2 5 5\n\n3 1 1 0 0\n4 0 1 0 0\n0 1\n4 0 1 2 3 0.5\n");
    assert_int_equal(fingerprint(), clean);
    assert_int_equal(the.warning_count, 0);
}

TEST(uvs_go_by_three_names_and_a_comment_names_the_texture) {
    write_texture("my map.png", 9);
    const char *const names[] = {"s\nproperty float t", "u\nproperty float v", "texture_u\nproperty float texture_v"};
    for (size_t i = 0; i < FR_COUNT_OF(names); i++) {
        const fr_mesh *mesh = load_text(
            replaced(START "comment TextureFile  my map.png \nelement vertex 3\n" XYZ "property float @\n" FACES(
                         "1") "end_header\n0 0 0 0 0\n1 0 0 0.5 0.25\n0 1 0 0 1\n3 0 1 2\n",
                     "@", names[i])
                .bytes);
        assert_vec2(mesh->uvs[1], 0.5, 0.75);
        assert_non_null(mesh->material->desc.maps[FR_MAP_COLOR].image);
    }
}

TEST(faces_may_have_their_own_uvs_and_textures) {
    write_texture("a.png", 1);
    write_texture("b.png", 2);
    load_text(START "comment TextureFile a.png\ncomment TextureFile b.png\nelement vertex 4\n" XYZ
                    "element face 2\nproperty list uchar float texcoord\nproperty list uchar int vertex_indices\n"
                    "property int texnumber\nend_header\n" SQUARE
                    "6 0 0 0 0 0 0 3 0 1 2 0\n8 0 1 1 1 1 0 0 0 4 0 1 2 3 1\n");
    const fr_mesh *quad = the.scene->meshes.items[1];
    assert_int_equal(*(const uint8_t *)quad->material->desc.maps[FR_MAP_COLOR].image->image.pixels, 2);
    assert_true(quad->primitive_count == 2 && quad->vertex_count == 4);
    for (size_t i = 0; i < quad->vertex_count; i++) {
        assert_vec2(quad->uvs[i], quad->positions[i].x, quad->positions[i].y);
    }
}

TEST(colours_are_srgb_on_their_types_scale) {
    const char *one_point = START "element vertex 1\n" XYZ RGB("@") "end_header\n0 0 0 $\n";
    const struct {
        const char *type, *values;
        double green;
    } cases[] = {
        {"uchar", "0 128 0", 128 / 255.0},
        {"uchar", "0 1 0", 1 / 255.0},
        {"char", "0 -56 0", 200 / 255.0},
        {"float", "0 -0.01 0", 0},
        {"float", "0 0.5 0", 0.5},
        {"double", "0 128 0", 128 / 255.0},
        {"ushort", "0 30000 0", 30000 / 65535.0},
    };
    for (size_t i = 0; i < FR_COUNT_OF(cases); i++) {
        const fr_mesh *mesh =
            load_text(replaced(replaced(one_point, "@", cases[i].type).bytes, "$", cases[i].values).bytes);
        assert_srgb(mesh->colors[0], 0, cases[i].green, 0);
    }
}

TEST(face_colours_are_flat_and_beat_unpainted_vertices) {
    const char *both = START "element vertex 4\n" XYZ RGB("uchar") FACES("2") RGB(
        "uchar") "end_header\n0 0 0 9 9 9\n1 0 0 9 9 9\n1 1 0 9 9 9\n0 1 0 9 9 9\n3 0 1 2 255 0 0\n3 0 2 3 0 0 51\n";
    const fr_mesh *mesh = load_text(both);
    for (size_t corner = 0; corner < 3; corner++) {
        assert_srgb(mesh->colors[vertex_at(mesh, 0, corner)], 1, 0, 0);
        assert_srgb(mesh->colors[vertex_at(mesh, 1, corner)], 0, 0, 0.2);
    }
    mesh = load_text(replaced(both, "0 0 0 9 9 9", "0 0 0 0 255 0").bytes);
    assert_srgb(mesh->colors[vertex_at(mesh, 0, 0)], 0, 1, 0);
}

TEST(without_faces_there_are_points_or_edges) {
    const fr_mesh *splats =
        load_text(START "element vertex 2\n" XYZ "property float nx\nproperty float ny\nproperty float nz\n"
                        "property float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\n" FACES(
                            "0") "end_header\n0 0 0 0 0 0 0 1 -1\n1 1 1 0 0 0 30 -30 0\n");
    assert_int_equal(summary().points, 2);
    assert_srgb(splats->colors[0], 0.5, 0.5 + 0.5 / sqrt(M_PI), 0.5 - 0.5 / sqrt(M_PI));
    assert_srgb(splats->colors[1], 1, 0, 0.5);

    load_text(START "element vertex 4\n" XYZ
                    "element edge 2\nproperty int vertex1\nproperty int vertex2\nend_header\n" SQUARE "0 1\n1 2\n");
    assert_true(summary().lines == 2 && summary().points == 0);
}

TEST(strips_keep_their_winding) {
    const fr_mesh *mesh =
        load_text(START "element vertex 4\n" XYZ "element tristrips 1\nproperty list int int vertex_indices\n"
                        "end_header\n" SQUARE "9 0 1 3 2 -1 0 1 2 -1\n");
    assert_int_equal(mesh->primitive_count, 3);
    assert_near(signed_area(mesh), 1.5, 0);
}

TEST(data_past_the_header_is_warned_of) {
    assert_int_equal(load_text(replaced(square, "face 2", "face 1").bytes)->primitive_count, 1);
    assert_one_warning("more data than the header counts");
    assert_int_equal(load_text(replaced(square, "3 0 2 3", "3 0 2 3 255").bytes)->primitive_count, 2);
    assert_one_warning("line 15: there are more values");
}

TEST(damage_is_named_with_its_place) {
    const char *const cases[][3] = {
        {"3 0 2 3", "3 0 2 4", "model: line 15: vertex index 4 is out of range"},
        {"3 0 2 3", "3 0 2 -1", "line 15: vertex index -1"},
        {"3 0 2 3", "3 0 2 1.5", "line 15: vertex index 1.5"},
        {"3 0 2 3", "4000000000 0 2 3", "line 15: a list's length"},
        {"3 0 2 3", "3 0 2", "line 15: expected a number"},
        {"vertex 4", "vertex 4000000000000", "cut short: the header counts 4000000000000 of \"vertex\""},
        {"vertex 4", "vertex -4", "line 3: expected the element's count"},
        {"float z", "real z", "line 6: expected a type"},
        {"float z", "float w", "lack one of the properties"},
        {"vertex_indices", "corners", "lack the list"},
        {"ascii", "binary", "line 2: expected ascii"},
        {"end_header\n", "", "line 9: the header is cut short"},
    };
    for (size_t i = 0; i < FR_COUNT_OF(cases); i++) {
        assert_refused(replaced(square, cases[i][0], cases[i][1]).bytes, cases[i][2]);
    }
    content file = binary_square(&types[2], &types[0], &types[1], false, 2, "\n");
    assert_fails(try_load_bytes(file.bytes, file.size - 1, &error), FR_ERROR_DAMAGED,
                 "2 of \"face\", but the file holds 1");
    file.bytes[file.size - 4] = 4;
    assert_fails(try_load_bytes(file.bytes, file.size, &error), FR_ERROR_DAMAGED, "byte 237: vertex index 4");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binary_takes_any_types_in_either_byte_order),
        cmocka_unit_test(data_may_start_with_a_line_feed),
        cmocka_unit_test(binary_records_may_differ_in_length_and_come_in_any_order),
        cmocka_unit_test(unknown_elements_and_properties_are_passed_over),
        cmocka_unit_test(uvs_go_by_three_names_and_a_comment_names_the_texture),
        cmocka_unit_test(faces_may_have_their_own_uvs_and_textures),
        cmocka_unit_test(colours_are_srgb_on_their_types_scale),
        cmocka_unit_test(face_colours_are_flat_and_beat_unpainted_vertices),
        cmocka_unit_test(without_faces_there_are_points_or_edges),
        cmocka_unit_test(strips_keep_their_winding),
        cmocka_unit_test(data_past_the_header_is_warned_of),
        cmocka_unit_test(damage_is_named_with_its_place),
    };
    return cmocka_run_group_tests(tests, fixture_start, fixture_stop);
}

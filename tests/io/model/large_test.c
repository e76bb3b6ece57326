// Files of many chunks, and models that other programs wrote.
#include "io/model/fixture.h"
#include "support/data.h"
#include "support/posix.h"

#include <limits.h>
#include <stdio.h>

// ---- One rough terrain, in every form -------------------------------------------------------------------------------

#define SIDE 200
#define VERTEX_COUNT (SIDE * SIDE)
#define TRIANGLE_COUNT (2 * (SIDE - 1) * (SIDE - 1))

// Eighths, which any form holds exactly.
static fr_vec3 position_of(int vertex) {
    uint64_t seed = (uint64_t)vertex;
    const int row = vertex / SIDE;
    return (fr_vec3){(float)(vertex % SIDE), (float)row, (float)(random_bits(&seed) % 8) / 8};
}

static int corner_of(int triangle, int corner) {
    static const int steps[2][3] = {{0, 1, SIDE + 1}, {0, SIDE + 1, SIDE}};
    const int cell = triangle / 2;
    return cell + cell / (SIDE - 1) + steps[triangle % 2][corner];
}

static void print_position(FILE *file, const char *before, int vertex, const char *after) {
    const fr_vec3 p = position_of(vertex);
    (void)fprintf(file, "%s%g %g %g%s", before, p.x, p.y, p.z, after);
}

static void print_lists(FILE *file, const char *vertex_start, const char *face_start, int first_index) {
    for (int i = 0; i < VERTEX_COUNT; i++) {
        print_position(file, vertex_start, i, "\n");
    }
    for (int i = 0; i < TRIANGLE_COUNT; i++) {
        (void)fprintf(file, "%s %d %d %d\n", face_start, corner_of(i, 0) + first_index, corner_of(i, 1) + first_index,
                      corner_of(i, 2) + first_index);
    }
}

static void write_plain_obj(FILE *file) {
    print_lists(file, "v ", "f", 1);
}

static void write_continued_relative_obj(FILE *file) {
    for (int i = 0; i < TRIANGLE_COUNT; i++) {
        for (int corner = 0; corner < 3; corner++) {
            print_position(file, "v \\\r\n", corner_of(i, corner), "\r\n");
        }
        (void)fputs("f -3 \\\r\n-2 \\\r\n-1\r\n", file);
    }
}

static void print_ply_header(FILE *file, const char *encoding) {
    (void)fprintf(file,
                  "ply\nformat %s 1.0\nelement vertex %d\nproperty float x\nproperty float y\nproperty float z\n"
                  "element face %d\nproperty list uchar int vertex_indices\nend_header\n",
                  encoding, VERTEX_COUNT, TRIANGLE_COUNT);
}

static void write_text_ply(FILE *file) {
    print_ply_header(file, "ascii");
    print_lists(file, "", "3", 0);
}

// Long runs of each way to end a line and to start the next, with plain ones between them.
static void write_untidy_ply(FILE *file) {
    static const char *const ends[] = {"\n", "\r\n", "\n", "\r", "\n", "\n\n", " \n", "\n  ", "\t\n", "\r\n\r\n"};
    print_ply_header(file, "ascii");
    for (int i = 0; i < VERTEX_COUNT; i++) {
        print_position(file, "", i, ends[i / 3001 % FR_COUNT_OF(ends)]);
    }
    for (int i = 0; i < TRIANGLE_COUNT; i++) {
        (void)fprintf(file, "3 %d %d %d%s", corner_of(i, 0), corner_of(i, 1), corner_of(i, 2),
                      ends[i < 40000 ? 1 : i / 3001 % FR_COUNT_OF(ends)]);
    }
}

static void put_position(FILE *file, int vertex) {
    const fr_vec3 p = position_of(vertex);
    (void)fwrite(&p, sizeof p, 1, file);
}

static void write_binary_ply(FILE *file) {
    print_ply_header(file, "binary_little_endian");
    for (int i = 0; i < VERTEX_COUNT; i++) {
        put_position(file, i);
    }
    for (int i = 0; i < TRIANGLE_COUNT; i++) {
        (void)fputc(3, file);
        (void)fwrite((const int[]){corner_of(i, 0), corner_of(i, 1), corner_of(i, 2)}, sizeof(int), 3, file);
    }
}

static void write_text_stl(FILE *file) {
    (void)fputs("solid\n", file);
    for (int i = 0; i < TRIANGLE_COUNT; i++) {
        (void)fputs("facet normal 0 0 0\nouter loop\n", file);
        for (int corner = 0; corner < 3; corner++) {
            print_position(file, "vertex ", corner_of(i, corner), "\n");
        }
        (void)fputs("endloop\nendfacet\n", file);
    }
    (void)fputs("endsolid\n", file);
}

static void write_binary_stl(FILE *file) {
    const uint32_t header[21] = {[20] = TRIANGLE_COUNT};
    (void)fwrite(header, sizeof header, 1, file);
    for (int i = 0; i < TRIANGLE_COUNT; i++) {
        for (int corner = -1; corner < 3; corner++) {
            put_position(file, corner_of(i, FR_MAX(corner, 0)));
        }
        (void)fputs("  ", file);
    }
}

static void write_terrain(void (*writer)(FILE *), const char *ending) {
    FILE *file = fopen("terrain", "wb");
    assert_non_null(file);
    writer(file);
    (void)fputs(ending, file);
    assert_int_equal(fclose(file), 0);
}

static void assert_same_on_threads(const fr_mesh *expected, uint32_t thread_count) {
    fr_context *context = NULL;
    fr_scene *scene = NULL;
    assert_ok(fr_context_create(&(fr_context_desc){.thread_count = thread_count}, &context, &error));
    assert_ok(fr_scene_create(context, &scene, &error));
    assert_ok(fr_scene_load(scene, "terrain", NULL, &error));
    const fr_mesh *mesh = scene->meshes.items[0];
    assert_int_equal(mesh->vertex_count, expected->vertex_count);
    assert_memory_equal(mesh->indices, expected->indices, sizeof(uint32_t[3]) * mesh->primitive_count);
    assert_memory_equal(mesh->normals, expected->normals, sizeof(fr_vec3) * mesh->vertex_count);
    fr_scene_destroy(scene);
    fr_context_destroy(context);
}

TEST(every_form_gives_the_same_mesh_on_any_number_of_threads) {
    void (*const writers[])(FILE *) = {write_plain_obj,  write_continued_relative_obj,
                                       write_text_ply,   write_untidy_ply,
                                       write_binary_ply, write_text_stl,
                                       write_binary_stl};
    uint64_t first = 0;
    for (size_t i = 0; i < FR_COUNT_OF(writers); i++) {
        write_terrain(writers[i], "");
        assert_ok(try_load("terrain", &error));
        const fr_mesh *mesh = the.scene->meshes.items[0];
        assert_int_equal(mesh->primitive_count, TRIANGLE_COUNT);
        for (int corner = 0; corner < 3 * TRIANGLE_COUNT; corner++) {
            const fr_vec3 expected = position_of(corner_of(corner / 3, corner % 3));
            assert_vec3(mesh->positions[mesh->indices[corner]], expected.x, expected.y, expected.z);
        }
        first = i == 0 ? fingerprint() : first;
        assert_int_equal(fingerprint(), first);
        assert_same_on_threads(mesh, 1);
        assert_same_on_threads(mesh, 7);
    }
}

TEST(a_fault_in_a_late_chunk_has_the_right_line) {
    write_terrain(write_plain_obj, "f 1 2 40002\nv x\n");
    _Static_assert(VERTEX_COUNT + TRIANGLE_COUNT == 119202, "the lines before the fault");
    assert_fails(try_load("terrain", &error), FR_ERROR_DAMAGED, "line 119203: vertex index 40002");
}

TEST(a_file_may_end_on_a_page_with_a_number) {
    static char text[1 << 17];
    const char model[] = "\nv 0 0 0\nv 1 0 0\nf 1 2 3\nv 0 1 25";
    memset(text, '#', sizeof text);
    memcpy(text + sizeof text - (sizeof model - 1), model, sizeof model - 1);
    assert_vec3(load_bytes(text, sizeof text)->positions[2], 0, 1, 25);
}

// ---- Public models --------------------------------------------------------------------------------------------------

static char models_folder[PATH_MAX];

TEST(public_models_load_whole) {
    if (models_folder[0] == '\0') {
        assert_null(getenv("CI"));
        skip();
    }
    const struct {
        const char *path;
        uint64_t triangles, points;
        uint32_t images;
    } models[] = {
        {"obj/koala/koala.obj", 99994, 0, 0},
        {"obj/spot/spot_quadrangulated.obj", 5856, 0, 0},
        {"obj/tinyobj/catmark_torus_creases0.obj", 64, 0, 0},
        {"obj/tinyobj/cornell_box.obj", 36, 0, 0},
        {"obj/trimesh/capsule.obj", 10200, 0, 1},
        {"obj/trimesh/fuze.obj", 1000, 0, 1},
        {"obj/trimesh/rabbit.obj", 1252, 0, 0},
        {"ply/happly/platonic_shelf_big_endian.ply", 80, 0, 0},
        {"ply/trimesh/cycloidal.ply", 43368, 0, 0},
        {"ply/trimesh/fuze.ply", 1000, 0, 1},
        {"ply/trimesh/fuze_ascii.ply", 1000, 0, 1},
        {"ply/trimesh/points_bin.ply", 0, 5, 0},
        {"stl/o3dv/utah_teapot.stl", 9438, 0, 0},
        {"stl/trimesh/1002_tray_bottom.STL", 4520, 0, 0},
        {"stl/trimesh/multibody.stl", 32, 0, 0},
        {"zbrush/zbrush_cut_sphere.obj", 340, 0, 0},
        {"zbrush/zbrush_vertex_color.obj", 8, 0, 0},
    };
    for (size_t i = 0; i < FR_COUNT_OF(models); i++) {
        char path[PATH_MAX + 64];
        (void)snprintf(path, sizeof path, "%s/%s", models_folder, models[i].path);
        assert_ok(try_load(path, &error));
        assert_int_equal(summary().triangles, models[i].triangles);
        assert_int_equal(summary().points, models[i].points);
        assert_int_equal(summary().images, models[i].images);
    }
}

int main(void) {
    if (!realpath(data_folder(), models_folder)) {
        models_folder[0] = '\0';
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_gives_the_same_mesh_on_any_number_of_threads),
        cmocka_unit_test(a_fault_in_a_late_chunk_has_the_right_line),
        cmocka_unit_test(a_file_may_end_on_a_page_with_a_number),
        cmocka_unit_test(public_models_load_whole),
    };
    return cmocka_run_group_tests(tests, fixture_start, fixture_stop);
}

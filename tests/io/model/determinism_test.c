// The same file gives the same mesh on every machine. The other tests say that the mesh is right.
#include "io/model/fixture.h"

#include <inttypes.h>
#include <stdio.h>

#define SIDE 40

// A rough sheet far from the origin, whose cells are often concave. Its numbers have every length, and few are exact.
static void print_position(FILE *file, int vertex) {
    uint64_t seed = (uint64_t)vertex;
    const int row = vertex / SIDE;
    const double x = 500000 + vertex % SIDE + random_between(&seed, 0, 0.9);
    const double y = row + random_between(&seed, 0, 0.9);
    const double z = random_between(&seed, -0.5, 0.5);
    (void)fprintf(file, "%.*f %.*g %.*e", 1 + vertex % 9, x, 4 + vertex % 19, y, vertex % 12, z);
}

static int corner_of(int cell, int corner) {
    static const int steps[4] = {0, 1, SIDE + 1, SIDE};
    return cell + cell / (SIDE - 1) + steps[corner % 4];
}

enum {
    VERTEX_COUNT = SIDE * SIDE,
    CELL_COUNT = (SIDE - 1) * (SIDE - 1),
};

static void write_obj(FILE *file) {
    (void)fputs("o \xc3\xa9t\xc3\xa9\n", file);
    for (int i = 0; i < VERTEX_COUNT; i++) {
        (void)fputs("v ", file);
        print_position(file, i);
        (void)fprintf(file, " 0.%03d 0.5 1 # \xff\x80\nvt 0.%d -1.%d\n", i % 1000, i, 7 * i);
    }
    for (int cell = 0; cell < CELL_COUNT; cell++) {
        (void)fprintf(file, "s %d\nf", cell / 500);
        for (int corner = 0; corner < 4; corner++) {
            (void)fprintf(file, " %d/%d", corner_of(cell, corner) + 1, corner_of(cell, corner) - VERTEX_COUNT);
        }
        (void)fputc('\n', file);
    }
}

static void write_stl(FILE *file) {
    (void)fputs("solid \xe9\n", file);
    for (int half = 0; half < 2 * CELL_COUNT; half++) {
        (void)fputs("facet normal 0 0 0\nouter loop", file);
        for (int corner = 0; corner < 3; corner++) {
            (void)fputs("\nvertex ", file);
            print_position(file, corner_of(half / 2, corner + half % 2 * 2));
        }
        (void)fputs("\nendloop\nendfacet\n", file);
    }
    (void)fputs("endsolid\n", file);
}

// Random bytes as each kind of number, NaN among them. Plain char is unsigned on Arm, but PLY's is not.
static void write_ply(FILE *file) {
    (void)fprintf(file,
                  "ply\nformat binary_big_endian 1.0\nelement vertex %d\nproperty char x\nproperty short y\n"
                  "property uint z\nproperty float nx\nproperty char ny\nproperty double nz\nproperty uchar red\n"
                  "property ushort green\nproperty float blue\nelement face %d\n"
                  "property list char ushort vertex_indices\nend_header\n",
                  VERTEX_COUNT, CELL_COUNT);
    uint64_t seed = 1;
    for (int i = 0; i < VERTEX_COUNT * (1 + 2 + 4 + 4 + 1 + 8 + 1 + 2 + 4); i++) {
        (void)fputc((uint8_t)random_bits(&seed), file);
    }
    for (int cell = 0; cell < CELL_COUNT; cell++) {
        (void)fputc(4, file);
        for (int corner = 0; corner < 4; corner++) {
            (void)fprintf(file, "%c%c", corner_of(cell, corner) >> 8, corner_of(cell, corner) & 0xff);
        }
    }
}

// When a mesh changes on purpose, the failure prints the new value.
static void assert_gives(void (*writer)(FILE *), uint64_t pinned_hash) {
    FILE *file = fopen("model", "wb");
    assert_non_null(file);
    writer(file);
    assert_int_equal(fclose(file), 0);
    assert_ok(try_load("model", &error));
    assert_int_equal(summary().triangles, 2 * CELL_COUNT);
    if (fingerprint() != pinned_hash) {
        fail_msg("the hash is 0x%016" PRIx64, fingerprint());
    }
}

TEST(obj_gives_the_pinned_hash) {
    assert_gives(write_obj, 0xda297e2361c9874f);
}

TEST(stl_gives_the_pinned_hash) {
    assert_gives(write_stl, 0x9dad7cf8361feab1);
}

TEST(ply_gives_the_pinned_hash) {
    assert_gives(write_ply, 0xcb5b7a11afc9f29d);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(obj_gives_the_pinned_hash),
        cmocka_unit_test(stl_gives_the_pinned_hash),
        cmocka_unit_test(ply_gives_the_pinned_hash),
    };
    return cmocka_run_group_tests(tests, fixture_start, fixture_stop);
}

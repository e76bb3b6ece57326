// XNA's arithmetic against the answers recorded from XNA 4.0 itself, bit for bit.
#include "math/xna_bits.h"
#include "support/data.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

// ---- The records ----------------------------------------------------------------------------------------------------

enum {
    MOST_INPUTS = 96
};

// A case is a `case` line, perhaps an `op` line, lines of inputs, and a `result` line. Numbers are floats' bits in hex.
typedef struct record {
    char name[64], operation[64];
    union {
        uint32_t words[MOST_INPUTS];
        float number;
        fr_mat4 matrices[2];
        fr_vec3 points[MOST_INPUTS / 3];
        struct {
            fr_vec3 vector;
            fr_mat4 matrix;
        };
    } input;
    uint32_t result[16];
    size_t input_count, result_count;
} record;

static void append_words(const char *text, uint32_t *words, size_t *count, size_t capacity) {
    for (char *end = NULL;; text = end) {
        const uint32_t word = (uint32_t)strtoul(text, &end, 16);
        if (end == text) {
            return;
        }
        assert_true(*count < capacity);
        words[(*count)++] = word;
    }
}

static bool read_record(FILE *file, record *r) {
    *r = (record){0};
    char line[256];
    while (fgets(line, sizeof line, file)) {
        if (line[0] == '#' || sscanf(line, "case %63s", r->name) == 1 || sscanf(line, "op %63s", r->operation) == 1) {
            continue;
        }
        const char *numbers = line + strcspn(line, " ");
        if (strncmp(line, "result", 6) == 0) {
            append_words(numbers, r->result, &r->result_count, 16);
            return true;
        }
        append_words(numbers, r->input.words, &r->input_count, MOST_INPUTS);
    }
    return false;
}

// Returns how many records there were.
static int check_each_record(const char *file_name, void (*check)(const record *r)) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/xna/%s", data_folder(), file_name);
    FILE *file = fopen(path, "r");
    if (!file) {
        fail_msg("cannot open %s", path);
        return 0;
    }
    int count = 0;
    for (record r; read_record(file, &r); count++) {
        check(&r);
    }
    (void)fclose(file);
    return count;
}

// ---- The answers ----------------------------------------------------------------------------------------------------

typedef union answer {
    float number;
    fr_vec3 vector;
    fr_mat4 matrix;
} answer;

static bool asks(const record *r, const char *operation, size_t input_count, size_t result_count) {
    return strcmp(r->operation, operation) == 0 && r->input_count == input_count && r->result_count == result_count;
}

static void check_operation(const record *r) {
    answer ours = {0};
    if (asks(r, "multiply", 32, 16)) {
        ours.matrix = fr_xna_matrix_multiply(r->input.matrices[0], r->input.matrices[1]);
    } else if (asks(r, "invert", 16, 16)) {
        ours.matrix = fr_xna_matrix_invert(r->input.matrices[0]);
    } else if (asks(r, "rotationx", 1, 16)) {
        ours.matrix = fr_xna_matrix_create_rotation_x(r->input.number);
    } else if (asks(r, "rotationy", 1, 16)) {
        ours.matrix = fr_xna_matrix_create_rotation_y(r->input.number);
    } else if (asks(r, "rotationz", 1, 16)) {
        ours.matrix = fr_xna_matrix_create_rotation_z(r->input.number);
    } else if (asks(r, "transform3", 19, 3)) {
        ours.vector = fr_xna_vector3_transform(r->input.vector, r->input.matrix);
    } else if (asks(r, "transformnormal3", 19, 3)) {
        ours.vector = fr_xna_vector3_transform_normal(r->input.vector, r->input.matrix);
    } else if (asks(r, "toradians", 1, 1)) {
        ours.number = fr_xna_math_helper_to_radians(r->input.number);
    } else if (asks(r, "todegrees", 1, 1)) {
        ours.number = fr_xna_math_helper_to_degrees(r->input.number);
    } else {
        fail_msg("%s is not a case of a known operation", r->name);
    }
    assert_bits(r->name, &ours, r->result, r->result_count * sizeof(float));
}

static void check_sphere(const record *r) {
    const fr_sphere sphere = fr_xna_bounding_sphere_create_from_points(r->input.points, r->input_count / 3, NULL);
    assert_bits(r->name, &sphere, r->result, sizeof sphere);
}

TEST(every_matrix_case_has_the_recorded_bits) {
    assert_int_equal(check_each_record("matrix-oracle.txt", check_operation), 444);
}

TEST(every_sphere_has_the_recorded_bits) {
    assert_int_equal(check_each_record("bounding-sphere-oracle-subset.txt", check_sphere), 71);
}

int main(void) {
    if (skips_without_data()) {
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_matrix_case_has_the_recorded_bits),
        cmocka_unit_test(every_sphere_has_the_recorded_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Writing small model files into a scratch folder, loading them, and looking inside the result.
#ifndef FRUSTA_TESTS_IO_MODEL_FIXTURE_H
#define FRUSTA_TESTS_IO_MODEL_FIXTURE_H

#include "frusta/io.h"
#include "math/double.h"
#include "scene/scene.h"
#include "support/metered_allocator.h"
#include "support/test.h"

// For cmocka_run_group_tests. The tests run inside the scratch folder.
int fixture_start(void **state);
int fixture_stop(void **state);

typedef struct bench {
    fr_context *context;
    meter memory;
    fr_scene *scene; // of the latest load
    size_t warning_count;
    char warning[1024]; // the latest
} bench;

extern bench the;

// The content of a file.
typedef struct content {
    char bytes[4096];
    size_t size;
} content;

void put_bytes(content *file, const void *bytes, size_t size);
void put_text(content *file, const char *text);
// `text` with each `old` in it replaced.
content replaced(const char *text, const char *old, const char *replacement);

void write_bytes(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);
// A 1x1 PNG whose red is `red`.
void write_texture(const char *path, uint8_t red);

// These load into a fresh `the.scene`, and count warnings from zero.
fr_status try_load(const char *path, fr_error *error);
fr_status try_load_memory(const void *bytes, size_t size, const char *name, const fr_load_desc *desc, fr_error *error);
fr_status try_load_bytes(const void *bytes, size_t size, fr_error *error);
fr_status try_load_text(const char *text, fr_error *error);
// These must succeed, and return the first mesh.
const fr_mesh *load_bytes(const void *bytes, size_t size);
const fr_mesh *load_text(const char *text);

fr_scene_summary summary(void);
// Of everything that the scene's corners have, whatever vertices they share.
uint64_t fingerprint(void);
// What fr_mesh promises.
void assert_scene_is_valid(void);
void assert_one_warning(const char *words);

uint32_t vertex_at(const fr_mesh *mesh, size_t triangle, size_t corner);
// Seen from +Z, counting triangles that face away as negative; and counting them as positive.
double signed_area(const fr_mesh *mesh);
double total_area(const fr_mesh *mesh);
double srgb_decoded(double encoded);

#define assert_vec2(v, expected_x, expected_y)                                                                         \
    do {                                                                                                               \
        assert_near((v).x, expected_x, 1e-6);                                                                          \
        assert_near((v).y, expected_y, 1e-6);                                                                          \
    } while (0)

#define assert_vec3(v, expected_x, expected_y, expected_z)                                                             \
    do {                                                                                                               \
        assert_vec2(v, expected_x, expected_y);                                                                        \
        assert_near((v).z, expected_z, 1e-6);                                                                          \
    } while (0)

#define assert_srgb(v, red, green, blue) assert_vec3(v, srgb_decoded(red), srgb_decoded(green), srgb_decoded(blue))

#define assert_refused(text, words) assert_fails(try_load_text(text, &error), FR_ERROR_DAMAGED, words)

#endif

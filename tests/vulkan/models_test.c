// Every model of the test data, as `frusta render` frames it.
#include "frusta/io.h"
#include "support/data.h"
#include "support/test.h"
#include "vulkan/twins.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#define SIZE 256

static bool draws_alike(fr_context *context, twins pair, const char *path, const char *name) {
    fr_scene *scene = NULL;
    assert_ok(fr_scene_create(context, &scene, &error));
    fr_error problem = {0};
    if (fr_scene_load(scene, path, NULL, &problem) != FR_OK) {
        assert_contains(problem.message, "Draco"); // which a build may leave out
        fr_scene_destroy(scene);
        return true;
    }
    fr_render_desc desc = {0};
    assert_ok(fr_camera_framing(scene, &(fr_framing_desc){0}, &desc.camera, &error));
    likeness found = twins_compare(pair, scene, desc, SIZE, SIZE, FR_FORMAT_RGBA8_SRGB);
    fr_scene_destroy(scene);
    if (strstr(name, "BoxAnimated")) {
        found.face_ids = 1; // each side is three triangles that overlap, so rounding chooses between them
    }
    assert_true(found.covered > 0);
    return is_alike(found, name);
}

TEST(every_model_looks_as_it_does_on_the_cpu) {
    char pattern[4096];
    (void)snprintf(pattern, sizeof pattern, "%s/{*/*,*/*/*}/*.{gltf,glb,obj,ply,stl,STL}", data_folder());
    glob_t models;
    assert_int_equal(glob(pattern, GLOB_BRACE, NULL, &models), 0);
    fr_context *context = NULL;
    assert_ok(fr_context_create(NULL, &context, &error));
    const twins pair = twins_create(context);
    int different = 0;
    for (size_t i = 0; i < models.gl_pathc; i++) {
        const char *path = models.gl_pathv[i];
        different += !draws_alike(context, pair, path, path + strlen(data_folder()));
    }
    globfree(&models);
    twins_destroy(pair);
    fr_context_destroy(context);
    assert_int_equal(different, 0);
}

int main(void) {
    if (skips_without_data()) {
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_model_looks_as_it_does_on_the_cpu)};
    const int without = status_without_device();
    return without ? without : cmocka_run_group_tests(tests, NULL, NULL);
}

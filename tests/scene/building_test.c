#include "scene/scene.h"
#include "support/metered_allocator.h"
#include "support/test.h"

static meter memory;
static size_t warning_count;
static fr_context *context;
static fr_scene *scene;

static const fr_vec3 square[] = {{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {0, 1, 0}};
static const uint32_t square_indices[] = {0, 1, 2, 0, 2, 3};
static const fr_mesh_desc square_desc = {
    .vertex_count = 4, .positions = square, .index_count = 6, .indices = square_indices};

static void count_warning(void *user, const char *message) {
    (void)user, (void)message;
    warning_count++;
}

static int start(void **state) {
    (void)state;
    warning_count = 0;
    const fr_context_desc desc = {.allocator = metered_allocator(&memory), .on_warning = count_warning};
    return fr_context_create(&desc, &context, NULL) != FR_OK || fr_scene_create(context, &scene, NULL) != FR_OK;
}

static int stop(void **state) {
    (void)state;
    fr_scene_destroy(scene);
    fr_context_destroy(context);
    return memory.live_blocks != 0;
}

static const fr_mesh *add_mesh(fr_mesh_desc desc) {
    const fr_mesh *mesh = NULL;
    assert_ok(fr_scene_add_mesh(scene, &desc, &mesh, &error));
    return mesh;
}

TEST(an_empty_scene_has_nothing_and_y_up) {
    const fr_scene_summary summary = fr_scene_summarize(scene);
    assert_true(summary.objects == 0 && summary.bounds_min.x == 0 && summary.bounds_max.x == 0 && summary.up.y == 1);
    assert_null(fr_scene_object_name(scene, 0));
    assert_null(fr_scene_material_name(scene, 0));
}

TEST(a_mesh_counts_once_for_each_object_and_bounds_are_tight) {
    const fr_mesh *meshes[] = {
        add_mesh((fr_mesh_desc){.vertex_count = 3, .positions = square}),
        add_mesh((fr_mesh_desc){.primitive = FR_LINES, .vertex_count = 2, .positions = square}),
        add_mesh((fr_mesh_desc){.primitive = FR_POINTS, .vertex_count = 3, .positions = square}),
    };
    // x' = x - 2y keeps the triangle within 0..2, where its box would reach -2.
    const fr_mat4 shear = {{1, 0, 0, 0, -2, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1}};
    fr_object_desc desc = {
        .name = "far", .meshes = meshes, .mesh_count = 3, .transform = &shear, .origin = {1e9, 0, 0}};
    assert_ok(fr_scene_add_object(scene, &desc, &error));
    assert_near(fr_scene_summarize(scene).bounds_min.x, 1e9, 0);
    assert_ok(fr_scene_add_object(scene, &(fr_object_desc){.meshes = meshes, .mesh_count = 1}, &error));

    const fr_scene_summary summary = fr_scene_summarize(scene);
    assert_true(summary.triangles == 2 && summary.lines == 1 && summary.points == 3 && summary.vertices == 11);
    assert_true(summary.objects == 2 && summary.meshes == 3);
    assert_true(summary.bounds_min.x == 0 && summary.bounds_max.x == 1e9 + 2 && summary.bounds_max.z == 5);
    assert_string_equal(fr_scene_object_name(scene, 0), "far");
    assert_string_equal(fr_scene_object_name(scene, 1), "");
}

TEST(images_are_copied_and_materials_get_their_defaults) {
    uint32_t pixels[] = {1, 0, 2, 0};
    const fr_image padded = {.pixels = pixels, .width = 1, .height = 2, .row_bytes = 8};
    const fr_scene_image *image = NULL;
    const fr_material *material = NULL;
    assert_ok(fr_scene_add_image(scene, &padded, &image, &error));
    assert_memory_equal(image->image.pixels, ((const uint32_t[]){1, 2}), 8);
    assert_ok(fr_scene_add_material(scene, &(fr_material_desc){.maps[FR_MAP_COLOR].image = image}, &material, &error));
    assert_true(material->desc.color.x == 1 && material->desc.transparency == 0 &&
                material->desc.maps[FR_MAP_COLOR].uv_scale.y == 1);
}

TEST(what_is_unused_or_not_finite_does_not_reach_a_mesh) {
    const fr_mesh *mesh = add_mesh((fr_mesh_desc){
        .vertex_count = 5,
        .positions = (const fr_vec3[]){{9, 9, 9}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {NAN, 0, 0}},
        .uvs = (const fr_vec2[]){{0, 0}, {INFINITY, 0}, {0.5f, 0}, {0, 0}, {0, 0}},
        .index_count = 6,
        .indices = (const uint32_t[]){1, 2, 4, 1, 2, 3},
    });
    assert_true(mesh->primitive_count == 1 && mesh->vertex_count == 3 && mesh->bounds_max.x == 1);
    assert_true(mesh->uvs[mesh->indices[0]].x == 0 && mesh->uvs[mesh->indices[1]].x == 0.5f);
    assert_int_equal(warning_count, 1);
}

#define assert_mesh_refused(words, ...)                                                                                \
    assert_fails(fr_scene_add_mesh(scene, &(fr_mesh_desc){__VA_ARGS__}, &mesh, &error), FR_ERROR_ARGUMENT, words)
#define assert_material_refused(words, ...)                                                                            \
    assert_fails(fr_scene_add_material(scene, &(fr_material_desc){__VA_ARGS__}, &material, &error), FR_ERROR_ARGUMENT, \
                 words)
#define assert_object_refused(words, ...)                                                                              \
    assert_fails(fr_scene_add_object(scene, &(fr_object_desc){__VA_ARGS__}, &error), FR_ERROR_ARGUMENT, words)

TEST(a_wrong_descriptor_is_refused_by_its_field) {
    const fr_mesh *mesh = NULL;
    const fr_material *material = NULL;
    assert_mesh_refused("positions is NULL", .vertex_count = 3);
    assert_mesh_refused("vertex_count is 4", .vertex_count = 4, .positions = square);
    assert_mesh_refused("primitive", .primitive = (fr_primitive)3, .vertex_count = 3, .positions = square);
    assert_mesh_refused("indices is NULL", .vertex_count = 3, .positions = square, .index_count = 3);
    assert_mesh_refused("indices[5] is 3", .vertex_count = 3, .positions = square, .index_count = 6,
                        .indices = square_indices);
    assert_mesh_refused("not finite", .primitive = FR_POINTS, .vertex_count = 1, .positions = &(fr_vec3){NAN, 0, 0});
    assert_material_refused("has_color", .color = {1, 0, 0});
    assert_material_refused("color is not finite", .has_color = true, .color = {NAN, 0, 0});
    assert_material_refused("transparency", .transparency = 2);
    assert_material_refused("uv_offset", .maps[FR_MAP_COLOR].uv_offset = {0, INFINITY});
    assert_object_refused("mesh_count", .meshes = &mesh);
    assert_object_refused("meshes[0] is NULL", .meshes = &mesh, .mesh_count = 1);
    mesh = add_mesh(square_desc);
    assert_object_refused("affine", .meshes = &mesh, .mesh_count = 1, .transform = &(fr_mat4){{[3] = 1, [15] = 1}});
    assert_object_refused("origin", .meshes = &mesh, .mesh_count = 1, .origin = {NAN, 0, 0});
    assert_object_refused("range of a float", .meshes = &mesh, .mesh_count = 1, .origin = {0, 1e300, 0});
}

TEST(what_belongs_to_another_scene_is_refused) {
    fr_scene *other = NULL;
    const fr_mesh *mesh = NULL;
    const fr_material *material = NULL;
    add_mesh(square_desc);
    assert_ok(fr_scene_create(context, &other, &error));
    assert_ok(fr_scene_add_mesh(other, &square_desc, &mesh, &error));
    assert_ok(fr_scene_add_material(other, &(fr_material_desc){0}, &material, &error));
    assert_object_refused("another scene", .meshes = &mesh, .mesh_count = 1);
    assert_mesh_refused("another scene", .vertex_count = 3, .positions = square, .material = material);
    fr_scene_destroy(other);
}

static fr_status add_one_of_each(fr_error *error) {
    uint32_t pixel = 0;
    fr_material_desc material = {0};
    fr_mesh_desc mesh = square_desc;
    const fr_mesh *added = NULL;
    fr_status status = fr_scene_add_image(scene, &(fr_image){.pixels = &pixel, .width = 1, .height = 1},
                                          &material.maps[FR_MAP_COLOR].image, error);
    status = status ? status : fr_scene_add_material(scene, &material, &mesh.material, error);
    status = status ? status : fr_scene_add_mesh(scene, &mesh, &added, error);
    return status ? status : fr_scene_add_object(scene, &(fr_object_desc){.meshes = &added, .mesh_count = 1}, error);
}

TEST(any_allocation_may_fail) {
    for (long nth = 1; fr_scene_summarize(scene).objects == 0; nth++) {
        fr_scene_destroy(scene);
        assert_ok(fr_scene_create(context, &scene, &error));
        meter_refuse(&memory, nth);
        const fr_status status = add_one_of_each(NULL);
        assert_int_equal(status, meter_relent(&memory) ? FR_ERROR_MEMORY : FR_OK);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(an_empty_scene_has_nothing_and_y_up, start, stop),
        cmocka_unit_test_setup_teardown(a_mesh_counts_once_for_each_object_and_bounds_are_tight, start, stop),
        cmocka_unit_test_setup_teardown(images_are_copied_and_materials_get_their_defaults, start, stop),
        cmocka_unit_test_setup_teardown(what_is_unused_or_not_finite_does_not_reach_a_mesh, start, stop),
        cmocka_unit_test_setup_teardown(a_wrong_descriptor_is_refused_by_its_field, start, stop),
        cmocka_unit_test_setup_teardown(what_belongs_to_another_scene_is_refused, start, stop),
        cmocka_unit_test_setup_teardown(any_allocation_may_fail, start, stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

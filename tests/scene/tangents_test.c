// Tangents for normal maps.
#include "math/double.h"
#include "scene/scene.h"
#include "support/metered_allocator.h"
#include "support/test.h"

static meter memory;
static fr_context *context;
static fr_scene *scene;
static const fr_material *bumpy;

static int start(void **state) {
    (void)state;
    uint32_t pixel = 0xffff8080U;
    fr_material_desc desc = {0};
    const fr_image image = {.pixels = &pixel, .width = 1, .height = 1};
    return fr_context_create(&(fr_context_desc){.allocator = metered_allocator(&memory)}, &context, NULL) ||
           fr_scene_create(context, &scene, NULL) ||
           fr_scene_add_image(scene, &image, &desc.maps[FR_MAP_NORMAL].image, NULL) ||
           fr_scene_add_material(scene, &desc, &bumpy, NULL);
}

static int stop(void **state) {
    (void)state;
    fr_scene_destroy(scene);
    fr_context_destroy(context);
    return memory.live_blocks != 0;
}

static const fr_mesh *add(fr_mesh_desc desc) {
    const fr_mesh *mesh = NULL;
    assert_ok(fr_scene_add_mesh(scene, &desc, &mesh, &error));
    return mesh;
}

static void assert_tangent(const fr_mesh *mesh, size_t corner, fr_dvec3 direction, float hand) {
    const fr_vec4 tangent = mesh->tangents[mesh->indices[corner]];
    assert_near(fr_dvec3_dot((fr_dvec3){tangent.x, tangent.y, tangent.z}, fr_dvec3_normalize(direction)), 1, 1e-6);
    assert_true(tangent.w == hand);
}

// Two triangles that share the edge along Y.
static const fr_vec3 kite[] = {{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {-2, 0, 0}};
static const uint32_t kite_indices[] = {0, 2, 1, 0, 1, 3};

static fr_mesh_desc kite_with(const fr_vec2 *uvs) {
    return (fr_mesh_desc){
        .vertex_count = 4, .positions = kite, .uvs = uvs, .index_count = 6, .indices = kite_indices, .material = bumpy};
}

TEST(a_mirrored_seam_is_split) {
    const fr_mesh *mesh = add(kite_with((const fr_vec2[]){{0, 1}, {0, 0}, {1, 1}, {1, 1}}));
    assert_int_equal(mesh->vertex_count, 6);
    for (size_t corner = 0; corner < 6; corner++) {
        assert_tangent(mesh, corner, (fr_dvec3){corner < 3 ? 1 : -1, 0, 0}, corner < 3 ? 1 : -1);
    }
}

// On the left u rises along (1, 1), and on the right along X. At the top their angles are atan 2 and pi / 4.
TEST(corners_count_by_their_angles_whether_or_not_they_share_an_index) {
    const fr_vec2 uvs[] = {{0, 1}, {0, 0}, {1, 1}, {-1, -1}};
    fr_vec3 loose_positions[6];
    fr_vec2 loose_uvs[6];
    for (size_t i = 0; i < 6; i++) {
        loose_positions[i] = kite[kite_indices[i]];
        loose_uvs[i] = uvs[kite_indices[i]];
    }
    const fr_mesh_desc loose = {.vertex_count = 6, .positions = loose_positions, .uvs = loose_uvs, .material = bumpy};
    const double left = atan(2) / sqrt(2);
    assert_tangent(add(kite_with(uvs)), 2, (fr_dvec3){atan(1) + left, left, 0}, 1);
    assert_tangent(add(loose), 2, (fr_dvec3){atan(1) + left, left, 0}, 1);
}

// A curved fan whose last triangle is mirrored in the image. The answers were recorded from npm's mikktspace 1.1.1,
// which takes 1 - v.
TEST(a_connected_fan_gets_the_tangents_of_mikktspace) {
    const fr_vec3 positions[] = {{0, 0, 0.5F},         {1, 0, 0},        {0.5F, 1.5F, 0.25F}, {-1, 0.75F, 0},
                                 {-0.75F, -1, -0.25F}, {0.5F, -0.75F, 0}};
    const fr_vec3 normals[] = {{0, 0, 1},        {0.6F, 0, 0.8F},        {0, 0.6F, 0.8F},
                               {-0.6F, 0, 0.8F}, {-0.48F, -0.64F, 0.6F}, {0, -0.8F, 0.6F}};
    const fr_vec2 uvs[] = {{0.5F, 0.5F}, {0.9F, 0.4F}, {0.6F, 0.1F}, {0.1F, 0.45F}, {0.4F, 0.9F}, {0.2F, 0.6F}};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5};
    const fr_dvec3 recorded[] = {
        {0.889665, -0.456614, 0}, {0.745422, -0.363030, -0.559066}, {0.941500, -0.269609, 0.202207},
        {0.889665, -0.456614, 0}, {0.941500, -0.269609, 0.202207},  {0.714967, -0.448647, 0.536225},
        {0.889665, -0.456614, 0}, {0.714967, -0.448647, 0.536225},  {0.877261, -0.347336, 0.331317},
        {-0.808736, 0.588172, 0}, {-0.670539, 0.708665, 0.219478},  {-0.780869, 0.374817, 0.499756},
    };
    const fr_mesh *mesh = add((fr_mesh_desc){.vertex_count = 6,
                                             .positions = positions,
                                             .normals = normals,
                                             .uvs = uvs,
                                             .index_count = 12,
                                             .indices = indices,
                                             .material = bumpy});
    for (size_t corner = 0; corner < 12; corner++) {
        assert_tangent(mesh, corner, recorded[corner], corner < 9 ? 1 : -1);
    }
}

// Flat triangles about vertex 0, which vertex 6 repeats. The answers at it were recorded in the same way.
static const fr_vec3 star[] = {{0, 0, 0},  {1, 0, 0},  {1, 1, 0}, {0, 1, 0},
                               {-1, 1, 0}, {-1, 0, 0}, {0, 0, 0}, {0.5F, 2, 0}};
static const fr_vec2 star_uvs[] = {{0, 0}, {1, 0}, {1, -1}, {2, -2}, {-1, -3}, {-2, 1}, {0, 0}, {-1, -1}};
static const fr_vec3 star_normals[] = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1},
                                       {0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}};

static fr_mesh_desc star_with(const uint32_t *indices, size_t index_count) {
    return (fr_mesh_desc){.vertex_count = 8,
                          .positions = star,
                          .normals = star_normals,
                          .uvs = star_uvs,
                          .index_count = index_count,
                          .indices = indices,
                          .material = bumpy};
}

TEST(triangles_that_touch_only_at_a_vertex_keep_their_own_tangents) {
    for (uint32_t centre = 0; centre <= 6; centre += 6) {
        const fr_mesh *mesh = add(star_with((const uint32_t[]){0, 1, 2, centre, 3, 4}, 6));
        assert_tangent(mesh, 0, (fr_dvec3){1, 0, 0}, 1);
        assert_tangent(mesh, 3, (fr_dvec3){0.894427, 0.447214, 0}, 1);
    }
}

TEST(a_vertex_is_split_once_for_each_group) {
    const fr_mesh *mesh = add(star_with((const uint32_t[]){0, 1, 2, 0, 3, 4, 0, 4, 5}, 9));
    assert_int_equal(mesh->vertex_count, 7);
    assert_int_equal(mesh->indices[3], mesh->indices[6]);
}

TEST(of_three_triangles_on_an_edge_the_first_two_are_neighbours) {
    const fr_mesh *mesh = add(star_with((const uint32_t[]){0, 1, 2, 0, 2, 7, 0, 2, 4}, 9));
    assert_tangent(mesh, 0, (fr_dvec3){0.904807, -0.425821, 0}, 1);
    assert_tangent(mesh, 3, (fr_dvec3){0.904807, -0.425821, 0}, 1);
    assert_tangent(mesh, 6, (fr_dvec3){0.894427, 0.447214, 0}, 1);
}

TEST(a_triangle_with_no_area_in_the_image_links_its_neighbours) {
    const fr_mesh *mesh = add(star_with((const uint32_t[]){0, 1, 2, 0, 2, 3, 0, 3, 4}, 9));
    for (size_t corner = 0; corner < 9; corner += 3) {
        assert_tangent(mesh, corner, (fr_dvec3){0.973249, 0.229753, 0}, 1);
    }
}

static const uint32_t with_collapsed[] = {0, 3, 4, 0, 1, 2, 0, 2, 6, 0, 6, 3};

TEST(a_collapsed_triangle_links_nothing_and_takes_the_first_tangent_at_its_vertex) {
    const fr_mesh *mesh = add(star_with(with_collapsed, 12));
    for (size_t corner = 0; corner < 12; corner += 3) {
        assert_tangent(mesh, corner, corner == 3 ? (fr_dvec3){1, 0, 0} : (fr_dvec3){0.894427, 0.447214, 0}, 1);
    }
}

TEST(any_allocation_may_fail) {
    const fr_mesh_desc desc = star_with(with_collapsed, 12);
    fr_status status = FR_ERROR_MEMORY;
    for (long nth = 1; status != FR_OK; nth++) {
        const fr_mesh *mesh;
        meter_refuse(&memory, nth);
        status = fr_scene_add_mesh(scene, &desc, &mesh, NULL);
        assert_int_equal(status, meter_relent(&memory) ? FR_ERROR_MEMORY : FR_OK);
    }
}

TEST(given_tangents_are_kept_unless_one_is_unusable) {
    fr_mesh_desc desc = kite_with((const fr_vec2[]){{0, 1}, {0, 0}, {1, 1}, {-2, 1}});
    fr_vec4 tangents[] = {{0, 2, 0, -1}, {0, 2, 0, -1}, {0, 2, 0, -1}, {0, 2, 0, -1}};
    desc.tangents = tangents;
    assert_tangent(add(desc), 0, (fr_dvec3){0, 1, 0}, -1);
    tangents[3].x = NAN;
    assert_tangent(add(desc), 0, (fr_dvec3){1, 0, 0}, 1);
    desc.material = NULL;
    assert_null(add(desc)->tangents);
}

TEST(a_mesh_with_no_area_in_the_image_still_gets_tangents_across_its_normals) {
    const fr_mesh *mesh = add(kite_with((const fr_vec2[]){{0, 0}, {0, 0}, {NAN, 0}, {0, 0}}));
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        assert_near(hypotf(mesh->tangents[i].x, mesh->tangents[i].y), 1, 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mirrored_seam_is_split),
        cmocka_unit_test(corners_count_by_their_angles_whether_or_not_they_share_an_index),
        cmocka_unit_test(a_connected_fan_gets_the_tangents_of_mikktspace),
        cmocka_unit_test(triangles_that_touch_only_at_a_vertex_keep_their_own_tangents),
        cmocka_unit_test(a_vertex_is_split_once_for_each_group),
        cmocka_unit_test(of_three_triangles_on_an_edge_the_first_two_are_neighbours),
        cmocka_unit_test(a_triangle_with_no_area_in_the_image_links_its_neighbours),
        cmocka_unit_test(a_collapsed_triangle_links_nothing_and_takes_the_first_tangent_at_its_vertex),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(given_tangents_are_kept_unless_one_is_unusable),
        cmocka_unit_test(a_mesh_with_no_area_in_the_image_still_gets_tangents_across_its_normals),
    };
    return cmocka_run_group_tests(tests, start, stop);
}

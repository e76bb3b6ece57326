// The image of object ids, against a ray cast.
#include "support/picture.h"
#include "support/test.h"

enum {
    WIDTH = 83,
    HEIGHT = 70,
    OBJECTS = 12,
    VIEWS = 8,
    UNWRITTEN = 0xab, // in every byte
};

static void draw(const stage *set, fr_render_desc desc) {
    fr_renderer *renderer = NULL;
    assert_ok(fr_renderer_create(set->context, NULL, &renderer, &error));
    assert_ok(fr_render(renderer, set->scene, &desc, &error));
    fr_renderer_destroy(renderer);
}

// Objects that pass through each other. The red of each tells the ray caster its id.
static stage *create_clutter(uint64_t *seed) {
    stage *set = stage_create((fr_context_desc){0});
    for (int id = 1; id <= OBJECTS; id++) {
        const shape mesh = id % 4 ? shape_soup(8, 0.6, seed) : shape_sphere(random_point(seed, 0.7), 0.3, 4);
        stage_add(set, mesh, (prop_desc){.color = &(fr_vec3){(float)id / OBJECTS, 0, 0}});
    }
    return set;
}

static void assert_ids_match_ray_cast(uint64_t seed, double distance, bool orthographic) {
    stage *set = create_clutter(&seed);
    size_t hits = 0;
    for (int view = 0; view < VIEWS; view++) {
        static uint32_t ids[HEIGHT][WIDTH];
        memset(ids, UNWRITTEN, sizeof ids);
        fr_render_desc desc = {
            .camera = random_camera(&seed, distance),
            .ids = &(fr_image){ids, WIDTH, HEIGHT, FR_FORMAT_R32U, 0},
            .shading = FR_SHADING_UNLIT,
        };
        desc.camera.ortho_height = orthographic ? 3 : 0;
        draw(set, desc);
        ray_caster caster = ray_caster_create(set, &desc, WIDTH, HEIGHT);
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x++) {
                const ray_hit hit = ray_cast(&caster, x + 0.5, y + 0.5);
                if (!hit.doubtful) {
                    assert_int_equal(ids[y][x], hit.triangle ? lround(ray_shade(&caster, &hit).x * OBJECTS) : 0);
                    hits += hit.triangle != NULL;
                }
            }
        }
        ray_caster_destroy(&caster);
    }
    assert_true(hits > VIEWS * WIDTH * HEIGHT / 20);
    stage_destroy(set);
}

TEST(from_outside) {
    assert_ids_match_ray_cast(1, 3.5, false);
    assert_ids_match_ray_cast(2, 3.5, true);
}

TEST(from_inside_where_triangles_are_clipped) {
    assert_ids_match_ray_cast(3, 0.8, false);
}

TEST(ids_are_the_same_whatever_else_is_asked_for) {
    uint64_t seed = 4;
    stage *set = create_clutter(&seed);
    static uint32_t alone[HEIGHT][WIDTH];
    fr_render_desc desc = {.camera = random_camera(&seed, 3)};
    desc.ids = &(fr_image){alone, WIDTH, HEIGHT, FR_FORMAT_R32U, 0};
    draw(set, desc);

    for (desc.samples = 1; desc.samples <= 4; desc.samples *= 4) {
        static uint32_t padded[HEIGHT][WIDTH + 1];
        memset(padded, UNWRITTEN, sizeof padded);
        desc.ids = &(fr_image){padded, WIDTH, HEIGHT, FR_FORMAT_R32U, sizeof padded[0]};
        picture shot = picture_render(set, desc, WIDTH, HEIGHT);
        assert_true(picture_count_hits(&shot) > 0);
        for (int y = 0; y < HEIGHT; y++) {
            assert_memory_equal(padded[y], alone[y], sizeof alone[y]);
            assert_int_equal(padded[y][WIDTH], UNWRITTEN * 0x01010101U);
            for (int x = 0; x < WIDTH; x++) {
                assert_int_equal(alone[y][x] != 0, shot.depth[y * WIDTH + x] > 0);
            }
        }
        picture_free(&shot);
    }
    stage_destroy(set);
}

TEST(an_id_belongs_to_the_object_whatever_its_meshes_are) {
    stage *set = stage_create((fr_context_desc){0});
    const fr_vec3 corners[] = {{2, 1, 0}, {8, 1, 0}, {2, 7, 0}};
    const fr_vec3 ends[] = {{1, 10.5F, 0}, {9, 10.5F, 0}};
    const fr_vec3 point = {5, 15, 0};
    const fr_mesh_desc parts[] = {
        {.primitive = FR_TRIANGLES, .vertex_count = 3, .positions = corners},
        {.primitive = FR_LINES, .vertex_count = 2, .positions = ends},
        {.primitive = FR_POINTS, .vertex_count = 1, .positions = &point},
    };
    const fr_mesh *meshes[3];
    for (int i = 0; i < 3; i++) {
        assert_ok(fr_scene_add_mesh(set->scene, &parts[i], &meshes[i], &error));
    }
    const double lefts[] = {-1000, 0, 10}; // the first is out of view, and still takes its id
    for (int i = 0; i < 3; i++) {
        const fr_object_desc object = {.meshes = meshes, .mesh_count = 3, .origin = {lefts[i], 0, 0}};
        assert_ok(fr_scene_add_object(set->scene, &object, &error));
    }
    uint32_t ids[20][20];
    draw(set, (fr_render_desc){.camera = pixel_camera(20, 20), .ids = &(fr_image){ids, 20, 20, FR_FORMAT_R32U, 0}});
    for (int i = 1; i < 3; i++) {
        const int x = (int)lefts[i] + 4;
        assert_int_equal(ids[17][x], i + 1);
        assert_int_equal(ids[9][x], i + 1);
        assert_int_equal(ids[4][x], i + 1);
        assert_int_equal(ids[7][x], 0);
    }
    stage_destroy(set);
}

TEST(an_image_of_another_format_or_size_is_refused) {
    uint64_t seed = 5;
    stage *set = create_clutter(&seed);
    fr_renderer *renderer = NULL;
    assert_ok(fr_renderer_create(set->context, NULL, &renderer, &error));
    uint32_t ids[4][4];
    float depth[4][4];
    fr_render_desc desc = {.camera = random_camera(&seed, 3), .ids = &(fr_image){ids, 4, 4, FR_FORMAT_R32F, 0}};
    assert_fails(fr_render(renderer, set->scene, &desc, &error), FR_ERROR_ARGUMENT, "ids");
    desc.ids = &(fr_image){ids, 4, 3, FR_FORMAT_R32U, 0};
    desc.depth = &(fr_image){depth, 4, 4, FR_FORMAT_R32F, 0};
    assert_fails(fr_render(renderer, set->scene, &desc, &error), FR_ERROR_ARGUMENT, "4x3");
    fr_renderer_destroy(renderer);
    stage_destroy(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(from_outside),
        cmocka_unit_test(from_inside_where_triangles_are_clipped),
        cmocka_unit_test(ids_are_the_same_whatever_else_is_asked_for),
        cmocka_unit_test(an_id_belongs_to_the_object_whatever_its_meshes_are),
        cmocka_unit_test(an_image_of_another_format_or_size_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// No holes and no strays, with geometry and pictures of extreme sizes.
#include "support/picture.h"
#include "support/test.h"

static const fr_render_desc white_on_black = {
    .shading = FR_SHADING_UNLIT,
    .default_color = FR_RGB(0xffffff),
    .background = FR_RGB(0x000000),
};

static size_t assert_matches_at_both_sample_counts(const stage *set, fr_camera camera, uint32_t width,
                                                   uint32_t height) {
    fr_render_desc desc = {.camera = camera, .shading = FR_SHADING_UNLIT, .samples = 4};
    assert_matches_ray_cast(set, desc, width, height);
    desc.samples = 1;
    return assert_matches_ray_cast(set, desc, width, height);
}

// ---- Closed rooms ---------------------------------------------------------------------------------------------------

// Every third view is almost on a wall, and every third is along an axis, which puts edges exactly on samples.
static fr_camera camera_in_room(uint64_t *seed, int view) {
    fr_camera camera = {.fov_y = random_between(seed, 0.3, 2.9)};
    camera.eye = random_point(seed, 0.95);
    camera.target = random_point(seed, 1);
    camera.up = random_direction(seed);
    if (view % 3 == 1) {
        camera.eye.x = 1 - ldexp(1, -4 - view / 3);
    } else if (view % 3 == 2) {
        camera = (fr_camera){.eye = {0, 0, (view - 17) / 16.0}, .target = {0, 0, -1}, .fov_y = 2 * atan(1)};
    }
    return camera;
}

static void assert_room_is_closed(stage *set) {
    enum {
        SIZE = 128,
    };
    uint64_t seed = 1;
    fr_renderer *renderer = NULL;
    assert_ok(fr_renderer_create(set->context, NULL, &renderer, &error));
    picture shot = picture_create(SIZE, SIZE);
    fr_render_desc desc = white_on_black;
    for (int view = 0; view < 30; view++) {
        desc.camera = camera_in_room(&seed, view);
        desc.culling = view % 2 ? FR_CULLING_BACK : FR_CULLING_NONE;
        for (desc.samples = 1; desc.samples <= 4; desc.samples += 3) {
            assert_ok(picture_draw(&shot, renderer, set->scene, desc, &error));
            const size_t white = picture_count_color(&shot, 0xffffff);
            if (white != (size_t)SIZE * SIZE || picture_count_hits(&shot) != white) {
                fail_msg("view %d at %u samples: %zu colours and %zu depths of %d show the room", view, desc.samples,
                         white, picture_count_hits(&shot), SIZE * SIZE);
            }
        }
    }
    picture_free(&shot);
    fr_renderer_destroy(renderer);
    stage_destroy(set);
}

static stage *create_room(uint32_t cells, uint64_t *seed) {
    stage *set = stage_create((fr_context_desc){0});
    shape room = shape_cube(cells, seed);
    shape_turn_inside_out(&room);
    stage_add(set, room, (prop_desc){0});
    return set;
}

TEST(a_room_of_twelve_triangles_is_closed) {
    assert_room_is_closed(create_room(1, NULL));
}

TEST(a_finely_jittered_room_is_closed) {
    uint64_t seed = 2;
    assert_room_is_closed(create_room(64, &seed));
}

TEST(a_room_of_six_objects_is_closed) {
    uint64_t seed = 3;
    const fr_mat4 askew = {{1.5F, 0.2F, 0.1F, 0, -0.2F, 1.6F, 0.1F, 0, -0.1F, -0.1F, 1.7F, 0, 0.01F, 0.02F, 0.03F, 1}};
    stage *set = stage_create((fr_context_desc){0});
    for (int side = 0; side < 6; side++) {
        shape wall = {0};
        shape_add_cube_side(&wall, side, 8, &seed);
        shape_turn_inside_out(&wall);
        stage_add(set, wall, (prop_desc){.transform = &askew, .vertex_colors = side % 2 == 0});
    }
    assert_room_is_closed(set);
}

// ---- Extreme triangles ----------------------------------------------------------------------------------------------

TEST(triangles_ten_million_pixels_wide) {
    // Each long edge crosses the picture. The corners, and their offsets from the camera, are exact in float.
    const fr_dvec3 corners[][3] = {
        {{-5e6, -3e6 + 20, 0}, {5e6, 3e6 + 20, 0}, {0, 8e6, 0}},
        {{-5e6, 31, 1}, {5e6, 33, 1}, {40, -7e6, 1}},
        {{17, 9, 2}, {1e7, 2e6, 2}, {1e7, 3e6, 2}},
        {{-1e7, -1e7, -1}, {1e7, -1e7, -1}, {0, 1e7, -1}},
    };
    for (size_t i = 0; i < sizeof corners / sizeof corners[0]; i++) {
        stage *set = stage_create((fr_context_desc){0});
        shape mesh = {0};
        shape_add_triangle(&mesh, corners[i][0], corners[i][1], corners[i][2]);
        stage_add(set, mesh, (prop_desc){0});
        assert_true(assert_matches_at_both_sample_counts(set, pixel_camera(128, 64), 128, 64) > 100);
        stage_destroy(set);
    }
}

TEST(a_floor_out_to_the_horizon) {
    uint64_t seed = 4;
    stage *set = stage_create((fr_context_desc){0});
    shape floor = {0};
    shape_add_grid(&floor, (grid_desc){.corner = {-1e5, -1, 1e5}, .across = {2e5, 0, 0}, .upward = {0, 0, -2e5}});
    stage_add(set, floor, (prop_desc){0});
    for (int view = 0; view < 6; view++) {
        fr_camera camera = random_camera(&seed, 0.5);
        camera.target.y = camera.eye.y - 0.1;
        assert_true(assert_matches_at_both_sample_counts(set, camera, 96, 72) > 1000);
    }
    stage_destroy(set);
}

TEST(a_million_triangles_in_one_tile) {
    uint64_t seed = 5;
    stage *set = stage_create((fr_context_desc){0});
    shape ramp = {0};
    shape_add_grid(&ramp, (grid_desc){{8, 8, 0}, {48, 0, 6}, {0, 48, -3}, .cells = 708, .seed = &seed});
    stage_add(set, ramp, (prop_desc){0});

    fr_render_desc desc = white_on_black;
    desc.camera = pixel_camera(64, 64);
    picture shot = picture_render(set, desc, 64, 64);
    assert_true(shot.stats.triangles > 1000000);
    for (uint32_t i = 0; i < 64 * 64; i++) {
        const double across = (i & 63) + 0.5 - 8;
        const double upward = 63.5 - (i >> 6) - 8;
        const bool inside = across > 0 && across < 48 && upward > 0 && upward < 48;
        assert_int_equal(shot.color[i].g, inside ? 255 : 0);
        // Here an edge is never far, and depth may be taken from it.
        assert_near(shot.depth[i], inside ? 10 - across / 8 + upward / 16 : 0, RAY_DOUBT_PIXELS / 8);
    }
    picture_free(&shot);
    stage_destroy(set);
}

// Every way of putting three corners behind the eye, beside it, short of the near plane, on it, and beyond it.
TEST(corners_on_and_behind_the_near_plane) {
    const double distances[] = {-2, 0, 0.25, 0.5, 3};
    size_t hits = 0;
    for (int i = 0; i < 5 * 5 * 5; i++) {
        stage *set = stage_create((fr_context_desc){.thread_count = 1});
        shape mesh = {0};
        shape_add_triangle(&mesh, (fr_dvec3){-0.7, -0.4, -distances[i % 5]},
                           (fr_dvec3){0.6, -0.3, -distances[i / 5 % 5]}, (fr_dvec3){0.1, 0.5, -distances[i / 25]});
        shape_paint_at_random(&mesh, &(uint64_t){6});
        stage_add(set, mesh, (prop_desc){.vertex_colors = true});
        const bool in_the_plane = i == 3 * (1 + 5 + 25);
        fr_render_desc desc = {.camera = {.target = {0, 0, -1}, .fov_y = 2}, .samples = 1};
        hits += assert_matches_ray_cast(set, desc, 32, 24);
        desc.camera.near_distance = 0.5;
        hits += in_the_plane ? 0 : assert_matches_ray_cast(set, desc, 32, 24);
        stage_destroy(set);
    }
    assert_true(hits > 10000);
}

// The clip volume includes its boundary.
TEST(a_wall_exactly_on_either_plane_is_drawn) {
    stage *set = stage_create((fr_context_desc){0});
    shape wall = {0};
    shape_add_grid(&wall, (grid_desc){.corner = {-8, -8, -2}, .across = {16, 0, 0}, .upward = {0, 16, 0}});
    stage_add(set, wall, (prop_desc){0});
    for (int i = 0; i < 4; i++) {
        const fr_camera camera = {
            .target = {0, 0, -1},
            .ortho_height = i & 2,
            .near_distance = i & 1 ? 2 : 1,
            .far_distance = i & 1 ? 4 : 2,
        };
        picture shot = picture_render(set, (fr_render_desc){.camera = camera}, 16, 16);
        assert_int_equal(picture_count_hits(&shot), 16 * 16);
        picture_free(&shot);
    }
    stage_destroy(set);
}

// ---- Sizes ----------------------------------------------------------------------------------------------------------

static stage *create_soup_before_a_wall(void) {
    uint64_t seed = 7;
    stage *set = stage_create((fr_context_desc){0});
    stage_add(set, shape_soup(10, 1.2, &seed), (prop_desc){.vertex_colors = true});
    shape wall = {0};
    shape_add_triangle(&wall, (fr_dvec3){-9, -7, -3}, (fr_dvec3){8, -6, -3}, (fr_dvec3){1, 11, -3});
    stage_add(set, wall, (prop_desc){0});
    return set;
}

TEST(pictures_of_any_size) {
    const uint32_t sizes[][2] = {{1, 1},   {2, 3},     {1, 130},   {67, 1},   {63, 65},
                                 {64, 64}, {701, 433}, {16384, 2}, {3, 16384}};
    stage *set = create_soup_before_a_wall();
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
        const double radians_a_pixel = 0.6 / fmax(32, fmax(sizes[i][0], sizes[i][1]));
        const fr_camera camera = {.eye = {0.3, 0.2, 5}, .fov_y = radians_a_pixel * sizes[i][1]};
        assert_true(assert_matches_at_both_sample_counts(set, camera, sizes[i][0], sizes[i][1]) > 0);
    }
    stage_destroy(set);
}

static void assert_only_rows_written(const uint32_t *padded, const void *tight, size_t width, size_t height,
                                     size_t stride) {
    for (size_t y = 0; y < height; y++) {
        assert_memory_equal(padded + y * stride, (const uint32_t *)tight + y * width, 4 * width);
        for (size_t x = width; x < stride; x++) {
            assert_int_equal(padded[y * stride + x], 0xcdcdcdcd);
        }
    }
}

TEST(the_padding_between_rows_is_left_alone) {
    enum {
        WIDTH = 77,
        HEIGHT = 69,
        COLOR_STRIDE = 78,
        DEPTH_STRIDE = 101,
    };
    stage *set = create_soup_before_a_wall();
    fr_renderer *renderer = NULL;
    assert_ok(fr_renderer_create(set->context, NULL, &renderer, &error));
    // The last camera sees nothing, so that its tiles are only cleared.
    const fr_render_desc descs[] = {
        {.camera.eye = {0, 0, 5}, .samples = 1},
        {.camera.eye = {0, 0, 5}, .samples = 4},
        {.camera = {.eye = {0, 0, 5}, .target = {0, 0, 6}}},
    };
    for (size_t i = 0; i < sizeof descs / sizeof descs[0]; i++) {
        fr_render_desc desc = descs[i];
        picture tight = picture_render(set, desc, WIDTH, HEIGHT);
        picture padded = picture_create(DEPTH_STRIDE, HEIGHT);
        desc.color = &(fr_image){padded.color, WIDTH, HEIGHT, FR_FORMAT_RGBA8_SRGB, sizeof(rgba[COLOR_STRIDE])};
        desc.depth = &(fr_image){padded.depth, WIDTH, HEIGHT, FR_FORMAT_R32F, sizeof(float[DEPTH_STRIDE])};
        assert_ok(fr_render(renderer, set->scene, &desc, &error));
        assert_only_rows_written(desc.color->pixels, tight.color, WIDTH, HEIGHT, COLOR_STRIDE);
        assert_only_rows_written(desc.depth->pixels, tight.depth, WIDTH, HEIGHT, DEPTH_STRIDE);
        picture_free(&padded);
        picture_free(&tight);
    }
    fr_renderer_destroy(renderer);
    stage_destroy(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_room_of_twelve_triangles_is_closed),
        cmocka_unit_test(a_finely_jittered_room_is_closed),
        cmocka_unit_test(a_room_of_six_objects_is_closed),
        cmocka_unit_test(triangles_ten_million_pixels_wide),
        cmocka_unit_test(a_floor_out_to_the_horizon),
        cmocka_unit_test(a_million_triangles_in_one_tile),
        cmocka_unit_test(corners_on_and_behind_the_near_plane),
        cmocka_unit_test(a_wall_exactly_on_either_plane_is_drawn),
        cmocka_unit_test(pictures_of_any_size),
        cmocka_unit_test(the_padding_between_rows_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

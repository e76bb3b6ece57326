// The math against the rasterizer: what is drawn where, and which way it faces.
#include "pinhole.h"
#include "raster/rig.h"

#include <stdlib.h>

enum {
    WIDTH = 61,
    HEIGHT = 40
};

// The rasterizer moves a vertex by less than this many pixels.
static const double snapping = 1 / 256.0;

typedef struct scene {
    fr_convention convention;
    fr_viewport viewport;
    fr_mat4 to_clip;
    fr_vec3 corners[3];
    fr_winding front_face;
    fr_cull_mode cull;
} scene;

typedef struct drawing {
    float depth[HEIGHT][WIDTH];
    bool covered[HEIGHT][WIDTH];
    int covered_count;
} drawing;

static int open_rig(void **state) {
    static rig shared;
    *state = &shared;
    return !rig_open(&shared, NULL);
}

static int close_rig(void **state) {
    rig_close(*state);
    return 0;
}

static void draw(const rig *r, const scene *s, drawing *result) {
    tagged_vertex vertices[3];
    for (int i = 0; i < 3; i++) {
        vertices[i] = (tagged_vertex){s->corners[i].x, s->corners[i].y, s->corners[i].z, 1};
    }
    fr_geometry *geometry = tagged_geometry(r, vertices, 3);
    const fr_draw triangle = {
        .geometry = geometry,
        .instances = &(fr_instance){.model_to_clip = s->to_clip},
        .shader = &tag_shader,
        .viewport = &s->viewport,
        .cull = s->cull,
        .front_face = s->front_face,
    };
    const fr_image depth = {.pixels = result->depth, .width = WIDTH, .height = HEIGHT, .format = FR_FORMAT_R32F};
    float *tags =
        rig_draw(r, (fr_pass){.convention = s->convention, .depth = &depth, .draws = &triangle}, WIDTH, HEIGHT);
    result->covered_count = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        result->covered[i / WIDTH][i % WIDTH] = tags[i] != 0;
        result->covered_count += tags[i] != 0;
    }
    free(tags);
    fr_geometry_destroy(geometry);
}

static bool shows(const rig *r, const scene *s) {
    drawing result;
    draw(r, s, &result);
    return result.covered_count > 0;
}

// ---- Places ---------------------------------------------------------------------------------------------------------

// The whole target, or a part of it with its own depths and a height of either sign.
static fr_viewport some_viewport(const preset *p, int choice) {
    const fr_viewport parts[] = {{7, 3, 45, 31, 0.25F, 0.875F}, {2.5F, 37.25F, 50, -33, 0.125F, 0.5F}};
    return choice % 3 < 2 ? parts[choice % 3] : fr_viewport_full(p->get(), WIDTH, HEIGHT);
}

static fr_vec2 sample_of(const preset *p, int column, int row) {
    return (fr_vec2){(float)(column + first_sample(p)),
                     (float)((p->bottom_left ? HEIGHT - 1 - row : row) + first_sample(p))};
}

// How many pixels inside the projected triangle a sample is, or outside if negative.
static double clearance(const fr_vec3 window[3], fr_vec2 sample) {
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        const fr_vec2 start = {window[i].x, window[i].y};
        const fr_vec2 along = fr_vec2_sub((fr_vec2){window[(i + 1) % 3].x, window[(i + 1) % 3].y}, start);
        const fr_vec2 to_opposite = fr_vec2_sub((fr_vec2){window[(i + 2) % 3].x, window[(i + 2) % 3].y}, start);
        const double inward = fr_vec2_cross(along, to_opposite) > 0 ? 1 : -1;
        least = fmin(least, inward * fr_vec2_cross(along, fr_vec2_sub(sample, start)) / fr_vec2_length(along));
    }
    return least;
}

static void assert_picks_what_is_drawn(const scene *s, fr_vec2 sample, bool covered, float depth, double depth_slope) {
    fr_ray ray;
    float t = 0;
    assert_true(fr_picking_ray(s->convention, s->viewport, s->to_clip, sample, &ray));
    assert_int_equal(fr_ray_intersects_triangle(ray, s->corners[0], s->corners[1], s->corners[2], &t, NULL), covered);
    if (covered) {
        fr_vec3 hit;
        assert_true(fr_project(s->convention, s->viewport, s->to_clip, fr_ray_at(ray, t), &hit));
        assert_near(depth, hit.z, depth_slope * snapping + 1e-6);
    }
}

static void assert_drawn_where_projected(const preset *p, const scene *s, const drawing *result) {
    fr_vec3 window[3];
    for (int i = 0; i < 3; i++) {
        assert_true(fr_project(s->convention, s->viewport, s->to_clip, s->corners[i], &window[i]));
    }
    const fr_vec3 normal = fr_plane_from_points(window[0], window[1], window[2]).normal;
    const double depth_slope = hypotf(normal.x, normal.y) / fabsf(normal.z);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const int row = i / WIDTH;
        const int column = i % WIDTH;
        const fr_vec2 sample = sample_of(p, column, row);
        const double inside = clearance(window, sample);
        if (fabs(inside) > snapping) {
            assert_int_equal(result->covered[row][column], inside > 0);
            if (inside > -2) {
                assert_picks_what_is_drawn(s, sample, inside > 0, result->depth[row][column], depth_slope);
            }
        }
    }
}

// Counter-clockwise in the picture.
static scene random_scene(uint64_t *seed, const preset *p, int kind) {
    const pinhole camera = random_pinhole(seed, kind);
    scene s = {
        .convention = with_depth(p, camera.reversed),
        .viewport = fr_viewport_full(p->get(), WIDTH, HEIGHT),
        .to_clip = pinhole_to_clip(p, &camera),
    };
    const fr_vec2 around[3] = {{-0.6F, -0.6F}, {0.6F, -0.6F}, {0, 0.6F}};
    for (int i = 0; i < 3; i++) {
        sight seen = random_sight(seed, 0.3);
        seen.across += around[i].x;
        seen.upward += around[i].y;
        s.corners[i] = in_world_of(p, pinhole_point(&camera, seen));
    }
    return s;
}

static void projecting_and_picking_agree_with_the_rasterizer(void **state) {
    uint64_t seed = 1;
    for (const preset *p = presets; p != PRESETS_END; p++) {
        for (int i = 0; i < 6 * PINHOLE_KINDS; i++) {
            scene s = random_scene(&seed, p, i);
            s.viewport = some_viewport(p, i / PINHOLE_KINDS);
            drawing result;
            draw(*state, &s, &result);
            assert_true(result.covered_count > 40);
            assert_drawn_where_projected(p, &s, &result);
        }
    }
}

// ---- Faces ----------------------------------------------------------------------------------------------------------

static void winding_is_as_seen_in_the_picture(void **state) {
    uint64_t seed = 2;
    for (const preset *p = presets; p != PRESETS_END; p++) {
        scene s = random_scene(&seed, p, 0);
        s.cull = FR_CULL_BACK;
        assert_int_equal(shows(*state, &s), !p->clockwise);
        s.cull = FR_CULL_FRONT;
        assert_int_equal(shows(*state, &s), p->clockwise);
    }
}

// Counter-clockwise from +Z, under `vulkan-flipped`, with back faces culled.
static scene facing_z(fr_mat4 view) {
    const fr_convention c = fr_convention_vulkan_flipped();
    return (scene){
        .convention = c,
        .viewport = fr_viewport_full(c, WIDTH, HEIGHT),
        .to_clip = fr_mat4_then(view, fr_orthographic(c, 4, 4, 0.1F, 1000, NULL)),
        .corners = {{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}},
        .cull = FR_CULL_BACK,
    };
}

static void without_its_flip_a_vulkan_pass_gets_front_faces_clockwise(void **state) {
    scene s = facing_z(fr_mat4_translation((fr_vec3){0, 0, -3}));
    assert_true(shows(*state, &s));
    s.viewport = (fr_viewport){0, 0, WIDTH, HEIGHT, 0, 1};
    assert_false(shows(*state, &s));
    s.front_face = FR_CLOCKWISE;
    assert_true(shows(*state, &s));
}

static void the_2d_view_sees_the_backs_of_3d_faces(void **state) {
    scene s = facing_z(fr_view_2d(fr_convention_vulkan_flipped(), (fr_vec2){0}, 0, 3, NULL));
    assert_false(shows(*state, &s));
    s.cull = FR_CULL_FRONT;
    assert_true(shows(*state, &s));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(projecting_and_picking_agree_with_the_rasterizer),
        cmocka_unit_test(winding_is_as_seen_in_the_picture),
        cmocka_unit_test(without_its_flip_a_vulkan_pass_gets_front_faces_clockwise),
        cmocka_unit_test(the_2d_view_sees_the_backs_of_3d_faces),
    };
    return cmocka_run_group_tests(tests, open_rig, close_rig);
}

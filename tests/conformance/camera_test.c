// Frusta and a driver would agree on a wrong matrix too. So here the drivers alone draw with our matrices, and their
// pictures are held against a pinhole camera.
#include "seeded.h"

#include <stdlib.h>

enum {
    COLUMNS = 8,
    ROWS = 4,
    CELL = WIDTH / COLUMNS,
};

typedef struct pinhole {
    fr_vec3 eye, right, up, forward;
    float field_of_view, z_near, z_far;
} pinhole;

static pinhole random_pinhole(author *by) {
    pinhole p;
    p.eye = point_in_cube(by, 5);
    p.forward = fr_vec3_normalize(point_in_cube(by, 1));
    const fr_vec3 across = fr_vec3_normalize(fr_vec3_cross(p.forward, (fr_vec3){0, 1, 0}));
    p.right = fr_vec3_scale(across, by->api->is_left_handed ? -1 : 1);
    p.up = fr_vec3_cross(across, p.forward);
    p.field_of_view = between(by, 0.5, 2);
    p.z_near = between(by, 0.5, 2);
    p.z_far = between(by, 10, 50);
    return p;
}

// What is seen at (x, y) from the picture's top left corner, at a distance along the camera's axis.
static fr_vec4 seen_at(const pinhole *p, float x, float y, float distance) {
    const float pixel = distance * tanf(p->field_of_view / 2) / (HEIGHT / 2.0F);
    fr_vec3 point = fr_vec3_add(p->eye, fr_vec3_scale(p->forward, distance));
    point = fr_vec3_add(point, fr_vec3_scale(p->right, (x - WIDTH / 2.0F) * pixel));
    point = fr_vec3_add(point, fr_vec3_scale(p->up, (HEIGHT / 2.0F - y) * pixel));
    return (fr_vec4){point.x, point.y, point.z, 1};
}

// A triangle a quarter of a pixel across, about a pixel's centre. Returns its red.
static float add_marker(author *by, const pinhole *p, uint32_t pixel, float distance, bool clockwise) {
    static const float corners[3][2] = {{0, -0.125F}, {-0.125F, 0.125F}, {0.125F, 0.125F}};
    const div_t place = div((int)pixel, WIDTH);
    const float red = between(by, 0.1, 1);
    for (int i = 0; i < 3; i++) {
        const float *corner = corners[clockwise ? 2 - i : i];
        const fr_vec4 position =
            seen_at(p, (float)place.rem + 0.5F + corner[0], (float)place.quot + 0.5F + corner[1], distance);
        add_vertex(by, by->scene->draws, SHADE_FLAT, position)->color[0] = red;
    }
    return red;
}

// Markers stand just on either side of the near and far planes, and some face away.
static uint32_t count_wrong_pixels(const api *a, fr_convention convention, uint32_t number) {
    static scene s;
    static targets drawn;
    static float expected[PIXELS];
    memset(expected, 0, sizeof expected);
    author by = begin_scene(a, &s, number);
    const pinhole p = random_pinhole(&by);
    convention.reversed_depth = number % 2;
    scene_draw *draw = add_draw(&by, FR_TRIANGLE_LIST);
    draw->cull = FR_CULL_BACK;
    draw->to_clip[0] =
        fr_mat4_then(fr_look_at(convention, p.eye, fr_vec3_add(p.eye, p.forward), (fr_vec3){0, 1, 0}, NULL),
                     fr_perspective(convention, p.field_of_view, (float)WIDTH / HEIGHT, p.z_near, p.z_far, NULL));
    const float distances[] = {0.99F * p.z_near, 1.01F * p.z_near, p.z_far / 2, 0.99F * p.z_far, 1.01F * p.z_far};
    for (uint32_t i = 0; i < COLUMNS * ROWS; i++) {
        const uint32_t row = i / COLUMNS * CELL + pick(&by, CELL);
        const uint32_t pixel = row * WIDTH + i % COLUMNS * CELL + pick(&by, CELL);
        const float distance = distances[i % COUNT_OF(distances)];
        const bool faces_away = i % 4 == 0;
        const float red = add_marker(&by, &p, pixel, distance, faces_away != a->front_is_clockwise);
        expected[pixel] = distance > p.z_near && distance < p.z_far && !faces_away ? red : 0;
    }
    a->draw(a, &s, &drawn);
    uint32_t wrong = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        float red;
        memcpy(&red, &drawn.color[4 * i], sizeof red);
        wrong += red != expected[i];
    }
    return wrong;
}

TEST(each_driver_shows_what_the_camera_sees) {
    for (const api *a = apis; a->preset; a++) {
        for (uint32_t number = 0; number < 16; number++) {
            assert_int_equal(count_wrong_pixels(a, preset_of(a), number), 0);
        }
    }
}

// `direct3d` and `vulkan-flipped` build the same matrices, and no build has drivers for both.
TEST(the_matrices_of_another_preset_are_caught) {
    static const char *const others[] = {"opengl", "vulkan", "direct3d-lh"};
    for (const api *a = apis; a->preset; a++) {
        for (uint32_t i = 0; i < COUNT_OF(others); i++) {
            assert_true(strcmp(others[i], a->preset) == 0 ||
                        count_wrong_pixels(a, fr_convention_from_name(others[i], NULL), 0) > 0);
        }
        for (const api *other = apis; other->preset; other++) {
            assert_true(other == a || count_wrong_pixels(a, preset_of(other), 0) > 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_driver_shows_what_the_camera_sees),
        cmocka_unit_test(the_matrices_of_another_preset_are_caught),
    };
    return run_with_drivers(tests, COUNT_OF(tests));
}

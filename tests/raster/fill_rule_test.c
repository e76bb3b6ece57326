// Coverage, sample for sample, against the fill rule worked out in 64-bit integers.
#include "rig.h"

#include "raster/rasterizer.h"
#include "support/isas.h"
#include "support/shape.h"

#include <stdlib.h>

enum {
    WIDTH = 256,
    HEIGHT = 128,
    PIXELS = WIDTH * HEIGHT
};

typedef struct point {
    int64_t x, y; // in 1/256 of a pixel from the picture's top left corner
} point;

static int64_t turn(point a, point b, point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// A sample on an edge counts as lying a hair to the right, and a far smaller hair down (or up, under OpenGL).
static bool covers(const tagged_vertex *triangle, point sample, int64_t down) {
    point corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = (point){(int64_t)(triangle[i].x * 256), (int64_t)(triangle[i].y * 256)};
    }
    const int64_t area = turn(corners[0], corners[1], corners[2]);
    for (int i = 0; i < 3; i++) {
        const point from = corners[i];
        const point to = corners[(i + 1) % 3];
        int64_t side = turn(from, to, sample);
        side = side ? side : turn(from, to, (point){sample.x + 1, sample.y});
        side = side ? side : turn(from, to, (point){sample.x, sample.y + down});
        if (area == 0 || (side > 0) != (area > 0)) {
            return false;
        }
    }
    return true;
}

static float expected_pixel(const tagged_vertex *vertices, uint32_t count, point corner, uint32_t samples,
                            int64_t down) {
    static const point pattern[] = {{128, 128}, {96, 32}, {224, 96}, {32, 160}, {160, 224}};
    float sum = 0;
    for (uint32_t i = 0; i < samples; i++) {
        const point offset = pattern[samples == 1 ? 0 : 1 + i];
        tagged_vertex nearest = {.z = 2};
        for (uint32_t first = 0; first < count; first += 3) {
            if (vertices[first].z < nearest.z &&
                covers(vertices + first, (point){corner.x + offset.x, corner.y + offset.y}, down)) {
                nearest = vertices[first];
            }
        }
        sum += nearest.tag;
    }
    return sum / (float)samples;
}

static float random_multiple(uint64_t *seed, double low, double high, double step) {
    return (float)(floor(random_between(seed, low, high) / step) * step);
}

// Level triangles at a few depths, so that many tie. On a coarse grid, many edges pass through samples.
static void scatter(tagged_vertex *vertices, uint32_t count, double size, double step, uint64_t *seed) {
    for (uint32_t first = 0; first < count; first += 3) {
        const double x = random_between(seed, 0, WIDTH);
        const double y = random_between(seed, 0, HEIGHT);
        const float z = random_multiple(seed, 0, 1, 0.125);
        const uint32_t tag = first / 3 + 1;
        for (uint32_t i = first; i < first + 3; i++) {
            vertices[i] = (tagged_vertex){.z = z, .tag = (float)tag};
            vertices[i].x = random_multiple(seed, x - size, x + size, step);
            vertices[i].y = random_multiple(seed, y - size, y + size, step);
        }
        if (size > WIDTH) {
            // Such a triangle would hide all the others, unless it is a thin one through the picture.
            vertices[first + 1].x = random_multiple(seed, -40, 40, step) + 2 * (float)floor(x) - vertices[first].x;
            vertices[first + 1].y = random_multiple(seed, -40, 40, step) + 2 * (float)floor(y) - vertices[first].y;
            vertices[first + 2].x = vertices[first + 1].x + random_multiple(seed, -40, 40, step);
            vertices[first + 2].y = vertices[first + 1].y + random_multiple(seed, -40, 40, step);
        }
    }
}

static void check_scatter(uint32_t triangles, double size, double step, uint32_t samples, bool opengl) {
    uint64_t seed = triangles + samples;
    const uint32_t count = 3 * triangles;
    tagged_vertex *vertices = must_allocate(NULL, count, sizeof *vertices);
    scatter(vertices, count, size, step, &seed);
    float *expected = must_allocate(NULL, PIXELS, sizeof *expected);
    size_t covered = 0;
    for (int64_t i = 0; i < PIXELS; i++) {
        expected[i] =
            expected_pixel(vertices, count, (point){i % WIDTH * 256, i / WIDTH * 256}, samples, opengl ? -1 : 1);
        covered += expected[i] > 0;
    }
    assert_in_range(covered, 40, PIXELS - 40);

    for (size_t i = 0; i < ISA_COUNT; i++) {
        rig r;
        if (!rig_open(&r, isas[i])) {
            continue;
        }
        const fr_instance instance = pixel_instance(WIDTH, HEIGHT);
        fr_geometry *geometry = tagged_geometry(&r, vertices, count);
        const fr_pass pass = {
            .convention = opengl ? fr_convention_opengl() : fr_convention_webgpu(),
            .samples = samples,
            .draws = &(fr_draw){.geometry = geometry, .instances = &instance, .shader = &tag_shader},
        };
        // The second time, the bins are too small for anything but one tile at a time.
        for (int attempt = 0; attempt < 2; attempt++) {
            float *actual = rig_draw(&r, pass, WIDTH, HEIGHT);
            assert_memory_equal(actual, expected, PIXELS * sizeof *actual);
            free(actual);
            r.rasterizer->bin_budget = 3;
        }
        fr_geometry_destroy(geometry);
        rig_close(&r);
    }
    free(expected);
    free(vertices);
}

static void check_size(uint32_t triangles, double size) {
    check_scatter(triangles, size, 1.0 / 256, 1, false);
    check_scatter(triangles, size, 0.5, 1, false);
    check_scatter(triangles, size, 0.5, 1, true);
    check_scatter(triangles, size, 0.125, 4, false);
}

TEST(tiny_triangles_follow_the_rule) {
    check_size(300, 1.5);
}

TEST(triangles_on_both_sides_of_the_small_limit_follow_the_rule) {
    check_size(200, 16);
}

TEST(triangles_of_several_tiles_follow_the_rule) {
    check_size(12, 100);
}

TEST(triangles_as_wide_as_the_guard_band_follow_the_rule) {
    check_size(24, 31000);
}

// ---- Each sample exactly once ---------------------------------------------------------------------------------------

// A jittered mesh at one depth. Where two triangles both cover a sample, the first submitted wins it, so reversing the
// list changes the picture. Where none does, the clear value shows.
static void check_covers_once(const rig *r, uint32_t cells, double reach, uint32_t samples) {
    uint64_t seed = cells;
    shape mesh = {0};
    shape_add_grid(
        &mesh,
        (grid_desc){
            {-reach, -1.3 * reach, 0.5}, {WIDTH + 2.1 * reach, 0, 0}, {0, HEIGHT + 2.7 * reach, 0}, cells, &seed});
    tagged_vertex *vertices = must_allocate(NULL, mesh.index_count, sizeof *vertices);
    float *pictures[2];
    for (int reversed = 0; reversed < 2; reversed++) {
        for (uint32_t i = 0; i < mesh.index_count; i++) {
            const fr_vec3 p = mesh.positions[mesh.indices[i]];
            const uint32_t tag = i / 3 + 1;
            vertices[reversed ? mesh.index_count - 1 - i : i] = (tagged_vertex){p.x, p.y, p.z, (float)tag};
        }
        const fr_instance instance = pixel_instance(WIDTH, HEIGHT);
        fr_geometry *geometry = tagged_geometry(r, vertices, mesh.index_count);
        const fr_draw draw = {.geometry = geometry, .instances = &instance, .shader = &tag_shader};
        pictures[reversed] =
            rig_draw(r, (fr_pass){.samples = samples, .clear_color.x = -INFINITY, .draws = &draw}, WIDTH, HEIGHT);
        fr_geometry_destroy(geometry);
    }
    for (size_t i = 0; i < PIXELS; i++) {
        assert_true(pictures[0][i] > 0);
        assert_near(pictures[0][i], pictures[1][i], 0.01);
    }
    free(pictures[0]);
    free(pictures[1]);
    free(vertices);
    shape_free(&mesh);
}

static void check_meshes_cover_once(const rig *r) {
    for (uint32_t samples = 1; samples <= 4; samples *= 4) {
        check_covers_once(r, 150, 3, samples);
        check_covers_once(r, 23, 10, samples);
        check_covers_once(r, 3, 100, samples);
    }
}

TEST(a_jittered_mesh_covers_each_sample_exactly_once) {
    on_each_isa(check_meshes_cover_once);
}

// Spokes from one point of the picture to far past the guard band, so that every shared edge is cut.
static void check_clipped_wheel(const rig *r) {
    enum {
        SPOKES = 40
    };
    uint64_t seed = 5;
    tagged_vertex rim[SPOKES];
    for (int i = 0; i < SPOKES; i++) {
        const double angle = (i + random_between(&seed, 0, 0.9)) * 2 * M_PI / SPOKES;
        const double length = exp(random_between(&seed, log(2e4), log(1e7)));
        rim[i] = (tagged_vertex){(float)(length * cos(angle)), (float)(length * sin(angle)), 0.5F, 0};
    }
    float *pictures[2];
    for (int reversed = 0; reversed < 2; reversed++) {
        tagged_vertex vertices[SPOKES][3];
        for (int i = 0; i < SPOKES; i++) {
            tagged_vertex *triangle = vertices[reversed ? SPOKES - 1 - i : i];
            triangle[0] = (tagged_vertex){100.5F, 60.5F, 0.5F, 0};
            triangle[1] = rim[i];
            triangle[2] = rim[(i + 1) % SPOKES];
            triangle[0].tag = triangle[1].tag = triangle[2].tag = (float)i + 1;
        }
        const fr_instance instance = pixel_instance(WIDTH, HEIGHT);
        fr_geometry *geometry = tagged_geometry(r, vertices[0], 3 * SPOKES);
        const fr_draw draw = {.geometry = geometry, .instances = &instance, .shader = &tag_shader};
        pictures[reversed] =
            rig_draw(r, (fr_pass){.samples = 4, .clear_color.x = -INFINITY, .draws = &draw}, WIDTH, HEIGHT);
        fr_geometry_destroy(geometry);
    }
    for (size_t i = 0; i < PIXELS; i++) {
        assert_near(pictures[0][i], pictures[1][i], 0.01);
    }
    free(pictures[0]);
    free(pictures[1]);
}

TEST(clipped_triangles_cover_each_sample_exactly_once) {
    on_each_isa(check_clipped_wheel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiny_triangles_follow_the_rule),
        cmocka_unit_test(triangles_on_both_sides_of_the_small_limit_follow_the_rule),
        cmocka_unit_test(triangles_of_several_tiles_follow_the_rule),
        cmocka_unit_test(triangles_as_wide_as_the_guard_band_follow_the_rule),
        cmocka_unit_test(a_jittered_mesh_covers_each_sample_exactly_once),
        cmocka_unit_test(clipped_triangles_cover_each_sample_exactly_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

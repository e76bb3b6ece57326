// Polygons cut to the clip volume.
#include "presets.h"

enum {
    ROOM = FR_CLIP_POLYGON_MAX + FR_CLIP_POLYGON_GROWTH
};

static fr_vec4 random_vertex(uint64_t *seed) {
    const fr_vec3 at = random_point(seed, 3);
    return (fr_vec4){at.x, at.y, at.z, (float)random_between(seed, -1, 4)};
}

static bool has_vertex(const fr_vec4 *polygon, size_t count, fr_vec4 v) {
    for (size_t i = 0; i < count; i++) {
        if (polygon[i].x == v.x && polygon[i].y == v.y && polygon[i].z == v.z && polygon[i].w == v.w) {
            return true;
        }
    }
    return false;
}

TEST(a_polygon_inside_or_on_the_volume_is_kept_as_it_is) {
    const fr_vec4 square[4] = {{-2, -2, 0, 2}, {2, -2, 0, 2}, {2, 2, 2, 2}, {-2, 2, 2, 2}};
    fr_vec4 clipped[ROOM];
    assert_int_equal(fr_clip_polygon(fr_convention_vulkan(), square, 4, clipped), 4);
    assert_memory_equal(clipped, square, sizeof square);
}

TEST(the_near_plane_is_the_conventions) {
    const fr_vec4 triangle[3] = {{0, 1, -3, 1}, {-1, -1, 1, 1}, {1, -1, 1, 1}};
    fr_vec4 clipped[ROOM];
    assert_int_equal(fr_clip_polygon(fr_convention_opengl(), triangle, 3, clipped), 4);
    assert_memory_equal(clipped, ((fr_vec4[]){{-0.5F, 0, -1, 1}, triangle[1], triangle[2], {0.5F, 0, -1, 1}}),
                        4 * sizeof *clipped);
    assert_int_equal(fr_clip_polygon(fr_convention_direct3d(), triangle, 3, clipped), 4);
    assert_memory_equal(clipped, ((fr_vec4[]){{-0.75F, -0.5F, 0, 1}, triangle[1], triangle[2], {0.75F, -0.5F, 0, 1}}),
                        4 * sizeof *clipped);
}

// The plane x + y + z = 0 meets the cube in a hexagon, which takes the corners off this triangle and leaves its sides.
TEST(a_triangle_can_gain_a_vertex_from_every_plane_and_in_place) {
    fr_vec4 polygon[3 + FR_CLIP_POLYGON_GROWTH] = {{1.5F, -1.5F, 0, 1}, {0, 1.5F, -1.5F, 1}, {-1.5F, 0, 1.5F, 1}};
    assert_int_equal(fr_clip_polygon(fr_convention_opengl(), polygon, 3, polygon), 9);
    assert_true(has_vertex(polygon, 9, (fr_vec4){1, -1, 0, 1}));
    assert_true(has_vertex(polygon, 9, (fr_vec4){1, -0.5F, -0.5F, 1}));
}

// Twice the area of a triangle in NDC, times its three w.
static double turn(fr_vec4 a, fr_vec4 b, fr_vec4 c) {
    return a.x * ((double)b.y * c.w - (double)b.w * c.y) - a.y * ((double)b.x * c.w - (double)b.w * c.x) +
           a.w * ((double)b.x * c.y - (double)b.y * c.x);
}

// The least clearance of a point from the volume's sides.
static double clearance(fr_vec4 v, double least_z) {
    return fmin((double)fminf(v.w - fabsf(v.x), v.w - fabsf(v.y)), fmin((double)v.w - v.z, v.z - least_z * v.w));
}

static bool surrounds(const fr_vec4 *polygon, size_t count, double winding, fr_vec4 v) {
    for (size_t i = 0; i < count; i++) {
        if (winding * turn(polygon[i], polygon[(i + 1) % count], v) < -1e-6) {
            return false;
        }
    }
    return count > 0 && v.w > 0;
}

static fr_vec4 random_point_of(uint64_t *seed, const fr_vec4 triangle[3]) {
    const fr_vec4 on_edge = fr_vec4_lerp(triangle[0], triangle[1], (float)random_between(seed, 0, 1));
    return fr_vec4_lerp(on_edge, triangle[2], (float)random_between(seed, 0, 1));
}

TEST(what_is_left_is_the_part_inside_with_its_winding) {
    uint64_t seed = 1;
    int kept = 0;
    for (int i = 0; i < 4000; i++) {
        const preset *p = &presets[i % PRESET_COUNT];
        fr_vec4 triangle[3];
        for (int k = 0; k < 3; k++) {
            triangle[k] = random_vertex(&seed);
        }
        fr_vec4 clipped[3 + FR_CLIP_POLYGON_GROWTH];
        const size_t count = fr_clip_polygon(p->get(), triangle, 3, clipped);
        for (size_t k = 0; k < count; k++) {
            assert_true(clearance(clipped[k], p->least_depth) >= 0);
        }
        const double winding = turn(triangle[0], triangle[1], triangle[2]);
        // Seen edge on, points of the triangle cannot be told apart by x, y and w.
        for (int k = 0; k < 20 && fabs(winding) > 0.5; k++) {
            const fr_vec4 v = random_point_of(&seed, triangle);
            if (fabs(clearance(v, p->least_depth)) > 0.01) {
                assert_int_equal(surrounds(clipped, count, copysign(1, winding), v), clearance(v, p->least_depth) > 0);
            }
        }
        kept += count > 0;
    }
    assert_in_range(kept, 1000, 3500);
}

// The edge runs from a point inside the volume to one outside, so both triangles have a vertex where it leaves.
TEST(neighbours_cut_their_shared_edge_at_the_same_point) {
    uint64_t seed = 2;
    for (int i = 0; i < 2000; i++) {
        const fr_vec3 near_middle = random_point(&seed, 0.9);
        const fr_vec4 inside = {near_middle.x, near_middle.y, near_middle.z, 1};
        const fr_vec4 outside = random_vertex(&seed);
        fr_vec4 left[ROOM] = {inside, outside, random_vertex(&seed)};
        fr_vec4 right[ROOM] = {outside, inside, random_vertex(&seed)};
        const size_t left_count = fr_clip_polygon(fr_convention_opengl(), left, 3, left);
        const size_t right_count = fr_clip_polygon(fr_convention_opengl(), right, 3, right);
        int shared = 0;
        for (size_t k = 0; k < left_count; k++) {
            shared += has_vertex(right, right_count, left[k]);
        }
        assert_int_equal(shared, 2);
    }
}

TEST(an_edge_from_very_far_away_is_cut_precisely) {
    fr_vec4 polygon[ROOM] = {{0, 0.25F, 0, 1}, {0x1p80F, 0x1p79F, 0, 1}, {0, 0.5F, 0, 1}};
    assert_int_equal(fr_clip_polygon(fr_convention_opengl(), polygon, 3, polygon), 4);
    assert_at(polygon[1], 1, 0.75, 0, 0);
    assert_at(polygon[2], 1, 1, 0, 0);
}

TEST(nothing_is_left_of_what_is_outside_degenerate_or_too_long) {
    const fr_convention gl = fr_convention_opengl();
    const fr_vec4 triangles[][3] = {
        {{0, 0, 0, -1}, {0.5F, 0, 0, -1}, {0, 0.5F, 0, -1}}, // behind the eye, though inside after the divide
        {{1, 0, 0, 1}, {2, 1, 0, 1}, {2, -1, 0, 1}},         // touching at one point
        {{0, 0, 0, 1}, {NAN, 0, 0, 1}, {0, 1, 0, 1}},
        {{0, 0, 0, 1}, {1, 0, 0, INFINITY}, {0, 1, 0, 1}},
    };
    fr_vec4 clipped[ROOM + 1];
    for (size_t i = 0; i < sizeof triangles / sizeof triangles[0]; i++) {
        assert_int_equal(fr_clip_polygon(gl, triangles[i], 3, clipped), 0);
    }
    fr_vec4 circle[FR_CLIP_POLYGON_MAX + 1];
    for (int i = 0; i <= FR_CLIP_POLYGON_MAX; i++) {
        circle[i] = (fr_vec4){cosf(0.19F * (float)i), sinf(0.19F * (float)i), 0, 2};
    }
    assert_int_equal(fr_clip_polygon(gl, circle, 2, clipped), 0);
    assert_int_equal(fr_clip_polygon(gl, circle, FR_CLIP_POLYGON_MAX, clipped), FR_CLIP_POLYGON_MAX);
    assert_int_equal(fr_clip_polygon(gl, circle, FR_CLIP_POLYGON_MAX + 1, clipped), 0);
}

TEST(a_polygon_that_is_not_convex_stays_within_its_room) {
    fr_vec4 star[FR_CLIP_POLYGON_MAX];
    for (int i = 0; i < FR_CLIP_POLYGON_MAX; i++) {
        const float radius = i % 2 ? 5 : 0.5F;
        star[i] = (fr_vec4){radius * cosf(0.19F * (float)i), radius * sinf(0.19F * (float)i), 0, 1};
    }
    fr_vec4 clipped[ROOM];
    assert_in_range(fr_clip_polygon(fr_convention_opengl(), star, FR_CLIP_POLYGON_MAX, clipped), 3, ROOM);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_polygon_inside_or_on_the_volume_is_kept_as_it_is),
        cmocka_unit_test(the_near_plane_is_the_conventions),
        cmocka_unit_test(a_triangle_can_gain_a_vertex_from_every_plane_and_in_place),
        cmocka_unit_test(what_is_left_is_the_part_inside_with_its_winding),
        cmocka_unit_test(neighbours_cut_their_shared_edge_at_the_same_point),
        cmocka_unit_test(an_edge_from_very_far_away_is_cut_precisely),
        cmocka_unit_test(nothing_is_left_of_what_is_outside_degenerate_or_too_long),
        cmocka_unit_test(a_polygon_that_is_not_convex_stays_within_its_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

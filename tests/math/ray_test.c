// Where rays meet shapes.
#include "math/double.h"
#include "presets.h"

static const fr_aabb box = {{-1, -2, -3}, {1, 2, 3}};

static void assert_hit(bool hit, const float *t, double expected) {
    assert_true(hit);
    assert_near(*t, expected, 2e-7 * expected);
    assert_false(signbit(*t));
}

static fr_ray random_ray(uint64_t *seed) {
    const fr_vec3 origin = random_point(seed, 6);
    const fr_vec3 target = random_point(seed, 4);
    return (fr_ray){origin, fr_vec3_scale(fr_vec3_sub(target, origin), (float)random_between(seed, -0.3, 2))};
}

TEST(a_ray_meets_a_plane_ahead_from_either_side) {
    const fr_plane floor = {{0, 1, 0}, -1};
    const fr_ray falling = {{1, 7, 2}, {3, -2, 1}};
    float t = -1;
    assert_hit(fr_ray_intersects_plane(falling, floor, &t), &t, 3);
    assert_at(fr_ray_at(falling, t), 10, 1, 5, 0);
    assert_hit(fr_ray_intersects_plane((fr_ray){{0, -1, 0}, {0, 4, 0}}, floor, &t), &t, 0.5);
    assert_hit(fr_ray_intersects_plane((fr_ray){{0, 1, 0}, {1, 0, 0}}, floor, &t), &t, 0);
    assert_true(fr_ray_intersects_plane(falling, floor, NULL));

    t = -1;
    assert_false(fr_ray_intersects_plane((fr_ray){{0, 2, 0}, {0, 1, 0}}, floor, &t));
    assert_false(fr_ray_intersects_plane((fr_ray){{0, 2, 0}, {1, 0, 0}}, floor, &t));
    assert_false(fr_ray_intersects_plane((fr_ray){{0, 1e30F, 0}, {1, -1e-30F, 0}}, floor, &t));
    assert_false(fr_ray_intersects_plane(falling, (fr_plane){0}, &t));
    assert_near(t, -1, 0);
}

// The least t at which the ray is inside, or crosses one of the six faces.
static double first_face(fr_ray ray) {
    const double origin[3] = {ray.origin.x, ray.origin.y, ray.origin.z};
    const double direction[3] = {ray.direction.x, ray.direction.y, ray.direction.z};
    double least = fr_aabb_contains_point(box, ray.origin) ? 0 : INFINITY;
    for (int face = 0; face < 6; face++) {
        const int axis = face % 3;
        const double t = ((face < 3 ? axis + 1 : -axis - 1) - origin[axis]) / direction[axis];
        bool on_face = t >= 0;
        for (int other = 0; other < 3; other++) {
            on_face = on_face && (other == axis || fabs(origin[other] + t * direction[other]) <= other + 1);
        }
        least = on_face ? fmin(least, t) : least;
    }
    return least;
}

TEST(a_ray_enters_a_box_at_its_first_face) {
    uint64_t seed = 1;
    int hits = 0;
    for (int i = 0; i < 10000; i++) {
        const fr_ray ray = random_ray(&seed);
        const double expected = first_face(ray);
        float t = -1;
        if (expected < INFINITY) {
            assert_hit(fr_ray_intersects_aabb(ray, box, &t), &t, expected);
            hits++;
        } else {
            assert_false(fr_ray_intersects_aabb(ray, box, &t));
        }
    }
    assert_in_range(hits, 2000, 8000);
}

TEST(a_ray_along_a_face_or_an_edge_hits_the_box) {
    float t = -1;
    assert_hit(fr_ray_intersects_aabb((fr_ray){{1, 0, -5}, {0, 0, 1}}, box, &t), &t, 2);
    assert_hit(fr_ray_intersects_aabb((fr_ray){{-1, 2, 7}, {-0.0F, -0.0F, -2}}, box, &t), &t, 2);
    assert_hit(fr_ray_intersects_aabb((fr_ray){{1, 0, 0}, {1, 0, 0}}, box, &t), &t, 0);
    assert_hit(fr_ray_intersects_aabb((fr_ray){{0, 0, 0}, {0, 0, 0}}, box, &t), &t, 0);
    assert_hit(fr_ray_intersects_aabb((fr_ray){{0, 0, 4}, {0, 0, -1}}, (fr_aabb){0}, &t), &t, 4);
    assert_false(fr_ray_intersects_aabb((fr_ray){{1.000001F, 0, -5}, {0, 0, 1}}, box, &t));
    assert_false(fr_ray_intersects_aabb((fr_ray){{2, 0, 0}, {0, 0, 0}}, box, &t));
    assert_false(fr_ray_intersects_aabb((fr_ray){{0, 0, -5}, {NAN, 0, 1}}, box, &t));
    assert_false(fr_ray_intersects_aabb((fr_ray){{-5, -5, -5}, {1, 1, 1}}, (fr_aabb){box.max, box.min}, &t));
}

TEST(a_ray_enters_a_sphere_at_the_lesser_root) {
    uint64_t seed = 2;
    const fr_sphere sphere = {{0.5F, -1, 0.25F}, 2.5F};
    int hits = 0;
    for (int i = 0; i < 10000; i++) {
        const fr_ray ray = random_ray(&seed);
        const fr_dvec3 offset = fr_dvec3_sub(fr_dvec3_from(ray.origin), fr_dvec3_from(sphere.center));
        const double a = fr_dvec3_dot(fr_dvec3_from(ray.direction), fr_dvec3_from(ray.direction));
        const double b = 2 * fr_dvec3_dot(offset, fr_dvec3_from(ray.direction));
        const double discriminant = b * b - 4 * a * (fr_dvec3_dot(offset, offset) - 2.5 * 2.5);
        float t = -1;
        if (discriminant >= 0 && sqrt(discriminant) >= b) {
            assert_hit(fr_ray_intersects_sphere(ray, sphere, &t), &t, fmax((-b - sqrt(discriminant)) / (2 * a), 0));
            hits++;
        } else {
            assert_false(fr_ray_intersects_sphere(ray, sphere, &t));
        }
    }
    assert_in_range(hits, 2000, 8000);
}

TEST(a_small_distant_sphere_is_hit_up_to_its_tangent) {
    const fr_sphere speck = {{0, 0, 1e9F}, 0x1p-10F};
    float t = -1;
    assert_hit(fr_ray_intersects_sphere((fr_ray){{0x1p-10F, 0, 0}, {0, 0, 1}}, speck, &t), &t, 1e9);
    assert_false(fr_ray_intersects_sphere((fr_ray){{0x1.01p-10F, 0, 0}, {0, 0, 1}}, speck, &t));
    assert_false(fr_ray_intersects_sphere((fr_ray){0}, speck, &t));
    assert_false(fr_ray_intersects_sphere((fr_ray){{0, 0, 0}, {0, 0, 1}}, (fr_sphere){.radius = -1}, &t));
}

TEST(a_ray_hits_a_triangle_where_it_was_aimed) {
    uint64_t seed = 3;
    for (int i = 0; i < 10000; i++) {
        const fr_vec3 a = random_point(&seed, 3);
        const fr_vec3 b = random_point(&seed, 3);
        const fr_vec3 c = random_point(&seed, 3);
        const fr_vec3 origin = random_point(&seed, 6);
        const double u = random_between(&seed, -0.2, 1);
        const double v = random_between(&seed, -0.2, 1);
        // From near its plane, or of a sliver, the rounding of the aim would decide.
        const fr_vec3 normal = fr_vec3_cross(fr_vec3_sub(b, a), fr_vec3_sub(c, a));
        if (fabsf(fr_vec3_dot(normal, fr_vec3_sub(origin, a))) < 5) {
            continue;
        }
        fr_dvec3 aim = fr_dvec3_sub(fr_dvec3_scale(fr_dvec3_from(a), 1 - u - v), fr_dvec3_from(origin));
        aim = fr_dvec3_add_scaled(fr_dvec3_add_scaled(aim, fr_dvec3_from(b), u), fr_dvec3_from(c), v);
        const fr_ray ray = {origin, fr_vec3_from(fr_dvec3_scale(aim, 0.25))};
        float t = -1;
        fr_vec3 weights = {0};
        const bool inside = u > 0 && v > 0 && u + v < 1;
        assert_int_equal(fr_ray_intersects_triangle(ray, a, b, c, &t, &weights), inside);
        if (inside) {
            assert_near(t, 4, 1e-5);
            assert_at(weights, 1 - u - v, u, v, 1e-5);
        }
        assert_false(fr_ray_intersects_triangle((fr_ray){origin, fr_vec3_negate(ray.direction)}, a, b, c, NULL, NULL));
    }
}

TEST(a_triangle_has_its_edges_and_vertices_from_either_side) {
    const fr_vec3 a = {0, 0, 0};
    const fr_vec3 b = {2, 0, 0};
    const fr_vec3 c = {0, 2, 0};
    const fr_vec2 outline[6] = {{0, 0}, {1, 0}, {2, 0}, {1, 1}, {0, 2}, {0, 1}};
    for (int i = 0; i < 6; i++) {
        const fr_ray ray = {{outline[i].x, outline[i].y, 3}, {0, 0, -1}};
        float t = -1;
        assert_hit(fr_ray_intersects_triangle(ray, a, b, c, &t, NULL), &t, 3);
        assert_hit(fr_ray_intersects_triangle(ray, a, c, b, &t, NULL), &t, 3);
    }
}

TEST(no_ray_slips_through_the_edges_or_vertices_of_a_closed_mesh) {
    uint64_t seed = 4;
    for (int i = 0; i < 10000; i++) {
        // A dented octahedron around the origin, with the ends of each axis side by side.
        fr_vec3 tips[6] = {{3, 0, 0}, {-3, 0, 0}, {0, 3, 0}, {0, -3, 0}, {0, 0, 3}, {0, 0, -3}};
        for (int k = 0; k < 6; k++) {
            tips[k] = fr_vec3_add(tips[k], random_point(&seed, 0.5));
        }
        // From the origin, the sum of two tips is exactly on their edge's line of sight unless it rounds.
        const fr_ray ray = {.direction = i % 2 ? tips[i / 2 % 6] : fr_vec3_add(tips[i / 2 % 2], tips[2 + i / 4 % 4])};
        int hits = 0;
        for (int face = 0; face < 8; face++) {
            hits +=
                fr_ray_intersects_triangle(ray, tips[face % 2], tips[2 + face / 2 % 2], tips[4 + face / 4], NULL, NULL);
        }
        assert_in_range(hits, 1, 4);
    }
}

TEST(a_triangle_without_area_as_the_ray_sees_it_is_missed) {
    const fr_vec3 a = {-1, -1, 0};
    const fr_vec3 b = {1, -1, 0};
    const fr_vec3 c = {0, 1, 0};
    assert_false(fr_ray_intersects_triangle((fr_ray){{-5, 0, 0}, {1, 0, 0}}, a, b, c, NULL, NULL));
    assert_false(fr_ray_intersects_triangle((fr_ray){{0, -1, 1}, {0, 0, -1}}, a, b, b, NULL, NULL));
    assert_false(fr_ray_intersects_triangle((fr_ray){0}, a, b, c, NULL, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ray_meets_a_plane_ahead_from_either_side),
        cmocka_unit_test(a_ray_enters_a_box_at_its_first_face),
        cmocka_unit_test(a_ray_along_a_face_or_an_edge_hits_the_box),
        cmocka_unit_test(a_ray_enters_a_sphere_at_the_lesser_root),
        cmocka_unit_test(a_small_distant_sphere_is_hit_up_to_its_tangent),
        cmocka_unit_test(a_ray_hits_a_triangle_where_it_was_aimed),
        cmocka_unit_test(a_triangle_has_its_edges_and_vertices_from_either_side),
        cmocka_unit_test(no_ray_slips_through_the_edges_or_vertices_of_a_closed_mesh),
        cmocka_unit_test(a_triangle_without_area_as_the_ray_sees_it_is_missed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// The stock effect against XNA's formulas, worked in double for every pixel of a triangle.
#include "rig.h"

#include "math/double.h"

#include <stdlib.h>

enum {
    SIZE = 48,
    CASE_COUNT = 400,
};

#define TOLERANCE 2e-4

typedef struct vertex {
    fr_vec3 position;
    fr_vec4 color;
    fr_vec2 uv;
    fr_vec3 normal;
} vertex;

// The effect points into this.
typedef struct scene {
    fr_convention convention;
    vertex vertices[3];
    uint32_t color_components;
    fr_vec4 texels[2][2];
    fr_vec3 eye, target;
    fr_vec4 color;
    fr_vec3 specular;
    fr_effect_lighting lighting;
    fr_effect_fog fog;
    fr_effect effect;
} scene;

// ---- Random scenes --------------------------------------------------------------------------------------------------

static float between(uint64_t *seed, double low, double high) {
    return (float)random_between(seed, low, high);
}

static bool coin(uint64_t *seed) {
    return random_bits(seed) & 1;
}

static fr_vec3 random_vec3(uint64_t *seed, double low, double high) {
    const float x = between(seed, low, high);
    const float y = between(seed, low, high);
    return (fr_vec3){x, y, between(seed, low, high)};
}

static fr_vec4 random_color(uint64_t *seed) {
    const fr_vec3 rgb = random_vec3(seed, 0, 1);
    return (fr_vec4){rgb.x, rgb.y, rgb.z, between(seed, 0.3, 1)};
}

// The triangle is wide open to the eye. The world matrix shears it, and may mirror it.
static void place(scene *s, uint64_t *seed) {
    s->effect.world = fr_mat4_identity();
    for (int i = 0; i < 15; i++) {
        s->effect.world.m[i] += i % 4 == 3 ? 0 : between(seed, -0.2, 0.2);
    }
    s->effect.world.m[0] *= coin(seed) ? -1.3F : 0.9F;
    s->eye = fr_vec3_add(random_vec3(seed, -0.7, 0.7), (fr_vec3){0, 0, 3});
    s->target = random_vec3(seed, -0.2, 0.2);
    s->effect.view = fr_look_at(s->convention, s->eye, s->target, (fr_vec3){0, 1, 0}, NULL);
    s->effect.projection = fr_perspective(s->convention, 0.8F, 1, 0.5F, 20, NULL);
    const fr_vec3 corners[3] = {{-1.2F, -1, 0.4F}, {1.2F, -1, 0}, {0, 1.2F, -0.4F}};
    for (int i = 0; i < 3; i++) {
        const fr_vec3 uv = random_vec3(seed, 0, 1);
        s->vertices[i] = (vertex){corners[i], random_color(seed), {uv.x, uv.y}};
        s->vertices[i].normal = fr_vec3_add(random_vec3(seed, -1, 1), (fr_vec3){0, 0, 1.5F});
    }
}

static void paint(scene *s, uint64_t *seed) {
    for (int i = 0; i < 4; i++) {
        s->texels[i / 2][i % 2] = random_color(seed);
    }
    s->color_components = coin(seed) ? 0 : 3U + coin(seed);
    s->color = random_color(seed);
    s->specular = random_vec3(seed, 0, 1);
    s->lighting.ambient = random_vec3(seed, 0, 0.4);
    for (fr_effect_light *light = s->lighting.lights; light < s->lighting.lights + FR_EFFECT_LIGHTS; light++) {
        light->direction = fr_vec3_sub(random_vec3(seed, -2, 2), (fr_vec3){0, 0, 1});
        light->diffuse = random_vec3(seed, 0, coin(seed));
        light->specular = random_vec3(seed, 0, coin(seed));
    }
    s->fog.color = random_vec3(seed, 0, 1);
    s->fog.start = between(seed, 2, 3);
    s->fog.end = random_bits(seed) % 8 ? between(seed, 3.2, 5) : s->fog.start;

    fr_effect *effect = &s->effect;
    effect->color = coin(seed) ? &s->color : NULL;
    effect->emissive = random_vec3(seed, 0, 0.4 * coin(seed));
    effect->ignore_vertex_color = random_bits(seed) % 4 == 0;
    effect->lighting = random_bits(seed) % 4 ? &s->lighting : NULL;
    effect->per_pixel_lighting = coin(seed);
    effect->specular = coin(seed) ? &s->specular : NULL;
    effect->specular_power = coin(seed) ? between(seed, 1, 60) : 0;
    effect->fog = coin(seed) ? &s->fog : NULL;
}

// ---- The formulas ---------------------------------------------------------------------------------------------------

static double saturate(double x) {
    return fmin(fmax(x, 0), 1);
}

#define CHANNEL(vector, index) ((double)((const float *)&(vector))[index])

static fr_dvec3 in_world(const scene *s, int corner) {
    return fr_dmat4_transform_point(fr_dmat4_from(s->effect.world), fr_dvec3_from(s->vertices[corner].position));
}

// At right angles to two transformed tangents, and on the side to which the normal itself is taken.
static fr_dvec3 normal_in_world(const scene *s, int corner) {
    const fr_dmat4 world = fr_dmat4_from(s->effect.world);
    const fr_dvec3 normal = fr_dvec3_from(s->vertices[corner].normal);
    const fr_dvec3 tangent = fr_dvec3_cross(normal, (fr_dvec3){1, 0, 0});
    const fr_dvec3 across = fr_dvec3_cross(fr_dmat4_transform_direction(world, tangent),
                                           fr_dmat4_transform_direction(world, fr_dvec3_cross(normal, tangent)));
    return fr_dvec3_normalize(
        fr_dvec3_scale(across, fr_dvec3_dot(across, fr_dmat4_transform_direction(world, normal))));
}

typedef struct light_sum {
    double diffuse, highlight;
    bool on_terminator; // where a highlight ends abruptly
} light_sum;

// The diffuse part is not yet multiplied by alpha.
static light_sum light_at(const scene *s, int channel, fr_dvec3 position, fr_dvec3 normal) {
    const fr_effect *effect = &s->effect;
    const fr_dvec3 to_eye = fr_dvec3_normalize(fr_dvec3_sub(fr_dvec3_from(s->eye), position));
    light_sum sum = {.diffuse = effect->lighting ? CHANNEL(s->lighting.ambient, channel) : 1};
    for (int i = 0; effect->lighting && i < FR_EFFECT_LIGHTS; i++) {
        const fr_effect_light *light = &s->lighting.lights[i];
        const fr_dvec3 to_light = fr_dvec3_normalize(fr_dvec3_scale(fr_dvec3_from(light->direction), -1));
        const double n_dot_l = fr_dvec3_dot(normal, to_light);
        const double n_dot_h = fr_dvec3_dot(normal, fr_dvec3_normalize(fr_dvec3_add(to_eye, to_light)));
        const double power = effect->specular_power > 0 ? effect->specular_power : 16;
        sum.diffuse += CHANNEL(light->diffuse, channel) * fmax(n_dot_l, 0);
        sum.highlight += n_dot_l >= 0 ? CHANNEL(light->specular, channel) * pow(fmax(n_dot_h, 0), power) : 0;
        sum.on_terminator |= fabs(n_dot_l) < TOLERANCE;
    }
    sum.diffuse = sum.diffuse * (effect->color ? CHANNEL(s->color, channel) : 1) + CHANNEL(effect->emissive, channel);
    sum.highlight *= effect->specular ? CHANNEL(s->specular, channel) : 1;
    return sum;
}

static double fog_at(const scene *s, fr_dvec3 position) {
    const fr_dvec3 eye = fr_dvec3_from(s->eye);
    const fr_dvec3 ahead = fr_dvec3_normalize(fr_dvec3_sub(fr_dvec3_from(s->target), eye));
    const double distance = fr_dvec3_dot(fr_dvec3_sub(position, eye), ahead);
    return s->fog.start == s->fog.end ? 1 : saturate((distance - s->fog.start) / (s->fog.end - s->fog.start));
}

static double vertex_color(const scene *s, int corner, int channel) {
    const bool used = !s->effect.ignore_vertex_color && channel < (int)s->color_components;
    return used ? CHANNEL(s->vertices[corner].color, channel) : 1;
}

// Bilinear and clamped.
static double texel_at(const scene *s, const double weights[3], int channel) {
    double u = -0.5;
    double v = -0.5;
    for (int i = 0; i < 3; i++) {
        u += 2 * weights[i] * s->vertices[i].uv.x;
        v += 2 * weights[i] * s->vertices[i].uv.y;
    }
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        sum += CHANNEL(s->texels[i / 2][i % 2], channel) * saturate(i % 2 ? u : 1 - u) * saturate(i / 2 ? v : 1 - v);
    }
    return s->effect.texture ? sum : 1;
}

static double alpha_at(const scene *s, const double weights[3]) {
    double alpha = 0;
    for (int i = 0; i < 3; i++) {
        alpha += weights[i] * vertex_color(s, i, 3);
    }
    return alpha * texel_at(s, weights, 3) * (s->effect.color ? s->color.w : 1);
}

// NaN where either of two answers is right.
static double color_at(const scene *s, const double weights[3], int channel) {
    const bool per_pixel = s->effect.lighting && s->effect.per_pixel_lighting;
    const double opacity = s->effect.color ? s->color.w : 1;
    fr_dvec3 position = {0};
    fr_dvec3 normal = {0};
    double color = 0;
    double highlight = 0;
    double fog = 0;
    for (int i = 0; i < 3; i++) {
        const light_sum lit = light_at(s, channel, in_world(s, i), normal_in_world(s, i));
        position = fr_dvec3_add_scaled(position, in_world(s, i), weights[i]);
        normal = fr_dvec3_add_scaled(normal, normal_in_world(s, i), weights[i]);
        color += weights[i] * saturate(vertex_color(s, i, channel) * (per_pixel ? 1 : lit.diffuse * opacity));
        highlight += weights[i] * saturate(lit.highlight);
        fog += s->effect.fog ? weights[i] * fog_at(s, in_world(s, i)) : 0;
    }
    if (per_pixel) {
        const light_sum lit = light_at(s, channel, position, fr_dvec3_normalize(normal));
        color *= lit.diffuse * opacity;
        highlight = lit.on_terminator ? NAN : lit.highlight;
    }
    const double alpha = alpha_at(s, weights);
    color = color * texel_at(s, weights, channel) + highlight * alpha;
    return color + (CHANNEL(s->fog.color, channel) * alpha - color) * fog;
}

// The corners' shares of the point that a pixel sees. All are positive inside the triangle.
static void weigh(const scene *s, int column, int row, double weights[3]) {
    const double center = s->convention.pixel_center == FR_PIXEL_CENTER_HALF ? 0.5 : 0;
    const double x = 2 * (column + center) / SIZE - 1;
    const double y = (2 * (row + center) / SIZE - 1) * (s->convention.ndc_y == FR_Y_UP ? -1 : 1);
    const fr_dmat4 to_clip = fr_dmat4_then(fr_dmat4_from(s->effect.view), fr_dmat4_from(s->effect.projection));
    double dx[3];
    double dy[3];
    for (int i = 0; i < 3; i++) {
        const fr_dvec3 p = in_world(s, i);
        const fr_dvec3 clip = fr_dmat4_transform_point(to_clip, p);
        const double w = p.x * to_clip.m[3] + p.y * to_clip.m[7] + p.z * to_clip.m[11] + to_clip.m[15];
        dx[i] = clip.x - x * w;
        dy[i] = clip.y - y * w;
    }
    const fr_dvec3 shares = fr_dvec3_cross((fr_dvec3){dx[0], dx[1], dx[2]}, (fr_dvec3){dy[0], dy[1], dy[2]});
    const double total = shares.x + shares.y + shares.z;
    weights[0] = shares.x / total;
    weights[1] = shares.y / total;
    weights[2] = shares.z / total;
}

// ---- Tests ----------------------------------------------------------------------------------------------------------

static fr_geometry *create_triangle(const rig *r, const scene *s) {
    const vertex *v = s->vertices;
    const fr_attribute color = {&v->color, s->color_components, sizeof *v, .role = FR_ROLE_COLOR};
    const fr_geometry_desc desc = {
        .vertex_count = 3,
        .attributes = {{&v->position, 3, sizeof *v},
                       {&v->uv, 2, sizeof *v, .role = FR_ROLE_UV},
                       {&v->normal, 3, sizeof *v, .role = FR_ROLE_NORMAL},
                       s->color_components ? color : (fr_attribute){0}},
    };
    fr_geometry *geometry = NULL;
    assert_ok(fr_geometry_create(r->context, &desc, &geometry, &error));
    return geometry;
}

// Returns how many pixels the triangle covers.
static int check_scene(const rig *r, const scene *s) {
    static fr_vec4 pixels[SIZE][SIZE];
    fr_geometry *geometry = create_triangle(r, s);
    const fr_pass pass = {s->convention, &(fr_image){pixels, SIZE, SIZE, FR_FORMAT_RGBA32F},
                          .draws = &(fr_draw){geometry, &s->effect}, .draw_count = 1};
    assert_ok(fr_rasterize(r->rasterizer, &pass, &error));
    fr_geometry_destroy(geometry);

    int covered = 0;
    for (int i = 0; i < SIZE * SIZE; i += 7) {
        const fr_vec4 pixel = pixels[i / SIZE][i % SIZE];
        double weights[3];
        weigh(s, i % SIZE, i / SIZE, weights);
        const double inside = fmin(weights[0], fmin(weights[1], weights[2]));
        if (inside < -1e-3) {
            assert_near(pixel.w, 0, 0);
        } else if (inside > 1e-3) {
            covered++;
            assert_near(pixel.w, alpha_at(s, weights), TOLERANCE);
            for (int channel = 0; channel < 3; channel++) {
                const double expected = color_at(s, weights, channel);
                if (!isnan(expected)) {
                    assert_near(CHANNEL(pixel, channel), expected, TOLERANCE);
                }
            }
        }
    }
    return covered;
}

static void check_formulas(const rig *r) {
    const fr_convention conventions[] = {fr_convention_xna(), fr_convention_direct3d(), fr_convention_opengl(),
                                         fr_convention_vulkan(), fr_convention_opencv()};
    const fr_sampler clamping = {FR_ADDRESS_CLAMP, FR_ADDRESS_CLAMP};
    uint64_t seed = 1;
    for (int i = 0; i < CASE_COUNT; i++) {
        scene s = {.convention = conventions[i % 5], .effect.sampler = &clamping};
        place(&s, &seed);
        paint(&s, &seed);
        const fr_texture_desc desc = {&(fr_image){s.texels, 2, 2, FR_FORMAT_RGBA32F}, .level_count = 1};
        fr_texture *texture = NULL;
        assert_ok(fr_texture_create(r->context, &desc, &texture, &error));
        s.effect.texture = coin(&seed) ? texture : NULL;
        assert_true(check_scene(r, &s) > 40);
        fr_texture_destroy(texture);
    }
}

TEST(every_mix_of_features_follows_the_formulas) {
    on_each_isa(check_formulas);
}

// A point for each alpha, under a zeroed effect but for the test. What is dropped must leave depth alone too.
static void check_alpha_test(const rig *r) {
    struct point {
        float position[3];
        uint8_t color[4];
    } points[256];
    for (int i = 0; i < 256; i++) {
        points[i] = (struct point){{((float)i + 0.5F) / 128 - 1, 0, 0.25F}, {255, 0, 0, (uint8_t)i}};
    }
    const fr_geometry_desc desc = {
        .topology = FR_POINT_LIST,
        .vertex_count = 256,
        .attributes = {{points->position, 3, sizeof *points},
                       {points->color, 4, sizeof *points, FR_COMPONENT_UNORM8, FR_ROLE_COLOR}},
    };
    fr_geometry *geometry = NULL;
    assert_ok(fr_geometry_create(r->context, &desc, &geometry, &error));
    for (int test = 0; test < 8 * 4; test++) {
        const int compare = test / 4;
        const int reference = (const int[]){0, 1, 128, 255}[test % 4];
        const fr_effect effect = {.alpha_compare = FR_COMPARE_NEVER + compare, .reference_alpha = (uint8_t)reference};
        float depths[256];
        const fr_pass pass = {.depth = &(fr_image){depths, 256, 1, FR_FORMAT_R32F},
                              .draws = &(fr_draw){geometry, &effect}};
        float *reds = rig_draw(r, pass, 256, 1);
        for (int i = 0; i < 256; i++) {
            const bool kept[] = {false,           (i < reference), i == reference, i <= reference,
                                 (i > reference), i != reference,  i >= reference, true};
            assert_near(reds[i], kept[compare], 1e-6);
            assert_near(depths[i], kept[compare] ? 0.25 : 1, 0);
        }
        free(reds);
    }
    fr_geometry_destroy(geometry);
}

TEST(the_alpha_test_keeps_the_bytes_that_compare_so) {
    on_each_isa(check_alpha_test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mix_of_features_follows_the_formulas),
        cmocka_unit_test(the_alpha_test_keeps_the_bytes_that_compare_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

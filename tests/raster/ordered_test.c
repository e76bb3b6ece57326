// Draws whose order matters, and the formats that they write, against a pipeline in double that takes one sample at a
// time.
#include "rig.h"

#include "support/isas.h"
#include "support/ray_cast.h"
#include "support/shape.h"

#include <stdlib.h>

enum {
    WIDTH = 128,
    HEIGHT = 32,
    PIXELS = WIDTH * HEIGHT,
    BOXES = 6,
    DRAWS = 12
};

// A rectangle of pixels at one depth. Its upright edges may lie far past the guard band, so that it is clipped.
typedef struct box {
    float left, top, right, bottom, z, color[4];
    bool back;
} box;

typedef struct scripted_draw {
    box boxes[BOXES];
    fr_draw draw;
    fr_shader shader;
    fr_stencil stencils[2];
    fr_blend blend;
} scripted_draw;

static void color_vertex(const void *uniforms, fr_vertex_batch *batch) {
    (void)uniforms;
    memcpy(batch->varyings, batch->attributes + 3, 4 * sizeof(fr_lanes));
}

static bool is_discarded(int x, int y) {
    return (x + 2 * y) % 3 == 0;
}

static void color_pixel(const void *uniforms, fr_pixel_batch *batch) {
    (void)uniforms;
    memcpy(batch->color, batch->varyings, sizeof batch->color);
    for (uint32_t i = 0; i < batch->count; i++) {
        batch->discard[i] = is_discarded((int)batch->x[i], (int)batch->y[i]);
        batch->depth[i] = 1 - batch->depth[i];
    }
}

// ---- Seeded draws ---------------------------------------------------------------------------------------------------

static unsigned pick(uint64_t *seed, unsigned count) {
    return (unsigned)(random_bits(seed) % count);
}

static box random_box(uint64_t *seed) {
    box b;
    b.left = pick(seed, 5) ? (float)pick(seed, 4 * WIDTH) / 4 - 20 : -65536;
    b.right = fmaxf(b.left, 0) + (float)pick(seed, 300) / 4;
    b.top = (float)pick(seed, 4 * HEIGHT) / 4 - 8;
    b.bottom = b.top + (float)pick(seed, 100) / 4;
    b.z = (float)(1 + pick(seed, 7)) / 8;
    for (int i = 0; i < 4; i++) {
        b.color[i] = (float)random_between(seed, -0.1, 1.1);
    }
    b.back = pick(seed, 2);
    return b;
}

static fr_stencil random_stencil(uint64_t *seed) {
    fr_stencil s = {0};
    s.compare = pick(seed, 9);
    s.on_fail = pick(seed, 8);
    s.on_depth_fail = pick(seed, 8);
    s.on_pass = pick(seed, 8);
    s.reference = (uint8_t)(pick(seed, 4) - 1);
    s.ignored_bits = pick(seed, 2) ? 0 : (uint8_t)pick(seed, 256);
    s.kept_bits = pick(seed, 2) ? 0 : (uint8_t)pick(seed, 256);
    return s;
}

static fr_blend_equation random_equation(uint64_t *seed) {
    fr_blend_equation equation;
    equation.source = pick(seed, 16);
    equation.target = pick(seed, 16);
    equation.op = pick(seed, 5);
    return equation;
}

// Half of the draws leave the nearest to win, so that the two paths take turns.
static void script_draw(scripted_draw *s, uint64_t *seed) {
    *s = (scripted_draw){.shader = {color_vertex, color_pixel, .varying_count = 4}};
    for (int i = 0; i < BOXES; i++) {
        s->boxes[i] = random_box(seed);
    }
    s->draw.shader = &s->shader;
    s->draw.depth_compare = pick(seed, 2) ? FR_COMPARE_LESS_EQUAL : FR_COMPARE_DEFAULT;
    if (pick(seed, 2)) {
        return;
    }
    s->stencils[0] = random_stencil(seed);
    s->stencils[1] = random_stencil(seed);
    s->blend.color = random_equation(seed);
    s->blend.alpha = random_equation(seed);
    s->blend.constant = (fr_vec4){0.2F, 0.9F, 0.5F, 0.7F};
    s->draw.depth_compare = pick(seed, 9);
    s->draw.keep_depth = pick(seed, 3) == 0;
    s->draw.stencil = pick(seed, 2) ? &s->stencils[0] : NULL;
    s->draw.back_stencil = pick(seed, 3) ? NULL : &s->stencils[1];
    s->draw.blend = pick(seed, 3) ? &s->blend : NULL;
    s->draw.kept_channels = pick(seed, 3) ? 0 : pick(seed, 16);
    s->shader.discards = pick(seed, 3) == 0;
    s->shader.writes_depth = pick(seed, 3) == 0;
}

static fr_geometry *geometry_of(const rig *r, const box *boxes) {
    float vertices[BOXES][6][7];
    for (int i = 0; i < BOXES; i++) {
        const box *b = &boxes[i];
        const float corners[6][2] = {{b->left, b->top},  {b->left, b->bottom}, {b->right, b->top},
                                     {b->right, b->top}, {b->left, b->bottom}, {b->right, b->bottom}};
        for (int j = 0; j < 6; j++) {
            memcpy(vertices[i][j], corners[b->back ? 5 - j : j], sizeof corners[0]);
            vertices[i][j][2] = b->z;
            memcpy(&vertices[i][j][3], b->color, sizeof b->color);
        }
    }
    const fr_geometry_desc desc = {
        .vertex_count = 6 * BOXES,
        .attributes = {{vertices, 3, sizeof vertices[0][0]}, {&vertices[0][0][3], 4, sizeof vertices[0][0]}},
    };
    fr_geometry *geometry = NULL;
    assert_ok(fr_geometry_create(r->context, &desc, &geometry, &error));
    return geometry;
}

// ---- The pipeline in double -----------------------------------------------------------------------------------------

typedef struct sample {
    double color[4], depth;
    int stencil;
} sample;

static bool holds(fr_compare compare, fr_compare fallback, double a, double b) {
    const bool outcomes[] = {false, (a < b), a == b, a <= b, (a > b), a != b, a >= b, true};
    return outcomes[(compare ? compare : fallback) - FR_COMPARE_NEVER];
}

static double factor(fr_blend_factor which, double fallback, const double *s, const double *t, const double *k, int i) {
    const double values[] = {
        fallback, 0,    1,        s[i], 1 - s[i], s[3], 1 - s[3], t[i],
        1 - t[i], t[3], 1 - t[3], k[i], 1 - k[i], k[3], 1 - k[3], i == 3 ? 1 : fmin(s[3], 1 - t[3])};
    return values[which];
}

static double blended(const fr_blend *blend, const double *s, const double *t, int i) {
    const double k[4] = {blend->constant.x, blend->constant.y, blend->constant.z, blend->constant.w};
    const fr_blend_equation e = i < 3 ? blend->color : blend->alpha;
    const double a = s[i] * factor(e.source, 1, s, t, k, i);
    const double b = t[i] * factor(e.target, 0, s, t, k, i);
    const double results[] = {a + b, a - b, b - a, fmin(s[i], t[i]), fmax(s[i], t[i])};
    return results[e.op];
}

static bool passes_stencil(const fr_stencil *rule, bool depth_passes, int *stored) {
    const int mask = 255 - rule->ignored_bits;
    const bool passes = holds(rule->compare, FR_COMPARE_ALWAYS, rule->reference & mask, *stored & mask);
    const int old = *stored;
    const int results[] = {
        old, 0, rule->reference, old + (old < 255), old - (old > 0), 255 - old, (old + 1) % 256, (old + 255) % 256};
    const int result = results[!passes ? rule->on_fail : depth_passes ? rule->on_pass : rule->on_depth_fail];
    *stored = (old & rule->kept_bits) | (result & ~rule->kept_bits);
    return passes;
}

static void merge(const scripted_draw *s, const box *b, bool clamps, sample *target) {
    const double depth = s->shader.writes_depth ? 1 - b->z : b->z;
    const bool depth_passes = holds(s->draw.depth_compare, FR_COMPARE_LESS, depth, target->depth);
    const fr_stencil *rule = b->back && s->draw.back_stencil ? s->draw.back_stencil : s->draw.stencil;
    if ((rule && !passes_stencil(rule, depth_passes, &target->stencil)) || !depth_passes) {
        return;
    }
    target->depth = s->draw.keep_depth ? target->depth : depth;
    double source[4];
    for (int i = 0; i < 4; i++) {
        source[i] = clamps ? fmin(fmax(b->color[i], 0), 1) : b->color[i];
    }
    const sample old = *target;
    for (int i = 0; i < 4; i++) {
        const double value = s->draw.blend ? blended(s->draw.blend, source, old.color, i) : source[i];
        if (!(s->draw.kept_channels >> i & 1)) {
            target->color[i] = clamps ? fmin(fmax(value, 0), 1) : value;
        }
    }
}

static sample run_sample(const scripted_draw *script, double x, double y, bool clamps) {
    sample result = {{0.25, 0.5, 0.75, 0.5}, 1, 1};
    for (const scripted_draw *s = script; s != script + DRAWS; s++) {
        for (const box *b = s->boxes; b != s->boxes + BOXES; b++) {
            const bool covered = x >= b->left && x < b->right && y >= b->top && y < b->bottom;
            if (covered && !(s->shader.discards && is_discarded((int)x, (int)y))) {
                merge(s, b, clamps, &result);
            }
        }
    }
    return result;
}

// The mean colour, with the first sample's depth and stencil.
static sample run_pixel(const scripted_draw *script, int x, int y, uint32_t samples, bool clamps) {
    static const double pattern[4][2] = {{0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}};
    if (samples == 1) {
        return run_sample(script, x + 0.5, y + 0.5, clamps);
    }
    sample mean = run_sample(script, x + pattern[0][0], y + pattern[0][1], clamps);
    for (int i = 1; i < 4; i++) {
        const sample next = run_sample(script, x + pattern[i][0], y + pattern[i][1], clamps);
        for (int channel = 0; channel < 4; channel++) {
            mean.color[channel] += (next.color[channel] - mean.color[channel]) / (i + 1);
        }
    }
    return mean;
}

// ---- Comparing ------------------------------------------------------------------------------------------------------

static double half_value(uint16_t half) {
    const int exponent = half >> 10 & 31;
    return (half >> 15 ? -1 : 1) * ldexp((half & 1023) + (exponent ? 1024 : 0), (exponent ? exponent : 1) - 25);
}

static double stored_channel(const fr_image *image, size_t pixel, int channel) {
    if (image->format == FR_FORMAT_RGBA32F) {
        return ((const float *)image->pixels)[4 * pixel + channel];
    }
    if (image->format == FR_FORMAT_RGBA16F) {
        return half_value(((const uint16_t *)image->pixels)[4 * pixel + channel]);
    }
    const bool swapped = (image->format == FR_FORMAT_BGRA8 || image->format == FR_FORMAT_BGRA8_SRGB) && channel < 3;
    const bool srgb = (image->format == FR_FORMAT_RGBA8_SRGB || image->format == FR_FORMAT_BGRA8_SRGB) && channel < 3;
    const double code = ((const uint8_t *)image->pixels)[4 * pixel + (swapped ? 2 - channel : channel)];
    return srgb ? srgb_decode(code) : code / 255;
}

// In `pass_count` passes, each loading what the one before it stored.
static void draw_script(const rig *r, scripted_draw *script, fr_pass pass, uint32_t pass_count) {
    const fr_instance instance = pixel_instance(WIDTH, HEIGHT);
    fr_geometry *geometries[DRAWS];
    fr_draw draws[DRAWS];
    for (int i = 0; i < DRAWS; i++) {
        draws[i] = script[i].draw;
        draws[i].geometry = geometries[i] = geometry_of(r, script[i].boxes);
        draws[i].instances = &instance;
    }
    pass.convention = fr_convention_webgpu();
    pass.clear_color = (fr_vec4){0.25F, 0.5F, 0.75F, 0.5F};
    pass.clear_stencil = 1;
    pass.draw_count = DRAWS / pass_count;
    for (pass.draws = draws; pass.draws != draws + DRAWS; pass.draws += pass.draw_count) {
        assert_ok(fr_rasterize(r->rasterizer, &pass, &error));
        pass.load_color = pass.load_depth = pass.load_stencil = true;
    }
    for (int i = 0; i < DRAWS; i++) {
        fr_geometry_destroy(geometries[i]);
    }
}

// Each blend reads a target that was rounded to its format, and later blends can double that error.
static void check_script(uint64_t seed, fr_format format, uint32_t samples, uint32_t pass_count, double tolerance) {
    scripted_draw script[DRAWS];
    for (int i = 0; i < DRAWS; i++) {
        script_draw(&script[i], &seed);
    }
    static float colors[2][4 * PIXELS];
    static uint32_t depths[2][PIXELS];
    memset(colors, 0, sizeof colors);
    rig r;
    for (size_t i = 0; i < ISA_COUNT; i++) {
        if (!rig_open(&r, isas[i])) {
            continue;
        }
        const fr_pass pass = {.color = &(fr_image){colors[i > 0], WIDTH, HEIGHT, format, 0},
                              .depth = &(fr_image){depths[i > 0], WIDTH, HEIGHT, FR_FORMAT_D24S8, 0},
                              .samples = samples};
        draw_script(&r, script, pass, pass_count);
        assert_memory_equal(colors[i > 0], colors[0], sizeof colors[0]);
        assert_memory_equal(depths[i > 0], depths[0], sizeof depths[0]);
        rig_close(&r);
    }
    const fr_image image = {colors[0], WIDTH, HEIGHT, format, 0};
    for (int i = 0; i < PIXELS; i++) {
        const sample expected = run_pixel(script, i % WIDTH, i / WIDTH, samples, format <= FR_FORMAT_BGRA8);
        assert_int_equal(depths[0][i] >> 24, expected.stencil);
        assert_near(depths[0][i] & 0xffffff, expected.depth * 0xffffff, 0.5);
        for (int channel = 0; channel < 4; channel++) {
            const double value = expected.color[channel];
            assert_near(stored_channel(&image, i, channel), value, tolerance * fmax(1, fabs(value)));
        }
    }
}

TEST(depth_stencil_and_blending_follow_the_order_of_submission) {
    for (uint64_t seed = 0; seed < 30; seed++) {
        check_script(seed, FR_FORMAT_RGBA32F, seed % 2 ? 4 : 1, 1, 1e-5);
    }
}

TEST(a_pass_can_go_on_from_another) {
    for (uint64_t seed = 100; seed < 106; seed++) {
        check_script(seed, FR_FORMAT_RGBA32F, 1, 4, 1e-5);
    }
}

TEST(every_format_is_blended_into_and_loaded) {
    for (fr_format format = FR_FORMAT_RGBA8_SRGB; format <= FR_FORMAT_RGBA16F; format++) {
        const double tolerance = format == FR_FORMAT_RGBA16F ? 0.004 : 0.025;
        check_script(200 + format, format, 1, 3, tolerance);
        check_script(300 + format, format, 4, 1, tolerance);
    }
}

// ---- Half floats ----------------------------------------------------------------------------------------------------

static void copy_pixel(const void *uniforms, fr_pixel_batch *batch) {
    const float *values = uniforms;
    for (uint32_t i = 0; i < batch->count; i++) {
        for (int channel = 0; channel < 4; channel++) {
            batch->color[channel][i] = values[4 * (int)(batch->y[i] * 250 + batch->x[i]) + channel];
        }
    }
}

// For each finite half: itself, and just short of, at and just past halfway to the next.
static void check_half_rounding(const rig *r) {
    enum {
        HALVES = 0x7c00,
        SIZE = 250 * 127
    };
    static float values[SIZE][4];
    static uint16_t halves[SIZE][4];
    for (int i = 0; i < HALVES; i++) {
        const float halfway = (float)((half_value((uint16_t)i) + half_value((uint16_t)(i + 1))) / 2);
        memcpy(values[i],
               (float[]){-(float)half_value((uint16_t)i), nextafterf(halfway, 0), halfway, nextafterf(halfway, 1e9F)},
               sizeof values[i]);
    }
    memcpy(values[HALVES], (float[]){INFINITY, -1e30F, NAN, 1e-30F}, sizeof values[0]);
    const tagged_vertex cover_all[] = {{0, 0, 0, 0}, {999, 0, 0, 0}, {0, 999, 0, 0}};
    fr_geometry *geometry = tagged_geometry(r, cover_all, 3);
    const fr_instance instance = pixel_instance(250, 127);
    fr_draw draw = {geometry, .instances = &instance, .shader = &(fr_shader){.pixel = copy_pixel}, .uniforms = values};
    fr_pass pass = {fr_convention_webgpu(), &(fr_image){halves, 250, 127, FR_FORMAT_RGBA16F, 0}, .draws = &draw,
                    .draw_count = 1};
    // The second pass loads and stores every pixel, and changes none.
    for (int attempt = 0; attempt < 2; attempt++) {
        assert_ok(fr_rasterize(r->rasterizer, &pass, &error));
        for (int i = 0; i < HALVES; i++) {
            const uint16_t expected[4] = {(uint16_t)(0x8000 | i), (uint16_t)i, (uint16_t)(i + i % 2),
                                          (uint16_t)(i + 1)};
            assert_memory_equal(halves[i], expected, sizeof expected);
        }
        assert_memory_equal(halves[HALVES], ((uint16_t[]){0x7c00, 0xfc00, 0x7e00, 0}), sizeof halves[0]);
        pass.load_color = true;
        draw.kept_channels = FR_ALL_CHANNELS;
    }
    fr_geometry_destroy(geometry);
}

TEST(half_floats_round_to_the_nearest_and_load_back) {
    on_each_isa(check_half_rounding);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depth_stencil_and_blending_follow_the_order_of_submission),
        cmocka_unit_test(a_pass_can_go_on_from_another),
        cmocka_unit_test(every_format_is_blended_into_and_loaded),
        cmocka_unit_test(half_floats_round_to_the_nearest_and_load_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

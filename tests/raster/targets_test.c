// Several targets a pass, against a model that draws rectangles one sample at a time.
#include "pixels.h"
#include "rig.h"

#define WIDTH 150 // whole tiles, tiles that hang over the edge, and a column of them that nothing touches
#define HEIGHT 70
#define DRAWS 7
#define COLOR FR_MAX_TARGETS // here, the pass's `color` comes after its targets
#define SLOTS (FR_MAX_TARGETS + 1)

typedef struct rectangle {
    float left, top, right, bottom, depth;
    float colors[SLOTS][4];
    uint32_t integer;
    bool is_integer[SLOTS];
    bool discards; // every third diagonal
} rectangle;

typedef struct scene {
    fr_pass pass;
    fr_image images[SLOTS], before[SLOTS];
    fr_draw draws[DRAWS];
    fr_geometry *geometries[DRAWS];
    rectangle rectangles[DRAWS];
} scene;

static double shaded(const rectangle *r, int slot, int channel, uint32_t x, uint32_t y) {
    return r->is_integer[slot] ? r->integer + x + 256 * y : r->colors[slot][channel] * ((x + y + 36) / 256.0);
}

static void paint(const void *uniforms, fr_pixel_batch *batch) {
    const rectangle *r = uniforms;
    for (uint32_t i = 0; i < batch->count; i++) {
        const uint32_t x = (uint32_t)batch->x[i];
        const uint32_t y = (uint32_t)batch->y[i];
        batch->discard[i] = (float)((x + y) % 3 == 0);
        for (int slot = 0; slot < SLOTS; slot++) {
            fr_lanes *color = slot == COLOR ? batch->color : batch->targets[slot].color;
            for (int channel = 0; channel < 4 && !r->is_integer[slot]; channel++) {
                color[channel][i] = (float)shaded(r, slot, channel, x, y);
            }
            if (slot != COLOR && r->is_integer[slot]) {
                batch->targets[slot].integer[i] = (uint32_t)shaded(r, slot, 0, x, y);
            }
        }
    }
}

static const fr_shader plain = {.pixel = paint};
static const fr_shader discarding = {.pixel = paint, .discards = true};
// Each sample is drawn once under it.
static const fr_stencil once = {.compare = FR_COMPARE_EQUAL, .on_pass = FR_STENCIL_INCREMENT};

static fr_target target_of(const fr_pass *pass, int slot) {
    return slot == COLOR ? (fr_target){pass->color, pass->load_color, pass->clear_color} : pass->targets[slot];
}

static fr_target_state state_of(const fr_draw *draw, int slot) {
    return slot == COLOR ? (fr_target_state){draw->blend, draw->kept_channels} : draw->targets[slot];
}

static bool one_in(uint64_t *seed, uint32_t count) {
    return random_bits(seed) % count == 0;
}

static void choose_targets(scene *s, uint64_t *seed) {
    static const fr_format formats[] = {FR_FORMAT_RGBA8_SRGB, FR_FORMAT_RGBA8,   FR_FORMAT_BGRA8_SRGB, FR_FORMAT_BGRA8,
                                        FR_FORMAT_RGBA16F,    FR_FORMAT_RGBA32F, FR_FORMAT_RGB32F,     FR_FORMAT_R32F,
                                        FR_FORMAT_R32U,       FR_FORMAT_R32U};
    const bool any_load = one_in(seed, 2);
    const bool all_slots = one_in(seed, 4);
    const int certain = (int)(random_bits(seed) % SLOTS);
    for (int slot = 0; slot < SLOTS; slot++) {
        const fr_format format = formats[random_bits(seed) % (slot == COLOR ? 8 : 10)];
        uint64_t same_seed = *seed;
        s->before[slot] = random_image(&same_seed, WIDTH, HEIGHT, format, slot % 3);
        s->images[slot] = random_image(seed, WIDTH, HEIGHT, format, slot % 3);
        if (!all_slots && slot != certain && !one_in(seed, 3)) {
            continue;
        }
        fr_target target = {&s->images[slot], any_load && one_in(seed, 2)};
        if (format == FR_FORMAT_R32U) {
            target.clear_integer = 0x7f800001U + slot; // as a float, a signalling NaN
        } else {
            target.clear_color = (fr_vec4){0.1F * (float)slot, 0.25F, 1, 0.5F};
        }
        if (slot == COLOR) {
            s->pass.color = target.image;
            s->pass.load_color = target.load;
            s->pass.clear_color = target.clear_color;
        } else {
            s->pass.targets[slot] = target;
        }
    }
}

// Edges lie between the samples, which are on odd eighths of a pixel, and off the centres.
static float random_edge(uint64_t *seed, uint32_t first, uint32_t count) {
    const uint64_t bits = random_bits(seed);
    return (float)(first + bits % count) + (bits >> 63 ? 0.25F : 0.75F);
}

static void choose_rectangle(const scene *s, uint64_t *seed, int number, rectangle *r) {
    // As floats: denormals, NaNs of both kinds and signs, and too many digits.
    static const uint32_t integers[] = {0, 0x7f800000, 0x7fc00000, 0xffff0000, 0x80000000, 0x01000001, 0xff800000};
    r->left = random_edge(seed, 0, 60);
    r->top = random_edge(seed, 0, 30);
    r->right = random_edge(seed, 61, 66);
    r->bottom = random_edge(seed, 31, 45);
    r->depth = (float)(random_bits(seed) % 8 * DRAWS + number + 1) / 64;
    r->integer = integers[number];
    for (int slot = 0; slot < SLOTS; slot++) {
        r->is_integer[slot] = s->images[slot].format == FR_FORMAT_R32U;
        for (int channel = 0; channel < 4; channel++) {
            r->colors[slot][channel] = (float)random_between(seed, 0, 1);
        }
    }
}

static void choose_ordered_state(uint64_t *seed, rectangle *r, fr_draw *draw) {
    r->discards = one_in(seed, 3);
    draw->shader = r->discards ? &discarding : &plain;
    draw->stencil = one_in(seed, 3) ? &once : NULL;
    for (int slot = 0; slot < SLOTS; slot++) {
        fr_target_state state = {!r->is_integer[slot] && one_in(seed, 3) ? &fr_blend_over : NULL};
        state.kept_channels = one_in(seed, 4) ? random_bits(seed) % 16 : 0;
        if (slot == COLOR) {
            draw->blend = state.blend;
            draw->kept_channels = state.kept_channels;
        } else {
            draw->targets[slot] = state;
        }
    }
}

static bool passes(const scene *s, int i, double x, double y, double *depth, int *stencil) {
    const rectangle *r = &s->rectangles[i];
    if (x < r->left || x > r->right || y < r->top || y > r->bottom || r->depth >= *depth ||
        (r->discards && ((int)x + (int)y) % 3 == 0) || (s->draws[i].stencil && *stencil)) {
        return false;
    }
    *depth = r->depth;
    *stencil += s->draws[i].stencil != NULL;
    return true;
}

static double expected_sample(const scene *s, int slot, int channel, double x, double y) {
    const fr_target target = target_of(&s->pass, slot);
    const fr_vec4 c = target.clear_color;
    const double clear[4] = {(double)c.x + target.clear_integer, c.y, c.z, c.w};
    const uint32_t *before = pixel_in(&s->before[slot], (size_t)x, (size_t)y);
    double value = target.load ? channel_of(target.image->format, before, channel) : clear[channel];
    double depth = 1;
    int stencil = 0;
    for (int i = 0; i < DRAWS; i++) {
        const fr_target_state state = state_of(&s->draws[i], slot);
        if (passes(s, i, x, y, &depth, &stencil) && !(state.kept_channels >> channel & 1)) {
            const double source = shaded(&s->rectangles[i], slot, channel, (uint32_t)x, (uint32_t)y);
            const double alpha = shaded(&s->rectangles[i], slot, 3, (uint32_t)x, (uint32_t)y);
            value = state.blend ? source * (channel < 3 ? alpha : 1) + value * (1 - alpha) : source;
        }
    }
    return value;
}

static void assert_pixel(const scene *s, int slot, uint32_t x, uint32_t y) {
    static const double eighths[4][2] = {{3, 1}, {7, 3}, {1, 5}, {5, 7}};
    const fr_image *image = &s->images[slot];
    const fr_format format = image->format;
    const int count = format == FR_FORMAT_R32U ? 1 : (int)s->pass.samples;
    const double tolerance = format == FR_FORMAT_R32U      ? 0
                             : format <= FR_FORMAT_BGRA8   ? 0.012
                             : format == FR_FORMAT_RGBA16F ? 1e-3
                                                           : 1e-6;
    for (int channel = 0; (size_t)channel < (format >= FR_FORMAT_R32F ? words_in_pixel(format) : 4); channel++) {
        double sum = 0;
        for (int i = 0; i < count; i++) {
            sum += s->pass.samples == 1
                       ? expected_sample(s, slot, channel, x + 0.5, y + 0.5)
                       : expected_sample(s, slot, channel, x + eighths[i][0] / 8, y + eighths[i][1] / 8);
        }
        assert_near(channel_of(format, pixel_in(image, x, y), channel), sum / count, tolerance);
    }
}

static void assert_targets(const scene *s) {
    for (int slot = 0; slot < SLOTS; slot++) {
        for (uint32_t y = 0; y < HEIGHT && target_of(&s->pass, slot).image; y++) {
            for (uint32_t x = y % 2; x < WIDTH; x += 1 + y % 2 * 2) {
                assert_pixel(s, slot, x, y);
            }
            const uint32_t *padding = pixel_in(&s->images[slot], WIDTH, y);
            assert_int_equal(memcmp(padding, pixel_in(&s->before[slot], WIDTH, y), slot % 3 * sizeof *padding), 0);
        }
    }
}

static void check_random_passes(const rig *r) {
    const fr_instance instance = pixel_instance(WIDTH, HEIGHT);
    for (uint64_t number = 0; number < 24; number++) {
        uint64_t seed = number;
        scene s = {
            .pass = {fr_convention_webgpu(), .samples = number % 2 ? 4 : 1, .draws = s.draws, .draw_count = DRAWS}};
        choose_targets(&s, &seed);
        for (int i = 0; i < DRAWS; i++) {
            rectangle *q = &s.rectangles[i];
            choose_rectangle(&s, &seed, i, q);
            const tagged_vertex corners[] = {{q->left, q->top, q->depth},    {q->right, q->top, q->depth},
                                             {q->left, q->bottom, q->depth}, {q->left, q->bottom, q->depth},
                                             {q->right, q->top, q->depth},   {q->right, q->bottom, q->depth}};
            s.geometries[i] = tagged_geometry(r, corners, 6);
            s.draws[i] = (fr_draw){s.geometries[i], .instances = &instance, .shader = &plain, .uniforms = q};
            // A third of the passes are deferred throughout, and the others change path.
            if (number % 3 && one_in(&seed, 2)) {
                choose_ordered_state(&seed, q, &s.draws[i]);
            }
        }
        assert_ok(fr_rasterize(r->rasterizer, &s.pass, &error));
        assert_targets(&s);
        for (int i = 0; i < DRAWS; i++) {
            fr_geometry_destroy(s.geometries[i]);
        }
        for (int slot = 0; slot < SLOTS; slot++) {
            test_free(s.images[slot].pixels);
            test_free(s.before[slot].pixels);
        }
    }
}

TEST(every_target_gets_what_drawing_in_order_gives) {
    on_each_isa(check_random_passes);
}

static void write_halves(const void *uniforms, fr_pixel_batch *batch) {
    (void)uniforms;
    for (uint32_t i = 0; i < batch->count; i++) {
        for (int channel = 0; channel < 4; channel++) {
            batch->color[channel][i] = batch->targets[0].color[channel][i] = 0.5F;
        }
    }
}

// Red becomes a quarter of the green.
static void dim(const void *uniforms, uint32_t count, float *rgba) {
    (void)uniforms;
    for (uint32_t i = 0; i < count; i++) {
        rgba[i] = rgba[FR_BATCH + i] / 4;
    }
}

// Of three pixels, a shader draws the first two, and an effect draws over the second.
static void check_what_is_for_color_alone(const rig *r) {
    const tagged_vertex two[] = {{2, -9, 0.5F}, {2, 9, 0.5F}, {-9, 0, 0.5F}};
    const tagged_vertex middle[] = {{-0.2F, -1, 0}, {0.2F, -1, 0}, {0, 9, 0}};
    fr_geometry *geometries[] = {tagged_geometry(r, two, 3), tagged_geometry(r, middle, 3)};
    const fr_instance instance = pixel_instance(3, 1);
    const fr_draw draws[] = {{geometries[0], .instances = &instance, .shader = &(fr_shader){.pixel = write_halves}},
                             {geometries[1], &(fr_effect){.color = &(fr_vec4){1, 0.75F, 1, 1}}}};
    for (uint32_t variant = 0; variant < 4; variant++) {
        float color[3];
        float target[3] = {9, 9, 9};
        const bool load = variant / 2;
        const fr_pass pass = {
            .convention = fr_convention_webgpu(),
            .color = &(fr_image){color, 3, 1, FR_FORMAT_R32F},
            .clear_color = {1, 0.125F, 1, 0.25F},
            .unpremultiply = true,
            .tone_map = dim,
            .draws = draws,
            .draw_count = 1 + variant % 2,
            .targets = {{&(fr_image){target, 3, 1, FR_FORMAT_R32F}, load, {3, 1, 1, 0.25F}}},
        };
        assert_ok(fr_rasterize(r->rasterizer, &pass, &error));
        assert_memory_equal(color, ((float[]){0.25F, variant % 2 ? 0.1875F : 0.25F, 0.125F}), sizeof color);
        assert_memory_equal(target, ((float[]){0.5F, 0.5F, load ? 9 : 3}), sizeof target);
    }
    fr_geometry_destroy(geometries[0]);
    fr_geometry_destroy(geometries[1]);
}

TEST(effects_tone_maps_and_straight_alpha_leave_the_targets_alone) {
    on_each_isa(check_what_is_for_color_alone);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_target_gets_what_drawing_in_order_gives),
        cmocka_unit_test(effects_tone_maps_and_straight_alpha_leave_the_targets_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

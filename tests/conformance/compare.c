#include "compare.h"

#include "drivers/drivers.h"
#include "leeway.h"

#include <stdio.h>

// Of all the pixels in a test's scenes, and of those that were drawn.
#define LEAST_DRAWN_SHARE 0.1
#define MOST_UNDECIDED_SHARE 0.15

typedef struct trial {
    scene scene;
    leeway leeways[PIXELS];
    targets ours, theirs;
} trial;

typedef struct verdict {
    uint32_t drawn, undecided, wrong;
    char first_wrong[200];
} verdict;

// Bytes are compared as they are stored, without decoding sRGB.
static double color_of(const scene *s, const targets *t, size_t pixel, size_t channel) {
    if (s->color_format != FR_FORMAT_RGBA32F) {
        return ((const uint8_t *)t->color)[4 * pixel + channel] / 255.0;
    }
    float value;
    memcpy(&value, &t->color[4 * pixel + channel], sizeof value);
    return value;
}

static double depth_of(const scene *s, const targets *t, size_t pixel) {
    float value;
    memcpy(&value, &t->depth[pixel], sizeof value);
    return s->depth_format == FR_FORMAT_D24S8 ? (t->depth[pixel] & 0xffffff) / (double)0xffffff : value;
}

static bool agrees(verdict *v, size_t pixel, const char *what, double ours, double theirs, double tolerance) {
    if (fabs(ours - theirs) <= tolerance) {
        return true;
    }
    if (v->wrong++ == 0) {
        (void)snprintf(v->first_wrong, sizeof v->first_wrong, "at (%zu, %zu) %s is %.9g, not within %.3g of %.9g",
                       pixel % WIDTH, pixel / WIDTH, what, ours, tolerance, theirs);
    }
    return false;
}

static void judge_pixel(const trial *t, size_t i, verdict *v) {
    static const char *const channels[] = {"red", "green", "blue", "alpha"};
    const scene *s = &t->scene;
    for (size_t c = 0; c < 4; c++) {
        // Blending takes floats past 1, and their rounding grows with them.
        const double theirs = color_of(s, &t->theirs, i, c);
        const double tolerance = s->color_tolerance * fmax(1, fabs(theirs)) + t->leeways[i].color;
        if (!agrees(v, i, channels[c], color_of(s, &t->ours, i, c), theirs, tolerance)) {
            return;
        }
    }
    if (s->samples == 1 &&
        agrees(v, i, "depth", depth_of(s, &t->ours, i), depth_of(s, &t->theirs, i), t->leeways[i].depth) &&
        s->depth_format == FR_FORMAT_D24S8) {
        agrees(v, i, "stencil", t->ours.stencil[i], t->theirs.stencil[i], 0);
    }
}

static verdict judge(trial *t, fr_convention convention) {
    frusta_draw(convention, &t->scene, &t->ours);
    verdict v = {0};
    for (size_t i = 0; i < PIXELS; i++) {
        // Scenes are cleared to a red of zero, which no vertex has.
        v.drawn += color_of(&t->scene, &t->theirs, i, 0) != 0;
        if (t->leeways[i].undecided) {
            v.undecided++;
        } else {
            judge_pixel(t, i, &v);
        }
    }
    return v;
}

static trial *ask_driver(const api *a, scene_maker *make, uint32_t number) {
    static trial t;
    author by = begin_scene(a, &t.scene, number);
    make(&by);
    for (uint32_t i = 0; i < t.scene.draw_count && a->restrict_draw; i++) {
        a->restrict_draw(&t.scene.draws[i]);
    }
    a->draw(a, &t.scene, &t.theirs);
    find_leeway(a, &t.scene, t.leeways);
    return &t;
}

void assert_conforms(scene_maker *make, uint32_t count) {
    uint32_t failures = 0;
    for (const api *a = apis; a->preset; a++) {
        uint32_t drawn = 0;
        uint32_t undecided = 0;
        for (uint32_t number = 0; number < count; number++) {
            trial *t = ask_driver(a, make, number);
            const verdict v = judge(t, preset_of(a));
            if (v.wrong) {
                print_error("%s, scene %u: %u pixels differ; %s\n", a->preset, number, v.wrong, v.first_wrong);
                failures++;
            }
            drawn += v.drawn;
            undecided += v.undecided;
        }
        print_message("%s: %u scenes, %u pixels drawn, %u undecided\n", a->preset, count, drawn, undecided);
        assert_true(drawn >= LEAST_DRAWN_SHARE * count * PIXELS);
        assert_true(undecided <= MOST_UNDECIDED_SHARE * drawn);
    }
    assert_int_equal(failures, 0);
}

void assert_caught(scene_maker *make, mistake *spoil) {
    for (const api *a = apis; a->preset; a++) {
        trial *t = ask_driver(a, make, 0);
        fr_convention convention = preset_of(a);
        assert_int_equal(judge(t, convention).wrong, 0);
        spoil(&convention);
        if (judge(t, convention).wrong == 0) {
            fail_msg("a wrong %s preset passes", a->preset);
        }
    }
}

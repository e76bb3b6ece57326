// The pictures that genuine XNA 4.0 drew, drawn again under the `xna` preset.
#include "frusta/io.h"
#include "support/data.h"
#include "support/posix.h"
#include "xna_scene.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SCENE_COUNT = 30,
    SCENES_ON_A_TEXEL_BOUNDARY = 9,
    TOLERANCE = 2, // of 255
    PATH_SIZE = 4096,
};

// Of a texture's width: far above rounding, and a sixtieth of a pixel in these scenes.
#define NUDGE 1e-4F

typedef uint8_t pixel[4];

static const pixel background = {100, 149, 237, 255};

// The greatest difference in a channel, or 255 if only one of the two was covered.
static int difference(const pixel a, const pixel b) {
    int greatest = (memcmp(a, background, 4) == 0) == (memcmp(b, background, 4) == 0) ? 0 : 255;
    for (int i = 0; i < 4; i++) {
        greatest = abs(a[i] - b[i]) > greatest ? abs(a[i] - b[i]) : greatest;
    }
    return greatest;
}

typedef struct verdict {
    size_t wrong_pixels;
    size_t boundary_pixels;  // that lie exactly between texels
    size_t other_texels;     // those of them where XNA took the other
    int greatest_difference; // among the rest
} verdict;

// A pixel is on a texel boundary if nudging the coordinates changes it, and then either side is right. Such pixels
// must keep to the middle row and column.
static verdict compare(const fr_image *recorded, const fr_image *drawn, const fr_image nudged[4]) {
    verdict result = {0};
    for (size_t i = 0; i < (size_t)drawn->width * drawn->height; i++) {
        const uint8_t *expected = ((pixel *)recorded->pixels)[i];
        const uint8_t *actual = ((pixel *)drawn->pixels)[i];
        const bool in_middle = i % drawn->width == drawn->width / 2 || i / drawn->width == drawn->height / 2;
        bool on_boundary = false;
        bool expected_is_a_side = false;
        bool actual_is_a_side = false;
        for (size_t side = 0; in_middle && side < 4; side++) {
            const uint8_t *texel = ((pixel *)nudged[side].pixels)[i];
            on_boundary |= difference(texel, actual) > 0;
            expected_is_a_side |= difference(texel, expected) <= TOLERANCE;
            actual_is_a_side |= difference(texel, actual) == 0;
        }
        const int apart = difference(actual, expected);
        result.boundary_pixels += on_boundary;
        if (on_boundary && expected_is_a_side && actual_is_a_side) {
            result.other_texels += apart > TOLERANCE;
        } else {
            result.wrong_pixels += apart > TOLERANCE;
            result.greatest_difference = apart > result.greatest_difference ? apart : result.greatest_difference;
        }
    }
    return result;
}

static verdict judge(const rig *r, fr_convention convention, const char *scene_path) {
    const char *name = strrchr(scene_path, '/') + 1;
    char path[PATH_SIZE];
    assert_in_range(
        snprintf(path, sizeof path, "%s/xna/render/reference/%.*s.png", data_folder(), (int)strcspn(name, "."), name),
        1, sizeof path - 1);
    fr_image recorded;
    assert_ok(fr_image_load(r->context, path, &recorded, &error));
    xna_scene scene;
    xna_scene_load(scene_path, &scene);
    fr_image drawn = xna_scene_draw(&scene, r, convention, (fr_vec2){0, 0});
    assert_int_equal(drawn.width, recorded.width);
    assert_int_equal(drawn.height, recorded.height);
    fr_image nudged[4];
    for (size_t i = 0; i < 4; i++) {
        nudged[i] = xna_scene_draw(&scene, r, convention, (fr_vec2){i & 1 ? NUDGE : -NUDGE, i & 2 ? NUDGE : -NUDGE});
    }
    const verdict result = compare(&recorded, &drawn, nudged);
    for (size_t i = 0; i < 4; i++) {
        fr_image_destroy(r->context, &nudged[i]);
    }
    fr_image_destroy(r->context, &drawn);
    fr_image_destroy(r->context, &recorded);
    return result;
}

static glob_t find_scenes(void) {
    char pattern[PATH_SIZE];
    assert_in_range(snprintf(pattern, sizeof pattern, "%s/xna/render/scenes/*.scene", data_folder()), 1,
                    sizeof pattern - 1);
    glob_t scenes;
    if (glob(pattern, 0, NULL, &scenes) != 0) {
        fail_msg("nothing matches %s", pattern);
    }
    assert_int_equal(scenes.gl_pathc, SCENE_COUNT);
    return scenes;
}

static void match_every_scene(const rig *r) {
    glob_t scenes = find_scenes();
    size_t wrong_scenes = 0;
    size_t scenes_on_a_boundary = 0;
    size_t other_texels = 0;
    int greatest = 0;
    for (size_t i = 0; i < scenes.gl_pathc; i++) {
        const verdict result = judge(r, fr_convention_xna(), scenes.gl_pathv[i]);
        if (result.wrong_pixels) {
            print_error("%s: %zu pixels are wrong, by up to %d\n", scenes.gl_pathv[i], result.wrong_pixels,
                        result.greatest_difference);
        }
        wrong_scenes += result.wrong_pixels > 0;
        scenes_on_a_boundary += result.boundary_pixels > 0;
        other_texels += result.other_texels;
        greatest = result.greatest_difference > greatest ? result.greatest_difference : greatest;
    }
    globfree(&scenes);
    print_message("colours within %d of 255, and the other texel in %zu pixels\n", greatest, other_texels);
    assert_int_equal(wrong_scenes, 0);
    assert_int_equal(scenes_on_a_boundary, SCENES_ON_A_TEXEL_BOUNDARY);
}

TEST(every_scene_has_the_recorded_coverage_and_colors) {
    on_each_isa(match_every_scene);
}

// The nearest, `direct3d`, differs only by half a pixel.
TEST(every_other_preset_fails) {
    rig r;
    assert_true(rig_open(&r, NULL));
    glob_t scenes = find_scenes();
    for (size_t preset = 0; fr_convention_preset_name(preset); preset++) {
        const char *name = fr_convention_preset_name(preset);
        bool matches = true;
        for (size_t i = 0; matches && i < scenes.gl_pathc; i++) {
            matches = judge(&r, fr_convention_from_name(name, NULL), scenes.gl_pathv[i]).wrong_pixels == 0;
        }
        if (matches != (strcmp(name, "xna") == 0)) {
            fail_msg("%s %s XNA's pictures", name, matches ? "also draws" : "does not draw");
        }
    }
    globfree(&scenes);
    rig_close(&r);
}

int main(void) {
    if (skips_without_data()) {
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scene_has_the_recorded_coverage_and_colors),
        cmocka_unit_test(every_other_preset_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Rendering a stage, and holding the result against a ray cast.
#ifndef FRUSTA_TESTS_SUPPORT_PICTURE_H
#define FRUSTA_TESTS_SUPPORT_PICTURE_H

#include "support/ray_cast.h"

typedef struct rgba {
    uint8_t r, g, b, a;
} rgba;

typedef struct picture {
    uint32_t width, height;
    rgba *color;
    float *depth;
    fr_render_stats stats;
} picture;

// Its pixels hold a pattern that no test expects, so that one left unwritten is caught.
picture picture_create(uint32_t width, uint32_t height);
void picture_free(picture *shot);

// The stage's device if it has one, and otherwise a new renderer on the CPU.
fr_renderer *renderer_take(const stage *set);
void renderer_give_back(const stage *set, fr_renderer *renderer);

// Colour and depth, whatever outputs `desc` names.
fr_status picture_draw(picture *shot, fr_renderer *renderer, const fr_scene *scene, fr_render_desc desc,
                       fr_error *error);
// The same on renderer_take, which must succeed.
picture picture_render(const stage *set, fr_render_desc desc, uint32_t width, uint32_t height);
// Into floats, which the caller frees.
fr_vec4 *picture_render_linear(const stage *set, fr_render_desc desc, uint32_t width, uint32_t height);

size_t picture_count_color(const picture *shot, uint32_t rgb); // of opaque pixels
size_t picture_count_hits(const picture *shot);                // by depth
void assert_same_picture(const picture *actual, const picture *expected);

// Renders, and compares every pixel that the ray caster is sure of, which must be most of them: depth within 1e-5 of
// itself where the surface is within 60 degrees of facing the ray, and colour within 1 of 255. Returns how many of
// those pixels show the scene. Here the default shading is basic.
size_t assert_matches_ray_cast(const stage *set, fr_render_desc desc, uint32_t width, uint32_t height);

// From `distance` away in a random direction, looking near the origin, with a random roll and field of view.
fr_camera random_camera(uint64_t *seed, double distance);
// Looking down -Z from z = 10, with world (x, y) at x pixels from the left and y from the bottom.
fr_camera pixel_camera(uint32_t width, uint32_t height);

#endif

// Light from all round: an environment's, and the studio's.
#include "support/gltf_light.h"
#include "support/picture.h"
#include "support/test.h"

#include <stdlib.h>

enum {
    SIDE = 40,
    PIXELS = SIDE * SIDE,
};

static const fr_camera facing = {.eye = {0, 0, 5}, .ortho_height = 2};

// Each is the light of a quarter of the sky: above and below the horizon, on the left and on the right of a front view.
static fr_environment *create_environment(const stage *set, const float quarters[2][2]) {
    static fr_vec4 texels[32][64];
    for (int y = 0; y < 32; y++) {
        for (int x = 0; x < 64; x++) {
            const float light = quarters[y / 16][x / 32];
            texels[y][x] = (fr_vec4){light, light, light, 1};
        }
    }
    const fr_environment_desc desc = {.panorama = &(fr_image){texels, 64, 32, FR_FORMAT_RGBA32F, 0}};
    fr_environment *environment = NULL;
    assert_ok(fr_environment_create(set->context, &desc, &environment, &error));
    return environment;
}

static const float furnace[2][2] = {{1, 1}, {1, 1}};

// In a scene of its own, so that one environment serves many.
static fr_vec4 *render_ball(stage *set, const fr_material_desc *material, fr_render_desc desc) {
    fr_scene_destroy(set->scene);
    assert_ok(fr_scene_create(set->context, &set->scene, &error));
    stage_add(set, shape_sphere((fr_dvec3){0}, 1, 16), (prop_desc){.material = material});
    desc.camera = fr_dvec3_is_zero(desc.camera.eye) ? facing : desc.camera;
    desc.samples = 1;
    desc.transparent_background = true;
    return picture_render_linear(set, desc, SIDE, SIDE);
}

// Of the ball, as `facing` sees it.
static fr_dvec3 normal_at(int pixel) {
    const int row = pixel / SIDE;
    const double x = (pixel % SIDE + 0.5) * 2 / SIDE - 1;
    const double y = 1 - (row + 0.5) * 2 / SIDE;
    return (fr_dvec3){x, y, sqrt(fmax(1 - x * x - y * y, 0))};
}

// ---- A white furnace ------------------------------------------------------------------------------------------------

TEST(a_white_furnace_neither_gains_nor_loses) {
    stage *set = stage_create((fr_context_desc){0});
    fr_environment *environment = create_environment(set, furnace);
    for (int i = 0; i < 6 * 3 * 5; i++) {
        const int layers = i / 18;
        const float sheen = layers == 1 || layers == 3 ? 1 : 0;
        const fr_material_desc white = {.has_roughness = true,
                                        .roughness = (float)(i % 6) / 5,
                                        .metallic = (float)(i / 6 % 3) / 2,
                                        .sheen_color = {sheen, sheen, sheen},
                                        .sheen_roughness = (float)(i % 5) / 4,
                                        .clearcoat = layers == 2 || layers == 3 ? 1 : 0,
                                        .clearcoat_roughness = (float)(i % 4) / 3,
                                        .ior = layers == 4 ? 2.4F : 0,
                                        .specular_fading = layers == 4 ? 0.3F : 0};
        fr_vec4 *pixels = render_ball(set, &white, (fr_render_desc){.environment = environment});
        for (int p = 0; p < PIXELS; p++) {
            assert_true(pixels[p].w == 1 || normal_at(p).z < 0.2);
            assert_near(pixels[p].y, pixels[p].w, 0.03);
        }
        free(pixels);
    }
    fr_environment_destroy(environment);
    stage_destroy(set);
}

// White could be right by construction. A dark surface scatters little twice, so it must match the BRDF's integral.
TEST(a_dark_surface_reflects_the_integral_of_its_brdf) {
    stage *set = stage_create((fr_context_desc){0});
    fr_environment *environment = create_environment(set, furnace);
    for (int i = 0; i < 8; i++) {
        const fr_material_desc dark = {.has_color = true,
                                       .color = {0, 0.1F * (float)(i / 4 % 2), 0},
                                       .has_roughness = true,
                                       .roughness = (float)(i % 4 + 1) / 4,
                                       .metallic = (float)(i / 4 % 2)};
        fr_vec4 *pixels = render_ball(set, &dark, (fr_render_desc){.environment = environment});
        const int columns[] = {20, 32, 37, 39};
        for (int j = 0; j < 4; j++) {
            const int p = SIDE / 2 * SIDE + columns[j];
            assert_near(pixels[p].y, gltf_albedo(&dark, normal_at(p).z).y, 0.02);
        }
        free(pixels);
    }
    fr_environment_destroy(environment);
    stage_destroy(set);
}

// ---- Directions -----------------------------------------------------------------------------------------------------

// Under a half of the sky a matte surface shows (1 + cosine) / 2, and a mirror shows one half or the other.
static void assert_lit_from(stage *set, fr_render_desc desc, fr_dvec3 bright) {
    fr_vec4 *matte = render_ball(set, &(fr_material_desc){.specular_fading = 1}, desc);
    fr_vec4 *mirror = render_ball(set, &(fr_material_desc){.metallic = 1, .has_roughness = true}, desc);
    for (int p = 0; p < PIXELS; p++) {
        const fr_dvec3 normal = normal_at(p);
        const double reflected = 2 * normal.z * fr_dvec3_dot(normal, bright) - bright.z;
        if (normal.z > 0.3) {
            assert_near(matte[p].y, (1 + fr_dvec3_dot(normal, bright)) / 2, 0.03);
            assert_true(fabs(reflected) < 0.2 || fabs(mirror[p].y - (reflected > 0 ? 1.0 : 0.0)) < 0.03);
        }
    }
    free(matte);
    free(mirror);
}

TEST(an_environment_stays_with_the_world_as_the_camera_moves) {
    stage *set = stage_create((fr_context_desc){0});
    fr_environment *above = create_environment(set, (const float[2][2]){{1, 1}, {0, 0}});
    fr_environment *right = create_environment(set, (const float[2][2]){{0, 1}, {0, 1}});
    const fr_camera aside = {.eye = {3, 2, -4}, .ortho_height = 2};
    assert_lit_from(set, (fr_render_desc){.environment = above}, (fr_dvec3){0, 1, 0});
    assert_lit_from(set, (fr_render_desc){.environment = right}, (fr_dvec3){1, 0, 0});
    assert_lit_from(set, (fr_render_desc){aside, .environment = right},
                    fr_basis_to_local(camera_axes(&aside), (fr_dvec3){1, 0, 0}));
    assert_lit_from(set, (fr_render_desc){aside, .environment = above, .up = {0, 0, 1}},
                    fr_basis_to_local(camera_axes(&aside), (fr_dvec3){0, 0, 1}));
    fr_environment_destroy(above);
    fr_environment_destroy(right);
    stage_destroy(set);
}

TEST(an_environment_adds_to_the_head_light_and_casts_no_shadow) {
    stage *set = stage_create((fr_context_desc){0});
    fr_environment *environment = create_environment(set, furnace);
    const fr_render_desc desc = {.environment = environment, .lights = FR_LIGHTS_HEAD, .shadows = &(fr_shadow_desc){0}};
    fr_vec4 *pixels = render_ball(set, &(fr_material_desc){.specular_fading = 1}, desc);
    const int p = 10 * SIDE + 12;
    assert_near(pixels[p].y, 1 + normal_at(p).z, 0.01);
    assert_contains(set->warning, "an environment casts no shadows");
    free(pixels);
    fr_environment_destroy(environment);
    stage_destroy(set);
}

// ---- The studio -----------------------------------------------------------------------------------------------------

TEST(the_studio_gives_grey_and_chrome_contrast_without_black) {
    const fr_material_desc chrome = {.metallic = 1, .has_roughness = true, .roughness = 0.05F};
    stage *set = stage_create((fr_context_desc){0});
    for (int i = 0; i < 2; i++) {
        fr_vec4 *pixels = render_ball(set, i ? &chrome : NULL, (fr_render_desc){.tone_map = FR_TONE_MAP_NEUTRAL});
        double least = 255;
        double greatest = 0;
        for (int p = 0; p < PIXELS; p++) {
            least = pixels[p].w == 1 ? fmin(least, srgb_encode(pixels[p].y)) : least;
            greatest = fmax(greatest, srgb_encode(pixels[p].y));
        }
        assert_true(least > 30 && greatest - least > 100);
        assert_true(i ? greatest > 245 : greatest < 230);
        free(pixels);
    }
    stage_destroy(set);
}

// Its lobes are formulas, which must not make or lose light as they widen: a ball's outline weighs all directions
// alike.
TEST(the_studio_gives_a_white_metal_the_same_light_at_every_roughness) {
    stage *set = stage_create((fr_context_desc){0});
    double sums[6] = {0};
    for (int i = 0; i < 6; i++) {
        const fr_material_desc metal = {.metallic = 1, .has_roughness = true, .roughness = 0.1F * (float)i};
        fr_vec4 *pixels = render_ball(set, &metal, (fr_render_desc){0});
        for (int p = 0; p < PIXELS; p++) {
            sums[i] += pixels[p].y;
        }
        assert_near(sums[i] / sums[0], 1, 0.1);
        free(pixels);
    }
    stage_destroy(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_white_furnace_neither_gains_nor_loses),
        cmocka_unit_test(a_dark_surface_reflects_the_integral_of_its_brdf),
        cmocka_unit_test(an_environment_stays_with_the_world_as_the_camera_moves),
        cmocka_unit_test(an_environment_adds_to_the_head_light_and_casts_no_shadow),
        cmocka_unit_test(the_studio_gives_grey_and_chrome_contrast_without_black),
        cmocka_unit_test(the_studio_gives_a_white_metal_the_same_light_at_every_roughness),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

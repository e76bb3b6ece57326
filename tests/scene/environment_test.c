// Environments, against integrals in double.
#include "frusta/render.h"
#include "scene/environment.h"
#include "support/metered_allocator.h"
#include "support/test.h"

#include <stdlib.h>

#define SKY FR_ENVIRONMENT_LEVELS // as a level's number

static fr_context *context;

// ---- Panoramas and cubes --------------------------------------------------------------------------------------------

static double dot(fr_dvec3 a, fr_dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static fr_dvec3 panorama_direction(const fr_image *panorama, uint32_t x, uint32_t y) {
    const double longitude = 2 * M_PI * ((x + 0.5) / panorama->width - 0.5);
    const double from_top = M_PI * (y + 0.5) / panorama->height;
    return (fr_dvec3){sin(from_top) * sin(longitude), cos(from_top), -sin(from_top) * cos(longitude)};
}

static double panorama_solid_angle(const fr_image *panorama, uint32_t y) {
    return 2 * M_PI / panorama->width * (cos(M_PI * y / panorama->height) - cos(M_PI * (y + 1) / panorama->height));
}

static float *panorama_texel(const fr_image *panorama, uint32_t x, uint32_t y) {
    return (float *)panorama->pixels + 4 * ((size_t)y * panorama->width + x);
}

static fr_image plain_panorama(uint32_t width, uint32_t height, fr_vec3 color) {
    fr_image panorama;
    assert_ok(fr_image_create(context, width, height, FR_FORMAT_RGBA32F, &panorama, &error));
    for (uint32_t i = 0; i < width * height; i++) {
        memcpy(panorama_texel(&panorama, i, 0), &(fr_vec4){color.x, color.y, color.z, 0.5F}, sizeof(fr_vec4));
    }
    return panorama;
}

static fr_environment *environment_of(fr_context *owner, const fr_image *panorama) {
    fr_environment *environment = NULL;
    assert_ok(fr_environment_create(owner, &(fr_environment_desc){.panorama = panorama}, &environment, &error));
    return environment;
}

static const fr_image *cube_of(const fr_environment *environment, int level) {
    return level == SKY ? environment->sky : environment->blurred[level];
}

static uint32_t texel_count(const fr_image *cube) {
    return 6 * cube->width * cube->width;
}

static double cube_light(const fr_image *cube, uint32_t index, int channel) {
    const uint32_t area = cube->width * cube->width;
    const int half = ((const uint16_t *)cube[index / area].pixels)[4 * (index % area) + channel];
    assert_true(half < 0x7c00); // finite, and not negative
    return (double)(half < 0x400 ? half : (int64_t)(0x400 + half % 0x400) << (half / 0x400 - 1)) * 0x1p-24;
}

// By the table of cube faces in Vulkan's specification.
static fr_dvec3 cube_direction(const fr_image *cube, uint32_t index, double *solid_angle) {
    const uint32_t size = cube->width;
    const uint32_t row = index / size % size;
    const double s = (2.0 * (index % size) + 1) / size - 1;
    const double t = (2.0 * row + 1) / size - 1;
    const fr_dvec3 on_face[] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}};
    const fr_dvec3 way = on_face[index / (size * size)];
    const double length = sqrt(dot(way, way));
    *solid_angle = 4 / (size * size * length * length * length);
    return (fr_dvec3){way.x / length, way.y / length, way.z / length};
}

static void assert_plain(const fr_image *panorama, fr_vec3 color) {
    fr_environment *environment = environment_of(context, panorama);
    for (int level = 0; level <= SKY; level++) {
        const fr_image *cube = cube_of(environment, level);
        for (uint32_t i = 0; i < texel_count(cube); i += 31) {
            assert_near(cube_light(cube, i, 0), color.x, color.x * 5e-4 + 3e-8);
            assert_near(cube_light(cube, i, 1), color.y, color.y * 5e-4 + 3e-8);
            assert_near(cube_light(cube, i, 2), color.z, color.z * 5e-4 + 3e-8);
        }
    }
    fr_environment_destroy(environment);
}

// GGX's distribution at the half vector, times the light's cosine.
static double ggx(int level, double cosine) {
    const double root = level * level / 25.0;
    const double divisor = (1 + cosine) / 2 * (root * root - 1) + 1;
    return cosine > 0 ? root * root / (M_PI * divisor * divisor) * cosine : 0;
}

static double ggx_total(int level) {
    double total = 0;
    for (int i = 0; i < 100000; i++) {
        total += 2 * M_PI * ggx(level, (i + 0.5) / 100000) / 100000;
    }
    return total;
}

// ---- Tests ----------------------------------------------------------------------------------------------------------

TEST(a_constant_panorama_of_any_size_stays_constant) {
    static const uint32_t sizes[][2] = {{1, 1}, {37, 1201}, {1601, 3}};
    for (size_t i = 0; i < 3; i++) {
        const fr_vec3 color = {0.3F, 2e-5F, 60000};
        fr_image panorama = plain_panorama(sizes[i][0], sizes[i][1], color);
        assert_plain(&panorama, color);
        fr_image_destroy(context, &panorama);
    }
}

TEST(every_colour_format_is_read_and_impossible_light_is_tamed) {
    _Alignas(4) uint8_t bytes[] = {255, 128, 0, 7};
    assert_plain(&(fr_image){bytes, 1, 1, FR_FORMAT_RGBA8_SRGB}, (fr_vec3){1, 0.2158605F, 0});
    assert_plain(&(fr_image){bytes, 1, 1, FR_FORMAT_BGRA8}, (fr_vec3){0, 128 / 255.0F, 1});
    _Alignas(4) uint16_t halves[] = {0x4200, 0x0003, 0x7c00, 0};
    assert_plain(&(fr_image){halves, 1, 1, FR_FORMAT_RGBA16F}, (fr_vec3){3, 0x3p-24F, 65504});
    assert_plain(&(fr_image){(float[]){2, 9, 2}, 1, 2, FR_FORMAT_R32F, 8}, (fr_vec3){2, 2, 2});
    assert_plain(&(fr_image){(float[]){NAN, -5, 3e38F, NAN}, 1, 1, FR_FORMAT_RGBA32F}, (fr_vec3){0, 0, 65504});
}

TEST(each_level_is_the_integral_of_the_panorama_under_its_lobe) {
    fr_image panorama = plain_panorama(600, 300, (fr_vec3){0});
    fr_dvec3 *ways = malloc(sizeof *ways * 600 * 300);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 600 * 300; i++) { // noise, a window and a lamp
        ways[i] = panorama_direction(&panorama, i % 600, i / 600);
        *panorama_texel(&panorama, i, 0) = (float)random_between(&seed, 0.2, 1) + (ways[i].x > 0.8 ? 4.0F : 0) +
                                           (dot(ways[i], (fr_dvec3){-0.28, 0.96, 0}) > 0.97 ? 20.0F : 0);
    }
    fr_environment *environment = environment_of(context, &panorama);
    for (int level = 1; level < FR_ENVIRONMENT_LEVELS; level++) {
        const fr_image *cube = cube_of(environment, level);
        for (int probe = 0; probe < 60; probe++) {
            const uint32_t index = (uint32_t)(random_bits(&seed) % texel_count(cube));
            double unused = 0;
            const fr_dvec3 normal = cube_direction(cube, index, &unused);
            double sum = 0;
            for (uint32_t y = 0; y < 300; y++) {
                const double solid_angle = panorama_solid_angle(&panorama, y);
                for (uint32_t i = 600 * y; i < 600 * (y + 1); i++) {
                    sum += *panorama_texel(&panorama, i, 0) * ggx(level, dot(normal, ways[i])) * solid_angle;
                }
            }
            assert_near(cube_light(cube, index, 0) / (sum / ggx_total(level)), 1, 0.04);
        }
    }
    fr_environment_destroy(environment);
    fr_image_destroy(context, &panorama);
    free(ways);
}

// A sun's picture in a level is the lobe itself, at every texel: there is no room for a firefly or a block.
static void assert_shows_sun(const fr_image *cube, int level, fr_dvec3 sun, double power) {
    const double scale = power / ggx_total(level);
    double total = 0;
    for (uint32_t i = 0; i < texel_count(cube); i++) {
        double solid_angle = 0;
        const double cosine = dot(cube_direction(cube, i, &solid_angle), sun);
        const double light = cube_light(cube, i, 0);
        total += light * solid_angle;
        // The lobe's corner at the horizon is rounded over some ten degrees.
        const double expected = scale * ggx(level, cosine);
        assert_near(light, expected, cosine > 0.3 ? 0.15 * expected : 0.2 * scale * ggx(level, 0.3));
    }
    assert_near(total / power, 1, 0.01);
}

TEST(a_sun_of_one_texel_keeps_its_power_and_its_place) {
    static const uint32_t places[][3] = {{1024, 0, 256}, {1024, 300, 0}, {1024, 640, 156}, {1700, 77, 841}};
    for (size_t i = 0; i < 4; i++) {
        const uint32_t x = places[i][1];
        const uint32_t y = places[i][2];
        fr_image panorama = plain_panorama(places[i][0], places[i][0] / 2, (fr_vec3){0});
        const double power = 500;
        *panorama_texel(&panorama, x, y) = (float)(power / panorama_solid_angle(&panorama, y));
        assert_true(*panorama_texel(&panorama, x, y) > 100 * 65504);
        panorama_texel(&panorama, x, y)[1] = 10000;
        fr_environment *environment = environment_of(context, &panorama);
        for (int level = 1; level < FR_ENVIRONMENT_LEVELS; level++) {
            assert_shows_sun(cube_of(environment, level), level, panorama_direction(&panorama, x, y), power);
        }
        // A mirror's texels are samples, which a sun so small falls between: it may flicker, but never go out.
        const fr_image *mirror = cube_of(environment, 0);
        double mirrored = 0;
        for (uint32_t texel = 0; texel < texel_count(mirror); texel++) {
            double solid_angle = 0;
            cube_direction(mirror, texel, &solid_angle);
            mirrored += cube_light(mirror, texel, 1) * solid_angle;
        }
        assert_near(mirrored / (10000 * panorama_solid_angle(&panorama, y)), 1, 0.2);
        fr_environment_destroy(environment);
        fr_image_destroy(context, &panorama);
    }
}

TEST(the_sky_shows_each_direction_in_its_place) {
    fr_image panorama = plain_panorama(1200, 200, (fr_vec3){0});
    for (uint32_t i = 0; i < 1200 * 200; i++) {
        const fr_dvec3 way = panorama_direction(&panorama, i % 1200, i / 1200);
        const fr_vec3 color = {(float)way.x + 1, (float)way.y + 1, (float)way.z + 1};
        memcpy(panorama_texel(&panorama, i, 0), &color, sizeof color);
    }
    fr_environment *environment = environment_of(context, &panorama);
    assert_true(environment->sky->width >= 1200 / 3);
    fr_scene *scene = NULL;
    fr_renderer *renderer = NULL;
    assert_ok(fr_scene_create(context, &scene, &error));
    assert_ok(fr_renderer_create(context, NULL, &renderer, &error));
    uint64_t seed = 2;
    for (int view = 0; view < 100; view++) {
        const uint32_t texel = (uint32_t)(random_bits(&seed) % ((uint64_t)1200 * 200));
        const fr_dvec3 way = panorama_direction(&panorama, texel % 1200, texel / 1200);
        const bool z_up = view % 2;
        fr_vec4 seen;
        const fr_render_desc desc = {
            .camera = {.target = z_up ? (fr_dvec3){way.x, -way.z, way.y} : way, .fov_y = 0.001},
            .color = &(fr_image){&seen, 1, 1, FR_FORMAT_RGBA32F},
            .environment = environment,
            .sky = true,
            .up = {0, !z_up, z_up},
        };
        assert_ok(fr_render(renderer, scene, &desc, &error));
        assert_near(seen.x, way.x + 1, 0.002);
        assert_near(seen.y, way.y + 1, 0.002);
        assert_near(seen.z, way.z + 1, 0.002);
    }
    fr_renderer_destroy(renderer);
    fr_scene_destroy(scene);
    fr_environment_destroy(environment);
    fr_image_destroy(context, &panorama);
}

TEST(a_mirror_shows_no_halo_round_a_sun) {
    fr_image panorama = plain_panorama(1024, 512, (fr_vec3){1, 1, 1});
    *panorama_texel(&panorama, 8, 256) = 1e5F; // three degrees from what the mirror shows
    fr_environment *environment = environment_of(context, &panorama);
    fr_scene *scene = NULL;
    fr_renderer *renderer = NULL;
    const fr_mesh *mesh = NULL;
    fr_mesh_desc mirror = {.vertex_count = 3, .positions = (fr_vec3[]){{-9, -9, 0}, {9, -9, 0}, {0, 9, 0}}};
    assert_ok(fr_scene_create(context, &scene, &error));
    assert_ok(fr_scene_add_material(scene, &(fr_material_desc){.metallic = 1, .has_roughness = true}, &mirror.material,
                                    &error));
    assert_ok(fr_scene_add_mesh(scene, &mirror, &mesh, &error));
    assert_ok(fr_scene_add_object(scene, &(fr_object_desc){.meshes = &mesh, .mesh_count = 1}, &error));
    assert_ok(fr_renderer_create(context, NULL, &renderer, &error));
    fr_vec4 seen;
    const fr_render_desc desc = {.camera = {.eye = {0, 0, 1}, .ortho_height = 1},
                                 .color = &(fr_image){&seen, 1, 1, FR_FORMAT_RGBA32F},
                                 .environment = environment};
    assert_ok(fr_render(renderer, scene, &desc, &error));
    assert_near(seen.x, 1, 0.01);
    fr_renderer_destroy(renderer);
    fr_scene_destroy(scene);
    fr_environment_destroy(environment);
    fr_image_destroy(context, &panorama);
}

TEST(the_bytes_are_the_same_everywhere) {
    fr_image panorama = plain_panorama(90, 50, (fr_vec3){0});
    uint64_t seed = 3;
    for (size_t i = 0; i < (size_t)4 * 90 * 50; i++) { // any float at all
        ((uint32_t *)panorama.pixels)[i] = (uint32_t)random_bits(&seed) & (i % 999 ? 0xbfffffff : 0xc7ffffff);
    }
    for (uint32_t threads = 1; threads <= 5; threads += 4) {
        fr_context *other = NULL;
        assert_ok(fr_context_create(&(fr_context_desc){.thread_count = threads}, &other, &error));
        fr_environment *environment = environment_of(other, &panorama);
        uint64_t hash = 0;
        for (int level = 0; level < FR_ENVIRONMENT_LEVELS; level++) {
            for (int face = 0; face < 6; face++) {
                const fr_image *image = &environment->blurred[level][face];
                for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
                    hash ^= ((const uint64_t *)image->pixels)[i];
                    hash = random_bits(&hash);
                }
            }
        }
        assert_int_equal(hash, 0x67073f3bb68462e2);
        fr_environment_destroy(environment);
        fr_context_destroy(other);
    }
    fr_image_destroy(context, &panorama);
}

TEST(wrong_arguments_and_a_lack_of_memory_are_errors) {
    uint32_t texel = 0;
    fr_image panorama = {&texel, 1, 1, FR_FORMAT_R32U};
    const fr_environment_desc desc = {.panorama = &panorama};
    fr_environment *environment = NULL;
    assert_fails(fr_environment_create(context, &desc, &environment, &error), FR_ERROR_ARGUMENT, "holds no colour");
    assert_fails(fr_environment_create(context, &(fr_environment_desc){0}, &environment, &error), FR_ERROR_ARGUMENT,
                 "panorama is NULL");
    panorama.format = FR_FORMAT_RGBA8;
    meter counts = {0};
    fr_context *metered = NULL;
    const fr_context_desc one_thread = {.thread_count = 1, .allocator = metered_allocator(&counts)};
    assert_ok(fr_context_create(&one_thread, &metered, &error));
    const long before = counts.live_blocks;
    for (long nth = 1; !environment; nth += 1 + nth / 6) { // each try is slow
        meter_refuse(&counts, nth);
        const fr_status status = fr_environment_create(metered, &desc, &environment, NULL);
        assert_int_equal(status, meter_relent(&counts) ? FR_ERROR_MEMORY : FR_OK);
        fr_environment_destroy(environment);
        assert_int_equal(counts.live_blocks, before);
    }
    fr_context_destroy(metered);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_constant_panorama_of_any_size_stays_constant),
        cmocka_unit_test(every_colour_format_is_read_and_impossible_light_is_tamed),
        cmocka_unit_test(each_level_is_the_integral_of_the_panorama_under_its_lobe),
        cmocka_unit_test(a_sun_of_one_texel_keeps_its_power_and_its_place),
        cmocka_unit_test(the_sky_shows_each_direction_in_its_place),
        cmocka_unit_test(a_mirror_shows_no_halo_round_a_sun),
        cmocka_unit_test(the_bytes_are_the_same_everywhere),
        cmocka_unit_test(wrong_arguments_and_a_lack_of_memory_are_errors),
    };
    if (fr_context_create(NULL, &context, NULL) != FR_OK) {
        return 1;
    }
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    fr_context_destroy(context);
    return failed;
}

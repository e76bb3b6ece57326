// The `crates` example beside the same program written for Direct3D 11, which has its own camera and leaves the depth
// test and blending at their defaults.
#include "api.h"
#include "common/crate_scene.h"
#include "drivers/direct3d_device.h"
#include "raster/rig.h"

#include <stdlib.h>

enum {
    PICTURE_WIDTH = 960,
    PICTURE_HEIGHT = 540,
    PICTURE_PIXELS = PICTURE_WIDTH * PICTURE_HEIGHT,
    SIDE = 512, // of the texture
    SIDE_LEVELS = 10,
    FARTHEST = 0xffffff,
};

// A pixel's centre within a subpixel of an edge may fall on either side.
#define MOST_DIFFERING_SHARE 1e-4
// Of 255. The example's filter is anisotropic, whose shape Direct3D leaves to the driver, so this side is trilinear.
#define MOST_MEAN_COLOR_ERROR 2.0

typedef struct picture {
    uint8_t color[PICTURE_PIXELS][4];
    uint32_t depth[PICTURE_PIXELS];
} picture;

static picture ours, theirs;
static rig frusta;
static crate_scene example;
static const fr_image our_color = {ours.color, PICTURE_WIDTH, PICTURE_HEIGHT, FR_FORMAT_RGBA8_SRGB};

// ---- Direct3D -------------------------------------------------------------------------------------------------------

typedef struct matrices {
    float model_to_world[4][4], world_to_view[4][4], view_to_clip[4][4]; // by rows, for column vectors
} matrices;

static matrices camera_of(const crate_exercises *e) {
    const float z_near = 0.1F;
    const float z_far = 100;
    const float aspect = (float)PICTURE_WIDTH / PICTURE_HEIGHT;
    const float scale = e->orthographic ? 1 / 2.25F : 1 / tanf(fr_radians(e->fov_degrees) / 2);
    const float depth = (e->orthographic ? 1 : z_far) / (z_near - z_far);
    return (matrices){
        .world_to_view = {{1, 0, 0, e->shift[0]}, {0, 1, 0, e->shift[1]}, {0, 0, 1, e->shift[2]}, {0, 0, 0, 1}},
        .view_to_clip = {{scale / aspect, 0, 0, 0},
                         {0, scale, 0, 0},
                         {0, 0, depth, z_near * depth},
                         {0, 0, e->orthographic ? 0 : -1, e->orthographic ? 1 : 0}},
    };
}

static void bind_example_texture(void) {
    static float texels[2 * SIDE * SIDE][4];
    D3D11_SUBRESOURCE_DATA levels[SIDE_LEVELS];
    float(*texel)[4] = texels;
    for (int32_t level = 0; level < SIDE_LEVELS; level++) {
        const int32_t size = SIDE >> level;
        levels[level] = (D3D11_SUBRESOURCE_DATA){texel, size * (UINT)sizeof *texel};
        for (int32_t i = 0; i < size * size; i++, texel++) {
            fr_lanes rgba[4];
            fr_texture_fetch(example.texture, 1, (int32_t[FR_BATCH]){i % size}, (int32_t[FR_BATCH]){i / size},
                             (int32_t[FR_BATCH]){level}, rgba[0]);
            for (int channel = 0; channel < 4; channel++) {
                (*texel)[channel] = rgba[channel][0];
            }
        }
    }
    const D3D11_SAMPLER_DESC sampler = {
        .Filter = D3D11_FILTER_MIN_MAG_MIP_LINEAR,
        .AddressU = D3D11_TEXTURE_ADDRESS_CLAMP,
        .AddressV = D3D11_TEXTURE_ADDRESS_CLAMP,
        .AddressW = D3D11_TEXTURE_ADDRESS_CLAMP,
        .ComparisonFunc = D3D11_COMPARISON_NEVER,
        .MaxLOD = D3D11_FLOAT32_MAX,
    };
    bind_texture(DXGI_FORMAT_R32G32B32A32_FLOAT, SIDE, levels, SIDE_LEVELS, &sampler);
}

static void bind_cube_and_shaders(void) {
    const crate_mesh cube = crate_cube();
    ID3D11Buffer *buffer = create_buffer(D3D11_BIND_VERTEX_BUFFER, &cube, sizeof cube);
    const UINT strides[] = {sizeof(fr_vec3), sizeof(fr_vec2)};
    const UINT offsets[] = {offsetof(crate_mesh, positions), offsetof(crate_mesh, uvs)};
    ID3D11DeviceContext_IASetVertexBuffers(immediate, 0, 2, ((ID3D11Buffer *[]){buffer, buffer}), strides, offsets);
    ID3D11DeviceContext_IASetPrimitiveTopology(immediate, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    release(buffer);

    const D3D11_INPUT_ELEMENT_DESC inputs[] = {{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0},
                                               {"TEXCOORD", 0, DXGI_FORMAT_R32G32_FLOAT, 1}};
    bind_vertex_shader("crates.hlsl", "transform", inputs, COUNT_OF(inputs));
    ID3D11PixelShader *shader = compile_pixel_shader("crates.hlsl", "paint");
    ID3D11DeviceContext_PSSetShader(immediate, shader, NULL, 0);
    release(shader);
}

static void bind_rasterization(void) {
    const D3D11_RASTERIZER_DESC desc = {
        .FillMode = D3D11_FILL_SOLID, .CullMode = D3D11_CULL_NONE, .DepthClipEnable = TRUE};
    const D3D11_VIEWPORT viewport = {.Width = PICTURE_WIDTH, .Height = PICTURE_HEIGHT, .MaxDepth = 1};
    ID3D11RasterizerState *state = NULL;
    assert_succeeds(ID3D11Device_CreateRasterizerState(device, &desc, &state));
    ID3D11DeviceContext_RSSetState(immediate, state);
    ID3D11DeviceContext_RSSetViewports(immediate, 1, &viewport);
    release(state);
}

static void draw_with_direct3d(const crate_exercises *exercises, float seconds) {
    const framebuffer f = begin_framebuffer(
        (framebuffer_desc){PICTURE_WIDTH, PICTURE_HEIGHT, 1, FR_FORMAT_RGBA8_SRGB, FR_FORMAT_D24S8, .clear_depth = 1});
    matrices m = camera_of(exercises);
    for (int crate = 0; crate < CRATES; crate++) {
        const fr_mat4 by_rows = fr_mat4_transpose(crate_model_matrix(crate, seconds));
        memcpy(m.model_to_world, by_rows.m, sizeof m.model_to_world);
        ID3D11Buffer *constants = create_buffer(D3D11_BIND_CONSTANT_BUFFER, &m, sizeof m);
        ID3D11DeviceContext_VSSetConstantBuffers(immediate, 0, 1, &constants);
        ID3D11DeviceContext_Draw(immediate, CRATE_VERTICES, 0);
        release(constants);
    }
    end_framebuffer(&f, theirs.color, theirs.depth);
}

// ---- The comparison -------------------------------------------------------------------------------------------------

static void draw_with_frusta(const crate_exercises *exercises, float seconds) {
    const crate_frame frame = {frusta.rasterizer, &our_color, 1, seconds};
    assert_ok(crate_scene_draw(&example, exercises, &frame, &error));
    memcpy(ours.depth, example.depth.pixels, sizeof ours.depth);
}

static int depth_at(const picture *p, int pixel) {
    return (int)(p->depth[pixel] & FARTHEST);
}

// In steps of depth, to the farther of the two neighbours that are `stride` away.
static double depth_slope(int pixel, int stride) {
    const int before = depth_at(&theirs, pixel < stride ? pixel : pixel - stride);
    const int after = depth_at(&theirs, pixel + stride < PICTURE_PIXELS ? pixel + stride : pixel);
    return fmax(abs(before - depth_at(&theirs, pixel)), abs(after - depth_at(&theirs, pixel)));
}

// Depth may be out by its change over a subpixel, plus rounding, as in the seeded scenes.
static bool shows_the_same_surface(int pixel) {
    const double leeway = 8 + (depth_slope(pixel, 1) + depth_slope(pixel, PICTURE_WIDTH)) / SUBPIXELS;
    return abs(depth_at(&ours, pixel) - depth_at(&theirs, pixel)) <= leeway;
}

static bool pictures_agree(void) {
    uint32_t drawn = 0;
    uint32_t differing = 0;
    double color_error = 0;
    for (int pixel = 0; pixel < PICTURE_PIXELS; pixel++) {
        differing += !shows_the_same_surface(pixel);
        if (depth_at(&theirs, pixel) != FARTHEST) {
            drawn++;
            for (int channel = 0; channel < 3; channel++) {
                color_error += abs(ours.color[pixel][channel] - theirs.color[pixel][channel]) / 3.0;
            }
        }
    }
    print_message("%u pixels drawn, %u differ in coverage or depth, and colours by %.2f of 255 on average\n", drawn,
                  differing, color_error / drawn);
    assert_true(drawn >= PICTURE_PIXELS / 10);
    return differing <= MOST_DIFFERING_SHARE * drawn && color_error <= MOST_MEAN_COLOR_ERROR * drawn;
}

static const crate_exercises usual = {.fov_degrees = 45, .aspect = NAN, .shift = {0, 0, -3}};

TEST(the_example_draws_what_direct3d_draws) {
    const crate_exercises views[] = {
        usual,
        {.fov_degrees = 90, .aspect = NAN, .shift = {1, -0.5F, -2}},
        {.fov_degrees = 20, .aspect = NAN, .shift = {0, 0, -3}},
        {.aspect = NAN, .shift = {0, 0, -3}, .orthographic = true},
    };
    for (uint32_t i = 0; i < COUNT_OF(views); i++) {
        const float seconds = 0.8F * (float)(1 + i);
        draw_with_direct3d(&views[i], seconds);
        draw_with_frusta(&views[i], seconds);
        assert_true(pictures_agree());
    }
}

TEST(a_shift_of_a_tenth_of_a_pixel_is_caught) {
    crate_exercises shifted = usual;
    shifted.shift[0] = 0.1F * 2 * 3 * tanf(fr_radians(usual.fov_degrees) / 2) / PICTURE_HEIGHT; // at the middle crate
    draw_with_direct3d(&usual, 0.8F);
    draw_with_frusta(&shifted, 0.8F);
    assert_false(pictures_agree());
}

static int start(void **state) {
    (void)state;
    fr_error error = {0};
    assert_true(rig_open(&frusta, NULL));
    example = crate_scene_create(frusta.context, &our_color, NULL, &error);
    assert_int_equal(error.status, FR_OK);
    bind_example_texture();
    bind_cube_and_shaders();
    bind_rasterization();
    return 0;
}

static int stop(void **state) {
    (void)state;
    crate_scene_destroy(frusta.context, &example);
    rig_close(&frusta);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_example_draws_what_direct3d_draws, start, stop),
        cmocka_unit_test_setup_teardown(a_shift_of_a_tenth_of_a_pixel_is_caught, start, stop),
    };
    return run_with_drivers(tests, COUNT_OF(tests));
}

// Direct3D 11, with the shaders in scene.hlsl.
#include "direct3d_state.h"
#include "drivers.h"

static const D3D11_PRIMITIVE_TOPOLOGY topologies[] = {
    [FR_TRIANGLE_LIST] = D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST,
    [FR_TRIANGLE_STRIP] = D3D11_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP,
    [FR_LINE_LIST] = D3D11_PRIMITIVE_TOPOLOGY_LINELIST,
    [FR_LINE_STRIP] = D3D11_PRIMITIVE_TOPOLOGY_LINESTRIP,
    [FR_POINT_LIST] = D3D11_PRIMITIVE_TOPOLOGY_POINTLIST,
};

static const char *const pixel_entries[] = {
    [SHADE_FLAT] = "shade_flat",
    [SHADE_PERSPECTIVE] = "shade_perspective",
    [SHADE_SCREEN_LINEAR] = "shade_screen_linear",
    [SHADE_FACING] = "shade_back_face",
    [SHADE_TEXTURE] = "shade_texture",
};
static ID3D11PixelShader *pixel_shaders[COUNT_OF(pixel_entries)];

static void prepare_shaders(void) {
    D3D11_INPUT_ELEMENT_DESC inputs[6] = {
        {"POSITION", 0, DXGI_FORMAT_R32G32B32A32_FLOAT, 0, offsetof(vertex, position)},
        {"COLOR", 0, DXGI_FORMAT_R32G32B32A32_FLOAT, 0, offsetof(vertex, color)},
    };
    for (UINT axis = 0; axis < 4; axis++) {
        inputs[2 + axis] = (D3D11_INPUT_ELEMENT_DESC){
            "TO_CLIP", axis, DXGI_FORMAT_R32G32B32A32_FLOAT, 1, 16 * axis, D3D11_INPUT_PER_INSTANCE_DATA, 1};
    }
    bind_vertex_shader("scene.hlsl", "transform", inputs, COUNT_OF(inputs));
    for (uint32_t i = 0; i < COUNT_OF(pixel_entries); i++) {
        pixel_shaders[i] = compile_pixel_shader("scene.hlsl", pixel_entries[i]);
    }
}

static void submit(const api *a, const scene *s, const scene_draw *draw, shading kind) {
    ID3D11Buffer *buffers[] = {create_buffer(D3D11_BIND_VERTEX_BUFFER, draw->vertices, sizeof draw->vertices),
                               create_buffer(D3D11_BIND_VERTEX_BUFFER, draw->to_clip, sizeof draw->to_clip)};
    const UINT strides[] = {sizeof(vertex), sizeof(fr_mat4)};
    const UINT offsets[] = {0, 0};
    bind_state(a, s, draw);
    ID3D11DeviceContext_IASetVertexBuffers(immediate, 0, 2, buffers, strides, offsets);
    ID3D11DeviceContext_IASetPrimitiveTopology(immediate, topologies[draw->topology]);
    ID3D11DeviceContext_PSSetShader(immediate, pixel_shaders[kind], NULL, 0);
    ID3D11DeviceContext_DrawInstanced(immediate, draw->vertex_count, draw->instance_count, 0, 0);
    release(buffers[0]);
    release(buffers[1]);
}

// A triangle at an odd place in a strip stays at one, behind a triangle with no area, so Direct3D still reverses it.
static scene_draw lone_triangle(const scene_draw *draw, uint32_t instance, uint32_t first) {
    const uint32_t padding = draw->topology == FR_TRIANGLE_STRIP ? first % 2 : 0;
    scene_draw lone = *draw;
    lone.instance_count = 1;
    lone.to_clip[0] = draw->to_clip[instance];
    lone.vertex_count = padding + 3;
    lone.vertices[0] = draw->vertices[first];
    memcpy(lone.vertices + padding, draw->vertices + first, 3 * sizeof(vertex));
    return lone;
}

// Wine's HLSL cannot read the facing, so culling tells it: each triangle is drawn in turn as a front and as a back.
static void submit_by_facing(const api *a, const scene *s, const scene_draw *draw) {
    const uint32_t step = draw->topology == FR_TRIANGLE_LIST ? 3 : 1;
    for (uint32_t instance = 0; instance < draw->instance_count; instance++) {
        for (uint32_t first = 0; first + 3 <= draw->vertex_count; first += step) {
            scene_draw lone = lone_triangle(draw, instance, first);
            if (draw->cull != FR_CULL_FRONT) {
                lone.cull = FR_CULL_BACK;
                submit(a, s, &lone, SHADE_FLAT);
            }
            if (draw->cull != FR_CULL_BACK) {
                lone.cull = FR_CULL_FRONT;
                submit(a, s, &lone, SHADE_FACING);
            }
        }
    }
}

static void bind_scene_texture(const scene *s) {
    D3D11_SUBRESOURCE_DATA levels[TEXTURE_LEVELS];
    for (uint32_t i = 0; i < TEXTURE_LEVELS; i++) {
        levels[i] = (D3D11_SUBRESOURCE_DATA){s->texels[first_texel(i)], 4 * level_size(i)};
    }
    const D3D11_SAMPLER_DESC sampler = describe_sampler(&s->sampler);
    bind_texture(DXGI_FORMAT_R8G8B8A8_UNORM, TEXTURE_SIZE, levels, TEXTURE_LEVELS, &sampler);
}

void direct3d_draw(const api *a, const scene *s, targets *out) {
    if (!pixel_shaders[0]) {
        prepare_shaders();
    }
    const framebuffer f = begin_framebuffer((framebuffer_desc){
        WIDTH, HEIGHT, s->samples, s->color_format, s->depth_format, s->clear_color, s->clear_depth, s->clear_stencil});
    bind_scene_texture(s);
    for (const scene_draw *draw = s->draws; draw != s->draws + s->draw_count; draw++) {
        const shading kind = (shading)draw->vertices[0].shading;
        if (kind != SHADE_FACING) {
            submit(a, s, draw, kind);
        } else if (draw->topology >= FR_LINE_LIST) {
            submit(a, s, draw, SHADE_FLAT); // lines and points have no back
        } else {
            submit_by_facing(a, s, draw);
        }
    }
    end_framebuffer(&f, out->color, out->depth);
    for (size_t i = 0; i < PIXELS; i++) {
        out->stencil[i] = (uint8_t)(out->depth[i] >> 24);
    }
}

#include "direct3d_device.h"

#include <d3dcompiler.h>
#include <stdio.h>

ID3D11Device *device;
ID3D11DeviceContext *immediate;

static const DXGI_FORMAT formats[] = {
    [FR_FORMAT_RGBA8_SRGB] = DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, [FR_FORMAT_RGBA8] = DXGI_FORMAT_R8G8B8A8_UNORM,
    [FR_FORMAT_RGBA32F] = DXGI_FORMAT_R32G32B32A32_FLOAT,     [FR_FORMAT_R32F] = DXGI_FORMAT_D32_FLOAT,
    [FR_FORMAT_D24S8] = DXGI_FORMAT_D24_UNORM_S8_UINT,
};

bool open_device(void) {
    const D3D_FEATURE_LEVEL level = D3D_FEATURE_LEVEL_11_0;
    return D3D11CreateDevice(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, &level, 1, D3D11_SDK_VERSION, &device, NULL,
                             &immediate) == S_OK;
}

void release(void *object) {
    IUnknown_Release((IUnknown *)object);
}

// ---- Shaders and their inputs ---------------------------------------------------------------------------------------

static ID3DBlob *compile(const char *file, const char *entry, const char *profile) {
    wchar_t path[MAX_PATH];
    (void)swprintf(path, MAX_PATH, L"tests/conformance/shaders/%hs", file);
    ID3DBlob *code = NULL;
    ID3DBlob *messages = NULL;
    if (D3DCompileFromFile(path, NULL, NULL, entry, profile, 0, 0, &code, &messages) != S_OK) {
        fail_msg("%s in %s does not compile: %.*s", entry, file, messages ? (int)ID3D10Blob_GetBufferSize(messages) : 0,
                 messages ? (const char *)ID3D10Blob_GetBufferPointer(messages) : "");
    }
    return code;
}

void bind_vertex_shader(const char *file, const char *entry, const D3D11_INPUT_ELEMENT_DESC *inputs, uint32_t count) {
    ID3DBlob *code = compile(file, entry, "vs_4_0");
    const void *bytes = ID3D10Blob_GetBufferPointer(code);
    const size_t size = ID3D10Blob_GetBufferSize(code);
    ID3D11VertexShader *shader = NULL;
    ID3D11InputLayout *layout = NULL;
    assert_succeeds(ID3D11Device_CreateVertexShader(device, bytes, size, NULL, &shader));
    assert_succeeds(ID3D11Device_CreateInputLayout(device, inputs, count, bytes, size, &layout));
    ID3D11DeviceContext_VSSetShader(immediate, shader, NULL, 0);
    ID3D11DeviceContext_IASetInputLayout(immediate, layout);
    release(shader);
    release(layout);
    release(code);
}

ID3D11PixelShader *compile_pixel_shader(const char *file, const char *entry) {
    ID3DBlob *code = compile(file, entry, "ps_4_0");
    ID3D11PixelShader *shader = NULL;
    assert_succeeds(ID3D11Device_CreatePixelShader(device, ID3D10Blob_GetBufferPointer(code),
                                                   ID3D10Blob_GetBufferSize(code), NULL, &shader));
    release(code);
    return shader;
}

ID3D11Buffer *create_buffer(D3D11_BIND_FLAG use, const void *contents, size_t bytes) {
    const D3D11_BUFFER_DESC desc = {.ByteWidth = (UINT)bytes, .Usage = D3D11_USAGE_IMMUTABLE, .BindFlags = use};
    ID3D11Buffer *buffer = NULL;
    assert_succeeds(ID3D11Device_CreateBuffer(device, &desc, &(D3D11_SUBRESOURCE_DATA){contents}, &buffer));
    return buffer;
}

static ID3D11Resource *create_texture(const D3D11_TEXTURE2D_DESC *desc, const D3D11_SUBRESOURCE_DATA *levels) {
    ID3D11Texture2D *texture = NULL;
    assert_succeeds(ID3D11Device_CreateTexture2D(device, desc, levels, &texture));
    return (ID3D11Resource *)texture;
}

void bind_texture(DXGI_FORMAT format, uint32_t size, const D3D11_SUBRESOURCE_DATA *levels, uint32_t level_count,
                  const D3D11_SAMPLER_DESC *sampler) {
    const D3D11_TEXTURE2D_DESC desc = {
        .Width = size,
        .Height = size,
        .MipLevels = level_count,
        .ArraySize = 1,
        .Format = format,
        .SampleDesc = {.Count = 1},
        .BindFlags = D3D11_BIND_SHADER_RESOURCE,
    };
    ID3D11Resource *texture = create_texture(&desc, levels);
    ID3D11ShaderResourceView *view = NULL;
    ID3D11SamplerState *state = NULL;
    assert_succeeds(ID3D11Device_CreateShaderResourceView(device, texture, NULL, &view));
    assert_succeeds(ID3D11Device_CreateSamplerState(device, sampler, &state));
    ID3D11DeviceContext_PSSetShaderResources(immediate, 0, 1, &view);
    ID3D11DeviceContext_PSSetSamplers(immediate, 0, 1, &state);
    release(state);
    release(view);
    release(texture);
}

// ---- Targets --------------------------------------------------------------------------------------------------------

// One that is bound to nothing is for the CPU to read.
static ID3D11Resource *create_target(const framebuffer_desc *of, fr_format format, uint32_t samples, UINT use) {
    const D3D11_TEXTURE2D_DESC desc = {
        .Width = of->width,
        .Height = of->height,
        .MipLevels = 1,
        .ArraySize = 1,
        .Format = formats[format],
        .SampleDesc = {samples, samples > 1 ? D3D11_STANDARD_MULTISAMPLE_PATTERN : 0},
        .Usage = use ? D3D11_USAGE_DEFAULT : D3D11_USAGE_STAGING,
        .BindFlags = use,
        .CPUAccessFlags = use ? 0 : D3D11_CPU_ACCESS_READ,
    };
    return create_texture(&desc, NULL);
}

framebuffer begin_framebuffer(framebuffer_desc desc) {
    const framebuffer f = {
        .desc = desc,
        .color = create_target(&desc, desc.color_format, desc.samples, D3D11_BIND_RENDER_TARGET),
        .depth = create_target(&desc, desc.depth_format, desc.samples, D3D11_BIND_DEPTH_STENCIL),
    };
    ID3D11RenderTargetView *color = NULL;
    ID3D11DepthStencilView *depth = NULL;
    assert_succeeds(ID3D11Device_CreateRenderTargetView(device, f.color, NULL, &color));
    assert_succeeds(ID3D11Device_CreateDepthStencilView(device, f.depth, NULL, &depth));
    const float clear_color[] = {desc.clear_color.x, desc.clear_color.y, desc.clear_color.z, desc.clear_color.w};
    ID3D11DeviceContext_ClearRenderTargetView(immediate, color, clear_color);
    ID3D11DeviceContext_ClearDepthStencilView(immediate, depth, D3D11_CLEAR_DEPTH | D3D11_CLEAR_STENCIL,
                                              desc.clear_depth, desc.clear_stencil);
    ID3D11DeviceContext_OMSetRenderTargets(immediate, 1, &color, depth);
    release(color);
    release(depth);
    return f;
}

static void read_target(const framebuffer_desc *desc, ID3D11Resource *target, fr_format format, void *pixels) {
    const size_t row_bytes = (size_t)desc->width * (format == FR_FORMAT_RGBA32F ? 16 : 4);
    ID3D11Resource *staging = create_target(desc, format, 1, 0);
    ID3D11DeviceContext_CopyResource(immediate, staging, target);
    D3D11_MAPPED_SUBRESOURCE mapped;
    assert_succeeds(ID3D11DeviceContext_Map(immediate, staging, 0, D3D11_MAP_READ, 0, &mapped));
    for (size_t row = 0; row < desc->height; row++) {
        memcpy((char *)pixels + row * row_bytes, (const char *)mapped.pData + row * mapped.RowPitch, row_bytes);
    }
    ID3D11DeviceContext_Unmap(immediate, staging, 0);
    release(staging);
}

// Direct3D puts stencil in the top byte, as Frusta does. Wine 8 hands on OpenGL's words, where it is in the bottom one.
static bool stencil_comes_first(void) {
    const framebuffer f =
        begin_framebuffer((framebuffer_desc){1, 1, 1, FR_FORMAT_RGBA8, FR_FORMAT_D24S8, .clear_stencil = 1});
    uint32_t word = 0;
    read_target(&f.desc, f.depth, FR_FORMAT_D24S8, &word);
    release(f.color);
    release(f.depth);
    return word == 1;
}

static void read_depth(const framebuffer *f, uint32_t *depth) {
    read_target(&f->desc, f->depth, f->desc.depth_format, depth);
    if (f->desc.depth_format == FR_FORMAT_D24S8 && stencil_comes_first()) {
        for (size_t i = 0; i < (size_t)f->desc.width * f->desc.height; i++) {
            depth[i] = depth[i] >> 8 | depth[i] << 24;
        }
    }
}

void end_framebuffer(const framebuffer *f, void *color, uint32_t *depth) {
    const framebuffer_desc *desc = &f->desc;
    ID3D11DeviceContext_OMSetRenderTargets(immediate, 0, NULL, NULL);
    if (desc->samples > 1) {
        ID3D11Resource *resolved = create_target(desc, desc->color_format, 1, D3D11_BIND_RENDER_TARGET);
        ID3D11DeviceContext_ResolveSubresource(immediate, resolved, 0, f->color, 0, formats[desc->color_format]);
        read_target(desc, resolved, desc->color_format, color);
        release(resolved);
    } else {
        read_target(desc, f->color, desc->color_format, color);
        read_depth(f, depth);
    }
    release(f->color);
    release(f->depth);
}

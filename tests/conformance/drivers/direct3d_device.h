// A Direct3D 11 device, and what every picture drawn on it needs. Once it is open, an error fails the test.
#ifndef FRUSTA_TESTS_CONFORMANCE_DIRECT3D_DEVICE_H
#define FRUSTA_TESTS_CONFORMANCE_DIRECT3D_DEVICE_H

#include "frusta/math.h"
#include "support/test.h"

#define COBJMACROS
#include <d3d11.h>

#define assert_succeeds(call) assert_int_equal(call, S_OK)

extern ID3D11Device *device;
extern ID3D11DeviceContext *immediate;

// False if there is none.
bool open_device(void);
void release(void *object);

// `file` is in the folder `shaders`. The vertex shader is bound, with the layout of its inputs.
void bind_vertex_shader(const char *file, const char *entry, const D3D11_INPUT_ELEMENT_DESC *inputs, uint32_t count);
ID3D11PixelShader *compile_pixel_shader(const char *file, const char *entry);
ID3D11Buffer *create_buffer(D3D11_BIND_FLAG use, const void *contents, size_t bytes);
// A square one for the pixel shader. `levels` has each of its `level_count`.
void bind_texture(DXGI_FORMAT format, uint32_t size, const D3D11_SUBRESOURCE_DATA *levels, uint32_t level_count,
                  const D3D11_SAMPLER_DESC *sampler);

typedef struct framebuffer_desc {
    uint32_t width, height, samples;
    fr_format color_format, depth_format;
    fr_vec4 clear_color;
    float clear_depth;
    uint8_t clear_stencil;
} framebuffer_desc;

typedef struct framebuffer {
    framebuffer_desc desc;
    ID3D11Resource *color, *depth;
} framebuffer;

// Makes it, clears it and binds it.
framebuffer begin_framebuffer(framebuffer_desc desc);
// Reads it back in Frusta's formats, and releases it. With several samples, colour is resolved and depth is not read.
void end_framebuffer(const framebuffer *f, void *color, uint32_t *depth);

#endif

// Whatever a scene does not set stays at Direct3D's default.
#include "direct3d_state.h"

// Each in the order of Frusta's enumeration.
static const D3D11_CULL_MODE cull_modes[] = {D3D11_CULL_NONE, D3D11_CULL_BACK, D3D11_CULL_FRONT};
static const D3D11_COMPARISON_FUNC comparisons[] = {
    D3D11_COMPARISON_ALWAYS,    D3D11_COMPARISON_NEVER,         D3D11_COMPARISON_LESS,
    D3D11_COMPARISON_EQUAL,     D3D11_COMPARISON_LESS_EQUAL,    D3D11_COMPARISON_GREATER,
    D3D11_COMPARISON_NOT_EQUAL, D3D11_COMPARISON_GREATER_EQUAL, D3D11_COMPARISON_ALWAYS,
};
static const D3D11_STENCIL_OP stencil_ops[] = {
    D3D11_STENCIL_OP_KEEP,     D3D11_STENCIL_OP_ZERO,   D3D11_STENCIL_OP_REPLACE, D3D11_STENCIL_OP_INCR_SAT,
    D3D11_STENCIL_OP_DECR_SAT, D3D11_STENCIL_OP_INVERT, D3D11_STENCIL_OP_INCR,    D3D11_STENCIL_OP_DECR,
};
static const D3D11_BLEND_OP blend_ops[] = {D3D11_BLEND_OP_ADD, D3D11_BLEND_OP_SUBTRACT, D3D11_BLEND_OP_REV_SUBTRACT,
                                           D3D11_BLEND_OP_MIN, D3D11_BLEND_OP_MAX};
static const D3D11_TEXTURE_ADDRESS_MODE address_modes[] = {D3D11_TEXTURE_ADDRESS_WRAP, D3D11_TEXTURE_ADDRESS_CLAMP,
                                                           D3D11_TEXTURE_ADDRESS_MIRROR, D3D11_TEXTURE_ADDRESS_BORDER};

// Alpha's equation may not name a colour, so it names that colour's alpha.
static const struct {
    D3D11_BLEND for_color, for_alpha;
} factors[] = {
    [FR_FACTOR_ZERO] = {D3D11_BLEND_ZERO, D3D11_BLEND_ZERO},
    [FR_FACTOR_ONE] = {D3D11_BLEND_ONE, D3D11_BLEND_ONE},
    [FR_FACTOR_SOURCE_COLOR] = {D3D11_BLEND_SRC_COLOR, D3D11_BLEND_SRC_ALPHA},
    [FR_FACTOR_ONE_MINUS_SOURCE_COLOR] = {D3D11_BLEND_INV_SRC_COLOR, D3D11_BLEND_INV_SRC_ALPHA},
    [FR_FACTOR_SOURCE_ALPHA] = {D3D11_BLEND_SRC_ALPHA, D3D11_BLEND_SRC_ALPHA},
    [FR_FACTOR_ONE_MINUS_SOURCE_ALPHA] = {D3D11_BLEND_INV_SRC_ALPHA, D3D11_BLEND_INV_SRC_ALPHA},
    [FR_FACTOR_TARGET_COLOR] = {D3D11_BLEND_DEST_COLOR, D3D11_BLEND_DEST_ALPHA},
    [FR_FACTOR_ONE_MINUS_TARGET_COLOR] = {D3D11_BLEND_INV_DEST_COLOR, D3D11_BLEND_INV_DEST_ALPHA},
    [FR_FACTOR_TARGET_ALPHA] = {D3D11_BLEND_DEST_ALPHA, D3D11_BLEND_DEST_ALPHA},
    [FR_FACTOR_ONE_MINUS_TARGET_ALPHA] = {D3D11_BLEND_INV_DEST_ALPHA, D3D11_BLEND_INV_DEST_ALPHA},
    [FR_FACTOR_CONSTANT_COLOR] = {D3D11_BLEND_BLEND_FACTOR, D3D11_BLEND_BLEND_FACTOR},
    [FR_FACTOR_ONE_MINUS_CONSTANT_COLOR] = {D3D11_BLEND_INV_BLEND_FACTOR, D3D11_BLEND_INV_BLEND_FACTOR},
    [FR_FACTOR_CONSTANT_ALPHA] = {D3D11_BLEND_BLEND_FACTOR, D3D11_BLEND_BLEND_FACTOR},
    [FR_FACTOR_ONE_MINUS_CONSTANT_ALPHA] = {D3D11_BLEND_INV_BLEND_FACTOR, D3D11_BLEND_INV_BLEND_FACTOR},
    [FR_FACTOR_SOURCE_ALPHA_SATURATED] = {D3D11_BLEND_SRC_ALPHA_SAT, D3D11_BLEND_SRC_ALPHA_SAT},
};

static void bind_rasterization(const api *a, const scene *s, const scene_draw *draw) {
    const fr_viewport v = viewport_of(a, draw);
    const D3D11_VIEWPORT viewport = {v.x, v.y, v.width, v.height, v.min_depth, v.max_depth};
    const fr_rect r = draw->scissor;
    const D3D11_RECT scissor = {r.x, r.y, r.x + (LONG)r.width, r.y + (LONG)r.height};
    const D3D11_RASTERIZER_DESC desc = {
        .FillMode = D3D11_FILL_SOLID,
        .CullMode = cull_modes[draw->cull],
        .FrontCounterClockwise = draw->front_face == FR_COUNTER_CLOCKWISE,
        .DepthBias = (INT)draw->depth_bias.constant,
        .DepthBiasClamp = draw->depth_bias.clamp,
        .SlopeScaledDepthBias = draw->depth_bias.slope,
        .DepthClipEnable = !draw->clamp_depth,
        .ScissorEnable = TRUE,
        .MultisampleEnable = s->samples > 1,
    };
    ID3D11RasterizerState *state = NULL;
    assert_succeeds(ID3D11Device_CreateRasterizerState(device, &desc, &state));
    ID3D11DeviceContext_RSSetState(immediate, state);
    ID3D11DeviceContext_RSSetViewports(immediate, 1, &viewport);
    ID3D11DeviceContext_RSSetScissorRects(immediate, 1, &scissor);
    release(state);
}

static D3D11_DEPTH_STENCILOP_DESC describe_face(const fr_stencil *rule) {
    return (D3D11_DEPTH_STENCILOP_DESC){stencil_ops[rule->on_fail], stencil_ops[rule->on_depth_fail],
                                        stencil_ops[rule->on_pass], comparisons[rule->compare]};
}

static void bind_depth_and_stencil(const scene_draw *draw) {
    const fr_stencil *front = &draw->front_stencil;
    const D3D11_DEPTH_STENCIL_DESC desc = {
        .DepthEnable = TRUE,
        .DepthWriteMask = draw->keep_depth ? D3D11_DEPTH_WRITE_MASK_ZERO : D3D11_DEPTH_WRITE_MASK_ALL,
        .DepthFunc = comparisons[draw->depth_compare],
        .StencilEnable = draw->has_stencil,
        .StencilReadMask = (UINT8)~front->ignored_bits,
        .StencilWriteMask = (UINT8)~front->kept_bits,
        .FrontFace = describe_face(front),
        .BackFace = describe_face(&draw->back_stencil),
    };
    ID3D11DepthStencilState *state = NULL;
    assert_succeeds(ID3D11Device_CreateDepthStencilState(device, &desc, &state));
    ID3D11DeviceContext_OMSetDepthStencilState(immediate, state, front->reference);
    release(state);
}

static void bind_blending(const scene_draw *draw) {
    const fr_blend *b = &draw->blend;
    const D3D11_BLEND_DESC desc = {
        .RenderTarget[0] =
            {
                .BlendEnable = draw->has_blend,
                .SrcBlend = factors[b->color.source].for_color,
                .DestBlend = factors[b->color.target].for_color,
                .BlendOp = blend_ops[b->color.op],
                .SrcBlendAlpha = factors[b->alpha.source].for_alpha,
                .DestBlendAlpha = factors[b->alpha.target].for_alpha,
                .BlendOpAlpha = blend_ops[b->alpha.op],
                .RenderTargetWriteMask = ~draw->kept_channels & D3D11_COLOR_WRITE_ENABLE_ALL,
            },
    };
    const float constant[] = {b->constant.x, b->constant.y, b->constant.z, b->constant.w};
    ID3D11BlendState *state = NULL;
    assert_succeeds(ID3D11Device_CreateBlendState(device, &desc, &state));
    ID3D11DeviceContext_OMSetBlendState(immediate, state, constant, D3D11_DEFAULT_SAMPLE_MASK);
    release(state);
}

void bind_state(const api *a, const scene *s, const scene_draw *draw) {
    bind_rasterization(a, s, draw);
    bind_depth_and_stencil(draw);
    bind_blending(draw);
}

static D3D11_FILTER_TYPE filter_type(bool linear) {
    return linear ? D3D11_FILTER_TYPE_LINEAR : D3D11_FILTER_TYPE_POINT;
}

D3D11_SAMPLER_DESC describe_sampler(const fr_sampler *sampler) {
    const fr_vec4 border = sampler->border;
    return (D3D11_SAMPLER_DESC){
        .Filter = D3D11_ENCODE_BASIC_FILTER(filter_type(sampler->minify == FR_FILTER_LINEAR),
                                            filter_type(sampler->magnify == FR_FILTER_LINEAR),
                                            filter_type(sampler->mip == FR_MIP_LINEAR), 0),
        .AddressU = address_modes[sampler->address_u],
        .AddressV = address_modes[sampler->address_v],
        .AddressW = D3D11_TEXTURE_ADDRESS_CLAMP,
        .MipLODBias = sampler->level_bias,
        .ComparisonFunc = D3D11_COMPARISON_NEVER,
        .BorderColor = {border.x, border.y, border.z, border.w},
        // Direct3D always has mip levels. A limit just above zero keeps to the first, and still tells minification.
        .MaxLOD = sampler->mip == FR_MIP_NONE ? 0.25F : D3D11_FLOAT32_MAX,
    };
}

cbuffer matrices : register(b0) {
    row_major float4x4 model_to_world;
    row_major float4x4 world_to_view;
    row_major float4x4 view_to_clip;
};

Texture2D side : register(t0);
SamplerState side_sampler : register(s0);

struct varyings {
    float4 position : SV_Position;
    float2 uv : TEXCOORD;
};

varyings transform(float3 position : POSITION, float2 uv : TEXCOORD) {
    varyings result;
    result.position = mul(view_to_clip, mul(world_to_view, mul(model_to_world, float4(position, 1))));
    result.uv = uv;
    return result;
}

float4 paint(varyings given) : SV_Target {
    return side.Sample(side_sampler, given.uv);
}

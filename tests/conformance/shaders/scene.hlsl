// As scene.vert and scene.frag, in the HLSL that Wine 8 compiles. That has no `noperspective`, SV_IsFrontFace or `?:`.
Texture2D image : register(t0);
SamplerState image_sampler : register(s0);

struct varyings {
    float4 position : SV_Position;
    float4 color : COLOR0;
    nointerpolation float4 flat_color : COLOR1;
    // Interpolation in perspective divides both by w, which leaves their quotient linear on the screen.
    float4 color_times_w : COLOR2;
    float4 w : COLOR3;
};

varyings transform(float4 position : POSITION, float4 color : COLOR, float4 x_axis : TO_CLIP0, float4 y_axis : TO_CLIP1,
                   float4 z_axis : TO_CLIP2, float4 w_axis : TO_CLIP3) {
    varyings result;
    result.position = x_axis * position.x + y_axis * position.y + z_axis * position.z + w_axis * position.w;
    result.color = color;
    result.flat_color = color;
    result.color_times_w = color * result.position.w;
    result.w = result.position.wwww;
    return result;
}

float4 shade_flat(varyings given) : SV_Target {
    return given.flat_color;
}

float4 shade_back_face(varyings given) : SV_Target {
    return 1 - given.flat_color;
}

float4 shade_perspective(varyings given) : SV_Target {
    return given.color;
}

float4 shade_screen_linear(varyings given) : SV_Target {
    return given.color_times_w / given.w;
}

float4 shade_texture(varyings given) : SV_Target {
    return image.Sample(image_sampler, given.color.xy);
}

// A frame's lights, their shadow maps and its surroundings, all in view space.
#ifndef FRUSTA_FRAME_LIGHTING_H
#define FRUSTA_FRAME_LIGHTING_H

#include "base/memory.h"
#include "frusta/frame.h"

// Shadow passes have Vulkan's unflipped viewport, so a texture coordinate is NDC / 2 + 1 / 2 and front faces arrive
// clockwise. A flat map holds depth. A cube holds the distance from the light over `range`.
typedef struct fr_frame_shadow {
    uint32_t size, face_count; // 1 or 6
    fr_mat4 view_to_clip[6];
    bool perspective;
    fr_vec3 source; // the light's position in a perspective, and otherwise the direction to it
    float range;
    float texel; // its width; in a perspective, at a distance of 1
    // A surface is looked up `normal_offset` texels above itself, and nearer to the light by the lesser of `bias` and
    // `bias_texels` over N.L. So a small thing on a wide floor keeps its shadow.
    float normal_offset, bias, bias_texels;
    float constant_bias, slope_bias; // of the pass
    size_t floor;                    // the index of a batch that is left out, or one past the last
} fr_frame_shadow;

typedef struct fr_frame_light {
    fr_light_kind kind;
    fr_vec3 strength; // colour x intensity / pi
    fr_vec3 position;
    fr_vec3 backward; // against the direction in which it shines
    float inverse_range_squared;
    float cone_scale, cone_offset; // a spot fades as the square of saturate(cosine x scale + offset)
    const fr_frame_shadow *shadow; // or NULL
} fr_frame_light;

#define FR_STUDIO_PANELS 4

// A soft light, far away.
typedef struct fr_studio_panel {
    fr_vec3 direction;
    float strength; // what a white matte surface that faces it shows
    // A panel is round if these are zero. Otherwise a mirror shows a rectangle of the same area, with sides that are
    // inversely as their lengths, whose product is 1.
    fr_vec3 across, along;
} fr_studio_panel;

// All its light is white.
typedef struct fr_studio {
    float walls;                              // their mean brightness
    float rise, lean;                         // what a matte surface gains by facing up, and by facing right
    float panel_spread;                       // 1 - the cosine of their angular radius
    fr_studio_panel panels[FR_STUDIO_PANELS]; // the first is the brightest
} fr_studio;

// A key light above the camera's left shoulder, a broad fill on its right, a rim light behind, and a skylight. A white
// matte surface that faces the camera shows about 0.8, and the walls leave a mirror no black to reflect.
static const fr_studio fr_the_studio = {
    .walls = 0.35F,
    .rise = 0.12F,
    .lean = -0.03F,
    .panel_spread = 0.07F,
    .panels = {{{-0.51200F, 0.60235F, 0.61239F}, 0.66F, {0.65211F, 0, 0.54521F}, {0.45454F, 0.93909F, -0.54367F}},
               {{0.85754F, 0.10089F, 0.50443F}, 0.2F, {0.81123F, 0, -1.37909F}, {-0.05435F, 0.62181F, -0.03197F}},
               {.direction = {0.50313F, 0.40250F, -0.76476F}, .strength = 0.3F},
               {.direction = {-0.89553F, -0.19901F, -0.39801F}, .strength = 0.1F}},
};

typedef struct fr_frame_lighting {
    FR_ARRAY(fr_frame_light) lights;
    bool in_studio;
    const fr_frame_shadow *studio_shadow; // of its first panel, or NULL
    const fr_environment *environment;    // or NULL
    fr_vec3 environment_axes[3];
    bool needs_positions; // of the surfaces; otherwise their normals are enough

    fr_convention shadow_convention;
    fr_frame_shadow shadows[FR_MAX_SHADOWS];
    uint32_t shadow_count;

    // What the caller is warned of.
    bool lacks_lights, lacks_shadow_maps, has_no_shadow_source;
} fr_frame_lighting;

#endif

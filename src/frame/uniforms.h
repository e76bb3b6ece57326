// What a frame tells the shading formulas, all in view space. This is both C and GLSL, and a device is given these
// structs as they lie in memory, so their fields are ordered as std140 needs.
#ifndef FRUSTA_FRAME_UNIFORMS_H
#define FRUSTA_FRAME_UNIFORMS_H

#ifdef VULKAN // which glslang defines
#define FR_STRUCT(name) struct name
#define FR_CONSTANT const
#define uint32_t uint
#define int32_t int
#define fr_vec2 vec2
#define fr_vec3 vec3
#define fr_vec4 vec4
#define fr_mat4 mat4
// An fr_vec3 in a buffer of std430, with no padding.
struct fr_triple {
    float x, y, z;
};
#else
#include "frusta/math/types.h"

#include <stdint.h>

// std140 starts a struct on 16 bytes, and rounds its size up to them.
#define FR_STRUCT(name)                                                                                                \
    typedef struct name name;                                                                                          \
    struct __attribute__((aligned(16))) name
#define FR_CONSTANT static const
typedef fr_vec3 fr_triple;
#endif

// The ray through a pixel's centre runs along (first + column x per_column + row x per_row, -1).
FR_STRUCT(fr_frame_rays) {
    fr_vec2 first, per_row;
    float per_column; // which moves x alone
};

FR_STRUCT(fr_frame_light) {
    fr_vec3 strength;  // colour x intensity / pi
    uint32_t is_local; // a point or a spot light
    fr_vec3 position;
    float inverse_range_squared;
    fr_vec3 backward;              // against the direction in which it shines
    uint32_t shadow_number;        // from 1, or 0 if it has no map
    float cone_scale, cone_offset; // a spot fades as the square of saturate(cosine x scale + offset)
};

// Shadow passes have Vulkan's unflipped viewport, so a texture coordinate is NDC / 2 + 1 / 2 and front faces arrive
// clockwise. A flat map holds depth. A cube holds the distance from the light over `range`.
FR_STRUCT(fr_frame_shadow) {
    fr_mat4 view_to_map;    // a flat map's clip space, or the world's axes about a cube's light
    fr_mat4 map_to_clip[6]; // for each face; a flat map's is the identity
    fr_vec3 source;         // the light's position in a perspective, and otherwise the direction to it
    uint32_t perspective;
    uint32_t size, face_count; // 1 or 6
    float inverse_size;        // of a flat map
    float range;
    float texel; // its width; in a perspective, at a distance of 1
    // A surface is looked up `normal_offset` texels above itself, and nearer to the light by the lesser of `bias` and
    // `bias_texels` over N.L. So a small thing on a wide floor keeps its shadow.
    float normal_offset, bias, bias_texels;
    float constant_bias, slope_bias; // of the pass
};

// A square of side 2 about the origin of x and y, laid on the ground. The ground's shadow has one too, with no lines.
FR_STRUCT(fr_frame_grid) {
    fr_mat4 square_to_clip, square_to_view;
    fr_vec3 normal;
    float cells;   // from its middle to a side
    fr_vec3 color; // linear
    float cells_between_bold;
    fr_vec2 middle; // in cells, from a crossing of bold lines
    float fine_alpha, bold_alpha, shadow_alpha;
    uint32_t is_blended_in_srgb; // by whatever shows the picture, which has bytes and no background
};

// What is behind the nearest glass, as a screen would show it.
FR_STRUCT(fr_frame_backdrop) {
    fr_mat4 view_to_clip;
    fr_vec2 size;
    float blur_reach;      // pixels of blur for each radian by which rays spread
    uint32_t levels;       // of its mipmaps; 0 if the frame has none
    uint32_t is_on_white;  // for a transparent background: its colour is then laid over white, and its alpha is not
    uint32_t is_for_bytes; // as the frame's colour is
};

// How to read an image whose first plane is window depth, and how its texels lie on the picture.
FR_STRUCT(fr_frame_depths) {
    fr_frame_rays places; // of its texels, at a distance of 1 in a perspective
    fr_vec2 per_pixel;    // its texels to one of the picture's pixels
    fr_vec2 first;        // where the picture's first pixel is among them
    float scale, offset;  // which take a depth to 1 / distance, or if it is orthographic to distance
    float texel;          // its width; in a perspective, at a distance of 1
    float miss;           // the depth where nothing is seen, which is far behind everything
    uint32_t orthographic;
};

// Each texel of a square of four looks along its own azimuths, so a blur of that square has four times as many. An
// fr_vec2 holds a value for the even columns and one for the odd.
#define FR_AZIMUTHS 8
#define FR_MOST_HORIZON_STEPS 8

FR_STRUCT(fr_horizon_step) {
    int32_t even_dx, even_dy, odd_dx, odd_dy;
    fr_vec2 x, y; // those offsets, at unit length in view space
    fr_vec2 inverse_length;
    fr_vec2 inverse_thickness; // of what is found there, in texels
};

FR_STRUCT(fr_azimuth) {
    fr_horizon_step steps[FR_MOST_HORIZON_STEPS];
    fr_vec2 x, y;
};

// The light that comes from about one direction, which is that of its shadow map.
FR_STRUCT(fr_sky_sample) {
    fr_vec3 light; // a share of all
    float share;   // of the directions
};

// What the filters are told.
FR_STRUCT(fr_frame_filters) {
    fr_frame_depths occlusion, relief, edges;
    fr_sky_sample samples[8]; // by shadow map
    uint32_t horizon_steps;
    int32_t blur_radius, relief_radius;   // in texels
    float ground_texel;                   // in its square's units
    uint32_t is_sampled;                  // the occlusion, which then has the planes of light too
    fr_azimuth azimuths[2 * FR_AZIMUTHS]; // for the even rows, and then the odd
};

// A soft white light, far away.
FR_STRUCT(fr_studio_panel) {
    fr_vec3 direction;
    float strength; // what a white matte surface that faces it shows
    // A panel is round if these are zero. Otherwise a mirror shows a rectangle of the same area, with sides that are
    // inversely as their lengths, whose product is 1.
    fr_vec3 across, along;
};

// A key light high above the camera's left shoulder, a tall strip on its right, a rim light behind, and a white card on
// the floor. With the studio's walls, a white matte surface that faces the camera shows about 1.
#define FR_STUDIO_PANELS 4
#define FR_STUDIO_WALLS 0.31F // their mean brightness, which leaves a mirror no black to reflect
#define FR_PANEL_SPREAD 0.07F // 1 - the cosine of a panel's angular radius
FR_CONSTANT fr_studio_panel fr_studio_panels[FR_STUDIO_PANELS] = {
    {{-0.37945F, 0.66903F, 0.63907F}, 0.96F, {0.73088F, 0, 0.43396F}, {0.40184F, 0.87439F, -0.67679F}},
    {{0.89964F, -0.11995F, 0.41983F}, 0.11F, {0.80348F, 0, -1.72175F}, {0.05721F, 0.52252F, 0.02670F}},
    {{0.49998F, 0.44998F, -0.73996F}, 0.26F, {0, 0, 0}, {0, 0, 0}},
    {{-0.72261F, -0.62224F, -0.30109F}, 0.1F, {0, 0, 0}, {0, 0, 0}},
};

// One mesh of one object. Its matrices take a position less the pivot.
FR_STRUCT(fr_frame_item) {
    fr_mat4 model_to_clip, model_to_view;
    fr_mat4 model_to_own; // from a whole position to what `coords` shows, if that is wanted
    fr_triple pivot;
    fr_triple normal_to_view[3]; // where each of the model's axes sends a normal, up to a common scale
    float normal_scale;          // a unit direction's products with those, over this, are its length in the model
    uint32_t object;             // its index in the scene
    uint32_t id;                 // what `ids` shows
};

// An overlay's shape, in pixels: a box, or the disc inside it.
FR_STRUCT(fr_frame_mark) {
    fr_vec4 color;        // linear and premultiplied
    fr_vec2 center, axis; // the box's x, of unit length
    fr_vec2 half_size;
    uint32_t round;
};

#endif

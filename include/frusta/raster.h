// The rasterizer: triangles, two shaders and a target. docs/architecture.md follows a triangle through it.
//
// A pass gives the picture that its draws would give in order, and the same bytes on every instruction set and thread
// count. Shaders run on several threads, any number of times, so they must depend on nothing but their inputs.
#ifndef FRUSTA_RASTER_H
#define FRUSTA_RASTER_H

#include "frusta/base.h"
#include "frusta/math.h"

#ifdef __cplusplus
extern "C" {
#endif

// Shaders work on batches. Each value is an array with one lane for each vertex or pixel.
#define FR_BATCH 64
typedef float fr_lanes[FR_BATCH];

// ---- Geometry -------------------------------------------------------------------------------------------------------

#define FR_MAX_ATTRIBUTES 8

typedef struct fr_attribute {
    const float *values;
    uint32_t components; // floats a vertex, 1 to 4; zero ends the list
    uint32_t stride;     // bytes from one vertex to the next; default: no padding
} fr_attribute;

typedef struct fr_geometry_desc {
    uint32_t vertex_count;
    fr_attribute attributes[FR_MAX_ATTRIBUTES]; // the first is the position, of 3 components
    size_t index_count;                         // 3 a triangle
    const uint32_t *indices;                    // default: the vertices in order
    uint64_t reserved[16];
} fr_geometry_desc;

// A copy of a list of triangles, arranged for drawing.
typedef struct fr_geometry fr_geometry;

FR_API fr_status fr_geometry_create(fr_context *context, const fr_geometry_desc *desc, fr_geometry **geometry,
                                    fr_error *error);
FR_API void fr_geometry_destroy(fr_geometry *geometry);

// ---- Textures -------------------------------------------------------------------------------------------------------

typedef struct fr_texture_desc {
    const fr_image *image; // FR_FORMAT_RGBA8_SRGB, which is decoded before filtering, or FR_FORMAT_RGBA8
    uint64_t reserved[16];
} fr_texture_desc;

// A copy of an image, with mipmaps.
typedef struct fr_texture fr_texture;

FR_API fr_status fr_texture_create(fr_context *context, const fr_texture_desc *desc, fr_texture **texture,
                                   fr_error *error);
FR_API void fr_texture_destroy(fr_texture *texture);

typedef enum fr_address_mode {
    FR_ADDRESS_REPEAT = 0,
    FR_ADDRESS_CLAMP,
} fr_address_mode;

typedef struct fr_sampler {
    fr_address_mode address_u, address_v;
    uint32_t reserved[14];
} fr_sampler;

// For a pixel shader: filters trilinearly in the first `count` lanes. `uv`, `ddx` and `ddy` each point at two
// consecutive arrays, u then v, with (0, 0) at the image's top left corner. `rgba` points at four.
FR_API void fr_texture_sample(const fr_texture *texture, const fr_sampler *sampler, uint32_t count, const float *uv,
                              const float *ddx, const float *ddy, float *rgba);

// ---- Shaders --------------------------------------------------------------------------------------------------------

#define FR_MAX_VARYINGS 32
#define FR_MAX_DERIVATIVES 8

typedef struct fr_vertex_batch {
    fr_lanes varyings[FR_MAX_VARYINGS]; // out
    const fr_lanes *attributes;         // the components of all the geometry's attributes, in order
    uint32_t count;                     // lanes in use
    uint32_t instance;
} fr_vertex_batch;

// The lanes hold pixels of one instance, but of any of its triangles.
typedef struct fr_pixel_batch {
    fr_lanes varyings[FR_MAX_VARYINGS]; // perspective-correct, at the pixel's centre, unless that is far outside the
                                        // triangle
    fr_lanes ddx[FR_MAX_DERIVATIVES];   // their change for one pixel to the right
    fr_lanes ddy[FR_MAX_DERIVATIVES];   // and for one pixel down
    fr_lanes x, y;                      // the pixel's column, and its row from the top
    fr_lanes facing;                    // 1 on a front face, -1 on a back face
    fr_lanes depth, w;                  // if the shader asks: window depth and clip w, free of any snapping error
    fr_lanes color[4];                  // out: linear RGBA, or as many channels as the target has
    uint32_t count;                     // lanes in use
    uint32_t instance;
} fr_pixel_batch;

typedef struct fr_shader {
    // Computes the varyings. It runs only for vertices near a visible pixel, so culled geometry costs nothing here.
    void (*vertex)(const void *uniforms, fr_vertex_batch *batch);
    void (*pixel)(const void *uniforms, fr_pixel_batch *batch);
    uint32_t varying_count;    // with none, `vertex` may be NULL
    uint32_t derivative_count; // the first so many varyings have `ddx` and `ddy`
    bool reads_depth;          // or w
    uint64_t reserved[8];
} fr_shader;

// ---- Drawing --------------------------------------------------------------------------------------------------------

// A position p reaches clip space as (p - pivot) * model_to_clip. A pivot near the eye keeps nearby geometry precise
// however far it is from the model's origin.
typedef struct fr_instance {
    fr_mat4 model_to_clip;
    fr_vec3 pivot;
} fr_instance;

typedef enum fr_cull_mode {
    FR_CULL_NONE = 0,
    FR_CULL_BACK,
    FR_CULL_FRONT,
} fr_cull_mode;

// Whole pixels, in the convention's own window coordinates.
typedef struct fr_rect {
    int32_t x, y;
    uint32_t width, height;
} fr_rect;

typedef struct fr_draw {
    const fr_geometry *geometry;
    const fr_instance *instances;
    uint32_t instance_count; // default 1
    const fr_shader *shader; // needed if the pass has a colour target
    const void *uniforms;

    const fr_viewport *viewport; // within 30000 pixels of the origin; default: the whole target
    const fr_rect *scissor;      // default: the whole target
    fr_cull_mode cull;
    fr_winding front_face; // default: the convention's
    bool front_wins_ties;  // pushes back faces away by just more than rounding and snapping can move a surface
    uint64_t reserved[24];
} fr_draw;

typedef struct fr_pass_stats {
    double geometry_seconds; // transforming, culling and binning
    double tile_seconds;     // covering, shading and storing
    uint64_t triangles;      // left after clipping and culling
    bool hit;                // whether any sample was covered
    uint64_t reserved[16];
} fr_pass_stats;

// Each sample shows the nearest triangle that covers it, and of equally near ones the first submitted.
typedef struct fr_pass {
    fr_convention convention;
    // At least one, and of one size. Every pixel is written.
    const fr_image *color; // the mean of each pixel's samples, taken in linear light
    const fr_image *depth; // FR_FORMAT_R32F: the window depth of each pixel's first sample, or that of the far plane
    uint32_t samples;      // 1 or 4; default 1
    fr_vec4 clear_color;   // linear
    bool unpremultiply;    // divides the mean colour by its alpha
    const fr_draw *draws;
    uint32_t draw_count;
    fr_pass_stats *stats; // filled in, if given
    uint64_t reserved[24];
} fr_pass;

// The working memory of passes, kept from one to the next. One thread at a time may use it.
typedef struct fr_rasterizer fr_rasterizer;

FR_API fr_status fr_rasterizer_create(fr_context *context, fr_rasterizer **rasterizer, fr_error *error);
FR_API void fr_rasterizer_destroy(fr_rasterizer *rasterizer);
// A wrong descriptor draws nothing.
FR_API fr_status fr_rasterize(fr_rasterizer *rasterizer, const fr_pass *pass, fr_error *error);

#ifdef __cplusplus
}
#endif

#endif

// Images that shaders read, and how they are filtered. The formulas are Vulkan's.
#ifndef FRUSTA_PUBLIC_RASTER_TEXTURE_H
#define FRUSTA_PUBLIC_RASTER_TEXTURE_H

#include "frusta/base/filter.h"
#include "frusta/raster/shader.h"
#include "frusta/raster/state.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fr_texture_desc {
    // sRGB is decoded before filtering, and FR_FORMAT_R32F and FR_FORMAT_D24S8 read as (value, 0, 0, 1).
    // FR_FORMAT_R32U is never filtered: it samples as zeros, and has no levels but those given.
    const fr_image *image;
    bool cube;            // `image` is six squares: the faces +X, -X, +Y, -Y, +Z and -Z, as every API lays them out
    uint32_t level_count; // default: mipmaps down to one texel, or none for FR_FORMAT_D24S8 and FR_FORMAT_R32U
    bool levels_given;    // `image` goes on with each smaller level in turn; default: each is the mean of the last
    bool as_target;       // it starts as zeros, to be drawn into, and `image` gives only a size and a format
} fr_texture_desc;

// Holds its own copy of the pixels.
typedef struct fr_texture fr_texture;

FR_API fr_status fr_texture_create(fr_context *context, const fr_texture_desc *desc, fr_texture **texture,
                                   fr_error *error);
FR_API void fr_texture_destroy(fr_texture *texture);

// To render to a texture made `as_target`: give a pass this view of its largest level, then call fr_texture_update
// before sampling it. Fetching from that level needs no update. `face` is 0 unless it is a cube. Any other texture or
// face gives a zeroed image. A pass must not read a texture that it draws into.
FR_API fr_image fr_texture_target(fr_texture *texture, uint32_t face);
// Makes the mipmaps again, and the joins between edges.
FR_API void fr_texture_update(fr_texture *texture);

#define FR_MAX_ANISOTROPY 16

// Zeroed, or NULL, it is trilinear and repeats.
typedef struct fr_sampler {
    fr_address_mode address_u, address_v; // a cube ignores them, and is filtered across its edges
    fr_filter magnify, minify;
    fr_mip_filter mip;
    float level_bias;
    uint32_t anisotropy; // the most probes along a slanted footprint, up to FR_MAX_ANISOTROPY; default 1
    fr_compare compare;  // of the reference with a texel, in fr_texture_compare; default: less or equal
    fr_vec4 border;      // linear
} fr_sampler;

// These are for shaders, and work on a batch's first `count` lanes. Each pointer is to consecutive fr_lanes: `place` is
// u and v, with (0, 0) at the corner of the image's first pixel, or for a cube a direction's x, y and z; `rgba` is
// four. Any number is safe as an input.

// `ddx` and `ddy` are the derivatives of `place`, which choose the level.
FR_API void fr_texture_sample(const fr_texture *texture, const fr_sampler *sampler, uint32_t count, const float *place,
                              const float *ddx, const float *ddy, float *rgba);
// The same for several textures, which is faster where neighbours in the list have one size.
FR_API void fr_texture_sample_each(const fr_texture *const *textures, uint32_t texture_count, const fr_sampler *sampler,
                                   uint32_t count, const float *place, const float *ddx, const float *ddy,
                                   float *const *rgba);
// `level` may have a fraction. NULL means 0.
FR_API void fr_texture_sample_level(const fr_texture *texture, const fr_sampler *sampler, uint32_t count,
                                    const float *place, const float *level, float *rgba);
// For shadow maps: compares `reference` with the red of each texel at the largest level, and filters the outcomes into
// the `share` that pass.
FR_API void fr_texture_compare(const fr_texture *texture, const fr_sampler *sampler, uint32_t count, const float *place,
                               const float *reference, float *share);

// Texel fetch: the one texel in column `x` and row `y` from the top, with no sampler. These and `level`, for which NULL
// means 0, have FR_BATCH lanes each. A cube's faces lie one under another. A texel that does not exist is all zeros.

// As linear RGBA. FR_FORMAT_R32U gives zeros.
FR_API void fr_texture_fetch(const fr_texture *texture, uint32_t count, const int32_t *x, const int32_t *y,
                             const int32_t *level, float *rgba);
// Of FR_FORMAT_R32U, or the stencil of FR_FORMAT_D24S8, into FR_BATCH lanes. Other formats give zeros.
FR_API void fr_texture_fetch_integer(const fr_texture *texture, uint32_t count, const int32_t *x, const int32_t *y,
                                     const int32_t *level, uint32_t *integers);

#ifdef __cplusplus
}
#endif

#endif

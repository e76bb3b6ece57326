// The built-in shaders. They see the rasterizer through its public interface, as a user's would.
#ifndef FRUSTA_CPU_SHADERS_H
#define FRUSTA_CPU_SHADERS_H

#include "base/isa.h"
#include "frusta/raster.h"

// A mesh's components are its position, then whichever it has of its normal, UV and colour.
#define FR_NORMAL_COMPONENT 3

// The varyings are the UV if there is a `map`, the colour if `color_component` is not 0, and the normal if `lit`.
typedef struct fr_surface_uniforms {
    fr_vec3 color;
    const fr_texture *map;
    fr_sampler sampler;
    fr_vec2 uv_scale, uv_offset;
    uint32_t uv_component, color_component;
    bool lit;
    bool faces_eye; // lines and points have no back, so their normals are turned towards the eye
    fr_vec3 normal_to_view[3];
    fr_vec2 to_eye_scale, to_eye_offset; // from pixel (x, y) the eye lies along ((x, y) * scale + offset, 1)
} fr_surface_uniforms;

static inline uint32_t fr_color_varying(const fr_surface_uniforms *surface) {
    return surface->map ? 2 : 0;
}

static inline uint32_t fr_normal_varying(const fr_surface_uniforms *surface) {
    return fr_color_varying(surface) + (surface->color_component ? 3 : 0);
}

// The distance along the camera's axis is w * per_w + depth * per_depth + offset.
typedef struct fr_distance_uniforms {
    float per_w, per_depth, offset;
} fr_distance_uniforms;

typedef struct fr_cpu_shaders {
    void (*surface_vertex)(const void *uniforms, fr_vertex_batch *batch);
    void (*surface_pixel)(const void *uniforms, fr_pixel_batch *batch);
    void (*distance_pixel)(const void *uniforms, fr_pixel_batch *batch);
    void (*id_pixel)(const void *uniforms, fr_pixel_batch *batch); // the uniforms are the id
} fr_cpu_shaders;

FR_DECLARE_PER_ISA(fr_cpu_shaders, fr_cpu_shaders);

#endif

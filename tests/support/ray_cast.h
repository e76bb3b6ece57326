// A ray caster in double, which tries every triangle and shares nothing with the rasterizer.
#ifndef FRUSTA_TESTS_SUPPORT_RAY_CAST_H
#define FRUSTA_TESTS_SUPPORT_RAY_CAST_H

#include "frusta/render.h"
#include "support/stage.h"

// Snapping to 1/256 of a pixel moves a vertex by 1/362 at most, and a cut by the clipper is snapped again.
#define RAY_DOUBT_PIXELS (1.0 / 128)

typedef struct ray_caster {
    fr_render_desc desc;
    fr_basis axes;
    struct cast_triangle *triangles;
    size_t triangle_count;
} ray_caster;

typedef struct ray_hit {
    const struct cast_triangle *triangle; // or NULL for a miss
    bool doubtful;                        // a ray RAY_DOUBT_PIXELS away might meet another triangle, or none
    double distance;                      // along the camera's axis
    double distance_doubt;                // how much that changes over RAY_DOUBT_PIXELS
    double facing;                        // the cosine between the ray and the surface's normal
    fr_dvec3 weights;                     // of the three corners
} ray_hit;

ray_caster ray_caster_create(const stage *set, const fr_render_desc *desc, uint32_t width, uint32_t height);
void ray_caster_destroy(ray_caster *caster);

// Through a point of the picture, in pixels from its top left corner.
ray_hit ray_cast(const ray_caster *caster, double x, double y);

// What a ray met, in the world. Directions have unit length, and normals are those of the side seen.
typedef struct ray_surface {
    const prop *owner;
    fr_dvec3 position, to_eye;
    fr_dvec3 normal, face_normal;
    bool front_facing;
} ray_surface;

ray_surface ray_surface_at(const ray_caster *caster, const ray_hit *hit);

// Tells whether a triangle stops light at these texture coordinates, given which side the light meets.
typedef bool ray_stopper(const prop *owner, fr_vec2 uv, bool front_lit);
// Whether another triangle lies within `distance` of the hit along `direction`, which has unit length.
bool ray_is_blocked(const ray_caster *caster, const ray_hit *hit, fr_dvec3 direction, double distance,
                    ray_stopper *stops);

// The linear colour that `desc.shading` promises. Textures are magnified: there are no mipmaps.
fr_dvec3 ray_shade(const ray_caster *caster, const ray_hit *hit);
// Whether the whole triangle has that colour.
bool ray_shade_is_flat(const ray_caster *caster, const ray_hit *hit);

// sRGB through libm. Encoded values run from 0 to 255.
double srgb_decode(double encoded);
double srgb_encode(double linear);
fr_dvec3 srgb_decode_hex(uint32_t rgb);

#endif

// The words in which formulas read a frame's images. Outside one, the first plane holds a miss and the others zero.
#ifndef FRUSTA_SHADING_IMAGE_H
#define FRUSTA_SHADING_IMAGE_H

#include "frame/filters.h"
#include "shading/vocabulary.h"

// The top left, top right, bottom left and bottom right of four texels.
FR_STRUCT(vquad) {
    vfloat at[4];
};

#ifdef VULKAN
#define vimage sampler2DArray
#define vtexel ivec2
#define vcorner ivec2

float image_near(sampler2DArray image, int plane, ivec2 texel, int dx, int dy) {
    texel += ivec2(dx, dy);
    return all(lessThan(uvec2(texel), uvec2(textureSize(image, 0).xy)))
               ? texelFetch(image, ivec3(texel, plane / 4), 0)[plane % 4]
           : plane == 0 ? frame.filters.occlusion.miss
                        : 0;
}

#define image_corner(image, x, y) ivec2(x, y)

vquad image_quad(sampler2DArray image, int plane, ivec2 corner) {
    return vquad(float[](image_near(image, plane, corner, 0, 0), image_near(image, plane, corner, 1, 0),
                         image_near(image, plane, corner, 0, 1), image_near(image, plane, corner, 1, 1)));
}

#define texel_column(texel) float(texel.x)
#define texel_row(texel) float(texel.y)
#define vf_by_column(pair, texel) ((texel.x & 1) == 0 ? pair.x : pair.y)
#else
#include "base/memory.h"
#include "shading/planes.h"

typedef const fr_planes *vimage;

// The first of a vector's texels, which lie along a row from an even column.
typedef struct vtexel {
    int32_t x, y;
} vtexel;

// Counted from the top left of the margins.
typedef struct vcorner {
    int32_t indices[FR_LANES];
} vcorner;

// Whatever lies beyond the margins is read from them.
FR_INLINE const float *image_row(vimage image, int plane, int32_t y) {
    return image->first + plane * image->plane_stride + FR_MIN(FR_MAX(y, -1), image->height) * image->pitch;
}

FR_INLINE vfloat image_along_row(vimage image, const float *row, int32_t x) {
    return vf_load(row + FR_MAX(FR_MIN(x, image->width), -FR_PLANE_MARGIN));
}

FR_INLINE vfloat image_near(vimage image, int plane, vtexel texel, int32_t dx, int32_t dy) {
    return image_along_row(image, image_row(image, plane, texel.y + dy), texel.x + dx);
}

// The quad whose top left texel is at these whole numbers, which are from -1 to the last texel's.
FR_INLINE vcorner image_corner(vimage image, vfloat x, vfloat y) {
    const vint column = vf_to_int(vf_clamp(x, vf_splat(-1), vf_splat((float)(image->width - 1))));
    const vint row = vf_to_int(vf_clamp(y, vf_splat(-1), vf_splat((float)(image->height - 1))));
    vcorner corner;
    vi_store(corner.indices, (row + 1) * (int32_t)image->pitch + (column + 1));
    return corner;
}

FR_INLINE vquad image_quad(vimage image, int plane, vcorner corner) {
    const int32_t *upper = (const int32_t *)(image->first + plane * image->plane_stride - image->pitch - 1);
    vint at[4];
    vi_gather_pairs(upper, corner.indices, 1, &at[0], &at[1]);
    vi_gather_pairs(upper + image->pitch, corner.indices, 1, &at[2], &at[3]);
    return (vquad){{(vfloat)at[0], (vfloat)at[1], (vfloat)at[2], (vfloat)at[3]}};
}

FR_INLINE vfloat texel_column(vtexel texel) {
    return vi_to_float(vi_lane_numbers() + texel.x);
}

FR_INLINE vfloat texel_row(vtexel texel) {
    return vf_splat((float)texel.y);
}

// `pair.x` in the even columns, and `pair.y` in the odd.
FR_INLINE vfloat vf_by_column(fr_vec2 pair, vtexel texel) {
    (void)texel;
    typedef int64_t vpairs __attribute__((vector_size(4 * FR_LANES)));
    int64_t bits = 0;
    memcpy(&bits, &pair, sizeof bits);
    return (vfloat)(bits + (vpairs){0});
}
#endif

FR_INLINE vfloat image_at(vimage image, int plane, vtexel texel) {
    return image_near(image, plane, texel, 0, 0);
}

FR_INLINE vvec3 image_vector_near(vimage image, int plane, vtexel texel, int dx, int dy) {
    return v3_make(image_near(image, plane, texel, dx, dy), image_near(image, plane + 1, texel, dx, dy),
                   image_near(image, plane + 2, texel, dx, dy));
}

FR_INLINE vfloat quad_dot(vquad a, vquad b) {
    return vf_fma(a.at[3], b.at[3], vf_fma(a.at[2], b.at[2], vf_fma(a.at[1], b.at[1], a.at[0] * b.at[0])));
}

FR_INLINE vquad bilinear_weights(vfloat across, vfloat down) {
    const vquad weights = {{(1 - across) * (1 - down), across * (1 - down), (1 - across) * down, across * down}};
    return weights;
}

#endif

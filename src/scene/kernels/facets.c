// Plain C, in a loop that compilers vectorize for each instruction set.
#include "scene/facets.h"
#include "base/simd.h"

#include <math.h>

static inline fr_vec3 corner_of(const fr_facet_batch *in, size_t corner, size_t i) {
    return (fr_vec3){in->corners[corner][0][i], in->corners[corner][1][i], in->corners[corner][2][i]};
}

// Halved, so that it cannot overflow.
static inline fr_vec3 edge(fr_vec3 from, fr_vec3 to) {
    return (fr_vec3){to.x / 2 - from.x / 2, to.y / 2 - from.y / 2, to.z / 2 - from.z / 2};
}

static inline fr_vec3 scaled(fr_vec3 v, float factor) {
    return (fr_vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline float dot(fr_vec3 a, fr_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline float larger(float a, float b) {
    return a > b ? a : b;
}

static inline float largest(fr_vec3 v) {
    return larger(fabsf(v.x), larger(fabsf(v.y), fabsf(v.z)));
}

// In eighths of a turn, from its sine, which is above zero, and its cosine, both at any one scale. The cubic for the
// arctangent is exact at -1, 0 and 1, and within a tenth of a degree between them.
static inline float angle(float sine, float cosine) {
    const float t = (fabsf(cosine) - sine) / (fabsf(cosine) + sine);
    const float least = 0x1p-20f; // so that rounding leaves no corner without a say
    return 2 + least - copysignf(1 + t + t * (1 - fabsf(t)) * (0.3116f + 0.0844f * fabsf(t)), cosine);
}

// Each triangle is brought to unit size first, so the model's scale makes no difference.
static void measure_batch(fr_facet_batch *self) {
    for (size_t i = 0; i < FR_FACET_BATCH; i++) {
        const fr_vec3 a = corner_of(self, 0, i);
        const fr_vec3 b = corner_of(self, 1, i);
        const fr_vec3 c = corner_of(self, 2, i);
        const float size = larger(largest(edge(a, b)), largest(edge(a, c))) + 0x1p-126f;
        const float to_unit = 1 / size;
        const fr_vec3 ab = scaled(edge(a, b), to_unit);
        const fr_vec3 ac = scaled(edge(a, c), to_unit);
        const fr_vec3 bc = scaled(edge(b, c), to_unit);
        const fr_vec3 cross = {ab.y * ac.z - ab.z * ac.y, ab.z * ac.x - ab.x * ac.z, ab.x * ac.y - ab.y * ac.x};
        const float sine = sqrtf(dot(cross, cross)) + 0x1p-60f;

        // A triangle no higher than the rounding of its coordinates faces wherever that rounding left it.
        const float counts = 0.5f + copysignf(0.5f, sine - 0x1p-23f * (largest(a) * to_unit + 2)); // 1 or 0
        const fr_vec3 facing = scaled(cross, counts / sine);
        self->facing[0][i] = facing.x;
        self->facing[1][i] = facing.y;
        self->facing[2][i] = facing.z;

        // Past these sizes only the shape counts, and sums of weights stay within a float's range.
        const float bounded_size = 1 / (1 / (size + 0x1p-45f) + 0x1p-45f);
        const float area = counts * sine * bounded_size * bounded_size;
        self->weights[0][i] = area * angle(sine, dot(ab, ac));
        self->weights[1][i] = area * angle(sine, -dot(ab, bc));
        self->weights[2][i] = area * angle(sine, dot(ac, bc));
    }
}

const fr_facet_kernels FR_PER_ISA(fr_facet_kernels) = {measure_batch};

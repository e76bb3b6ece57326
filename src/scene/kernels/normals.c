// Face normals, and their weighted mean at each point. Nothing here is fused, which the portable build would pay dearly
// for, so v3_dot and v3_cross are not used.
#include "batch/records.h"
#include "batch/vec3.h"
#include "scene/normals/adjacency.h"
#include "scene/normals/creases.h"

#include <math.h>

#define MOST_WEDGES 12 // in a fan that gets its normal here
#define BATCH_VECTORS (64 / FR_LANES)

FR_INLINE vfloat dot(vvec3 a, vvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

FR_INLINE vfloat largest(vvec3 v) {
    return vf_max(vf_abs(v.x), vf_max(vf_abs(v.y), vf_abs(v.z)));
}

FR_INLINE void store_records(void *array, size_t first, vvec3 v, vfloat last) {
    fr_store_group(array, 4, (fr_group){first, FR_LANES}, (vfloat[]){v.x, v.y, v.z, last});
}

// ---- A triangle in each lane ----------------------------------------------------------------------------------------

// Halved, so that no edge can overflow.
FR_INLINE vvec3 corner_at(const fr_vec3 *positions, const uint32_t *vertices) {
    vfloat xyz[4];
    fr_gather_records(positions, sizeof *positions, 3, vertices, xyz);
    return v3_scale((vvec3){xyz[0], xyz[1], xyz[2]}, vf_splat(0.5F));
}

// A triangle brought to unit size, so that the model's scale makes no difference.
typedef struct shape {
    vvec3 cross;
    vfloat cosines[3]; // of its angles, times the lengths of their sides
    vfloat size, rounding;
} shape;

FR_INLINE shape shape_of(vvec3 a, vvec3 b, vvec3 c) {
    const vfloat size = vf_max(largest(v3_sub(b, a)), largest(v3_sub(c, a))) + 0x1p-126F;
    const vfloat to_unit = 1 / size;
    const vvec3 ab = v3_scale(v3_sub(b, a), to_unit);
    const vvec3 ac = v3_scale(v3_sub(c, a), to_unit);
    const vvec3 bc = v3_scale(v3_sub(c, b), to_unit);
    return (shape){
        .cross = {ab.y * ac.z - ab.z * ac.y, ab.z * ac.x - ab.x * ac.z, ab.x * ac.y - ab.y * ac.x},
        .cosines = {dot(ab, ac), -dot(ab, bc), dot(ac, bc)},
        .size = size,
        .rounding = 0x1p-22F * (largest(a) * to_unit + 1),
    };
}

// In eighths of a turn, from its sine, which is above zero, and its cosine, both at any one scale. The cubic for the
// arctangent is exact at -1, 0 and 1, and within a tenth of a degree between them.
FR_INLINE vfloat angle(vfloat sine, vfloat cosine) {
    const vfloat t = (vf_abs(cosine) - sine) / (vf_abs(cosine) + sine);
    const vfloat from_right_angle = 1 + t + t * (1 - vf_abs(t)) * (0.3116F + 0.0844F * vf_abs(t));
    const float least = 0x1p-20F; // so that no corner's weight rounds to 0
    return 2 + least - (vfloat)((vint)from_right_angle ^ ((vint)cosine & INT32_MIN));
}

FR_INLINE void store_face_normals(const fr_fans *fans, size_t column, const shape *triangle) {
    const vfloat sine = vf_sqrt(dot(triangle->cross, triangle->cross)) + 0x1p-60F;
    // A triangle no higher than the rounding of its coordinates faces wherever that rounding left it.
    const vfloat counts = vf_select(vf_less_equal(triangle->rounding, sine), vf_splat(1), vf_splat(0));
    const vvec3 facing = v3_scale(triangle->cross, counts / sine);
    // Past these sizes only the shape counts, and sums of weights stay within a float's range.
    const vfloat size = vf_clamp(triangle->size, vf_splat(0x1p-45F), vf_splat(0x1p45F));
    const vfloat area = counts * sine * size * size;
    FR_UNROLL
    for (size_t row = 0; row < 3; row++) {
        store_records(fans->faces, row * fans->row_size + column, facing, area * angle(sine, triangle->cosines[row]));
    }
}

FR_INLINE void prefetch_corners(const fr_fans *fans, const fr_vec3 *positions, size_t column) {
    for (size_t row = 0; column < fans->row_size && row < 3; row++) {
        FR_UNROLL
        for (size_t lane = 0; lane < FR_LANES; lane++) {
            __builtin_prefetch(&positions[fans->vertices[row * fans->row_size + column + lane]].y);
            __asm__ volatile(""); // or GCC finds that the loop has no effect, and drops it
        }
    }
}

static void find_face_normals(const fr_fans *given, const fr_vec3 *positions) {
    const fr_fans fans = *given;
    // A surface has two triangles for each point. Many more, and most of their corners lie far away in memory.
    const bool is_scattered = fans.row_size > (size_t)3 * fans.point_count;
    for (size_t first = 0; first < fans.row_size; first += BATCH_VECTORS * FR_LANES) {
        const size_t count = FR_MIN(BATCH_VECTORS, (fans.row_size - first) / FR_LANES);
        shape shapes[BATCH_VECTORS];
        for (size_t i = 0; i < count; i++) {
            const uint32_t *vertices = fans.vertices + first + i * FR_LANES;
            shapes[i] = shape_of(corner_at(positions, vertices), corner_at(positions, vertices + fans.row_size),
                                 corner_at(positions, vertices + 2 * fans.row_size));
        }
        for (size_t i = 0; i < count; i++) {
            if (is_scattered) {
                prefetch_corners(&fans, positions, first + (BATCH_VECTORS + i) * FR_LANES);
            }
            store_face_normals(&fans, first + i * FR_LANES, &shapes[i]);
        }
    }
}

// ---- A fan in each lane ---------------------------------------------------------------------------------------------

// Fans shorter than the longest are padded with wedges of no weight, which change nothing.
typedef struct fan_lanes {
    vvec3 facings[MOST_WEDGES];
    vfloat weights[MOST_WEDGES];
    int count;
    vmask is_whole;
} fan_lanes;

FR_INLINE void load_fans(const fr_fans *fans, size_t first, fan_lanes *loaded) {
    uint32_t wedges[FR_LANES];
    memcpy(wedges, fans->first + first, sizeof wedges);
    int count = 0;
    for (uint32_t any_left = 1; any_left && count < MOST_WEDGES; count++) {
        vfloat face[4];
        fr_gather_records(fans->faces, sizeof(fr_face_normal), 4, wedges, face);
        loaded->facings[count] = (vvec3){face[0], face[1], face[2]};
        loaded->weights[count] = face[3];
        any_left = FR_NO_WEDGE;
        FR_UNROLL
        for (int lane = 0; lane < FR_LANES; lane++) {
            wedges[lane] = fans->next[wedges[lane]];
            any_left |= wedges[lane];
        }
    }
    loaded->count = count;
    loaded->is_whole = count < MOST_WEDGES ? vm_from_bits(FR_ALL_LANES)
                                           : vi_equal(vi_load((const int32_t *)wedges), vi_splat(FR_NO_WEDGE));
}

// The normal is the one that scene/normals/creases.c gives a patch.
FR_INLINE void average_fans(const fan_lanes *fan, fr_vertex_normal *means) {
    vvec3 sum = {{0}};
    vfloat total_weight = {0};
    vvec3 plane = {{0}};
    vfloat most_weight = {0};
    for (int i = 0; i < fan->count; i++) {
        sum = v3_add(sum, v3_scale(fan->facings[i], fan->weights[i]));
        total_weight += fan->weights[i];
        plane = v3_select(vf_less(most_weight, fan->weights[i]), fan->facings[i], plane);
        most_weight = vf_max(fan->weights[i], most_weight);
    }
    const vvec3 mean = {sum.x / total_weight, sum.y / total_weight, sum.z / total_weight};
    const vfloat length = vf_sqrt(dot(mean, mean));

    vfloat plane_weight = {0};
    vvec3 central = plane;
    vfloat most_along = {0};
    for (int i = 0; i < fan->count; i++) {
        const vmask in_plane = vf_less_equal(vf_splat(FR_COS_SAME_PLANE), dot(fan->facings[i], plane));
        plane_weight += vf_select(in_plane, fan->weights[i], vf_splat(0));
        const vfloat along = dot(fan->facings[i], sum);
        central = v3_select(vf_less(most_along, along), fan->facings[i], central);
        most_along = vf_max(along, most_along);
    }
    const vmask plane_decides = vf_less_equal(FR_DECIDING_SHARE * total_weight, plane_weight);
    const vvec3 normal = v3_select(plane_decides, plane, v3_scale(mean, 1 / length));

    vfloat least_cosine = vf_splat(1);
    for (int i = 0; i < fan->count; i++) {
        const vfloat cosine = vf_min(dot(fan->facings[i], central), dot(fan->facings[i], normal));
        least_cosine = vf_select(vf_less(vf_splat(0), fan->weights[i]), vf_min(cosine, least_cosine), least_cosine);
    }
    const vmask is_usable = vm_and_less_equal(fan->is_whole, vf_splat(0.5F), length); // false for NaN
    store_records(means, 0, normal, vf_select(is_usable, least_cosine, vf_splat(-1)));
}

static void find_vertex_normals(const fr_fans *given) {
    const fr_fans fans = *given;
    for (size_t first = 0; first < fans.point_count; first += FR_LANES) {
        fan_lanes lanes;
        load_fans(&fans, first, &lanes);
        average_fans(&lanes, fans.means + first);
    }
}

const fr_normal_kernels FR_PER_ISA(fr_normal_kernels) = {find_face_normals, find_vertex_normals};

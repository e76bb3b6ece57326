// Reading the caller's vertices, which may lie in any order, while a geometry is made.
#include "batch/records.h"
#include "raster/kernels/stages.h"

// ---- Morton codes ---------------------------------------------------------------------------------------------------

// Moves bit i to bit 3i.
FR_INLINE vint spread_bits(vint bits) {
    bits = (bits | bits << 16) & 0x030000ff;
    bits = (bits | bits << 8) & 0x0300f00f;
    bits = (bits | bits << 4) & 0x030c30c3;
    return (bits | bits << 2) & 0x09249249;
}

FR_INLINE vint codes_of(const fr_primitive_list *list, fr_morton_grid grid, fr_group group) {
    const uint32_t *corners = list->corners + 3 * group.first;
    fr_record sums[FR_LANES];
    FR_UNROLL
    for (size_t i = 0; i < FR_LANES; i++) {
        const uint32_t *vertices = corners + (i < group.count ? 3 * i : 0);
        sums[i] = fr_load_record(fr_position_of(list, vertices[0]), 3) +
                  fr_load_record(fr_position_of(list, vertices[1]), 3) +
                  fr_load_record(fr_position_of(list, vertices[2]), 3);
    }
    vfloat sum[4];
    vf_from_records(sums, sum);
    vint codes = {0};
    FR_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const vfloat cell = (sum[axis] * (1.0F / 3) - grid.low[axis]) * grid.cells_per_unit;
        const vfloat inside = vf_clamp(cell, vf_splat(0), vf_splat((1 << FR_MORTON_AXIS_BITS) - 1));
        codes |= spread_bits(__builtin_convertvector(inside, vint)) << axis;
    }
    return codes;
}

FR_INLINE void store_codes(uint32_t *codes, fr_group group, vint found) {
    memcpy(codes + group.first, &found, group.count * sizeof *codes);
}

void fr_morton_codes(const fr_primitive_list *list, const fr_morton_grid *grid, size_t start, size_t count,
                     uint32_t *codes) {
    const fr_primitive_list part = {.corners = list->corners + 3 * start, .attributes = {list->attributes[0]}};
    const fr_morton_grid own_grid = *grid;
    FR_FOR_EACH_GROUP(group, count, store_codes(codes, group, codes_of(&part, own_grid, group)));
}

// ---- A cluster's copy -----------------------------------------------------------------------------------------------

FR_INLINE void copy_records(fr_attribute attribute, int size, const uint32_t *sources, fr_lanes *components) {
    for (size_t lane = 0; lane < FR_CLUSTER_VERTICES; lane += FR_LANES) {
        vfloat fields[4];
        fr_gather_records(attribute.values, attribute.stride, size, sources + lane, fields);
        FR_UNROLL
        for (int i = 0; i < size; i++) {
            vf_store(components[i] + lane, fields[i]);
        }
    }
}

void fr_copy_floats(fr_attribute attribute, const uint32_t *sources, fr_lanes *components) {
    FR_UNROLL
    for (int size = 1; size <= 4; size++) {
        if (attribute.components == (uint32_t)size) {
            copy_records(attribute, size, sources, components);
        }
    }
}

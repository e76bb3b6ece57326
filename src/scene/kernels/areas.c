#include "batch/records.h"
#include "scene/framed.h"

// A bit for each lane where the two halves of a term of the cross product are far from cancelling.
FR_INLINE uint32_t differ(vfloat p, vfloat q) {
    return vm_to_bits(vf_less(vf_abs(p) * FR_SURE_AREA_SHARE, vf_abs(p - q)));
}

static size_t skip_with_area(const fr_vec3 *positions, const uint32_t *indices, size_t first, size_t end) {
    for (; first + FR_LANES <= end; first += FR_LANES) {
        vfloat corners[3][4];
        FR_UNROLL
        for (size_t corner = 0; corner < 3; corner++) {
            uint32_t vertices[FR_LANES];
            FR_UNROLL
            for (size_t lane = 0; lane < FR_LANES; lane++) {
                vertices[lane] = indices[3 * (first + lane) + corner];
            }
            fr_gather_records(positions, sizeof *positions, 3, vertices, corners[corner]);
        }
        uint32_t sure = 0;
        FR_UNROLL
        for (size_t u = 0; u < 3; u++) {
            const size_t v = (u + 1) % 3;
            sure |= differ((corners[1][u] - corners[0][u]) * (corners[2][v] - corners[0][v]),
                           (corners[1][v] - corners[0][v]) * (corners[2][u] - corners[0][u]));
        }
        if (sure != FR_ALL_LANES) {
            return first + (size_t)__builtin_ctz(~sure);
        }
    }
    return first;
}

const fr_area_kernels FR_PER_ISA(fr_area_kernels) = {skip_with_area};

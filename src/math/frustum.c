// The frustum's planes and corners. The planes are Gribb and Hartmann's.
#include "math/preimage.h"

// The plane where NDC coordinate `axis` is `value`, facing where it is `opposite`.
static inline fr_plane bounding_plane(const fr_mat4 *to_clip, int axis, double value, double opposite) {
    const fr_dplane plane = fr_preimage_plane(to_clip, axis, value);
    const double inward = opposite > value ? 1 : -1;
    const double length = fr_dvec3_length(plane.normal);
    if (!(length > 0)) {
        // The offset that puts all in front of an infinite far plane is the near distance, which rounds away to zero
        // when the eye is far from the origin. So only a matrix without perspective takes zero to mean nothing.
        const bool perspective = !fr_dvec3_is_zero(fr_clip_coordinate(to_clip, 3).normal);
        const bool holds_all = plane.offset == 0 ? perspective : plane.offset * inward > 0;
        return (fr_plane){.offset = holds_all ? FLT_MAX : -FLT_MAX};
    }
    const double scale = inward / length;
    return (fr_plane){fr_vec3_from(fr_dvec3_scale(plane.normal, scale)), (float)(plane.offset * scale)};
}

fr_frustum fr_detail_frustum_from_matrix(fr_convention convention, fr_mat4 to_clip) {
    const double top = fr_ndc_top(convention);
    const double near_z = fr_ndc_near_z(convention);
    const double far_z = fr_ndc_far_z(convention);
    return (fr_frustum){{
        [FR_FRUSTUM_LEFT] = bounding_plane(&to_clip, 0, -1, 1),
        [FR_FRUSTUM_RIGHT] = bounding_plane(&to_clip, 0, 1, -1),
        [FR_FRUSTUM_BOTTOM] = bounding_plane(&to_clip, 1, -top, top),
        [FR_FRUSTUM_TOP] = bounding_plane(&to_clip, 1, top, -top),
        [FR_FRUSTUM_NEAR] = bounding_plane(&to_clip, 2, near_z, far_z),
        [FR_FRUSTUM_FAR] = bounding_plane(&to_clip, 2, far_z, near_z),
    }};
}

bool fr_frustum_corners(fr_convention convention, fr_mat4 to_clip, fr_vec4 corners[8]) {
    const double top = fr_ndc_top(convention);
    for (int i = 0; i < 8; i++) {
        const fr_dvec3 ndc = {i & 1 ? 1 : -1, i & 2 ? top : -top,
                              i & 4 ? fr_ndc_far_z(convention) : fr_ndc_near_z(convention)};
        fr_vec3 corner = {0};
        const fr_preimage found = fr_preimage_point(&to_clip, ndc, &corner);
        if (found == FR_PREIMAGE_NONE) {
            memset(corners, 0, 8 * sizeof *corners);
            return false;
        }
        if (found == FR_PREIMAGE_INFINITE) {
            corner = fr_preimage_direction(convention, &to_clip, ndc.x, ndc.y);
        }
        corners[i] = (fr_vec4){corner.x, corner.y, corner.z, found == FR_PREIMAGE_FINITE ? 1 : 0};
    }
    return true;
}

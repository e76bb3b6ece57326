// A frame as a list of passes: what each draws, reads and writes. A back end runs them in order, and decides nothing.
#ifndef FRUSTA_FRAME_PASSES_H
#define FRUSTA_FRAME_PASSES_H

#include "frame/filters.h"
#include "frame/lighting.h"

// What passes write, and later ones may read. The first few are the caller's images.
typedef enum fr_frame_target {
    FR_TARGET_COLOR,
    FR_TARGET_DEPTH,
    FR_TARGET_IDS,
    FR_TARGET_FACE_IDS,
    FR_TARGET_NORMALS,
    FR_TARGET_COORDS,
    FR_TARGET_BARYCENTRICS,
    FR_TARGET_AO,
    FR_OUTPUT_COUNT,
    FR_TARGET_BACKDROP = FR_OUTPUT_COUNT, // colour, for glass to look up; its pass also makes its mipmaps
    FR_TARGET_SHOT,                       // colour, which is one of several that are averaged
    FR_TARGET_MEAN,                       // of those so far

    // Images: planes of floats. They last from one round to the next.
    FR_FIRST_IMAGE,
    FR_TARGET_OCCLUDERS = FR_FIRST_IMAGE, // the surfaces that cast and receive ambient occlusion
    FR_TARGET_POINTS,                     // theirs in view space, which the search for horizons needs through a lens
    FR_TARGET_HORIZONS,
    FR_TARGET_SKY_SUMS,
    FR_TARGET_OCCLUSION,
    FR_TARGET_SEEN, // the surfaces for which FR_TARGET_AO is wanted
    FR_TARGET_GROUND_SUMS,
    FR_TARGET_GROUND,
    FR_TARGET_CLOUDS, // the surfaces that points with no normals make
    FR_TARGET_RELIEF,
    FR_TARGET_OUTLINED, // the surfaces that have edges
    FR_TARGET_EDGES,

    FR_TARGET_SHADOW_MAP, // the first of FR_MAX_SHADOWS
} fr_frame_target;

#define FR_IMAGE_COUNT (FR_TARGET_SHADOW_MAP - FR_FIRST_IMAGE)

// Sets of targets have a bit for each.
_Static_assert(FR_TARGET_SHADOW_MAP + FR_MAX_SHADOWS <= 32, "in one word");
static inline bool fr_has_target(uint32_t set, uint32_t target) {
    return set >> target & 1;
}

typedef enum fr_frame_draw_kind {
    FR_DRAW_BATCH,
    FR_DRAW_SKY,   // behind everything
    FR_DRAW_PHOTO, // likewise
    FR_DRAW_GRID,
    FR_DRAW_GROUND,
    FR_DRAW_EDGES,
    FR_DRAW_MEAN,
    FR_DRAW_OVERLAY, // all its marks, in order
} fr_frame_draw_kind;

typedef struct fr_frame_draw {
    const struct fr_frame_batch *batch; // or NULL, for the other kinds
    fr_frame_draw_kind kind;
    uint32_t maps;     // of its material, a bit for each that is read
    float least_alpha; // of a fragment that is kept; 0 for no test
    float constant_bias, slope_bias;
    float point_size, point_scale; // a point's side in pixels is the greater of the first, and the second over its w
    // Premultiplied "over". It then writes no depth, and shows on a surface that it coincides with.
    bool blends;
    // Of all the draws that do, each sample's nearest fragment is left out, and so is what is blended in front of it.
    bool peels;
    bool reads_backdrop, reads_occlusion, reads_relief;
    bool culls_back;
    bool clockwise;       // is how its front faces arrive
    bool front_wins_ties; // where a back face coincides with it
    bool clamps_depth;
    bool reads_primitive; // some id or weight that the pass writes depends on it
} fr_frame_draw;

typedef enum fr_frame_pass_kind {
    FR_PASS_SHADOW,   // one face of a shadow map, which is not run while the map that it drew is kept
    FR_PASS_MEASURE,  // every output but colour, from the one surface that is nearest at each pixel's centre
    FR_PASS_SURFACES, // an image of the nearest surfaces' window depths and, with four planes, their normals
    FR_PASS_FILTER,   // an image from others, or FR_TARGET_AO
    FR_PASS_COLOR,    // with premultiplied alpha, over the background; what is lit is tone mapped as it is shaded
    FR_PASS_AVERAGE,  // adds the shot to the mean
    FR_PASS_OVERLAY,  // onto the colour, or in its place the mean
} fr_frame_pass_kind;

// Pixels, from the picture's top left corner.
typedef struct fr_frame_area {
    uint32_t x, y, width, height;
} fr_frame_area;

typedef struct fr_frame_pass {
    fr_frame_pass_kind kind;
    uint32_t reads, writes; // a target in both is drawn over; any other that is written is cleared first
    uint32_t width, height, samples;
    fr_convention convention;
    uint32_t shadow, face;        // of FR_PASS_SHADOW
    fr_vec4 background;           // of FR_PASS_COLOR
    const fr_frame_area *scissor; // of its draws, or NULL
    // The draws that blend come last, and must be blended in the order of their depths at each sample. Otherwise the
    // order in which they come will do.
    bool sorts;
    // Of FR_PASS_SURFACES and FR_PASS_FILTER. A filter that reads its output adds to it.
    fr_frame_target inputs[2], output;
    uint32_t filter, planes;
    float weight; // of FR_PASS_AVERAGE
    const fr_frame_draw *draws;
    size_t draw_count;
} fr_frame_pass;

// Whether the pass counts towards `hit` in the frame's stats.
static inline bool fr_pass_decides_hit(const fr_frame_pass *pass) {
    return pass->kind == FR_PASS_MEASURE || pass->kind == FR_PASS_COLOR || fr_has_target(pass->writes, FR_TARGET_SEEN);
}

#define FR_MAX_PASSES (6 * FR_MAX_SHADOWS + 16)

#endif

// Wedges that face nearly the same way form a smooth patch, and share its weighted mean as their normal. Going by
// direction rather than by shared edges keeps T-junctions, slivers and doubled faces from cutting a patch.
#include "scene/normals/creases.h"

#include "math/double.h"

#define COS_SAME_SAMPLE 0.9848f // 10 degrees

// Each wedge is compared with at most so many others.
#define MAX_SAMPLES 64

#define END UINT32_MAX

static bool is_in_group(const fr_wedge *wedge) {
    return wedge->smoothing != FR_SMOOTH_BY_ANGLE && wedge->smoothing != FR_SMOOTH_NEVER;
}

static bool are_within(const fr_wedge *a, const fr_wedge *b, float least_cosine) {
    return a->smoothing == b->smoothing &&
           fr_vec3_dot(a->facing, b->facing) >= (a->smoothing == FR_SMOOTH_NEVER ? FR_COS_SAME_PLANE : least_cosine);
}

static bool are_smooth(const fr_wedge *a, const fr_wedge *b) {
    if (!is_in_group(a)) {
        return are_within(a, b, FR_COS_CREASE);
    }
    // A triangle and its own back share both edges, and neighbours just one. So does a back with another diagonal,
    // which only its facing gives away.
    const bool are_neighbours =
        (a->next == b->previous) != (a->previous == b->next) && fr_vec3_dot(a->facing, b->facing) > -FR_COS_CREASE;
    return are_within(a, b, FR_COS_CREASE) || (a->smoothing == b->smoothing && are_neighbours);
}

// ---- A patch's normal -----------------------------------------------------------------------------------------------

static fr_vec3 normal_of_patch(const fr_wedge *wedges, uint32_t first) {
    fr_vec3 sum = {0, 0, 0};
    float total_weight = 0;
    uint32_t heaviest = first;
    for (uint32_t i = first; i != END; i = wedges[i].chain) {
        const float weight = wedges[i].weight;
        sum = fr_vec3_add(sum, fr_vec3_scale(wedges[i].facing, weight));
        total_weight += weight;
        heaviest = weight > wedges[heaviest].weight ? i : heaviest;
    }
    const fr_vec3 plane = wedges[heaviest].facing;
    float plane_weight = 0;
    for (uint32_t i = first; i != END; i = wedges[i].chain) {
        plane_weight += fr_vec3_dot(wedges[i].facing, plane) >= FR_COS_SAME_PLANE ? wedges[i].weight : 0;
    }
    const bool plane_decides = plane_weight >= FR_DECIDING_SHARE * total_weight || fr_dvec3_is_zero(fr_dvec3_from(sum));
    return plane_decides ? plane : fr_vec3_from(fr_dvec3_normalize(fr_dvec3_from(sum)));
}

static void shade_patch(fr_wedge *wedges, uint32_t first) {
    const fr_vec3 normal = normal_of_patch(wedges, first);
    for (uint32_t i = first; i != END; i = wedges[i].chain) {
        // A chain of small steps can lead far from the mean, as round the tip of a cone.
        const float least_cosine = is_in_group(&wedges[i]) ? 0 : FR_COS_CREASE;
        const bool strays = wedges[i].weight > 0 && fr_vec3_dot(wedges[i].facing, normal) <= least_cosine;
        wedges[i].normal = strays ? wedges[i].facing : normal;
    }
}

// ---- Finding the patches --------------------------------------------------------------------------------------------

static uint32_t first_of_patch(fr_wedge *wedges, uint32_t i) {
    while (wedges[i].link != i) {
        i = wedges[i].link = wedges[wedges[i].link].link;
    }
    return i;
}

static void join(fr_wedge *wedges, uint32_t a, uint32_t b) {
    a = first_of_patch(wedges, a);
    b = first_of_patch(wedges, b);
    wedges[FR_MAX(a, b)].link = FR_MIN(a, b);
}

// Each wedge is compared with a sample of the earlier ones. In a small fan that is all of them, and in a large one a
// wedge is left out if a sample faces nearly its way. Returns the first sample, or END if every wedge is too thin.
static uint32_t join_smooth_wedges(fr_wedge *wedges, uint32_t count) {
    uint32_t samples[MAX_SAMPLES];
    uint32_t sample_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        wedges[i].link = i;
        wedges[i].chain = END;
        if (wedges[i].weight == 0) {
            continue;
        }
        uint64_t smooth = 0; // found first, since on a rough scan a branch on each would often be mispredicted
        for (uint32_t w = 0; w < sample_count; w++) {
            smooth |= (uint64_t)are_smooth(&wedges[i], &wedges[samples[w]]) << w;
        }
        bool is_represented = false;
        for (; smooth; smooth &= smooth - 1) {
            const uint32_t sample = samples[__builtin_ctzll(smooth)];
            join(wedges, i, sample);
            is_represented |= count > MAX_SAMPLES && are_within(&wedges[i], &wedges[sample], COS_SAME_SAMPLE);
        }
        if (!is_represented && sample_count < MAX_SAMPLES) {
            samples[sample_count++] = i;
        }
    }
    return sample_count > 0 ? samples[0] : END;
}

void fr_split_at_creases(fr_wedge *wedges, uint32_t count) {
    const uint32_t host = join_smooth_wedges(wedges, count);
    for (uint32_t i = 0; i < count; i++) {
        if (wedges[i].weight == 0) {
            join(wedges, i, host == END ? 0 : host);
        }
    }
    if (host == END) {
        wedges[0].facing = (fr_vec3){0, 0, 1};
    }
    for (uint32_t i = count; i-- > 0;) {
        const uint32_t first = first_of_patch(wedges, i);
        if (first == i) {
            shade_patch(wedges, first);
        } else {
            wedges[i].chain = wedges[first].chain;
            wedges[first].chain = i;
        }
    }
}

// Wedges that face nearly the same way form a smooth patch, and share its weighted mean as their normal. Going by
// direction rather than by shared edges keeps T-junctions, slivers and doubled faces from cutting a patch.
#include "scene/fan.h"

// 35 degrees: above the coarsest tessellation that CAD programs write (30), and below a chamfer (45).
#define COS_CREASE 0.8191520442889918
#define COS_HALF_CREASE 0.9537169507482269
#define COS_SAME_PLANE 0.999999  // 0.08 degrees
#define COS_SAME_WITNESS 0.98480 // 10 degrees

// A plane with this share of a patch's weight decides alone, so that a large flat face stays flat beside a fillet.
#define DECIDING_SHARE 0.75

// Each wedge is compared with at most so many others.
#define MAX_WITNESSES 64

#define END UINT32_MAX

static bool is_in_group(const fr_wedge *wedge) {
    return wedge->smoothing != FR_SMOOTH_BY_ANGLE && wedge->smoothing != FR_SMOOTH_NEVER;
}

static bool are_within(const fr_wedge *a, const fr_wedge *b, double least_cosine) {
    return a->smoothing == b->smoothing &&
           fr_dvec3_dot(a->facing, b->facing) >= (a->smoothing == FR_SMOOTH_NEVER ? COS_SAME_PLANE : least_cosine);
}

static bool are_smooth(const fr_wedge *a, const fr_wedge *b) {
    // A triangle and its own back share both edges, and neighbours just one.
    const bool are_neighbours = (a->next == b->previous) != (a->previous == b->next);
    return are_within(a, b, COS_CREASE) || (is_in_group(a) && a->smoothing == b->smoothing && are_neighbours);
}

// ---- A patch's normal -----------------------------------------------------------------------------------------------

static fr_dvec3 patch_normal(const fr_wedge *wedges, uint32_t first) {
    fr_dvec3 sum = {0, 0, 0};
    double weight = 0;
    const fr_wedge *heaviest = &wedges[first];
    for (uint32_t i = first; i != END; i = wedges[i].chain) {
        sum = fr_dvec3_add_scaled(sum, wedges[i].facing, wedges[i].weight);
        weight += wedges[i].weight;
        heaviest = wedges[i].weight > heaviest->weight ? &wedges[i] : heaviest;
    }
    double plane_weight = 0;
    for (uint32_t i = first; i != END; i = wedges[i].chain) {
        plane_weight += wedges[i].weight * (fr_dvec3_dot(wedges[i].facing, heaviest->facing) >= COS_SAME_PLANE);
    }
    const double length = fr_dvec3_length(sum);
    return plane_weight >= DECIDING_SHARE * weight || length == 0 ? heaviest->facing : fr_dvec3_scale(sum, 1 / length);
}

static void shade_patch(fr_wedge *wedges, uint32_t first) {
    const fr_dvec3 normal = patch_normal(wedges, first);
    for (uint32_t i = first; i != END; i = wedges[i].chain) {
        // A chain of small steps can lead far from the mean, as round the tip of a cone.
        const double least_cosine = is_in_group(&wedges[i]) ? 0 : COS_CREASE;
        const bool strays = wedges[i].weight > 0 && fr_dvec3_dot(wedges[i].facing, normal) <= least_cosine;
        wedges[i].normal = fr_vec3_from(strays ? wedges[i].facing : normal);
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

// In a fan too large for all its wedges to be witnesses, one stands for all that face nearly its way. Returns the
// first witness, or END if every wedge is too thin.
static uint32_t join_smooth_wedges(fr_wedge *wedges, uint32_t count) {
    uint32_t witnesses[MAX_WITNESSES];
    uint32_t witness_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        wedges[i].link = i;
        wedges[i].chain = END;
        if (wedges[i].weight == 0) {
            continue;
        }
        bool is_represented = false;
        for (uint32_t w = 0; w < witness_count; w++) {
            const fr_wedge *witness = &wedges[witnesses[w]];
            if (are_smooth(&wedges[i], witness)) {
                join(wedges, i, witnesses[w]);
                is_represented |= count > MAX_WITNESSES && are_within(&wedges[i], witness, COS_SAME_WITNESS);
            }
        }
        if (!is_represented && witness_count < MAX_WITNESSES) {
            witnesses[witness_count++] = i;
        }
    }
    return witness_count > 0 ? witnesses[0] : END;
}

static void solve_patches(fr_wedge *wedges, uint32_t count) {
    const uint32_t host = join_smooth_wedges(wedges, count);
    for (uint32_t i = 0; i < count; i++) {
        if (wedges[i].weight == 0) {
            join(wedges, i, host == END ? 0 : host);
        }
    }
    if (host == END) {
        wedges[0].facing = (fr_dvec3){0, 0, 1};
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

// Nearly every point of a scan is one patch, which shows in every wedge lying close to the mean.
static bool solve_as_one_patch(fr_wedge *wedges, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        wedges[i].chain = i + 1;
    }
    wedges[count - 1].chain = END;
    const fr_dvec3 normal = patch_normal(wedges, 0);
    const uint32_t smoothing = wedges[0].smoothing;
    const double least_cosine = smoothing == FR_SMOOTH_NEVER ? COS_SAME_PLANE : COS_HALF_CREASE;
    for (uint32_t i = 0; i < count; i++) {
        if (wedges[i].smoothing != smoothing || fr_dvec3_dot(wedges[i].facing, normal) < least_cosine) {
            return false;
        }
    }
    wedges[0].normal = fr_vec3_from(normal);
    return true;
}

bool fr_fan_solve(fr_wedge *wedges, uint32_t count) {
    if (solve_as_one_patch(wedges, count)) {
        return true;
    }
    solve_patches(wedges, count);
    return false;
}

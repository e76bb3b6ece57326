// Wedges that face nearly the same way form a smooth patch, and share its weighted mean as their normal. Going by
// direction rather than by shared edges keeps T-junctions, slivers and doubled faces from cutting a patch.
#include "scene/fan.h"

#include "math/double.h"

#include <string.h>

// 35 degrees: above the coarsest tessellation that CAD programs write (30), and below a chamfer (45).
#define COS_CREASE 0.81915204f
#define COS_HALF_CREASE 0.95371695f
#define COS_SAME_PLANE 0.999998f // 0.1 degrees
#define COS_SAME_WITNESS 0.9848f // 10 degrees

// A plane with this share of a patch's weight decides alone, so that a large flat face stays flat beside a fillet.
#define DECIDING_SHARE 0.75f

// Each wedge is compared with at most so many others.
#define MAX_WITNESSES 64

#define END UINT32_MAX

static float dot(fr_vec3 a, fr_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static bool is_in_group(const fr_wedge *wedge) {
    return wedge->smoothing != FR_SMOOTH_BY_ANGLE && wedge->smoothing != FR_SMOOTH_NEVER;
}

static bool are_within(const fr_wedge *a, const fr_wedge *b, float least_cosine) {
    return a->smoothing == b->smoothing &&
           dot(a->facing, b->facing) >= (a->smoothing == FR_SMOOTH_NEVER ? COS_SAME_PLANE : least_cosine);
}

static bool are_smooth(const fr_wedge *a, const fr_wedge *b) {
    // A triangle and its own back share both edges, and neighbours just one.
    const bool are_neighbours = (a->next == b->previous) != (a->previous == b->next);
    return are_within(a, b, COS_CREASE) || (is_in_group(a) && a->smoothing == b->smoothing && are_neighbours);
}

// ---- A patch's normal -----------------------------------------------------------------------------------------------

static inline fr_fan_patch finish_patch(fr_vec3 sum, fr_vec3 plane, bool plane_decides, float least_dot) {
    const double length = fr_dvec3_length(fr_dvec3_from(sum));
    if (length == 0) {
        return (fr_fan_patch){plane, 0};
    }
    const fr_vec3 mean = fr_vec3_from(fr_dvec3_scale(fr_dvec3_from(sum), 1 / length));
    return (fr_fan_patch){plane_decides ? plane : mean, (float)(least_dot * (1 / length))};
}

// The patch is the chain from `first` or, if that is END, all `count` wedges.
static inline fr_fan_patch survey_patch(const fr_wedge *wedges, uint32_t first, uint32_t count) {
    const bool is_chain = first != END;
    const uint32_t start = is_chain ? first : 0;
    fr_vec3 sum = {0, 0, 0};
    float total_weight = 0;
    float most_weight = 0;
    uint32_t heaviest = start;
    for (uint32_t i = start; i < count; i = is_chain ? wedges[i].chain : i + 1) {
        const fr_vec3 facing = wedges[i].facing;
        const float weight = wedges[i].weight;
        sum = (fr_vec3){sum.x + weight * facing.x, sum.y + weight * facing.y, sum.z + weight * facing.z};
        total_weight += weight;
        heaviest += (i - heaviest) * (weight > most_weight);
        most_weight = FR_MAX(weight, most_weight);
    }
    const fr_vec3 plane = wedges[heaviest].facing;
    float plane_weight = 0;
    float least_dot = INFINITY;
    for (uint32_t i = start; i < count; i = is_chain ? wedges[i].chain : i + 1) {
        // Arithmetic, because on a scan a branch here is a toss of a coin.
        plane_weight += wedges[i].weight * (0.5f + copysignf(0.5f, dot(wedges[i].facing, plane) - COS_SAME_PLANE));
        least_dot = FR_MIN(dot(wedges[i].facing, sum), least_dot);
    }
    return finish_patch(sum, plane, plane_weight >= DECIDING_SHARE * total_weight, least_dot);
}

fr_fan_patch fr_fan_survey(const fr_wedge *wedges, uint32_t count) {
    return survey_patch(wedges, END, count);
}

bool fr_fan_is_one_patch(fr_fan_patch all, uint32_t smoothing) {
    return all.least_cosine >= (smoothing == FR_SMOOTH_NEVER ? COS_SAME_PLANE : COS_HALF_CREASE);
}

typedef float lanes __attribute__((vector_size(FR_FANS_AT_ONCE * sizeof(float))));
typedef int32_t lane_mask __attribute__((vector_size(sizeof(lanes))));

static inline lanes choose(lane_mask mask, lanes if_set, lanes otherwise) {
    return (lanes)((mask & (lane_mask)if_set) | (~mask & (lane_mask)otherwise));
}

// A wedge of each fan.
typedef struct wedge_row {
    lanes x, y, z, weight;
} wedge_row;

// A fan that has run out repeats its first wedge, without weight.
static inline wedge_row load_row(const fr_facet *facets, const uint32_t *corners, const uint32_t *starts,
                                 uint32_t row) {
    const fr_facet *f[FR_FANS_AT_ONCE];
    uint32_t turn[FR_FANS_AT_ONCE];
    lane_mask from;
    lane_mask to;
    memcpy(&from, starts, sizeof from);
    memcpy(&to, starts + 1, sizeof to);
    const lane_mask has_wedge = to - from > (int32_t)row;
    const lane_mask places = from + (has_wedge & (int32_t)row);
    for (int i = 0; i < FR_FANS_AT_ONCE; i++) {
        f[i] = &facets[corners[places[i]] / 3];
        turn[i] = corners[places[i]] % 3;
    }
    const lanes weights = {f[0]->weights[turn[0]], f[1]->weights[turn[1]], f[2]->weights[turn[2]],
                           f[3]->weights[turn[3]]};
    return (wedge_row){
        {f[0]->facing.x, f[1]->facing.x, f[2]->facing.x, f[3]->facing.x},
        {f[0]->facing.y, f[1]->facing.y, f[2]->facing.y, f[3]->facing.y},
        {f[0]->facing.z, f[1]->facing.z, f[2]->facing.z, f[3]->facing.z},
        choose(has_wedge, weights, (lanes){0}),
    };
}

static inline lanes dot_rows(wedge_row a, wedge_row b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

void fr_fan_survey_small(const fr_facet *facets, const uint32_t *corners, const uint32_t starts[FR_FANS_AT_ONCE + 1],
                         fr_fan_patch patches[FR_FANS_AT_ONCE]) {
    uint32_t row_count = 1;
    for (int i = 0; i < FR_FANS_AT_ONCE; i++) {
        row_count = FR_MAX(row_count, FR_MIN(starts[i + 1] - starts[i], FR_SMALL_FAN));
    }
    wedge_row rows[FR_SMALL_FAN];
    wedge_row sum = {{0}};
    wedge_row plane = {.weight = {-1, -1, -1, -1}};
    for (uint32_t i = 0; i < row_count; i++) {
        const wedge_row row = rows[i] = load_row(facets, corners, starts, i);
        sum = (wedge_row){sum.x + row.weight * row.x, sum.y + row.weight * row.y, sum.z + row.weight * row.z,
                          sum.weight + row.weight};
        const lane_mask heavier = row.weight > plane.weight;
        plane = (wedge_row){choose(heavier, row.x, plane.x), choose(heavier, row.y, plane.y),
                            choose(heavier, row.z, plane.z), choose(heavier, row.weight, plane.weight)};
    }
    lanes plane_weight = {0};
    lanes least_dot = plane_weight + INFINITY;
    for (uint32_t i = 0; i < row_count; i++) {
        plane_weight += choose(dot_rows(rows[i], plane) >= COS_SAME_PLANE, rows[i].weight, (lanes){0});
        const lanes along = dot_rows(rows[i], sum);
        least_dot = choose(along < least_dot, along, least_dot);
    }
    const lane_mask plane_decides = plane_weight >= DECIDING_SHARE * sum.weight;
    for (int i = 0; i < FR_FANS_AT_ONCE; i++) {
        patches[i] = finish_patch((fr_vec3){sum.x[i], sum.y[i], sum.z[i]},
                                  (fr_vec3){plane.x[i], plane.y[i], plane.z[i]}, plane_decides[i], least_dot[i]);
    }
}

static void shade_patch(fr_wedge *wedges, uint32_t first, uint32_t count) {
    const fr_vec3 normal = survey_patch(wedges, first, count).normal;
    for (uint32_t i = first; i != END; i = wedges[i].chain) {
        // A chain of small steps can lead far from the mean, as round the tip of a cone.
        const float least_cosine = is_in_group(&wedges[i]) ? 0 : COS_CREASE;
        const bool strays = wedges[i].weight > 0 && dot(wedges[i].facing, normal) <= least_cosine;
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

void fr_fan_solve(fr_wedge *wedges, uint32_t count) {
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
            shade_patch(wedges, first, count);
        } else {
            wedges[i].chain = wedges[first].chain;
            wedges[first].chain = i;
        }
    }
}

// The shell's surface. Its apex starts at the origin and it grows down the Y axis, to a length of about 1.
#include "arithmetic.h"
#include "shell.h"

#define GROWTH_PER_TURN 1.8f
#define RIBS_PER_TURN 15
#define WALL_THICKNESS 0.014f

// The sheet's three parts, as values of `along`.
#define LIP_START 0.87f
#define LIP_END 0.885f

// A control point of the mouth's outline, which is a closed cubic B-spline.
typedef struct outline_point {
    float radius, drop; // from the axis, and below the apex
    float lead;         // radians ahead of the rest of the lip; it sweeps the ribs into an S
    float rib_height;
} outline_point;

// The first and last points are hidden in the whorl before, and so is the texture's seam.
static const outline_point outline[] = {
    {0.100f, 0.320f, +0.16f, 0.000f}, //
    {0.170f, 0.285f, +0.16f, 0.010f}, // the suture, where this whorl leaves the one before
    {0.222f, 0.296f, +0.06f, 0.016f}, //
    {0.275f, 0.305f, -0.04f, 0.072f}, // the shoulder, where each rib rises to a point
    {0.305f, 0.345f, +0.01f, 0.022f}, //
    {0.336f, 0.405f, +0.04f, 0.026f}, //
    {0.358f, 0.480f, +0.05f, 0.028f}, //
    {0.366f, 0.565f, +0.04f, 0.028f}, //
    {0.356f, 0.655f, +0.01f, 0.028f}, //
    {0.328f, 0.745f, -0.04f, 0.027f}, //
    {0.282f, 0.830f, -0.11f, 0.025f}, //
    {0.225f, 0.905f, -0.20f, 0.022f}, //
    {0.168f, 0.970f, -0.30f, 0.018f}, //
    {0.110f, 1.020f, -0.60f, 0.012f}, // the notch for the siphon
    {0.030f, 1.010f, -1.00f, 0.004f}, //
    {0.020f, 0.880f, -0.60f, 0.000f}, // the pillar
    {0.020f, 0.680f, +0.00f, 0.000f}, //
    {0.020f, 0.420f, +0.10f, 0.000f}, //
};
enum {
    OUTLINE_COUNT = sizeof outline / sizeof outline[0]
};

static outline_point outline_at(float around) {
    const float knot = floorf(around * OUTLINE_COUNT);
    const float t = around * OUTLINE_COUNT - knot;
    const float s = 1 - t;
    const float weights[4] = {s * s * s, 4 + t * t * (3 * t - 6), 4 + s * s * (3 * s - 6), t * t * t};
    outline_point sum = {0};
    for (int i = 0; i < 4; i++) {
        const outline_point *point = &outline[((int)knot + i - 1 + OUTLINE_COUNT) % OUTLINE_COUNT];
        sum.radius += weights[i] / 6 * point->radius;
        sum.drop += weights[i] / 6 * point->drop;
        sum.lead += weights[i] / 6 * point->lead;
        sum.rib_height += weights[i] / 6 * point->rib_height;
    }
    return sum;
}

growth growth_at(float along) {
    growth line = {0};
    if (along < LIP_START) {
        // Small whorls get fewer vertices and texels, though more than their size alone would earn.
        const float share = lerp(0.02f, 1, along / LIP_START);
        line.age = -1.3f * logf(share) / logf(GROWTH_PER_TURN);
    } else if (along < LIP_END) {
        const float angle = TURN / 2 * (along - LIP_START) / (LIP_END - LIP_START);
        line.age = -0.008f * sinf(angle);
        line.inside = (1 - cosf(angle)) / 2;
    } else {
        const float depth = (along - LIP_END) / (1 - LIP_END);
        line.age = 0.35f * depth * (1 + depth);
        line.inside = 1;
    }
    // Each rib was once the lip, at a pause in growth. The pauses are not quite regular, and a rib leans back.
    line.ribs = line.age * RIBS_PER_TURN;
    line.ribs += 0.22f * noise(line.ribs * 0.6f, 0) * saturate(line.ribs);
    const float past_crest = from_nearest_whole(line.ribs - 0.1f);
    line.crest = smoothstep(past_crest > 0 ? 0.17f : -0.36f, 0, past_crest) * smoothstep(6, 3.5f, line.age);
    return line;
}

float glaze_at(growth line, float around) {
    // Besides the mouth, it covers the pillar and the whorl before, where the two meet the mouth.
    const float on_whorl = smoothstep(0.84f, 0.95f, line.age) * smoothstep(0.40f, 0.50f, around);
    const float on_pillar = smoothstep(0.76f, 0.80f, around);
    return lerp(fmaxf(on_whorl, on_pillar), 1, line.inside);
}

static fr_vec3 surface_at(growth line, float around) {
    const outline_point point = outline_at(around);
    const outline_point next = outline_at(around + 0.001f);
    const fr_vec3 outward = normalize((fr_vec3){next.drop - point.drop, point.radius - next.radius, 0});
    const float rib = point.rib_height * line.crest * (1 - 0.8f * glaze_at(line, around));
    const float relief = lerp(rib, -WALL_THICKNESS, line.inside);

    const float size = powf(GROWTH_PER_TURN, -line.age);
    const float radius = size * (point.radius + relief * outward.x);
    const float drop = size * (point.drop + relief * outward.y);
    const float angle = point.lead - TURN * line.age;
    return (fr_vec3){radius * cosf(angle), -drop, radius * sinf(angle)};
}

static void rotate(float *x, float *y, float degrees) {
    const float cosine = cosf(degrees * TURN / 360);
    const float sine = sinf(degrees * TURN / 360);
    const float turned_x = *x * cosine - *y * sine;
    *y = *x * sine + *y * cosine;
    *x = turned_x;
}

// Shows the default three-quarter camera the spire, the ribs and the mouth at once.
static fr_vec3 posed(fr_vec3 p) {
    p.y += 0.55f;
    rotate(&p.z, &p.x, -14);
    rotate(&p.y, &p.z, 9);
    rotate(&p.x, &p.y, 33);
    // So far the camera was taken to be on the Z axis.
    rotate(&p.y, &p.z, -22);
    rotate(&p.z, &p.x, 32);
    return scale(p, 1.5f);
}

static void find_normals(shell *model) {
    for (int v = 0; v < SHELL_VERTICES; v++) {
        const fr_vec3 *p = &model->positions[v];
        const int along = v % SHELL_ALONG;
        const int around = v / SHELL_ALONG;
        const fr_vec3 onward = subtract(p[along < SHELL_ALONG - 1 ? 1 : 0], p[along > 0 ? -1 : 0]);
        const fr_vec3 across =
            subtract(p[around < SHELL_AROUND - 1 ? SHELL_ALONG : 0], p[around > 0 ? -SHELL_ALONG : 0]);
        model->normals[v] = normalize(cross(onward, across));
    }
}

static void join_vertices(shell *model) {
    static const uint32_t corners[6] = {0, 1, SHELL_ALONG, SHELL_ALONG, 1, SHELL_ALONG + 1};
    uint32_t *index = model->indices;
    for (uint32_t around = 0; around < SHELL_AROUND - 1; around++) {
        for (uint32_t along = 0; along < SHELL_ALONG - 1; along++) {
            for (int corner = 0; corner < 6; corner++) {
                *index++ = SHELL_ALONG * around + along + corners[corner];
            }
        }
    }
}

void shell_shape(shell *model) {
    for (int along = 0; along < SHELL_ALONG; along++) {
        const growth line = growth_at((float)along / (SHELL_ALONG - 1));
        for (int around = 0; around < SHELL_AROUND; around++) {
            model->positions[SHELL_ALONG * around + along] =
                posed(surface_at(line, (float)around / (SHELL_AROUND - 1)));
        }
    }
    find_normals(model);
    join_vertices(model);
}

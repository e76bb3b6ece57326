#include "leeway.h"

// How far a primitive may seem to move, in pixels. On the grid only the rounding of a float plane equation is left.
#define SNAP_SHIFT (1.0 / SUBPIXELS)
#define ROUNDING_SHIFT 0x1p-13
// Of the transform, the divide and the viewport, in floats near 1.
#define DEPTH_ROUNDING 0x1p-21

#define MAX_PRIMITIVES (MAX_DRAWS * MAX_VERTICES)

// A function of the picture: x to the right and y down, in pixels from its top left corner.
typedef struct plane {
    double x, y, constant;
} plane;

static double value_at(plane p, double x, double y) {
    return p.x * x + p.y * y + p.constant;
}

static plane plus_scaled(plane sum, plane p, double scale) {
    return (plane){sum.x + scale * p.x, sum.y + scale * p.y, sum.constant + scale * p.constant};
}

// Homogeneous, in the picture.
typedef struct corner {
    double x, y, z, w;
    const vertex *source;
} corner;

typedef struct primitive {
    const scene_draw *draw;
    corner corners[3];
    int bound_count;
    plane bounds[6];   // the distance inside each edge, and inside the near and far planes
    double margins[6]; // how far each may be from where it should
    plane weights[3];  // of a triangle's corners, over w
    plane depth;
    double color_leeway, depth_leeway; // what does not depend on the place
} primitive;

static corner place_corner(const api *a, const scene_draw *draw, uint32_t instance, uint32_t index) {
    const vertex *v = &draw->vertices[index];
    double clip[4] = {0};
    for (int i = 0; i < 16; i++) {
        clip[i % 4] += (double)draw->to_clip[instance].m[i] * v->position[i / 4];
    }
    const fr_viewport port = viewport_of(a, draw);
    const double w = clip[3];
    const double y = port.y * w + ((a->viewport_negates_y ? -clip[1] : clip[1]) + w) * port.height / 2;
    return (corner){
        .x = port.x * w + (clip[0] + w) * port.width / 2,
        .y = a->window_y_is_up ? HEIGHT * w - y : y,
        .z = (clip[2] - a->lowest_z * w) / (1 - a->lowest_z),
        .w = w,
        .source = v,
    };
}

static void add_bound(primitive *p, plane inside, double margin) {
    const double slope = hypot(inside.x, inside.y);
    p->margins[p->bound_count] = margin;
    p->bounds[p->bound_count++] =
        slope > 1e-12 ? plus_scaled((plane){0}, inside, 1 / slope) : (plane){0, 0, copysign(1e9, inside.constant)};
}

// `z` runs from 0 to 1 between the planes that clip.
static void add_depth(const api *a, const scene *s, primitive *p, plane z, double margin) {
    if (!p->draw->clamp_depth) {
        add_bound(p, z, margin);
        add_bound(p, plus_scaled((plane){0, 0, 1}, z, -1), margin);
    }
    const fr_viewport port = viewport_of(a, p->draw);
    p->depth = plus_scaled((plane){0, 0, port.min_depth}, z, (double)port.max_depth - port.min_depth);
    // A fixed-point format's unit of bias is the driver's choice, from one step to two. Frusta takes one.
    p->depth_leeway = s->depth_format == FR_FORMAT_D24S8 ? fabsf(p->draw->depth_bias.constant) * 0x1p-24 : 0;
}

// Olano and Greer's homogeneous edge functions, which need no clipping.
static void describe_triangle(const api *a, const scene *s, primitive *p) {
    const corner *c = p->corners;
    for (int i = 0; i < 3; i++) {
        const corner *u = &c[(i + 1) % 3];
        const corner *v = &c[(i + 2) % 3];
        p->weights[i] = (plane){u->y * v->w - u->w * v->y, u->w * v->x - u->x * v->w, u->x * v->y - u->y * v->x};
    }
    const double determinant = p->weights[0].x * c->x + p->weights[0].y * c->y + p->weights[0].constant * c->w;
    if (determinant == 0) {
        add_bound(p, (plane){0, 0, -1}, 0);
        return;
    }
    plane z = {0};
    for (int i = 0; i < 3; i++) {
        p->weights[i] = plus_scaled((plane){0}, p->weights[i], 1 / determinant);
        z = plus_scaled(z, p->weights[i], c[i].z);
        add_bound(p, p->weights[i], SNAP_SHIFT);
    }
    add_depth(a, s, p, z, SNAP_SHIFT);
}

// With one sample a line is swept along its minor axis, and the specifications let its ends be a pixel out along the
// major one. A pixel's values come from the nearest point of the line, or from the one in its row or column. Here w
// = 1.
static void describe_line(const api *a, const scene *s, primitive *p) {
    const corner *from = &p->corners[0];
    const corner *to = &p->corners[1];
    const double dx = to->x - from->x;
    const double dy = to->y - from->y;
    const double length = hypot(dx, dy);
    const bool swept = s->samples == 1;
    const double half = p->draw->line_width / 2 * (swept ? fmax(fabs(dx), fabs(dy)) / length : 1);
    const plane across = {-dy / length, dx / length, (dy * from->x - dx * from->y) / length};
    add_bound(p, plus_scaled((plane){0, 0, half}, across, 1), SNAP_SHIFT);
    add_bound(p, plus_scaled((plane){0, 0, half}, across, -1), SNAP_SHIFT);

    // From 0 at the start to 1 at the end.
    plane share = !swept                 ? (plane){dx / (length * length), dy / (length * length)}
                  : fabs(dx) >= fabs(dy) ? (plane){1 / dx, 0}
                                         : (plane){0, 1 / dy};
    share.constant = -value_at(share, from->x, from->y);
    const double end_margin = swept ? 1 : SNAP_SHIFT;
    add_bound(p, share, end_margin);
    add_bound(p, plus_scaled((plane){0, 0, 1}, share, -1), end_margin);
    add_depth(a, s, p, plus_scaled((plane){0, 0, from->z}, share, to->z - from->z), end_margin);

    const double between_rules = swept ? p->draw->line_width / 2 * fmin(fabs(dx), fabs(dy)) / length : 0;
    const double share_leeway = (between_rules + SNAP_SHIFT) / length;
    p->depth_leeway += fabs(to->z - from->z) * share_leeway;
    for (int i = 0; i < 4 && from->source->shading != SHADE_FLAT; i++) {
        p->color_leeway = fmax(p->color_leeway, fabsf(to->source->color[i] - from->source->color[i]) * share_leeway);
    }
}

static void describe_point(const api *a, const scene *s, primitive *p) {
    const corner *c = p->corners;
    const double half = c->source->point_size / 2.0;
    for (int sign = -1; sign <= 1; sign += 2) {
        add_bound(p, (plane){sign, 0, half - sign * c->x / c->w}, SNAP_SHIFT);
        add_bound(p, (plane){0, sign, half - sign * c->y / c->w}, SNAP_SHIFT);
    }
    add_depth(a, s, p, (plane){0, 0, c->z / c->w}, 0);
}

static uint32_t list_primitives(const api *a, const scene *s, const scene_draw *draw, uint32_t instance,
                                primitive *list, uint32_t count) {
    const fr_topology topology = draw->topology;
    const uint32_t corners = topology == FR_POINT_LIST ? 1 : topology >= FR_LINE_LIST ? 2 : 3;
    const uint32_t step = topology == FR_TRIANGLE_LIST || topology == FR_LINE_LIST ? corners : 1;
    for (uint32_t first = 0; first + corners <= draw->vertex_count; first += step) {
        assert_true(count < MAX_PRIMITIVES);
        primitive *p = &list[count++];
        memset(p, 0, sizeof *p);
        p->draw = draw;
        p->corners[0] = place_corner(a, draw, instance, topology == FR_TRIANGLE_FAN ? 0 : first);
        for (uint32_t i = 1; i < corners; i++) {
            p->corners[i] = place_corner(a, draw, instance, first + i);
        }
        (corners == 3 ? describe_triangle : corners == 2 ? describe_line : describe_point)(a, s, p);
    }
    return count;
}

// ---- One sample -----------------------------------------------------------------------------------------------------

typedef enum coverage {
    OUTSIDE,
    ON_EDGE,
    INSIDE
} coverage;

static coverage coverage_at(const primitive *p, double x, double y) {
    coverage result = INSIDE;
    for (int i = 0; i < p->bound_count; i++) {
        const double distance = value_at(p->bounds[i], x, y);
        if (distance < -p->margins[i]) {
            return OUTSIDE;
        }
        result = distance <= p->margins[i] ? ON_EDGE : result;
    }
    return result;
}

static double color_at(const primitive *p, int channel, double x, double y) {
    double sum = 0;
    double total = 0;
    for (int i = 0; i < 3; i++) {
        const corner *c = &p->corners[i];
        const double weight = value_at(p->weights[i], x, y) * (c->source->shading == SHADE_SCREEN_LINEAR ? c->w : 1);
        sum += weight * c->source->color[channel];
        total += weight;
    }
    return sum / total;
}

static double color_leeway_at(const primitive *p, double x, double y, double shift) {
    const float kind = p->corners[0].source->shading;
    const bool varies = p->corners[2].source && (kind == SHADE_PERSPECTIVE || kind == SHADE_SCREEN_LINEAR);
    double most = p->color_leeway;
    for (int i = 0; i < 4 && varies; i++) {
        const double here = color_at(p, i, x, y);
        most = fmax(most, fabs(color_at(p, i, x + shift, y) - here) + fabs(color_at(p, i, x, y + shift) - here));
    }
    return most;
}

static void widen_for_sample(const scene *s, const primitive *list, uint32_t count, double x, double y, leeway *pixel) {
    const double shift = s->on_grid ? ROUNDING_SHIFT : SNAP_SHIFT;
    struct {
        double depth, leeway;
    } layers[MAX_PRIMITIVES];
    uint32_t layer_count = 0;
    for (const primitive *p = list; p != list + count; p++) {
        const coverage covered = coverage_at(p, x, y);
        if (covered == OUTSIDE) {
            continue;
        }
        pixel->undecided |= covered == ON_EDGE && !s->on_grid;
        const double depth = value_at(p->depth, x, y);
        const double depth_leeway = p->depth_leeway + DEPTH_ROUNDING + (fabs(p->depth.x) + fabs(p->depth.y)) * shift;
        pixel->depth = fmax(pixel->depth, depth_leeway);
        pixel->color = fmax(pixel->color, color_leeway_at(p, x, y, shift));
        for (uint32_t i = 0; i < layer_count && !s->on_grid && p->draw->depth_compare != FR_COMPARE_ALWAYS; i++) {
            pixel->undecided |= fabs(depth - layers[i].depth) <= depth_leeway + layers[i].leeway;
        }
        layers[layer_count].depth = depth;
        layers[layer_count++].leeway = depth_leeway;
    }
}

void find_leeway(const api *a, const scene *s, leeway pixels[PIXELS]) {
    static const double center[][2] = {{0.5, 0.5}};
    static const double standard[][2] = {{0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}};
    static primitive list[MAX_PRIMITIVES];
    uint32_t count = 0;
    for (const scene_draw *draw = s->draws; draw != s->draws + s->draw_count; draw++) {
        for (uint32_t instance = 0; instance < draw->instance_count; instance++) {
            count = list_primitives(a, s, draw, instance, list, count);
        }
    }
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            leeway *pixel = &pixels[y * WIDTH + x];
            *pixel = (leeway){.depth = 0x1p-23};
            for (uint32_t i = 0; i < s->samples; i++) {
                const double *place = s->samples > 1 ? standard[i] : center[0];
                widen_for_sample(s, list, count, x + place[0], y + place[1], pixel);
            }
        }
    }
}

// Chooses the directions from which light is sampled: a Fibonacci lattice, warped by the inverse of their distribution
// over a small panorama (Pharr, Jakob and Humphreys, "Physically Based Rendering", on infinite area lights).
#include "base/image.h"
#include "frame/steps.h"
#include "math/scalar.h"
#include "scene/environment.h"

#define COLUMNS FR_COARSE_WIDTH
#define ROWS (FR_COARSE_WIDTH >> 1)

typedef struct cell {
    fr_vec3 radiance;
    float importance;
} cell;

typedef struct panorama {
    cell cells[ROWS][COLUMNS];
    double of_rows[ROWS], importance; // sums of the cells'
    double light;                     // the mean radiance
} panorama;

// The height of a row's upper edge on the unit sphere. Area is linear in it.
static double top_of(uint32_t row) {
    return fr_cos(FR_PI * row / ROWS);
}

// The share of the sphere's area that one cell of this row has.
static double share_of(uint32_t row) {
    return (top_of(row) - top_of(row + 1)) / (2 * COLUMNS);
}

// Level, and of unit length. The middle of the panorama is -Z.
static fr_dvec3 heading_of(double column) {
    const double angle = 2 * FR_PI * (column / COLUMNS - 0.5);
    return (fr_dvec3){fr_sin(angle), 0, -fr_cos(angle)};
}

static fr_dvec3 raised(fr_dvec3 heading, double height) {
    const double radius = sqrt(fmax(1 - height * height, 0));
    return (fr_dvec3){heading.x * radius, height, heading.z * radius};
}

static double brightness_of(fr_vec3 radiance) {
    return ((double)radiance.x + radiance.y + radiance.z) / 3;
}

static fr_vec3 studio_toward(const fr_surroundings *sky, fr_dvec3 direction) {
    float radiance = FR_STUDIO_WALLS;
    for (uint32_t i = 0; i < sky->panel_count; i++) {
        if (fr_dvec3_dot(direction, fr_dvec3_from(sky->panels[i].direction)) > 1 - FR_PANEL_SPREAD) {
            radiance += sky->panels[i].strength / (2 * FR_PANEL_SPREAD);
        }
    }
    return (fr_vec3){radiance, radiance, radiance};
}

static void find_light(const fr_surroundings *sky, uint32_t rows, panorama *all) {
    fr_dvec3 headings[COLUMNS];
    for (uint32_t x = 0; x < COLUMNS; x++) {
        headings[x] = heading_of(x + 0.5);
    }
    for (uint32_t y = 0; y < rows; y++) {
        const double height = (top_of(y) + top_of(y + 1)) / 2;
        const double share = share_of(y);
        const fr_vec4 *powers = sky->environment ? fr_image_row(&sky->environment->coarse, y) : NULL;
        for (uint32_t x = 0; x < COLUMNS; x++) {
            all->cells[y][x].radiance =
                powers ? fr_vec3_scale((fr_vec3){powers[x].x, powers[x].y, powers[x].z}, 1 / powers[x].w)
                       : studio_toward(sky, raised(headings[x], height));
            all->light += brightness_of(all->cells[y][x].radiance) * share;
        }
    }
    all->light = fmax(all->light * ROWS / rows, 1e-30);
}

// For the ground, directions near the horizon are weighted down by their cosine.
static void find_importance(const fr_surroundings *sky, uint32_t rows, panorama *all) {
    for (uint32_t y = 0; y < rows; y++) {
        const double weight = share_of(y) * (sky->is_above_only ? top_of(y) : 1);
        for (uint32_t x = 0; x < COLUMNS; x++) {
            cell *at = &all->cells[y][x];
            at->importance = (float)(weight * (1 + brightness_of(at->radiance) / all->light));
            all->of_rows[y] += at->importance;
        }
        all->importance += all->of_rows[y];
    }
}

// `down` and `across` are from 0 to 1.
static fr_sky_direction sample_at(const panorama *all, uint32_t rows, double down, double across, uint32_t count) {
    uint32_t y = 0;
    for (down *= all->importance; y + 1 < rows && down >= all->of_rows[y]; y++) {
        down -= all->of_rows[y];
    }
    const cell *cells = all->cells[y];
    uint32_t x = 0;
    for (across *= all->of_rows[y]; x + 1 < COLUMNS && across >= cells[x].importance; x++) {
        across -= cells[x].importance;
    }
    const double height = top_of(y) + (top_of(y + 1) - top_of(y)) * down / all->of_rows[y];
    const double share = share_of(y) * all->importance / (count * (double)cells[x].importance);
    return (fr_sky_direction){
        raised(heading_of(x + across / cells[x].importance), height),
        {fr_vec3_from(fr_dvec3_scale(fr_dvec3_from(cells[x].radiance), share / all->light)), (float)share},
    };
}

bool fr_frame_sample_sky(fr_frame *frame, const fr_surroundings *sky, uint32_t count) {
    const fr_context *context = frame->scene->context;
    panorama *all = FR_RESERVE(context, frame->directions, count) ? fr_alloc_zeroed(context, 1, sizeof *all) : NULL;
    if (!all) {
        return false;
    }
    const uint32_t rows = sky->is_above_only ? ROWS / 2 : ROWS;
    find_light(sky, rows, all);
    find_importance(sky, rows, all);
    for (uint32_t i = 0; i < count; i++) {
        fr_sky_direction taken = sample_at(all, rows, (i + 0.5) / count, fmod((i + 0.5) * FR_GOLDEN_TURN, 1), count);
        taken.direction = fr_basis_to_world(sky->axes, taken.direction);
        frame->directions.items[i] = taken;
    }
    fr_free(context, all);
    return true;
}

// From a panorama to a cube. The angles of a quarter of one side and a quarter of the top serve all 24 quarters.
#include "scene/environment/panorama.h"

#include "base/error.h"
#include "base/half.h"
#include "base/parallel.h"
#include "math/scalar.h"

#include <math.h>

// The arctangent of rise / run in turns, for positive numbers, to within 1e-9.
static double atan_in_turns(double rise, double run) {
    const double halfway = 0.41421356237309503; // from level to the diagonal, as a slope
    const bool flat = rise < halfway * run;
    const bool steep = run < halfway * rise;
    const double slope = flat ? rise / run : steep ? -run / rise : (rise - run) / (rise + run);
    double series = 0;
#pragma GCC unroll 9
    for (int power = 17; power > 0; power -= 2) {
        series = 1.0 / power - slope * slope * series;
    }
    return (flat ? 0 : steep ? 0.25 : 0.125) + slope * series * (1 / (2 * FR_PI));
}

// ---- Reading and writing --------------------------------------------------------------------------------------------

// The two rows either side of a latitude.
typedef struct latitude {
    const fr_weighted *rows[2];
    uint32_t turns[2];
    float share; // of the second
} latitude;

static inline latitude latitude_at(const fr_image *panorama, double turns_from_top) {
    const double below = 2 * turns_from_top * panorama->height + 0.5;
    const int32_t y = (int32_t)below;
    const fr_panorama_row first = fr_panorama_row_at(panorama, y - 1);
    const fr_panorama_row second = fr_panorama_row_at(panorama, y);
    return (latitude){{fr_image_row(panorama, first.y), fr_image_row(panorama, second.y)},
                      {first.turn, second.turn},
                      (float)(below - y)};
}

static inline uint32_t wrapped(uint32_t x, uint32_t width) {
    return x < width ? x : x - width;
}

// `turns` is from the panorama's left edge, and between -1 and 1.
static inline fr_weighted light_at(const latitude *circle, uint32_t width, double turns) {
    const double place = (turns < 0 ? turns + 1 : turns) * width + (width - 0.5);
    const uint32_t whole = (uint32_t)place;
    const float share = (float)(place - whole);
    fr_weighted mixed[2];
    for (int i = 0; i < 2; i++) {
        const uint32_t x = wrapped(wrapped(whole, width) + circle->turns[i], width);
        mixed[i] = circle->rows[i][x] * (1 - share) + circle->rows[i][wrapped(x + 1, width)] * share;
    }
    return mixed[0] * (1 - circle->share) + mixed[1] * circle->share;
}

typedef int32_t words __attribute__((vector_size(16)));
typedef uint16_t halves __attribute__((vector_size(8)));

static inline words choose(words mask, words if_set, words otherwise) {
    return (mask & if_set) | (~mask & otherwise);
}

static inline void store(const fr_image *face, size_t x, size_t y, fr_weighted sum) {
    const fr_weighted light = sum / sum[3];
    const words largest = (words)((fr_weighted){0} + FR_LARGEST_HALF);
    const words bits = choose(light < FR_LARGEST_HALF, (words)light, largest);
    const words normal = (bits - (112 << 23) + 0x1000) >> 13;
    const words tiny = (words)(light + 0.5F) & 0x7ff; // a float near a half steps as the smallest half floats do
    ((halves *)fr_image_row(face, y))[x] = __builtin_convertvector(choose(light < 0x1p-14F, tiny, normal), halves);
}

// ---- The faces ------------------------------------------------------------------------------------------------------

typedef struct folding {
    const fr_image *from, *faces;
} folding;

// A texel, counted from its face's middle, and its mirror images.
typedef struct mirrored_texels {
    double s, t; // from 0 to 1
    size_t x[2], y[2];
} mirrored_texels;

static void fill_sides(const folding *job, const mirrored_texels *at) {
    static const struct {
        int face;
        double turns;
    } sides[] = {{4, 0}, {1, 0.25}, {5, 0.5}, {0, 0.75}};
    const double aside = atan_in_turns(at->s, 1);
    const double rise = atan_in_turns(at->t, sqrt(1 + at->s * at->s));
    for (int lower = 0; lower < 2; lower++) {
        const latitude circle = latitude_at(job->from, lower ? 0.25 + rise : 0.25 - rise);
        for (int side = 0; side < 4; side++) {
            const fr_image *face = &job->faces[sides[side].face];
            store(face, at->x[0], at->y[lower], light_at(&circle, job->from->width, sides[side].turns + aside));
            store(face, at->x[1], at->y[lower], light_at(&circle, job->from->width, sides[side].turns - aside));
        }
    }
}

// Near a pole one texel of a face spans many of the panorama's, so they are all summed.
static fr_weighted light_along(const latitude *circle, uint32_t width, double turns, double span) {
    const uint32_t probes = 1 + (uint32_t)(span * width);
    const double step = span / probes;
    fr_weighted sum = {0};
    for (uint32_t i = 0; i < probes; i++) {
        sum += light_at(circle, width, turns + (i + 0.5) * step - span / 2);
    }
    return sum;
}

static void fill_top_and_bottom(const folding *job, const mirrored_texels *at) {
    const double radius = sqrt(at->s * at->s + at->t * at->t);
    const double from_pole = atan_in_turns(radius, 1);
    const double aside = atan_in_turns(at->s, at->t);
    const double span = 1 / (FR_PI * radius * job->faces->width);
    for (int bottom = 0; bottom < 2; bottom++) {
        const latitude circle = latitude_at(job->from, bottom ? 0.5 - from_pole : from_pole);
        for (int corner = 0; corner < 4; corner++) {
            const int right = corner & 1;
            const int lower = corner >> 1;
            const double rightwards = right ? aside : -aside;
            const double turns = lower == bottom ? 0.5 + rightwards : -rightwards;
            store(&job->faces[2 + bottom], at->x[right], at->y[lower],
                  light_along(&circle, job->from->width, turns, span));
        }
    }
}

static void fill_rows(void *user, size_t row, uint32_t worker) {
    (void)worker;
    const folding *job = user;
    const size_t half = job->faces->width / 2;
    for (size_t column = 0; column < half; column++) {
        const mirrored_texels at = {((double)column + 0.5) / (double)half,
                                    ((double)row + 0.5) / (double)half,
                                    {half - 1 - column, half + column},
                                    {half - 1 - row, half + row}};
        fill_sides(job, &at);
        fill_top_and_bottom(job, &at);
    }
}

fr_status fr_panorama_to_cube(fr_context *context, const fr_image *from, uint32_t size, fr_image faces[6],
                              fr_error *error) {
    for (int face = 0; face < 6; face++) {
        FR_TRY(fr_image_create(context, size, size, FR_FORMAT_RGBA16F, &faces[face], error));
    }
    fr_parallel_for(context, size / 2, fill_rows, &(folding){from, faces});
    return FR_OK;
}

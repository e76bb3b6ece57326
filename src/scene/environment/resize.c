// Resizing by a tent filter as wide as the larger texel. Shrinking shares each texel out, and keeps both its power and
// where it comes from; enlarging interpolates.
#include "scene/environment/panorama.h"

#include "base/error.h"
#include "base/half.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "math/scalar.h"

#include <math.h>

#define ROWS_PER_JOB 8

// ---- A caller's texels ----------------------------------------------------------------------------------------------

// Sums of these neither overflow nor sink to where floats are slow.
#define FAINTEST 0x1p-40F
#define BRIGHTEST 0x1p64F

// Infinity is most often a sun that was too bright for a file of half floats.
static float clamped_radiance(float light) {
    return !(light > FAINTEST) ? 0 : light < BRIGHTEST ? light : isinf(light) ? FR_LARGEST_HALF : BRIGHTEST;
}

static float channel_of(const void *row, fr_format format, const float byte_values[256], size_t x, int channel) {
    switch (format) {
    case FR_FORMAT_RGBA32F:
        return clamped_radiance(((const float *)row)[4 * x + channel]);
    case FR_FORMAT_RGBA16F:
        return clamped_radiance(fr_half_value(((const uint16_t *)row)[4 * x + channel]));
    case FR_FORMAT_R32F:
        return clamped_radiance(((const float *)row)[x]);
    case FR_FORMAT_BGRA8_SRGB:
    case FR_FORMAT_BGRA8:
        return byte_values[((const uint8_t *)row)[4 * x + 2 - channel]];
    default:
        return byte_values[((const uint8_t *)row)[4 * x + channel]];
    }
}

// ---- The filter -----------------------------------------------------------------------------------------------------

typedef struct resizing {
    const fr_image *from, *to;
    const float *byte_values; // only when `from` is a caller's
    fr_weighted *scratch;     // two rows of `from` for each worker
} resizing;

typedef struct tent {
    double center, per_radius; // in the source's texels
    int32_t first, last;
} tent;

// `step` is the source's size over the result's.
static tent tent_at(uint32_t index, double step) {
    const double center = (index + 0.5) * step - 0.5;
    const double radius = FR_MAX(step, 1);
    const double lift = 2 * FR_MAX_IMAGE_SIZE; // so that truncating rounds down
    return (tent){center, 1 / radius, (int32_t)(center - radius + lift) - (int32_t)lift + 1,
                  (int32_t)lift - (int32_t)(lift - center - radius) - 1};
}

static float tent_weight(const tent *filter, int32_t index) {
    return (float)(1 - fabs(index - filter->center) * filter->per_radius);
}

static float row_area(const fr_image *panorama, uint32_t y) {
    return (float)fr_sin(FR_PI * (y + 0.5) / panorama->height);
}

static const fr_weighted *source_row(const resizing *job, uint32_t y, fr_weighted *decoded) {
    const void *row = fr_image_row(job->from, y);
    if (!job->byte_values) {
        return row;
    }
    const fr_format format = job->from->format;
    for (size_t x = 0; x < job->from->width; x++) {
        decoded[x] = (fr_weighted){channel_of(row, format, job->byte_values, x, 0),
                                   channel_of(row, format, job->byte_values, x, 1),
                                   channel_of(row, format, job->byte_values, x, 2), 1};
    }
    return decoded;
}

static void filter_down(const resizing *job, uint32_t y, fr_weighted *sums, fr_weighted *decoded) {
    const uint32_t width = job->from->width;
    const tent filter = tent_at(y, (double)job->from->height / job->to->height);
    memset(sums, 0, width * sizeof *sums);
    for (int32_t tap = filter.first; tap <= filter.last; tap++) {
        const fr_panorama_row at = fr_panorama_row_at(job->from, tap);
        float weight = tent_weight(&filter, tap);
        if (job->byte_values) { // the finer rows know the solid angle better
            weight *= job->from->height > job->to->height ? row_area(job->from, at.y) : row_area(job->to, y);
        }
        const fr_weighted *row = source_row(job, at.y, decoded);
        for (uint32_t x = 0; x < at.turn; x++) {
            sums[x] += row[width - at.turn + x] * weight;
        }
        for (uint32_t x = at.turn; x < width; x++) {
            sums[x] += row[x - at.turn] * weight;
        }
    }
}

static void filter_across(const fr_weighted *from, int32_t from_width, fr_weighted *to, uint32_t to_width) {
    const double step = (double)from_width / to_width;
    for (uint32_t x = 0; x < to_width; x++) {
        const tent filter = tent_at(x, step);
        fr_weighted sum = {0};
        for (int32_t tap = filter.first; tap <= filter.last; tap++) {
            const int32_t wrapped = tap < 0 ? tap + from_width : tap >= from_width ? tap - from_width : tap;
            sum += from[wrapped] * tent_weight(&filter, tap);
        }
        to[x] = sum;
    }
}

static void resize_rows(void *user, size_t index, uint32_t worker) {
    const resizing *job = user;
    fr_weighted *sums = job->scratch + (size_t)2 * worker * job->from->width;
    const uint32_t first = (uint32_t)index * ROWS_PER_JOB;
    for (uint32_t y = first; y < FR_MIN(first + ROWS_PER_JOB, job->to->height); y++) {
        filter_down(job, y, sums, sums + job->from->width);
        filter_across(sums, (int32_t)job->from->width, fr_image_row(job->to, y), job->to->width);
    }
}

static fr_status resize(fr_context *context, resizing job, uint32_t width, fr_image *to, fr_error *error) {
    FR_TRY(fr_image_create(context, width, width / 2, FR_FORMAT_RGBA32F, to, error));
    job.to = to;
    job.scratch =
        fr_alloc(context, (size_t)2 * fr_context_thread_count(context) * job.from->width, sizeof(fr_weighted));
    if (!job.scratch) {
        return FR_OUT_OF_MEMORY(error);
    }
    fr_parallel_for(context, fr_divide_up(to->height, ROWS_PER_JOB), resize_rows, &job);
    fr_free(context, job.scratch);
    return FR_OK;
}

fr_status fr_panorama_import(fr_context *context, const fr_image *from, uint32_t width, fr_image *to, fr_error *error) {
    float byte_values[256];
    for (int i = 0; i < 256; i++) {
        byte_values[i] = (float)(fr_format_is_srgb(from->format) ? fr_srgb_to_linear(i / 255.0) : i / 255.0);
    }
    return resize(context, (resizing){.from = from, .byte_values = byte_values}, width, to, error);
}

fr_status fr_panorama_resize(fr_context *context, const fr_image *from, uint32_t width, fr_image *to, fr_error *error) {
    return resize(context, (resizing){.from = from}, width, to, error);
}

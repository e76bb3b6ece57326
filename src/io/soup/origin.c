// A float has 24 bits for both where a model is and what shape it has. Moving the origin into a distant model leaves
// them all for its shape.
#include "io/soup/model.h"
#include "math/core_box.h"
#include "scene/blocks.h"
#include "scene/bounds.h"

#include <float.h>

// Nearer than so many times its size, a model loses at most four bits, and keeps the file's own numbers.
#define FAR_IN_SIZES 8
// A model whose core is this many times farther still is moved even if a few outlying corners lie near the origin.
#define FAR_DESPITE_OUTLIERS 128
#define CORE_SAMPLES 64
#define CORE_TRIM 5 // of those, at each end

typedef struct placement {
    const fr_dvec3 *precise; // or NULL, and then `narrow` has the file's positions
    fr_vec3 *narrow;
    const uint32_t *indices; // of the corners being measured, or NULL to take the positions in order
    fr_bounds *block_bounds;
    fr_dvec3 origin;
} placement;

static fr_dvec3 position_at(const placement *self, size_t index) {
    return self->precise ? self->precise[index] : fr_dvec3_from(self->narrow[index]);
}

// A position past a float's range counts as infinite: an origin there would overflow every distance measured from it.
static void measure_block(void *user, fr_block block) {
    const placement self = *(const placement *)user;
    fr_bounds bounds = fr_bounds_empty();
    for (size_t i = block.begin; i < block.end; i++) {
        const fr_dvec3 position = position_at(&self, self.indices ? self.indices[i] : i);
        if (fr_dvec3_fits_float(position)) {
            bounds = fr_bounds_with_point(bounds, position);
        }
    }
    self.block_bounds[block.index] = bounds;
}

static bool measure(const fr_context *context, placement *self, size_t count, fr_bounds *bounds) {
    self->block_bounds = fr_alloc(context, fr_block_count(count), sizeof(fr_bounds));
    if (!self->block_bounds) {
        return false;
    }
    fr_for_blocks(context, count, measure_block, self);
    for (size_t i = 0; i < fr_block_count(count); i++) {
        *bounds = fr_bounds_union(*bounds, self->block_bounds[i]);
    }
    fr_free(context, self->block_bounds);
    return true;
}

// Among floats the origin is a float too, which makes subtracting it exact.
static double origin_along(double min, double max, double size, bool among_floats) {
    const double middle = min / 2 + max / 2;
    if (!(fabs(middle) > FAR_IN_SIZES * size)) {
        return 0;
    }
    return among_floats ? (float)middle : middle;
}

static fr_dvec3 origin_for(fr_bounds bounds, bool among_floats) {
    const fr_dvec3 extent = fr_dvec3_sub(bounds.max, bounds.min);
    const double size = FR_MAX(extent.x, FR_MAX(extent.y, extent.z));
    return (fr_dvec3){origin_along(bounds.min.x, bounds.max.x, size, among_floats),
                      origin_along(bounds.min.y, bounds.max.y, size, among_floats),
                      origin_along(bounds.min.z, bounds.max.z, size, among_floats)};
}

// From the box round all but the outermost few corners. It is a float, so that a scanner's (0, 0, 0) stays exact.
static fr_dvec3 origin_for_core(const fr_soup *soup, const placement *self) {
    const uint32_t *indices = soup->attributes[FR_POSITION].indices;
    fr_dvec3 sample[CORE_SAMPLES];
    for (size_t i = 0; i < CORE_SAMPLES; i++) {
        const size_t corner = i * soup->corner_count / CORE_SAMPLES;
        const fr_dvec3 position = position_at(self, indices ? indices[corner] : corner);
        sample[i] = fr_dvec3_fits_float(position) ? position : (fr_dvec3){0};
    }
    const fr_core_box core = fr_core_box_of(sample, CORE_SAMPLES, CORE_TRIM);
    double origin[3] = {0};
    for (size_t axis = 0; core.size > 0 && axis < 3; axis++) {
        origin[axis] = origin_along(core.low[axis], core.high[axis], FAR_DESPITE_OUTLIERS * core.size, true);
    }
    return (fr_dvec3){origin[0], origin[1], origin[2]};
}

// Only corners count, because a stray vertex that nothing uses must not hold the origin back. Most models show in a
// few corners that they are near, since more corners can only bring a model nearer for its size.
static bool choose_origin(const fr_model *model, placement *self) {
    const size_t limits[] = {FR_BLOCK_SIZE, SIZE_MAX};
    for (size_t round = 0; round < FR_COUNT_OF(limits); round++) {
        fr_bounds bounds = fr_bounds_empty();
        for (size_t i = 0; i < FR_PRIMITIVE_KINDS; i++) {
            const fr_soup *soup = &model->geometries[i];
            self->indices = soup->attributes[FR_POSITION].indices;
            if (!measure(model->context, self, FR_MIN(soup->corner_count, limits[round]), &bounds)) {
                return false;
            }
        }
        self->origin = origin_for(bounds, !self->precise);
        if (fr_dvec3_is_zero(self->origin) && bounds.min.x <= bounds.max.x) {
            break;
        }
    }
    const fr_soup *largest = model->geometries;
    for (const fr_soup *soup = largest; soup < model->geometries + FR_PRIMITIVE_KINDS; soup++) {
        largest = soup->corner_count > largest->corner_count ? soup : largest;
    }
    if (self->precise && fr_dvec3_is_zero(self->origin) && largest->corner_count >= CORE_SAMPLES) {
        self->origin = origin_for_core(largest, self);
    }
    return true;
}

static void move_block(void *user, fr_block block) {
    const placement self = *(const placement *)user;
    for (size_t i = block.begin; i < block.end; i++) {
        self.narrow[i] = fr_vec3_from(fr_dvec3_sub(position_at(&self, i), self.origin));
    }
}

bool fr_model_recenter(fr_model *model, fr_dvec3 *origin) {
    fr_soup_attribute *positions = fr_model_attribute(model, FR_POSITION);
    if (model->precise_positions) {
        positions->values = fr_alloc_to_fill(model->context, fr_with_room_to_split(positions->count), sizeof(fr_vec3));
    }
    placement self = {.precise = model->precise_positions, .narrow = positions->values};
    if (!self.narrow || !choose_origin(model, &self)) {
        return false;
    }
    if (self.precise || !fr_dvec3_is_zero(self.origin)) {
        fr_for_blocks(model->context, positions->count, move_block, &self);
    }
    fr_free(model->context, model->precise_positions);
    model->precise_positions = NULL;
    *origin = self.origin;
    return true;
}

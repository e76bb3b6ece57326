// Binary STL. Stored facet normals are ignored: they are often wrong, and never smooth.
#include "io/formats/stl/stl.h"

#include "io/formats/table.h"
#include "scene/blocks.h"

#include <math.h>
#include <stdatomic.h>

// ---- Counting facets ------------------------------------------------------------------------------------------------

fr_stl_likeness fr_stl_judge_facet(const char *facet) {
    float corners[9];
    memcpy(corners, facet + FR_STL_NORMAL_BYTES, sizeof corners);
    fr_stl_likeness likeness = FR_STL_EMPTY;
    for (size_t i = 0; i < FR_COUNT_OF(corners); i++) {
        if (fabsf(corners[i]) > 1e15f) {
            return FR_STL_UNLIKELY;
        }
        likeness = fabsf(corners[i]) > 1e-15f ? FR_STL_LIKELY : likeness;
    }
    return likeness;
}

// Writers that stream leave the count at 0, and others get it wrong. What follows the counted facets may also be
// padding, a line of text or another program's data.
static size_t count_facets(const char *facets, size_t declared, size_t room) {
    size_t count = declared;
    for (size_t i = declared; i < room; i++) {
        const char *facet = facets + i * FR_STL_FACET_BYTES;
        const fr_stl_likeness likeness =
            fr_is_text((fr_span){facet, facet + FR_STL_FACET_BYTES}) ? FR_STL_EMPTY : fr_stl_judge_facet(facet);
        if (likeness == FR_STL_UNLIKELY) {
            return declared;
        }
        count = likeness == FR_STL_LIKELY ? i + 1 : count;
    }
    return count;
}

// ---- Corners --------------------------------------------------------------------------------------------------------

typedef struct facet_copy {
    const char *facets;
    size_t count;
    fr_vec3 *corners;
    atomic_bool spares_differ, has_zero_run;
} facet_copy;

static void copy_facets(void *user, fr_block block) {
    facet_copy *job = user;
    const char *facets = job->facets;
    fr_vec3 *corners = job->corners;
    const uint16_t first_spare = fr_stl_spare(facets, 0);
    uint32_t differences = 0;
    for (size_t i = block.begin; i < block.end; i++) {
        memcpy(&corners[3 * i], facets + i * FR_STL_FACET_BYTES + FR_STL_NORMAL_BYTES, 3 * sizeof(fr_vec3));
        differences |= fr_stl_spare(facets, i) ^ first_spare;
    }
    if (differences) {
        job->spares_differ = true;
    }
    // While the block is in the cache. A run may end in the next.
    const size_t end = FR_MIN(block.end * FR_STL_FACET_BYTES + FR_ZERO_RUN, job->count * FR_STL_FACET_BYTES);
    if (fr_find_zero_run((fr_span){facets + block.begin * FR_STL_FACET_BYTES, facets + end})) {
        job->has_zero_run = true;
    }
}

static fr_status settle_count(const fr_model *model, const fr_input_file *file, size_t *count, fr_error *error) {
    if (file->size < FR_STL_HEADER_BYTES) {
        return FR_FAIL(error, FR_ERROR_DAMAGED, "%s: byte %zu: cut short in the header of a binary STL", file->name,
                       file->size);
    }
    const size_t declared = (fr_stl_declared_size(file) - FR_STL_HEADER_BYTES) / FR_STL_FACET_BYTES;
    const size_t room = (file->size - FR_STL_HEADER_BYTES) / FR_STL_FACET_BYTES;
    if (declared > room) {
        return FR_FAIL(error, FR_ERROR_DAMAGED,
                       "%s: byte %zu: cut short: the binary STL header counts %zu facets, but the file holds %zu",
                       file->name, file->size, declared, room);
    }
    *count = count_facets(file->bytes + FR_STL_HEADER_BYTES, declared, room);
    if (*count == 0) {
        return FR_FAIL(error, FR_ERROR_DAMAGED, "%s: byte 80: no geometry: the binary STL header counts 0 facets",
                       file->name);
    }
    if (*count > declared) {
        fr_warn(model->context, "%s: the binary STL header counts %zu facets, but the file holds %zu; reading them all",
                file->name, declared, *count);
    }
    return FR_OK;
}

fr_status fr_read_binary_stl(fr_model *model, const fr_input_file *file, fr_error *error) {
    facet_copy job = {.facets = file->bytes + FR_STL_HEADER_BYTES};
    FR_TRY(settle_count(model, file, &job.count, error));
    FR_TRY(fr_stl_set_corner_count(model, 3 * job.count, error));
    fr_budget trial = *model->budget;
    fr_error cause;
    if (fr_budget_draw(&trial, job.count, 1, &cause) != FR_OK) {
        return fr_model_refuse(model, &cause, error);
    }
    job.corners = fr_alloc(model->context, 3 * job.count, sizeof(fr_vec3));
    fr_model_attribute(model, FR_POSITION)->values = job.corners;
    if (!job.corners || !fr_stl_start_solid(model, fr_span_of(""), 0)) {
        return FR_OUT_OF_MEMORY(error);
    }
    fr_for_blocks(model->context, job.count, copy_facets, &job);
    const fr_span facets = {job.facets, job.facets + job.count * FR_STL_FACET_BYTES};
    const char *zeros = job.has_zero_run ? fr_find_zero_run(facets) : NULL;
    if (zeros) {
        return FR_FAIL(error, FR_ERROR_DAMAGED, "%s: byte %td: " FR_ZEROS_FOLLOW, file->name, zeros - file->bytes);
    }
    return fr_stl_read_colors(model, file->bytes, job.count, job.spares_differ) ? FR_OK : FR_OUT_OF_MEMORY(error);
}

#include "scene/facets.h"

#include "base/context.h"
#include "scene/blocks.h"

typedef struct measuring {
    const fr_soup_attribute *positions;
    fr_facet *facets;
    const fr_facet_kernels *kernels;
} measuring;

static void measure_block(void *user, fr_block block) {
    const measuring *job = user;
    const fr_vec3 *positions = job->positions->values;
    fr_facet_batch work = {0};
    for (size_t first = block.begin; first < block.end; first += FR_FACET_BATCH) {
        const size_t count = FR_MIN(FR_FACET_BATCH, block.end - first);
        const uint32_t *indices = job->positions->indices + 3 * first;
        const uint32_t *ahead = indices + 3 * FR_MIN(FR_FACET_BATCH, block.end - first - count);
        for (size_t i = 0; i < count; i++) {
            for (size_t corner = 0; corner < 3; corner++) {
                __builtin_prefetch(&positions[ahead[3 * i + corner]]);
                const fr_vec3 position = positions[indices[3 * i + corner]];
                work.corners[corner][0][i] = position.x;
                work.corners[corner][1][i] = position.y;
                work.corners[corner][2][i] = position.z;
            }
        }
        job->kernels->measure(&work);
        for (size_t i = 0; i < count; i++) {
            job->facets[first + i] = (fr_facet){{work.facing[0][i], work.facing[1][i], work.facing[2][i]},
                                                {work.weights[0][i], work.weights[1][i], work.weights[2][i]}};
        }
    }
}

fr_facet *fr_measure_facets(const fr_context *context, const fr_soup *soup) {
    const size_t count = fr_primitive_count(soup);
    measuring job = {&soup->attributes[FR_POSITION], fr_alloc_to_fill(context, count, sizeof(fr_facet)),
                     FR_PICK_ISA(fr_facet_kernels, context->isa)};
    if (job.facets) {
        fr_for_blocks(context, count, measure_block, &job);
    }
    return job.facets;
}

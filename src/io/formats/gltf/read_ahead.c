#include "io/formats/gltf/read_ahead.h"

#include "base/parallel.h"

#include <stdatomic.h>

#define MOST_JOBS 256 // at once: enough to keep the threads busy, and few enough to stay in the cache if they are small

typedef struct fr_gltf_job {
    uint64_t cost; // to the budget
    fr_gltf_unpacked unpacked;
} fr_gltf_job;

typedef struct batch {
    const fr_gltf *gltf;
    const fr_gltf_read_ahead *ahead;
    _Atomic uint64_t pool;
    atomic_bool has_failed;
} batch;

static uint64_t spent(const fr_budget *budget) {
    return budget->unpacked[FR_FOR_GEOMETRY];
}

static void run_job(void *user, size_t index, uint32_t worker) {
    (void)worker;
    batch *self = user;
    if (self->has_failed) {
        return;
    }
    fr_budget budget = *self->gltf->budget;
    budget.pool = &self->pool;
    fr_gltf copy = *self->gltf;
    copy.budget = &budget;
    copy.is_copy = true;
    const fr_gltf_heavy *heavy = &copy.heavy.items[self->ahead->begin + index];
    fr_gltf_job *job = &self->ahead->jobs[index];
    fr_gltf_unpack(&copy, heavy->primitive, heavy->is_rigid, &job->unpacked);
    job->unpacked.gltf = NULL;
    job->cost = spent(&budget) - spent(self->gltf->budget);
    if (!fr_gltf_ok(&copy)) {
        self->has_failed = true;
    }
}

void fr_gltf_read_ahead_release(const fr_context *context, fr_gltf_read_ahead *ahead) {
    for (size_t i = 0; ahead->jobs && i < ahead->end - ahead->begin; i++) {
        fr_gltf_unpacked_release(context, &ahead->jobs[i].unpacked);
    }
    fr_free(context, ahead->jobs);
    ahead->jobs = NULL;
}

static void run_batch(fr_gltf *gltf, fr_gltf_read_ahead *ahead) {
    fr_gltf_read_ahead_release(gltf->context, ahead);
    const size_t count = FR_MIN(gltf->heavy.count - ahead->next, MOST_JOBS);
    ahead->begin = ahead->next;
    ahead->end = ahead->next + count;
    // With one thread too, since this decides which of two faults is met first.
    for (size_t i = ahead->begin; i < ahead->end && fr_gltf_open_views(gltf, gltf->heavy.items[i].primitive); i++) {
    }
    if (!fr_gltf_ok(gltf) || count == 1 || fr_context_thread_count(gltf->context) == 1) {
        return;
    }
    batch self = {gltf, ahead, spent(gltf->budget)};
    ahead->jobs = fr_alloc_zeroed(gltf->context, count, sizeof *ahead->jobs);
    fr_parallel_for(gltf->context, ahead->jobs ? count : 0, run_job, &self);
    if (self.has_failed) { // perhaps for the memory that the others hold
        fr_gltf_read_ahead_release(gltf->context, ahead);
    }
}

// Takes over what the next job made, and pays for it. False if there is nothing to take.
static bool take_next(fr_gltf *gltf, fr_gltf_read_ahead *ahead, fr_gltf_unpacked *unpacked) {
    const size_t index = ahead->next++ - ahead->begin;
    fr_gltf_job *job = ahead->jobs ? &ahead->jobs[index] : NULL;
    fr_budget paid = *gltf->budget;
    if (!job || fr_budget_try_draw(&paid, job->unpacked.draco_primitives, 0, NULL) != FR_OK ||
        fr_budget_unpack(&paid, FR_FOR_GEOMETRY, job->cost, NULL) != FR_OK) {
        fr_gltf_read_ahead_release(gltf->context, ahead);
        return false;
    }
    *gltf->budget = paid;
    *unpacked = job->unpacked;
    unpacked->gltf = gltf;
    job->unpacked = (fr_gltf_unpacked){0};
    return true;
}

fr_gltf_geometry fr_gltf_make_geometry(fr_gltf *gltf, fr_gltf_read_ahead *ahead, const json_t *primitive,
                                       const fr_deformer *deformer, const uint32_t faces[3]) {
    const bool is_heavy = ahead->next < gltf->heavy.count && gltf->heavy.items[ahead->next].primitive == primitive;
    if (is_heavy && ahead->next == ahead->end) {
        run_batch(gltf, ahead);
    }
    const uint64_t spent_before = spent(gltf->budget);
    fr_gltf_unpacked unpacked;
    if (!is_heavy || !take_next(gltf, ahead, &unpacked)) {
        fr_gltf_unpack(gltf, primitive, !deformer, &unpacked);
    }
    fr_gltf_geometry made = fr_gltf_add_unpacked(&unpacked, deformer, faces);
    made.cost = spent(gltf->budget) - spent_before;
    fr_gltf_unpacked_release(gltf->context, &unpacked);
    return made;
}

#include "base/memory.h"

#include "base/context.h"
#include "base/os.h"
#include "base/parallel.h"

#include <string.h>

void *fr_alloc(const fr_context *context, size_t count, size_t item_size) {
    size_t size = 0;
    if (__builtin_mul_overflow(count, item_size, &size) || size > PTRDIFF_MAX) {
        return NULL;
    }
    return context->allocator.allocate(context->allocator.user, size ? size : 1, FR_ALIGNMENT);
}

typedef struct paging {
    char *memory;
    size_t size;
    size_t zeros; // to write at the start of each huge page
} paging;

static void zero_page(void *user, size_t page, uint32_t worker) {
    (void)worker;
    const paging *job = user;
    const size_t start = page * FR_HUGE_PAGE_BYTES;
    memset(job->memory + start, 0, FR_MIN(job->zeros, job->size - start));
}

static void *alloc_and_zero_pages(const fr_context *context, size_t count, size_t item_size, size_t zeros) {
    paging job = {fr_alloc(context, count, item_size), count * item_size, zeros};
    if (job.memory) {
        fr_parallel_for(context, fr_divide_up(job.size, FR_HUGE_PAGE_BYTES), zero_page, &job);
    }
    return job.memory;
}

void *fr_alloc_to_fill(const fr_context *context, size_t count, size_t item_size) {
    return alloc_and_zero_pages(context, count, item_size, 1);
}

void *fr_alloc_zeroed(const fr_context *context, size_t count, size_t item_size) {
    return alloc_and_zero_pages(context, count, item_size, FR_HUGE_PAGE_BYTES);
}

void *fr_alloc_copy(const fr_context *context, const void *items, size_t count, size_t item_size) {
    void *memory = fr_alloc(context, count, item_size);
    return memory && count ? memcpy(memory, items, count * item_size) : memory;
}

void fr_free(const fr_context *context, void *memory) {
    if (memory) {
        context->allocator.release(context->allocator.user, memory);
    }
}

bool fr_grow(const fr_context *context, void *address_of_items, size_t count, size_t *capacity, size_t needed,
             size_t item_size) {
    const size_t doubled = FR_MAX(*capacity * 2, 16);
    const size_t new_capacity = FR_MAX(needed, doubled);
    void *new_items = fr_alloc(context, new_capacity, item_size);
    if (!new_items) {
        return false;
    }
    // The pointer is of the caller's own type, so it is moved as bytes.
    void *old_items = NULL;
    memcpy(&old_items, address_of_items, sizeof old_items);
    if (count) {
        memcpy(new_items, old_items, count * item_size);
    }
    fr_free(context, old_items);
    memcpy(address_of_items, &new_items, sizeof new_items);
    *capacity = new_capacity;
    return true;
}

#include "base/memory.h"

#include "base/context.h"

#include <string.h>

void *fr_alloc(const fr_context *context, size_t count, size_t item_size) {
    size_t size = 0;
    if (__builtin_mul_overflow(count, item_size, &size) || size > PTRDIFF_MAX) {
        return NULL;
    }
    return context->allocator.allocate(context->allocator.user, size ? size : 1, FR_ALIGNMENT);
}

void *fr_alloc_zeroed(const fr_context *context, size_t count, size_t item_size) {
    void *memory = fr_alloc(context, count, item_size);
    return memory ? memset(memory, 0, count * item_size) : NULL;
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

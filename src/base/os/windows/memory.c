#include "base/os.h"

#include <malloc.h>
#include <windows.h>

#define PAGE_BYTES ((size_t)4096)

void *fr_os_allocate(fr_os_paging *paging, size_t size, size_t alignment) {
    (void)paging;
    return _aligned_malloc(size, size >= FR_HUGE_PAGE_BYTES ? PAGE_BYTES : alignment);
}

void fr_os_release(void *memory) {
    _aligned_free(memory);
}

// Large pages take a privilege that users do not have.
bool fr_os_try_huge_page(fr_os_paging *paging, void *block, size_t size, size_t offset) {
    (void)paging, (void)block, (void)size, (void)offset;
    return false;
}

// There is no call that brings in fresh pages together, so they are left to fault.
void fr_os_page_in(void *memory, size_t size) {
    (void)memory, (void)size;
}

void fr_os_page_out(void *memory, size_t size) {
    const size_t skipped = -(uintptr_t)memory % PAGE_BYTES;
    if (size >= skipped + PAGE_BYTES) {
        (void)VirtualAlloc((char *)memory + skipped, (size - skipped) / PAGE_BYTES * PAGE_BYTES, MEM_RESET,
                           PAGE_READWRITE);
    }
}

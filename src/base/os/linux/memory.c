#include "base/os.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23 // which glibc names from 2.35 on
#endif

#define SLOW_PAGE_SECONDS 1e-3 // a huge page that is at hand takes a tenth of this
#define SMALL_PAGE_SECONDS 0.5 // before huge ones are tried again

// Faulting in fresh 4 KiB pages costs more than filling them, so large blocks ask for huge ones. But those are far
// slower still if the kernel must compact memory for them, or a virtual machine get them back from its host.
static bool comes_quickly(fr_os_paging *paging, double start, void *memory) {
    *(volatile char *)memory = 0;
    const bool is_quick = fr_os_seconds() <= start + SLOW_PAGE_SECONDS;
    if (!is_quick) {
        paging->small_pages_until = start + SMALL_PAGE_SECONDS;
    }
    return is_quick;
}

static void try_huge_pages(fr_os_paging *paging, void *memory, size_t size) {
    const double start = fr_os_seconds();
    if (start >= paging->small_pages_until) {
        (void)madvise(memory, size, MADV_HUGEPAGE);
        if (!comes_quickly(paging, start, memory)) {
            (void)madvise(memory, size, MADV_NOHUGEPAGE);
        }
    }
}

static void advise(void *memory, size_t size, int advice) {
    const size_t before = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise((char *)memory - before, before + size, advice);
}

bool fr_os_try_huge_page(fr_os_paging *paging, void *block, size_t size, size_t offset) {
    const double start = fr_os_seconds();
    const bool is_quick = start >= paging->small_pages_until && comes_quickly(paging, start, (char *)block + offset);
    if (!is_quick) {
        advise(block, size, MADV_NOHUGEPAGE);
    }
    return is_quick;
}

// Small pages are a third cheaper together than by a fault each. A kernel before 5.14 refuses, and leaves them to
// fault.
void fr_os_page_in(void *memory, size_t size) {
    advise(memory, size, MADV_POPULATE_WRITE);
}

void fr_os_page_out(void *memory, size_t size) {
    const size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    const size_t skipped = -(uintptr_t)memory % page_size;
    if (size > skipped) {
        (void)madvise((char *)memory + skipped, (size - skipped) / page_size * page_size, MADV_DONTNEED);
    }
}

void *fr_os_allocate(fr_os_paging *paging, size_t size, size_t alignment) {
    const bool huge = size >= FR_HUGE_PAGE_BYTES;
    const size_t spare = -size % FR_HUGE_PAGE_BYTES;
    if (huge && spare < size / 4) { // a little waste makes the last page huge too
        size += spare;
    }
    void *memory = NULL;
    if (posix_memalign(&memory, huge ? FR_HUGE_PAGE_BYTES : alignment, size) != 0) {
        return NULL;
    }
    if (huge) {
        try_huge_pages(paging, memory, size);
    }
    return memory;
}

void fr_os_release(void *memory) {
    free(memory);
}

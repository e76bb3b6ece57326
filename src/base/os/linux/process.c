// What the process may use, its clock, and the libraries that it opens.
#include "base/os.h"
#include "base/os/linux/cgroups.h"

#include <dlfcn.h>
#include <sched.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

const char fr_os_vulkan_loader[] = "libvulkan.so.1";

uint64_t fr_os_memory_bytes(void) {
    const long pages = sysconf(_SC_PHYS_PAGES);
    uint64_t bytes = pages > 0 ? (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE) : UINT64_MAX;
    const int resources[] = {RLIMIT_AS, RLIMIT_DATA};
    for (size_t i = 0; i < sizeof resources / sizeof resources[0]; i++) {
        struct rlimit limit;
        if (getrlimit(resources[i], &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
            bytes = fr_tighter_quota(bytes, limit.rlim_cur);
        }
    }
    return fr_tighter_quota(bytes, fr_os_memory_quota("/proc/self/cgroup", "/sys/fs/cgroup"));
}

uint32_t fr_os_cpu_count(void) {
#ifdef __EMSCRIPTEN__ // which has no affinity
    const long cpus = sysconf(_SC_NPROCESSORS_ONLN);
#else
    cpu_set_t allowed;
    const long cpus =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
#endif
    const uint32_t count = cpus > 1 ? (uint32_t)cpus : 1;
    const uint32_t quota = fr_os_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    return quota && quota < count ? quota : count;
}

double fr_os_seconds(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int64_t fr_os_process_id(void) {
    return getpid();
}

void *fr_os_library_open(const char *name, const char **cause) {
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    *cause = library ? NULL : dlerror();
    return library;
}

fr_os_function *fr_os_library_function(void *library, const char *name) {
    const void *symbol = dlsym(library, name);
    fr_os_function *function = NULL;
    memcpy(&function, &symbol, sizeof function); // ISO C has no such cast
    return function;
}

void fr_os_library_close(void *library) {
    if (library) {
        dlclose(library);
    }
}

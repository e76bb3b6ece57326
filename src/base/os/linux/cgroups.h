// The limits that a container sets. `membership` is the path of a process's /proc/PID/cgroup, and `root` is where the
// control groups are mounted. Each gives 0 if there is no limit.
#ifndef FRUSTA_BASE_OS_LINUX_CGROUPS_H
#define FRUSTA_BASE_OS_LINUX_CGROUPS_H

#include <stdint.h>

uint32_t fr_os_cpu_quota(const char *membership, const char *root); // rounded up to whole CPUs
uint64_t fr_os_memory_quota(const char *membership, const char *root);

static inline uint64_t fr_tighter_quota(uint64_t a, uint64_t b) {
    return a == 0 || (b != 0 && b < a) ? b : a;
}

#endif

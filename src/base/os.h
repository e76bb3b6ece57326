// Everything that libfrusta asks of the operating system.
#ifndef FRUSTA_BASE_OS_H
#define FRUSTA_BASE_OS_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FR_HUGE_PAGE_BYTES ((size_t)2 << 20)

void *fr_os_allocate(size_t size, size_t alignment);
void fr_os_release(void *memory);

// The CPUs that affinity and the container's quota allow; at least 1.
uint32_t fr_os_cpu_count(void);
// The whole CPUs that the quotas of a process's control groups add up to, or 0 if it has none. `membership` is the path
// of its /proc/PID/cgroup, and `root` is where the groups are mounted.
uint32_t fr_os_cpu_quota(const char *membership, const char *root);

// The least of the machine's memory, the container's limit, and the process's limits on address space and data.
uint64_t fr_os_memory_bytes(void);
// The bytes that a process's control groups allow, or 0 if they set no limit. The paths are as for the CPUs.
uint64_t fr_os_memory_quota(const char *membership, const char *root);

double fr_os_seconds(void); // monotonic
int64_t fr_os_process_id(void);

// A shared library, or NULL and a `cause` that lasts until this thread's next call.
void *fr_os_library_open(const char *name, const char **cause);
typedef void fr_os_function(void);
fr_os_function *fr_os_library_function(void *library, const char *name); // or NULL
void fr_os_library_close(void *library);                                 // which may be NULL

typedef pthread_t fr_os_thread;
bool fr_os_thread_start(fr_os_thread *thread, void *(*run)(void *), void *argument);
void fr_os_thread_join(fr_os_thread thread);
void fr_os_thread_yield(void);

// A mutex with one condition variable.
typedef struct fr_os_monitor {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
} fr_os_monitor;

void fr_os_monitor_init(fr_os_monitor *monitor);
void fr_os_monitor_destroy(fr_os_monitor *monitor);
void fr_os_monitor_enter(fr_os_monitor *monitor);
void fr_os_monitor_leave(fr_os_monitor *monitor);
void fr_os_monitor_wait(fr_os_monitor *monitor);
void fr_os_monitor_wake_all(fr_os_monitor *monitor);

#endif

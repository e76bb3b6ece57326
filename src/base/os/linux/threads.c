#include "base/os.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <time.h>

_Static_assert(sizeof(pthread_t) <= sizeof(fr_os_thread), "the storage must hold a thread");

// The thread starts with the asynchronous signals blocked, so that the host program's handlers run on its own threads.
bool fr_os_thread_start(fr_os_thread *thread, void *(*run)(void *), void *argument) {
    sigset_t blocked;
    sigset_t previous;
    (void)sigfillset(&blocked);
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++) {
        (void)sigdelset(&blocked, faults[i]);
    }
    (void)pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    pthread_attr_t attributes;
    (void)pthread_attr_init(&attributes);
    (void)pthread_attr_setstacksize(&attributes, FR_OS_STACK_BYTES);
    const bool started = pthread_create((pthread_t *)thread, &attributes, run, argument) == 0;
    (void)pthread_attr_destroy(&attributes);
    (void)pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return started;
}

void fr_os_thread_join(fr_os_thread thread) {
    pthread_t joined;
    memcpy(&joined, &thread, sizeof joined);
    (void)pthread_join(joined, NULL);
}

void fr_os_thread_yield(void) {
    (void)sched_yield();
}

typedef struct monitor_parts {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
} monitor_parts;

_Static_assert(sizeof(monitor_parts) <= sizeof(fr_os_monitor), "the storage must hold a monitor");

static monitor_parts *parts_of(fr_os_monitor *monitor) {
    return (monitor_parts *)monitor;
}

void fr_os_monitor_init(fr_os_monitor *monitor) {
    (void)pthread_mutex_init(&parts_of(monitor)->mutex, NULL);
    pthread_condattr_t attributes;
    (void)pthread_condattr_init(&attributes);
    (void)pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    (void)pthread_cond_init(&parts_of(monitor)->changed, &attributes);
    (void)pthread_condattr_destroy(&attributes);
}

void fr_os_monitor_destroy(fr_os_monitor *monitor) {
    (void)pthread_cond_destroy(&parts_of(monitor)->changed);
    (void)pthread_mutex_destroy(&parts_of(monitor)->mutex);
}

void fr_os_monitor_enter(fr_os_monitor *monitor) {
    (void)pthread_mutex_lock(&parts_of(monitor)->mutex);
}

void fr_os_monitor_leave(fr_os_monitor *monitor) {
    (void)pthread_mutex_unlock(&parts_of(monitor)->mutex);
}

bool fr_os_monitor_wait(fr_os_monitor *monitor, double seconds) {
    monitor_parts *parts = parts_of(monitor);
    if (isinf(seconds)) {
        return pthread_cond_wait(&parts->changed, &parts->mutex) == 0;
    }
    const double until = fr_os_seconds() + seconds;
    const struct timespec deadline = {(time_t)until, (long)((until - floor(until)) * 1e9)};
    return pthread_cond_timedwait(&parts->changed, &parts->mutex, &deadline) == 0;
}

void fr_os_monitor_wake_all(fr_os_monitor *monitor) {
    (void)pthread_cond_broadcast(&parts_of(monitor)->changed);
}

#include "base/os.h"

#include <math.h>
#include <process.h>
#include <windows.h>

typedef struct __attribute__((may_alias)) thread_parts {
    uintptr_t handle;
    void *(*run)(void *);
    void *argument;
} thread_parts;

_Static_assert(sizeof(thread_parts) <= sizeof(fr_os_thread), "the storage must hold a thread");

static unsigned __stdcall begin(void *thread) {
    const thread_parts *parts = thread;
    (void)parts->run(parts->argument);
    return 0;
}

bool fr_os_thread_start(fr_os_thread *thread, void *(*run)(void *), void *argument) {
    thread_parts *parts = (thread_parts *)thread;
    *parts = (thread_parts){.run = run, .argument = argument};
    parts->handle = _beginthreadex(NULL, FR_OS_STACK_BYTES, begin, parts, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return parts->handle != 0;
}

void fr_os_thread_join(fr_os_thread thread) {
    HANDLE handle = (HANDLE)((thread_parts *)&thread)->handle; // NOLINT(performance-no-int-to-ptr): as documented
    (void)WaitForSingleObject(handle, INFINITE);
    (void)CloseHandle(handle);
}

void fr_os_thread_yield(void) {
    (void)SwitchToThread();
}

typedef struct monitor_parts {
    SRWLOCK lock;
    CONDITION_VARIABLE changed;
} monitor_parts;

_Static_assert(sizeof(monitor_parts) <= sizeof(fr_os_monitor), "the storage must hold a monitor");

static monitor_parts *parts_of(fr_os_monitor *monitor) {
    return (monitor_parts *)monitor;
}

void fr_os_monitor_init(fr_os_monitor *monitor) {
    InitializeSRWLock(&parts_of(monitor)->lock);
    InitializeConditionVariable(&parts_of(monitor)->changed);
}

void fr_os_monitor_destroy(fr_os_monitor *monitor) {
    (void)monitor; // neither part holds anything
}

void fr_os_monitor_enter(fr_os_monitor *monitor) {
    AcquireSRWLockExclusive(&parts_of(monitor)->lock);
}

void fr_os_monitor_leave(fr_os_monitor *monitor) {
    ReleaseSRWLockExclusive(&parts_of(monitor)->lock);
}

bool fr_os_monitor_wait(fr_os_monitor *monitor, double seconds) {
    const DWORD milliseconds = isinf(seconds) ? INFINITE : (DWORD)ceil(fmax(seconds, 0) * 1000);
    return SleepConditionVariableSRW(&parts_of(monitor)->changed, &parts_of(monitor)->lock, milliseconds, 0);
}

void fr_os_monitor_wake_all(fr_os_monitor *monitor) {
    WakeAllConditionVariable(&parts_of(monitor)->changed);
}

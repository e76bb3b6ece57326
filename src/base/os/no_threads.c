// For a build without threads. None ever starts, so each caller works alone, with nothing to lock or to wait for.
#include "base/os.h"

// clang-format off
bool fr_os_thread_start(fr_os_thread *thread, void *(*run)(void *), void *argument) {
    (void)thread, (void)run, (void)argument;
    return false;
}
void fr_os_thread_join(fr_os_thread thread) { (void)thread; }
void fr_os_thread_yield(void) {}
void fr_os_monitor_init(fr_os_monitor *monitor) { (void)monitor; }
void fr_os_monitor_destroy(fr_os_monitor *monitor) { (void)monitor; }
void fr_os_monitor_enter(fr_os_monitor *monitor) { (void)monitor; }
void fr_os_monitor_leave(fr_os_monitor *monitor) { (void)monitor; }
bool fr_os_monitor_wait(fr_os_monitor *monitor, double seconds) { return (void)monitor, (void)seconds, false; }
void fr_os_monitor_wake_all(fr_os_monitor *monitor) { (void)monitor; }
// clang-format on

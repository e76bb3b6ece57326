#include "base/os.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

bool fr_os_own_file(char path[FR_PATH_BYTES]) {
    static const char within = 0;
    Dl_info info;
    struct link_map *object = NULL;
    const bool is_library = dladdr1(&within, &info, (void **)&object, RTLD_DL_LINKMAP) && *object->l_name;
    return realpath(is_library ? object->l_name : "/proc/self/exe", path) != NULL;
}

// It gets no descriptor of the caller's but the channel, and none of the calling thread's blocked signals.
static int spawn(char *const *arguments, int channel, pid_t *id) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    (void)sigemptyset(&none);
    (void)posix_spawn_file_actions_init(&actions);
    (void)posix_spawnattr_init(&attributes);
    (void)posix_spawnattr_setsigmask(&attributes, &none);
    (void)posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    const bool is_ready = posix_spawn_file_actions_adddup2(&actions, channel, STDIN_FILENO) == 0 &&
                          posix_spawn_file_actions_adddup2(&actions, channel, STDOUT_FILENO) == 0 &&
                          posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0) == 0;
    const int cause = is_ready ? posix_spawnp(id, arguments[0], &actions, &attributes, arguments, environ) : ENOMEM;
    (void)posix_spawnattr_destroy(&attributes);
    (void)posix_spawn_file_actions_destroy(&actions);
    return cause;
}

// A socket, since writing to a pipe whose reader has died would raise SIGPIPE.
bool fr_os_start(char *const *arguments, fr_os_child *child) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return false;
    }
    pid_t id = 0;
    const int cause = spawn(arguments, ends[1], &id);
    (void)close(ends[1]);
    if (cause != 0) {
        (void)close(ends[0]);
    }
    *child = (fr_os_child){id, ends[0]};
    errno = cause;
    return cause == 0;
}

ptrdiff_t fr_os_send(fr_os_child child, const void *bytes, size_t size, double seconds) {
    (void)poll(&(struct pollfd){.fd = child.channel, .events = POLLOUT}, 1, (int)(seconds * 1000));
    const ssize_t sent = send(child.channel, bytes, size, MSG_NOSIGNAL | MSG_DONTWAIT);
    return sent < 0 && (errno == EAGAIN || errno == EINTR) ? 0 : sent;
}

void fr_os_end_sending(fr_os_child child) {
    (void)shutdown(child.channel, SHUT_WR);
}

uint64_t fr_os_child_bytes(fr_os_child child) {
    char text[128];
    (void)snprintf(text, sizeof text, "/proc/%lld/statm", (long long)child.id);
    const int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return 0;
    }
    const ssize_t size = read(file, text, sizeof text - 1);
    (void)close(file);
    text[size > 0 ? size : 0] = '\0';
    char *rest = text;
    uint64_t pages[3]; // mapped, resident, and of those the ones that hold files
    for (size_t i = 0; i < 3; i++) {
        pages[i] = strtoull(rest, &rest, 10);
    }
    return (pages[1] - pages[2]) * (uint64_t)sysconf(_SC_PAGESIZE);
}

// A host that ignores SIGCHLD has reaped it already, and its number may be another's by now.
int fr_os_stop(fr_os_child child) {
    (void)close(child.channel);
    int status = 0;
    if (waitpid((pid_t)child.id, &status, WNOHANG) == 0) {
        (void)kill((pid_t)child.id, SIGKILL);
        while (waitpid((pid_t)child.id, &status, 0) < 0 && errno == EINTR) {
        }
    }
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

#include "support/posix.h"

#include <stdio.h>
#include <string.h>
#include <windows.h>

char *mkdtemp(char *path) {
    (void)snprintf(path + strlen(path) - 6, 7, "%06lx", GetCurrentProcessId() % 0x1000 << 12 | GetTickCount() % 0x1000);
    return mkdir(path, 0700) == 0 ? path : NULL;
}

char *realpath(const char *path, char *resolved) {
    return access(path, F_OK) == 0 ? _fullpath(resolved, path, PATH_MAX) : NULL;
}

int setenv(const char *name, const char *value, int overwrites) {
    return overwrites || !getenv(name) ? _putenv_s(name, value) : 0;
}

int unsetenv(const char *name) {
    return _putenv_s(name, "");
}

static void CALLBACK ring(void *user, BOOLEAN is_timer) {
    (void)user, (void)is_timer;
    (void)TerminateProcess(GetCurrentProcess(), EXIT_FAILURE);
}

unsigned alarm(unsigned seconds) {
    (void)CreateTimerQueueTimer(&(HANDLE){NULL}, NULL, ring, NULL, 1000 * seconds, 0, WT_EXECUTEINTIMERTHREAD);
    return 0;
}

int glob(const char *pattern, int flags, void *on_error, glob_t *found) {
    (void)flags, (void)on_error;
    static char paths[1024][PATH_MAX];
    static char *list[sizeof paths / sizeof paths[0]];
    *found = (glob_t){0, list};
    WIN32_FIND_DATAA entry;
    HANDLE search = FindFirstFileA(pattern, &entry);
    if (search == INVALID_HANDLE_VALUE) {
        return -1;
    }
    do {
        char *path = list[found->gl_pathc] = paths[found->gl_pathc];
        if (snprintf(path, PATH_MAX, "%.*s/%s", (int)(strrchr(pattern, '/') - pattern), pattern, entry.cFileName) >=
            PATH_MAX) {
            abort();
        }
    } while (++found->gl_pathc < sizeof list / sizeof list[0] && FindNextFileA(search, &entry));
    return !FindClose(search);
}

void globfree(glob_t *found) {
    *found = (glob_t){0};
}

void *mmap(void *place, size_t size, int access, int flags, int file, off_t offset) {
    (void)access, (void)flags, (void)file, (void)offset;
    return VirtualAlloc(place, size, MEM_RESERVE, PAGE_NOACCESS);
}

int mprotect(void *memory, size_t size, int access) {
    (void)access;
    return !VirtualAlloc(memory, size, MEM_COMMIT, PAGE_READWRITE);
}

int munmap(void *memory, size_t size) {
    (void)size;
    return !VirtualFree(memory, 0, MEM_RELEASE);
}

// The little of POSIX that the tests use. windows/posix.c has what MinGW lacks of it.
#ifndef FRUSTA_TESTS_SUPPORT_POSIX_H
#define FRUSTA_TESTS_SUPPORT_POSIX_H

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef _WIN32
#include <glob.h>
#include <sys/mman.h>
#include <sys/wait.h>
#else
#include <fcntl.h>

#define mkdir(path, mode) mkdir(path)             // NOLINT(readability-identifier-naming)
#define pipe(ends) _pipe(ends, 1 << 16, O_BINARY) // NOLINT(readability-identifier-naming)

char *mkdtemp(char *path);
char *realpath(const char *path, char *resolved);
int setenv(const char *name, const char *value, int overwrites);
int unsetenv(const char *name);
unsigned alarm(unsigned seconds);

// Wildcards may be only in the last name. One list at a time.
typedef struct {
    size_t gl_pathc;
    char **gl_pathv;
} glob_t;

int glob(const char *pattern, int flags, void *on_error, glob_t *found);
void globfree(glob_t *found);

// Only memory of no file, which starts with no access and may be given both kinds.
enum {
    PROT_NONE = 0,
    PROT_READ = 1,
    PROT_WRITE = 2,
    MAP_PRIVATE = 1,
    MAP_ANONYMOUS = 2
};
#define MAP_FAILED NULL

void *mmap(void *place, size_t size, int access, int flags, int file, off_t offset);
int mprotect(void *memory, size_t size, int access);
int munmap(void *memory, size_t size);
#endif

static inline void *allocate_aligned(size_t size, size_t alignment) {
#ifdef _WIN32
    return _aligned_malloc(size, alignment);
#else
    void *memory = NULL;
    return posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
#endif
}

static inline void free_aligned(void *memory) {
#ifdef _WIN32
    _aligned_free(memory);
#else
    free(memory);
#endif
}

#endif

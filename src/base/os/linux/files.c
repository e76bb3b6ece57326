#include "base/os.h"
#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOR_READING (O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK)
#define FOR_PASSING (O_PATH | O_CLOEXEC | O_DIRECTORY)
#define MAX_LINKS 40 // as in Linux's own path lookup

_Static_assert(FR_PATH_BYTES >= PATH_MAX, "realpath fills that much");

// ---- Paths ----------------------------------------------------------------------------------------------------------

size_t fr_os_root_length(const char *path) {
    return *path == '/';
}

bool fr_os_needs_other_host(const char *path, const char *trusted) {
    (void)path, (void)trusted;
    return false; // only what was mounted can be named
}

static fr_os_kind kind_of(const struct stat *about) {
    return S_ISREG(about->st_mode) ? FR_OS_REGULAR : S_ISDIR(about->st_mode) ? FR_OS_FOLDER : FR_OS_SPECIAL;
}

fr_os_kind fr_os_kind_at(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 ? kind_of(&about) : FR_OS_NOTHING;
}

bool fr_os_is_link(const char *path) {
    struct stat about;
    return lstat(path, &about) == 0 && S_ISLNK(about.st_mode);
}

bool fr_os_resolve(const char *path, char resolved[FR_PATH_BYTES]) {
    return realpath(path, resolved) != NULL;
}

void fr_os_list_folder(const char *path, void (*visit)(void *user, const char *name), void *user) {
    DIR *folder = opendir(path);
    if (folder) {
        for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
            visit(user, entry->d_name);
        }
        (void)closedir(folder);
    }
}

bool fr_os_holds_descriptors(const char *folder) {
    return strcmp(folder, "/dev") == 0 || strncmp(folder, "/proc/", strlen("/proc/")) == 0;
}

// ---- Reading --------------------------------------------------------------------------------------------------------

int fr_os_open(const char *path) {
    return open(path, FOR_READING);
}

int fr_os_open_below(const char *folder, char *below) {
    int descriptor = open(folder, FOR_PASSING);
    while (below && descriptor >= 0) {
        const char *name = strsep(&below, "/");
        const int parent = descriptor;
        descriptor = openat(parent, name, (below ? FOR_PASSING : FOR_READING) | O_NOFOLLOW);
        (void)close(parent);
    }
    return descriptor;
}

bool fr_os_version_of(int descriptor, fr_os_version *version) {
    struct stat about;
    if (fstat(descriptor, &about) != 0) {
        return false;
    }
    const uint64_t written = (uint64_t)about.st_mtim.tv_sec * 1000000000 + (uint64_t)about.st_mtim.tv_nsec;
    *version = S_ISREG(about.st_mode) ? (fr_os_version){true, (size_t)about.st_size, written} : (fr_os_version){0};
    return true;
}

// Any failure but a signal is left for the read to report.
bool fr_os_wait_to_read(int descriptor, double seconds) {
    const int ready = poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, (int)(seconds * 1000));
    return ready > 0 || (ready < 0 && errno != EINTR);
}

// Another reader of a pipe may have taken what there was.
ptrdiff_t fr_os_read(int descriptor, void *bytes, size_t capacity) {
    for (;;) {
        const ssize_t got = read(descriptor, bytes, capacity);
        if (got >= 0 || (errno != EAGAIN && errno != EINTR)) {
            return got;
        }
        (void)fr_os_wait_to_read(descriptor, 1);
    }
}

ptrdiff_t fr_os_read_at(int descriptor, size_t offset, void *bytes, size_t capacity) {
    for (;;) {
        const ssize_t got = pread(descriptor, bytes, capacity, (off_t)offset);
        if (got >= 0 || errno != EINTR) {
            return got;
        }
    }
}

// ---- Writing --------------------------------------------------------------------------------------------------------

// Such a link stands for a file that someone holds open, and who would never see one renamed into its place.
static bool names_open_descriptor(const char *path) {
    return strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0 || strncmp(path, "/proc/", strlen("/proc/")) == 0;
}

// Not realpath, which fails at a link to a file that does not exist yet.
bool fr_os_find_target(const char *path, fr_os_target *target) {
    int length = snprintf(target->path, FR_PATH_BYTES, "%s", path);
    for (int links = 0; links <= MAX_LINKS && length < FR_PATH_BYTES; links++) {
        struct stat about;
        if (lstat(target->path, &about) != 0) {
            target->kind = FR_OS_NOTHING;
            return errno == ENOENT;
        }
        if (!S_ISLNK(about.st_mode) || names_open_descriptor(target->path)) {
            target->kind = kind_of(&about);
            target->permissions = about.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO);
            // A rename asks only for the folder's permission, but the earlier file's own should count.
            return target->kind != FR_OS_REGULAR || faccessat(AT_FDCWD, target->path, W_OK, AT_EACCESS) == 0;
        }
        char next[FR_PATH_BYTES];
        const ssize_t next_length = readlink(target->path, next, sizeof next);
        if (next_length < 0) {
            return false;
        }
        const int kept = next[0] == '/' ? 0 : fr_folder_length(target->path);
        length = kept + snprintf(target->path + kept, FR_PATH_BYTES - kept, "%.*s", (int)next_length, next);
    }
    errno = length < FR_PATH_BYTES ? ELOOP : ENAMETOOLONG;
    return false;
}

int fr_os_open_in_place(const fr_os_target *target, double seconds) {
    const int descriptor = open(target->path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC | O_NONBLOCK);
    struct stat about;
    if (descriptor < 0 && errno == ENXIO && stat(target->path, &about) == 0 && S_ISFIFO(about.st_mode)) {
        (void)poll(NULL, 0, (int)(seconds * 1000));
        errno = EAGAIN;
    }
    return descriptor;
}

// Not mkstemp: its files ignore the umask, which cannot be read without changing it under other threads.
static int create_like(const char *path, int flags, const fr_os_target *target) {
    const int descriptor = open(path, O_WRONLY | O_CLOEXEC | flags, 0666);
    if (descriptor >= 0 && target->kind == FR_OS_REGULAR) {
        (void)fchmod(descriptor, target->permissions);
    }
    return descriptor;
}

int fr_os_create(const char *path, const fr_os_target *target) {
    return create_like(path, O_CREAT | O_EXCL, target);
}

typedef struct descriptor_path {
    char text[32];
} descriptor_path;

static descriptor_path path_of(int descriptor) {
    descriptor_path path;
    (void)snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", descriptor);
    return path;
}

int fr_os_create_unnamed(const fr_os_target *target) {
    char folder[FR_PATH_BYTES + 1];
    (void)snprintf(folder, sizeof folder, "%.*s.", fr_folder_length(target->path), target->path);
    const int descriptor = create_like(folder, O_TMPFILE, target);
    if (descriptor >= 0 && access(path_of(descriptor).text, F_OK) != 0) { // without /proc it could never be named
        (void)close(descriptor);
        return -1;
    }
    return descriptor;
}

bool fr_os_name(int descriptor, const char *path) {
    return linkat(AT_FDCWD, path_of(descriptor).text, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

ptrdiff_t fr_os_write(int descriptor, const void *bytes, size_t size, double seconds) {
    const ssize_t written = write(descriptor, bytes, size);
    if (written >= 0 || (errno != EAGAIN && errno != EINTR)) {
        return written;
    }
    (void)poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, (int)(seconds * 1000));
    return 0;
}

bool fr_os_rewind(int descriptor) {
    return lseek(descriptor, 0, SEEK_SET) == 0;
}

bool fr_os_close(int descriptor) {
    return close(descriptor) == 0;
}

bool fr_os_replace(const char *path, const char *replacement) {
    return rename(replacement, path) == 0;
}

void fr_os_remove(const char *path) {
    (void)unlink(path);
}

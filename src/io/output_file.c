#include "io/output_file.h"

#include "base/context.h"
#include "base/error.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_LINKS 40            // as in Linux's own path lookup
#define TEMPORARY_NAME_BYTES 64 // ".frusta-", two numbers and ".tmp"
#define PERMISSION_BITS (S_IRWXU | S_IRWXG | S_IRWXO)

static fr_status fail_with_errno(const char *name, fr_error *error) {
    return FR_FAIL(error, FR_ERROR_FILE, "%s: cannot write: %s", name, strerror(errno));
}

// With its last slash.
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

// Such a link stands for a file that someone holds open, and who would never see one renamed into its place.
static bool names_open_descriptor(const char *path) {
    return strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0 || strncmp(path, "/proc/", strlen("/proc/")) == 0;
}

// Finds the name that the file must get, so that the rename does not replace a link. Unlike realpath, this follows a
// link to a file that does not exist yet. `found->st_mode` is then 0.
static bool follow_links(const char *path, char resolved[PATH_MAX], struct stat *found) {
    int length = snprintf(resolved, PATH_MAX, "%s", path);
    for (int links = 0; links <= MAX_LINKS && length < PATH_MAX; links++) {
        if (lstat(resolved, found) != 0) {
            found->st_mode = 0;
            return errno == ENOENT;
        }
        if (!S_ISLNK(found->st_mode) || names_open_descriptor(resolved)) {
            return true;
        }
        char target[PATH_MAX];
        const ssize_t target_length = readlink(resolved, target, sizeof target);
        if (target_length < 0) {
            return false;
        }
        const int kept = target[0] == '/' ? 0 : folder_length(resolved);
        length = kept + snprintf(resolved + kept, PATH_MAX - kept, "%.*s", (int)target_length, target);
    }
    errno = length < PATH_MAX ? ELOOP : ENAMETOOLONG;
    return false;
}

static void forget(const fr_context *context, fr_staged_file *file) {
    fr_free(context, file->temporary_path);
    fr_free(context, file->path);
    *file = (fr_staged_file){0};
}

static fr_status open_temporary(fr_context *context, const char *path, fr_output_file *file, fr_error *error) {
    const size_t capacity = folder_length(path) + TEMPORARY_NAME_BYTES;
    fr_staged_file staged = {fr_alloc(context, capacity, 1), fr_alloc_copy(context, path, strlen(path) + 1, 1)};
    if (!staged.temporary_path || !staged.path) {
        forget(context, &staged);
        return FR_OUT_OF_MEMORY(error);
    }
    // Not mkstemp: its files ignore the umask, which cannot be read without changing it under other threads.
    do {
        (void)snprintf(staged.temporary_path, capacity, "%.*s.frusta-%ld-%" PRIu64 ".tmp", folder_length(path), path,
                       (long)getpid(), fr_context_next_serial(context));
        file->descriptor = open(staged.temporary_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    } while (file->descriptor < 0 && errno == EEXIST);
    if (file->descriptor < 0) {
        const fr_status status = fail_with_errno(file->name, error);
        forget(context, &staged);
        return status;
    }
    file->staged = staged;
    return FR_OK;
}

fr_status fr_output_file_open(fr_context *context, const char *path, fr_output_file *file, fr_error *error) {
    if (strcmp(path, "-") == 0) {
        *file = (fr_output_file){.name = "standard output", .descriptor = STDOUT_FILENO, .borrowed = true};
        return FR_OK;
    }
    *file = (fr_output_file){.name = path};
    char resolved[PATH_MAX];
    struct stat earlier;
    if (!follow_links(path, resolved, &earlier)) {
        return fail_with_errno(path, error);
    }
    if (earlier.st_mode == 0) {
        return open_temporary(context, resolved, file, error);
    }
    if (!S_ISREG(earlier.st_mode)) {
        file->descriptor = open(resolved, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
        return file->descriptor < 0 ? fail_with_errno(path, error) : FR_OK;
    }
    // A rename asks only for the folder's permission, but the earlier file's own should count, and last.
    if (faccessat(AT_FDCWD, resolved, W_OK, AT_EACCESS) != 0) {
        return fail_with_errno(path, error);
    }
    FR_TRY(open_temporary(context, resolved, file, error));
    (void)fchmod(file->descriptor, earlier.st_mode & PERMISSION_BITS);
    return FR_OK;
}

fr_status fr_output_file_write(fr_output_file *file, const void *bytes, size_t size, fr_error *error) {
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(file->descriptor, (const char *)bytes + done, size - done);
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno == EAGAIN) { // the parent process may have left standard output non-blocking
            (void)poll(&(struct pollfd){.fd = file->descriptor, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return fail_with_errno(file->name, error);
        }
    }
    return FR_OK;
}

// A network file system may report a full disk only now.
fr_status fr_output_file_close(fr_output_file *file, fr_error *error) {
    return file->borrowed || close(file->descriptor) == 0 ? FR_OK : fail_with_errno(file->name, error);
}

fr_status fr_staged_file_commit(const fr_context *context, fr_staged_file *file, fr_error *error) {
    if (file->path && rename(file->temporary_path, file->path) != 0) {
        const fr_status status = fail_with_errno(file->path, error);
        fr_staged_file_discard(context, file);
        return status;
    }
    forget(context, file);
    return FR_OK;
}

void fr_staged_file_discard(const fr_context *context, fr_staged_file *file) {
    if (file->path) {
        (void)unlink(file->temporary_path);
    }
    forget(context, file);
}

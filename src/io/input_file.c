#include "io/input_file.h"

#include "base/error.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// Below this, copying costs less than making and dropping a mapping.
#define LEAST_MAPPED_BYTES ((size_t)64 << 10)

static fr_status fail_with_errno(const fr_input_file *file, fr_error *error) {
    char buffer[128];
    return FR_FAIL(error, FR_ERROR_FILE, "%s: cannot read it: %s", file->name,
                   strerror_r(errno, buffer, sizeof buffer));
}

// The file is mapped over the start of a larger block of zeros, which supplies the padding.
static bool try_map(int descriptor, size_t size, fr_input_file *file) {
    const size_t padded_size = size + (size_t)sysconf(_SC_PAGESIZE);
    void *memory = mmap(NULL, padded_size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        return false;
    }
    if (mmap(memory, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, descriptor, 0) == MAP_FAILED) {
        (void)munmap(memory, padded_size);
        return false;
    }
    file->bytes = file->memory = memory;
    file->size = size;
    file->mapped_size = padded_size;
    return true;
}

static fr_status read_to_end(fr_context *context, int descriptor, fr_input_file *file, fr_error *error) {
    FR_ARRAY(char) content = {0};
    for (;;) {
        if (!FR_RESERVE(context, content, content.count + LEAST_MAPPED_BYTES / 2)) {
            fr_free(context, content.items);
            return FR_OUT_OF_MEMORY(error);
        }
        const size_t room = content.capacity - content.count - FR_INPUT_PADDING;
        const ssize_t got = read(descriptor, content.items + content.count, room);
        if (got == 0) {
            break;
        }
        if (got < 0 && errno != EINTR) {
            const fr_status status = fail_with_errno(file, error);
            fr_free(context, content.items);
            return status;
        }
        content.count += got > 0 ? (size_t)got : 0;
    }
    memset(content.items + content.count, 0, FR_INPUT_PADDING);
    file->bytes = file->memory = content.items;
    file->size = content.count;
    return FR_OK;
}

static fr_status read_and_close(fr_context *context, int descriptor, bool must_be_regular, fr_input_file *file,
                                fr_error *error) {
    if (descriptor < 0) {
        return fail_with_errno(file, error);
    }
    fr_status status = FR_OK;
    struct stat about;
    if (fstat(descriptor, &about) != 0) {
        status = fail_with_errno(file, error);
    } else if (must_be_regular && !S_ISREG(about.st_mode)) {
        status = FR_FAIL(error, FR_ERROR_FILE, "%s: not a regular file", file->name);
    } else {
        const size_t size = S_ISREG(about.st_mode) ? (size_t)about.st_size : 0;
        if (size < LEAST_MAPPED_BYTES || !try_map(descriptor, size, file)) {
            status = read_to_end(context, descriptor, file, error);
        }
    }
    (void)close(descriptor);
    return status;
}

fr_status fr_input_file_open(fr_context *context, const char *path, fr_input_file *file, fr_error *error) {
    const bool is_standard_input = strcmp(path, "-") == 0;
    *file = (fr_input_file){.name = is_standard_input ? "standard input" : path};
    return is_standard_input ? read_to_end(context, STDIN_FILENO, file, error)
                             : read_and_close(context, open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY), false, file, error);
}

fr_status fr_input_file_adopt(fr_context *context, int descriptor, const char *path, fr_input_file *file,
                              fr_error *error) {
    *file = (fr_input_file){.name = path};
    return read_and_close(context, descriptor, true, file, error);
}

void fr_input_file_close(fr_context *context, fr_input_file *file) {
    if (file->mapped_size) {
        (void)munmap(file->memory, file->mapped_size);
    } else {
        fr_free(context, file->memory);
    }
    *file = (fr_input_file){.name = file->name};
}

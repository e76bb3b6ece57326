#include "io/input_file.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/os.h"

#include <errno.h>
#include <string.h>

// Below this, copying costs less than making and dropping a mapping.
#define LEAST_MAPPED_BYTES ((size_t)64 << 10)

static fr_status fail_with_errno(const fr_input_file *file, fr_error *error) {
    return FR_FAIL(error, FR_ERROR_FILE, "%s: cannot read it: %s", file->name, strerror(errno));
}

static bool try_map(int descriptor, size_t size, fr_input_file *file) {
    void *memory = fr_os_map(descriptor, size, FR_INPUT_PADDING);
    if (!memory) {
        return false;
    }
    file->bytes = file->memory = memory;
    file->size = size;
    file->mapped_size = size + FR_INPUT_PADDING;
    return true;
}

// A file of the size expected gets a byte to spare and no more, so that a sanitizer sees a read past its padding.
static fr_status read_to_end(fr_context *context, int descriptor, size_t expected, fr_input_file *file,
                             fr_error *error) {
    FR_ARRAY(char) content = {0};
    for (;;) {
        const size_t size = content.count <= expected ? expected + 1 : content.count + LEAST_MAPPED_BYTES / 2;
        if (!FR_RESERVE(context, content, size + FR_INPUT_PADDING) || !content.items) {
            fr_free(context, content.items);
            return FR_OUT_OF_MEMORY(error);
        }
        const size_t room = content.capacity - content.count - FR_INPUT_PADDING;
        const ptrdiff_t got = fr_os_read(descriptor, content.items + content.count, room);
        if (got == 0) {
            break;
        }
        if (got < 0) {
            const fr_status status = fail_with_errno(file, error);
            fr_free(context, content.items);
            return status;
        }
        content.count += (size_t)got;
        if (fr_check_limit(context, FR_LIMIT_FILE_SIZE, content.count, file->name, error) != FR_OK) {
            fr_free(context, content.items);
            return FR_ERROR_LIMIT;
        }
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
    bool is_regular = false;
    size_t size = 0;
    if (!fr_os_measure(descriptor, &is_regular, &size)) {
        status = fail_with_errno(file, error);
    } else if (must_be_regular && !is_regular) {
        status = FR_FAIL(error, FR_ERROR_FILE, "%s: not a regular file", file->name);
    } else {
        status = fr_check_limit(context, FR_LIMIT_FILE_SIZE, size, file->name, error);
        if (status == FR_OK && (size < LEAST_MAPPED_BYTES || !try_map(descriptor, size, file))) {
            status = read_to_end(context, descriptor, size, file, error);
        }
    }
    (void)fr_os_close(descriptor);
    return status;
}

fr_status fr_input_file_open(fr_context *context, const char *path, fr_input_file *file, fr_error *error) {
    const bool is_standard_input = strcmp(path, "-") == 0;
    *file = (fr_input_file){.name = is_standard_input ? "standard input" : path};
    return is_standard_input ? read_to_end(context, FR_OS_STANDARD_INPUT, 0, file, error)
                             : read_and_close(context, fr_os_open(path), false, file, error);
}

fr_status fr_input_file_adopt(fr_context *context, int descriptor, const char *path, fr_input_file *file,
                              fr_error *error) {
    *file = (fr_input_file){.name = path};
    return read_and_close(context, descriptor, true, file, error);
}

void fr_input_file_close(fr_context *context, fr_input_file *file) {
    if (file->mapped_size) {
        fr_os_unmap(file->memory, file->mapped_size);
    } else {
        fr_free(context, file->memory);
    }
    *file = (fr_input_file){.name = file->name};
}

#include "buffer.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

// Where `size` more bytes go, or NULL.
static char *extend(cli_buffer *buffer, size_t size) {
    if (!buffer->has_failed && buffer->size + size >= buffer->capacity) {
        buffer->capacity = 2 * (buffer->size + size) + 1;
        char *text = realloc(buffer->text, buffer->capacity);
        buffer->has_failed = !text;
        buffer->text = text ? text : buffer->text;
    }
    if (buffer->has_failed) {
        return NULL;
    }
    buffer->size += size;
    buffer->text[buffer->size] = '\0';
    return buffer->text + buffer->size - size;
}

void cli_buffer_add(cli_buffer *buffer, const char *bytes, size_t size) {
    char *room = extend(buffer, size);
    if (room) {
        memcpy(room, bytes, size);
    }
}

void cli_buffer_print(cli_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *room = extend(buffer, size);
    if (room) {
        va_start(arguments, format);
        (void)vsnprintf(room, size + 1, format, arguments);
        va_end(arguments);
    }
}

bool cli_buffer_read(cli_buffer *buffer, const char *path, bool is_text) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : cli_os_open(path, false);
    if (!file) {
        return false;
    }
    for (bool has_more = true; has_more && !buffer->has_failed;) {
        char block[1 << 14];
        const size_t got = fread(block, 1, sizeof block, file);
        cli_buffer_add(buffer, block, got);
        has_more = got == sizeof block && !(is_text && memchr(block, '\0', got));
    }
    const int cause = buffer->has_failed ? ENOMEM : ferror(file) ? errno : 0;
    if (file != stdin) {
        (void)fclose(file);
    }
    errno = cause;
    return cause == 0;
}

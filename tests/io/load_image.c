// load-image PATH THREADS MEMORY: writes an image's height, width and pixels to standard output, for tests in Python.
#include "frusta/io.h"

#include <stdio.h>
#include <stdlib.h>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

int main(int count, char **arguments) {
    if (count != 4) {
        return 2;
    }
#ifdef _WIN32
    (void)_setmode(_fileno(stdout), _O_BINARY);
#endif
    const fr_context_desc desc = {.thread_count = (uint32_t)strtoul(arguments[2], NULL, 10),
                                  .limits.memory = strtoull(arguments[3], NULL, 10)};
    fr_context *context = NULL;
    fr_image image = {0};
    fr_error error;
    const bool failed =
        fr_context_create(&desc, &context, &error) || fr_image_load(context, arguments[1], &image, &error);
    if (failed) {
        (void)fputs(error.message, stderr);
    } else {
        (void)fwrite((uint32_t[]){image.height, image.width}, sizeof(uint32_t), 2, stdout);
        (void)fwrite(image.pixels, image.row_bytes, image.height, stdout);
    }
    fr_image_destroy(context, &image);
    fr_context_destroy(context);
    return failed;
}

#include "io/mark.h"

#include "base/error.h"
#include "base/os.h"
#include "io/image/formats.h"

#include <string.h>

#define MARK_OFFSET 33 // past the signature and the header's chunk

static bool bears_mark(const char *path) {
    char start[MARK_OFFSET + FR_MARK_BYTES];
    const int descriptor = fr_os_open(path);
    if (descriptor < 0) {
        return false;
    }
    const bool is_whole = fr_os_read_at(descriptor, 0, start, sizeof start) == sizeof start;
    (void)fr_os_close(descriptor);
    return is_whole && memcmp(start, FR_PNG_SIGNATURE, strlen(FR_PNG_SIGNATURE)) == 0 &&
           memcmp(start + MARK_OFFSET, FR_MARK_CHUNK, FR_MARK_BYTES) == 0;
}

fr_status fr_image_may_replace(const char *path, fr_error *error) {
    FR_REQUIRE(error, path);
    if (fr_os_is_link(path)) {
        return FR_FAIL(error, FR_ERROR_FILE, "%s: is a symbolic link, so it is left alone", path);
    }
    const fr_os_kind kind = fr_os_kind_at(path);
    if (kind != FR_OS_NOTHING && (kind != FR_OS_REGULAR || !bears_mark(path))) {
        return FR_FAIL(error, FR_ERROR_FILE, "%s: is not a picture that Frusta made, so it is left alone", path);
    }
    return FR_OK;
}

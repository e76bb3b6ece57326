#include "io/text/encoding.h"

bool fr_is_text(fr_span text) {
    for (size_t i = 0; i < FR_MIN(fr_span_size(text), FR_SAMPLE_BYTES); i++) {
        if ((unsigned char)text.begin[i] < '\t') {
            return false;
        }
    }
    return true;
}

// By its byte order mark, or by every other byte being zero.
static bool is_utf16(const fr_input_file *file) {
    if (memcmp(file->bytes, "\xff\xfe", 2) == 0 || memcmp(file->bytes, "\xfe\xff", 2) == 0) {
        return true;
    }
    const size_t size = FR_MIN(file->size, FR_SAMPLE_BYTES);
    size_t narrow_characters = 0;
    for (size_t i = 0; i + 1 < size; i += 2) {
        narrow_characters += (file->bytes[i] == 0) != (file->bytes[i + 1] == 0);
    }
    return size >= 8 && 10 * narrow_characters >= 9 * (size / 2);
}

fr_status fr_check_text_file(const fr_input_file *file, fr_error *error) {
    if (is_utf16(file)) {
        return FR_FAIL(error, FR_ERROR_UNSUPPORTED, "%s: the text is UTF-16: save it as UTF-8", file->name);
    }
    return fr_check_not_pointer(file, error);
}

fr_status fr_check_not_pointer(const fr_input_file *file, fr_error *error) {
    if (fr_starts_with(fr_text_of(file).begin, "version https://git-lfs")) {
        return FR_FAIL(error, FR_ERROR_DAMAGED, "%s: this is a Git LFS pointer, not the file: run \"git lfs pull\"",
                       file->name);
    }
    return FR_OK;
}

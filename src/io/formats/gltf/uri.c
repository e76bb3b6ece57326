// The bytes that a URI stands for: its own, or those of a file on disk.
#include "io/formats/gltf/document.h"
#include "io/formats/table.h"
#include "io/source/find_file.h"

#define NOT_A_DIGIT 0xff

void fr_gltf_blob_release(fr_context *context, fr_gltf_blob *blob) {
    fr_free(context, blob->decoded);
    *blob = (fr_gltf_blob){0};
}

static int hex_digit(char c) {
    c = fr_lower(c);
    return fr_is_digit(c) ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

// Returns the new size. A percent sign that starts no escape stands for itself.
static size_t undo_percents(const char *from, char *to) {
    const char *start = to;
    for (const char *percent = strchr(from, '%'); percent; percent = strchr(from, '%')) {
        memcpy(to, from, (size_t)(percent - from));
        to += percent - from;
        const bool is_escape = hex_digit(percent[1]) >= 0 && hex_digit(percent[2]) >= 0;
        *to++ = (char)(is_escape ? 16 * hex_digit(percent[1]) + hex_digit(percent[2]) : '%');
        from = percent + (is_escape ? 3 : 1);
    }
    return (size_t)(stpcpy(to, from) - start);
}

// In place. RFC 4648, with either of its alphabets, and with or without padding and line breaks.
static fr_status undo_base64(uint8_t *bytes, size_t *size, fr_error *cause) {
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t digits[256];
    memset(digits, NOT_A_DIGIT, sizeof digits);
    for (uint8_t i = 0; i < 64; i++) {
        digits[(uint8_t)alphabet[i]] = i;
    }
    digits['-'] = 62;
    digits['_'] = 63;
    size_t written = 0;
    uint32_t bits = 0;
    uint32_t bit_count = 0;
    for (size_t i = 0; i < *size; i++) {
        if (digits[bytes[i]] != NOT_A_DIGIT) {
            bits = bits << 6 | digits[bytes[i]];
            bit_count += 6;
        } else if (bytes[i] > ' ' && bytes[i] != '=') {
            return FR_FAIL(cause, FR_ERROR_DAMAGED, "character %zu of the data is not base64", i);
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[written++] = (uint8_t)(bits >> bit_count);
        }
    }
    *size = written;
    return FR_OK;
}

static fr_status open_data(const char *uri, fr_gltf_blob *blob, fr_error *cause) {
    const char *comma = strchr(uri, ',');
    if (!comma) {
        return FR_FAIL(cause, FR_ERROR_DAMAGED, "a data URI needs a comma before its data");
    }
    blob->bytes = (fr_bytes){blob->decoded, undo_percents(comma + 1, blob->decoded)};
    const bool is_base64 = comma - uri >= 7 && fr_starts_with(comma - 7, ";base64");
    return is_base64 ? undo_base64(blob->decoded, &blob->bytes.size, cause) : FR_OK;
}

// NULL for a URL.
static const char *path_in(const char *uri) {
    return fr_starts_with(uri, "file://") ? uri + strlen("file://") : strstr(uri, "://") ? NULL : uri;
}

// Programs forget to escape names, so one that is not found decoded is tried as it is written.
static fr_status open_file(fr_gltf *gltf, const char *uri, fr_gltf_blob *blob, fr_error *cause) {
    const char *written = path_in(uri);
    if (!written) {
        return FR_FAIL(cause, FR_ERROR_UNSUPPORTED, "\"%.160s\" is a URL, and only files on disk are read", uri);
    }
    (void)undo_percents(written, blob->decoded);
    fr_path path;
    if (!fr_find_file(gltf->references, gltf->name, fr_span_of(blob->decoded), &path) &&
        !fr_find_file(gltf->references, gltf->name, fr_span_of(written), &path)) {
        (void)fr_references_give_up(gltf->references, gltf->name, "file", fr_span_of(blob->decoded), cause);
        return FR_ERROR_FILE;
    }
    bool is_new = false;
    const uint32_t number = fr_references_number(gltf->references, path.text, &is_new);
    if (number == FR_NO_INDEX) {
        return FR_OUT_OF_MEMORY(cause);
    }
    FR_TRY(fr_references_borrow(gltf->references, path.text, number, &blob->file, cause));
    blob->file.name = written;
    blob->bytes = (fr_bytes){(const uint8_t *)blob->file.bytes, blob->file.size};
    blob->file_number = 1 + number;
    gltf->budget->bytes_read += is_new ? blob->file.size : 0;
    return fr_check_not_pointer(&blob->file, cause);
}

static void mention_each(const fr_gltf *gltf, const json_t *array) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *uri = json_string_value(json_object_get(json_array_get(array, i), "uri"));
        const char *written = uri && !fr_starts_with(uri, "data:") ? path_in(uri) : NULL;
        fr_path decoded;
        if (written && strlen(written) < sizeof decoded.text) {
            fr_mention_file(gltf->references, gltf->name, fr_span_of(written));
            if (undo_percents(written, decoded.text) != strlen(written)) {
                fr_mention_file(gltf->references, gltf->name, fr_span_of(decoded.text));
            }
        }
    }
}

static void mention_in_arrays_of(const fr_gltf *gltf, json_t *object) {
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        mention_each(gltf, json_object_iter_value(at));
    }
}

// Extensions list their sounds, shaders and light profiles as the root lists its buffers and images.
void fr_gltf_mention_files(const fr_gltf *gltf) {
    if (!gltf->references->scout) {
        return;
    }
    mention_in_arrays_of(gltf, gltf->json.root);
    json_t *extensions = json_object_get(gltf->json.root, "extensions");
    for (void *at = json_object_iter(extensions); at; at = json_object_iter_next(extensions, at)) {
        mention_in_arrays_of(gltf, json_object_iter_value(at));
    }
}

fr_status fr_gltf_open_uri(fr_gltf *gltf, const char *uri, fr_gltf_blob *blob, fr_error *cause) {
    blob->decoded = fr_alloc(gltf->context, strlen(uri) + 1, 1);
    if (!blob->decoded) {
        return FR_OUT_OF_MEMORY(cause);
    }
    return fr_starts_with(uri, "data:") ? open_data(uri, blob, cause) : open_file(gltf, uri, blob, cause);
}

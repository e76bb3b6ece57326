// The bytes that a URI stands for: its own, or those of a file.
#include "io/formats/gltf/document.h"

#define NOT_A_DIGIT 0xff

// Returns the new size. A percent sign that starts no escape stands for itself.
static size_t undo_percents(const char *from, char *to) {
    const char *start = to;
    for (const char *percent = strchr(from, '%'); percent; percent = strchr(from, '%')) {
        memcpy(to, from, (size_t)(percent - from));
        to += percent - from;
        const bool is_escape = fr_hex_value(percent[1]) >= 0 && fr_hex_value(percent[2]) >= 0;
        *to++ = (char)(is_escape ? 16 * fr_hex_value(percent[1]) + fr_hex_value(percent[2]) : '%');
        from = percent + (is_escape ? 3 : 1);
    }
    memcpy(to, from, strlen(from) + 1);
    return (size_t)(to - start) + strlen(from);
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

static fr_status decode_data(const char *uri, fr_input_file *data, fr_error *cause) {
    const char *comma = strchr(uri, ',');
    if (!comma) {
        return FR_FAIL(cause, FR_ERROR_DAMAGED, "a data URI needs a comma before its data");
    }
    data->bytes = data->memory;
    data->size = undo_percents(comma + 1, data->memory);
    const bool is_base64 = comma - uri >= 7 && fr_starts_with(comma - 7, ";base64");
    return is_base64 ? undo_base64(data->memory, &data->size, cause) : FR_OK;
}

// NULL for a URL.
static const char *path_in(const char *uri) {
    return fr_starts_with(uri, "file://") ? uri + strlen("file://") : strstr(uri, "://") ? NULL : uri;
}

// Programs forget to escape names, so one that is not found decoded is tried as it is written.
static fr_status find_file(fr_source *source, const char *uri, uint32_t *file, fr_input_file *data, fr_error *cause) {
    const char *written = data->name = path_in(uri);
    if (!written) {
        return FR_FAIL(cause, FR_ERROR_UNSUPPORTED, "\"%.160s\" is a URL, and only files on disk are read", uri);
    }
    (void)undo_percents(written, data->memory);
    const fr_span decoded = fr_span_of(data->memory);
    *file = fr_source_find(source, FR_THE_MODEL, decoded);
    *file = *file == FR_NO_INDEX ? fr_source_find(source, FR_THE_MODEL, fr_span_of(written)) : *file;
    if (*file == FR_NO_INDEX) {
        (void)fr_source_give_up(source, FR_THE_MODEL, "file", decoded, cause);
    }
    fr_input_file_close(source->context, data);
    return *file == FR_NO_INDEX ? FR_ERROR_FILE : FR_OK;
}

static void mention_each(const fr_gltf *gltf, const json_t *array) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *uri = json_string_value(json_object_get(json_array_get(array, i), "uri"));
        const char *written = uri && !fr_starts_with(uri, "data:") ? path_in(uri) : NULL;
        fr_path decoded;
        if (written && strlen(written) < sizeof decoded.text) {
            fr_source_mention(gltf->builder->source, FR_THE_MODEL, fr_span_of(written));
            if (undo_percents(written, decoded.text) != strlen(written)) {
                fr_source_mention(gltf->builder->source, FR_THE_MODEL, fr_span_of(decoded.text));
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
    if (!gltf->builder->source->desc.on_mention) {
        return;
    }
    mention_in_arrays_of(gltf, gltf->json.root);
    json_t *extensions = json_object_get(gltf->json.root, "extensions");
    for (void *at = json_object_iter(extensions); at; at = json_object_iter_next(extensions, at)) {
        mention_in_arrays_of(gltf, json_object_iter_value(at));
    }
}

fr_status fr_gltf_resolve_uri(fr_gltf *gltf, const char *uri, uint32_t *file, fr_input_file *data, fr_error *cause) {
    *file = FR_NO_INDEX;
    *data = (fr_input_file){.memory = fr_alloc(gltf->context, strlen(uri) + 1, 1)};
    if (!data->memory) {
        return FR_OUT_OF_MEMORY(cause);
    }
    return fr_starts_with(uri, "data:") ? decode_data(uri, data, cause)
                                        : find_file(gltf->builder->source, uri, file, data, cause);
}

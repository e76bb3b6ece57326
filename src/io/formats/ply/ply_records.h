// Reading any record of a PLY file, text or binary, a property at a time.
#ifndef FRUSTA_IO_FORMATS_PLY_PLY_RECORDS_H
#define FRUSTA_IO_FORMATS_PLY_PLY_RECORDS_H

#include "io/formats/ply/ply.h"

// The functions that take an encoding are compiled once for each, so that their loops never test it.
#define FR_PER_ENCODING __attribute__((always_inline)) static inline
#define FR_WITH_ENCODING(encoding, function, ...)                                                                      \
    ((encoding) == FR_PLY_TEXT            ? function(__VA_ARGS__, FR_PLY_TEXT)                                         \
     : (encoding) == FR_PLY_LITTLE_ENDIAN ? function(__VA_ARGS__, FR_PLY_LITTLE_ENDIAN)                                \
                                          : function(__VA_ARGS__, FR_PLY_BIG_ENDIAN))

// The constant spherical harmonic, 1 / (2 sqrt(pi)). A splat's colour is a half plus this times its coefficient.
#define FR_SPLAT_BASIS 0.28209479177387814

typedef struct fr_ply_cursor {
    const char *at;
    const char *end;
    fr_fault *fault;
} fr_ply_cursor;

typedef struct fr_ply_list {
    const char *start;
    size_t length;
} fr_ply_list;

typedef struct fr_ply_record {
    const char *start;
    double values[FR_PLY_CORNERS]; // by role
    fr_ply_list corner_uvs;
} fr_ply_record;

FR_PER_ENCODING bool fr_ply_read_value(fr_ply_cursor *from, fr_ply_type type, fr_ply_encoding encoding, double *value) {
    if (encoding == FR_PLY_TEXT) {
        return fr_read_number(&from->at, value, from->fault);
    }
    *value = fr_ply_decode(from->at, type, encoding);
    from->at += fr_ply_size(type);
    return true;
}

FR_PER_ENCODING bool fr_ply_read_length(fr_ply_cursor *from, const fr_ply_property *property, fr_ply_encoding encoding,
                                        size_t *length) {
    double value = 0;
    if (!fr_ply_read_value(from, property->length_type, encoding, &value)) {
        return false;
    }
    if (!fr_ply_is_index(value, (size_t)(from->end - from->at) + 1)) {
        return FR_FAULT(from->fault, from->at, "a list's length is %.17g, which is out of range", value);
    }
    *length = (size_t)(int64_t)value;
    return true;
}

FR_PER_ENCODING bool fr_ply_pass_values(fr_ply_cursor *from, fr_ply_type type, fr_ply_encoding encoding, size_t count) {
    if (encoding != FR_PLY_TEXT) {
        from->at += count * fr_ply_size(type);
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        const fr_span word = fr_word_at(from->at);
        if (word.begin == word.end) {
            return FR_EXPECTED(from->fault, word.begin, "a number");
        }
        from->at = word.end;
    }
    return true;
}

// Reads the properties from `*next` on, and stops at the end, or with `*next` at the list of corners.
FR_PER_ENCODING bool fr_ply_read_properties(fr_ply_cursor *from, const fr_ply_element *element,
                                            const fr_ply_property **next, fr_ply_encoding encoding,
                                            fr_ply_record *read) {
    const fr_ply_property *end = element->properties.items + element->properties.count;
    const bool has_corners = fr_ply_has_triangles(element);
    for (const fr_ply_property *property = *next; property < end; property++) {
        size_t length = 1;
        if (property->role != FR_PLY_IGNORED && property->role < FR_PLY_CORNERS) {
            if (!fr_ply_read_value(from, property->type, encoding, &read->values[property->role])) {
                return false;
            }
            continue;
        }
        if (property->role == FR_PLY_CORNERS && has_corners) {
            *next = property;
            return true;
        }
        if (property->length_type != FR_PLY_NO_TYPE && !fr_ply_read_length(from, property, encoding, &length)) {
            return false;
        }
        if (property->role == FR_PLY_CORNER_UVS) {
            read->corner_uvs = (fr_ply_list){from->at, length};
        }
        if (!fr_ply_pass_values(from, property->type, encoding, length)) {
            return false;
        }
    }
    return true;
}

// Reads up to the list of corners, if there is one, and then returns it in `*next`.
FR_PER_ENCODING bool fr_ply_start_record(fr_ply_cursor *from, const fr_ply_element *element,
                                         const fr_ply_property **next, fr_ply_encoding encoding, fr_ply_record *read) {
    while (encoding == FR_PLY_TEXT && from->at < from->end && !fr_is_in_word(*from->at)) {
        from->at++;
    }
    fr_read_ahead(from->at);
    read->start = from->at;
    *next = element->properties.items;
    return fr_ply_read_properties(from, element, next, encoding, read);
}

FR_PER_ENCODING void fr_ply_end_record(fr_ply_cursor *from, fr_ply_encoding encoding, fr_ply_block *block) {
    if (encoding == FR_PLY_TEXT && !fr_is_line_end(*from->at)) {
        const fr_span rest = fr_rest_of_line(from->at);
        block->surplus = block->surplus || rest.begin == rest.end || *rest.begin == '#' ? block->surplus : rest.begin;
        from->at = rest.end;
    }
}

static inline bool fr_ply_refuse_index(fr_fault *fault, const char *at, double index, uint32_t vertex_count) {
    return FR_FAULT(fault, at, "vertex index %.17g is out of range: indices start at 0, and the file has %u", index,
                    vertex_count);
}

// Some programs declare a colour's bytes as `char`.
static inline double fr_ply_channel(const fr_ply_element *element, const double *values, size_t channel) {
    return values[channel] < 0 && element->types[channel] == FR_PLY_INT8 ? values[channel] + 256 : values[channel];
}

static inline fr_vec4 fr_ply_color_of(const fr_ply_element *element, const double *values) {
    if (!fr_ply_has(element, FR_PLY_RED, 3)) {
        float rgb[3];
        for (size_t i = 0; i < 3; i++) {
            const double channel = 0.5 + FR_SPLAT_BASIS * values[FR_PLY_SPLAT_RED + i];
            rgb[i] = (float)FR_MIN(channel, 1);
        }
        return (fr_vec4){rgb[0], rgb[1], rgb[2], 1};
    }
    const fr_ply_type alpha_type = element->types[FR_PLY_ALPHA];
    const double opaque = alpha_type >= FR_PLY_FLOAT32 ? 1 : alpha_type == FR_PLY_UINT16 ? 65535 : 255;
    return (fr_vec4){
        (float)fr_ply_channel(element, values, FR_PLY_RED), (float)fr_ply_channel(element, values, FR_PLY_GREEN),
        (float)fr_ply_channel(element, values, FR_PLY_BLUE),
        alpha_type == FR_PLY_NO_TYPE ? 1 : (float)(fr_ply_channel(element, values, FR_PLY_ALPHA) / opaque)};
}

#endif

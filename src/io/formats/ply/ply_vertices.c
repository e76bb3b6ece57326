// A block of a PLY file's vertices or edges.
#include "io/formats/ply/ply_records.h"
#include "io/text/plain_lines.h"

#define TEXT_NUMBERS 512 // that are read at a time
#define ROWS 64
typedef double row[FR_PLY_CORNERS]; // by role

static inline void store_vertex(fr_model *model, const fr_ply_element *element, size_t index, const double *v) {
    const fr_soup_attribute *attributes = model->geometries[FR_TRIANGLES].attributes;
    if (model->precise_positions) {
        model->precise_positions[index] = (fr_dvec3){v[FR_PLY_X], v[FR_PLY_Y], v[FR_PLY_Z]};
    } else {
        fr_vec3 *positions = attributes[FR_POSITION].values;
        positions[index] = (fr_vec3){(float)v[FR_PLY_X], (float)v[FR_PLY_Y], (float)v[FR_PLY_Z]};
    }
    fr_vec3 *normals = attributes[FR_NORMAL].values;
    if (normals) {
        normals[index] = (fr_vec3){(float)v[FR_PLY_NX], (float)v[FR_PLY_NY], (float)v[FR_PLY_NZ]};
    }
    fr_vec2 *uvs = attributes[FR_UV].values;
    if (uvs && !attributes[FR_UV].indices) {
        uvs[index] = (fr_vec2){(float)v[FR_PLY_U], (float)(1 - v[FR_PLY_V])};
    }
    fr_vec4 *colors = attributes[FR_COLOR].values;
    if (colors) {
        colors[index] = fr_ply_color_of(element, v);
    }
}

static bool store_edge(fr_model *model, size_t index, const fr_ply_record *read, fr_fault *fault) {
    uint32_t *indices = model->geometries[FR_LINES].attributes[FR_POSITION].indices;
    const uint32_t vertex_count = fr_model_attribute(model, FR_POSITION)->count;
    for (size_t i = 0; indices && i < 2; i++) {
        const double vertex = read->values[FR_PLY_EDGE_START + i];
        if (!fr_ply_is_index(vertex, vertex_count)) {
            return fr_ply_refuse_index(fault, read->start, vertex, vertex_count);
        }
        indices[2 * index + i] = (uint32_t)vertex;
    }
    return true;
}

static bool is_only_a_position(const fr_ply_element *element) {
    const fr_ply_property *properties = element->properties.items;
    return element->properties.count == 3 && properties[0].role == FR_PLY_X && properties[1].role == FR_PLY_Y &&
           properties[2].role == FR_PLY_Z;
}

// Takes plain lines for as long as they last, and returns how many that was.
static size_t take_text_vertices(fr_span *text, fr_model *model, const fr_ply_block *block) {
    const fr_ply_element *element = block->element;
    const size_t each = element->properties.count;
    if (is_only_a_position(element)) {
        return fr_take_plain_numbers(text, "", each, block->record_count,
                                     (double *)(model->precise_positions + block->first_record));
    }
    double numbers[TEXT_NUMBERS];
    row values = {0};
    for (size_t taken = 0;;) {
        const size_t most = FR_MIN(TEXT_NUMBERS / each, block->record_count - taken);
        const size_t count = fr_take_plain_numbers(text, "", each, most, numbers);
        if (count == 0) {
            return taken;
        }
        for (const double *next = numbers; next < numbers + count * each; taken++) {
            for (size_t i = 0; i < each; i++) {
                values[element->properties.items[i].role] = *next++;
            }
            store_vertex(model, element, block->first_record + taken, values);
        }
    }
}

FR_PER_ENCODING void read_plain_records(const fr_ply_reader *self, fr_ply_block *block, fr_ply_encoding encoding) {
    fr_span text = {block->start, self->header.body.end};
    const fr_ply_element *element = block->element;
    const bool is_plain = encoding == FR_PLY_TEXT && element->kind == FR_PLY_VERTICES && !element->has_lists;
    const size_t taken = is_plain ? take_text_vertices(&text, self->model, block) : 0;
    fr_ply_cursor from = {text.begin, text.end, &block->fault};
    fr_ply_record read = {0};
    for (size_t index = block->first_record + taken; index < block->first_record + block->record_count; index++) {
        const fr_ply_property *next = NULL;
        if (!fr_ply_start_record(&from, element, &next, encoding, &read)) {
            return;
        }
        fr_ply_end_record(&from, encoding, block);
        if (element->kind == FR_PLY_VERTICES) {
            store_vertex(self->model, element, index, read.values);
        } else if (!store_edge(self->model, index, &read, &block->fault)) {
            return;
        }
    }
}

// ---- Binary vertices of one size ------------------------------------------------------------------------------------

FR_PER_ENCODING void decode_column_as(const char *at, size_t stride, size_t count, fr_ply_type type,
                                      fr_ply_encoding encoding, row *rows, fr_ply_role role) {
    for (size_t i = 0; i < count; i++) {
        rows[i][role] = fr_ply_decode(at + i * stride, type, encoding);
    }
}

// A property at a time, so that its type is looked at once for many records, and an ignored one costs nothing.
FR_PER_ENCODING void read_vertex_columns(const fr_ply_reader *self, const fr_ply_block *block,
                                         fr_ply_encoding encoding) {
    const fr_ply_element *element = block->element;
    row rows[ROWS] = {{0}};
    for (size_t first = 0; first < block->record_count; first += ROWS) {
        const size_t count = FR_MIN(ROWS, block->record_count - first);
        const char *at = block->start + first * block->stride;
        for (size_t i = 0; i < element->properties.count; i++) {
            const fr_ply_property property = element->properties.items[i];
            if (property.role != FR_PLY_IGNORED && property.type == FR_PLY_FLOAT32) {
                decode_column_as(at, block->stride, count, FR_PLY_FLOAT32, encoding, rows, property.role);
            } else if (property.role != FR_PLY_IGNORED) {
                decode_column_as(at, block->stride, count, property.type, encoding, rows, property.role);
            }
            at += fr_ply_size(property.type);
        }
        for (size_t i = 0; i < count; i++) {
            store_vertex(self->model, element, block->first_record + first + i, rows[i]);
        }
    }
}

FR_PER_ENCODING void read_block(const fr_ply_reader *self, fr_ply_block *block, fr_ply_encoding encoding) {
    if (encoding != FR_PLY_TEXT && block->element->kind == FR_PLY_VERTICES && !block->element->has_lists) {
        read_vertex_columns(self, block, encoding);
    } else {
        read_plain_records(self, block, encoding);
    }
}

void fr_ply_read_vertices(const fr_ply_reader *self, fr_ply_block *block) {
    FR_WITH_ENCODING(self->header.encoding, read_block, self, block);
}

// The records of a PLY file, text or binary, in two parallel passes over its blocks: one counts the triangles, and the
// other reads everything into its place.
#include "io/model/ply.h"

#include "base/parallel.h"
#include "io/model/fields.h"

// The constant spherical harmonic, 1 / (2 sqrt(pi)). A splat's colour is a half plus this times its coefficient.
#define SPLAT_BASIS 0.28209479177387814

// The functions that take an encoding are compiled once for each, so that their loops never test it.
#define PER_ENCODING __attribute__((always_inline)) static inline

typedef struct reader {
    fr_model *model;
    const fr_input_file *file;
    fr_ply_header header;
    fr_ply_blocks blocks;
    const fr_ply_element *elements[FR_PLY_UNKNOWN]; // by kind; NULL if there is none
    fr_soup_attribute face_colors;
} reader;

// ---- Records --------------------------------------------------------------------------------------------------------

typedef struct cursor {
    const char *at;
    const char *end;
    fr_fault *fault;
} cursor;

typedef struct list {
    const char *start;
    size_t length;
} list;

typedef struct record {
    const char *start;
    double values[FR_PLY_CORNERS]; // by role
    list corner_uvs;
} record;

PER_ENCODING bool read_value(cursor *from, fr_ply_type type, fr_ply_encoding encoding, double *value) {
    if (encoding == FR_PLY_TEXT) {
        return fr_read_number(&from->at, value, from->fault);
    }
    *value = fr_ply_decode(from->at, type, encoding);
    from->at += fr_ply_size(type);
    return true;
}

PER_ENCODING bool read_length(cursor *from, const fr_ply_property *property, fr_ply_encoding encoding, size_t *length) {
    double value = 0;
    if (!read_value(from, property->length_type, encoding, &value)) {
        return false;
    }
    if (!fr_ply_is_index(value, (size_t)(from->end - from->at) + 1)) {
        return FR_FAULT(from->fault, from->at, "a list's length is %.17g, which is out of range", value);
    }
    *length = (size_t)(int64_t)value;
    return true;
}

PER_ENCODING bool pass_values(cursor *from, fr_ply_type type, fr_ply_encoding encoding, size_t count) {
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
PER_ENCODING bool read_properties(cursor *from, const fr_ply_element *element, const fr_ply_property **next,
                                  fr_ply_encoding encoding, record *read) {
    const fr_ply_property *end = element->properties.items + element->properties.count;
    const bool has_corners = element->kind == FR_PLY_FACES || element->kind == FR_PLY_STRIPS;
    for (const fr_ply_property *property = *next; property < end; property++) {
        size_t length = 1;
        if (property->role != FR_PLY_IGNORED && property->role < FR_PLY_CORNERS) {
            if (!read_value(from, property->type, encoding, &read->values[property->role])) {
                return false;
            }
            continue;
        }
        if (property->role == FR_PLY_CORNERS && has_corners) {
            *next = property;
            return true;
        }
        if (property->length_type != FR_PLY_NO_TYPE && !read_length(from, property, encoding, &length)) {
            return false;
        }
        if (property->role == FR_PLY_CORNER_UVS) {
            read->corner_uvs = (list){from->at, length};
        }
        if (!pass_values(from, property->type, encoding, length)) {
            return false;
        }
    }
    return true;
}

// Reads up to the list of corners, if there is one, and then returns it in `*next`.
PER_ENCODING bool start_record(cursor *from, const fr_ply_element *element, const fr_ply_property **next,
                               fr_ply_encoding encoding, record *read) {
    while (encoding == FR_PLY_TEXT && from->at < from->end && !fr_is_in_word(*from->at)) {
        from->at++;
    }
    fr_read_ahead(from->at);
    read->start = from->at;
    *next = element->properties.items;
    return read_properties(from, element, next, encoding, read);
}

PER_ENCODING void end_record(cursor *from, fr_ply_encoding encoding, fr_ply_block *block) {
    if (encoding == FR_PLY_TEXT && !fr_is_line_end(*from->at)) {
        const fr_span rest = fr_rest_of_line(from->at);
        block->surplus = block->surplus || rest.begin == rest.end || *rest.begin == '#' ? block->surplus : rest.begin;
        from->at = rest.end;
    }
}

static bool refuse_index(fr_fault *fault, const char *at, double index, uint32_t vertex_count) {
    return FR_FAULT(fault, at, "vertex index %.17g is out of range: indices start at 0, and the file has %u", index,
                    vertex_count);
}

// ---- Vertices and edges ---------------------------------------------------------------------------------------------

static fr_vec4 color_of(const fr_ply_element *element, const double *values) {
    if (!fr_ply_has(element, FR_PLY_RED, 3)) {
        float rgb[3];
        for (size_t i = 0; i < 3; i++) {
            const double channel = 0.5 + SPLAT_BASIS * values[FR_PLY_SPLAT_RED + i];
            rgb[i] = (float)FR_MIN(channel, 1);
        }
        return (fr_vec4){rgb[0], rgb[1], rgb[2], 1};
    }
    const fr_ply_type alpha_type = element->types[FR_PLY_ALPHA];
    const double opaque = alpha_type >= FR_PLY_FLOAT32 ? 1 : alpha_type == FR_PLY_UINT16 ? 65535 : 255;
    return (fr_vec4){(float)values[FR_PLY_RED], (float)values[FR_PLY_GREEN], (float)values[FR_PLY_BLUE],
                     alpha_type == FR_PLY_NO_TYPE ? 1 : (float)(values[FR_PLY_ALPHA] / opaque)};
}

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
        colors[index] = color_of(element, v);
    }
}

static bool store_edge(fr_model *model, size_t index, const record *read, fr_fault *fault) {
    uint32_t *indices = model->geometries[FR_LINES].attributes[FR_POSITION].indices;
    const uint32_t vertex_count = fr_model_attribute(model, FR_POSITION)->count;
    for (size_t i = 0; indices && i < 2; i++) {
        const double vertex = read->values[FR_PLY_EDGE_START + i];
        if (!fr_ply_is_index(vertex, vertex_count)) {
            return refuse_index(fault, read->start, vertex, vertex_count);
        }
        indices[2 * index + i] = (uint32_t)vertex;
    }
    return true;
}

PER_ENCODING void read_plain_records(const reader *self, fr_ply_block *block, fr_ply_encoding encoding) {
    cursor from = {block->start, self->header.body.end, &block->fault};
    const fr_ply_element *element = block->element;
    record read = {0};
    for (size_t index = block->first_record; index < block->first_record + block->record_count; index++) {
        const fr_ply_property *next = NULL;
        if (!start_record(&from, element, &next, encoding, &read)) {
            return;
        }
        end_record(&from, encoding, block);
        if (element->kind == FR_PLY_VERTICES) {
            store_vertex(self->model, element, index, read.values);
        } else if (!store_edge(self->model, index, &read, &block->fault)) {
            return;
        }
    }
}

// ---- Binary vertices of one size ------------------------------------------------------------------------------------

#define ROWS 64
typedef double row[FR_PLY_CORNERS]; // by role

PER_ENCODING void decode_column_as(const char *at, size_t stride, size_t count, fr_ply_type type,
                                   fr_ply_encoding encoding, row *rows, fr_ply_role role) {
    for (size_t i = 0; i < count; i++) {
        rows[i][role] = fr_ply_decode(at + i * stride, type, encoding);
    }
}

// A property at a time, so that its type is looked at once for many records, and an ignored one costs nothing.
PER_ENCODING void read_vertex_columns(const reader *self, const fr_ply_block *block, fr_ply_encoding encoding) {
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

// ---- Faces and strips -----------------------------------------------------------------------------------------------

// A strip restarts at each negative index.
PER_ENCODING bool count_strip(cursor *from, fr_ply_type type, fr_ply_encoding encoding, size_t length,
                              size_t *triangle_count) {
    for (size_t i = 0, run = 0; i < length; i++) {
        double index = 0;
        if (!read_value(from, type, encoding, &index)) {
            return false;
        }
        run = index < 0 ? 0 : run + 1;
        *triangle_count += run >= 3;
    }
    return true;
}

// Passes the lines that start with a length of 3.
static size_t count_text_triangles(cursor *from, size_t most) {
    const char *line = from->at;
    size_t count = 0;
    for (; count < most && line[0] == '3' && line[1] == ' '; count++) {
        fr_read_ahead(line);
        line = fr_next_line(line);
    }
    from->at = line;
    return count;
}

PER_ENCODING void count_triangles(const reader *self, fr_ply_block *block, fr_ply_encoding encoding) {
    cursor from = {block->start, self->header.body.end, &block->fault};
    const fr_ply_element *element = block->element;
    const size_t alike = block->stride && element->kind == FR_PLY_FACES ? block->record_count : 1;
    if (encoding == FR_PLY_TEXT && element->kind == FR_PLY_FACES &&
        element->properties.items[0].role == FR_PLY_CORNERS) {
        block->triangle_count = count_text_triangles(&from, block->record_count);
    }
    record read;
    for (size_t i = block->triangle_count; i < block->record_count; i += alike) {
        const fr_ply_property *corners = NULL;
        size_t length = 0;
        if (!start_record(&from, element, &corners, encoding, &read) ||
            !read_length(&from, corners, encoding, &length)) {
            return;
        }
        if (element->kind == FR_PLY_FACES) {
            block->triangle_count += length < 3 ? 0 : alike * (length - 2);
            block->short_faces += length < 3 ? alike : 0;
            block->has_polygons |= length > 3;
        } else if (!count_strip(&from, corners->type, encoding, length, &block->triangle_count)) {
            return;
        }
        if (encoding == FR_PLY_TEXT) {
            from.at = fr_line_end(from.at);
        } else {
            from.at += element->kind == FR_PLY_FACES ? length * fr_ply_size(corners->type) : 0;
            corners++;
            (void)read_properties(&from, element, &corners, encoding, &read);
        }
    }
}

typedef struct triangle_writer {
    uint32_t *indices;
    size_t next, end; // triangles
    uint32_t vertex_count;
    bool makes_strips;
} triangle_writer;

PER_ENCODING bool read_corners(cursor *from, fr_ply_type type, fr_ply_encoding encoding, size_t length,
                               triangle_writer *to) {
    uint32_t a = 0;
    uint32_t b = 0;
    for (size_t i = 0, run = 0; i < length; i++, run++) {
        const char *at = from->at;
        double value = 0;
        if (!read_value(from, type, encoding, &value)) {
            return false;
        }
        if (!fr_ply_is_index(value, to->vertex_count)) {
            if (!to->makes_strips || !(value < 0)) {
                return refuse_index(from->fault, at, value, to->vertex_count);
            }
            run = SIZE_MAX;
            continue;
        }
        const uint32_t c = (uint32_t)value;
        if (run >= 2) {
            if (to->next == to->end) {
                return FR_FAULT(from->fault, at, "the file changed while it was being read");
            }
            memcpy(&to->indices[3 * to->next++], (const uint32_t[]){a, b, c}, 3 * sizeof c);
        }
        // A fan keeps its first corner. A strip replaces the two in turn, which keeps its winding.
        if (run == 0 || (to->makes_strips && run % 2 == 0)) {
            a = c;
        } else {
            b = c;
        }
    }
    return true;
}

static bool store_corner_uvs(const reader *self, fr_ply_block *block, const record *face, size_t first, size_t count) {
    fr_vec2 *uvs = (fr_vec2 *)fr_model_attribute(self->model, FR_UV)->values + 3 * first;
    if (face->corner_uvs.length == 0 || block->element->kind != FR_PLY_FACES) {
        memset(uvs, 0, 3 * count * sizeof *uvs);
        return true;
    }
    if (face->corner_uvs.length != 2 * (count + 2)) {
        return FR_FAULT(&block->fault, face->start, "a face has %zu corners, but %zu numbers in its texcoord",
                        count + 2, face->corner_uvs.length);
    }
    cursor from = {face->corner_uvs.start, self->header.body.end, &block->fault};
    const fr_ply_type type = block->element->types[FR_PLY_CORNER_UVS];
    for (size_t corner = 0; corner < count + 2; corner++) {
        double u = 0;
        double v = 0;
        if (!read_value(&from, type, self->header.encoding, &u) ||
            !read_value(&from, type, self->header.encoding, &v)) {
            return false;
        }
        const size_t place = fr_place_in_fan(corner);
        uvs[place] = (fr_vec2){(float)u, (float)(1 - v)};
        if (corner > 2) {
            uvs[place - 2] = uvs[0];
            uvs[place - 1] = uvs[place - 3];
        }
    }
    return true;
}

// Gives a face's `count` triangles what it has besides its corners.
static bool store_face(const reader *self, fr_ply_block *block, size_t index, const record *face, size_t first,
                       size_t count) {
    fr_soup *triangles = &self->model->geometries[FR_TRIANGLES];
    if (self->face_colors.values) {
        ((fr_vec4 *)self->face_colors.values)[index] = color_of(block->element, face->values);
    }
    const double texture = face->values[FR_PLY_TEXTURE_NUMBER];
    for (size_t i = first; i < first + count; i++) {
        if (triangles->faces) {
            triangles->faces[i] = (uint32_t)index;
        }
        if (triangles->parts) {
            // The last part has no texture.
            const size_t last = self->header.textures.count;
            triangles->parts[i] = (uint32_t)(fr_ply_is_index(texture, last) ? (size_t)texture : last);
        }
        for (size_t corner = 3 * i; self->face_colors.indices && corner < 3 * i + 3; corner++) {
            self->face_colors.indices[corner] = (uint32_t)index;
        }
    }
    return count == 0 || !triangles->attributes[FR_UV].indices || store_corner_uvs(self, block, face, first, count);
}

// Nearly every large file has nothing for a face but three corners. These two take such faces for as long as they last,
// and return how many that was.
PER_ENCODING size_t take_binary_triangles(cursor *from, const fr_ply_block *block, fr_ply_encoding encoding,
                                          triangle_writer *to) {
    const fr_ply_property *corners = block->element->properties.items;
    const size_t count = block->record_count;
    if (!block->stride || block->triangle_count != count || fr_ply_size(corners->type) != sizeof(uint32_t) ||
        corners->type == FR_PLY_FLOAT32) {
        return 0;
    }
    const char *at = from->at + fr_ply_size(corners->length_type);
    const size_t stride = block->stride;
    uint32_t *indices = to->indices + 3 * to->next;
    for (size_t i = 0; i < count; i++) {
        memcpy(indices + 3 * i, at + i * stride, 3 * sizeof *indices);
    }
    const uint32_t vertex_count = to->vertex_count;
    uint32_t out_of_range = 0;
    for (size_t i = 0; i < 3 * count; i++) {
        indices[i] = encoding == FR_PLY_BIG_ENDIAN ? __builtin_bswap32(indices[i]) : indices[i];
        out_of_range |= indices[i] >= vertex_count;
    }
    return out_of_range ? 0 : count;
}

static size_t take_text_triangles(cursor *from, const fr_ply_block *block, const triangle_writer *to) {
    const size_t most = FR_MIN(block->record_count, block->triangle_count);
    const uint32_t vertex_count = to->vertex_count;
    uint32_t *indices = to->indices + 3 * to->next;
    const char *line = from->at;
    size_t count = 0;
    for (; count < most && line[0] == '3'; count++) {
        fr_fields corners = fr_fields_after(line + 1, FR_DIGITS);
        bool plain = true;
        for (size_t i = 3 * count; i < 3 * count + 3 && plain; i++) {
            plain = fr_take_whole(&corners, ' ', &indices[i]) && indices[i] < vertex_count;
        }
        const char *at = corners.at + (*corners.at == ' ');
        if (!plain || !fr_is_line_end(*at)) {
            break;
        }
        line = fr_past_line_end(at);
    }
    from->at = line;
    return count;
}

PER_ENCODING void read_faces(const reader *self, fr_ply_block *block, fr_ply_encoding encoding) {
    cursor from = {block->start, self->header.body.end, &block->fault};
    const fr_ply_element *element = block->element;
    const fr_soup *triangles = &self->model->geometries[FR_TRIANGLES];
    const bool has_more_than_corners =
        triangles->faces || triangles->parts || self->face_colors.values || triangles->attributes[FR_UV].indices;
    triangle_writer to = {
        .indices = triangles->attributes[FR_POSITION].indices,
        .next = block->first_triangle,
        .end = block->first_triangle + block->triangle_count,
        .vertex_count = triangles->attributes[FR_POSITION].count,
        .makes_strips = element->kind == FR_PLY_STRIPS,
    };
    const bool is_plain = !has_more_than_corners && !to.makes_strips;
    size_t taken = 0;
    if (is_plain && encoding == FR_PLY_TEXT && element->properties.count == 1) {
        taken = take_text_triangles(&from, block, &to);
    } else if (is_plain && encoding != FR_PLY_TEXT && element->properties.items[0].role == FR_PLY_CORNERS) {
        taken = take_binary_triangles(&from, block, encoding, &to);
    }
    to.next += taken;
    record face = {0};
    for (size_t index = block->first_record + taken; index < block->first_record + block->record_count; index++) {
        const size_t first = to.next;
        const fr_ply_property *next = NULL;
        size_t length = 0;
        if (!start_record(&from, element, &next, encoding, &face) || !read_length(&from, next, encoding, &length) ||
            !read_corners(&from, (next++)->type, encoding, length, &to) ||
            !read_properties(&from, element, &next, encoding, &face) ||
            (has_more_than_corners && !store_face(self, block, index, &face, first, to.next - first))) {
            return;
        }
        end_record(&from, encoding, block);
    }
    if (to.next != to.end) {
        fr_fault_set(&block->fault, block->start, "the file changed while it was being read");
    }
}

// ---- The passes -----------------------------------------------------------------------------------------------------

static bool has_triangles(const fr_ply_block *block) {
    return block->element->kind == FR_PLY_FACES || block->element->kind == FR_PLY_STRIPS;
}

static void count_block(void *user, size_t index, uint32_t worker) {
    (void)worker;
    const reader *self = user;
    fr_ply_block *block = &self->blocks.items[index];
    if (has_triangles(block)) {
        count_triangles(self, block, self->header.encoding);
    }
}

PER_ENCODING void read_records(const reader *self, fr_ply_block *block, fr_ply_encoding encoding) {
    if (has_triangles(block)) {
        read_faces(self, block, encoding);
    } else if (encoding != FR_PLY_TEXT && block->element->kind == FR_PLY_VERTICES && !block->element->has_lists) {
        read_vertex_columns(self, block, encoding);
    } else {
        read_plain_records(self, block, encoding);
    }
}

static void read_block(void *user, size_t index, uint32_t worker) {
    (void)worker;
    const reader *self = user;
    fr_ply_block *block = &self->blocks.items[index];
    if (self->header.encoding == FR_PLY_TEXT) {
        read_records(self, block, FR_PLY_TEXT);
    } else if (self->header.encoding == FR_PLY_LITTLE_ENDIAN) {
        read_records(self, block, FR_PLY_LITTLE_ENDIAN);
    } else {
        read_records(self, block, FR_PLY_BIG_ENDIAN);
    }
}

static fr_status run_pass(reader *self, fr_job *pass, fr_error *error) {
    fr_parallel_for(self->model->context, self->blocks.count, pass, self);
    for (size_t i = 0; i < self->blocks.count; i++) {
        const fr_fault *fault = &self->blocks.items[i].fault;
        if (fault->status != FR_OK && self->header.encoding != FR_PLY_TEXT) {
            return FR_FAIL(error, fault->status, "%s: byte %td: %s", self->file->name, fault->at - self->file->bytes,
                           fault->cause);
        }
        FR_TRY(fr_fault_report(self->file, fault, error));
    }
    return FR_OK;
}

// ---- Room for the results -------------------------------------------------------------------------------------------

static bool allocate_values(const fr_context *context, fr_soup_attribute *attribute, fr_attribute_kind kind,
                            size_t count) {
    attribute->count = (uint32_t)count;
    attribute->values = fr_alloc_to_fill(context, count, fr_attribute_size(kind));
    return attribute->values != NULL;
}

static bool allocate_vertices(const reader *self, const fr_ply_element *vertices) {
    fr_model *model = self->model;
    bool is_narrow = self->header.encoding != FR_PLY_TEXT;
    for (fr_ply_role role = FR_PLY_X; role <= FR_PLY_Z; role++) {
        is_narrow = is_narrow && vertices->types[role] == FR_PLY_FLOAT32;
    }
    const bool has[FR_ATTRIBUTE_COUNT] = {
        [FR_POSITION] = is_narrow,
        [FR_NORMAL] = fr_ply_has(vertices, FR_PLY_NX, 3),
        [FR_UV] = fr_ply_has(vertices, FR_PLY_U, 2) && !fr_model_attribute(model, FR_UV)->values,
        [FR_COLOR] = fr_ply_has(vertices, FR_PLY_RED, 3) || fr_ply_has(vertices, FR_PLY_SPLAT_RED, 3),
    };
    for (fr_attribute_kind kind = 0; kind < FR_ATTRIBUTE_COUNT; kind++) {
        if (has[kind] && !allocate_values(model->context, fr_model_attribute(model, kind), kind, vertices->count)) {
            return false;
        }
    }
    fr_model_attribute(model, FR_POSITION)->count = (uint32_t)vertices->count;
    model->precise_positions = is_narrow ? NULL : fr_alloc_to_fill(model->context, vertices->count, sizeof(fr_dvec3));
    return is_narrow || model->precise_positions;
}

static bool allocate_triangles(reader *self, const fr_ply_element *faces, bool has_polygons) {
    fr_model *model = self->model;
    const fr_context *context = model->context;
    fr_soup *triangles = &model->geometries[FR_TRIANGLES];
    const size_t corner_count = triangles->corner_count;
    triangles->attributes[FR_POSITION].indices = fr_alloc_to_fill(context, corner_count, sizeof(uint32_t));
    bool ok = triangles->attributes[FR_POSITION].indices != NULL;
    if (ok && (has_polygons || model->short_faces > 0)) {
        triangles->faces = fr_alloc(context, corner_count / 3, sizeof(uint32_t));
        ok = triangles->faces != NULL;
    }
    if (ok && fr_ply_has(faces, FR_PLY_CORNER_UVS, 1)) {
        fr_soup_attribute *uvs = &triangles->attributes[FR_UV];
        uvs->indices = fr_indices_in_order(context, corner_count);
        ok = uvs->indices && allocate_values(context, uvs, FR_UV, corner_count);
    }
    if (ok && fr_ply_has(faces, FR_PLY_RED, 3)) {
        self->face_colors.indices = fr_alloc_to_fill(context, corner_count, sizeof(uint32_t));
        ok = self->face_colors.indices && allocate_values(context, &self->face_colors, FR_COLOR, faces->count);
    }
    if (ok && fr_ply_has(faces, FR_PLY_TEXTURE_NUMBER, 1) && self->header.textures.count > 0) {
        triangles->parts = fr_alloc(context, corner_count / 3, sizeof(uint32_t));
        ok = triangles->parts != NULL;
    }
    return ok;
}

// Edges beside faces only describe them, so they are drawn only in their absence; and points in the absence of both.
static fr_status allocate(reader *self, fr_error *error) {
    fr_model *model = self->model;
    size_t triangle_count = 0;
    bool has_polygons = false;
    for (fr_ply_block *block = self->blocks.items; block < self->blocks.items + self->blocks.count; block++) {
        block->first_triangle = triangle_count;
        triangle_count += block->triangle_count;
        has_polygons |= block->has_polygons;
        model->short_faces += block->short_faces;
    }
    FR_TRY(fr_model_check_count(model, 3 * triangle_count, "corners", error));
    const fr_ply_element *faces = self->elements[self->elements[FR_PLY_FACES] ? FR_PLY_FACES : FR_PLY_STRIPS];
    bool ok = true;
    if (faces) {
        model->geometries[FR_TRIANGLES].corner_count = 3 * triangle_count;
        ok = allocate_triangles(self, faces, has_polygons);
    } else if (self->elements[FR_PLY_EDGES]) {
        fr_soup *lines = &model->geometries[FR_LINES];
        lines->corner_count = 2 * self->elements[FR_PLY_EDGES]->count;
        FR_TRY(fr_model_check_count(model, lines->corner_count, "corners", error));
        lines->attributes[FR_POSITION].indices =
            fr_alloc_to_fill(model->context, lines->corner_count, sizeof(uint32_t));
        ok = lines->attributes[FR_POSITION].indices != NULL;
    } else {
        model->geometries[FR_POINTS].corner_count = self->elements[FR_PLY_VERTICES]->count;
    }
    return ok && allocate_vertices(self, self->elements[FR_PLY_VERTICES]) ? FR_OK : FR_OUT_OF_MEMORY(error);
}

// ---- Colours and textures -------------------------------------------------------------------------------------------

static bool is_one_color(const fr_soup_attribute *colors) {
    const char *bytes = colors->values;
    return memcmp(bytes, bytes + sizeof(fr_vec4), (colors->count - 1) * sizeof(fr_vec4)) == 0;
}

// MeshLab writes colours for both vertices and faces, and leaves those that were never painted all alike.
static void choose_colors(reader *self) {
    fr_soup_attribute *colors = fr_model_attribute(self->model, FR_COLOR);
    const fr_ply_element *source = self->elements[FR_PLY_VERTICES];
    if (self->face_colors.values && (!colors->values || (is_one_color(colors) && !is_one_color(&self->face_colors)))) {
        const fr_soup_attribute vertex_colors = *colors;
        *colors = self->face_colors;
        self->face_colors = vertex_colors;
        source = self->elements[self->elements[FR_PLY_FACES] ? FR_PLY_FACES : FR_PLY_STRIPS];
    }
    self->model->has_integer_colors = fr_ply_has(source, FR_PLY_RED, 3) && source->types[FR_PLY_RED] < FR_PLY_FLOAT32;
}

static bool add_textured_part(fr_model *model, fr_span name) {
    uint32_t texture = FR_NO_INDEX;
    if (fr_model_attribute(model, FR_UV)->values && !fr_model_find_texture(model, model->name, name, &texture)) {
        return false;
    }
    if (texture == FR_NO_INDEX) {
        return fr_model_start_part(model, FR_NO_INDEX);
    }
    const uint32_t material = fr_model_material_named(model, name);
    if (material == FR_NO_INDEX) {
        return false;
    }
    model->materials.items[material].is_defined = true;
    model->materials.items[material].textures[FR_COLOR_TEXTURE] = texture;
    return fr_model_start_part(model, material);
}

// One for each texture that faces can name, and one for none.
static bool add_parts(const reader *self) {
    const fr_spans *textures = &self->header.textures;
    const size_t count = self->model->geometries[FR_TRIANGLES].parts ? textures->count : FR_MIN(textures->count, 1);
    bool ok = fr_model_start_object(self->model, fr_span_of(""), NULL);
    for (size_t i = 0; i < count && ok; i++) {
        ok = add_textured_part(self->model, textures->items[i]);
    }
    return ok && fr_model_start_part(self->model, FR_NO_INDEX);
}

// ---- The whole ------------------------------------------------------------------------------------------------------

static fr_status find_elements(reader *self, fr_error *error) {
    for (size_t i = 0; i < self->header.elements.count; i++) {
        const fr_ply_element *element = &self->header.elements.items[i];
        if (element->kind != FR_PLY_UNKNOWN) {
            FR_TRY(fr_model_check_count(self->model, element->count, "records in one element", error));
            self->elements[element->kind] = element;
        }
    }
    if (self->elements[FR_PLY_FACES] && self->elements[FR_PLY_STRIPS]) {
        return FR_FAIL(error, FR_ERROR_UNSUPPORTED, "%s: has both \"face\" and \"tristrips\", and only one can be read",
                       self->file->name);
    }
    if (!self->elements[FR_PLY_VERTICES]) {
        return FR_FAIL(error, FR_ERROR_DAMAGED, "%s: no geometry: the header counts no vertices", self->file->name);
    }
    return FR_OK;
}

static void warn_of_surplus(const reader *self) {
    for (size_t i = 0; i < self->blocks.count; i++) {
        if (self->blocks.items[i].surplus) {
            fr_warn(self->model->context,
                    "%s: line %zu: there are more values than the header declares; the rest are left out",
                    self->file->name, fr_line_number(self->file, self->blocks.items[i].surplus));
            return;
        }
    }
}

static fr_status read_file(reader *self, fr_error *error) {
    FR_TRY(fr_ply_read_header(self->model->context, self->file, &self->header, error));
    FR_TRY(fr_ply_find_blocks(self->model->context, self->file, &self->header, &self->blocks, error));
    FR_TRY(find_elements(self, error));
    FR_TRY(run_pass(self, count_block, error));
    FR_TRY(allocate(self, error));
    FR_TRY(run_pass(self, read_block, error));
    warn_of_surplus(self);
    choose_colors(self);
    return add_parts(self) ? FR_OK : FR_OUT_OF_MEMORY(error);
}

fr_status fr_read_ply(fr_model *model, const fr_input_file *file, fr_error *error) {
    reader self = {.model = model, .file = file};
    const fr_status status = read_file(&self, error);
    fr_free(model->context, self.face_colors.values);
    fr_free(model->context, self.face_colors.indices);
    fr_free(model->context, self.blocks.items);
    fr_ply_header_release(model->context, &self.header);
    return status;
}

// The geometry of a Wavefront OBJ file, in two parallel passes over its chunks. The first only counts. That tells each
// chunk of the second where its results go and what a relative index means, so nothing is grown, merged or fixed up.
#include "io/model/obj.h"

#include "base/parallel.h"
#include "io/model/fields.h"

#include <math.h>

#define MAX_NUMBERS 7 // x y z r g b a

typedef struct chunk {
    fr_obj_counts start, end; // after the first pass, `end` holds the chunk's own counts
    FR_ARRAY(fr_obj_setting) settings;
    bool has_uneven_faces[FR_PRIMITIVE_KINDS]; // ones that are not exactly one primitive
    size_t short_faces;
    fr_vec4 *colors; // of its own positions, if any has one
    fr_fault fault;
} chunk;

typedef struct reader {
    fr_model *model;
    fr_span text;
    fr_spans texts;
    chunk *chunks;
} reader;

// ---- Counting -------------------------------------------------------------------------------------------------------

static fr_primitive primitive_of(fr_obj_statement statement) {
    return statement == FR_OBJ_FACE ? FR_TRIANGLES : statement == FR_OBJ_LINE ? FR_LINES : FR_POINTS;
}

static bool starts_statement(fr_span text, const char *line) {
    const bool follows_crlf = line[-1] == '\n' && line - text.begin > 1 && line[-2] == '\r';
    return !fr_obj_may_continue(text.begin, line - 1 - follows_crlf);
}

// These return a place on the statement's last line.
static const char *pass_value(const char *at) {
    const char *end = fr_line_end(at);
    size_t count = 0;
    return fr_obj_may_continue(at, end) ? fr_obj_count_arguments(at, &count) : end;
}

static const char *pass_other(const char *at) {
    if (*at != '#') {
        (void)fr_obj_name(at, &at);
    }
    return at;
}

static const char *count_element(chunk *self, fr_primitive primitive, const char *at) {
    size_t corners = 0;
    at = fr_obj_count_arguments(at, &corners);
    const size_t each = fr_corners_each(primitive);
    self->end.primitives[primitive] += corners < each ? 0 : corners - each + 1;
    self->end.faces[primitive] += primitive == FR_POINTS ? corners : 1;
    self->has_uneven_faces[primitive] |= primitive != FR_POINTS && corners != each;
    return at;
}

static bool note_setting(const fr_context *context, chunk *self, fr_obj_statement statement, const char **at) {
    fr_obj_setting setting = {statement, fr_obj_name(*at, at), {0}};
    memcpy(setting.primitives_before, self->end.primitives, sizeof setting.primitives_before);
    memcpy(setting.faces_before, self->end.faces, sizeof setting.faces_before);
    return FR_PUSH(context, self->settings, setting) || FR_FAULT_OUT_OF_MEMORY(&self->fault);
}

// Takes a run of faces with three corners, single spaces and nothing unusual, and returns the line after it.
static const char *count_plain_triangles(chunk *self, const char *line, const char *end) {
    size_t count = 0;
    for (; line < end && line[0] == 'f'; count++) {
        fr_fields corners = fr_fields_after(line + 1, FR_DIGITS_AND_SLASHES);
        bool plain = true;
        for (int i = 0; i < 3 && plain; i++) {
            plain = *corners.at == ' ';
            const char *begin = plain ? fr_next_field(&corners) : corners.at;
            plain = begin < corners.at;
        }
        if (!plain || (*corners.at != '\n' && *corners.at != '\r')) {
            break;
        }
        line = fr_past_line_end(corners.at);
    }
    self->end.primitives[FR_TRIANGLES] += count;
    self->end.faces[FR_TRIANGLES] += count;
    return line;
}

static void count_chunk(void *user, size_t index, uint32_t worker) {
    (void)worker;
    const reader *job = user;
    const fr_span text = job->texts.items[index];
    chunk self = {0};
    bool ok = true;
    for (const char *line = text.begin; ok && line < text.end;) {
        line = self.has_uneven_faces[FR_TRIANGLES] ? line : count_plain_triangles(&self, line, text.end);
        if (line >= text.end) {
            break;
        }
        fr_read_ahead(line);
        const char *at = NULL;
        const fr_obj_statement statement = fr_obj_keyword(line, &at);
        if (statement <= FR_OBJ_UV) {
            self.end.values[statement]++;
            at = pass_value(at);
        } else if (statement <= FR_OBJ_POINT) {
            at = count_element(&self, primitive_of(statement), at);
        } else if (statement < FR_OBJ_OTHER) {
            ok = note_setting(job->model->context, &self, statement, &at);
        } else {
            at = pass_other(at);
        }
        at = fr_is_line_end(*at) ? at : fr_line_end(at);
        if (*at == '\0' && at < job->text.end) {
            ok = FR_FAULT(&self.fault, at, "there is a zero byte in the text: the file is damaged");
        }
        line = fr_past_line_end(at);
    }
    job->chunks[index] = self;
}

// ---- Parsing --------------------------------------------------------------------------------------------------------

typedef struct parser {
    fr_model *model;
    chunk *chunk;
    fr_obj_counts next; // where the next of each thing goes
    const char *at;
} parser;

// The passes disagree only if another program writes to the file meanwhile.
static bool changed_meanwhile(parser *self) {
    return FR_FAULT(&self->chunk->fault, self->at, "the file changed while it was being read");
}

static inline bool read_numbers(parser *self, size_t least, double numbers[MAX_NUMBERS], size_t *count) {
    const char *at = fr_obj_skip_gap(self->at);
    size_t found = 0;
    for (; found < least || !fr_obj_ends_statement(*at); at = fr_obj_skip_gap(at), found++) {
        if (found == MAX_NUMBERS) {
            return FR_EXPECTED(&self->chunk->fault, at, "the end of the line");
        }
        if (!fr_read_number(&at, &numbers[found], &self->chunk->fault)) {
            return false;
        }
    }
    self->at = at;
    *count = found;
    return true;
}

static void fill_with_missing(fr_vec4 *colors, size_t count) {
    for (size_t i = 0; i < count; i++) {
        colors[i] = (fr_vec4){NAN, NAN, NAN, NAN};
    }
}

static bool store_color(parser *self, size_t index, const double *rgba, size_t count) {
    chunk *own = self->chunk;
    if (!own->colors) {
        const size_t position_count = own->end.values[FR_POSITION] - own->start.values[FR_POSITION];
        own->colors = fr_alloc(self->model->context, position_count, sizeof(fr_vec4));
        if (!own->colors) {
            return FR_FAULT_OUT_OF_MEMORY(&own->fault);
        }
        fill_with_missing(own->colors, position_count);
    }
    own->colors[index - own->start.values[FR_POSITION]] =
        (fr_vec4){(float)rgba[0], (float)rgba[1], (float)rgba[2], count > 3 ? (float)rgba[3] : 1};
    return true;
}

static bool read_value(parser *self, fr_attribute_kind kind) {
    double v[MAX_NUMBERS];
    size_t count = 0;
    if (!read_numbers(self, kind == FR_UV ? 1 : 3, v, &count)) {
        return false;
    }
    const size_t index = self->next.values[kind]++;
    if (index >= self->chunk->end.values[kind]) {
        return changed_meanwhile(self);
    }
    void *values = fr_model_attribute(self->model, kind)->values;
    if (kind == FR_UV) {
        ((fr_vec2 *)values)[index] = (fr_vec2){(float)v[0], (float)(1 - (count > 1 ? v[1] : 0))};
        return true;
    }
    if (kind == FR_NORMAL) {
        ((fr_vec3 *)values)[index] = (fr_vec3){(float)v[0], (float)v[1], (float)v[2]};
        return true;
    }
    self->model->precise_positions[index] = (fr_dvec3){v[0], v[1], v[2]};
    if (count == 5) {
        return FR_FAULT(&self->chunk->fault, self->at, "a vertex has 5 numbers, but takes 3 or 4, or 6 with a colour");
    }
    // A fourth number is a weight, which only free-form surfaces use.
    return count < 6 || store_color(self, index, v + 3, count - 3);
}

static bool refuse_index(parser *self, fr_attribute_kind kind, fr_span text) {
    static const char *const names[FR_OBJ_INDEXED_KINDS] = {"vertex", "normal", "texture coordinate"};
    const bool is_relative = *text.begin == '-';
    return FR_FAULT(&self->chunk->fault, text.begin, "%s index %.*s is out of range: indices start at 1, and %s %zu",
                    names[kind], FR_SHOW(text), is_relative ? "so far there are" : "the file has",
                    is_relative ? self->next.values[kind] : fr_model_attribute(self->model, kind)->count);
}

// Leaves FR_NO_INDEX if there is none.
static inline bool read_index(parser *self, fr_attribute_kind kind, const char **at, uint32_t *index) {
    const bool is_relative = **at == '-';
    const char *digits = *at + (is_relative || **at == '+');
    uint64_t number = 0;
    const char *end = fr_take_digits(digits, &number);
    // Some programs number normals or UVs that they never write.
    if (end == digits || (kind != FR_POSITION && fr_model_attribute(self->model, kind)->count == 0)) {
        *at = end == digits ? *at : end;
        return true;
    }
    const size_t limit = is_relative ? self->next.values[kind] : fr_model_attribute(self->model, kind)->count;
    if (number - 1 >= limit || end - digits > FR_MAX_EXACT_DIGITS) {
        return refuse_index(self, kind, (fr_span){*at, end});
    }
    *index = (uint32_t)(is_relative ? limit - number : number - 1);
    *at = end;
    return true;
}

typedef struct corner {
    uint32_t indices[FR_OBJ_INDEXED_KINDS];
} corner;

// "1", "1/2", "1/2/3", "1//3" or "1//".
static inline bool read_corner(parser *self, const char **at, corner *read) {
    const char *start = *at;
    *read = (corner){{FR_NO_INDEX, FR_NO_INDEX, FR_NO_INDEX}};
    bool ok = read_index(self, FR_POSITION, at, &read->indices[FR_POSITION]);
    if (ok && **at == '/') {
        ++*at;
        ok = read_index(self, FR_UV, at, &read->indices[FR_UV]);
        if (ok && **at == '/') {
            ++*at;
            ok = read_index(self, FR_NORMAL, at, &read->indices[FR_NORMAL]);
        }
    }
    if (ok && (read->indices[FR_POSITION] == FR_NO_INDEX || !(fr_obj_ends_statement(**at) || **at == '\\'))) {
        return FR_EXPECTED(&self->chunk->fault, start, "a corner such as 1, 1/2, 1//3 or 1/2/3");
    }
    return ok;
}

static inline bool store_primitive(parser *self, fr_primitive primitive, const corner *corners) {
    const size_t index = self->next.primitives[primitive]++;
    if (index >= self->chunk->end.primitives[primitive]) {
        return changed_meanwhile(self);
    }
    const size_t each = fr_corners_each(primitive);
    for (size_t kind = 0; kind < FR_OBJ_INDEXED_KINDS; kind++) {
        uint32_t *indices = self->model->geometries[primitive].attributes[kind].indices;
        for (size_t i = 0; indices && i < each; i++) {
            indices[index * each + i] = corners[i].indices[kind];
        }
    }
    if (self->model->geometries[primitive].faces) {
        self->model->geometries[primitive].faces[index] = (uint32_t)self->next.faces[primitive];
    }
    return true;
}

// A face is a fan, a line is a strip, and points stand alone.
__attribute__((always_inline)) static inline bool read_element(parser *self, fr_primitive primitive) {
    const size_t each = fr_corners_each(primitive);
    corner corners[3];
    size_t count = 0;
    const char *at = fr_obj_skip_gap(self->at);
    for (; !fr_obj_ends_statement(*at); at = fr_obj_skip_gap(at), count++) {
        if (count >= each && each > 1) {
            corners[each - 2] = corners[each - 1];
        }
        if (!read_corner(self, &at, &corners[FR_MIN(count, each - 1)]) ||
            (count + 1 >= each && !store_primitive(self, primitive, corners))) {
            return false;
        }
    }
    self->at = at;
    if (count < each && *at == '\0') {
        return FR_EXPECTED(&self->chunk->fault, at, "another corner");
    }
    self->next.faces[primitive] += primitive == FR_POINTS ? count : 1;
    self->chunk->short_faces += primitive == FR_TRIANGLES && count < each;
    return true;
}

static bool read_statement(parser *self, const char *line) {
    const fr_obj_statement statement = fr_obj_keyword(line, &self->at);
    if (statement <= FR_OBJ_UV) {
        return read_value(self, (fr_attribute_kind)statement);
    }
    if (statement <= FR_OBJ_POINT) {
        // Faces get a copy of their own, compiled for three corners.
        return statement == FR_OBJ_FACE ? read_element(self, FR_TRIANGLES)
                                        : read_element(self, primitive_of(statement));
    }
    if (statement == FR_OBJ_GARBLED) {
        return FR_EXPECTED(&self->chunk->fault, line, "a statement such as \"v\" or \"f\"");
    }
    if (statement == FR_OBJ_OTHER) {
        self->at = pass_other(self->at);
    } else {
        (void)fr_obj_name(self->at, &self->at);
    }
    return true;
}

// ---- Plain lines ----------------------------------------------------------------------------------------------------
// Nearly all of a large file is runs of lines with single spaces and nothing unusual. These take such a run with their
// state in registers, and return the first line that is anything else, for read_statement to judge.

static const char *read_plain_positions(parser *self, const char *line) {
    fr_dvec3 *next = self->model->precise_positions + self->next.values[FR_POSITION];
    const fr_dvec3 *end = self->model->precise_positions + self->chunk->end.values[FR_POSITION];
    for (; next < end && line[0] == 'v'; next++) {
        fr_fields xyz = fr_fields_after(line + 1, FR_WORDS);
        if (!fr_take_number(&xyz, &next->x) || !fr_take_number(&xyz, &next->y) || !fr_take_number(&xyz, &next->z) ||
            !fr_is_line_end(*xyz.at)) {
            break;
        }
        line = fr_past_line_end(xyz.at);
    }
    self->next.values[FR_POSITION] = (size_t)(next - self->model->precise_positions);
    return line;
}

// Takes the `separator` and an index from 1 to `limit`.
static inline bool take_plain_index(fr_fields *fields, char separator, uint32_t limit, uint32_t *index) {
    uint32_t number = 0;
    const bool taken = fr_take_whole(fields, separator, &number);
    *index = number - 1;
    return taken && number - 1 < limit;
}

static inline bool pass_missing_index(fr_fields *fields) {
    if (*fields->at != '/') {
        return false;
    }
    const char *begin = fr_next_field(fields);
    return begin == fields->at;
}

// Each corner has an index for each kind of value that the file has.
static const char *read_plain_triangles(parser *self, const char *line) {
    const fr_soup_attribute positions = *fr_model_attribute(self->model, FR_POSITION);
    const fr_soup_attribute normals = *fr_model_attribute(self->model, FR_NORMAL);
    const fr_soup_attribute uvs = *fr_model_attribute(self->model, FR_UV);
    uint32_t *faces = self->model->geometries[FR_TRIANGLES].faces;
    const size_t face_offset = self->next.faces[FR_TRIANGLES] - self->next.primitives[FR_TRIANGLES];
    const size_t end = self->chunk->end.primitives[FR_TRIANGLES];
    size_t next = self->next.primitives[FR_TRIANGLES];
    for (; next < end && line[0] == 'f'; next++) {
        fr_fields fields = fr_fields_after(line + 1, FR_DIGITS);
        bool plain = true;
        for (size_t i = 3 * next; i < 3 * next + 3 && plain; i++) {
            plain = take_plain_index(&fields, ' ', positions.count, &positions.indices[i]) &&
                    (uvs.indices ? take_plain_index(&fields, '/', uvs.count, &uvs.indices[i])
                                 : !normals.indices || pass_missing_index(&fields)) &&
                    (!normals.indices || take_plain_index(&fields, '/', normals.count, &normals.indices[i]));
        }
        if (!plain || !fr_is_line_end(*fields.at)) {
            break;
        }
        if (faces) {
            faces[next] = (uint32_t)(next + face_offset);
        }
        line = fr_past_line_end(fields.at);
    }
    self->next.primitives[FR_TRIANGLES] = next;
    self->next.faces[FR_TRIANGLES] = next + face_offset;
    return line;
}

static const char *read_plain_lines(parser *self, const char *line) {
    if (line[0] == 'f' && !self->chunk->has_uneven_faces[FR_TRIANGLES]) {
        return read_plain_triangles(self, line);
    }
    return line[0] == 'v' && line[1] == ' ' && !self->chunk->colors ? read_plain_positions(self, line) : line;
}

static void parse_chunk(void *user, size_t index, uint32_t worker) {
    (void)worker;
    const reader *job = user;
    const fr_span text = job->texts.items[index];
    chunk own = job->chunks[index];
    parser self = {.model = job->model, .chunk = &own, .next = own.start, .at = text.begin};
    for (const char *line = text.begin; line < text.end;) {
        line = read_plain_lines(&self, line);
        if (line >= text.end || !read_statement(&self, line)) {
            break;
        }
        line = fr_is_line_end(*self.at) ? fr_past_line_end(self.at) : fr_next_line(self.at);
    }
    if (own.fault.status == FR_OK && memcmp(&self.next, &own.end, sizeof own.end) != 0) {
        (void)changed_meanwhile(&self);
    }
    job->chunks[index] = own;
}

// ---- Between and after the passes -----------------------------------------------------------------------------------

static fr_obj_counts place_chunks(const reader *self) {
    fr_obj_counts total = {0};
    for (chunk *next = self->chunks; next < self->chunks + self->texts.count; next++) {
        next->start = total;
        for (size_t kind = 0; kind < FR_OBJ_INDEXED_KINDS; kind++) {
            total.values[kind] += next->end.values[kind];
        }
        for (size_t primitive = 0; primitive < FR_PRIMITIVE_KINDS; primitive++) {
            total.primitives[primitive] += next->end.primitives[primitive];
            total.faces[primitive] += next->end.faces[primitive];
            for (size_t i = 0; i < next->settings.count; i++) {
                next->settings.items[i].primitives_before[primitive] += next->start.primitives[primitive];
                next->settings.items[i].faces_before[primitive] += next->start.faces[primitive];
            }
        }
        next->end = total;
    }
    return total;
}

static fr_status set_counts(fr_model *model, const fr_obj_counts *total, fr_error *error) {
    for (fr_attribute_kind kind = 0; kind < FR_OBJ_INDEXED_KINDS; kind++) {
        FR_TRY(fr_model_check_count(model, total->values[kind], "vertices", error));
        fr_model_attribute(model, kind)->count = (uint32_t)total->values[kind];
    }
    for (fr_primitive primitive = FR_TRIANGLES; primitive <= FR_POINTS; primitive++) {
        model->geometries[primitive].corner_count = total->primitives[primitive] * fr_corners_each(primitive);
        FR_TRY(fr_model_check_count(model, model->geometries[primitive].corner_count, "corners", error));
        FR_TRY(fr_model_check_count(model, total->faces[primitive], "faces", error));
    }
    return FR_OK;
}

static bool allocate(const reader *self) {
    fr_model *model = self->model;
    const fr_context *context = model->context;
    const size_t corner_count = model->geometries[FR_TRIANGLES].corner_count;
    model->precise_positions =
        fr_alloc_to_fill(context, fr_model_attribute(model, FR_POSITION)->count, sizeof(fr_dvec3));
    bool ok = model->precise_positions != NULL;
    for (fr_soup *soup = model->geometries; soup < model->geometries + FR_PRIMITIVE_KINDS; soup++) {
        soup->attributes[FR_POSITION].indices = fr_alloc_to_fill(context, soup->corner_count, sizeof(uint32_t));
        ok = ok && soup->attributes[FR_POSITION].indices;
    }
    for (fr_attribute_kind kind = FR_NORMAL; kind <= FR_UV; kind++) {
        fr_soup_attribute *attribute = fr_model_attribute(model, kind);
        if (attribute->count > 0) {
            attribute->values = fr_alloc_to_fill(context, attribute->count, fr_attribute_size(kind));
            attribute->indices = fr_alloc_to_fill(context, corner_count, sizeof(uint32_t));
            ok = ok && attribute->values && attribute->indices;
        }
    }
    for (fr_soup *soup = model->geometries; soup < model->geometries + FR_PRIMITIVE_KINDS; soup++) {
        for (size_t i = 0; i < self->texts.count && ok && !soup->faces; i++) {
            if (self->chunks[i].has_uneven_faces[soup->primitive]) {
                soup->faces = fr_alloc(context, fr_primitive_count(soup), sizeof(uint32_t));
                ok = soup->faces != NULL;
            }
        }
    }
    return ok;
}

static void copy_colors(void *user, size_t index, uint32_t worker) {
    (void)worker;
    const reader *job = user;
    const chunk *source = &job->chunks[index];
    fr_vec4 *colors = (fr_vec4 *)fr_model_attribute(job->model, FR_COLOR)->values + source->start.values[FR_POSITION];
    const size_t count = source->end.values[FR_POSITION] - source->start.values[FR_POSITION];
    if (source->colors) {
        memcpy(colors, source->colors, count * sizeof *colors);
    } else {
        fill_with_missing(colors, count);
    }
}

static bool collect_colors(reader *self) {
    bool has_colors = false;
    for (size_t i = 0; i < self->texts.count; i++) {
        has_colors |= self->chunks[i].colors != NULL;
    }
    if (!has_colors) {
        return true;
    }
    fr_soup_attribute *colors = fr_model_attribute(self->model, FR_COLOR);
    colors->count = fr_model_attribute(self->model, FR_POSITION)->count;
    colors->values = fr_alloc_to_fill(self->model->context, colors->count, sizeof(fr_vec4));
    if (colors->values) {
        fr_parallel_for(self->model->context, self->texts.count, copy_colors, self);
    }
    return colors->values != NULL;
}

static fr_status apply_settings(const reader *self, fr_error *error) {
    const fr_context *context = self->model->context;
    FR_ARRAY(fr_obj_setting) all = {0};
    bool ok = true;
    for (const chunk *next = self->chunks; next < self->chunks + self->texts.count; next++) {
        for (size_t i = 0; i < next->settings.count && ok; i++) {
            ok = FR_PUSH(context, all, next->settings.items[i]);
        }
        self->model->short_faces += next->short_faces;
    }
    const fr_status status =
        ok ? fr_obj_apply_settings(self->model, all.items, all.count, error) : FR_OUT_OF_MEMORY(error);
    fr_free(context, all.items);
    return status;
}

static fr_status run_pass(reader *self, fr_job *pass, const fr_input_file *file, fr_error *error) {
    fr_parallel_for(self->model->context, self->texts.count, pass, self);
    for (size_t i = 0; i < self->texts.count; i++) {
        FR_TRY(fr_fault_report(file, &self->chunks[i].fault, error));
    }
    return FR_OK;
}

static fr_status read_chunks(reader *self, const fr_input_file *file, fr_error *error) {
    FR_TRY(run_pass(self, count_chunk, file, error));
    const fr_obj_counts total = place_chunks(self);
    FR_TRY(set_counts(self->model, &total, error));
    if (!allocate(self)) {
        return FR_OUT_OF_MEMORY(error);
    }
    FR_TRY(run_pass(self, parse_chunk, file, error));
    return collect_colors(self) ? apply_settings(self, error) : FR_OUT_OF_MEMORY(error);
}

fr_status fr_read_obj(fr_model *model, const fr_input_file *file, fr_error *error) {
    reader self = {.model = model, .text = fr_text_of(file)};
    if (fr_text_split(model->context, self.text, starts_statement, &self.texts)) {
        self.chunks = fr_alloc(model->context, self.texts.count, sizeof(chunk));
    }
    const fr_status status = self.chunks ? read_chunks(&self, file, error) : FR_OUT_OF_MEMORY(error);
    for (size_t i = 0; self.chunks && i < self.texts.count; i++) {
        fr_free(model->context, self.chunks[i].settings.items);
        fr_free(model->context, self.chunks[i].colors);
    }
    fr_free(model->context, self.chunks);
    fr_free(model->context, self.texts.items);
    return status;
}

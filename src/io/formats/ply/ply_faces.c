// A block of a PLY file's faces or strips.
#include "io/formats/ply/ply_records.h"
#include "io/text/plain_lines.h"

// ---- Counting -------------------------------------------------------------------------------------------------------

// A strip restarts at each negative index.
FR_PER_ENCODING bool count_strip(fr_ply_cursor *from, fr_ply_type type, fr_ply_encoding encoding, size_t length,
                                 size_t *triangle_count) {
    for (size_t i = 0, run = 0; i < length; i++) {
        double index = 0;
        if (!fr_ply_read_value(from, type, encoding, &index)) {
            return false;
        }
        run = index < 0 ? 0 : run + 1;
        *triangle_count += run >= 3;
    }
    return true;
}

void fr_ply_count_triangles(const fr_ply_reader *self, fr_ply_block *block) {
    const fr_ply_encoding encoding = self->header.encoding;
    fr_ply_cursor from = {block->start, self->header.body.end, &block->fault};
    const fr_ply_element *element = block->element;
    const size_t alike = block->stride && element->kind == FR_PLY_FACES ? block->record_count : 1;
    if (block->all_start_with_3 && element->kind == FR_PLY_FACES &&
        element->properties.items[0].role == FR_PLY_CORNERS) {
        block->triangle_count = block->record_count;
        return;
    }
    fr_ply_record read;
    for (size_t i = 0; i < block->record_count; i += alike) {
        const fr_ply_property *corners = NULL;
        size_t length = 0;
        if (!fr_ply_start_record(&from, element, &corners, encoding, &read) ||
            !fr_ply_read_length(&from, corners, encoding, &length)) {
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
            (void)fr_ply_read_properties(&from, element, &corners, encoding, &read);
        }
    }
}

// ---- Reading --------------------------------------------------------------------------------------------------------

typedef struct triangle_writer {
    uint32_t *indices;
    size_t next, end; // triangles
    uint32_t vertex_count;
    bool makes_strips;
} triangle_writer;

FR_PER_ENCODING bool read_corners(fr_ply_cursor *from, fr_ply_type type, fr_ply_encoding encoding, size_t length,
                                  triangle_writer *to) {
    uint32_t a = 0;
    uint32_t b = 0;
    for (size_t i = 0, run = 0; i < length; i++, run++) {
        const char *at = from->at;
        double value = 0;
        if (!fr_ply_read_value(from, type, encoding, &value)) {
            return false;
        }
        if (!fr_ply_is_index(value, to->vertex_count)) {
            if (!to->makes_strips || !(value < 0)) {
                return fr_ply_refuse_index(from->fault, at, value, to->vertex_count);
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

static bool store_corner_uvs(const fr_ply_reader *self, fr_ply_block *block, const fr_ply_record *face, size_t first,
                             size_t count) {
    fr_vec2 *uvs = (fr_vec2 *)fr_model_attribute(self->model, FR_UV)->values + 3 * first;
    if (face->corner_uvs.length == 0 || block->element->kind != FR_PLY_FACES) {
        memset(uvs, 0, 3 * count * sizeof *uvs);
        return true;
    }
    if (face->corner_uvs.length != 2 * (count + 2)) {
        return FR_FAULT(&block->fault, face->start, "a face has %zu corners, but %zu numbers in its texcoord",
                        count + 2, face->corner_uvs.length);
    }
    fr_ply_cursor from = {face->corner_uvs.start, self->header.body.end, &block->fault};
    const fr_ply_type type = block->element->types[FR_PLY_CORNER_UVS];
    for (size_t corner = 0; corner < count + 2; corner++) {
        double u = 0;
        double v = 0;
        if (!fr_ply_read_value(&from, type, self->header.encoding, &u) ||
            !fr_ply_read_value(&from, type, self->header.encoding, &v)) {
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
static bool store_face(const fr_ply_reader *self, fr_ply_block *block, size_t index, const fr_ply_record *face,
                       size_t first, size_t count) {
    fr_soup *triangles = &self->model->geometries[FR_TRIANGLES];
    if (self->face_colors.values) {
        ((fr_vec4 *)self->face_colors.values)[index] = fr_ply_color_of(block->element, face->values);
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
FR_PER_ENCODING size_t take_binary_triangles(fr_ply_cursor *from, const fr_ply_block *block, fr_ply_encoding encoding,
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

static size_t take_text_triangles(fr_ply_cursor *from, const fr_ply_block *block, const triangle_writer *to) {
    fr_span text = {from->at, from->end};
    const size_t most = FR_MIN(block->record_count, block->triangle_count);
    const size_t count =
        fr_take_plain_triangles(&text, '3', (fr_index_range){0, to->vertex_count}, most, to->indices + 3 * to->next);
    from->at = text.begin;
    return count;
}

FR_PER_ENCODING void read_faces(const fr_ply_reader *self, fr_ply_block *block, fr_ply_encoding encoding) {
    fr_ply_cursor from = {block->start, self->header.body.end, &block->fault};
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
    fr_ply_record face = {0};
    for (size_t index = block->first_record + taken; index < block->first_record + block->record_count; index++) {
        const size_t first = to.next;
        const fr_ply_property *next = NULL;
        size_t length = 0;
        if (!fr_ply_start_record(&from, element, &next, encoding, &face) ||
            !fr_ply_read_length(&from, next, encoding, &length) ||
            !read_corners(&from, (next++)->type, encoding, length, &to) ||
            !fr_ply_read_properties(&from, element, &next, encoding, &face) ||
            (has_more_than_corners && !store_face(self, block, index, &face, first, to.next - first))) {
            return;
        }
        fr_ply_end_record(&from, encoding, block);
    }
    if (to.next != to.end) {
        fr_fault_set(&block->fault, block->start, "the file changed while it was being read");
    }
}

void fr_ply_read_faces(const fr_ply_reader *self, fr_ply_block *block) {
    FR_WITH_ENCODING(self->header.encoding, read_faces, self, block);
}

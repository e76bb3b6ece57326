// Wavefront material libraries: the diffuse colour, its map, and the opacity.
#include "io/model/format.h"
#include "io/model/obj.h"
#include "math/scalar.h"

#include <math.h>

typedef struct reader {
    fr_model *model;
    const fr_input_file *file;
    fr_model_material *material;   // NULL in one that the model does not need
    double dissolve, transparency; // `d` and `Tr`, or NaN
    bool warned_of_transparency;
    fr_fault fault;
} reader;

static double clamp_to_unit(double value) {
    return value > 0 ? FR_MIN(value, 1) : 0;
}

static fr_span next_word(const char *at) {
    return fr_word_at(fr_obj_skip_gap(at));
}

static bool read_number(reader *self, const char **at, double *value) {
    *at = fr_obj_skip_gap(*at);
    return fr_read_number(at, value, &self->fault);
}

static bool read_color(reader *self, const char *at) {
    const fr_span first = next_word(at);
    if (fr_span_is(first, "spectral") || fr_span_is(first, "xyz")) {
        fr_warn(self->model->context, "%s: line %zu: a colour given as \"%.*s\" is not read; going on with white",
                self->file->name, fr_line_number(self->file, at), FR_SHOW(first));
        return true;
    }
    double rgb[3];
    if (!read_number(self, &at, &rgb[0])) {
        return false;
    }
    rgb[1] = rgb[2] = rgb[0];
    if (!fr_obj_ends_statement(*fr_obj_skip_gap(at)) &&
        !(read_number(self, &at, &rgb[1]) && read_number(self, &at, &rgb[2]))) {
        return false;
    }
    self->material->desc.has_color = true;
    self->material->desc.color =
        (fr_vec3){(float)fr_srgb_to_linear(clamp_to_unit(rgb[0])), (float)fr_srgb_to_linear(clamp_to_unit(rgb[1])),
                  (float)fr_srgb_to_linear(clamp_to_unit(rgb[2]))};
    return true;
}

// ---- Maps -----------------------------------------------------------------------------------------------------------

// One number, and up to two more. A file's name may start with digits, or be nothing else.
static bool read_option_numbers(reader *self, const char **at, fr_span statement, double values[3]) {
    if (!read_number(self, at, &values[0])) {
        return false;
    }
    for (size_t i = 1; i < 3; i++) {
        const fr_span word = next_word(*at);
        double value = 0;
        const char *end = fr_parse_number(word.begin, &value);
        if (word.end < statement.end && end && *end == ',') {
            return FR_EXPECTED(&self->fault, word.begin, "a number");
        }
        if (word.end >= statement.end || end != word.end) {
            break;
        }
        values[i] = value;
        *at = end;
    }
    return (fabs(values[0]) < 1e30 && fabs(values[1]) < 1e30) ||
           FR_FAULT(&self->fault, *at, "a map's option has a number that is out of range");
}

static bool takes_one_word(fr_span option) {
    static const char *const options[] = {"-blendu",  "-blendv", "-bm",   "-boost",     "-cc",
                                          "-imfchan", "-texres", "-type", "-colorspace"};
    for (size_t i = 0; i < FR_COUNT_OF(options); i++) {
        if (fr_span_is(option, options[i])) {
            return true;
        }
    }
    return false;
}

static bool read_map(reader *self, fr_span statement) {
    fr_material_map *map = &self->material->desc.maps[FR_MAP_COLOR];
    double scale[3] = {1, 1, 1};
    double offset[3] = {0};
    double unused[3] = {0};
    const char *at = statement.begin;
    fr_span word = next_word(at);
    for (; word.end < statement.end; word = next_word(at)) {
        double *numbers = fr_span_is(word, "-s") ? scale : fr_span_is(word, "-o") ? offset : unused;
        if (numbers != unused || fr_span_is(word, "-t") || fr_span_is(word, "-mm")) {
            at = word.end;
            if (!read_option_numbers(self, &at, statement, numbers)) {
                return false;
            }
        } else if (fr_span_is(word, "-clamp") || takes_one_word(word)) {
            const fr_span value = next_word(word.end);
            if (fr_span_is(word, "-clamp")) {
                map->wrap_u = map->wrap_v = fr_span_is(value, "on") ? FR_WRAP_CLAMP : FR_WRAP_REPEAT;
            }
            at = value.end;
        } else {
            break;
        }
    }
    // The file's v runs upward, and ours is 1 - v.
    map->uv_scale = (fr_vec2){(float)scale[0], (float)scale[1]};
    map->uv_offset = (fr_vec2){(float)offset[0], (float)(1 - scale[1] - offset[1])};
    const fr_span name = {word.begin, statement.end};
    return name.begin >= name.end ||
           fr_model_find_texture(self->model, self->file->name, name, &self->material->texture) ||
           FR_FAULT_OUT_OF_MEMORY(&self->fault);
}

// ---- Materials ------------------------------------------------------------------------------------------------------

// `Tr` is 1 - `d`, but photogrammetry programs write `Tr 1` for opaque, and nobody means a material to be invisible.
static void finish_material(reader *self) {
    if (!self->material) {
        return;
    }
    double transparency = isnan(self->dissolve) ? clamp_to_unit(self->transparency) : 1 - clamp_to_unit(self->dissolve);
    if (isnan(self->dissolve) && transparency == 1) {
        transparency = 0;
        if (!self->warned_of_transparency) {
            fr_warn(self->model->context, "%s: \"Tr 1\" without \"d\" would be invisible, so it is taken as opaque",
                    self->file->name);
        }
        self->warned_of_transparency = true;
    }
    self->material->desc.transparency = (float)transparency;
}

// The first definition of a name is the one that counts.
static void start_material(reader *self, fr_span name) {
    finish_material(self);
    const uint32_t number = fr_names_find(&self->model->material_names, name);
    fr_model_material *material = number == FR_NO_INDEX ? NULL : &self->model->materials.items[number];
    self->material = material && !material->is_defined ? material : NULL;
    if (self->material) {
        self->material->is_defined = true;
    }
    self->dissolve = self->transparency = NAN;
}

static bool read_statement(reader *self, fr_span keyword, fr_span arguments) {
    const char *at = arguments.begin;
    if (fr_span_is(keyword, "newmtl")) {
        start_material(self, arguments);
    } else if (!self->material) {
        return true;
    } else if (fr_span_is(keyword, "kd")) {
        return read_color(self, at);
    } else if (fr_span_is(keyword, "map_kd")) {
        return read_map(self, arguments);
    } else if (fr_span_is(keyword, "d")) {
        at = fr_span_is(next_word(at), "-halo") ? next_word(at).end : at;
        return read_number(self, &at, &self->dissolve);
    } else if (fr_span_is(keyword, "tr")) {
        return read_number(self, &at, &self->transparency);
    }
    return true;
}

fr_status fr_read_mtl(fr_model *model, const fr_input_file *file, fr_error *error) {
    const fr_span text = fr_text_of(file);
    FR_TRY(fr_check_text_file(file, error));
    reader self = {.model = model, .file = file};
    for (const char *line = text.begin; line < text.end;) {
        const fr_span keyword = fr_word_at(line);
        const char *end = fr_line_end(line);
        if (*keyword.begin != '#' && !read_statement(&self, keyword, fr_obj_name(keyword.end, &end))) {
            return fr_fault_report(file, &self.fault, error);
        }
        line = fr_past_line_end(end);
    }
    finish_material(&self);
    return FR_OK;
}

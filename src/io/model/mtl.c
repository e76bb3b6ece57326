// Wavefront material libraries, with the common extension for physical materials.
#include "io/model/format.h"
#include "io/model/obj.h"
#include "math/scalar.h"

#include <math.h>

#define BRIGHTEST 1e6

typedef struct reader {
    fr_model *model;
    const fr_input_file *file;
    fr_model_material *material;   // NULL in one that the model does not need
    double dissolve, transparency; // `d` and `Tr`, or NaN
    double exponent, illumination; // `Ns` and `illum`, or NaN
    fr_vec3 specular;              // `Ks`
    bool names_color_map;
    bool warned_of_transparency, warned_of_color;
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

static bool read_share(reader *self, const char *at, float *share) {
    double value = 0;
    const bool read = read_number(self, &at, &value);
    *share = (float)clamp_to_unit(value);
    return read;
}

// Past 1, which only a light's colour may go, the largest part is a strength that multiplies the rest.
static bool read_color(reader *self, const char *at, double most, fr_vec3 *color) {
    const fr_span first = next_word(at);
    if (fr_span_is(first, "spectral") || fr_span_is(first, "xyz")) {
        if (!self->warned_of_color) {
            fr_warn(self->model->context, "%s: line %zu: a colour given as \"%.*s\" is not read; going on with white",
                    self->file->name, fr_line_number(self->file, at), FR_SHOW(first));
        }
        self->warned_of_color = true;
        *color = (fr_vec3){1, 1, 1};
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
    const double strength = fmin(fmax(fmax(1, rgb[0]), fmax(rgb[1], rgb[2])), most);
    for (size_t i = 0; i < 3; i++) {
        rgb[i] = strength * fr_srgb_to_linear(clamp_to_unit(rgb[i] / strength));
    }
    *color = (fr_vec3){(float)rgb[0], (float)rgb[1], (float)rgb[2]};
    return true;
}

// ---- Maps -----------------------------------------------------------------------------------------------------------

static const struct map_statement {
    const char *keyword;
    fr_texture_role role;
    fr_map_kind kind;
} map_statements[] = {
    {"map_kd", FR_COLOR_TEXTURE, FR_MAP_COLOR},           {"map_d", FR_OPACITY_TEXTURE, FR_MAP_COLOR},
    {"map_pr", FR_ROUGHNESS_TEXTURE, FR_MAP_METAL_ROUGH}, {"map_pm", FR_METAL_TEXTURE, FR_MAP_METAL_ROUGH},
    {"map_ke", FR_EMISSION_TEXTURE, FR_MAP_EMISSION},     {"norm", FR_NORMAL_TEXTURE, FR_MAP_NORMAL},
    {"map_bump", FR_BUMP_TEXTURE, FR_MAP_NORMAL},         {"bump", FR_BUMP_TEXTURE, FR_MAP_NORMAL},
};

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

static void take_word_option(fr_span option, fr_span value, fr_material_map *map) {
    double strength = 1;
    if (fr_span_is(option, "-clamp")) {
        map->address_u = map->address_v = fr_span_is(value, "on") ? FR_ADDRESS_CLAMP : FR_ADDRESS_REPEAT;
    } else if (fr_span_is(option, "-bm") && fr_parse_number(value.begin, &strength) && fabs(strength) < 1e30) {
        map->fading = (float)(1 - strength);
    }
}

// Leaves what follows the options in `name`.
static bool read_map_options(reader *self, fr_span statement, fr_material_map *map, fr_span *name) {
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
            take_word_option(word, value, map);
            at = value.end;
        } else {
            break;
        }
    }
    // The file's v runs upward, and ours is 1 - v.
    map->uv_scale = (fr_vec2){(float)scale[0], (float)scale[1]};
    map->uv_offset = (fr_vec2){(float)offset[0], (float)(1 - scale[1] - offset[1])};
    *name = (fr_span){word.begin, statement.end};
    return true;
}

// Two files that make one map share the options of the one whose role comes first.
static bool read_map(reader *self, const struct map_statement *kind, fr_span statement) {
    fr_model_material *material = self->material;
    fr_material_map map = {0};
    fr_span name;
    if (!read_map_options(self, statement, &map, &name)) {
        return false;
    }
    if (name.begin >= name.end) {
        return true;
    }
    bool leads = true;
    for (const struct map_statement *other = map_statements; other->role < kind->role; other++) {
        leads &= other->kind != kind->kind || material->textures[other->role] == FR_NO_INDEX;
    }
    if (leads) {
        material->desc.maps[kind->kind] = map;
    }
    self->names_color_map |= kind->role == FR_COLOR_TEXTURE;
    material->names_emission_map |= kind->role == FR_EMISSION_TEXTURE;
    return fr_model_find_texture(self->model, self->file->name, name, &material->textures[kind->role]) ||
           FR_FAULT_OUT_OF_MEMORY(&self->fault);
}

// ---- Materials ------------------------------------------------------------------------------------------------------

// A Blinn-Phong highlight of exponent n is as wide as GGX's at alpha = sqrt(2 / (n + 2)) (Walter et al., 2007), and
// alpha is the roughness squared. A material that asks for no highlight is as rough as can be.
static void choose_roughness(const reader *self, fr_material_desc *desc) {
    const bool is_matte = self->specular.x + self->specular.y + self->specular.z == 0 || self->illumination < 2;
    if (!desc->has_roughness && (is_matte || !isnan(self->exponent))) {
        desc->has_roughness = true;
        desc->roughness = is_matte ? 1 : (float)sqrt(sqrt(2 / (fmax(self->exponent, 0) + 2)));
    }
}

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
    choose_roughness(self, &self->material->desc);
    // Maya writes a black `Kd` where a map takes its place.
    const fr_vec3 color = self->material->desc.color;
    self->material->desc.has_color &= !(self->names_color_map && color.x + color.y + color.z == 0);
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
    self->dissolve = self->transparency = self->exponent = self->illumination = NAN;
    self->specular = (fr_vec3){1, 1, 1};
    self->names_color_map = false;
}

static bool read_property(reader *self, fr_span keyword, const char *at) {
    fr_material_desc *desc = &self->material->desc;
    const struct {
        const char *keyword;
        double *number;
        float *share;
        fr_vec3 *color;
    } properties[] = {
        {"kd", .color = &desc->color},
        {"ks", .color = &self->specular},
        {"ke", .color = &desc->emission},
        {"d", .number = &self->dissolve},
        {"tr", .number = &self->transparency},
        {"ns", .number = &self->exponent},
        {"illum", .number = &self->illumination},
        {"pr", .share = &desc->roughness},
        {"pm", .share = &desc->metallic},
        {"pc", .share = &desc->clearcoat},
        {"pcr", .share = &desc->clearcoat_roughness},
    };
    at = fr_span_is(next_word(at), "-halo") ? next_word(at).end : at;
    // Exporters leave statements empty that they have nothing to say in.
    for (size_t i = 0; i < FR_COUNT_OF(properties) && !fr_obj_ends_statement(*fr_obj_skip_gap(at)); i++) {
        if (fr_span_is(keyword, properties[i].keyword)) {
            fr_vec3 *color = properties[i].color;
            desc->has_color |= color == &desc->color;
            desc->has_roughness |= properties[i].share == &desc->roughness;
            return color                 ? read_color(self, at, color == &desc->emission ? BRIGHTEST : 1, color)
                   : properties[i].share ? read_share(self, at, properties[i].share)
                                         : read_number(self, &at, properties[i].number);
        }
    }
    return true;
}

static bool read_statement(reader *self, fr_span keyword, fr_span arguments) {
    if (fr_span_is(keyword, "newmtl")) {
        start_material(self, arguments);
        return true;
    }
    for (size_t i = 0; self->material && i < FR_COUNT_OF(map_statements); i++) {
        if (fr_span_is(keyword, map_statements[i].keyword)) {
            return read_map(self, &map_statements[i], arguments);
        }
    }
    return !self->material || read_property(self, keyword, arguments.begin);
}

fr_status fr_read_mtl(fr_model *model, const fr_input_file *file, fr_error *error) {
    const fr_span text = fr_text_of(file);
    FR_TRY(fr_check_text_file(file, error));
    reader self = {.model = model, .file = file};
    for (const char *line = text.begin; line < text.end;) {
        const fr_span keyword = fr_word_at(fr_skip_byte_order_mark(line));
        const char *end = fr_line_end(line);
        if (*keyword.begin != '#' && !read_statement(&self, keyword, fr_obj_name(keyword.end, &end))) {
            return fr_fault_report(file, &self.fault, error);
        }
        line = fr_past_line_end(end);
    }
    finish_material(&self);
    return FR_OK;
}

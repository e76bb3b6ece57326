// What a material library's numbers mean. The format leaves that open, so it depends on the program that wrote them.
#include "io/formats/obj/mtl.h"
#include "math/double.h"
#include "math/scalar.h"

#include <math.h>

#define BRIGHTEST 1e6

// ---- Telling who wrote a library ------------------------------------------------------------------------------------

static bool is_nearly_whole(double value, double tolerance) {
    return fabs(value - rint(value)) < tolerance;
}

static bool gives_round_roughness(double exponent, double mirror_exponent) {
    return is_nearly_whole(200 * sqrt(exponent / mirror_exponent), 1e-4);
}

// Blender's exporter in Python kept one header through three formulas for `Ns`: (hardness - 1) / 0.51 up to 2.79, for a
// whole hardness; then 900 (1 - roughness)^2; and 1000 (1 - roughness)^2 by 3.4. The one that gives round numbers wins.
// The last two never differ by more than 0.052 in roughness.
static double guess_mirror_exponent(fr_span text) {
    size_t count = 0;
    size_t fit_hardness = 0;
    size_t fit_900 = 0;
    size_t fit_1000 = 0;
    for (const char *line = text.begin; line < text.end; line = fr_next_line(line)) {
        const fr_span keyword = fr_word_at(line);
        double exponent = 0;
        // 500 is what every version writes for a face with no material.
        if (fr_span_is(keyword, "ns") && fr_parse_number(fr_skip_blanks(keyword.end), &exponent) && exponent != 500) {
            count++;
            fit_hardness += is_nearly_whole(0.51 * exponent, 2e-6);
            fit_900 += gives_round_roughness(exponent, 900);
            fit_1000 += gives_round_roughness(exponent, 1000) || exponent > 900.01;
        }
    }
    if (fit_hardness == count && fit_900 < count && fit_1000 < count) {
        return 0;
    }
    return fit_900 > fit_1000 ? 900 : 1000;
}

// "# Blender MTL File", or with a version after the first word. The "Blender3D" of 2.4 had no colour management.
fr_mtl_dialect fr_mtl_dialect_of(fr_span text) {
    for (const char *line = text.begin; line < text.end; line = fr_next_line(line)) {
        const char *start = fr_skip_blanks(line);
        if (!fr_obj_ends_statement(*start)) {
            break;
        }
        const fr_span program = fr_word_at(start + (*start == '#'));
        const fr_span version = fr_word_at(program.end);
        if (fr_span_is(program, "blender") && fr_span_is(version, "mtl")) {
            return (fr_mtl_dialect){true, true, guess_mirror_exponent(text)};
        }
        if (fr_span_is(program, "blender") && fr_is_digit(*version.begin)) {
            const bool is_before_3_4 = fr_starts_with(version.begin, "3.") && version.begin[2] < '4';
            return (fr_mtl_dialect){true, is_before_3_4, 1000};
        }
    }
    return (fr_mtl_dialect){0};
}

// ---- Colours --------------------------------------------------------------------------------------------------------

static double share_of(double value) {
    return value > 0 ? FR_MIN(value, 1) : 0;
}

static double greatest_of(fr_dvec3 color) {
    return fmax(color.x, fmax(color.y, color.z));
}

static bool is_grey(fr_dvec3 color) {
    return greatest_of(color) - fmin(color.x, fmin(color.y, color.z)) < 0.005;
}

// Some programs write white as 255, and others only overshoot 1.
static bool is_in_bytes(fr_dvec3 color) {
    const bool is_whole = color.x == rint(color.x) && color.y == rint(color.y) && color.z == rint(color.z);
    return greatest_of(color) >= (is_whole ? 3 : 16);
}

static float decode_channel(const fr_mtl_dialect *dialect, double value, double strength) {
    const double share = share_of(value / strength);
    return (float)(strength * (dialect->is_linear ? share : fr_srgb_to_linear(share)));
}

// Past 1, which only a light's colour may go, the largest part is a strength that multiplies the rest.
static fr_vec3 decode(const fr_mtl_dialect *dialect, fr_dvec3 color, double most) {
    const double strength = fmin(fmax(1, greatest_of(color)), most);
    return (fr_vec3){decode_channel(dialect, color.x, strength), decode_channel(dialect, color.y, strength),
                     decode_channel(dialect, color.z, strength)};
}

static void interpret_colors(const fr_mtl_dialect *dialect, const fr_mtl_values *values, fr_model_material *material) {
    fr_material_desc *desc = &material->desc;
    const double white = !dialect->is_linear && is_in_bytes(values->kd) ? 255 : 1;
    const fr_dvec3 color = fr_dvec3_divide(values->kd, white);
    // Exporters fill in a grey where a map takes the colour's place. Maya's is black, which is no use even as a
    // stand-in for a map that is lost.
    fr_model_map *color_map = &material->maps[FR_COLOR_TEXTURE];
    color_map->replaces_value = dialect->has_stale_values || is_grey(color);
    desc->has_color = greatest_of(color) > (color_map->is_named ? 0 : -INFINITY);
    desc->color = desc->has_color ? decode(dialect, color, 1) : (fr_vec3){0};
    desc->emission = decode(dialect, fr_dvec3_divide(values->ke, is_in_bytes(values->ke) ? white : 1), BRIGHTEST);
    material->maps[FR_EMISSION_TEXTURE].replaces_value = dialect->has_stale_values || !(greatest_of(values->ke) > 0);
}

// ---- Surfaces -------------------------------------------------------------------------------------------------------

// A Blinn-Phong highlight of exponent n is as wide as GGX's at alpha = sqrt(2 / (n + 2)) (Walter et al., 2007), and
// alpha is the roughness squared. A material that asks for no highlight is as rough as can be.
static void interpret_blinn_phong(const fr_mtl_values *values, fr_model_material *material) {
    const bool is_matte = greatest_of(values->ks) <= 0 || values->illum < 2;
    if (is_matte || !isnan(values->ns)) {
        material->desc.has_roughness = true;
        material->desc.roughness = is_matte ? 1 : (float)sqrt(sqrt(2 / (fmax(values->ns, 0) + 2)));
    }
    material->may_cut_out = true;
}

// Blender puts each input of its shader in the statement that is most like it. Alpha that matters has a `map_d`.
static void interpret_principled(double mirror_exponent, const fr_mtl_values *values, fr_material_desc *desc) {
    if (!isnan(values->ns)) {
        desc->has_roughness = true;
        desc->roughness = (float)(1 - sqrt(share_of(values->ns / mirror_exponent)));
    }
    // `Ka` is the metalness, or 1 for none. `illum` tells those two apart, unless it says that there is no specular.
    const bool is_metallic = values->illum == 3 || values->illum == 6 || (values->illum == 1 && values->ka.x < 1);
    desc->metallic = is_metallic ? (float)share_of(values->ka.x) : 0;
    // A specular of 0.5 is the usual 4%.
    if (!isnan(values->ks.x)) {
        const float tint = (float)(2 * share_of(values->ks.x));
        desc->has_specular_color = true;
        desc->specular_color = (fr_vec3){tint, tint, tint};
    }
    desc->transmission = (float)share_of(values->tf.x);
    desc->ior = desc->transmission > 0 && values->ni >= 1 ? (float)fmin(values->ni, 1000) : 0;
}

void fr_mtl_interpret(const fr_mtl_dialect *dialect, const fr_mtl_values *values, fr_model_material *material) {
    fr_material_desc *desc = &material->desc;
    interpret_colors(dialect, values, material);
    if (dialect->mirror_exponent > 0) {
        interpret_principled(dialect->mirror_exponent, values, desc);
    } else {
        interpret_blinn_phong(values, material);
    }
    desc->transparency = (float)(isnan(values->d) ? share_of(values->tr) : 1 - share_of(values->d));
    material->maps[FR_OPACITY_TEXTURE].replaces_value = dialect->has_stale_values && dialect->mirror_exponent > 0;

    // The physical extension goes before anything that only implies these.
    desc->has_roughness |= !isnan(values->pr);
    desc->roughness = isnan(values->pr) ? desc->roughness : (float)share_of(values->pr);
    desc->metallic = isnan(values->pm) ? desc->metallic : (float)share_of(values->pm);
    desc->clearcoat = (float)share_of(values->pc);
    desc->clearcoat_roughness = (float)share_of(values->pcr);
    material->maps[FR_ROUGHNESS_TEXTURE].replaces_value = material->maps[FR_METAL_TEXTURE].replaces_value = true;
}

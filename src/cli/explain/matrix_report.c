#include "matrix_report.h"

#include "json_text.h"

#include <math.h>
#include <stdio.h>

#define DEGREES (180 / M_PI)

static const char *const use_names[] = {NULL, "model matrix", "view matrix", "camera pose", "projection"};

static bool is_projection(const cli_matrix_reading *read) {
    return read->facts.kind == FR_MATRIX_PERSPECTIVE ||
           (read->facts.kind == FR_MATRIX_AXIS_ALIGNED && read->matrix.m[10] != 0);
}

static const char *name_of_kind(const cli_matrix_reading *read) {
    static const char *const names[] = {"other", "affine", "affine", "perspective", "combined", "non-finite"};
    return cli_looks_orthographic(read) ? "orthographic" : names[read->facts.kind];
}

static double fov_degrees(double size) {
    return 2 * DEGREES * atan(size / 2);
}

// ---- Text -----------------------------------------------------------------------------------------------------------

static double tidy(double number) {
    return fabs(number) < 1e-6 ? 0 : number;
}

static void print_vector(const char *label, fr_vec3 v, const char *after) {
    printf("%s%.5g, %.5g, %.5g%s\n", label, tidy(v.x), tidy(v.y), tidy(v.z), after);
}

// A mirror along y or z is plainer as that, than as one along x and a half turn.
static fr_decomposition parts_of(fr_mat4 matrix) {
    const float *m = matrix.m;
    fr_decomposition parts = fr_mat4_decompose(matrix, NULL);
    if (parts.scale.x < 0 && m[1] == 0 && m[2] == 0 && m[4] == 0 && m[6] == 0 && m[8] == 0 && m[9] == 0) {
        parts.scale = (fr_vec3){m[0], m[5], m[10]};
        parts.rotation = (fr_quat){0, 0, 0, 1};
    }
    return parts;
}

static bool is_sheared(fr_mat4 matrix) {
    const float *m = matrix.m;
    const fr_vec3 x = fr_vec3_normalize((fr_vec3){m[0], m[1], m[2]});
    const fr_vec3 y = fr_vec3_normalize((fr_vec3){m[4], m[5], m[6]});
    const fr_vec3 z = fr_vec3_normalize((fr_vec3){m[8], m[9], m[10]});
    // More than comes of rounding to two decimals.
    return fmaxf(fabsf(fr_vec3_dot(x, y)), fmaxf(fabsf(fr_vec3_dot(y, z)), fabsf(fr_vec3_dot(z, x)))) > 0.02F;
}

static void print_transform(fr_mat4 matrix) {
    const fr_decomposition parts = parts_of(matrix);
    const fr_axis_angle turn = fr_quat_to_axis_angle(parts.rotation);
    print_vector("  translation    ", parts.translation, "");
    printf("  rotation       %.4g degrees", tidy(turn.angle) * DEGREES);
    if (tidy(turn.angle) != 0) {
        print_vector(" about ", turn.axis, "");
    } else {
        printf("\n");
    }
    print_vector("  scale          ", parts.scale,
                 fr_mat4_determinant(matrix) < 0 ? " (a mirror, which reverses winding)" : "");
    if (is_sheared(matrix)) {
        printf("  It shears too, which those leave out.\n");
    }
    const fr_vec3 size = parts.scale;
    if (fabsf(fabsf(size.x) - 1) + fabsf(fabsf(size.y) - 1) + fabsf(fabsf(size.z) - 1) < 0.02F) {
        print_vector("  If it is a view matrix, the eye is at ", fr_mat4_origin(fr_mat4_inverse_precise(matrix, NULL)),
                     "");
    }
}

static void print_depth(const fr_matrix_facts *facts, fr_clip_depth range) {
    const fr_depth_reading *depth = range == FR_CLIP_ZERO_TO_W ? &facts->zero_to_w : &facts->minus_w_to_w;
    printf("  depth %-8s ", range == FR_CLIP_ZERO_TO_W ? "0..1" : "-1..1");
    if (!depth->fits) {
        printf("does not fit\n");
        return;
    }
    printf("near %.4g, ", tidy(depth->near_distance));
    printf(isinf(depth->far_distance) ? "far infinite" : "far %.4g", depth->far_distance);
    printf("%s", depth->reversed ? ", reversed" : "");
    bool any = false;
    for (size_t i = 0; fr_convention_preset_name(i); i++) {
        const fr_convention preset = fr_convention_from_name(fr_convention_preset_name(i), NULL);
        if (preset.clip_depth == range && cli_points_as(facts, preset)) {
            printf("%s%s", any ? ", " : " (", fr_convention_preset_name(i));
            any = true;
        }
    }
    printf("%s\n", any ? ")" : "");
}

static void print_projection(const fr_matrix_facts *facts) {
    if (facts->kind == FR_MATRIX_PERSPECTIVE) {
        printf("  field of view  %.4g degrees high, %.4g wide\n", fov_degrees(facts->height),
               fov_degrees(facts->width));
    } else {
        printf("  size           %.5g wide, %.5g high\n", facts->width, facts->height);
    }
    printf("  aspect         %.4g\n", facts->width / facts->height);
    if (facts->center[0] != 0 || facts->center[1] != 0) {
        printf("  off centre     the camera's axis is at %.4g, %.4g in NDC\n", facts->center[0], facts->center[1]);
    }
    printf("  handedness     %s%s%s\n",
           facts->looks_along_plus_z ? "left-handed: looks along +Z" : "right-handed: looks along -Z",
           facts->negates_x ? "; negates x" : "", facts->negates_y ? "; negates y" : "");
    print_depth(facts, FR_CLIP_MINUS_W_TO_W);
    print_depth(facts, FR_CLIP_ZERO_TO_W);
}

static void print_kind(const cli_matrix_reading *read) {
    if (cli_looks_orthographic(read)) {
        printf("An orthographic projection:\n");
        print_projection(&read->facts);
        printf("Or an affine transform:\n");
        print_transform(read->matrix);
    } else if (cli_is_affine(read)) {
        printf("An affine transform:\n");
        print_transform(read->matrix);
        if (is_projection(read) &&
            (read->matrix.m[0] != read->matrix.m[10] || read->matrix.m[5] != read->matrix.m[10])) {
            printf("Or an orthographic projection:\n");
            print_projection(&read->facts);
        }
    } else if (read->facts.kind == FR_MATRIX_PERSPECTIVE) {
        printf("A perspective projection:\n");
        print_projection(&read->facts);
    } else if (read->facts.kind == FR_MATRIX_COMBINED) {
        const fr_mat4 inverse = fr_mat4_inverse_precise(read->matrix, NULL);
        const float *m = inverse.m;
        printf("A perspective projection times a view, and perhaps a model:\n");
        print_vector("  eye            ", fr_vec3_scale((fr_vec3){m[8], m[9], m[10]}, 1 / m[11]), "");
        print_vector("  looks along    ",
                     fr_vec3_normalize((fr_vec3){read->matrix.m[3], read->matrix.m[7], read->matrix.m[11]}), "");
    } else if (read->facts.kind == FR_MATRIX_NON_FINITE) {
        printf("It has a number that is not finite, so nothing that it transforms is drawn.\n");
    } else {
        printf("Neither an affine transform nor a projection.%s\n", read->guessed ? "" : " Try the other --layout.");
    }
}

void cli_print_matrix(const cli_matrix_reading *read, const cli_conversion *done) {
    const bool row_vectors = read->vectors == FR_ROW_VECTORS;
    printf("Read by %s, for %s vectors, which is the same as by %s for %s vectors.%s\n",
           cli_layouts[read->layout - 1].text, row_vectors ? "row" : "column", cli_layouts[2 - read->layout].text,
           row_vectors ? "column" : "row", read->guessed ? " --layout chooses." : "");
    print_kind(read);
    if (!done->to) {
        return;
    }
    printf("As a %s%s from %s%s to %s, in the order that it was pasted:\n", use_names[done->use],
           done->is_use_given || done->use == CLI_AS_PROJECTION ? "" : " (see --as)", done->from,
           done->is_from_given ? "" : " (a guess; see --from)", done->to);
    for (int i = 0; i < 16; i++) {
        printf(" %13.7g%s", done->numbers[i] + 0.0F, i % 4 == 3 ? "\n" : "");
    }
}

// ---- JSON -----------------------------------------------------------------------------------------------------------

static json_t *vector_json(fr_vec3 v) {
    return cli_json_reals((double[]){v.x, v.y, v.z}, 3);
}

static json_t *transform_json(fr_mat4 matrix) {
    const fr_decomposition parts = parts_of(matrix);
    const fr_axis_angle turn = fr_quat_to_axis_angle(parts.rotation);
    return json_pack("{s:o, s:{s:o, s:o}, s:o, s:b}", "translation", vector_json(parts.translation), "rotation", "axis",
                     vector_json(turn.axis), "degrees", cli_json_real(turn.angle * DEGREES), "scale",
                     vector_json(parts.scale), "sheared", is_sheared(matrix));
}

static json_t *with_depth(json_t *ranges, const char *range, const fr_depth_reading *depth) {
    return depth->fits
               ? cli_json_appended(ranges, json_pack("{s:s, s:o, s:o, s:b}", "range", range, "near",
                                                     cli_json_real(depth->near_distance), "far",
                                                     cli_json_real(depth->far_distance), "reversed", depth->reversed))
               : ranges;
}

static json_t *projection_json(const fr_matrix_facts *facts) {
    const bool perspective = facts->kind == FR_MATRIX_PERSPECTIVE;
    // clang-format off
    return json_pack("{s:o, s:o, s:o, s:s, s:b, s:b, s:o}",
        perspective ? "fov_degrees" : "height", cli_json_real(perspective ? fov_degrees(facts->height) : facts->height),
        "aspect", cli_json_real(facts->width / facts->height),
        "center", cli_json_reals(facts->center, 2),
        "handedness", facts->looks_along_plus_z ? "left" : "right",
        "negates_x", facts->negates_x,
        "negates_y", facts->negates_y,
        "depth_ranges", with_depth(with_depth(json_array(), "-1..1", &facts->minus_w_to_w), "0..1", &facts->zero_to_w));
    // clang-format on
}

static json_t *conversion_json(const cli_conversion *done) {
    double numbers[16];
    for (int i = 0; i < 16; i++) {
        numbers[i] = done->numbers[i];
    }
    return json_pack("{s:s, s:s, s:s, s:o}", "from", done->from, "to", done->to, "as", use_names[done->use],
                     "converted", cli_json_reals(numbers, 16));
}

cli_exit cli_print_matrix_json(const cli_matrix_reading *read, const cli_conversion *done) {
    json_t *report = json_pack("{s:s, s:s, s:s}", "kind", name_of_kind(read), "layout",
                               read->layout == FR_BY_ROWS ? "rows" : "columns", "vectors",
                               read->vectors == FR_ROW_VECTORS ? "row" : "column");
    report = cli_is_affine(read) ? cli_json_updated(report, transform_json(read->matrix)) : report;
    report = is_projection(read) ? cli_json_updated(report, projection_json(&read->facts)) : report;
    return cli_print_json(done->to ? cli_json_updated(report, conversion_json(done)) : report, CLI_JSON_FLOATS);
}

#include "matrix.h"

#include "matrix_report.h"

#include <math.h>
#include <string.h>

// ---- The numbers ----------------------------------------------------------------------------------------------------

static cli_matrix_reading choose_reading(const cli_pasted *pasted, const fr_pasted_matrix *parsed,
                                         fr_vector_side usual) {
    const fr_vector_side vectors = pasted->vectors ? (fr_vector_side)pasted->vectors : usual;
    if (pasted->layout) {
        const cli_matrix_reading read = cli_read_matrix_as(parsed, (fr_matrix_layout)pasted->layout, vectors);
        // A preset only usually has row vectors, and the shader may have used column vectors.
        const cli_matrix_reading other =
            cli_read_matrix_as(parsed, (fr_matrix_layout)pasted->layout, FR_COLUMN_VECTORS);
        return !pasted->vectors && cli_sense_of(&other) > cli_sense_of(&read) ? other : read;
    }
    const cli_matrix_reading rows = cli_read_matrix_as(parsed, FR_BY_ROWS, vectors);
    const cli_matrix_reading columns = cli_read_matrix_as(parsed, FR_BY_COLUMNS, vectors);
    cli_matrix_reading chosen =
        cli_sense_of(&columns) + (parsed->layout == FR_BY_COLUMNS ? 0.5 : 0) > cli_sense_of(&rows) ? columns : rows;
    chosen.guessed = true;
    return chosen;
}

// ---- Converting -----------------------------------------------------------------------------------------------------

// How far a distance is from having two significant digits. People choose round numbers for their planes.
static double oddness(double distance) {
    if (!isnormal(distance)) {
        return 0;
    }
    const double digits = fabs(distance) / pow(10, floor(log10(fabs(distance))));
    return fabs(digits - round(digits)) < 1e-4 ? 0 : 1e-5 + fabs((digits * 10) - round(digits * 10));
}

static const char *likeliest_preset(const cli_matrix_reading *read, cli_matrix_use use) {
    const char *best = fr_convention_preset_name(0);
    double least = INFINITY;
    for (size_t i = 0; use == CLI_AS_PROJECTION && fr_convention_preset_name(i); i++) {
        const fr_convention preset = fr_convention_from_name(fr_convention_preset_name(i), NULL);
        const fr_depth_reading *depth =
            preset.clip_depth == FR_CLIP_ZERO_TO_W ? &read->facts.zero_to_w : &read->facts.minus_w_to_w;
        const double odd = oddness(depth->near_distance) + (cli_points_as(&read->facts, preset) ? 0 : 1);
        if (depth->fits && odd < least) {
            least = odd;
            best = fr_convention_preset_name(i);
        }
    }
    return best;
}

static cli_exit convert(const cli_pasted *pasted, const cli_matrix_reading *read, cli_conversion *done) {
    static const fr_space spaces[][2] = {
        [CLI_AS_MODEL] = {FR_SPACE_WORLD, FR_SPACE_WORLD},
        [CLI_AS_VIEW] = {FR_SPACE_WORLD, FR_SPACE_VIEW},
        [CLI_AS_POSE] = {FR_SPACE_VIEW, FR_SPACE_WORLD},
        [CLI_AS_PROJECTION] = {FR_SPACE_VIEW, FR_SPACE_CLIP},
    };
    if (read->facts.kind == FR_MATRIX_NON_FINITE) {
        return CLI_FAIL(CLI_BAD_USAGE, "--matrix: has a number that is not finite, so it cannot be converted");
    }
    const bool projects = !cli_is_affine(read) || cli_looks_orthographic(read);
    done->use = pasted->use ? (cli_matrix_use)pasted->use : projects ? CLI_AS_PROJECTION : CLI_AS_MODEL;
    done->from = pasted->from ? pasted->from : likeliest_preset(read, done->use);
    done->to = pasted->to;
    done->is_from_given = pasted->from;
    done->is_use_given = pasted->use;
    const bool from_world = read->facts.kind == FR_MATRIX_COMBINED && !pasted->use;
    const fr_mat4 converted =
        fr_convert_matrix(fr_convention_from_name(done->from, NULL), fr_convention_from_name(done->to, NULL),
                          from_world ? FR_SPACE_WORLD : spaces[done->use][0], spaces[done->use][1], read->matrix, NULL);
    // Reading either transposes the numbers or leaves them, so reading again puts them back in the pasted order.
    fr_pasted_matrix again = {0};
    memcpy(again.numbers, converted.m, sizeof again.numbers);
    memcpy(done->numbers, cli_read_matrix_as(&again, read->layout, read->vectors).matrix.m, sizeof done->numbers);
    return CLI_OK;
}

// ---- The command ----------------------------------------------------------------------------------------------------

static cli_exit find_preset(const char *flag, const char *name, fr_convention *preset) {
    fr_error error = {0};
    *preset = name ? fr_convention_from_name(name, &error) : fr_convention_opengl();
    return error.status == FR_OK ? CLI_OK : CLI_FAIL(CLI_BAD_USAGE, "%s: %s", flag, error.message);
}

cli_exit cli_explain_matrix(const cli_pasted *pasted, bool json) {
    fr_convention from;
    fr_convention to;
    CLI_TRY(find_preset("--from", pasted->from, &from));
    CLI_TRY(find_preset("--to", pasted->to, &to));
    fr_pasted_matrix parsed;
    fr_error error;
    if (fr_explain_parse_matrix(pasted->text, &parsed, &error) != FR_OK) {
        return CLI_FAIL(CLI_BAD_USAGE, "--matrix: %s", error.message);
    }
    const cli_matrix_reading read = choose_reading(pasted, &parsed, (fr_vector_side)from.vectors);
    cli_conversion done = {0};
    CLI_TRY(pasted->to ? convert(pasted, &read, &done) : CLI_OK);
    if (json) {
        return cli_print_matrix_json(&read, &done);
    }
    cli_print_matrix(&read, &done);
    return CLI_OK;
}

#include "matrix.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MINUS_SIGN "\xe2\x88\x92" // as web pages print it

// ---- The numbers ----------------------------------------------------------------------------------------------------

static bool is_name_character(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

// Names, such as mat4x4, float32 and M11, are passed over with the brackets and commas, and so is an index, as in
// "[0] = {...}".
static cli_exit read_numbers(const char *text, float numbers[16]) {
    int count = 0;
    while (*text) {
        int skipped = 0;
        (void)sscanf(text, "[%*[0-9]]%*[ ]=%n", &skipped);
        const bool minus = strncmp(text, MINUS_SIGN, 3) == 0;
        const char *start = text + (minus ? 3 : 0);
        char *end = NULL;
        const float number = strtof(start, &end);
        const bool named = isalpha((unsigned char)*start) || *start == '_';
        if (skipped || end == start || isspace((unsigned char)*start) || (named && is_name_character(*end))) {
            text += skipped ? skipped : 1;
            while (named && is_name_character(*text)) {
                text++;
            }
            continue;
        }
        end += *end == 'f' || *end == 'F';
        if (is_name_character(*end) || *end == '.') {
            return CLI_FAIL(CLI_BAD_USAGE, "--matrix: '%.*s' is not a number", (int)strcspn(start, " ,;\n)]}"), start);
        }
        if (count < 16) {
            numbers[count] = minus ? -number : number;
        }
        count++;
        text = end;
    }
    return count == 16 ? CLI_OK : CLI_FAIL(CLI_BAD_USAGE, "--matrix: needs 16 numbers, but has %d", count);
}

static cli_reading read_as(const float numbers[16], cli_layout layout, fr_vector_side vectors) {
    cli_reading read = {.layout = layout, .vectors = vectors};
    read.matrix = fr_mat4_load(numbers, cli_storage_of(layout, vectors));
    (void)fr_explain_matrix(&read.matrix, &read.facts, NULL);
    return read;
}

static int sense_of(const cli_reading *read) {
    return read->facts.kind == FR_MATRIX_OTHER ? 0 : read->facts.kind == FR_MATRIX_COMBINED ? 1 : 2;
}

static cli_reading choose_reading(const cli_pasted *pasted, const float numbers[16], fr_vector_side usual) {
    const fr_vector_side vectors = pasted->vectors ? (fr_vector_side)pasted->vectors : usual;
    if (pasted->layout) {
        const cli_reading read = read_as(numbers, (cli_layout)pasted->layout, vectors);
        // A preset's row vectors are a habit, and the shader may have had the other.
        const cli_reading other = read_as(numbers, (cli_layout)pasted->layout, FR_COLUMN_VECTORS);
        return !pasted->vectors && sense_of(&other) > sense_of(&read) ? other : read;
    }
    const cli_reading rows = read_as(numbers, CLI_BY_ROWS, vectors);
    const cli_reading columns = read_as(numbers, CLI_BY_COLUMNS, vectors);
    const bool printed_by_glm = strstr(pasted->text, "mat4") != NULL;
    cli_reading chosen = sense_of(&columns) + (printed_by_glm ? 0.5 : 0) > sense_of(&rows) ? columns : rows;
    chosen.guessed = true;
    return chosen;
}

// ---- What it is -----------------------------------------------------------------------------------------------------

// How far a number is from one of two digits, as people choose for their planes.
static double oddness(double distance) {
    if (!isnormal(distance)) {
        return 0;
    }
    const double digits = fabs(distance) / pow(10, floor(log10(fabs(distance))));
    return fabs(digits - round(digits)) < 1e-4 ? 0 : 1e-5 + fabs((digits * 10) - round(digits * 10));
}

static const char *likeliest_preset(const cli_reading *read, cli_matrix_use use) {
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

static cli_exit convert(const cli_pasted *pasted, const cli_reading *read, cli_conversion *done) {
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
    const bool from_world = read->facts.kind == FR_MATRIX_COMBINED && !pasted->use;
    const fr_mat4 converted =
        fr_convert_matrix(fr_convention_from_name(done->from, NULL), fr_convention_from_name(done->to, NULL),
                          from_world ? FR_SPACE_WORLD : spaces[done->use][0], spaces[done->use][1], read->matrix, NULL);
    fr_mat4_store(converted, done->numbers, cli_storage_of(read->layout, read->vectors));
    return CLI_OK;
}

static cli_exit find_preset(const char *flag, const char *name, fr_convention *preset) {
    fr_error error = {0};
    *preset = name ? fr_convention_from_name(name, &error) : fr_convention_opengl();
    return error.status == FR_OK ? CLI_OK : CLI_FAIL(CLI_BAD_USAGE, "%s: %s", flag, error.message);
}

cli_exit cli_explain_matrix(const cli_pasted *pasted, bool json) {
    fr_convention from;
    fr_convention to;
    float numbers[16];
    CLI_TRY(find_preset("--from", pasted->from, &from));
    CLI_TRY(find_preset("--to", pasted->to, &to));
    CLI_TRY(read_numbers(pasted->text, numbers));
    const cli_reading read = choose_reading(pasted, numbers, (fr_vector_side)from.vectors);
    cli_conversion done = {0};
    CLI_TRY(pasted->to ? convert(pasted, &read, &done) : CLI_OK);
    if (json) {
        return cli_print_matrix_json(&read, &done);
    }
    cli_print_matrix_text(pasted, &read, &done);
    return CLI_OK;
}

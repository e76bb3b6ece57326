#include "draw_file.h"

#include "../field_flags.h"
#include "json_fields.h"
#include "json_text.h"
#include "matrix_reading.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FORMAT_VERSION 1
#define DEFAULT_SIZE 800 // as fr_explain_desc has it
#define NAME_SIZE 64

#define REFUSE(draw, ...) CLI_REFUSE_FILE((draw)->path, __VA_ARGS__)

static const char *const draw_fields[] = {
    "version", "comment",    "convention", "vectors",     "layout",   "model",  "view",    "projection",
    "order",   "vertices",   "indices",    "mesh",        "viewport", "target", "scissor", "depth_range",
    "cull",    "front_face", "depth_test", "depth_clear", "intent",   NULL,
};
static const char *const intent_fields[] = {"near", "far", "fov_degrees", "eye", "target", "comment", NULL};

// ---- Values ---------------------------------------------------------------------------------------------------------

static cli_exit read_choice(const cli_draw *draw, const char *name, const cli_word *words, uint32_t *chosen) {
    return cli_json_read_word(draw->path, name, cli_json_field(draw->root, name), words, chosen);
}

static bool is_whole(double number, double low, double high) {
    return number >= low && number <= high && number == floor(number);
}

// Past a float's range a program would have had an infinity.
static float narrowed(double number) {
    return fabs(number) > 0x1.fffffep127 ? (float)copysign(INFINITY, number) : (float)number;
}

static fr_vec3 point_of(const double numbers[3]) {
    return (fr_vec3){narrowed(numbers[0]), narrowed(numbers[1]), narrowed(numbers[2])};
}

// ---- Matrices -------------------------------------------------------------------------------------------------------

static const cli_word roles[] = {{"model", 0}, {"view", 1}, {"projection", 2}, {0}};

static bool is_nested(const json_t *value) {
    return json_array_size(value) == 4 && json_is_array(json_array_get(value, 0));
}

static cli_exit read_matrix(const cli_draw *draw, const char *name, uint32_t layout, fr_pasted_matrix *matrix) {
    const json_t *value = cli_json_field(draw->root, name);
    double numbers[16];
    fr_error error;
    if (json_is_string(value)) {
        const fr_status status = fr_explain_parse_matrix(json_string_value(value), matrix, &error);
        matrix->layout = matrix->layout ? matrix->layout : (fr_matrix_layout)layout;
        return status == FR_OK ? CLI_OK : REFUSE(draw, "%s: %s", name, error.message);
    }
    if (is_nested(value)) {
        layout = FR_BY_ROWS;
        for (size_t row = 0; row < 4; row++) {
            char place[NAME_SIZE];
            (void)snprintf(place, sizeof place, "%s[%zu]", name, row);
            CLI_TRY(
                cli_json_read_numbers(draw->path, place, json_array_get(value, row), 4, "a row", numbers + (4 * row)));
        }
    } else if (json_array_size(value) != 16) {
        return REFUSE(draw, "%s: must be four rows of four numbers, 16 numbers with a layout, or pasted text", name);
    } else if (!layout) {
        return REFUSE(draw, "%s: 16 flat numbers need \"layout\": \"rows\" or \"columns\"", name);
    } else {
        CLI_TRY(cli_json_read_numbers(draw->path, name, value, 16, "a matrix", numbers));
    }
    for (int i = 0; i < 16; i++) {
        matrix->numbers[i] = narrowed(numbers[i]);
    }
    matrix->layout = (fr_matrix_layout)layout;
    return CLI_OK;
}

static int count_senseless(const fr_pasted_matrix matrices[3], const bool are_nested[3], fr_matrix_layout layout,
                           fr_vector_side vectors) {
    int count = 0;
    for (int role = 0; role < 3; role++) {
        const cli_matrix_reading read = cli_read_matrix_as(&matrices[role], layout, vectors);
        count += are_nested[role] && cli_sense_of(&read) == 0;
    }
    return count;
}

// A matrix that is not given may be left out of the order, and then keeps its usual place.
static cli_exit read_order(cli_draw *draw) {
    const json_t *list = cli_json_field(draw->root, "order");
    if (!list) {
        return CLI_OK;
    }
    if (!json_is_array(list)) {
        return REFUSE(draw, "order: must be a list, such as %s", "[\"model\", \"view\", \"projection\"]");
    }
    uint32_t listed[3] = {0};
    uint32_t seen = 0;
    for (size_t i = 0; i < json_array_size(list); i++) {
        uint32_t role = 0;
        CLI_TRY(cli_json_read_word(draw->path, "order", json_array_get(list, i), roles, &role));
        if (seen >> role & 1) {
            return REFUSE(draw, "order: has \"%s\" twice", roles[role].text);
        }
        seen |= 1U << role;
        listed[i] = role;
    }
    uint32_t order[3];
    for (uint32_t role = 0, next = 0; role < 3; role++) {
        if (!(seen >> role & 1) && cli_json_field(draw->root, roles[role].text)) {
            return REFUSE(draw, "order: lacks \"%s\"", roles[role].text);
        }
        order[role] = seen >> role & 1 ? listed[next++] : role;
    }
    draw->desc.order = (fr_matrix_order)((2 * order[0]) + (order[1] > order[2]));
    return CLI_OK;
}

static cli_exit read_matrices(cli_draw *draw) {
    fr_explain_desc *desc = &draw->desc;
    uint32_t side = desc->convention.vectors;
    uint32_t layout = 0;
    CLI_TRY(read_choice(draw, "vectors", cli_vector_sides, &side));
    CLI_TRY(read_choice(draw, "layout", cli_layouts, &layout));
    desc->convention.vectors = (uint8_t)side;
    const fr_mat4 **const places[] = {&desc->model, &desc->view, &desc->projection};
    fr_pasted_matrix given[3] = {0};
    bool are_nested[3];
    bool has_flat = false;
    for (int role = 0; role < 3; role++) {
        const json_t *value = cli_json_field(draw->root, roles[role].text);
        CLI_TRY(value ? read_matrix(draw, roles[role].text, layout, &given[role]) : CLI_OK);
        *places[role] = value ? &draw->matrices[role] : NULL;
        are_nested[role] = is_nested(value);
        has_flat |= json_array_size(value) == 16;
    }
    // Nested lists are rows, unless `layout` can be about nothing else and they make no sense as rows.
    const bool are_columns = layout == FR_BY_COLUMNS && !has_flat &&
                             count_senseless(given, are_nested, FR_BY_ROWS, (fr_vector_side)side) >
                                 count_senseless(given, are_nested, FR_BY_COLUMNS, (fr_vector_side)side);
    for (int role = 0; role < 3; role++) {
        draw->matrices[role] = fr_explain_settle_matrix(
            &given[role], are_nested[role] && are_columns ? FR_BY_COLUMNS : FR_LAYOUT_UNKNOWN, side == FR_ROW_VECTORS);
    }
    return read_order(draw);
}

// ---- Geometry -------------------------------------------------------------------------------------------------------

static cli_exit read_vertices(cli_draw *draw, const json_t *list) {
    const size_t count = json_array_size(list);
    if (!count) {
        return REFUSE(draw, "vertices: must be a list of points, such as %s", "[[0, 1, 0], [-1, 0, 0], [1, 0, 0]]");
    }
    draw->vertices = calloc(count, sizeof *draw->vertices);
    if (!draw->vertices) {
        return CLI_OUT_OF_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        char place[NAME_SIZE];
        double numbers[3];
        (void)snprintf(place, sizeof place, "vertices[%zu]", i);
        CLI_TRY(cli_json_read_numbers(draw->path, place, json_array_get(list, i), 3, "x, y and z", numbers));
        draw->vertices[i] = point_of(numbers);
    }
    draw->desc.vertex_count = (uint32_t)count;
    return CLI_OK;
}

// Flat, or three to a list.
static cli_exit read_indices(cli_draw *draw, const json_t *list) {
    const size_t each = json_is_array(json_array_get(list, 0)) ? 3 : 1;
    const size_t count = json_array_size(list);
    if (!count) {
        return REFUSE(draw, "indices: must be a list of vertices' numbers, such as %s", "[0, 1, 2]");
    }
    draw->indices = calloc(count * each, sizeof *draw->indices);
    if (!draw->indices) {
        return CLI_OUT_OF_MEMORY;
    }
    for (size_t i = 0; i < count * each; i++) {
        const json_t *item = json_array_get(list, i / each);
        if (each == 3 && json_array_size(item) != 3) {
            return REFUSE(draw, "indices[%zu]: must be a triangle's three numbers", i / each);
        }
        const json_t *index = each == 3 ? json_array_get(item, i % each) : item;
        if (!json_is_number(index) || !is_whole(json_number_value(index), 0, draw->desc.vertex_count - 1)) {
            return REFUSE(draw, "indices[%zu]: a vertex's number must be whole, and from 0 to %u", i / each,
                          draw->desc.vertex_count - 1);
        }
        draw->indices[i] = (uint32_t)json_number_value(index);
    }
    draw->desc.index_count = (uint32_t)(count * each);
    return CLI_OK;
}

static cli_exit read_mesh(cli_draw *draw, const char *name) {
    const int folder_length = cli_os_is_absolute(name) ? 0 : (int)(cli_base_name(draw->path) - draw->path);
    char path[CLI_PATH_BYTES];
    if (snprintf(path, sizeof path, "%.*s%s", folder_length, draw->path, name) >= (int)sizeof path) {
        return REFUSE(draw, "mesh: the path is longer than %d bytes", CLI_PATH_BYTES - 1);
    }
    if (cli_is_read_once(path)) { // which may never end
        return REFUSE(draw, "mesh: %s is not a regular file", path);
    }
    cli_mentions_add(&draw->models.mentions, path);
    const fr_load_desc desc = cli_models_load_desc(&draw->models);
    fr_error error;
    if (fr_scene_load(draw->models.scene, path, &desc, &error) != FR_OK) {
        return REFUSE(draw, "mesh: %s", cli_error_text(&error));
    }
    const fr_scene_summary summary = fr_scene_summarize(draw->models.scene);
    if (!summary.triangles || summary.triangles > UINT32_MAX / 3 || summary.vertices > UINT32_MAX) {
        return REFUSE(draw, "mesh: %s has %s triangles", path, summary.triangles ? "too many" : "no");
    }
    // Instances are written out, and the context does not count these blocks, so they have a limit of their own.
    const uint64_t bytes = summary.vertices * (sizeof *draw->vertices + sizeof *draw->desc.traces) +
                           3 * summary.triangles * sizeof *draw->indices;
    if (bytes > fr_context_limits(draw->models.context).memory / 2) {
        return REFUSE(draw, "mesh: tracing %s takes %" PRIu64 " MiB, which is over half the limit; raise --max-memory",
                      path, (bytes >> 20) + 1);
    }
    draw->vertices = calloc(summary.vertices, sizeof *draw->vertices);
    draw->indices = calloc(3 * summary.triangles, sizeof *draw->indices);
    if (!draw->vertices || !draw->indices) {
        return CLI_OUT_OF_MEMORY;
    }
    draw->desc.vertex_count = fr_scene_copy_triangles(draw->models.scene, draw->vertices, draw->indices);
    draw->desc.index_count = (uint32_t)(3 * summary.triangles);
    return CLI_OK;
}

static cli_exit read_geometry(cli_draw *draw) {
    const json_t *vertices = cli_json_field(draw->root, "vertices");
    const json_t *indices = cli_json_field(draw->root, "indices");
    const json_t *mesh = cli_json_field(draw->root, "mesh");
    if (mesh && (vertices || indices)) {
        return REFUSE(draw, "mesh: takes the place of %s, so give only one", vertices ? "vertices" : "indices");
    }
    if (mesh) {
        CLI_TRY(json_string_length(mesh) ? read_mesh(draw, json_string_value(mesh))
                                         : REFUSE(draw, "mesh: must be %s", "a file's path"));
    } else {
        CLI_TRY(vertices ? read_vertices(draw, vertices)
                         : REFUSE(draw, "vertices: %s", "missing; give them or a mesh"));
        CLI_TRY(indices ? read_indices(draw, indices) : CLI_OK);
    }
    draw->desc.vertices = draw->vertices;
    draw->desc.indices = draw->indices;
    draw->desc.traces = calloc(draw->desc.vertex_count, sizeof *draw->desc.traces);
    return draw->desc.traces ? CLI_OK : CLI_OUT_OF_MEMORY;
}

// ---- State ----------------------------------------------------------------------------------------------------------

static cli_exit read_target(cli_draw *draw, const json_t *list) {
    double size[2];
    CLI_TRY(cli_json_read_numbers(draw->path, "target", list, 2, "width and height", size));
    if (!is_whole(size[0], 1, FR_MAX_IMAGE_SIZE) || !is_whole(size[1], 1, FR_MAX_IMAGE_SIZE)) {
        return REFUSE(draw, "target: width and height must be whole numbers from 1 to %d", FR_MAX_IMAGE_SIZE);
    }
    draw->desc.width = (uint32_t)size[0];
    draw->desc.height = (uint32_t)size[1];
    return CLI_OK;
}

static cli_exit read_scissor(cli_draw *draw, const json_t *list) {
    double r[4];
    CLI_TRY(cli_json_read_numbers(draw->path, "scissor", list, 4, "x, y, width and height", r));
    for (int i = 0; i < 4; i++) {
        if (!is_whole(r[i], INT32_MIN, i < 2 ? INT32_MAX : UINT32_MAX)) {
            return REFUSE(draw, "scissor[%d]: must be a whole number of 32 bits", i);
        }
    }
    // A negative size holds no pixel.
    draw->scissor = (fr_rect){(int32_t)r[0], (int32_t)r[1], (uint32_t)fmax(r[2], 0), (uint32_t)fmax(r[3], 0)};
    draw->desc.scissor = &draw->scissor;
    return CLI_OK;
}

static cli_exit read_viewport(cli_draw *draw) {
    const json_t *area = cli_json_field(draw->root, "viewport");
    const json_t *range = cli_json_field(draw->root, "depth_range");
    fr_explain_desc *desc = &draw->desc;
    const fr_viewport full = fr_viewport_full(desc->convention, desc->width ? desc->width : DEFAULT_SIZE,
                                              desc->height ? desc->height : DEFAULT_SIZE);
    double v[6] = {full.x, full.y, full.width, full.height, 0, 1};
    CLI_TRY(area ? cli_json_read_numbers(draw->path, "viewport", area, 4, "x, y, width and height", v) : CLI_OK);
    CLI_TRY(range
                ? cli_json_read_numbers(draw->path, "depth_range", range, 2, "the least and the greatest depth", v + 4)
                : CLI_OK);
    draw->viewport =
        (fr_viewport){narrowed(v[0]), narrowed(v[1]), narrowed(v[2]), narrowed(v[3]), narrowed(v[4]), narrowed(v[5])};
    desc->viewport = area || range ? &draw->viewport : NULL;
    desc->any_aspect = !area && !desc->width;
    return CLI_OK;
}

static cli_exit read_state(cli_draw *draw) {
    static const cli_word culls[] = {{"none", FR_CULL_NONE}, {"back", FR_CULL_BACK}, {"front", FR_CULL_FRONT}, {0}};
    static const cli_word windings[] = {{"cw", FR_CLOCKWISE},
                                        {"clockwise", FR_CLOCKWISE},
                                        {"ccw", FR_COUNTER_CLOCKWISE},
                                        {"counter_clockwise", FR_COUNTER_CLOCKWISE},
                                        {0}};
    static const cli_word tests[] = {
        {"less", FR_COMPARE_LESS},
        {"less_equal", FR_COMPARE_LESS_EQUAL},
        {"lequal", FR_COMPARE_LESS_EQUAL},
        {"less_or_equal", FR_COMPARE_LESS_EQUAL},
        {"greater", FR_COMPARE_GREATER},
        {"greater_equal", FR_COMPARE_GREATER_EQUAL},
        {"gequal", FR_COMPARE_GREATER_EQUAL},
        {"greater_or_equal", FR_COMPARE_GREATER_EQUAL},
        {"equal", FR_COMPARE_EQUAL},
        {"not_equal", FR_COMPARE_NOT_EQUAL},
        {"never", FR_COMPARE_NEVER},
        {"always", FR_COMPARE_ALWAYS},
        {"off", FR_COMPARE_ALWAYS},
        {"none", FR_COMPARE_ALWAYS},
        {0},
    };
    CLI_TRY(read_choice(draw, "cull", culls, &draw->desc.cull));
    CLI_TRY(read_choice(draw, "front_face", windings, &draw->desc.front_face));
    CLI_TRY(read_choice(draw, "depth_test", tests, &draw->desc.depth_compare));

    const json_t *clear = cli_json_field(draw->root, "depth_clear");
    double depth = 1;
    if (clear && (!cli_json_number(clear, &depth) || isnan(depth))) {
        return REFUSE(draw, "depth_clear: must be %s", "a number");
    }
    draw->desc.has_clear_depth = true;
    draw->desc.clear_depth = narrowed(depth);

    const json_t *target = cli_json_field(draw->root, "target");
    const json_t *scissor = cli_json_field(draw->root, "scissor");
    CLI_TRY(target ? read_target(draw, target) : CLI_OK);
    CLI_TRY(scissor ? read_scissor(draw, scissor) : CLI_OK);
    return read_viewport(draw);
}

// ---- Intent ---------------------------------------------------------------------------------------------------------

// Strictly above `low`, and at most `high`.
static cli_exit read_intent_number(const cli_draw *draw, const json_t *intent, const char *name, double low,
                                   double high, const char *expected, double *number) {
    const json_t *value = cli_json_field(intent, name);
    if (value && !(cli_json_number(value, number) && *number > low && *number <= high)) {
        return REFUSE(draw, "intent.%s: must be %s", name, expected);
    }
    return CLI_OK;
}

static cli_exit read_intent_point(const cli_draw *draw, const json_t *intent, const char *name, fr_vec3 *point,
                                  const fr_vec3 **given) {
    const json_t *value = cli_json_field(intent, strchr(name, '.') + 1);
    if (value) {
        double numbers[3];
        CLI_TRY(cli_json_read_numbers(draw->path, name, value, 3, "x, y and z", numbers));
        *point = point_of(numbers);
        *given = point;
    }
    return CLI_OK;
}

static cli_exit read_intent(cli_draw *draw) {
    json_t *object = cli_json_field(draw->root, "intent");
    if (!object) {
        return CLI_OK;
    }
    if (!json_is_object(object)) {
        return REFUSE(draw, "intent: must be an object, such as %s", "{\"near\": 0.1, \"far\": 100}");
    }
    CLI_TRY(cli_json_check_fields(draw->path, object, "intent.", intent_fields));
    fr_intent *intent = &draw->intent;
    double degrees = 0;
    CLI_TRY(read_intent_number(draw, object, "near", -1e38, 1e38, "a finite number", &intent->near_distance));
    CLI_TRY(read_intent_number(draw, object, "far", intent->near_distance, INFINITY,
                               "a number above near, with reversed depth too, or \"inf\"", &intent->far_distance));
    CLI_TRY(read_intent_number(draw, object, "fov_degrees", 0, 179.999, "between 0 and 180", &degrees));
    CLI_TRY(read_intent_point(draw, object, "intent.eye", &draw->eye, &intent->eye));
    CLI_TRY(read_intent_point(draw, object, "intent.target", &draw->target, &intent->target));
    intent->near_is_zero = cli_json_field(object, "near") && intent->near_distance == 0;
    intent->fov_y = cli_radians(degrees);
    draw->desc.intent = intent;
    return CLI_OK;
}

// ---- The file -------------------------------------------------------------------------------------------------------

static cli_exit read_convention(cli_draw *draw) {
    cli_word presets[32] = {0};
    for (uint32_t i = 0; i < 31 && fr_convention_preset_name(i); i++) {
        presets[i] = (cli_word){fr_convention_preset_name(i), i};
    }
    if (!cli_json_field(draw->root, "convention")) {
        return REFUSE(draw, "convention: missing; name the API, such as %s", "\"opengl\" or \"vulkan\"");
    }
    uint32_t preset = 0;
    CLI_TRY(read_choice(draw, "convention", presets, &preset));
    draw->desc.convention = fr_convention_from_name(presets[preset].text, NULL);
    return CLI_OK;
}

static cli_exit read_draw(cli_draw *draw) {
    if (!json_is_object(draw->root)) {
        return REFUSE(draw, "a draw is a JSON object, with at least %s", "\"convention\" and \"vertices\"");
    }
    // First, so that a later format is not refused for its new fields.
    const json_t *version = cli_json_field(draw->root, "version");
    if (version && json_number_value(version) != FORMAT_VERSION) {
        return REFUSE(draw, "version: this Frusta reads version %d only", FORMAT_VERSION);
    }
    CLI_TRY(cli_json_check_fields(draw->path, draw->root, "", draw_fields));
    CLI_TRY(read_convention(draw));
    CLI_TRY(read_matrices(draw));
    CLI_TRY(read_state(draw));
    CLI_TRY(read_intent(draw));
    return read_geometry(draw);
}

cli_exit cli_draw_open(cli_draw *draw, const char *path) {
    CLI_TRY(cli_models_open(&draw->models, &(cli_arguments){0}));
    draw->path = path;
    CLI_TRY(cli_json_load(path, &draw->root));
    cli_models_start_clock(&draw->models);
    const cli_exit status = read_draw(draw);
    json_decref(draw->root);
    return status;
}

void cli_draw_close(cli_draw *draw) {
    free(draw->vertices);
    free(draw->indices);
    free(draw->desc.traces);
    cli_models_close(&draw->models);
}

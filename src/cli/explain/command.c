// frusta explain
#include "../commands.h"

#include "../field_flags.h"
#include "../interrupt.h"
#include "../limit_flags.h"
#include "captions.h"
#include "draw_file.h"
#include "frusta/io.h"
#include "matrix.h"
#include "report.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define PICTURE_WIDTH 1280
#define PICTURE_HEIGHT 600

typedef struct settings {
    bool json;
    const char *picture;
    cli_pasted pasted;
    cli_limits limits;
} settings;

static const cli_kind path = {cli_parse_path, "a path"};
static const cli_kind numbers = {cli_parse_path, "16 numbers"};
static const cli_kind preset = {
    cli_parse_path, "opengl, direct3d, direct3d-lh, xna, vulkan, vulkan-flipped, webgpu, opencv or textbook"};
static const cli_kind layout = {cli_parse_word, "rows or columns",
                                .words = (const cli_word[]){{"rows", CLI_BY_ROWS}, {"columns", CLI_BY_COLUMNS}, {0}}};
static const cli_kind side = {cli_parse_word, "row or column",
                              .words = (const cli_word[]){{"row", FR_ROW_VECTORS}, {"column", FR_COLUMN_VECTORS}, {0}}};
static const cli_kind use = {
    cli_parse_word, "model, view, pose or projection",
    .words = (const cli_word[]){
        {"model", CLI_AS_MODEL}, {"view", CLI_AS_VIEW}, {"pose", CLI_AS_POSE}, {"projection", CLI_AS_PROJECTION}, {0}}};

#define FIELD(name) offsetof(settings, name)
static const cli_option options[] = {
    CLI_LIMIT_OPTIONS(FIELD(limits)),
    {.help = "Options"},
    {"json", NULL, &cli_switch, FIELD(json), .help = "print one JSON object"},
    {"output", "PATH", &path, FIELD(picture), "draw the frustum from outside, beside what the camera sees", 'o'},
    {.help = "One matrix"},
    {"matrix", "NUMBERS", &numbers, FIELD(pasted.text), .help = "16 numbers, as a debugger, NumPy or GLM prints them"},
    {"layout", "rows|columns", &layout, FIELD(pasted.layout), .help = "their order (default: whichever makes sense)"},
    {"vectors", "row|column", &side, FIELD(pasted.vectors),
     .help = "which it multiplies (default: column, or as --from)"},
    {"to", "PRESET", &preset, FIELD(pasted.to), .help = "convert it to this convention"},
    {"from", "PRESET", &preset, FIELD(pasted.from), .help = "from this one (default: the likeliest)"},
    {"as", "USE", &use, FIELD(pasted.use), .help = "as a model, view, pose or projection (default: by its form)"},
};

static const cli_syntax syntax = {
    .introduction =
        "Usage: frusta explain DRAW.json [--json] [-o PICTURE.png]\n"
        "       frusta explain --matrix \"16 numbers\" [--from PRESET] [--to PRESET]\n\n"
        "Says why a draw shows nothing, or the wrong thing; or what a matrix is. - reads standard input.\n\n"
        "A draw needs \"convention\", and \"vertices\" or \"mesh\". It may have model, view, projection, vectors,\n"
        "layout, order, indices, viewport, target, scissor, depth_range, cull, front_face, depth_test, depth_clear "
        "and\n"
        "intent (near, far, fov_degrees, eye, target):\n\n"
        "  {\"convention\": \"xna\", \"cull\": \"back\", \"vertices\": [[0, 1, 0], [-1, 0, 0], [1, 0, 0]]}\n\n"
        "The presets are opengl, direct3d, direct3d-lh, xna, vulkan, vulkan-flipped, webgpu, opencv and textbook.\n",
    .examples = "  frusta explain draw.json -o why.png\n"
                "  frusta explain draw.json --json | jq '.findings[0].fix'\n"
                "  frusta explain --matrix '1.3 0 0 0  0 1.73 0 0  0 0 -1.002 -1  0 0 -0.2002 0' --to vulkan\n",
    .options = options,
    .option_count = sizeof options / sizeof options[0],
    .files_optional = true,
};

static cli_exit save(fr_context *context, const fr_image *image, const char *file) {
    fr_error error;
    cli_interrupt_hold();
    const fr_status status = fr_image_save(context, image, file, NULL, &error);
    cli_interrupt_release();
    return cli_check(status, &error);
}

// `picture` is zeroed if none is wanted.
static cli_exit explain(const settings *chosen, const char *file, cli_draw *draw, const fr_image *picture) {
    fr_image band = *picture;
    fr_image halves = *picture;
    if (picture->pixels) {
        band.height = CLI_CAPTION_HEIGHT;
        halves.height -= CLI_CAPTION_HEIGHT;
        halves.pixels = (uint8_t *)picture->pixels + ((size_t)4 * CLI_CAPTION_HEIGHT * picture->width);
    }
    fr_explain_desc desc = draw->desc;
    desc.picture = picture->pixels ? &halves : NULL;
    fr_explanation *explanation = NULL;
    fr_error error;
    if (fr_explain(draw->models.context, &desc, &explanation, &error) != FR_OK) {
        return CLI_FAIL(CLI_FAILED, "%s: %s", file, cli_error_text(&error));
    }
    cli_exit status = CLI_OK;
    if (picture->pixels) {
        cli_write_captions(&band, explanation);
        status = save(draw->models.context, picture, chosen->picture);
    }
    if (status == CLI_OK && chosen->json) {
        status = cli_print_explanation_json(&desc, explanation);
    } else if (status == CLI_OK) {
        cli_print_explanation(&desc, explanation);
    }
    fr_explanation_destroy(explanation);
    return status;
}

static cli_exit explain_file(const settings *chosen, const char *file) {
    cli_draw draw = {.models.limits = chosen->limits};
    fr_image picture = {0};
    fr_error error;
    cli_exit status = cli_draw_open(&draw, file);
    if (status == CLI_OK && chosen->picture) {
        cli_mentions_add(&draw.models.mentions, file);
        status = cli_mentions_spare(&draw.models.mentions, "-o", chosen->picture);
    }
    if (status == CLI_OK) {
        draw.desc.traces = calloc(draw.desc.vertex_count, sizeof *draw.desc.traces);
        status = draw.desc.traces ? CLI_OK : CLI_FAIL(CLI_FAILED, "out of memory");
    }
    if (status == CLI_OK && chosen->picture) {
        status = cli_check(
            fr_image_create(draw.models.context, PICTURE_WIDTH, PICTURE_HEIGHT, FR_FORMAT_RGBA8_SRGB, &picture, &error),
            &error);
    }
    if (status == CLI_OK) {
        status = explain(chosen, file, &draw, &picture);
    }
    fr_image_destroy(draw.models.context, &picture);
    free(draw.desc.traces);
    cli_draw_close(&draw);
    return status;
}

static bool names_a_picture(const char *file) {
    const char *dot = strrchr(file, '.');
    return dot && (!strcasecmp(dot, ".png") || !strcasecmp(dot, ".jpg") || !strcasecmp(dot, ".jpeg") ||
                   !strcasecmp(dot, ".webp"));
}

cli_exit cli_explain(int argc, char **argv) {
    settings chosen = {0};
    cli_arguments arguments;
    CLI_TRY(cli_parse(&syntax, argc, argv, &chosen, &arguments));
    const cli_pasted *pasted = &chosen.pasted;
    if (arguments.helped) {
        return CLI_OK;
    }
    if (pasted->text) {
        return arguments.file_count || chosen.picture
                   ? CLI_FAIL(CLI_BAD_USAGE, "--matrix takes neither a file nor -o; put its numbers in quotes")
                   : cli_explain_matrix(pasted, chosen.json);
    }
    if (pasted->from || pasted->to || pasted->layout || pasted->vectors || pasted->use) {
        return CLI_FAIL(CLI_BAD_USAGE, "--from, --to, --layout, --vectors and --as need --matrix");
    }
    if (arguments.file_count != 1) {
        return CLI_FAIL(CLI_BAD_USAGE,
                        "explain needs one draw's file, or --matrix; 'frusta explain --help' has examples");
    }
    if (chosen.picture && !names_a_picture(chosen.picture)) {
        return CLI_FAIL(CLI_BAD_USAGE, "-o %s: must end in .png, .jpg or .webp", chosen.picture);
    }
    return explain_file(&chosen, arguments.files[0]);
}

// frusta explain
#include "../commands.h"

#include "../field_flags.h"
#include "../interrupt.h"
#include "../lettering.h"
#include "draw_file.h"
#include "frusta/io.h"
#include "matrix.h"
#include "report.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <strings.h>

#define PICTURE_WIDTH 1280
#define PICTURE_HEIGHT 600
#define CAPTION_HEIGHT 48 // of a band along its top
#define CAPTION_LEFT 20
#define CAPTION_TOP 15

typedef struct settings {
    bool json;
    const char *picture;
    cli_pasted pasted;
    cli_limits limits;
} settings;

static const cli_kind path = {cli_parse_path, "a path"};
static const cli_kind numbers = {cli_parse_path, "16 numbers"};
static const cli_kind preset = {
    cli_parse_path,
    "opengl, direct3d, direct3d-lh, xna, vulkan, vulkan-flipped, webgpu, opencv, textbook, metal or unity"};
static const cli_kind layout = {cli_parse_word, "rows or columns", .words = cli_layouts};
static const cli_kind side = {cli_parse_word, "row or column", .words = cli_vector_sides};
static const cli_kind use = {
    cli_parse_word, "model, view, pose or projection",
    .words = (const cli_word[]){
        {"model", CLI_AS_MODEL}, {"view", CLI_AS_VIEW}, {"pose", CLI_AS_POSE}, {"projection", CLI_AS_PROJECTION}, {0}}};

#define FIELD(name) offsetof(settings, name)
static const cli_option options[] = {
    {.help = cli_limits_heading, .offset = FIELD(limits)},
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
    {0},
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
        "The presets are opengl, direct3d, direct3d-lh, xna, vulkan, vulkan-flipped, webgpu, opencv, textbook,\n"
        "metal and unity.\n",
    .examples = "  frusta explain draw.json -o why.png\n"
                "  frusta explain draw.json --json | jq '.findings[0].fix'\n"
                "  frusta explain --matrix '1.3 0 0 0  0 1.73 0 0  0 0 -1.002 -1  0 0 -0.2002 0' --to vulkan\n",
    .options = options,
    .files_optional = true,
};

// What explaining a file holds, for one place to release.
typedef struct job {
    cli_draw draw;
    fr_image picture;
    fr_explanation *explanation;
} job;

static void fill(cli_pen ink, int x, int y, int width, int height) {
    uint8_t(*band)[PICTURE_WIDTH][4] = ink.surface;
    for (int row = y; row < y + height && row < CAPTION_HEIGHT; row++) {
        for (int column = x; column < x + width && column < PICTURE_WIDTH; column++) {
            memcpy(band[row][column],
                   (uint8_t[]){(uint8_t)(ink.rgb >> 16), (uint8_t)(ink.rgb >> 8), (uint8_t)ink.rgb, 255}, 4);
        }
    }
}

static cli_exit save_picture(job *self, const char *file) {
    char seen[96];
    if (self->explanation->lost_at) {
        (void)snprintf(seen, sizeof seen, "The camera sees nothing. Lost at: %s", self->explanation->lost_at);
    } else {
        (void)snprintf(seen, sizeof seen, "The camera sees %" PRIu64 " pixels. Back faces are red",
                       self->explanation->pixels);
    }
    fill((cli_pen){.surface = self->picture.pixels, .rgb = 0x1c1c1c}, 0, 0, PICTURE_WIDTH, CAPTION_HEIGHT);
    const cli_pen ink = {fill, self->picture.pixels, .dot_pixels = 2, .rgb = 0xebebeb};
    cli_pen_write(ink, CAPTION_LEFT, CAPTION_TOP, INT_MAX, "From outside. The picture's top edge is white");
    cli_pen_write(ink, (PICTURE_WIDTH / 2) + CAPTION_LEFT, CAPTION_TOP, INT_MAX, seen);
    cli_interrupt_hold();
    const cli_exit status = CLI_CALL(fr_image_save, self->draw.models.context, &self->picture, file, NULL);
    cli_interrupt_release();
    return status;
}

static cli_exit explain(job *self, const settings *chosen, const char *file) {
    cli_models *models = &self->draw.models;
    CLI_TRY(cli_draw_open(&self->draw, file));
    fr_explain_desc desc = self->draw.desc;
    fr_image halves;
    fr_error error;
    if (chosen->picture) {
        cli_mentions_add(&models->mentions, file);
        CLI_TRY(cli_mentions_spare(&models->mentions, "-o", chosen->picture));
        CLI_TRY(CLI_CALL(fr_image_create, models->context, PICTURE_WIDTH, PICTURE_HEIGHT, FR_FORMAT_RGBA8_SRGB,
                         &self->picture));
        halves = self->picture;
        halves.height -= CAPTION_HEIGHT;
        halves.pixels = (uint8_t *)halves.pixels + ((size_t)4 * CAPTION_HEIGHT * halves.width);
        desc.picture = &halves;
    }
    if (fr_explain(models->context, &desc, &self->explanation, &error) != FR_OK) {
        return CLI_FAIL(CLI_FAILED, "%s: %s", file, cli_error_text(&error));
    }
    CLI_TRY(chosen->picture ? save_picture(self, chosen->picture) : CLI_OK);
    if (chosen->json) {
        return cli_print_explanation_json(&desc, self->explanation);
    }
    cli_print_explanation(&desc, self->explanation);
    return CLI_OK;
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
    job self = {.draw.models.limits = chosen.limits};
    const cli_exit status = explain(&self, &chosen, arguments.files[0]);
    fr_explanation_destroy(self.explanation);
    fr_image_destroy(self.draw.models.context, &self.picture);
    cli_draw_close(&self.draw);
    return status;
}

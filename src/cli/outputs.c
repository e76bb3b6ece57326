#include "outputs.h"

#include "text.h"

#include <stdio.h>
#include <string.h>

#define ONE_OF(file) (1U << (file))
#define ID_FILES (ONE_OF(FR_IMAGE_FILE_NPY) | ONE_OF(FR_IMAGE_FILE_PNG) | ONE_OF(FR_IMAGE_FILE_RAW))
#define FLOAT_FILES (ID_FILES | ONE_OF(FR_IMAGE_FILE_EXR))
#define EXACT_FILES (FLOAT_FILES & ~ONE_OF(FR_IMAGE_FILE_PNG))

// Both the values of --format and the extensions.
const cli_word cli_file_formats[] = {
    {"png", FR_IMAGE_FILE_PNG}, {"jpg", FR_IMAGE_FILE_JPEG}, {"jpeg", FR_IMAGE_FILE_JPEG},
    {"npy", FR_IMAGE_FILE_NPY}, {"raw", FR_IMAGE_FILE_RAW},  {"webp", FR_IMAGE_FILE_WEBP},
    {"exr", FR_IMAGE_FILE_EXR}, {"gif", FR_IMAGE_FILE_GIF},  {0},
};

static const struct channel {
    const char *flag;
    fr_format pixel_format;
    fr_image_file stream_file; // without --format
    unsigned files;
    const char *file_names;
} channels[CLI_CHANNEL_COUNT] = {
    [CLI_COLOR] = {"-o", FR_FORMAT_RGBA8_SRGB, FR_IMAGE_FILE_PNG,
                   ONE_OF(FR_IMAGE_FILE_PNG) | ONE_OF(FR_IMAGE_FILE_JPEG) | ONE_OF(FR_IMAGE_FILE_WEBP) |
                       ONE_OF(FR_IMAGE_FILE_GIF) | ONE_OF(FR_IMAGE_FILE_EXR) | ONE_OF(FR_IMAGE_FILE_RAW),
                   "png, jpg, webp, gif, exr or raw"},
    [CLI_DEPTH] = {"--depth", FR_FORMAT_R32F, FR_IMAGE_FILE_NPY, FLOAT_FILES, "npy, exr, png or raw"},
    [CLI_NORMALS] = {"--normals", FR_FORMAT_RGBA32F, FR_IMAGE_FILE_NPY, FLOAT_FILES, "npy, exr, png or raw"},
    [CLI_IDS] = {"--ids", FR_FORMAT_R32U, FR_IMAGE_FILE_NPY, ID_FILES, "npy, png or raw"},
    [CLI_FACE_IDS] = {"--face-ids", FR_FORMAT_R32U, FR_IMAGE_FILE_NPY, ID_FILES, "npy, png or raw"},
    [CLI_AO] = {"--ao-out", FR_FORMAT_R32F, FR_IMAGE_FILE_NPY, FLOAT_FILES, "npy, exr, png or raw"},
    [CLI_COORDS] = {"--coords", FR_FORMAT_RGBA32F, FR_IMAGE_FILE_NPY, EXACT_FILES, "npy, exr or raw"},
    [CLI_BARYCENTRICS] = {"--barycentrics", FR_FORMAT_RGBA32F, FR_IMAGE_FILE_NPY, EXACT_FILES, "npy, exr or raw"},
    [CLI_CAMERAS] = {"--camera-out"},
};

fr_format cli_output_pixel_format(const cli_outputs *outputs, cli_channel channel) {
    const bool linear = channel == CLI_COLOR && outputs->files[channel] == FR_IMAGE_FILE_EXR;
    return linear ? FR_FORMAT_RGBA32F : channels[channel].pixel_format;
}

const char *cli_output_flag(cli_channel channel) {
    return channels[channel].flag;
}

bool cli_has_images(const cli_outputs *outputs) {
    bool any = false;
    for (cli_channel channel = 0; channel < CLI_IMAGE_COUNT; channel++) {
        any |= outputs->patterns[channel] != NULL;
    }
    return any;
}

bool cli_has_outputs(const cli_outputs *outputs) {
    return cli_has_images(outputs) || outputs->patterns[CLI_CAMERAS];
}

// ---- Paths ----------------------------------------------------------------------------------------------------------

bool cli_output_is_standard(const char *pattern) {
    return strcmp(pattern, "-") == 0 || cli_os_is_standard_output(pattern);
}

bool cli_output_is_stream(const char *pattern) {
    return cli_output_is_standard(pattern) || cli_os_is_null_device(pattern);
}

bool cli_output_names_model(const char *pattern) {
    return strstr(pattern, CLI_NAME_MARK) || strstr(pattern, CLI_PATH_MARK) || strstr(pattern, CLI_INDEX_MARK);
}

bool cli_frame_has_output(const cli_outputs *outputs, cli_channel channel, uint32_t frame) {
    const char *pattern = outputs->patterns[channel];
    const bool holds_all = channel == CLI_CAMERAS || (channel == CLI_COLOR && outputs->is_movie);
    return pattern && (!holds_all || frame == 0 || strstr(pattern, CLI_FRAME_MARK));
}

// The file's name without ".gz" and its extension, unless that leaves only dots, which could lead out of a folder.
static const char *name_of_model(const char *path, int *length) {
    const char *name = cli_base_name(path);
    const char *first = name + strspn(name, ".");
    const char *end = name + strlen(name);
    end -= end - first > 3 && (strcmp(end - 3, ".gz") == 0 || strcmp(end - 3, ".GZ") == 0) ? 3 : 0;
    const char *dot = end;
    while (dot > first && *--dot != '.') {
    }
    *length = (int)((dot > first ? dot : end) - name);
    return name;
}

// Writes it as snprintf would, as a path that stays below any folder: with no root, and "__" for each "..".
static int put_path_of_model(const char *path, char *out, int room) {
    int length = 0;
    for (const char *step = path; *step && length < room;) {
        const int size = (int)strcspn(step, CLI_SEPARATORS);
        if (size > 1 || (size == 1 && *step != '.')) {
            const bool climbs = size == 2 && cli_starts_with(step, "..");
            length += snprintf(out + length, room - length, "%s%.*s", length ? "/" : "", size, climbs ? "__" : step);
        }
        step += size + (step[size] != '\0');
    }
    return length;
}

static bool take_mark(const char **text, const char *mark) {
    const bool found = cli_starts_with(*text, mark);
    *text += found ? strlen(mark) : 0;
    return found;
}

// One pass over the pattern, so that a mark in a model's name stays text.
cli_exit cli_output_path(const cli_outputs *outputs, cli_channel channel, uint32_t frame, char path[CLI_PATH_BYTES]) {
    const char *pattern = outputs->patterns[channel];
    const char *model = strcmp(outputs->model, "-") == 0 ? "stdin" : outputs->model;
    int name_length = 0;
    const char *name = name_of_model(model, &name_length);
    const int room = CLI_PATH_BYTES - (int)strlen("./");
    int length = 0;
    for (const char *rest = pattern; *rest && length < room;) {
        if (take_mark(&rest, CLI_FRAME_MARK)) {
            length += snprintf(path + length, room - length, "%04u", frame);
        } else if (take_mark(&rest, CLI_INDEX_MARK)) {
            length += snprintf(path + length, room - length, "%04u", outputs->index);
        } else if (take_mark(&rest, CLI_NAME_MARK)) {
            length += snprintf(path + length, room - length, "%.*s", name_length, name);
        } else if (take_mark(&rest, CLI_PATH_MARK)) {
            length += put_path_of_model(model, path + length, room - length);
        } else {
            path[length++] = *rest++;
        }
    }
    if (length >= room) {
        return CLI_FAIL(CLI_BAD_USAGE, "%s: the path is longer than %d bytes", channels[channel].flag, room - 1);
    }
    path[length] = '\0';
    // After an empty name the path would begin at the root; and a name of "-" would be standard output.
    if (*pattern == '{' && (strspn(path, CLI_SEPARATORS) > 0 || strcmp(path, "-") == 0)) {
        memmove(path + 2, path, length + 1);
        path[0] = '.';
        path[1] = '/';
    }
    return CLI_OK;
}

static cli_exit check_pattern(cli_channel channel, const char *pattern, uint32_t job_count, uint32_t frame_count) {
    const char *flag = channels[channel].flag;
    if (job_count > 1 && !cli_output_is_stream(pattern) && !cli_output_names_model(pattern)) {
        return CLI_FAIL(CLI_BAD_USAGE,
                        "%s %s: the path needs " CLI_NAME_MARK ", " CLI_PATH_MARK " or " CLI_INDEX_MARK
                        " in it, or every file would write to it",
                        flag, pattern);
    }
    if (frame_count > 1 && !cli_output_is_stream(pattern) && !strstr(pattern, CLI_FRAME_MARK)) {
        return CLI_FAIL(CLI_BAD_USAGE, "%s %s: the path needs " CLI_FRAME_MARK " in it, as there are several frames%s",
                        flag, pattern, channel == CLI_COLOR ? "; a .webp or a .gif holds them all" : "");
    }
    if (cli_output_is_standard(pattern) && cli_os_is_terminal(stdout)) {
        return CLI_FAIL(CLI_BAD_USAGE, "%s %s: standard output is a terminal; send it to a file or a program", flag,
                        pattern);
    }
    return CLI_OK;
}

void cli_make_folders(const char *path) {
    for (const char *slash = path; *slash && (slash = strpbrk(slash + 1, CLI_SEPARATORS));) {
        char folder[CLI_PATH_BYTES];
        (void)snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        if (cli_os_look_at(folder).kind == CLI_NO_FILE) {
            cli_os_make_folder(folder);
        }
    }
}

// ---- Formats --------------------------------------------------------------------------------------------------------

// The extension decides, and --format speaks for the outputs that have none.
static cli_exit choose_file(cli_outputs *outputs, cli_channel channel) {
    const struct channel *known = &channels[channel];
    const char *pattern = outputs->patterns[channel];
    const char *dot = strrchr(pattern, '.');
    const cli_word *extension = dot ? cli_find_word(cli_file_formats, dot + 1) : NULL;
    fr_image_file file = (fr_image_file)(extension ? extension->value : outputs->format);
    if (file == FR_IMAGE_FILE_BY_EXTENSION && cli_output_is_stream(pattern)) {
        file = known->stream_file;
    }
    if (!(known->files & ONE_OF(file))) {
        return CLI_FAIL(CLI_BAD_USAGE, "%s %s: %s must be %s", known->flag, pattern,
                        extension || !outputs->format ? "the extension" : "--format", known->file_names);
    }
    outputs->files[channel] = file;
    return CLI_OK;
}

// A stream takes WebP pictures one after another, since an animation's header could be sent only after its last frame.
static bool makes_movie(const cli_outputs *outputs, uint32_t frame_count) {
    const char *pattern = outputs->patterns[CLI_COLOR];
    const fr_image_file file = outputs->files[CLI_COLOR];
    return pattern && frame_count > 1 && !strstr(pattern, CLI_FRAME_MARK) &&
           (file == FR_IMAGE_FILE_GIF || (file == FR_IMAGE_FILE_WEBP && !cli_output_is_stream(pattern)));
}

cli_exit cli_outputs_settle(cli_outputs *outputs, uint32_t job_count, uint32_t frame_count) {
    if (!cli_has_outputs(outputs)) {
        outputs->is_default = true;
        outputs->patterns[CLI_COLOR] = frame_count > 1 ? CLI_NAME_MARK "-" CLI_FRAME_MARK ".png" : CLI_NAME_MARK ".png";
    }
    bool format_used = false;
    for (cli_channel channel = 0; channel < CLI_CHANNEL_COUNT; channel++) {
        if (outputs->patterns[channel]) {
            const bool is_image = channel < CLI_IMAGE_COUNT;
            CLI_TRY(is_image ? choose_file(outputs, channel) : CLI_OK);
            outputs->is_movie = makes_movie(outputs, frame_count);
            const bool holds_all = !is_image || (channel == CLI_COLOR && outputs->is_movie);
            CLI_TRY(check_pattern(channel, outputs->patterns[channel], job_count, holds_all ? 1 : frame_count));
            format_used |= outputs->files[channel] == outputs->format;
        }
    }
    if (outputs->format && !format_used) {
        return CLI_FAIL(CLI_BAD_USAGE,
                        "--format: every output's extension names another format; -o - is standard output");
    }
    return CLI_OK;
}

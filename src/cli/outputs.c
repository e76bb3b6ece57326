#include "outputs.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FRAME_MARK "{frame}"
#define NULL_DEVICE "/dev/null"
#define ONE_OF(file) (1U << (file))

// Both the values of --format and the extensions.
const cli_word cli_file_formats[] = {
    {"png", FR_IMAGE_FILE_PNG}, {"jpg", FR_IMAGE_FILE_JPEG},  {"jpeg", FR_IMAGE_FILE_JPEG}, {"npy", FR_IMAGE_FILE_NPY},
    {"raw", FR_IMAGE_FILE_RAW}, {"webp", FR_IMAGE_FILE_WEBP}, {"exr", FR_IMAGE_FILE_EXR},   {0},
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
                       ONE_OF(FR_IMAGE_FILE_EXR) | ONE_OF(FR_IMAGE_FILE_RAW),
                   "png, jpg, webp, exr or raw"},
    [CLI_DEPTH] = {"--depth", FR_FORMAT_R32F, FR_IMAGE_FILE_NPY,
                   ONE_OF(FR_IMAGE_FILE_NPY) | ONE_OF(FR_IMAGE_FILE_EXR) | ONE_OF(FR_IMAGE_FILE_RAW),
                   "npy, exr or raw"},
};

fr_format cli_output_pixel_format(const cli_outputs *outputs, cli_channel channel) {
    const bool linear = channel == CLI_COLOR && outputs->files[channel] == FR_IMAGE_FILE_EXR;
    return linear ? FR_FORMAT_RGBA32F : channels[channel].pixel_format;
}

// ---- Paths ----------------------------------------------------------------------------------------------------------

static bool is_standard_output(const char *pattern) {
    return strcmp(pattern, "-") == 0 || strcmp(pattern, "/dev/stdout") == 0;
}

bool cli_output_is_stream(const char *pattern) {
    return is_standard_output(pattern) || strcmp(pattern, NULL_DEVICE) == 0;
}

static const char *name_in_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

cli_exit cli_output_path(const cli_outputs *outputs, cli_channel channel, uint32_t frame, char path[PATH_MAX]) {
    const char *rest = outputs->patterns[channel];
    int length = 0;
    for (const char *mark = NULL; length < PATH_MAX && (mark = strstr(rest, FRAME_MARK));) {
        length += snprintf(path + length, PATH_MAX - length, "%.*s%04u", (int)(mark - rest), rest, frame);
        rest = mark + strlen(FRAME_MARK);
    }
    if (length >= PATH_MAX || snprintf(path + length, PATH_MAX - length, "%s", rest) >= PATH_MAX - length) {
        return CLI_FAIL(CLI_BAD_USAGE, "%s: the path is longer than %d bytes", channels[channel].flag, PATH_MAX - 1);
    }
    return CLI_OK;
}

// Named after the first model, in the current folder.
static void choose_default_path(cli_outputs *outputs, const char *model, uint32_t frame_count) {
    const char *name = strcmp(model, "-") == 0 ? "stdin" : name_in_folder(model);
    const char *dot = strrchr(name, '.');
    const size_t length = dot && dot != name ? (size_t)(dot - name) : strlen(name);
    (void)snprintf(outputs->default_pattern, sizeof outputs->default_pattern, "%.*s%s.png", (int)length, name,
                   frame_count > 1 ? "-" FRAME_MARK : "");
    outputs->patterns[CLI_COLOR] = outputs->default_pattern;
}

static cli_exit check_pattern(const char *flag, const char *pattern, uint32_t frame_count) {
    if (frame_count > 1 && !cli_output_is_stream(pattern) && !strstr(pattern, FRAME_MARK)) {
        return CLI_FAIL(CLI_BAD_USAGE, "%s %s: the path needs " FRAME_MARK " in it, as there are several frames", flag,
                        pattern);
    }
    if (is_standard_output(pattern) && isatty(STDOUT_FILENO)) {
        return CLI_FAIL(CLI_BAD_USAGE, "%s %s: standard output is a terminal; send it to a file or a program", flag,
                        pattern);
    }
    return CLI_OK;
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

// ---- Collisions -----------------------------------------------------------------------------------------------------

// What tells one file from another, however their paths are spelled: the file itself, or else its folder and its name.
typedef struct identity {
    bool known;
    struct stat status;
    const char *name; // "" if the file exists
} identity;

static identity identify(const char *path, int descriptor_of_dash) {
    identity file = {.name = ""};
    file.known = (strcmp(path, "-") == 0 ? fstat(descriptor_of_dash, &file.status) : stat(path, &file.status)) == 0;
    if (!file.known) {
        file.name = name_in_folder(path);
        char folder[PATH_MAX];
        (void)snprintf(folder, sizeof folder, "%.*s.", (int)(file.name - path), path);
        file.known = stat(folder, &file.status) == 0;
    }
    return file;
}

static bool same_file(const identity *a, const identity *b) {
    return a->known && b->known && a->status.st_dev == b->status.st_dev && a->status.st_ino == b->status.st_ino &&
           strcmp(a->name, b->name) == 0;
}

static cli_exit check_spares(const char *flag, const char *path, const identity *output, const char *input_path) {
    if (!input_path || !S_ISREG(output->status.st_mode)) {
        return CLI_OK;
    }
    const identity input = identify(input_path, STDIN_FILENO);
    return same_file(output, &input)
               ? CLI_FAIL(CLI_BAD_USAGE, "%s %s: would overwrite the input %s", flag, path, input_path)
               : CLI_OK;
}

static cli_exit check_frame_collisions(const cli_outputs *outputs, const cli_arguments *inputs, uint32_t frame) {
    char paths[CLI_CHANNEL_COUNT][PATH_MAX];
    identity files[CLI_CHANNEL_COUNT] = {0};
    for (cli_channel channel = 0; channel < CLI_CHANNEL_COUNT; channel++) {
        if (!outputs->patterns[channel] || strcmp(outputs->patterns[channel], NULL_DEVICE) == 0) {
            continue;
        }
        CLI_TRY(cli_output_path(outputs, channel, frame, paths[channel]));
        files[channel] = identify(paths[channel], STDOUT_FILENO);
        CLI_TRY(check_spares(channels[channel].flag, paths[channel], &files[channel], outputs->other_input));
        for (uint32_t i = 0; i < inputs->file_count; i++) {
            CLI_TRY(check_spares(channels[channel].flag, paths[channel], &files[channel], inputs->files[i]));
        }
        for (cli_channel other = 0; other < channel; other++) {
            if (same_file(&files[other], &files[channel])) {
                return CLI_FAIL(CLI_BAD_USAGE, "%s and %s both write to %s", channels[other].flag,
                                channels[channel].flag,
                                is_standard_output(paths[channel]) ? "standard output" : paths[channel]);
            }
        }
    }
    return CLI_OK;
}

cli_exit cli_outputs_settle(cli_outputs *outputs, const cli_arguments *inputs, uint32_t frame_count) {
    bool any_given = false;
    for (cli_channel channel = 0; channel < CLI_CHANNEL_COUNT; channel++) {
        any_given |= outputs->patterns[channel] != NULL;
    }
    if (!any_given) {
        choose_default_path(outputs, inputs->files[0], frame_count);
    }
    bool format_used = false;
    bool numbered = false;
    for (cli_channel channel = 0; channel < CLI_CHANNEL_COUNT; channel++) {
        if (outputs->patterns[channel]) {
            CLI_TRY(choose_file(outputs, channel));
            CLI_TRY(check_pattern(channels[channel].flag, outputs->patterns[channel], frame_count));
            format_used |= outputs->files[channel] == outputs->format;
            numbered |= strstr(outputs->patterns[channel], FRAME_MARK) != NULL;
        }
    }
    if (outputs->format && !format_used) {
        return CLI_FAIL(CLI_BAD_USAGE,
                        "--format: every output's extension names another format; -o - is standard output");
    }
    for (uint32_t frame = 0; frame < (numbered ? frame_count : 1); frame++) {
        CLI_TRY(check_frame_collisions(outputs, inputs, frame));
    }
    return CLI_OK;
}

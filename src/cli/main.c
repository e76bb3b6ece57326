// The frusta program: a client of the public headers and nothing else.
#include "commands.h"
#include "frusta/io.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define VIEWER_NAME "frusta-view"

// The viewer is another executable, so that this one links no window system. Returns only if it cannot be run.
static cli_exit run_viewer(int argc, char **argv) {
    (void)argc;
    // Beside this program rather than on the PATH, where another version could be.
    char path[CLI_PATH_BYTES];
    if (!cli_os_path_beside(VIEWER_NAME, path)) {
        return CLI_FAIL(CLI_FAILED, "view: cannot find this program's folder; run " VIEWER_NAME " itself");
    }
    cli_os_become(path, argv);
    if (errno == ENOENT) {
        return CLI_FAIL(CLI_FAILED,
                        "view: %s is missing; it is built only if SDL2 and stb are installed "
                        "(libsdl2-dev, libstb-dev). 'frusta render' needs neither",
                        path);
    }
    return CLI_FAIL(CLI_FAILED, "view: cannot run %s: %s", path, strerror(errno));
}

static const struct command {
    const char *name;
    cli_exit (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"render", cli_render, "draw models as a picture, a depth image or a turntable"},
    {"info", cli_info, "say what a model holds"},
    {"devices", cli_devices, "list what --device can choose"},
    {"view", run_viewer, "look around models in a window"},
    {"explain", cli_explain, "say why a draw shows nothing, or what a matrix is"},
    {0},
};

static void print_help(void) {
    printf("Usage: frusta COMMAND [arguments]\n\nDraws 3D models on the CPU, or with Vulkan. It reads ");
    for (uint32_t i = 0; fr_model_format_name(i); i++) {
        const char *before = i == 0 ? "" : !fr_model_format_name(i + 1) ? " and " : i % 12 == 5 ? ",\n" : ", ";
        printf("%s%s", before, fr_model_format_name(i));
    }
    printf(".\n\nCommands:\n");
    for (const struct command *command = commands; command->name; command++) {
        printf("  %-8s %s\n", command->name, command->summary);
    }
    printf("\nExamples:\n"
           "  frusta render part.stl\n"
           "  frusta info scan.ply --json\n"
           "  frusta view toy.obj\n"
           "  frusta explain draw.json\n"
           "  frusta render --help\n"
           "  frusta --version\n");
}

static cli_exit run(int argc, char **argv) {
    if (argc < 2) {
        return CLI_FAIL(CLI_BAD_USAGE, "no command; try 'frusta render MODEL' or 'frusta --help'");
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        print_help();
        return CLI_OK;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("frusta %s\n", FR_VERSION_STRING);
        return CLI_OK;
    }
    for (const struct command *command = commands; command->name; command++) {
        if (strcmp(argv[1], command->name) == 0) {
            return command->run(argc - 1, argv + 1);
        }
    }
    return CLI_FAIL(CLI_BAD_USAGE, "%s: no such command; 'frusta --help' lists them", argv[1]);
}

int main(int argc, char **argv) {
    cli_os_start(&argc, &argv);
    const cli_exit status = run(argc, argv);
    return (int)(status == CLI_OK ? cli_flush_output() : status);
}

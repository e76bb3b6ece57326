// frusta-view, which `frusta view` runs.
#include "cli/render_flags.h"
#include "export.h"
#include "loop.h"
#include "window.h"

static const cli_render_command command = {
    .introduction = "Usage: frusta view FILE... [options]\n\n"
                    "Shows models in a window, and reloads them when they change. Drag to orbit, turn the wheel to\n"
                    "zoom, and press H for the other controls. The options are those of 'frusta render', with the\n"
                    "outputs written when you press P (default: NAME-{frame}.png).\n",
    .examples = "  frusta view part.stl\n"
                "  frusta view part.stl --view top --ortho auto --wireframe\n"
                "  frusta view toy.obj floor.obj --size 1920x1080 -o 'shot-{frame}.jpg'\n",
    .default_size = {1280, 720},
};

static cli_exit show(stage *set) {
    CLI_TRY(export_check_outputs(&set->settings));
    CLI_TRY(window_connect());
    CLI_TRY(stage_open(set));
    SDL_Window *window = NULL;
    CLI_TRY(window_open(&window, set->settings.size));
    return loop_run(set, window);
}

static cli_exit run(int argc, char **argv) {
    stage set = {0};
    CLI_TRY(cli_render_settings_parse(&command, argc, argv, &set.settings));
    if (set.settings.arguments.helped) {
        return cli_flush_output();
    }
    const cli_exit status = show(&set);
    stage_close(&set);
    return status;
}

int main(int argc, char **argv) {
    cli_os_start();
    static char command_name[] = "view"; // as messages about usage call it
    argv[0] = command_name;
    return (int)run(argc, argv);
}

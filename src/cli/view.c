// frusta view: another executable, so that this one links no window system.
#include "commands.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

#define VIEWER_NAME "frusta-view"

cli_exit cli_run_viewer(int argc, char **argv) {
    (void)argc;
    // Beside this program rather than on the PATH, where another version could be.
    char path[PATH_MAX + sizeof VIEWER_NAME] = "";
    char *slash = cli_os_own_path(path) ? strrchr(path, '/') : NULL;
    if (!slash) {
        return CLI_FAIL(CLI_FAILED, "view: cannot find this program's folder; run " VIEWER_NAME " itself");
    }
    memcpy(slash + 1, VIEWER_NAME, sizeof VIEWER_NAME);
    argv[0] = path;
    cli_os_become(argv);
    if (errno == ENOENT) {
        return CLI_FAIL(CLI_FAILED,
                        "view: %s is missing; it is built only if SDL2 and stb are installed "
                        "(libsdl2-dev, libstb-dev). 'frusta render' needs neither",
                        path);
    }
    return CLI_FAIL(CLI_FAILED, "view: cannot run %s: %s", path, strerror(errno));
}

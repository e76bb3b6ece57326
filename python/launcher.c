// The wheel's `frusta` command. It becomes the program in the package, which lies beside its libraries. A console
// script would do the same, but only after Python had started, which takes longer than drawing a small model.
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Where installers put packages, from the folder that holds bin.
static const char *const package_folders[] = {
    "lib/python3*/site-packages", // a virtual environment, --user and --prefix
    ".",                          // --target
    "lib*/p*/*-packages",         // Debian's dist-packages, Fedora's lib64, and PyPy
    "lib*/python",                // --home
};

// Returns only if that folder has no package of this release. Several Pythons may share one bin, each with its own.
static void run_from(const char *escaped_bin, const char *folder, char **argv) {
    char pattern[3 * PATH_MAX];
    (void)snprintf(pattern, sizeof pattern, "%s/../%s/frusta-" FR_RELEASE ".dist-info", escaped_bin, folder);
    glob_t found;
    if (glob(pattern, GLOB_NOSORT, NULL, &found) != 0) {
        return;
    }
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char program[PATH_MAX];
        *strrchr(found.gl_pathv[i], '/') = '\0';
        if (snprintf(program, sizeof program, "%s/frusta/bin/frusta", found.gl_pathv[i]) < (int)sizeof program) {
            (void)execv(program, argv);
        }
    }
    globfree(&found);
}

// So that glob takes each character as itself.
static void escape(const char *path, char *escaped) {
    for (; *path; path++) {
        if (strchr("*?[\\", *path)) {
            *escaped++ = '\\';
        }
        *escaped++ = *path;
    }
    *escaped = '\0';
}

int main(int argc, char **argv) {
    (void)argc;
    char bin[PATH_MAX];
    if (realpath("/proc/self/exe", bin)) {
        *strrchr(bin, '/') = '\0';
        char escaped_bin[2 * PATH_MAX];
        escape(bin, escaped_bin);
        for (size_t i = 0; i < sizeof package_folders / sizeof package_folders[0]; i++) {
            run_from(escaped_bin, package_folders[i], argv);
        }
    }
    (void)fputs("frusta: cannot find the Python package that this command came with; run 'python -m frusta'\n", stderr);
    return 1;
}

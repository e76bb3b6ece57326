#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FILE_CODE 1                           // what getopt_long returns for an argument that is not a flag
#define FIRST_ROW_CODE 256                    // above every letter
#define MAX_GETOPT_ROWS (CLI_MAX_OPTIONS + 2) // with --help and the terminator
#define HELP_COLUMN 28

// ---- Limits ---------------------------------------------------------------------------------------------------------

// The kind's `high` is what K stands for.
static bool parse_limit(const cli_kind *kind, const char *text, void *field) {
    static const char multiples[] = "KMGT";
    const uint64_t thousand = (uint64_t)kind->high;
    uint64_t *limit = field;
    char *end = NULL;
    errno = 0;
    *limit = strtoull(text, &end, 10);
    const char *multiple = *end ? strchr(multiples, toupper((unsigned char)*end)) : NULL;
    bool fits = errno == 0;
    for (const char *step = multiples; multiple && step <= multiple; step++) {
        fits = fits && !__builtin_mul_overflow(*limit, thousand, limit);
    }
    return fits && isdigit((unsigned char)*text) && end[multiple != NULL] == '\0' && *limit > 0;
}

static const cli_kind bytes = {parse_limit, "a whole number of bytes above 0, such as 500M or 2G", .high = 1024};
static const cli_kind number = {parse_limit, "a whole number above 0, such as 20000 or 50M", .high = 1000};
static const cli_kind seconds = {cli_parse_number, "finite seconds above 0", .low = DBL_MIN, .high = DBL_MAX};
static const cli_kind folder = {cli_parse_path, .expected = "the path of a folder"};

const char cli_limits_heading[] = "Limits (a count or a size may end in K, M, G or T)";

#define AT(field) offsetof(cli_limits, field)
static const cli_option limits[] = {
    {"confine", "DIR", &folder, AT(confine), "where a model may name files (default: its own folder)"},
    {"timeout", "SECONDS", &seconds, AT(timeout), "for each input (default: none)"},
    {"max-file-size", "BYTES", &bytes, AT(library.file_size), "of any one file (default: 16G)"},
    {"max-triangles", "N", &number, AT(library.triangles), "as drawn, with lines and points (default: 1G)"},
    {"max-objects", "N", &number, AT(library.objects), "meshes placed, after instancing (default: 4M)"},
    {"max-nesting", "N", &number, AT(library.nesting), "levels of nodes or of JSON (default: 100K)"},
    {"max-texture-size", "N", &number, AT(library.texture_size), "pixels a side of an image (default: 16384)"},
    {"max-expansion", "N", &number, AT(library.expansion), "times its size that a model unpacks to (default: 1024)"},
    {"max-overdraw", "N", &number, AT(library.overdraw), "fragments for each pixel of a frame (default: 1000)"},
    {"max-memory", "BYTES", &bytes, AT(library.memory), "default: 7/8 of what the process may use"},
    {0},
};

_Static_assert(sizeof limits / sizeof limits[0] == CLI_LIMIT_COUNT + 1, "a table must leave room for them");

// ---- Parsing --------------------------------------------------------------------------------------------------------

static void print_option(const cli_option *option) {
    if (!option->name) {
        printf("\n%s:\n", option->help);
        for (const cli_option *limit = limits; option->help == cli_limits_heading && limit->name; limit++) {
            print_option(limit);
        }
        return;
    }
    int width = option->letter ? printf("  -%c, ", option->letter) : printf("  ");
    width += printf("--%s %s", option->name, option->value_name ? option->value_name : "");
    printf("%*s%s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "", option->help);
}

static void print_help(const cli_syntax *syntax) {
    printf("%s", syntax->introduction);
    for (const cli_option *option = syntax->options; option->help; option++) {
        print_option(option);
    }
    print_option(&(cli_option){.name = "help", .letter = 'h', .help = "print this page"});
    printf("\nExamples:\n%s", syntax->examples);
}

// The command's own rows keep their places, and the limits follow them.
static void list_rows(const cli_syntax *syntax, cli_option *rows) {
    size_t limits_offset = 0;
    for (const cli_option *option = syntax->options; option->help; option++) {
        limits_offset = option->help == cli_limits_heading ? option->offset : limits_offset;
        *rows++ = *option;
    }
    for (const cli_option *limit = limits; limit->name; limit++) {
        *rows = *limit;
        rows++->offset += limits_offset;
    }
}

static int code_of(const cli_option *rows, size_t row) {
    return rows[row].letter ? rows[row].letter : FIRST_ROW_CODE + (int)row;
}

static void describe_to_getopt(const cli_option *rows, struct option *names, char *letters) {
    // '-' keeps the arguments in order, and ':' tells a missing value from an unknown flag.
    *letters++ = '-';
    *letters++ = ':';
    *letters++ = 'h';
    *names++ = (struct option){"help", no_argument, NULL, 'h'};
    for (size_t row = 0; rows[row].help; row++) {
        const cli_option *option = &rows[row];
        if (option->name) {
            *names++ = (struct option){option->name, option->value_name ? required_argument : no_argument, NULL,
                                       code_of(rows, row)};
        }
        if (option->letter) {
            *letters++ = option->letter;
        }
        if (option->letter && option->value_name) {
            *letters++ = ':';
        }
    }
    *letters = '\0';
}

// getopt_long takes any prefix of a name, but a script that used one would break when a later flag shared it.
static const cli_option *find_option(const cli_option *rows, int code, const char *word) {
    for (size_t row = 0; rows[row].help; row++) {
        const cli_option *option = &rows[row];
        if (option->name && code_of(rows, row) == code) {
            return word[1] != '-' || strcspn(word + 2, "=") == strlen(option->name) ? option : NULL;
        }
    }
    return NULL;
}

// `code` is what getopt_long made of `word`.
static cli_exit take_flag(const cli_option *rows, const char *command, int code, const char *word, void *settings,
                          cli_arguments *arguments) {
    const cli_option *option = find_option(rows, code == ':' || code == '?' ? optopt : code, word);
    const int length = word[1] == '-' ? (int)strcspn(word, "=") : 2;
    if (!option) {
        return CLI_FAIL(CLI_BAD_USAGE, "%s: no such option; 'frusta %s --help' lists them", word, command);
    }
    if (code == '?' || (code == ':' && !option->value_name)) { // MinGW's getopt_long gives the second
        return CLI_FAIL(CLI_BAD_USAGE, "%.*s takes no value", length, word);
    }
    if (code == ':') {
        return CLI_FAIL(CLI_BAD_USAGE, "%s needs a value: %s", word, option->kind->expected);
    }
    if (!option->kind->parse(option->kind, optarg, (char *)settings + option->offset)) {
        return CLI_FAIL(CLI_BAD_USAGE, "%.*s '%s': must be %s", length, word, optarg, option->kind->expected);
    }
    arguments->values[option - rows] = option->value_name ? optarg : "";
    return CLI_OK;
}

// Gathers the files at the front of argv, over words that getopt_long has finished with.
cli_exit cli_parse(const cli_syntax *syntax, int argc, char **argv, void *settings, cli_arguments *arguments) {
    struct option names[MAX_GETOPT_ROWS] = {0};
    char letters[2 * MAX_GETOPT_ROWS];
    cli_option rows[CLI_MAX_OPTIONS + 1] = {0};
    list_rows(syntax, rows);
    describe_to_getopt(rows, names, letters);
    *arguments = (cli_arguments){.files = argv + 1};
    for (;;) {
        const char *word = argv[optind];
        const int code = getopt_long(argc, argv, letters, names, NULL);
        if (code == -1) {
            break;
        }
        if (code == 'h') {
            print_help(syntax);
            exit((int)cli_flush_output());
        }
        if (code == FILE_CODE) {
            arguments->files[arguments->file_count++] = optarg;
        } else {
            CLI_TRY(take_flag(rows, argv[0], code, word, settings, arguments));
        }
    }
    while (optind < argc) { // those after "--"
        arguments->files[arguments->file_count++] = argv[optind++];
    }
    if (arguments->file_count == 0 && !syntax->files_optional && !(syntax->file_list && *syntax->file_list)) {
        return CLI_FAIL(CLI_BAD_USAGE, "%s needs a model file; 'frusta %s --help' has examples", argv[0], argv[0]);
    }
    return CLI_OK;
}

#include "options.h"

#include <assert.h>
#include <getopt.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_OPTIONS 24
#define FIRST_CODE 256 // getopt_long returns this plus the index for an option that has no letter
#define USAGE_STATUS 2

void options_refuse(const char *program, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fprintf(stderr, "%s: ", program);
    (void)vfprintf(stderr, format, arguments);
    (void)fprintf(stderr, "\nSee %s --help.\n", program);
    va_end(arguments);
    exit(USAGE_STATUS);
}

static int number_count(const example_option *option) {
    int count = 1;
    for (const char *c = option->value; c && *c; c++) {
        count += *c == ',';
    }
    return count;
}

static void print_option(const example_option *option) {
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    column += printf("--%s %s", option->name, option->value ? option->value : "");
    printf("%*s%s", 26 - column, "", option->help);
    // NaN stands for a default that is worked out later.
    if (option->numbers && !isnan(option->numbers[0])) {
        for (int i = 0; i < number_count(option); i++) {
            printf("%s%g", i ? "," : "; default ", option->numbers[i]);
        }
    }
    putchar('\n');
}

static void store(const char *program, const example_option *option, const char *value) {
    if (option->flag) {
        *option->flag = true;
        return;
    }
    if (option->text) {
        *option->text = value;
        return;
    }
    const char *next = value;
    for (int i = 0, count = number_count(option); i < count; i++) {
        char *end = NULL;
        option->numbers[i] = strtof(next, &end);
        if (end == next || !isfinite(option->numbers[i]) || *end != (i + 1 < count ? ',' : '\0')) {
            options_refuse(program, "--%s takes %s, not '%s'", option->name, option->value, value);
        }
        next = end + 1;
    }
}

typedef struct option_list {
    const example_option *ours[MAX_OPTIONS];
    struct option for_getopt[MAX_OPTIONS + 1];
    char letters[2 * MAX_OPTIONS + 1];
    int count;
} option_list;

static void append(option_list *list, const example_option *table) {
    for (const example_option *option = table; option->name; option++) {
        const int i = list->count++;
        assert(i < MAX_OPTIONS);
        list->ours[i] = option;
        list->for_getopt[i] = (struct option){option->name, option->value ? required_argument : no_argument, NULL,
                                              option->letter ? option->letter : FIRST_CODE + i};
        if (option->letter) {
            char *end = strchr(list->letters, '\0');
            end[0] = option->letter;
            end[1] = option->value ? ':' : '\0';
        }
    }
}

void options_parse(int argc, char **argv, const char *program, const char *summary, const example_option *own,
                   const example_option *shared) {
    static const example_option help[] = {{"help", "print this", .letter = 'h'}, {0}};
    option_list list = {0};
    append(&list, own);
    append(&list, shared);
    append(&list, help);

    for (int code = 0; (code = getopt_long(argc, argv, list.letters, list.for_getopt, NULL)) != -1;) {
        if (code == '?') {
            (void)fprintf(stderr, "See %s --help.\n", program); // getopt_long has named the mistake
            exit(USAGE_STATUS);
        }
        if (code == 'h') {
            printf("usage: %s [OPTION...]\n%s\n\n", program, summary);
            for (int i = 0; i < list.count; i++) {
                print_option(list.ours[i]);
            }
            exit(EXIT_SUCCESS);
        }
        for (int i = 0; i < list.count; i++) {
            if (list.for_getopt[i].val == code) {
                store(program, list.ours[i], optarg);
            }
        }
    }
    if (optind < argc) {
        options_refuse(program, "'%s' is not an option", argv[optind]);
    }
}

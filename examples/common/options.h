// Command lines, from a table that also gives --help.
#ifndef EXAMPLES_COMMON_OPTIONS_H
#define EXAMPLES_COMMON_OPTIONS_H

#include <stdbool.h>

// A zeroed one ends a table. What its pointer holds beforehand is the default.
typedef struct example_option {
    const char *name, *help;
    const char *value; // its name in the help; "X,Y,Z" asks for three numbers
    // One of these three.
    bool *flag;
    float *numbers;
    const char **text;
    char letter; // of a short form, if it has one
} example_option;

// Exits after --help, and with status 2 after a mistake.
void options_parse(int argc, char **argv, const char *program, const char *summary, const example_option *own,
                   const example_option *shared);
__attribute__((format(printf, 2, 3))) _Noreturn void options_refuse(const char *program, const char *format, ...);

#endif

// Comparing text in any case. tolower and strcasecmp follow the host program's locale, and in a Turkish one "I" is not
// the capital of "i".
#ifndef FRUSTA_BASE_ASCII_H
#define FRUSTA_BASE_ASCII_H

#include <stdbool.h>

static inline char fr_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

// Ignores the case of the text. `prefix` is in lower case.
static inline bool fr_starts_with(const char *at, const char *prefix) {
    for (; *prefix != '\0'; at++, prefix++) {
        if (fr_lower(*at) != *prefix) {
            return false;
        }
    }
    return true;
}

#endif

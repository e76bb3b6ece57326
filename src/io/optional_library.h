// A library that few files need. It is opened when one does, so that the others load no slower and need it not at all.
//
// frusta_use_optional_library, in cmake/Codecs.cmake, defines FR_NAME_SONAME if the build has its header.
//
//     #define FUNCTIONS(X) X(zip_open) X(zip_discard)
//     FR_OPTIONAL_LIBRARY(libzip, FR_LIBZIP_SONAME, FUNCTIONS)
//
// That defines the type `libzip`, with a pointer for each function under its own name, and `open_libzip`, which fills
// one. It returns NULL, or else the cause of its failure. A library stays open for as long as the process lasts.
#ifndef FRUSTA_IO_OPTIONAL_LIBRARY_H
#define FRUSTA_IO_OPTIONAL_LIBRARY_H

#include "base/os.h"

// A build that ships its libraries renames them and their symbols: see packaging/linux/bundle.py.
#ifndef FR_BUNDLE_PREFIX
#define FR_BUNDLE_PREFIX ""
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names
#define FR_DECLARE_FUNCTION(name) __typeof__(name) *name;
#define FR_FIND_FUNCTION(name)                                                                                         \
    functions->name = (__typeof__(name) *)fr_os_library_function(library, FR_BUNDLE_PREFIX #name);                     \
    found += functions->name != NULL;

#define FR_OPTIONAL_LIBRARY(type, soname, FUNCTIONS)                                                                   \
    typedef struct type {                                                                                              \
        FUNCTIONS(FR_DECLARE_FUNCTION)                                                                                 \
    } type;                                                                                                            \
                                                                                                                       \
    static const char *open_##type(type *functions) {                                                                  \
        const char *cause = NULL;                                                                                      \
        void *library = fr_os_library_open(FR_BUNDLE_PREFIX soname, &cause);                                           \
        if (!library) {                                                                                                \
            return cause ? cause : soname " cannot be opened";                                                         \
        }                                                                                                              \
        size_t found = 0;                                                                                              \
        FUNCTIONS(FR_FIND_FUNCTION)                                                                                    \
        return found == sizeof *functions / sizeof(fr_os_function *) ? NULL : soname " lacks a function";              \
    }
// NOLINTEND(bugprone-macro-parentheses)

#endif

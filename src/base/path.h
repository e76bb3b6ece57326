#ifndef FRUSTA_BASE_PATH_H
#define FRUSTA_BASE_PATH_H

#include "base/os.h"

#include <string.h>

// Of a path's folder, with its last slash; 0 if there is none.
static inline int fr_folder_length(const char *path) {
    size_t length = strlen(path);
    while (length > 0 && !strchr(FR_OS_SEPARATORS, path[length - 1])) {
        length--;
    }
    return (int)length;
}

#endif

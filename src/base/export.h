#ifndef FRUSTA_BASE_EXPORT_H
#define FRUSTA_BASE_EXPORT_H

#include "frusta/base.h"

// Marks an internal function that libfrusta-io calls, and without which its shared library would not link. It is no
// part of the API: cmake/Exports.cmake gives it a symbol version that only libfrusta-io of the same release asks for.
#define FR_FOR_IO FR_API

#endif

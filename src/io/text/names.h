// A set of strings, numbered in the order added.
#ifndef FRUSTA_IO_TEXT_NAMES_H
#define FRUSTA_IO_TEXT_NAMES_H

#include "io/text/text.h"
#include "scene/soup.h"

// Zeroed, it is empty.
typedef struct fr_names {
    FR_ARRAY(char *) strings;
    uint32_t *slots; // 1 + a string's number, or 0
    size_t slot_count;
    uint64_t seed; // unknown to whoever wrote the file, who so cannot make its names collide
} fr_names;

// The name's number, or FR_NO_INDEX.
uint32_t fr_names_find(const fr_names *names, fr_span name);
// The name's number, adding a copy of it if it is new. FR_NO_INDEX when there is no memory.
uint32_t fr_names_add(const fr_context *context, fr_names *names, fr_span name);
void fr_names_release(const fr_context *context, fr_names *names);

#endif

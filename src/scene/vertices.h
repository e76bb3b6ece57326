// Giving all the attributes of a soup one index a corner.
#ifndef FRUSTA_SCENE_VERTICES_H
#define FRUSTA_SCENE_VERTICES_H

#include "scene/soup.h"
#include "scene/weld.h"

// These return false when there is no memory, and then leave the soup fit only to be released.

// Afterwards only the positions have indices. Corners that agree in everything share a vertex.
bool fr_make_vertices(const fr_context *context, fr_soup *soup);

// Keeps one of each class of the attribute's values, and updates the `corner_count` indices.
bool fr_merge_values(const fr_context *context, fr_soup_attribute *attribute, size_t value_size, size_t corner_count,
                     const fr_welding *welding);

#endif

// Which way each triangle faces, and how much that counts at each of its corners.
#ifndef FRUSTA_SCENE_FACETS_H
#define FRUSTA_SCENE_FACETS_H

#include "scene/soup.h"

// All zero for a triangle too thin to face any way.
typedef struct fr_facet {
    fr_vec3 facing;   // of unit length
    float weights[3]; // the area times the corner's angle
} fr_facet;

// One for each triangle, to be freed by the caller. NULL when there is no memory.
fr_facet *fr_measure_facets(const fr_context *context, const fr_soup *soup);

#endif

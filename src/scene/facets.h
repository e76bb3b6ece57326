// Which way each triangle faces, and how much that counts at each of its corners.
#ifndef FRUSTA_SCENE_FACETS_H
#define FRUSTA_SCENE_FACETS_H

#include "base/isa.h"
#include "scene/soup.h"

// All zero for a triangle too thin to face any way.
typedef struct fr_facet {
    fr_vec3 facing;   // of unit length
    float weights[3]; // the area times the corner's angle
} fr_facet;

// One for each triangle, to be freed by the caller. NULL when there is no memory.
fr_facet *fr_measure_facets(const fr_context *context, const fr_soup *soup);

// Triangles are measured so many at a time, with each number in a row of its own.
#define FR_FACET_BATCH 64

typedef struct fr_facet_batch {
    float corners[3][3][FR_FACET_BATCH];
    float facing[3][FR_FACET_BATCH];
    float weights[3][FR_FACET_BATCH];
} fr_facet_batch;

typedef struct fr_facet_kernels {
    void (*measure)(fr_facet_batch *batch);
} fr_facet_kernels;

FR_DECLARE_PER_ISA(fr_facet_kernels, fr_facet_kernels);

#endif

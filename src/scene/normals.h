// Making the normals that a soup lacks.
#ifndef FRUSTA_SCENE_NORMALS_H
#define FRUSTA_SCENE_NORMALS_H

#include "scene/soup.h"

// Scales the given normals to unit length and, for triangles, computes the missing ones, splitting vertices at sharp
// edges. Lines and points keep theirs only if none is missing. The soup has one index a corner. False when there is
// no memory.
bool fr_complete_normals(const fr_context *context, fr_soup *soup);

#endif

// Making the tangents that a normal map needs.
#ifndef FRUSTA_SCENE_TANGENTS_H
#define FRUSTA_SCENE_TANGENTS_H

#include "scene/soup.h"

// Keeps the given tangents if all are usable. Otherwise computes them if the material needs any, splitting vertices
// where the texture is mirrored. The soup has its normals, and one index a corner. False when there is no memory.
bool fr_complete_tangents(const fr_context *context, fr_soup *soup, const fr_material *material);

#endif

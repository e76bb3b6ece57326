// The steps from a soup to meshes, in order. Each returns false when there is no memory, and then leaves the soup fit
// only to be released.
#ifndef FRUSTA_SCENE_SOUP_STEPS_H
#define FRUSTA_SCENE_SOUP_STEPS_H

#include "scene/soup.h"
#include "scene/weld.h"

// Afterwards only the positions have indices, as the later steps need. Corners that agree in everything share a vertex.
bool fr_make_vertices(const fr_context *context, fr_soup *soup);

// Keeps one of each class of an attribute's values, and updates its indices.
bool fr_merge_values(const fr_context *context, fr_soup *soup, fr_attribute_kind kind, const fr_welding *welding);

// Scales the given normals to unit length and, for triangles, computes the missing ones, splitting vertices at sharp
// edges. Lines and points keep theirs only if none is missing.
bool fr_complete_normals(const fr_context *context, fr_soup *soup);

// The soup may lose its arrays to a mesh.
bool fr_separate_parts(fr_scene *scene, fr_soup *soup, fr_part *parts, size_t part_count);

// For each part. Keeps the given tangents if all are usable. Otherwise computes them if the material needs any,
// splitting vertices where the texture is mirrored.
bool fr_complete_tangents(const fr_context *context, fr_soup *soup, const fr_material *material);

#endif

// Cutting a soup into meshes that keep the promises of fr_mesh.
#ifndef FRUSTA_SCENE_PARTS_H
#define FRUSTA_SCENE_PARTS_H

#include "scene/soup.h"

// The soup has one index a corner, and may lose its arrays to a mesh. False when there is no memory.
bool fr_separate_parts(fr_scene *scene, fr_soup *soup, fr_part *parts, size_t part_count);

#endif

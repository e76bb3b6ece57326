// The stray points that scanners and photogrammetry leave far from a cloud.
#ifndef FRUSTA_SCENE_OUTLIERS_H
#define FRUSTA_SCENE_OUTLIERS_H

#include "scene/scene.h"

// Allocates a byte for each vertex: 0 for an outlier, and otherwise 1. It stays NULL if there are none. False when
// there is no memory.
bool fr_find_inliers(const fr_context *context, const fr_mesh *cloud, uint8_t **inliers);

#endif

// The filters, each of which makes an image from at most two others, and the planes that they write. This is both C and
// GLSL. Their formulas are in shading/.
#ifndef FRUSTA_FRAME_FILTERS_H
#define FRUSTA_FRAME_FILTERS_H

#define FR_FILTER_HORIZONS 0       // from the occluders
#define FR_FILTER_BLUR_HORIZONS 1  // from those and the horizons
#define FR_FILTER_SAMPLE_SKY 2     // from the occluders and the shadow maps
#define FR_FILTER_RESOLVE_SKY 3    // from the occluders and their sums
#define FR_FILTER_OPENNESS 4       // from the surfaces seen and the occlusion
#define FR_FILTER_SAMPLE_GROUND 5  // from the shadow maps
#define FR_FILTER_RESOLVE_GROUND 6 // from its sums
#define FR_FILTER_RELIEF 7         // from the clouds
#define FR_FILTER_EDGES 8          // from the surfaces that have them
// Through a lens, in place of the first. Only the CPU has these.
#define FR_FILTER_POINTS 9         // from the occluders
#define FR_FILTER_LENS_HORIZONS 10 // from those and their points

// Surfaces.
#define FR_PLANE_DEPTH 0
#define FR_PLANE_NORMAL 1
#define FR_SURFACE_PLANES 4

// Occlusion and relief: depth, and shares of light. Only sampled occlusion has the last two.
#define FR_PLANE_SHARE 1
#define FR_ESTIMATE_PLANES 2
#define FR_PLANE_SPECULAR 2
#define FR_PLANE_DIFFUSE 3
#define FR_OCCLUSION_PLANES 6

// Horizons: openness, and the surface's slopes along x and y.
#define FR_HORIZON_PLANES 3

// Points: x, y and z. An equirectangular picture's wrap round, and continue past each side.
#define FR_POINT_PLANES 3

// Sums: five of all that faces a point, and then five of what is blocked. The ground has the first of each alone.
#define FR_SKY_PLANES 10
#define FR_GROUND_PLANES 2

#define FR_MOST_PLANES 12

#endif

// Which of a mesh's attributes and a material's maps a pass reads, and where it finds them.
#ifndef FRUSTA_CPU_SURFACE_H
#define FRUSTA_CPU_SURFACE_H

#include "cpu/shaders.h"

// Only what its material can use. Lists the attributes in `geometry`, if that is given.
fr_mesh_layout fr_lay_out_mesh(const fr_mesh *mesh, fr_geometry_desc *geometry);

// Given `stage`, `batch` and `least_alpha`, these fill in the rest of a surface but for its `maps`, and return its
// shader.
fr_shader fr_plan_shading(const fr_cpu_shaders *shaders, fr_surface *surface);
fr_shader fr_plan_measuring(const fr_cpu_shaders *shaders, fr_surface *surface);

#endif

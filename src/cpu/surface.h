// Which of a mesh's attributes and a material's maps a pass reads, and where it finds them.
#ifndef FRUSTA_CPU_SURFACE_H
#define FRUSTA_CPU_SURFACE_H

#include "cpu/shaders.h"

// Only what its material can use. Lists the attributes in `geometry`, if that is given.
fr_mesh_layout fr_lay_out_mesh(const fr_mesh *mesh, fr_geometry_desc *geometry);

// Fills in a batch's uniforms for the stage's pass, but for their `maps`, and returns its shader.
fr_shader fr_plan_surface(const fr_cpu_shaders *shaders, const fr_stage *stage, const fr_frame_draw *draw,
                          fr_surface *surface);

#endif

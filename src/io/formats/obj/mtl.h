// Wavefront material libraries: what their statements say, and what the programs that write them mean by that.
#ifndef FRUSTA_IO_FORMATS_OBJ_MTL_H
#define FRUSTA_IO_FORMATS_OBJ_MTL_H

#include "io/formats/obj/obj_syntax.h"
#include "io/soup/model.h"

// Defines those of the model's materials that the library has and that are not yet defined. `number` is the file's in
// the source.
fr_status fr_read_mtl(fr_model *model, uint32_t number, const fr_input_file *file, fr_error *error);

// Once all the model's libraries have been read: makes its materials opaque if none could be seen.
void fr_mtl_reveal_materials(fr_model *model);

// Parts the arguments of any map's statement into options, which may stand on either side, and a file's name, which may
// be empty. It only reads the text.
bool fr_mtl_parse_map(fr_span arguments, fr_material_map *map, fr_span *name, fr_fault *fault);

// ---- Dialects -------------------------------------------------------------------------------------------------------

// All zero for the usual one: sRGB colours, and Blinn-Phong's other numbers.
typedef struct fr_mtl_dialect {
    bool is_linear;
    bool has_stale_values; // a value beside a map is what the material had before the map took its place
    // Above 0, a material is Blender's Principled BSDF, and `Ns` is this times (1 - roughness)^2.
    double mirror_exponent;
} fr_mtl_dialect;

fr_mtl_dialect fr_mtl_dialect_of(fr_span text);

// One material's, as the file has them. NaN where it has none.
typedef struct fr_mtl_values {
    fr_dvec3 ka, kd, ks, ke, tf;
    double d, tr, ns, ni, illum, pr, pm, pc, pcr;
} fr_mtl_values;

// Fills in a material that already has its maps.
void fr_mtl_interpret(const fr_mtl_dialect *dialect, const fr_mtl_values *values, fr_model_material *material);

#endif

// What the parts of the OBJ reader share.
#ifndef FRUSTA_IO_MODEL_OBJ_H
#define FRUSTA_IO_MODEL_OBJ_H

#include "io/model/model.h"
#include "io/model/obj_syntax.h"

#define FR_OBJ_INDEXED_KINDS 3 // positions, normals and UVs, numbered alike as attributes and as statements

// How much there is in a stretch of the file, or before a place in it.
typedef struct fr_obj_counts {
    size_t values[FR_OBJ_INDEXED_KINDS];
    size_t primitives[FR_PRIMITIVE_KINDS];
    size_t faces[FR_PRIMITIVE_KINDS]; // an "f" or an "l" is one, however many corners it has, and so is each point
} fr_obj_counts;

// A statement that bears on what follows it, perhaps in other chunks.
typedef struct fr_obj_setting {
    fr_obj_statement statement;
    fr_span argument;
    size_t primitives_before[FR_PRIMITIVE_KINDS], faces_before[FR_PRIMITIVE_KINDS];
} fr_obj_setting;

// Sorts the primitives into objects, parts and smoothing groups, and reads the material libraries.
fr_status fr_obj_apply_settings(fr_model *model, const fr_obj_setting *settings, size_t count, fr_error *error);

// Defines those of the model's materials that the library has and that are not yet defined.
fr_status fr_read_mtl(fr_model *model, const fr_input_file *file, fr_error *error);

#endif

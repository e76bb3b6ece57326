// Telling a model file's format from its content.
#ifndef FRUSTA_IO_FORMATS_TABLE_H
#define FRUSTA_IO_FORMATS_TABLE_H

#include "io/soup/model.h"

#define FR_FORMATS_READ "Frusta reads glTF, OBJ, STL and PLY"

// glTF holds a scene and not one soup, so it has a reader of another kind.
bool fr_is_gltf(const fr_input_file *file);

typedef fr_status fr_model_reader(fr_model *model, const fr_input_file *file, fr_error *error);

// When there is no reader, the error says what the file is instead.
fr_status fr_choose_reader(const fr_input_file *file, fr_model_reader **reader, fr_error *error);

// Whether its start has none of the control characters that only binary data has.
bool fr_is_text(fr_span text);

// Refuses what only stands in for UTF-8 text: UTF-16, and a Git LFS pointer.
fr_status fr_check_text_file(const fr_input_file *file, fr_error *error);
fr_status fr_check_not_pointer(const fr_input_file *file, fr_error *error);

#endif

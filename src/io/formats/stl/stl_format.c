// STL's row in the table of formats. It is binary or text, and names no other file.
#include "io/formats/stl/stl.h"
#include "io/formats/table.h"
#include "io/text/encoding.h"

bool fr_probe_stl(const fr_input_file *file, fr_evidence evidence, const char *word) {
    return (evidence == FR_BY_SIZE && fr_stl_is_whole_binary(file)) ||
           (evidence == FR_BY_LINE && fr_starts_with(word, "solid")) ||
           (evidence == FR_BY_RESEMBLANCE && fr_stl_resembles_binary(file));
}

fr_status fr_read_stl(fr_builder *builder, fr_input_file *file, fr_error *error) {
    const bool is_text = !fr_stl_is_whole_binary(file) && fr_is_text(fr_text_of(file));
    return builder->scene ? fr_model_read(builder, file, is_text ? fr_stl_parse_text : fr_stl_parse_binary, error)
                          : FR_OK;
}

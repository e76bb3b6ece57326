// In the place of run.c, on a system that the converters have not been ported to.
#include "io/formats/converted/converted.h"

fr_status fr_run_converter(const fr_converted_format *format, fr_builder *builder, const fr_input_file *model,
                           fr_input_file *reply, int *signal, fr_error *error) {
    (void)builder;
    *reply = (fr_input_file){.name = model->name};
    *signal = 0;
    return FR_FAIL(error, FR_ERROR_UNSUPPORTED,
                   "%.300s: Frusta does not read %s on this system; export it as glTF or STL", model->name,
                   format->name);
}

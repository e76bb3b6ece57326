// Common formats that have no reader, so that a refusal can say what the file is. These return NULL for any other.
#ifndef FRUSTA_IO_FORMATS_FOREIGN_H
#define FRUSTA_IO_FORMATS_FOREIGN_H

#include "io/text/text.h"

const char *fr_name_foreign_binary(const fr_input_file *file);
// By the first word of a line.
const char *fr_name_foreign_text(fr_span word);

#endif

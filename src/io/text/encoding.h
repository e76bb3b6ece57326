// Telling text from binary data, and from what only stands in for text.
#ifndef FRUSTA_IO_TEXT_ENCODING_H
#define FRUSTA_IO_TEXT_ENCODING_H

#include "io/text/text.h"

// How much of a file is judged. It reaches well past the header of a binary STL, which may be all text.
#define FR_SAMPLE_BYTES 1024

// Whether its start has none of the control characters that only binary data has.
bool fr_is_text(fr_span text);

// Refuses UTF-16, and a Git LFS pointer.
fr_status fr_check_text_file(const fr_input_file *file, fr_error *error);
fr_status fr_check_not_pointer(const fr_input_file *file, fr_error *error);

#endif

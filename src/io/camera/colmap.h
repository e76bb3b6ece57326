// COLMAP's models. A `folder` is empty or ends in a slash.
#ifndef FRUSTA_IO_CAMERA_COLMAP_H
#define FRUSTA_IO_CAMERA_COLMAP_H

#include "io/camera/colmap_file.h"
#include "io/camera/shot_list.h"

fr_status fr_read_colmap(fr_shot_reader *shots, fr_span folder, fr_colmap_form form, fr_error *error);

#endif

// COLMAP's models.
#ifndef FRUSTA_IO_CAMERA_COLMAP_H
#define FRUSTA_IO_CAMERA_COLMAP_H

#include "io/camera/colmap_file.h"
#include "io/camera/shot_list.h"

fr_status fr_read_colmap(fr_shot_reader *shots, fr_colmap_model model, fr_error *error);

#endif

// What the reader and the writer of Frusta's own camera file agree on. docs/vision.md describes the file.
#ifndef FRUSTA_IO_CAMERA_FRUSTA_JSON_H
#define FRUSTA_IO_CAMERA_FRUSTA_JSON_H

#include "frusta/scene.h"

// Version 2 added lenses. A file with none is written as version 1, which every release reads.
#define FR_CAMERAS_FIRST_VERSION 1
#define FR_CAMERAS_VERSION 2

static const char *const fr_axes_names[] = {[FR_AXES_OPENGL] = "opengl", [FR_AXES_OPENCV] = "opencv"};
static const char *const fr_lens_names[] = {"pinhole", "opencv", "fisheye", "equirectangular"}; // by fr_lens_model

#endif

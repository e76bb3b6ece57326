#ifndef FRUSTA_SCENE_CAMERA_H
#define FRUSTA_SCENE_CAMERA_H

#include "frusta/scene.h"

// Whether a picture can be taken with it. A zero stands for its field's default, and passes.
fr_status fr_camera_check(const fr_camera *camera, fr_error *error);

// The two halves of that check which a framing's fields share. A message calls the field `owner` + its name.
fr_status fr_camera_check_finite(fr_dvec3 value, const char *owner, const char *name, fr_error *error);
fr_status fr_camera_check_lens(double fov_y, double ortho_height, const char *owner, fr_error *error);

// `v` turned counter-clockwise about a unit `axis`. Quarter turns about the world's axes are exact.
fr_dvec3 fr_turn_about(fr_dvec3 v, fr_dvec3 axis, double angle);

#endif

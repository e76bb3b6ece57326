// Lights in a scene, and the surroundings that light it from afar.
#ifndef FRUSTA_PUBLIC_SCENE_LIGHT_H
#define FRUSTA_PUBLIC_SCENE_LIGHT_H

#include "frusta/scene/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum fr_light_kind {
    FR_LIGHT_DIRECTIONAL = 0,
    FR_LIGHT_POINT,
    FR_LIGHT_SPOT,
} fr_light_kind;

// As glTF's KHR_lights_punctual. An intensity of pi, head on from a distance of 1, shows a matte colour as it is.
typedef struct fr_light_desc {
    fr_light_kind kind;
    fr_vec3 color;   // linear; default: white
    float intensity; // a light with none is off
    fr_dvec3 position;
    fr_vec3 direction; // in which it shines, of any length; default: -Z
    float range;       // where it has faded to nothing; default: infinite
    float inner_angle; // a spot fades from this angle off its axis
    float outer_angle; // to this, which is at most pi / 2; default: pi / 4
} fr_light_desc;

FR_API fr_status fr_scene_add_light(fr_scene *scene, const fr_light_desc *desc, fr_error *error);

typedef struct fr_environment_desc {
    // Equirectangular, in any colour format. The top row is straight up, and the middle is what a front view looks at.
    // Alpha is ignored, and one channel is grey. Light that is negative or NaN counts as 0, and infinite light as
    // 65504.
    const fr_image *panorama;
} fr_environment_desc;

// A panorama, blurred for every roughness. It may light any number of scenes of its context. A sun keeps its power on
// rough surfaces; the sky and a mirror show nothing brighter than 65504.
typedef struct fr_environment fr_environment;

FR_API fr_status fr_environment_create(fr_context *context, const fr_environment_desc *desc,
                                       fr_environment **environment, fr_error *error);
FR_API void fr_environment_destroy(fr_environment *environment);

#ifdef __cplusplus
}
#endif

#endif

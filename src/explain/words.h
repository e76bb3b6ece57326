// Sentences, and the names that each API has for its state.
#ifndef FRUSTA_EXPLAIN_WORDS_H
#define FRUSTA_EXPLAIN_WORDS_H

#include "base/error.h"
#include "explain/setup.h"

typedef struct fr_text {
    char chars[1024];
    size_t length;
} fr_text;

// Adds to the end.
void fr_say(fr_text *text, const char *format, ...) FR_PRINTF(2);

// A short phrase, to go into a sentence.
typedef struct fr_phrase {
    char chars[128];
} fr_phrase;

fr_phrase fr_phrase_of_point(fr_dvec3 point);
// Where the view matrix puts the camera. Empty if it is no view matrix.
fr_phrase fr_phrase_of_viewpoint(const fr_setup *setup);
fr_phrase fr_phrase_of_distance(double distance);
fr_phrase fr_phrase_of_planes(fr_depth_planes planes);
fr_phrase fr_phrase_of_count(uint64_t count, const char *one, const char *many);
const char *fr_name_of_winding(fr_winding winding);
const char *fr_name_of_compare(fr_compare compare);

typedef enum fr_api {
    FR_API_OPENGL,
    FR_API_DIRECT3D,
    FR_API_XNA,
    FR_API_VULKAN,
    FR_API_WEBGPU,
    FR_API_METAL,
    FR_API_UNITY,
    FR_API_OWN, // a renderer of the user's own
} fr_api;

fr_api fr_api_of(const fr_setup *setup);
const char *fr_name_of_api(const fr_setup *setup);

// The code that gives the setup this piece of its state.
const char *fr_code_for_front_face(const fr_setup *setup);
fr_phrase fr_code_for_depth_compare(const fr_setup *setup);
fr_phrase fr_code_for_clear_depth(const fr_setup *setup);
fr_phrase fr_code_for_depth_range(const fr_setup *setup);
fr_phrase fr_code_for_viewport(const fr_setup *setup);
fr_phrase fr_code_for_scissor(const fr_setup *setup);
fr_phrase fr_code_for_product(fr_matrix_order order, bool row_vectors);

// The functions that build the convention's own matrices.
const char *fr_name_of_look_at(const fr_setup *setup);
const char *fr_name_of_aiming(const fr_setup *setup); // which turns a camera, where the look-at makes a view
const char *fr_name_of_translation(const fr_setup *setup);
const char *fr_name_of_scaling(const fr_setup *setup);
const char *fr_name_of_projection(const fr_setup *setup);

#endif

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
    char chars[96];
} fr_phrase;

fr_phrase fr_phrase_of_point(fr_dvec3 point);
fr_phrase fr_phrase_of_distance(double distance);
fr_phrase fr_phrase_of_planes(fr_planes planes);
fr_phrase fr_phrase_of_count(uint64_t count, const char *one, const char *many);
const char *fr_name_of_winding(fr_winding winding);
const char *fr_name_of_compare(fr_compare compare);

typedef enum fr_api {
    FR_API_OPENGL,
    FR_API_DIRECT3D,
    FR_API_XNA,
    FR_API_VULKAN,
    FR_API_WEBGPU,
    FR_API_OWN, // a renderer of the user's own
} fr_api;

fr_api fr_api_of(const fr_setup *setup);
const char *fr_name_of_api(const fr_setup *setup);

// Each says the code that gives the setup this piece of its state.
void fr_say_front_face(fr_text *text, const fr_setup *setup);
void fr_say_depth_compare(fr_text *text, const fr_setup *setup);
void fr_say_clear_depth(fr_text *text, const fr_setup *setup);
void fr_say_depth_range(fr_text *text, const fr_setup *setup);
void fr_say_viewport(fr_text *text, const fr_setup *setup);
void fr_say_scissor(fr_text *text, const fr_setup *setup);
void fr_say_product(fr_text *text, const fr_setup *setup);
// "Use", what one of those says, and a full stop.
void fr_say_use(fr_text *text, void (*say)(fr_text *, const fr_setup *), const fr_setup *setup);

// The functions that build the convention's own matrices.
const char *fr_name_of_look_at(const fr_setup *setup);
const char *fr_name_of_projection(const fr_setup *setup);

#endif

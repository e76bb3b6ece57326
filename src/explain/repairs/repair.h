// The known mistakes, each as the change that undoes it.
#ifndef FRUSTA_EXPLAIN_REPAIRS_REPAIR_H
#define FRUSTA_EXPLAIN_REPAIRS_REPAIR_H

#include "explain/symptoms.h"
#include "explain/words.h"

typedef struct fr_advice {
    fr_text message, fix;
} fr_advice;

typedef struct fr_attempt {
    const fr_subject *subject;
    fr_setup *setup;   // to change
    int variant;       // which form of the mistake, where a repair knows several
    fr_advice *advice; // NULL until the repair has proved to work
    bool *is_guess;    // set by a repair that tells of a mistake in code, where nothing in the numbers shows one
} fr_attempt;

// False if the setup cannot have this mistake.
typedef bool fr_repairer(const fr_attempt *attempt);

// ---- Numbers that are not finite: stand_ins.c

typedef enum fr_stand_in {
    FR_STAND_IN_NEAREST, // replaces only the broken numbers
    FR_STAND_IN_FRONT,   // these two put the geometry before the camera
    FR_STAND_IN_BACK,
} fr_stand_in;

fr_repairer fr_repair_non_finite;

// ---- Where things are: placement.c

fr_repairer fr_repair_transposed; // an fr_role, or ROLE_COUNT for all of them
fr_repairer fr_repair_order;
fr_repairer fr_repair_pose;
fr_repairer fr_repair_view_axes;       // bit 0, 1 or 2 negates the camera's x, y or z
fr_repairer fr_repair_projection_hand; // Z turns all of it about, W only the divisor, and X mirrors the picture

// ---- Sound matrices that do not show the geometry: framing.c

typedef enum fr_approach {
    FR_BY_TURNING,
    FR_BY_MOVING,
} fr_approach;

fr_repairer fr_repair_behind; // these two take an fr_approach
fr_repairer fr_repair_off_screen;
fr_repairer fr_repair_distance;
fr_repairer fr_repair_inside;
fr_repairer fr_repair_scale;

// ---- The field of view: field.c

fr_repairer fr_repair_degrees;
fr_repairer fr_repair_aspect; // the axis to rescale
fr_repairer fr_repair_projection_y;

// ---- Depth: depth.c

fr_repairer fr_repair_clip_depth; // 1 from -1..1 to 0..1, and -1 the other way
fr_repairer fr_repair_swapped_planes;
fr_repairer fr_repair_planes;
fr_repairer fr_repair_depth_range;
fr_repairer fr_repair_depth_test;

// The intent's planes, or else those `given` if they hold the geometry, or else round ones that do.
fr_depth_planes fr_planes_around(const fr_subject *subject, const fr_setup *setup, const fr_projection_params *params,
                                 fr_depth_planes given);

// ---- The rest of the state: state.c

typedef enum fr_viewport_fix {
    FR_VIEWPORT_MOVED,   // back onto the target
    FR_VIEWPORT_FILLING, // the target, the same way up
    FR_VIEWPORT_FILLING_FLIPPED,
} fr_viewport_fix;

fr_repairer fr_repair_viewport;
fr_repairer fr_repair_viewport_y;
fr_repairer fr_repair_scissor; // 1 counts its y from the other edge, and 0 opens it
fr_repairer fr_repair_winding;

#endif

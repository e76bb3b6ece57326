// Vectors, matrices and cameras under any graphics API's conventions. Angles are in radians.
#ifndef FRUSTA_MATH_H
#define FRUSTA_MATH_H

#include "frusta/base.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- Types ----------------------------------------------------------------------------------------------------------

typedef struct fr_vec2 {
    float x, y;
} fr_vec2;

typedef struct fr_vec3 {
    float x, y, z;
} fr_vec3;

typedef struct fr_vec4 {
    float x, y, z, w;
} fr_vec4;

// For places in the world, which may be too far from its origin for a float.
typedef struct fr_dvec3 {
    double x, y, z;
} fr_dvec3;

// The translation is at 12..14. These are the sixteen floats of a row-vector matrix stored by rows (XNA) and of a
// column-vector matrix stored by columns (GLM, glTF), so they upload as they are.
typedef struct fr_mat4 {
    float m[16];
} fr_mat4;

// ---- Conventions ----------------------------------------------------------------------------------------------------

typedef enum fr_handedness {
    FR_RIGHT_HANDED = 1,
    FR_LEFT_HANDED,
} fr_handedness;

// Where the camera looks, and which way is up, in view space. X is always to the right.
typedef enum fr_view_axes {
    FR_VIEW_MINUS_Z_Y_UP = 1,
    FR_VIEW_PLUS_Z_Y_UP,
    FR_VIEW_PLUS_Z_Y_DOWN,
} fr_view_axes;

typedef enum fr_clip_depth {
    FR_CLIP_ZERO_TO_W = 1,
    FR_CLIP_MINUS_W_TO_W,
} fr_clip_depth;

typedef enum fr_y_direction {
    FR_Y_UP = 1,
    FR_Y_DOWN,
} fr_y_direction;

// As seen in the finished picture.
typedef enum fr_winding {
    FR_COUNTER_CLOCKWISE = 1,
    FR_CLOCKWISE,
} fr_winding;

typedef enum fr_pixel_center {
    FR_PIXEL_CENTER_HALF = 1, // NDC -1..1 spans 0..W, and pixel i is sampled at i + 0.5
    FR_PIXEL_CENTER_INTEGER,  // NDC -1..1 spans 0..W, and pixel i is sampled at i
    FR_PIXEL_CENTER_ENDS,     // NDC -1..1 spans 0..W-1, and pixel i is sampled at i
} fr_pixel_center;

// Changes no arithmetic, only how a matrix is written down.
typedef enum fr_vector_side {
    FR_COLUMN_VECTORS = 1,
    FR_ROW_VECTORS,
} fr_vector_side;

// The independent choices that a graphics API makes. Start from a preset: a zeroed convention is invalid.
typedef struct fr_convention {
    uint8_t world;        // fr_handedness
    uint8_t view_axes;    // fr_view_axes
    uint8_t clip_depth;   // fr_clip_depth
    uint8_t ndc_y;        // fr_y_direction: where NDC +y points in the picture
    uint8_t window_y;     // fr_y_direction: up from the bottom left corner, or down from the top left
    uint8_t viewport_y;   // fr_y_direction: where a viewport of positive height sends NDC +y in the picture
    uint8_t front_face;   // fr_winding
    uint8_t pixel_center; // fr_pixel_center
    uint8_t vectors;      // fr_vector_side
    bool reversed_depth;  // the near plane has the greatest depth
    uint8_t reserved[6];
} fr_convention;

FR_API fr_convention fr_convention_opengl(void);
FR_API fr_convention fr_convention_direct3d(void);
FR_API fr_convention fr_convention_direct3d_lh(void);
FR_API fr_convention fr_convention_xna(void);
FR_API fr_convention fr_convention_vulkan(void);
FR_API fr_convention fr_convention_vulkan_flipped(void);
FR_API fr_convention fr_convention_webgpu(void);
FR_API fr_convention fr_convention_opencv(void);
FR_API fr_convention fr_convention_textbook(void);

FR_API fr_status fr_convention_check(fr_convention convention, fr_error *error);

// ---- Matrices -------------------------------------------------------------------------------------------------------

FR_API fr_mat4 fr_mat4_identity(void);
// The transform that does `first`, then `second`.
FR_API fr_mat4 fr_mat4_then(fr_mat4 first, fr_mat4 second);

// ---- Cameras --------------------------------------------------------------------------------------------------------
// A builder given impossible arguments fills in `error` and returns the zero matrix.

// World to view. A zero `up` means +Y. Looking along `up` puts +X on the right (+Y, if `up` lies along X), and so does
// an eye at the target, which looks level.
FR_API fr_mat4 fr_look_at(fr_convention convention, fr_vec3 eye, fr_vec3 target, fr_vec3 up, fr_error *error);
// View to clip. `aspect` is width over height, the planes are distances ahead, and `far_distance` may be INFINITY.
FR_API fr_mat4 fr_perspective(fr_convention convention, float fov_y, float aspect, float near_distance,
                              float far_distance, fr_error *error);
// Centred on the camera's axis. The planes are finite, and may be behind the eye.
FR_API fr_mat4 fr_orthographic(fr_convention convention, float width, float height, float near_distance,
                               float far_distance, fr_error *error);

// In the convention's own window coordinates. The height may be negative.
typedef struct fr_viewport {
    float x, y, width, height;
    float min_depth, max_depth;
} fr_viewport;

// The viewport that fills a target the right way up, with depths 0..1.
FR_API fr_viewport fr_viewport_full(fr_convention convention, uint32_t width, uint32_t height);

#ifdef __cplusplus
}
#endif

#endif

// What one picture should show, and how it should look, on whichever device draws it.
#ifndef FRUSTA_PUBLIC_FRAME_H
#define FRUSTA_PUBLIC_FRAME_H

#include "frusta/base.h"
#include "frusta/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum fr_shading {
    FR_SHADING_DEFAULT = 0, // PBR
    FR_SHADING_UNLIT,       // base colour = material x map x vertex colour
    FR_SHADING_BASIC,       // base x (0.15 + 0.85 N.L) + 0.2 (N.H)^32, lit from the camera
    FR_SHADING_PBR,         // glTF's metallic-roughness
} fr_shading;

typedef enum fr_culling {
    FR_CULLING_AUTO = 0, // as each material says
    FR_CULLING_NONE,     // both sides are drawn, and the front wins where two faces coincide
    FR_CULLING_BACK,
} fr_culling;

typedef enum fr_lights {
    FR_LIGHTS_STUDIO = 0, // soft panels that move with the camera; an environment takes their place
    FR_LIGHTS_HEAD,       // one white light of intensity pi along the camera's axis, which casts no shadow
    FR_LIGHTS_SCENE,      // the scene's own
    FR_LIGHTS_GIVEN,      // the picture's `given_lights`
} fr_lights;

typedef enum fr_tone_map {
    // Neutral, with less taken off dark colours in the studio; or none for floats. Unlit colours are never mapped.
    FR_TONE_MAP_DEFAULT = 0,
    FR_TONE_MAP_NONE,
    FR_TONE_MAP_NEUTRAL, // Khronos PBR Neutral
    FR_TONE_MAP_ACES,    // Narkowicz's fit, with no scale before it
} fr_tone_map;

typedef enum fr_quality {
    FR_QUALITY_FAST = 0, // occlusion is estimated from what the camera sees
    FR_QUALITY_HIGH,     // the surroundings' light is shadowed by the whole scene, and edges are sampled finely
} fr_quality;

typedef enum fr_normal_space {
    FR_NORMAL_SPACE_CAMERA = 0, // in the camera's `axes`
    FR_NORMAL_SPACE_WORLD,
} fr_normal_space;

#define FR_MAX_SHADOWS 8 // lights; any more cast none, with a warning

typedef struct fr_shadow_desc {
    uint32_t size; // texels a side; default: up to 2048, by the picture. A point light's faces have half as many
    // Default: 0.001, 1.25, 1.75 and 0.015.
    bool has_biases;
    float compare_bias;              // a share of the distance between a map's near and far planes
    float constant_bias, slope_bias; // as fr_depth_bias
    float point_bias;                // a share of a point light's range, or of its distance to the farthest caster
} fr_shadow_desc;

typedef enum fr_overlay_kind {
    FR_OVERLAY_RECTANGLE = 0, // between two corners
    FR_OVERLAY_LINE,          // between two ends, cut square
    FR_OVERLAY_DISC,          // about `from`
} fr_overlay_kind;

// In pixels from the picture's top left corner, with y down.
typedef struct fr_overlay_shape {
    fr_overlay_kind kind;
    fr_vec2 from, to;
    float width;        // of a line, or across a disc; default 1
    uint32_t color;     // FR_RGB; default: white
    float transparency; // 1 - alpha
} fr_overlay_shape;

typedef struct fr_render_stats {
    double prepare_seconds;   // planning the frame and, the first time, preparing meshes and textures
    double geometry_seconds;  // transforming, culling and binning
    double tile_seconds;      // covering, shading and storing
    uint64_t triangles;       // in the scene
    uint64_t triangles_drawn; // left after culling and skipping hidden groups; a line or a point counts as two
    bool hit;                 // whether any sample shows the scene; when none does, a warning gives the likely cause
} fr_render_stats;

// What is said of a picture that shows nothing. Its stats tell in any case.
typedef enum fr_if_empty {
    FR_IF_EMPTY_REPAIR = 0, // a warning of the cause, and of any usual misreading of the pose that shows the scene
    FR_IF_EMPTY_WARN,       // the cause alone, for which nothing more is drawn
    FR_IF_EMPTY_SAY_NOTHING,
} fr_if_empty;

typedef struct fr_render_desc {
    fr_camera camera;

    // At least one, and of one size. Only those given are computed.
    const fr_image *color; // with straight alpha: RGBA8 or BGRA8 in sRGB, or linear RGBA16F or RGBA32F
    // These all come from the one triangle, line or point seen at each pixel's centre, and are 0 where there is none.
    const fr_image *depth;    // FR_FORMAT_R32F: distance along the camera's axis, or the ray as its lens says
    const fr_image *ids;      // FR_FORMAT_R32U: as `ids_by` says
    const fr_image *face_ids; // FR_FORMAT_R32U: 1 + the face's index in its mesh, as its file or its caller numbers it
    // FR_FORMAT_RGB32F: the unit normal of the side that is seen, without normal maps; or FR_FORMAT_RGBA32F: that and
    // then 1. A line or a point that has none faces back along the camera's axis.
    const fr_image *normals;
    fr_normal_space normal_space;
    fr_ids_by ids_by;

    fr_shading shading;
    fr_culling culling;
    uint32_t samples;       // a pixel, for `color`: 1 or 4; default 4
    uint32_t default_color; // FR_RGB, of meshes with no material or vertex colours, or an STL's one; default 0xbcbcbc
    uint32_t background;    // FR_RGB, untouched by exposure and tone mapping; default 0x525862
    bool transparent_background; // instead of `background`
    bool wireframe;              // draws triangles as their edges, one pixel wide
    float point_size;            // pixels, up to FR_MAX_POINT_SIZE; default 2, or in colour what closes a cloud

    // For PBR alone.
    fr_lights lights;
    const fr_environment *environment;
    const fr_shadow_desc *shadows; // from the scene's lights, or the studio's brightest; default: none
    float exposure;                // stops
    fr_tone_map tone_map;

    // These show in `color` alone.
    bool sky;                        // the environment, or else the studio's walls, instead of the background
    bool grid;                       // on the ground under the scene
    bool gizmo;                      // the world's axes, in the bottom left corner
    fr_dvec3 up;                     // of the environment and the grid; default: the scene's
    const fr_overlay_shape *overlay; // drawn last, in order, in their exact colours
    uint32_t overlay_count;

    fr_render_stats *stats; // filled in, if given

    // The look.
    fr_quality quality;
    bool no_ao;                 // leaves out the ambient occlusion of the studio's or the environment's light
    bool ground;                // a soft shadow on an invisible floor under the scene
    bool edges;                 // lines on creases and outlines
    float environment_rotation; // radians, counter-clockwise as seen from above

    // One more output, in FR_FORMAT_R32F: the cosine-weighted share of all directions that is open, as `quality` finds
    // it, whatever `no_ao` says. It is 1 where a pixel's centre shows nothing.
    const fr_image *ao;
    // Two more, in the formats of `normals` and from the same triangles.
    const fr_image *coords; // the point, in its file's coordinates: before its placement, a move or the load's scale
    const fr_image *barycentrics; // the weights of the three corners in their order; or of a line's ends, and 0

    // What differs from one picture of a batch to the next, and leaves the scene as it is.
    const fr_move *moves;
    uint32_t move_count;
    const fr_light_desc *given_lights; // in the world
    uint32_t given_light_count;
    const fr_image *photo; // FR_FORMAT_RGBA8_SRGB, of the picture's size, in place of the background; alpha is ignored
    uint32_t only_id;      // leaves out all else, by `ids_by`, which must not be by group; default: nothing is left out
    fr_if_empty if_empty;
} fr_render_desc;

#ifdef __cplusplus
}
#endif

#endif

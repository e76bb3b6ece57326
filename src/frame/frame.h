// Everything that one picture needs, worked out once for whichever back end draws it.
#ifndef FRUSTA_FRAME_FRAME_H
#define FRUSTA_FRAME_FRAME_H

#include "frame/passes.h"
#include "math/double.h"
#include "scene/ground.h"

// The camera with every default settled. View space is right-handed, looking along -Z with +Y up.
typedef struct fr_frame_view {
    fr_dvec3 eye;
    fr_basis axes;
    bool orthographic;
    double half_width, half_height; // of the picture, at a distance of 1 unless it is orthographic
    double middle_x, middle_y;      // of the picture there, which is off the axis if the principal point is off centre
    double skew;                    // how far a skew moves its top edge to the right of that
    double near_distance, far_distance;
    fr_convention convention;
    fr_mat4 view_to_clip;
} fr_frame_view;

// Where a place in the picture, from -1 to 1 rightwards and upwards, is in view space at some distance.
static inline fr_dvec3 fr_view_unproject(const fr_frame_view *view, double x, double y, double distance) {
    const double spread = view->orthographic ? 1 : distance;
    return (fr_dvec3){(view->middle_x + x * view->half_width + y * view->skew) * spread,
                      (view->middle_y + y * view->half_height) * spread, -distance};
}

// With a lens that is not a pinhole, `view_to_clip` is a perspective of 90 degrees, the view's sizes are those at the
// picture's centre, and window depth is the near distance over that along the ray.
typedef struct fr_frame_lens {
    fr_lens_model model;
    fr_pinhole intrinsics;
    double distortion[FR_DISTORTION_COUNT];
    fr_vec2 shift; // in pixels, rightwards and down
} fr_frame_lens;

// In the order drawn.
typedef enum fr_frame_layer {
    FR_LAYER_OPAQUE,
    FR_LAYER_MASKED,
    FR_LAYER_BLENDED,
} fr_frame_layer;

// The most that a material does to what is behind it.
typedef enum fr_glass_kind {
    FR_NOT_GLASS,
    FR_GLASS_TINTS,
    FR_GLASS_BENDS,
    FR_GLASS_BLURS,
} fr_glass_kind;

// Consecutive items that are instances of one mesh.
typedef struct fr_frame_batch {
    const fr_mesh *mesh;
    const fr_material_desc *material; // settled, and never NULL
    uint32_t first_item, item_count;
    fr_frame_layer layer;
    fr_shading shading;
    fr_glass_kind glass;
    bool glows;    // it is unlit only for want of normals, so its emission is added to its colour
    bool mirrored; // so its front faces wind the other way
    bool culls_back;
    bool may_hide_glass; // it may be in front of glass that bends or blurs, so the backdrop peels it
    bool faces_eye;      // lines and points have no back, so their normals are turned towards the eye
    float point_scale;   // the side in pixels at which its points close their surface, at a w of 1; or 0
    bool has_relief;     // those have no normals, and are shaded by their depths
    const uint32_t *ids; // for each of the mesh's primitives, or NULL where its items' will do; it then has one item
} fr_frame_batch;

// How a light sees the casters. It is all in the world, so that a map does not change as the camera moves.
typedef struct fr_shadow_view {
    fr_frame_view view; // its eye, its axes and its projection to the map's space alone
    fr_dvec3 anchor;    // the casters' pivot
    bool casts_both_sides;
    uint32_t floor; // the index of an unsorted batch that is left out, or one past the last
    uint64_t key;   // a hash of all that decides the map's texels, so one that has it can be kept; never 0
} fr_shadow_view;

// An item before it has its place among its batch's.
typedef struct fr_frame_listing {
    uint32_t batch, object;
} fr_frame_listing;

// A picture is drawn in rounds, each a list of passes. First come those that sample the light on the ground, then those
// that sample it on the surfaces, each with FR_MAX_SHADOWS maps, and then the shots. Most pictures are one shot alone.
typedef struct fr_frame_rounds {
    uint32_t of_ground, of_sky, shots;
    uint32_t number;     // of the one that is planned
    uint64_t ground_key; // a hash of all that decides the ground's shadow, so one that has it can be kept; never 0
} fr_frame_rounds;

static inline uint32_t fr_last_round(fr_frame_rounds rounds) {
    return rounds.of_ground + rounds.of_sky + rounds.shots - 1;
}

typedef struct fr_sky_direction {
    fr_dvec3 direction; // in the world, towards the light
    fr_sky_sample sample;
} fr_sky_direction;

typedef struct fr_frame_size {
    uint32_t width, height;
} fr_frame_size;

// In view space, as shares of the mean of the first two. `skew` is how far right each row starts of the one above.
typedef struct fr_texel_shape {
    double width, height, skew;
} fr_texel_shape;

typedef struct fr_frame {
    const fr_scene *scene;                    // the caller's, or `moved`
    fr_scene moved;                           // see fr_scene_move_copy
    const fr_image *outputs[FR_OUTPUT_COUNT]; // NULL where one is not wanted
    fr_vec3 normal_axes[3];                   // where `normals` has view space's x, y and z
    uint32_t width, height;
    fr_frame_view view;
    fr_frame_lens lens;
    fr_frame_rays rays, sky_rays; // they differ for an orthographic camera, whose sky would be one colour
    bool wireframe;
    float point_size;
    float line_bias; // the constant depth bias of lines and points
    uint64_t triangle_count;

    fr_material_desc plain_material, vertex_color_material; // of meshes that have none
    FR_ARRAY(fr_frame_item) items;
    FR_ARRAY(fr_frame_batch) batches;
    FR_ARRAY(fr_frame_batch) unsorted_batches; // the same, in the order of their first objects
    fr_frame_lighting lighting;
    fr_shadow_view shadow_views[FR_MAX_SHADOWS];

    fr_vec4 background; // linear and premultiplied
    float exposure;     // a factor
    fr_tone_map tone_map;
    bool has_sky, has_grid;
    const fr_image *photo; // or NULL
    fr_frame_grid grid;
    fr_frame_backdrop backdrop;

    bool is_occluded;                                      // ambient occlusion darkens its colour
    fr_frame_size occlusion_size, relief_size, edges_size; // each 0 where there is none
    fr_frame_filters filters;
    float horizon_reach, horizon_thickness; // that its azimuths were made for
    fr_texel_shape horizon_texel;           // likewise
    fr_ground ground_place;
    uint32_t ground_size; // texels a side, or 0
    fr_frame_grid ground;
    fr_frame_rounds rounds;
    FR_ARRAY(fr_sky_direction) directions; // of the rounds in hand
    fr_frame_area backdrop_area;           // all that glass may look up
    FR_ARRAY(fr_frame_mark) overlay;

    fr_frame_pass passes[FR_MAX_PASSES];
    uint32_t pass_count;
    FR_ARRAY(fr_frame_draw) draws; // of all the passes

    // Working memory.
    FR_ARRAY(uint32_t) batch_of_mesh, primitive_ids;
    FR_ARRAY(fr_frame_listing) batch_of_item;
} fr_frame;

// Checks `desc` and fills in the frame, which starts zeroed and keeps its memory from one call to the next. It plans
// the last round.
fr_status fr_frame_plan(fr_frame *frame, const fr_scene *scene, const fr_render_desc *desc, fr_error *error);
// Then plans any round of the same `desc`. They come in order, and the ground's may all be left out.
fr_status fr_frame_plan_round(fr_frame *frame, const fr_render_desc *desc, uint32_t number, fr_error *error);
void fr_frame_release(const fr_context *context, fr_frame *frame);

// An item as a light sees it: its `model_to_clip` goes to the map's space.
fr_frame_item fr_frame_place_caster(const fr_frame *frame, uint32_t shadow, size_t item);

// What is amiss with its lights. Planning gives no warning itself, so that any thread may do it.
void fr_frame_warn_of_lighting(const fr_frame *frame);
bool fr_frame_has_lighting_warning(const fr_frame *frame);

// Whether it has items, and all are blended with no alpha. They cover samples, and show nothing.
bool fr_frame_is_transparent(const fr_frame *frame);
// The likely reason that the frame showed nothing.
const char *fr_frame_why_empty(const fr_frame *frame);

#endif

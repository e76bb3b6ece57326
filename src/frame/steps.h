// The steps of planning a frame, in their order. Those that return a bool give false when there is no memory.
#ifndef FRUSTA_FRAME_STEPS_H
#define FRUSTA_FRAME_STEPS_H

#include "frame/frame.h"
#include "scene/bounds.h"

#define FR_GOLDEN_TURN 0.6180339887498949 // whose multiples spread evenly round a circle, however many are taken

// Names the first field that is wrong.
fr_status fr_frame_check(const fr_scene *scene, const fr_render_desc *desc, fr_error *error);
fr_status fr_frame_plan_view(fr_frame *frame, const fr_scene_summary *scene, const fr_render_desc *desc, fr_vec2 shift,
                             fr_error *error); // in pixels, rightwards and down
bool fr_frame_plan_batches(fr_frame *frame, const fr_scene_summary *scene, const fr_render_desc *desc);
bool fr_frame_plan_lights(fr_frame *frame, const fr_scene_summary *scene, const fr_render_desc *desc);
void fr_frame_plan_grid(fr_frame *frame, const fr_scene_summary *scene, const fr_render_desc *desc);
bool fr_frame_plan_overlay(fr_frame *frame, const fr_render_desc *desc);
void fr_frame_plan_glass(fr_frame *frame);
void fr_frame_plan_clouds(fr_frame *frame, const fr_scene_summary *scene, const fr_render_desc *desc);
void fr_frame_plan_filters(fr_frame *frame, const fr_scene_summary *scene, const fr_render_desc *desc, fr_vec2 shift);
void fr_frame_schedule(fr_frame *frame, const fr_scene_summary *scene, const fr_render_desc *desc);
void fr_frame_place_ground(fr_frame *frame, const fr_scene_summary *scene, const fr_frame_view *view);
bool fr_frame_plan_passes(fr_frame *frame, const fr_render_desc *desc);

// A round that samples light takes these two steps in place of all the above.
bool fr_frame_plan_sampling(fr_frame *frame, const fr_scene_summary *scene, const fr_render_desc *desc);
bool fr_frame_plan_sampling_passes(fr_frame *frame);

// What lies all round, on its own axes.
typedef struct fr_surroundings {
    fr_basis axes;
    const fr_environment *environment; // or NULL, for walls and panels
    const fr_studio_panel *panels;
    uint32_t panel_count;
    bool is_above_only; // of those axes, as the ground sees it
} fr_surroundings;

// Fills `directions`. They are spread half evenly and half by the light.
bool fr_frame_sample_sky(fr_frame *frame, const fr_surroundings *sky, uint32_t count);

// Where the rays of a picture of this size go, or for an orthographic view where they start.
fr_frame_rays fr_view_rays(const fr_frame_view *view, uint32_t width, uint32_t height);

// Sets an item's pivot, which is at `anchor` in the world, and its matrices.
void fr_place_item(const fr_frame_view *view, const fr_object *object, fr_dvec3 anchor, fr_frame_item *item);

fr_glass_kind fr_glass_kind_of(const fr_material_desc *material, fr_shading shading);
bool fr_reads_backdrop(const fr_frame *frame, fr_glass_kind glass);

// A surface casts a shadow where its alpha is at least this. 0 means everywhere.
float fr_least_alpha_casting(const fr_frame_batch *batch);

// Shrinks the scene's framed bounds to those of all but its floor, and returns that unsorted batch's index, or else the
// batches' count.
size_t fr_frame_leave_out_floor(const fr_frame *frame, const fr_light_desc *light, fr_scene_summary *casters);
// Adds a shadow map for a light of the world, if one is left. NULL otherwise.
const fr_frame_shadow *fr_frame_add_shadow(fr_frame *frame, const fr_scene_summary *scene, const fr_shadow_desc *desc,
                                           const fr_light_desc *light);
// Adds one for a sample of the sky. The ground's holds the whole scene, and is looked up from `ground`; that is NULL
// for the camera's.
void fr_frame_add_sky_shadow(fr_frame *frame, const fr_scene_summary *scene, fr_dvec3 to_light, uint32_t size,
                             const fr_frame_view *ground);
// Gives each shadow map its key, once all are added.
void fr_frame_key_shadows(fr_frame *frame);
uint64_t fr_frame_key_ground(const fr_frame *frame, const fr_scene_summary *scene, const fr_surroundings *sky);

// Whether the picture has colour, and shades it physically.
static inline bool fr_is_physically_shaded(const fr_render_desc *desc) {
    return desc->color && (desc->shading == FR_SHADING_DEFAULT || desc->shading == FR_SHADING_PBR);
}

// The axes of the ground and the environment: those of a front view.
static inline fr_basis fr_frame_ground_axes(const fr_scene_summary *scene, const fr_render_desc *desc) {
    return fr_basis_front(fr_dvec3_is_zero(desc->up) ? scene->up : desc->up);
}

// The environment's, which may be turned from those.
fr_basis fr_frame_environment_axes(const fr_scene_summary *scene, const fr_render_desc *desc);

static inline fr_dvec3 fr_scene_corner(const fr_scene_summary *scene, int corner) {
    return fr_bounds_corner(fr_framed_bounds_of(scene), corner);
}

static inline fr_dvec3 fr_scene_middle(const fr_scene_summary *scene) {
    return fr_bounds_middle(fr_framed_bounds_of(scene));
}

static inline fr_dvec3 fr_scene_nearest(const fr_scene_summary *scene, fr_dvec3 point) {
    return fr_bounds_nearest(fr_framed_bounds_of(scene), point);
}

// Never zero.
static inline double fr_scene_diagonal(const fr_scene_summary *scene) {
    const double diagonal = fr_bounds_diagonal(fr_framed_bounds_of(scene));
    return diagonal > 0 ? diagonal : 1;
}

// How wide a pixel is at the scene's middle, or if the camera is too near that, at a share of its diagonal away.
static inline double fr_pixel_in_scene(const fr_frame *frame, const fr_scene_summary *scene) {
    const fr_frame_view *view = &frame->view;
    const double distance =
        fmax(fr_dvec3_length(fr_dvec3_sub(fr_scene_middle(scene), view->eye)), fr_scene_diagonal(scene) / 8);
    return 2 * view->half_height / frame->height * (view->orthographic ? 1 : distance);
}

static inline fr_dvec3 fr_view_point(const fr_frame_view *view, fr_dvec3 world) {
    return fr_basis_to_local(view->axes, fr_dvec3_sub(world, view->eye));
}

#endif

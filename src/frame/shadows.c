// Fits each light's shadow map to the part of the scene that the camera can see. The fit is in the world and moves in
// steps, so most of a camera's moves leave the map as it was.
#include "frame/steps.h"
#include "math/scalar.h"

#define LEAST_SIZE 8
#define LEAST_DEFAULT_SIZE 256
#define MOST_DEFAULT_SIZE 2048
#define MARGIN 3              // texels all round a flat map, for the filter
#define ZOOM_STEP 0.8         // from one width of a flat map to the next
#define PAN_STEPS 16          // across it
#define WIDEST_FLAT_SPOT 1.05 // radians off its axis; a wider one gets a cube
// A bias is a share of the map's range, or of so many texels if that is less.
#define FLAT_BIAS_TEXELS 512
#define CUBE_BIAS_TEXELS 64

static const fr_shadow_desc defaults = {
    .compare_bias = 0.001F, .constant_bias = 1.25F, .slope_bias = 1.75F, .point_bias = 0.015F};

typedef struct light_view {
    fr_dvec3 eye;
    fr_basis axes;
    bool perspective;
} light_view;

// The box about some points as a light sees them. z is the distance, and in a perspective x and y are divided by it.
static fr_bounds extent_of(const light_view *light, const fr_dvec3 corners[8]) {
    fr_bounds e = fr_bounds_empty();
    for (int i = 0; i < 8; i++) {
        const fr_dvec3 p = fr_basis_to_local(light->axes, fr_dvec3_sub(corners[i], light->eye));
        const double spread = light->perspective ? -p.z : 1;
        const fr_dvec3 seen = {p.x / spread, p.y / spread, -p.z};
        // What reaches behind a light is seen in every direction.
        e.min = fr_dvec3_min(e.min, spread > 0 ? seen : (fr_dvec3){-INFINITY, -INFINITY, seen.z});
        e.max = fr_dvec3_max(e.max, spread > 0 ? seen : (fr_dvec3){INFINITY, INFINITY, seen.z});
    }
    return e;
}

// Cuts x and y to those of `limit`, unless nothing would be left.
static fr_bounds narrowed(fr_bounds e, fr_bounds limit) {
    const fr_bounds cut = {{fmax(e.min.x, limit.min.x), fmax(e.min.y, limit.min.y), e.min.z},
                           {fmin(e.max.x, limit.max.x), fmin(e.max.y, limit.max.y), e.max.z}};
    return cut.min.x <= cut.max.x && cut.min.y <= cut.max.y ? cut : e;
}

static void find_corners(const fr_scene_summary *scene, fr_dvec3 corners[8]) {
    for (int i = 0; i < 8; i++) {
        corners[i] = fr_scene_corner(scene, i);
    }
}

// The camera's frustum, over the distances at which there is something to shadow.
static void find_seen_corners(const fr_frame *frame, const fr_scene_summary *scene, fr_dvec3 corners[8]) {
    const fr_frame_view *view = &frame->view;
    find_corners(scene, corners);
    if (frame->lens.model) {
        return; // it has no frustum, and may see them all
    }
    const fr_bounds depths = extent_of(&(light_view){view->eye, view->axes}, corners);
    const double beyond = frame->has_grid ? 2 * fr_scene_diagonal(scene) : 0;
    for (int i = 0; i < 8; i++) {
        const double distance =
            i & 4 ? fmin(depths.max.z + beyond, view->far_distance) : fmax(depths.min.z - beyond, view->near_distance);
        const fr_dvec3 corner = fr_view_unproject(view, i & 1 ? 1 : -1, i & 2 ? 1 : -1, distance);
        corners[i] = fr_dvec3_add(view->eye, fr_basis_to_world(view->axes, corner));
    }
}

static double side_of(fr_bounds e) {
    return fmax(e.max.x - e.min.x, e.max.y - e.min.y);
}

// A square of `size` texels that holds `seen` and a margin. It is that of `whole`, unless one of a series of smaller
// squares will do. Those lie whole texels apart, so a shadow's edge does not crawl as the camera pans.
static fr_bounds fit_square(fr_bounds whole, fr_bounds seen, double least_side, uint32_t size) {
    const double inner = size - 2 * MARGIN;
    const double needed = fmax(side_of(seen), least_side) / (1 - 1.0 / PAN_STEPS);
    double side = fmax(side_of(whole), least_side);
    fr_dvec3 middle = fr_bounds_middle(whole);
    if (isfinite(side) && side * ZOOM_STEP >= needed && needed > 0) {
        while (side * ZOOM_STEP >= needed) {
            side *= ZOOM_STEP;
        }
        const double step = side / inner * fmax(floor(inner / PAN_STEPS), 1);
        middle.x += step * round(((seen.min.x + seen.max.x) / 2 - middle.x) / step);
        middle.y += step * round(((seen.min.y + seen.max.y) / 2 - middle.y) / step);
    }
    const double half = side / inner * size / 2;
    return (fr_bounds){{middle.x - half, middle.y - half, whole.min.z},
                       {middle.x + half, middle.y + half, whole.max.z}};
}

static fr_mat4 projection_of(fr_convention convention, bool perspective, fr_bounds e) {
    const double scale = perspective ? e.min.z : 1;
    return (perspective ? fr_perspective_off_center : fr_orthographic_off_center)(
        convention, (float)(e.min.x * scale), (float)(e.max.x * scale), (float)(e.min.y * scale),
        (float)(e.max.y * scale), (float)e.min.z, (float)e.max.z, NULL);
}

// `whole` is all that the light can shadow.
static fr_shadow_view plan_flat_map(const fr_frame *frame, fr_frame_shadow *shadow, const fr_shadow_desc *biases,
                                    const light_view *light, fr_bounds whole, fr_bounds seen, double diagonal) {
    const double least_side = (light->perspective ? diagonal / fmax(whole.max.z, diagonal) : diagonal) * 0x1p-12;
    fr_bounds e = fit_square(whole, narrowed(whole, seen), least_side, shadow->size);
    e.max.z = fmax(e.max.z, 0) + diagonal / 64;
    e.min.z = fmax(e.min.z - diagonal / 64, light->perspective ? e.max.z / 1024 : -INFINITY);
    shadow->face_count = 1;
    shadow->map_to_clip[0] = fr_mat4_identity();
    shadow->inverse_size = 1 / (float)shadow->size;
    shadow->range = (float)(e.max.z - e.min.z);
    shadow->texel = (float)((e.max.x - e.min.x) / shadow->size);
    shadow->bias = biases->compare_bias * shadow->range;
    shadow->bias_texels = biases->compare_bias * FLAT_BIAS_TEXELS;
    shadow->constant_bias = biases->constant_bias;
    shadow->slope_bias = biases->slope_bias;
    const double spread = light->perspective ? e.min.z : 1;
    const fr_dvec3 nearest = {(e.min.x + e.max.x) / 2 * spread, (e.min.y + e.max.y) / 2 * spread, -e.min.z};
    return (fr_shadow_view){
        .view.view_to_clip = projection_of(frame->lighting.shadow_convention, light->perspective, e),
        .anchor = fr_dvec3_add(light->eye, fr_basis_to_world(light->axes, nearest)),
    };
}

static fr_shadow_view plan_cube(const fr_frame *frame, fr_frame_shadow *shadow, const fr_shadow_desc *biases,
                                const light_view *light, double range) {
    // Where a face's columns and rows count up, and its inside.
    static const fr_basis faces[6] = {{{0, 0, -1}, {0, -1, 0}, {-1, 0, 0}}, {{0, 0, 1}, {0, -1, 0}, {1, 0, 0}},
                                      {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}},   {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}},
                                      {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}},  {{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}}};
    const fr_dmat4 projection = fr_dmat4_from(
        projection_of(frame->lighting.shadow_convention, true, (fr_bounds){{-1, -1, range / 4096}, {1, 1, 2 * range}}));
    shadow->size /= 2;
    shadow->face_count = 6;
    for (int face = 0; face < 6; face++) {
        shadow->map_to_clip[face] =
            fr_mat4_from(fr_dmat4_then(fr_basis_world_to_local(faces[face], (fr_dvec3){0}), projection));
    }
    shadow->range = (float)range;
    shadow->texel = 2.0F / (float)shadow->size;
    shadow->bias = biases->point_bias * shadow->range;
    shadow->bias_texels = biases->point_bias * CUBE_BIAS_TEXELS;
    return (fr_shadow_view){.view.view_to_clip = fr_mat4_identity(), .anchor = light->eye};
}

// Chooses a light's kind of map, and aims `view` for it.
static fr_shadow_view plan_map(const fr_frame *frame, const fr_scene_summary *scene, const fr_scene_summary *casters,
                               const fr_shadow_desc *biases, const fr_light_desc *light, light_view *view,
                               fr_frame_shadow *shadow) {
    const double diagonal = fr_scene_diagonal(casters);
    const fr_dvec3 to_middle = fr_dvec3_sub(fr_scene_middle(casters), view->eye);
    // From outside the scene, one flat map holds more of it than a cube's six.
    const bool narrow_spot = light->kind == FR_LIGHT_SPOT && light->outer_angle <= WIDEST_FLAT_SPOT;
    const bool aimed = !view->perspective || narrow_spot;
    if (!aimed && fr_dvec3_length(to_middle) < diagonal) {
        return plan_cube(frame, shadow, biases, view, fmin(light->range, fr_dvec3_length(to_middle) + diagonal / 2));
    }
    view->axes = fr_basis_looking(aimed ? fr_dvec3_from(light->direction) : to_middle, scene->up);
    fr_dvec3 corners[8];
    find_corners(casters, corners);
    fr_bounds whole = extent_of(view, corners);
    if (narrow_spot) {
        const double slope = fr_tan(light->outer_angle);
        whole = narrowed((fr_bounds){{-slope, -slope, whole.min.z}, {slope, slope, whole.max.z}}, whole);
    }
    find_seen_corners(frame, scene, corners);
    return plan_flat_map(frame, shadow, biases, view, whole, extent_of(view, corners), diagonal);
}

static void aim_map(fr_shadow_view *planned, const light_view *view, const fr_scene_summary *casters, size_t floor) {
    planned->view.eye = view->eye;
    planned->view.axes = view->axes;
    planned->anchor = fr_scene_nearest(casters, planned->anchor);
    planned->floor = (uint32_t)floor;
}

// How the camera's pixels find their places in the map.
static void plan_lookup(const fr_frame_view *camera, const fr_frame_view *light, fr_frame_shadow *shadow) {
    const fr_dvec3 eye = fr_view_point(camera, light->eye);
    const fr_basis axes = {fr_basis_to_local(camera->axes, light->axes.right),
                           fr_basis_to_local(camera->axes, light->axes.up),
                           fr_basis_to_local(camera->axes, light->axes.back)};
    shadow->source = fr_vec3_from(shadow->perspective ? eye : axes.back);
    shadow->view_to_map =
        fr_mat4_from(fr_dmat4_then(fr_basis_world_to_local(axes, eye), fr_dmat4_from(light->view_to_clip)));
}

// A power of two, so that pictures of about one size share their maps. More texels are needed by a camera among the
// casters, which magnifies the nearest, and by a point or spot light, which spreads them thinly over what is far away.
static uint32_t default_size(const fr_frame *frame, const fr_scene_summary *casters) {
    const fr_frame_view *view = &frame->view;
    const double distance = fr_dvec3_length(fr_dvec3_sub(view->eye, fr_scene_nearest(casters, view->eye)));
    const double closeness = view->orthographic ? 0 : fr_scene_diagonal(casters) / distance;
    const double texels_a_pixel = frame->lighting.has_local_lights ? 12 : fmin(fmax(closeness, 2), 6);
    uint32_t size = LEAST_DEFAULT_SIZE;
    while (size < MOST_DEFAULT_SIZE && size < texels_a_pixel * FR_MAX(frame->width, frame->height)) {
        size *= 2;
    }
    return size;
}

// Its lookup has one tap, and the lightest biases that keep a surface from shadowing itself: any more would let light
// into fine creases.
void fr_frame_add_sky_shadow(fr_frame *frame, const fr_scene_summary *scene, fr_dvec3 to_light, uint32_t size,
                             const fr_frame_view *ground) {
    static const fr_shadow_desc biases = {.compare_bias = 0.0002F, .constant_bias = 1.25F, .slope_bias = 0.5F};
    fr_frame_lighting *lighting = &frame->lighting;
    const fr_dvec3 direction = fr_dvec3_scale(to_light, -1);
    fr_scene_summary casters = *scene;
    const size_t floor =
        ground ? frame->unsorted_batches.count
               : fr_frame_leave_out_floor(frame, &(fr_light_desc){.direction = fr_vec3_from(direction)}, &casters);
    const light_view view = {fr_scene_middle(&casters), fr_basis_looking(direction, scene->up)};
    fr_dvec3 corners[8];
    find_corners(&casters, corners);
    const fr_bounds whole = extent_of(&view, corners);
    if (!ground) {
        find_seen_corners(frame, scene, corners);
    }
    lighting->shadow_size = size;
    fr_shadow_view *planned = &frame->shadow_views[lighting->shadow_count];
    fr_frame_shadow *shadow = &lighting->shadows[lighting->shadow_count++];
    *shadow = (fr_frame_shadow){.size = size, .normal_offset = ground ? 0 : 0.4F};
    *planned =
        plan_flat_map(frame, shadow, &biases, &view, whole, extent_of(&view, corners), fr_scene_diagonal(&casters));
    planned->casts_both_sides = true;
    aim_map(planned, &view, &casters, floor);
    plan_lookup(ground ? ground : &frame->view, &planned->view, shadow);
}

const fr_frame_shadow *fr_frame_add_shadow(fr_frame *frame, const fr_scene_summary *scene, const fr_shadow_desc *desc,
                                           const fr_light_desc *light) {
    fr_frame_lighting *lighting = &frame->lighting;
    if (lighting->shadow_count == FR_MAX_SHADOWS) {
        return NULL;
    }
    fr_scene_summary casters = *scene;
    const size_t floor = fr_frame_leave_out_floor(frame, light, &casters);
    if (lighting->shadow_count == 0) {
        lighting->shadow_size = desc->size ? FR_MAX(desc->size, LEAST_SIZE) : default_size(frame, &casters);
    }
    fr_shadow_view *planned = &frame->shadow_views[lighting->shadow_count];
    fr_frame_shadow *shadow = &lighting->shadows[lighting->shadow_count++];
    const bool perspective = light->kind != FR_LIGHT_DIRECTIONAL;
    *shadow = (fr_frame_shadow){.perspective = perspective, .size = lighting->shadow_size, .normal_offset = 1.25F};
    light_view view = {
        perspective ? light->position : fr_scene_middle(&casters), {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, perspective};
    *planned = plan_map(frame, scene, &casters, desc->has_biases ? desc : &defaults, light, &view, shadow);
    aim_map(planned, &view, &casters, floor);
    plan_lookup(&frame->view, &planned->view, shadow);
    return shadow;
}

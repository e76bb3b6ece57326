// Fits each light's shadow map to the part of the scene that the camera can see. All of it is in view space.
#include "frame/steps.h"
#include "math/scalar.h"

#define DEFAULT_SIZE 2048
#define LEAST_SIZE 8
#define WIDEST_FLAT_SPOT 1.05 // radians off its axis; a wider one gets a cube
// A bias is a share of the map's range, or of so many texels if that is less.
#define FLAT_BIAS_TEXELS 512
#define CUBE_BIAS_TEXELS 64

static const fr_shadow_desc defaults = {
    .compare_bias = 0.001F, .constant_bias = 1.25F, .slope_bias = 1.75F, .point_bias = 0.015F};

// Around some points as a light sees them: x and y, over the distance in a perspective, and then the distance.
typedef struct extent {
    fr_dvec3 min, max;
} extent;

typedef struct light_view {
    fr_dvec3 eye;
    fr_basis axes;
    bool perspective;
} light_view;

static extent extent_of(const light_view *light, const fr_dvec3 corners[8]) {
    extent e = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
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
static extent narrowed(extent e, extent limit) {
    const extent cut = {{fmax(e.min.x, limit.min.x), fmax(e.min.y, limit.min.y), e.min.z},
                        {fmin(e.max.x, limit.max.x), fmin(e.max.y, limit.max.y), e.max.z}};
    return cut.min.x <= cut.max.x && cut.min.y <= cut.max.y ? cut : e;
}

static void find_corners(const fr_frame *frame, const fr_scene_summary *scene, fr_dvec3 corners[8]) {
    for (int i = 0; i < 8; i++) {
        corners[i] = fr_view_point(&frame->view, fr_scene_corner(scene, i));
    }
}

// The camera's frustum, over the distances at which there is something to shadow.
static void find_seen_corners(const fr_frame *frame, const fr_scene_summary *scene, fr_dvec3 corners[8]) {
    const fr_frame_view *view = &frame->view;
    find_corners(frame, scene, corners);
    const extent depths = extent_of(&(light_view){.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, corners);
    const double beyond = frame->has_grid ? 2 * fr_scene_diagonal(scene) : 0;
    for (int i = 0; i < 8; i++) {
        const double distance =
            i & 4 ? fmin(depths.max.z + beyond, view->far_distance) : fmax(depths.min.z - beyond, view->near_distance);
        corners[i] = fr_view_unproject(view, i & 1 ? 1 : -1, i & 2 ? 1 : -1, distance);
    }
}

static fr_mat4 view_to_light_clip(fr_convention convention, const light_view *light, extent e) {
    const fr_mat4 projection = (light->perspective ? fr_perspective_off_center : fr_orthographic_off_center)(
        convention, (float)e.min.x, (float)e.max.x, (float)e.min.y, (float)e.max.y, (float)e.min.z, (float)e.max.z,
        NULL);
    return fr_mat4_from(fr_dmat4_then(fr_basis_world_to_local(light->axes, light->eye), fr_dmat4_from(projection)));
}

static void plan_flat_map(fr_frame_shadow *shadow, fr_convention convention, const fr_shadow_desc *biases,
                          const light_view *light, extent e, double diagonal) {
    // Square texels, with a few to spare all round for the filter.
    const double least_side = (light->perspective ? diagonal / fmax(e.max.z, diagonal) : diagonal) * 0x1p-12;
    const double side = fmax(fmax(e.max.x - e.min.x, e.max.y - e.min.y), least_side);
    const double texel = side / (shadow->size - 6);
    const double half = texel * shadow->size / 2;
    const fr_dvec3 middle = fr_dvec3_scale(fr_dvec3_add(e.min, e.max), 0.5);
    const double far_distance = fmax(e.max.z, 0) + diagonal / 64;
    const double near_distance = fmax(e.min.z - diagonal / 64, light->perspective ? far_distance / 1024 : -INFINITY);
    const double scale = light->perspective ? near_distance : 1;
    shadow->face_count = 1;
    shadow->inverse_size = 1 / (float)shadow->size;
    shadow->perspective = light->perspective;
    shadow->source = fr_vec3_from(light->perspective ? light->eye : light->axes.back);
    shadow->view_to_clip[0] =
        view_to_light_clip(convention, light,
                           (extent){{(middle.x - half) * scale, (middle.y - half) * scale, near_distance},
                                    {(middle.x + half) * scale, (middle.y + half) * scale, far_distance}});
    shadow->range = (float)(far_distance - near_distance);
    shadow->texel = (float)texel;
    shadow->bias = biases->compare_bias * shadow->range;
    shadow->bias_texels = biases->compare_bias * FLAT_BIAS_TEXELS;
    shadow->constant_bias = biases->constant_bias;
    shadow->slope_bias = biases->slope_bias;
}

static void plan_cube(fr_frame_shadow *shadow, fr_convention convention, const fr_shadow_desc *biases, fr_dvec3 eye,
                      double range) {
    // Where a face's columns and rows count up, and its inside.
    static const fr_basis faces[6] = {{{0, 0, -1}, {0, -1, 0}, {-1, 0, 0}}, {{0, 0, 1}, {0, -1, 0}, {1, 0, 0}},
                                      {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}},   {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}},
                                      {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}},  {{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}}};
    const double nearest = range / 4096;
    shadow->size /= 2;
    shadow->face_count = 6;
    shadow->perspective = true;
    shadow->source = fr_vec3_from(eye);
    for (int face = 0; face < 6; face++) {
        shadow->view_to_clip[face] =
            view_to_light_clip(convention, &(light_view){eye, faces[face], true},
                               (extent){{-nearest, -nearest, nearest}, {nearest, nearest, 2 * range}});
    }
    shadow->range = (float)range;
    shadow->texel = 2.0F / (float)shadow->size;
    shadow->bias = biases->point_bias * shadow->range;
    shadow->bias_texels = biases->point_bias * CUBE_BIAS_TEXELS;
}

const fr_frame_shadow *fr_frame_add_shadow(fr_frame *frame, const fr_scene_summary *scene, const fr_shadow_desc *desc,
                                           const fr_light_desc *light) {
    fr_frame_lighting *lighting = &frame->lighting;
    if (lighting->shadow_count == FR_MAX_SHADOWS) {
        return NULL;
    }
    fr_frame_shadow *shadow = &lighting->shadows[lighting->shadow_count++];
    *shadow =
        (fr_frame_shadow){.size = desc->size ? FR_MAX(desc->size, LEAST_SIZE) : DEFAULT_SIZE, .normal_offset = 1.25F};
    const fr_shadow_desc *biases = desc->has_biases ? desc : &defaults;
    fr_scene_summary casters = *scene;
    shadow->floor = (uint32_t)fr_frame_leave_out_floor(frame, light, &casters);
    const double diagonal = fr_scene_diagonal(&casters);
    const fr_dvec3 middle = fr_view_point(&frame->view, fr_scene_middle(&casters));
    const bool directional = light->kind == FR_LIGHT_DIRECTIONAL;
    light_view view = {.eye = directional ? middle : fr_view_point(&frame->view, light->position),
                       .perspective = !directional};
    const fr_dvec3 to_middle = fr_dvec3_sub(middle, view.eye);

    // From outside the scene, one flat map holds more of it than a cube's six.
    const bool narrow_spot = light->kind == FR_LIGHT_SPOT && light->outer_angle <= WIDEST_FLAT_SPOT;
    const bool aimed = directional || narrow_spot;
    if (!aimed && fr_dvec3_length(to_middle) < diagonal) {
        plan_cube(shadow, lighting->shadow_convention, biases, view.eye,
                  fmin(light->range, fr_dvec3_length(to_middle) + diagonal / 2));
        return shadow;
    }
    view.axes =
        fr_basis_looking(aimed ? fr_basis_to_local(frame->view.axes, fr_dvec3_from(light->direction)) : to_middle,
                         fr_basis_to_local(frame->view.axes, scene->up));
    fr_dvec3 corners[8];
    find_corners(frame, &casters, corners);
    extent e = extent_of(&view, corners);
    if (narrow_spot) {
        const double slope = fr_tan(light->outer_angle);
        e = narrowed((extent){{-slope, -slope, e.min.z}, {slope, slope, e.max.z}}, e);
    }
    fr_dvec3 seen[8];
    find_seen_corners(frame, scene, seen);
    plan_flat_map(shadow, lighting->shadow_convention, biases, &view, narrowed(e, extent_of(&view, seen)), diagonal);
    return shadow;
}

fr_mat4 fr_shadow_model_to_clip(const fr_frame_shadow *shadow, uint32_t face, const fr_frame_item *item) {
    return fr_mat4_from(fr_dmat4_then(fr_dmat4_from(item->model_to_view), fr_dmat4_from(shadow->view_to_clip[face])));
}

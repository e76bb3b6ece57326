// Chooses a frame's lights, and brings them into view space.
#include "base/error.h"
#include "frame/steps.h"
#include "math/scalar.h"
#include "scene/light.h"

static fr_frame_light place_light(const fr_frame_view *view, const fr_light_desc *light) {
    const double outer = fr_cos(light->outer_angle);
    const double cone_scale = 1 / fmax(0.001, fr_cos(light->inner_angle) - outer);
    const bool spot = light->kind == FR_LIGHT_SPOT;
    return (fr_frame_light){
        .is_local = light->kind != FR_LIGHT_DIRECTIONAL,
        .strength = fr_vec3_from(fr_dvec3_scale(fr_dvec3_from(light->color), light->intensity / FR_PI)),
        .position = fr_vec3_from(fr_view_point(view, light->position)),
        .backward = fr_vec3_from(fr_basis_to_local(view->axes, fr_dvec3_scale(fr_dvec3_from(light->direction), -1))),
        .inverse_range_squared = (float)(1 / ((double)light->range * light->range)),
        .cone_scale = spot ? (float)cone_scale : 0,
        .cone_offset = spot ? (float)(-outer * cone_scale) : 1,
    };
}

// `light` has its defaults filled in, and is in world space.
static bool add_light(fr_frame *frame, const fr_scene_summary *summary, const fr_render_desc *desc,
                      const fr_light_desc *light) {
    fr_frame_lighting *lighting = &frame->lighting;
    if (light->intensity == 0) {
        return true;
    }
    fr_frame_light placed = place_light(&frame->view, light);
    if (desc->shadows && fr_frame_add_shadow(frame, summary, desc->shadows, light)) {
        placed.shadow_number = lighting->shadow_count;
    }
    lighting->needs_positions |= light->kind != FR_LIGHT_DIRECTIONAL;
    return FR_PUSH(frame->scene->context, lighting->lights, placed);
}

static bool add_scene_lights(fr_frame *frame, const fr_scene_summary *summary, const fr_render_desc *desc) {
    const fr_scene *scene = frame->scene;
    for (size_t i = 0; i < scene->lights.count; i++) {
        frame->lighting.has_local_lights |= scene->lights.items[i].desc.kind != FR_LIGHT_DIRECTIONAL;
    }
    bool added = true;
    for (size_t i = 0; i < scene->light_sets.count; i++) {
        const fr_light_set *set = &scene->light_sets.items[i];
        const size_t count = fr_light_set_shines(scene, set) ? set->light_count : 0;
        for (size_t j = 0; added && j < count; j++) {
            const fr_scene_light *own = &scene->lights.items[set->first_light + j];
            const fr_light_desc light = fr_light_set_place(set, &own->desc);
            added = own->node_hidden || add_light(frame, summary, desc, &light);
        }
    }
    frame->lighting.lacks_lights = frame->lighting.lights.count == 0 && !desc->environment;
    return added;
}

static bool add_given_lights(fr_frame *frame, const fr_scene_summary *summary, const fr_render_desc *desc) {
    for (size_t i = 0; i < desc->given_light_count; i++) {
        frame->lighting.has_local_lights |= desc->given_lights[i].kind != FR_LIGHT_DIRECTIONAL;
    }
    bool added = true;
    for (size_t i = 0; added && i < desc->given_light_count; i++) {
        fr_light_desc light;
        (void)fr_light_settle(&desc->given_lights[i], &light);
        added = add_light(frame, summary, desc, &light);
    }
    return added;
}

static bool shadows_all_round(const fr_render_desc *desc) {
    return desc->quality == FR_QUALITY_HIGH && !desc->no_ao;
}

static void enter_studio(fr_frame *frame, const fr_scene_summary *summary, const fr_render_desc *desc) {
    frame->lighting.in_studio = true;
    if (desc->shadows) {
        const fr_dvec3 to_key = fr_basis_to_world(frame->view.axes, fr_dvec3_from(fr_studio_panels[0].direction));
        const fr_light_desc key = {.direction = fr_vec3_from(fr_dvec3_scale(to_key, -1))};
        const fr_frame_shadow *shadow = fr_frame_add_shadow(frame, summary, desc->shadows, &key);
        frame->lighting.studio_shadow = shadows_all_round(desc) ? NULL : shadow; // the grid still catches it
    }
}

fr_basis fr_frame_environment_axes(const fr_scene_summary *scene, const fr_render_desc *desc) {
    const fr_basis axes = fr_frame_ground_axes(scene, desc);
    const double sine = fr_sin(desc->environment_rotation);
    const double cosine = fr_cos(desc->environment_rotation);
    return (fr_basis){fr_dvec3_add_scaled(fr_dvec3_scale(axes.right, cosine), axes.back, -sine), axes.up,
                      fr_dvec3_add_scaled(fr_dvec3_scale(axes.back, cosine), axes.right, sine)};
}

bool fr_frame_plan_lights(fr_frame *frame, const fr_scene_summary *scene, const fr_render_desc *desc) {
    fr_frame_lighting *lighting = &frame->lighting;
    const fr_basis ground = fr_frame_environment_axes(scene, desc);
    *lighting = (fr_frame_lighting){
        .lights = lighting->lights,
        .environment = desc->color ? desc->environment : NULL,
        .environment_axes = {fr_vec3_from(fr_basis_to_local(frame->view.axes, ground.right)),
                             fr_vec3_from(fr_basis_to_local(frame->view.axes, ground.up)),
                             fr_vec3_from(fr_basis_to_local(frame->view.axes, ground.back))},
        .shadow_convention = fr_convention_vulkan_flipped(),
    };
    lighting->lights.count = 0;
    if (!fr_is_physically_shaded(desc)) {
        return true;
    }
    bool planned = true;
    if (desc->lights == FR_LIGHTS_HEAD) {
        const fr_frame_light head = {.strength = {1, 1, 1}, .backward = {0, 0, 1}};
        planned = FR_PUSH(frame->scene->context, lighting->lights, head);
    } else if (desc->lights == FR_LIGHTS_SCENE) {
        planned = add_scene_lights(frame, scene, desc);
    } else if (desc->lights == FR_LIGHTS_GIVEN) {
        planned = add_given_lights(frame, scene, desc);
    } else if (!desc->environment) {
        enter_studio(frame, scene, desc);
    }
    lighting->lacks_shadow_maps = desc->shadows && lighting->lights.count > FR_MAX_SHADOWS;
    lighting->has_no_shadow_source =
        desc->shadows && desc->environment && lighting->shadow_count == 0 && !shadows_all_round(desc);
    lighting->needs_positions |= lighting->shadow_count > 0;
    fr_frame_key_shadows(frame);
    return planned;
}

bool fr_frame_has_lighting_warning(const fr_frame *frame) {
    return frame->lighting.lacks_lights || frame->lighting.lacks_shadow_maps || frame->lighting.has_no_shadow_source;
}

void fr_frame_warn_of_lighting(const fr_frame *frame) {
    const fr_context *context = frame->scene->context;
    const fr_frame_lighting *lighting = &frame->lighting;
    if (lighting->lacks_lights) {
        fr_warn_of(context, FR_WARNING_LIGHTING, "lights",
                   "the scene has no lights of its own, so only what glows can be seen");
    }
    if (lighting->lacks_shadow_maps) {
        fr_warn_of(context, FR_WARNING_LIGHTING, "shadows", "only the first %d of %zu lights cast shadows",
                   FR_MAX_SHADOWS, lighting->lights.count);
    }
    if (lighting->has_no_shadow_source) {
        fr_warn_of(context, FR_WARNING_LIGHTING, "shadows",
                   "an environment casts no shadows, unless the quality is high and occlusion is on");
    }
}

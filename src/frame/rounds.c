// Which rounds a picture takes, and those that sample the light from all round with shadow maps.
//
// Occlusion is found once, and not again for each of the shots that are averaged. That way 128 shadow maps need only 8
// shots' anti-aliasing, and a mirror stays sharp.
#include "frame/steps.h"

#define MANY_TRIANGLES 500000
#define FAST_GROUND_DIRECTIONS 192

// A map's cost follows the triangles, so more of those have fewer directions.
static uint32_t direction_count(const fr_scene_summary *scene) {
    return scene->triangles < 100000 ? 512 : scene->triangles < MANY_TRIANGLES ? 256 : 128;
}

// Texels a side.
#define LEAST_SKY_MAP 1024
#define MOST_SKY_MAP 2048
#define LEAST_GROUND 64
#define MOST_GROUND 256

// The studio turns with the camera, and so would its shadow. At fast quality the ground has a light overhead instead,
// whose shadow a turntable can keep.
static fr_surroundings light_on_ground(const fr_frame *frame, const fr_scene_summary *scene, const fr_render_desc *desc,
                                       fr_studio_panel panels[FR_STUDIO_PANELS]) {
    fr_surroundings sky = {fr_frame_environment_axes(scene, desc), desc->environment, panels, .is_above_only = true};
    if (desc->environment) {
        return sky;
    }
    if (!frame->lighting.in_studio || desc->quality == FR_QUALITY_FAST) {
        panels[sky.panel_count++] = (fr_studio_panel){{0, 1, 0}, 0.3F};
        return sky;
    }
    for (; sky.panel_count < FR_STUDIO_PANELS; sky.panel_count++) {
        const fr_studio_panel *own = &fr_studio_panels[sky.panel_count];
        const fr_dvec3 direction = fr_basis_to_world(frame->view.axes, fr_dvec3_from(own->direction));
        panels[sky.panel_count] =
            (fr_studio_panel){fr_vec3_from(fr_basis_to_local(sky.axes, direction)), own->strength};
    }
    return sky;
}

// With no colour to light, the directions are spread evenly.
static fr_surroundings light_on_surfaces(const fr_frame *frame, const fr_scene_summary *scene,
                                         const fr_render_desc *desc) {
    if (frame->is_occluded && desc->environment) {
        return (fr_surroundings){fr_frame_environment_axes(scene, desc), desc->environment};
    }
    return (fr_surroundings){frame->view.axes, NULL, fr_studio_panels, frame->is_occluded ? FR_STUDIO_PANELS : 0};
}

void fr_frame_schedule(fr_frame *frame, const fr_scene_summary *scene, const fr_render_desc *desc) {
    const bool is_high = desc->quality == FR_QUALITY_HIGH;
    const uint32_t sampling = direction_count(scene) / FR_MAX_SHADOWS;
    fr_frame_rounds *rounds = &frame->rounds;
    *rounds = (fr_frame_rounds){
        .of_sky = frame->filters.is_sampled ? sampling : 0,
        .shots = is_high && desc->color && desc->samples != 1 ? (scene->triangles < MANY_TRIANGLES ? 16 : 8) : 1,
    };
    frame->ground_size = 0;
    if (desc->ground && desc->color && scene->triangles > 0) {
        frame->ground_place = fr_scene_ground(frame->scene, desc->up);
        const uint32_t size = FR_MAX(frame->width, frame->height) / 64 * 16;
        frame->ground_size = FR_MIN(FR_MAX(size, LEAST_GROUND), MOST_GROUND) * (is_high ? 2 : 1);
        frame->filters.ground_texel = 2.0F / (float)frame->ground_size;
        rounds->of_ground = is_high ? sampling : FR_MIN(sampling, FAST_GROUND_DIRECTIONS / FR_MAX_SHADOWS);
        fr_studio_panel panels[FR_STUDIO_PANELS];
        const fr_surroundings sky = light_on_ground(frame, scene, desc, panels);
        rounds->ground_key = fr_frame_key_ground(frame, scene, &sky);
    }
    rounds->number = fr_last_round(*rounds);
}

static uint32_t sky_map_size(const fr_frame *frame) {
    const uint32_t size = FR_MAX(frame->width, frame->height) / 256 * 192;
    return FR_MIN(FR_MAX(size, LEAST_SKY_MAP), MOST_SKY_MAP);
}

// The ground is sampled as a camera that stood on it would see it, so that no bit of its shadow depends on the real
// one.
bool fr_frame_plan_sampling(fr_frame *frame, const fr_scene_summary *scene, const fr_render_desc *desc) {
    const fr_frame_rounds rounds = frame->rounds;
    const bool is_ground = rounds.number < rounds.of_ground;
    const uint32_t first = (is_ground ? rounds.number : rounds.number - rounds.of_ground) * FR_MAX_SHADOWS;
    if (first == 0) {
        fr_studio_panel panels[FR_STUDIO_PANELS];
        const fr_surroundings sky =
            is_ground ? light_on_ground(frame, scene, desc, panels) : light_on_surfaces(frame, scene, desc);
        if (!fr_frame_sample_sky(frame, &sky, (is_ground ? rounds.of_ground : rounds.of_sky) * FR_MAX_SHADOWS)) {
            return false;
        }
    }
    const fr_frame_view on_ground = {.eye = frame->ground_place.centre, .axes = frame->ground_place.axes};
    if (is_ground) {
        fr_frame_place_ground(frame, scene, &on_ground);
    }
    frame->lighting.shadow_count = 0;
    frame->lighting.studio_shadow = NULL;
    for (uint32_t i = 0; i < FR_MAX_SHADOWS; i++) {
        const fr_sky_direction *taken = &frame->directions.items[first + i];
        frame->filters.samples[i] = taken->sample;
        fr_frame_add_sky_shadow(frame, scene, taken->direction, is_ground ? frame->ground_size : sky_map_size(frame),
                                is_ground ? &on_ground : NULL);
    }
    fr_frame_key_shadows(frame);
    return true;
}

// The lights and cameras that nodes carry. Posing puts them in their places.
#include "io/formats/gltf/document.h"
#include "math/scalar.h"
#include "scene/light.h"

#include <float.h>

static bool attach(fr_gltf *gltf, fr_attachments *list, uint32_t node, size_t index) {
    return FR_GLTF_PUSH(gltf, *list, (fr_attachment){node, (uint32_t)index, FR_NO_INDEX, FR_NO_INDEX});
}

// ---- Lights ---------------------------------------------------------------------------------------------------------

static bool add_light(fr_gltf *gltf, const json_t *json, uint32_t node) {
    static const char *const kinds[] = {"directional", "point", "spot", NULL};
    const json_t *spot = fr_gltf_object(gltf, json, "spot");
    double color[3] = {1, 1, 1};
    (void)fr_gltf_numbers(gltf, json, "color", color, 3);
    // Rounding, and programs that allow a wider cone, put the angles past their limits.
    const double outer = fmax(fmin(fr_gltf_number(gltf, spot, "outerConeAngle", FR_PI / 4), FR_PI / 2), FLT_EPSILON);
    const bool is_black = color[0] == 0 && color[1] == 0 && color[2] == 0;
    const fr_light_desc light = {
        .kind = (fr_light_kind)fr_gltf_choice(gltf, json, "type", kinds),
        .color = {(float)color[0], (float)color[1], (float)color[2]},
        .intensity = is_black ? 0 : (float)fr_gltf_number(gltf, json, "intensity", 1),
        .range = (float)fr_gltf_number(gltf, json, "range", 0),
        .inner_angle = (float)fmin(fr_gltf_number(gltf, spot, "innerConeAngle", 0), outer),
        .outer_angle = (float)outer,
    };
    if (!fr_gltf_require(gltf, json, "type") || !attach(gltf, &gltf->rig.lights, node, gltf->scene->lights.count)) {
        return false;
    }
    fr_error cause;
    if (fr_scene_append_light(gltf->scene, &light, &cause) == FR_OK) {
        return fr_gltf_ok(gltf);
    }
    return cause.status == FR_ERROR_MEMORY ? fr_gltf_fail_with(gltf, json, NULL, &cause)
                                           : FR_GLTF_DAMAGED(gltf, json, NULL, "%.200s", cause.message);
}

bool fr_gltf_add_lights(fr_gltf *gltf) {
    for (uint32_t node = 0; node < gltf->rig.nodes.count; node++) {
        const json_t *use = fr_gltf_extension(gltf, json_array_get(gltf->nodes, node), "KHR_lights_punctual");
        const json_t *light = fr_gltf_follow(gltf, use, "light", gltf->lights);
        if (light && gltf->is_shown[node] && !add_light(gltf, light, node)) {
            return false;
        }
    }
    return fr_scene_close_light_set(gltf->scene, gltf->builder->start) ? fr_gltf_ok(gltf) : FR_GLTF_OUT_OF_MEMORY(gltf);
}

// ---- Cameras --------------------------------------------------------------------------------------------------------

// A lens that is wrong is refused when it is used, since the model can be drawn without it.
static bool add_camera(fr_gltf *gltf, const json_t *json) {
    static const char *const kinds[] = {"perspective", "orthographic", NULL};
    const bool is_orthographic = fr_gltf_choice(gltf, json, "type", kinds) == 1;
    const json_t *lens = fr_gltf_object(gltf, json, kinds[is_orthographic]);
    if (!fr_gltf_require(gltf, json, kinds[is_orthographic]) ||
        !fr_gltf_require(gltf, lens, is_orthographic ? "ymag" : "yfov") ||
        !FR_GLTF_PUSH(gltf, gltf->scene->cameras, (fr_placed_camera){.camera.up = {0, 1, 0}, .forward = {0, 0, -1}})) {
        return false;
    }
    fr_placed_camera *placed = &gltf->scene->cameras.items[gltf->scene->cameras.count - 1];
    placed->name = fr_scene_keep_name(gltf->scene, fr_gltf_string(gltf, json, "name"));
    placed->camera.near_distance = fr_gltf_number(gltf, lens, "znear", 0);
    placed->camera.far_distance = fr_gltf_number(gltf, lens, "zfar", 0);
    if (is_orthographic) {
        const double half_height = fabs(fr_gltf_number(gltf, lens, "ymag", 0));
        placed->camera.ortho_height = 2 * half_height;
        placed->aspect = half_height > 0 ? fabs(fr_gltf_number(gltf, lens, "xmag", 0)) / half_height : 0;
    } else {
        placed->camera.fov_y = fr_gltf_number(gltf, lens, "yfov", 0);
        placed->aspect = fr_gltf_number(gltf, lens, "aspectRatio", 0);
    }
    return placed->name ? fr_gltf_ok(gltf) : FR_GLTF_OUT_OF_MEMORY(gltf);
}

// A camera keeps its number, and goes with the first node that has it. Each further node gets a copy at the end.
static bool mount_camera(fr_gltf *gltf, uint32_t node, size_t first) {
    const json_t *json = json_array_get(gltf->nodes, node);
    const uint32_t camera = fr_gltf_index(gltf, json, "camera", gltf->cameras);
    if (camera == FR_NO_INDEX) {
        return fr_gltf_ok(gltf);
    }
    fr_scene *scene = gltf->scene;
    const size_t index = scene->cameras.items[first + camera].node_name ? scene->cameras.count : first + camera;
    const fr_placed_camera original = scene->cameras.items[first + camera];
    if (index == scene->cameras.count && !FR_GLTF_PUSH(gltf, scene->cameras, original)) {
        return false;
    }
    fr_placed_camera *placed = &scene->cameras.items[index];
    placed->node_name = fr_scene_keep_name(scene, fr_gltf_string(gltf, json, "name"));
    return (placed->node_name || FR_GLTF_OUT_OF_MEMORY(gltf)) && fr_gltf_spend(gltf, json, strlen(placed->name), 1) &&
           attach(gltf, &gltf->rig.cameras, node, index);
}

bool fr_gltf_add_cameras(fr_gltf *gltf) {
    const size_t first = gltf->scene->cameras.count;
    for (size_t i = 0; i < json_array_size(gltf->cameras); i++) {
        if (!add_camera(gltf, json_array_get(gltf->cameras, i))) {
            return false;
        }
    }
    // The scene's own nodes have the first pick.
    for (int shown = 1; shown >= 0; shown--) {
        for (uint32_t node = 0; node < gltf->rig.nodes.count; node++) {
            if (gltf->is_shown[node] == shown && !mount_camera(gltf, node, first)) {
                return false;
            }
        }
    }
    return true;
}

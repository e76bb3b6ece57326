// The cameras that a scene's files brought.
#include "scene/scene.h"

void fr_scene_focus_cameras(fr_scene *scene) {
    if (scene->cameras.count > 0) {
        const fr_scene_summary summary = fr_scene_summarize(scene);
        scene->cameras_focus = fr_dvec3_midpoint(summary.framed_min, summary.framed_max);
    }
}

uint32_t fr_scene_camera_count(const fr_scene *scene) {
    return scene ? (uint32_t)scene->cameras.count : 0;
}

fr_camera_info fr_scene_camera(const fr_scene *scene, uint32_t index) {
    if (index >= fr_scene_camera_count(scene)) {
        return (fr_camera_info){0};
    }
    const fr_placed_camera *placed = &scene->cameras.items[index];
    fr_camera_info info = {placed->name, placed->node_name ? placed->node_name : "", placed->camera, placed->aspect};

    // A file gives no target, but a turntable and a viewer circle round one.
    const fr_dvec3 offset = fr_dvec3_sub(scene->cameras_focus, info.camera.eye);
    const double ahead = fr_dvec3_dot(offset, placed->forward);
    const double length = fr_dvec3_length(offset);
    const double distance = fmax(ahead > length / 64 ? ahead : length, 0x1p-24 * fr_dvec3_length(info.camera.eye));
    info.camera.target = fr_dvec3_add_scaled(info.camera.eye, placed->forward, distance > 0 ? distance : 1);
    return info;
}

// Reading Frusta's own camera file. Every version that was ever written must still be read.
#include "io/camera/frusta_json.h"

#include "io/camera/shot_json.h"
#include "scene/camera.h"

fr_status fr_read_own_header(fr_shot_reader *reader, const json_t *root, fr_error *error) {
    const double version = json_number_value(json_object_get(root, "version"));
    if (version > FR_CAMERAS_VERSION) {
        return FR_FAIL(error, FR_ERROR_UNSUPPORTED, "is of version %g, and this release reads up to version %d",
                       version, FR_CAMERAS_VERSION);
    }
    if (version != FR_CAMERAS_FIRST_VERSION && version != FR_CAMERAS_VERSION) {
        return FR_FAIL(error, FR_ERROR_DAMAGED, "version must be %d or %d", FR_CAMERAS_FIRST_VERSION,
                       FR_CAMERAS_VERSION);
    }
    json_t *up = json_object_get(root, "up");
    if (up && json_unpack(up, "[FFF!]", &reader->up.x, &reader->up.y, &reader->up.z) != 0) {
        return FR_FAIL(error, FR_ERROR_DAMAGED, "up must be three numbers");
    }
    return FR_OK;
}

static fr_status read_model(const json_t *frame, fr_camera *camera, fr_error *error) {
    while (json_object_get(frame, "lens") && !fr_span_is(fr_json_text(frame, "lens"), fr_lens_names[camera->lens])) {
        if (camera->lens++ == FR_LENS_EQUIRECTANGULAR) {
            return FR_FAIL(error, FR_ERROR_DAMAGED, "lens must be pinhole, opencv, fisheye or equirectangular");
        }
    }
    const json_t *list = json_object_get(frame, "distortion");
    bool is_sound = !list || (json_is_array(list) && json_array_size(list) <= FR_DISTORTION_COUNT);
    for (size_t i = 0; is_sound && i < json_array_size(list); i++) {
        is_sound = json_is_number(json_array_get(list, i));
        camera->distortion[i] = json_number_value(json_array_get(list, i));
    }
    return is_sound ? FR_OK
                    : FR_FAIL(error, FR_ERROR_DAMAGED, "distortion must be up to %d numbers", FR_DISTORTION_COUNT);
}

static fr_status read_lens(const json_t *frame, fr_camera *camera, fr_error *error) {
    FR_TRY(fr_json_number(frame, "ortho_height", &camera->ortho_height, error));
    FR_TRY(fr_json_number(frame, "near", &camera->near_distance, error));
    FR_TRY(fr_json_number(frame, "far", &camera->far_distance, error));
    FR_TRY(read_model(frame, camera, error));
    json_t *intrinsics = json_object_get(frame, "intrinsics");
    fr_pinhole *k = &camera->intrinsics;
    json_error_t fault;
    // Any other member could only be distortion.
    if (intrinsics && json_unpack_ex(intrinsics, &fault, 0, "{sF sF sF sF s?F !}", "fx", &k->fx, "fy", &k->fy, "cx",
                                     &k->cx, "cy", &k->cy, "skew", &k->skew) != 0) {
        return FR_FAIL(error, FR_ERROR_DAMAGED, "intrinsics must be the numbers fx, fy, cx, cy and skew: %s",
                       fault.text);
    }
    return fr_camera_has_intrinsics(camera) || camera->ortho_height != 0 || camera->lens
               ? FR_OK
               : FR_FAIL(error, FR_ERROR_DAMAGED, "has no lens: it needs intrinsics or ortho_height");
}

static fr_status read_place(const json_t *frame, fr_camera *camera, fr_error *error) {
    for (fr_camera_axes axes = FR_AXES_OPENGL; axes <= FR_AXES_OPENCV; axes++) {
        camera->axes = fr_span_is(fr_json_text(frame, "axes"), fr_axes_names[axes]) ? axes : camera->axes;
    }
    if (!camera->axes) {
        return FR_FAIL(error, FR_ERROR_DAMAGED, "axes must be \"opencv\" or \"opengl\"");
    }
    const bool is_inverse = json_object_get(frame, "world_to_camera") != NULL;
    if (is_inverse && json_object_get(frame, "camera_to_world")) {
        return FR_FAIL(error, FR_ERROR_DAMAGED, "has both camera_to_world and world_to_camera; keep one of them");
    }
    camera->pose_kind = is_inverse ? FR_POSE_WORLD_TO_CAMERA : FR_POSE_CAMERA_TO_WORLD;
    return fr_json_pose(frame, is_inverse ? "world_to_camera" : "camera_to_world", camera->pose, error);
}

fr_status fr_read_own_frame(fr_shot_reader *reader, const json_t *root, const json_t *frame, fr_error *error) {
    (void)root;
    double width = 0;
    double height = 0;
    FR_TRY(fr_json_number(frame, "width", &width, error));
    FR_TRY(fr_json_number(frame, "height", &height, error));
    FR_TRY(fr_picture_size_check(width, height, error));
    fr_shot shot = {.width = (uint32_t)width, .height = (uint32_t)height};
    FR_TRY(read_lens(frame, &shot.camera, error));
    FR_TRY(read_place(frame, &shot.camera, error));
    return fr_shot_reader_add(reader, shot, fr_json_text(frame, "name"), error);
}

#include "io/camera/shot_list.h"

#include "scene/camera.h"

static bool is_side(double pixels) {
    return pixels >= 1 && pixels <= FR_MAX_IMAGE_SIZE && pixels == (uint32_t)pixels;
}

fr_status fr_picture_size_check(double width, double height, fr_error *error) {
    if (!is_side(width) || !is_side(height)) {
        return FR_FAIL(error, FR_ERROR_DAMAGED, "the size is %g by %g, but each must be a whole number from 1 to %d",
                       width, height, FR_MAX_IMAGE_SIZE);
    }
    return FR_OK;
}

fr_status fr_shot_reader_add(fr_shot_reader *reader, fr_shot shot, fr_span name, fr_error *error) {
    if (reader->width) {
        fr_camera_resize(&shot.camera, shot.width, shot.height, reader->width, reader->height);
        shot.width = reader->width;
        shot.height = reader->height;
    }
    if (fr_camera_check(&shot.camera, error) != FR_OK) {
        return FR_ERROR_DAMAGED;
    }
    if (reader->shots.count == UINT32_MAX) {
        return FR_FAIL(error, FR_ERROR_LIMIT, "there are over %u cameras", UINT32_MAX);
    }
    char *copy = fr_span_copy(reader->context, name);
    shot.name = copy;
    if (!copy || !FR_PUSH(reader->context, reader->shots, shot)) {
        fr_free(reader->context, copy);
        return FR_OUT_OF_MEMORY(error);
    }
    return FR_OK;
}

void fr_shot_list_destroy(fr_context *context, fr_shot_list *list) {
    if (list) {
        for (uint32_t i = 0; i < list->count; i++) {
            fr_free(context, (void *)list->shots[i].name);
        }
        fr_free(context, list->shots);
        *list = (fr_shot_list){0};
    }
}

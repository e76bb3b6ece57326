// A list of shots, from whichever kind of camera file.
#include "io/camera/shot_list.h"

#include "base/limits.h"
#include "base/os.h"
#include "scene/camera.h"

#include <stdio.h>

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

static fr_status read_file(fr_shot_reader *reader, const char *path, const fr_input_file *file, fr_error *error) {
    reader->name = file->name;
    if (fr_json_starts_with_object(fr_text_of(file))) {
        return fr_read_json_cameras(reader, file, error);
    }
    const fr_colmap_model model = fr_colmap_model_of_file(path);
    if (model.extension) {
        return fr_read_colmap(reader, model, error);
    }
    return FR_FAIL(error, FR_ERROR_UNSUPPORTED,
                   "%s: %s; cameras come from a JSON object in UTF-8, as a NeRF transforms.json is, or from a folder "
                   "with a COLMAP model",
                   file->name, file->size ? "is not a camera file" : "is empty");
}

static fr_status read_path(fr_shot_reader *reader, const char *path, fr_error *error) {
    if (strcmp(path, "-") != 0 && fr_os_kind_at(path) == FR_OS_FOLDER) {
        char folder[FR_PATH_BYTES + 1];
        (void)snprintf(folder, sizeof folder, "%s%s", path, *fr_folder_of(path).end ? "/" : "");
        return fr_read_colmap(reader, fr_colmap_model_in(fr_span_of(folder)), error);
    }
    fr_input_file file;
    FR_TRY(fr_input_file_open(reader->context, path, &file, error));
    const fr_status status = read_file(reader, path, &file, error);
    fr_input_file_close(reader->context, &file);
    return status;
}

fr_status fr_shot_list_load(fr_context *context, const char *path, const fr_shot_load_desc *desc, fr_shot_list *list,
                            fr_error *error) {
    FR_REQUIRE(error, list);
    *list = (fr_shot_list){0};
    FR_REQUIRE(error, context);
    FR_REQUIRE(error, path);
    fr_shot_reader reader = {context, path, desc ? desc->width : 0, desc ? desc->height : 0};
    fr_error cause;
    if ((reader.width || reader.height) && fr_picture_size_check(reader.width, reader.height, &cause) != FR_OK) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "desc: %s", cause.message);
    }
    fr_status status = read_path(&reader, path, error);
    if (status == FR_OK && reader.shots.count == 0) {
        status = FR_FAIL(error, FR_ERROR_DAMAGED, "%s: has no pictures, so there are no cameras to draw", reader.name);
    }
    *list = (fr_shot_list){reader.shots.items, (uint32_t)reader.shots.count, reader.up};
    if (status != FR_OK) {
        fr_shot_list_destroy(context, list);
    }
    return fr_conclude(context, status, error);
}

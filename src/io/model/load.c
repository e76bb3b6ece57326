#include "frusta/io.h"
#include "io/model/format.h"

static fr_status read_model(fr_model *model, const char *path, fr_error *error) {
    fr_input_file file;
    const fr_status opened = fr_input_file_open(model->context, path, &file, error);
    model->name = file.name;
    FR_TRY(opened);
    fr_model_reader *reader = NULL;
    fr_status status = fr_choose_reader(&file, &reader, error);
    status = status == FR_OK ? reader(model, &file, error) : status;
    fr_input_file_close(model->context, &file);
    return status;
}

fr_status fr_scene_load(fr_scene *scene, const char *path, const fr_load_desc *desc, fr_error *error) {
    (void)desc;
    FR_REQUIRE(error, scene);
    FR_REQUIRE(error, path);
    const fr_scene_mark mark = fr_scene_get_mark(scene);
    fr_model model = {
        .context = scene->context,
        .geometries = {{.primitive = FR_TRIANGLES}, {.primitive = FR_LINES}, {.primitive = FR_POINTS}},
    };
    fr_status status = read_model(&model, path, error);
    status = status == FR_OK ? fr_model_add_to_scene(&model, scene, error) : status;
    if (status != FR_OK) {
        fr_scene_roll_back(scene, mark);
    } else if (!scene->has_file) {
        scene->has_file = true;
        scene->up = model.is_z_up ? (fr_dvec3){0, 0, 1} : (fr_dvec3){0, 1, 0};
    }
    fr_model_release(&model);
    return status == FR_ERROR_MEMORY ? FR_FAIL(error, FR_ERROR_MEMORY, "%s: out of memory", model.name) : status;
}

#include "base/cancel.h"
#include "base/limits.h"
#include "frusta/io.h"
#include "io/formats/gltf/gltf.h"
#include "io/formats/table.h"

static fr_model empty_model(fr_references *references, fr_budget *budget, const fr_input_file *file) {
    return (fr_model){
        .context = references->context,
        .name = file->name,
        .references = references,
        .budget = budget,
        .geometries = {{.primitive = FR_TRIANGLES}, {.primitive = FR_LINES}, {.primitive = FR_POINTS}},
    };
}

// Closes the file as soon as it has been read.
static fr_status load_soups(fr_scene *scene, fr_references *references, fr_budget *budget, fr_input_file *file,
                            bool *is_z_up, fr_error *error) {
    fr_model model = empty_model(references, budget, file);
    fr_model_reader *reader = NULL;
    fr_status status = fr_choose_reader(file, &reader, error);
    status = status == FR_OK ? reader(&model, file, error) : status;
    fr_input_file_close(scene->context, file);
    status = status == FR_OK ? references->refusal.status : status;
    status = status == FR_OK ? fr_model_add_to_scene(&model, scene, error) : status;
    *is_z_up = model.is_z_up;
    fr_model_release(&model);
    return status;
}

// Records that the objects since `mark` came from this file.
static fr_status note_file(fr_scene *scene, fr_scene_mark mark, const char *path, fr_error *error) {
    char *name = fr_copy_name(scene->context, path);
    if (!name || !FR_PUSH(scene->context, scene->files, name)) {
        fr_free(scene->context, name);
        return FR_OUT_OF_MEMORY(error);
    }
    for (size_t i = mark.objects; i < scene->objects.count; i++) {
        scene->objects.items[i].file = (uint32_t)scene->files.count;
    }
    return FR_OK;
}

// Releases the references, whose refusal comes before any failure that followed from it.
static fr_status conclude(fr_references *references, fr_status status, const char *name, fr_error *error) {
    const fr_context *context = references->context;
    if (references->refusal.status != FR_OK) {
        status = fr_forward(error, &references->refusal);
    }
    fr_references_release(references);
    if (fr_is_cancelled_now(context)) { // even without a failure: it may have been taken for a bad texture's
        return FR_FAIL(error, FR_ERROR_CANCELLED, "%s: cancelled", name);
    }
    return status == FR_ERROR_MEMORY
               ? fr_conclude(context, FR_FAIL(error, FR_ERROR_MEMORY, "%s: out of memory", name), error)
               : status;
}

static fr_status start(fr_context *context, const char *path, const fr_load_desc *desc, fr_references *references,
                       fr_input_file *file, fr_error *error) {
    *file = (fr_input_file){.name = path};
    FR_TRY(fr_references_start(references, context, path, desc, error));
    return fr_is_cancelled_now(context) ? FR_ERROR_CANCELLED : fr_input_file_open(context, path, file, error);
}

fr_status fr_scene_load(fr_scene *scene, const char *path, const fr_load_desc *desc, fr_error *error) {
    FR_REQUIRE(error, scene);
    FR_REQUIRE(error, path);
    const fr_scene_mark mark = fr_scene_get_mark(scene);
    bool is_z_up = false;
    fr_references references;
    fr_input_file file;
    fr_status status = start(scene->context, path, desc, &references, &file, error);
    fr_budget budget = {scene->context, scene->loaded_primitives, scene->loaded_objects, .bytes_read = file.size};
    if (status == FR_OK) {
        status = fr_is_gltf(&file) ? fr_read_gltf(scene, &references, &budget, &file, error)
                                   : load_soups(scene, &references, &budget, &file, &is_z_up, error);
        fr_input_file_close(scene->context, &file);
    }
    status = status == FR_OK ? note_file(scene, mark, path, error) : status;
    status = conclude(&references, status, file.name, error);
    if (status != FR_OK) {
        fr_scene_roll_back(scene, mark);
        return status;
    }
    fr_scene_focus_cameras(scene);
    scene->loaded_primitives = budget.primitives;
    scene->loaded_objects = budget.objects;
    if (scene->files.count == 1) {
        scene->up = is_z_up ? (fr_dvec3){0, 0, 1} : (fr_dvec3){0, 1, 0};
    }
    return FR_OK;
}

static fr_status list_mentions(fr_references *references, const fr_input_file *file, fr_error *error) {
    if (fr_is_gltf(file)) {
        return fr_list_gltf_mentions(references, file, error);
    }
    fr_model_reader *reader = NULL;
    FR_TRY(fr_choose_reader(file, &reader, error));
    fr_model model = empty_model(references, &(fr_budget){references->context}, file);
    const fr_status status = reader == fr_read_obj || reader == fr_read_ply ? reader(&model, file, error) : FR_OK;
    fr_model_release(&model);
    return status;
}

fr_status fr_model_list_mentions(fr_context *context, const char *path, const fr_load_desc *desc, fr_error *error) {
    FR_REQUIRE(error, context);
    FR_REQUIRE(error, path);
    FR_REQUIRE(error, desc);
    FR_REQUIRE(error, desc->on_mention);
    fr_references references;
    fr_input_file file;
    fr_status status = start(context, path, desc, &references, &file, error);
    references.only_listing = true;
    status = status == FR_OK ? list_mentions(&references, &file, error) : status;
    fr_input_file_close(context, &file);
    return conclude(&references, status, file.name, error);
}

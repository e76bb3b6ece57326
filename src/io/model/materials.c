// A model's materials and textures, into the scene.
#include "base/parallel.h"
#include "io/image_file.h"
#include "io/model/model.h"

typedef struct texture {
    fr_image image;
    fr_error error;
    const fr_scene_image *added;
} texture;

typedef struct decoding {
    const fr_model *model;
    texture *textures;
} decoding;

static void decode_texture(void *user, size_t index, uint32_t worker) {
    (void)worker;
    const decoding *job = user;
    fr_context *context = job->model->context;
    texture *result = &job->textures[index];
    fr_input_file file;
    if (fr_input_file_open_regular(context, job->model->textures.strings.items[index], &file, &result->error) ==
        FR_OK) {
        (void)fr_image_decode(context, file.bytes, file.size, file.name, &result->image, &result->error);
        fr_input_file_close(context, &file);
    }
}

// A texture that cannot be read costs the model only that texture.
static fr_status add_texture(fr_scene *scene, texture *decoded, fr_error *error) {
    if (decoded->error.status == FR_ERROR_MEMORY) {
        return FR_OUT_OF_MEMORY(error);
    }
    if (decoded->error.status != FR_OK) {
        fr_warn(scene->context, "%s; going on without this texture", decoded->error.message);
        return FR_OK;
    }
    return fr_scene_adopt_image(scene, &decoded->image, &decoded->added, error);
}

fr_status fr_model_add_materials(fr_model *model, fr_scene *scene, const fr_material **added, fr_error *error) {
    const size_t texture_count = model->textures.strings.count;
    texture *textures = fr_alloc_zeroed(model->context, texture_count, sizeof *textures);
    if (!textures) {
        return FR_OUT_OF_MEMORY(error);
    }
    fr_parallel_for(model->context, texture_count, decode_texture, &(decoding){model, textures});

    fr_status status = FR_OK;
    for (size_t i = 0; i < texture_count; i++) {
        status = status == FR_OK ? add_texture(scene, &textures[i], error) : status;
        fr_image_destroy(model->context, &textures[i].image);
    }
    for (size_t i = 0; i < model->materials.count && status == FR_OK; i++) {
        fr_model_material *material = &model->materials.items[i];
        material->desc.name = model->material_names.strings.items[i];
        material->desc.maps[FR_MAP_COLOR].image =
            material->texture == FR_NO_INDEX ? NULL : textures[material->texture].added;
        added[i] = NULL;
        status = material->is_defined ? fr_scene_add_material(scene, &material->desc, &added[i], error) : FR_OK;
    }
    fr_free(model->context, textures);
    return status;
}

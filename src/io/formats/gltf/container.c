// From a file's bytes to JSON that is glTF 2.0 and requires nothing that we lack.
#include "io/formats/gltf/document.h"
#include "io/formats/table.h"

#define GLB_HEADER_BYTES 12
#define CHUNK_HEADER_BYTES 8

// ---- GLB ------------------------------------------------------------------------------------------------------------

static uint32_t word_at(const fr_input_file *file, size_t offset) {
    uint32_t word = 0;
    memcpy(&word, file->bytes + offset, sizeof word);
    return word;
}

static bool refuse_version(fr_gltf *gltf, const char *version) {
    return FR_GLTF_FAIL(gltf, FR_ERROR_UNSUPPORTED, NULL, NULL, "this is glTF %.20s, and Frusta reads glTF 2.0",
                        version);
}

static bool check_glb_header(fr_gltf *gltf, const fr_input_file *file) {
    if (file->size < GLB_HEADER_BYTES + CHUNK_HEADER_BYTES) {
        return FR_GLTF_DAMAGED(gltf, NULL, NULL, "byte %zu: cut short in the GLB header", file->size);
    }
    if (word_at(file, 4) != 2) {
        return word_at(file, 4) == 1
                   ? refuse_version(gltf, "1.0")
                   : FR_GLTF_FAIL(gltf, FR_ERROR_UNSUPPORTED, NULL, NULL,
                                  "byte 4: the GLB version is %u, and Frusta reads 2", word_at(file, 4));
    }
    return word_at(file, 8) <= file->size ||
           FR_GLTF_DAMAGED(gltf, NULL, NULL, "byte %zu: cut short: the GLB header declares %u bytes", file->size,
                           word_at(file, 8));
}

// The JSON comes first, and the binary chunk second if there is one. Any others belong to extensions.
static bool split_glb(fr_gltf *gltf, const fr_input_file *file, fr_bytes *json) {
    if (!check_glb_header(gltf, file)) {
        return false;
    }
    if (memcmp(file->bytes + GLB_HEADER_BYTES + 4, "JSON", 4) != 0) {
        return FR_GLTF_DAMAGED(gltf, NULL, NULL, "byte 16: the first GLB chunk is not JSON");
    }
    size_t at = GLB_HEADER_BYTES;
    for (int chunk = 0; chunk < 2 && at + CHUNK_HEADER_BYTES <= file->size; chunk++) {
        const fr_bytes content = {(const uint8_t *)file->bytes + at + CHUNK_HEADER_BYTES, word_at(file, at)};
        if (chunk == 1 && memcmp(file->bytes + at + 4, "BIN", 4) != 0) {
            break;
        }
        if (content.size > file->size - at - CHUNK_HEADER_BYTES) {
            return FR_GLTF_DAMAGED(gltf, NULL, NULL, "byte %zu: cut short: a GLB chunk of %zu bytes runs past the end",
                                   at, content.size);
        }
        *(chunk == 0 ? json : &gltf->binary_chunk) = content;
        at += CHUNK_HEADER_BYTES + content.size;
    }
    return true;
}

// ---- JSON -----------------------------------------------------------------------------------------------------------

static bool parse_json(fr_gltf *gltf, const fr_input_file *file, fr_bytes json) {
    const fr_span text = fr_text_of(&(fr_input_file){.bytes = (const char *)json.data, .size = json.size});
    return fr_json_parse(gltf->context, file, text, JSON_ALLOW_NUL, &gltf->json, &gltf->error) == FR_OK;
}

static bool check_version(fr_gltf *gltf) {
    const json_t *asset = json_object_get(gltf->json.root, "asset");
    const json_t *version = json_object_get(asset, "version");
    if (json_is_object(json_object_get(gltf->json.root, "meshes")) || json_real_value(version) == 1) {
        return refuse_version(gltf, "1.0");
    }
    if (!asset) {
        (void)fr_refuse_format(gltf->builder->name, "JSON with no \"asset\", so not glTF", &gltf->error);
        return false;
    }
    const char *given = fr_gltf_require(gltf, asset, "version") ? fr_gltf_string(gltf, asset, "version") : NULL;
    const char *least = fr_gltf_string(gltf, asset, "minVersion");
    if (given && strncmp(given, "2.", 2) != 0 && strcmp(given, "2") != 0) {
        return refuse_version(gltf, given);
    }
    return least && strcmp(least, "2.0") != 0 ? refuse_version(gltf, least) : fr_gltf_ok(gltf);
}

static bool find_arrays(fr_gltf *gltf) {
    const struct {
        const char *key;
        json_t **array;
    } arrays[] = {
        {"accessors", &gltf->accessors}, {"animations", &gltf->animations}, {"buffers", &gltf->buffers},
        {"bufferViews", &gltf->views},   {"cameras", &gltf->cameras},       {"images", &gltf->images},
        {"materials", &gltf->materials}, {"meshes", &gltf->meshes},         {"nodes", &gltf->nodes},
        {"samplers", &gltf->samplers},   {"scenes", &gltf->scenes},         {"skins", &gltf->skins},
        {"textures", &gltf->textures},
    };
    for (size_t i = 0; i < FR_COUNT_OF(arrays); i++) {
        *arrays[i].array = fr_gltf_array_of_objects(gltf, gltf->json.root, arrays[i].key);
    }
    gltf->lights =
        fr_gltf_array_of_objects(gltf, fr_gltf_extension(gltf, gltf->json.root, "KHR_lights_punctual"), "lights");
    return fr_gltf_ok(gltf);
}

bool fr_gltf_parse(fr_gltf *gltf, const fr_input_file *file) {
    fr_bytes json = {(const uint8_t *)file->bytes, file->size};
    return (memcmp(file->bytes, "glTF", 4) != 0 || split_glb(gltf, file, &json)) && parse_json(gltf, file, json) &&
           check_version(gltf) && fr_gltf_check_extensions(gltf) && find_arrays(gltf);
}

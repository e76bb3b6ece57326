#include "io/formats/gltf/textures.h"

#include "base/parallel.h"
#include "io/image_file.h"

#include <stdio.h>
#include <stdlib.h>

// OpenGL's codes.
enum {
    NEAREST = 9728,
    LINEAR = 9729,
    NEAREST_MIPMAP_NEAREST = 9984,
    LINEAR_MIPMAP_NEAREST = 9985,
    NEAREST_MIPMAP_LINEAR = 9986,
    LINEAR_MIPMAP_LINEAR = 9987,
    REPEAT = 10497,
    CLAMP_TO_EDGE = 33071,
    MIRRORED_REPEAT = 33648,
};

// ---- Maps -----------------------------------------------------------------------------------------------------------

static const json_t *texture_of(fr_gltf *gltf, const json_t *info) {
    return info && fr_gltf_require(gltf, info, "index") ? fr_gltf_follow(gltf, info, "index", gltf->textures) : NULL;
}

uint32_t fr_gltf_image_of(fr_gltf *gltf, const json_t *info) {
    const json_t *texture = texture_of(gltf, info);
    const json_t *webp = fr_gltf_extension(gltf, texture, "EXT_texture_webp");
    const uint32_t image = fr_gltf_index(gltf, webp ? webp : texture, "source", gltf->images);
    if (texture && image == FR_NO_INDEX) {
        const char *lacked = json_object_iter_key(json_object_iter(fr_gltf_object(gltf, texture, "extensions")));
        fr_gltf_warn(gltf, lacked ? lacked : "source", texture, "%.100s is %s; going on without such textures",
                     lacked ? lacked : "its source", lacked ? "not read" : "missing");
    }
    return image;
}

static fr_address_mode read_wrap(fr_gltf *gltf, const json_t *sampler, const char *key) {
    const uint64_t code = fr_gltf_whole(gltf, sampler, key, REPEAT);
    if (code != REPEAT && code != CLAMP_TO_EDGE && code != MIRRORED_REPEAT) {
        (void)FR_GLTF_DAMAGED(gltf, sampler, key, "is %llu, which glTF does not define", (unsigned long long)code);
    }
    return code == CLAMP_TO_EDGE ? FR_ADDRESS_CLAMP : code == MIRRORED_REPEAT ? FR_ADDRESS_MIRROR : FR_ADDRESS_REPEAT;
}

static uint64_t read_filter(fr_gltf *gltf, const json_t *sampler, const char *key) {
    const uint64_t code = fr_gltf_whole(gltf, sampler, key, LINEAR_MIPMAP_LINEAR);
    if (code != NEAREST && code != LINEAR && (code < NEAREST_MIPMAP_NEAREST || code > LINEAR_MIPMAP_LINEAR)) {
        (void)FR_GLTF_DAMAGED(gltf, sampler, key, "is %llu, which glTF does not define", (unsigned long long)code);
    }
    return code;
}

static fr_filter filter_of_texels(uint64_t code) {
    const bool nearest = code == NEAREST || code == NEAREST_MIPMAP_NEAREST || code == NEAREST_MIPMAP_LINEAR;
    return nearest ? FR_FILTER_NEAREST : FR_FILTER_LINEAR;
}

uint32_t fr_gltf_read_map(fr_gltf *gltf, const json_t *info, fr_material_map *map) {
    const json_t *sampler = fr_gltf_follow(gltf, texture_of(gltf, info), "sampler", gltf->samplers);
    map->address_u = read_wrap(gltf, sampler, "wrapS");
    map->address_v = read_wrap(gltf, sampler, "wrapT");
    map->magnify = filter_of_texels(read_filter(gltf, sampler, "magFilter"));
    const uint64_t minified = read_filter(gltf, sampler, "minFilter");
    map->minify = filter_of_texels(minified);
    map->mip = minified <= LINEAR ? FR_MIP_NONE : minified <= LINEAR_MIPMAP_NEAREST ? FR_MIP_NEAREST : FR_MIP_LINEAR;

    const json_t *transform = fr_gltf_extension(gltf, info, "KHR_texture_transform");
    double offset[2] = {0, 0};
    double scale[2] = {1, 1};
    (void)fr_gltf_numbers(gltf, transform, "offset", offset, 2);
    (void)fr_gltf_numbers(gltf, transform, "scale", scale, 2);
    map->uv_offset = (fr_vec2){(float)offset[0], (float)offset[1]};
    // Two zeros would mean the default.
    map->uv_scale = (fr_vec2){scale[0] == 0 && scale[1] == 0 ? 0x1p-100F : (float)scale[0], (float)scale[1]};
    map->uv_rotation = (float)fr_gltf_number(gltf, transform, "rotation", 0);
    const uint64_t set = fr_gltf_whole(gltf, transform, "texCoord", fr_gltf_whole(gltf, info, "texCoord", 0));
    return (uint32_t)FR_MIN(set, UINT16_MAX);
}

// ---- Images ---------------------------------------------------------------------------------------------------------

typedef struct decoding {
    fr_context *context;
    uint32_t index;
    uint32_t original; // the first image with the same bytes, which alone is decoded
    fr_gltf_blob blob;
    fr_image image;
    fr_error error;
} decoding;

static void decode_image(void *user, size_t index, uint32_t worker) {
    (void)worker;
    decoding *job = (decoding *)user + index;
    if (job->error.status == FR_OK && job->original == job->index) {
        const char *name = job->blob.file.name ? job->blob.file.name : "its data";
        (void)fr_image_decode(job->context, job->blob.bytes.data, job->blob.bytes.size, name, &job->image, &job->error);
    }
    fr_gltf_blob_release(job->context, &job->blob);
}

static int compare_indices(const void *a, const void *b) {
    const uint32_t first = ((const decoding *)a)->index;
    const uint32_t second = ((const decoding *)b)->index;
    return (first > second) - (first < second);
}

// The longest jobs start first, so that the threads finish together.
static int compare_sizes(const void *a, const void *b) {
    const size_t first = ((const decoding *)a)->blob.bytes.size;
    const size_t second = ((const decoding *)b)->blob.bytes.size;
    return (first < second) - (first > second);
}

static void find_bytes(fr_gltf *gltf, decoding *job) {
    const json_t *json = json_array_get(gltf->images, job->index);
    const char *uri = fr_gltf_string(gltf, json, "uri");
    if (uri) {
        (void)fr_gltf_open_uri(gltf, uri, &job->blob, &job->error);
    } else {
        (void)fr_gltf_view(gltf, json, &job->blob.bytes, NULL);
    }
}

typedef struct image_list {
    FR_ARRAY(decoding) jobs;
    fr_names sources;
    FR_ARRAY(uint32_t) originals; // for each source
} image_list;

// Exporters repeat an image for each material that has it.
static bool find_original(fr_gltf *gltf, image_list *list, decoding *job) {
    const fr_gltf_blob *blob = &job->blob;
    char source[64];
    (void)snprintf(source, sizeof source, "%u %p %zu", blob->file_number,
                   blob->file_number ? NULL : (const void *)blob->bytes.data, blob->bytes.size);
    const uint32_t number = fr_names_add(gltf->context, &list->sources, fr_span_of(source));
    if (number == FR_NO_INDEX) {
        return FR_GLTF_OUT_OF_MEMORY(gltf);
    }
    if (number == list->originals.count) {
        return FR_GLTF_PUSH(gltf, list->originals, job->index);
    }
    job->original = list->originals.items[number];
    fr_gltf_blob_release(gltf->context, &job->blob);
    return true;
}

// All of them, before any is decoded.
static bool pay_for_images(fr_gltf *gltf, const image_list *list) {
    fr_error cause;
    for (size_t i = 0; i < list->jobs.count; i++) {
        const decoding *job = &list->jobs.items[i];
        const fr_image shape = fr_image_measure(job->blob.bytes.data, job->blob.bytes.size);
        if (fr_budget_image(gltf->budget, shape.width, shape.height, &cause) != FR_OK) {
            return fr_gltf_refuse(gltf, json_array_get(gltf->images, job->index), &cause);
        }
    }
    return fr_budget_foresee(gltf->budget, gltf->budget->unpacked[FR_FOR_IMAGES], &cause) == FR_OK ||
           fr_gltf_refuse(gltf, NULL, &cause);
}

// An image that cannot be read costs the model only that image.
static void add_image(fr_gltf *gltf, decoding *job, fr_gltf_image *images) {
    const json_t *json = json_array_get(gltf->images, job->index);
    if (job->original != job->index) {
        images[job->index].added = images[job->original].added;
    } else if (job->error.status == FR_OK) {
        (void)fr_scene_adopt_image(gltf->scene, &job->image, &images[job->index].added, &job->error);
    }
    if (job->error.status == FR_ERROR_MEMORY || job->error.status == FR_ERROR_LIMIT) {
        (void)fr_gltf_refuse(gltf, json, &job->error);
    } else if (job->error.status != FR_OK) {
        fr_gltf_warn_unread(gltf, json, &job->error);
    }
}

static bool may_go_on(fr_gltf *gltf) {
    const fr_error *refusal = &gltf->references->refusal;
    return refusal->status == FR_OK ? fr_gltf_ok(gltf) : fr_gltf_refuse(gltf, NULL, refusal);
}

bool fr_gltf_add_images(fr_gltf *gltf, fr_gltf_image *images) {
    image_list list = {0};
    for (uint32_t i = 0; i < json_array_size(gltf->images) && may_go_on(gltf); i++) {
        if (images[i].is_used && FR_GLTF_PUSH(gltf, list.jobs, (decoding){gltf->context, i, i})) {
            decoding *job = &list.jobs.items[list.jobs.count - 1];
            find_bytes(gltf, job);
            (void)(job->error.status == FR_OK && find_original(gltf, &list, job));
        }
    }
    decoding *jobs = list.jobs.items;
    if (may_go_on(gltf) && list.jobs.count > 0 && pay_for_images(gltf, &list)) {
        qsort(jobs, list.jobs.count, sizeof(decoding), compare_sizes);
        fr_parallel_for(gltf->context, list.jobs.count, decode_image, jobs);
        qsort(jobs, list.jobs.count, sizeof(decoding), compare_indices);
    }
    for (size_t i = 0; i < list.jobs.count; i++) {
        if (fr_gltf_ok(gltf)) {
            add_image(gltf, &jobs[i], images);
        }
        fr_gltf_blob_release(gltf->context, &jobs[i].blob);
        fr_image_destroy(gltf->context, &jobs[i].image);
    }
    fr_free(gltf->context, jobs);
    fr_free(gltf->context, list.originals.items);
    fr_names_release(gltf->context, &list.sources);
    return fr_gltf_ok(gltf);
}

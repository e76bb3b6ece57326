#include "io/builder/image_set.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "io/image_file.h"

#include <stdio.h>
#include <stdlib.h>

uint32_t fr_image_set_add(fr_context *context, fr_image_set *set, fr_model_image *image) {
    const size_t count = set->entries.count;
    char key[96];
    (void)snprintf(key, sizeof key, "%u %p %zu %zu", image->file, (const void *)image->encoded.bytes,
                   image->encoded.size, image->error.status == FR_OK ? 0 : count + 1);
    const uint32_t index = fr_names_add(context, &set->keys, fr_span_of(key));
    if (index == count && FR_PUSH(context, set->entries, *image)) {
        return index;
    }
    fr_input_file_close(context, &image->encoded);
    return index < count ? index : FR_NO_INDEX;
}

static void decode(fr_context *context, fr_model_image *self) {
    const fr_input_file *file = &self->encoded;
    if (file->bytes && self->error.status == FR_OK) {
        (void)fr_image_decode(context, file->bytes, file->size, file->name, &self->image, &self->error);
    }
    fr_input_file_close(context, &self->encoded);
}

static void fetch(fr_source *source, fr_model_image *self) {
    const char *name = self->encoded.name;
    if (self->file != FR_NO_INDEX && fr_source_read(source, self->file, &self->encoded, &self->error) == FR_OK) {
        self->encoded.name = name ? name : self->encoded.name;
        (void)fr_check_not_pointer(&self->encoded, &self->error);
    }
    // A file that is no image may be large, so it is refused at once and not held while the others are read.
    if (fr_image_measure(self->encoded.bytes, self->encoded.size).width == 0) {
        decode(source->context, self);
    }
}

typedef struct decoding {
    fr_context *context;
    fr_model_image *image;
} decoding;

static void run_decoding(void *user, size_t index, uint32_t worker) {
    (void)worker;
    const decoding *job = (const decoding *)user + index;
    decode(job->context, job->image);
}

// The longest jobs start first, so that the threads finish together.
static int compare_sizes(const void *a, const void *b) {
    const size_t first = ((const decoding *)a)->image->encoded.size;
    const size_t second = ((const decoding *)b)->image->encoded.size;
    return (first < second) - (first > second);
}

fr_status fr_image_set_decode(fr_image_set *set, fr_source *source, fr_budget *budget, uint32_t *culprit,
                              fr_error *cause) {
    const size_t count = set->entries.count;
    for (size_t i = 0; i < count; i++) {
        fetch(source, &set->entries.items[i]);
    }
    for (*culprit = 0; *culprit < count; ++*culprit) {
        const fr_input_file *file = &set->entries.items[*culprit].encoded;
        const fr_image shape = fr_image_measure(file->bytes, file->size);
        FR_TRY(fr_check_limit(source->context, FR_LIMIT_TEXTURE_SIZE, FR_MAX(shape.width, shape.height), NULL, cause));
        FR_TRY(
            fr_budget_unpack(budget, FR_FOR_IMAGES, fr_capped_product((uint64_t)shape.width * shape.height, 4), cause));
    }
    *culprit = FR_NO_INDEX;
    FR_TRY(fr_budget_check_memory(budget, budget->unpacked[FR_FOR_IMAGES], cause));
    decoding *jobs = fr_alloc(source->context, count, sizeof *jobs);
    if (!jobs) {
        return FR_OUT_OF_MEMORY(cause);
    }
    for (size_t i = 0; i < count; i++) {
        jobs[i] = (decoding){source->context, &set->entries.items[i]};
    }
    qsort(jobs, count, sizeof *jobs, compare_sizes);
    fr_parallel_for(source->context, count, run_decoding, jobs);
    fr_free(source->context, jobs);
    return FR_OK;
}

fr_status fr_model_image_adopt(fr_scene *scene, fr_model_image *image, fr_error *error) {
    fr_image given = image->image;
    const fr_status status = image->added ? FR_OK : fr_scene_adopt_image(scene, &given, &image->added, error);
    image->image.pixels = status == FR_OK ? image->image.pixels : NULL;
    return status;
}

void fr_image_set_release(fr_context *context, fr_image_set *set) {
    for (size_t i = 0; i < set->entries.count; i++) {
        fr_model_image *image = &set->entries.items[i];
        fr_input_file_close(context, &image->encoded);
        if (!image->added) {
            fr_image_destroy(context, &image->image);
        }
    }
    fr_free(context, set->entries.items);
    fr_names_release(context, &set->keys);
    *set = (fr_image_set){0};
}

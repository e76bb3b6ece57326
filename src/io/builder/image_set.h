// A model's images: each is read and decoded once, however often it is named, and all of them side by side.
#ifndef FRUSTA_IO_BUILDER_IMAGE_SET_H
#define FRUSTA_IO_BUILDER_IMAGE_SET_H

#include "io/builder/budget.h"
#include "io/source/source.h"

typedef struct fr_model_image {
    uint32_t file;         // in the source; or FR_NO_INDEX, if `encoded` has the bytes or `error` says why not
    fr_input_file encoded; // with no padding. Its name, if it has one, is what messages call the file
    fr_image image;        // the scene owns the pixels once it is `added`
    fr_error error;
    const fr_scene_image *added;
} fr_model_image;

// Zeroed, it is empty.
typedef struct fr_image_set {
    fr_names keys;
    FR_ARRAY(fr_model_image) entries; // for each key
} fr_image_set;

// Takes the image over. Returns its index, or that of an earlier one from the same bytes. FR_NO_INDEX when there is no
// memory.
uint32_t fr_image_set_add(fr_context *context, fr_image_set *set, fr_model_image *image);

// Charges all the images to the budget, and then decodes them. If the budget refuses, `*culprit` is the image that it
// refused, or FR_NO_INDEX for the whole. An image that cannot be read has its own `error`.
fr_status fr_image_set_decode(fr_image_set *set, fr_source *source, fr_budget *budget, uint32_t *culprit,
                              fr_error *cause);

// Hands a decoded image to the scene, unless that has been done. Its pixels can still be changed in place.
fr_status fr_model_image_adopt(fr_scene *scene, fr_model_image *image, fr_error *error);

void fr_image_set_release(fr_context *context, fr_image_set *set);

// A texture or a material library that cannot be read is only left out, unless its status is one of these.
static inline bool fr_fails_the_load(fr_status status) {
    return status == FR_ERROR_MEMORY || status == FR_ERROR_LIMIT;
}

#endif

// Typed arrays in a glTF file's buffers.
#ifndef FRUSTA_IO_FORMATS_GLTF_ACCESSORS_H
#define FRUSTA_IO_FORMATS_GLTF_ACCESSORS_H

#include "io/formats/gltf/components.h"
#include "io/formats/gltf/document.h"

// Every element lies within its view.
typedef struct fr_accessor {
    const json_t *json;
    fr_gltf_component type;
    bool normalized;
    uint32_t width, count;
    const uint8_t *elements; // or NULL, for zeros
    size_t stride;
    bool is_transient; // the elements will be freed before the file's buffers are

    // These replace the elements at some places, which rise strictly.
    uint32_t sparse_count;
    fr_gltf_component place_type;
    const uint8_t *sparse_places, *sparse_elements;
} fr_accessor;

// Some of an accessor's elements.
typedef struct fr_accessor_selection {
    const uint32_t *places; // rising strictly; NULL for the first `count`
    uint32_t count;
} fr_accessor_selection;

// The accessor that a required member names, whose elements must have from `least_width` to `most_width` components.
bool fr_gltf_accessor(fr_gltf *gltf, const json_t *parent, const char *key, uint32_t least_width, uint32_t most_width,
                      fr_accessor *accessor);

// These allocate their result. An element narrower than `width` is filled up with ones.
float *fr_gltf_read_selected(fr_gltf *gltf, const fr_accessor *accessor, fr_accessor_selection selection,
                             uint32_t width);
uint32_t *fr_gltf_read_indices(fr_gltf *gltf, const fr_accessor *accessor);

// Reads the same elements only once, however many accessors describe them and however often those are used.
bool fr_gltf_read_shared(fr_gltf *gltf, const fr_accessor *accessor, fr_gltf_floats *floats);
// The same, refusing a value that is not finite.
bool fr_gltf_read_shared_finite(fr_gltf *gltf, const fr_accessor *accessor, fr_gltf_floats *floats);

// Of a node, by EXT_mesh_gpu_instancing.
typedef struct fr_gltf_instances {
    const json_t *json;
    uint32_t count;       // 0 if it has none
    fr_accessor parts[3]; // translations, rotations and scales; zeroed if absent
} fr_gltf_instances;

fr_gltf_instances fr_gltf_instances_of(fr_gltf *gltf, const json_t *node);

static inline int fr_compare_places(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

// Where `place` is in the selection, or FR_NO_INDEX.
uint32_t fr_selection_find(fr_accessor_selection selection, uint32_t place);

#endif

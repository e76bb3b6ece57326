// Primitives as files and callers give them, on their way to becoming meshes.
#ifndef FRUSTA_SCENE_SOUP_H
#define FRUSTA_SCENE_SOUP_H

#include "scene/scene.h"
#include "scene/weld.h"

// Of corners, and of an attribute's values. Splitting adds at most a vertex a corner, so indices still fit 32 bits.
#define FR_MAX_CORNERS 0x7fffffffU
#define FR_NO_INDEX UINT32_MAX

typedef enum fr_attribute_kind {
    FR_POSITION, // fr_vec3
    FR_NORMAL,   // fr_vec3, of any length; one that is zero or not finite is missing
    FR_UV,       // fr_vec2
    FR_COLOR,    // fr_vec4; one that is not finite is missing
    // These never have indices of their own.
    FR_SECOND_UV, // fr_vec2
    FR_TANGENT,   // fr_vec4; if one is zero or not finite, all are missing
    FR_SOURCE,    // uint32_t: a number that follows the vertex through every split
    FR_ATTRIBUTE_COUNT,
} fr_attribute_kind;

typedef struct fr_soup_attribute {
    void *values; // NULL if no corner has this attribute
    uint32_t count;
    // One a corner, and in range. Positions without them are taken in order. Another attribute without them has a value
    // for each position, and with them may give a corner FR_NO_INDEX.
    uint32_t *indices;
} fr_soup_attribute;

// What shares a computed normal. Any other number is a group, smooth within itself at up to 145 degrees.
#define FR_SMOOTH_BY_ANGLE 0U
#define FR_SMOOTH_NEVER UINT32_MAX

// Owns its arrays.
typedef struct fr_soup {
    fr_primitive primitive;
    size_t corner_count;
    fr_soup_attribute attributes[FR_ATTRIBUTE_COUNT];
    uint32_t *smoothing; // one a triangle; default: FR_SMOOTH_BY_ANGLE
    uint32_t *parts;     // one a primitive; default: part 0
    uint32_t *faces;     // one a primitive: the file's face that it is, or is part of; default: its own index
    bool uses_all;       // of its vertices, if a step has happened to find that out
} fr_soup;

// The primitives that go into one mesh.
typedef struct fr_part {
    const fr_material *material;
    int64_t face_offset; // added to the soup's numbers
    const fr_mesh *mesh; // the result; stays NULL if the part has no primitives
    // If set, the mesh is left here for fr_scene_adopt_mesh. The scene is then not changed, so any thread may make it.
    fr_mesh *loose;
} fr_part;

// Adds a mesh for each part. Normals are computed before the parts are separated, so their borders show no seam.
// Releases the soup, even on failure. Adds to `left_out` the primitives that have a corner that is not finite.
FR_FOR_IO fr_status fr_scene_add_soup(fr_scene *scene, fr_soup *soup, fr_part *parts, size_t part_count,
                                      size_t *left_out, fr_error *error);

FR_FOR_IO void fr_soup_release(const fr_context *context, fr_soup *soup);

// Indices that take `count` values in order. NULL when there is no memory.
FR_FOR_IO uint32_t *fr_indices_in_order(const fr_context *context, size_t count);
// `count` of the attribute's values, picked by `indices`, with zeros for FR_NO_INDEX. NULL when there is no memory.
void *fr_gather(const fr_context *context, const void *values, size_t value_size, const uint32_t *indices,
                size_t count);
// Replaces the values of a soup whose attributes share one index by `count` of them. False when there is no memory.
FR_FOR_IO bool fr_soup_pick_vertices(const fr_context *context, fr_soup *soup, const uint32_t *picks, uint32_t count);

// The steps from a soup to meshes, in order. Each returns false when there is no memory, and then leaves the soup fit
// only to be released.

// Afterwards only the positions have indices, as the later steps need. Corners that agree in everything share a vertex.
bool fr_make_vertices(const fr_context *context, fr_soup *soup);

// Keeps one of each class of an attribute's values, and updates its indices.
bool fr_merge_values(const fr_context *context, fr_soup *soup, fr_attribute_kind kind, const fr_welding *welding);

// Scales the given normals to unit length and, for triangles, computes the missing ones, splitting vertices at sharp
// edges. Lines and points keep theirs only if none is missing.
bool fr_complete_normals(const fr_context *context, fr_soup *soup);

// The soup may lose its arrays to a mesh.
bool fr_separate_parts(fr_scene *scene, fr_soup *soup, fr_part *parts, size_t part_count);

// For each part. Keeps the given tangents if all are usable. Otherwise computes them if the material needs any,
// splitting vertices where the texture is mirrored, or where triangles touch without an edge to join them.
bool fr_complete_tangents(const fr_context *context, fr_soup *soup, const fr_material *material);

// Even a scan has a few sharp edges. Room for their vertices saves copying all the others.
static inline size_t fr_with_room_to_split(size_t vertex_count) {
    return vertex_count + vertex_count / 32;
}

static inline size_t fr_primitive_count(const fr_soup *soup) {
    return soup->corner_count / fr_corners_each(soup->primitive);
}

static inline size_t fr_attribute_size(fr_attribute_kind kind) {
    const size_t sizes[FR_ATTRIBUTE_COUNT] = {sizeof(fr_vec3), sizeof(fr_vec3), sizeof(fr_vec2), sizeof(fr_vec4),
                                              sizeof(fr_vec2), sizeof(fr_vec4), sizeof(uint32_t)};
    return sizes[kind];
}

#endif

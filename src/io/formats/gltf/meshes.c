#include "io/formats/gltf/meshes.h"

#include <stdio.h>
#include <stdlib.h>

// What the budget pays for work that allocates little.
#define DRACO_BYTE_WORK 16
#define MORPH_WORK 4           // for each vertex and target, even an empty one
#define INFLUENCE_CHECK_WORK 8 // for each vertex and set of four joints
#define SKIN_WORK 32           // likewise

typedef fr_gltf_unpacked reader;

// ---- Attributes -----------------------------------------------------------------------------------------------------

#ifdef FR_HAS_DRACO
static fr_status admit_draco(void *user, const fr_draco_demand *demand, fr_error *cause) {
    reader *self = user;
    FR_TRY(fr_budget_try_draw(self->gltf->budget, demand->primitives, 0, cause));
    FR_TRY(fr_budget_unpack(self->gltf->budget, FR_FOR_GEOMETRY, demand->unpacked_bytes, cause));
    if (!fr_memory_reserve(self->gltf->context, demand->held_bytes)) {
        return FR_OUT_OF_MEMORY(cause);
    }
    self->draco_bytes += demand->held_bytes;
    self->draco_primitives = FR_MAX(self->draco_primitives, demand->primitives);
    return FR_OK;
}
#endif

static bool unpack_draco(reader *self) {
#ifdef FR_HAS_DRACO
    fr_gltf *gltf = self->gltf;
    const json_t *packing = fr_gltf_extension(gltf, self->primitive, "KHR_draco_mesh_compression");
    self->draco_ids = fr_gltf_object(gltf, packing, "attributes");
    fr_bytes packed;
    fr_error cause;
    if (packing && fr_gltf_require(gltf, packing, "attributes") && fr_gltf_view(gltf, packing, &packed, NULL) &&
        fr_gltf_spend(gltf, packing, packed.size, DRACO_BYTE_WORK) &&
        fr_draco_decode(packed.data, packed.size, admit_draco, self, &self->draco, &cause) != FR_OK) {
        return cause.status == FR_ERROR_DAMAGED
                   ? FR_GLTF_DAMAGED(gltf, packing, NULL, "Draco cannot decode it: %.200s", cause.message)
                   : fr_gltf_fail_with(gltf, packing, NULL, &cause);
    }
#endif
    return fr_gltf_ok(self->gltf);
}

static bool take_from_draco(const reader *self, const char *name, fr_accessor *accessor) {
    const uint64_t id = fr_gltf_whole(self->gltf, self->draco_ids, name, 0);
    for (size_t i = 0; i < self->draco->attribute_count; i++) {
        const fr_draco_attribute *found = &self->draco->attributes[i];
        if (found->id == id && found->width == accessor->width) {
            *accessor = (fr_accessor){
                accessor->json,  found->type,   accessor->normalized, found->width, self->draco->vertex_count,
                found->elements, found->stride, .is_transient = true};
            return true;
        }
    }
    return FR_GLTF_DAMAGED(self->gltf, self->draco_ids, name, "the Draco data has no attribute of that id and type");
}

// `parent` is the primitive's attributes, or a morph target.
static bool open_attribute(const reader *self, const json_t *parent, const char *name, uint32_t width,
                           fr_accessor *accessor) {
    const bool is_color = strcmp(name, "COLOR_0") == 0;
    const bool is_packed = self->draco && parent == self->attributes && json_object_get(self->draco_ids, name);
    if (!fr_gltf_accessor(self->gltf, parent, name, is_color ? 3 : width, width, accessor)) {
        return false;
    }
    accessor->normalized |= is_color;
    return !is_packed || take_from_draco(self, name, accessor);
}

// False also if there is none.
static bool find_attribute(const reader *self, const json_t *parent, const char *name, uint32_t width,
                           fr_accessor *accessor) {
    return json_object_get(parent, name) && open_attribute(self, parent, name, width, accessor) &&
           (accessor->count == self->vertex_count ||
            FR_GLTF_DAMAGED(self->gltf, parent, name, "has a count of %u, but the primitive has %u positions",
                            accessor->count, self->vertex_count));
}

// A copy, for the selected vertices. NULL also if there is none.
static void *read_attribute(const reader *self, const char *name, uint32_t width) {
    fr_accessor accessor;
    return find_attribute(self, self->attributes, name, width, &accessor)
               ? fr_gltf_read_selected(self->gltf, &accessor, self->selection, width)
               : NULL;
}

// For all the vertices. NULL also if there is none.
static const void *share_attribute(const reader *self, const json_t *parent, const char *name, uint32_t width) {
    fr_accessor accessor;
    fr_gltf_floats floats;
    return find_attribute(self, parent, name, width, &accessor) && fr_gltf_read_shared(self->gltf, &accessor, &floats)
               ? floats.values
               : NULL;
}

static fr_gltf_name numbered(const char *stem, uint32_t number) {
    fr_gltf_name name;
    (void)snprintf(name.text, sizeof name.text, "%s_%u", stem, number);
    return name;
}

fr_gltf_attribute fr_gltf_attribute_at(const fr_gltf_material *material, size_t index) {
    static const fr_gltf_attribute attributes[FR_GLTF_ATTRIBUTES] = {
        {{"POSITION"}, FR_POSITION, 3}, {{"NORMAL"}, FR_NORMAL, 3}, {{"TANGENT"}, FR_TANGENT, 4},
        {{"COLOR_0"}, FR_COLOR, 4},     {{"TEXCOORD_0"}, FR_UV, 2}, {{"TEXCOORD_1"}, FR_SECOND_UV, 2},
    };
    fr_gltf_attribute attribute = attributes[index];
    const uint32_t slot = attribute.kind == FR_SECOND_UV;
    if ((attribute.kind == FR_UV || attribute.kind == FR_SECOND_UV) && material->uv_sets[slot] != slot) {
        attribute.name = numbered("TEXCOORD", material->uv_sets[slot]);
    }
    return attribute;
}

static bool recomputes_normals(const reader *self) {
    return self->gltf->builder->source->desc.recompute_normals;
}

// glTF has a primitive with no normals drawn flat. Other formats leave them to be computed.
static bool computes_normals(const reader *self) {
    return recomputes_normals(self) || self->gltf->builder->is_converted;
}

// Tangents mean nothing without the normals that they were made for.
static bool is_kept(const reader *self, const fr_gltf_attribute *attribute) {
    const bool has_normals = json_object_get(self->attributes, "NORMAL") && !recomputes_normals(self);
    return json_object_get(self->attributes, attribute->name.text) &&
           (has_normals || (attribute->kind != FR_NORMAL && attribute->kind != FR_TANGENT));
}

bool fr_gltf_open_views(fr_gltf *gltf, const json_t *primitive) {
    const reader self = {gltf, primitive, fr_gltf_object(gltf, primitive, "attributes")};
    const fr_gltf_material *material = fr_gltf_material_of(gltf, primitive);
    for (size_t i = 0; i < FR_GLTF_ATTRIBUTES; i++) {
        const fr_gltf_attribute attribute = fr_gltf_attribute_at(material, i);
        if (is_kept(&self, &attribute)) {
            (void)open_attribute(&self, self.attributes, attribute.name.text, attribute.width, &(fr_accessor){0});
        }
    }
    return fr_gltf_ok(gltf);
}

static bool read_vertices(reader *self) {
    const fr_gltf_material *material = fr_gltf_material_of(self->gltf, self->primitive);
    fr_soup_attribute *to = self->soup.attributes;
    for (size_t i = 0; i < FR_GLTF_ATTRIBUTES; i++) {
        const fr_gltf_attribute attribute = fr_gltf_attribute_at(material, i);
        if (is_kept(self, &attribute)) {
            to[attribute.kind].values = read_attribute(self, attribute.name.text, attribute.width);
        }
    }
    if (!to[FR_UV].values) {
        // A mesh with one set gives it to every map.
        to[FR_UV].values = to[FR_SECOND_UV].values;
        to[FR_SECOND_UV].values = NULL;
    }
    for (fr_attribute_kind kind = 0; kind < FR_ATTRIBUTE_COUNT; kind++) {
        to[kind].count = self->selection.count;
    }
    return fr_gltf_ok(self->gltf);
}

// ---- Corners --------------------------------------------------------------------------------------------------------

// Leaves the indices NULL if the vertices come in order.
static bool read_indices(reader *self) {
    fr_gltf *gltf = self->gltf;
    fr_accessor accessor = {.json = self->primitive, .type = FR_UINT32, .width = 1, .stride = sizeof(uint32_t)};
    if (self->draco && self->draco->corner_count > 0) {
        accessor.count = (uint32_t)FR_MIN(self->draco->corner_count, FR_MAX_CORNERS);
        accessor.elements = (const uint8_t *)self->draco->indices;
    } else if (fr_gltf_index(gltf, self->primitive, "indices", gltf->accessors) == FR_NO_INDEX) {
        self->soup.corner_count = self->vertex_count;
        return fr_gltf_ok(gltf);
    } else if (!fr_gltf_accessor(gltf, self->primitive, "indices", 1, 1, &accessor)) {
        return false;
    }
    const uint32_t *indices = self->soup.attributes[FR_POSITION].indices = fr_gltf_read_indices(gltf, &accessor);
    self->soup.corner_count = accessor.count;
    for (size_t i = 0; indices && i < accessor.count; i++) {
        if (indices[i] >= self->vertex_count) {
            return FR_GLTF_DAMAGED(gltf, self->primitive, "indices",
                                   "index %u, at element %zu, is out of range: there are %u vertices", indices[i], i,
                                   self->vertex_count);
        }
    }
    return indices != NULL;
}

// Which of a strip's, loop's or fan's `count` vertices is at a corner of the list that it stands for.
static size_t vertex_at_corner(uint64_t mode, size_t corner, size_t count) {
    if (mode == FR_GLTF_LINE_LOOP || mode == FR_GLTF_LINE_STRIP) {
        return (corner + 1) / 2 % count;
    }
    const size_t triangle = corner / 3;
    const size_t turn = corner % 3;
    if (mode == FR_GLTF_TRIANGLE_FAN) {
        return turn == 2 ? 0 : triangle + turn + 1;
    }
    return triangle + (triangle % 2 ? (3 - turn) % 3 : turn);
}

static bool make_list(reader *self, uint64_t mode) {
    fr_soup *soup = &self->soup;
    soup->primitive = mode == FR_GLTF_POINTS ? FR_POINTS : mode < FR_GLTF_TRIANGLES ? FR_LINES : FR_TRIANGLES;
    const size_t each = fr_corners_each(soup->primitive);
    const size_t count = soup->corner_count;
    if (mode == FR_GLTF_POINTS || mode == FR_GLTF_LINES || mode == FR_GLTF_TRIANGLES) {
        return count % each == 0 || FR_GLTF_DAMAGED(self->gltf, self->primitive, NULL,
                                                    "has %zu corners, which is not a multiple of %zu", count, each);
    }
    soup->corner_count = count < each ? 0 : each * (mode == FR_GLTF_LINE_LOOP ? count : count + 1 - each);
    if (soup->corner_count > FR_MAX_CORNERS) {
        return FR_GLTF_FAIL(self->gltf, FR_ERROR_LIMIT, self->primitive, NULL, "has over %u corners", FR_MAX_CORNERS);
    }
    uint32_t *given = soup->attributes[FR_POSITION].indices;
    uint32_t *list = fr_gltf_alloc(self->gltf, self->primitive, soup->corner_count, sizeof *list);
    for (size_t corner = 0; list && corner < soup->corner_count; corner++) {
        const size_t vertex = vertex_at_corner(mode, corner, count);
        list[corner] = given ? given[vertex] : (uint32_t)vertex;
    }
    soup->attributes[FR_POSITION].indices = list;
    fr_free(self->gltf->context, given);
    return list != NULL;
}

// Many primitives may share one long array of vertices. Reading all of it for each would take quadratic time.
static bool select_vertices(reader *self) {
    uint32_t *indices = self->soup.attributes[FR_POSITION].indices;
    const size_t corner_count = self->soup.corner_count;
    self->selection = (fr_accessor_selection){.count = self->vertex_count};
    if (!indices || corner_count >= self->vertex_count / 2) {
        return true;
    }
    self->used = fr_alloc_copy(self->gltf->context, indices, corner_count, sizeof *indices);
    if (!self->used) {
        return FR_GLTF_OUT_OF_MEMORY(self->gltf);
    }
    qsort(self->used, corner_count, sizeof *indices, fr_compare_places);
    self->selection = (fr_accessor_selection){.places = self->used};
    for (size_t i = 0; i < corner_count; i++) {
        if (i == 0 || self->used[i] != self->used[i - 1]) {
            self->used[self->selection.count++] = self->used[i];
        }
    }
    for (size_t i = 0; i < corner_count; i++) {
        indices[i] = fr_selection_find(self->selection, indices[i]);
    }
    return true;
}

static bool read_corners(reader *self) {
    const uint64_t mode = fr_gltf_whole(self->gltf, self->primitive, "mode", FR_GLTF_TRIANGLES);
    if (mode > FR_GLTF_TRIANGLE_FAN) {
        return FR_GLTF_DAMAGED(self->gltf, self->primitive, "mode", "is %llu, but must be from 0 to 6",
                               (unsigned long long)mode);
    }
    fr_accessor positions;
    if (!unpack_draco(self) || !open_attribute(self, self->attributes, "POSITION", 3, &positions)) {
        return false;
    }
    self->vertex_count = positions.count;
    const bool is_list_already = self->draco && self->draco->corner_count > 0 && mode > FR_GLTF_TRIANGLES;
    return read_indices(self) && make_list(self, is_list_already ? FR_GLTF_TRIANGLES : mode) && select_vertices(self) &&
           fr_gltf_spend(self->gltf, positions.json, self->selection.count, FR_GLTF_VERTEX_BYTES);
}

// ---- Deforming ------------------------------------------------------------------------------------------------------

static bool read_targets(const reader *self, const json_t *targets, fr_deformer *deformer) {
    static const char *const names[FR_MORPH_KINDS] = {"POSITION", "NORMAL", "TANGENT"};
    for (size_t i = 0;
         i < json_array_size(targets) && FR_GLTF_PUSH(self->gltf, deformer->targets, (fr_morph_target){0}); i++) {
        for (size_t kind = 0; kind < (recomputes_normals(self) ? FR_MORPH_NORMAL : FR_MORPH_KINDS); kind++) {
            deformer->targets.items[i].offsets[kind] =
                share_attribute(self, json_array_get(targets, i), names[kind], 3);
        }
    }
    return fr_gltf_ok(self->gltf);
}

static bool check_influences(const reader *self, const fr_influences *set, uint32_t skin) {
    const uint32_t joint_count = self->gltf->rig.skins.items[skin].joint_count;
    for (size_t selected = 0; selected < 4 * (size_t)self->selection.count; selected++) {
        const size_t i = self->used ? 4 * (size_t)self->used[selected / 4] + selected % 4 : selected;
        if (set->weights[i] > 0 && !(set->joints[i] >= 0 && set->joints[i] < (float)joint_count)) {
            return FR_GLTF_DAMAGED(self->gltf, self->attributes, NULL, "joint %.0f is out of range: skins[%u] has %u",
                                   set->joints[i], skin, joint_count);
        }
    }
    return true;
}

static bool read_influences(const reader *self, fr_deformer *deformer) {
    for (uint32_t number = 0;; number++) {
        const fr_gltf_name joints = numbered("JOINTS", number);
        const fr_gltf_name weights = numbered("WEIGHTS", number);
        const fr_influences set = {share_attribute(self, self->attributes, joints.text, 4),
                                   share_attribute(self, self->attributes, weights.text, 4)};
        if (!set.joints != !set.weights) {
            (void)FR_GLTF_DAMAGED(self->gltf, self->attributes, NULL, "needs both JOINTS_%u and WEIGHTS_%u", number,
                                  number);
        }
        if (!set.joints || !set.weights ||
            !fr_gltf_spend(self->gltf, self->primitive, self->selection.count, INFLUENCE_CHECK_WORK) ||
            !check_influences(self, &set, deformer->skin) || !FR_GLTF_PUSH(self->gltf, deformer->influences, set)) {
            return fr_gltf_ok(self->gltf);
        }
    }
}

// Flat normals follow the triangles as they move, so no two corners may share one.
static bool prepare_to_deform(reader *self, fr_deformer *deformer) {
    const fr_context *context = self->gltf->context;
    fr_soup *soup = &self->soup;
    fr_soup_attribute *positions = &soup->attributes[FR_POSITION];
    const bool lacks_normals = soup->primitive == FR_TRIANGLES && !soup->attributes[FR_NORMAL].values;
    deformer->is_flat = lacks_normals && !computes_normals(self);
    deformer->morphs_normals = lacks_normals && computes_normals(self) && deformer->targets.count > 0;
    const size_t work = MORPH_WORK * deformer->targets.count + SKIN_WORK * deformer->influences.count;
    const bool is_unshared = deformer->is_flat && positions->indices;
    if (!fr_gltf_spend(self->gltf, self->primitive, is_unshared ? soup->corner_count : positions->count,
                       work + (is_unshared ? FR_GLTF_VERTEX_BYTES : 0))) {
        return false;
    }
    soup->attributes[FR_SOURCE].values = self->used
                                             ? fr_alloc_copy(context, self->used, positions->count, sizeof(uint32_t))
                                             : fr_indices_in_order(context, positions->count);
    bool ready = soup->attributes[FR_SOURCE].values != NULL;
    if (ready && is_unshared) {
        ready = fr_soup_pick_vertices(context, soup, positions->indices, (uint32_t)soup->corner_count);
        fr_free(context, positions->indices);
        positions->indices = NULL;
    }
    return ready || FR_GLTF_OUT_OF_MEMORY(self->gltf);
}

// ---- The mesh -------------------------------------------------------------------------------------------------------

// glTF says that triangles without normals are flat.
static bool make_flat(reader *self) {
    fr_soup *soup = &self->soup;
    soup->smoothing = fr_gltf_alloc(self->gltf, self->primitive, fr_primitive_count(soup), sizeof(uint32_t));
    for (size_t i = 0; soup->smoothing && i < fr_primitive_count(soup); i++) {
        soup->smoothing[i] = FR_SMOOTH_NEVER;
    }
    return soup->smoothing != NULL;
}

static bool make_mesh(reader *self) {
    fr_soup *soup = &self->soup;
    if (soup->primitive == FR_TRIANGLES && !soup->attributes[FR_NORMAL].values &&
        (!fr_gltf_spend(self->gltf, self->primitive, fr_primitive_count(soup), FR_GLTF_FLAT_BYTES) ||
         (!computes_normals(self) && !make_flat(self)))) {
        return false;
    }
    fr_part part = {.material = fr_gltf_material_of(self->gltf, self->primitive)->added, .loose = &self->mesh};
    return fr_scene_add_soup(self->gltf->scene, soup, &part, 1, &self->left_out, NULL) == FR_OK ||
           FR_GLTF_OUT_OF_MEMORY(self->gltf);
}

static bool adopt_mesh(reader *self, fr_gltf_geometry *made) {
    self->mesh.first_face += made->first_face;
    return self->mesh.primitive_count == 0 || fr_scene_adopt_mesh(self->gltf->scene, &self->mesh, &made->mesh) ||
           FR_GLTF_OUT_OF_MEMORY(self->gltf);
}

static bool add_deformed(reader *self, const fr_deformer *given, fr_gltf_geometry *made) {
    fr_gltf *gltf = self->gltf;
    if (!FR_GLTF_PUSH(gltf, gltf->rig.deformers, *given)) {
        return false;
    }
    fr_deformer *deformer = &gltf->rig.deformers.items[gltf->rig.deformers.count - 1];
    if (!read_targets(self, json_object_get(self->primitive, "targets"), deformer) ||
        (given->skin != FR_NO_INDEX && !read_influences(self, deformer)) || !prepare_to_deform(self, deformer) ||
        !make_mesh(self) || !adopt_mesh(self, made)) {
        return false;
    }
    deformer->mesh = made->mesh ? gltf->scene->meshes.items[made->mesh->index] : NULL;
    return !deformer->mesh || fr_deformer_keep_rest(gltf->context, deformer) || FR_GLTF_OUT_OF_MEMORY(gltf);
}

const fr_gltf_material *fr_gltf_material_of(fr_gltf *gltf, const json_t *primitive) {
    const uint32_t index = fr_gltf_index(gltf, primitive, "material", gltf->materials);
    static const fr_gltf_material none = {.uv_sets = {0, 1}};
    return index == FR_NO_INDEX ? &none : &gltf->material_uses[index];
}

static void release_draco(const fr_context *context, reader *self) {
#ifdef FR_HAS_DRACO
    fr_draco_destroy(self->draco);
#endif
    fr_memory_give_back(context, self->draco_bytes);
    self->draco = NULL;
    self->draco_bytes = 0;
}

void fr_gltf_unpack(fr_gltf *gltf, const json_t *primitive, bool is_rigid, fr_gltf_unpacked *unpacked) {
    reader *self = unpacked;
    *self = (reader){gltf, primitive, fr_gltf_object(gltf, primitive, "attributes")};
    if (fr_gltf_require(gltf, primitive, "attributes") && !json_object_get(self->attributes, "POSITION")) {
        fr_gltf_warn(gltf, "POSITION", primitive, "has no POSITION, so it is left out");
    } else if (read_corners(self) && self->soup.corner_count > 0 && read_vertices(self)) {
        self->face_count = (uint32_t)fr_primitive_count(&self->soup);
        if (is_rigid) { // or else Draco may still hold its joints
            release_draco(gltf->context, self);
            (void)make_mesh(self);
        }
    }
}

void fr_gltf_unpacked_release(const fr_context *context, fr_gltf_unpacked *unpacked) {
    fr_mesh_release(context, &unpacked->mesh);
    fr_soup_release(context, &unpacked->soup);
    fr_free(context, unpacked->used);
    release_draco(context, unpacked);
    *unpacked = (fr_gltf_unpacked){0};
}

fr_gltf_geometry fr_gltf_add_unpacked(fr_gltf_unpacked *unpacked, const fr_deformer *deformer,
                                      const uint32_t faces[3]) {
    const fr_primitive primitive = unpacked->soup.primitive;
    fr_gltf_geometry made = {NULL, primitive, faces[primitive], unpacked->face_count};
    if (made.face_count > 0 && fr_gltf_ok(unpacked->gltf)) {
        (void)(deformer ? add_deformed(unpacked, deformer, &made) : adopt_mesh(unpacked, &made));
    }
    made.left_out = unpacked->left_out;
    return made;
}

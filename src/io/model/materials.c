// A model's materials and textures, into the scene. MTL gives opacity, roughness and metalness a file each, where the
// scene has them as channels of other maps, so those are packed here.
#include "base/parallel.h"
#include "io/image_file.h"
#include "io/model/model.h"

#include <stdio.h>

enum {
    RED,
    GREEN,
    BLUE,
    ALPHA
};

// How many pixels are nearly transparent, nearly opaque, and neither.
typedef struct alpha_census {
    size_t clear, solid, soft;
} alpha_census;

typedef struct texture {
    fr_image image; // the scene owns the pixels once it is `added`
    fr_image shape; // that its header claims
    fr_error error;
    const fr_scene_image *added;
    bool is_judged, holds_normals;
    bool is_counted;
    alpha_census alpha;
} texture;

// An image made of one texture with a channel from another. Either may be NULL, for white.
typedef struct packing {
    const texture *base, *donor;
    int channel;
    const fr_scene_image *added;
    fr_alpha_mode alpha_mode;
} packing;

typedef struct builder {
    const fr_model *model;
    fr_scene *scene;
    texture *textures;
    FR_ARRAY(packing) packings;
    fr_names packing_keys; // numbered alike
    fr_error *error;
} builder;

static texture measure_texture(const builder *self, size_t index) {
    texture result = {0};
    fr_input_file file;
    if (fr_references_open(self->model->references, self->model->textures.strings.items[index], &file, &result.error) ==
        FR_OK) {
        self->model->budget->bytes_read += file.size;
        result.shape = fr_image_measure(file.bytes, file.size);
        fr_input_file_close(self->model->context, &file);
    }
    return result;
}

// All of them, before any is decoded.
static fr_status pay_for_textures(const builder *self) {
    const fr_model *model = self->model;
    for (size_t i = 0; i < model->textures.strings.count; i++) {
        self->textures[i] = measure_texture(self, i);
    }
    fr_error cause;
    for (size_t i = 0; i < model->textures.strings.count; i++) {
        const fr_image *shape = &self->textures[i].shape;
        if (fr_budget_image(model->budget, shape->width, shape->height, &cause) != FR_OK) {
            return FR_FAIL(self->error, cause.status, "%.700s: %.300s", model->textures.strings.items[i],
                           cause.message);
        }
    }
    return fr_budget_foresee(model->budget, model->budget->unpacked[FR_FOR_IMAGES], self->error);
}

static void decode_texture(void *user, size_t index, uint32_t worker) {
    (void)worker;
    const builder *self = user;
    fr_context *context = self->model->context;
    texture *result = &self->textures[index];
    fr_input_file file;
    if (result->error.status == FR_OK &&
        fr_references_open(self->model->references, self->model->textures.strings.items[index], &file,
                           &result->error) == FR_OK) {
        (void)fr_image_decode(context, file.bytes, file.size, file.name, &result->image, &result->error);
        fr_input_file_close(context, &file);
    }
}

static fr_status add_as_it_is(const builder *self, texture *source, fr_material_map *map) {
    if (source && !source->added) {
        fr_image given = source->image;
        const fr_status status = fr_scene_adopt_image(self->scene, &given, &source->added, self->error);
        source->image.pixels = status == FR_OK ? source->image.pixels : NULL;
        FR_TRY(status);
    }
    map->image = source ? source->added : NULL;
    return FR_OK;
}

// ---- Looking at pixels ----------------------------------------------------------------------------------------------

static size_t pixel_count(const fr_image *image) {
    return (size_t)image->width * image->height;
}

static size_t count_between(const fr_image *image, int channel, uint8_t low, uint8_t high) {
    const uint8_t *values = (const uint8_t *)image->pixels + channel;
    size_t count = 0;
    for (size_t i = 0; i < pixel_count(image); i++) {
        count += values[4 * i] >= low && values[4 * i] <= high;
    }
    return count;
}

// Leaves and fences, soft only at their edges, are cut out, which needs no sorting and gives them true depth.
static fr_alpha_mode alpha_mode_for(const fr_image *image) {
    const size_t solid = count_between(image, ALPHA, 240, 255);
    return solid == pixel_count(image)                        ? FR_ALPHA_AUTO
           : 4 * count_between(image, ALPHA, 16, 239) < solid ? FR_ALPHA_MASK
                                                              : FR_ALPHA_BLEND;
}

// With no opacity map, alpha may be a mask for something else, or nothing at all. Only a plain cut-out is taken for
// one.
static bool is_cut_out(texture *source) {
    alpha_census *alpha = &source->alpha;
    if (!source->is_counted) {
        *alpha =
            (alpha_census){count_between(&source->image, ALPHA, 0, 15), count_between(&source->image, ALPHA, 240, 255)};
        alpha->soft = pixel_count(&source->image) - alpha->clear - alpha->solid;
    }
    source->is_counted = true;
    return alpha->clear > 0 && alpha->solid > 0 && 4 * alpha->soft < alpha->clear + alpha->solid;
}

// Many programs write a normal map as a bump map. Heights are grey, and normals mostly point along blue.
static bool holds_normals(texture *source) {
    if (source->is_judged) {
        return source->holds_normals;
    }
    const fr_image *image = &source->image;
    const uint8_t *pixels = image->pixels;
    size_t bluish = 0;
    for (size_t i = 0; i < pixel_count(image); i++, pixels += 4) {
        bluish += pixels[BLUE] > (pixels[RED] + pixels[GREEN]) / 2 + 32;
    }
    source->is_judged = true;
    return source->holds_normals = 2 * bluish > pixel_count(image);
}

// ---- Packing --------------------------------------------------------------------------------------------------------

static size_t place_under(size_t place, size_t count, size_t count_under) {
    return count == count_under ? place : count_under == 1 ? 0 : (2 * place + 1) * count_under / (2 * count);
}

static const uint8_t *row_under(const fr_image *from, const fr_image *packed, size_t y) {
    return (const uint8_t *)from->pixels + 4 * place_under(y, packed->height, from->height) * from->width;
}

static fr_status make_packing(const builder *self, packing *wanted) {
    const fr_image white = {&(uint32_t){UINT32_MAX}, 1, 1};
    const fr_image *donor = &wanted->donor->image;
    const fr_image *base = wanted->base ? &wanted->base->image : &white;
    // An opacity map with no alpha of its own is grey.
    const int from = wanted->channel == ALPHA && count_between(donor, ALPHA, 0, 254) == 0 ? GREEN : wanted->channel;
    fr_image packed;
    FR_TRY(fr_image_create(self->scene->context, FR_MAX(base->width, donor->width), FR_MAX(base->height, donor->height),
                           FR_FORMAT_RGBA8_SRGB, &packed, self->error));
    uint8_t *pixel = packed.pixels;
    for (size_t y = 0; y < packed.height; y++) {
        const uint8_t *base_row = row_under(base, &packed, y);
        const uint8_t *donor_row = row_under(donor, &packed, y);
        for (size_t x = 0; x < packed.width; x++, pixel += 4) {
            memcpy(pixel, base_row + 4 * place_under(x, packed.width, base->width), 4);
            pixel[wanted->channel] = donor_row[4 * place_under(x, packed.width, donor->width) + from];
        }
    }
    wanted->alpha_mode = wanted->channel == ALPHA ? alpha_mode_for(&packed) : FR_ALPHA_AUTO;
    return fr_scene_adopt_image(self->scene, &packed, &wanted->added, self->error);
}

// Lists it if it is new, and pays for it then. A texture that is its own donor has the channel already.
static fr_status find_packing(builder *self, const texture *base, const texture *donor, int channel, packing **found) {
    char key[64];
    (void)snprintf(key, sizeof key, "%p %p %d", (const void *)base, (const void *)donor, channel);
    const uint32_t number = fr_names_add(self->scene->context, &self->packing_keys, fr_span_of(key));
    const bool is_new = number == self->packings.count;
    if (number == FR_NO_INDEX ||
        (is_new && !FR_PUSH(self->scene->context, self->packings, (packing){base, donor, channel}))) {
        return FR_OUT_OF_MEMORY(self->error);
    }
    *found = &self->packings.items[number];
    const fr_image *under = base ? &base->image : &donor->image;
    fr_error cause;
    if (is_new && base != donor &&
        fr_budget_image(self->model->budget, FR_MAX(under->width, donor->image.width),
                        FR_MAX(under->height, donor->image.height), &cause) != FR_OK) {
        return fr_model_refuse(self->model, &cause, self->error);
    }
    return FR_OK;
}

static fr_status add_packed(builder *self, texture *base, const texture *donor, int channel, fr_material_map *map,
                            fr_alpha_mode *alpha_mode) {
    *alpha_mode = FR_ALPHA_AUTO;
    if (!donor) {
        return add_as_it_is(self, base, map);
    }
    packing *wanted = NULL;
    FR_TRY(find_packing(self, base, donor, channel, &wanted));
    if (!wanted->added && donor == base) {
        FR_TRY(add_as_it_is(self, base, map));
        wanted->added = map->image;
        wanted->alpha_mode = channel == ALPHA ? alpha_mode_for(&base->image) : FR_ALPHA_AUTO;
    } else if (!wanted->added) {
        FR_TRY(make_packing(self, wanted));
    }
    map->image = wanted->added;
    *alpha_mode = wanted->alpha_mode;
    return FR_OK;
}

// ---- Materials ------------------------------------------------------------------------------------------------------

static texture *texture_for(const builder *self, const fr_model_material *material, fr_texture_role role) {
    const uint32_t index = material->maps[role].is_named ? material->maps[role].texture : FR_NO_INDEX;
    return index != FR_NO_INDEX && self->textures[index].image.pixels ? &self->textures[index] : NULL;
}

// A few textures make many pairs, so all are paid for before any is made.
static fr_status list_packings(builder *self, const fr_model_material *material) {
    const texture *opacity = texture_for(self, material, FR_OPACITY_TEXTURE);
    const texture *metal = texture_for(self, material, FR_METAL_TEXTURE);
    packing *found = NULL;
    FR_TRY(opacity ? find_packing(self, texture_for(self, material, FR_COLOR_TEXTURE), opacity, ALPHA, &found) : FR_OK);
    return metal ? find_packing(self, texture_for(self, material, FR_ROUGHNESS_TEXTURE), metal, BLUE, &found) : FR_OK;
}

// A value beside a map may only be there for the map to multiply, or be left over. `has_map` is by role.
static void settle_values(const fr_model_material *material, const bool *has_map, fr_material_desc *desc) {
    bool is_replaced[FR_TEXTURE_ROLES];
    bool is_lost[FR_TEXTURE_ROLES];
    for (fr_texture_role role = 0; role < FR_TEXTURE_ROLES; role++) {
        is_replaced[role] = has_map[role] && material->maps[role].replaces_value;
        is_lost[role] = !has_map[role] && material->maps[role].is_named;
    }
    const fr_vec3 white = {1, 1, 1};
    desc->has_color |= is_replaced[FR_COLOR_TEXTURE];
    desc->color = is_replaced[FR_COLOR_TEXTURE] ? white : desc->color;
    desc->transparency = is_replaced[FR_OPACITY_TEXTURE] ? 0 : desc->transparency;
    desc->has_roughness |= is_replaced[FR_ROUGHNESS_TEXTURE];
    desc->roughness = is_replaced[FR_ROUGHNESS_TEXTURE] ? 1 : desc->roughness;
    desc->metallic = is_lost[FR_METAL_TEXTURE] && desc->metallic == 1 ? 0 : desc->metallic;
    desc->metallic = is_replaced[FR_METAL_TEXTURE] ? 1 : desc->metallic;
    desc->emission = is_lost[FR_EMISSION_TEXTURE] ? (fr_vec3){0} : desc->emission;
    desc->emission = is_replaced[FR_EMISSION_TEXTURE] ? white : desc->emission;
}

static fr_status add_material(builder *self, const fr_model_material *material, const char *name,
                              const fr_material **added) {
    // Without texture coordinates no map is drawn.
    const bool has_uvs = self->model->geometries[FR_TRIANGLES].attributes[FR_UV].values != NULL;
    texture *of[FR_TEXTURE_ROLES];
    bool has_map[FR_TEXTURE_ROLES];
    for (fr_texture_role role = 0; role < FR_TEXTURE_ROLES; role++) {
        of[role] = texture_for(self, material, role);
        has_map[role] = has_uvs && of[role];
    }
    const bool is_bump = !of[FR_NORMAL_TEXTURE] && of[FR_BUMP_TEXTURE] && holds_normals(of[FR_BUMP_TEXTURE]);
    const fr_texture_role normals = is_bump ? FR_BUMP_TEXTURE : FR_NORMAL_TEXTURE;
    fr_material_desc desc = material->desc;
    desc.name = name;
    settle_values(material, has_map, &desc);
    const fr_model_map *maps = material->maps;
    desc.maps[FR_MAP_COLOR] = maps[of[FR_COLOR_TEXTURE] ? FR_COLOR_TEXTURE : FR_OPACITY_TEXTURE].placement;
    desc.maps[FR_MAP_METAL_ROUGH] = maps[of[FR_ROUGHNESS_TEXTURE] ? FR_ROUGHNESS_TEXTURE : FR_METAL_TEXTURE].placement;
    desc.maps[FR_MAP_NORMAL] = maps[normals].placement;
    desc.maps[FR_MAP_EMISSION] = maps[FR_EMISSION_TEXTURE].placement;
    fr_alpha_mode unused = FR_ALPHA_AUTO;
    FR_TRY(add_packed(self, of[FR_COLOR_TEXTURE], of[FR_OPACITY_TEXTURE], ALPHA, &desc.maps[FR_MAP_COLOR],
                      &desc.alpha_mode));
    FR_TRY(add_packed(self, of[FR_ROUGHNESS_TEXTURE], of[FR_METAL_TEXTURE], BLUE, &desc.maps[FR_MAP_METAL_ROUGH],
                      &unused));
    FR_TRY(add_as_it_is(self, of[normals], &desc.maps[FR_MAP_NORMAL]));
    FR_TRY(add_as_it_is(self, of[FR_EMISSION_TEXTURE], &desc.maps[FR_MAP_EMISSION]));
    if (!of[FR_OPACITY_TEXTURE] && of[FR_COLOR_TEXTURE] && material->may_cut_out && is_cut_out(of[FR_COLOR_TEXTURE])) {
        desc.alpha_mode = FR_ALPHA_MASK;
    }
    desc.alpha_mode = desc.transparency > 0 ? FR_ALPHA_AUTO : desc.alpha_mode;
    return fr_scene_add_material(self->scene, &desc, added, self->error);
}

static fr_status add_materials(builder *self, const fr_material **added) {
    const fr_model *model = self->model;
    // A texture that cannot be read costs the model only that texture.
    for (size_t i = 0; i < model->textures.strings.count; i++) {
        const fr_error *fault = &self->textures[i].error;
        if (fault->status == FR_ERROR_MEMORY || fault->status == FR_ERROR_LIMIT) {
            return FR_FAIL(self->error, fault->status, "%s", fault->message);
        }
        if (fault->status != FR_OK) {
            fr_warn(model->context, "%s; going on without this texture", fault->message);
        }
    }
    const uint64_t decoded = model->budget->unpacked[FR_FOR_IMAGES];
    for (size_t i = 0; i < model->materials.count; i++) {
        FR_TRY(list_packings(self, &model->materials.items[i]));
    }
    FR_TRY(fr_budget_foresee(model->budget, model->budget->unpacked[FR_FOR_IMAGES] - decoded, self->error));
    for (size_t i = 0; i < model->materials.count; i++) {
        added[i] = NULL;
        if (model->materials.items[i].is_defined) {
            FR_TRY(add_material(self, &model->materials.items[i], model->material_names.strings.items[i], &added[i]));
        }
    }
    return FR_OK;
}

fr_status fr_model_add_materials(fr_model *model, fr_scene *scene, const fr_material **added, fr_error *error) {
    const size_t texture_count = model->textures.strings.count;
    builder self = {model, scene, fr_alloc_zeroed(model->context, texture_count, sizeof(texture)), .error = error};
    if (!self.textures) {
        return FR_OUT_OF_MEMORY(error);
    }
    fr_status status = pay_for_textures(&self);
    if (status == FR_OK) {
        fr_parallel_for(model->context, texture_count, decode_texture, &self);
        status = add_materials(&self, added);
    }
    for (size_t i = 0; i < texture_count; i++) {
        if (!self.textures[i].added) {
            fr_image_destroy(model->context, &self.textures[i].image);
        }
    }
    fr_free(model->context, self.packings.items);
    fr_names_release(model->context, &self.packing_keys);
    fr_free(model->context, self.textures);
    return status;
}

// A model's materials and textures, into the scene. Each texture is one image there, however many materials share it.
#include "io/soup/bleed.h"
#include "io/soup/height_map.h"
#include "io/soup/model.h"

#define CLEAR_BELOW 16

enum {
    RED,
    GREEN,
    BLUE,
    ALPHA
};

// How many of a channel's values are nearly 0, nearly 255, and neither.
typedef struct census {
    bool is_taken, is_full; // of 255 alone
    size_t clear, solid, soft;
} census;

typedef struct texture {
    fr_model_image *file;
    bool is_judged, holds_normals;
    census channels[4];
    fr_cutout cutout;                 // that hides some of its colours from a material
    bool is_shown_whole;              // by another material, or is cut out differently there
    const fr_scene_image *reliefs[2]; // once it is used for heights: its normals where it repeats, and where it clamps
} texture;

// ---- Looking at pixels ----------------------------------------------------------------------------------------------

static size_t pixel_count(const fr_image *image) {
    return (size_t)image->width * image->height;
}

static const census *census_of(texture *source, int channel) {
    census *known = &source->channels[channel];
    if (!known->is_taken) {
        const uint8_t *values = (const uint8_t *)source->file->image.pixels + channel;
        const size_t count = pixel_count(&source->file->image);
        census taken = {.is_taken = true};
        uint8_t least = UINT8_MAX;
        for (size_t i = 0; i < count; i++) {
            taken.clear += values[4 * i] < CLEAR_BELOW;
            taken.solid += values[4 * i] >= 240;
            least = FR_MIN(least, values[4 * i]);
        }
        taken.soft = count - taken.clear - taken.solid;
        taken.is_full = least == UINT8_MAX;
        *known = taken;
    }
    return known;
}

// Leaves and fences, soft only at their edges, are cut out, which needs no sorting and gives them true depth.
static fr_alpha_mode alpha_mode_for(const census *opacity) {
    return opacity->clear + opacity->soft == 0  ? FR_ALPHA_AUTO
           : 4 * opacity->soft < opacity->solid ? FR_ALPHA_MASK
                                                : FR_ALPHA_BLEND;
}

// With no opacity map, alpha may be a mask for something else, or nothing at all. Only a plain cut-out is taken for
// one.
static bool is_cut_out(const census *alpha) {
    return alpha->clear > 0 && alpha->solid > 0 && 4 * alpha->soft < alpha->clear + alpha->solid;
}

// Many programs write a normal map as a bump map. Heights are grey, and normals mostly point along blue.
static bool holds_normals(texture *source) {
    if (source->is_judged) {
        return source->holds_normals;
    }
    const fr_image *image = &source->file->image;
    const uint8_t *pixels = image->pixels;
    size_t bluish = 0;
    for (size_t i = 0; i < pixel_count(image); i++, pixels += 4) {
        bluish += pixels[BLUE] > (pixels[RED] + pixels[GREEN]) / 2 + 32;
    }
    source->is_judged = true;
    return source->holds_normals = 2 * bluish > pixel_count(image);
}

// ---- Materials ------------------------------------------------------------------------------------------------------

static texture *texture_for(texture *textures, const fr_model_map *map) {
    return map->is_named && map->texture != FR_NO_INDEX && textures[map->texture].file->image.pixels
               ? &textures[map->texture]
               : NULL;
}

static bool lie_alike(const fr_material_map *a, const fr_material_map *b) {
    return a->uv_scale.x == b->uv_scale.x && a->uv_scale.y == b->uv_scale.y && a->uv_offset.x == b->uv_offset.x &&
           a->uv_offset.y == b->uv_offset.y && a->address_u == b->address_u;
}

// `of` is by role.
static void settle_alpha(const fr_model_material *material, texture *const *of, fr_material_desc *desc) {
    fr_material_map *opacity = &desc->maps[FR_MAP_OPACITY];
    fr_alpha_mode mode = FR_ALPHA_AUTO;
    if (of[FR_OPACITY_TEXTURE]) {
        // A colour map that is named again stands for its own alpha, even if it has none.
        opacity->grey =
            of[FR_OPACITY_TEXTURE] != of[FR_COLOR_TEXTURE] && census_of(of[FR_OPACITY_TEXTURE], ALPHA)->is_full;
        mode = alpha_mode_for(census_of(of[FR_OPACITY_TEXTURE], opacity->grey ? GREEN : ALPHA));
    } else if (of[FR_COLOR_TEXTURE] && material->may_cut_out && is_cut_out(census_of(of[FR_COLOR_TEXTURE], ALPHA))) {
        mode = FR_ALPHA_MASK;
    }
    desc->alpha_mode = desc->transparency > 0 ? FR_ALPHA_BLEND : mode;
    // Spares the shaders a lookup.
    const fr_material_map *color = &desc->maps[FR_MAP_COLOR];
    if (desc->alpha_mode == FR_ALPHA_AUTO || (opacity->image == color->image && lie_alike(opacity, color))) {
        *opacity = (fr_material_map){0};
    }
}

// What hides texels of the map in this role. `of` is by role.
static fr_cutout cutout_of(texture *const *of, const fr_material_desc *desc, const fr_material_map *map,
                           fr_texture_role role) {
    const fr_material_map *opacity = &desc->maps[desc->maps[FR_MAP_OPACITY].image ? FR_MAP_OPACITY : FR_MAP_COLOR];
    texture *mask = of[of[FR_OPACITY_TEXTURE] ? FR_OPACITY_TEXTURE : FR_COLOR_TEXTURE];
    const int channel = opacity->grey ? GREEN : ALPHA;
    const bool is_color = role == FR_COLOR_TEXTURE || role == FR_EMISSION_TEXTURE;
    if (!is_color || desc->alpha_mode == FR_ALPHA_AUTO || !mask || !lie_alike(opacity, map) ||
        census_of(mask, channel)->clear == 0) {
        return (fr_cutout){0};
    }
    // A lossy mask is seldom quite 0. Only a blend would show the difference.
    return (fr_cutout){&mask->file->image, channel, desc->alpha_mode == FR_ALPHA_MASK ? CLEAR_BELOW : 1};
}

static void note_cutout(texture *source, fr_cutout cutout) {
    const fr_cutout known = source->cutout.mask ? source->cutout : cutout;
    source->is_shown_whole |= !cutout.mask || cutout.mask != known.mask || cutout.channel != known.channel;
    source->cutout = known;
    source->cutout.least_shown = FR_MIN(known.least_shown, cutout.least_shown);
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

static fr_status add_relief(fr_scene *scene, texture *heights, fr_material_map *map, fr_error *error) {
    const bool clamps = map->address_u == FR_ADDRESS_CLAMP;
    if (!heights->reliefs[clamps]) {
        fr_image normals;
        FR_TRY(fr_normals_from_heights(scene->context, &heights->file->image, clamps, &normals, error));
        FR_TRY(fr_scene_adopt_image(scene, &normals, &heights->reliefs[clamps], error));
    }
    map->image = heights->reliefs[clamps];
    return FR_OK;
}

static fr_status add_material(const fr_model *model, texture *textures, size_t index, const fr_material **added,
                              fr_error *error) {
    static const fr_map_kind kinds[FR_TEXTURE_ROLES] = {
        [FR_COLOR_TEXTURE] = FR_MAP_COLOR,         [FR_OPACITY_TEXTURE] = FR_MAP_OPACITY,
        [FR_ROUGHNESS_TEXTURE] = FR_MAP_ROUGHNESS, [FR_METAL_TEXTURE] = FR_MAP_METALLIC,
        [FR_EMISSION_TEXTURE] = FR_MAP_EMISSION,   [FR_NORMAL_TEXTURE] = FR_MAP_NORMAL,
        [FR_BUMP_TEXTURE] = FR_MAP_NORMAL,
    };
    const fr_model_material *material = &model->materials.items[index];
    fr_scene *scene = model->builder->scene;
    // Without texture coordinates no map is drawn.
    const bool has_uvs = model->has_uvs_elsewhere || model->geometries[FR_TRIANGLES].attributes[FR_UV].values != NULL;
    texture *of[FR_TEXTURE_ROLES];
    bool has_map[FR_TEXTURE_ROLES];
    for (fr_texture_role role = 0; role < FR_TEXTURE_ROLES; role++) {
        of[role] = texture_for(textures, &material->maps[role]);
        has_map[role] = has_uvs && of[role];
    }
    fr_material_desc desc = material->desc;
    texture *bumps = of[FR_NORMAL_TEXTURE] ? NULL : of[FR_BUMP_TEXTURE];
    const bool has_heights = bumps && !holds_normals(bumps);
    of[FR_BUMP_TEXTURE] = has_heights ? NULL : bumps;
    if (has_heights && has_uvs) {
        desc.maps[FR_MAP_NORMAL] = material->maps[FR_BUMP_TEXTURE].placement;
        FR_TRY(add_relief(scene, bumps, &desc.maps[FR_MAP_NORMAL], error));
    }
    desc.name = index < model->material_names.strings.count ? model->material_names.strings.items[index] : desc.name;
    for (fr_texture_role role = 0; role < FR_TEXTURE_ROLES; role++) {
        if (of[role]) {
            FR_TRY(fr_model_image_adopt(scene, of[role]->file, error));
            desc.maps[kinds[role]] = material->maps[role].placement;
            desc.maps[kinds[role]].image = of[role]->file->added;
        }
    }
    settle_values(material, has_map, &desc);
    settle_alpha(material, of, &desc);
    for (fr_texture_role role = 0; role < FR_TEXTURE_ROLES; role++) {
        const fr_material_map *map = &desc.maps[kinds[role]];
        if (of[role] && (role != FR_OPACITY_TEXTURE || map->grey)) { // or else its colours go unread
            note_cutout(of[role], cutout_of(of, &desc, map, role));
        }
    }
    FR_TRY(fr_scene_add_material(scene, &desc, added, error));
    scene->materials.items[(*added)->index]->is_stand_in = material->is_stand_in;
    return FR_OK;
}

static fr_status decode_textures(fr_builder *builder, texture *textures, fr_error *error) {
    fr_model_image *images = builder->images.entries.items;
    uint32_t culprit = FR_NO_INDEX;
    fr_error cause;
    if (fr_image_set_decode(&builder->images, builder->source, &builder->budget, &culprit, &cause) != FR_OK) {
        return FR_WRAP(error, &cause,
                       "%.700s: ", culprit == FR_NO_INDEX ? builder->name : images[culprit].encoded.name);
    }
    for (size_t i = 0; i < builder->images.entries.count; i++) {
        textures[i].file = &images[i];
        if (fr_fails_the_load(images[i].error.status)) {
            return fr_forward(error, &images[i].error);
        }
        if (images[i].error.status != FR_OK) {
            fr_warn_unread(builder->context, &images[i].error, "this texture");
        }
    }
    return FR_OK;
}

fr_status fr_model_add_materials(fr_model *model, const fr_material **added, fr_error *error) {
    fr_builder *builder = model->builder;
    texture *textures = fr_model_table(model, builder->images.entries.count, sizeof *textures);
    FR_TRY(textures ? decode_textures(builder, textures, error) : FR_OUT_OF_MEMORY(error));
    for (size_t i = 0; i < model->materials.count; i++) {
        FR_TRY(model->materials.items[i].is_defined ? add_material(model, textures, i, &added[i], error) : FR_OK);
    }
    // In place, so only where no material would show the change.
    for (const texture *next = textures; next < textures + builder->images.entries.count; next++) {
        if (next->cutout.mask && !next->is_shown_whole &&
            !fr_bleed_colors(model->context, &next->file->image, next->cutout)) {
            return FR_OUT_OF_MEMORY(error);
        }
    }
    fr_image_set_release(model->context, &builder->images); // those that no material took, before the heavy work
    return FR_OK;
}

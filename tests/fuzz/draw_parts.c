#include "draw_parts.h"

#include <string.h>

#define SELDOM 256

static uint32_t choose_up_to(choices *from, uint32_t last) {
    return one_in(from, 4 * SELDOM) ? choose_bits(from) : choose_below(from, last + 1);
}

static float choose_float(choices *from, float low, float high, uint32_t wild_once_in) {
    return one_in(from, wild_once_in) ? choose_wild(from) : choose_between(from, low, high);
}

// Fills a struct or an array that is all floats.
static void choose_floats(choices *from, void *floats, size_t bytes, float low, float high, uint32_t wild_once_in) {
    for (size_t at = 0; at < bytes; at += sizeof(float)) {
        const float value = choose_float(from, low, high, wild_once_in);
        memcpy((char *)floats + at, &value, sizeof value);
    }
}

static uint32_t choose_wildness(choices *from) {
    static const uint32_t once_in[] = {1U << 30, 1U << 30, 64, 8, 2};
    return CHOOSE_FROM(from, once_in);
}

static fr_mat4 choose_matrix(choices *from) {
    float numbers[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    if (one_in(from, 3)) { // a perspective
        numbers[11] = 1;
        numbers[14] = -0.125f;
        numbers[15] = choose_between(from, 0, 1);
    }
    for (uint32_t changes = choose_below(from, 4); changes > 0; changes--) {
        const uint32_t at = choose_below(from, 16);
        numbers[at] = choose_float(from, -2, 2, 4);
    }
    return fr_mat4_load(numbers, FR_LAYOUT_TRANSLATION_AT_12);
}

fr_convention choose_convention(choices *from) {
    fr_convention convention = fr_convention_from_name(fr_convention_preset_name(choose_below(from, 9)), NULL);
    convention.reversed_depth = one_in(from, 4);
    if (one_in(from, 16)) {
        const uint32_t field = choose_below(from, offsetof(fr_convention, reversed_depth));
        ((uint8_t *)&convention)[field] = (uint8_t)choose_below(from, 4);
    }
    return convention;
}

// ---- Images ---------------------------------------------------------------------------------------------------------

static size_t bare_row_bytes(const fr_image *image) {
    return (size_t)image->width * (image->format == FR_FORMAT_RGBA32F   ? 16
                                   : image->format == FR_FORMAT_RGBA16F ? 8
                                                                        : 4);
}

size_t image_bytes(const fr_image *image) {
    return (image->height - 1) * image->row_bytes + bare_row_bytes(image);
}

fr_image choose_image(choices *from, uint32_t width, uint32_t height, fr_format format) {
    fr_image image = {NULL, width, height, format};
    image.row_bytes = bare_row_bytes(&image) + (one_in(from, 4) ? 4 : 0);
    const size_t words = image_bytes(&image) / 4;
    uint32_t *pixels = malloc(4 * words);
    REQUIRE(pixels);
    uint32_t pattern[37];
    choices bulk = choices_branch(from);
    choose_floats(&bulk, pattern, sizeof pattern, 0, 1, choose_wildness(from));
    const uint32_t opaque = one_in(from, 4) ? 0xff000000 : 0;
    for (size_t i = 0; i < words; i++) {
        pixels[i] = pattern[i % 37] | opaque;
    }
    image.pixels = pixels;
    return image;
}

fr_texture *choose_texture(fr_context *context, choices *from, bool cube) {
    static const uint32_t sides[] = {1, 2, 3, 4, 7, 8, 8, 16, 31};
    const uint32_t width = CHOOSE_FROM(from, sides);
    const uint32_t height = cube || one_in(from, 2) ? width : CHOOSE_FROM(from, sides);
    const fr_format format = (fr_format)choose_up_to(from, FR_FORMAT_R32U);
    fr_image images[6 * 5];
    fr_texture_desc desc = {.image = images, .cube = cube};
    desc.level_count = one_in(from, 4) ? choose_up_to(from, 2) : 0;
    desc.as_target = one_in(from, 16);
    desc.levels_given = one_in(from, 16);
    const uint32_t faces = cube ? 6 : 1;
    const uint32_t count = faces * (desc.levels_given ? 5 : 1);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t level = i / faces;
        images[i] =
            choose_image(from, width >> level ? width >> level : 1, height >> level ? height >> level : 1, format);
    }
    fr_texture *texture = NULL;
    fr_error error = {0};
    if (succeeded(fr_texture_create(context, &desc, &texture, &error), &error) && desc.as_target) {
        fr_texture_update(texture);
    }
    for (uint32_t i = 0; i < count; i++) {
        free(images[i].pixels);
    }
    return texture;
}

static fr_sampler choose_sampler(choices *from) {
    fr_sampler sampler = {0};
    sampler.address_u = (fr_address_mode)choose_up_to(from, FR_ADDRESS_BORDER);
    sampler.address_v = one_in(from, 2) ? sampler.address_u : (fr_address_mode)choose_up_to(from, FR_ADDRESS_BORDER);
    sampler.magnify = (fr_filter)choose_up_to(from, FR_FILTER_NEAREST);
    sampler.minify = (fr_filter)choose_up_to(from, FR_FILTER_NEAREST);
    sampler.mip = (fr_mip_filter)choose_up_to(from, FR_MIP_NONE);
    sampler.level_bias = one_in(from, 2) ? choose_float(from, -4, 4, 8) : 0;
    sampler.anisotropy = one_in(from, 4) ? choose_up_to(from, FR_MAX_ANISOTROPY) : 0;
    sampler.compare = (fr_compare)choose_up_to(from, FR_COMPARE_ALWAYS);
    choose_floats(from, &sampler.border, sizeof sampler.border, 0, 1, 16);
    return one_in(from, 4) ? (fr_sampler){0} : sampler;
}

// ---- Geometry -------------------------------------------------------------------------------------------------------

// A position wanders by steps of a chosen length, so that primitives of every size come about.
static void *choose_positions(choices *from, uint32_t count, uint32_t components) {
    static const float steps[] = {2, 2, 0.5f, 0.0625f, 1e-3f, 600, 1e9f};
    const float step = CHOOSE_FROM(from, steps);
    const uint32_t wildness = choose_wildness(from);
    choices bulk = choices_branch(from);
    choices *source = count <= 8 ? from : &bulk;
    float *values = malloc(sizeof(float) * count * components);
    float at[4] = {0, 0, 0.5f, 1};
    for (uint32_t i = 0; i < count * components; i++) {
        const uint32_t axis = i % components;
        const float move = choose_between(source, -step, step) / (axis < 2 ? 1 : 4);
        at[axis] += step < 1 ? move : 0;
        values[i] = one_in(source, wildness) ? choose_wild(source) : at[axis] + (step < 1 ? 0 : move);
    }
    return values;
}

static fr_attribute choose_attribute(choices *from, uint32_t count, fr_attribute_role role) {
    static const uint32_t least[] = {[FR_ROLE_NONE] = 1, [FR_ROLE_NORMAL] = 3, [FR_ROLE_UV] = 2, [FR_ROLE_COLOR] = 3};
    fr_attribute attribute = {.role = role};
    attribute.components = least[role] + choose_below(from, role == FR_ROLE_NONE ? 4 : role == FR_ROLE_COLOR ? 2 : 1);
    attribute.type = one_in(from, 4) ? (fr_component_type)choose_up_to(from, FR_COMPONENT_UINT8) : FR_COMPONENT_FLOAT;
    const uint32_t size = attribute.components * (attribute.type == FR_COMPONENT_FLOAT ? 4 : 1);
    attribute.stride = one_in(from, 4) ? size + 4 * choose_below(from, 3) : 0;
    const size_t bytes = count ? (size_t)(count - 1) * (attribute.stride ? attribute.stride : size) + size : 0;
    void *values = calloc(bytes, 1);
    choices bulk = choices_branch(from);
    choose_floats(&bulk, values, bytes & ~(size_t)3, -1, 3, choose_wildness(from));
    attribute.values = values;
    return attribute;
}

static void choose_indices(choices *from, fr_geometry_desc *desc) {
    desc->index_count = (size_t)6 * choose_below(from, one_in(from, 8) ? 100 : 6);
    desc->index_bytes = one_in(from, 2) ? 2 : 4;
    uint8_t *indices = malloc(desc->index_count * desc->index_bytes);
    choices bulk = choices_branch(from);
    for (size_t i = 0; i < desc->index_count; i++) {
        const uint32_t index = choose_up_to(&bulk, desc->vertex_count ? desc->vertex_count - 1 : 0);
        const uint16_t narrow = (uint16_t)index;
        memcpy(indices + i * desc->index_bytes, desc->index_bytes == 2 ? (const void *)&narrow : &index,
               desc->index_bytes);
    }
    desc->indices = indices;
}

// With a normal, texture coordinates and a colour, if it is for the stock effect.
static void choose_geometry(fr_context *context, choices *from, bool for_effect, chosen_draw *chosen) {
    static const uint32_t counts[] = {6, 6, 6, 6, 6, 3, 12, 12, 18, 66, 150, 0, 1, 2, 5};
    fr_geometry_desc desc = {0};
    desc.topology = one_in(from, 2) ? (fr_topology)choose_up_to(from, FR_POINT_LIST) : FR_TRIANGLE_LIST;
    desc.vertex_count = CHOOSE_FROM(from, counts);
    desc.reorder = one_in(from, 4);
    desc.two_sided = desc.vertex_count % 4 == 0;
    const uint32_t components = chosen->uniforms.computes_position && !desc.reorder ? 2 + choose_below(from, 3) : 3;
    desc.attributes[0] = (fr_attribute){choose_positions(from, desc.vertex_count, components), components};
    const uint32_t count = for_effect ? 3 + choose_below(from, 2) : 1 + choose_below(from, FR_MAX_ATTRIBUTES);
    for (uint32_t i = 1; i < count; i++) {
        desc.attributes[i] =
            choose_attribute(from, desc.vertex_count, for_effect ? (fr_attribute_role)i : FR_ROLE_NONE);
    }
    if (one_in(from, 3)) {
        choose_indices(from, &desc);
    }
    fr_error error = {0};
    (void)succeeded(fr_geometry_create(context, &desc, &chosen->geometry, &error), &error);
    chosen->draw.geometry = chosen->geometry;
    for (uint32_t i = 0; i < count; i++) {
        chosen->uniforms.components += desc.attributes[i].components;
        free((void *)desc.attributes[i].values);
    }
    free((void *)desc.indices);
}

// ---- Shading --------------------------------------------------------------------------------------------------------

static void choose_effect(fr_context *context, choices *from, chosen_draw *chosen) {
    fr_effect *effect = &chosen->effect;
    chosen->draw.effect = effect;
    effect->world = one_in(from, 2) ? choose_matrix(from) : (fr_mat4){0};
    effect->view = one_in(from, 4) ? choose_matrix(from) : (fr_mat4){0};
    effect->projection = choose_matrix(from);
    choose_floats(from, &chosen->color, sizeof chosen->color, 0, 1, 16);
    effect->color = one_in(from, 2) ? &chosen->color : NULL;
    effect->ignore_vertex_color = one_in(from, 4);
    if (one_in(from, 2)) {
        effect->texture = chosen->textures[0] = choose_texture(context, from, one_in(from, SELDOM));
        chosen->uniforms.sampler = choose_sampler(from);
        effect->sampler = &chosen->uniforms.sampler;
    }
    if (one_in(from, 2)) {
        choices bulk = choices_branch(from);
        choose_floats(&bulk, chosen->lighting.lights, sizeof chosen->lighting.lights, -1, 1, 16);
        choose_floats(&bulk, &effect->emissive, sizeof effect->emissive, 0, 1, 16);
        effect->lighting = one_in(from, 4) ? &fr_effect_default_lighting : &chosen->lighting;
        effect->per_pixel_lighting = one_in(from, 2);
        effect->specular_power = choose_float(from, 0, 64, 8);
    }
    if (one_in(from, 4)) {
        choose_floats(from, &chosen->fog, sizeof chosen->fog, -1, 1, 8);
        effect->fog = &chosen->fog;
    }
    if (one_in(from, 4)) {
        effect->alpha_compare = (fr_compare)choose_up_to(from, FR_COMPARE_ALWAYS);
        effect->reference_alpha = (uint8_t)choose_below(from, 256);
    }
}

static void choose_placement(choices *from, chosen_draw *chosen) {
    chosen->draw.instance_count = one_in(from, 4) ? choose_below(from, 4) : 0;
    if (chosen->uniforms.computes_position) {
        chosen->uniforms.to_clip = choose_matrix(from);
        chosen->uniforms.shader.writes_point_size = one_in(from, 2);
        chosen->uniforms.point_size = choose_float(from, 0, 16, 8);
        return;
    }
    chosen->draw.instances = chosen->instances;
    for (uint32_t i = 0; i == 0 || i < chosen->draw.instance_count; i++) {
        chosen->instances[i].model_to_clip = choose_matrix(from);
        if (one_in(from, 4)) {
            choose_floats(from, &chosen->instances[i].pivot, sizeof(fr_vec3), -1, 1, 8);
        }
    }
}

static void choose_shader(fr_context *context, choices *from, chosen_draw *chosen) {
    draw_uniforms *uniforms = &chosen->uniforms;
    fr_shader *shader = &uniforms->shader;
    *shader = (fr_shader){shade_vertices, shade_pixels};
    chosen->draw.shader = one_in(from, 32) ? NULL : shader;
    chosen->draw.uniforms = uniforms;
    choose_placement(from, chosen);
    const bool textured = one_in(from, 2);
    const uint32_t smooth = (textured ? 3 : 0) + choose_below(from, 6);
    shader->derivative_count = textured ? smooth : choose_up_to(from, smooth);
    shader->screen_linear_count = one_in(from, 4) ? choose_up_to(from, smooth) : 0;
    shader->flat_count = one_in(from, 4) ? choose_up_to(from, FR_MAX_VARYINGS - smooth) : 0;
    shader->varying_count = smooth + shader->flat_count;
    shader->reads_depth = one_in(from, 4);
    shader->reads_primitive = one_in(from, 4);
    shader->writes_depth = one_in(from, 8);
    shader->discards = one_in(from, 8);
    uniforms->gain = choose_float(from, 0, 2, 8);
    if (textured) {
        const bool cube = one_in(from, 4);
        uniforms->lookup = (lookup)choose_below(from, LOOKUP_COUNT);
        uniforms->sampler = choose_sampler(from);
        fr_texture **made = chosen->textures;
        made[0] = choose_texture(context, from, cube);
        made[1] = uniforms->lookup == LOOKUP_EACH ? choose_texture(context, from, cube) : NULL;
        uniforms->textures[0] = made[0];
        uniforms->textures[1] = made[1] ? made[1] : made[0];
    }
}

// ---- State ----------------------------------------------------------------------------------------------------------

static void choose_region(choices *from, chosen_draw *chosen) {
    if (one_in(from, 3)) {
        const float reach = one_in(from, 8) ? 15000 : 32;
        fr_viewport *viewport = &chosen->viewport;
        viewport->x = choose_float(from, -reach, 16, 32);
        viewport->y = choose_float(from, -reach, reach, 32);
        viewport->width = choose_float(from, 0, 3 * reach, 32);
        viewport->height = choose_float(from, -2 * reach, 2 * reach, 32);
        viewport->min_depth = choose_float(from, 0, 1, 32);
        viewport->max_depth = choose_float(from, 0, 1, 32);
        chosen->draw.viewport = viewport;
    }
    if (one_in(from, 4)) {
        static const uint32_t edges[] = {0, 1, 3, 8, 16, 63, 64, 65, UINT32_MAX, UINT32_MAX - 8, INT32_MAX, 1U << 31};
        chosen->scissor.x = (int32_t)CHOOSE_FROM(from, edges);
        chosen->scissor.y = (int32_t)CHOOSE_FROM(from, edges);
        chosen->scissor.width = CHOOSE_FROM(from, edges);
        chosen->scissor.height = CHOOSE_FROM(from, edges);
        chosen->draw.scissor = &chosen->scissor;
    }
}

static const fr_stencil *choose_stencil(choices *from, fr_stencil *stencil) {
    stencil->compare = (fr_compare)choose_up_to(from, FR_COMPARE_ALWAYS);
    stencil->on_fail = (fr_stencil_op)choose_up_to(from, FR_STENCIL_DECREMENT_WRAP);
    stencil->on_depth_fail = (fr_stencil_op)choose_up_to(from, FR_STENCIL_DECREMENT_WRAP);
    stencil->on_pass = (fr_stencil_op)choose_up_to(from, FR_STENCIL_DECREMENT_WRAP);
    stencil->reference = (uint8_t)choose_below(from, 256);
    stencil->ignored_bits = (uint8_t)choose_below(from, 256);
    stencil->kept_bits = (uint8_t)choose_below(from, 256);
    return stencil;
}

static void choose_equation(choices *from, fr_blend_equation *equation) {
    equation->source = (fr_blend_factor)choose_up_to(from, FR_FACTOR_SOURCE_ALPHA_SATURATED);
    equation->target = (fr_blend_factor)choose_up_to(from, FR_FACTOR_SOURCE_ALPHA_SATURATED);
    equation->op = (fr_blend_op)choose_up_to(from, FR_BLEND_MAX);
}

// What takes a draw off the path on which the nearest simply wins.
static void choose_ordered_state(choices *from, chosen_draw *chosen) {
    fr_draw *draw = &chosen->draw;
    draw->depth_compare = (fr_compare)choose_up_to(from, FR_COMPARE_ALWAYS);
    draw->keep_depth = one_in(from, 4);
    draw->kept_channels = one_in(from, 4) ? choose_up_to(from, FR_ALL_CHANNELS) : 0;
    draw->stencil = one_in(from, 3) ? choose_stencil(from, &chosen->stencils[0]) : NULL;
    draw->back_stencil = one_in(from, 6) ? choose_stencil(from, &chosen->stencils[1]) : NULL;
    if (one_in(from, 2)) {
        choose_equation(from, &chosen->blend.color);
        choose_equation(from, &chosen->blend.alpha);
        choose_floats(from, &chosen->blend.constant, sizeof(fr_vec4), -1, 2, 16);
        draw->blend = one_in(from, 4) ? &fr_blend_over : &chosen->blend;
    }
}

void choose_draw(fr_context *context, choices *from, chosen_draw *chosen) {
    *chosen = (chosen_draw){0};
    fr_draw *draw = &chosen->draw;
    const bool for_effect = one_in(from, 3);
    chosen->uniforms.computes_position = !for_effect && one_in(from, 2);
    choose_geometry(context, from, for_effect, chosen);
    (for_effect ? choose_effect : choose_shader)(context, from, chosen);
    choose_region(from, chosen);
    draw->cull = one_in(from, 2) ? (fr_cull_mode)choose_up_to(from, FR_CULL_FRONT) : FR_CULL_NONE;
    draw->front_face = (fr_winding)choose_up_to(from, FR_CLOCKWISE);
    draw->wireframe = one_in(from, 8);
    draw->line_width = choose_float(from, 0, one_in(from, 8) ? FR_MAX_POINT_SIZE : 4, 32);
    draw->point_size = choose_float(from, 0, one_in(from, 8) ? FR_MAX_POINT_SIZE : 4, 32);
    draw->clamp_depth = one_in(from, 4);
    draw->front_wins_ties = one_in(from, 4);
    if (one_in(from, 4)) {
        choose_floats(from, &draw->depth_bias, sizeof draw->depth_bias, -4, 4, 4);
    }
    if (one_in(from, 2)) {
        choose_ordered_state(from, chosen);
    }
}

void choose_target_states(choices *from, const fr_pass *pass, fr_draw *draw) {
    const bool is_plain = one_in(from, 2);
    for (uint32_t slot = 0; slot < FR_MAX_TARGETS && !is_plain; slot++) {
        const fr_image *image = pass->targets[slot].image;
        const bool blends = one_in(from, image && image->format == FR_FORMAT_R32U ? SELDOM : 3);
        draw->targets[slot].blend = !blends ? NULL : draw->blend ? draw->blend : &fr_blend_add;
        draw->targets[slot].kept_channels = one_in(from, 4) ? choose_up_to(from, FR_ALL_CHANNELS) : 0;
    }
}

void release_draw(chosen_draw *chosen) {
    fr_geometry_destroy(chosen->geometry);
    fr_texture_destroy(chosen->textures[0]);
    fr_texture_destroy(chosen->textures[1]);
}

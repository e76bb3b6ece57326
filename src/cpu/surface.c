#include "cpu/surface.h"

#include "frame/maps.h"

static uint8_t count_uvs(const fr_mesh *mesh, uint32_t kinds) {
    for (uint32_t rest = kinds; rest && mesh->material && mesh->second_uvs; rest &= rest - 1) {
        if (mesh->material->desc.maps[__builtin_ctz(rest)].second_uvs) {
            return 4;
        }
    }
    return kinds ? 2 : 0;
}

fr_mesh_layout fr_lay_out_mesh(const fr_mesh *mesh, fr_geometry_desc *geometry) {
    const uint32_t kinds = fr_usable_maps(mesh, FR_ALL_MAPS);
    const bool has_alpha = mesh->material && mesh->material->desc.alpha_mode != FR_ALPHA_OPAQUE;
    fr_mesh_layout layout = {.uv_count = count_uvs(mesh, kinds), .color_count = !mesh->colors ? 0 : has_alpha ? 4 : 3};
    uint8_t unused = 0;
    const struct {
        uint8_t *start;
        fr_attribute attribute;
    } all[] = {
        {&unused, {.values = mesh->positions, .components = 3}},
        {&layout.normal, {.values = mesh->normals, .components = mesh->normals ? 3 : 0}},
        {&layout.uvs, {.values = mesh->uvs, .components = layout.uv_count ? 2 : 0}},
        {&unused, {.values = mesh->second_uvs, .components = layout.uv_count == 4 ? 2 : 0}},
        {&layout.tangent, {.values = mesh->tangents, .components = kinds & FR_NORMAL_MAPS ? 4 : 0}},
        {&layout.color, {.values = mesh->colors, .components = layout.color_count, .stride = sizeof *mesh->colors}},
    };
    uint32_t components = 0;
    for (size_t i = 0, listed = 0; i < FR_COUNT_OF(all); i++) {
        if (all[i].attribute.components) {
            *all[i].start = (uint8_t)components;
            components += all[i].attribute.components;
            if (geometry) {
                geometry->attributes[listed++] = all[i].attribute;
            }
        }
    }
    return layout;
}

static uint8_t add_varyings(fr_shader *shader, uint32_t count) {
    shader->varying_count += count;
    return count ? (uint8_t)(shader->varying_count - count) : FR_NO_VARYING;
}

static fr_shader plan_base_color(const fr_cpu_shaders *shaders, fr_surface *surface, uint32_t wanted_maps) {
    const fr_mesh *mesh = surface->batch->mesh;
    surface->items = surface->stage->frame->items.items + surface->batch->first_item;
    surface->layout = fr_lay_out_mesh(mesh, NULL);
    surface->map_kinds = fr_usable_maps(mesh, wanted_maps);
    surface->uv_count = count_uvs(mesh, surface->map_kinds);
    fr_shader shader = {
        .vertex = shaders->surface_vertex,
        .varying_count = surface->uv_count,
        .derivative_count = surface->uv_count,
        .discards = surface->least_alpha > 0,
    };
    surface->color = add_varyings(&shader, wanted_maps ? surface->layout.color_count : 0);
    surface->normal = surface->tangent = surface->position = FR_NO_VARYING;
    return shader;
}

fr_shader fr_plan_shading(const fr_cpu_shaders *shaders, fr_surface *surface) {
    const fr_shading shading = surface->batch->shading;
    const bool physical = shading == FR_SHADING_PBR;
    fr_shader shader = plan_base_color(shaders, surface, fr_maps_for_shading(surface->batch));
    shader.pixel = physical ? shaders->pbr_pixel : shaders->simple_pixel;
    surface->normal = add_varyings(&shader, shading == FR_SHADING_UNLIT ? 0 : 3);
    surface->tangent = add_varyings(&shader, surface->map_kinds & FR_NORMAL_MAPS ? 4 : 0);
    surface->position = add_varyings(&shader, physical && surface->stage->frame->lighting.needs_positions ? 3 : 0);
    return shader;
}

fr_shader fr_plan_measuring(const fr_cpu_shaders *shaders, fr_surface *surface) {
    surface->least_alpha = fr_alpha_test(surface->batch, surface->least_alpha);
    fr_shader shader = plan_base_color(shaders, surface, surface->least_alpha > 0 ? FR_BASE_MAPS : 0);
    shader.pixel = shaders->measure_pixel;
    surface->normal = add_varyings(&shader, surface->measure == FR_MEASURE_NORMAL && surface->layout.normal ? 3 : 0);
    shader.reads_primitive =
        surface->measure == FR_MEASURE_FACE || (surface->measure == FR_MEASURE_ID && surface->batch->ids);
    shader.reads_depth = surface->measure >= FR_MEASURE_AXIAL_DISTANCE;
    return shader;
}

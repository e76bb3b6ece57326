#include "support/stage.h"

#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>

static void record_warning(void *user, const char *message) {
    stage *set = user;
    set->warning_count++;
    (void)snprintf(set->warning, sizeof set->warning, "%s", message);
}

// Without one, the program ends as skipped, or under CI as failed.
static fr_renderer *open_device(fr_context *context, const char *name) {
    fr_renderer *renderer = NULL;
    fr_error problem;
    if (name && fr_renderer_create(context, &(fr_renderer_desc){.device = name}, &renderer, &problem) != FR_OK) {
        printf("%s\n", problem.message);
        const char *ci = getenv("CI");
        exit(problem.status == FR_ERROR_UNSUPPORTED && !(ci && strcmp(ci, "true") == 0) ? 77 : 1);
    }
    return renderer;
}

stage *stage_create(fr_context_desc desc) {
    stage *set = must_allocate(NULL, 1, sizeof *set);
    *set = (stage){0};
    desc.on_warning = record_warning;
    desc.warning_user = set;
    assert_ok(fr_context_create(&desc, &set->context, &error));
    assert_ok(fr_scene_create(set->context, &set->scene, &error));
    set->device = open_device(set->context, getenv("FRUSTA_TEST_DEVICE"));
    return set;
}

void stage_destroy(stage *set) {
    for (size_t i = 0; i < set->prop_count; i++) {
        shape_free(&set->props[i].mesh);
    }
    free(set->props);
    fr_renderer_destroy(set->device);
    fr_scene_destroy(set->scene);
    fr_context_destroy(set->context);
    free(set);
}

static const fr_material *add_material(fr_scene *scene, const prop_desc *desc) {
    fr_material_desc material = {.has_color = desc->color != NULL, .maps[FR_MAP_COLOR] = desc->map};
    if (desc->color) {
        material.color = *desc->color;
    }
    if (desc->texture) {
        assert_ok(fr_scene_add_image(scene, desc->texture, &material.maps[FR_MAP_COLOR].image, &error));
    }
    const fr_material *added = NULL;
    assert_ok(fr_scene_add_material(scene, desc->material ? desc->material : &material, &added, &error));
    return added;
}

void stage_add(stage *set, shape mesh, prop_desc desc) {
    const bool has_material = desc.color || desc.texture || desc.material;
    fr_vec4 *tangents = must_allocate(NULL, mesh.vertex_count, sizeof *tangents);
    for (uint32_t i = 0; desc.tangent && i < mesh.vertex_count; i++) {
        tangents[i] = *desc.tangent;
    }
    const fr_mesh_desc mesh_desc = {
        .vertex_count = mesh.vertex_count,
        .positions = mesh.positions,
        .normals = desc.computed_normals ? NULL : mesh.normals,
        .uvs = desc.texture || desc.material ? mesh.uvs : NULL,
        .tangents = desc.tangent ? tangents : NULL,
        .colors = desc.vertex_colors ? mesh.colors : NULL,
        .index_count = mesh.index_count,
        .indices = mesh.indices,
        .material = has_material ? add_material(set->scene, &desc) : NULL,
    };
    const fr_mesh *added = NULL;
    assert_ok(fr_scene_add_mesh(set->scene, &mesh_desc, &added, &error));
    free(tangents);
    const fr_object_desc object = {
        .meshes = &added, .mesh_count = 1, .transform = desc.transform, .origin = desc.origin};
    assert_ok(fr_scene_add_object(set->scene, &object, &error));

    set->props = must_allocate(set->props, set->prop_count + 1, sizeof(prop));
    set->props[set->prop_count++] = (prop){
        .mesh = mesh,
        .transform = fr_dmat4_from(desc.transform ? *desc.transform : fr_mat4_identity()),
        .origin = desc.origin,
        .vertex_colors = desc.vertex_colors,
        .has_material = has_material,
        .color = desc.color ? fr_dvec3_from(*desc.color) : (fr_dvec3){1, 1, 1},
        .texture = desc.texture ? *desc.texture : (fr_image){0},
        .map = desc.map,
        .material = desc.material ? *desc.material : (fr_material_desc){0},
    };
}

void stage_add_card(stage *set, double half_side, prop_desc desc) {
    shape card = {0};
    shape_add_grid(&card, (grid_desc){.corner = {-half_side, -half_side, 0},
                                      .across = {2 * half_side, 0, 0},
                                      .upward = {0, 2 * half_side, 0}});
    stage_add(set, card, desc);
}

const fr_scene_image *stage_add_image(stage *set, uint32_t width, uint32_t height, const void *texels) {
    const size_t size = (size_t)4 * width * height;
    const fr_image image = {memcpy(must_allocate(NULL, size, 1), texels, size), width, .height = height};
    const fr_scene_image *added = NULL;
    assert_ok(fr_scene_add_image(set->scene, &image, &added, &error));
    free(image.pixels);
    return added;
}

void stage_add_light(stage *set, fr_light_desc light) {
    assert_ok(fr_scene_add_light(set->scene, &light, &error));
}

fr_dvec3 prop_world_position(const prop *item, uint32_t vertex) {
    const fr_dvec3 position = fr_dvec3_from(item->mesh.positions[vertex]);
    return fr_dvec3_add(item->origin, fr_dmat4_transform_point(item->transform, position));
}

fr_basis camera_axes(const fr_camera *camera) {
    const fr_dvec3 up = fr_dvec3_is_zero(camera->up) ? (fr_dvec3){0, 1, 0} : camera->up;
    const fr_dvec3 back = fr_dvec3_normalize(fr_dvec3_sub(camera->eye, camera->target));
    const fr_dvec3 right = fr_dvec3_normalize(fr_dvec3_cross(up, back));
    return (fr_basis){right, fr_dvec3_cross(back, right), back};
}

double camera_distance_ahead(const fr_camera *camera, fr_dvec3 world) {
    return fr_dvec3_dot(fr_dvec3_sub(camera->eye, world), camera_axes(camera).back);
}

fr_dvec3 camera_project(const fr_camera *camera, fr_dvec3 world, double width, double height) {
    const fr_dvec3 view = fr_basis_to_local(camera_axes(camera), fr_dvec3_sub(world, camera->eye));
    const bool orthographic = camera->ortho_height > 0;
    const double fov_y = camera->fov_y > 0 ? camera->fov_y : FR_DEFAULT_FOV_Y;
    const double pixels_a_unit = height / (orthographic ? camera->ortho_height : 2 * tan(fov_y / 2));
    const double w = orthographic ? 1 : -view.z;
    return (fr_dvec3){w * width / 2 + view.x * pixels_a_unit, w * height / 2 - view.y * pixels_a_unit, w};
}

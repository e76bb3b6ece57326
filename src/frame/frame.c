#include "frame/frame.h"

#include "base/error.h"
#include "base/image.h"
#include "math/scalar.h"

#define DEFAULT_POINT_SIZE 2
#define DEFAULT_COLOR FR_RGB(0xbcbcbc)
#define DEFAULT_BACKGROUND FR_RGB(0x30343c)

// Finds their size.
static fr_status check_outputs(const fr_render_desc *desc, fr_frame *frame, fr_error *error) {
    const struct {
        const char *field, *format_name;
        const fr_image *image;
        fr_format format;
    } outputs[] = {
        {"color", "FR_FORMAT_RGBA8_SRGB", desc->color, FR_FORMAT_RGBA8_SRGB},
        {"depth", "FR_FORMAT_R32F", desc->depth, FR_FORMAT_R32F},
        {"ids", "FR_FORMAT_R32U", desc->ids, FR_FORMAT_R32U},
    };
    const char *first = NULL;
    for (size_t i = 0; i < FR_COUNT_OF(outputs); i++) {
        const fr_image *image = outputs[i].image;
        if (!image) {
            continue;
        }
        FR_TRY(fr_image_check(image, outputs[i].field, error));
        if (image->format != outputs[i].format) {
            return FR_FAIL(error, FR_ERROR_ARGUMENT, "%s.format must be %s", outputs[i].field, outputs[i].format_name);
        }
        if (first && (image->width != frame->width || image->height != frame->height)) {
            return FR_FAIL(error, FR_ERROR_ARGUMENT, "%s is %ux%u, but %s is %ux%u", outputs[i].field, image->width,
                           image->height, first, frame->width, frame->height);
        }
        first = first ? first : outputs[i].field;
        frame->width = image->width;
        frame->height = image->height;
    }
    return first ? FR_OK
                 : FR_FAIL(error, FR_ERROR_ARGUMENT,
                           "color, depth and ids are all NULL, so there is nothing to draw into");
}

static fr_status check_look(const fr_render_desc *desc, fr_error *error) {
    if (desc->samples > 1 && desc->samples != 4) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "samples is %u, but must be 1 or 4", desc->samples);
    }
    if ((unsigned)desc->shading > FR_SHADING_BASIC) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "shading is not an fr_shading");
    }
    if ((unsigned)desc->culling > FR_CULLING_BACK) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "culling is not an fr_culling");
    }
    if (!(desc->point_size >= 0 && desc->point_size <= FR_MAX_POINT_SIZE)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "point_size must be from 0 to %d", FR_MAX_POINT_SIZE);
    }
    return FR_OK;
}

static fr_vec3 linear_color(uint32_t rgb, uint32_t fallback) {
    rgb = rgb ? rgb : fallback;
    return fr_vec3_from((fr_dvec3){fr_srgb_to_linear((rgb >> 16 & 0xff) / 255.0),
                                   fr_srgb_to_linear((rgb >> 8 & 0xff) / 255.0),
                                   fr_srgb_to_linear((rgb & 0xff) / 255.0)});
}

// What all the meshes of an object share. `anchor` is the place in the world that becomes the pivot.
static fr_frame_item place_object(const fr_frame_view *view, const fr_object *object, fr_dvec3 anchor) {
    const fr_dmat4 transform = fr_dmat4_from(object->transform);
    const double *m = transform.m;
    const fr_dvec3 axes[3] = {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}};
    // The inverse, times the determinant. It also carries normals, even where there is no inverse.
    const fr_dvec3 cofactors[3] = {fr_dvec3_cross(axes[1], axes[2]), fr_dvec3_cross(axes[2], axes[0]),
                                   fr_dvec3_cross(axes[0], axes[1])};
    const double determinant = fr_dvec3_dot(axes[0], cofactors[0]);
    fr_frame_item item = {.mirrored = determinant < 0};

    const double size = sqrt(fr_dvec3_dot(cofactors[0], cofactors[0]) + fr_dvec3_dot(cofactors[1], cofactors[1]) +
                             fr_dvec3_dot(cofactors[2], cofactors[2]));
    for (int i = 0; i < 3 && size > 0; i++) {
        const fr_dvec3 normal = fr_dvec3_divide(cofactors[i], item.mirrored ? -size : size);
        item.normal_to_view[i] = fr_vec3_from(fr_basis_to_local(view->axes, normal));
    }

    // A transform that all but flattens the model would put the pivot far away from it, which only loses precision.
    if (fabs(determinant) > 1e-4 * size * sqrt(size)) {
        const fr_dvec3 offset = fr_dvec3_sub(fr_dvec3_sub(anchor, object->origin), (fr_dvec3){m[12], m[13], m[14]});
        const fr_basis inverse = {cofactors[0], cofactors[1], cofactors[2]};
        item.pivot = fr_vec3_from(fr_dvec3_divide(fr_basis_to_local(inverse, offset), determinant));
    }
    const fr_dvec3 pivot = fr_dmat4_transform_point(transform, fr_dvec3_from(item.pivot));
    fr_dmat4 about_pivot = transform;
    about_pivot.m[12] = pivot.x;
    about_pivot.m[13] = pivot.y;
    about_pivot.m[14] = pivot.z;
    const fr_dmat4 world_to_view = fr_basis_world_to_local(view->axes, fr_dvec3_sub(view->eye, object->origin));
    item.model_to_clip =
        fr_mat4_from(fr_dmat4_then(fr_dmat4_then(about_pivot, world_to_view), fr_dmat4_from(view->view_to_clip)));
    return item;
}

static fr_vec3 color_of(const fr_mesh *mesh, fr_vec3 default_color) {
    if (mesh->material) {
        return mesh->material->color;
    }
    return mesh->colors ? (fr_vec3){1, 1, 1} : default_color;
}

static fr_status list_items(fr_frame *frame, const fr_scene_summary *summary, fr_vec3 default_color, fr_error *error) {
    // Floats are precise about the pivot, so it is the scene's nearest place to the eye. There is one for all objects,
    // because those that share an edge must round it alike.
    const fr_dvec3 anchor = fr_dvec3_min(fr_dvec3_max(frame->view.eye, summary->bounds_min), summary->bounds_max);
    const fr_scene *scene = frame->scene;
    frame->items.count = 0;
    for (size_t i = 0; i < scene->objects.count; i++) {
        const fr_object *object = &scene->objects.items[i];
        fr_frame_item item = place_object(&frame->view, object, anchor);
        item.id = (uint32_t)i + 1;
        for (uint32_t j = 0; j < object->mesh_count; j++) {
            item.mesh = object->meshes[j];
            item.color = color_of(item.mesh, default_color);
            if (!FR_PUSH(scene->context, frame->items, item)) {
                return FR_OUT_OF_MEMORY(error);
            }
        }
    }
    return FR_OK;
}

fr_status fr_frame_plan(fr_frame *frame, const fr_scene *scene, const fr_render_desc *desc, fr_error *error) {
    FR_TRY(check_outputs(desc, frame, error));
    FR_TRY(check_look(desc, error));
    const fr_scene_summary summary = fr_scene_summarize(scene);
    FR_TRY(fr_frame_view_plan(&frame->view, &summary, &desc->camera, (double)frame->width / frame->height, error));
    frame->scene = scene;
    frame->color = desc->color;
    frame->depth = desc->depth;
    frame->ids = desc->ids;
    frame->lit = desc->shading != FR_SHADING_UNLIT;
    frame->cull_back_faces = desc->culling == FR_CULLING_BACK;
    frame->wireframe = desc->wireframe;
    frame->point_size = desc->point_size > 0 ? desc->point_size : DEFAULT_POINT_SIZE;
    frame->samples = desc->samples ? desc->samples : 4;
    const fr_vec3 background = linear_color(desc->background, DEFAULT_BACKGROUND);
    frame->background =
        desc->transparent_background ? (fr_vec4){0} : (fr_vec4){background.x, background.y, background.z, 1};
    frame->triangle_count = summary.triangles;
    return list_items(frame, &summary, linear_color(desc->default_color, DEFAULT_COLOR), error);
}

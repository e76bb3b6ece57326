#include "scene/framed.h"

#include "base/context.h"
#include "scene/blocks.h"

#include <float.h>
#include <stdatomic.h>
#include <string.h>

// A triangle is a sliver when its height is under this share of its length.
#define SLIVER 0x1p-10

// ---- What draws nothing ---------------------------------------------------------------------------------------------

// Corners that were in line before they became floats are now within rounding of it.
static bool is_collinear(const fr_vec3 *a, const fr_vec3 *b, const fr_vec3 *c) {
    const fr_dvec3 ab = fr_dvec3_sub(fr_dvec3_from(*b), fr_dvec3_from(*a));
    const fr_dvec3 ac = fr_dvec3_sub(fr_dvec3_from(*c), fr_dvec3_from(*a));
    const double length = fmax(fr_dvec3_length(ab), fr_dvec3_length(ac));
    const double rounding = 2 * FLT_EPSILON * (fr_dvec3_length(fr_dvec3_from(*a)) + length);
    return fr_dvec3_length(fr_dvec3_cross(ab, ac)) <= length * fmin(rounding, SLIVER * length);
}

static inline bool differ(float p, float q) {
    return fabsf(p - q) > fabsf(p) * FR_SURE_AREA_SHARE;
}

// The quick test of FR_SURE_AREA_SHARE, and then the exact one.
static inline bool has_area(const fr_vec3 *a, const fr_vec3 *b, const fr_vec3 *c) {
    return differ((b->x - a->x) * (c->y - a->y), (b->y - a->y) * (c->x - a->x)) ||
           differ((b->y - a->y) * (c->z - a->z), (b->z - a->z) * (c->y - a->y)) ||
           differ((b->z - a->z) * (c->x - a->x), (b->x - a->x) * (c->z - a->z)) || !is_collinear(a, b, c);
}

typedef struct judging {
    const fr_area_kernels *kernels;
    const fr_mesh *mesh;
    const fr_vec4 *colors; // or NULL, if their alpha does not matter
    float least_alpha;     // of those colours
    atomic_bool has_blank;
} judging;

static inline bool draws(fr_primitive primitive, const fr_vec3 *positions, const fr_vec4 *colors, float least_alpha,
                         const uint32_t *corners) {
    bool has_alpha = !colors;
    for (size_t i = 0; !has_alpha && i < fr_corners_each(primitive); i++) {
        has_alpha = colors[corners[i]].w >= least_alpha;
    }
    if (!has_alpha || primitive == FR_POINTS) {
        return has_alpha;
    }
    const fr_vec3 *a = &positions[corners[0]];
    const fr_vec3 *b = &positions[corners[1]];
    return primitive == FR_LINES ? a->x != b->x || a->y != b->y || a->z != b->z
                                 : has_area(a, b, &positions[corners[2]]);
}

// The first primitive from `first` on that draws nothing, or `end`.
static size_t next_blank(const judging *job, size_t first, size_t end) {
    const fr_primitive primitive = job->mesh->primitive;
    const fr_vec3 *positions = job->mesh->positions;
    const uint32_t *indices = job->mesh->indices;
    for (; first < end; first++) {
        if (primitive == FR_TRIANGLES && !job->colors) {
            first = job->kernels->skip_with_area(positions, indices, first, end);
        }
        if (first == end ||
            !draws(primitive, positions, job->colors, job->least_alpha, indices + fr_corners_each(primitive) * first)) {
            break;
        }
    }
    return first;
}

static void find_blank(void *user, fr_block block) {
    judging *job = user;
    if (!job->has_blank && next_blank(job, block.begin, block.end) < block.end) {
        job->has_blank = true;
    }
}

static void mark_drawn(void *user, fr_block block) {
    const judging *job = user;
    const size_t each = fr_corners_each(job->mesh->primitive);
    const uint32_t *indices = job->mesh->indices;
    atomic_uchar *mask = (atomic_uchar *)job->mesh->framed.mask;
    for (size_t first = block.begin, blank = 0; first < block.end; first = blank + 1) {
        blank = next_blank(job, first, block.end);
        for (size_t corner = each * first; corner < each * blank; corner++) {
            atomic_store_explicit(&mask[indices[corner]], 1, memory_order_relaxed);
        }
    }
}

// A premultiplied map adds its colour even where it has no alpha.
static float most_mapped_alpha(const fr_material_desc *material) {
    const fr_material_map *opacity = &material->maps[FR_MAP_OPACITY];
    const fr_scene_image *image = opacity->image ? opacity->image : material->maps[FR_MAP_COLOR].image;
    const bool has_alpha = image && !material->premultiplied && !(opacity->image && opacity->grey);
    return has_alpha ? (float)image->most_alpha / 255 : 1;
}

// What a vertex's alpha must be for its surface to be seen anywhere: 0 if any will do, and infinite if none will.
static float least_vertex_alpha(const fr_material *material) {
    if (!material || material->desc.alpha_mode == FR_ALPHA_OPAQUE) {
        return 0;
    }
    const float most = (1 - material->desc.transparency) * most_mapped_alpha(&material->desc);
    return most > 0 ? fr_material_least_alpha(&material->desc) / most : INFINITY;
}

// ---- Meshes ---------------------------------------------------------------------------------------------------------

static bool make_mask(const fr_context *context, fr_mesh *mesh) {
    mesh->framed.mask = mesh->framed.mask ? mesh->framed.mask : fr_alloc(context, mesh->vertex_count, 1);
    return mesh->framed.mask != NULL;
}

static bool leave_out_blanks(const fr_context *context, fr_mesh *mesh) {
    judging job = {.kernels = FR_PICK_ISA(fr_area_kernels, context->isa),
                   .mesh = mesh,
                   .least_alpha = least_vertex_alpha(mesh->material)};
    job.colors = job.least_alpha > 0 ? mesh->colors : NULL;
    mesh->framed.share = !job.colors && job.least_alpha > 1 ? FR_FRAMED_NONE : FR_FRAMED_ALL;
    if (mesh->framed.share == FR_FRAMED_ALL && (mesh->primitive != FR_POINTS || job.colors)) {
        fr_for_blocks(context, mesh->primitive_count, find_blank, &job);
    }
    if (!job.has_blank) {
        return true;
    }
    if (!make_mask(context, mesh)) {
        return false;
    }
    memset(mesh->framed.mask, 0, mesh->vertex_count);
    fr_for_blocks(context, mesh->primitive_count, mark_drawn, &job);
    mesh->framed.share = !memchr(mesh->framed.mask, 0, mesh->vertex_count)  ? FR_FRAMED_ALL
                         : memchr(mesh->framed.mask, 1, mesh->vertex_count) ? FR_FRAMED_SOME
                                                                            : FR_FRAMED_NONE;
    return true;
}

static bool leave_out_outliers(const fr_context *context, fr_mesh *mesh) {
    fr_framed *framed = &mesh->framed;
    uint8_t *inliers = NULL;
    if (mesh->primitive != FR_POINTS || framed->share == FR_FRAMED_NONE) {
        return true;
    }
    if (!fr_find_inliers(context, mesh, &inliers)) {
        return false;
    }
    if (inliers) {
        for (size_t i = 0; framed->share == FR_FRAMED_SOME && i < mesh->vertex_count; i++) {
            inliers[i] &= framed->mask[i];
        }
        fr_free(context, framed->mask);
        framed->mask = inliers;
        framed->share = memchr(inliers, 1, mesh->vertex_count) ? FR_FRAMED_SOME : FR_FRAMED_NONE;
    }
    return true;
}

static void measure_framed(const fr_context *context, fr_mesh *mesh) {
    fr_framed *framed = &mesh->framed;
    framed->min = mesh->bounds_min;
    framed->max = mesh->bounds_max;
    if (framed->share == FR_FRAMED_SOME) {
        const fr_bounds bounds = fr_bounds_of_points(context, mesh->positions, framed->mask, mesh->vertex_count, NULL);
        framed->min = fr_vec3_from(bounds.min);
        framed->max = fr_vec3_from(bounds.max);
    }
}

// A mesh that is deformed may need its mask in any pose.
bool fr_mesh_choose_framed(const fr_context *context, fr_mesh *mesh) {
    mesh->framed = (fr_framed){0};
    if ((mesh->sources && !make_mask(context, mesh)) || !leave_out_blanks(context, mesh) ||
        !leave_out_outliers(context, mesh)) {
        return false;
    }
    measure_framed(context, mesh);
    return true;
}

// Programs hide a part of a figure by shrinking its joints to nothing. A cloud keeps the outliers that it had at rest.
void fr_mesh_update_framed(const fr_context *context, fr_mesh *mesh) {
    if (mesh->primitive != FR_POINTS) {
        (void)leave_out_blanks(context, mesh);
    }
    measure_framed(context, mesh);
}

// ---- Objects --------------------------------------------------------------------------------------------------------

bool fr_object_frames(const fr_object *object, const fr_mesh *mesh) {
    const float *m = object->transform.m;
    bool survives = mesh->primitive == FR_POINTS;
    for (size_t i = 0; !survives && i < 3; i++) {
        const float *other = m + 4 * ((i + 1) % 3);
        const fr_dvec3 axis = {m[4 * i], m[4 * i + 1], m[4 * i + 2]};
        const fr_dvec3 area = fr_dvec3_cross(axis, (fr_dvec3){other[0], other[1], other[2]});
        survives = !fr_dvec3_is_zero(mesh->primitive == FR_LINES ? axis : area);
    }
    return survives && mesh->framed.share != FR_FRAMED_NONE;
}

// Whether each world coordinate comes from one model coordinate, so that a box's corners stay its extremes.
static bool keeps_boxes(const fr_dmat4 *transform) {
    for (int to = 0; to < 3; to++) {
        if ((transform->m[to] != 0) + (transform->m[4 + to] != 0) + (transform->m[8 + to] != 0) > 1) {
            return false;
        }
    }
    return true;
}

// `corners` are those of the box round the vertices in `mask`.
static fr_bounds placed_bounds(const fr_context *context, const fr_mesh *mesh, const uint8_t *mask,
                               const fr_vec3 corners[2], const fr_dmat4 *transform) {
    return keeps_boxes(transform) ? fr_bounds_of_points(context, corners, NULL, 2, transform)
                                  : fr_bounds_of_points(context, mesh->positions, mask, mesh->vertex_count, transform);
}

void fr_object_measure(const fr_context *context, fr_object *object) {
    const fr_dmat4 transform = fr_dmat4_from(object->transform);
    fr_bounds bounds = fr_bounds_empty();
    fr_bounds framed = fr_bounds_empty();
    for (uint32_t i = 0; i < object->mesh_count; i++) {
        const fr_mesh *mesh = object->meshes[i];
        const fr_bounds whole =
            placed_bounds(context, mesh, NULL, (fr_vec3[]){mesh->bounds_min, mesh->bounds_max}, &transform);
        bounds = fr_bounds_union(bounds, whole);
        if (fr_object_frames(object, mesh)) {
            const fr_vec3 corners[] = {mesh->framed.min, mesh->framed.max};
            framed =
                fr_bounds_union(framed, mesh->framed.share == FR_FRAMED_ALL
                                            ? whole
                                            : placed_bounds(context, mesh, mesh->framed.mask, corners, &transform));
        }
    }
    object->bounds_min = fr_dvec3_add(object->origin, bounds.min);
    object->bounds_max = fr_dvec3_add(object->origin, bounds.max);
    object->framed_min = fr_dvec3_add(object->origin, framed.min);
    object->framed_max = fr_dvec3_add(object->origin, framed.max);
}

fr_bounds fr_scene_framed_bounds(const fr_scene *scene) {
    fr_bounds framed = fr_bounds_empty();
    for (size_t i = 0; i < scene->objects.count; i++) {
        const fr_object *object = &scene->objects.items[i];
        if (fr_object_meshes_shown(object) > 0) {
            framed = fr_bounds_union(framed, (fr_bounds){object->framed_min, object->framed_max});
        }
    }
    return framed;
}

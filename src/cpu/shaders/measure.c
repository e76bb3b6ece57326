// The outputs other than colour. Each output goes to the target of its own number, and a cube's distance to `color`.
#include "batch/records.h"
#include "cpu/shaders/stages.h"

// It is w, unless the camera is orthographic.
static void write_axial_distance(const fr_frame_view *view, fr_pixel_batch *batch) {
    const vfloat range = vf_splat((float)(view->far_distance - view->near_distance));
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        vf_store(batch->targets[FR_TARGET_DEPTH].color[0] + lane,
                 view->orthographic ? vf_fma(vf_load(batch->depth + lane), range, vf_splat((float)view->near_distance))
                                    : vf_load(batch->w + lane));
    }
}

static void write_cube_distance(const fr_frame_shadow *shadow, fr_pixel_batch *batch) {
    const vfloat texel = vf_splat(shadow->texel);
    const vfloat first = vf_splat(shadow->texel / 2 - 1);
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        const vvec3 ray = {vf_fma(vf_load(batch->x + lane), texel, first),
                           vf_fma(vf_load(batch->y + lane), texel, first), vf_splat(1)};
        vf_store(batch->color[0] + lane, vf_sqrt(v3_dot(ray, ray)) * vf_load(batch->w + lane) * (1 / shadow->range));
    }
}

static void write_face_ids(const fr_mesh *mesh, fr_pixel_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        batch->targets[FR_TARGET_FACE_IDS].integer[i] = 1 + fr_mesh_face(mesh, batch->primitive[i]);
    }
}

static void write_ids(const fr_surface *surface, fr_pixel_batch *batch) {
    const uint32_t *by_primitive = surface->batch->ids;
    const uint32_t of_item = surface->items[batch->instance].id;
    for (uint32_t i = 0; i < batch->count; i++) {
        batch->targets[FR_TARGET_IDS].integer[i] = by_primitive ? by_primitive[batch->primitive[i]] : of_item;
    }
}

// The unit normal in view space. If the mesh has none, or its corners' cancel, it points back along the camera's axis.
FR_INLINE vvec3 normal_seen(const fr_surface *surface, const fr_pixel_batch *batch, uint32_t lane) {
    if (surface->normal == FR_NO_VARYING) {
        return v3_splat((fr_vec3){0, 0, 1});
    }
    vvec3 normal = v3_load(batch->varyings + surface->normal, lane);
    normal = v3_scale(normal, fr_side_seen(surface, batch, lane, normal, fr_toward_eye(surface->stage, batch, lane)));
    normal.z = vf_select(vf_less(vf_splat(0x1p-80F), v3_dot(normal, normal)), normal.z, vf_splat(1));
    return v3_normalize(normal);
}

static void write_normals(const fr_surface *surface, fr_pixel_batch *batch) {
    const fr_vec3 *axes = surface->stage->frame->normal_axes;
    fr_lanes *normals = batch->targets[FR_TARGET_NORMALS].color;
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        v3_store(normals, lane, v3_combine(normal_seen(surface, batch, lane), axes[0], axes[1], axes[2]));
        vf_store(normals[3] + lane, vf_splat(1));
    }
}

// A line is drawn as triangles that repeat its last corner, and a point as ones that repeat its only one.
static void write_barycentrics(const fr_mesh *mesh, fr_pixel_batch *batch) {
    const size_t corners = fr_corners_each(mesh->primitive);
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        vfloat second = vf_load(batch->weights[0] + lane);
        vfloat third = vf_load(batch->weights[1] + lane);
        if (corners < 3) {
            second = corners == 2 ? second + third : vf_splat(0);
            third = vf_splat(0);
        }
        rgba_store(batch->targets[FR_TARGET_BARYCENTRICS].color, lane,
                   rgba_make(v3_make(vf_positive_part(1 - second - third), second, third), vf_splat(1)));
    }
}

// From the mesh's own corners, since a varying would be interpolated between snapped ones.
static void write_coords(const fr_surface *surface, fr_pixel_batch *batch) {
    const fr_mesh *mesh = surface->batch->mesh;
    const size_t each = fr_corners_each(mesh->primitive);
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        vvec3 corners[3];
        for (size_t corner = 0; corner < 3; corner++) {
            uint32_t vertices[FR_LANES];
            for (uint32_t i = 0; i < FR_LANES; i++) {
                const size_t primitive = batch->primitive[FR_MIN(lane + i, batch->count - 1)];
                vertices[i] = mesh->indices[each * primitive + FR_MIN(corner, each - 1)];
            }
            vfloat position[4];
            fr_gather_records(mesh->positions, sizeof(fr_vec3), 3, vertices, position);
            corners[corner] = v3_make(position[0], position[1], position[2]);
        }
        vvec3 point = v3_mix(corners[0], corners[1], vf_load(batch->weights[0] + lane));
        point = v3_add_scaled(point, v3_sub(corners[2], corners[0]), vf_load(batch->weights[1] + lane));
        rgba_store(batch->targets[FR_TARGET_COORDS].color, lane,
                   rgba_make(v3_transform_point(surface->items[batch->instance].model_to_own, point), vf_splat(1)));
    }
}

// Each plane is a target.
static void write_surface(const fr_surface *surface, fr_pixel_batch *batch) {
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        const vvec3 normal = normal_seen(surface, batch, lane);
        vf_store(batch->targets[FR_PLANE_DEPTH].color[0] + lane, vf_load(batch->depth + lane));
        vf_store(batch->targets[FR_PLANE_NORMAL].color[0] + lane, normal.x);
        vf_store(batch->targets[FR_PLANE_NORMAL + 1].color[0] + lane, normal.y);
        vf_store(batch->targets[FR_PLANE_NORMAL + 2].color[0] + lane, normal.z);
    }
}

void fr_measure_pixel(const void *uniforms, fr_pixel_batch *batch) {
    const fr_surface *surface = uniforms;
    if (surface->least_alpha > 0) {
        alignas(64) fr_lanes texels[FR_MAP_KINDS][4];
        fr_read_maps(surface, batch, texels);
    }
    const fr_frame *frame = surface->stage->frame;
    const fr_frame_pass *pass = surface->stage->pass;
    if (pass->kind == FR_PASS_SHADOW && frame->lighting.shadows[pass->shadow].face_count == 6) {
        write_cube_distance(&frame->lighting.shadows[pass->shadow], batch);
    }
    if (pass->planes == FR_SURFACE_PLANES) {
        write_surface(surface, batch);
    }
    if (fr_has_target(pass->writes, FR_TARGET_DEPTH)) {
        write_axial_distance(&frame->view, batch);
    }
    if (fr_has_target(pass->writes, FR_TARGET_IDS)) {
        write_ids(surface, batch);
    }
    if (fr_has_target(pass->writes, FR_TARGET_FACE_IDS)) {
        write_face_ids(surface->batch->mesh, batch);
    }
    if (fr_has_target(pass->writes, FR_TARGET_NORMALS)) {
        write_normals(surface, batch);
    }
    if (fr_has_target(pass->writes, FR_TARGET_COORDS)) {
        write_coords(surface, batch);
    }
    if (fr_has_target(pass->writes, FR_TARGET_BARYCENTRICS)) {
        write_barycentrics(surface->batch->mesh, batch);
    }
}

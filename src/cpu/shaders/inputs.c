// What every shading starts from: the varyings, the maps and the base colour.
#include "cpu/shaders/stages.h"

void fr_surface_vertex(const void *uniforms, fr_vertex_batch *batch) {
    const fr_surface *surface = uniforms;
    const fr_frame_item *item = &surface->items[batch->instance];
    const fr_mesh_layout layout = surface->layout;
    const fr_vec3 *to_view = item->normal_to_view;
    fr_lanes *in = batch->attributes;
    fr_lanes *out = batch->varyings;
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        for (int i = 0; i < surface->uv_count; i++) {
            vf_store(out[i] + lane, vf_load(in[layout.uvs + i] + lane));
        }
        for (int i = 0; surface->color != FR_NO_VARYING && i < layout.color_count; i++) {
            vf_store(out[surface->color + i] + lane, vf_load(in[layout.color + i] + lane));
        }
        if (surface->normal != FR_NO_VARYING) {
            const vvec3 normal = v3_load(in + layout.normal, lane);
            vvec3 in_view = v3_combine(normal, to_view[0], to_view[1], to_view[2]);
            // A line or a point may lack one, and then faces back along the camera's axis.
            if (surface->batch->faces_eye) {
                in_view.z = vf_select(vf_equal(v3_dot(normal, normal), vf_splat(0)), vf_splat(1), in_view.z);
            }
            v3_store(out + surface->normal, lane, in_view);
        }
        if (surface->tangent != FR_NO_VARYING) {
            const vvec3 tangent = v3_transform_direction(item->model_to_view, v3_load(in + layout.tangent, lane));
            v3_store(out + surface->tangent, lane, v3_normalize(tangent));
            // A mirroring transform reverses the bitangent.
            const vfloat hand = vf_load(in[layout.tangent + 3] + lane);
            vf_store(out[surface->tangent + 3] + lane, surface->batch->mirrored ? -hand : hand);
        }
        if (surface->position != FR_NO_VARYING) {
            const vvec3 from_pivot = v3_sub(v3_load(in, lane), v3_splat(item->pivot));
            v3_store(out + surface->position, lane, v3_transform_point(item->model_to_view, from_pivot));
        }
    }
}

// `weight` is 1 for coordinates, and 0 for their derivatives, which take no offset.
FR_INLINE void transform_uvs(const fr_bound_map *map, const fr_lanes from[2], float weight, uint32_t lane,
                             fr_lanes to[2]) {
    FR_UNROLL
    for (int i = 0; i < 2; i++) {
        const float *row = map->transform.rows[i];
        const vfloat from_u = vf_fma(vf_load(from[0] + lane), vf_splat(row[0]), vf_splat(row[2] * weight));
        vf_store(to[i] + lane, vf_fma(vf_load(from[1] + lane), vf_splat(row[1]), from_u));
    }
}

// Reads several maps that have the same coordinates and sampler as `map`.
static void sample_alike(const fr_bound_map *map, int u, const fr_pixel_batch *batch, const fr_texture *const *textures,
                         float *const *results, uint32_t count) {
    if (!map->transformed) {
        fr_texture_sample_each(textures, count, &map->sampler, batch->count, batch->varyings[u], batch->ddx[u],
                               batch->ddy[u], results);
        return;
    }
    alignas(64) fr_lanes moved[3][2];
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        transform_uvs(map, batch->varyings + u, 1, lane, moved[0]);
        transform_uvs(map, batch->ddx + u, 0, lane, moved[1]);
        transform_uvs(map, batch->ddy + u, 0, lane, moved[2]);
    }
    fr_texture_sample_each(textures, count, &map->sampler, batch->count, moved[0][0], moved[1][0], moved[2][0],
                           results);
}

static void sample_maps(const fr_surface *surface, fr_pixel_batch *batch, fr_lanes (*others)[4]) {
    for (uint32_t left = surface->map_kinds; left;) {
        const int first = __builtin_ctz(left);
        const fr_bound_map *map = &surface->maps->of[first];
        const fr_texture *textures[FR_MAP_KINDS];
        float *results[FR_MAP_KINDS];
        uint32_t count = 0;
        for (uint32_t alike = left & map->alike; alike; alike &= alike - 1, count++) {
            const int kind = __builtin_ctz(alike);
            textures[count] = surface->maps->of[kind].texture;
            results[count] = kind == FR_MAP_COLOR ? batch->color[0] : others[kind][0];
        }
        const bool second = surface->uv_count == 4 && surface->batch->material->maps[first].second_uvs;
        sample_alike(map, second ? 2 : 0, batch, textures, results, count);
        left &= ~map->alike;
    }
}

FR_INLINE void find_base_color(const fr_surface *surface, fr_pixel_batch *batch, bool mapped) {
    const vvec3 factor = v3_splat(surface->batch->material->color);
    fr_lanes *vertex_colors = surface->color != FR_NO_VARYING ? batch->varyings + surface->color : NULL;
    const size_t count = batch->count;
    for (size_t lane = 0; lane < count; lane += FR_LANES) {
        const vvec3 color = mapped ? v3_mul(factor, v3_load(batch->color, lane)) : factor;
        v3_store(batch->color, lane, vertex_colors ? v3_mul(color, v3_load(vertex_colors, lane)) : color);
    }
}

// `texels` is the channel of a map that holds it, or NULL.
static void find_alpha(const fr_surface *surface, fr_pixel_batch *batch, const float *texels) {
    const fr_material_desc *material = surface->batch->material;
    const bool colored = surface->color != FR_NO_VARYING;
    for (uint32_t lane = 0; lane < batch->count; lane += FR_LANES) {
        vfloat alpha = vf_splat(1 - material->transparency);
        alpha = texels ? alpha * vf_load(texels + lane) : alpha;
        alpha = vf_saturate(colored ? alpha * vf_load(batch->varyings[surface->color + 3] + lane) : alpha);
        const vmask absent = fails_alpha_test(alpha, surface->least_alpha);
        vf_store(batch->discard + lane, vf_select(absent, vf_splat(1), vf_splat(0)));
        vf_store(batch->color[3] + lane, material->alpha_mode == FR_ALPHA_MASK ? vf_splat(1) : alpha);
    }
}

void fr_read_maps(const fr_surface *surface, fr_pixel_batch *batch, fr_lanes others[FR_MAP_KINDS][4]) {
    const fr_material_desc *material = surface->batch->material;
    const bool mapped = surface->map_kinds >> FR_MAP_COLOR & 1;
    sample_maps(surface, batch, others);
    for (uint32_t lane = 0; mapped && material->premultiplied && lane < batch->count; lane += FR_LANES) {
        v3_store(batch->color, lane, unpremultiply(rgba_load(batch->color, lane)));
    }
    const bool is_white = material->color.x == 1 && material->color.y == 1 && material->color.z == 1;
    if (!mapped || !is_white || surface->color != FR_NO_VARYING) {
        find_base_color(surface, batch, mapped);
    }
    if (material->alpha_mode != FR_ALPHA_OPAQUE) {
        const float *opacity = others[FR_MAP_OPACITY][material->maps[FR_MAP_OPACITY].grey ? 1 : 3];
        find_alpha(surface, batch,
                   surface->map_kinds >> FR_MAP_OPACITY & 1 ? opacity
                   : mapped                                 ? batch->color[3]
                                                            : NULL);
        return;
    }
    FR_UNROLL
    for (size_t lane = 0; lane < FR_BATCH; lane += FR_LANES) {
        vf_store(batch->color[3] + lane, vf_splat(1));
    }
}

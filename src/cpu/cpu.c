// A frame is a pass for each of its outputs, over the same draws.
#include "cpu/cpu.h"

#include "base/context.h"
#include "base/error.h"
#include "base/os.h"
#include "cpu/assets.h"
#include "cpu/shaders.h"

// What a draw points at.
typedef struct draw_data {
    fr_instance instance;
    fr_shader shader;
    fr_surface_uniforms surface;
} draw_data;

typedef struct cpu_backend {
    fr_backend backend;
    fr_context *context;
    const fr_cpu_shaders *shaders;
    fr_rasterizer *rasterizer;
    fr_cpu_assets assets;
    FR_ARRAY(fr_draw) draws;
    FR_ARRAY(draw_data) data;
} cpu_backend;

// The depth bias that brings a line or a point two to four pixels' width nearer, so that one lying on a surface is not
// half buried in it. A float's step is 2^-24 to 2^-23 of its value, and orthographic depths are near a half.
static float lift_off_surfaces(const fr_frame *frame) {
    const fr_frame_view *view = &frame->view;
    const double pixel = 2 * view->half_height / frame->height;
    const double share = view->orthographic ? -2 * pixel / (view->far_distance - view->near_distance) : pixel;
    return (float)(fmin(fmax(2 * share, -0.01), 0.01) * 0x1p24);
}

static fr_status list_draws(cpu_backend *cpu, const fr_frame *frame, fr_error *error) {
    const size_t count = frame->items.count;
    if (count > UINT32_MAX || !FR_RESERVE(cpu->context, cpu->draws, count) ||
        !FR_RESERVE(cpu->context, cpu->data, count)) {
        return FR_OUT_OF_MEMORY(error);
    }
    const float lift = frame->triangle_count && !frame->wireframe ? lift_off_surfaces(frame) : 0;
    for (size_t i = 0; i < count; i++) {
        const fr_frame_item *item = &frame->items.items[i];
        cpu->data.items[i].instance = (fr_instance){item->model_to_clip, item->pivot};
        cpu->draws.items[i] = (fr_draw){
            .geometry = cpu->assets.geometries.items[item->mesh->index],
            .instances = &cpu->data.items[i].instance,
            .cull = frame->cull_back_faces ? FR_CULL_BACK : FR_CULL_NONE,
            .front_face = item->mirrored ? FR_CLOCKWISE : FR_COUNTER_CLOCKWISE,
            .front_wins_ties = !frame->cull_back_faces,
            .wireframe = frame->wireframe,
            .point_size = frame->point_size,
            .depth_bias.constant = item->mesh->primitive == FR_TRIANGLES ? 0 : lift,
        };
    }
    return FR_OK;
}

static fr_surface_uniforms describe_surface(const cpu_backend *cpu, const fr_frame *frame, const fr_frame_item *item) {
    const fr_mesh *mesh = item->mesh;
    fr_surface_uniforms surface = {
        .color = item->color,
        .uv_component = FR_NORMAL_COMPONENT + (mesh->normals ? 3 : 0),
        .lit = frame->lit && mesh->normals,
        .faces_eye = frame->wireframe || mesh->primitive != FR_TRIANGLES,
        .normal_to_view = {item->normal_to_view[0], item->normal_to_view[1], item->normal_to_view[2]},
    };
    if (fr_color_map_of(mesh)) {
        const fr_material_map *map = &mesh->material->color_map;
        surface.map = cpu->assets.textures.items[map->image->index];
        surface.sampler.address_u = surface.sampler.address_v = map->clamp ? FR_ADDRESS_CLAMP : FR_ADDRESS_REPEAT;
        surface.uv_scale = map->uv_scale;
        surface.uv_offset = map->uv_offset;
    }
    if (mesh->colors) {
        surface.color_component = surface.uv_component + (mesh->uvs ? 2 : 0);
    }
    if (!frame->view.orthographic) {
        const double pixel = 2 * frame->view.half_height / frame->color->height;
        surface.to_eye_scale = (fr_vec2){(float)-pixel, (float)pixel};
        surface.to_eye_offset =
            (fr_vec2){(float)(frame->view.half_width - pixel / 2), (float)(pixel / 2 - frame->view.half_height)};
    }
    return surface;
}

static fr_status run_pass(cpu_backend *cpu, const fr_frame *frame, fr_pass pass, fr_render_stats *stats,
                          fr_error *error) {
    fr_pass_stats done = {0};
    pass.convention = frame->view.convention;
    pass.draws = cpu->draws.items;
    pass.draw_count = (uint32_t)frame->items.count;
    // Not the far plane's, which a back face pushed away at a grazing angle might not pass.
    pass.has_clear_depth = true;
    pass.clear_depth = pass.convention.reversed_depth ? -INFINITY : INFINITY;
    pass.stats = &done;
    FR_TRY(fr_rasterize(cpu->rasterizer, &pass, error));
    stats->geometry_seconds += done.geometry_seconds;
    stats->tile_seconds += done.tile_seconds;
    stats->triangles_drawn = FR_MAX(stats->triangles_drawn, done.triangles);
    stats->hit |= done.hit;
    return FR_OK;
}

static fr_status draw_color(cpu_backend *cpu, const fr_frame *frame, fr_render_stats *stats, fr_error *error) {
    for (size_t i = 0; i < frame->items.count; i++) {
        draw_data *data = &cpu->data.items[i];
        data->surface = describe_surface(cpu, frame, &frame->items.items[i]);
        data->shader = (fr_shader){
            .vertex = cpu->shaders->surface_vertex,
            .pixel = cpu->shaders->surface_pixel,
            .varying_count = fr_normal_varying(&data->surface) + (data->surface.lit ? 3 : 0),
            .derivative_count = data->surface.map ? 2 : 0,
        };
        cpu->draws.items[i].shader = &data->shader;
        cpu->draws.items[i].uniforms = &data->surface;
    }
    const fr_pass pass = {
        .color = frame->color,
        .samples = frame->samples,
        .clear_color = frame->background,
        .unpremultiply = frame->background.w < 1,
    };
    return run_pass(cpu, frame, pass, stats, error);
}

// Always with one sample, at the pixel's centre.
static fr_status draw_depth(cpu_backend *cpu, const fr_frame *frame, fr_render_stats *stats, fr_error *error) {
    const fr_frame_view *view = &frame->view;
    const fr_shader shader = {.pixel = cpu->shaders->distance_pixel, .reads_depth = true};
    fr_distance_uniforms distance = {.per_w = 1};
    if (view->orthographic) {
        distance = (fr_distance_uniforms){.per_depth = (float)(view->far_distance - view->near_distance),
                                          .offset = (float)view->near_distance};
    }
    for (size_t i = 0; i < frame->items.count; i++) {
        cpu->draws.items[i].shader = &shader;
        cpu->draws.items[i].uniforms = &distance;
    }
    return run_pass(cpu, frame, (fr_pass){.color = frame->depth}, stats, error);
}

// The rasterizer carries an id's bits as a float's.
static fr_status draw_ids(cpu_backend *cpu, const fr_frame *frame, fr_render_stats *stats, fr_error *error) {
    const fr_shader shader = {.pixel = cpu->shaders->id_pixel};
    for (size_t i = 0; i < frame->items.count; i++) {
        cpu->draws.items[i].shader = &shader;
        cpu->draws.items[i].uniforms = &frame->items.items[i].id;
    }
    fr_image bits = *frame->ids;
    bits.format = FR_FORMAT_R32F;
    return run_pass(cpu, frame, (fr_pass){.color = &bits}, stats, error);
}

static fr_status draw(fr_backend *backend, const fr_frame *frame, fr_render_stats *stats, fr_error *error) {
    cpu_backend *cpu = (cpu_backend *)backend;
    const double start = fr_os_seconds();
    FR_TRY(fr_cpu_assets_prepare(&cpu->assets, frame, error));
    FR_TRY(list_draws(cpu, frame, error));
    stats->prepare_seconds += fr_os_seconds() - start;
    if (frame->color) {
        FR_TRY(draw_color(cpu, frame, stats, error));
    }
    if (frame->ids) {
        FR_TRY(draw_ids(cpu, frame, stats, error));
    }
    return frame->depth ? draw_depth(cpu, frame, stats, error) : FR_OK;
}

static void destroy(fr_backend *backend) {
    cpu_backend *cpu = (cpu_backend *)backend;
    fr_cpu_assets_clear(&cpu->assets);
    fr_rasterizer_destroy(cpu->rasterizer);
    fr_free(cpu->context, cpu->draws.items);
    fr_free(cpu->context, cpu->data.items);
    fr_free(cpu->context, cpu);
}

fr_status fr_cpu_backend_create(fr_context *context, fr_backend **backend, fr_error *error) {
    cpu_backend *cpu = fr_alloc(context, 1, sizeof *cpu);
    if (!cpu) {
        return FR_OUT_OF_MEMORY(error);
    }
    *cpu = (cpu_backend){
        .backend = {draw, destroy},
        .context = context,
        .shaders = FR_PICK_ISA(fr_cpu_shaders, context->isa),
        .assets = {.context = context},
    };
    const fr_status status = fr_rasterizer_create(context, &cpu->rasterizer, error);
    if (status != FR_OK) {
        destroy(&cpu->backend);
        return status;
    }
    *backend = &cpu->backend;
    return FR_OK;
}

// A frame's batches and scenery as the rasterizer's draws.
#include "cpu/backend.h"
#include "cpu/surface.h"

// With room for the sky and the grid.
static bool begin_list(fr_cpu_backend *cpu, size_t instances) {
    const size_t count = cpu->stage.frame->batches.count;
    cpu->draws.count = cpu->batch_draws.count = 0;
    return count < UINT32_MAX - 2 && FR_RESERVE(cpu->context, cpu->draws, count + 2) &&
           FR_RESERVE(cpu->context, cpu->batch_draws, count) && FR_RESERVE(cpu->context, cpu->instances, instances);
}

void fr_cpu_release_lists(fr_cpu_backend *cpu) {
    fr_free(cpu->context, cpu->draws.items);
    fr_free(cpu->context, cpu->batch_draws.items);
    fr_free(cpu->context, cpu->instances.items);
}

static bool begin_camera_list(fr_cpu_backend *cpu) {
    const fr_frame *frame = cpu->stage.frame;
    if (!begin_list(cpu, frame->items.count)) {
        return false;
    }
    for (size_t i = 0; i < frame->items.count; i++) {
        cpu->instances.items[i] = (fr_instance){frame->items.items[i].model_to_clip, frame->items.items[i].pivot};
    }
    return true;
}

typedef fr_shader surface_planner(const fr_cpu_shaders *shaders, fr_surface *surface);

// The draw as the camera sees it, or NULL when there is no memory.
static fr_draw *add_batch(fr_cpu_backend *cpu, fr_surface surface, surface_planner *plan) {
    const fr_frame *frame = cpu->stage.frame;
    const fr_frame_batch *batch = surface.batch;
    fr_batch_draw *data = &cpu->batch_draws.items[cpu->batch_draws.count++];
    data->surface = surface;
    data->surface.stage = &cpu->stage;
    data->shader = cpu->only_counts ? (fr_shader){0} : plan(cpu->shaders, &data->surface);
    if (!cpu->only_counts && !fr_cpu_bind_maps(&cpu->assets, &data->surface)) {
        return NULL;
    }
    fr_draw *draw = &cpu->draws.items[cpu->draws.count++];
    *draw = (fr_draw){
        .geometry = cpu->assets.meshes.items[batch->mesh->index].geometry,
        .instance_count = batch->item_count,
        .instances = cpu->instances.items + batch->first_item,
        .shader = &data->shader,
        .uniforms = &data->surface,
        .cull = batch->culls_back ? FR_CULL_BACK : FR_CULL_NONE,
        .front_face = batch->mirrored ? FR_CLOCKWISE : FR_COUNTER_CLOCKWISE,
        .front_wins_ties = !batch->culls_back,
        .wireframe = frame->wireframe,
        .point_size = frame->point_size,
        .depth_bias.constant = batch->mesh->primitive == FR_TRIANGLES ? 0 : frame->lift,
    };
    return draw;
}

// ---- Colour ---------------------------------------------------------------------------------------------------------

// It hides nothing, and shows on a surface that it coincides with.
static void make_blended(const fr_frame *frame, fr_draw *draw) {
    draw->blend = &fr_blend_premultiplied_over;
    draw->keep_depth = true;
    draw->depth_compare = frame->view.convention.reversed_depth ? FR_COMPARE_GREATER_EQUAL : FR_COMPARE_LESS_EQUAL;
}

static fr_draw *add_square(fr_cpu_backend *cpu, const fr_instance *instances, const fr_shader *shader) {
    fr_draw *draw = &cpu->draws.items[cpu->draws.count++];
    *draw =
        (fr_draw){.geometry = cpu->assets.square, .instances = instances, .shader = shader, .uniforms = &cpu->stage};
    return draw;
}

// On the far plane. It is opaque like any other surface, so it is shaded only where it shows.
static void add_sky(fr_cpu_backend *cpu) {
    cpu->sky_instance = (fr_instance){.model_to_clip = fr_mat4_identity()};
    cpu->sky_instance.model_to_clip.m[14] = cpu->stage.frame->view.convention.reversed_depth ? 0 : 1;
    cpu->sky_shader = (fr_shader){.pixel = cpu->shaders->sky_pixel};
    add_square(cpu, &cpu->sky_instance, &cpu->sky_shader);
}

static void add_grid(fr_cpu_backend *cpu) {
    const fr_frame *frame = cpu->stage.frame;
    cpu->grid_instance = (fr_instance){.model_to_clip = frame->grid.square_to_clip};
    cpu->grid_shader = (fr_shader){.vertex = cpu->shaders->square_vertex,
                                   .pixel = cpu->shaders->grid_pixel,
                                   .varying_count = 2,
                                   .derivative_count = 2};
    fr_draw *draw = add_square(cpu, &cpu->grid_instance, &cpu->grid_shader);
    make_blended(frame, draw);
    draw->clamp_depth = frame->view.orthographic; // whose planes are close about the scene
}

bool fr_cpu_list_color_draws(fr_cpu_backend *cpu) {
    const fr_frame *frame = cpu->stage.frame;
    if (!begin_camera_list(cpu)) {
        return false;
    }
    if (frame->has_sky) {
        add_sky(cpu);
    }
    for (size_t i = 0; i <= frame->batches.count; i++) {
        if (frame->has_grid && frame->grid.batches_before == i) {
            add_grid(cpu);
        }
        if (i == frame->batches.count) {
            break;
        }
        const fr_frame_batch *batch = &frame->batches.items[i];
        const bool masked = batch->material->alpha_mode == FR_ALPHA_MASK;
        fr_draw *draw =
            add_batch(cpu, (fr_surface){.batch = batch, .least_alpha = masked ? batch->material->alpha_cutoff : 0},
                      fr_plan_shading);
        if (!draw) {
            return false;
        }
        if (batch->layer == FR_LAYER_BLENDED) {
            make_blended(frame, draw);
            draw->geometry = batch->indices ? cpu->assets.sorted.items[i] : draw->geometry;
        }
    }
    return true;
}

// A mark's square reaches a pixel past its edges, or as far as the picture goes.
bool fr_cpu_list_overlay_draws(fr_cpu_backend *cpu) {
    const fr_frame *frame = cpu->stage.frame;
    if (!begin_list(cpu, frame->overlay.count)) {
        return false;
    }
    const float to_x = 2.0F / (float)frame->width;
    const float to_y = -2.0F / (float)frame->height;
    for (size_t i = 0; i < frame->overlay.count; i++) {
        const fr_frame_mark *mark = &frame->overlay.items[i];
        const fr_vec2 along = fr_vec2_scale(mark->axis, mark->half_size.x + 1);
        const fr_vec2 across = fr_vec2_scale((fr_vec2){-mark->axis.y, mark->axis.x}, mark->half_size.y + 1);
        cpu->instances.items[i] = (fr_instance){
            .model_to_clip = {{along.x * to_x, along.y * to_y, 0, 0, across.x * to_x, across.y * to_y, 0, 0, 0, 0, 1, 0,
                               mark->center.x * to_x - 1, mark->center.y * to_y + 1, 0.5F, 1}}};
    }
    cpu->overlay_shader = (fr_shader){.pixel = cpu->shaders->overlay_pixel};
    fr_draw *draw = add_square(cpu, cpu->instances.items, &cpu->overlay_shader);
    make_blended(frame, draw);
    draw->instance_count = (uint32_t)frame->overlay.count;
    return true;
}

// ---- Measuring ------------------------------------------------------------------------------------------------------

bool fr_cpu_list_measuring_draws(fr_cpu_backend *cpu, fr_measure measure) {
    const fr_frame *frame = cpu->stage.frame;
    bool listed = begin_camera_list(cpu);
    for (size_t i = 0; listed && i < frame->batches.count; i++) {
        const fr_frame_batch *batch = &frame->batches.items[i];
        const fr_surface surface = {.batch = batch, .least_alpha = fr_least_alpha_seen(batch), .measure = measure};
        listed = add_batch(cpu, surface, fr_plan_measuring) != NULL;
    }
    return listed;
}

bool fr_cpu_list_shadow_draws(fr_cpu_backend *cpu, const fr_frame_shadow *shadow, uint32_t face,
                              const fr_viewport *viewport) {
    const fr_frame *frame = cpu->stage.frame;
    if (!begin_list(cpu, frame->items.count)) {
        return false;
    }
    for (size_t i = 0; i < frame->items.count; i++) {
        const fr_frame_item *item = &frame->items.items[i];
        cpu->instances.items[i] = (fr_instance){fr_shadow_model_to_clip(shadow, face, item), item->pivot};
    }
    for (size_t i = 0; i < frame->batches.count; i++) {
        const fr_frame_batch *batch = &frame->batches.items[i];
        const fr_surface surface = {.batch = batch,
                                    .least_alpha = fr_least_alpha_casting(batch),
                                    .measure = shadow->face_count == 6 ? FR_MEASURE_CUBE_DISTANCE : FR_MEASURE_NOTHING,
                                    .shadow = shadow};
        if (surface.least_alpha > 1 || i == shadow->floor) {
            continue;
        }
        fr_draw *draw = add_batch(cpu, surface, fr_plan_measuring);
        if (!draw) {
            return false;
        }
        draw->viewport = viewport;
        draw->front_face = batch->mirrored ? FR_COUNTER_CLOCKWISE : FR_CLOCKWISE;
        draw->front_wins_ties = false;
        draw->depth_bias = (fr_depth_bias){.constant = shadow->constant_bias, .slope = shadow->slope_bias};
    }
    return true;
}

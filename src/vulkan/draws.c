// A frame's batches and scenery as draw commands.
#include "vulkan/gpu.h"

// A back face is pushed away by just more than rounding and snapping can move a surface, so that the front wins where
// two coincide. These are in steps of a float, and in subpixels along the steepest slope.
#define ROUNDING_MARGIN 24
#define SNAPPING_MARGIN 2.5F

typedef struct draw_state {
    VkCullModeFlags cull;
    VkFrontFace front_face;
    VkCompareOp compare;
    bool writes_depth;
    float constant_bias, slope_bias;
} draw_state;

static const draw_state over_everything = {.compare = VK_COMPARE_OP_ALWAYS};

static void set_state(const fr_vk_gpu *gpu, draw_state state) {
    const fr_vk_functions *vk = &gpu->device.vk;
    VkCommandBuffer commands = gpu->slot->commands;
    vk->CmdSetCullMode(commands, state.cull);
    vk->CmdSetFrontFace(commands, state.front_face);
    vk->CmdSetDepthCompareOp(commands, state.compare);
    vk->CmdSetDepthWriteEnable(commands, state.writes_depth);
    vk->CmdSetDepthBias(commands, state.constant_bias, 0, state.slope_bias);
}

// What is blended hides nothing, and shows on a surface that it coincides with.
static draw_state seen_by_camera(const fr_frame *frame, bool blended) {
    static const VkCompareOp nearer[2][2] = {{VK_COMPARE_OP_LESS, VK_COMPARE_OP_LESS_OR_EQUAL},
                                             {VK_COMPARE_OP_GREATER, VK_COMPARE_OP_GREATER_OR_EQUAL}};
    return (draw_state){.compare = nearer[frame->view.convention.reversed_depth][blended], .writes_depth = !blended};
}

static bool bind_pipeline(fr_vk_gpu *gpu, fr_vk_pipeline_key key) {
    key.pass = gpu->pass;
    VkPipeline pipeline = fr_vk_pipeline_for(&gpu->device, &gpu->pipelines, &gpu->layouts, key);
    if (pipeline && pipeline != gpu->pipeline) {
        gpu->device.vk.CmdBindPipeline(gpu->slot->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
        gpu->pipeline = pipeline;
    }
    return pipeline != VK_NULL_HANDLE;
}

// The frame's set is bound with each draw's, and not once at the start: Mesa 22's lavapipe crashes if a pass begins
// when there are sets but no pipeline yet.
static void bind_sets(const fr_vk_gpu *gpu, VkPipelineLayout layout, VkDescriptorSet second) {
    const VkDescriptorSet sets[] = {gpu->slot->frame_set, second};
    gpu->device.vk.CmdBindDescriptorSets(gpu->slot->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0,
                                         second ? 2 : 1, sets, 0, NULL);
}

// ---- Batches --------------------------------------------------------------------------------------------------------

uint32_t fr_vk_shaded_maps(const fr_frame *frame, const fr_frame_batch *batch) {
    return frame->color ? fr_usable_maps(batch->mesh, fr_maps_for_shading(batch)) : 0;
}

uint32_t fr_vk_tested_maps(const fr_frame_batch *batch, float least_alpha) {
    return least_alpha > 0 ? fr_usable_maps(batch->mesh, FR_BASE_MAPS) : 0;
}

// One batch in one pass.
typedef struct mesh_draw {
    const fr_frame_batch *batch;
    fr_vk_pipeline_key key;
    fr_vk_surface surface;
    fr_vk_span indices;
    draw_state state;
} mesh_draw;

static uint32_t shape_of(const fr_frame *frame, const fr_mesh *mesh, uint32_t measure) {
    return mesh->primitive == FR_POINTS    ? FR_VK_SHAPE_POINTS
           : mesh->primitive == FR_LINES   ? FR_VK_SHAPE_LINES
           : frame->wireframe              ? FR_VK_SHAPE_EDGES
           : measure == FR_VK_MEASURE_FACE ? FR_VK_SHAPE_FACES
                                           : FR_VK_SHAPE_TRIANGLES;
}

static bool reads_second_uvs(const fr_frame_batch *batch, uint32_t maps) {
    bool reads = false;
    for (; maps && batch->mesh->second_uvs; maps &= maps - 1) {
        reads |= batch->material->maps[__builtin_ctz(maps)].second_uvs;
    }
    return reads;
}

// With no more features than its alpha test needs.
static mesh_draw plan_draw(const fr_vk_gpu *gpu, const fr_frame_batch *batch, float least_alpha, uint32_t measure) {
    const fr_frame *frame = gpu->frame;
    const fr_vk_mesh *loaded = &gpu->scene.meshes.items[batch->mesh->index];
    const fr_material_desc *material = batch->material;
    mesh_draw draw = {
        .batch = batch,
        .key = {.shape = shape_of(frame, batch->mesh, measure), .maps = fr_vk_tested_maps(batch, least_alpha)},
        .surface = loaded->surface,
        .indices = loaded->indices,
        .state = seen_by_camera(frame, false),
    };
    if (fr_alpha_test(batch, least_alpha) > 0) {
        draw.key.features = FR_VK_ALPHA_TEST | (batch->mesh->colors ? FR_VK_COLORS : 0);
    }
    draw.surface.items = gpu->items.address;
    draw.surface.face_ids = loaded->face_ids.address;
    draw.surface.color = (fr_vec4){material->color.x, material->color.y, material->color.z, 1 - material->transparency};
    draw.surface.least_alpha = least_alpha;
    draw.surface.handedness = batch->mirrored ? -1 : 1;
    draw.surface.culls_back = batch->culls_back;
    draw.surface.measure = measure;
    // The flipped viewport keeps a front face counter-clockwise. Quads are culled by their shader.
    draw.state.front_face = batch->mirrored ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE;
    draw.state.cull = batch->culls_back && !batch->faces_eye ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE;
    draw.state.constant_bias = batch->mesh->primitive == FR_TRIANGLES ? 0 : frame->lift;
    return draw;
}

static bool bind_mesh(fr_vk_gpu *gpu, mesh_draw *draw) {
    const fr_vk_functions *vk = &gpu->device.vk;
    VkCommandBuffer commands = gpu->slot->commands;
    draw->key.features |= reads_second_uvs(draw->batch, draw->key.maps) ? FR_VK_SECOND_UVS : 0;
    const fr_material_desc *material = draw->batch->material;
    for (uint32_t kinds = draw->key.maps >> FR_VK_SLOTS; kinds; kinds &= kinds - 1) {
        const int borrower = __builtin_ctz(kinds);
        draw->key.borrowed_slots[borrower] = fr_vk_slot_of(material, (fr_map_kind)(FR_VK_SLOTS + borrower));
    }
    draw->key.features |= material->maps[FR_MAP_OPACITY].grey ? FR_VK_GREY_OPACITY : 0;
    draw->surface.indices = draw->indices.address;
    bind_sets(gpu, gpu->layouts.of_meshes, gpu->scene.materials.items[fr_vk_material_index(draw->batch->mesh)].set);
    vk->CmdPushConstants(commands, gpu->layouts.of_meshes, FR_VK_PUSHED_STAGES, 0, sizeof draw->surface,
                         &draw->surface);
    vk->CmdBindIndexBuffer(commands, draw->indices.buffer, draw->indices.offset, VK_INDEX_TYPE_UINT32);
    return bind_pipeline(gpu, draw->key);
}

static void emit(const fr_vk_gpu *gpu, const mesh_draw *draw) {
    static const uint32_t vertices_each[] = {[FR_VK_SHAPE_TRIANGLES] = 3,
                                             [FR_VK_SHAPE_FACES] = 3,
                                             [FR_VK_SHAPE_EDGES] = 18,
                                             [FR_VK_SHAPE_LINES] = 6,
                                             [FR_VK_SHAPE_POINTS] = 6};
    const fr_frame_batch *batch = draw->batch;
    const uint32_t count = batch->mesh->primitive_count * vertices_each[draw->key.shape];
    set_state(gpu, draw->state);
    if (draw->key.shape == FR_VK_SHAPE_TRIANGLES) {
        gpu->device.vk.CmdDrawIndexed(gpu->slot->commands, count, batch->item_count, 0, 0, batch->first_item);
    } else {
        gpu->device.vk.CmdDraw(gpu->slot->commands, count, batch->item_count, 0, batch->first_item);
    }
}

// A depth bias is for a whole draw, so back faces have their own. What is blended must stay in one, in its order.
static bool draw_for_camera(fr_vk_gpu *gpu, mesh_draw *draw) {
    if (!bind_mesh(gpu, draw)) {
        return false;
    }
    if (!draw->batch->culls_back && !draw->batch->faces_eye && draw->state.writes_depth) {
        draw->state.cull = VK_CULL_MODE_BACK_BIT;
        emit(gpu, draw);
        const float away = gpu->frame->view.convention.reversed_depth ? -1 : 1;
        const uint32_t subpixels = 1U << FR_MIN(gpu->device.properties.limits.subPixelPrecisionBits, 8);
        draw->state.cull = VK_CULL_MODE_FRONT_BIT;
        draw->state.constant_bias = away * ROUNDING_MARGIN;
        draw->state.slope_bias = away * SNAPPING_MARGIN / (float)subpixels;
    }
    emit(gpu, draw);
    return true;
}

static void begin_query(const fr_vk_gpu *gpu) {
    gpu->device.vk.CmdBeginQuery(gpu->slot->commands, gpu->slot->queries, gpu->slot->query_count, 0);
}

static void end_query(const fr_vk_gpu *gpu) {
    gpu->device.vk.CmdEndQuery(gpu->slot->commands, gpu->slot->queries, gpu->slot->query_count++);
}

// ---- Colour ---------------------------------------------------------------------------------------------------------

static uint32_t shadow_features(const fr_frame_lighting *lighting) {
    return (fr_vk_layers_before(lighting, lighting->shadow_count, 1) ? FR_VK_FLAT_SHADOWS : 0) |
           (fr_vk_layers_before(lighting, lighting->shadow_count, 6) ? FR_VK_CUBE_SHADOWS : 0);
}

static uint32_t physical_features(const fr_frame_lighting *lighting, const fr_material_desc *material) {
    const fr_vec3 sheen = material->sheen_color;
    return shadow_features(lighting) | (lighting->lights.count ? FR_VK_LIGHTS : 0) |
           (lighting->in_studio ? FR_VK_STUDIO : 0) | (lighting->environment ? FR_VK_ENVIRONMENT : 0) |
           (sheen.x + sheen.y + sheen.z > 0 ? FR_VK_SHEEN : 0) | (material->clearcoat > 0 ? FR_VK_COAT : 0);
}

static bool shade_batch(fr_vk_gpu *gpu, const fr_frame_batch *batch) {
    const fr_material_desc *material = batch->material;
    const fr_mesh *mesh = batch->mesh;
    const bool physical = batch->shading == FR_SHADING_PBR;
    mesh_draw draw = plan_draw(gpu, batch, material->alpha_mode == FR_ALPHA_MASK ? material->alpha_cutoff : 0,
                               FR_VK_MEASURE_NOTHING);
    draw.key.program = physical ? FR_VK_PBR : FR_VK_SIMPLE;
    draw.key.maps = fr_vk_shaded_maps(gpu->frame, batch);
    draw.key.features |= (mesh->colors ? FR_VK_COLORS : 0) | (batch->shading == FR_SHADING_UNLIT ? 0 : FR_VK_NORMALS) |
                         (draw.key.maps & FR_NORMAL_MAPS ? FR_VK_TANGENTS : 0) | (batch->glows ? FR_VK_GLOWS : 0) |
                         (physical ? physical_features(&gpu->frame->lighting, material) : 0);
    draw.key.features |= gpu->frame->samples > 1 && !batch->faces_eye ? FR_VK_MULTISAMPLED : 0;
    if (batch->layer == FR_LAYER_BLENDED) {
        draw.key.features |= FR_VK_BLENDED;
        draw.state.compare = seen_by_camera(gpu->frame, true).compare;
        draw.state.writes_depth = false;
    }
    return (!batch->indices || fr_vk_take_copy(&gpu->device, &gpu->slot->streaming, batch->indices, draw.indices.size,
                                               "a sorted mesh", &draw.indices)) &&
           draw_for_camera(gpu, &draw);
}

static bool shade_batches(fr_vk_gpu *gpu, size_t first, size_t end) {
    bool drawn = true;
    begin_query(gpu);
    for (size_t i = first; drawn && i < end; i++) {
        drawn = shade_batch(gpu, &gpu->frame->batches.items[i]);
    }
    end_query(gpu);
    return drawn;
}

static bool draw_scenery(fr_vk_gpu *gpu, fr_vk_pipeline_key key, draw_state state, uint32_t vertices,
                         uint32_t instances) {
    const bool bound = bind_pipeline(gpu, key);
    if (bound) {
        set_state(gpu, state);
        gpu->device.vk.CmdDraw(gpu->slot->commands, vertices, instances, 0, 0);
    }
    return bound;
}

static bool draw_sky(fr_vk_gpu *gpu) {
    bind_sets(gpu, gpu->layouts.of_scenery, gpu->slot->sky_set);
    const uint32_t features = gpu->frame->lighting.environment ? FR_VK_ENVIRONMENT : 0;
    return draw_scenery(gpu, (fr_vk_pipeline_key){.program = FR_VK_SKY, .features = features}, over_everything, 3, 1);
}

static bool draw_grid(fr_vk_gpu *gpu) {
    const fr_frame *frame = gpu->frame;
    const fr_vk_pipeline_key key = {
        .program = FR_VK_GRID,
        .features = FR_VK_BLENDED | shadow_features(&frame->lighting),
        .clamps_depth = frame->view.orthographic, // whose planes are close about the scene
    };
    bind_sets(gpu, gpu->layouts.of_scenery, VK_NULL_HANDLE);
    return draw_scenery(gpu, key, seen_by_camera(frame, true), 6, 1);
}

bool fr_vk_draw_scene(fr_vk_gpu *gpu) {
    const fr_frame *frame = gpu->frame;
    const size_t count = frame->batches.count;
    if (frame->has_sky && !draw_sky(gpu)) {
        return false;
    }
    if (!frame->has_grid) {
        return shade_batches(gpu, 0, count);
    }
    return shade_batches(gpu, 0, frame->grid.batches_before) && draw_grid(gpu) &&
           shade_batches(gpu, frame->grid.batches_before, count);
}

bool fr_vk_draw_finish(fr_vk_gpu *gpu, fr_vk_target_kind source, fr_vk_finish finish) {
    const fr_vk_slot *slot = gpu->slot;
    const bool multisampled = gpu->targets[source].image.desc.samples != VK_SAMPLE_COUNT_1_BIT;
    bind_sets(gpu, gpu->layouts.of_scenery, source == FR_VK_COMPOSITE ? slot->composite_set : slot->scene_set);
    gpu->device.vk.CmdPushConstants(slot->commands, gpu->layouts.of_scenery, FR_VK_PUSHED_STAGES, 0, sizeof finish,
                                    &finish);
    return draw_scenery(gpu, (fr_vk_pipeline_key){.program = multisampled ? FR_VK_FINISH_SAMPLES : FR_VK_FINISH},
                        over_everything, 3, 1);
}

bool fr_vk_draw_overlay(fr_vk_gpu *gpu) {
    const fr_frame *frame = gpu->frame;
    fr_vk_span marks;
    if (!fr_vk_take_copy(&gpu->device, &gpu->slot->streaming, frame->overlay.items,
                         frame->overlay.count * sizeof(fr_frame_mark), "the overlay", &marks)) {
        return false;
    }
    gpu->device.vk.CmdBindVertexBuffers(gpu->slot->commands, 0, 1, &marks.buffer, &marks.offset);
    return draw_scenery(gpu, (fr_vk_pipeline_key){.program = FR_VK_OVERLAY, .features = FR_VK_BLENDED}, over_everything,
                        6, (uint32_t)frame->overlay.count);
}

// The frame's set is still to be written, so it must not be bound yet.
bool fr_vk_draw_mipmap(fr_vk_gpu *gpu, VkDescriptorSet larger) {
    gpu->device.vk.CmdBindDescriptorSets(gpu->slot->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, gpu->layouts.of_scenery,
                                         1, 1, &larger, 0, NULL);
    return draw_scenery(gpu, (fr_vk_pipeline_key){.program = FR_VK_MIPMAP}, over_everything, 3, 1);
}

// ---- Measuring ------------------------------------------------------------------------------------------------------

static bool stream_ids(fr_vk_gpu *gpu, mesh_draw *draw) {
    const fr_frame_batch *batch = draw->batch;
    fr_vk_span ids = {0};
    const bool streamed = fr_vk_take_copy(&gpu->device, &gpu->slot->streaming, batch->ids,
                                          batch->mesh->primitive_count * sizeof *batch->ids, "a mesh's ids", &ids);
    draw->surface.face_ids = ids.address;
    return streamed;
}

bool fr_vk_draw_measure(fr_vk_gpu *gpu, uint32_t measure) {
    bool drawn = true;
    begin_query(gpu);
    for (size_t i = 0; drawn && i < gpu->frame->batches.count; i++) {
        const fr_frame_batch *batch = &gpu->frame->batches.items[i];
        // Ids that vary within a mesh are drawn as its faces' are, from another list.
        const bool varies = measure == FR_VK_MEASURE_ID && batch->ids;
        mesh_draw draw = plan_draw(gpu, batch, fr_least_alpha_seen(batch), varies ? FR_VK_MEASURE_FACE : measure);
        draw.key.program = FR_VK_MEASURE;
        draw.key.features |= measure == FR_VK_MEASURE_NORMAL && batch->mesh->normals ? FR_VK_NORMALS : 0;
        drawn = (!varies || stream_ids(gpu, &draw)) && draw_for_camera(gpu, &draw);
    }
    end_query(gpu);
    return drawn;
}

bool fr_vk_draw_casters(fr_vk_gpu *gpu, uint32_t shadow, uint32_t face) {
    const fr_frame_shadow *map = &gpu->frame->lighting.shadows[shadow];
    for (size_t i = 0; i < gpu->frame->batches.count; i++) {
        const fr_frame_batch *batch = &gpu->frame->batches.items[i];
        const float least_alpha = fr_least_alpha_casting(batch);
        if (least_alpha > 1 || i == map->floor) {
            continue;
        }
        mesh_draw draw = plan_draw(gpu, batch, least_alpha, FR_VK_MEASURE_NOTHING);
        draw.key.program = map->face_count == 6                   ? FR_VK_CUBE_CASTER
                           : draw.key.features & FR_VK_ALPHA_TEST ? FR_VK_MASKED_CASTER
                                                                  : FR_VK_SOLID_CASTER;
        draw.key.features |= FR_VK_CASTING;
        draw.surface.shadow = shadow;
        draw.surface.face = face;
        // The viewport is not flipped, so a front face arrives clockwise.
        draw.state.front_face = batch->mirrored ? VK_FRONT_FACE_COUNTER_CLOCKWISE : VK_FRONT_FACE_CLOCKWISE;
        draw.state.compare = VK_COMPARE_OP_LESS;
        draw.state.constant_bias = map->constant_bias;
        draw.state.slope_bias = map->slope_bias;
        if (!bind_mesh(gpu, &draw)) {
            return false;
        }
        emit(gpu, &draw);
    }
    return true;
}

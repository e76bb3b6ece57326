// A pass's draws as commands.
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
    FR_VK_RECORD(gpu, SetCullMode, state.cull);
    FR_VK_RECORD(gpu, SetFrontFace, state.front_face);
    FR_VK_RECORD(gpu, SetDepthCompareOp, state.compare);
    FR_VK_RECORD(gpu, SetDepthWriteEnable, state.writes_depth);
    FR_VK_RECORD(gpu, SetDepthBias, state.constant_bias, 0, state.slope_bias);
}

static draw_state state_of(const fr_frame_pass *pass, const fr_frame_draw *draw) {
    static const VkCompareOp nearer[2][2] = {{VK_COMPARE_OP_LESS, VK_COMPARE_OP_LESS_OR_EQUAL},
                                             {VK_COMPARE_OP_GREATER, VK_COMPARE_OP_GREATER_OR_EQUAL}};
    const bool culls = draw->culls_back && !draw->batch->faces_eye; // a quad's shader does that
    return (draw_state){
        .cull = culls ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE,
        .front_face = draw->clockwise ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .compare = nearer[pass->convention.reversed_depth][draw->blends],
        .writes_depth = !draw->blends,
        .constant_bias = draw->constant_bias,
        .slope_bias = draw->slope_bias,
    };
}

// The frame's set is bound with each draw's, and not once at the start: Mesa 22's lavapipe crashes if a pass begins
// when there are sets but no pipeline yet. Mipmaps are drawn before the frame has a set.
static void bind_sets(const fr_vk_gpu *gpu, VkPipelineLayout layout, VkDescriptorSet second) {
    const VkDescriptorSet sets[] = {gpu->frame_set, second};
    const uint32_t first = gpu->frame_set ? 0 : 1;
    FR_VK_RECORD(gpu, BindDescriptorSets, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, first, (second ? 2 : 1) - first,
                 sets + first, 0, NULL);
}

// ---- Batches --------------------------------------------------------------------------------------------------------

// What is sorted must know its primitives' order.
static uint32_t shape_of(const fr_frame *frame, const fr_frame_draw *draw) {
    const fr_primitive primitive = draw->batch->mesh->primitive;
    return primitive == FR_POINTS                  ? FR_VK_SHAPE_POINTS
           : primitive == FR_LINES                 ? FR_VK_SHAPE_LINES
           : frame->wireframe                      ? FR_VK_SHAPE_EDGES
           : draw->reads_primitive || draw->blends ? FR_VK_SHAPE_FACES
                                                   : FR_VK_SHAPE_TRIANGLES;
}

static bool reads_second_uvs(const fr_frame_batch *batch, uint32_t maps) {
    bool reads = false;
    for (; maps && batch->mesh->second_uvs; maps &= maps - 1) {
        reads |= batch->material->maps[__builtin_ctz(maps)].second_uvs;
    }
    return reads;
}

static uint32_t shadow_features(const fr_frame_lighting *lighting) {
    return (fr_vk_layers_before(lighting, lighting->shadow_count, 1) ? FR_VK_FLAT_SHADOWS : 0) |
           (fr_vk_layers_before(lighting, lighting->shadow_count, 6) ? FR_VK_CUBE_SHADOWS : 0);
}

static uint32_t material_features(const fr_frame_draw *draw) {
    const fr_mesh *mesh = draw->batch->mesh;
    const fr_material_desc *material = draw->batch->material;
    const fr_vec3 sheen = material->sheen_color;
    return (fr_reads_tangents(mesh, draw->maps) ? FR_VK_TANGENTS : 0) |
           (sheen.x + sheen.y + sheen.z > 0 ? FR_VK_SHEEN : 0) | (material->clearcoat > 0 ? FR_VK_COAT : 0) |
           (material->iridescence > 0 ? FR_VK_IRIDESCENCE : 0) | (fr_is_anisotropic(mesh) ? FR_VK_ANISOTROPY : 0) |
           (material->diffuse_transmission > 0 ? FR_VK_DIFFUSE_TRANSMISSION : 0) |
           (material->thickness > 0 ? FR_VK_VOLUME : 0) | (material->dispersion > 0 ? FR_VK_DISPERSION : 0);
}

static uint32_t glass_features(const fr_frame_draw *draw) {
    return (draw->batch->glass ? FR_VK_GLASS : 0) | (draw->peels ? FR_VK_PEELS : 0) |
           (draw->reads_backdrop ? FR_VK_READS_BACKDROP : 0) | (draw->batch->glass == FR_GLASS_BLURS ? FR_VK_BLURS : 0);
}

static uint32_t image_features(const fr_frame_draw *draw) {
    return (draw->reads_occlusion ? FR_VK_OCCLUDED : 0) | (draw->reads_relief ? FR_VK_RELIEF : 0);
}

static uint32_t lighting_features(const fr_frame_lighting *lighting) {
    const bool reads_maps = !lighting->in_studio || lighting->studio_shadow;
    return (reads_maps ? shadow_features(lighting) : 0) | (lighting->lights.count ? FR_VK_LIGHTS : 0) |
           (lighting->in_studio ? FR_VK_STUDIO : 0) | (lighting->environment ? FR_VK_ENVIRONMENT : 0);
}

static uint32_t shading_features(const fr_frame *frame, const fr_frame_pass *pass, const fr_frame_draw *draw) {
    const fr_frame_batch *batch = draw->batch;
    return (batch->mesh->colors ? FR_VK_COLORS : 0) | (batch->shading == FR_SHADING_UNLIT ? 0 : FR_VK_NORMALS) |
           (batch->glows ? FR_VK_GLOWS : 0) | glass_features(draw) | image_features(draw) |
           (batch->shading == FR_SHADING_PBR ? lighting_features(&frame->lighting) | material_features(draw) : 0) |
           (pass->samples > 1 && !batch->faces_eye ? FR_VK_MULTISAMPLED : 0) | (draw->blends ? FR_VK_BLENDED : 0);
}

static fr_vk_pipeline_key pipeline_of(const fr_frame *frame, const fr_frame_pass *pass, const fr_frame_draw *draw) {
    const fr_frame_batch *batch = draw->batch;
    fr_vk_pipeline_key key = {.shape = shape_of(frame, draw), .maps = draw->maps};
    key.features = (draw->least_alpha > 0 ? FR_VK_ALPHA_TEST | (batch->mesh->colors ? FR_VK_COLORS : 0) : 0) |
                   (reads_second_uvs(batch, draw->maps) ? FR_VK_SECOND_UVS : 0) |
                   (batch->material->maps[FR_MAP_OPACITY].grey ? FR_VK_GREY_OPACITY : 0);
    if (pass->kind == FR_PASS_COLOR) {
        key.program = batch->shading == FR_SHADING_PBR ? FR_VK_PBR : FR_VK_SIMPLE;
        key.features |= shading_features(frame, pass, draw);
    } else if (pass->kind != FR_PASS_SHADOW) {
        const bool has_normals = pass->planes == FR_SURFACE_PLANES || fr_has_target(pass->writes, FR_TARGET_NORMALS);
        key.program = pass->kind == FR_PASS_MEASURE ? FR_VK_MEASURE : FR_VK_SURFACES;
        key.features |= batch->mesh->normals && has_normals ? FR_VK_NORMALS : 0;
    } else {
        key.program = frame->lighting.shadows[pass->shadow].face_count == 6 ? FR_VK_CUBE_CASTER
                      : draw->least_alpha > 0                               ? FR_VK_MASKED_CASTER
                                                                            : FR_VK_SOLID_CASTER;
        key.features |= FR_VK_CASTING;
    }
    return key;
}

// Gives the device what belongs to this frame alone, and binds the mesh and its material.
static bool bind_mesh(fr_vk_gpu *gpu, const fr_frame_pass *pass, const fr_frame_draw *draw) {
    fr_vk_device *device = &gpu->device;
    const fr_frame_batch *batch = draw->batch;
    const fr_vk_mesh *loaded = &gpu->scene.meshes.items[batch->mesh->index];
    fr_vk_arena *streaming = &gpu->slot->streaming;
    const fr_vk_span indices = loaded->indices;
    fr_vk_span ids = {0};
    if (draw->reads_primitive && batch->ids &&
        !fr_vk_take_copy(device, streaming, batch->ids, batch->mesh->primitive_count * sizeof *batch->ids,
                         "a mesh's ids", &ids)) {
        return false;
    }
    const fr_vec3 color = batch->material->color;
    fr_vk_surface surface = loaded->surface;
    surface.indices = indices.address;
    surface.face_ids = draw->reads_primitive ? loaded->face_ids.address : 0;
    surface.color = (fr_vec4){color.x, color.y, color.z, 1 - batch->material->transparency};
    surface.items = (pass->kind == FR_PASS_SHADOW ? gpu->casters : gpu->items).address;
    surface.ids = ids.address;
    surface.least_alpha = draw->least_alpha;
    surface.handedness = batch->mirrored ? -1 : 1;
    surface.culls_back_and_samples = draw->culls_back | pass->samples << 1;
    surface.shadow_face = 6 * pass->shadow + pass->face;
    surface.point_size = draw->point_size * (float)gpu->frame->height / (float)pass->height;
    surface.point_scale = draw->point_scale * (float)gpu->frame->height / (float)pass->height;
    surface.layers = gpu->lists.span.address;
    bind_sets(gpu, gpu->layouts.of_meshes, gpu->scene.materials.items[fr_vk_material_index(batch->mesh)].set);
    FR_VK_RECORD(gpu, PushConstants, gpu->layouts.of_meshes, FR_VK_PUSHED_STAGES, 0, sizeof surface, &surface);
    FR_VK_RECORD(gpu, BindIndexBuffer, indices.buffer, indices.offset, VK_INDEX_TYPE_UINT32);
    return true;
}

static void emit(const fr_vk_gpu *gpu, const fr_frame_batch *batch, uint32_t shape, draw_state state) {
    static const uint32_t vertices_each[] = {[FR_VK_SHAPE_TRIANGLES] = 3,
                                             [FR_VK_SHAPE_FACES] = 3,
                                             [FR_VK_SHAPE_EDGES] = 18,
                                             [FR_VK_SHAPE_LINES] = 6,
                                             [FR_VK_SHAPE_POINTS] = 6};
    const uint32_t count = batch->mesh->primitive_count * vertices_each[shape];
    set_state(gpu, state);
    if (shape == FR_VK_SHAPE_TRIANGLES) {
        FR_VK_RECORD(gpu, DrawIndexed, count, batch->item_count, 0, 0, batch->first_item);
    } else {
        FR_VK_RECORD(gpu, Draw, count, batch->item_count, 0, batch->first_item);
    }
}

// A depth bias is for a whole draw, so back faces have their own. A sorted draw's shader moves them itself.
static bool draw_batch(fr_vk_gpu *gpu, const fr_frame_pass *pass, const fr_frame_draw *draw) {
    const fr_vk_pipeline_key key = pipeline_of(gpu->frame, pass, draw);
    if (!bind_mesh(gpu, pass, draw) || !fr_vk_bind_pipeline(gpu, key)) {
        return false;
    }
    draw_state state = state_of(pass, draw);
    if (draw->front_wins_ties && !draw->batch->faces_eye && !draw->blends) {
        state.cull = VK_CULL_MODE_BACK_BIT;
        emit(gpu, draw->batch, key.shape, state);
        const float away = pass->convention.reversed_depth ? -1 : 1;
        state.cull = VK_CULL_MODE_FRONT_BIT;
        state.constant_bias = away * ROUNDING_MARGIN;
        state.slope_bias = away * SNAPPING_MARGIN * fr_vk_subpixel(&gpu->device);
    }
    emit(gpu, draw->batch, key.shape, state);
    return true;
}

// ---- Scenery --------------------------------------------------------------------------------------------------------

static bool draw_scenery(fr_vk_gpu *gpu, fr_vk_pipeline_key key, draw_state state, uint32_t vertices,
                         uint32_t instances) {
    const bool bound = fr_vk_bind_pipeline(gpu, key);
    if (bound) {
        set_state(gpu, state);
        FR_VK_RECORD(gpu, Draw, vertices, instances, 0, 0);
    }
    return bound;
}

static bool bind_picture(fr_vk_gpu *gpu, fr_vk_arena *arena, VkImageView picture, VkSampler sampler) {
    VkDescriptorSet set = fr_vk_take_set(&gpu->device, arena, gpu->layouts.picture);
    if (set) {
        fr_vk_write_texture(&gpu->device, set, 0, 0, picture, sampler);
        bind_sets(gpu, gpu->layouts.of_scenery, set);
    }
    return set != VK_NULL_HANDLE;
}

static bool bind_pictures(fr_vk_gpu *gpu, VkImageView first, VkImageView second) {
    VkDescriptorSet set = fr_vk_take_set(&gpu->device, &gpu->slot->streaming, gpu->layouts.pictures);
    if (set) {
        fr_vk_write_texture(&gpu->device, set, 0, 0, first, gpu->nearest);
        fr_vk_write_texture(&gpu->device, set, 0, 1, second, gpu->nearest);
        bind_sets(gpu, gpu->layouts.of_lists, set);
    }
    return set != VK_NULL_HANDLE;
}

static bool bind_image(fr_vk_gpu *gpu, fr_frame_target image) {
    return bind_picture(gpu, &gpu->slot->streaming, fr_vk_image_of(gpu, image)->image.view, gpu->nearest);
}

bool fr_vk_draw_picture(fr_vk_gpu *gpu, fr_vk_pipeline_key key, VkImageView picture) {
    // Those of mipmaps are many, and go with what staged their textures.
    fr_vk_arena *arena = key.program == FR_VK_MIPMAP ? &gpu->slot->staging : &gpu->slot->streaming;
    return bind_picture(gpu, arena, picture, gpu->clamping) && draw_scenery(gpu, key, over_everything, 3, 1);
}

bool fr_vk_draw_filter(fr_vk_gpu *gpu, const fr_frame_pass *pass) {
    const fr_vk_pipeline_key key = {.program = FR_VK_FILTER,
                                    .shape = pass->filter,
                                    .features = pass->reads & pass->writes ? FR_VK_BLENDED | FR_VK_ADDS : 0};
    return bind_pictures(gpu, fr_vk_image_of(gpu, pass->inputs[0])->image.view,
                         fr_vk_image_of(gpu, pass->inputs[1])->image.view) &&
           draw_scenery(gpu, key, over_everything, 3, 1);
}

static bool draw_ground(fr_vk_gpu *gpu, const fr_frame_pass *pass, const fr_frame_draw *draw) {
    const fr_vk_pipeline_key key = {
        .program = FR_VK_GROUND_SHADOW, .features = FR_VK_BLENDED | FR_VK_GROUND, .clamps_depth = draw->clamps_depth};
    return bind_image(gpu, FR_TARGET_GROUND) && draw_scenery(gpu, key, state_of(pass, draw), 6, 1);
}

static bool draw_edges(fr_vk_gpu *gpu) {
    return bind_image(gpu, FR_TARGET_EDGES) &&
           draw_scenery(gpu, (fr_vk_pipeline_key){.program = FR_VK_EDGES, .features = FR_VK_BLENDED}, over_everything,
                        3, 1);
}

static bool draw_sky(fr_vk_gpu *gpu) {
    const fr_vk_environment *cubes = &gpu->environment;
    const uint32_t features = gpu->frame->lighting.environment ? FR_VK_ENVIRONMENT : 0;
    return fr_vk_draw_picture(gpu, (fr_vk_pipeline_key){.program = FR_VK_SKY, .features = features},
                              cubes->sky.view ? cubes->sky.view : cubes->blurred.view);
}

static bool draw_grid(fr_vk_gpu *gpu, const fr_frame_pass *pass, const fr_frame_draw *draw) {
    const fr_vk_pipeline_key key = {
        .program = FR_VK_GRID,
        .features = FR_VK_BLENDED | shadow_features(&gpu->frame->lighting),
        .clamps_depth = draw->clamps_depth,
    };
    bind_sets(gpu, gpu->layouts.of_scenery, VK_NULL_HANDLE);
    return draw_scenery(gpu, key, state_of(pass, draw), 6, 1);
}

bool fr_vk_draw_finish(fr_vk_gpu *gpu, const fr_vk_image *source, fr_vk_finish finish) {
    const fr_vk_program program = source->desc.samples == VK_SAMPLE_COUNT_1_BIT ? FR_VK_FINISH : FR_VK_FINISH_SAMPLES;
    FR_VK_RECORD(gpu, PushConstants, gpu->layouts.of_scenery, FR_VK_PUSHED_STAGES, 0, sizeof finish, &finish);
    const uint32_t features = finish.weight < 1 ? FR_VK_BLENDED | FR_VK_ADDS : 0;
    return fr_vk_draw_picture(gpu, (fr_vk_pipeline_key){.program = program, .features = features}, source->view);
}

bool fr_vk_draw_composite(fr_vk_gpu *gpu, fr_vk_composite composite) {
    const fr_vk_image *color = &gpu->targets[FR_VK_SCENE_COLOR].image;
    if (!bind_pictures(gpu, color->view, gpu->targets[FR_VK_SCENE_DEPTH].image.view)) {
        return false;
    }
    FR_VK_RECORD(gpu, PushConstants, gpu->layouts.of_lists, FR_VK_PUSHED_STAGES, 0, sizeof composite, &composite);
    const fr_vk_program program =
        color->desc.samples == VK_SAMPLE_COUNT_1_BIT ? FR_VK_BLEND_LISTS : FR_VK_BLEND_LISTS_SAMPLES;
    return draw_scenery(gpu, (fr_vk_pipeline_key){.program = program, .features = FR_VK_BLENDED | FR_VK_ADDS},
                        over_everything, 3, 1);
}

static bool draw_overlay(fr_vk_gpu *gpu) {
    const fr_frame *frame = gpu->frame;
    fr_vk_span marks;
    if (!fr_vk_take_copy(&gpu->device, &gpu->slot->streaming, frame->overlay.items,
                         frame->overlay.count * sizeof(fr_frame_mark), "the overlay", &marks)) {
        return false;
    }
    FR_VK_RECORD(gpu, PushConstants, gpu->layouts.of_scenery, FR_VK_PUSHED_STAGES, 0, sizeof marks.address,
                 &marks.address);
    return draw_scenery(gpu, (fr_vk_pipeline_key){.program = FR_VK_OVERLAY, .features = FR_VK_BLENDED}, over_everything,
                        6, (uint32_t)frame->overlay.count);
}

// ---- A pass ---------------------------------------------------------------------------------------------------------

static void set_querying(const fr_vk_gpu *gpu, bool wanted, bool *querying) {
    fr_vk_result *result = gpu->result;
    if (wanted && !*querying) {
        FR_VK_RECORD(gpu, BeginQuery, gpu->slot->queries, result->first_query + result->query_count, 0);
    } else if (*querying && !wanted) {
        FR_VK_RECORD(gpu, EndQuery, gpu->slot->queries, result->first_query + result->query_count++);
    }
    *querying = wanted;
}

static void set_scissor(const fr_vk_gpu *gpu, const fr_frame_pass *pass, VkRect2D area) {
    const fr_frame_area own = pass->scissor ? *pass->scissor : (fr_frame_area){0, 0, pass->width, pass->height};
    const uint32_t x = FR_MAX(own.x, (uint32_t)area.offset.x);
    const uint32_t y = FR_MAX(own.y, (uint32_t)area.offset.y);
    const uint32_t right = FR_MIN(own.x + own.width, (uint32_t)area.offset.x + area.extent.width);
    const uint32_t bottom = FR_MIN(own.y + own.height, (uint32_t)area.offset.y + area.extent.height);
    const VkRect2D both = {{(int32_t)x, (int32_t)y}, {FR_MAX(right, x) - x, FR_MAX(bottom, y) - y}};
    FR_VK_RECORD(gpu, SetScissor, 0, 1, &both);
}

static bool draw_one(fr_vk_gpu *gpu, const fr_frame_pass *pass, const fr_frame_draw *draw) {
    switch (draw->kind) {
    case FR_DRAW_BATCH:
        return draw_batch(gpu, pass, draw);
    case FR_DRAW_SKY:
        return draw_sky(gpu);
    case FR_DRAW_PHOTO: // opaque black behind it makes its alpha 1
        return fr_vk_draw_finish(gpu, &gpu->slot->photo, (fr_vk_finish){{0, 0, 0, 1}, .weight = 1, .brightest = 1});
    case FR_DRAW_GRID:
        return draw_grid(gpu, pass, draw);
    case FR_DRAW_GROUND:
        return draw_ground(gpu, pass, draw);
    case FR_DRAW_EDGES:
        return draw_edges(gpu);
    case FR_DRAW_OVERLAY:
        return draw_overlay(gpu);
    default:
        return true; // the mean is what the pass starts from
    }
}

// Each run of batches before the camera has a query, of whether any surface shows.
bool fr_vk_draw_pass(fr_vk_gpu *gpu, const fr_frame_pass *pass) {
    bool drawn = true;
    bool querying = false;
    set_scissor(gpu, pass, (VkRect2D){.extent = {pass->width, pass->height}});
    for (const fr_frame_draw *draw = pass->draws; drawn && draw < pass->draws + pass->draw_count; draw++) {
        if (!(pass->sorts && draw->blends)) {
            set_querying(gpu, draw->kind == FR_DRAW_BATCH && fr_pass_decides_hit(pass), &querying);
            drawn = draw_one(gpu, pass, draw);
        }
    }
    set_querying(gpu, false, &querying);
    return drawn;
}

bool fr_vk_draw_sorted(fr_vk_gpu *gpu, const fr_frame_pass *pass, VkRect2D area) {
    set_scissor(gpu, pass, area);
    bool drawn = true;
    gpu->is_listing = true;
    for (const fr_frame_draw *draw = pass->draws; drawn && draw < pass->draws + pass->draw_count; draw++) {
        if (draw->blends && draw->kind != FR_DRAW_BATCH) {
            const fr_vk_sorted_scenery pushed = {gpu->lists.span.address, (uint32_t)(draw - pass->draws)};
            FR_VK_RECORD(gpu, PushConstants, gpu->layouts.of_scenery, FR_VK_PUSHED_STAGES, 0, sizeof pushed, &pushed);
        }
        drawn = !draw->blends || draw_one(gpu, pass, draw);
    }
    gpu->is_listing = false;
    return drawn;
}

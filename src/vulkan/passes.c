// Records a frame's passes, and the copies of their outputs.
//
// Matrices are uploaded as they lie in memory, and no shader remaps depth. A pass through the camera has a flipped
// viewport and counter-clockwise front faces. A shadow map's is not flipped, so its front faces are clockwise. Filters,
// the mean of the samples and the overlay are not flipped either.
#include "base/half.h"
#include "base/image.h"
#include "vulkan/gpu.h"

#define DEPTH FR_VK_COLORS_A_PASS

typedef struct pass_desc {
    const fr_vk_image *targets[DEPTH + 1]; // colours by location, and then depth; NULL where there is none
    bool by_camera;                        // so its viewport is flipped, and its depth is the view's
    uint32_t level, layer;                 // of a texture, or of the shadow maps
    float clear_red;
    bool is_layered; // so each colour's layer is its location
    bool loads;      // its targets, which are ready to sample; otherwise it clears them
} pass_desc;

static uint32_t layer_of(const pass_desc *desc, uint32_t location) {
    return desc->is_layered ? location : desc->layer;
}

static bool begin_pass(fr_vk_gpu *gpu, const pass_desc *desc) {
    gpu->pass = (fr_vk_pass_key){0};
    VkRenderingAttachmentInfo attachments[DEPTH + 1];
    VkRect2D whole = {0};
    for (uint32_t i = 0; i <= DEPTH; i++) {
        const fr_vk_image *image = desc->targets[i];
        attachments[i] = (VkRenderingAttachmentInfo){
            VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageLayout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
            .loadOp = desc->loads ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_CLEAR};
        if (!image) {
            continue;
        }
        attachments[i].imageView =
            fr_vk_view_part(&gpu->device, &gpu->slot->streaming, image, desc->level, layer_of(desc, i));
        if (!attachments[i].imageView) {
            return false;
        }
        if (i < DEPTH) {
            gpu->pass.colors[i] = image->desc.format;
            gpu->pass.color_count = i + 1;
            attachments[i].clearValue.color.float32[0] = desc->clear_red;
        } else {
            gpu->pass.depth = image->desc.format;
            attachments[i].clearValue.depthStencil.depth =
                desc->by_camera && gpu->frame->view.convention.reversed_depth ? 0 : 1;
            attachments[i].storeOp =
                image->desc.usage & FR_VK_SAMPLED ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_DONT_CARE;
        }
        gpu->pass.samples = image->desc.samples;
        whole.extent =
            (VkExtent2D){FR_MAX(image->desc.width >> desc->level, 1), FR_MAX(image->desc.height >> desc->level, 1)};
        fr_vk_transition(gpu, image, desc->level, layer_of(desc, i), desc->loads ? FR_VK_TO_SAMPLE : FR_VK_FRESH,
                         FR_VK_TO_DRAW);
    }
    const VkRenderingInfo info = {VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = whole,
                                  .layerCount = 1,
                                  .colorAttachmentCount = gpu->pass.color_count,
                                  .pColorAttachments = attachments,
                                  .pDepthAttachment = desc->targets[DEPTH] ? &attachments[DEPTH] : NULL};
    const float width = (float)whole.extent.width;
    const float height = (float)whole.extent.height;
    const VkViewport viewport = {0, desc->by_camera ? height : 0, width, desc->by_camera ? -height : height, 0, 1};
    FR_VK_RECORD(gpu, BeginRendering, &info);
    FR_VK_RECORD(gpu, SetViewport, 0, 1, &viewport);
    FR_VK_RECORD(gpu, SetScissor, 0, 1, &whole);
    return true;
}

// Leaves each target ready for its other use. A frame that fails is never submitted, so its pass may be left open.
static bool end_pass(const fr_vk_gpu *gpu, const pass_desc *desc) {
    gpu->device.vk.CmdEndRendering(gpu->slot->commands);
    for (uint32_t i = 0; i <= DEPTH; i++) {
        const fr_vk_image *image = desc->targets[i];
        if (image && image->desc.usage != FR_VK_DEPTH_TARGET) {
            fr_vk_transition(gpu, image, desc->level, layer_of(desc, i), FR_VK_TO_DRAW,
                             image->desc.usage & FR_VK_SAMPLED ? FR_VK_TO_SAMPLE : FR_VK_TO_READ);
        }
    }
    return true;
}

// A blit would do for even sizes, but misses texels of an odd one.
bool fr_vk_record_mipmap(fr_vk_gpu *gpu, const fr_vk_image *texture, uint32_t level, uint32_t face) {
    const pass_desc desc = {{texture}, .level = level, .layer = face};
    VkImageView larger = fr_vk_view_part(&gpu->device, &gpu->slot->streaming, texture, level - 1, face);
    return larger && begin_pass(gpu, &desc) &&
           fr_vk_draw_picture(gpu, (fr_vk_pipeline_key){.program = FR_VK_MIPMAP}, larger) && end_pass(gpu, &desc);
}

bool fr_vk_record_listing(fr_vk_gpu *gpu, const fr_frame_pass *pass, VkRect2D area) {
    const pass_desc desc = {{[DEPTH] = &gpu->targets[FR_VK_SCENE_DEPTH].image}, .by_camera = true, .loads = true};
    if (!begin_pass(gpu, &desc)) {
        return false;
    }
    return fr_vk_draw_sorted(gpu, pass, area) && end_pass(gpu, &desc);
}

bool fr_vk_record_composite(fr_vk_gpu *gpu, const fr_vk_image *target, VkRect2D area, fr_vk_composite composite) {
    const pass_desc desc = {{target}, .loads = area.offset.x || area.offset.y || composite.first_step};
    if (!begin_pass(gpu, &desc)) {
        return false;
    }
    FR_VK_RECORD(gpu, SetScissor, 0, 1, &area);
    return fr_vk_draw_composite(gpu, composite) && end_pass(gpu, &desc);
}

// A frame that is never submitted takes all the targets with it, so no key is left for a map that was not drawn.
static bool record_shadow(fr_vk_gpu *gpu, const fr_frame_pass *pass) {
    const fr_frame_lighting *lighting = &gpu->frame->lighting;
    const uint32_t faces = lighting->shadows[pass->shadow].face_count;
    const uint32_t first = fr_vk_layers_before(lighting, pass->shadow, faces);
    fr_vk_target *maps = &gpu->targets[faces == 6 ? FR_VK_CUBE_MAPS : FR_VK_FLAT_MAPS];
    const uint64_t key = gpu->frame->shadow_views[pass->shadow].key;
    if (maps->keys[first / faces] == key) {
        return true;
    }
    maps->keys[first / faces] = pass->face == faces - 1 ? key : 0;
    const pass_desc desc = {{[DEPTH] = &maps->image}, .layer = first + pass->face};
    return (pass->face > 0 || fr_vk_stream_casters(gpu, pass->shadow)) && begin_pass(gpu, &desc) &&
           fr_vk_draw_pass(gpu, pass) && end_pass(gpu, &desc);
}

static bool record_surfaces(fr_vk_gpu *gpu, const fr_frame_pass *pass) {
    fr_vk_target *depths = &gpu->targets[FR_VK_IMAGE_DEPTHS + (pass->output - FR_FIRST_IMAGE)];
    const pass_desc desc = {{&fr_vk_image_of(gpu, pass->output)->image, [DEPTH] = &depths->image},
                            .by_camera = true,
                            .clear_red = gpu->frame->filters.occlusion.miss};
    return fr_vk_fit_depths(gpu, depths, pass) && begin_pass(gpu, &desc) && fr_vk_draw_pass(gpu, pass) &&
           end_pass(gpu, &desc);
}

static bool record_filter(fr_vk_gpu *gpu, const fr_frame_pass *pass) {
    fr_vk_target *target =
        pass->output == FR_TARGET_AO ? &gpu->slot->outputs[FR_TARGET_AO] : fr_vk_image_of(gpu, pass->output);
    pass_desc desc = {.is_layered = true, .loads = pass->reads & pass->writes};
    for (uint32_t layer = 0; layer < target->image.desc.layers; layer++) {
        desc.targets[layer] = &target->image;
    }
    if (pass->output == FR_TARGET_GROUND) {
        target->keys[0] = gpu->frame->rounds.ground_key;
    }
    return begin_pass(gpu, &desc) && fr_vk_draw_filter(gpu, pass) && end_pass(gpu, &desc);
}

// The colour so far, and what it still needs on its way to the next target.
typedef struct pending_color {
    const fr_vk_image *source;
    fr_vk_finish finish;
} pending_color;

// A sample gives no more than bytes could show, or a bright edge would be hard.
static bool draw_color(fr_vk_gpu *gpu, pending_color color, float weight) {
    color.finish.brightest = fr_format_has_bytes(gpu->frame->outputs[FR_TARGET_COLOR]->format) ? 1 : FR_LARGEST_HALF;
    color.finish.weight = weight;
    return fr_vk_draw_finish(gpu, color.source, color.finish);
}

static bool record_average(fr_vk_gpu *gpu, const fr_frame_pass *pass, pending_color *color) {
    fr_vk_target *mean = &gpu->targets[FR_VK_MEAN];
    const pass_desc desc = {{&mean->image}, .loads = pass->reads & pass->writes};
    const pending_color shot = *color;
    *color = (pending_color){&mean->image};
    return fr_vk_fit(gpu, mean, FR_VK_SCENE_FORMAT, 1, FR_VK_COLOR_TARGET | FR_VK_SAMPLED) && begin_pass(gpu, &desc) &&
           draw_color(gpu, shot, pass->weight) && end_pass(gpu, &desc);
}

// Also makes them, but for outputs.
static bool choose_targets(fr_vk_gpu *gpu, const fr_frame_pass *pass, pass_desc *desc) {
    fr_vk_target *targets = gpu->targets;
    if (pass->kind == FR_PASS_MEASURE) {
        *desc = (pass_desc){{[DEPTH] = &targets[FR_VK_MEASURING_DEPTH].image}, .by_camera = true};
        for (uint32_t i = FR_TARGET_DEPTH; i <= FR_TARGET_BARYCENTRICS; i++) {
            desc->targets[i - FR_TARGET_DEPTH] = fr_has_target(pass->writes, i) ? &gpu->slot->outputs[i].image : NULL;
        }
        return fr_vk_fit(gpu, &targets[FR_VK_MEASURING_DEPTH], FR_VK_DEPTH_FORMAT, 1, FR_VK_DEPTH_TARGET);
    }
    if (pass->kind == FR_PASS_COLOR) {
        *desc = (pass_desc){{&targets[FR_VK_SCENE_COLOR].image, [DEPTH] = &targets[FR_VK_SCENE_DEPTH].image},
                            .by_camera = true};
        return fr_vk_fit(gpu, &targets[FR_VK_SCENE_COLOR], FR_VK_SCENE_FORMAT, pass->samples,
                         FR_VK_COLOR_TARGET | FR_VK_SAMPLED) &&
               fr_vk_fit(gpu, &targets[FR_VK_SCENE_DEPTH], FR_VK_DEPTH_FORMAT, pass->samples,
                         FR_VK_DEPTH_TARGET | (pass->sorts ? FR_VK_SAMPLED : 0));
    }
    *desc = (pass_desc){{&targets[FR_VK_COMPOSITE].image}};
    return fr_vk_fit(gpu, &targets[FR_VK_COMPOSITE], FR_VK_SCENE_FORMAT, 1, FR_VK_COLOR_TARGET | FR_VK_SAMPLED);
}

static bool fill_backdrop(fr_vk_gpu *gpu, const fr_frame_pass *pass) {
    const fr_vk_image *backdrop = &gpu->targets[FR_VK_BACKDROP].image;
    bool filled = fr_vk_record_sorted(gpu, pass, backdrop);
    for (uint32_t level = 1; filled && level < backdrop->desc.levels; level++) {
        filled = fr_vk_record_mipmap(gpu, backdrop, level, 0);
    }
    return filled;
}

static bool blend_sorted(fr_vk_gpu *gpu, const fr_frame_pass *pass, pending_color *color) {
    if (fr_has_target(pass->writes, FR_TARGET_BACKDROP)) {
        return fill_backdrop(gpu, pass);
    }
    fr_vk_target *target = &gpu->targets[FR_VK_BLENDED_COLOR];
    *color = (pending_color){&target->image};
    return fr_vk_fit(gpu, target, FR_VK_SCENE_FORMAT, 1, FR_VK_COLOR_TARGET | FR_VK_SAMPLED) &&
           fr_vk_record_sorted(gpu, pass, &target->image);
}

// A pass that draws over the colour gets its samples' mean, in a target of its own where it is still linear.
static bool record_pass(fr_vk_gpu *gpu, const fr_frame_pass *pass, pending_color *color) {
    pass_desc desc;
    if (!choose_targets(gpu, pass, &desc) || !begin_pass(gpu, &desc)) {
        return false;
    }
    if (pass->kind == FR_PASS_OVERLAY) {
        if (!draw_color(gpu, *color, 1)) {
            return false;
        }
        *color = (pending_color){desc.targets[0]};
    }
    return fr_vk_draw_pass(gpu, pass) && end_pass(gpu, &desc) && (!pass->sorts || blend_sorted(gpu, pass, color));
}

// ---- Outputs --------------------------------------------------------------------------------------------------------

static bool store_color(fr_vk_gpu *gpu, pending_color color) {
    const fr_vk_output *output = &gpu->result->outputs[FR_TARGET_COLOR];
    color.finish.unpremultiplies = gpu->frame->background.w < 1;
    color.finish.encodes = fr_format_has_bytes(output->wanted.format);
    const pass_desc desc = {{&gpu->slot->outputs[FR_TARGET_COLOR].image}};
    return !output->wanted.pixels || (begin_pass(gpu, &desc) && draw_color(gpu, color, 1) && end_pass(gpu, &desc));
}

static void copy_outputs(const fr_vk_gpu *gpu) {
    for (uint32_t i = 0; i < FR_OUTPUT_COUNT; i++) {
        const fr_vk_output *output = &gpu->result->outputs[i];
        const VkBufferImageCopy copy = {output->copy.offset, .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                        .imageExtent = {output->wanted.width, output->wanted.height, 1}};
        if (output->wanted.pixels) {
            FR_VK_RECORD(gpu, CopyImageToBuffer, gpu->slot->outputs[i].image.handle,
                         VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, output->copy.buffer, 1, &copy);
        }
    }
}

bool fr_vk_record_passes(fr_vk_gpu *gpu) {
    const fr_frame *frame = gpu->frame;
    bool recorded = fr_vk_fit_frame(gpu);
    pending_color color = {&gpu->targets[FR_VK_SCENE_COLOR].image, {frame->background}};
    for (uint32_t i = 0; recorded && i < frame->pass_count; i++) {
        const fr_frame_pass *pass = &frame->passes[i];
        recorded = pass->kind == FR_PASS_SHADOW     ? record_shadow(gpu, pass)
                   : pass->kind == FR_PASS_SURFACES ? record_surfaces(gpu, pass)
                   : pass->kind == FR_PASS_FILTER   ? record_filter(gpu, pass)
                   : pass->kind == FR_PASS_AVERAGE  ? record_average(gpu, pass, &color)
                                                    : record_pass(gpu, pass, &color);
    }
    if (!recorded || !store_color(gpu, color)) {
        return false;
    }
    copy_outputs(gpu);
    return true;
}

// Records a frame's passes, and the copies of their outputs.
#include "base/image.h"
#include "vulkan/gpu.h"

#include <string.h>

#define SCENE_FORMAT VK_FORMAT_R16G16B16A16_SFLOAT
#define COLOR_TARGET VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
#define DEPTH_TARGET VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
#define SAMPLED VK_IMAGE_USAGE_SAMPLED_BIT

// ---- Targets --------------------------------------------------------------------------------------------------------

void fr_vk_target_release(fr_vk_device *device, fr_vk_target *target) {
    fr_vk_image_destroy(device, &target->image);
    fr_vk_arena_release(device, &target->memory);
}

static bool is_as_described(const fr_vk_target *target, fr_vk_image_desc desc) {
    return memcmp(&target->image.desc, &desc, sizeof desc) == 0;
}

static bool remake(fr_vk_gpu *gpu, fr_vk_target *target, fr_vk_image_desc desc, const char *what) {
    if (target->image.handle && !fr_vk_wait_idle(&gpu->device)) {
        return false;
    }
    fr_vk_target_release(&gpu->device, target);
    return fr_vk_image_create(&gpu->device, &target->memory, desc, what, &target->image);
}

// To the frame's size.
static bool fit(fr_vk_gpu *gpu, fr_vk_target *target, VkFormat format, uint32_t samples, VkImageUsageFlags usage) {
    const fr_vk_image_desc desc = {
        format, gpu->frame->width,    gpu->frame->height, 1, 1, (VkSampleCountFlagBits)samples,
        usage,  VK_IMAGE_VIEW_TYPE_2D};
    return is_as_described(target, desc) || remake(gpu, target, desc, "a picture");
}

// Shaders that can read shadow maps must be given some, so a frame with none of a kind keeps the last, or a tiny one.
static bool fit_shadow_maps(fr_vk_gpu *gpu, uint32_t face_count) {
    const fr_frame_lighting *lighting = &gpu->frame->lighting;
    const bool cubes = face_count == 6;
    fr_vk_target *target = &gpu->targets[cubes ? FR_VK_CUBE_MAPS : FR_VK_FLAT_MAPS];
    const uint32_t layers = fr_vk_layers_before(lighting, lighting->shadow_count, face_count);
    uint32_t size = 1;
    for (uint32_t i = 0; i < lighting->shadow_count; i++) {
        size = lighting->shadows[i].face_count == face_count ? lighting->shadows[i].size : size;
    }
    const fr_vk_image_desc desc = {
        .format = FR_VK_DEPTH_FORMAT,
        .width = size,
        .height = size,
        .levels = 1,
        .layers = FR_MAX(layers, face_count),
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = DEPTH_TARGET | SAMPLED,
        .type = cubes ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_2D_ARRAY,
    };
    if (layers ? !is_as_described(target, desc) : !target->image.handle) {
        if (!remake(gpu, target, desc, "a shadow map")) {
            return false;
        }
        fr_vk_transition(&gpu->device, gpu->slot->commands, &target->image, 1, FR_VK_FRESH, FR_VK_TO_SAMPLE);
    }
    fr_vk_write_texture(&gpu->device, gpu->slot->frame_set,
                        cubes ? FR_VK_BINDING_CUBE_SHADOWS : FR_VK_BINDING_FLAT_SHADOWS, 0, &target->image,
                        gpu->layouts.comparing);
    return true;
}

// Makes a target, and has a set name it for the next pass to read.
static bool fit_readable(fr_vk_gpu *gpu, fr_vk_target_kind kind, uint32_t samples, VkDescriptorSet set,
                         VkSampler sampler) {
    const bool fits = fit(gpu, &gpu->targets[kind], SCENE_FORMAT, samples, COLOR_TARGET | SAMPLED);
    if (fits) {
        fr_vk_write_texture(&gpu->device, set, 0, 0, &gpu->targets[kind].image, sampler);
    }
    return fits;
}

// Makes what a pass draws into, but for shadow maps and outputs.
static bool prepare_pass(fr_vk_gpu *gpu, const fr_frame_pass *pass, VkSampler sampler) {
    const fr_vk_slot *slot = gpu->slot;
    const fr_vk_environment *environment = &gpu->environment;
    switch (pass->kind) {
    case FR_PASS_MEASURE:
        return fit(gpu, &gpu->targets[FR_VK_MEASURING_DEPTH], FR_VK_DEPTH_FORMAT, 1, DEPTH_TARGET);
    case FR_PASS_COLOR:
        fr_vk_write_texture(&gpu->device, slot->sky_set, 0, 0,
                            environment->sky.handle ? &environment->sky : &environment->blurred, sampler);
        return fit_readable(gpu, FR_VK_SCENE_COLOR, pass->samples, slot->scene_set, sampler) &&
               fit(gpu, &gpu->targets[FR_VK_SCENE_DEPTH], FR_VK_DEPTH_FORMAT, pass->samples, DEPTH_TARGET);
    case FR_PASS_OVERLAY:
        return fit_readable(gpu, FR_VK_COMPOSITE, 1, slot->composite_set, sampler);
    default:
        return true;
    }
}

// A set cannot be written once it is bound, so this comes first. Even a frame with no colour renews the frame's set,
// which might name textures that are gone.
static bool prepare_sets(fr_vk_gpu *gpu) {
    const fr_material_map clamped = {.address_u = FR_ADDRESS_CLAMP, .address_v = FR_ADDRESS_CLAMP};
    VkSampler sampler = fr_vk_sampler_for(&gpu->device, &gpu->layouts, &clamped);
    if (!sampler) {
        return false;
    }
    fr_vk_write_texture(&gpu->device, gpu->slot->frame_set, FR_VK_BINDING_BLURRED, 0, &gpu->environment.blurred,
                        sampler);
    bool prepared = fit_shadow_maps(gpu, 1) && fit_shadow_maps(gpu, 6);
    for (uint32_t i = 0; prepared && i < gpu->frame->pass_count; i++) {
        prepared = prepare_pass(gpu, &gpu->frame->passes[i], sampler);
    }
    return prepared;
}

// ---- Passes ---------------------------------------------------------------------------------------------------------

typedef struct pass_desc {
    const fr_vk_image *colors[FR_VK_COLORS_A_PASS], *depth; // NULL where there is none
    bool by_camera;                                         // so its viewport is flipped, and its depth is the view's
    uint32_t level, layer;                                  // of a texture, or of the shadow maps
} pass_desc;

// The slot keeps it until its frame is finished.
static VkImageView view_of(fr_vk_gpu *gpu, const fr_vk_image *image, uint32_t level, uint32_t layer) {
    if (image->desc.type == VK_IMAGE_VIEW_TYPE_2D && image->desc.levels == 1) {
        return image->view;
    }
    fr_vk_slot *slot = gpu->slot;
    if (!FR_VK_MAKE_ROOM(&gpu->device, slot->views)) {
        return VK_NULL_HANDLE;
    }
    return slot->views.items[slot->views.count++] = fr_vk_view_part(&gpu->device, image, level, layer);
}

static bool begin_pass(fr_vk_gpu *gpu, pass_desc desc) {
    fr_vk_device *device = &gpu->device;
    fr_vk_slot *slot = gpu->slot;
    gpu->pass = (fr_vk_pass_key){.has_depth = desc.depth != NULL};
    VkImageView views[FR_VK_COLORS_A_PASS + 1];
    VkClearValue clears[FR_VK_COLORS_A_PASS + 1] = {0};
    const fr_vk_image_desc *shape = NULL; // any target's: they have one size
    uint32_t count = 0;
    for (uint32_t i = 0; i <= FR_VK_COLORS_A_PASS; i++) {
        const fr_vk_image *image = i < FR_VK_COLORS_A_PASS ? desc.colors[i] : desc.depth;
        if (!image) {
            continue;
        }
        shape = &image->desc;
        if (i < FR_VK_COLORS_A_PASS) {
            gpu->pass.colors[i] = shape->format;
            gpu->pass.is_output = (shape->usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) != 0;
        } else {
            clears[count].depthStencil.depth = desc.by_camera && gpu->frame->view.convention.reversed_depth ? 0 : 1;
        }
        views[count] = view_of(gpu, image, desc.level, desc.layer);
        if (!views[count++]) {
            return false;
        }
    }
    gpu->pass.samples = shape->samples;
    const VkRect2D whole = {.extent = {FR_MAX(shape->width >> desc.level, 1), FR_MAX(shape->height >> desc.level, 1)}};
    VkRenderPass pass = fr_vk_pass_for(device, &gpu->pipelines, gpu->pass);
    const VkFramebufferCreateInfo info = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                          NULL,
                                          0,
                                          pass,
                                          count,
                                          views,
                                          whole.extent.width,
                                          whole.extent.height,
                                          1};
    VkFramebuffer framebuffer = VK_NULL_HANDLE;
    if (!pass || !FR_VK_MAKE_ROOM(device, slot->framebuffers) ||
        !FR_VK_CREATE(device, Framebuffer, &info, &framebuffer, "make a framebuffer")) {
        return false;
    }
    slot->framebuffers.items[slot->framebuffers.count++] = framebuffer;
    const VkRenderPassBeginInfo begin = {
        VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, NULL, pass, framebuffer, whole, count, clears};
    const float width = (float)whole.extent.width;
    const float height = (float)whole.extent.height;
    const VkViewport viewport = {0, desc.by_camera ? height : 0, width, desc.by_camera ? -height : height, 0, 1};
    device->vk.CmdBeginRenderPass(slot->commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    device->vk.CmdSetViewport(slot->commands, 0, 1, &viewport);
    device->vk.CmdSetScissor(slot->commands, 0, 1, &whole);
    return true;
}

// A frame that fails is never submitted, so its pass may be left open.
static bool end_pass(const fr_vk_gpu *gpu) {
    gpu->device.vk.CmdEndRenderPass(gpu->slot->commands);
    return true;
}

// A blit would do for even sizes, but misses texels of an odd one.
bool fr_vk_record_mipmap(fr_vk_gpu *gpu, const fr_vk_image *texture, uint32_t level, uint32_t face) {
    fr_vk_device *device = &gpu->device;
    const fr_vk_image larger = {.view = view_of(gpu, texture, level - 1, face)};
    VkSampler sampler = fr_vk_sampler_for(device, &gpu->layouts, &(fr_material_map){0});
    VkDescriptorSet set = fr_vk_take_set(device, &gpu->slot->mipmap_sets, gpu->layouts.of_sets[FR_VK_PICTURE_SET]);
    if (!larger.view || !sampler || !set) {
        return false;
    }
    fr_vk_write_texture(device, set, 0, 0, &larger, sampler);
    return begin_pass(gpu, (pass_desc){{texture}, .level = level, .layer = face}) && fr_vk_draw_mipmap(gpu, set) &&
           end_pass(gpu);
}

// The colour so far, and what it still needs on its way to the next target.
typedef struct pending_color {
    fr_vk_target_kind source;
    fr_vk_finish finish;
} pending_color;

static pass_desc targets_of(const fr_vk_gpu *gpu, const fr_frame_pass *pass) {
    const fr_vk_target *targets = gpu->targets;
    if (pass->kind == FR_PASS_SHADOW) {
        const fr_frame_lighting *lighting = &gpu->frame->lighting;
        const uint32_t faces = lighting->shadows[pass->shadow].face_count;
        return (pass_desc){.depth = &targets[faces == 6 ? FR_VK_CUBE_MAPS : FR_VK_FLAT_MAPS].image,
                           .layer = fr_vk_layers_before(lighting, pass->shadow, faces) + pass->face};
    }
    if (pass->kind == FR_PASS_MEASURE) {
        pass_desc desc = {.depth = &targets[FR_VK_MEASURING_DEPTH].image, .by_camera = true};
        for (uint32_t i = FR_TARGET_DEPTH; i < FR_OUTPUT_COUNT; i++) {
            desc.colors[i - FR_TARGET_DEPTH] =
                fr_has_target(pass->writes, i) ? &gpu->slot->outputs[i].target.image : NULL;
        }
        return desc;
    }
    return pass->kind == FR_PASS_COLOR
               ? (pass_desc){{&targets[FR_VK_SCENE_COLOR].image}, &targets[FR_VK_SCENE_DEPTH].image, .by_camera = true}
               : (pass_desc){{&targets[FR_VK_COMPOSITE].image}};
}

// A pass that draws over the colour gets it tone mapped, in a target of its own where it is still linear.
static bool record_pass(fr_vk_gpu *gpu, const fr_frame_pass *pass, pending_color *color) {
    if (!begin_pass(gpu, targets_of(gpu, pass))) {
        return false;
    }
    if (fr_has_target(pass->reads, FR_TARGET_COLOR)) {
        if (!fr_vk_draw_finish(gpu, color->source, color->finish)) {
            return false;
        }
        *color = (pending_color){FR_VK_COMPOSITE, {.tone_map = FR_TONE_MAP_NONE}};
    }
    return fr_vk_draw_pass(gpu, pass) && end_pass(gpu);
}

// ---- Outputs --------------------------------------------------------------------------------------------------------

static bool prepare_output(fr_vk_gpu *gpu, const fr_image *wanted, fr_vk_output *output) {
    // The shaders encode sRGB themselves.
    static const VkFormat formats[] = {
        [FR_FORMAT_RGBA8_SRGB] = VK_FORMAT_R8G8B8A8_UNORM,
        [FR_FORMAT_BGRA8_SRGB] = VK_FORMAT_B8G8R8A8_UNORM,
        [FR_FORMAT_RGBA16F] = VK_FORMAT_R16G16B16A16_SFLOAT,
        [FR_FORMAT_RGBA32F] = VK_FORMAT_R32G32B32A32_SFLOAT,
        [FR_FORMAT_R32F] = VK_FORMAT_R32_SFLOAT,
        [FR_FORMAT_R32U] = VK_FORMAT_R32_UINT,
        [FR_FORMAT_RGB32F] = VK_FORMAT_R32G32B32A32_SFLOAT, // few devices draw into three
    };
    output->wanted = wanted ? *wanted : (fr_image){0};
    return !wanted ||
           (fit(gpu, &output->target, formats[wanted->format], 1, COLOR_TARGET | VK_IMAGE_USAGE_TRANSFER_SRC_BIT) &&
            fr_vk_take(&gpu->device, &gpu->slot->reading,
                       fr_vk_pixel_bytes(wanted->format) * wanted->width * wanted->height, "a picture", &output->copy));
}

static bool store_color(fr_vk_gpu *gpu, pending_color color) {
    const fr_vk_output *output = &gpu->slot->outputs[FR_TARGET_COLOR];
    color.finish.unpremultiplies = gpu->frame->background.w < 1;
    color.finish.encodes = fr_format_has_bytes(output->wanted.format);
    return !output->wanted.pixels || (begin_pass(gpu, (pass_desc){{&output->target.image}}) &&
                                      fr_vk_draw_finish(gpu, color.source, color.finish) && end_pass(gpu));
}

static void copy_outputs(const fr_vk_gpu *gpu) {
    const fr_vk_functions *vk = &gpu->device.vk;
    const fr_vk_slot *slot = gpu->slot;
    for (const fr_vk_output *output = slot->outputs; output < slot->outputs + FR_OUTPUT_COUNT; output++) {
        const VkBufferImageCopy copy = {output->copy.offset, .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                        .imageExtent = {output->wanted.width, output->wanted.height, 1}};
        if (output->wanted.pixels) {
            vk->CmdCopyImageToBuffer(slot->commands, output->target.image.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                     output->copy.buffer, 1, &copy);
        }
    }
    const VkMemoryBarrier copied = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                                    VK_ACCESS_HOST_READ_BIT};
    vk->CmdPipelineBarrier(slot->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &copied, 0,
                           NULL, 0, NULL);
}

bool fr_vk_record_passes(fr_vk_gpu *gpu) {
    const fr_frame *frame = gpu->frame;
    bool recorded = prepare_sets(gpu);
    for (uint32_t i = 0; recorded && i < FR_OUTPUT_COUNT; i++) {
        recorded = prepare_output(gpu, frame->outputs[i], &gpu->slot->outputs[i]);
    }
    gpu->device.vk.CmdResetQueryPool(gpu->slot->commands, gpu->slot->queries, 0, FR_VK_QUERIES);
    pending_color color = {FR_VK_SCENE_COLOR, {frame->background, frame->tone_map}};
    for (uint32_t i = 0; recorded && i < frame->pass_count; i++) {
        recorded = record_pass(gpu, &frame->passes[i], &color);
    }
    if (!recorded || !store_color(gpu, color)) {
        return false;
    }
    copy_outputs(gpu);
    return true;
}

// A frame's passes: the shadow maps, the scene, its tone map and overlay, and then one for each other output.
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

// Makes what the colour passes draw into and read.
static bool prepare_color(fr_vk_gpu *gpu, VkSampler sampler) {
    const fr_frame *frame = gpu->frame;
    const fr_vk_slot *slot = gpu->slot;
    fr_vk_device *device = &gpu->device;
    fr_vk_target *targets = gpu->targets;
    if (!fit(gpu, &targets[FR_VK_SCENE_COLOR], SCENE_FORMAT, frame->samples, COLOR_TARGET | SAMPLED) ||
        !fit(gpu, &targets[FR_VK_SCENE_DEPTH], FR_VK_DEPTH_FORMAT, frame->samples, DEPTH_TARGET) ||
        (frame->overlay.count && !fit(gpu, &targets[FR_VK_COMPOSITE], SCENE_FORMAT, 1, COLOR_TARGET | SAMPLED))) {
        return false;
    }
    const fr_vk_environment *environment = &gpu->environment;
    fr_vk_write_texture(device, slot->sky_set, 0, 0,
                        environment->sky.handle ? &environment->sky : &environment->blurred, sampler);
    fr_vk_write_texture(device, slot->scene_set, 0, 0, &targets[FR_VK_SCENE_COLOR].image, sampler);
    if (frame->overlay.count) {
        fr_vk_write_texture(device, slot->composite_set, 0, 0, &targets[FR_VK_COMPOSITE].image, sampler);
    }
    return true;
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
    return (!gpu->frame->color || prepare_color(gpu, sampler)) && fit_shadow_maps(gpu, 1) && fit_shadow_maps(gpu, 6);
}

// ---- Passes ---------------------------------------------------------------------------------------------------------

typedef struct pass_desc {
    const fr_vk_image *color, *depth;
    bool by_camera;        // so its viewport is flipped, and its depth is the view's
    uint32_t level, layer; // of a texture, or of the shadow maps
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
    const fr_vk_image *first = desc.color ? desc.color : desc.depth;
    const fr_vk_image_desc *shape = &first->desc;
    gpu->pass = (fr_vk_pass_key){desc.color ? shape->format : VK_FORMAT_UNDEFINED, desc.depth != NULL, shape->samples,
                                 (shape->usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) != 0};
    const uint32_t count = desc.color && desc.depth ? 2 : 1;
    const VkImageView views[2] = {view_of(gpu, first, desc.level, desc.layer),
                                  desc.depth ? desc.depth->view : VK_NULL_HANDLE};
    VkClearValue clears[2] = {0};
    if (desc.depth) {
        clears[count - 1].depthStencil.depth = desc.by_camera && gpu->frame->view.convention.reversed_depth ? 0 : 1;
    }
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
    if (!pass || !views[0] || !FR_VK_MAKE_ROOM(device, slot->framebuffers) ||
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
    return begin_pass(gpu, (pass_desc){texture, .level = level, .layer = face}) && fr_vk_draw_mipmap(gpu, set) &&
           end_pass(gpu);
}

static bool draw_shadow_face(fr_vk_gpu *gpu, uint32_t shadow, uint32_t face) {
    const fr_frame_lighting *lighting = &gpu->frame->lighting;
    const uint32_t face_count = lighting->shadows[shadow].face_count;
    const fr_vk_image *maps = &gpu->targets[face_count == 6 ? FR_VK_CUBE_MAPS : FR_VK_FLAT_MAPS].image;
    const uint32_t layer = fr_vk_layers_before(lighting, shadow, face_count) + face;
    return begin_pass(gpu, (pass_desc){.depth = maps, .layer = layer}) && fr_vk_draw_casters(gpu, shadow, face) &&
           end_pass(gpu);
}

// The overlay blends onto premultiplied colours in linear light, so it needs a target between the other two.
static bool finish_color(fr_vk_gpu *gpu, const fr_vk_image *output) {
    const fr_frame *frame = gpu->frame;
    fr_vk_finish finish = {frame->background, frame->exposure, frame->tone_map};
    fr_vk_target_kind source = FR_VK_SCENE_COLOR;
    if (frame->overlay.count) {
        if (!begin_pass(gpu, (pass_desc){&gpu->targets[FR_VK_COMPOSITE].image}) ||
            !fr_vk_draw_finish(gpu, source, finish) || !fr_vk_draw_overlay(gpu) || !end_pass(gpu)) {
            return false;
        }
        finish = (fr_vk_finish){.exposure = 1, .tone_map = FR_TONE_MAP_NONE};
        source = FR_VK_COMPOSITE;
    }
    finish.unpremultiplies = frame->background.w < 1;
    finish.encodes = fr_format_has_bytes(frame->color->format);
    return begin_pass(gpu, (pass_desc){output}) && fr_vk_draw_finish(gpu, source, finish) && end_pass(gpu);
}

static bool draw_color(fr_vk_gpu *gpu, const fr_vk_image *output) {
    const fr_frame_lighting *lighting = &gpu->frame->lighting;
    for (uint32_t shadow = 0; shadow < lighting->shadow_count; shadow++) {
        for (uint32_t face = 0; face < lighting->shadows[shadow].face_count; face++) {
            if (!draw_shadow_face(gpu, shadow, face)) {
                return false;
            }
        }
    }
    const pass_desc scene = {&gpu->targets[FR_VK_SCENE_COLOR].image, &gpu->targets[FR_VK_SCENE_DEPTH].image,
                             .by_camera = true};
    return begin_pass(gpu, scene) && fr_vk_draw_scene(gpu) && end_pass(gpu) && finish_color(gpu, output);
}

// Always with one sample, at the pixel's centre.
static bool draw_measure(fr_vk_gpu *gpu, uint32_t measure, const fr_vk_image *output) {
    fr_vk_target *depth = &gpu->targets[FR_VK_MEASURING_DEPTH];
    return fit(gpu, depth, FR_VK_DEPTH_FORMAT, 1, DEPTH_TARGET) &&
           begin_pass(gpu, (pass_desc){output, &depth->image, .by_camera = true}) && fr_vk_draw_measure(gpu, measure) &&
           end_pass(gpu);
}

// ---- Outputs --------------------------------------------------------------------------------------------------------

// The shaders encode sRGB themselves, and write a measure as its bits.
static VkFormat format_of(fr_format format, uint32_t measure) {
    static const VkFormat colors[] = {[FR_FORMAT_RGBA8_SRGB] = VK_FORMAT_R8G8B8A8_UNORM,
                                      [FR_FORMAT_BGRA8_SRGB] = VK_FORMAT_B8G8R8A8_UNORM,
                                      [FR_FORMAT_RGBA16F] = VK_FORMAT_R16G16B16A16_SFLOAT,
                                      [FR_FORMAT_RGBA32F] = VK_FORMAT_R32G32B32A32_SFLOAT};
    return measure == FR_VK_MEASURE_NOTHING  ? colors[format]
           : measure == FR_VK_MEASURE_NORMAL ? VK_FORMAT_R32G32B32A32_UINT
                                             : VK_FORMAT_R32_UINT;
}

static bool draw_output(fr_vk_gpu *gpu, uint32_t measure) {
    fr_vk_slot *slot = gpu->slot;
    fr_vk_output *output = &slot->outputs[measure];
    const fr_image *wanted = &output->wanted;
    const fr_vk_image *image = &output->target.image;
    const size_t size = fr_pixel_bytes(wanted->format) * wanted->width * wanted->height;
    if (!fit(gpu, &output->target, format_of(wanted->format, measure), 1,
             COLOR_TARGET | VK_IMAGE_USAGE_TRANSFER_SRC_BIT) ||
        !fr_vk_take(&gpu->device, &slot->reading, size, "a picture", &output->copy) ||
        !(measure == FR_VK_MEASURE_NOTHING ? draw_color(gpu, image) : draw_measure(gpu, measure, image))) {
        return false;
    }
    const VkBufferImageCopy copy = {output->copy.offset, .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                    .imageExtent = {wanted->width, wanted->height, 1}};
    gpu->device.vk.CmdCopyImageToBuffer(slot->commands, image->handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                        output->copy.buffer, 1, &copy);
    return true;
}

bool fr_vk_record_passes(fr_vk_gpu *gpu) {
    const fr_vk_functions *vk = &gpu->device.vk;
    const fr_frame *frame = gpu->frame;
    fr_vk_slot *slot = gpu->slot;
    if (!prepare_sets(gpu)) {
        return false;
    }
    vk->CmdResetQueryPool(slot->commands, slot->queries, 0, FR_VK_QUERIES);
    const fr_image *const wanted[FR_VK_OUTPUTS] = {[FR_VK_MEASURE_NOTHING] = frame->color,
                                                   [FR_VK_MEASURE_DEPTH] = frame->depth,
                                                   [FR_VK_MEASURE_ID] = frame->ids,
                                                   [FR_VK_MEASURE_FACE] = frame->face_ids,
                                                   [FR_VK_MEASURE_NORMAL] = frame->normals};
    for (uint32_t i = 0; i < FR_VK_OUTPUTS; i++) {
        slot->outputs[i].wanted = wanted[i] ? *wanted[i] : (fr_image){0};
        if (wanted[i] && !draw_output(gpu, i)) {
            return false;
        }
    }
    const VkMemoryBarrier copied = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                                    VK_ACCESS_HOST_READ_BIT};
    vk->CmdPipelineBarrier(slot->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &copied, 0,
                           NULL, 0, NULL);
    return true;
}

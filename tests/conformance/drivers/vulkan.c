// Vulkan 1.3 on lavapipe, whose one kind of memory the host can see. Images stay in the general layout.
#include "vulkan_state.h"

// All that goes to the device and comes back, in one buffer.
typedef struct exchange {
    targets out;
    scene in;
} exchange;

static VkInstance instance;
static VkDevice device;
static VkQueue queue;
static VkCommandPool pool;
static VkCommandBuffer commands;
static VkDescriptorSetLayout set_layout;
static VkPipelineLayout layout;
static VkBuffer buffer;
static exchange *mapped;

// ---- The device -----------------------------------------------------------------------------------------------------

static VkPhysicalDevice find_lavapipe(void) {
    VkPhysicalDevice found[16];
    uint32_t count = COUNT_OF(found);
    if (vkEnumeratePhysicalDevices(instance, &count, found) < 0) {
        return VK_NULL_HANDLE;
    }
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(found[i], &properties);
        if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU && properties.vendorID == VK_VENDOR_ID_MESA) {
            return found[i];
        }
    }
    return VK_NULL_HANDLE;
}

static bool create_device(VkPhysicalDevice physical) {
    const char *const extensions[] = {VK_EXT_LINE_RASTERIZATION_EXTENSION_NAME, VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME};
    VkPhysicalDeviceLineRasterizationFeaturesEXT lines = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_LINE_RASTERIZATION_FEATURES_EXT, .bresenhamLines = VK_TRUE};
    const VkPhysicalDeviceVulkan13Features core = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, &lines,
                                                   .dynamicRendering = VK_TRUE};
    const VkPhysicalDeviceFeatures features = {
        .depthClamp = VK_TRUE, .depthBiasClamp = VK_TRUE, .wideLines = VK_TRUE, .largePoints = VK_TRUE};
    const VkDeviceQueueCreateInfo one_queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                               .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo info = {
        VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &core,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &one_queue,
        .enabledExtensionCount = COUNT_OF(extensions),
        .ppEnabledExtensionNames = extensions,
        .pEnabledFeatures = &features,
    };
    return physical && vkCreateDevice(physical, &info, NULL, &device) == VK_SUCCESS;
}

static VkDeviceMemory allocate(VkMemoryRequirements needs) {
    const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
    VkDeviceMemory memory;
    assert_vk(vkAllocateMemory(device, &info, NULL, &memory));
    return memory;
}

static void create_exchange(void) {
    const VkBufferCreateInfo info = {
        VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = sizeof(exchange),
        .usage =
            VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    assert_vk(vkCreateBuffer(device, &info, NULL, &buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    VkDeviceMemory buffer_memory = allocate(needs);
    assert_vk(vkBindBufferMemory(device, buffer, buffer_memory, 0));
    assert_vk(vkMapMemory(device, buffer_memory, 0, VK_WHOLE_SIZE, 0, (void **)&mapped));
}

static void create_commands(void) {
    vkGetDeviceQueue(device, 0, 0, &queue);
    const VkCommandPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    assert_vk(vkCreateCommandPool(device, &pool_info, NULL, &pool));
    const VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool,
                                              .commandBufferCount = 1};
    assert_vk(vkAllocateCommandBuffers(device, &info, &commands));
}

static void create_layout(void) {
    const VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1,
                                                  VK_SHADER_STAGE_FRAGMENT_BIT};
    const VkDescriptorSetLayoutCreateInfo set = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
        .bindingCount = 1,
        .pBindings = &binding,
    };
    assert_vk(vkCreateDescriptorSetLayout(device, &set, NULL, &set_layout));
    const VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                             .pSetLayouts = &set_layout};
    assert_vk(vkCreatePipelineLayout(device, &info, NULL, &layout));
}

bool vulkan_open(void) {
    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    if (vkCreateInstance(&info, NULL, &instance) != VK_SUCCESS || !create_device(find_lavapipe())) {
        return false;
    }
    create_exchange();
    create_commands();
    create_layout();
    return true;
}

// ---- Images ---------------------------------------------------------------------------------------------------------

typedef struct image {
    VkImage handle;
    VkDeviceMemory memory;
    VkImageView view;
} image;

// `info` needs only a format, an extent, levels, samples and a usage.
static image create_image(VkImageCreateInfo info, VkImageAspectFlags aspects) {
    info.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO;
    info.imageType = VK_IMAGE_TYPE_2D;
    info.arrayLayers = 1;
    image result;
    assert_vk(vkCreateImage(device, &info, NULL, &result.handle));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, result.handle, &needs);
    result.memory = allocate(needs);
    assert_vk(vkBindImageMemory(device, result.handle, result.memory, 0));

    const VkImageSubresourceRange whole = {aspects, 0, info.mipLevels, 0, 1};
    const VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = result.handle,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = info.format,
                                        .subresourceRange = whole};
    assert_vk(vkCreateImageView(device, &view, NULL, &result.view));
    const VkImageMemoryBarrier to_general = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .image = result.handle,
        .subresourceRange = whole,
    };
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0,
                         NULL, 1, &to_general);
    return result;
}

static void destroy_image(const image *i) {
    vkDestroyImageView(device, i->view, NULL);
    vkDestroyImage(device, i->handle, NULL);
    vkFreeMemory(device, i->memory, NULL);
}

static image create_target(VkFormat format, uint32_t samples, VkImageAspectFlags aspects) {
    const VkImageCreateInfo info = {
        .format = format,
        .extent = {WIDTH, HEIGHT, 1},
        .mipLevels = 1,
        .samples = (VkSampleCountFlagBits)samples,
        .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                 (aspects == VK_IMAGE_ASPECT_COLOR_BIT ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                                                       : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT),
    };
    return create_image(info, aspects);
}

static void wait_for_writes(void) {
    const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0,
                         NULL);
}

static image bind_texture(VkSampler sampler) {
    const VkImageCreateInfo info = {
        .format = VK_FORMAT_R8G8B8A8_UNORM,
        .extent = {TEXTURE_SIZE, TEXTURE_SIZE, 1},
        .mipLevels = TEXTURE_LEVELS,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    const image texture = create_image(info, VK_IMAGE_ASPECT_COLOR_BIT);
    for (uint32_t level = 0; level < TEXTURE_LEVELS; level++) {
        const VkBufferImageCopy copy = {
            .bufferOffset = offsetof(exchange, in.texels) + 4 * first_texel(level),
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
            .imageExtent = {level_size(level), level_size(level), 1},
        };
        vkCmdCopyBufferToImage(commands, buffer, texture.handle, VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
    }
    wait_for_writes();
    const VkWriteDescriptorSet write = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .descriptorCount = 1,
        .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
        .pImageInfo = &(VkDescriptorImageInfo){sampler, texture.view, VK_IMAGE_LAYOUT_GENERAL},
    };
    const PFN_vkCmdPushDescriptorSetKHR push =
        (PFN_vkCmdPushDescriptorSetKHR)vkGetDeviceProcAddr(device, "vkCmdPushDescriptorSetKHR");
    push(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &write);
    return texture;
}

// ---- A scene --------------------------------------------------------------------------------------------------------

typedef struct attachments {
    image color, resolved, depth;
    bool has_stencil;
} attachments;

static attachments begin_rendering(const scene *s) {
    attachments a = {.has_stencil = s->depth_format == FR_FORMAT_D24S8};
    a.color = create_target(vulkan_color_format(s), s->samples, VK_IMAGE_ASPECT_COLOR_BIT);
    a.depth = create_target(vulkan_depth_format(s), s->samples,
                            VK_IMAGE_ASPECT_DEPTH_BIT | (a.has_stencil ? VK_IMAGE_ASPECT_STENCIL_BIT : 0));
    if (s->samples > 1) {
        a.resolved = create_target(vulkan_color_format(s), 1, VK_IMAGE_ASPECT_COLOR_BIT);
    }
    const VkRenderingAttachmentInfo color = {
        VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = a.color.view,
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
        .resolveMode = s->samples > 1 ? VK_RESOLVE_MODE_AVERAGE_BIT : VK_RESOLVE_MODE_NONE,
        .resolveImageView = a.resolved.view,
        .resolveImageLayout = VK_IMAGE_LAYOUT_GENERAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .clearValue.color.float32 = {s->clear_color.x, s->clear_color.y, s->clear_color.z, s->clear_color.w},
    };
    const VkRenderingAttachmentInfo depth = {
        VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = a.depth.view,
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .clearValue.depthStencil = {s->clear_depth, s->clear_stencil},
    };
    const VkRenderingInfo info = {
        VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea.extent = {WIDTH, HEIGHT},
        .layerCount = 1,
        .colorAttachmentCount = 1,
        .pColorAttachments = &color,
        .pDepthAttachment = &depth,
        .pStencilAttachment = a.has_stencil ? &depth : NULL,
    };
    vkCmdBeginRendering(commands, &info);
    return a;
}

static void read_aspect(const image *from, VkImageAspectFlags aspect, size_t offset) {
    const VkBufferImageCopy copy = {offset, .imageSubresource = {aspect, 0, 0, 1}, .imageExtent = {WIDTH, HEIGHT, 1}};
    vkCmdCopyImageToBuffer(commands, from->handle, VK_IMAGE_LAYOUT_GENERAL, buffer, 1, &copy);
}

static void read_targets(const scene *s, const attachments *a) {
    wait_for_writes();
    read_aspect(s->samples > 1 ? &a->resolved : &a->color, VK_IMAGE_ASPECT_COLOR_BIT, offsetof(exchange, out.color));
    if (s->samples == 1) {
        read_aspect(&a->depth, VK_IMAGE_ASPECT_DEPTH_BIT, offsetof(exchange, out.depth));
    }
    if (s->samples == 1 && a->has_stencil) {
        read_aspect(&a->depth, VK_IMAGE_ASPECT_STENCIL_BIT, offsetof(exchange, out.stencil));
    }
    wait_for_writes();
}

static void run_commands(void) {
    assert_vk(vkEndCommandBuffer(commands));
    const VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    assert_vk(vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE));
    assert_vk(vkQueueWaitIdle(queue));
    assert_vk(vkResetCommandPool(device, pool, 0));
}

void vulkan_draw(const api *a, const scene *s, targets *out) {
    mapped->in = *s;
    assert_vk(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    VkSampler sampler = vulkan_sampler(device, &s->sampler);
    const image texture = bind_texture(sampler);
    const attachments drawn = begin_rendering(s);
    VkPipeline pipelines[MAX_DRAWS] = {0};
    for (uint32_t i = 0; i < s->draw_count; i++) {
        const size_t draw = offsetof(exchange, in.draws) + i * sizeof(scene_draw);
        const VkDeviceSize offsets[] = {draw + offsetof(scene_draw, vertices), draw + offsetof(scene_draw, to_clip)};
        pipelines[i] = vulkan_pipeline(device, layout, a, s, &s->draws[i]);
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines[i]);
        vkCmdBindVertexBuffers(commands, 0, 2, (const VkBuffer[]){buffer, buffer}, offsets);
        vkCmdDraw(commands, s->draws[i].vertex_count, s->draws[i].instance_count, 0, 0);
    }
    vkCmdEndRendering(commands);
    read_targets(s, &drawn);
    run_commands();
    *out = mapped->out;

    for (uint32_t i = 0; i < s->draw_count; i++) {
        vkDestroyPipeline(device, pipelines[i], NULL);
    }
    destroy_image(&drawn.color);
    destroy_image(&drawn.resolved);
    destroy_image(&drawn.depth);
    destroy_image(&texture);
    vkDestroySampler(device, sampler, NULL);
}

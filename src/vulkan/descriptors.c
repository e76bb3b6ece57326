#include "vulkan/descriptors.h"

#include "vulkan/shaders/interface.h"

#define SETS_PER_POOL 64
#define TEXTURE VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
#define FRAGMENT VK_SHADER_STAGE_FRAGMENT_BIT

// ---- Layouts --------------------------------------------------------------------------------------------------------

static bool make_set_layout(fr_vk_device *device, const VkDescriptorSetLayoutBinding *bindings, uint32_t count,
                            VkDescriptorSetLayout *layout) {
    const VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                  .bindingCount = count, .pBindings = bindings};
    return FR_VK_CREATE(device, DescriptorSetLayout, &info, layout, "lay out descriptors");
}

// They all push the same range, so set 0 stays bound from one to the next.
static bool make_pipeline_layout(fr_vk_device *device, const fr_vk_layouts *layouts, fr_vk_set_kind second,
                                 VkPipelineLayout *layout) {
    const VkDescriptorSetLayout sets[] = {layouts->of_sets[FR_VK_FRAME_SET], layouts->of_sets[second]};
    const VkPushConstantRange pushed = {FR_VK_PUSHED_STAGES, 0, sizeof(fr_vk_surface)};
    const VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 2,
                                             .pSetLayouts = sets, .pushConstantRangeCount = 1,
                                             .pPushConstantRanges = &pushed};
    return FR_VK_CREATE(device, PipelineLayout, &info, layout, "lay out a pipeline");
}

bool fr_vk_layouts_create(fr_vk_device *device, fr_vk_layouts *layouts) {
    static const VkDescriptorSetLayoutBinding frame[] = {
        {FR_VK_BINDING_FRAME, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_VERTEX_BIT | FRAGMENT},
        {FR_VK_BINDING_LIGHTS, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, FRAGMENT},
        {FR_VK_BINDING_FLAT_SHADOWS, TEXTURE, 1, FRAGMENT},
        {FR_VK_BINDING_CUBE_SHADOWS, TEXTURE, 1, FRAGMENT},
        {FR_VK_BINDING_BLURRED, TEXTURE, 1, FRAGMENT},
    };
    static const VkDescriptorSetLayoutBinding material[] = {
        {FR_VK_BINDING_MAPS, TEXTURE, FR_VK_SLOTS, FRAGMENT},
        {FR_VK_BINDING_MATERIAL, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, FRAGMENT},
    };
    static const VkDescriptorSetLayoutBinding picture = {0, TEXTURE, 1, FRAGMENT};
    static const VkSamplerCreateInfo comparing = {
        VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = VK_FILTER_LINEAR,
        .minFilter = VK_FILTER_LINEAR,
        .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .compareEnable = VK_TRUE,
        .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
    };
    return make_set_layout(device, frame, FR_COUNT_OF(frame), &layouts->of_sets[FR_VK_FRAME_SET]) &&
           make_set_layout(device, material, FR_COUNT_OF(material), &layouts->of_sets[FR_VK_MATERIAL_SET]) &&
           make_set_layout(device, &picture, 1, &layouts->of_sets[FR_VK_PICTURE_SET]) &&
           make_pipeline_layout(device, layouts, FR_VK_MATERIAL_SET, &layouts->of_meshes) &&
           make_pipeline_layout(device, layouts, FR_VK_PICTURE_SET, &layouts->of_scenery) &&
           FR_VK_CREATE(device, Sampler, &comparing, &layouts->comparing, "make a sampler");
}

void fr_vk_layouts_release(fr_vk_device *device, fr_vk_layouts *layouts) {
    const fr_vk_functions *vk = &device->vk;
    const VkSampler *samplers = (const VkSampler *)layouts->samplers;
    for (size_t i = 0; i < sizeof layouts->samplers / sizeof(VkSampler); i++) {
        vk->DestroySampler(device->handle, samplers[i], NULL);
    }
    vk->DestroySampler(device->handle, layouts->comparing, NULL);
    vk->DestroyPipelineLayout(device->handle, layouts->of_meshes, NULL);
    vk->DestroyPipelineLayout(device->handle, layouts->of_scenery, NULL);
    for (int kind = 0; kind < FR_VK_SET_KINDS; kind++) {
        vk->DestroyDescriptorSetLayout(device->handle, layouts->of_sets[kind], NULL);
    }
}

VkSampler fr_vk_sampler_for(fr_vk_device *device, fr_vk_layouts *layouts, const fr_material_map *map) {
    static const VkSamplerAddressMode addresses[] = {[FR_ADDRESS_REPEAT] = VK_SAMPLER_ADDRESS_MODE_REPEAT,
                                                     [FR_ADDRESS_CLAMP] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                                     [FR_ADDRESS_MIRROR] = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};
    VkSampler *sampler = &layouts->samplers[map->address_u][map->address_v][map->mip][map->magnify][map->minify];
    const VkSamplerCreateInfo info = {
        VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = map->magnify == FR_FILTER_NEAREST ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
        .minFilter = map->minify == FR_FILTER_NEAREST ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
        .mipmapMode = map->mip == FR_MIP_LINEAR ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = addresses[map->address_u],
        .addressModeV = addresses[map->address_v],
        // A quarter still rounds to the largest level, and still counts as minifying.
        .maxLod = map->mip == FR_MIP_NONE ? 0.25F : VK_LOD_CLAMP_NONE,
    };
    return *sampler || FR_VK_CREATE(device, Sampler, &info, sampler, "make a sampler") ? *sampler : VK_NULL_HANDLE;
}

// ---- Sets -----------------------------------------------------------------------------------------------------------

static bool add_pool(fr_vk_device *device, fr_vk_sets *sets) {
    static const VkDescriptorPoolSize sizes[] = {{TEXTURE, SETS_PER_POOL * FR_VK_SLOTS},
                                                 {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, SETS_PER_POOL},
                                                 {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, SETS_PER_POOL}};
    const VkDescriptorPoolCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = SETS_PER_POOL,
                                             .poolSizeCount = FR_COUNT_OF(sizes), .pPoolSizes = sizes};
    if (!FR_VK_MAKE_ROOM(device, sets->pools) ||
        !FR_VK_CREATE(device, DescriptorPool, &info, &sets->pools.items[sets->pools.count], "make descriptors")) {
        return false;
    }
    sets->pools.count++;
    sets->left = SETS_PER_POOL;
    return true;
}

VkDescriptorSet fr_vk_take_set(fr_vk_device *device, fr_vk_sets *sets, VkDescriptorSetLayout layout) {
    if (!sets->left && !add_pool(device, sets)) {
        return VK_NULL_HANDLE;
    }
    sets->left--;
    const VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                              sets->pools.items[sets->pools.count - 1], 1, &layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    const VkResult result = device->vk.AllocateDescriptorSets(device->handle, &info, &set);
    return fr_vk_check(device, result, "make descriptors") ? set : VK_NULL_HANDLE;
}

void fr_vk_sets_release(fr_vk_device *device, fr_vk_sets *sets) {
    for (size_t i = 0; i < sets->pools.count; i++) {
        device->vk.DestroyDescriptorPool(device->handle, sets->pools.items[i], NULL);
    }
    fr_free(device->context, sets->pools.items);
    *sets = (fr_vk_sets){0};
}

void fr_vk_write_buffer(const fr_vk_device *device, VkDescriptorSet set, uint32_t binding, VkDescriptorType type,
                        fr_vk_span span) {
    const VkDescriptorBufferInfo buffer = {span.buffer, span.offset, span.size};
    const VkWriteDescriptorSet write = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, set, binding, 0, 1, type, .pBufferInfo = &buffer};
    device->vk.UpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
}

void fr_vk_write_texture(const fr_vk_device *device, VkDescriptorSet set, uint32_t binding, uint32_t element,
                         const fr_vk_image *image, VkSampler sampler) {
    const VkDescriptorImageInfo texture = {sampler, image->view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    const VkWriteDescriptorSet write = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, set, binding, element, 1, TEXTURE, .pImageInfo = &texture};
    device->vk.UpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
}

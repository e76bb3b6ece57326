// How shaders are given their buffers and textures: layouts, descriptor sets and samplers.
#ifndef FRUSTA_VULKAN_DESCRIPTORS_H
#define FRUSTA_VULKAN_DESCRIPTORS_H

#include "frusta/scene.h"
#include "vulkan/memory.h"

// Set 0 is always the frame's, and set 1 is one of the others.
typedef enum fr_vk_set_kind {
    FR_VK_FRAME_SET,
    FR_VK_MATERIAL_SET,
    FR_VK_PICTURE_SET,
    FR_VK_SET_KINDS,
} fr_vk_set_kind;

#define FR_VK_PUSHED_STAGES (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)

typedef struct fr_vk_layouts {
    VkDescriptorSetLayout of_sets[FR_VK_SET_KINDS];
    VkPipelineLayout of_meshes, of_scenery; // whose set 1 is a material, and a picture
    VkSampler samplers[3][3][3][2][2];      // by a map's wrapping and filters, each made when it is first needed
    VkSampler comparing;
} fr_vk_layouts;

// It starts zeroed. Release it even after a failure.
bool fr_vk_layouts_create(fr_vk_device *device, fr_vk_layouts *layouts);
void fr_vk_layouts_release(fr_vk_device *device, fr_vk_layouts *layouts);
VkSampler fr_vk_sampler_for(fr_vk_device *device, fr_vk_layouts *layouts, const fr_material_map *map);

// Descriptor sets that are freed together.
typedef struct fr_vk_sets {
    FR_ARRAY(VkDescriptorPool) pools;
    uint32_t left; // in the last
} fr_vk_sets;

VkDescriptorSet fr_vk_take_set(fr_vk_device *device, fr_vk_sets *sets, VkDescriptorSetLayout layout);
void fr_vk_sets_release(fr_vk_device *device, fr_vk_sets *sets);

void fr_vk_write_buffer(const fr_vk_device *device, VkDescriptorSet set, uint32_t binding, VkDescriptorType type,
                        fr_vk_span span);
void fr_vk_write_texture(const fr_vk_device *device, VkDescriptorSet set, uint32_t binding, uint32_t element,
                         const fr_vk_image *image, VkSampler sampler);

#endif

// Render passes and pipelines, each made when a frame first needs it.
#ifndef FRUSTA_VULKAN_PIPELINES_H
#define FRUSTA_VULKAN_PIPELINES_H

#include "vulkan/descriptors.h"
#include "vulkan/shaders/interface.h"

#define FR_VK_COLORS_A_PASS 4 // which every device has

// Every pass clears its targets. Keys have no padding, so they are compared as bytes.
typedef struct fr_vk_pass_key {
    VkFormat colors[FR_VK_COLORS_A_PASS]; // by location; VK_FORMAT_UNDEFINED where there is none
    VkBool32 has_depth;                   // which is kept only if there are no colours, as a shadow map
    VkSampleCountFlagBits samples;
    VkBool32 is_output; // so its colours are read back next, and not sampled
} fr_vk_pass_key;

typedef enum fr_vk_program {
    // Of meshes.
    FR_VK_SIMPLE,
    FR_VK_PBR,
    FR_VK_MEASURE,
    FR_VK_SOLID_CASTER,
    FR_VK_MASKED_CASTER,
    FR_VK_CUBE_CASTER,
    // Of everything else.
    FR_VK_SKY,
    FR_VK_GRID,
    FR_VK_OVERLAY,
    FR_VK_MIPMAP,
    FR_VK_FINISH,
    FR_VK_FINISH_SAMPLES,
} fr_vk_program;

// Culling and depth are set draw by draw.
typedef struct fr_vk_pipeline_key {
    uint32_t shape, features, maps; // as in shaders/interface.h
    uint32_t borrowed_slots;
    fr_vk_program program;
    VkBool32 clamps_depth;
    fr_vk_pass_key pass;
} fr_vk_pipeline_key;

typedef struct fr_vk_known_pass {
    fr_vk_pass_key key;
    VkRenderPass handle;
} fr_vk_known_pass;

typedef struct fr_vk_known_pipeline {
    fr_vk_pipeline_key key;
    VkPipeline handle;
} fr_vk_known_pipeline;

typedef struct fr_vk_pipelines {
    FR_ARRAY(fr_vk_known_pass) passes;
    FR_ARRAY(fr_vk_known_pipeline) pipelines;
} fr_vk_pipelines;

VkRenderPass fr_vk_pass_for(fr_vk_device *device, fr_vk_pipelines *known, fr_vk_pass_key key);
VkPipeline fr_vk_pipeline_for(fr_vk_device *device, fr_vk_pipelines *known, const fr_vk_layouts *layouts,
                              fr_vk_pipeline_key key);
void fr_vk_pipelines_release(fr_vk_device *device, fr_vk_pipelines *known);

#endif

#include "vulkan_state.h"

#include "vulkan_plain.h"
#include "vulkan_textured.h"
#include "vulkan_vertex.h"

// Each in the order of Frusta's enumeration.
static const VkPrimitiveTopology topologies[] = {
    VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN,
    VK_PRIMITIVE_TOPOLOGY_LINE_LIST,     VK_PRIMITIVE_TOPOLOGY_LINE_STRIP,     VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
};
static const VkCullModeFlags cull_modes[] = {VK_CULL_MODE_NONE, VK_CULL_MODE_BACK_BIT, VK_CULL_MODE_FRONT_BIT};
static const VkCompareOp comparisons[] = {
    [FR_COMPARE_NEVER] = VK_COMPARE_OP_NEVER,
    VK_COMPARE_OP_LESS,
    VK_COMPARE_OP_EQUAL,
    VK_COMPARE_OP_LESS_OR_EQUAL,
    VK_COMPARE_OP_GREATER,
    VK_COMPARE_OP_NOT_EQUAL,
    VK_COMPARE_OP_GREATER_OR_EQUAL,
    VK_COMPARE_OP_ALWAYS,
};
static const VkStencilOp stencil_ops[] = {
    VK_STENCIL_OP_KEEP,
    VK_STENCIL_OP_ZERO,
    VK_STENCIL_OP_REPLACE,
    VK_STENCIL_OP_INCREMENT_AND_CLAMP,
    VK_STENCIL_OP_DECREMENT_AND_CLAMP,
    VK_STENCIL_OP_INVERT,
    VK_STENCIL_OP_INCREMENT_AND_WRAP,
    VK_STENCIL_OP_DECREMENT_AND_WRAP,
};
static const VkBlendOp blend_ops[] = {VK_BLEND_OP_ADD, VK_BLEND_OP_SUBTRACT, VK_BLEND_OP_REVERSE_SUBTRACT,
                                      VK_BLEND_OP_MIN, VK_BLEND_OP_MAX};
static const VkBlendFactor factors[] = {
    [FR_FACTOR_ZERO] = VK_BLEND_FACTOR_ZERO,
    VK_BLEND_FACTOR_ONE,
    VK_BLEND_FACTOR_SRC_COLOR,
    VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR,
    VK_BLEND_FACTOR_SRC_ALPHA,
    VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
    VK_BLEND_FACTOR_DST_COLOR,
    VK_BLEND_FACTOR_ONE_MINUS_DST_COLOR,
    VK_BLEND_FACTOR_DST_ALPHA,
    VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA,
    VK_BLEND_FACTOR_CONSTANT_COLOR,
    VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_COLOR,
    VK_BLEND_FACTOR_CONSTANT_ALPHA,
    VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_ALPHA,
    VK_BLEND_FACTOR_SRC_ALPHA_SATURATE,
};
static const VkFilter filters[] = {VK_FILTER_LINEAR, VK_FILTER_NEAREST};
static const VkSamplerAddressMode address_modes[] = {
    VK_SAMPLER_ADDRESS_MODE_REPEAT,
    VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
    VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
    VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
};

VkFormat vulkan_color_format(const scene *s) {
    const VkFormat bytes = s->color_format == FR_FORMAT_RGBA8_SRGB ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM;
    return s->color_format == FR_FORMAT_RGBA32F ? VK_FORMAT_R32G32B32A32_SFLOAT : bytes;
}

VkFormat vulkan_depth_format(const scene *s) {
    return s->depth_format == FR_FORMAT_D24S8 ? VK_FORMAT_D24_UNORM_S8_UINT : VK_FORMAT_D32_SFLOAT;
}

VkSampler vulkan_sampler(VkDevice device, const fr_sampler *sampler) {
    const VkSamplerCreateInfo info = {
        VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = filters[sampler->magnify],
        .minFilter = filters[sampler->minify],
        .mipmapMode = sampler->mip == FR_MIP_LINEAR ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = address_modes[sampler->address_u],
        .addressModeV = address_modes[sampler->address_v],
        .mipLodBias = sampler->level_bias,
        // The specification's recipe for no mipmaps, which still tells minifying from magnifying.
        .maxLod = sampler->mip == FR_MIP_NONE ? 0.25F : VK_LOD_CLAMP_NONE,
        .borderColor =
            sampler->border.x == 1 ? VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE : VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK,
    };
    VkSampler result;
    assert_vk(vkCreateSampler(device, &info, NULL, &result));
    return result;
}

static VkPipelineShaderStageCreateInfo stage_of(VkDevice device, VkShaderStageFlagBits stage, const uint32_t *code,
                                                size_t bytes) {
    const VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = bytes,
                                           .pCode = code};
    VkShaderModule module;
    assert_vk(vkCreateShaderModule(device, &info, NULL, &module));
    return (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage,
                                             .module = module, .pName = "main"};
}

static const VkVertexInputBindingDescription bindings[] = {
    {0, sizeof(vertex), VK_VERTEX_INPUT_RATE_VERTEX},
    {1, sizeof(fr_mat4), VK_VERTEX_INPUT_RATE_INSTANCE},
};
static const VkVertexInputAttributeDescription attributes[] = {
    {0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(vertex, position)},
    {1, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(vertex, color)},
    {2, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(vertex, point_size)},
    {3, 1, VK_FORMAT_R32G32B32A32_SFLOAT, 0},
    {4, 1, VK_FORMAT_R32G32B32A32_SFLOAT, 16},
    {5, 1, VK_FORMAT_R32G32B32A32_SFLOAT, 32},
    {6, 1, VK_FORMAT_R32G32B32A32_SFLOAT, 48},
};
static const VkPipelineVertexInputStateCreateInfo vertex_input = {
    VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
    .vertexBindingDescriptionCount = COUNT_OF(bindings),
    .pVertexBindingDescriptions = bindings,
    .vertexAttributeDescriptionCount = COUNT_OF(attributes),
    .pVertexAttributeDescriptions = attributes,
};

static VkPipelineRasterizationStateCreateInfo rasterization_of(const scene *s, const scene_draw *draw) {
    // Core Vulkan lets a driver choose the shape of lines. This asks for the diamond-exit rule, which is Frusta's.
    static const VkPipelineRasterizationLineStateCreateInfoEXT diamond_exit = {
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT,
        .lineRasterizationMode = VK_LINE_RASTERIZATION_MODE_BRESENHAM_EXT,
    };
    const bool lines = draw->topology == FR_LINE_LIST || draw->topology == FR_LINE_STRIP;
    return (VkPipelineRasterizationStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .pNext = lines && s->samples == 1 ? &diamond_exit : NULL,
        .depthClampEnable = draw->clamp_depth,
        .cullMode = cull_modes[draw->cull],
        .frontFace = draw->front_face == FR_CLOCKWISE ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .depthBiasEnable = draw->depth_bias.constant != 0 || draw->depth_bias.slope != 0,
        .depthBiasConstantFactor = draw->depth_bias.constant,
        .depthBiasClamp = draw->depth_bias.clamp,
        .depthBiasSlopeFactor = draw->depth_bias.slope,
        .lineWidth = draw->line_width,
    };
}

static VkStencilOpState stencil_of(const fr_stencil *rule) {
    return (VkStencilOpState){
        .failOp = stencil_ops[rule->on_fail],
        .passOp = stencil_ops[rule->on_pass],
        .depthFailOp = stencil_ops[rule->on_depth_fail],
        .compareOp = comparisons[rule->compare],
        .compareMask = (uint8_t)~rule->ignored_bits,
        .writeMask = (uint8_t)~rule->kept_bits,
        .reference = rule->reference,
    };
}

static VkPipelineDepthStencilStateCreateInfo tests_of(const scene_draw *draw) {
    return (VkPipelineDepthStencilStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = !draw->keep_depth,
        .depthCompareOp = comparisons[draw->depth_compare],
        .stencilTestEnable = draw->has_stencil,
        .front = stencil_of(&draw->front_stencil),
        .back = stencil_of(&draw->back_stencil),
    };
}

static VkPipelineColorBlendAttachmentState blend_of(const scene_draw *draw) {
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = draw->has_blend,
        .srcColorBlendFactor = factors[draw->blend.color.source],
        .dstColorBlendFactor = factors[draw->blend.color.target],
        .colorBlendOp = blend_ops[draw->blend.color.op],
        .srcAlphaBlendFactor = factors[draw->blend.alpha.source],
        .dstAlphaBlendFactor = factors[draw->blend.alpha.target],
        .alphaBlendOp = blend_ops[draw->blend.alpha.op],
        .colorWriteMask = FR_ALL_CHANNELS & ~draw->kept_channels,
    };
}

VkPipeline vulkan_pipeline(VkDevice device, VkPipelineLayout layout, const api *a, const scene *s,
                           const scene_draw *draw) {
    const VkPipelineShaderStageCreateInfo stages[] = {
        stage_of(device, VK_SHADER_STAGE_VERTEX_BIT, vulkan_vertex, sizeof vulkan_vertex),
        is_textured(draw) ? stage_of(device, VK_SHADER_STAGE_FRAGMENT_BIT, vulkan_textured, sizeof vulkan_textured)
                          : stage_of(device, VK_SHADER_STAGE_FRAGMENT_BIT, vulkan_plain, sizeof vulkan_plain),
    };
    const VkFormat color_format = vulkan_color_format(s);
    const VkPipelineRenderingCreateInfo formats = {
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &color_format,
        .depthAttachmentFormat = vulkan_depth_format(s),
        .stencilAttachmentFormat = s->depth_format == FR_FORMAT_D24S8 ? vulkan_depth_format(s) : VK_FORMAT_UNDEFINED,
    };
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = topologies[draw->topology],
    };
    const fr_viewport v = viewport_of(a, draw);
    const VkPipelineViewportStateCreateInfo viewport = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &(VkViewport){v.x, v.y, v.width, v.height, v.min_depth, v.max_depth},
        .scissorCount = 1,
        .pScissors = &(VkRect2D){{draw->scissor.x, draw->scissor.y}, {draw->scissor.width, draw->scissor.height}},
    };
    const VkPipelineMultisampleStateCreateInfo multisample = {
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = (VkSampleCountFlagBits)s->samples,
    };
    const VkPipelineRasterizationStateCreateInfo rasterization = rasterization_of(s, draw);
    const VkPipelineDepthStencilStateCreateInfo tests = tests_of(draw);
    const VkPipelineColorBlendAttachmentState attachment = blend_of(draw);
    const fr_vec4 constant = draw->blend.constant;
    const VkPipelineColorBlendStateCreateInfo blend = {
        VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &attachment,
        .blendConstants = {constant.x, constant.y, constant.z, constant.w},
    };
    const VkGraphicsPipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &formats,
        .stageCount = COUNT_OF(stages),
        .pStages = stages,
        .pVertexInputState = &vertex_input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &multisample,
        .pDepthStencilState = &tests,
        .pColorBlendState = &blend,
        .layout = layout,
    };
    VkPipeline pipeline;
    assert_vk(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    for (uint32_t i = 0; i < COUNT_OF(stages); i++) {
        vkDestroyShaderModule(device, stages[i].module, NULL);
    }
    return pipeline;
}

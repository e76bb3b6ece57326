#include "vulkan/pipelines.h"

#include "frame/frame.h"
#include "vulkan/shaders/interface.h"

#include <spirv.h> // the build's: an array for each shader
#include <string.h>

// ---- Passes ---------------------------------------------------------------------------------------------------------

#define DRAWING                                                                                                        \
    (VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT |                          \
     VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT)
#define SAMPLING VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT
#define TARGET_WRITES (VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT)
#define TARGET_READS (VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT)

static VkAttachmentDescription attachment(VkFormat format, VkSampleCountFlagBits samples, VkImageLayout after) {
    const bool kept = after != VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    return (VkAttachmentDescription){
        .format = format,
        .samples = samples,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .storeOp = kept ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_DONT_CARE,
        .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
        .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
        .finalLayout = after,
    };
}

// As far as the last that has a colour.
static uint32_t location_count(const fr_vk_pass_key *key) {
    uint32_t count = FR_VK_COLORS_A_PASS;
    while (count > 0 && key->colors[count - 1] == VK_FORMAT_UNDEFINED) {
        count--;
    }
    return count;
}

// Its attachments are the colours that it has, and then the depth.
static bool make_pass(fr_vk_device *device, fr_vk_pass_key key, VkRenderPass *pass) {
    const VkImageLayout sampled = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    VkAttachmentDescription attachments[FR_VK_COLORS_A_PASS + 1];
    VkAttachmentReference locations[FR_VK_COLORS_A_PASS];
    uint32_t colors = 0;
    for (uint32_t i = 0; i < FR_VK_COLORS_A_PASS; i++) {
        locations[i] = (VkAttachmentReference){VK_ATTACHMENT_UNUSED, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
        if (key.colors[i] != VK_FORMAT_UNDEFINED) {
            locations[i].attachment = colors;
            attachments[colors++] =
                attachment(key.colors[i], key.samples, key.is_output ? VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL : sampled);
        }
    }
    const VkAttachmentReference depth = {colors, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    attachments[colors] = attachment(FR_VK_DEPTH_FORMAT, key.samples, colors ? depth.layout : sampled);
    const VkSubpassDescription subpass = {.colorAttachmentCount = location_count(&key),
                                          .pColorAttachments = locations,
                                          .pDepthStencilAttachment = key.has_depth ? &depth : NULL};
    // No pass waits for a transfer: each frame in flight has its own outputs, so the next is drawn while they are read.
    const VkSubpassDependency dependencies[] = {
        {VK_SUBPASS_EXTERNAL, 0, DRAWING | SAMPLING, DRAWING, TARGET_WRITES, TARGET_WRITES | TARGET_READS},
        {0, VK_SUBPASS_EXTERNAL, DRAWING, DRAWING | (key.is_output ? VK_PIPELINE_STAGE_TRANSFER_BIT : SAMPLING),
         TARGET_WRITES, key.is_output ? VK_ACCESS_TRANSFER_READ_BIT : VK_ACCESS_SHADER_READ_BIT},
    };
    const VkRenderPassCreateInfo info = {
        VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = colors + key.has_depth,
        .pAttachments = attachments,
        .subpassCount = 1,
        .pSubpasses = &subpass,
        .dependencyCount = FR_COUNT_OF(dependencies),
        .pDependencies = dependencies,
    };
    return FR_VK_CREATE(device, RenderPass, &info, pass, "make a render pass");
}

VkRenderPass fr_vk_pass_for(fr_vk_device *device, fr_vk_pipelines *known, fr_vk_pass_key key) {
    for (size_t i = 0; i < known->passes.count; i++) {
        if (memcmp(&known->passes.items[i].key, &key, sizeof key) == 0) {
            return known->passes.items[i].handle;
        }
    }
    VkRenderPass pass = VK_NULL_HANDLE;
    if (FR_VK_MAKE_ROOM(device, known->passes) && make_pass(device, key, &pass)) {
        known->passes.items[known->passes.count++] = (fr_vk_known_pass){key, pass};
    }
    return pass;
}

// ---- Programs -------------------------------------------------------------------------------------------------------

// The overlay's attributes are the frame's marks as they are, one an instance. Other shaders find their own.
static VkPipelineVertexInputStateCreateInfo inputs_of(fr_vk_program program) {
    static const VkVertexInputBindingDescription marks = {0, sizeof(fr_frame_mark), VK_VERTEX_INPUT_RATE_INSTANCE};
    static const VkVertexInputAttributeDescription fields[] = {
        {0, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(fr_frame_mark, center)},
        {1, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(fr_frame_mark, axis)},
        {2, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(fr_frame_mark, half_size)},
        {3, 0, VK_FORMAT_R8_UINT, offsetof(fr_frame_mark, round)},
        {4, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(fr_frame_mark, color)},
    };
    const VkStructureType type = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO;
    return program == FR_VK_OVERLAY
               ? (VkPipelineVertexInputStateCreateInfo){type, NULL, 0, 1, &marks, FR_COUNT_OF(fields), fields}
               : (VkPipelineVertexInputStateCreateInfo){type};
}

#define SHADER(name)                                                                                                   \
    { VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = sizeof(name), .pCode = (name) }

static const VkShaderModuleCreateInfo programs[][2] = {
    [FR_VK_SIMPLE] = {SHADER(surface_vert), SHADER(simple_frag)},
    [FR_VK_PBR] = {SHADER(surface_vert), SHADER(pbr_frag)},
    [FR_VK_MEASURE] = {SHADER(surface_vert), SHADER(measure_frag)},
    [FR_VK_SOLID_CASTER] = {SHADER(surface_vert)},
    [FR_VK_MASKED_CASTER] = {SHADER(surface_vert), SHADER(caster_frag)},
    [FR_VK_CUBE_CASTER] = {SHADER(surface_vert), SHADER(cube_caster_frag)},
    [FR_VK_SKY] = {SHADER(screen_vert), SHADER(sky_frag)},
    [FR_VK_GRID] = {SHADER(grid_vert), SHADER(grid_frag)},
    [FR_VK_OVERLAY] = {SHADER(overlay_vert), SHADER(overlay_frag)},
    [FR_VK_MIPMAP] = {SHADER(screen_vert), SHADER(mipmap_frag)},
    [FR_VK_FINISH] = {SHADER(screen_vert), SHADER(finish_frag)},
    [FR_VK_FINISH_SAMPLES] = {SHADER(screen_vert), SHADER(multisampled_finish_frag)},
};

// ---- Pipelines ------------------------------------------------------------------------------------------------------

// `info` has the shaders, the pass and the layout.
static VkPipeline add_fixed_state(fr_vk_device *device, const fr_vk_pipeline_key *key,
                                  VkGraphicsPipelineCreateInfo info) {
    static const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT,         VK_DYNAMIC_STATE_SCISSOR,
                                             VK_DYNAMIC_STATE_CULL_MODE,        VK_DYNAMIC_STATE_FRONT_FACE,
                                             VK_DYNAMIC_STATE_DEPTH_COMPARE_OP, VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE,
                                             VK_DYNAMIC_STATE_DEPTH_BIAS};
    const VkPipelineColorBlendAttachmentState premultiplied_over = {
        .blendEnable = (key->features & FR_VK_BLENDED) != 0,
        .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask =
            VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT,
    };
    const VkPipelineColorBlendAttachmentState blends[FR_VK_COLORS_A_PASS] = {premultiplied_over, premultiplied_over,
                                                                             premultiplied_over, premultiplied_over};
    const VkPipelineVertexInputStateCreateInfo inputs = inputs_of(key->program);
    info.pVertexInputState = &inputs;
    info.pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    info.pViewportState = &(VkPipelineViewportStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                               .viewportCount = 1, .scissorCount = 1};
    // A depth that its bias takes past 0 or 1 is undefined unless it is clamped, which by itself turns clipping off.
    const VkPipelineRasterizationDepthClipStateCreateInfoEXT clipping = {
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT,
        .depthClipEnable = !key->clamps_depth};
    info.pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, device->clips_while_clamping ? &clipping : NULL,
        .depthClampEnable = key->clamps_depth || device->clips_while_clamping,
        .depthBiasEnable = key->program < FR_VK_SKY, .lineWidth = 1};
    info.pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = key->pass.samples};
    info.pDepthStencilState = &(VkPipelineDepthStencilStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, .depthTestEnable = key->pass.has_depth};
    info.pColorBlendState =
        &(VkPipelineColorBlendStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                               .attachmentCount = location_count(&key->pass), .pAttachments = blends};
    info.pDynamicState =
        &(VkPipelineDynamicStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                            .dynamicStateCount = FR_COUNT_OF(dynamic), .pDynamicStates = dynamic};
    VkPipeline pipeline = VK_NULL_HANDLE;
    const VkResult result =
        device->vk.CreateGraphicsPipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    return fr_vk_check(device, result, "compile a pipeline") ? pipeline : VK_NULL_HANDLE;
}

static VkPipeline make_pipeline(fr_vk_device *device, const fr_vk_pipeline_key *key, VkRenderPass pass,
                                VkPipelineLayout layout) {
    static const VkSpecializationMapEntry constants[] = {
        {0, offsetof(fr_vk_pipeline_key, shape), sizeof(uint32_t)},
        {1, offsetof(fr_vk_pipeline_key, features), sizeof(uint32_t)},
        {2, offsetof(fr_vk_pipeline_key, maps), sizeof(uint32_t)},
        {3, offsetof(fr_vk_pipeline_key, borrowed_slots), sizeof(uint32_t)},
    };
    const VkSpecializationInfo specialization = {FR_COUNT_OF(constants), constants, sizeof *key, key};
    const VkShaderModuleCreateInfo *sources = programs[key->program];
    const uint32_t count = sources[1].pCode ? 2 : 1;
    VkPipelineShaderStageCreateInfo stages[2] = {0};
    bool loaded = true;
    for (uint32_t i = 0; loaded && i < count; i++) {
        stages[i] =
            (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                              .stage = i ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_VERTEX_BIT,
                                              .pName = "main", .pSpecializationInfo = &specialization};
        loaded = FR_VK_CREATE(device, ShaderModule, &sources[i], &stages[i].module, "load a shader");
    }
    const VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, .stageCount = count,
                                               .pStages = stages, .layout = layout, .renderPass = pass};
    VkPipeline pipeline = loaded ? add_fixed_state(device, key, info) : VK_NULL_HANDLE;
    for (uint32_t i = 0; i < count; i++) {
        device->vk.DestroyShaderModule(device->handle, stages[i].module, NULL);
    }
    return pipeline;
}

VkPipeline fr_vk_pipeline_for(fr_vk_device *device, fr_vk_pipelines *known, const fr_vk_layouts *layouts,
                              fr_vk_pipeline_key key) {
    for (size_t i = 0; i < known->pipelines.count; i++) {
        if (memcmp(&known->pipelines.items[i].key, &key, sizeof key) == 0) {
            return known->pipelines.items[i].handle;
        }
    }
    VkRenderPass pass = fr_vk_pass_for(device, known, key.pass);
    if (!pass || !FR_VK_MAKE_ROOM(device, known->pipelines)) {
        return VK_NULL_HANDLE;
    }
    VkPipeline pipeline =
        make_pipeline(device, &key, pass, key.program < FR_VK_SKY ? layouts->of_meshes : layouts->of_scenery);
    if (pipeline) {
        known->pipelines.items[known->pipelines.count++] = (fr_vk_known_pipeline){key, pipeline};
    }
    return pipeline;
}

void fr_vk_pipelines_release(fr_vk_device *device, fr_vk_pipelines *known) {
    for (size_t i = 0; i < known->pipelines.count; i++) {
        device->vk.DestroyPipeline(device->handle, known->pipelines.items[i].handle, NULL);
    }
    for (size_t i = 0; i < known->passes.count; i++) {
        device->vk.DestroyRenderPass(device->handle, known->passes.items[i].handle, NULL);
    }
    fr_free(device->context, known->pipelines.items);
    fr_free(device->context, known->passes.items);
}

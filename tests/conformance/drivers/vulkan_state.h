// A scene's state as Vulkan's objects.
#ifndef FRUSTA_TESTS_CONFORMANCE_VULKAN_STATE_H
#define FRUSTA_TESTS_CONFORMANCE_VULKAN_STATE_H

#include "drivers.h"

#include <vulkan/vulkan.h>

#define assert_vk(call) assert_int_equal(call, VK_SUCCESS)

VkFormat vulkan_color_format(const scene *s);
VkFormat vulkan_depth_format(const scene *s);
VkSampler vulkan_sampler(VkDevice device, const fr_sampler *sampler);
// Binding 0 is the vertices, and binding 1 the instances' matrices.
VkPipeline vulkan_pipeline(VkDevice device, VkPipelineLayout layout, const api *a, const scene *s,
                           const scene_draw *draw);

#endif

// Finds the loader and the devices, judges them, and opens one.
#include "vulkan/device.h"

#include "base/os.h"
#include "vulkan/backend.h"
#include "vulkan/shaders/interface.h"

#include <stdio.h>
#include <string.h>

#define DEPTH_CLIP VK_EXT_DEPTH_CLIP_ENABLE_EXTENSION_NAME
#define MAX_QUEUE_FAMILIES 32

bool fr_vk_check(fr_vk_device *device, VkResult result, const char *task) {
    static const struct {
        VkResult result;
        fr_status status;
        const char *cause;
    } known[] = {
        {VK_ERROR_OUT_OF_HOST_MEMORY, FR_ERROR_MEMORY, "out of memory"},
        {VK_ERROR_OUT_OF_DEVICE_MEMORY, FR_ERROR_MEMORY, "out of device memory"},
        {VK_ERROR_OUT_OF_POOL_MEMORY, FR_ERROR_MEMORY, "out of descriptor memory"},
        {VK_ERROR_MEMORY_MAP_FAILED, FR_ERROR_MEMORY, "out of address space"},
        {VK_ERROR_TOO_MANY_OBJECTS, FR_ERROR_LIMIT, "there are too many already"},
        {VK_ERROR_DEVICE_LOST, FR_ERROR_DEVICE, "the device was lost"},
        {VK_ERROR_INITIALIZATION_FAILED, FR_ERROR_DEVICE, "the driver did not start"},
        {VK_ERROR_INCOMPATIBLE_DRIVER, FR_ERROR_UNSUPPORTED, "no driver is installed"},
        {VK_ERROR_LAYER_NOT_PRESENT, FR_ERROR_UNSUPPORTED, "a layer is missing"},
        {VK_ERROR_FEATURE_NOT_PRESENT, FR_ERROR_UNSUPPORTED, "a feature is missing"},
        {VK_ERROR_FORMAT_NOT_SUPPORTED, FR_ERROR_UNSUPPORTED, "the device lacks its format"},
    };
    if (result >= VK_SUCCESS) {
        return true;
    }
    for (size_t i = 0; i < FR_COUNT_OF(known); i++) {
        if (known[i].result == result) {
            return FR_VK_FAIL(device, known[i].status, "Vulkan could not %s: %s", task, known[i].cause);
        }
    }
    return FR_VK_FAIL(device, FR_ERROR_DEVICE, "Vulkan could not %s: VkResult %d", task, (int)result);
}

bool fr_vk_wait_idle(fr_vk_device *device) {
    return fr_vk_check(device, device->vk.DeviceWaitIdle(device->handle), "finish drawing");
}

// ---- The instance ---------------------------------------------------------------------------------------------------

static bool open_instance(fr_vk_device *device) {
    const char *cause = NULL;
    device->loader = fr_os_library_open(fr_os_vulkan_loader, &cause);
    if (!device->loader) {
        return FR_VK_FAIL(device, FR_ERROR_UNSUPPORTED, "there is no Vulkan loader: %s", cause);
    }
    const PFN_vkGetInstanceProcAddr find =
        (PFN_vkGetInstanceProcAddr)fr_os_library_function(device->loader, "vkGetInstanceProcAddr");
    // Vulkan 1.0 had no such function.
    if (!find || !find(NULL, "vkEnumerateInstanceVersion")) {
        return FR_VK_FAIL(device, FR_ERROR_UNSUPPORTED, "%s is not a loader for Vulkan 1.3", fr_os_vulkan_loader);
    }
    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Frusta",
                                           .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    VkInstance instance = NULL;
    if (!fr_vk_check(device, ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&info, NULL, &instance), "start")) {
        return false;
    }
    device->instance = instance;
#define FIND(name) device->vk.name = (PFN_vk##name)find(instance, "vk" #name);
    FR_VK_INSTANCE_FUNCTIONS(FIND)
#undef FIND
    return true;
}

// ---- The devices on offer -------------------------------------------------------------------------------------------

// UINT32_MAX if there is none.
static uint32_t find_graphics_family(const fr_vk_functions *vk, VkPhysicalDevice physical) {
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    vk->GetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    uint32_t family = 0;
    while (family < count && !(families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT)) {
        family++;
    }
    return family < count ? family : UINT32_MAX;
}

// Beside these, the back end uses only what every device has.
static const char *find_problem(const fr_vk_functions *vk, VkPhysicalDevice physical,
                                const VkPhysicalDeviceProperties *properties) {
    if (properties->apiVersion < VK_API_VERSION_1_3) {
        return "it lacks Vulkan 1.3";
    }
    VkPhysicalDeviceVulkan12Features newer = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceFeatures2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &newer};
    vk->GetPhysicalDeviceFeatures2(physical, &all);
    VkFormatProperties depth;
    vk->GetPhysicalDeviceFormatProperties(physical, FR_VK_DEPTH_FORMAT, &depth);
    const bool draws_depth = depth.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT;
    const VkPhysicalDeviceLimits *limits = &properties->limits;
    const uint32_t textures = FR_MIN(limits->maxPerStageDescriptorSampledImages, limits->maxPerStageDescriptorSamplers);
    const struct {
        bool is_met;
        const char *problem;
    } needs[] = {
        {find_graphics_family(vk, physical) != UINT32_MAX, "it lacks a graphics queue"},
        {newer.bufferDeviceAddress, "it lacks the feature bufferDeviceAddress"},
        {all.features.imageCubeArray, "it lacks the feature imageCubeArray"},
        {all.features.depthClamp, "it lacks the feature depthClamp"},
        {all.features.fragmentStoresAndAtomics, "it lacks the feature fragmentStoresAndAtomics"},
        {limits->standardSampleLocations, "it lacks the standard sample locations"},
        {textures >= FR_VK_TEXTURES, "it gives a shader too few textures or samplers"},
        {limits->maxColorAttachments >= FR_VK_COLORS_A_PASS, "it draws into too few targets at once"},
        {draws_depth, "it lacks depth buffers of 32-bit floats"},
    };
    for (size_t i = 0; i < FR_COUNT_OF(needs); i++) {
        if (!needs[i].is_met) {
            return needs[i].problem;
        }
    }
    return NULL;
}

// Returns its rank: the higher, the better.
static int judge(const fr_vk_functions *vk, VkPhysicalDevice physical, fr_vulkan_offer *offer) {
    static const struct {
        const char *name;
        int rank;
    } kinds[] = {
        [VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU] = {"discrete GPU", 5},
        [VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU] = {"integrated GPU", 4},
        [VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU] = {"virtual GPU", 3},
        [VK_PHYSICAL_DEVICE_TYPE_OTHER] = {"other", 2},
        [VK_PHYSICAL_DEVICE_TYPE_CPU] = {"software", 1},
    };
    VkPhysicalDeviceProperties properties;
    vk->GetPhysicalDeviceProperties(physical, &properties);
    const size_t kind =
        (size_t)properties.deviceType < FR_COUNT_OF(kinds) ? properties.deviceType : VK_PHYSICAL_DEVICE_TYPE_OTHER;
    *offer = (fr_vulkan_offer){.kind = kinds[kind].name, .problem = find_problem(vk, physical, &properties)};
    (void)snprintf(offer->name, sizeof offer->name, "%s", properties.deviceName);
    // Software never stands in for a GPU that cannot be used: it would seem to work, and be slower than the CPU's own.
    return kinds[kind].rank + (offer->problem || kind == VK_PHYSICAL_DEVICE_TYPE_CPU ? 0 : 5);
}

static bool survey(fr_vk_device *device, VkPhysicalDevice *physicals, fr_vulkan_offer *offers, uint32_t *count) {
    *count = FR_VULKAN_MAX_OFFERS;
    if (!open_instance(device)) {
        return false;
    }
    const VkResult result = device->vk.EnumeratePhysicalDevices(device->instance, count, physicals);
    // The loader says the first when no driver has found its hardware.
    if (result == VK_ERROR_INITIALIZATION_FAILED || (result == VK_SUCCESS && *count == 0)) {
        return FR_VK_FAIL(device, FR_ERROR_UNSUPPORTED, "no Vulkan driver has found a device");
    }
    if (!fr_vk_check(device, result, "list its devices")) {
        return false;
    }
    uint32_t best = 0;
    int ranks[FR_VULKAN_MAX_OFFERS];
    for (uint32_t i = 0; i < *count; i++) {
        ranks[i] = judge(&device->vk, physicals[i], &offers[i]);
        best = ranks[i] > ranks[best] ? i : best;
    }
    offers[best].best = true;
    return true;
}

fr_status fr_vulkan_list(fr_context *context, fr_vulkan_offer offers[FR_VULKAN_MAX_OFFERS], uint32_t *count,
                         fr_error *error) {
    fr_vk_device device = {.context = context};
    VkPhysicalDevice physicals[FR_VULKAN_MAX_OFFERS];
    const bool listed = survey(&device, physicals, offers, count);
    fr_vk_device_close(&device);
    return listed ? FR_OK : fr_forward(error, &device.failure);
}

// ---- The device -----------------------------------------------------------------------------------------------------

static void read_limits(fr_vk_device *device) {
    VkPhysicalDeviceVulkan11Properties of_1_1 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
    VkPhysicalDeviceVulkan13Properties of_1_3 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES, &of_1_1};
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &of_1_3};
    device->vk.GetPhysicalDeviceProperties2(device->physical, &all);
    device->vk.GetPhysicalDeviceMemoryProperties(device->physical, &device->memory);
    device->properties = all.properties;
    device->largest_allocation = of_1_1.maxMemoryAllocationSize;
    device->largest_buffer = FR_MIN(of_1_1.maxMemoryAllocationSize, of_1_3.maxBufferSize);
}

static bool find_extension(fr_vk_device *device, const char *name, bool *found) {
    const PFN_vkEnumerateDeviceExtensionProperties list = device->vk.EnumerateDeviceExtensionProperties;
    uint32_t count = 0;
    if (!fr_vk_check(device, list(device->physical, NULL, &count, NULL), "list its extensions")) {
        return false;
    }
    VkExtensionProperties *extensions = fr_alloc(device->context, FR_MAX(count, 1), sizeof *extensions);
    const bool listed = FR_VK_ALLOCATED(device, extensions) &&
                        fr_vk_check(device, list(device->physical, NULL, &count, extensions), "list its extensions");
    for (uint32_t i = 0; listed && i < count; i++) {
        *found |= strcmp(extensions[i].extensionName, name) == 0;
    }
    fr_free(device->context, extensions);
    return listed;
}

static bool create_device(fr_vk_device *device, VkPhysicalDevice physical) {
    device->physical = physical;
    device->queue_family = find_graphics_family(&device->vk, physical);
    read_limits(device);
    bool has_clip = false;
    if (!find_extension(device, DEPTH_CLIP, &has_clip)) {
        return false;
    }
    VkPhysicalDeviceDepthClipEnableFeaturesEXT clip = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_CLIP_ENABLE_FEATURES_EXT};
    VkPhysicalDeviceFeatures2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, has_clip ? &clip : NULL};
    device->vk.GetPhysicalDeviceFeatures2(physical, &all);
    device->clips_while_clamping = clip.depthClipEnable;
    const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = device->queue_family, .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    // Every device of Vulkan 1.3 has these two.
    VkPhysicalDeviceVulkan13Features newest = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                               clip.depthClipEnable ? &clip : NULL, .synchronization2 = VK_TRUE,
                                               .dynamicRendering = VK_TRUE};
    const VkPhysicalDeviceVulkan12Features newer = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &newest,
                                                    .bufferDeviceAddress = VK_TRUE};
    const VkPhysicalDeviceFeatures features = {.imageCubeArray = VK_TRUE,
                                               .depthClamp = VK_TRUE,
                                               .fragmentStoresAndAtomics = VK_TRUE,
                                               .fullDrawIndexUint32 = all.features.fullDrawIndexUint32};
    const VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     &newer,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .enabledExtensionCount = clip.depthClipEnable,
                                     .ppEnabledExtensionNames = &(const char *){DEPTH_CLIP},
                                     .pEnabledFeatures = &features};
    VkDevice handle = NULL;
    if (!fr_vk_check(device, device->vk.CreateDevice(physical, &info, NULL, &handle), "open the device")) {
        return false;
    }
    device->handle = handle;
#define FIND(name) device->vk.name = (PFN_vk##name)device->vk.GetDeviceProcAddr(handle, "vk" #name);
    FR_VK_DEVICE_FUNCTIONS(FIND)
#undef FIND
    // The newest of them.
    if (!device->vk.CmdSetCullMode) {
        return FR_VK_FAIL(device, FR_ERROR_UNSUPPORTED, "%s is not a loader for Vulkan 1.3", fr_os_vulkan_loader);
    }
    device->vk.GetDeviceQueue(handle, device->queue_family, 0, &device->queue);
    return true;
}

bool fr_vk_device_open(fr_vk_device *device, uint32_t number) {
    VkPhysicalDevice physicals[FR_VULKAN_MAX_OFFERS];
    fr_vulkan_offer offers[FR_VULKAN_MAX_OFFERS];
    uint32_t count = 0;
    if (!survey(device, physicals, offers, &count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        number = number == FR_VULKAN_BEST && offers[i].best ? i : number;
    }
    if (number >= count) {
        return FR_VK_FAIL(device, FR_ERROR_UNSUPPORTED, "there is no vulkan:%u; the last device is vulkan:%u", number,
                          count - 1);
    }
    if (offers[number].problem) {
        return FR_VK_FAIL(device, FR_ERROR_UNSUPPORTED, "vulkan:%u, %s, cannot be used: %s", number,
                          offers[number].name, offers[number].problem);
    }
    return create_device(device, physicals[number]);
}

void fr_vk_device_close(fr_vk_device *device) {
    if (device->handle) {
        device->vk.DestroyDevice(device->handle, NULL);
    }
    if (device->instance) {
        device->vk.DestroyInstance(device->instance, NULL);
    }
    fr_os_library_close(device->loader);
}

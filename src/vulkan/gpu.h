// The inside of the back end. backend.c takes a frame through assets.c and uniforms.c, which give the device what it
// lacks, and then through passes.c, which records each pass's draws with draws.c.
#ifndef FRUSTA_VULKAN_GPU_H
#define FRUSTA_VULKAN_GPU_H

#include "base/image.h"
#include "frame/backend.h"
#include "frame/maps.h"
#include "vulkan/pipelines.h"
#include "vulkan/shaders/interface.h"

// ---- What lasts as long as a scene ----------------------------------------------------------------------------------

typedef struct fr_vk_mesh {
    fr_vk_span vertices, indices;
    fr_vk_span face_ids;   // once a frame has asked for them
    fr_vk_surface surface; // the vertices' addresses alone
    uint32_t revision;
} fr_vk_mesh;

typedef struct fr_vk_bound_material {
    VkDescriptorSet set;
    uint32_t maps; // that it holds
} fr_vk_bound_material;

typedef struct fr_vk_textures {
    fr_vk_image of[FR_USE_COUNT];
} fr_vk_textures;

typedef struct fr_vk_scene {
    uint64_t serial;
    fr_vk_arena buffer_memory, image_memory;
    fr_vk_sets sets;
    // By their indices in the scene. Meshes that have no material share one more, at the start.
    FR_ARRAY(fr_vk_mesh) meshes;
    FR_ARRAY(fr_vk_textures) images;
    FR_ARRAY(fr_vk_bound_material) materials;
    fr_vk_image blank; // for a map that is never read: a descriptor must name something
} fr_vk_scene;

typedef struct fr_vk_environment {
    uint64_t serial; // 0 with none, when the cubes are blank
    fr_vk_arena memory;
    fr_vk_image blurred, sky; // the second once a frame has shown it
} fr_vk_environment;

// ---- What a frame draws into ----------------------------------------------------------------------------------------

typedef struct fr_vk_target {
    fr_vk_arena memory;
    fr_vk_image image;
} fr_vk_target;

typedef enum fr_vk_target_kind {
    FR_VK_SCENE_COLOR,
    FR_VK_SCENE_DEPTH,
    FR_VK_COMPOSITE, // tone mapped, with the overlay
    FR_VK_MEASURING_DEPTH,
    FR_VK_FLAT_MAPS,
    FR_VK_CUBE_MAPS,
    FR_VK_TARGET_KINDS,
} fr_vk_target_kind;

#define FR_VK_QUERIES 3 // one in the measuring pass, and one on each side of the grid

typedef struct fr_vk_output {
    fr_vk_target target;
    fr_vk_span copy;
    fr_image wanted; // the caller's, or zeroed
} fr_vk_output;

// In an output's copy.
static inline size_t fr_vk_pixel_bytes(fr_format format) {
    return fr_pixel_bytes(format == FR_FORMAT_RGB32F ? FR_FORMAT_RGBA32F : format);
}

// What a frame in flight has to itself.
typedef struct fr_vk_slot {
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence done;
    VkQueryPool queries; // of whether some surface passed the depth test
    uint32_t query_count;
    VkDescriptorSet frame_set, sky_set, scene_set, composite_set;
    fr_vk_arena staging, streaming, reading;
    bool copies, loads; // anything to the device; and anything new
    fr_vk_output outputs[FR_OUTPUT_COUNT];
    FR_ARRAY(VkFramebuffer) framebuffers;
    FR_ARRAY(VkImageView) views;
    fr_vk_sets mipmap_sets;
} fr_vk_slot;

typedef struct fr_vk_gpu {
    fr_backend backend;
    fr_vk_device device;
    fr_vk_layouts layouts;
    fr_vk_pipelines pipelines;
    fr_vk_sets slot_sets;
    fr_vk_scene scene;
    fr_vk_environment environment;
    fr_vk_target targets[FR_VK_TARGET_KINDS];
    fr_vk_slot slots[FR_FRAME_SLOTS];

    // Of the frame being recorded.
    const fr_frame *frame;
    fr_vk_slot *slot;
    fr_vk_span items;
    fr_vk_pass_key pass;
    VkPipeline pipeline;
} fr_vk_gpu;

// ---- assets.c and textures.c ----------------------------------------------------------------------------------------

// Uploads what the frame needs of its scene and its environment, and forgets any others.
bool fr_vk_load_assets(fr_vk_gpu *gpu);
// The device must be idle.
void fr_vk_forget_assets(fr_vk_gpu *gpu);

// `pixels` has the faces of each level that is `given` in turn, with no padding. With 0 given it is 1, and the rest are
// made from it.
bool fr_vk_upload_texture(fr_vk_gpu *gpu, fr_vk_arena *arena, const fr_image *pixels, uint32_t faces, uint32_t given,
                          fr_vk_image *texture);

static inline size_t fr_vk_material_index(const fr_mesh *mesh) {
    return mesh->material ? 1 + (size_t)mesh->material->index : 0;
}

// ---- uniforms.c -----------------------------------------------------------------------------------------------------

fr_vk_material fr_vk_describe_material(const fr_material_desc *material);
// Gives the device the frame's items, and the buffers of its set 0.
bool fr_vk_stream_frame(fr_vk_gpu *gpu);
// The first of a shadow's layers, among those of its kind. With the shadows' count, how many layers that kind has.
uint32_t fr_vk_layers_before(const fr_frame_lighting *lighting, uint32_t shadow, uint32_t face_count);

// ---- draws.c --------------------------------------------------------------------------------------------------------

// Where a material's map is bound. FR_VK_SLOTS if it has too many.
uint32_t fr_vk_slot_of(const fr_material_desc *material, fr_map_kind kind);

// These record into the pass that is open.
bool fr_vk_draw_pass(fr_vk_gpu *gpu, const fr_frame_pass *pass);
bool fr_vk_draw_finish(fr_vk_gpu *gpu, fr_vk_target_kind source, fr_vk_finish finish);
bool fr_vk_draw_mipmap(fr_vk_gpu *gpu, VkDescriptorSet larger);

// ---- passes.c -------------------------------------------------------------------------------------------------------

// Records a pass that fills one face of a level from the level before.
bool fr_vk_record_mipmap(fr_vk_gpu *gpu, const fr_vk_image *texture, uint32_t level, uint32_t face);
// Records every pass of the frame, and the copies of their outputs.
bool fr_vk_record_passes(fr_vk_gpu *gpu);
void fr_vk_target_release(fr_vk_device *device, fr_vk_target *target);

#endif

// Bakes soft shadows and occlusion, with Frusta itself: a depth image from each of many directions tells which vertices
// the light from that direction reaches.
#include "arithmetic.h"
#include "shell.h"

#include "frusta/render.h"

#define DEPTH_SIZE 512

// A round patch of sky.
typedef struct light_source {
    fr_vec3 toward;
    float coverage; // of the whole sphere
    float strength;
    int direction_count;
} light_source;

static const light_source sources[] = {
    {{0, 1, 0.1f}, 1, 1.1f, 64},               // the room
    {{-0.3f, 0.85f, 0.55f}, 0.04f, 0.95f, 24}, // a lamp, above the camera and to its left
};

typedef struct view {
    fr_vec3 right, up, back;
} view;

// `back` must not lie along X.
static view view_from(fr_vec3 back) {
    const fr_vec3 up = normalize(cross(back, (fr_vec3){1, 0, 0}));
    return (view){cross(up, back), up, back};
}

// Spreads the directions evenly over the source, on a golden-angle spiral.
static fr_vec3 direction_to(const light_source *source, int number) {
    const view axes = view_from(normalize(source->toward));
    const float height = 1 - 2 * source->coverage * ((float)number + 0.5f) / (float)source->direction_count;
    const float angle = 0.381966f * TURN * (float)number;
    const fr_vec3 sideways = add(scale(axes.right, cosf(angle)), scale(axes.up, sinf(angle)));
    return add(scale(axes.back, height), scale(sideways, sqrtf(1 - height * height)));
}

// Looks at the unit sphere from its surface.
static fr_camera camera_for(view axes) {
    return (fr_camera){
        .eye = fr_dvec3_from(axes.back),
        .up = fr_dvec3_from(axes.up),
        .ortho_height = 2,
    };
}

static bool is_seen(fr_vec3 point, view axes, const float *depths) {
    const int x = (int)(saturate((1 + dot(point, axes.right)) / 2) * (DEPTH_SIZE - 0.01f));
    const int y = (int)(saturate((1 - dot(point, axes.up)) / 2) * (DEPTH_SIZE - 0.01f));
    const float nearest = depths[DEPTH_SIZE * y + x];
    return nearest == 0 || 1 - dot(point, axes.back) < nearest;
}

static void gather_light(shell *model, view axes, const float *depths, float strength) {
    // Lifted by more than half a pixel's diagonal, a point cannot fall behind its own surface.
    const float lift = 0.9f * 2 / DEPTH_SIZE;
    for (int v = 0; v < SHELL_VERTICES; v++) {
        const float facing = dot(model->normals[v], axes.back);
        if (facing > 0 && is_seen(add(model->positions[v], scale(model->normals[v], lift)), axes, depths)) {
            model->light[v] += strength * facing;
        }
    }
}

static fr_status shine(const light_source *source, shell *model, fr_renderer *renderer, const fr_scene *scene,
                       const fr_image *depth, fr_error *error) {
    for (int number = 0; number < source->direction_count; number++) {
        const view axes = view_from(direction_to(source, number));
        if (fr_render(renderer, scene, &(fr_render_desc){.camera = camera_for(axes), .depth = depth}, error) != FR_OK) {
            return error->status;
        }
        gather_light(model, axes, depth->pixels, source->strength / (float)source->direction_count);
    }
    return FR_OK;
}

static fr_status add_shell(fr_scene *scene, const shell *model, fr_error *error) {
    const fr_mesh_desc desc = {
        .vertex_count = SHELL_VERTICES,
        .positions = model->positions,
        .normals = model->normals,
        .index_count = 3 * SHELL_TRIANGLES,
        .indices = model->indices,
    };
    const fr_mesh *mesh = NULL;
    const fr_status status = fr_scene_add_mesh(scene, &desc, &mesh, error);
    return status ? status : fr_scene_add_object(scene, &(fr_object_desc){.meshes = &mesh, .mesh_count = 1}, error);
}

fr_status shell_light(shell *model, fr_context *context, fr_error *error) {
    fr_scene *scene = NULL;
    fr_renderer *renderer = NULL;
    fr_image depth = {0};
    bool failed = fr_scene_create(context, &scene, error) || add_shell(scene, model, error) ||
                  fr_renderer_create(context, NULL, &renderer, error) ||
                  fr_image_create(context, DEPTH_SIZE, DEPTH_SIZE, FR_FORMAT_R32F, &depth, error);

    for (size_t i = 0; i < sizeof sources / sizeof sources[0] && !failed; i++) {
        failed = shine(&sources[i], model, renderer, scene, &depth, error);
    }

    fr_image_destroy(context, &depth);
    fr_renderer_destroy(renderer);
    fr_scene_destroy(scene);
    return failed ? error->status : FR_OK;
}

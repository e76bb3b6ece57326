#include "crate_scene.h"

#include "crate_texture.h"

#include <math.h>
#include <string.h>

static const fr_vec3 places[CRATES] = {
    {0, 0, 0},           {2, 5, -15},          {-1.5f, -2.2f, -2.5f}, {2.3f, -0.7f, -2}, {-3.4f, -0.9f, -4.5f},
    {3.2f, 1.4f, -4.5f}, {-5.5f, 2.6f, -8.5f}, {0.9f, -1.5f, -3.5f},  {1.4f, 1.1f, -6},  {-1.3f, 1, -1.5f},
};

crate_mesh crate_cube(void) {
    static const struct {
        fr_vec3 normal, up;
    } faces[6] = {{{1, 0, 0}, {0, 1, 0}},  {{-1, 0, 0}, {0, 1, 0}}, {{0, 1, 0}, {0, 0, -1}},
                  {{0, -1, 0}, {0, 0, 1}}, {{0, 0, 1}, {0, 1, 0}},  {{0, 0, -1}, {0, 1, 0}}};
    static const fr_vec2 face_uvs[6] = {{0, 1}, {1, 1}, {1, 0}, {0, 1}, {1, 0}, {0, 0}};
    crate_mesh mesh;
    for (int i = 0; i < CRATE_VERTICES; i++) {
        const fr_vec3 normal = faces[i / 6].normal;
        const fr_vec3 up = faces[i / 6].up;
        const fr_vec2 uv = face_uvs[i % 6];
        mesh.uvs[i] = uv;
        mesh.positions[i] = fr_mat3_transform(fr_mat3_from_axes(fr_vec3_cross(up, normal), up, normal),
                                              (fr_vec3){uv.x - 0.5f, 0.5f - uv.y, 0.5f});
    }
    return mesh;
}

static fr_geometry *create_cube(fr_context *context, fr_error *error) {
    const crate_mesh mesh = crate_cube();
    const fr_geometry_desc desc = {.vertex_count = CRATE_VERTICES, .attributes = {{mesh.positions, 3}, {mesh.uvs, 2}}};
    fr_geometry *cube = NULL;
    fr_geometry_create(context, &desc, &cube, error);
    return cube;
}

// Each instance brings a matrix for the positions, which leaves the vertex shader only the uv to pass on.
static void shade_vertices(const void *uniforms, fr_vertex_batch *batch) {
    (void)uniforms;
    memcpy(batch->varyings, &batch->attributes[3], 2 * sizeof(fr_lanes));
}

static void shade_pixels(const void *texture, fr_pixel_batch *batch) {
    static const fr_sampler sampler = {.address_u = FR_ADDRESS_CLAMP, .address_v = FR_ADDRESS_CLAMP, .anisotropy = 8};
    fr_texture_sample(texture, &sampler, batch->count, batch->varyings[0], batch->ddx[0], batch->ddy[0],
                      batch->color[0]);
}

static const fr_shader shader = {shade_vertices, shade_pixels, .varying_count = 2, .derivative_count = 2};

// Turned first and moved second, so that a crate spins about its own centre. Every third one keeps turning.
fr_mat4 crate_model_matrix(int crate, float seconds) {
    const float angle = fr_radians(20 * (float)crate) + (crate % 3 == 0 ? seconds : 0);
    return fr_mat4_then(fr_mat4_rotation((fr_vec3){1, 0.3f, 0.5f}, angle), fr_mat4_translation(places[crate]));
}

// Exercise 2. The camera never leaves the origin, so this is its motion undone: shifting the world to the right is a
// step to the left, and turning the world to the left is a look to the right.
static fr_mat4 view_matrix(const crate_exercises *exercises) {
    return fr_mat4_then(fr_mat4_translation((fr_vec3){exercises->shift[0], exercises->shift[1], exercises->shift[2]}),
                        fr_mat4_rotation_y(fr_radians(exercises->turn_degrees)));
}

static fr_mat4 projection_matrix(const crate_exercises *exercises, fr_convention api, float picture_aspect,
                                 fr_error *error) {
    // Exercise 1. Whatever the frustum holds is stretched over the whole picture. A wider one makes everything smaller,
    // and one of another shape than the picture distorts it.
    const float ratio = isnan(exercises->aspect) ? picture_aspect : exercises->aspect;
    // Exercise 4. A box leaves w at 1, so near and far crates come out one size, and only overlaps tell them apart.
    if (exercises->orthographic) {
        return fr_orthographic_off_center(api, -2.25f * ratio, 2.25f * ratio, -2.25f, 2.25f, 0.1f, 100, error);
    }
    return fr_perspective(api, fr_radians(exercises->fov_degrees), ratio, 0.1f, 100, error);
}

fr_status crate_scene_draw(const crate_scene *self, const crate_exercises *exercises, const crate_frame *frame,
                           fr_error *error) {
    const fr_convention api = fr_convention_direct3d();
    const float aspect = (float)frame->picture->width / (float)frame->picture->height;
    const fr_mat4 world_to_clip =
        fr_mat4_then(view_matrix(exercises), projection_matrix(exercises, api, aspect, error));
    if (error->status != FR_OK) {
        return error->status;
    }
    fr_instance instances[CRATES];
    for (int i = 0; i < CRATES; i++) {
        instances[i] = (fr_instance){fr_mat4_then(crate_model_matrix(i, frame->seconds), world_to_clip)};
    }
    const fr_draw draw = {
        .geometry = self->cube,
        .instance_count = CRATES,
        .instances = instances,
        .shader = &shader,
        .uniforms = self->texture,
        // Exercise 3. With no test the last triangle drawn wins: insides cover outsides, and far crates near ones.
        .depth_compare = exercises->no_depth_buffer ? FR_COMPARE_ALWAYS : FR_COMPARE_LESS,
    };
    const fr_pass pass = {
        .convention = api,
        .color = frame->picture,
        .clear_color = {0.012f, 0.03f, 0.045f, 1},
        .depth = exercises->no_depth_buffer ? NULL : &self->depth,
        // Stale depths fail the other way, by drawing too little. A pixel must be nearer than it has ever been, so
        // the still crates hide themselves after one frame, and the spinning ones wear away.
        .load_depth = exercises->no_depth_clear && !exercises->no_depth_buffer && frame->follows_another,
        .samples = exercises->no_depth_clear ? 1 : frame->samples, // a target keeps one depth a pixel
        .draws = &draw,
        .draw_count = 1,
    };
    return fr_rasterize(frame->rasterizer, &pass, error);
}

crate_scene crate_scene_create(fr_context *context, const fr_image *picture, const char *texture_path,
                               fr_error *error) {
    crate_scene self = {.cube = create_cube(context, error)};
    self.texture = crate_texture_create(context, texture_path, error);
    fr_image_create(context, picture->width, picture->height, FR_FORMAT_D24S8, &self.depth, error);
    return self;
}

void crate_scene_destroy(fr_context *context, crate_scene *self) {
    fr_image_destroy(context, &self->depth);
    fr_texture_destroy(self->texture);
    fr_geometry_destroy(self->cube);
    *self = (crate_scene){0};
}

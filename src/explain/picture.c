// The geometry and the frustum from outside, beside what the camera sees.
#include "explain/trial.h"

#include "base/memory.h"

#include <string.h>

#define MARGIN 0.06 // of a half's height

// Linear.
static const fr_vec4 paper = {0.030F, 0.034F, 0.045F, 1};
static const fr_vec4 black = {0, 0, 0, 1};
static const fr_vec4 front_color = {0.25F, 0.5F, 0.95F, 1};
static const fr_vec4 back_color = {0.95F, 0.2F, 0.12F, 1};
static const fr_vec4 frustum_color = {0.9F, 0.7F, 0.15F, 1};
static const fr_vec4 top_color = {1, 1, 1, 1};

// ---- Shading --------------------------------------------------------------------------------------------------------

typedef struct look {
    fr_mat4 to_space; // in which the light is fixed
    fr_vec3 light;
    fr_vec4 front, back;
} look;

static void pass_position(const void *uniforms, fr_vertex_batch *batch) {
    const look *style = uniforms;
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        const fr_vec3 point = {batch->attributes[X][lane], batch->attributes[Y][lane], batch->attributes[Z][lane]};
        const fr_vec3 placed = fr_mat4_transform_point(style->to_space, point);
        batch->varyings[X][lane] = placed.x;
        batch->varyings[Y][lane] = placed.y;
        batch->varyings[Z][lane] = placed.z;
    }
}

static void shade_facet(const void *uniforms, fr_pixel_batch *batch) {
    const look *style = uniforms;
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        const fr_dvec3 across = {batch->ddx[X][lane], batch->ddx[Y][lane], batch->ddx[Z][lane]};
        const fr_dvec3 down = {batch->ddy[X][lane], batch->ddy[Y][lane], batch->ddy[Z][lane]};
        const fr_dvec3 normal = fr_dvec3_normalize(fr_dvec3_cross(across, down));
        const float light = (float)(0.25 + (0.75 * fabs(fr_dvec3_dot(normal, fr_dvec3_from(style->light)))));
        const fr_vec4 color = batch->facing[lane] > 0 ? style->front : style->back;
        batch->color[0][lane] = color.x * light;
        batch->color[1][lane] = color.y * light;
        batch->color[2][lane] = color.z * light;
        batch->color[3][lane] = 1;
    }
}

static void shade_flat(const void *uniforms, fr_pixel_batch *batch) {
    const fr_vec4 *color = uniforms;
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        batch->color[0][lane] = color->x;
        batch->color[1][lane] = color->y;
        batch->color[2][lane] = color->z;
        batch->color[3][lane] = 1;
    }
}

static const fr_shader facet_shader = {pass_position, shade_facet, .varying_count = 3, .derivative_count = 3};
static const fr_shader flat_shader = {.pixel = shade_flat};

// ---- The frustum ----------------------------------------------------------------------------------------------------

// The space that the frustum is drawn in: the world, or the model's own if the order or the model matrix is wrong.
typedef struct space {
    fr_dmat4 from_model, to_clip;
} space;

static space space_of(const fr_setup *setup) {
    const fr_dmat4 *model = &setup->matrices[MODEL];
    if (setup->order == FR_ORDER_MVP && fr_dmat4_is_affine(model) && fr_dmat4_fits_float(model)) {
        return (space){*model, fr_dmat4_then(setup->matrices[VIEW], setup->matrices[PROJECTION])};
    }
    return (space){fr_dmat4_identity, fr_setup_to_clip(setup)};
}

// Corner i of the near plane is at i, going round from the picture's top left, and that of the far plane at 4 + i.
typedef struct frustum {
    fr_dvec3 corners[9]; // the last is the eye, or the first again if the eye is too far off to draw
    bool has_eye;
} frustum;

// False if the matrices have no frustum. A far plane that would dwarf the geometry is drawn nearer.
static bool find_frustum(const fr_setup *setup, const space *where, fr_dvec3 middle, double radius, frustum *found) {
    fr_dmat4 from_clip;
    if (!fr_dmat4_fits_float(&where->to_clip) || !fr_dmat4_invert(where->to_clip, &from_clip)) {
        return false;
    }
    const fr_depth_planes ndc = fr_ndc_planes(fr_ndc_least_z(setup->convention), fr_setup_is_reversed(setup));
    double reach = 0;
    for (int i = 0; i < 4; i++) {
        const double x = i == 1 || i == 2 ? 1 : -1;
        const double y = (i < 2 ? 1 : -1) * fr_setup_ndc_up(setup);
        double near[4];
        double far[4];
        fr_dmat4_apply(&from_clip, (double[]){x, y, ndc.near, 1}, near);
        fr_dmat4_apply(&from_clip, (double[]){x, y, ndc.far, 1}, far);
        const fr_dvec3 start = fr_dvec3_divide((fr_dvec3){near[X], near[Y], near[Z]}, near[W]);
        const fr_dvec3 away = fr_dvec3_add_scaled((fr_dvec3){far[X], far[Y], far[Z]}, start, -far[W]);
        reach = i ? reach : 1.5 * (fr_dvec3_distance(middle, start) + radius);
        const double length = far[W] * near[W] > 0 ? fr_dvec3_length(away) / fabs(far[W]) : INFINITY;
        found->corners[i] = start;
        found->corners[4 + i] =
            fr_dvec3_add_scaled(start, fr_dvec3_normalize(away), copysign(fmin(length, reach), near[W]));
        if (!(fr_dvec3_length(found->corners[4 + i]) < 1e30)) {
            return false;
        }
    }
    const fr_dvec3 toward_eye = {ENTRY(from_clip, X, Z), ENTRY(from_clip, Y, Z), ENTRY(from_clip, Z, Z)};
    const fr_dvec3 eye = fr_dvec3_divide(toward_eye, ENTRY(from_clip, W, Z));
    found->has_eye = fr_dvec3_distance(eye, found->corners[0]) < 100 * reach;
    found->corners[8] = found->has_eye ? eye : found->corners[0];
    return true;
}

static fr_geometry *make_lines(fr_trial *trial, const frustum *shape, const uint32_t *indices, size_t index_count) {
    fr_vec3 points[9];
    for (int i = 0; i < 9; i++) {
        points[i] = fr_vec3_from(shape->corners[i]);
    }
    const fr_geometry_desc desc = {FR_LINE_LIST, 9, {{points, 3}}, index_count, indices};
    fr_geometry *lines = NULL;
    if (trial->status == FR_OK) {
        trial->status = fr_geometry_create(trial->subject.context, &desc, &lines, trial->error);
    }
    return lines;
}

// ---- From outside ---------------------------------------------------------------------------------------------------

// From the camera's right, a little above and behind.
static fr_basis outside_axes(const frustum *shape) {
    const fr_dvec3 *corners = shape->corners;
    const fr_dvec3 ahead =
        fr_dvec3_normalize(fr_dvec3_sub(fr_dvec3_add(corners[4], corners[6]), fr_dvec3_add(corners[0], corners[2])));
    const fr_dvec3 up = fr_dvec3_normalize(fr_dvec3_sub(corners[0], corners[3]));
    const fr_dvec3 toward = fr_dvec3_add_scaled(fr_dvec3_add_scaled(fr_dvec3_cross(up, ahead), ahead, 0.55), up, -0.45);
    return fr_basis_looking(toward, up);
}

// An orthographic view, for WebGPU's clip space, that holds all the points.
static fr_dmat4 framing(fr_basis axes, const fr_dvec3 *points, size_t count, double aspect) {
    fr_bounds bounds = fr_bounds_empty();
    for (size_t i = 0; i < count; i++) {
        bounds = fr_bounds_with_point(bounds, fr_basis_to_local(axes, points[i]));
    }
    const fr_dvec3 size = fr_dvec3_sub(bounds.max, bounds.min);
    const double height = fmax(fmax(size.y, size.x / aspect), 1e-30) / (1 - (2 * MARGIN));
    fr_dmat4 to_clip = fr_basis_world_to_local(axes, fr_basis_to_world(axes, fr_bounds_middle(bounds)));
    fr_dmat4_scale_row(&to_clip, X, 2 / (height * aspect));
    fr_dmat4_scale_row(&to_clip, Y, 2 / height);
    fr_dmat4_scale_row(&to_clip, Z, -0.5 / fmax(size.z, height));
    ENTRY(to_clip, Z, W) += 0.5;
    return to_clip;
}

static void draw_outside(fr_trial *trial, const fr_setup *setup, const fr_image *half) {
    static const uint32_t edges[] = {1, 2, 2, 3, 3, 0, 5, 6, 6, 7, 7, 4, 0, 4,
                                     1, 5, 2, 6, 3, 7, 8, 0, 8, 1, 8, 2, 8, 3};
    static const uint32_t top_edges[] = {0, 1, 4, 5};
    const space where = space_of(setup);
    fr_dvec3 points[17];
    for (int i = 0; i < 8; i++) {
        points[i] = fr_dmat4_transform_point(where.from_model, fr_bounds_corner(trial->subject.bounds, i));
    }
    const fr_dvec3 middle = fr_dvec3_midpoint(points[0], points[7]);
    frustum shape = {0};
    const bool framed = find_frustum(setup, &where, middle, fr_dvec3_distance(points[7], middle), &shape);
    memcpy(points + 8, shape.corners, sizeof shape.corners);
    const fr_basis axes = framed ? outside_axes(&shape) : fr_basis_looking((fr_dvec3){-0.5, -0.4, -1}, (fr_dvec3){0});
    const fr_dmat4 to_clip = framing(axes, points, framed ? 17 : 8, (double)half->width / half->height);
    const fr_instance lines = {.model_to_clip = fr_mat4_from(to_clip)};
    const fr_instance model = {.model_to_clip = fr_mat4_from(fr_dmat4_then(where.from_model, to_clip))};
    const fr_dvec3 light = fr_basis_to_world(axes, fr_dvec3_normalize((fr_dvec3){-0.3, 0.5, 1}));
    const look style = {fr_mat4_from(where.from_model), fr_vec3_from(light), front_color, front_color};

    const fr_geometry *geometry = trial->subject.geometries[FR_VERTICES_GIVEN];
    fr_geometry *sides = framed ? make_lines(trial, &shape, edges, FR_COUNT_OF(edges) - (shape.has_eye ? 0 : 8)) : NULL;
    fr_geometry *top = framed ? make_lines(trial, &shape, top_edges, FR_COUNT_OF(top_edges)) : NULL;
    const fr_draw draws[] = {
        // The outline shows geometry that is edge on, or far too small.
        {geometry, .instances = &model, .shader = &flat_shader, .uniforms = &front_color, .wireframe = true,
         .line_width = 2, .keep_depth = true},
        {geometry, .instances = &model, .shader = &facet_shader, .uniforms = &style},
        {sides, .instances = &lines, .shader = &flat_shader, .uniforms = &frustum_color, .line_width = 1.5F},
        {top, .instances = &lines, .shader = &flat_shader, .uniforms = &top_color, .line_width = 3},
    };
    const fr_pass pass = {fr_convention_webgpu(), half,           .samples = 4,
                          .clear_color = paper,   .draws = draws, .draw_count = framed ? 4 : 2};
    fr_trial_run(trial, &pass);
    fr_geometry_destroy(sides);
    fr_geometry_destroy(top);
}

// ---- What the camera sees -------------------------------------------------------------------------------------------

static fr_image part_of(const fr_image *image, uint32_t x, uint32_t y, uint32_t width, uint32_t height) {
    const size_t row_bytes = image->row_bytes ? image->row_bytes : 4 * (size_t)image->width;
    return (fr_image){(char *)image->pixels + (y * row_bytes) + (4 * (size_t)x), width, height, image->format,
                      row_bytes};
}

static fr_setup scaled(const fr_setup *setup, double scale) {
    fr_setup small = *setup;
    small.width = (uint32_t)fmax(round(setup->width * scale), 1);
    small.height = (uint32_t)fmax(round(setup->height * scale), 1);
    small.viewport.x *= (float)scale;
    small.viewport.y *= (float)scale;
    small.viewport.width *= (float)scale;
    small.viewport.height *= (float)scale;
    const fr_area open = fr_area_overlap(fr_setup_scissor_area(setup), fr_setup_target_area(setup));
    small.scissor = fr_area_is_empty(open) ? (fr_rect){0}
                                           : (fr_rect){(int32_t)(open.min[X] * scale), (int32_t)(open.min[Y] * scale),
                                                       (uint32_t)ceil((open.max[X] - open.min[X]) * scale),
                                                       (uint32_t)ceil((open.max[Y] - open.min[Y]) * scale)};
    return small;
}

static void draw_target(fr_trial *trial, const fr_setup *setup, const fr_image *half) {
    fr_trial_run(trial, &(fr_pass){fr_convention_webgpu(), half, .clear_color = paper});
    const double fit = fmin((double)half->width / setup->width, (double)half->height / setup->height);
    const fr_setup small = scaled(setup, fit * (1 - (2 * MARGIN)));
    const fr_image target =
        part_of(half, (half->width - small.width) / 2, (half->height - small.height) / 2, small.width, small.height);

    const space where = space_of(setup);
    const fr_dvec3 ahead = fr_dmat4_row(&where.to_clip, fr_dmat4_is_affine(&where.to_clip) ? Z : W);
    const look style = {fr_mat4_from(where.from_model), fr_vec3_from(fr_dvec3_normalize(ahead)), front_color,
                        back_color};
    fr_job job;
    if (!fr_job_for(trial, &small, &job)) {
        job.pass = (fr_pass){.convention = setup->convention};
    }
    job.draw.shader = &facet_shader;
    job.draw.uniforms = &style;
    job.draw.depth_compare = setup->depth_compare;
    job.pass.color = &target;
    job.pass.samples = 4;
    job.pass.clear_color = black;
    fr_trial_run(trial, &job.pass);
}

void fr_draw_picture(fr_trial *trial, const fr_setup *setup, const fr_image *picture) {
    const uint32_t middle = picture->width / 2;
    const fr_image left = part_of(picture, 0, 0, middle, picture->height);
    const fr_image right = part_of(picture, middle, 0, picture->width - middle, picture->height);
    draw_outside(trial, setup, &left);
    draw_target(trial, setup, &right);
}

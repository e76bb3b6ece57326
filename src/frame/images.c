// Which images a frame makes of its surfaces, for occlusion, clouds and edges, and what their filters are told.
#include "frame/steps.h"
#include "math/scalar.h"

#define MISS 1e18F // so far that no scale brings it near, and none takes it past a float's range

// Larger pictures have images of half as many texels a side, which bounds their memory.
#define MOST_FINE_PIXELS (2048 * 2048)

#define MOST_ESTIMATED_TEXELS (640 * 640)
#define WORTH_BLURRING 200 // texels across a scene; a smaller one needs its detail more than a wide blur

// These are shares of the scene's size in the picture, or of the picture's if that is less. So neither the model's
// units nor a turntable changes them.
#define HORIZON_REACH 0.5
#define HORIZON_THICKNESS 0.06 // assumed for every occluder, since its depth does not give one

static fr_frame_size scaled(const fr_frame *frame, uint32_t times, uint32_t over) {
    return (fr_frame_size){(uint32_t)fr_divide_up((size_t)frame->width * times, over),
                           (uint32_t)fr_divide_up((size_t)frame->height * times, over)};
}

// Half the picture's size, or less for a large one, where the search's long steps would leave the cache.
static fr_frame_size size_of_estimate(const fr_frame *frame) {
    uint32_t over = 2;
    while ((uint64_t)frame->width * frame->height > (uint64_t)MOST_ESTIMATED_TEXELS * over * over) {
        over++;
    }
    return scaled(frame, 1, over);
}

static fr_frame_depths depths_of(const fr_frame *frame, fr_frame_size size, fr_vec2 shift) {
    const fr_frame_view *view = &frame->view;
    if (size.width == 0) {
        size = scaled(frame, 1, 1);
    }
    const fr_vec2 per_pixel = {(float)size.width / (float)frame->width, (float)size.height / (float)frame->height};
    const double nearest = view->near_distance;
    const double farthest = frame->lens.model ? INFINITY : view->far_distance;
    return (fr_frame_depths){
        .places = fr_view_rays(view, size.width, size.height),
        .per_pixel = per_pixel,
        .first = {(shift.x + 0.5F) * per_pixel.x - 0.5F, (shift.y + 0.5F) * per_pixel.y - 0.5F},
        .scale = (float)(view->orthographic ? farthest - nearest : 1 / nearest - 1 / farthest),
        .offset = (float)(view->orthographic ? nearest : 1 / farthest),
        .texel = (float)(view->half_width / size.width + view->half_height / size.height),
        .miss = view->orthographic ? MISS : -MISS,
        .orthographic = view->orthographic,
    };
}

// ---- The search for horizons ----------------------------------------------------------------------------------------

static void set_column(fr_vec2 *pair, uint32_t column, double value) {
    *(column ? &pair->y : &pair->x) = (float)value;
}

// Steps grow geometrically. Each azimuth has its own phase, or their steps would line up and repeat a silhouette as
// rings.
static void plan_azimuth(const fr_frame *frame, uint32_t number, uint32_t column, fr_azimuth *azimuth) {
    const double angle = 2 * FR_PI * (number + 0.5) / (4 * FR_AZIMUTHS);
    // Azimuths are spread evenly in view space, whatever the texels' shape.
    const fr_texel_shape shape = frame->horizon_texel;
    const double rows = fr_sin(angle) / shape.height;
    const double columns = (fr_cos(angle) - rows * shape.skew) / shape.width;
    set_column(&azimuth->x, column, columns);
    set_column(&azimuth->y, column, rows);
    const fr_dvec3 heading = fr_dvec3_normalize((fr_dvec3){columns, rows, 0});
    const uint32_t count = frame->filters.horizon_steps;
    const double octaves = fr_log2(frame->horizon_reach) / count;
    const double phase = fmod(number * FR_GOLDEN_TURN, 1);
    for (uint32_t i = 0; i < count; i++) {
        fr_horizon_step *step = &azimuth->steps[i];
        const double radius = i ? fmax(fr_exp2(octaves * (i + phase)), i + 1) : 1;
        const double dx = round(heading.x * radius);
        const double dy = round(heading.y * radius);
        const double length = fr_dvec3_length((fr_dvec3){dx * shape.width + dy * shape.skew, dy * shape.height, 0});
        *(column ? &step->odd_dx : &step->even_dx) = (int32_t)dx;
        *(column ? &step->odd_dy : &step->even_dy) = (int32_t)dy;
        set_column(&step->x, column, dx / length);
        set_column(&step->y, column, dy / length);
        set_column(&step->inverse_length, column, 1 / length);
        set_column(&step->inverse_thickness, column, 1 / (frame->horizon_thickness + length));
    }
}

static fr_texel_shape shape_of_texels(const fr_frame_view *view, fr_frame_size size) {
    const double width = view->half_width / size.width;
    const double height = view->half_height / size.height;
    const double mean = (width + height) / 2;
    return (fr_texel_shape){width / mean, height / mean, -view->skew / size.height / mean};
}

static void plan_horizons(fr_frame *frame, const fr_scene_summary *scene) {
    static const uint32_t bayer[2][2] = {{0, 2}, {3, 1}};
    const double across = fr_scene_diagonal(scene) / fr_pixel_in_scene(frame, scene) / 2;
    // Rounded, so that the last digits of a camera's place do not move a step.
    const double size = round(fmax(fmin(across, FR_MAX(frame->occlusion_size.width, frame->occlusion_size.height)), 8));
    const float reach = (float)(HORIZON_REACH * size);
    const fr_texel_shape shape = shape_of_texels(&frame->view, frame->occlusion_size);
    const fr_texel_shape last = frame->horizon_texel;
    if (reach == frame->horizon_reach && shape.width == last.width && shape.height == last.height &&
        shape.skew == last.skew) {
        return;
    }
    frame->horizon_texel = shape;
    frame->horizon_reach = reach;
    frame->horizon_thickness = (float)(HORIZON_THICKNESS * size);
    frame->filters.blur_radius = size < WORTH_BLURRING ? 1 : 2;
    frame->filters.horizon_steps = FR_MIN((uint32_t)fr_log2(reach) + 1, FR_MOST_HORIZON_STEPS);
    for (uint32_t row = 0; row < 2; row++) {
        for (uint32_t i = 0; i < FR_AZIMUTHS; i++) {
            for (uint32_t column = 0; column < 2; column++) {
                plan_azimuth(frame, 4 * i + bayer[row][column], column,
                             &frame->filters.azimuths[row * FR_AZIMUTHS + i]);
            }
        }
    }
}

// ---- The images -----------------------------------------------------------------------------------------------------

void fr_frame_plan_filters(fr_frame *frame, const fr_scene_summary *scene, const fr_render_desc *desc, fr_vec2 shift) {
    bool is_lit = false;
    bool has_relief = false;
    for (size_t i = 0; i < frame->batches.count; i++) {
        const fr_frame_batch *batch = &frame->batches.items[i];
        is_lit |= batch->shading == FR_SHADING_PBR && fr_least_alpha_casting(batch) <= 1;
        has_relief |= batch->has_relief;
    }
    frame->is_occluded = is_lit && !desc->no_ao && (frame->lighting.in_studio || frame->lighting.environment);
    const bool is_small = (uint64_t)frame->width * frame->height <= MOST_FINE_PIXELS;
    const bool finds_occlusion = frame->is_occluded || desc->ao;
    const fr_frame_size none = {0};
    fr_frame_filters *filters = &frame->filters;
    filters->is_sampled = finds_occlusion && desc->quality == FR_QUALITY_HIGH;
    frame->occlusion_size = !finds_occlusion      ? none
                            : filters->is_sampled ? scaled(frame, 1, is_small ? 1 : 2)
                                                  : size_of_estimate(frame);
    frame->relief_size = has_relief ? scaled(frame, 1, 2) : none;
    const bool is_fine = is_small && FR_MAX(frame->width, frame->height) <= FR_MAX_IMAGE_SIZE / 2;
    frame->edges_size = desc->edges && desc->color && !desc->wireframe ? scaled(frame, is_fine ? 2 : 1, 1) : none;
    if (finds_occlusion || has_relief || desc->edges || desc->ground) {
        filters->occlusion = depths_of(frame, frame->occlusion_size, shift);
        filters->relief = depths_of(frame, frame->relief_size, (fr_vec2){0});
        filters->edges = depths_of(frame, frame->edges_size, (fr_vec2){0});
    }
    if (finds_occlusion && !filters->is_sampled) {
        plan_horizons(frame, scene);
    }
}

// Settles a picture's defaults, and takes the steps of its plan.
#include "base/error.h"
#include "base/image.h"
#include "frame/steps.h"
#include "math/scalar.h"
#include "scene/placement.h"

#define DEFAULT_POINT_SIZE 2
#define SHOT_SPREAD 0.8F
#define SHOT_STRIDE 5
#define DEFAULT_COLOR FR_RGB(0xbcbcbc)
#define DEFAULT_BACKGROUND FR_RGB(0x525862)

// The depth bias that brings a line or a point two to four pixels' width nearer, so that one lying on a surface is not
// half buried in it. A float's step is 2^-24 to 2^-23 of its value, and orthographic depths are near a half.
static float line_bias_of(const fr_frame *frame) {
    const fr_frame_view *view = &frame->view;
    const double pixel = 2 * view->half_height / frame->height;
    const double share = view->orthographic ? -2 * pixel / (view->far_distance - view->near_distance) : pixel;
    return (float)(fmin(fmax(2 * share, -0.01), 0.01) * 0x1p24);
}

static void settle_colors(fr_frame *frame, const fr_render_desc *desc) {
    const fr_vec3 plain = fr_linear_color(desc->default_color ? desc->default_color : DEFAULT_COLOR);
    frame->plain_material = fr_material_settle(&(fr_material_desc){.has_color = true, .color = plain});
    frame->vertex_color_material = fr_material_settle(&(fr_material_desc){0});
    const fr_vec3 background = fr_linear_color(desc->background ? desc->background : DEFAULT_BACKGROUND);
    frame->background =
        desc->transparent_background ? (fr_vec4){0} : (fr_vec4){background.x, background.y, background.z, 1};
}

static void settle_tone_map(fr_frame *frame, const fr_render_desc *desc) {
    const bool physical = fr_is_physically_shaded(desc);
    frame->exposure = physical ? (float)fr_exp2(desc->exposure) : 1;
    frame->tone_map = physical ? desc->tone_map : FR_TONE_MAP_NONE;
    if (frame->tone_map == FR_TONE_MAP_DEFAULT) {
        // From here on FR_TONE_MAP_DEFAULT means the studio's own curve.
        const fr_tone_map curve = frame->lighting.in_studio ? FR_TONE_MAP_DEFAULT : FR_TONE_MAP_NEUTRAL;
        frame->tone_map = fr_format_has_bytes(desc->color->format) ? curve : FR_TONE_MAP_NONE;
    }
}

// Shots sample a square a little smaller than a pixel, on a lattice. With each one's own samples that makes a filter
// much like a tent. The last is not shifted, since the other outputs are measured with it.
static fr_vec2 shift_of_shot(uint32_t from_last, uint32_t count) {
    if (from_last == 0) {
        return (fr_vec2){0};
    }
    const uint32_t across = (from_last + count / 2) % count;
    const uint32_t down = (from_last * SHOT_STRIDE + count / 2) % count;
    return (fr_vec2){SHOT_SPREAD * ((float)across / (float)count - 0.5F),
                     SHOT_SPREAD * ((float)down / (float)count - 0.5F)};
}

static fr_status plan_shot(fr_frame *frame, const fr_scene_summary *summary, const fr_render_desc *desc, fr_vec2 shift,
                           fr_error *error) {
    FR_TRY(fr_frame_plan_view(frame, summary, desc, shift, error));
    frame->line_bias = summary->triangles && !desc->wireframe ? line_bias_of(frame) : 0;
    if (!fr_frame_plan_batches(frame, summary, desc) || !fr_frame_plan_lights(frame, summary, desc) ||
        !fr_frame_plan_overlay(frame, desc)) {
        return FR_OUT_OF_MEMORY(error);
    }
    settle_tone_map(frame, desc);
    fr_frame_plan_clouds(frame, summary, desc);
    fr_frame_plan_glass(frame);
    fr_frame_plan_filters(frame, summary, desc, shift);
    if (desc->grid) {
        fr_frame_plan_grid(frame, summary, desc);
    }
    return FR_OK;
}

static fr_status list_shot(fr_frame *frame, const fr_scene_summary *summary, const fr_render_desc *desc,
                           fr_error *error) {
    if (frame->ground_size) {
        fr_frame_place_ground(frame, summary, &frame->view);
    }
    return fr_frame_plan_passes(frame, desc) ? FR_OK : FR_OUT_OF_MEMORY(error);
}

static void take_outputs(fr_frame *frame, const fr_render_desc *desc, bool is_last) {
    const fr_image *const outputs[FR_OUTPUT_COUNT] = {desc->color,   desc->depth,  desc->ids,          desc->face_ids,
                                                      desc->normals, desc->coords, desc->barycentrics, desc->ao};
    for (size_t i = 0; i < FR_OUTPUT_COUNT; i++) {
        frame->outputs[i] = is_last || i == FR_TARGET_COLOR ? outputs[i] : NULL;
        if (outputs[i]) {
            frame->width = outputs[i]->width;
            frame->height = outputs[i]->height;
        }
    }
}

fr_status fr_frame_plan(fr_frame *frame, const fr_scene *scene, const fr_render_desc *desc, fr_error *error) {
    FR_TRY(fr_frame_check(scene, desc, error));
    take_outputs(frame, desc, true);
    if (desc->move_count) {
        FR_TRY(fr_scene_move_copy(&frame->moved, scene, desc->moves, desc->move_count, error));
        scene = &frame->moved;
    }
    frame->scene = scene;
    const fr_scene_summary summary = fr_scene_summarize(scene);
    frame->wireframe = desc->wireframe;
    frame->point_size = desc->point_size > 0 ? desc->point_size : DEFAULT_POINT_SIZE;
    frame->triangle_count = summary.triangles;
    frame->has_sky = desc->sky;
    frame->has_grid = desc->grid;
    frame->photo = desc->color ? desc->photo : NULL;
    settle_colors(frame, desc);
    FR_TRY(plan_shot(frame, &summary, desc, (fr_vec2){0}, error));
    fr_frame_schedule(frame, &summary, desc);
    return list_shot(frame, &summary, desc, error);
}

// Sampling comes before any shot has shifted the view.
fr_status fr_frame_plan_round(fr_frame *frame, const fr_render_desc *desc, uint32_t number, fr_error *error) {
    const fr_scene_summary summary = fr_scene_summarize(frame->scene);
    const uint32_t from_last = fr_last_round(frame->rounds) - number;
    frame->rounds.number = number;
    take_outputs(frame, desc, from_last == 0);
    if (from_last >= frame->rounds.shots) {
        const bool planned = fr_frame_plan_sampling(frame, &summary, desc) && fr_frame_plan_sampling_passes(frame);
        return planned ? FR_OK : FR_OUT_OF_MEMORY(error);
    }
    FR_TRY(plan_shot(frame, &summary, desc, shift_of_shot(from_last, frame->rounds.shots), error));
    return list_shot(frame, &summary, desc, error);
}

void fr_frame_release(const fr_context *context, fr_frame *frame) {
    void *const arrays[] = {frame->items.items,
                            frame->batches.items,
                            frame->lighting.lights.items,
                            frame->overlay.items,
                            frame->batch_of_mesh.items,
                            frame->batch_of_item.items,
                            frame->unsorted_batches.items,
                            frame->primitive_ids.items,
                            frame->directions.items,
                            frame->draws.items};
    fr_scene_release_copy(context, &frame->moved);
    for (size_t i = 0; i < FR_COUNT_OF(arrays); i++) {
        fr_free(context, arrays[i]);
    }
}

// Lists the passes that make a frame's images: its surfaces, and the filters that read them.
#include "frame/pass_list.h"
#include "frame/steps.h"

static fr_frame_pass *add_image_pass(fr_frame *frame, fr_frame_pass_kind kind, fr_frame_target output,
                                     fr_frame_size size, uint32_t planes) {
    fr_frame_pass *pass = fr_add_pass(frame, kind, 0, 1U << output);
    pass->output = output;
    pass->width = size.width;
    pass->height = size.height;
    pass->planes = planes;
    return pass;
}

// The alpha from which a batch is in an image of surfaces, or more than 1 if it is not.
static float least_alpha_in(fr_frame_target image, const fr_frame_batch *batch) {
    if (image == FR_TARGET_OCCLUDERS) {
        return fr_least_alpha_casting(batch);
    }
    const bool is_in = image == FR_TARGET_CLOUDS ? batch->has_relief : image == FR_TARGET_SEEN || !batch->faces_eye;
    return is_in ? fr_material_least_alpha(batch->material) : INFINITY;
}

static void add_surfaces(fr_frame *frame, fr_frame_target image, fr_frame_size size, uint32_t planes) {
    add_image_pass(frame, FR_PASS_SURFACES, image, size, planes);
    const float per_pixel = (float)size.height / (float)frame->height;
    for (size_t i = 0; i < frame->batches.count; i++) {
        const fr_frame_batch *batch = &frame->batches.items[i];
        const float least_alpha = least_alpha_in(image, batch);
        if (least_alpha <= 1) {
            fr_frame_draw *draw = fr_add_batch(frame, batch, least_alpha);
            draw->point_size = fmaxf(draw->point_size * per_pixel, 1);
            draw->point_scale = image == FR_TARGET_CLOUDS ? batch->point_scale * per_pixel : 0;
        }
    }
}

// A filter that reads one image is given it as both `first` and `second`.
static fr_frame_pass *add_filter(fr_frame *frame, uint32_t filter, fr_frame_target first, fr_frame_target second,
                                 fr_frame_target output, fr_frame_size size, uint32_t planes) {
    fr_frame_pass *pass = add_image_pass(frame, FR_PASS_FILTER, output, size, planes);
    pass->filter = filter;
    pass->inputs[0] = first;
    pass->inputs[1] = second;
    pass->reads = 1U << first | 1U << second;
    return pass;
}

static void add_estimate_of_occlusion(fr_frame *frame) {
    const fr_frame_size size = frame->occlusion_size;
    add_surfaces(frame, FR_TARGET_OCCLUDERS, size, 1);
    const bool has_lens = frame->lens.model != FR_LENS_PINHOLE;
    if (has_lens) {
        const uint32_t beyond = frame->lens.model == FR_LENS_EQUIRECTANGULAR ? (uint32_t)frame->horizon_reach + 1 : 0;
        add_filter(frame, FR_FILTER_POINTS, FR_TARGET_OCCLUDERS, FR_TARGET_OCCLUDERS, FR_TARGET_POINTS,
                   (fr_frame_size){size.width + 2 * beyond, size.height}, FR_POINT_PLANES);
    }
    add_filter(frame, has_lens ? FR_FILTER_LENS_HORIZONS : FR_FILTER_HORIZONS, FR_TARGET_OCCLUDERS,
               has_lens ? FR_TARGET_POINTS : FR_TARGET_OCCLUDERS, FR_TARGET_HORIZONS, size, FR_HORIZON_PLANES);
    add_filter(frame, FR_FILTER_BLUR_HORIZONS, FR_TARGET_OCCLUDERS, FR_TARGET_HORIZONS, FR_TARGET_OCCLUSION, size,
               FR_ESTIMATE_PLANES);
}

void fr_add_images(fr_frame *frame, bool is_last) {
    if (frame->occlusion_size.width && !frame->filters.is_sampled) {
        add_estimate_of_occlusion(frame);
    }
    if (frame->outputs[FR_TARGET_AO]) {
        const fr_frame_size size = {frame->width, frame->height};
        add_surfaces(frame, FR_TARGET_SEEN, size, FR_SURFACE_PLANES);
        add_filter(frame, FR_FILTER_OPENNESS, FR_TARGET_SEEN, FR_TARGET_OCCLUSION, FR_TARGET_AO, size, 1);
    }
    if (frame->relief_size.width) {
        add_surfaces(frame, FR_TARGET_CLOUDS, frame->relief_size, 1);
        add_filter(frame, FR_FILTER_RELIEF, FR_TARGET_CLOUDS, FR_TARGET_CLOUDS, FR_TARGET_RELIEF, frame->relief_size,
                   FR_ESTIMATE_PLANES);
    }
    if (frame->edges_size.width && is_last) {
        add_surfaces(frame, FR_TARGET_OUTLINED, frame->edges_size, FR_SURFACE_PLANES);
        add_filter(frame, FR_FILTER_EDGES, FR_TARGET_OUTLINED, FR_TARGET_OUTLINED, FR_TARGET_EDGES, frame->edges_size,
                   1);
    }
}

// The ground's filter reads no image. Every filter needs inputs, so it is given FR_TARGET_GROUND.
void fr_add_sampling(fr_frame *frame) {
    const fr_frame_rounds rounds = frame->rounds;
    const bool is_ground = rounds.number < rounds.of_ground;
    const uint32_t number = is_ground ? rounds.number : rounds.number - rounds.of_ground;
    const fr_frame_size size =
        is_ground ? (fr_frame_size){frame->ground_size, frame->ground_size} : frame->occlusion_size;
    if (!is_ground && number == 0) {
        add_surfaces(frame, FR_TARGET_OCCLUDERS, size, FR_SURFACE_PLANES);
    }
    fr_frame_pass *pass = is_ground ? add_filter(frame, FR_FILTER_SAMPLE_GROUND, FR_TARGET_GROUND, FR_TARGET_GROUND,
                                                 FR_TARGET_GROUND_SUMS, size, FR_GROUND_PLANES)
                                    : add_filter(frame, FR_FILTER_SAMPLE_SKY, FR_TARGET_OCCLUDERS, FR_TARGET_OCCLUDERS,
                                                 FR_TARGET_SKY_SUMS, size, FR_SKY_PLANES);
    pass->reads |= ((1U << FR_MAX_SHADOWS) - 1) << FR_TARGET_SHADOW_MAP | (number > 0 ? pass->writes : 0);
    if (is_ground && number + 1 == rounds.of_ground) {
        add_filter(frame, FR_FILTER_RESOLVE_GROUND, FR_TARGET_GROUND_SUMS, FR_TARGET_GROUND_SUMS, FR_TARGET_GROUND,
                   size, 1);
    } else if (!is_ground && number + 1 == rounds.of_sky) {
        add_filter(frame, FR_FILTER_RESOLVE_SKY, FR_TARGET_OCCLUDERS, FR_TARGET_SKY_SUMS, FR_TARGET_OCCLUSION, size,
                   FR_OCCLUSION_PLANES);
    }
}

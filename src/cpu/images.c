// A view's images, and the passes that make them without the rasterizer.
#include "base/context.h"
#include "base/image.h"
#include "cpu/view.h"
#include "scene/blocks.h"

#include <string.h>

#define TEXELS_A_JOB 8192

// Runs a job over the pass's rows: in parallel, unless the view is confined to one worker.
static void for_rows(const fr_cpu_view *view, const fr_frame_pass *pass, fr_block_job *job, void *user) {
    const size_t rows = view->takes_help ? fr_divide_up(TEXELS_A_JOB, pass->width) : pass->height;
    fr_for_blocks_of(view->assets->context, rows, pass->height, job, user);
}

// ---- Memory ---------------------------------------------------------------------------------------------------------

static void fill(float *first, ptrdiff_t count, float value) {
    for (ptrdiff_t i = 0; i < count; i++) {
        first[i] = value;
    }
}

static void fill_margins(const fr_planes *image, uint32_t plane, float value) {
    float *first = image->first + plane * image->plane_stride;
    fill(first - image->pitch - FR_PLANE_MARGIN, image->pitch + FR_PLANE_MARGIN, value);
    for (int32_t y = 0; y < image->height; y++) {
        fill(first + y * image->pitch + image->width, image->pitch - image->width, value);
    }
    fill(first + image->height * image->pitch, image->pitch - FR_PLANE_MARGIN, value);
}

const fr_planes *fr_cpu_fit_image(fr_cpu_view *view, const fr_frame_pass *pass) {
    fr_planes *image = &view->images[pass->output - FR_FIRST_IMAGE];
    fr_cpu_image_memory *memory = &view->image_memory[pass->output - FR_FIRST_IMAGE];
    const float miss = view->stage.frame->filters.occlusion.miss;
    if (memory->floats && image->width == (int32_t)pass->width && image->height == (int32_t)pass->height &&
        memory->planes == pass->planes && memory->miss == miss) {
        return image;
    }
    // An odd count of cache lines keeps a column's texels from sharing a set.
    const ptrdiff_t pitch = (ptrdiff_t)((fr_divide_up(pass->width, FR_PLANE_MARGIN) + 2) | 1) * FR_PLANE_MARGIN;
    const ptrdiff_t plane_stride = pitch * (pass->height + 2);
    fr_free(view->assets->context, memory->floats);
    *memory = (fr_cpu_image_memory){fr_alloc_to_fill(view->assets->context, plane_stride, pass->planes * sizeof(float)),
                                    pass->planes, miss};
    if (!memory->floats) {
        return NULL;
    }
    *image = (fr_planes){memory->floats + pitch + FR_PLANE_MARGIN, pitch, plane_stride, (int32_t)pass->width,
                         (int32_t)pass->height};
    for (uint32_t plane = 0; plane < pass->planes; plane++) {
        fill_margins(image, plane, plane == FR_PLANE_DEPTH ? miss : 0);
    }
    return image;
}

typedef struct marking {
    fr_planes image;
    float far_depth, miss;
} marking;

static void mark_rows(void *user, fr_block rows) {
    const marking job = *(const marking *)user;
    for (size_t y = rows.begin; y < rows.end; y++) {
        float *row = job.image.first + (ptrdiff_t)y * job.image.pitch;
        for (int32_t x = 0; x < job.image.width; x++) {
            row[x] = row[x] == job.far_depth ? job.miss : row[x];
        }
    }
}

void fr_cpu_mark_misses(const fr_cpu_view *view, const fr_frame_pass *pass) {
    marking job = {*fr_stage_image(&view->stage, pass->output), pass->convention.reversed_depth ? 0 : 1,
                   view->stage.frame->filters.occlusion.miss};
    for_rows(view, pass, mark_rows, &job);
}

// ---- Filters --------------------------------------------------------------------------------------------------------

typedef struct filtering {
    const fr_cpu_view *view;
    fr_planes output;
} filtering;

static void filter_rows(void *user, fr_block rows) {
    const filtering *job = user;
    FR_PICK_ISA(fr_cpu_shaders, job->view->assets->context->isa)
        ->filter(&job->view->stage, &job->output, (int32_t)rows.begin, (int32_t)rows.end);
}

bool fr_cpu_filter(fr_cpu_view *view, const fr_frame_pass *pass) {
    filtering job = {view};
    if (pass->output == FR_TARGET_AO) {
        const fr_image *ao = view->stage.frame->outputs[FR_TARGET_AO];
        job.output = (fr_planes){ao->pixels, (float *)fr_image_row(ao, 1) - (float *)ao->pixels, 0, (int32_t)ao->width,
                                 (int32_t)ao->height};
    } else if (fr_cpu_fit_image(view, pass)) {
        job.output = *fr_stage_image(&view->stage, pass->output);
    } else {
        return false;
    }
    view->stage.pass = pass;
    for_rows(view, pass, filter_rows, &job);
    return true;
}

// ---- Averaging ------------------------------------------------------------------------------------------------------

typedef struct averaging {
    fr_image shot, mean;
    float weight, brightest;
    bool adds;
} averaging;

static void average_rows(void *user, fr_block rows) {
    const averaging job = *(const averaging *)user;
    for (size_t y = rows.begin; y < rows.end; y++) {
        const float *restrict shot = fr_image_row(&job.shot, y);
        float *restrict mean = fr_image_row(&job.mean, y);
        if (!job.adds) {
            memset(mean, 0, (size_t)job.shot.width * sizeof(fr_vec4));
        }
        for (size_t i = 0; i < 4 * (size_t)job.shot.width; i++) {
            mean[i] += (shot[i] < job.brightest ? shot[i] : job.brightest) * job.weight;
        }
    }
}

// For a picture of bytes each shot is clamped to 1 first. Otherwise a very bright edge would still be aliased.
void fr_cpu_average(const fr_cpu_view *view, const fr_frame_pass *pass) {
    const bool has_bytes = fr_format_has_bytes(view->stage.frame->outputs[FR_TARGET_COLOR]->format);
    averaging job = {fr_texture_target(view->shot, 0), fr_texture_target(view->mean, 0), pass->weight,
                     has_bytes ? 1 : INFINITY, pass->reads & pass->writes};
    for_rows(view, pass, average_rows, &job);
}

// A view's tables of rays: one for each size of image that its frames have, kept while the camera's lens is the same.
#include "base/error.h"
#include "base/lens.h"
#include "cpu/view.h"

#include <string.h>

static bool are_alike(const fr_lens_desc *a, const fr_lens_desc *b) {
    const fr_pinhole j = a->intrinsics;
    const fr_pinhole k = b->intrinsics;
    bool alike =
        a->model == b->model && j.fx == k.fx && j.fy == k.fy && j.cx == k.cx && j.cy == k.cy && j.skew == k.skew;
    for (int i = 0; i < FR_DISTORTION_COUNT; i++) {
        alike &= a->distortion[i] == b->distortion[i];
    }
    return alike;
}

// Gives the stage a table of this size. A new table replaces the kept one of that size, or else the least recently
// used.
static fr_status fit(fr_cpu_view *view, uint32_t width, uint32_t height, fr_error *error) {
    const fr_frame *frame = view->stage.frame;
    fr_lens_desc desc = {frame->lens.model, width, height, frame->lens.intrinsics};
    memcpy(desc.distortion, frame->lens.distortion, sizeof desc.distortion);
    if (width != frame->width || height != frame->height) {
        desc.intrinsics =
            fr_stretch_intrinsics(desc.intrinsics, (double)width / frame->width, (double)height / frame->height);
    }
    fr_cpu_lens *kept = view->lenses;
    size_t place = 0;
    while (place + 1 < FR_KEPT_LENSES && (kept[place].desc.width != width || kept[place].desc.height != height)) {
        place++;
    }
    const fr_cpu_lens found = kept[place];
    memmove(kept + 1, kept, place * sizeof *kept);
    *kept = found;
    if (!kept->lens || width != kept->desc.width || height != kept->desc.height || !are_alike(&desc, &kept->desc)) {
        fr_lens_destroy(kept->lens);
        kept->desc = desc;
        fr_error cause;
        if (fr_lens_create(view->assets->context, &desc, &kept->lens, &cause) != FR_OK) {
            if (cause.status == FR_ERROR_ARGUMENT) {
                const char *field = strcmp(cause.field, "distortion") == 0 ? "camera.distortion" : "camera.intrinsics";
                return fr_blame(field, FR_FAIL(error, FR_ERROR_ARGUMENT, "camera.%s", cause.message), error);
            }
            return fr_forward(error, &cause);
        }
    }
    view->stage.lens = kept->lens;
    return FR_OK;
}

static bool has_rays(const fr_frame_pass *pass) {
    if (pass->kind == FR_PASS_FILTER) {
        return pass->output != FR_TARGET_GROUND && pass->output != FR_TARGET_GROUND_SUMS;
    }
    return pass->kind == FR_PASS_MEASURE || pass->kind == FR_PASS_SURFACES || pass->kind == FR_PASS_COLOR;
}

fr_status fr_cpu_fit_lens(fr_cpu_view *view, const fr_frame_pass *pass, fr_error *error) {
    const fr_frame *frame = view->stage.frame;
    view->stage.lens = NULL;
    if (!frame->lens.model || !has_rays(pass)) {
        return FR_OK;
    }
    FR_TRY(fit(view, frame->width, frame->height, error)); // first, so that an error names the picture's pixels
    return fit(view, pass->output == FR_TARGET_POINTS ? frame->occlusion_size.width : pass->width, pass->height, error);
}

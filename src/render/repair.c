#include "base/context.h"
#include "base/error.h"
#include "render/renderer.h"
#include "scene/bounds.h"
#include "scene/camera.h"

#define TRIAL_SIDE 256 // pixels, at most
#define FAR_AWAY 20    // diagonals of the scene
#define WORST_RANK 9

// A repair is a set of these.
enum {
    OTHER_AXES = 1,
    INVERSE = 2,
    FROM_MILLIMETRES = 4,
    FROM_METRES = 8,
};
#define REPAIR_COUNT (FROM_METRES + FROM_MILLIMETRES) // no repair has both

typedef struct trial {
    const fr_frame *empty;
    fr_scene_summary scene;
    fr_camera camera; // as given, but with its axes named and a lens that suits `ids`
    fr_culling culling;
    fr_backend *backend;
    uint32_t slot;
    fr_image ids;
    fr_frame frame;
} trial;

static fr_camera repaired(fr_camera camera, unsigned repair) {
    if (repair & OTHER_AXES) {
        camera.axes = camera.axes == FR_AXES_OPENCV ? FR_AXES_OPENGL : FR_AXES_OPENCV;
    }
    if (repair & INVERSE) {
        camera.pose_kind =
            camera.pose_kind == FR_POSE_CAMERA_TO_WORLD ? FR_POSE_WORLD_TO_CAMERA : FR_POSE_CAMERA_TO_WORLD;
    }
    for (int row = 0; row < 3; row++) {
        camera.pose[row][3] *= repair & FROM_MILLIMETRES ? 0.001 : repair & FROM_METRES ? 1000 : 1;
    }
    return camera;
}

static double distance_to_scene(const trial *self, fr_dvec3 eye) {
    const fr_dvec3 nearest = fr_bounds_nearest(fr_framed_bounds_of(&self->scene), eye);
    return fr_dvec3_length(fr_dvec3_sub(eye, nearest));
}

// How likely a repair is: lower is likelier, and 0 rules it out. Units are blamed only if the camera is absurdly far or
// near, since a model that is merely off to one side shows from a thousand times either. Dividing takes nearly any
// camera into a model at the origin, where it cannot help seeing something, so that counts for little.
static unsigned rank_of(const trial *self, unsigned repair) {
    const unsigned rank = 2 * (unsigned)__builtin_popcount(repair);
    if (!(repair & (FROM_MILLIMETRES | FROM_METRES))) {
        return rank;
    }
    const fr_camera unscaled = repaired(self->camera, repair & (OTHER_AXES | INVERSE));
    const double diagonal = fr_bounds_diagonal(fr_framed_bounds_of(&self->scene));
    if (repair & FROM_METRES) {
        const double travel =
            fr_dvec3_length((fr_dvec3){unscaled.pose[0][3], unscaled.pose[1][3], unscaled.pose[2][3]});
        return travel < diagonal ? rank : 0;
    }
    const fr_camera camera = repaired(self->camera, repair);
    const bool is_inside = distance_to_scene(self, fr_camera_locate(&camera, self->scene.up).eye) == 0;
    const double distance = distance_to_scene(self, fr_camera_locate(&unscaled, self->scene.up).eye);
    return distance <= FAR_AWAY * diagonal ? 0 : is_inside ? rank + 3 : rank;
}

static size_t pixels_shown(trial *self, unsigned repair) {
    const fr_render_desc desc = {.camera = repaired(self->camera, repair), .ids = &self->ids, .culling = self->culling};
    fr_render_stats stats = {0};
    if (fr_frame_plan(&self->frame, self->empty->scene, &desc, NULL) != FR_OK ||
        fr_backend_draw(self->backend, self->slot, &self->frame, &stats, NULL) != FR_OK) {
        return 0;
    }
    // Points are as large from any distance, so a cloud that is much too far away still makes a speck.
    const uint32_t *ids = self->ids.pixels;
    const size_t area = (size_t)self->ids.width * self->ids.height;
    size_t shown = 0;
    for (size_t i = 0; stats.hit && i < area; i++) {
        shown += ids[i] != 0;
    }
    return repair & FROM_METRES && shown <= area / 1000 ? 0 : shown;
}

static void describe(const fr_camera *camera, unsigned repair, const char *joint, fr_error *report) {
    if (repair & OTHER_AXES) {
        fr_error_append(report, "%sthe other axes (", joint);
        fr_error_append_field(report, "camera.axes", camera->axes == FR_AXES_OPENCV ? "opengl" : "opencv");
        fr_error_append(report, ")");
        joint = " and ";
    }
    if (repair & INVERSE) {
        fr_error_append(report, "%sthe inverse pose (", joint);
        fr_error_append_field(report, "camera.pose_kind",
                              camera->pose_kind == FR_POSE_CAMERA_TO_WORLD ? "world-to-camera" : "camera-to-world");
        fr_error_append(report, ")");
        joint = " and ";
    }
    if (repair & (FROM_MILLIMETRES | FROM_METRES)) {
        report->field = report->field ? report->field : "camera.pose";
        fr_error_append(report, "%sthe pose's translation %s", joint,
                        repair & FROM_METRES ? "times 1000, from metres to millimetres"
                                             : "divided by 1000, from millimetres to metres");
    }
}

// Finds the best rank at which some repair shows the scene, and names that rank's repairs. One that shows under a tenth
// as much as another is taken for luck, and left out.
static void find_repairs(trial *self, fr_error *report) {
    size_t shown[REPAIR_COUNT] = {0};
    size_t most = 0;
    for (unsigned rank = 1; rank <= WORST_RANK && most == 0; rank++) {
        for (unsigned repair = 1; repair < REPAIR_COUNT; repair++) {
            shown[repair] = rank_of(self, repair) == rank ? pixels_shown(self, repair) : 0;
            most = FR_MAX(most, shown[repair]);
        }
    }
    const char *joint = "; it shows with ";
    for (unsigned repair = 1; repair < REPAIR_COUNT; repair++) {
        if (shown[repair] > most / 10) {
            describe(&self->camera, repair, joint, report);
            joint = ", or with ";
        }
    }
}

void fr_warn_of_empty_frame(const fr_frame *frame, const fr_render_desc *desc, fr_backend *backend, uint32_t slot) {
    const fr_camera *camera = &desc->camera;
    fr_context *context = frame->scene->context;
    if (desc->if_empty == FR_IF_EMPTY_SAY_NOTHING || (!context->on_warning && !context->on_report)) {
        return;
    }
    fr_error report;
    fr_error_set(&report, FR_OK, "nothing is visible: %s", fr_frame_why_empty(frame));
    trial self = {frame, fr_scene_summarize(frame->scene), *camera, desc->culling, backend, slot};
    const uint32_t step = (uint32_t)fr_divide_up(FR_MAX(frame->width, frame->height), TRIAL_SIDE);
    if (desc->if_empty == FR_IF_EMPTY_REPAIR && camera->pose_kind != FR_POSE_LOOK_AT && frame->items.count > 0 &&
        fr_image_create(context, FR_MAX(frame->width / step, 1), FR_MAX(frame->height / step, 1), FR_FORMAT_R32U,
                        &self.ids, NULL) == FR_OK) {
        self.camera.axes = fr_camera_axes_of(&self.camera);
        fr_camera_resize(&self.camera, frame->width, frame->height, self.ids.width, self.ids.height);
        find_repairs(&self, &report);
    }
    fr_image_destroy(context, &self.ids);
    fr_frame_release(context, &self.frame);
    fr_report(context, FR_WARNING_NOTHING_VISIBLE, &report);
}

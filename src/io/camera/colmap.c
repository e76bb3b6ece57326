// A COLMAP model: `cameras` has the lenses, and `images` a pose for each picture. Since COLMAP 3.12 there are also
// `rigs`, with each camera's place on its rig, and `frames`, with the rig's pose for each exposure, and then those give
// the poses. A pose is world-to-camera in OpenCV's axes, and the picture's corner is (0, 0).
#include "io/camera/shot_list.h"

#include "scene/camera.h"
#include "scene/rig.h"

#include <stdlib.h>

#define MAX_PARAMETERS 16
#define UNIT_TOLERANCE 1e-3 // of a quaternion's length
#define ID_BYTES 4
#define SENSOR_BYTES 8 // its type and its id

// In the order of their numbers in a binary file.
static const struct model {
    const char *name;
    size_t parameters;
    size_t focal_lengths; // which come first, and then cx and cy; 0 for a model that has none, or is not drawn
    fr_lens_model lens;
    // For each parameter after those, its place in `distortion`. One that has none must be zero.
    const char *places;
} models[] = {
    {"SIMPLE_PINHOLE", 3, 1},
    {"PINHOLE", 4, 2},
    {"SIMPLE_RADIAL", 4, 1, FR_LENS_OPENCV, "0"},
    {"RADIAL", 5, 1, FR_LENS_OPENCV, "01"},
    {"OPENCV", 8, 2, FR_LENS_OPENCV, "0123"},
    {"OPENCV_FISHEYE", 8, 2, FR_LENS_FISHEYE, "0123"},
    {"FULL_OPENCV", 12, 2, FR_LENS_OPENCV, "01234567"},
    {"FOV", 5, 2, FR_LENS_PINHOLE, "-"},
    {"SIMPLE_RADIAL_FISHEYE", 4, 1, FR_LENS_FISHEYE, "0"},
    {"RADIAL_FISHEYE", 5, 1, FR_LENS_FISHEYE, "01"},
    {"THIN_PRISM_FISHEYE", 12, 2, FR_LENS_FISHEYE, "01--23--"},
    {"RAD_TAN_THIN_PRISM_FISHEYE", 16, 2, FR_LENS_FISHEYE, "0123--------"},
    {"SIMPLE_DIVISION", 4, 1, FR_LENS_PINHOLE, "-"},
    {"DIVISION", 5, 2, FR_LENS_PINHOLE, "-"},
    {"SIMPLE_FISHEYE", 3, 1, FR_LENS_FISHEYE},
    {"FISHEYE", 4, 2, FR_LENS_FISHEYE},
    {"EUCM", 6},
    {"EQUIRECTANGULAR", 2, 0, FR_LENS_EQUIRECTANGULAR},
};

// The first member of each thing that is looked up.
typedef struct key {
    double id, rig;
    const char *record;
} key;

typedef struct lens {
    key camera;
    double width, height;
    fr_camera optics; // with no pose
    fr_span model;
    bool is_drawn; // which matters only if a picture uses it
} lens;

typedef struct mount {
    key camera_on_rig;
    fr_dmat4 rig_to_camera;
} mount;

typedef struct exposure {
    key image;
    double rig;
    fr_dmat4 world_to_rig;
} exposure;

typedef struct reader {
    fr_shot_reader *shots;
    fr_colmap_model model;
    fr_colmap_file cameras, rigs, frames, images;
    // Each is sorted once its file is read.
    FR_ARRAY(lens) lenses;
    FR_ARRAY(mount) mounts;
    FR_ARRAY(exposure) exposures;
} reader;

static fr_status report(const fr_colmap_file *file, fr_error *error) {
    return fr_fault_report(&file->input, &file->fault, file->is_binary, error);
}

static bool is_sound(const fr_colmap_file *file) {
    return file->fault.status == FR_OK;
}

// Of a file that is sound so far.
static void fail_with(fr_colmap_file *file, fr_status status, const fr_error *cause) {
    fr_fault_set(&file->fault, file->record, "%.200s", cause->message);
    file->fault.status = status;
}

#define PUSH(self, file, array, item)                                                                                  \
    ((void)(FR_PUSH((self)->shots->context, (self)->array, item) || FR_FAULT_OUT_OF_MEMORY(&(file)->fault)))

// ---- Keys -----------------------------------------------------------------------------------------------------------

static int compare_keys(const void *first, const void *second) {
    const key *a = first;
    const key *b = second;
    return a->id != b->id ? (a->id > b->id) - (a->id < b->id) : (a->rig > b->rig) - (a->rig < b->rig);
}

// Reports the fault that the file has already, or else a key that it gives twice.
static fr_status sort_by_key(fr_colmap_file *file, void *items, size_t count, size_t size, const char *what,
                             fr_error *error) {
    if (count > 0 && is_sound(file)) {
        qsort(items, count, size, compare_keys);
    }
    for (size_t i = 1; i < count && is_sound(file); i++) {
        const key *before = (const key *)((char *)items + (i - 1) * size);
        const key *next = (const key *)((char *)items + i * size);
        if (compare_keys(before, next) == 0) {
            fr_fault_set(&file->fault, FR_MAX(before->record, next->record), "%s %.0f is defined twice", what,
                         next->id);
        }
    }
    return report(file, error);
}

#define SORT(file, array, ...) sort_by_key(file, (array).items, (array).count, sizeof *(array).items, __VA_ARGS__)
#define FIND(array, ...)                                                                                               \
    ((array).count ? bsearch(&(key){__VA_ARGS__}, (array).items, (array).count, sizeof *(array).items, compare_keys)   \
                   : NULL)

// ---- Poses ----------------------------------------------------------------------------------------------------------

// From Hamilton's quaternion, w first, and then the translation.
static fr_dmat4 make_pose(fr_colmap_file *file, const double n[7]) {
    const double length = sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2] + n[3] * n[3]);
    if (!(fabs(length - 1) <= UNIT_TOLERANCE)) {
        fr_fault_set(&file->fault, file->record, "the pose is not rigid: its quaternion is %.4g long, and not 1",
                     length);
    }
    return fr_node_parts_to_matrix(
        &(fr_node_parts){.translation = {n[4], n[5], n[6]}, .rotation = {n[1], n[2], n[3], n[0]}, .scale = {1, 1, 1}});
}

static fr_dmat4 read_pose(fr_colmap_file *file) {
    double numbers[7] = {0};
    fr_colmap_read_finite(file, numbers, 7);
    return make_pose(file, numbers);
}

// ---- Cameras --------------------------------------------------------------------------------------------------------

static const struct model *find_model(fr_span word, double number) {
    for (size_t i = 0; i < FR_COUNT_OF(models); i++) {
        if (number == (double)i || fr_span_matches(word, models[i].name)) {
            return &models[i];
        }
    }
    return NULL;
}

static void read_parameters(fr_colmap_file *file, const struct model *model, lens *read) {
    double p[MAX_PARAMETERS] = {0};
    size_t count = 0;
    for (; count < model->parameters && !fr_colmap_ends_line(file); count++) {
        fr_colmap_read_finite(file, &p[count], 1);
    }
    if (count < model->parameters || !(file->is_binary || fr_colmap_ends_line(file))) {
        fr_fault_set(&file->fault, file->at, "%s takes %zu parameters, but there are %s", model->name,
                     model->parameters, count < model->parameters ? "fewer" : "more");
    }
    read->is_drawn = model->focal_lengths > 0 || model->lens;
    read->optics.lens = model->lens;
    if (model->focal_lengths == 0) {
        return;
    }
    const double *center = p + model->focal_lengths;
    read->optics.intrinsics = fr_pinhole_from_corner(p[0], center[-1], center[0], center[1]);
    for (size_t i = 0; model->places && model->places[i]; i++) {
        if (model->places[i] == '-') {
            read->is_drawn &= center[2 + i] == 0;
        } else {
            read->optics.distortion[model->places[i] - '0'] = center[2 + i];
        }
    }
    if (p[0] <= 0 || center[-1] <= 0) {
        fr_fault_set(&file->fault, file->record, "a focal length is not above 0");
    }
}

// CAMERA_ID MODEL WIDTH HEIGHT PARAMS...
static void read_camera(reader *self, fr_colmap_file *file) {
    lens read = {.camera = {fr_colmap_read_whole(file, ID_BYTES, "a CAMERA_ID"), .record = file->record}};
    const double number = fr_colmap_read_enum(file, "a model such as PINHOLE", &read.model);
    read.width = fr_colmap_read_whole(file, sizeof(uint64_t), "a WIDTH");
    read.height = fr_colmap_read_whole(file, sizeof(uint64_t), "a HEIGHT");
    fr_error cause;
    if (is_sound(file) && fr_picture_size_check(read.width, read.height, &cause) != FR_OK) {
        fail_with(file, FR_ERROR_DAMAGED, &cause);
    }
    const struct model *model = find_model(read.model, number);
    if (is_sound(file) && !model && file->is_binary) { // only the model tells where the record ends
        fr_fault_set(&file->fault, file->record, "camera %.0f has the unknown model %.0f", read.camera.id, number);
        file->fault.status = FR_ERROR_UNSUPPORTED;
    }
    read.model = model ? fr_span_of(model->name) : read.model;
    if (model) {
        read_parameters(file, model, &read);
    }
    PUSH(self, file, lenses, read);
}

// ---- Rigs and frames ------------------------------------------------------------------------------------------------

// SENSOR_TYPE SENSOR_ID. Returns whether it is a camera.
static bool read_sensor(fr_colmap_file *file, double *id) {
    fr_span word;
    const double number = fr_colmap_read_enum(file, "a SENSOR_TYPE such as CAMERA", &word);
    *id = fr_colmap_read_whole(file, ID_BYTES, "a SENSOR_ID");
    return number == 0 || fr_span_is(word, "camera");
}

// RIG_ID NUM_SENSORS, the sensor whose axes are the rig's, and each other one with HAS_POSE [QW QX QY QZ TX TY TZ]
static void read_rig(reader *self, fr_colmap_file *file) {
    key camera = {.rig = fr_colmap_read_whole(file, ID_BYTES, "a RIG_ID"), .record = file->record};
    const uint64_t count = fr_colmap_read_count(file, sizeof(uint32_t), SENSOR_BYTES, "NUM_SENSORS");
    for (uint64_t i = 0; i < count && is_sound(file); i++) {
        const bool is_camera = read_sensor(file, &camera.id);
        const bool has_pose = i == 0 || fr_colmap_read_whole(file, 1, "HAS_POSE") != 0;
        const mount read = {camera, i > 0 && has_pose ? read_pose(file) : fr_dmat4_identity};
        if (is_camera && has_pose) {
            PUSH(self, file, mounts, read);
        }
    }
}

// FRAME_ID RIG_ID QW QX QY QZ TX TY TZ NUM_DATA_IDS, and for each a sensor and a DATA_ID, which is a camera's IMAGE_ID
static void read_frame(reader *self, fr_colmap_file *file) {
    (void)fr_colmap_read_whole(file, ID_BYTES, "a FRAME_ID");
    exposure read = {.image.record = file->record, .rig = fr_colmap_read_whole(file, ID_BYTES, "a RIG_ID")};
    read.world_to_rig = read_pose(file);
    const uint64_t count =
        fr_colmap_read_count(file, sizeof(uint32_t), SENSOR_BYTES + sizeof(uint64_t), "NUM_DATA_IDS");
    for (uint64_t i = 0; i < count && is_sound(file); i++) {
        const bool is_camera = read_sensor(file, &(double){0});
        read.image.id = fr_colmap_read_whole(file, sizeof(uint64_t), "a DATA_ID");
        if (is_camera) {
            PUSH(self, file, exposures, read);
        }
    }
}

static fr_dmat4 find_pose_on_rig(const reader *self, fr_colmap_file *file, double image, double camera) {
    const char *extension = self->model.extension;
    const exposure *frame = FIND(self->exposures, image);
    const mount *place = frame ? FIND(self->mounts, camera, frame->rig) : NULL;
    if (!frame) {
        fr_fault_set(&file->fault, file->record, "image %.0f is not in frames%s", image, extension);
    } else if (!place) {
        fr_fault_set(&file->fault, file->record, "camera %.0f has no pose on rig %.0f in rigs%s", camera, frame->rig,
                     extension);
    }
    return place ? fr_dmat4_then(frame->world_to_rig, place->rig_to_camera) : (fr_dmat4){0};
}

// ---- Images ---------------------------------------------------------------------------------------------------------

static void add_shot(reader *self, const lens *used, const fr_dmat4 *world_to_camera, fr_span name) {
    fr_shot shot = {used->optics, (uint32_t)used->width, (uint32_t)used->height};
    shot.camera.pose_kind = FR_POSE_WORLD_TO_CAMERA;
    shot.camera.axes = FR_AXES_OPENCV;
    for (size_t i = 0; i < 12; i++) {
        shot.camera.pose[i % 3][i / 3] = world_to_camera->m[i / 3 * 4 + i % 3];
    }
    // Like NeRF's, so that a picture's normals do not depend on the kind of file.
    fr_camera_set_place(&shot.camera, fr_camera_locate(&shot.camera, (fr_dvec3){0}), FR_AXES_OPENGL);
    fr_error cause;
    const fr_status status = fr_shot_reader_add(self->shots, shot, name, &cause);
    if (status != FR_OK) {
        fail_with(&self->images, status, &cause);
    }
}

// IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME, and its points. A lens that is not drawn is a fault of the cameras'
// file.
static void read_image(reader *self, fr_colmap_file *file) {
    const double id = fr_colmap_read_whole(file, ID_BYTES, "an IMAGE_ID");
    double numbers[7] = {0};
    fr_colmap_read_finite(file, numbers, 7);
    const double camera = fr_colmap_read_whole(file, ID_BYTES, "a CAMERA_ID");
    const fr_span name = fr_colmap_read_name_and_points(file);
    const fr_dmat4 world_to_camera =
        self->exposures.count ? find_pose_on_rig(self, file, id, camera) : make_pose(file, numbers);
    const lens *used = FIND(self->lenses, camera);
    if (!used) {
        fr_fault_set(&file->fault, file->record, "camera %.0f is not in cameras%s", camera, self->model.extension);
    } else if (is_sound(file) && !used->is_drawn) {
        fr_fault_set(&self->cameras.fault, used->camera.record,
                     "camera %.0f is %.*s, " FR_UNDISTORT ", as colmap image_undistorter does", camera,
                     FR_SHOW(used->model));
        self->cameras.fault.status = FR_ERROR_UNSUPPORTED;
    } else if (is_sound(file)) {
        add_shot(self, used, &world_to_camera, name);
    }
}

// ---- The model ------------------------------------------------------------------------------------------------------

typedef void record_reader(reader *self, fr_colmap_file *file);

// Fails only if the file cannot be opened. A record's fault is left in it.
static fr_status read_records(reader *self, const char *stem, fr_colmap_file *file, record_reader *read_record,
                              fr_error *error) {
    FR_TRY(fr_colmap_open(self->shots->context, self->model, stem, file, error));
    while (is_sound(&self->cameras) && fr_colmap_next_record(file)) {
        read_record(self, file);
    }
    return FR_OK;
}

static fr_status read_model(reader *self, fr_error *error) {
    FR_TRY(read_records(self, "cameras", &self->cameras, read_camera, error));
    if (self->lenses.count == 0) {
        fr_fault_set(&self->cameras.fault, self->cameras.end, "there are no cameras");
    }
    FR_TRY(SORT(&self->cameras, self->lenses, "camera", error));
    if (fr_colmap_has_file(self->model, "frames")) {
        FR_TRY(read_records(self, "frames", &self->frames, read_frame, error));
        FR_TRY(SORT(&self->frames, self->exposures, "the frame of image", error));
    }
    if (self->exposures.count > 0) {
        FR_TRY(read_records(self, "rigs", &self->rigs, read_rig, error));
        FR_TRY(SORT(&self->rigs, self->mounts, "the place of camera", error));
    }
    FR_TRY(read_records(self, "images", &self->images, read_image, error));
    FR_TRY(report(&self->cameras, error));
    return report(&self->images, error);
}

fr_status fr_read_colmap(fr_shot_reader *shots, fr_colmap_model model, fr_error *error) {
    fr_context *context = shots->context;
    reader self = {.shots = shots, .model = model};
    const fr_status status = read_model(&self, error);
    fr_input_file_close(context, &self.cameras.input);
    fr_input_file_close(context, &self.rigs.input);
    fr_input_file_close(context, &self.frames.input);
    fr_input_file_close(context, &self.images.input);
    fr_free(context, self.lenses.items);
    fr_free(context, self.mounts.items);
    fr_free(context, self.exposures.items);
    return status;
}

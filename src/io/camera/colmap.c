// A COLMAP text model: cameras.txt has the lenses, and images.txt a pose for each picture. A pose is world-to-camera in
// OpenCV's axes, and the picture's corner is (0, 0).
#include "io/camera/list.h"

#include "base/os.h"
#include "scene/camera.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_PARAMETERS 12
#define UNIT_TOLERANCE 1e-3 // of a quaternion's length

// Those that are a pinhole while the coefficients after cx and cy are zero. No fisheye is.
static const struct model {
    const char *name;
    size_t focal_lengths, coefficients;
} models[] = {
    {"simple_pinhole", 1, 0}, {"pinhole", 2, 0},     {"simple_radial", 1, 1}, {"radial", 1, 2},
    {"opencv", 2, 4},         {"full_opencv", 2, 8}, {"fov", 2, 1},
};

typedef struct lens {
    double id, width, height;
    fr_pinhole intrinsics;
    fr_span model;
    bool distorts; // which matters only if a picture uses it
} lens;

typedef struct reader {
    fr_shot_reader *shots;
    fr_input_file cameras, images;
    FR_ARRAY(lens) lenses; // sorted by id, once all are read
} reader;

// ---- Lines ----------------------------------------------------------------------------------------------------------

static bool ends_record(const char *at) {
    at = fr_skip_blanks(at);
    return fr_is_line_end(*at) || *at == '#';
}

static bool read_finite(const char **at, double *numbers, size_t count, fr_fault *fault) {
    for (size_t i = 0; i < count; i++) {
        const char *start = *at;
        if (!fr_read_number(at, &numbers[i], fault)) {
            return false;
        }
        if (!isfinite(numbers[i])) {
            return FR_EXPECTED(fault, start, "a finite number");
        }
    }
    return true;
}

static bool read_id(const char **at, const char *what, double *id, fr_fault *fault) {
    const fr_span word = fr_word_at(*at);
    *at = word.end;
    return (fr_parse_number(word.begin, id) == word.end && *id >= 0 && *id == floor(*id)) ||
           FR_EXPECTED(fault, word.begin, what);
}

static bool fail_with(fr_fault *fault, const char *at, fr_status status, const fr_error *cause) {
    fr_fault_set(fault, at, "%.200s", cause->message);
    fault->status = status;
    return false;
}

// ---- cameras.txt ----------------------------------------------------------------------------------------------------

static bool read_parameters(const char *at, const struct model *model, lens *read, fr_fault *fault) {
    const size_t wanted = model->focal_lengths + 2 + model->coefficients;
    double p[MAX_PARAMETERS] = {0};
    size_t count = 0;
    for (; count < wanted && !ends_record(at); count++) {
        if (!read_finite(&at, &p[count], 1, fault)) {
            return false;
        }
        read->distorts |= count >= model->focal_lengths + 2 && p[count] != 0;
    }
    if (count < wanted || !ends_record(at)) {
        return FR_FAULT(fault, at, "%.*s takes %zu parameters, but there are %s", FR_SHOW(read->model), wanted,
                        count < wanted ? "fewer" : "more");
    }
    const double *center = p + model->focal_lengths;
    read->intrinsics = fr_pinhole_from_corner(p[0], center[-1], center[0], center[1]);
    return (p[0] > 0 && center[-1] > 0) || FR_FAULT(fault, at, "a focal length is not above 0");
}

// CAMERA_ID MODEL WIDTH HEIGHT PARAMS...
static bool read_lens(reader *self, const char *at, fr_fault *fault) {
    lens read = {0};
    if (!read_id(&at, "a CAMERA_ID", &read.id, fault)) {
        return false;
    }
    read.model = fr_word_at(at);
    if (fr_lower(*read.model.begin) < 'a' || fr_lower(*read.model.begin) > 'z') {
        return FR_EXPECTED(fault, at, "a model such as PINHOLE");
    }
    at = read.model.end;
    if (!read_finite(&at, &read.width, 1, fault) || !read_finite(&at, &read.height, 1, fault)) {
        return false;
    }
    fr_error cause;
    if (fr_picture_size_check(read.width, read.height, &cause) != FR_OK) {
        return fail_with(fault, at, FR_ERROR_DAMAGED, &cause);
    }
    const struct model *model = models;
    while (model < models + FR_COUNT_OF(models) && !fr_span_is(read.model, model->name)) {
        model++;
    }
    read.distorts = model == models + FR_COUNT_OF(models);
    return (read.distorts || read_parameters(at, model, &read, fault)) &&
           (FR_PUSH(self->shots->context, self->lenses, read) || FR_FAULT_OUT_OF_MEMORY(fault));
}

static int compare_ids(const void *a, const void *b) {
    return (((const lens *)a)->id > ((const lens *)b)->id) - (((const lens *)a)->id < ((const lens *)b)->id);
}

static bool read_lenses(reader *self, fr_fault *fault) {
    const fr_span text = fr_text_of(&self->cameras);
    for (const char *line = text.begin; line < text.end; line = fr_next_line(line)) {
        if (!ends_record(line) && !read_lens(self, line, fault)) {
            return false;
        }
    }
    lens *lenses = self->lenses.items;
    if (!lenses) {
        return FR_FAULT(fault, text.end, "there are no cameras");
    }
    qsort(lenses, self->lenses.count, sizeof *lenses, compare_ids);
    for (size_t i = 1; i < self->lenses.count; i++) {
        if (lenses[i].id == lenses[i - 1].id) {
            return FR_FAULT(fault, FR_MAX(lenses[i].model.begin, lenses[i - 1].model.begin),
                            "camera %.0f is defined twice", lenses[i].id);
        }
    }
    return true;
}

// ---- images.txt -----------------------------------------------------------------------------------------------------

// From Hamilton's quaternion, w first, and then the translation.
static bool make_pose(const double numbers[7], const char *at, fr_camera *camera, fr_fault *fault) {
    const double w = numbers[0];
    const double x = numbers[1];
    const double y = numbers[2];
    const double z = numbers[3];
    const double square = w * w + x * x + y * y + z * z;
    if (!(fabs(sqrt(square) - 1) <= UNIT_TOLERANCE)) {
        return FR_FAULT(fault, at, "the pose is not rigid: its quaternion is %.4g long, and not 1", sqrt(square));
    }
    const double s = 2 / square;
    const double pose[3][4] = {
        {1 - s * (y * y + z * z), s * (x * y - w * z), s * (x * z + w * y), numbers[4]},
        {s * (x * y + w * z), 1 - s * (x * x + z * z), s * (y * z - w * x), numbers[5]},
        {s * (x * z - w * y), s * (y * z + w * x), 1 - s * (x * x + y * y), numbers[6]},
    };
    memcpy(camera->pose, pose, sizeof pose);
    camera->pose_kind = FR_POSE_WORLD_TO_CAMERA;
    camera->axes = FR_AXES_OPENCV;
    return true;
}

// IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME. Sets `distorted` if the lens is the fault.
static bool read_image(reader *self, const char *at, const lens **distorted, fr_fault *fault) {
    double id = 0;
    double numbers[7];
    lens key = {0};
    fr_shot shot = {0};
    if (!read_id(&at, "an IMAGE_ID", &id, fault) || !read_finite(&at, numbers, 7, fault) ||
        !read_id(&at, "a CAMERA_ID", &key.id, fault) || !make_pose(numbers, at, &shot.camera, fault)) {
        return false;
    }
    const fr_span name = fr_rest_of_line(at);
    if (fr_span_size(name) == 0) {
        return FR_EXPECTED(fault, at, "the picture's NAME");
    }
    const lens *used = bsearch(&key, self->lenses.items, self->lenses.count, sizeof key, compare_ids);
    if (!used || used->distorts) {
        *distorted = used;
        return FR_FAULT(fault, at, "camera %.0f is not in cameras.txt", key.id);
    }
    shot.camera.intrinsics = used->intrinsics;
    shot.width = (uint32_t)used->width;
    shot.height = (uint32_t)used->height;
    // Like NeRF's, so that a picture's normals do not depend on the kind of file.
    fr_camera_set_place(&shot.camera, fr_camera_locate(&shot.camera, (fr_dvec3){0}), FR_AXES_OPENGL);
    fr_error cause;
    const fr_status status = fr_shot_reader_add(self->shots, shot, name, &cause);
    return status == FR_OK || fail_with(fault, at, status, &cause);
}

// A picture's second line lists X Y POINT3D_ID for its points. Scripts leave an empty one out, so that a picture's
// first line comes instead. That one has a name, or at least ten words where this would have nine or twelve.
static bool lists_points(const char *at) {
    size_t count = 0;
    for (fr_span word = fr_word_at(at); fr_span_size(word) > 0; word = fr_word_at(word.end), count++) {
        double number = 0;
        if (count < 12 && fr_parse_number(word.begin, &number) != word.end) {
            return false;
        }
    }
    return count % 3 == 0 || count > 12;
}

static fr_status read_images(reader *self, fr_error *error) {
    const fr_span text = fr_text_of(&self->images);
    fr_fault fault = {0};
    const lens *distorted = NULL;
    bool follows_image = false;
    for (const char *line = text.begin; line < text.end && !fault.status; line = fr_next_line(line)) {
        if (!ends_record(line)) {
            follows_image = !(follows_image && lists_points(line)) && read_image(self, line, &distorted, &fault);
        }
    }
    if (distorted) {
        return FR_FAIL(error, FR_ERROR_UNSUPPORTED,
                       "%s: line %zu: camera %.0f is %.*s, with lens distortion; " FR_UNDISTORT
                       ", as colmap image_undistorter does",
                       self->cameras.name, fr_line_number(&self->cameras, distorted->model.begin), distorted->id,
                       FR_SHOW(distorted->model));
    }
    return fr_fault_report(&self->images, &fault, error);
}

// ---- The model ------------------------------------------------------------------------------------------------------

static bool join(fr_span folder, const char *name, char path[PATH_MAX]) {
    return snprintf(path, PATH_MAX, "%.*s%s", (int)fr_span_size(folder), folder.begin, name) < PATH_MAX;
}

static fr_status read_model(reader *self, const char *cameras, const char *images, fr_error *error) {
    FR_TRY(fr_input_file_open(self->shots->context, cameras, &self->cameras, error));
    FR_TRY(fr_input_file_open(self->shots->context, images, &self->images, error));
    fr_fault fault = {0};
    return read_lenses(self, &fault) ? read_images(self, error) : fr_fault_report(&self->cameras, &fault, error);
}

fr_status fr_read_colmap(fr_shot_reader *shots, fr_span folder, fr_error *error) {
    char cameras[PATH_MAX];
    char images[PATH_MAX];
    char binary[PATH_MAX];
    if (!join(folder, "cameras.txt", cameras) || !join(folder, "images.txt", images) ||
        !join(folder, "cameras.bin", binary)) {
        return FR_FAIL(error, FR_ERROR_FILE, "%.200s: the path is too long", shots->name);
    }
    if (fr_os_kind_at(cameras) == FR_OS_NOTHING && fr_os_kind_at(binary) != FR_OS_NOTHING) {
        return FR_FAIL(error, FR_ERROR_UNSUPPORTED,
                       "%s: is a binary COLMAP model; make a text one with colmap model_converter --output_type TXT",
                       shots->name);
    }
    reader self = {.shots = shots};
    const fr_status status = read_model(&self, cameras, images, error);
    fr_input_file_close(shots->context, &self.cameras);
    fr_input_file_close(shots->context, &self.images);
    fr_free(shots->context, self.lenses.items);
    return status;
}

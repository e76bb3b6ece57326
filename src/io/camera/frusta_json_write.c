// Writing Frusta's own camera file.
#include "io/camera/frusta_json.h"
#include "io/camera/shot_json.h"
#include "io/save.h"
#include "scene/camera.h"
#include "scene/ids.h"

#include <stdio.h>
#include <stdlib.h>

#define LONG_NAME_BYTES 256

typedef struct content {
    const fr_scene *scene;
    const fr_shot_list *list;
    fr_ids_by ids_by;
} content;

// JSON has no way to spell a name that is not UTF-8, so such a one keeps only its ASCII.
static json_t *json_name(const char *name) {
    json_t *text = json_string(name);
    char *copy = text ? NULL : strdup(name);
    for (char *c = copy; c && *c; c++) {
        *c = (unsigned char)*c < 0x80 ? *c : '?';
    }
    text = copy ? json_string(copy) : text;
    free(copy);
    return text;
}

typedef struct id_table {
    json_t *names;      // by id
    json_t *long_names; // by address, since any number of objects may share one
} id_table;

static json_t *shared_name(const id_table *table, const char *name) {
    if (strnlen(name, LONG_NAME_BYTES) < LONG_NAME_BYTES) {
        return json_name(name);
    }
    char key[24];
    (void)snprintf(key, sizeof key, "%p", (const void *)name);
    if (!json_object_get(table->long_names, key)) {
        (void)json_object_set_new(table->long_names, key, json_name(name));
    }
    return json_incref(json_object_get(table->long_names, key));
}

// Of the things that share an id, the first names it.
static bool name_id(const id_table *table, uint32_t id, const char *name) {
    char key[16];
    (void)snprintf(key, sizeof key, "%u", id);
    return json_object_get(table->names, key) || json_object_set_new(table->names, key, shared_name(table, name)) == 0;
}

static bool name_ids(const id_table *table, const fr_scene *scene, fr_ids_by by) {
    bool named = true;
    for (uint32_t i = 0; named && by == FR_IDS_BY_MATERIAL && i < scene->materials.count; i++) {
        named = name_id(table, i + 1, scene->materials.items[i]->name);
    }
    for (uint32_t i = 0; named && i < scene->objects.count; i++) {
        const fr_object *object = &scene->objects.items[i];
        const char *file = object->file ? scene->files.items[object->file - 1].name : "";
        const char *name = by == FR_IDS_BY_OBJECT ? object->name : by == FR_IDS_BY_FILE ? file : "";
        for (uint32_t m = 0; named && m < object->mesh_count; m++) {
            named = name_id(table, fr_scene_id_of(scene, by, i, object->meshes[m], 0), name);
        }
    }
    return named;
}

static bool name_groups(const id_table *table, const fr_scene *scene) {
    bool named = true;
    for (size_t i = 0; named && i < scene->objects.count; i++) {
        const fr_object *object = &scene->objects.items[i];
        named = object->group_run_count > 0 || name_id(table, fr_own_group_id(object), object->name);
        for (uint32_t r = 0; named && r < object->group_run_count; r++) {
            const uint32_t group = object->group_runs[r].group;
            named = group ? name_id(table, group, scene->group_names.items[group - 1])
                          : name_id(table, fr_own_group_id(object), object->name);
        }
    }
    return named;
}

static json_t *describe_header(const content *what) {
    static const char *const by_names[] = {[FR_IDS_BY_OBJECT] = "object",
                                           [FR_IDS_BY_FILE] = "file",
                                           [FR_IDS_BY_MATERIAL] = "material",
                                           [FR_IDS_BY_GROUP] = "group"};
    const id_table ids = {json_object(), json_object()};
    const bool named =
        what->ids_by == FR_IDS_BY_GROUP ? name_groups(&ids, what->scene) : name_ids(&ids, what->scene, what->ids_by);
    json_decref(ids.long_names);
    if (!named) {
        json_decref(ids.names);
        return NULL;
    }
    const fr_dvec3 up = fr_dvec3_is_zero(what->list->up) ? what->scene->up : what->list->up;
    bool has_lens = false;
    for (uint32_t i = 0; i < what->list->count; i++) {
        has_lens |= what->list->shots[i].camera.lens != FR_LENS_PINHOLE;
    }
    // clang-format off
    return json_pack("{ss si s{ss ss ss ss ss ss ss*} s[fff] ss so}",
        "format", FR_OWN_FORMAT,
        "version", has_lens ? FR_CAMERAS_VERSION : FR_CAMERAS_FIRST_VERSION,
        "conventions",
            "intrinsics", "OpenCV's K: column = fx x / z + skew y / z + cx, row = fy y / z + cy, in opencv axes",
            "pixels", "centres are at integers, and row 0 is the top",
            "camera_to_world", "rows, for column vectors, from the frame's axes",
            "opencv", "+X right, +Y down, +Z ahead",
            "opengl", "+X right, +Y up, -Z ahead",
            "depth", "distance along the camera's axis, in the model's units",
            "lens", has_lens ? "opencv has k1 k2 p1 p2 k3 k4 k5 k6; fisheye has k1 k2 k3 k4; with fisheye and "
                               "equirectangular, depth is along the ray" : NULL,
        "up", up.x, up.y, up.z,
        "ids_by", by_names[what->ids_by],
        "ids", ids.names);
    // clang-format on
}

// Not zero if it fails.
static int describe_lens(json_t *frame, const fr_camera *camera) {
    const fr_pinhole k = camera->intrinsics;
    int failed = camera->lens ? json_object_set_new(frame, "lens", json_string(fr_lens_names[camera->lens])) : 0;
    if (camera->ortho_height > 0) {
        return json_object_set_new(frame, "ortho_height", json_real(camera->ortho_height));
    }
    if (camera->lens == FR_LENS_EQUIRECTANGULAR) {
        return failed;
    }
    failed |= json_object_set_new(
        frame, "intrinsics",
        json_pack("{sf sf sf sf sf}", "fx", k.fx, "fy", k.fy, "cx", k.cx, "cy", k.cy, "skew", k.skew));
    const double *d = camera->distortion;
    const char *numbers = camera->lens == FR_LENS_FISHEYE ? "[ffff]" : "[ffffffff]";
    return failed |
           (camera->lens ? json_object_set_new(frame, "distortion",
                                               json_pack(numbers, d[0], d[1], d[2], d[3], d[4], d[5], d[6], d[7]))
                         : 0);
}

static json_t *describe_frame(const fr_shot *shot, const fr_camera *camera) {
    json_t *rows = json_array();
    json_t *frame = json_object();
    int failed = shot->name && *shot->name ? json_object_set_new(frame, "name", json_name(shot->name)) : 0;
    failed |= json_object_set_new(frame, "width", json_integer(shot->width));
    failed |= json_object_set_new(frame, "height", json_integer(shot->height));
    failed |= describe_lens(frame, camera);
    failed |= camera->near_distance > 0 ? json_object_set_new(frame, "near", json_real(camera->near_distance)) : 0;
    failed |= camera->far_distance > 0 ? json_object_set_new(frame, "far", json_real(camera->far_distance)) : 0;
    failed |= json_object_set_new(frame, "axes", json_string(fr_axes_names[camera->axes]));
    for (int i = 0; i < 4; i++) {
        const double *row = i < 3 ? camera->pose[i] : (const double[]){0, 0, 0, 1};
        failed |= json_array_append_new(rows, json_pack("[ffff]", row[0], row[1], row[2], row[3]));
    }
    if (failed | json_object_set_new(frame, "camera_to_world", rows)) {
        json_decref(frame);
        return NULL;
    }
    return frame;
}

// Passes Jansson's text on to the file, but for its last `cut` bytes.
typedef struct dump {
    fr_output_file *file;
    size_t cut, held;
    char text[4096];
    fr_status status;
    fr_error *error;
} dump;

static void flush(dump *self) {
    const size_t size = self->held - self->cut;
    self->status = fr_output_file_write(self->file, self->text, size, self->error);
    memmove(self->text, self->text + size, self->cut);
    self->held = self->cut;
}

static int take_text(const char *text, size_t size, void *user) {
    dump *self = user;
    for (size_t taken = 0; taken < size && self->status == FR_OK;) {
        const size_t step = FR_MIN(size - taken, sizeof self->text - self->held);
        memcpy(self->text + self->held, text + taken, step);
        self->held += step;
        taken += step;
        if (self->held == sizeof self->text) {
            flush(self);
        }
    }
    return self->status == FR_OK ? 0 : -1;
}

// Takes over `value`. Jansson writes 17 digits, which are enough to give back the same double.
static fr_status write_value(fr_output_file *file, json_t *value, size_t flags, size_t cut, const char *after,
                             fr_error *error) {
    dump out = {.file = file, .cut = cut, .error = error};
    const bool dumped = json_dump_callback(value, take_text, &out, flags | JSON_ENSURE_ASCII) == 0;
    json_decref(value);
    FR_TRY(out.status);
    if (!dumped) {
        return FR_OUT_OF_MEMORY(error);
    }
    flush(&out);
    FR_TRY(out.status);
    return fr_output_file_write(file, after, strlen(after), error);
}

static fr_status calibrate(const content *what, uint32_t index, fr_camera *camera, fr_error *error) {
    const fr_shot *shot = &what->list->shots[index];
    fr_error cause;
    if (fr_picture_size_check(shot->width, shot->height, &cause) != FR_OK ||
        fr_camera_calibrate(what->scene, &shot->camera, shot->width, shot->height, camera, &cause) != FR_OK) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "shots[%u]: %s", index, cause.message);
    }
    return FR_OK;
}

// A frame a line, and one at a time, since there may be millions.
static fr_status write_cameras(fr_context *context, const void *user, fr_output_file *file, fr_error *error) {
    (void)context;
    const content *what = user;
    FR_TRY(write_value(file, describe_header(what), JSON_INDENT(2), strlen("\n}"), ",\n  \"frames\": [\n    ", error));
    for (uint32_t i = 0; i < what->list->count; i++) {
        fr_camera camera;
        FR_TRY(calibrate(what, i, &camera, error));
        FR_TRY(write_value(file, describe_frame(&what->list->shots[i], &camera), 0, 0,
                           i + 1 < what->list->count ? ",\n    " : "\n  ]\n}\n", error));
    }
    return FR_OK;
}

fr_status fr_shot_list_save(fr_context *context, const fr_scene *scene, const fr_shot_list *list, const char *path,
                            const fr_shot_save_desc *desc, fr_error *error) {
    FR_REQUIRE(error, context);
    FR_REQUIRE(error, scene);
    FR_REQUIRE(error, list);
    FR_REQUIRE(error, list->shots);
    FR_REQUIRE(error, path);
    const content what = {scene, list, desc ? desc->ids_by : FR_IDS_BY_OBJECT};
    if (list->count == 0 || (unsigned)what.ids_by > FR_IDS_BY_GROUP) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, list->count ? "desc.ids_by is not an fr_ids_by" : "list.count is 0");
    }
    FR_TRY(fr_camera_check_finite(list->up, "list.up", error));
    return fr_save_file(context, path, &(fr_save_desc){.group = desc ? desc->group : NULL}, write_cameras, &what,
                        error);
}

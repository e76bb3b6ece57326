// Calibrated cameras and their files through the C interface. The program's tests check what the cameras see.
#include "frusta/io.h"
#include "frusta/render.h"
#include "support/metered_allocator.h"
#include "support/posix.h"
#include "support/test.h"

#include <stdio.h>

typedef struct bench {
    meter counts;
    fr_context *context;
    fr_scene *scene;
    char warning[1024];
} bench;

static void keep_warning(void *user, const char *message) {
    bench *self = user;
    (void)snprintf(self->warning, sizeof self->warning, "%s", message);
}

// A triangle about the origin.
static void open_bench(bench *self) {
    *self = (bench){0};
    const fr_context_desc desc = {.thread_count = 1,
                                  .allocator = metered_allocator(&self->counts),
                                  .on_warning = keep_warning,
                                  .warning_user = self};
    assert_ok(fr_context_create(&desc, &self->context, &error));
    assert_ok(fr_scene_create(self->context, &self->scene, &error));
    const fr_vec3 corners[] = {{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}};
    const fr_mesh *mesh = NULL;
    assert_ok(fr_scene_add_mesh(self->scene, &(fr_mesh_desc){.vertex_count = 3, .positions = corners}, &mesh, &error));
    assert_ok(fr_scene_add_object(self->scene, &(fr_object_desc){.meshes = &mesh, .mesh_count = 1}, &error));
}

static void close_bench(bench *self) {
    fr_scene_destroy(self->scene);
    fr_context_destroy(self->context);
    assert_int_equal(self->counts.live_blocks, 0);
}

static const fr_camera posed = {
    .intrinsics = {20, 20, 7.5, 7.5},
    .pose_kind = FR_POSE_WORLD_TO_CAMERA,
    .pose = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 5}},
};

static void assert_refused(fr_camera camera, const char *words) {
    assert_fails(fr_camera_calibrate(NULL, &camera, 16, 16, &camera, &error), FR_ERROR_ARGUMENT, words);
}

TEST(a_bad_field_is_named) {
    fr_camera camera = posed;
    camera.pose_kind = FR_POSE_LOOK_AT;
    assert_refused(camera, "camera.pose is set, but camera.pose_kind");
    camera = posed;
    camera.pose[1][3] = NAN;
    assert_refused(camera, "camera.pose is not finite");
    camera = posed;
    camera.intrinsics.fy = 0;
    assert_refused(camera, "focal lengths of 20 and 0");
    camera = posed;
    camera.intrinsics.skew = INFINITY;
    assert_refused(camera, "must be finite");
    camera = posed;
    camera.fov_y = 1;
    assert_refused(camera, "camera.intrinsics and camera.fov_y are both set");
}

TEST(a_pose_turns_about_the_origin) {
    const fr_camera turned = fr_camera_turn(&posed, (fr_dvec3){0, 2, 0}, M_PI / 2);
    const double expected[3][4] = {{0, 0, 1, -5}, {0, 1, 0, 0}, {-1, 0, 0, 0}};
    assert_int_equal(turned.pose_kind, FR_POSE_CAMERA_TO_WORLD);
    assert_int_equal(turned.axes, FR_AXES_OPENCV);
    for (int i = 0; i < 12; i++) {
        assert_near(turned.pose[i / 4][i % 4], expected[i / 4][i % 4], 1e-15);
    }
}

TEST(a_caller_hears_of_both_repairs_where_both_work) {
    bench self;
    open_bench(&self);
    fr_renderer *renderer = NULL;
    assert_ok(fr_renderer_create(self.context, NULL, &renderer, &error));
    uint32_t ids[16][16];
    fr_render_desc desc = {.camera = posed, .ids = &(fr_image){ids, 16, 16, FR_FORMAT_R32U, 0}};
    desc.camera.axes = FR_AXES_OPENGL;
    assert_ok(fr_render(renderer, self.scene, &desc, &error));
    assert_string_equal(self.warning,
                        "nothing is visible: the model is behind the camera; it shows with the other axes "
                        "(opencv), or with the inverse pose (camera-to-world)");
    assert_int_equal(ids[8][8], 0);

    // The triangle has neither a file nor a material.
    desc.camera = posed;
    for (desc.ids_by = FR_IDS_BY_OBJECT; desc.ids_by <= FR_IDS_BY_MATERIAL; desc.ids_by++) {
        assert_ok(fr_render(renderer, self.scene, &desc, &error));
        assert_int_equal(ids[8][8], 1);
    }
    fr_renderer_destroy(renderer);
    close_bench(&self);
}

static void write_text(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
}

static void assert_loads_whatever_allocation_fails(bench *self, const char *path, const char *last_name) {
    for (long nth = 1;; nth++) {
        fr_shot_list list;
        meter_refuse(&self->counts, nth);
        const fr_status status = fr_shot_list_load(self->context, path, NULL, &list, NULL);
        if (meter_relent(&self->counts)) {
            assert_int_equal(status, FR_ERROR_MEMORY);
            assert_null(list.shots);
            continue;
        }
        assert_int_equal(status, FR_OK);
        assert_int_equal(list.count, 2);
        assert_string_equal(list.shots[1].name, last_name);
        assert_near(list.shots[1].camera.intrinsics.cx, 7.5, 0);
        assert_near(list.shots[1].camera.pose[2][3], -5, 0);
        fr_shot_list_destroy(self->context, &list);
        return;
    }
}

TEST(files_are_read_or_leave_nothing_when_memory_runs_out) {
    char folder[] = "/tmp/frusta-cameras-XXXXXX";
    assert_non_null(mkdtemp(folder));
    assert_int_equal(chdir(folder), 0);
    bench self;
    open_bench(&self);
    fr_shot shots[] = {{posed, 16, 16}, {posed, 16, 16, "caf\xe9"}};
    assert_ok(fr_shot_list_save(self.context, self.scene, &(fr_shot_list){shots, 2}, "own.json", NULL, &error));
    shots[1].width = 0;
    assert_fails(fr_shot_list_save(self.context, self.scene, &(fr_shot_list){shots, 2}, "own.json", NULL, &error),
                 FR_ERROR_ARGUMENT, "shots[1]: the size is 0 by 16");
    assert_loads_whatever_allocation_fails(&self, "own.json", "caf?");

    write_text("cameras.txt", "1 SIMPLE_PINHOLE 16 16 20 8 8");
    write_text("images.txt", "1 1 0 0 0 0 0 5 1 a\n\n2 1 0 0 0 0 0 5 1 b");
    assert_loads_whatever_allocation_fails(&self, ".", "b");
    close_bench(&self);
    assert_int_equal(unlink("own.json") | unlink("cameras.txt") | unlink("images.txt"), 0);
    assert_true(chdir("..") == 0 && rmdir(folder) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_field_is_named),
        cmocka_unit_test(a_pose_turns_about_the_origin),
        cmocka_unit_test(a_caller_hears_of_both_repairs_where_both_work),
        cmocka_unit_test(files_are_read_or_leave_nothing_when_memory_runs_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

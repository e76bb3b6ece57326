// mistreat [--only-cuts] KIND PATH [VICTIM...]
//
// Reads PATH, a "model", an "image" or "cameras", with each VICTIM cut short, and then with each allocation refused.
// KIND "memory" reads a model from memory, as the first VICTIM and those that it names, and must match their files.
// KIND "picture" goes on to draw the model and save it, and "look" to draw it with the look's options. Each try must
// give an error or a sound result, and leave no block, reservation or descriptor behind. Prints how many tries there
// were of each sort.
#include "base/context.h"
#include "frusta/render.h"
#include "io/model/fixture.h"
#include "support/posix.h"

#include <stdio.h>

#define LARGEST_SMALL_FILE 4096 // which is cut at every length
#define SEEDED_CUTS 24
#define SIDE 8

static const char *kind, *path;
static char **victims;

static fr_status save_all(const fr_image images[4], const fr_camera *camera, fr_error *error) {
    static const struct {
        size_t image;
        const char *path;
    } files[] = {{0, "c.png"}, {0, "c.jpg"}, {0, "c.webp"}, {0, "c.gif"}, {0, "c.raw"}, {1, "d.png"},
                 {1, "d.exr"}, {1, "d.npy"}, {2, "i.png"},  {3, "n.png"}, {3, "n.npy"}, {3, "n.exr"}};
    fr_save_group *group = NULL;
    fr_status status = fr_save_group_create(the.context, &group, error);
    for (size_t i = 0; i < FR_COUNT_OF(files) && status == FR_OK; i++) {
        const fr_save_desc desc = {.group = group, .depth_scale = 10, .normals = files[i].image == 3};
        status = fr_image_save(the.context, &images[files[i].image], files[i].path, &desc, error);
    }
    const fr_shot_list list = {&(fr_shot){*camera, SIDE, SIDE}, 1};
    if (status == FR_OK) {
        status =
            fr_shot_list_save(the.context, the.scene, &list, "c.json", &(fr_shot_save_desc){.group = group}, error);
    }
    fr_save_group_destroy(group);
    return status;
}

static fr_status draw_and_save(fr_error *error) {
    static const fr_format formats[] = {FR_FORMAT_RGBA8_SRGB, FR_FORMAT_R32F, FR_FORMAT_R32U, FR_FORMAT_RGBA32F};
    fr_image images[4] = {0};
    fr_render_desc desc = {.color = &images[0], .depth = &images[1], .ids = &images[2], .normals = &images[3]};
    fr_renderer *renderer = NULL;
    fr_status status = fr_camera_framing(the.scene, NULL, &desc.camera, error);
    for (size_t i = 0; i < 4 && status == FR_OK; i++) {
        status = fr_image_create(the.context, SIDE, SIDE, formats[i], &images[i], error);
    }
    status = status == FR_OK ? fr_renderer_create(the.context, NULL, &renderer, error) : status;
    status = status == FR_OK ? fr_render(renderer, the.scene, &desc, error) : status;
    status = status == FR_OK ? save_all(images, &desc.camera, error) : status;
    fr_renderer_destroy(renderer);
    for (size_t i = 0; i < 4; i++) {
        fr_image_destroy(the.context, &images[i]);
    }
    return status;
}

// High quality goes without occlusion, whose shadow maps are too slow to draw again for each allocation.
static fr_status draw_look(fr_error *error) {
    uint32_t color[SIDE * SIDE];
    float ao[SIDE * SIDE];
    fr_render_desc desc = {.color = &(fr_image){color, SIDE, SIDE}, .edges = true, .environment_rotation = 1};
    fr_renderer *renderer = NULL;
    fr_status status = fr_camera_framing(the.scene, &(fr_framing_desc){.ground = true}, &desc.camera, error);
    fr_render_desc high = desc;
    high.quality = FR_QUALITY_HIGH;
    high.no_ao = true;
    desc.ao = &(fr_image){ao, SIDE, SIDE, FR_FORMAT_R32F};
    desc.ground = true;
    status = status == FR_OK ? fr_renderer_create(the.context, NULL, &renderer, error) : status;
    status = status == FR_OK ? fr_render(renderer, the.scene, &desc, error) : status;
    status = status == FR_OK ? fr_render(renderer, the.scene, &high, error) : status;
    fr_renderer_destroy(renderer);
    return status;
}

static fr_memory_file read_whole(const char *name) {
    FILE *file = fopen(name, "rb");
    assert_true(file && fseek(file, 0, SEEK_END) == 0);
    const size_t size = (size_t)ftell(file);
    char *bytes = size > 0 ? malloc(size) : NULL; // with no room to spare, so that a sanitizer sees a read past the end
    assert_true(fseek(file, 0, SEEK_SET) == 0 && (size == 0 || fread(bytes, size, 1, file) == 1) && fclose(file) == 0);
    return (fr_memory_file){name, bytes, size};
}

static fr_status load_from_memory(fr_error *error) {
    fr_memory_file files[8] = {0};
    uint32_t count = 0;
    for (; victims[count] && count < FR_COUNT_OF(files); count++) {
        files[count] = read_whole(victims[count]);
    }
    const fr_load_desc desc = {.files = files, .file_count = count};
    const fr_status status = try_load_memory(files[0].bytes, files[0].size, path, &desc, error);
    for (size_t i = 0; i < count; i++) {
        free((void *)files[i].bytes);
    }
    if (the.memory.refused_request == 0) {
        const uint64_t from_memory = fingerprint();
        const size_t warning_count = the.warning_count;
        fr_error from_disk = {0};
        assert_int_equal(try_load(path, &from_disk), status);
        assert_string_equal(error->message, from_disk.message);
        assert_true(fingerprint() == from_memory && the.warning_count == warning_count);
    }
    return status;
}

static fr_status use_model(fr_error *error) {
    fr_status status = strcmp(kind, "memory") == 0 ? load_from_memory(error) : try_load(path, error);
    assert_true(status == FR_OK || summary().meshes + summary().materials + summary().images == 0);
    status = status == FR_OK && strcmp(kind, "picture") == 0 ? draw_and_save(error) : status;
    status = status == FR_OK && strcmp(kind, "look") == 0 ? draw_look(error) : status;
    fr_scene_destroy(the.scene);
    the.scene = NULL;
    return status;
}

static fr_status use_image(fr_error *error) {
    fr_image image;
    const fr_status status = fr_image_load(the.context, path, &image, error);
    assert_int_equal(image.pixels && image.width > 0 && image.height > 0, status == FR_OK);
    fr_image_destroy(the.context, &image);
    return status;
}

static fr_status use_cameras(fr_error *error) {
    fr_shot_list list;
    const fr_status status = fr_shot_list_load(the.context, path, NULL, &list, error);
    assert_int_equal(list.shots && list.count > 0, status == FR_OK);
    fr_shot_list_destroy(the.context, &list);
    return status;
}

static int lowest_free_descriptor(void) {
    const int descriptor = dup(STDOUT_FILENO);
    assert_int_equal(close(descriptor), 0);
    return descriptor;
}

static fr_status use(void) {
    const long blocks = the.memory.live_blocks;
    const uint64_t bytes = the.context->held_bytes;
    const int descriptor = lowest_free_descriptor();
    fr_error error = {0};
    const fr_status status = strcmp(kind, "image") == 0     ? use_image(&error)
                             : strcmp(kind, "cameras") == 0 ? use_cameras(&error)
                                                            : use_model(&error);
    assert_true(status == FR_OK || (error.status == status && error.message[0] != '\0'));
    assert_int_equal(the.memory.live_blocks, blocks);
    assert_int_equal(the.context->held_bytes, bytes);
    assert_int_equal(lowest_free_descriptor(), descriptor);
    return status;
}

static void cut(const char *victim) {
    static char whole[1 << 22];
    FILE *file = fopen(victim, "rb");
    const size_t size = file ? fread(whole, 1, sizeof whole, file) : 0;
    assert_true(file && fclose(file) == 0 && size < sizeof whole);
    const size_t count = size <= LARGEST_SMALL_FILE ? size : SEEDED_CUTS;
    uint64_t seed = size;
    for (size_t i = 0; i < count; i++) {
        const size_t step = size / count;
        const size_t length = (count - 1 - i) * step + random_bits(&seed) % step;
        assert_int_equal(truncate(victim, (off_t)length), 0);
        const fr_status status = use();
        assert_true(status == FR_OK || status == FR_ERROR_DAMAGED || status == FR_ERROR_UNSUPPORTED);
    }
    write_bytes(victim, whole, size);
    printf("cuts %zu\n", count);
}

TEST(cut_short) {
    assert_int_equal(use(), FR_OK);
    assert_int_equal(the.warning_count, 0);
    for (char **victim = victims; *victim; victim++) {
        cut(*victim);
    }
}

TEST(short_of_memory) {
    for (long nth = 1;; nth++) {
        meter_refuse(&the.memory, nth);
        const fr_status status = use();
        const bool refused = meter_relent(&the.memory);
        assert_int_equal(status, refused ? FR_ERROR_MEMORY : FR_OK);
        if (!refused) {
            printf("refusals %ld\n", nth - 1);
            return;
        }
    }
}

static void count_warning(void *user, const char *message) {
    (void)user, (void)message;
    the.warning_count++;
}

int main(int argc, char **argv) {
    // With one thread the allocations come in one order, so none is passed over.
    const fr_context_desc desc = {
        .thread_count = 1, .allocator = metered_allocator(&the.memory), .on_warning = count_warning};
    if (argc > 1 && strcmp(argv[1], "--only-cuts") == 0) {
        cmocka_set_test_filter("cut_short");
        argc--;
        argv++;
    }
    if (argc < 3 || fr_context_create(&desc, &the.context, NULL) != FR_OK) {
        return 2;
    }
    kind = argv[1];
    path = argv[2];
    victims = argv + 3;
    const struct CMUnitTest tests[] = {cmocka_unit_test(cut_short), cmocka_unit_test(short_of_memory)};
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    fr_context_destroy(the.context);
    return failures;
}

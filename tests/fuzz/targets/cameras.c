// A camera file in JSON, ours or NeRF's; or a COLMAP model, which is binary if its first count is small.
#include "frusta/io.h"
#include "fuzz/model.h"

#include <stdio.h>
#include <string.h>

// What was read can be written, and read again.
static void save_and_load(fr_context *context, const fr_scene *scene, const fr_shot_list *list) {
    const scratch_path path = in_scratch("saved.json");
    fr_error error = {0};
    fr_shot_list again = {0};
    if (had_room(fr_shot_list_save(context, scene, list, path.text, NULL, &error), &error) &&
        had_room(fr_shot_list_load(context, path.text, NULL, &again, &error), &error)) {
        REQUIRE(again.count == list->count);
        for (uint32_t i = 0; i < list->count; i++) {
            REQUIRE(again.shots[i].width == list->shots[i].width && again.shots[i].height == list->shots[i].height);
            REQUIRE(strlen(again.shots[i].name) == strlen(list->shots[i].name));
        }
    }
    fr_shot_list_destroy(context, &again);
}

static void use(fr_context *context, const fr_shot_list *list, choices *from) {
    static const char solid[] = "v 1 1 1\nv 1 -1 -1\nv -1 1 -1\nv -1 -1 1\nf 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n";
    write_file("solid.obj", solid, strlen(solid));
    fr_error error = {0};
    fr_scene *scene = NULL;
    if (had_room(fr_scene_create(context, &scene, &error), &error) &&
        had_room(fr_scene_load(scene, in_scratch("solid.obj").text, NULL, &error), &error)) {
        save_and_load(context, scene, list);
        (void)render_tiny(context, scene, &list->shots[choose_below(from, list->count)].camera, from);
    }
    fr_scene_destroy(scene);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    choices from = choices_from_hash(data, size);
    static const char *const forms[2][5] = {{"cameras.txt", "images.txt", "frames.txt", "rigs.txt"},
                                            {"cameras.bin", "images.bin", "frames.bin", "rigs.bin"}};
    const bool is_binary = size >= 8 && data[7] == 0;
    write_files(forms[!is_binary], data, 0);
    (void)remove(in_scratch(forms[!is_binary][0]).text);
    write_files(forms[is_binary], data, size);
    sandbox box;
    sandbox_open(&box, NULL);
    sandbox_maybe_refuse(&box, &from);
    const fr_shot_load_desc resized = {.width = 9, .height = 6};
    const fr_shot_load_desc *desc = one_in(&from, 2) ? &resized : NULL;
    const scratch_path path = in_scratch(one_in(&from, 8) ? "" : forms[is_binary][0]);
    fr_shot_list list;
    fr_error error = {0};
    if (!succeeded(fr_shot_list_load(box.context, path.text, desc, &list, &error), &error)) {
        REQUIRE(!list.shots && !list.count);
    } else if (one_in(&from, 4)) {
        use(box.context, &list, &from);
    }
    fr_shot_list_destroy(box.context, &list);
    sandbox_close(&box);
    return 0;
}

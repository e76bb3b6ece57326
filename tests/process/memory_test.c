// A server loads and renders for months. What the process holds must not grow, whoever holds it: the library, a codec
// or the kernel.
#include "base/os.h"
#include "frusta/render.h"
#include "io/model/fixture.h"

#include <malloc.h>
#include <stdio.h>

// A sanitizer keeps freed memory for a while, so only the open files are compared. It finds leaks by itself.
#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED
#endif
#endif

enum {
#if defined(SANITIZED) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    COMPARES_MEMORY = false,
    ROUNDS = 100,
#else
    COMPARES_MEMORY = true,
    ROUNDS = 10000,
#endif
    SIDE = 24,
    SLACK_KIB = 128, // which is less than the smallest block of malloc's in every other round
    PAGES_SLACK_KIB = 2048,
};

static const char *const models[] = {"textured.obj", "mapped.ply", "plain.stl", "embedded.gltf"};

static void write_models(void) {
    const uint32_t texels[4] = {0xff0000ff, 0xff00ff00, 0xffff0000, 0xffffffff};
    const fr_image image = {.pixels = (void *)texels, .width = 2, .height = 2};
    const char *const maps[] = {"a.png", "b.jpg", "c.webp"};
    for (size_t i = 0; i < 3; i++) {
        assert_ok(fr_image_save(the.context, &image, maps[i], NULL, &error));
    }
    write_text("m.mtl", "newmtl a\nmap_Kd a.png\nmap_Ke b.jpg\nnewmtl c\nmap_Kd C.WEBP\n");
    write_text(models[0], "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 0\n"
                          "usemtl a\nf 1/1 2/1 3/1\nusemtl c\nf 1/1 2/1 4/1\n");
    static char large[1 << 17];
    const char ply[] = "ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty uchar x\nproperty uchar y\n"
                       "property uchar z\nelement face 1\nproperty list uchar uchar vertex_indices\nend_header\n"
                       "\0\0\0\1\0\0\0\1\0\3\0\1\2";
    write_bytes(models[1], memcpy(large, ply, sizeof ply), sizeof large);
    write_text(models[2], "solid\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"
                          "endloop\nendfacet\nendsolid\n");
    const char gltf[] =
        "{'asset':{'version':'2.0'},'buffers':[{'byteLength':36,'uri':'data:application/octet-stream;base64,"
        "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA'}],'bufferViews':[{'buffer':0,'byteLength':36}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':3}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],'nodes':[{'mesh':0}]}";
    write_text(models[3], replaced(gltf, "'", "\"").bytes);
    write_text("damaged.obj", "mtllib m.mtl\nv 0 0 0\nf 1 2 3\n");
}

static void load_and_render(fr_context *context, fr_renderer *renderer, int round) {
    fr_scene *scene = NULL;
    assert_ok(fr_scene_create(context, &scene, &error));
    if (round % 7 == 0) {
        assert_fails(fr_scene_load(scene, "damaged.obj", NULL, &error), FR_ERROR_DAMAGED, "line 3");
    }
    assert_ok(fr_scene_load(scene, models[round % FR_COUNT_OF(models)], NULL, &error));
    static uint32_t pixels[SIDE][SIDE];
    const fr_image color = {.pixels = pixels, .width = SIDE, .height = SIDE};
    const fr_render_desc desc = {.color = &color, .camera = {.eye = {0.5, 0.5, 2}, .target = {0.3, 0.3, 0}}};
    assert_ok(fr_render(renderer, scene, &desc, &error));
    assert_int_not_equal(pixels[SIDE / 2][SIDE / 2], pixels[0][0]);
    if (round % 25 == 0) {
        assert_ok(fr_image_save(context, &color, round % 2 ? "out.png" : "out.jpg", NULL, &error));
    }
    fr_scene_destroy(scene);
}

// Most rounds share one renderer. Now and then a context comes and goes too.
static void run_rounds(fr_context *context, fr_renderer *renderer, int count) {
    for (int round = 0; round < count; round++) {
        load_and_render(context, renderer, round);
        if (round % 99 == 0) {
            fr_context *passing = NULL;
            fr_renderer *its_renderer = NULL;
            assert_ok(fr_context_create(&(fr_context_desc){.thread_count = 2}, &passing, &error));
            assert_ok(fr_renderer_create(passing, NULL, &its_renderer, &error));
            load_and_render(passing, its_renderer, round);
            fr_renderer_destroy(its_renderer);
            fr_context_destroy(passing);
        }
    }
}

typedef struct holdings {
    size_t heap_kib, resident_kib, mappings, open_files;
} holdings;

static void count_entry(void *count, const char *name) {
    (void)name;
    ++*(size_t *)count;
}

static holdings measure(void) {
    const struct mallinfo2 heap = mallinfo2();
    holdings held = {.heap_kib = (heap.uordblks + heap.hblkhd) / 1024};
    fr_os_list_folder("/proc/self/fd", count_entry, &held.open_files);
    FILE *file = fopen("/proc/self/smaps", "r");
    for (char line[FR_PATH_BYTES]; file && fgets(line, sizeof line, file);) {
        if (strncmp(line, "Rss:", 4) == 0) {
            held.resident_kib += strtoul(line + 4, NULL, 10);
            held.mappings++;
        }
    }
    assert_true(file && fclose(file) == 0);
    print_message("%zu KiB of heap, %zu KiB resident, %zu mappings\n", held.heap_kib, held.resident_kib, held.mappings);
    return held;
}

TEST(loads_and_renders_leave_memory_flat) {
    write_models();
    fr_context *context = NULL;
    fr_renderer *renderer = NULL;
    assert_ok(fr_context_create(&(fr_context_desc){.thread_count = 2}, &context, &error));
    assert_ok(fr_renderer_create(context, NULL, &renderer, &error));
    run_rounds(context, renderer, ROUNDS / 10);
    const holdings before = measure();
    run_rounds(context, renderer, ROUNDS);
    const holdings after = measure();
    assert_int_equal(after.open_files, before.open_files);
    if (COMPARES_MEMORY) {
        assert_in_range(after.heap_kib, 1, before.heap_kib + SLACK_KIB);
        assert_in_range(after.resident_kib, 1, before.resident_kib + PAGES_SLACK_KIB);
        assert_in_range(after.mappings, 1, before.mappings + 20);
    }
    fr_renderer_destroy(renderer);
    fr_context_destroy(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(loads_and_renders_leave_memory_flat)};
    return cmocka_run_group_tests(tests, fixture_start, fixture_stop);
}

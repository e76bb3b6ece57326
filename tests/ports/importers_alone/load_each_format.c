// Loads one triangle from memory in each format. A texture is left out, with a warning.
#include <frusta/io.h>

#include <stdio.h>
#include <string.h>

#define FILE_OF(name, bytes)                                                                                           \
    { name, bytes, sizeof(bytes) - 1 }
#define ZERO "\0\0\0\0"
#define CORNERS ZERO ZERO ZERO "\0\0\0\x40" ZERO ZERO ZERO "\0\0\x40\x40" ZERO // (0, 0, 0), (2, 0, 0) and (0, 3, 0)
#define BLANKS "                    "

// Two textures make a parallel loop, which must do without the threads that are asked for.
static const fr_memory_file named[] = {FILE_OF("m.mtl", "newmtl a\nmap_Kd t.png\nmap_Ke u.png\n"),
                                       FILE_OF("m.bin", CORNERS), FILE_OF("t.png", "\x89PNG\r\n\x1a\n"),
                                       FILE_OF("u.png", "")};

static const struct {
    fr_memory_file file;
    int textures;
} models[] = {
    {FILE_OF("m.obj", "mtllib m.mtl\nv 0 0 0\nv 2 0 0\nv 0 3 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n"), 1},
    {FILE_OF("text.stl", "solid\nfacet\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 3 0\nendfacet\nendsolid\n"), 0},
    {FILE_OF("binary.stl", BLANKS BLANKS BLANKS BLANKS "\1\0\0\0" ZERO ZERO ZERO CORNERS "\0\0"), 0},
    {FILE_OF("m.ply", "ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
                      "property float z\nelement face 1\nproperty list uchar uchar vertex_indices\nend_header\n" CORNERS
                      "\3\0\1\2"),
     0},
    {FILE_OF("m.gltf", "{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"uri\":\"m.bin\",\"byteLength\":36}],"
                       "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],\"nodes\":[{\"mesh\":0}],"
                       "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\",\"count\":3}],"
                       "\"images\":[{\"uri\":\"t.png\"}],\"textures\":[{\"source\":0}],"
                       "\"materials\":[{\"emissiveTexture\":{\"index\":0}}],"
                       "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"material\":0}]}]}"),
     1},
};

static void count_lost_textures(void *user, const char *message) {
    (void)puts(message);
    *(int *)user += strstr(message, "t.png: this build of Frusta reads no images; going on without") != NULL;
}

int main(void) {
    int failures = 0;
    for (size_t i = 0; i < sizeof models / sizeof models[0]; i++) {
        const fr_memory_file *model = &models[i].file;
        int lost = 0;
        const fr_context_desc desc = {.thread_count = 4, .on_warning = count_lost_textures, .warning_user = &lost};
        const fr_load_desc load = {.files = named, .file_count = sizeof named / sizeof named[0]};
        fr_error error = {0};
        fr_context *context = NULL;
        fr_scene *scene = NULL;
        const bool failed = fr_context_create(&desc, &context, &error) || fr_scene_create(context, &scene, &error) ||
                            fr_scene_load_memory(scene, model->bytes, model->size, model->name, &load, &error);
        const fr_scene_summary got = fr_scene_summarize(scene);
        if (failed || got.triangles != 1 || got.bounds_max.x != 2 || got.bounds_max.y != 3 ||
            lost != models[i].textures) {
            (void)printf("%s is wrong. %s\n", model->name, error.message);
            failures++;
        }
        fr_scene_destroy(scene);
        fr_context_destroy(context);
    }
    return failures;
}

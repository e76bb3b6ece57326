#include "io/model/fixture.h"
#include "support/posix.h"

#include <ftw.h>
#include <stdio.h>

bench the;

static char scratch_folder[1024];

static void note_warning(void *user, const char *message) {
    (void)user;
    the.warning_count++;
    (void)snprintf(the.warning, sizeof the.warning, "%s", message);
}

int fixture_start(void **state) {
    (void)state;
    const char *parent = getenv("TMPDIR");
    (void)snprintf(scratch_folder, sizeof scratch_folder, "%s/frusta-model-XXXXXX", parent ? parent : "/tmp");
    const fr_context_desc desc = {
        .thread_count = 3,
        .allocator = metered_allocator(&the.memory),
        .on_warning = note_warning,
    };
    return !mkdtemp(scratch_folder) || chdir(scratch_folder) != 0 ||
           fr_context_create(&desc, &the.context, NULL) != FR_OK;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    return remove(path);
}

int fixture_stop(void **state) {
    (void)state;
    fr_scene_destroy(the.scene);
    fr_context_destroy(the.context);
    return chdir("..") != 0 || nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

// ---- Writing --------------------------------------------------------------------------------------------------------

void put_bytes(content *file, const void *bytes, size_t size) {
    assert_true(file->size + size < sizeof file->bytes);
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
    file->bytes[file->size] = '\0';
}

void put_text(content *file, const char *text) {
    put_bytes(file, text, strlen(text));
}

content replaced(const char *text, const char *old, const char *replacement) {
    assert_contains(text, old);
    content file = {0};
    for (const char *found = strstr(text, old); found; found = strstr(text, old)) {
        put_bytes(&file, text, (size_t)(found - text));
        put_text(&file, replacement);
        text = found + strlen(old);
    }
    put_text(&file, text);
    return file;
}

void write_bytes(const char *path, const void *bytes, size_t size) {
    // Truncating a file makes some file systems write it out first.
    (void)remove(path);
    FILE *file = fopen(path, "wb");
    assert_true(file && fwrite(bytes, 1, size, file) == size);
    assert_true(file && fclose(file) == 0);
}

void write_text(const char *path, const char *text) {
    write_bytes(path, text, strlen(text));
}

void write_texture(const char *path, uint8_t red) {
    uint32_t pixel = 0xff000000U | red;
    const fr_image image = {.pixels = &pixel, .width = 1, .height = 1};
    assert_ok(fr_image_save(the.context, &image, path, &(fr_save_desc){.file = FR_IMAGE_FILE_PNG}, &error));
}

// ---- Loading --------------------------------------------------------------------------------------------------------

static fr_status start_afresh(fr_error *error) {
    fr_scene_destroy(the.scene);
    the.warning_count = 0;
    return fr_scene_create(the.context, &the.scene, error);
}

static fr_status checked(fr_status status) {
    if (status == FR_OK) {
        assert_scene_is_valid();
    }
    return status;
}

fr_status try_load(const char *path, fr_error *error) {
    const fr_status status = start_afresh(error);
    return checked(status == FR_OK ? fr_scene_load(the.scene, path, NULL, error) : status);
}

fr_status try_load_memory(const void *bytes, size_t size, const char *name, const fr_load_desc *desc, fr_error *error) {
    const fr_status status = start_afresh(error);
    return checked(status == FR_OK ? fr_scene_load_memory(the.scene, bytes, size, name, desc, error) : status);
}

fr_status try_load_bytes(const void *bytes, size_t size, fr_error *error) {
    write_bytes("model", bytes, size);
    return try_load("model", error);
}

fr_status try_load_text(const char *text, fr_error *error) {
    return try_load_bytes(text, strlen(text), error);
}

const fr_mesh *load_bytes(const void *bytes, size_t size) {
    assert_ok(try_load_bytes(bytes, size, &error));
    return the.scene->meshes.items[0];
}

const fr_mesh *load_text(const char *text) {
    return load_bytes(text, strlen(text));
}

// ---- Looking --------------------------------------------------------------------------------------------------------

fr_scene_summary summary(void) {
    return fr_scene_summarize(the.scene);
}

static size_t corner_count(const fr_mesh *mesh) {
    return (size_t)mesh->primitive_count * (3 - mesh->primitive);
}

static void mix(uint64_t *hash, const void *values, size_t size, size_t index) {
    for (size_t i = 0; values && i < size; i++) {
        *hash = (*hash ^ ((const uint8_t *)values)[index * size + i]) * 0x100000001b3U;
    }
}

uint64_t fingerprint(void) {
    uint64_t hash = 1;
    for (size_t m = 0; m < the.scene->meshes.count; m++) {
        const fr_mesh *mesh = the.scene->meshes.items[m];
        mix(&hash, &mesh->primitive_count, sizeof mesh->primitive_count, 0);
        mix(&hash, mesh->material ? &mesh->material->desc.color : NULL, sizeof(fr_vec3), 0);
        for (size_t corner = 0; corner < corner_count(mesh); corner++) {
            mix(&hash, mesh->positions, sizeof(fr_vec3), mesh->indices[corner]);
            mix(&hash, mesh->normals, sizeof(fr_vec3), mesh->indices[corner]);
            mix(&hash, mesh->uvs, sizeof(fr_vec2), mesh->indices[corner]);
            mix(&hash, mesh->colors, sizeof(fr_vec4), mesh->indices[corner]);
        }
    }
    return hash;
}

static void assert_vertex_is_valid(const fr_mesh *mesh, size_t i) {
    const fr_vec3 p = mesh->positions[i];
    assert_true(fr_dvec3_is_finite(fr_dvec3_from(p)));
    assert_true(p.x >= mesh->bounds_min.x && p.y >= mesh->bounds_min.y && p.z >= mesh->bounds_min.z);
    assert_true(p.x <= mesh->bounds_max.x && p.y <= mesh->bounds_max.y && p.z <= mesh->bounds_max.z);
    const double normal_length = mesh->normals ? fr_dvec3_length(fr_dvec3_from(mesh->normals[i])) : 0;
    assert_true(fabs(normal_length - 1) < 1e-4 || (normal_length == 0 && mesh->primitive != FR_TRIANGLES));
    assert_true(!mesh->uvs || (isfinite(mesh->uvs[i].x) && isfinite(mesh->uvs[i].y)));
    assert_true(!mesh->colors ||
                isfinite(mesh->colors[i].x + mesh->colors[i].y + mesh->colors[i].z + mesh->colors[i].w));
}

void assert_scene_is_valid(void) {
    assert_true(the.scene->objects.count > 0);
    for (size_t m = 0; m < the.scene->meshes.count; m++) {
        const fr_mesh *mesh = the.scene->meshes.items[m];
        assert_true(mesh->primitive_count > 0);
        bool *used = test_calloc(mesh->vertex_count, sizeof *used);
        for (size_t corner = 0; corner < corner_count(mesh); corner++) {
            assert_true(mesh->indices[corner] < mesh->vertex_count);
            used[mesh->indices[corner]] = true;
        }
        for (size_t i = 0; i < mesh->vertex_count; i++) {
            assert_true(used[i]);
            assert_vertex_is_valid(mesh, i);
        }
        test_free(used);
    }
}

void assert_one_warning(const char *words) {
    assert_int_equal(the.warning_count, 1);
    assert_contains(the.warning, words);
}

uint32_t vertex_at(const fr_mesh *mesh, size_t triangle, size_t corner) {
    return mesh->indices[3 * triangle + corner];
}

static double area_of(const fr_mesh *mesh, size_t triangle) {
    const fr_dvec3 a = fr_dvec3_from(mesh->positions[vertex_at(mesh, triangle, 0)]);
    const fr_dvec3 b = fr_dvec3_from(mesh->positions[vertex_at(mesh, triangle, 1)]);
    const fr_dvec3 c = fr_dvec3_from(mesh->positions[vertex_at(mesh, triangle, 2)]);
    return fr_dvec3_cross(fr_dvec3_sub(b, a), fr_dvec3_sub(c, a)).z / 2;
}

double signed_area(const fr_mesh *mesh) {
    double area = 0;
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        area += area_of(mesh, i);
    }
    return area;
}

double total_area(const fr_mesh *mesh) {
    double area = 0;
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        area += fabs(area_of(mesh, i));
    }
    return area;
}

double srgb_decoded(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

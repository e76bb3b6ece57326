// Times a textured cube under the stock effect and under a user's shaders, in turns, and checks that they agree.
#include "shaders.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    WIDTH = 1920,
    HEIGHT = 1080,
    TEXTURE_SIZE = 1024,
    FRAMES = 61,
    ENTRY_COUNT = 4,
    TOLERANCE = 1, // of 255
};

static fr_error error;

static void stop_on_error(void) {
    if (error.status != FR_OK) {
        (void)fprintf(stderr, "bench-shader: %s\n", error.message);
        exit(1);
    }
}

static fr_geometry *create_cube(fr_context *context) {
    static const int corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    struct vertex {
        float position[3], normal[3], uv[2];
    } vertices[36] = {0};
    for (int i = 0; i < 36; i++) {
        struct vertex *v = &vertices[i];
        const int axis = i / 12;
        const float side = i / 6 % 2 ? -1 : 1;
        v->uv[0] = (float)corners[i % 6][0];
        v->uv[1] = (float)corners[i % 6][1];
        v->position[axis] = v->normal[axis] = side;
        v->position[(axis + 1) % 3] = side * (2 * v->uv[0] - 1);
        v->position[(axis + 2) % 3] = 2 * v->uv[1] - 1;
    }
    const fr_geometry_desc desc = {
        .vertex_count = 36,
        .attributes = {{vertices->position, 3, sizeof *vertices},
                       {vertices->normal, 3, sizeof *vertices, .role = FR_ROLE_NORMAL},
                       {vertices->uv, 2, sizeof *vertices, .role = FR_ROLE_UV}},
    };
    fr_geometry *cube = NULL;
    fr_geometry_create(context, &desc, &cube, &error);
    return cube;
}

static fr_texture *create_texture(fr_context *context) {
    static uint8_t texels[TEXTURE_SIZE][TEXTURE_SIZE][4];
    for (int y = 0; y < TEXTURE_SIZE; y++) {
        for (int x = 0; x < TEXTURE_SIZE; x++) {
            memcpy(texels[y][x], (uint8_t[]){(uint8_t)(x ^ y), (uint8_t)(x / 4), (uint8_t)(y / 4), 255}, 4);
        }
    }
    fr_texture *texture = NULL;
    fr_texture_create(context, &(fr_texture_desc){.image = &(fr_image){texels, TEXTURE_SIZE, TEXTURE_SIZE}}, &texture,
                      &error);
    return texture;
}

// Rounded once, as the stock effect's is, so that every edge covers the same pixels.
static fr_mat4 exact_product(fr_mat4 first, fr_mat4 second) {
    fr_mat4 product;
    for (int i = 0; i < 16; i++) {
        double sum = 0;
        for (int k = 0; k < 4; k++) {
            sum += (double)first.m[i / 4 * 4 + k] * second.m[4 * k + i % 4];
        }
        product.m[i] = (float)sum;
    }
    return product;
}

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static int greatest_difference(const fr_image *a, const fr_image *b) {
    int greatest = 0;
    for (size_t i = 0; i < sizeof(uint8_t[HEIGHT][WIDTH][4]); i++) {
        const int difference = abs(((const uint8_t *)a->pixels)[i] - ((const uint8_t *)b->pixels)[i]);
        greatest = difference > greatest ? difference : greatest;
    }
    return greatest;
}

typedef struct bench {
    fr_rasterizer *rasterizer;
    fr_geometry *cube;
    fr_texture *texture;
    fr_image pictures[ENTRY_COUNT];
} bench;

// Prints a row of the table, and returns how far any picture is from the stock effect's.
static int run(const bench *b, int look) {
    const fr_convention api = fr_convention_opengl();
    const cube_uniforms uniforms = {b->texture, {1, 0.9F, 0.8F}, {2.2F, 1.7F, 3}, fr_effect_default_lighting, 16};
    const fr_effect effect = {
        .view = fr_look_at(api, uniforms.eye, (fr_vec3){0, -0.2F, 0}, (fr_vec3){0, 1, 0}, &error),
        .projection = fr_perspective(api, fr_radians(45), (float)WIDTH / HEIGHT, 0.1F, 100, &error),
        .color = &(fr_vec4){uniforms.tint.x, uniforms.tint.y, uniforms.tint.z, 1},
        .texture = b->texture,
        .lighting = look == LIT ? &uniforms.lighting : NULL,
        .per_pixel_lighting = true,
    };
    const fr_instance instance = {exact_product(effect.view, effect.projection)};
    const fr_draw draws[ENTRY_COUNT] = {
        {b->cube, &effect},
        {b->cube, .instances = &instance, .shader = &vector_shaders.with_macro[look], .uniforms = &uniforms},
        {b->cube, .instances = &instance, .shader = &vector_shaders.as_function[look], .uniforms = &uniforms},
        {b->cube, .instances = &instance, .shader = &scalar_shaders.as_function[look], .uniforms = &uniforms},
    };

    double times[ENTRY_COUNT][FRAMES];
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < ENTRY_COUNT; i++) {
            const fr_pass pass = {api, &b->pictures[i], .draws = &draws[i], .draw_count = 1};
            const double start = milliseconds();
            fr_rasterize(b->rasterizer, &pass, &error);
            times[i][frame] = milliseconds() - start;
            stop_on_error();
        }
    }

    int greatest = 0;
    printf("| %s |", look == LIT ? "Three lights at each pixel" : "Tinted");
    for (int i = 0; i < ENTRY_COUNT; i++) {
        const int difference = greatest_difference(&b->pictures[0], &b->pictures[i]);
        greatest = difference > greatest ? difference : greatest;
        qsort(times[i], FRAMES, sizeof times[i][0], ascending);
        printf(" %.2f ms (%.2fx) |", times[i][FRAMES / 2], times[i][FRAMES / 2] / times[0][FRAMES / 2]);
    }
    printf("\n");
    return greatest;
}

int main(void) {
    fr_context *context = NULL;
    fr_context_create(&(fr_context_desc){.thread_count = 1}, &context, &error);
    stop_on_error();
    bench b = {.cube = create_cube(context), .texture = create_texture(context)};
    fr_rasterizer_create(context, &b.rasterizer, &error);
    for (int i = 0; i < ENTRY_COUNT; i++) {
        fr_image_create(context, WIDTH, HEIGHT, FR_FORMAT_RGBA8_SRGB, &b.pictures[i], &error);
    }
    stop_on_error();

    printf("| Textured cube | Stock effect | `FR_PIXEL_SHADER` | Ordinary function | Vectorizer off |\n");
    printf("|---|---|---|---|---|\n");
    const int tinted = run(&b, TINTED);
    const int lit = run(&b, LIT);
    const int greatest = tinted > lit ? tinted : lit;
    printf("\nMedians of %d frames at %dx%d on one thread. The pictures differ by up to %d of 255.\n", FRAMES, WIDTH,
           HEIGHT, greatest);

    for (int i = 0; i < ENTRY_COUNT; i++) {
        fr_image_destroy(context, &b.pictures[i]);
    }
    fr_rasterizer_destroy(b.rasterizer);
    fr_texture_destroy(b.texture);
    fr_geometry_destroy(b.cube);
    fr_context_destroy(context);
    return greatest > TOLERANCE;
}

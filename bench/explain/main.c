// Times fr_explain on 10,000 triangles, on one thread, and fails if any draw takes a second.
#include "frusta/explain.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define AROUND 100
#define ACROSS 50
#define CORNERS (6 * AROUND * ACROSS)
#define RUNS 3

typedef struct draw {
    fr_explain_desc desc;
    fr_mat4 model, view, projection;
    fr_viewport viewport;
    fr_rect scissor;
} draw;

static fr_vec3 on_torus(int around, int across) {
    const float a = fr_radians(360) * (float)around / AROUND;
    const float b = fr_radians(360) * (float)across / ACROSS;
    return (fr_vec3){(1 + 0.45F * cosf(b)) * cosf(a), (1 + 0.45F * cosf(b)) * sinf(a), 0.45F * sinf(b)};
}

static void make_torus(fr_vec3 *corners) {
    static const int steps[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    for (int i = 0; i < CORNERS; i++) {
        corners[i] = on_torus((i / 6 / ACROSS) + steps[i % 6][0], (i / 6 % ACROSS) + steps[i % 6][1]);
    }
}

static void leave_right(draw *d) {
    (void)d;
}

static void reverse_winding(draw *d) {
    d->desc.front_face = FR_CLOCKWISE;
}

static void transpose_and_reorder(draw *d) {
    d->view = fr_mat4_transpose(d->view);
    d->desc.order = FR_ORDER_PVM;
}

static void port_from_opengl(draw *d) {
    d->projection = fr_perspective(fr_convention_opengl(), 1, d->viewport.width / d->viewport.height, 0.1F, 100, NULL);
    d->viewport.max_depth = 0;
    d->scissor = (fr_rect){0};
}

// Every repair is tried, alone and in pairs, and none works.
static void lose_for_good(draw *d) {
    d->model = fr_mat4_then(fr_mat4_scaling((fr_vec3){1e-5F, 1e-5F, 1e-5F}), d->model);
}

static const struct {
    const char *name;
    void (*spoil)(draw *d);
} cases[] = {
    {"right", leave_right},
    {"one mistake", reverse_winding},
    {"two mistakes", transpose_and_reorder},
    {"four mistakes", port_from_opengl},
    {"no known repair", lose_for_good},
};

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (1e-9 * (double)now.tv_nsec);
}

// The slowest of the runs.
static double time_case(fr_context *context, const fr_vec3 *corners, size_t index, uint32_t width, uint32_t height) {
    const fr_convention api = fr_convention_vulkan();
    draw d = {
        .model = fr_mat4_rotation_x(0.7F),
        .view = fr_look_at(api, (fr_vec3){1, 1, 2.5F}, (fr_vec3){0, 0, 0}, (fr_vec3){0, 1, 0}, NULL),
        .projection = fr_perspective(api, 1, (float)width / (float)height, 0.1F, 100, NULL),
        .viewport = fr_viewport_full(api, width, height),
        .scissor = {0, 0, width, height},
    };
    d.desc = (fr_explain_desc){api,
                               &d.model,
                               &d.view,
                               &d.projection,
                               .vertices = corners,
                               .vertex_count = CORNERS,
                               .viewport = &d.viewport,
                               .scissor = &d.scissor,
                               .cull = FR_CULL_BACK};
    cases[index].spoil(&d);
    double slowest = 0;
    uint32_t findings = 0;
    for (int run = 0; run < RUNS; run++) {
        fr_explanation *explanation = NULL;
        fr_error error;
        const double start = seconds_now();
        if (fr_explain(context, &d.desc, &explanation, &error) != FR_OK) {
            (void)fprintf(stderr, "%s\n", error.message);
            return INFINITY;
        }
        slowest = fmax(slowest, seconds_now() - start);
        findings = explanation->finding_count;
        fr_explanation_destroy(explanation);
    }
    printf("%-16s %4ux%-4u %2u findings %6.1f ms\n", cases[index].name, width, height, findings, 1e3 * slowest);
    return slowest;
}

int main(void) {
    static fr_vec3 corners[CORNERS];
    make_torus(corners);
    fr_context *context = NULL;
    fr_error error;
    if (fr_context_create(&(fr_context_desc){.thread_count = 1}, &context, &error) != FR_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    double slowest = 0;
    for (uint32_t scale = 1; scale <= 2; scale++) {
        for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
            slowest = fmax(slowest, time_case(context, corners, i, 1920 * scale, 1080 * scale));
        }
    }
    fr_context_destroy(context);
    return slowest < 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}

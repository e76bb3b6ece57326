// Times Frusta's math beside cglm's and GLM's, and prints a Markdown table: bench-math [PART_OF_A_ROW'S_NAME...]
// It fails if the libraries' results disagree. docs/math-performance.md gives the method.
#include "contest.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    MAX_FORMS = 8,
    ROUNDS = 400,
    ITEMS_IN_A_RUN = 16384,
};

// The floats in a result. A quaternion is compared up to its sign.
typedef enum kind {
    TRUTH = 0,
    SCALAR = 1,
    VEC3 = 3,
    VEC4 = 4,
    QUAT = -4,
    BOX = 6,
    MAT3 = 9,
    MAT4 = 16,
    FRUSTUM = 24,
} kind;

typedef struct form {
    library who;
    work *run;
    double best_nanoseconds; // for one item
} form;

typedef struct row {
    const char *name;
    kind result;
    size_t count;
    form forms[MAX_FORMS];
    size_t form_count;
    bool chosen;
} row;

#define DESCRIBE(id, result_kind, items) {.name = #id, .result = (result_kind), .count = (items)},
static row rows[ROW_COUNT] = {ALL_ROWS(DESCRIBE)};

static const char *const library_names[LIBRARY_COUNT] = {"Frusta", "cglm", "GLM", "GLM's estimate"};

void enter(library who, row_id id, work *run) {
    row *r = &rows[id];
    if (r->form_count == MAX_FORMS) {
        abort();
    }
    r->forms[r->form_count++] = (form){who, run, INFINITY};
}

// ---- Agreement ------------------------------------------------------------------------------------------------------

// Loose, because GLM's aligned vectors normalize by a 12-bit estimate.
static bool floats_agree(const float *a, const float *b, size_t count, float sign) {
    float largest = 1;
    for (size_t i = 0; i < count; i++) {
        largest = fmaxf(largest, fabsf(a[i]));
    }
    for (size_t i = 0; i < count; i++) {
        if (!(fabsf(a[i] - sign * b[i]) <= 1e-3F * largest)) {
            return false;
        }
    }
    return true;
}

static bool results_agree(const row *r, const results *a, const results *b) {
    if (r->result == TRUTH) {
        return memcmp(a->truths, b->truths, r->count) == 0;
    }
    const size_t size = (size_t)abs(r->result);
    for (size_t i = 0; i < r->count; i++) {
        const float *x = (const float *)a + size * i;
        const float *y = (const float *)b + size * i;
        if (!floats_agree(x, y, size, 1) && !(r->result == QUAT && floats_agree(x, y, size, -1))) {
            return false;
        }
    }
    return true;
}

static bool forms_agree(const row *r, inputs *in) {
    static results first;
    static results other;
    // Fillings that differ, so that a result left unwritten is found.
    memset(&first, 0xff, sizeof first);
    r->forms[0].run(in, &first, r->count);
    for (size_t i = 1; i < r->form_count; i++) {
        memset(&other, 0x7f, sizeof other);
        r->forms[i].run(in, &other, r->count);
        if (!results_agree(r, &first, &other)) {
            (void)fprintf(stderr, "%s: %s and %s disagree\n", r->name, library_names[r->forms[0].who],
                          library_names[r->forms[i].who]);
            return false;
        }
    }
    return true;
}

// ---- Timing ---------------------------------------------------------------------------------------------------------

static double now_in_nanoseconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static void time_forms(row *r, inputs *in) {
    static results out;
    for (form *f = r->forms; f < r->forms + r->form_count; f++) {
        f->run(in, &out, r->count); // fills the caches
        const double start = now_in_nanoseconds();
        for (size_t done = 0; done < ITEMS_IN_A_RUN; done += r->count) {
            f->run(in, &out, r->count);
        }
        f->best_nanoseconds = fmin(f->best_nanoseconds, (now_in_nanoseconds() - start) / ITEMS_IN_A_RUN);
    }
}

static void print_row(const row *r) {
    double best[LIBRARY_COUNT] = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (const form *f = r->forms; f < r->forms + r->form_count; f++) {
        best[f->who] = fmin(best[f->who], f->best_nanoseconds);
    }
    const double exact_ratio = fmin(best[CGLM], best[GLM]) / best[FRUSTA];
    best[GLM] = fmin(best[GLM], best[GLM_ESTIMATE]);
    printf("| %-24s |", r->name);
    for (library who = FRUSTA; who <= GLM; who++) {
        if (isfinite(best[who])) {
            printf(" %6.2f |", best[who]);
        } else {
            printf(" %6s |", "");
        }
    }
    printf(" %5.2f", fmin(best[CGLM], best[GLM]) / best[FRUSTA]);
    if (isfinite(best[GLM_ESTIMATE])) {
        printf(" (%.2f against exact forms)", exact_ratio);
    }
    printf(" |\n");
}

static bool is_named(const char *name, int word_count, char **words) {
    for (int i = 0; i < word_count; i++) {
        if (strstr(name, words[i])) {
            return true;
        }
    }
    return word_count == 0;
}

int main(int argc, char **argv) {
    fr_context *context = NULL;
    fr_error error;
    if (fr_context_create(&(fr_context_desc){.thread_count = 1}, &context, &error) != FR_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    static inputs in;
    make_inputs(&in);
    in.context = context;

    bool agree = true;
    for (row *r = rows; r < rows + ROW_COUNT; r++) {
        r->chosen = is_named(r->name, argc - 1, argv + 1);
        agree &= !r->chosen || forms_agree(r, &in);
    }
    // Each round visits every row, so a spell of other work on the machine spoils few of any row's runs.
    for (int round = 0; round < ROUNDS; round++) {
        for (row *r = rows; r < rows + ROW_COUNT; r++) {
            if (r->chosen) {
                time_forms(r, &in);
            }
        }
    }
    printf("Nanoseconds an item, with the %s kernels. The ratio is the faster peer's time over Frusta's.\n\n",
           fr_context_isa(context));
    printf("| %-24s | Frusta |   cglm |    GLM | Ratio |\n|---|--:|--:|--:|--:|\n", "Row");
    for (const row *r = rows; r < rows + ROW_COUNT; r++) {
        if (r->chosen) {
            print_row(r);
        }
    }
    fr_context_destroy(context);
    return agree ? EXIT_SUCCESS : EXIT_FAILURE;
}

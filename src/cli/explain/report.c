#include "report.h"

#include "json_text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define LINE_WIDTH 100
#define INDENT 3
#define VERTICES_SHOWN 3

// ---- Text -----------------------------------------------------------------------------------------------------------

// Goes on from `column`, and ends the line.
static void print_wrapped(const char *text, int column, int indent) {
    for (bool first = true; *text; first = false) {
        const int length = (int)strcspn(text, " ");
        if (!first) {
            column = column + 1 + length > LINE_WIDTH ? printf("\n%*s", indent, "") - 1 : column + printf(" ");
        }
        column += printf("%.*s", length, text);
        text += length + strspn(text + length, " ");
    }
    printf("\n");
}

// A finding that none before it needs, and that needs none of them, starts another way to mend the draw.
static bool is_alternative(const fr_explanation *explanation, uint32_t index) {
    return index > 0 && !(explanation->findings[index - 1].needs >> index & 1);
}

static void print_finding(const fr_explanation *explanation, uint32_t index) {
    const fr_finding *finding = &explanation->findings[index];
    printf("\n");
    print_wrapped(
        finding->message,
        printf("%" PRIu32 ". %s%s: ", index + 1, is_alternative(explanation, index) ? "Or " : "", finding->code),
        INDENT);
    print_wrapped(finding->fix, printf("%*sFix: ", INDENT, ""), INDENT);
    printf("%*sWith that", INDENT, "");
    for (uint32_t other = 0; other < explanation->finding_count; other++) {
        if (finding->needs >> other & 1) {
            printf("%s%" PRIu32, finding->needs >> other > 1 ? ", " : " and ", other + 1);
        }
    }
    printf(" it draws %" PRIu64 " pixel%s.\n", finding->pixels_after, finding->pixels_after == 1 ? "" : "s");
}

static void print_point(const double *numbers, int count, bool last) {
    int width = 0;
    for (int i = 0; i < count; i++) {
        const char *gap = i ? " " : "  ";
        width +=
            isnan(numbers[i]) ? printf("%sNaN", gap) : printf("%s%.4g", gap, (round(numbers[i] * 1e6) / 1e6) + 0.0);
    }
    printf("%*s", last || width > 31 ? 0 : 31 - width, "");
}

static void print_traces(const fr_explain_desc *desc) {
    static const char *const stages[] = {"model", "world", "view", "clip", "ndc", "window"};
    printf("\nThe first triangle:\n");
    for (int stage = 0; stage < 6; stage++) {
        printf("  %-6s", stages[stage]);
        for (uint32_t corner = 0; corner < VERTICES_SHOWN; corner++) {
            const uint32_t vertex = desc->indices ? desc->indices[corner] : corner;
            const fr_vertex_trace *trace = &desc->traces[vertex];
            const double model[] = {desc->vertices[vertex].x, desc->vertices[vertex].y, desc->vertices[vertex].z};
            const double *const points[] = {model, trace->world, trace->view, trace->clip, trace->ndc, trace->window};
            const bool has_w = stage == 3 || (stage > 0 && stage < 3 && points[stage][3] != 1);
            print_point(points[stage], has_w ? 4 : 3, corner + 1 == VERTICES_SHOWN);
        }
        printf("\n");
    }
}

void cli_print_explanation(const fr_explain_desc *desc, const fr_explanation *explanation) {
    print_wrapped(explanation->summary, 0, 0);
    for (uint32_t i = 0; i < explanation->finding_count; i++) {
        print_finding(explanation, i);
    }
    print_traces(desc);
}

// ---- JSON -----------------------------------------------------------------------------------------------------------

static json_t *trace_json(const fr_vertex_trace *trace) {
    static const char *const sides[] = {"left", "right", "bottom", "top", "near", "far", "behind", "non-finite"};
    json_t *outside = json_array();
    for (size_t side = 0; side < sizeof sides / sizeof sides[0]; side++) {
        outside = trace->outside >> side & 1 ? cli_json_appended(outside, json_string(sides[side])) : outside;
    }
    // clang-format off
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}",
        "world", cli_json_reals(trace->world, 3),
        "view", cli_json_reals(trace->view, 3),
        "clip", cli_json_reals(trace->clip, 4),
        "ndc", cli_json_reals(trace->ndc, 3),
        "window", cli_json_reals(trace->window, 3),
        "outside", outside);
    // clang-format on
}

static json_t *finding_json(const fr_finding *finding) {
    json_t *needs = json_array();
    for (int other = 0; other < 32; other++) {
        needs = finding->needs >> other & 1 ? cli_json_appended(needs, json_integer(other)) : needs;
    }
    return json_pack("{s:s, s:s, s:s, s:I, s:o}", "code", finding->code, "message", finding->message, "fix",
                     finding->fix, "pixels_after", (json_int_t)finding->pixels_after, "needs", needs);
}

cli_exit cli_print_explanation_json(const fr_explain_desc *desc, const fr_explanation *explanation) {
    json_t *findings = json_array();
    for (uint32_t i = 0; i < explanation->finding_count; i++) {
        findings = cli_json_appended(findings, finding_json(&explanation->findings[i]));
    }
    json_t *vertices = json_array();
    for (uint32_t i = 0; i < desc->vertex_count; i++) {
        vertices = cli_json_appended(vertices, trace_json(&desc->traces[i]));
    }
    // clang-format off
    return cli_print_json(json_pack("{s:b, s:I, s:s?, s:s, s:[i,i], s:o, s:o}",
        "visible", explanation->pixels > 0,
        "pixels", (json_int_t)explanation->pixels,
        "lost_at", explanation->lost_at,
        "summary", explanation->summary,
        "target", (int)explanation->width, (int)explanation->height,
        "findings", findings,
        "vertices", vertices), CLI_JSON_FLOATS);
    // clang-format on
}

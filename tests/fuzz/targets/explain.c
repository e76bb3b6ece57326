// The description of a draw that `frusta explain` reads.
#include "cli/explain/draw_file.h"
#include "fuzz/harness.h"

#include <math.h>
#include <string.h>

#define MOST_PIXELS (96 * 96) // every repair is drawn, so a larger target takes seconds

// A draw's mesh may be anywhere. With no slash in its path, plain or escaped, it is in the scratch folder.
static bool may_lead_outside(const uint8_t *data, size_t size) {
    return memchr(data, '/', size) || memmem(data, size, "\\u002", 5);
}

static void explain(fr_explain_desc desc, choices *from) {
    uint32_t pixels[32 * 16];
    const fr_image picture = {pixels, 32, 16};
    desc.picture = one_in(from, 4) ? &picture : NULL;
    desc.traces = calloc(desc.vertex_count, sizeof *desc.traces);
    sandbox box;
    sandbox_open(&box, NULL);
    sandbox_maybe_refuse(&box, from);
    fr_explanation *explanation = NULL;
    fr_error error = {0};
    if (succeeded(fr_explain(box.context, &desc, &explanation, &error), &error)) {
        const uint64_t area = (uint64_t)explanation->width * explanation->height;
        REQUIRE(explanation->pixels <= area && strlen(explanation->summary) > 0);
        for (uint32_t i = 0; i < explanation->finding_count; i++) {
            const fr_finding *finding = &explanation->findings[i];
            REQUIRE(strlen(finding->code) > 0 && strlen(finding->message) > 0 && strlen(finding->fix) > 0);
            REQUIRE((uint64_t)finding->needs >> explanation->finding_count == 0);
        }
    }
    fr_explanation_destroy(explanation);
    sandbox_close(&box);
    free(desc.traces);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char mesh[] = "v 0 1 0\nv -1 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\nf 1 3 4\nl 2 4\n";
    if (may_lead_outside(data, size)) {
        return 0;
    }
    write_file("mesh.obj", mesh, strlen(mesh));
    write_file("draw.json", data, size);
    cli_transcript said = {.silent = true, .lines = json_array()};
    cli_transcribe(&said);
    cli_draw draw = {.models.thread_count = 1};
    const bool is_read = cli_draw_open(&draw, in_scratch("draw.json").text) == CLI_OK;
    REQUIRE(json_array_size(said.lines) == (is_read ? 0 : 1));
    choices from = choices_from_hash(data, size);
    const uint32_t area = draw.desc.width * draw.desc.height;
    if (is_read && area && area <= MOST_PIXELS && one_in(&from, 4)) {
        explain(draw.desc, &from);
    }
    cli_draw_close(&draw);
    cli_transcribe(NULL);
    json_decref(said.lines);
    return 0;
}

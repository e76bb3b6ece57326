// The geometry of a Wavefront OBJ file, in two parallel passes over its chunks. The first only counts. That tells each
// chunk of the second where its results go and what a relative index means, so nothing is grown, merged or fixed up.
#include "io/formats/obj/obj.h"

#include "base/parallel.h"
#include "io/formats/table.h"

static bool starts_statement(fr_span text, const char *line) {
    const bool follows_crlf = line[-1] == '\n' && line - text.begin > 1 && line[-2] == '\r';
    return !fr_obj_may_continue(text.begin, line - 1 - follows_crlf);
}

static fr_obj_counts place_chunks(const fr_obj_reader *self) {
    fr_obj_counts total = {0};
    for (fr_obj_chunk *next = self->chunks; next < self->chunks + self->texts.count; next++) {
        next->start = total;
        for (size_t kind = 0; kind < FR_OBJ_INDEXED_KINDS; kind++) {
            total.values[kind] += next->end.values[kind];
        }
        for (size_t primitive = 0; primitive < FR_PRIMITIVE_KINDS; primitive++) {
            total.primitives[primitive] += next->end.primitives[primitive];
            total.faces[primitive] += next->end.faces[primitive];
            for (size_t i = 0; i < next->settings.count; i++) {
                next->settings.items[i].primitives_before[primitive] += next->start.primitives[primitive];
                next->settings.items[i].faces_before[primitive] += next->start.faces[primitive];
            }
        }
        next->end = total;
    }
    return total;
}

static fr_status set_counts(fr_model *model, const fr_obj_counts *total, fr_error *error) {
    for (fr_attribute_kind kind = 0; kind < FR_OBJ_INDEXED_KINDS; kind++) {
        FR_TRY(fr_model_check_count(model, total->values[kind], "vertices", error));
        fr_model_attribute(model, kind)->count = (uint32_t)total->values[kind];
    }
    for (fr_primitive primitive = FR_TRIANGLES; primitive <= FR_POINTS; primitive++) {
        model->geometries[primitive].corner_count = total->primitives[primitive] * fr_corners_each(primitive);
        FR_TRY(fr_model_check_count(model, model->geometries[primitive].corner_count, "corners", error));
        FR_TRY(fr_model_check_count(model, total->faces[primitive], "faces", error));
    }
    return FR_OK;
}

static bool allocate(const fr_obj_reader *self) {
    fr_model *model = self->model;
    const fr_context *context = model->context;
    const size_t corner_count = model->geometries[FR_TRIANGLES].corner_count;
    model->precise_positions =
        fr_alloc_to_fill(context, fr_model_attribute(model, FR_POSITION)->count, sizeof(fr_dvec3));
    bool ok = model->precise_positions != NULL;
    for (fr_soup *soup = model->geometries; soup < model->geometries + FR_PRIMITIVE_KINDS; soup++) {
        soup->attributes[FR_POSITION].indices = fr_alloc_to_fill(context, soup->corner_count, sizeof(uint32_t));
        ok = ok && soup->attributes[FR_POSITION].indices;
    }
    for (fr_attribute_kind kind = FR_NORMAL; kind <= FR_UV; kind++) {
        fr_soup_attribute *attribute = fr_model_attribute(model, kind);
        if (attribute->count > 0) {
            attribute->values = fr_alloc_to_fill(context, attribute->count, fr_attribute_size(kind));
            attribute->indices = fr_alloc_to_fill(context, corner_count, sizeof(uint32_t));
            ok = ok && attribute->values && attribute->indices;
        }
    }
    for (fr_soup *soup = model->geometries; soup < model->geometries + FR_PRIMITIVE_KINDS; soup++) {
        for (size_t i = 0; i < self->texts.count && ok && !soup->faces; i++) {
            if (self->chunks[i].has_uneven_faces[soup->primitive]) {
                soup->faces = fr_alloc(context, fr_primitive_count(soup), sizeof(uint32_t));
                ok = soup->faces != NULL;
            }
        }
    }
    return ok;
}

static void copy_colors(void *user, size_t index, uint32_t worker) {
    (void)worker;
    const fr_obj_reader *job = user;
    const fr_obj_chunk *source = &job->chunks[index];
    fr_vec4 *colors = (fr_vec4 *)fr_model_attribute(job->model, FR_COLOR)->values + source->start.values[FR_POSITION];
    const size_t count = source->end.values[FR_POSITION] - source->start.values[FR_POSITION];
    if (source->colors) {
        memcpy(colors, source->colors, count * sizeof *colors);
    } else {
        fr_obj_fill_with_missing(colors, count);
    }
}

static bool collect_colors(fr_obj_reader *self) {
    bool has_colors = false;
    for (size_t i = 0; i < self->texts.count; i++) {
        has_colors |= self->chunks[i].colors != NULL;
    }
    if (!has_colors) {
        return true;
    }
    fr_soup_attribute *colors = fr_model_attribute(self->model, FR_COLOR);
    colors->count = fr_model_attribute(self->model, FR_POSITION)->count;
    colors->values = fr_alloc_to_fill(self->model->context, colors->count, sizeof(fr_vec4));
    if (colors->values) {
        fr_parallel_for(self->model->context, self->texts.count, copy_colors, self);
    }
    return colors->values != NULL;
}

// Colours on the vertices' own lines go before it.
static bool collect_paint(const fr_obj_reader *self) {
    fr_model *model = self->model;
    fr_soup_attribute *colors = fr_model_attribute(model, FR_COLOR);
    FR_ARRAY(fr_obj_paint) all = {0};
    bool ok = true;
    for (const fr_obj_chunk *next = self->chunks; next < self->chunks + self->texts.count && !colors->values; next++) {
        for (size_t i = 0; i < next->paint.count && ok; i++) {
            fr_obj_paint line = next->paint.items[i];
            line.positions_before += next->start.values[FR_POSITION];
            ok = FR_PUSH(model->context, all, line);
        }
    }
    if (ok && all.count > 0) {
        model->has_integer_colors = model->textures_hide_colors = true;
        colors->count = fr_model_attribute(model, FR_POSITION)->count;
        colors->values = fr_alloc_to_fill(model->context, colors->count, sizeof(fr_vec4));
        ok = colors->values != NULL;
    }
    if (ok && all.count > 0) {
        fr_obj_fill_with_missing(colors->values, colors->count);
        fr_obj_apply_paint(all.items, all.count, colors->values, colors->count);
    }
    fr_free(model->context, all.items);
    return ok;
}

static fr_status apply_settings(const fr_obj_reader *self, fr_error *error) {
    const fr_context *context = self->model->context;
    FR_ARRAY(fr_obj_setting) all = {0};
    size_t count = 0;
    for (size_t i = 0; i < self->texts.count; i++) {
        count += self->chunks[i].settings.count;
    }
    bool ok = FR_RESERVE(context, all, count);
    for (const fr_obj_chunk *next = self->chunks; next < self->chunks + self->texts.count; next++) {
        for (size_t i = 0; i < next->settings.count && ok; i++) {
            ok = FR_PUSH(context, all, next->settings.items[i]);
        }
        self->model->short_faces += next->short_faces;
    }
    const fr_status status =
        ok ? fr_obj_apply_settings(self->model, all.items, all.count, error) : FR_OUT_OF_MEMORY(error);
    fr_free(context, all.items);
    return status;
}

static fr_status run_pass(fr_obj_reader *self, fr_job *pass, const fr_input_file *file, fr_error *error) {
    fr_parallel_for(self->model->context, self->texts.count, pass, self);
    for (size_t i = 0; i < self->texts.count; i++) {
        FR_TRY(fr_fault_report(file, &self->chunks[i].fault, error));
    }
    return FR_OK;
}

static fr_status read_chunks(fr_obj_reader *self, const fr_input_file *file, fr_error *error) {
    const fr_status counted = run_pass(self, fr_obj_count_chunk, file, error);
    if (!self->model->builder->scene) {
        return apply_settings(self, error);
    }
    FR_TRY(counted);
    const fr_obj_counts total = place_chunks(self);
    FR_TRY(set_counts(self->model, &total, error));
    if (!allocate(self)) {
        return FR_OUT_OF_MEMORY(error);
    }
    FR_TRY(run_pass(self, fr_obj_parse_chunk, file, error));
    return collect_colors(self) && collect_paint(self) ? apply_settings(self, error) : FR_OUT_OF_MEMORY(error);
}

static fr_status parse(fr_model *model, const fr_input_file *file, fr_error *error) {
    fr_obj_reader self = {.model = model, .text = fr_text_of(file)};
    if (fr_has_zero_tail(file)) {
        return fr_refuse_gap(file, self.text.end, error);
    }
    if (fr_text_split(model->context, self.text, starts_statement, &self.texts)) {
        self.chunks = fr_alloc(model->context, self.texts.count, sizeof(fr_obj_chunk));
    }
    const fr_status status = self.chunks ? read_chunks(&self, file, error) : FR_OUT_OF_MEMORY(error);
    for (size_t i = 0; self.chunks && i < self.texts.count; i++) {
        fr_free(model->context, self.chunks[i].settings.items);
        fr_free(model->context, self.chunks[i].paint.items);
        fr_free(model->context, self.chunks[i].colors);
    }
    fr_free(model->context, self.chunks);
    fr_free(model->context, self.texts.items);
    return status;
}

bool fr_probe_obj(const fr_input_file *file, fr_evidence evidence, const char *word) {
    (void)file;
    return evidence == FR_BY_LINE && fr_obj_keyword(word, &word) < FR_OBJ_OTHER;
}

fr_status fr_read_obj(fr_builder *builder, fr_input_file *file, fr_error *error) {
    return fr_model_read(builder, file, parse, error);
}

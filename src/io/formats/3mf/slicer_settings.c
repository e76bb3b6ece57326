// What a slicer's project says of its objects: their parts, each part's filament and role, and the plates.
//
// PrusaSlicer joins an object's parts in one mesh, and gives each a <volume> with its range of triangles. Bambu Studio
// and OrcaSlicer make each a component, and give it a <part>.
#include "io/formats/3mf/document.h"

#include <stdio.h>

typedef struct volume {
    uint32_t id;          // of a component's object
    uint32_t first, last; // triangles; the first is FR_NO_INDEX for a component
    fr_3mf_settings settings;
} volume;

typedef struct settings_reader {
    fr_3mf *document;
    uint32_t object; // in hand, or FR_NO_INDEX if the model lacks it
    FR_ARRAY(volume) volumes;
    fr_names instances; // a key for each item
    uint32_t plate_count, object_id, instance_id;
} settings_reader;

// ---- Objects and their parts ----------------------------------------------------------------------------------------

static bool start_object(fr_xml *xml) {
    settings_reader *self = xml->user;
    uint32_t id = 0;
    const bool has_id = fr_xml_required_index(xml, "id", &id);
    self->object = fr_3mf_find_resource(self->document, self->document->package.root, FR_3MF_OBJECT, id);
    self->volumes.count = 0;
    return has_id;
}

static bool read_setting(fr_xml *xml, fr_3mf_settings *settings) {
    if (fr_xml_is(xml, "key", "name")) {
        return fr_3mf_keep_text(((settings_reader *)xml->user)->document, fr_xml_attribute(xml, "value"),
                                &settings->name) ||
               FR_XML_OUT_OF_MEMORY(xml);
    }
    if ((fr_xml_is(xml, "key", "volume_type") && !fr_xml_is(xml, "value", "modelpart")) ||
        (fr_xml_is(xml, "key", "modifier") && fr_xml_is(xml, "value", "1"))) {
        settings->role = FR_3MF_HELPER;
    }
    return !fr_xml_is(xml, "key", "extruder") || fr_xml_index(xml, "value", &settings->filament);
}

static bool read_object_setting(fr_xml *xml) {
    const settings_reader *self = xml->user;
    return self->object == FR_NO_INDEX || read_setting(xml, &self->document->objects.items[self->object].settings);
}

static bool start_volume(fr_xml *xml) {
    const bool is_helper = fr_xml_attribute(xml, "subtype") && !fr_xml_is(xml, "subtype", "normal_part");
    volume given = {.first = FR_NO_INDEX, .settings.role = is_helper ? FR_3MF_HELPER : FR_3MF_PRINTED};
    return fr_xml_index(xml, "id", &given.id) && fr_xml_index(xml, "firstid", &given.first) &&
           fr_xml_index(xml, "lastid", &given.last) && FR_XML_PUSH(xml, ((settings_reader *)xml->user)->volumes, given);
}

static bool read_volume_setting(fr_xml *xml) {
    settings_reader *self = xml->user;
    return read_setting(xml, &self->volumes.items[self->volumes.count - 1].settings);
}

// Copies a range of triangles, with the range of vertices that they use.
static bool cut_out(fr_xml *xml, const fr_3mf_mesh *whole, const volume *range, fr_3mf_mesh *piece) {
    const size_t count = (size_t)range->last - range->first + 1;
    const fr_3mf_triangle *triangles = whole->triangles.items + range->first;
    uint32_t least = UINT32_MAX;
    uint32_t most = 0;
    for (size_t i = 0; i < 3 * count; i++) {
        least = FR_MIN(least, triangles[i / 3].corners[i % 3]);
        most = FR_MAX(most, triangles[i / 3].corners[i % 3]);
    }
    const uint64_t cost = count * sizeof *triangles + (most - least + 1) * sizeof(fr_dvec3);
    fr_budget *budget = &((settings_reader *)xml->user)->document->builder->budget;
    if (fr_budget_unpack(budget, FR_FOR_GEOMETRY, cost, &xml->error) != FR_OK) {
        return false;
    }
    piece->vertices.count = most - least + 1;
    piece->vertices.items =
        fr_alloc_copy(xml->context, whole->vertices.items + least, piece->vertices.count, sizeof(fr_dvec3));
    piece->triangles.count = count;
    piece->triangles.items = fr_alloc_copy(xml->context, triangles, count, sizeof *triangles);
    if (!piece->vertices.items || !piece->triangles.items) {
        return FR_XML_OUT_OF_MEMORY(xml);
    }
    for (size_t i = 0; i < 3 * count; i++) {
        piece->triangles.items[i / 3].corners[i % 3] -= least;
    }
    const fr_3mf_finish *finishes = whole->finishes.items;
    for (size_t i = FR_PARTITION_POINT(k, whole->finishes.count, finishes[k].triangle < range->first);
         i < whole->finishes.count && finishes[i].triangle <= range->last; i++) {
        if (!FR_XML_PUSH(xml, piece->finishes, finishes[i])) {
            return false;
        }
        piece->finishes.items[piece->finishes.count - 1].triangle -= range->first;
    }
    return true;
}

// Makes each range an object of its own, and a component of the one in hand.
static bool split_object(fr_xml *xml, const settings_reader *self) {
    fr_3mf *document = self->document;
    const fr_3mf_object whole = document->objects.items[self->object];
    const size_t first_component = document->components.count;
    for (const volume *range = self->volumes.items; range < self->volumes.items + self->volumes.count; range++) {
        if (range->first > range->last || range->last >= whole.mesh.triangles.count) {
            return FR_XML_DAMAGED(xml, "a volume of object %u is not among its %zu triangles", whole.id,
                                  whole.mesh.triangles.count);
        }
        const fr_3mf_reference component = {
            .object = (uint32_t)document->objects.count, .settings = range->settings, .transform = fr_dmat4_identity};
        const fr_3mf_object piece = {whole.part, whole.id, whole.group_id, whole.index};
        if (!FR_XML_PUSH(xml, document->objects, piece) || !FR_XML_PUSH(xml, document->components, component) ||
            !cut_out(xml, &whole.mesh, range, &document->objects.items[component.object].mesh)) {
            return false;
        }
    }
    fr_3mf_object *object = &document->objects.items[self->object];
    fr_3mf_mesh_release(xml->context, &object->mesh);
    object->first_component = (uint32_t)first_component;
    object->component_count = (uint32_t)self->volumes.count;
    return true;
}

// Parts are listed in the order of the components, some of which may share an object.
static bool match_components(fr_xml *xml, const settings_reader *self, const fr_3mf_object *object) {
    fr_3mf_reference *components = self->document->components.items + object->first_component;
    uint64_t looks = 0;
    for (size_t i = 0; i < self->volumes.count && looks < UINT32_MAX >> 4; i++) {
        for (size_t step = 0; step < object->component_count; step++, looks++) {
            fr_3mf_reference *component = &components[(i + step) % object->component_count];
            if (component->id == self->volumes.items[i].id && component->settings.role == FR_3MF_UNSTATED) {
                component->settings = self->volumes.items[i].settings;
                break;
            }
        }
    }
    return fr_budget_unpack(&self->document->builder->budget, FR_FOR_GEOMETRY, looks, &xml->error) == FR_OK;
}

static bool end_object(fr_xml *xml) {
    const settings_reader *self = xml->user;
    if (self->object == FR_NO_INDEX || self->volumes.count == 0) {
        return true;
    }
    fr_3mf_object *object = &self->document->objects.items[self->object];
    volume *first = self->volumes.items;
    if (self->volumes.count == 1 && object->settings.name) {
        first->settings.name = NULL; // slicers show no lone part
    }
    if (object->component_count > 0) {
        return match_components(xml, self, object);
    }
    const bool is_whole = first->first == 0 && first->last + 1 == object->mesh.triangles.count;
    if (first->first != FR_NO_INDEX && (self->volumes.count > 1 || !is_whole)) {
        return object->mesh.triangles.count == 0 || split_object(xml, self);
    }
    object->settings.role = first->settings.role;
    object->settings.filament = first->settings.filament ? first->settings.filament : object->settings.filament;
    return true;
}

// ---- Plates ---------------------------------------------------------------------------------------------------------

typedef struct instance_key {
    char text[24];
} instance_key;

static instance_key key_of(uint32_t object, uint32_t instance) {
    instance_key key;
    (void)snprintf(key.text, sizeof key.text, "%u %u", object, instance);
    return key;
}

// An object's instances are its items, counted from 0. Each key's number is its item's index.
static bool number_instances(settings_reader *self) {
    const fr_3mf *document = self->document;
    const size_t stranger = document->objects.count;
    uint32_t *counts = fr_alloc_zeroed(document->context, stranger + 1, sizeof *counts);
    bool numbered = counts != NULL;
    for (size_t i = 0; i < document->items.count && numbered; i++) {
        const fr_3mf_reference *item = &document->items.items[i];
        const uint32_t object = fr_3mf_find_resource(document, item->part, FR_3MF_OBJECT, item->id);
        const instance_key key = key_of(item->id, counts[FR_MIN(object, stranger)]++);
        numbered = fr_names_add(document->context, &self->instances, fr_span_of(key.text)) != FR_NO_INDEX;
    }
    fr_free(document->context, counts);
    return numbered;
}

static bool start_plate(fr_xml *xml) {
    settings_reader *self = xml->user;
    return self->plate_count++ > 0 || number_instances(self) || FR_XML_OUT_OF_MEMORY(xml);
}

static bool read_instance_setting(fr_xml *xml) {
    settings_reader *self = xml->user;
    return (!fr_xml_is(xml, "key", "object_id") || fr_xml_index(xml, "value", &self->object_id)) &&
           (!fr_xml_is(xml, "key", "instance_id") || fr_xml_index(xml, "value", &self->instance_id));
}

static bool end_instance(fr_xml *xml) {
    settings_reader *self = xml->user;
    const instance_key key = key_of(self->object_id, self->instance_id);
    const uint32_t item = fr_names_find(&self->instances, fr_span_of(key.text));
    if (item != FR_NO_INDEX) {
        self->document->items.items[item].plate = self->plate_count;
    }
    self->object_id = self->instance_id = 0;
    return true;
}

// ---- The grammar ----------------------------------------------------------------------------------------------------

enum {
    CONFIG = 1,
    OBJECT,
    VOLUME,
    PART,
    PLATE,
    INSTANCE,
};

static const fr_xml_rule rules[] = {
    [CONFIG] = {"config"},
    [OBJECT] = {"object", CONFIG, start_object, end_object},
    [VOLUME] = {"volume", OBJECT, start_volume},
    [PART] = {"part", OBJECT, start_volume},
    [PLATE] = {"plate", CONFIG, start_plate},
    [INSTANCE] = {"model_instance", PLATE, .end = end_instance},
    {"metadata", OBJECT, read_object_setting},
    {"metadata", VOLUME, read_volume_setting},
    {"metadata", PART, read_volume_setting},
    {"metadata", INSTANCE, read_instance_setting},
};

fr_status fr_3mf_read_slicer_settings(fr_3mf *document, fr_error *error) {
    static const fr_xml_grammar grammar = {rules, FR_COUNT_OF(rules), ""};
    uint32_t part = fr_3mf_find_part(&document->package, FR_NO_INDEX, "Metadata/model_settings.config");
    if (part == FR_NO_INDEX) {
        part = fr_3mf_find_part(&document->package, FR_NO_INDEX, "Metadata/Slic3r_PE_model.config");
    }
    if (part == FR_NO_INDEX) {
        return FR_OK;
    }
    settings_reader self = {document};
    fr_error cause;
    const fr_status status = fr_3mf_parse_part(&document->package, part, &grammar, &self, &cause);
    fr_free(document->context, self.volumes.items);
    fr_names_release(document->context, &self.instances);
    document->builder->plate_count = FR_MAX(self.plate_count, 1);
    return status == FR_OK ? FR_OK : fr_3mf_go_on_without(document, &cause, "the rest of the slicer's settings", error);
}

#include "io/formats/3mf/package.h"

#include "io/formats/table.h"

#define RELATIONSHIPS "_rels/.rels"
#define USUAL_ROOT "3d/3dmodel.model"
#define LONGEST_NAME 2048

static bool ends_with(fr_span text, const char *end) {
    return fr_span_size(text) >= strlen(end) && fr_starts_with(text.end - strlen(end), end);
}

// ---- Telling a package from other archives --------------------------------------------------------------------------
// A probe has no context to open an archive with, so it looks at the names in the central directory itself.

enum {
    END_RECORD_BYTES = 22,
    ZIP64_LOCATOR_BYTES = 20,
    ENTRY_BYTES = 46,
};

// Where the central directory starts, or the file's size. An archive stored within this one has an end record too, but
// an earlier one.
static uint64_t find_directory(const fr_input_file *file) {
    for (size_t back = END_RECORD_BYTES; back <= FR_MIN(file->size, END_RECORD_BYTES + UINT16_MAX); back++) {
        const char *end = file->bytes + file->size - back;
        if (memcmp(end, "PK\5\6", 4) != 0) {
            continue;
        }
        if (end - file->bytes < ZIP64_LOCATOR_BYTES || memcmp(end - ZIP64_LOCATOR_BYTES, "PK\6\7", 4) != 0) {
            return (uint32_t)fr_eight_bytes(end + 16);
        }
        const uint64_t zip64_end = fr_eight_bytes(end - ZIP64_LOCATOR_BYTES + 8);
        return zip64_end < file->size ? fr_eight_bytes(file->bytes + zip64_end + 48) : file->size;
    }
    return file->size;
}

bool fr_probe_3mf(const fr_input_file *file, fr_evidence evidence, const char *word) {
    (void)word;
    if (evidence != FR_BY_SIGNATURE || !fr_is_zip(file)) {
        return false;
    }
    bool has_relationships = false;
    bool has_model = false;
    for (uint64_t at = find_directory(file); at < file->size && memcmp(file->bytes + at, "PK\1\2", 4) == 0;) {
        const uint64_t sizes = fr_eight_bytes(file->bytes + at + 28); // of the name, the extra field and the comment
        const uint64_t name_at = at + ENTRY_BYTES;
        at = name_at + (uint16_t)sizes + (uint16_t)(sizes >> 16) + (uint16_t)(sizes >> 32);
        if (at > file->size) {
            break;
        }
        fr_span name = {file->bytes + name_at, file->bytes + name_at + (uint16_t)sizes};
        name.begin += name.begin < name.end && *name.begin == '/';
        has_relationships |= FR_SPAN_IS_ANY(name, RELATIONSHIPS, "_rels\\.rels", USUAL_ROOT);
        has_model |= ends_with(name, ".model") || fr_starts_with(name.begin, "3d/");
    }
    return has_relationships && has_model;
}

// ---- Names ----------------------------------------------------------------------------------------------------------

typedef struct part_name {
    char text[LONGEST_NAME];
    size_t size;
} part_name;

static size_t segment_start(const part_name *name, size_t end) {
    while (end > 0 && name->text[end - 1] != '/') {
        end--;
    }
    return end;
}

// Follows the "." or ".." that the name ends in, if it does. Otherwise it ends a folder's name.
static void close_segment(part_name *name) {
    const size_t start = segment_start(name, name->size);
    const fr_span segment = {name->text + start, name->text + name->size};
    if (fr_span_is(segment, "..")) {
        name->size = segment_start(name, start > 0 ? start - 1 : 0);
    } else if (FR_SPAN_IS_ANY(segment, "", ".")) {
        name->size = start;
    } else {
        name->text[name->size++] = '/';
    }
}

// Writers differ on whether a member's name is percent-encoded as the URI for it is, so both are decoded.
static fr_span append_normalized(part_name *name, fr_span path) {
    for (const char *at = path.begin; at < path.end && name->size < LONGEST_NAME; at++) {
        char c = *at;
        if (c == '%' && path.end - at > 2 && fr_hex_value(at[1]) > 0 && fr_hex_value(at[2]) >= 0) {
            c = (char)(16 * fr_hex_value(at[1]) + fr_hex_value(at[2]));
            at += 2;
        }
        if (c == '/' || c == '\\') {
            close_segment(name);
        } else {
            name->text[name->size++] = fr_lower(c);
        }
    }
    return (fr_span){name->text, name->text + name->size};
}

uint32_t fr_3mf_find_part(const fr_3mf_package *package, uint32_t referrer, const char *name) {
    const bool is_relative = referrer != FR_NO_INDEX && *name != '/';
    part_name whole = {0};
    if (is_relative) {
        (void)append_normalized(&whole, fr_folder_of(fr_zip_member_at(package->zip, referrer).name));
    }
    const uint32_t number = fr_names_find(&package->names, append_normalized(&whole, fr_span_of(name)));
    if (number != FR_NO_INDEX) {
        return package->members.items[number];
    }
    return is_relative ? fr_3mf_find_part(package, FR_NO_INDEX, name) : FR_NO_INDEX;
}

static bool list_parts(fr_3mf_package *package) {
    const fr_context *context = package->builder->context;
    for (uint32_t member = 0; member < fr_zip_count(package->zip); member++) {
        part_name whole = {0};
        const fr_span name = append_normalized(&whole, fr_span_of(fr_zip_member_at(package->zip, member).name));
        const uint32_t number = fr_names_add(context, &package->names, name);
        if (number == FR_NO_INDEX ||
            (number == package->members.count && !FR_PUSH(context, package->members, member))) {
            return false;
        }
        package->has_gcode |= ends_with(name, ".gcode");
    }
    return true;
}

// ---- Parts ----------------------------------------------------------------------------------------------------------

fr_status fr_3mf_parse_part(const fr_3mf_package *package, uint32_t part, const fr_xml_grammar *grammar, void *user,
                            fr_error *error) {
    const fr_builder *builder = package->builder;
    fr_input_file file = {0};
    FR_TRY(fr_zip_read(package->zip, part, &file, error));
    file.name = fr_zip_member_at(package->zip, part).name;
    fr_error cause = {0};
    if (fr_xml_parse(builder->context, &file, grammar, user, &cause) == FR_ERROR_DAMAGED && package->has_keystore &&
        *fr_span_trim(fr_text_of(&file)).begin != '<') {
        fr_error_set(&cause, FR_ERROR_UNSUPPORTED, "%.200s is encrypted, as 3MF's secure content", file.name);
    }
    fr_input_file_close(builder->context, &file);
    return cause.status == FR_OK ? FR_OK : FR_WRAP(error, &cause, "%.500s: ", builder->name);
}

static bool start_relationship(fr_xml *xml) {
    fr_3mf_package *package = xml->user;
    const char *type = fr_xml_attribute(xml, "Type");
    const char *target = fr_xml_attribute(xml, "Target");
    if (!type || !target) {
        return true;
    }
    package->has_keystore |= ends_with(fr_span_of(type), "/keystore");
    if (package->root != FR_NO_INDEX || !ends_with(fr_span_of(type), "/3dmodel")) {
        return true;
    }
    package->root = fr_3mf_find_part(package, FR_NO_INDEX, target);
    return package->root != FR_NO_INDEX || FR_XML_DAMAGED(xml, "the model, '%.200s', is not in the archive", target);
}

fr_status fr_3mf_package_open(fr_3mf_package *package, fr_builder *builder, const fr_input_file *file,
                              fr_error *error) {
    static const fr_xml_rule rules[] = {{NULL}, {"relationships"}, {"relationship", 1, start_relationship}};
    static const fr_xml_grammar grammar = {rules, FR_COUNT_OF(rules), ""};
    *package = (fr_3mf_package){builder, .root = FR_NO_INDEX};
    FR_TRY(fr_zip_open(builder->context, file, &builder->budget, &package->zip, error));
    if (!list_parts(package)) {
        return FR_OUT_OF_MEMORY(error);
    }
    const uint32_t relationships = fr_3mf_find_part(package, FR_NO_INDEX, RELATIONSHIPS);
    if (relationships != FR_NO_INDEX) {
        FR_TRY(fr_3mf_parse_part(package, relationships, &grammar, package, error));
    }
    package->root = package->root != FR_NO_INDEX ? package->root : fr_3mf_find_part(package, FR_NO_INDEX, USUAL_ROOT);
    return package->root != FR_NO_INDEX
               ? FR_OK
               : FR_FAIL(error, FR_ERROR_DAMAGED, "%s: " RELATIONSHIPS " names no 3D model", builder->name);
}

void fr_3mf_package_close(fr_3mf_package *package) {
    fr_zip_close(package->zip);
    fr_names_release(package->builder->context, &package->names);
    fr_free(package->builder->context, package->members.items);
}

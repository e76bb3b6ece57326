#include "io/formats/table.h"

#include "io/formats/obj/obj_syntax.h"
#include "io/formats/stl/stl.h"
#include "io/text/json.h"

// Enough to reach well past the header of a binary STL, which may be all text.
#define SAMPLE_BYTES 1024

// ---- Formats that have no reader ------------------------------------------------------------------------------------

typedef struct signature {
    const char *start;
    const char *what;
} signature;

static const signature binary_signatures[] = {
    {"Kaydara FBX", "an FBX file"},   {"PXR-USDC", "a USD file"}, {"GCDE", "binary G-code"},
    {"BLENDER", "a Blender file"},    {"DRACO", "a Draco file"},  {"\x1f\x8b", "a gzip archive"},
    {"7z\xbc\xaf", "a 7z archive"},   {"Rar!", "a RAR archive"},  {"\x89PNG", "a PNG image"},
    {"\xff\xd8\xff", "a JPEG image"}, {"%PDF", "a PDF document"},
};

static const signature text_signatures[] = {
    {"; FBX", "an FBX file"},
    {"FBXHeaderExtension", "an FBX file"},
    {"ISO-10303-21", "a STEP file"},
    {"#usda", "a USD file"},
    {"#VRML", "a VRML file"},
    {"OFF", "an OFF file"},
    {"COFF", "an OFF file"},
    {"newmtl", "an MTL material library"},
    {"<", "XML or HTML, such as COLLADA or a web page"},
};

static const char *match(const signature *signatures, size_t count, const char *at) {
    for (size_t i = 0; i < count; i++) {
        if (strncmp(at, signatures[i].start, strlen(signatures[i].start)) == 0) {
            return signatures[i].what;
        }
    }
    return NULL;
}

static bool contains(const fr_input_file *file, const char *string) {
    return memmem(file->bytes, file->size, string, strlen(string)) != NULL;
}

static const char *name_binary_format(const fr_input_file *file) {
    if (memcmp(file->bytes, "PK\3\4", 4) != 0 && memcmp(file->bytes, "PK\5\6", 4) != 0) {
        return match(binary_signatures, FR_COUNT_OF(binary_signatures), file->bytes);
    }
    if (contains(file, "3D/") && contains(file, ".model")) {
        return "a 3MF file (a ZIP archive)";
    }
    return contains(file, ".usd") ? "a USDZ file (USD in a ZIP archive)" : "a ZIP archive";
}

static const char *name_text_format(fr_span word) {
    const char letter = fr_lower(word.begin[0]);
    if ((letter == 'g' || letter == 'm') && fr_is_digit(word.begin[1])) {
        return "G-code";
    }
    return match(text_signatures, FR_COUNT_OF(text_signatures), word.begin);
}

static fr_status refuse(const fr_input_file *file, const char *what, fr_error *error) {
    return FR_FAIL(error, FR_ERROR_UNSUPPORTED, "%s: this is %s; " FR_FORMATS_READ, file->name, what);
}

// ---- Text -----------------------------------------------------------------------------------------------------------

bool fr_is_text(fr_span text) {
    for (size_t i = 0; i < FR_MIN(fr_span_size(text), SAMPLE_BYTES); i++) {
        if ((unsigned char)text.begin[i] < '\t') {
            return false;
        }
    }
    return true;
}

// By its byte order mark, or by every other byte being zero.
static bool is_utf16(const fr_input_file *file) {
    if (memcmp(file->bytes, "\xff\xfe", 2) == 0 || memcmp(file->bytes, "\xfe\xff", 2) == 0) {
        return true;
    }
    const size_t size = FR_MIN(file->size, SAMPLE_BYTES);
    size_t narrow_characters = 0;
    for (size_t i = 0; i + 1 < size; i += 2) {
        narrow_characters += (file->bytes[i] == 0) != (file->bytes[i + 1] == 0);
    }
    return size >= 8 && 10 * narrow_characters >= 9 * (size / 2);
}

fr_status fr_check_text_file(const fr_input_file *file, fr_error *error) {
    if (is_utf16(file)) {
        return FR_FAIL(error, FR_ERROR_UNSUPPORTED, "%s: the text is UTF-16: save it as UTF-8", file->name);
    }
    return fr_check_not_pointer(file, error);
}

fr_status fr_check_not_pointer(const fr_input_file *file, fr_error *error) {
    if (fr_starts_with(fr_text_of(file).begin, "version https://git-lfs")) {
        return FR_FAIL(error, FR_ERROR_DAMAGED, "%s: this is a Git LFS pointer, not the file: run \"git lfs pull\"",
                       file->name);
    }
    return FR_OK;
}

// The first line that only one format could have decides.
static fr_status choose_for_text(const fr_input_file *file, fr_model_reader **reader, fr_error *error) {
    const fr_span text = fr_text_of(file);
    bool has_statements = false;
    for (const char *line = text.begin; line < text.end; line = fr_next_line(line)) {
        const fr_span word = fr_word_at(line);
        const char *after = NULL;
        if (fr_starts_with(word.begin, "solid")) {
            *reader = fr_read_text_stl;
            return FR_OK;
        }
        if (fr_obj_keyword(word.begin, &after) < FR_OBJ_OTHER) {
            *reader = fr_read_obj;
            return FR_OK;
        }
        const char *what = name_text_format(word);
        if (what) {
            return refuse(file, what, error);
        }
        has_statements |= fr_span_size(word) > 0 && *word.begin != '#';
    }
    return has_statements ? refuse(file, "text in an unknown format, with no geometry", error)
                          : FR_FAIL(error, FR_ERROR_DAMAGED, "%s: no geometry: the file is empty%s", file->name,
                                    fr_span_size(fr_span_trim(text)) > 0 ? " but for comments" : "");
}

// ---- Binary ---------------------------------------------------------------------------------------------------------

// Whether what would be a binary STL's first corners are numbers of a likely size.
static bool has_likely_corners(const fr_input_file *file) {
    bool has_extent = false;
    const size_t sample = FR_MIN(file->size, SAMPLE_BYTES);
    // A count of 0 is one that was never filled in.
    const uint64_t declared = sample < FR_STL_HEADER_BYTES ? 0 : fr_stl_declared_size(file);
    const size_t end = declared == FR_STL_HEADER_BYTES ? sample : FR_MIN(sample, declared);
    for (size_t facet = FR_STL_HEADER_BYTES; facet + FR_STL_FACET_BYTES <= end; facet += FR_STL_FACET_BYTES) {
        const fr_stl_likeness likeness = fr_stl_judge_facet(file->bytes + facet);
        if (likeness == FR_STL_UNLIKELY) {
            return false;
        }
        has_extent |= likeness == FR_STL_LIKELY;
    }
    return has_extent;
}

// Its header may be anything, another format's signature too, so it is known by its size.
static bool is_whole_binary_stl(const fr_input_file *file) {
    if (file->size < FR_STL_HEADER_BYTES || file->size < fr_stl_declared_size(file)) {
        return false;
    }
    // Many formats have zeros where the count would be, so a count of 0 is no evidence.
    const uint64_t declared = fr_stl_declared_size(file);
    return file->size == declared ||
           (declared > FR_STL_HEADER_BYTES && !fr_is_text(fr_text_of(file)) && has_likely_corners(file));
}

static bool resembles_binary_stl(const fr_input_file *file) {
    const char *extension = strrchr(file->name, '.');
    return fr_starts_with(file->bytes, "solid") || (extension && fr_span_is(fr_span_of(extension), ".stl")) ||
           has_likely_corners(file);
}

// One that hides the format: zeros from the start, or a hole in what is otherwise text. NULL if there is none.
static const char *find_early_gap(const fr_input_file *file) {
    const fr_span text = fr_text_of(file);
    if (fr_span_size(text) == 0) {
        return fr_has_zero_tail(file) ? text.begin : NULL;
    }
    const char *hole = memchr(text.begin, '\0', FR_MIN(fr_span_size(text), SAMPLE_BYTES));
    if (!hole || !fr_is_text((fr_span){text.begin, hole})) {
        return NULL;
    }
    const char *rest = fr_span_trim((fr_span){hole, text.end}).begin;
    const bool is_padding = rest - text.begin <= FR_STL_HEADER_BYTES; // of a binary format's header
    return !is_padding && fr_is_text((fr_span){rest, text.end}) ? hole : NULL;
}

bool fr_is_gltf(const fr_input_file *file) {
    const fr_span text = fr_text_of(file);
    const bool is_json = fr_is_text(text) && fr_json_starts_with_object(text);
    const bool is_glb = memcmp(file->bytes, "glTF", 4) == 0 && file->bytes[4] < ' ';
    return (is_json || is_glb) && !is_whole_binary_stl(file);
}

fr_status fr_choose_reader(const fr_input_file *file, fr_model_reader **reader, fr_error *error) {
    const fr_span text = fr_text_of(file);
    *reader = fr_read_binary_stl;
    if (is_whole_binary_stl(file)) {
        return FR_OK;
    }
    if (fr_span_is(fr_rest_of_line(fr_span_trim(text).begin), "ply")) {
        *reader = fr_read_ply;
        return FR_OK;
    }
    const char *what = name_binary_format(file);
    if (what) {
        return refuse(file, what, error);
    }
    FR_TRY(fr_check_text_file(file, error));
    const char *gap = find_early_gap(file);
    if (gap) {
        return fr_refuse_gap(file, gap, error);
    }
    if (fr_is_text(text)) {
        return choose_for_text(file, reader, error);
    }
    return resembles_binary_stl(file) ? FR_OK : refuse(file, "binary data in an unknown format", error);
}

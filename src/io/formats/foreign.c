#include "io/formats/foreign.h"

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

const char *fr_name_foreign_binary(const fr_input_file *file) {
    if (memcmp(file->bytes, "PK\3\4", 4) != 0 && memcmp(file->bytes, "PK\5\6", 4) != 0) {
        return match(binary_signatures, FR_COUNT_OF(binary_signatures), file->bytes);
    }
    if (contains(file, "3D/") && contains(file, ".model")) {
        return "a 3MF file (a ZIP archive)";
    }
    return contains(file, ".usd") ? "a USDZ file (USD in a ZIP archive)" : "a ZIP archive";
}

const char *fr_name_foreign_text(fr_span word) {
    const char letter = fr_lower(word.begin[0]);
    if ((letter == 'g' || letter == 'm') && fr_is_digit(word.begin[1])) {
        return "G-code";
    }
    return match(text_signatures, FR_COUNT_OF(text_signatures), word.begin);
}

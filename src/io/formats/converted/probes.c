// Which formats go to which converter, and how each one starts.
#include "io/formats/converted/converted.h"

#define HEAD_BYTES 8192 // leaves room for a licence in a comment

static const fr_converter cad = {"frusta-convert-cad", "OpenCASCADE (libocct-data-exchange-dev)"};
static const fr_converter assimp = {"frusta-convert-assimp", "Assimp (libassimp-dev)", .names_files = true};

// The start of a file. `first` is its first word that is no comment, if it is text.
typedef struct head {
    const char *bytes;
    fr_span text;
    const char *first;
} head;

static bool starts(const char *at, const char *signature) {
    return strncmp(at, signature, strlen(signature)) == 0;
}

static bool holds(const head *file, const char *words) {
    return fr_span_search(file->text, words) != NULL;
}

// Of which a comment, or a line of another format, is not mistaken for the start.
static bool has_line(const head *file, const char *start) {
    for (const char *line = file->text.begin; line < file->text.end; line = fr_next_line(line)) {
        if (starts(fr_skip_blanks(line), start)) {
            return true;
        }
    }
    return false;
}

static bool is_step(const head *file) {
    return starts(file->first, "ISO-10303-21") || (starts(file->first, "/*") && holds(file, "ISO-10303-21;"));
}

static bool is_ifc(const head *file) {
    return is_step(file) && holds(file, "'IFC");
}

// Each line has 80 columns, of which the last eight are its section and its number there.
static bool is_iges(const head *file) {
    const char *mark = file->text.begin + 72;
    return fr_span_size(file->text) > 160 && (*mark == 'S' || *mark == 'G') && strspn(mark + 1, " 0") == 6 &&
           mark[7] == '1';
}

static bool is_fbx(const head *file) {
    return starts(file->bytes, "Kaydara FBX") || starts(file->first, "FBXHeaderExtension") ||
           (*file->first == ';' && (starts(file->first, "; FBX") || has_line(file, "FBXHeaderExtension")));
}

static bool is_collada(const head *file) {
    return *file->first == '<' && holds(file, "<COLLADA");
}

static bool is_amf(const head *file) {
    return *file->first == '<' && holds(file, "<amf");
}

// The main chunk holds first the version's, or the editor's.
static bool is_3ds(const head *file) {
    const char *inner = file->bytes + 6;
    return starts(file->bytes, "MM") && (memcmp(inner, "\2\0\n\0\0\0", 6) == 0 || starts(inner, "=="));
}

// The letters before it say what a vertex has. ModelNet's files go straight on with the counts.
static bool is_off(const head *file) {
    const char *word = file->first + strspn(file->first, "STCN");
    return starts(word, "OFF") && (!fr_is_in_word(word[3]) || word[3] == '#' || fr_is_digit(word[3]));
}

// Pairs of lines, a code and its value. 999 is a comment.
static bool is_dxf(const head *file) {
    const fr_span code = fr_word_at(file->first);
    return (fr_span_is(code, "0") || fr_span_is(code, "999")) && has_line(file, "SECTION");
}

static bool is_directx(const head *file) {
    return starts(file->first, "xof 0");
}

static bool is_lightwave(const head *file) {
    return starts(file->bytes, "FORM") && (starts(file->bytes + 8, "LWO") || starts(file->bytes + 8, "LXOB"));
}

static bool is_ase(const head *file) {
    return starts(file->first, "*3DSMAX_ASCIIEXPORT");
}

static bool is_milkshape(const head *file) {
    return starts(file->bytes, "MS3D000000");
}

static bool is_ac3d(const head *file) {
    return starts(file->first, "AC3D") && fr_span_size(fr_word_at(file->first)) == 5;
}

// They are asked last first, so a kind of STEP comes after STEP.
static const struct {
    fr_converted_format format;
    bool (*probe)(const head *file);
} formats[] = {
    {{"STEP", "step", &cad}, is_step},
    {{"IGES", "iges", &cad}, is_iges},
    {{"FBX", "fbx", &assimp}, is_fbx},
    {{"COLLADA", "dae", &assimp}, is_collada},
    {{"3DS", "3ds", &assimp}, is_3ds},
    {{"OFF", "off", &assimp}, is_off},
    {{"AMF", "amf", &assimp}, is_amf},
    {{"DXF", "dxf", &assimp}, is_dxf},
    {{"IFC", "ifc", &assimp}, is_ifc},
    {{"DirectX", "x", &assimp}, is_directx},
    {{"LightWave", "lwo", &assimp}, is_lightwave},
    {{"ASE", "ase", &assimp}, is_ase},
    {{"MilkShape", "ms3d", &assimp}, is_milkshape},
    {{"AC3D", "ac", &assimp}, is_ac3d},
};

const fr_converted_format *fr_converted_format_at(size_t index) {
    return index < FR_COUNT_OF(formats) ? &formats[index].format : NULL;
}

const fr_converted_format *fr_converted_format_of(const fr_input_file *file) {
    const fr_span text = fr_text_of(file);
    head start = {file->bytes, {text.begin, text.begin + FR_MIN(fr_span_size(text), HEAD_BYTES)}, text.end};
    for (const char *line = text.begin; line < start.text.end && start.first == text.end; line = fr_next_line(line)) {
        const fr_span word = fr_word_at(line);
        start.first = fr_span_size(word) > 0 && *word.begin != '#' ? word.begin : text.end;
    }
    for (size_t i = FR_COUNT_OF(formats); i-- > 0;) {
        if (formats[i].probe(&start)) {
            return &formats[i].format;
        }
    }
    return NULL;
}

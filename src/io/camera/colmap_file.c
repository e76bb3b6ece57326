// A text file has a record a line. A binary one has a count of records and then those, in little-endian numbers.
#include "io/camera/colmap_file.h"

#include "base/os.h"

#include <math.h>
#include <stdio.h>

#define LEAST_RECORD_BYTES 8
#define POINT_BYTES 24 // X, Y and POINT3D_ID

// ---- Forms ----------------------------------------------------------------------------------------------------------

static bool join(fr_colmap_model model, const char *stem, char path[FR_PATH_BYTES]) {
    return snprintf(path, FR_PATH_BYTES, "%.*s%s%s", (int)fr_span_size(model.folder), model.folder.begin, stem,
                    model.extension) < FR_PATH_BYTES;
}

bool fr_colmap_has_file(fr_colmap_model model, const char *stem) {
    char path[FR_PATH_BYTES];
    return join(model, stem, path) && fr_os_kind_at(path) != FR_OS_NOTHING;
}

fr_colmap_model fr_colmap_model_of_file(const char *path) {
    static const char *const names[] = {"cameras.txt", "images.txt", "points3D.txt", "rigs.txt", "frames.txt",
                                        "cameras.bin", "images.bin", "points3D.bin", "rigs.bin", "frames.bin"};
    const char *name = fr_folder_of(path).end;
    for (size_t i = 0; i < FR_COUNT_OF(names); i++) {
        if (strcmp(name, names[i]) == 0) {
            return (fr_colmap_model){{path, name}, strchr(name, '.')};
        }
    }
    return (fr_colmap_model){0};
}

// COLMAP takes the binary form if that has its three files, and else the text. The points are not needed here, so a
// model without them is next best.
static int completeness(fr_colmap_model model) {
    const int needed = fr_colmap_has_file(model, "cameras") + fr_colmap_has_file(model, "images");
    return needed + (needed == 2 && fr_colmap_has_file(model, "points3D"));
}

fr_colmap_model fr_colmap_model_in(fr_span folder) {
    const fr_colmap_model binary = {folder, ".bin"};
    const fr_colmap_model text = {folder, ".txt"};
    return completeness(binary) >= FR_MAX(completeness(text), 1) ? binary : text;
}

// ---- Fields ---------------------------------------------------------------------------------------------------------

// Little-endian, as the processor is.
static void read_bytes(fr_colmap_file *file, size_t bytes, void *value) {
    if (bytes > (size_t)(file->end - file->at)) {
        fr_fault_set(&file->fault, file->end, "cut short");
        return;
    }
    memcpy(value, file->at, bytes);
    file->at += bytes;
}

double fr_colmap_read_whole(fr_colmap_file *file, size_t bytes, const char *what) {
    if (file->is_binary) {
        uint64_t bits = 0;
        read_bytes(file, bytes, &bits);
        return (double)bits;
    }
    const fr_span word = fr_word_at(file->at);
    file->at = word.end;
    double number = 0;
    if (fr_parse_number(word.begin, &number) != word.end || number < 0 || number > 0x1p64 || number != floor(number)) {
        fr_fault_set_expected(&file->fault, word.begin, what);
    }
    return number;
}

uint64_t fr_colmap_read_count(fr_colmap_file *file, size_t bytes, size_t item_bytes, const char *what) {
    const char *start = file->at;
    const double claimed = fr_colmap_read_whole(file, bytes, what);
    if (claimed * (double)(file->is_binary ? item_bytes : 1) > (double)(file->end - file->at)) {
        fr_fault_set(&file->fault, start, "cut short: %s is %.0f, and the file has no room for so many", what, claimed);
    }
    return file->fault.status == FR_OK ? (uint64_t)claimed : 0;
}

void fr_colmap_read_finite(fr_colmap_file *file, double *numbers, size_t count) {
    for (double *number = numbers; number < numbers + count; number++) {
        const char *start = file->at;
        if (file->is_binary) {
            read_bytes(file, sizeof *number, number);
        } else {
            (void)fr_read_number(&file->at, number, &file->fault);
        }
        if (!isfinite(*number)) {
            fr_fault_set(&file->fault, start, "a number is not finite");
        }
    }
}

double fr_colmap_read_enum(fr_colmap_file *file, const char *what, fr_span *word) {
    if (file->is_binary) {
        *word = fr_span_of("");
        return fr_colmap_read_whole(file, sizeof(int32_t), what);
    }
    *word = fr_word_at(file->at);
    file->at = word->end;
    if (fr_lower(*word->begin) < 'a' || fr_lower(*word->begin) > 'z') {
        fr_fault_set_expected(&file->fault, word->begin, what);
    }
    return -1;
}

// ---- Records --------------------------------------------------------------------------------------------------------

static bool ends_line(const char *at) {
    at = fr_skip_blanks(at);
    return fr_is_line_end(*at) || *at == '#';
}

bool fr_colmap_ends_line(const fr_colmap_file *file) {
    return !file->is_binary && ends_line(file->at);
}

// The first from `line` on that is neither empty nor a comment, or else a place past the end.
static const char *find_filled_line(const fr_colmap_file *file, const char *line) {
    while (line < file->end && ends_line(line)) {
        line = fr_next_line(line);
    }
    return line;
}

bool fr_colmap_next_record(fr_colmap_file *file) {
    if (file->fault.status != FR_OK) {
        return false;
    }
    if (!file->is_binary) {
        file->at = find_filled_line(file, file->record ? fr_next_line(file->at) : file->at);
    }
    file->record = file->at;
    return file->is_binary ? file->records_left-- > 0 : file->at < file->end;
}

// A picture's second line lists X Y POINT3D_ID for its points. Scripts leave an empty one out, so that a picture's
// first line comes instead. That one has a name, or at least ten words where this would have nine or twelve.
static bool lists_points(const char *at) {
    size_t count = 0;
    for (fr_span word = fr_word_at(at); fr_span_size(word) > 0 && count <= 12; word = fr_word_at(word.end), count++) {
        double number = 0;
        if (count < 12 && fr_parse_number(word.begin, &number) != word.end) {
            return false;
        }
    }
    return count % 3 == 0 || count > 12;
}

fr_span fr_colmap_read_name_and_points(fr_colmap_file *file) {
    if (!file->is_binary) {
        const fr_span name = fr_rest_of_line(file->at);
        const char *next = find_filled_line(file, fr_next_line(file->at));
        file->at = next < file->end && lists_points(next) ? next : file->at;
        if (fr_span_size(name) == 0) {
            fr_fault_set_expected(&file->fault, name.begin, "the picture's NAME");
        }
        return name;
    }
    const fr_span name = fr_span_of(file->at); // the file's padding ends one that is cut short
    file->at = FR_MIN(name.end + 1, file->end);
    const uint64_t count = fr_colmap_read_count(file, sizeof count, POINT_BYTES, "the number of points");
    file->at += count * POINT_BYTES;
    return name;
}

// ---- Files ----------------------------------------------------------------------------------------------------------

fr_status fr_colmap_open(fr_context *context, fr_colmap_model model, const char *stem, fr_colmap_file *file,
                         fr_error *error) {
    if (!join(model, stem, file->path)) {
        return FR_FAIL(error, FR_ERROR_FILE, "%.200s: the path is too long", file->path);
    }
    FR_TRY(fr_input_file_open(context, file->path, &file->input, error));
    file->is_binary = strcmp(model.extension, ".bin") == 0;
    const fr_span content =
        file->is_binary ? (fr_span){file->input.bytes, file->input.bytes + file->input.size} : fr_text_of(&file->input);
    file->at = content.begin;
    file->end = content.end;
    if (file->is_binary) {
        file->records_left = fr_colmap_read_count(file, sizeof(uint64_t), LEAST_RECORD_BYTES, "the number of records");
    }
    return FR_OK;
}

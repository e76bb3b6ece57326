// Changes that keep a file well formed, since changing bytes at random seldom gets past its syntax.
#include "harness.h"

#include <ctype.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned int seed);

typedef struct input {
    uint8_t *data;
    size_t size, capacity;
} input;

static bool replace(input *file, size_t start, size_t length, const void *with, size_t new_length) {
    if (file->size - length + new_length > file->capacity) {
        return false;
    }
    memmove(file->data + start + new_length, file->data + start + length, file->size - start - length);
    memcpy(file->data + start, with, new_length);
    file->size += new_length - length;
    return true;
}

static double choose_number(choices *from) {
    static const double edges[] = {255,     256,    65535,  65536,   0x1p31 - 1, 0x1p31, 0x1p32 - 1, 0x1p32,
                                   0x1p53,  0x1p63, 0x1p64, 1e15,    3.4e38,     1e39,   1e154,      1e300,
                                   1.7e308, 1e-9,   1e-23,  1.2e-38, 1e-45,      1e-162, 1e-300,     5e-324};
    const double sign = one_in(from, 4) ? -1 : 1;
    switch (choose_below(from, 4)) {
    case 0:
        return sign * CHOOSE_FROM(from, edges);
    case 1:
        return sign * choose_between(from, 0, 4);
    default:
        return sign * choose_below(from, one_in(from, 4) ? 40 : 6);
    }
}

// ---- Any file -------------------------------------------------------------------------------------------------------

static bool is_in_number(uint8_t c) {
    return isdigit(c) || c == '.' || c == '-';
}

static bool change_number(input *file, choices *from) {
    size_t start = choose_bits(from) % file->size;
    while (start < file->size && !isdigit(file->data[start])) {
        start++;
    }
    size_t end = start;
    while (end < file->size && (is_in_number(file->data[end]) || file->data[end] == 'e' || file->data[end] == '+')) {
        end++;
    }
    while (start > 0 && is_in_number(file->data[start - 1])) {
        start--;
    }
    char text[32];
    const int length = snprintf(text, sizeof text, "%.17g", choose_number(from));
    return end > start && replace(file, start, end - start, text, (size_t)length);
}

// Binary data is in the last file, or at the end of the only one, so it is aligned from there.
static bool change_float(input *file, choices *from) {
    const size_t back = (choose_bits(from) % file->size) & ~(size_t)(one_in(from, 4) ? 0 : 3);
    const float value = one_in(from, 2) ? choose_wild(from) : choose_between(from, -2, 2);
    return back >= sizeof value && replace(file, file->size - back, sizeof value, &value, sizeof value);
}

static size_t choose_line_start(const input *file, choices *from) {
    const uint8_t *before = memrchr(file->data, '\n', choose_bits(from) % file->size);
    return before ? (size_t)(before + 1 - file->data) : 0;
}

static bool copy_or_drop_line(input *file, choices *from) {
    char line[256];
    const size_t start = choose_line_start(file, from);
    const uint8_t *end = memchr(file->data + start, '\n', file->size - start);
    const size_t length = end ? (size_t)(end + 1 - file->data) - start : 0;
    if (length == 0 || length > sizeof line) {
        return false;
    }
    memcpy(line, file->data + start, length);
    return one_in(from, 3) ? replace(file, start, length, "", 0)
                           : replace(file, choose_line_start(file, from), 0, line, length);
}

// ---- JSON -----------------------------------------------------------------------------------------------------------

typedef struct place {
    json_t *parent, *value;
    const char *key; // NULL in an array
    size_t index;
} place;

typedef struct places {
    place items[2048];
    uint32_t count;
} places;

static void list_places(json_t *parent, places *found) {
    void *member = json_object_iter(parent);
    for (size_t i = 0; (member || i < json_array_size(parent)) && found->count < 2048; i++) {
        json_t *value = member ? json_object_iter_value(member) : json_array_get(parent, i);
        found->items[found->count++] = (place){parent, value, json_object_iter_key(member), i};
        list_places(value, found);
        member = json_object_iter_next(parent, member);
    }
}

// Takes over `value`.
static void put(place at, json_t *value) {
    (void)(at.key ? json_object_set_new(at.parent, at.key, value) : json_array_set_new(at.parent, at.index, value));
}

static json_t *json_of(double number) {
    const bool is_whole = number > -0x1p63 && number < 0x1p63 && number == (double)(json_int_t)number;
    return is_whole ? json_integer((json_int_t)number) : json_real(number);
}

static void change_tree(const places *all, choices *from) {
    const place at = all->items[choose_below(from, all->count)];
    place other = all->items[choose_below(from, all->count)];
    for (int tries = 0; tries < 8 && json_typeof(other.value) != json_typeof(at.value); tries++) {
        other = all->items[choose_below(from, all->count)];
    }
    if (json_is_number(at.value) && !one_in(from, 4)) {
        const double nearby = json_number_value(at.value) + choose_below(from, 5) - 2;
        put(at, json_of(one_in(from, 3) ? nearby : choose_number(from)));
    } else if (one_in(from, 3)) {
        (void)(at.key ? json_object_del(at.parent, at.key) : json_array_remove(at.parent, at.index));
    } else if (one_in(from, 2)) {
        put(at, one_in(from, 8) ? json_null() : json_deep_copy(other.value));
    } else if (!at.key) {
        (void)json_array_append_new(at.parent, json_deep_copy(at.value));
    } else if (other.key) {
        (void)json_object_set_new(at.parent, other.key, json_deep_copy(other.value));
    }
}

static bool change_json(input *file, choices *from) {
    static places all;
    const size_t length = first_file_size(file->data, file->size);
    json_t *root = json_loadb((const char *)file->data, length, 0, NULL);
    all.count = 0;
    list_places(root, &all);
    if (all.count) {
        change_tree(&all, from);
    }
    char *text = json_dumps(root, JSON_COMPACT);
    const bool changed = text && replace(file, 0, length, text, strlen(text));
    free(text);
    json_decref(root);
    return changed;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned int seed) {
    static bool (*const changes[])(input *, choices *) = {change_number, change_number, change_float,
                                                          copy_or_drop_line};
    choices from = {.state = seed};
    input file = {data, size, capacity};
    if (size && *data == '{' && !one_in(&from, 3) && change_json(&file, &from)) {
        return file.size;
    }
    if (size && one_in(&from, 2) && CHOOSE_FROM(&from, changes)(&file, &from)) {
        return file.size;
    }
    return LLVMFuzzerMutate(data, size, capacity);
}

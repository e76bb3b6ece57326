#include "base/limits.h"

#include "base/cancel.h"
#include "base/context.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/os.h"

#include <inttypes.h>
#include <string.h>

#define LONGEST_CAUSE 900 // bytes of a message that leave room for a remedy
// A small picture of a large model has many triangles in each pixel, and still takes no longer than a larger one.
#define LEAST_OVERDRAW_PIXELS ((uint64_t)1024 * 1024)

#define LIMIT(name) "limits." #name, offsetof(fr_limits, name)

static const struct rule {
    const char *field;
    size_t offset;
    uint64_t otherwise;
    const char *unit;
} rules[] = {
    [FR_LIMIT_FILE_SIZE] = {LIMIT(file_size), (uint64_t)16 << 30, "bytes in one file"},
    [FR_LIMIT_TRIANGLES] = {LIMIT(triangles), 1000000000, "triangles, lines and points"},
    [FR_LIMIT_OBJECTS] = {LIMIT(objects), 4000000, "objects"},
    [FR_LIMIT_NESTING] = {LIMIT(nesting), 100000, "levels of nesting"},
    [FR_LIMIT_TEXTURE_SIZE] = {LIMIT(texture_size), FR_MAX_IMAGE_SIZE, "pixels a side"},
    [FR_LIMIT_EXPANSION] = {LIMIT(expansion), 1024, "times the file's size, unpacked"},
    [FR_LIMIT_OVERDRAW] = {LIMIT(overdraw), 1000, "fragments for each pixel"},
};

static uint64_t value_of(const fr_limits *limits, const struct rule *rule) {
    uint64_t value = 0;
    memcpy(&value, (const char *)limits + rule->offset, sizeof value);
    return value;
}

fr_limits fr_limits_settle(fr_limits given) {
    for (const struct rule *rule = rules; rule < rules + FR_COUNT_OF(rules); rule++) {
        if (value_of(&given, rule) == 0) {
            memcpy((char *)&given + rule->offset, &rule->otherwise, sizeof rule->otherwise);
        }
    }
    // The rest is for code, stacks and the codecs' own blocks, so that we refuse before the system kills the process.
    given.memory = given.memory ? given.memory : fr_os_memory_bytes() / 8 * 7;
    return given;
}

static void advise_raising(const char *field, fr_error *error) {
    fr_error_append(error, "; raise ");
    fr_error_append_field(error, field, field);
}

fr_status fr_check_limit(const fr_context *context, fr_limit limit, uint64_t amount, const char *subject,
                         fr_error *error) {
    const struct rule *rule = &rules[limit];
    const uint64_t most = value_of(&context->limits, rule);
    if (amount <= most) {
        return FR_OK;
    }
    // A reader stops counting once it is past, so `amount` may be short of the whole.
    fr_error_set(error, FR_ERROR_LIMIT, "%.700s%sat least %" PRIu64 " %s, and the limit is %" PRIu64,
                 subject ? subject : "", subject ? ": " : "", amount, rule->unit, most);
    advise_raising(rule->field, error);
    return FR_ERROR_LIMIT;
}

uint64_t fr_fragment_limit(const fr_context *context, uint32_t width, uint32_t height) {
    const uint64_t pixels = FR_MAX((uint64_t)width * height, LEAST_OVERDRAW_PIXELS);
    return FR_MIN(context->limits.overdraw, UINT64_MAX / pixels) * pixels;
}

// Without the count, which stops wherever the threads happen to be.
fr_status fr_refuse_overdraw(const fr_context *context, fr_error *error) {
    const struct rule *rule = &rules[FR_LIMIT_OVERDRAW];
    fr_error_set(error, FR_ERROR_LIMIT, "too many layers: the frame has more than %" PRIu64 " %s",
                 context->limits.overdraw, rule->unit);
    advise_raising(rule->field, error);
    return FR_ERROR_LIMIT;
}

fr_status fr_conclude(const fr_context *context, fr_status status, fr_error *error) {
    if (status != FR_OK && fr_is_cancelled(context)) {
        return FR_CANCELLED(error);
    }
    if (status != FR_ERROR_MEMORY || !error || error->field) { // an inner call may have given the cause already
        return status;
    }
    error->message[LONGEST_CAUSE] = '\0';
    if (context->limit_refused) {
        const uint64_t most = context->limits.memory;
        const bool in_mebibytes = most >> 20 >= 10;
        fr_error_append(error, ": the limit is %" PRIu64 " %s", in_mebibytes ? most >> 20 : most,
                        in_mebibytes ? "MiB" : "bytes");
        advise_raising("limits.memory", error);
    } else if (fr_context_has_system_allocator(context)) {
        fr_error_append(error,
                        ": the system's limit is %" PRIu64 " MiB; give the process more, by ulimit or in its container",
                        fr_os_memory_bytes() >> 20);
        error->field = "allocator";
    }
    return status;
}

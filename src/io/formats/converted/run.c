// Finds and starts a converter, feeds it, and holds it to the context's limits until it has replied.
#include "io/formats/converted/converted.h"

#include "base/cancel.h"
#include "base/limits.h"
#include "base/os.h"

#include <errno.h>
#include <stdio.h>

#define WATCH_SECONDS 0.01               // in which it can fill some tens of megabytes
#define READ_BYTES ((size_t)256 << 10)   // the least room to read into
#define FREE_BYTES ((uint64_t)768 << 20) // that it may hold for any file, however small

// Beside the program or library that this is in, or among the programs that were installed with that library, or built
// with it. Otherwise the bare name, which is looked for on the path.
static void find_program(const char *name, fr_path *found) {
    static const char *const folders[] = {"", FR_LIBRARIES_TO_PROGRAMS "/", "bin/"};
    fr_path own;
    const bool is_known = fr_os_own_file(own.text);
    for (size_t i = 0; is_known && i < FR_COUNT_OF(folders); i++) {
        const int size = snprintf(found->text, sizeof found->text, "%.*s%s%s",
                                  (int)fr_span_size(fr_folder_of(own.text)), own.text, folders[i], name);
        if (size < (int)sizeof found->text && fr_os_kind_at(found->text) == FR_OS_REGULAR) {
            return;
        }
    }
    (void)snprintf(found->text, sizeof found->text, "%s", name);
}

typedef struct run {
    fr_context *context;
    fr_budget *budget;
    fr_os_child child;
    uint64_t reserved; // for the converter's own memory
    double next_look;
} run;

// The system refuses it more than `room`, so that one huge allocation fails at once.
static fr_status start(run *self, const fr_converted_format *format, uint32_t resolution, fr_error *cause) {
    fr_path program;
    find_program(format->converter->program, &program);
    const uint64_t room = fr_context_limits(self->context).memory;
    char words[4][24];
    (void)snprintf(words[0], sizeof words[0], "%s", format->extension);
    (void)snprintf(words[1], sizeof words[1], "%u", fr_context_thread_count(self->context));
    (void)snprintf(words[2], sizeof words[2], "%u", resolution ? resolution : 1024);
    (void)snprintf(words[3], sizeof words[3], "%llu", (unsigned long long)room);
    if (fr_os_start((char *[]){program.text, words[0], words[1], words[2], words[3], NULL}, &self->child)) {
        return FR_OK;
    }
    return errno == ENOENT ? FR_FAIL(cause, FR_ERROR_UNSUPPORTED,
                                     "reading %s takes the program %s: put the frusta-converters archive's bin on the "
                                     "PATH, or install %s and build Frusta again",
                                     format->name, format->converter->program, format->converter->needs)
                           : FR_FAIL(cause, FR_ERROR_FILE, "cannot start %.500s: %s", program.text, strerror(errno));
}

// Its memory counts as the context's, so that the limit holds for all of a batch together.
static fr_status watch(run *self, fr_error *cause) {
    if (fr_is_cancelled(self->context)) {
        return FR_CANCELLED(cause);
    }
    if (fr_os_seconds() < self->next_look) {
        return FR_OK;
    }
    self->next_look = fr_os_seconds() + WATCH_SECONDS;
    const uint64_t now = fr_os_child_bytes(self->child); // FR_MAX would ask twice, and it may exit in between
    const uint64_t held = FR_MAX(now, self->reserved);
    if (!fr_memory_reserve(self->context, held - self->reserved)) {
        return FR_OUT_OF_MEMORY(cause);
    }
    self->reserved = held;
    fr_budget trial = *self->budget;
    return fr_budget_unpack(&trial, FR_FOR_GEOMETRY, held - FR_MIN(held, FREE_BYTES), cause);
}

// One that has stopped listening has died, or has a reply that says why.
static fr_status feed(run *self, const fr_input_file *model, fr_error *cause) {
    ptrdiff_t sent = 0;
    for (size_t at = 0; at < model->size && sent >= 0; at += (size_t)sent) {
        FR_TRY(watch(self, cause));
        sent = fr_os_send(self->child, model->bytes + at, model->size - at, WATCH_SECONDS);
    }
    fr_os_end_sending(self->child);
    return FR_OK;
}

static fr_status collect(run *self, fr_input_file *reply, fr_error *cause) {
    FR_ARRAY(char) bytes = {0};
    for (;;) {
        if (!FR_RESERVE(self->context, bytes, bytes.count + READ_BYTES + FR_INPUT_PADDING) || !bytes.items) {
            return FR_OUT_OF_MEMORY(cause);
        }
        *reply = (fr_input_file){bytes.items, bytes.count, reply->name, bytes.items};
        memset(bytes.items + bytes.count, 0, FR_INPUT_PADDING);
        FR_TRY(watch(self, cause));
        if (fr_os_wait_to_read(self->child.channel, WATCH_SECONDS)) {
            const size_t room = bytes.capacity - bytes.count - FR_INPUT_PADDING;
            const ptrdiff_t got = fr_os_read(self->child.channel, bytes.items + bytes.count, room);
            if (got <= 0) {
                return FR_OK;
            }
            bytes.count += (size_t)got;
            fr_budget trial = *self->budget;
            FR_TRY(fr_budget_unpack(&trial, FR_FOR_GEOMETRY, bytes.count, cause));
        }
    }
}

fr_status fr_run_converter(const fr_converted_format *format, fr_builder *builder, const fr_input_file *model,
                           fr_input_file *reply, int *signal, fr_error *error) {
    *reply = (fr_input_file){.name = model->name};
    run self = {builder->context, &builder->budget};
    fr_error cause;
    fr_status status = start(&self, format, builder->source->desc.resolution, &cause);
    if (status == FR_OK) {
        status = feed(&self, model, &cause);
        status = status == FR_OK ? collect(&self, reply, &cause) : status;
        *signal = fr_os_stop(self.child);
        fr_memory_give_back(self.context, self.reserved);
    }
    return status == FR_OK ? FR_OK : FR_WRAP(error, &cause, "%.300s: ", model->name);
}

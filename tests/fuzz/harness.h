// What the targets share: a scratch folder, a context with bounded memory, and the promises that every call must keep.
#ifndef FRUSTA_TESTS_FUZZ_HARNESS_H
#define FRUSTA_TESTS_FUZZ_HARNESS_H

#include "choices.h"
#include "frusta/base.h"
#include "support/metered_allocator.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : report_finding(__FILE__, __LINE__, #condition))
_Noreturn void report_finding(const char *file, int line, const char *what);

// Whether the call succeeded. A failure must come with its one line, and `error` is then cleared for the next.
bool succeeded(fr_status status, fr_error *error);
// The same for a call that only a want of memory or a stated limit may stop.
bool had_room(fr_status status, fr_error *error);

// ---- Files ----------------------------------------------------------------------------------------------------------

// One input holds several files, with this between them.
#define NEXT_FILE "\n--next file--\n"

size_t first_file_size(const uint8_t *data, size_t size);

typedef struct scratch_path {
    char text[512];
} scratch_path;

// The process has a folder of its own, from the first call until it exits.
scratch_path in_scratch(const char *name);
void write_file(const char *name, const void *bytes, size_t size);
// `names` ends in NULL. Those that the input has no file for are deleted.
void write_files(const char *const *names, const uint8_t *data, size_t size);

// ---- Memory ---------------------------------------------------------------------------------------------------------

typedef struct sandbox {
    fr_context *context; // with one thread
    meter blocks;
} sandbox;

// `isa` may be NULL.
void sandbox_open(sandbox *box, const char *isa);
// Now and then, arranges for one of the coming allocations to fail.
void sandbox_maybe_refuse(sandbox *box, choices *from);
// All that was allocated must have been freed.
void sandbox_close(sandbox *box);

#endif

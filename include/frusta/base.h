// What every other part of Frusta shares: errors, the context, and images in memory.
//
// A descriptor (`fr_..._desc`) is a struct in which zero means the default, so name only the fields that you need.
// The library never prints, exits or aborts.
#ifndef FRUSTA_BASE_H
#define FRUSTA_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FR_VERSION_STRING "0.2.0"

// Marks the functions that the libraries export. They export no data, which a program could take from a DLL only by
// `dllimport`: so these headers serve static and shared libraries alike.
#if defined(__GNUC__) && !defined(_WIN32)
#define FR_API __attribute__((visibility("default")))
#else
#define FR_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// ---- Errors ---------------------------------------------------------------------------------------------------------

typedef enum fr_status {
    FR_OK = 0,
    FR_ERROR_ARGUMENT,    // the caller passed something impossible
    FR_ERROR_MEMORY,      // the allocator refused, or fr_limits' `memory` did
    FR_ERROR_LIMIT,       // the input is past a stated limit
    FR_ERROR_FILE,        // a file could not be read or written
    FR_ERROR_DAMAGED,     // a file breaks the rules of its format
    FR_ERROR_UNSUPPORTED, // a format, an instruction set or a device that is not available
    FR_ERROR_DEVICE,      // a graphics device failed, or was lost
    FR_ERROR_CANCELLED,   // the context's `should_cancel` said so
} fr_status;

// The bytes of a message, from `begin` up to `end`, that speak of a field. A program that has its own name for the
// field, such as a flag, can put that there and leave the rest of the message, file names and all, as it is.
typedef struct fr_field_span {
    const char *field;
    uint16_t begin, end;
} fr_field_span;

#define FR_MAX_FIELD_SPANS 6

// A call that can fail takes one of these last, or NULL. It is written only on failure. Steer by `status` and `field`:
// the message is for people, and its words may change.
typedef struct fr_error {
    fr_status status;
    char message[1020]; // one line, naming the field, or the file and the place in it
    // The argument, field or limit to change, such as "camera.pose" or "limits.memory"; or NULL. It is never freed.
    const char *field;
    fr_field_span spans[FR_MAX_FIELD_SPANS]; // in order; those not in use have no `field`
} fr_error;

// What a call found, and went on from.
typedef enum fr_warning {
    FR_WARNING_FLAWED_INPUT = 1, // part of a model was left out, or guessed at
    FR_WARNING_UNREAD_FILE,      // a texture or a material library is missing, out of reach or damaged
    FR_WARNING_LIGHTING,         // the scene cannot give the lights or shadows that were asked for
    FR_WARNING_NOTHING_VISIBLE,  // a frame shows nothing
} fr_warning;

// ---- Context --------------------------------------------------------------------------------------------------------

// Both functions are called from several threads at once.
typedef struct fr_allocator {
    void *(*allocate)(void *user, size_t size, size_t alignment); // NULL on failure
    void (*release)(void *user, void *memory);
    void *user;
} fr_allocator;

// Called on the thread that called the library, with one line of text.
typedef void fr_warning_callback(void *user, const char *message);
// The same with the warning's code and field. `report->status` is that of the failure that was passed over, or FR_OK.
typedef void fr_report_callback(void *user, fr_warning code, const fr_error *report);

// Called on the thread that called the library, as a load or a frame starts and every 50 ms or so of any long call. So
// it can read a flag that another thread or a signal handler sets, or a clock. Once it returns true, it must go on
// doing so until that call returns. The call then fails with FR_ERROR_CANCELLED, and leaves things as any failure does.
typedef bool fr_cancel_callback(void *user);

// What files may ask for. Past one, a call fails with FR_ERROR_LIMIT, and its `field` is "limits." and the name.
typedef struct fr_limits {
    uint64_t file_size;    // bytes in any one file, or from a pipe; default 16 GiB
    uint64_t triangles;    // in a scene's files as drawn, counting lines and points too; default 1,000,000,000
    uint64_t objects;      // in them after instancing, each once for every mesh that it has; default 4,000,000
    uint64_t nesting;      // levels in a tree of nodes, or in JSON; default 100,000
    uint64_t texture_size; // pixels a side in an image file; default FR_MAX_IMAGE_SIZE, to which larger are reduced
    uint64_t expansion;    // times its size that a model may unpack to, past a free amount; default 1024
    // Bytes that the context holds at once, for any call: past it, the status is FR_ERROR_MEMORY. Default: 7/8 of what
    // the machine, the container and the process's own limits allow.
    uint64_t memory;
    // Fragments that one pass of a frame may test or blend, for each pixel; a picture smaller than 1024x1024 counts as
    // that size. Default 1000.
    uint64_t overdraw;
} fr_limits;

// Owns the allocator, the limits and the threads, and must outlive everything made from it. Several threads may use one
// context at once, and a child process may go on using it after `fork`.
typedef struct fr_context fr_context;

typedef struct fr_context_desc {
    uint32_t thread_count;  // default: the CPUs that affinity and the container's quota allow
    const char *isa;        // "portable", "avx2", "avx512" or "neon"; default: $FRUSTA_ISA, or else the CPU's best
    fr_allocator allocator; // default: the C library's
    fr_warning_callback *on_warning; // default: warnings are dropped
    void *warning_user;
    fr_limits limits;
    fr_cancel_callback *should_cancel; // default: calls run to their end
    void *cancel_user;
    fr_report_callback *on_report; // gets each warning as a value, with `warning_user`; default: none
} fr_context_desc;

#define FR_MAX_THREADS 1024

// `desc` may be NULL.
FR_API fr_status fr_context_create(const fr_context_desc *desc, fr_context **context, fr_error *error);
FR_API void fr_context_destroy(fr_context *context);
FR_API uint32_t fr_context_thread_count(const fr_context *context);
FR_API const char *fr_context_isa(const fr_context *context);
FR_API fr_limits fr_context_limits(const fr_context *context); // with every default filled in

// How long its threads have helped with calls so far, less the time that callers waited for them. With the time that
// the calls took, that is all the work done: so it shows how well the threads are used.
FR_API double fr_context_help_seconds(const fr_context *context);

// A program's own work, such as a file to draw or a frame to save, for the context's threads.
typedef struct fr_tasks_desc {
    size_t count;
    // Tasks start in order, and run side by side. No two that run at once have the same `lane`.
    void (*run)(void *user, size_t index, uint32_t lane);
    // Optional. Called for each task once it has run: in order, one at a time, on any of the threads. If it returns
    // false, no more tasks start and none is finished.
    bool (*finish)(void *user, size_t index);
    void *user;
    uint32_t lane_count; // the most that run at once; default, and at most: the thread count
    // Optional. Called for each task just before it runs, on its thread: in order, and one at a time.
    void (*start)(void *user, size_t index);
    size_t window; // the most that have started and are not yet finished; default no limit
} fr_tasks_desc;

// Returns when none is running, with the count of those finished before a `finish` said no. A task may call the
// library, even for tasks of its own, and idle threads help with that call, whose callbacks come on the task's thread.
// No task may wait for another. The context's threads have stacks of 1 MiB, and receive no signals but faults.
FR_API size_t fr_context_run_tasks(fr_context *context, const fr_tasks_desc *desc);

// ---- Images ---------------------------------------------------------------------------------------------------------

typedef enum fr_format {
    FR_FORMAT_RGBA8_SRGB = 0, // bytes R, G, B, A; colour is sRGB-encoded and alpha is linear
    FR_FORMAT_RGBA8,          // the same with no encoding: a byte is its value times 255
    FR_FORMAT_BGRA8_SRGB,     // those two with the bytes as B, G, R, A
    FR_FORMAT_BGRA8,
    FR_FORMAT_RGBA16F, // four half floats
    FR_FORMAT_RGBA32F, // four floats
    FR_FORMAT_R32F,    // one float: a colour's red, or a depth
    FR_FORMAT_D24S8,   // a 32-bit word: depth times 2^24 - 1 in the low 24 bits, and stencil in the top 8
    FR_FORMAT_R32U,    // one unsigned integer: an id
    FR_FORMAT_RGB32F,  // three floats: a normal or a position. For targets, and not for textures
} fr_format;

#define FR_MAX_IMAGE_SIZE 16384 // pixels a side
#define FR_MAX_POINT_SIZE 256   // pixels; of a line's width too

// A view of pixels: fill one in over your own memory, or let fr_image_create allocate them. Row 0 is the top.
typedef struct fr_image {
    void *pixels; // aligned to 4 bytes
    uint32_t width, height;
    fr_format format;
    size_t row_bytes; // from one row to the next, a multiple of 4; default: no padding
} fr_image;

// The pixels start undefined, and the rows have no padding.
FR_API fr_status fr_image_create(fr_context *context, uint32_t width, uint32_t height, fr_format format,
                                 fr_image *image, fr_error *error);
// Frees pixels that the library allocated, and zeroes `*image`. A zeroed image is left as it is.
FR_API void fr_image_destroy(fr_context *context, fr_image *image);

#ifdef __cplusplus
}
#endif

#endif

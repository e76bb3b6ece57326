// Everything that the libraries ask of the operating system. A port is a folder in base/os.
#ifndef FRUSTA_BASE_OS_H
#define FRUSTA_BASE_OS_H

#include "base/export.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FR_HUGE_PAGE_BYTES ((size_t)2 << 20)

// What allocations have learnt of the system. It starts zeroed.
typedef struct fr_os_paging {
    _Atomic double small_pages_until; // by fr_os_seconds
} fr_os_paging;

void *fr_os_allocate(fr_os_paging *paging, size_t size, size_t alignment);
void fr_os_release(void *memory);
// Touches the huge page at `offset` in such a block, whose byte there does not matter. False if huge pages are slow:
// the rest of the block then gets small ones. Do not ask again, since that change waits for every thread that is paging
// in.
bool fr_os_try_huge_page(fr_os_paging *paging, void *block, size_t size, size_t offset);
// Brings in the pages of a part of a block.
void fr_os_page_in(void *memory, size_t size);
// Gives back the whole pages within a part of such a block, whose bytes no longer matter.
void fr_os_page_out(void *memory, size_t size);

// The CPUs that affinity and the container's quota allow; at least 1.
uint32_t fr_os_cpu_count(void);

// The least of the machine's memory, the container's limit, and the process's limits on address space and data.
uint64_t fr_os_memory_bytes(void);

FR_FOR_IO double fr_os_seconds(void); // monotonic
FR_FOR_IO int64_t fr_os_process_id(void);

extern const char fr_os_vulkan_loader[];

// A shared library, or NULL and a `cause` that lasts until this thread's next call.
FR_FOR_IO void *fr_os_library_open(const char *name, const char **cause);
typedef void fr_os_function(void);
FR_FOR_IO fr_os_function *fr_os_library_function(void *library, const char *name); // or NULL
void fr_os_library_close(void *library);                                           // which may be NULL

// ---- Threads --------------------------------------------------------------------------------------------------------

// With glibc's usual 8 MiB, the most threads would fill a 2 GiB address space. Other C libraries give 128 KiB.
#define FR_OS_STACK_BYTES ((size_t)1 << 20)

// It stays where it is until the thread is joined.
typedef struct fr_os_thread {
    uint64_t storage[3];
} fr_os_thread;

bool fr_os_thread_start(fr_os_thread *thread, void *(*run)(void *), void *argument);
void fr_os_thread_join(fr_os_thread thread);
void fr_os_thread_yield(void);

// A mutex with one condition variable.
typedef struct fr_os_monitor {
    uint64_t storage[16];
} fr_os_monitor;

void fr_os_monitor_init(fr_os_monitor *monitor);
void fr_os_monitor_destroy(fr_os_monitor *monitor);
void fr_os_monitor_enter(fr_os_monitor *monitor);
void fr_os_monitor_leave(fr_os_monitor *monitor);
bool fr_os_monitor_wait(fr_os_monitor *monitor, double seconds); // false if they pass; they may be infinite
void fr_os_monitor_wake_all(fr_os_monitor *monitor);

// ---- Files, for libfrusta-io alone ----------------------------------------------------------------------------------
// A call that fails returns false, NULL or -1, and leaves the cause in errno. On Windows a path is in UTF-8.

#define FR_PATH_BYTES 4096

// What ends a folder's name.
#ifdef _WIN32
#define FR_OS_SEPARATORS "/\\:"
#else
#define FR_OS_SEPARATORS "/"
#endif

#define FR_OS_STANDARD_INPUT 0
#define FR_OS_STANDARD_OUTPUT 1

typedef enum fr_os_kind {
    FR_OS_NOTHING, // or nothing that this process may see
    FR_OS_REGULAR,
    FR_OS_FOLDER,
    FR_OS_SPECIAL, // a device or a pipe
} fr_os_kind;

// Of "/", "C:\", "C:" or "\\server\share\" at its start. 0 if it leads on from a folder.
size_t fr_os_root_length(const char *path);
// Whether a mere look at it would call on a machine, and offer it the user's credentials, that a look at the resolved
// path `trusted` would not.
bool fr_os_needs_other_host(const char *path, const char *trusted);

fr_os_kind fr_os_kind_at(const char *path);
bool fr_os_is_link(const char *path);
// Absolute, through no link, and with "/" between folders.
bool fr_os_resolve(const char *path, char resolved[FR_PATH_BYTES]);
// In no particular order. A folder that cannot be read has no entries.
void fr_os_list_folder(const char *path, void (*visit)(void *user, const char *name), void *user);

// Whether a resolved folder is one whose entries stand for open descriptors, as /dev/stdin and /dev/fd/3 do.
bool fr_os_holds_descriptors(const char *folder);

// These give a descriptor to read from. Neither waits for a pipe's writer.
int fr_os_open(const char *path);
// Refuses any link on the way from the resolved `folder`. It may cut `below` at its slashes.
int fr_os_open_below(const char *folder, char *below);

typedef struct fr_os_version {
    bool is_regular; // otherwise the rest is 0
    size_t size;
    uint64_t written_nanoseconds;
} fr_os_version;

bool fr_os_version_of(int descriptor, fr_os_version *version);
// False if, for so long, there is neither anything to read nor the end. A pipe that has had no writer has no end yet.
bool fr_os_wait_to_read(int descriptor, double seconds);
// These return the count of bytes read, which is 0 at the end. The second suits only a regular file, and any thread.
ptrdiff_t fr_os_read(int descriptor, void *bytes, size_t capacity);
ptrdiff_t fr_os_read_at(int descriptor, size_t offset, void *bytes, size_t capacity);

// Where the bytes that are written to a path end up.
typedef struct fr_os_target {
    char path[FR_PATH_BYTES]; // past any links, even to a file that does not exist yet
    fr_os_kind kind;
    uint32_t permissions;
} fr_os_target;

// Fails for a regular file that this process may not write.
bool fr_os_find_target(const char *path, fr_os_target *target);
// These give a descriptor to write to. The last two make a file that is to replace the target, with its permissions.
int fr_os_open_in_place(const fr_os_target *target, double seconds); // EAGAIN if a pipe has no reader for so long
int fr_os_create(const char *path, const fr_os_target *target);      // EEXIST if the name is taken
// The file vanishes with the process, until it is named. Not every file system has such files.
int fr_os_create_unnamed(const fr_os_target *target);
bool fr_os_name(int descriptor, const char *path); // EEXIST if the name is taken

// The count of bytes written, which is 0 if a pipe that was opened here has had no room for so long.
ptrdiff_t fr_os_write(int descriptor, const void *bytes, size_t size, double seconds);
bool fr_os_rewind(int descriptor);
bool fr_os_close(int descriptor);
// In one step, so that `path` is never missing.
bool fr_os_replace(const char *path, const char *replacement);
void fr_os_remove(const char *path);

// ---- Names in Windows' code pages, for libfrusta-io alone -----------------------------------------------------------

typedef struct fr_os_code_page fr_os_code_page;

fr_os_code_page *fr_os_code_page_open(uint32_t number); // NULL if the system lacks it
// To UTF-8. False if the name is not in that code page, or does not fit.
bool fr_os_code_page_decode(fr_os_code_page *page, const char *name, char decoded[FR_PATH_BYTES]);
void fr_os_code_page_close(fr_os_code_page *page);

// ---- Other programs, for libfrusta-io alone -------------------------------------------------------------------------
// Only converters need these, so a port without them has no programs.c.

// The program or the shared library that this code is in, through no link.
bool fr_os_own_file(char path[FR_PATH_BYTES]);

typedef struct fr_os_child {
    int64_t id;
    int channel; // to its standard input, and from its standard output
} fr_os_child;

// The first of the arguments, which end in NULL, is its path, or a name to look for on the user's path.
bool fr_os_start(char *const *arguments, fr_os_child *child);
// The count of bytes sent, which is 0 if it has taken none for so long.
ptrdiff_t fr_os_send(fr_os_child child, const void *bytes, size_t size, double seconds);
void fr_os_end_sending(fr_os_child child);
// The memory that it holds now, but for files such as its libraries.
uint64_t fr_os_child_bytes(fr_os_child child);
// Kills it unless it has ended, and returns the signal that it died of, or 0.
int fr_os_stop(fr_os_child child);

#endif

#include "harness.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void report_finding(const char *file, int line, const char *what) {
    (void)fprintf(stderr, "%s:%d: finding: %s\n", file, line, what);
    abort();
}

static void require_one_line(const char *message) {
    REQUIRE(*message != '\0');
    if (strpbrk(message, "\r\n")) {
        report_finding(__FILE__, __LINE__, message);
    }
}

bool succeeded(fr_status status, fr_error *error) {
    REQUIRE(error->status == status);
    if (status != FR_OK) {
        require_one_line(error->message);
        *error = (fr_error){0};
    }
    return status == FR_OK;
}

bool had_room(fr_status status, fr_error *error) {
    if (status != FR_OK && status != FR_ERROR_MEMORY && status != FR_ERROR_LIMIT) {
        report_finding(__FILE__, __LINE__, error->message);
    }
    return succeeded(status, error);
}

// ---- Files ----------------------------------------------------------------------------------------------------------

static char scratch_folder[PATH_MAX];

static void remove_scratch_folder(void) {
    DIR *folder = opendir(scratch_folder);
    if (folder) {
        for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
            (void)unlinkat(dirfd(folder), entry->d_name, 0);
        }
        (void)closedir(folder);
        (void)rmdir(scratch_folder);
    }
}

scratch_path in_scratch(const char *name) {
    if (!*scratch_folder) {
        const char *parent = getenv("TMPDIR");
        (void)snprintf(scratch_folder, sizeof scratch_folder, "%s/frusta-fuzz-XXXXXX", parent ? parent : "/tmp");
        REQUIRE(mkdtemp(scratch_folder) && atexit(remove_scratch_folder) == 0);
    }
    scratch_path path;
    REQUIRE(snprintf(path.text, sizeof path.text, "%s/%s", scratch_folder, name) < (int)sizeof path.text);
    return path;
}

size_t first_file_size(const uint8_t *data, size_t size) {
    const uint8_t *end = memmem(data, size, NEXT_FILE, strlen(NEXT_FILE));
    return end ? (size_t)(end - data) : size;
}

void write_file(const char *name, const void *bytes, size_t size) {
    // Some file systems write a file out to the disk when it is truncated and filled again.
    (void)unlink(in_scratch(name).text);
    const int file = open(in_scratch(name).text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    REQUIRE(file >= 0 && write(file, bytes, size) == (ssize_t)size && close(file) == 0);
}

void write_files(const char *const *names, const uint8_t *data, size_t size) {
    for (size_t start = 0; *names; names++) {
        if (start > size) {
            (void)unlink(in_scratch(*names).text);
            continue;
        }
        const size_t length = first_file_size(data + start, size - start);
        write_file(*names, data + start, length);
        start += length + strlen(NEXT_FILE);
    }
}

// ---- Memory ---------------------------------------------------------------------------------------------------------

static void on_warning(void *user, const char *message) {
    (void)user;
    require_one_line(message);
}

void sandbox_open(sandbox *box, const char *isa) {
    *box = (sandbox){0};
    const fr_context_desc desc = {
        .thread_count = 1,
        .isa = isa,
        .allocator = metered_allocator(&box->blocks),
        .on_warning = on_warning,
        .limits = {.triangles = 100000, .objects = 1000, .texture_size = 256, .memory = 24 << 20},
    };
    REQUIRE(fr_context_create(&desc, &box->context, NULL) == FR_OK);
}

void sandbox_maybe_refuse(sandbox *box, choices *from) {
    if (one_in(from, 8)) {
        meter_refuse(&box->blocks, 1 + choose_below(from, one_in(from, 2) ? 32 : 256));
    }
}

void sandbox_close(sandbox *box) {
    fr_context_destroy(box->context);
    REQUIRE(box->blocks.live_blocks == 0);
}

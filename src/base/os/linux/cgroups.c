#include "base/os/linux/cgroups.h"

#include "base/os.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Reads up to two numbers from a control group's file. A missing file, or "max", leaves zeros.
static void read_numbers(const char *root, const char *group, const char *name, long long numbers[2]) {
    numbers[0] = numbers[1] = 0;
    char path[FR_PATH_BYTES];
    if (snprintf(path, sizeof path, "%s%s/%s", root, group, name) >= (int)sizeof path) {
        return;
    }
    FILE *file = fopen(path, "re");
    if (!file) {
        return;
    }
    char text[64];
    if (fgets(text, sizeof text, file)) {
        char *rest = NULL;
        numbers[0] = strtoll(text, &rest, 10);
        numbers[1] = strtoll(rest, NULL, 10);
    }
    (void)fclose(file);
}

// One group's quota, or 0 if it has none.
typedef uint64_t quota_reader(const char *mount, const char *group, bool version_2);

static uint64_t read_cpu_quota(const char *mount, const char *group, bool version_2) {
    long long time[2];
    long long period[2];
    read_numbers(mount, group, version_2 ? "cpu.max" : "cpu.cfs_quota_us", time);
    read_numbers(mount, group, "cpu.cfs_period_us", period);
    const long long each = version_2 ? time[1] : period[0];
    const long long cpus = time[0] > 0 && each > 0 ? (time[0] - 1) / each + 1 : 0;
    return cpus < UINT32_MAX ? (uint64_t)cpus : 0;
}

static uint64_t read_memory_quota(const char *mount, const char *group, bool version_2) {
    long long bytes[2];
    read_numbers(mount, group, version_2 ? "memory.max" : "memory.limit_in_bytes", bytes);
    return bytes[0] > 0 ? (uint64_t)bytes[0] : 0;
}

static bool lists_controller(const char *line, const char *group, const char *controller) {
    const size_t length = strlen(controller);
    for (const char *at = strstr(line, controller); at && at < group; at = strstr(at + 1, controller)) {
        if (at > line && strchr(":,", at[-1]) && strchr(":,", at[length])) {
            return true;
        }
    }
    return false;
}

static uint64_t tightest_quota(const char *membership, const char *root, const char *controller, quota_reader *read) {
    FILE *file = fopen(membership, "re");
    if (!file) {
        return 0;
    }
    uint64_t quota = 0;
    char line[FR_PATH_BYTES];
    // Each line is "ID:CONTROLLERS:/PATH". Version 2 lists no controllers.
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        char *group = strchr(line, '/');
        const bool version_2 = strncmp(line, "0::", 3) == 0;
        if (!group || !(version_2 || lists_controller(line, group, controller))) {
            continue;
        }
        char mount[FR_PATH_BYTES];
        (void)snprintf(mount, sizeof mount, "%s/%s", root, version_2 ? "." : controller);
        // An ancestor's quota binds too, and inside a container only the topmost may be mounted.
        for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
            *end = '\0';
            quota = fr_tighter_quota(quota, read(mount, group, version_2));
        }
    }
    (void)fclose(file);
    return quota;
}

uint32_t fr_os_cpu_quota(const char *membership, const char *root) {
    return (uint32_t)tightest_quota(membership, root, "cpu", read_cpu_quota);
}

uint64_t fr_os_memory_quota(const char *membership, const char *root) {
    return tightest_quota(membership, root, "memory", read_memory_quota);
}

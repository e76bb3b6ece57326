// Reading the quotas of CPUs and memory from control groups that the test lays out in a folder.
#include "base/os/linux/cgroups.h"
#include "support/test.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct file {
    const char *path, *text;
} file;

static void write_file(const char *root, file contents) {
    char path[PATH_MAX];
    assert_in_range(snprintf(path, sizeof path, "%s/%s", root, contents.path), 1, sizeof path - 1);
    for (char *slash = strchr(path + strlen(root) + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, 0700);
        *slash = '/';
    }
    FILE *stream = fopen(path, "w");
    assert_true(stream && fputs(contents.text, stream) >= 0);
    assert_true(stream && fclose(stream) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

// `files` ends with a zeroed one. The file "self" lists the process's groups.
static uint64_t quota_of(bool of_memory, const file *files) {
    char root[] = "/tmp/frusta-quota-XXXXXX";
    assert_non_null(mkdtemp(root));
    for (; files->path; files++) {
        write_file(root, *files);
    }
    char membership[sizeof root + 8];
    (void)snprintf(membership, sizeof membership, "%s/self", root);
    const uint64_t quota = of_memory ? fr_os_memory_quota(membership, root) : fr_os_cpu_quota(membership, root);
    assert_int_equal(nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
    return quota;
}

#define QUOTA_OF(...) quota_of(false, (const file[]){__VA_ARGS__, {0}})
#define MEMORY_OF(...) quota_of(true, (const file[]){__VA_ARGS__, {0}})

TEST(a_quota_is_rounded_up_to_whole_cpus) {
    assert_int_equal(QUOTA_OF({"self", "0::/\n"}, {"cpu.max", "200000 100000\n"}), 2);
    assert_int_equal(QUOTA_OF({"self", "0::/\n"}, {"cpu.max", "200001 100000\n"}), 3);
    assert_int_equal(QUOTA_OF({"self", "0::/job"}, {"job/cpu.max", "1000 100000"}), 1);
}

TEST(the_tightest_ancestor_binds) {
    assert_int_equal(QUOTA_OF({"self", "0::/a/b/c\n"}, {"a/b/c/cpu.max", "max 100000\n"}, {"a/b/cpu.max", "8 1\n"},
                              {"a/cpu.max", "3 1\n"}, {"cpu.max", "5 1\n"}, {"other/cpu.max", "1 1\n"}),
                     3);
}

TEST(a_container_may_see_only_the_top_of_its_path) {
    assert_int_equal(QUOTA_OF({"self", "0::/pods/1234\n"}, {"cpu.max", "400000 100000\n"}), 4);
}

TEST(version_1_keeps_the_two_numbers_in_two_files) {
    const char *const memberships[] = {"5:cpuset:/other\n4:cpu,cpuacct:/job\n0::/\n", "4:cpuacct,cpu:/job\n",
                                       "4:cpu:/job\n"};
    for (size_t i = 0; i < sizeof memberships / sizeof memberships[0]; i++) {
        assert_int_equal(QUOTA_OF({"self", memberships[i]}, {"cpu/job/cpu.cfs_quota_us", "125000\n"},
                                  {"cpu/job/cpu.cfs_period_us", "50000\n"}, {"cpu/other/cpu.cfs_quota_us", "1\n"},
                                  {"cpu/other/cpu.cfs_period_us", "1\n"}),
                         3);
    }
}

TEST(no_limit_and_nonsense_mean_no_quota) {
    assert_int_equal(QUOTA_OF({"cpu.max", "1 1\n"}), 0);
    assert_int_equal(QUOTA_OF({"self", "0::/\n"}), 0);
    assert_int_equal(QUOTA_OF({"self", "nonsense\n\n"}, {"cpu.max", "1 1\n"}), 0);
    assert_int_equal(QUOTA_OF({"self", "0::/\n"}, {"cpu.max", "max 100000\n"}), 0);
    assert_int_equal(QUOTA_OF({"self", "0::/\n"}, {"cpu.max", "100000 0\n"}), 0);
    assert_int_equal(QUOTA_OF({"self", "0::/\n"}, {"cpu.max", "99999999999999999999 1\n"}), 0);
    assert_int_equal(
        QUOTA_OF({"self", "4:cpu:/\n"}, {"cpu/cpu.cfs_quota_us", "-1\n"}, {"cpu/cpu.cfs_period_us", "100000\n"}), 0);
}

TEST(memory_is_bound_by_the_tightest_group_of_either_version) {
    assert_int_equal(MEMORY_OF({"self", "0::/a/b\n"}, {"a/b/memory.max", "max\n"}, {"a/memory.max", "8589934592\n"},
                               {"memory.max", "9000000000\n"}),
                     8589934592);
    assert_int_equal(MEMORY_OF({"self", "4:cpu:/memory\n3:memory:/job\n"}, {"memory/memory/memory.limit_in_bytes", "1"},
                               {"memory/job/memory.limit_in_bytes", "2147483648\n"}),
                     2147483648);
    assert_int_equal(MEMORY_OF({"self", "0::/\n"}, {"memory.max", "max\n"}), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quota_is_rounded_up_to_whole_cpus),
        cmocka_unit_test(the_tightest_ancestor_binds),
        cmocka_unit_test(a_container_may_see_only_the_top_of_its_path),
        cmocka_unit_test(version_1_keeps_the_two_numbers_in_two_files),
        cmocka_unit_test(no_limit_and_nonsense_mean_no_quota),
        cmocka_unit_test(memory_is_bound_by_the_tightest_group_of_either_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
